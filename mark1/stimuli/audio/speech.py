"""Synthetic speech: the names of some letters, from a buzz and a hiss shaped by three formants. Nobody was recorded.

The formants are round figures for an adult's English vowels, and are assumed.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mark1.compute import rng
from mark1.compute.resampling import Shape
from mark1.stimuli.audio.spectrograms import spectrogram
from mark1.stimuli.cards import Cards, labelled

RATE_HZ = 8_000
VOICES = 40
_HOP = 64  # samples


class Sound(NamedTuple):
    first_hz: float
    second_hz: float
    third_hz: float
    buzz: float = 1
    hiss: float = 0


_EE, _IH, _EH = Sound(280, 2250, 2950), Sound(400, 2000, 2600), Sound(550, 1800, 2500)
_AH, _OH, _OO = Sound(720, 1150, 2500), Sound(520, 950, 2400), Sound(320, 900, 2250)
_S = Sound(400, 1800, 2600, buzz=0, hiss=1)
NAMES = {
    "A": (_EH, _EH, _IH, _EE),
    "C": (_S, _S, _EE, _EE, _EE, _EE),
    "E": (_EE, _EE),
    "I": (_AH, _AH, _EH, _IH),
    "O": (_OH, _OH, _OO),
    "R": (_AH, _AH),
    "S": (_EH, _EH, _EH, _S, _S, _S),
    "U": (_EE, _IH, _OO, _OO, _OO),
    "Y": (_OO, _AH, _AH, _EH, _IH),
}


@lru_cache(4)
def synthetic_speech(letters: tuple[str, ...], shape: Shape) -> Cards:
    names = dict.fromkeys(letter.upper() for letter in letters)
    return labelled((name, spectrogram(say(name, voice), RATE_HZ, shape)) for voice in range(VOICES) for name in names)


def say(letter: str, voice: int) -> np.ndarray:
    """The samples of a letter's name. Voices differ in pitch, size, pace, brightness and breath."""
    pitch, size, pace, brightness, breath = rng.uniform(rng.key("voice", voice), 5)
    key = rng.key("speech", letter, voice)
    hops = round(40 + 30 * pace)
    sounds = np.array(NAMES[letter], float)  # a row for each `Sound`, with the three formants first
    # Each sound gets four random numbers: three vary its formants, and the last its timing.
    jitter = 2 * rng.uniform(key, 4 * len(sounds)).reshape(-1, 4) - 1
    sounds[:, :3] *= (0.88 + 0.3 * size) * (1 + 0.08 * jitter[:, :3])
    moments = (np.arange(len(sounds)) + 0.5 + 0.4 * jitter[:, 3]) / len(sounds)
    *formants, buzz, hiss = (np.interp(np.linspace(0, 1, hops), moments, each)[:, None] for each in sounds.T)

    count = (hops + 1) * _HOP
    hertz = np.fft.rfftfreq(2 * _HOP, 1 / RATE_HZ)
    cycles = np.cumsum((90 + 130 * pitch) * np.linspace(1.1, 0.85, count + 1)) / RATE_HZ
    pulses = np.diff(np.floor(cycles))
    noise = rng.normal(key, count)
    vocal_tract = np.prod([1 / abs(1 - (hertz / each) ** 2 + 120j * hertz / each**2) for each in formants], axis=0)
    vocal_tract *= (1 + hertz / 400) ** (2 * brightness - 1.5)
    spectra = buzz * vocal_tract * _spectra(pulses + 0.03 * breath * noise)
    spectra += 0.15 * hiss * (hertz / hertz[-1]) ** 3 * _spectra(noise)
    early, late = np.split(np.fft.irfft(spectra), 2, axis=1)
    return (early[1:] + late[:-1]).ravel()


def _spectra(samples: np.ndarray) -> np.ndarray:
    return np.fft.rfft(sliding_window_view(samples, 2 * _HOP)[::_HOP] * np.hanning(2 * _HOP))
