"""Blots: the separate patches of a picture, and the box around those that make up a figure."""

import numpy as np

from mark1.compute.jit import kernel

_SPECK = 0.1  # of the largest blot's ink
_INK, _EVIDENCE = 4, 5  # in a blot's row, after its top, left, bottom and right


def proven(ink: np.ndarray, above: float, evidence: np.ndarray, enough: float) -> np.ndarray:
    """Where there are blots above a level that have enough evidence somewhere in them."""
    numbers, blots = _blots(ink, int(above), evidence)
    return np.append(False, blots[:, _EVIDENCE] >= enough).take(numbers)


def figure_box(ink: np.ndarray) -> tuple[slice, slice]:
    """Around every sizeable blot, and any small one close to them, such as the dot of an i. Full ink is 255."""
    blots = _blots(ink, 76, ink)[1]
    if len(blots) > 1:
        boxes, weights = blots[:, :_INK], blots[:, _INK]
        large = boxes[weights >= _SPECK * weights.max()]
        start, stop = large[:, :2].min(0), large[:, 2:].max(0)
        reach = (stop - start).max() / 3
        near = (boxes[:, 2:] > start - reach).all(1) & (boxes[:, :2] < stop + reach).all(1)
        boxes = boxes[near & (weights >= _SPECK / 5 * weights.max())]
        blots = np.append(boxes[:, :2].min(0), boxes[:, 2:].max(0))[None]
    top, left, bottom, right = blots[0, :_INK].tolist()
    return slice(top, bottom), slice(left, right)


def _blots(ink: np.ndarray, above: int, evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's blot, numbered from 1, and a row for each blot."""
    rows, columns = ink.shape
    numbers, blots = np.zeros(ink.shape, np.int32), np.empty(((rows + 1) * (columns + 1) // 4, 6), np.int64)
    return numbers, blots[: _flood(numbers, blots, np.empty((ink.size, 2), np.int32), ink, above, evidence)]


@kernel
def _flood(
    numbers: np.ndarray, blots: np.ndarray, waiting: np.ndarray, ink: np.ndarray, above: int, evidence: np.ndarray
) -> int:
    (rows, columns), count = ink.shape, 0
    for row in range(rows):
        for column in range(columns):
            if ink[row, column] <= above or numbers[row, column]:
                continue
            count += 1
            left, right, bottom, weight, best = column, column, row, 0, 0
            numbers[row, column], waiting[0, 0], waiting[0, 1], queued = count, row, column, 1
            while queued:
                queued -= 1
                y, x = waiting[queued, 0], waiting[queued, 1]
                left, right, bottom = min(left, x), max(right, x), max(bottom, y)
                weight, best = weight + ink[y, x], max(best, evidence[y, x])
                for v in range(max(y - 1, 0), min(y + 2, rows)):
                    for u in range(max(x - 1, 0), min(x + 2, columns)):
                        if ink[v, u] > above and not numbers[v, u]:
                            numbers[v, u], waiting[queued, 0], waiting[queued, 1] = count, v, u
                            queued += 1
            for place, value in enumerate((row, left, bottom + 1, right + 1, weight, best)):
                blots[count - 1, place] = value
    return count
