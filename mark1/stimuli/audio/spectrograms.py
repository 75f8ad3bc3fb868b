"""Sounds as pictures: WAV files, and their spectrograms."""

import warnings
from functools import lru_cache
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mark1.compute.resampling import Shape
from mark1.core.input_reading import SoundReading
from mark1.errors import InputError
from mark1.files.size_limits import MB, read_bytes
from mark1.stimuli.cards import Cards, as_labels, in_turn, require_room
from mark1.stimuli.readers.folders import Listing, stamped_files

MAX_WAV_BYTES = 100 * MB
MAX_SECONDS = 60
MIN_RATE_HZ, MAX_RATE_HZ = 8_000, 384_000
LOWEST_HZ, HIGHEST_HZ = 100, 4_000  # what every rate can carry

_WINDOW_S, _HOP_S = 0.025, 0.005
_BATCH = 256  # windows transformed at a time, to bound the memory used
_MIN_BAND_MEL = 60  # a narrower band could fall between two of the transform's frequencies
_SILENCE_DB = 35  # below the loudest moment
_RANGE_DB = 45  # from full light to dark
SOUND_SUFFIXES = (".wav", ".wave", ".mp3", ".m4a", ".aac", ".flac", ".ogg", ".opus", ".aif", ".aiff", ".wma")


def sounds(path: Path, shape: Shape) -> Cards:
    """A folder with a subfolder of recordings for each class. Other kinds of audio are refused, not passed over."""
    listing, strays = stamped_files(path, SOUND_SUFFIXES, "recording")
    return _spectrogram_cards(listing, shape)._replace(passed_over=strays, reading=SoundReading())


@lru_cache(4)
def _spectrogram_cards(listing: Listing, shape: Shape) -> Cards:
    require_room(len(listing), shape)
    labels = as_labels(name for name, _, _ in listing)
    order = in_turn(labels)
    paths = [path for _, path, _ in listing]
    pictures = [spectrogram(*read_wav(paths[index]), shape) for index in order]
    return Cards(np.array(pictures), labels[order])


def read_wav(path: Path) -> tuple[np.ndarray, int]:
    """The samples of the loudest channel, and their rate."""
    from scipy.io import wavfile

    content = read_bytes(path, MAX_WAV_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):  # about tags, and the length that a streaming recorder leaves
            rate, samples = wavfile.read(BytesIO(content))
    except Exception:  # SciPy raises half a dozen kinds
        raise InputError("not a WAV file of PCM or floating-point samples; export it as one", path) from None
    if content.startswith(b"RIFF") and len(content) < int.from_bytes(content[4:8], "little") < MAX_WAV_BYTES:
        raise InputError("the file is cut off", path)
    if not MIN_RATE_HZ <= rate <= MAX_RATE_HZ:
        raise InputError(f"its rate is {rate:,} Hz, and should be from {MIN_RATE_HZ:,} to {MAX_RATE_HZ:,}", path)
    if not _WINDOW_S <= len(samples) / rate <= MAX_SECONDS:
        raise InputError(f"it lasts {len(samples) / rate:.3g} s, and should last {_WINDOW_S} to {MAX_SECONDS} s", path)
    with np.errstate(all="ignore"):
        channels = samples.reshape(len(samples), -1).astype(np.float32)
        swings = np.ptp(channels, axis=0)
    if not 0 < swings.max() < np.inf:
        raise InputError("it is silent, or its samples are not numbers", path)
    return channels[:, swings.argmax()] / swings.max(), rate


def spectrogram(samples: np.ndarray, rate: int, shape: Shape) -> np.ndarray:
    """Loudness as light. Pitch rises upward in mel bands, and the sound, less its silent ends, fills the width."""
    bands, moments = shape
    size = round(_WINDOW_S * rate)
    windows = sliding_window_view(samples - samples.mean(), size)[:: round(_HOP_S * rate)]
    frequencies = np.fft.rfftfreq(size, 1 / rate)
    in_band = frequencies <= HIGHEST_HZ
    parts = np.split(windows, range(_BATCH, len(windows), _BATCH))
    power = np.concatenate([abs(np.fft.rfft(part * np.hanning(size))[:, in_band]) ** 2 for part in parts])

    # From (windows, frequencies) to (windows, bands).
    centres, spacing = np.linspace(_mel(LOWEST_HZ), _mel(HIGHEST_HZ), bands + 2, retstep=True)
    power = power @ _triangles(centres[1:-1], _mel(frequencies[in_band]), max(spacing, _MIN_BAND_MEL)).T

    # From there to (moments, bands), over the part that is not silent.
    loud = np.flatnonzero(power.sum(1) >= power.sum(1).max() * 10 ** (-_SILENCE_DB / 10))
    edges, spacing = np.linspace(loud[0], loud[-1], moments + 1, retstep=True)
    power = _triangles(edges[:-1] + spacing / 2, np.arange(len(power)), max(spacing, 1)) @ power

    decibels = 10 * np.log10(power / (power.max() or 1) + 1e-12)
    return np.rint(255 * (1 + decibels / _RANGE_DB).clip(0, 1)).astype(np.uint8).T[::-1]


def _mel(hertz: np.ndarray | float) -> np.ndarray:
    return 2595 * np.log10(1 + hertz / 700)


def _triangles(centres: np.ndarray, places: np.ndarray, reach: float) -> np.ndarray:
    """(centres, places): weights that fall from each centre to nothing at `reach`."""
    return np.maximum(0, 1 - abs(places - centres[:, None]) / reach)
