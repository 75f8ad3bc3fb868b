"""Finding flat ends of ramps, and turns that are too flat to place. Both affect the counts of states."""

from itertools import pairwise

import numpy as np
from scipy.optimize import isotonic_regression

from mark1.device_fitting.turning_points import Cut, noise_of

_FLAT = 3  # standard errors, within which a reading cannot be told from the turn's
_SHARP = 5  # standard errors, in a step that clearly begins a ramp
_MAX_UNREMARKED = 6  # pulses in a flat stretch
_ARRIVED = 0.01  # of the range: a ramp this near its last level has arrived
_MIN_FLAT_SHARE = 0.25  # of a ramp's pulses; an ordinary saturating ramp has fewer so near its end


def flat_end_length(ramp: np.ndarray) -> int:
    """The pulses that a ramp goes on for once it has arrived, or 0 if they are few."""
    rising = ramp if ramp[-1] > ramp[0] else -ramp
    steady = isotonic_regression(rising).x
    last_level = np.median(steady[int(len(steady) * (1 - _MIN_FLAT_SHARE)) :])
    margin = _ARRIVED * np.ptp(steady)
    if steady[-1] - last_level > margin + _FLAT * noise_of(ramp):
        return 0
    length = int(np.sum(steady >= last_level - margin)) - 1
    return length if length > max(_MAX_UNREMARKED, _MIN_FLAT_SHARE * len(ramp)) else 0


def flat_turn_length(runs: list[np.ndarray], all_cuts: list[list[Cut]]) -> int:
    """The pulses in the longest flat stretch that hides a turn, or 0 if every turn is clear."""
    hills: dict[int, list[tuple[np.ndarray, np.ndarray]]] = {1: [], -1: []}  # the bottoms are turned upside down
    for run, cuts in zip(runs, all_cuts, strict=True):
        for first, second in pairwise(cuts):
            if first.rows.stop - 1 == second.rows.start and first.direction != second.direction:
                hill = first.direction * run
                hills[first.direction].append((hill[first.rows][::-1], hill[second.rows]))
    length = max((_flat_length(sides) for sides in hills.values() if sides), default=0)
    return length if length > _MAX_UNREMARKED else 0


def _flat_length(hills: list[tuple[np.ndarray, np.ndarray]]) -> int:
    """Each hill is the readings before a turn and those after it, both in order of their distance from the turn."""
    noise = np.median([noise_of(side) for hill in hills for side in hill])
    error = noise / np.sqrt(len(hills))
    before = _mean_fall([hill[0] for hill in hills])
    after = _mean_fall([hill[1] for hill in hills])
    if after[1] > _SHARP * error:  # the flat readings before such a step are those of a cell that saturates
        return 0
    return int(np.sum(before[1:] <= _FLAT * error) + np.sum(after[1:] <= _FLAT * error))


def _mean_fall(sides: list[np.ndarray]) -> np.ndarray:
    """How far the readings have come from the turn, after each pulse."""
    length = min(map(len, sides))
    steady = isotonic_regression(np.mean([side[:length] for side in sides], axis=0), increasing=False).x
    return np.asarray(steady[0] - steady)
