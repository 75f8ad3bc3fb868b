"""The predicates that show a perceptron's limits: parity, mirror symmetry and connectedness."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product

import numpy as np

from mark1.compute import rng
from mark1.compute.resampling import Shape
from mark1.errors import InputError
from mark1.stimuli.cards import Cards, labelled

_MAX_EXHAUSTIVE_SQUARES = 12  # a grid of up to this many squares is shown in every pattern
_SAMPLE_SIZE = 1 << _MAX_EXHAUSTIVE_SQUARES


@lru_cache(4)
def parity(grid: Shape) -> Cards:
    patterns = _patterns(grid, "parity")
    return _labelled_by(patterns, lambda each: each.sum((1, 2)) % 2 == 1, "even", "odd")


@lru_cache(4)
def symmetry(grid: Shape) -> Cards:
    """Patterns that are, or are not, their own mirror image from left to right."""
    rows, columns = grid
    if columns < 2:
        raise InputError("a pattern needs at least two columns to have a mirror image")
    patterns = _patterns(grid, "any")
    if rows * columns > _MAX_EXHAUSTIVE_SQUARES:  # too few would be symmetric by chance
        halves = _patterns((rows, (columns + 1) // 2), "halves")
        mirrored = np.concatenate([halves, halves[:, :, : columns // 2][:, :, ::-1]], axis=2)
        others = patterns[~_symmetric(patterns)][: len(mirrored)]
        patterns = np.stack([mirrored[: len(others)], others], axis=1).reshape(-1, *grid)
    return _labelled_by(patterns, _symmetric, "asymmetric", "symmetric")


def connectedness(length: int, shape: Shape) -> Cards:
    """Minsky and Papert's four figures: three long lines, of which each end joins the upper two or the lower two.

    #########    #########
    #       #    #
    #########    #########    The figure is in one piece only if its ends differ.
                         #
    #########    #########
    """
    line = max(min(shape[0] // 10, length // 3), 1)
    if length > shape[1] or 5 * line > shape[0]:
        raise InputError(f"the figures need a retina of at least 5 rows and {length} columns")
    top, left = (shape[0] - 5 * line) // 2, (shape[1] - length) // 2

    def figure(left_gap: int, right_gap: int) -> np.ndarray:
        rows = np.zeros((5, length), np.uint8)
        rows[::2] = 255  # the three long lines
        rows[left_gap, :line] = 255
        rows[right_gap, -line:] = 255
        card = np.zeros(shape, np.uint8)
        card[top : top + 5 * line, left : left + length] = rows.repeat(line, axis=0)
        return card

    return labelled(("disconnected" if a == b else "connected", figure(a, b)) for a, b in product((1, 3), repeat=2))


def every_pattern(bits: int) -> np.ndarray:
    """(2^bits, bits) of bool, counting up from zero."""
    numbers = np.arange(1 << bits)[:, None]
    shifts = np.arange(bits)[::-1]
    return ((numbers >> shifts) & 1) == 1


def _patterns(grid: Shape, purpose: str) -> np.ndarray:
    """Distinct patterns: all of a small grid, or else a sample that is always the same, so that a split holds."""
    squares = grid[0] * grid[1]
    if squares <= _MAX_EXHAUSTIVE_SQUARES:
        return every_pattern(squares).reshape(-1, *grid)
    sample = (rng.draws(rng.key("patterns", purpose), _SAMPLE_SIZE * squares) >> 62 == 1).reshape(-1, squares)
    firsts = {pattern.tobytes(): pattern for pattern in sample}
    return np.array(list(firsts.values())).reshape(-1, *grid)


def _symmetric(patterns: np.ndarray) -> np.ndarray:
    return (patterns == patterns[:, :, ::-1]).all((1, 2))


def _labelled_by(patterns: np.ndarray, holds: Callable[[np.ndarray], np.ndarray], no: str, yes: str) -> Cards:
    return Cards(patterns * np.uint8(255), np.where(holds(patterns), yes, no))
