"""Stimuli in time: sequences of frames with one label, and streams with a label for each frame."""

import numpy as np

from mark1.compute.resampling import Shape
from mark1.compute.rng import draws
from mark1.stimuli.cards import Cards


def strip_shape(retina: Shape, frames: int | None) -> Shape:
    """The size of a picture before it is cut into frames."""
    return retina[0], retina[1] * (frames or 1)


def filmed(strips: np.ndarray, frames: int, delay: int) -> np.ndarray:
    """(n, frames + delay, rows, columns): each picture cut into frames from left to right, and then dark ones."""
    count, rows, _ = strips.shape
    film = strips.reshape(count, rows, frames, -1).transpose(0, 2, 1, 3)
    return np.ascontiguousarray(np.pad(film, ((0, 0), (0, delay), (0, 0), (0, 0))))


def xor_stream(length: int, seed: int) -> Cards:
    """Elman's bits: two at random, then their XOR, over and over. Each is labelled with the one after it."""
    bits = draws(seed, 3 * (length // 3 + 1)).reshape(-1, 3) >> 62
    bits[:, 2] = bits[:, 0] ^ bits[:, 1]
    stream = bits.ravel().astype(np.uint8)
    return Cards(stream[:length, None, None] * np.uint8(255), stream[1 : length + 1].astype("U1"))
