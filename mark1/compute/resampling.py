"""Resizing pictures by area averaging, in integers, so that every processor gets the same result."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil

import numpy as np

from mark1.compute.jit import kernel
from mark1.compute.simd import WIDTH, aligned_zeros, cast, filled, load, padded, store

Shape = tuple[int, int]

_PIXEL = 1680  # a window's steps to a pixel, with many factors so that the usual zooms are exact
_PIECE = 1 << 20  # pixels for one call of a kernel, which Ctrl-C cannot stop
_MIN_FOR_LANES = 64  # pictures, for which it pays to set up the averaging in lanes


def fit(pictures: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """(n, h, w) of uint8 as (n, rows, columns): each cell the mean of the area under it, centred, aspect kept."""
    return resized(pictures, (rows, columns), None, 1, reach=0)


def pieces(pictures: np.ndarray) -> Iterator[slice]:
    """Split pictures into slices that are small enough for one call of a kernel."""
    step = _PIECE * len(pictures) // max(pictures.size, 1) + 1
    return (slice(start, start + step) for start in range(0, len(pictures), step))


def window(picture: np.ndarray, shape: Shape, centre: tuple[float, float], zoom: float) -> np.ndarray:
    """The part of one picture around a point (y, x), in pixels from its corner, magnified by `zoom`."""
    pixel = _PIXEL
    sample = max(round(_PIXEL / zoom), 1)
    starts = [round(at * pixel) - side * sample // 2 for at, side in zip(centre, shape, strict=True)]
    seen = np.empty((1, *shape), np.uint8)
    rows, columns = picture.shape
    down = _overlaps(starts[0], shape[0], sample, pixel, rows)
    across = _overlaps(starts[1], shape[1], sample, pixel, columns)
    _average(seen, np.ascontiguousarray(picture)[None], *down, *across, sample**2, np.empty(columns, np.uint32))
    return seen[0]


def cells_per_pixel(pictures: np.ndarray, shape: Shape, crop: int | None) -> Fraction:
    return min(Fraction(cells, crop or pixels) for cells, pixels in zip(shape, pictures.shape[1:], strict=True))


def resized(pictures: np.ndarray, shape: Shape, crop: int | None, detail: int, reach: int) -> np.ndarray:
    """Pictures at `detail` samples to a cell's side, with what was cropped off up to `reach` retinas around.

    Lengths are counted in a unit that divides a half pixel and a half sample, so every overlap is a whole number.
    """
    scale = cells_per_pixel(pictures, shape, crop) * detail
    pixel = 2 * scale.numerator
    sample = 2 * scale.denominator
    sides = []
    starts = []
    for cells, pixels in zip(shape, pictures.shape[1:], strict=True):
        kept = crop or pixels
        margin = min(max(ceil((pixels - kept + 1) // 2 * scale / detail), 0), reach * cells)
        sides.append((cells + 2 * margin) * detail)
        starts.append((pixels - kept) // 2 * pixel + (kept * pixel - sides[-1] * sample) // 2)
    if pixel == sample and starts == [0, 0] and tuple(sides) == pictures.shape[1:]:
        return np.ascontiguousarray(pictures)
    return _resampled(pictures, sides, starts, sample, pixel)


def _resampled(pictures: np.ndarray, sides: Sequence[int], starts: list[int], sample: int, pixel: int) -> np.ndarray:
    output = np.empty((len(pictures), *sides), np.uint8)
    pictures = np.ascontiguousarray(pictures)
    down = _overlaps(starts[0], sides[0], sample, pixel, pictures.shape[1])
    across = _overlaps(starts[1], sides[1], sample, pixel, pictures.shape[2])
    rest = output
    left = pictures
    if len(pictures) >= _MIN_FOR_LANES and pixel <= sample < min(4 * pixel, 2048):
        quick = len(pictures) - WIDTH  # lanes read past the end of a picture, so the last ones are left
        _shrink(output[:quick], pictures[:quick], down, starts[1], sample, pixel)
        rest = output[quick:]
        left = pictures[quick:]
    strip = np.empty(pictures.shape[2], np.uint32)
    for piece in pieces(left if left.size > rest.size else rest):
        _average(rest[piece], left[piece], *down, *across, sample**2, strip)
    return output


def _shrink(
    output: np.ndarray, pictures: np.ndarray, down: tuple[np.ndarray, np.ndarray], start: int, sample: int, pixel: int
) -> None:
    """As `_average`, where no two samples start in one pixel. Each is worked out in the lane of its first pixel."""
    edges = start + sample * np.arange(output.shape[2])
    margin = max(-(start // pixel), 0)
    firsts = edges // pixel
    taps = np.arange((sample + pixel - 2) // pixel + 1)[:, None]
    covered = firsts + taps
    lanes = firsts + margin
    shared = np.minimum((covered + 1) * pixel, edges + sample) - np.maximum(covered * pixel, edges)
    pitch = padded(max(int(lanes[-1]) + 1, margin + pictures.shape[2]))
    widths = aligned_zeros((len(taps), pitch), np.int32)
    widths[:, lanes] = shared.clip(0) * ((covered >= 0) & (covered < pictures.shape[2]))
    strips, means = (aligned_zeros((output.shape[1] + 1, pitch), kind) for kind in (np.int32, np.uint8))
    picks = (np.arange(output.shape[1])[:, None] * pitch + lanes).astype(np.uint32).ravel()
    flat = output.reshape(len(output), -1)
    for piece in pieces(pictures):
        _average_lanes(flat[piece], pictures[piece], *down, widths, margin, sample**2, strips, means.ravel(), picks)


@kernel
def _average_lanes(
    output: np.ndarray,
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
    """The vector form of `_average`, for shrinking many pictures.

    strips[r, margin + x]   the weighted sum of pixel column x over the rows that output row r covers
    means[r, margin + x]    the value of the output cell whose first pixel column is x
    picks[cell]             where each output cell lies in the flat `means`
    """
    _, rows, columns = pictures.shape
    taps, pitch = widths.shape
    for n in range(len(output)):
        for row in range(len(tops)):
            first = (n * rows + np.int64(tops[row])) * columns
            for block in range((columns + WIDTH - 1) // WIDTH):
                x = block * WIDTH
                total = filled(0, np.int32)
                for k in range(heights.shape[1]):
                    total = total + cast(load(pictures, first + k * columns + x), np.int32) * heights[row, k]
                store(strips, row * pitch + margin + x, total)
        for block in range(pitch // WIDTH):
            for row in range(len(tops)):
                at = row * pitch + block * WIDTH
                total = filled(area // 2, np.int32)
                for k in range(taps):
                    total = total + load(strips, at + k) * load(widths, k * pitch + block * WIDTH)
                store(means, at, cast(total // area, np.uint8))
        light = output[n]
        for cell in range(len(picks)):
            light[cell] = means[picks[cell]]


def _overlaps(start: int, samples: int, sample: int, pixel: int, pixels: int) -> tuple[np.ndarray, np.ndarray]:
    """For each sample along one side: the first pixel that it may cover, and how much it covers of each from there."""
    span = min((sample + pixel - 2) // pixel + 1, pixels)
    firsts = np.empty(samples, np.uint64)
    shared = np.empty((samples, span), np.uint32)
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
    output: np.ndarray,
    pictures: np.ndarray,
    tops: np.ndarray,
    heights: np.ndarray,
    lefts: np.ndarray,
    widths: np.ndarray,
    area: int,
    strip: np.ndarray,
) -> None:
    """Average in two passes: down the rows into `strip`, and then across it.

    Output row r covers the picture's rows from tops[r] on, and row tops[r] + k has the weight heights[r, k].
    `lefts` and `widths` say the same of the columns. The weights of one output cell add up to `area`.
    """
    share = 1 / area  # with the half added below, multiplying by this rounds exactly as integer division does
    for n in range(len(output)):
        for row in range(len(tops)):
            strip[:] = 0
            output[n, row] = 0
            covered = False
            for k in range(heights.shape[1]):
                if heights[row, k]:
                    covered = True
                    height = heights[row, k]
                    line = pictures[n, tops[row] + np.uint64(k)]
                    for x in range(len(strip)):
                        strip[x] += np.uint32(height * line[x])
            for column in range(len(lefts) * covered):
                total = np.int64(area // 2)
                for k in range(widths.shape[1]):
                    total += np.int64(widths[column, k]) * np.int64(strip[lefts[column] + np.uint64(k)])
                output[n, row, column] = np.int32((total + 0.5) * share)
