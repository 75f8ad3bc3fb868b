"""Blobs (the connected components of a picture's ink), and the box around those that make up a figure."""

import numpy as np

from mark1.compute.jit import kernel

_SPECK = 0.1  # of the largest blob's ink
_SOLID = 0.6  # the share of its box that a spot fills
_MARGIN = 0.15  # of a page's side
_FIGURE_LEVEL = 76  # of 255: fainter ink is not part of a figure

# A blob is a row of six numbers: top, left, bottom, right, total ink, greatest evidence.
_BOX = slice(0, 4)
_TOP_LEFT = slice(0, 2)
_BOTTOM_RIGHT = slice(2, 4)
_INK = 4
_EVIDENCE = 5


def hysteresis(ink: np.ndarray, above: float, evidence: np.ndarray, enough: float) -> np.ndarray:
    """Hysteresis thresholding: a mask of the blobs of `ink > above` in which `evidence` anywhere reaches `enough`."""
    numbers, blobs = _find_blobs(ink, int(above), evidence)
    return np.append(False, blobs[:, _EVIDENCE] >= enough).take(numbers)


def figure_box(ink: np.ndarray) -> tuple[slice, slice]:
    """The box around every large blob and any small one nearby, such as the dot of an i. Full ink is 255."""
    _, blobs = _find_blobs(ink, _FIGURE_LEVEL, ink)
    if len(blobs) > 1:
        blobs = blobs[~_are_holes_or_thumbs(blobs, ink.shape)]
        boxes = blobs[:, _BOX]
        weights = blobs[:, _INK]
        large = boxes[weights >= _SPECK * weights.max()]
        boxes = boxes[_are_near(boxes, large) & (weights >= _SPECK / 5 * weights.max())]
        blobs = np.append(boxes[:, _TOP_LEFT].min(0), boxes[:, _BOTTOM_RIGHT].max(0))[None]
    top, left, bottom, right = blobs[0, _BOX].tolist()
    return slice(top, bottom), slice(left, right)


def _are_near(boxes: np.ndarray, figure: np.ndarray) -> np.ndarray:
    """Which boxes come within a third of a figure's size of it. The figure is given by the boxes of its parts."""
    start, stop = figure[:, _TOP_LEFT].min(0), figure[:, _BOTTOM_RIGHT].max(0)
    reach = (stop - start).max() / 3
    return (boxes[:, _BOTTOM_RIGHT] > start - reach).all(1) & (boxes[:, _TOP_LEFT] < stop + reach).all(1)


def _are_holes_or_thumbs(blobs: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Which blobs are solid spots in the page's margin, well away from a figure that is made of strokes."""
    starts, stops = blobs[:, _TOP_LEFT], blobs[:, _BOTTOM_RIGHT]
    sides = stops - starts
    is_solid = blobs[:, _INK] > _SOLID * sides.prod(1) * blobs[:, _EVIDENCE]
    is_spot = is_solid & (sides.max(1) < 3 * sides.min(1))
    size = np.array(shape)
    is_in_margin = (stops <= _MARGIN * size) | (starts >= (1 - _MARGIN) * size)
    touches_edge = (starts == 0) | (stops == size)
    is_outlying = is_spot & (is_in_margin | touches_edge).any(1)
    rest = blobs[~is_outlying, _INK].max(initial=0)
    is_figure = ~is_outlying & (blobs[:, _INK] >= max(_SPECK * rest, _SPECK / 5 * blobs[:, _INK].max()))
    if not (is_figure & ~is_spot).any():
        return np.zeros(len(blobs), bool)
    return is_outlying & ~_are_near(blobs[:, _BOX], blobs[is_figure, _BOX])


def _find_blobs(ink: np.ndarray, above: int, evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's blob, numbered from 1, and a row for each blob."""
    rows, columns = ink.shape
    numbers = np.zeros(ink.shape, np.int32)
    blobs = np.empty(((rows + 1) * (columns + 1) // 4, 6), np.int64)
    stack = np.empty((ink.size, 2), np.int32)
    count = _flood_fill(numbers, blobs, stack, ink, above, evidence)
    return numbers, blobs[:count]


@kernel
def _flood_fill(
    numbers: np.ndarray, blobs: np.ndarray, stack: np.ndarray, ink: np.ndarray, above: int, evidence: np.ndarray
) -> int:
    """Fill in `numbers` and `blobs`, and return the number of blobs. `stack` holds the (y, x) of pixels to visit."""
    rows, columns = ink.shape
    count = 0
    for row in range(rows):
        for column in range(columns):
            if ink[row, column] <= above or numbers[row, column]:
                continue
            count += 1
            left, right, bottom = column, column, row
            weight = 0
            best = 0
            numbers[row, column] = count
            stack[0, 0], stack[0, 1] = row, column
            queued = 1
            while queued:
                queued -= 1
                y, x = stack[queued, 0], stack[queued, 1]
                left, right, bottom = min(left, x), max(right, x), max(bottom, y)
                weight += ink[y, x]
                best = max(best, evidence[y, x])
                for v in range(max(y - 1, 0), min(y + 2, rows)):
                    for u in range(max(x - 1, 0), min(x + 2, columns)):
                        if ink[v, u] > above and not numbers[v, u]:
                            numbers[v, u] = count
                            stack[queued, 0], stack[queued, 1] = v, u
                            queued += 1
            for place, value in enumerate((row, left, bottom + 1, right + 1, weight, best)):
                blobs[count - 1, place] = value
    return count
