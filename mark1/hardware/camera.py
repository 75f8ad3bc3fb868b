"""The camera: a picture of any size, held in any pose, becomes light on the retina.

The kernels work in integers, so every processor sees the same light.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from mark1.compute.jit import inline, kernel
from mark1.compute.lanes import WIDTH, aligned_zeros, cast, filled, load, padded, store

Shape = tuple[int, int]

_BITS = 16
_ONE = 1 << _BITS  # in fixed point
_PIXEL = 1680  # a window's steps to a pixel, with many factors so that the usual zooms are exact
_MAX_TAPS = 16  # samples along the side of one cell
_PIECE = 1 << 20  # pixels for one call of a kernel, which Ctrl-C cannot stop
_MANY = 64  # pictures, for which it pays to set up the averaging in lanes


class Pose(NamedTuple):
    """How a card is held. It is skewed, scaled and turned about the retina's centre, and then moved."""

    x: float = 0  # cells to the right
    y: float = 0  # cells down
    rotation: float = 0  # degrees clockwise
    scale: float = 1
    skew: float = 0  # degrees by which uprights lean to the right


UPRIGHT = Pose()


def fit(pictures: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """(n, h, w) of uint8 as (n, rows, columns): each cell the mean of the area under it, centred, aspect kept."""
    return _stage(pictures, (rows, columns), None, 1, reach=0)


def photograph(card: np.ndarray, shape: Shape, pose: Pose = UPRIGHT, crop: int | None = None) -> np.ndarray:
    """One (h, w) card of uint8 as light of this shape. Upright and uncropped, it is the same as `fit`."""
    light = np.empty((1, *shape), np.uint8)
    shoot(card[None], np.zeros(1, np.int64), np.array([pose], float), crop, light)
    return light[0]


def shoot(cards: np.ndarray, which: np.ndarray, poses: np.ndarray, crop: int | None, light: np.ndarray) -> None:
    """Fill `light[k]` with the card `which[k]` in the pose `poses[k]`, a row like `Pose`. One row serves for all.

    With `crop`, the central square of that many pixels fills the retina, and a pose brings in what lies around it.
    """
    shape = light.shape[1], light.shape[2]
    coarse = _stage(cards, shape, crop, 1, reach=2)
    slid = (poses[:, 2:] == UPRIGHT[2:]).all() and (poses[:, :2] % 1 == 0).all()
    detail = 1 if slid or _cells_a_pixel(cards, shape, crop) == 1 else 2
    fine = _stage(cards, shape, crop, detail, reach=2) if detail > 1 else coarse
    for piece in pieces(light):
        _shoot(light[piece], coarse, fine, detail, which[piece], _undoing(poses[piece] if len(poses) > 1 else poses))


def pieces(pictures: np.ndarray) -> Iterator[slice]:
    step = _PIECE * len(pictures) // max(pictures.size, 1) + 1
    return (slice(start, start + step) for start in range(0, len(pictures), step))


def window(picture: np.ndarray, shape: Shape, centre: tuple[float, float], zoom: float) -> np.ndarray:
    """The part of one picture around a point (y, x), in pixels from its corner, magnified by `zoom`."""
    pixel, sample = _PIXEL, max(round(_PIXEL / zoom), 1)
    starts = [round(at * pixel) - side * sample // 2 for at, side in zip(centre, shape, strict=True)]
    seen, (rows, columns) = np.empty((1, *shape), np.uint8), picture.shape
    down = _overlaps(starts[0], shape[0], sample, pixel, rows)
    across = _overlaps(starts[1], shape[1], sample, pixel, columns)
    _average(seen, np.ascontiguousarray(picture)[None], *down, *across, sample**2, np.empty(columns, np.uint32))
    return seen[0]


def _cells_a_pixel(pictures: np.ndarray, shape: Shape, crop: int | None) -> Fraction:
    return min(Fraction(cells, crop or pixels) for cells, pixels in zip(shape, pictures.shape[1:], strict=True))


def _stage(pictures: np.ndarray, shape: Shape, crop: int | None, detail: int, reach: int) -> np.ndarray:
    """Pictures at `detail` samples to a cell's side, with what was cropped off up to `reach` retinas around.

    Lengths are counted in a unit that divides a half pixel and a half sample, so every overlap is a whole number.
    """
    scale = _cells_a_pixel(pictures, shape, crop) * detail
    pixel, sample = 2 * scale.numerator, 2 * scale.denominator
    sides, starts = [], []
    for cells, pixels in zip(shape, pictures.shape[1:], strict=True):
        kept = crop or pixels
        margin = min(max(ceil((pixels - kept + 1) // 2 * scale / detail), 0), reach * cells)
        sides.append((cells + 2 * margin) * detail)
        starts.append((pixels - kept) // 2 * pixel + (kept * pixel - sides[-1] * sample) // 2)
    if pixel == sample and starts == [0, 0] and tuple(sides) == pictures.shape[1:]:
        return np.ascontiguousarray(pictures)
    return _resampled(pictures, sides, starts, sample, pixel)


def _resampled(pictures: np.ndarray, sides: Sequence[int], starts: list[int], sample: int, pixel: int) -> np.ndarray:
    staged, pictures = np.empty((len(pictures), *sides), np.uint8), np.ascontiguousarray(pictures)
    down = _overlaps(starts[0], sides[0], sample, pixel, pictures.shape[1])
    across = _overlaps(starts[1], sides[1], sample, pixel, pictures.shape[2])
    rest, left = staged, pictures
    if len(pictures) >= _MANY and pixel <= sample < min(4 * pixel, 2048):
        quick = len(pictures) - WIDTH  # lanes read past the end of a picture, so the last ones are left
        _shrink(staged[:quick], pictures[:quick], down, starts[1], sample, pixel)
        rest, left = staged[quick:], pictures[quick:]
    strip = np.empty(pictures.shape[2], np.uint32)
    for piece in pieces(left if left.size > rest.size else rest):
        _average(rest[piece], left[piece], *down, *across, sample**2, strip)
    return staged


def _shrink(
    staged: np.ndarray, pictures: np.ndarray, down: tuple[np.ndarray, np.ndarray], start: int, sample: int, pixel: int
) -> None:
    """As `_average`, where no two samples start in one pixel. Each is worked out in the lane of its first pixel."""
    edges = start + sample * np.arange(staged.shape[2])
    margin = max(-(start // pixel), 0)
    firsts, taps = edges // pixel, np.arange((sample + pixel - 2) // pixel + 1)[:, None]
    covered, lanes = firsts + taps, firsts + margin
    shared = np.minimum((covered + 1) * pixel, edges + sample) - np.maximum(covered * pixel, edges)
    pitch = padded(max(int(lanes[-1]) + 1, margin + pictures.shape[2]))
    widths = aligned_zeros((len(taps), pitch), np.int32)
    widths[:, lanes] = shared.clip(0) * ((covered >= 0) & (covered < pictures.shape[2]))
    strips, means = (aligned_zeros((staged.shape[1] + 1, pitch), kind) for kind in (np.int32, np.uint8))
    picks = (np.arange(staged.shape[1])[:, None] * pitch + lanes).astype(np.uint32).ravel()
    flat = staged.reshape(len(staged), -1)
    for piece in pieces(pictures):
        _average_lanes(flat[piece], pictures[piece], *down, widths, margin, sample**2, strips, means.ravel(), picks)


@kernel
def _average_lanes(
    staged: np.ndarray,
    pictures: np.ndarray,
    tops: np.ndarray,
    heights: np.ndarray,
    widths: np.ndarray,
    margin: int,
    area: int,
    strips: np.ndarray,
    means: np.ndarray,
    picks: np.ndarray,
) -> None:
    (_, rows, columns), (taps, pitch) = pictures.shape, widths.shape
    for n in range(len(staged)):
        for row in range(len(tops)):
            first = (n * rows + np.int64(tops[row])) * columns
            for block in range((columns + WIDTH - 1) // WIDTH):
                x, total = block * WIDTH, filled(0, np.int32)
                for k in range(heights.shape[1]):
                    total = total + cast(load(pictures, first + k * columns + x), np.int32) * heights[row, k]
                store(strips, row * pitch + margin + x, total)
        for block in range(pitch // WIDTH):
            for row in range(len(tops)):
                at, total = row * pitch + block * WIDTH, filled(area // 2, np.int32)
                for k in range(taps):
                    total = total + load(strips, at + k) * load(widths, k * pitch + block * WIDTH)
                store(means, at, cast(total // area, np.uint8))
        light = staged[n]
        for cell in range(len(picks)):
            light[cell] = means[picks[cell]]


def _overlaps(start: int, samples: int, sample: int, pixel: int, pixels: int) -> tuple[np.ndarray, np.ndarray]:
    """For each sample along one side: the first pixel that it may cover, and how much it covers of each from there."""
    span = min((sample + pixel - 2) // pixel + 1, pixels)
    firsts, shared = np.empty(samples, np.uint64), np.empty((samples, span), np.uint32)
    _overlap(firsts, shared, start, sample, pixel, pixels - span)
    return firsts, shared


@kernel
def _overlap(firsts: np.ndarray, shared: np.ndarray, start: int, sample: int, pixel: int, last: int) -> None:
    for place in range(len(firsts)):
        edge = start + place * sample
        first = min(max(edge // pixel, 0), last)
        firsts[place] = first
        for k in range(shared.shape[1]):
            left = (first + k) * pixel
            shared[place, k] = max(min(left + pixel, edge + sample) - max(left, edge), 0)


@kernel
def _average(
    staged: np.ndarray,
    pictures: np.ndarray,
    tops: np.ndarray,
    heights: np.ndarray,
    lefts: np.ndarray,
    widths: np.ndarray,
    area: int,
    strip: np.ndarray,
) -> None:
    share = 1 / area  # with the half added below, multiplying by this rounds exactly as integer division does
    for n in range(len(staged)):
        for row in range(len(tops)):
            strip[:], staged[n, row], covered = 0, 0, False
            for k in range(heights.shape[1]):
                if heights[row, k]:
                    covered = True
                    height, line = heights[row, k], pictures[n, tops[row] + np.uint64(k)]
                    for x in range(len(strip)):
                        strip[x] += np.uint32(height * line[x])
            for column in range(len(lefts) * covered):
                total = np.int64(area // 2)
                for k in range(widths.shape[1]):
                    total += np.int64(widths[column, k]) * np.int64(strip[lefts[column] + np.uint64(k)])
                staged[n, row, column] = np.int32((total + 0.5) * share)


def _undoing(poses: np.ndarray) -> np.ndarray:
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
    for n in range(len(light)):
        x, y, xx, xy, yx, yy = poses[min(n, len(poses) - 1)]
        if xx == yy == _ONE and xy == yx == 0 and (x | y) % _ONE == 0:
            _slide(light[n], coarse[which[n]], x >> _BITS, y >> _BITS)
        else:
            _warp(light[n], fine[which[n]], x, y, xx * detail, xy * detail, yx * detail, yy * detail)


@inline
def _slide(light: np.ndarray, card: np.ndarray, x: int, y: int) -> None:
    (rows, columns), (height, width) = light.shape, card.shape
    top, left = (height - rows) // 2 - y, (width - columns) // 2 - x
    light[:] = 0
    start, stop = max(-left, 0), min(width - left, columns)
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
    (rows, columns), (height, width) = light.shape, card.shape
    taps = min(max((max(abs(xx), abs(xy), abs(yx), abs(yy)) + _ONE // 2) >> _BITS, 1), _MAX_TAPS)
    share = (1 << 24) // (taps * taps)
    first_x, first_y = (_ONE // taps - columns * _ONE) // 2 - x, (_ONE // taps - rows * _ONE) // 2 - y
    u0 = ((xx * first_x + xy * first_y) >> _BITS) + (width - 1) * _ONE // 2
    v0 = ((yx * first_x + yy * first_y) >> _BITS) + (height - 1) * _ONE // 2
    ux, uy, vx, vy = xx // taps, xy // taps, yx // taps, yy // taps
    for row in range(rows):
        for column in range(columns):
            u, v = u0 + xx * column + xy * row, v0 + yx * column + yy * row
            if taps == 1:
                total = _between(card, u, v)
            else:
                total = 0
                for j in range(taps):
                    for i in range(taps):
                        total += _between(card, u + ux * i + uy * j, v + vx * i + vy * j)
            light[row, column] = (total * share + (1 << 39)) >> 40


@inline
def _between(card: np.ndarray, u: int, v: int) -> int:
    """The brightness between four pixels, in fixed point."""
    u, v = u + 128, v + 128
    x, y, right, down = u >> _BITS, v >> _BITS, (u >> 8) & 255, (v >> 8) & 255
    upper = _pixel(card, y, x) * (256 - right) + _pixel(card, y, x + 1) * right
    lower = _pixel(card, y + 1, x) * (256 - right) + _pixel(card, y + 1, x + 1) * right
    return upper * (256 - down) + lower * down


@inline
def _pixel(card: np.ndarray, y: int, x: int) -> Any:
    row, column = np.uint64(y), np.uint64(x)  # a negative place becomes a huge one
    inside = row < np.uint64(card.shape[0]) and column < np.uint64(card.shape[1])
    return np.int64(card[row, column]) if inside else 0
