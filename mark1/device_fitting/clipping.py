"""Finding readings that an instrument has clipped, as at a compliance limit. They do not show the cell's noise."""

import numpy as np

from mark1.device_fitting.turning_points import noise_of

_MIN_REPEATS = 3  # steps of exactly 0 at one level
_MIN_REVERSALS = 0.4  # the share of second differences that change sign; noise has over half, and a smooth curve none


def clipped_levels(ramps: list[np.ndarray]) -> list[float]:
    """The lowest and the highest reading, if they repeat exactly although the other readings are noisy."""
    readings = np.concatenate(ramps)
    ends = readings.min(), readings.max()
    inner = readings[~np.isin(readings, ends)]
    repeated = np.concatenate([ramp[1:][np.diff(ramp) == 0] for ramp in ramps])
    levels = [float(end) for end in ends if np.sum(repeated == end) >= _MIN_REPEATS]
    return levels if levels and _is_noisy(inner) else []


def _is_noisy(readings: np.ndarray) -> bool:
    """Whether the readings scatter by more than their rounding, which also makes them repeat."""
    values = np.unique(readings)
    if len(values) <= _MIN_REPEATS:
        return False
    bends = np.diff(readings, 2)
    reversals = np.mean(bends[1:] * bends[:-1] < 0)
    return bool(reversals > _MIN_REVERSALS and noise_of(readings) > np.diff(values).min())
