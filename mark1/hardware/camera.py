"""The camera: a picture of any size, held in any pose, becomes light on the retina.

The kernels work in integers, so every processor sees the same light.
"""

from typing import Any, NamedTuple

import numpy as np

from mark1.compute.jit import inline, kernel
from mark1.compute.resampling import Shape, cells_per_pixel, pieces, resized
from mark1.compute.simd import WIDTH, load, store
from mark1.core.camera_frames import as_frames
from mark1.errors import InputError

_BITS = 16
_ONE = 1 << _BITS  # in fixed point
_MAX_TAPS = 16  # samples along the side of one cell


class Pose(NamedTuple):
    """How a card is held. It is skewed, scaled and turned about the retina's centre, and then moved."""

    x: float = 0  # cells to the right
    y: float = 0  # cells down
    rotation: float = 0  # degrees clockwise
    scale: float = 1
    skew: float = 0  # degrees by which uprights lean to the right


UPRIGHT = Pose()


def photograph(card: np.ndarray, shape: Shape, pose: Pose = UPRIGHT, crop: int | None = None) -> np.ndarray:
    """One (h, w) card as light of this shape. Upright and uncropped, it is the same as `fit`.

    A card of uint8 has levels from 0 to 255. Any other is read as `Machine` reads a picture.
    """
    card = np.asarray(card)
    if card.ndim != 2 or not card.size:
        raise InputError(f"a card should have the shape (height, width), not {card.shape}")
    if card.dtype != np.uint8:
        card = _as_levels(card)
    light = np.empty((1, *shape), np.uint8)
    shoot(card[None], np.zeros(1, np.int64), np.array([pose], float), crop, light)
    return light[0]


def _as_levels(card: np.ndarray) -> np.ndarray:
    frames = as_frames(card[None], (card.shape[0], card.shape[1]))
    levels = frames.light[0, : card.size].reshape(card.shape)
    return levels * np.uint8(255 if frames.binary else 1)


def shoot(cards: np.ndarray, which: np.ndarray, poses: np.ndarray, crop: int | None, light: np.ndarray) -> None:
    """Fill `light[k]` with the card `which[k]` in the pose `poses[k]`, a row like `Pose`. One row serves for all.

    With `crop`, the central square of that many pixels fills the retina, and a pose brings in what lies around it.
    """
    shape = light.shape[1], light.shape[2]
    coarse = resized(cards, shape, crop, 1, reach=2)
    only_shifted = (poses[:, 2:] == UPRIGHT[2:]).all() and (poses[:, :2] % 1 == 0).all()
    detail = 1 if only_shifted or cells_per_pixel(cards, shape, crop) == 1 else 2
    fine = resized(cards, shape, crop, detail, reach=2) if detail > 1 else coarse
    for piece in pieces(light):
        _shoot(
            light[piece],
            coarse,
            fine,
            detail,
            which[piece],
            _inverse_transforms(poses[piece] if len(poses) > 1 else poses),
        )


def _inverse_transforms(poses: np.ndarray) -> np.ndarray:
    """(n, 6) in fixed point: the shift, then the matrix that leads from the retina back to the card."""
    x, y, rotation, scale, skew = poses.T
    turn = np.radians(rotation)
    cos, sin, lean = np.rint(np.array([np.cos(turn), np.sin(turn), np.tan(np.radians(skew))]) * _ONE) / _ONE
    matrix = np.array([cos - lean * sin, sin + lean * cos, -sin, cos]) / scale
    return np.rint(np.array([x, y, *matrix]).T * _ONE).astype(np.int64, order="C")


@kernel
def _shoot(
    light: np.ndarray, coarse: np.ndarray, fine: np.ndarray, detail: int, which: np.ndarray, poses: np.ndarray
) -> None:
    """Fill each `light[n]` from the card `which[n]`. A row of `poses` comes from `_inverse_transforms`.

    A shift by whole cells copies from `coarse`, which has a pixel for each cell. Any other pose samples `fine`,
    which has `detail` pixels along a cell's side.
    """
    for n in range(len(light)):
        x, y, xx, xy, yx, yy = poses[min(n, len(poses) - 1)]
        if xx == yy == _ONE and xy == yx == 0 and (x | y) % _ONE == 0:
            _slide(light[n], coarse[which[n]], x >> _BITS, y >> _BITS)
        else:
            _warp(light[n], fine[which[n]], x, y, xx * detail, xy * detail, yx * detail, yy * detail)


@inline
def _slide(light: np.ndarray, card: np.ndarray, x: int, y: int) -> None:
    rows, columns = light.shape
    height, width = card.shape
    top = (height - rows) // 2 - y
    left = (width - columns) // 2 - x
    light[:] = 0
    start = max(-left, 0)
    stop = min(width - left, columns)
    for row in range(max(-top, 0), min(height - top, rows)):
        if stop - start >= WIDTH:
            for column in range(start, stop, WIDTH):
                at = min(column, stop - WIDTH)  # the last lanes overlap those before
                store(light, row * columns + at, load(card, (top + row) * width + left + at))
        else:
            for column in range(start, stop):
                light[np.uint64(row), np.uint64(column)] = card[np.uint64(top + row), np.uint64(left + column)]


@inline
def _warp(light: np.ndarray, card: np.ndarray, x: int, y: int, xx: int, xy: int, yx: int, yy: int) -> None:
    """Each cell is the mean of taps x taps points of the card, about one for each pixel that the cell covers."""
    rows, columns = light.shape
    height, width = card.shape
    taps = min(max((max(abs(xx), abs(xy), abs(yx), abs(yy)) + _ONE // 2) >> _BITS, 1), _MAX_TAPS)
    share = (1 << 24) // (taps * taps)
    first_x = (_ONE // taps - columns * _ONE) // 2 - x
    first_y = (_ONE // taps - rows * _ONE) // 2 - y
    u0 = ((xx * first_x + xy * first_y) >> _BITS) + (width - 1) * _ONE // 2
    v0 = ((yx * first_x + yy * first_y) >> _BITS) + (height - 1) * _ONE // 2
    ux = xx // taps
    uy = xy // taps
    vx = yx // taps
    vy = yy // taps
    for row in range(rows):
        for column in range(columns):
            u = u0 + xx * column + xy * row
            v = v0 + yx * column + yy * row
            if taps == 1:
                total = _bilinear(card, u, v)
            else:
                total = 0
                for j in range(taps):
                    for i in range(taps):
                        total += _bilinear(card, u + ux * i + uy * j, v + vx * i + vy * j)
            light[row, column] = (total * share + (1 << 39)) >> 40


@inline
def _bilinear(card: np.ndarray, u: int, v: int) -> int:
    """The brightness between four pixels, in fixed point."""
    u = u + 128
    v = v + 128
    x = u >> _BITS
    y = v >> _BITS
    right = (u >> 8) & 255
    down = (v >> 8) & 255
    upper = _pixel(card, y, x) * (256 - right) + _pixel(card, y, x + 1) * right
    lower = _pixel(card, y + 1, x) * (256 - right) + _pixel(card, y + 1, x + 1) * right
    return upper * (256 - down) + lower * down


@inline
def _pixel(card: np.ndarray, y: int, x: int) -> Any:
    row = np.uint64(y)  # a negative place becomes a huge one
    column = np.uint64(x)
    inside = row < np.uint64(card.shape[0]) and column < np.uint64(card.shape[1])
    return np.int64(card[row, column]) if inside else 0
