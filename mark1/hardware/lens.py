"""Blur and speckle, applied in place to the camera's pictures."""

from math import ceil

import numpy as np

from mark1.compute.jit import kernel
from mark1.compute.resampling import pieces
from mark1.compute.rng import draw

_BITS = 12  # of a blurring weight: two passes over 8-bit light then fill 32 bits


def blur(light: np.ndarray, sd_cells: float) -> None:
    """Spread (n, rows, columns) of uint8 by a Gaussian. It is dark beyond the retina."""
    reach = ceil(3 * sd_cells)
    if reach:
        bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / max(sd_cells, 0.01)) ** 2)
        weights = np.rint(bell / bell.sum() * (1 << _BITS)).astype(np.int64)
        weights[reach] += (1 << _BITS) - weights.sum()
        padded = (light.shape[1] + 2 * reach + 1) * (light.shape[2] + 2 * reach)
        for piece in pieces(light):
            _blur(light[piece], weights.astype(np.uint32), *np.zeros((3, padded), np.uint32))


@kernel
def _blur(light: np.ndarray, weights: np.ndarray, padded: np.ndarray, across: np.ndarray, down: np.ndarray) -> None:
    """The picture lies in `padded` row after row with a dark border, so that each pass is one long loop."""
    count, rows, columns = light.shape
    reach = len(weights) // 2
    pitch = columns + 2 * reach
    for n in range(count):
        for row in range(rows):
            line = padded[row * pitch + reach :]
            for column in range(columns):
                line[column] = light[n, row, column]
        middle = across[reach * pitch : (reach + rows) * pitch]
        middle[:] = 0
        down[:] = 1 << (2 * _BITS - 1)
        for k in range(len(weights)):
            weight = weights[k]
            moved = padded[k:]
            for at in range(rows * pitch):
                middle[at] += np.uint32(weight * moved[at])
        for k in range(len(weights)):
            weight = weights[k]
            moved = across[k * pitch :]
            for at in range(rows * pitch):
                down[at] += np.uint32(weight * moved[at])
        for row in range(rows):
            line = down[row * pitch :]
            for column in range(columns):
                light[n, row, column] = line[column] >> (2 * _BITS)


def speckle(light: np.ndarray, share: float, key: int) -> None:
    """Turn each cell of contiguous (n, rows, columns) to its opposite brightness, with this chance."""
    if share:
        for piece in pieces(light):
            _speckle(light.reshape(len(light), -1)[piece], piece.start, round(share * 2**32), key)


@kernel
def _speckle(light: np.ndarray, first: int, limit: int, key: int) -> None:
    for n in range(len(light)):
        event_key = draw(key, first + n)
        for cell in range(light.shape[1]):
            light[n, cell] ^= 255 * (draw(event_key, cell) >> 31 < limit)
