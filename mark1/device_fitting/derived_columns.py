"""Columns that repeat another column's readings, and that must not count as more cells."""

from collections.abc import Iterator

import numpy as np

from mark1.device_fitting.turning_points import MIN_READINGS, noise_of

_MAX_ROUNDING = 1e-5  # of a column's range
_MAX_SHARE_OF_NOISE = 0.2  # two measured columns differ by more than the noise of either


def multiples(columns: dict[int, np.ndarray]) -> dict[int, int]:
    """For each column that is a multiple of an earlier one, the place of the earliest."""
    originals = {}
    for places, block in _blocks(columns):
        block = block / abs(block).max(axis=1, keepdims=True)
        products = block @ block.T / block.shape[1]
        squares = products.diagonal()
        for row, place in enumerate(places):
            unexplained = squares[row] - products[row, :row] ** 2 / squares[:row]
            matches = np.flatnonzero(unexplained < _tolerance(block[row]) ** 2)
            if len(matches):
                originals[place] = places[matches[0]]
    return originals


def shifted_copies(columns: dict[int, np.ndarray]) -> set[int]:
    """The places of the columns that are another column minus a constant, which brings them nearer to zero."""
    copies = set()
    for places, block in _blocks(columns):
        block = block / abs(block).max()
        covariances = np.atleast_2d(np.cov(block))
        variances = covariances.diagonal()
        sizes = abs(block.mean(axis=1))
        for row, place in enumerate(places):
            tolerance = _tolerance(block[row])
            variances_of_differences = variances + variances[row] - 2 * covariances[row]
            if ((variances_of_differences < tolerance**2) & (sizes > sizes[row] + tolerance)).any():
                copies.add(place)
    return copies


def _blocks(columns: dict[int, np.ndarray]) -> Iterator[tuple[list[int], np.ndarray]]:
    """The columns of each length: their places, and an array with a row for each."""
    for length in {len(column) for column in columns.values() if len(column) >= MIN_READINGS}:
        places = [place for place, column in columns.items() if len(column) == length and column.any()]
        if places:
            yield places, np.array([columns[place] for place in places])


def _tolerance(column: np.ndarray) -> float:
    """How far a copy may be from its original. In a short column, the bend of a ramp would pass for noise."""
    noise = min(noise_of(column), noise_of(np.diff(column))) if len(column) >= 3 * MIN_READINGS else 0
    return float(max(_MAX_ROUNDING * np.ptp(column), _MAX_SHARE_OF_NOISE * noise))
