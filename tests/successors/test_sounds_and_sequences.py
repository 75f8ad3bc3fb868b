import struct
import wave
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import wavfile
from scipy.signal import resample_poly

from mark1.errors import InputError
from mark1.settings.document import Document
from mark1.settings.model import validate
from mark1.stimuli import StimulusSet, make_deck
from mark1.stimuli.audio.spectrograms import read_wav, spectrogram
from mark1.stimuli.audio.speech import RATE_HZ, say

SPOKEN = say("Y", 0) / abs(say("Y", 0)).max()
PCM = (SPOKEN * 30000).astype(np.int16)


def deck(shape, **keys):
    return make_deck(validate(StimulusSet, Document(keys)), shape, 1, "set")


def seen(path):
    return spectrogram(*read_wav(path), (20, 20)).astype(int)


@pytest.mark.parametrize("rate", [8000, 22050, 48000])
def test_two_tones_lie_in_their_mel_bands_in_turn(rate):
    low, high = (700 * (10 ** (mel / 2595) - 1) for mel in np.linspace(150.5, 2146.1, 22)[[4, 16]])
    time = np.arange(rate // 4) / rate
    picture = spectrogram(np.sin(2 * np.pi * np.r_[low * time, high * time]), rate, (20, 20))
    assert list(picture.argmax(0)[:9]) == [16] * 9 and list(picture.argmax(0)[11:]) == [4] * 9


@pytest.mark.parametrize(
    ("rate", "samples"),
    [
        (RATE_HZ, SPOKEN.astype(np.float32)),
        (RATE_HZ, SPOKEN / 1000),
        (RATE_HZ, PCM.astype(np.int32) << 16),
        (RATE_HZ, (SPOKEN * 127 + 128.5).astype(np.uint8)),
        (RATE_HZ, np.c_[PCM, -PCM]),
        (RATE_HZ, np.c_[0 * PCM, PCM]),
        (RATE_HZ, PCM // 2 + 9000),
        (RATE_HZ, np.pad(PCM, 8000)),
        (44100, resample_poly(SPOKEN, 441, 80)),
    ],
    ids=["float", "quiet", "32 bits", "8 bits", "opposed", "one side", "offset", "silent ends", "44.1 kHz"],
)
def test_a_recording_looks_the_same_however_it_was_saved(rate, samples, tmp_path):
    wavfile.write(tmp_path / "clean.wav", RATE_HZ, PCM)
    wavfile.write(tmp_path / "other.wav", rate, samples)
    assert abs(seen(tmp_path / "other.wav") - seen(tmp_path / "clean.wav")).mean() < 6


def test_24_bits_with_tags_and_a_length_that_was_never_filled_in(tmp_path):
    wavfile.write(tmp_path / "clean.wav", RATE_HZ, PCM)
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((1, 3, RATE_HZ, 0, "NONE", ""))
        file.writeframes(b"".join(b"\0" + struct.pack("<h", each) for each in PCM))
    content = (tmp_path / "a.wav").read_bytes()
    plain = (tmp_path / "clean.wav").read_bytes()
    tagged = content[8:36] + b"bext" + struct.pack("<I", 4) + b"abcd" + content[36:]
    (tmp_path / "a.wav").write_bytes(b"RIFF" + struct.pack("<I", len(tagged)) + tagged)
    (tmp_path / "b.wav").write_bytes(b"RIFF\x24\xf0\xff\x7f" + plain[8:40] + b"\x00\xf0\xff\x7f" + plain[44:])
    for name in "a.wav", "b.wav":
        assert abs(seen(tmp_path / name) - seen(tmp_path / "clean.wav")).max() <= 1


def test_a_folder_of_recordings(tmp_path):
    for name, file in [("no", "1.WAV"), ("no", "deep er/2.wav"), ("010", "é.Wav")]:
        (tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
        wavfile.write(tmp_path / name / file, RATE_HZ, PCM)
    (tmp_path / "no" / "notes.txt").touch()
    (tmp_path / "no" / "._1.WAV").touch()
    found = deck((20, 20), sounds=tmp_path)
    assert (list(found.labels), found.passed_over) == (["010", "no", "no"], 2)
    assert (found.light == seen(tmp_path / "no" / "1.WAV")).all()
    assert (found.light[0] == deck((20, 1), sounds=tmp_path, frames=20).light[0, :, :, 0].T).all()
    (tmp_path / "no" / "song.mp3").write_bytes(b"ID3" + bytes(100))
    with pytest.raises(InputError, match=r"song\.mp3: not a WAV file"):
        deck((20, 20), sounds=tmp_path)


@pytest.mark.parametrize(
    ("rate", "samples", "message"),
    [
        (8000, 0 * PCM, "silent"),
        (8000, np.full(800, np.nan), "not numbers"),
        (8000, PCM[:0], "lasts 0 s"),
        (8000, np.resize(PCM, 8000 * 61), "lasts 61 s"),
        (4000, PCM, "rate is 4,000 Hz"),
    ],
)
def test_a_useless_recording_is_named(rate, samples, message, tmp_path):
    wavfile.write(tmp_path / "a.wav", rate, samples)
    with pytest.raises(InputError, match=rf"a\.wav: .*{message}"):
        read_wav(tmp_path / "a.wav")


def test_a_file_that_is_cut_off_is_not_taken_for_a_short_one(tmp_path):
    wavfile.write(path := tmp_path / "a.wav", RATE_HZ, PCM)
    path.write_bytes(path.read_bytes()[:4000])
    with pytest.raises(InputError, match="cut off"):
        read_wav(path)


@given(changes=st.dictionaries(st.integers(0, 47), st.integers(0, 255), max_size=4), length=st.integers(0, 3000))
def test_a_damaged_file_gives_a_picture_or_a_message(changes, length, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "damaged.wav"
    wavfile.write(path, RATE_HZ, PCM[:1000])
    content = bytearray(path.read_bytes())
    for place, value in changes.items():
        content[place] = value
    path.write_bytes(content[:length])
    with suppress(InputError):
        assert seen(path).shape == (20, 20)


def test_a_strip_is_cut_into_frames_and_a_delay_follows():
    film = deck((1, 1), parity=3, frames=3, delay=2)
    assert film.light.shape == (8, 5, 1, 1)
    assert (film.light.reshape(8, 5) // 255).tolist() == [[n >> 2, n >> 1 & 1, n & 1, 0, 0] for n in range(8)]
    assert 0.07 < deck((5, 5), letters="EX", count=50, delay=9, speckle=0.1).light[:, 1:].mean() / 255 < 0.13
    with pytest.raises(InputError, match=r"delay: .* pass the limit"):
        deck((20, 20), letters="EX", count=10_000, delay=1000)


def test_the_xor_stream():
    stream = deck((1, 1), xor_stream=3000)
    bits = stream.light.ravel() // 255
    assert (bits[2::3] == bits[::3] ^ bits[1::3]).all() and 0.45 < bits.mean() < 0.55
    assert (stream.labels[:-1].astype(int) == bits[1:]).all()
    with pytest.raises(InputError, match="whole and in order"):
        deck((1, 1), xor_stream=30, count=10)
