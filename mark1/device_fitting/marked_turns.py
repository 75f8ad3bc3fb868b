"""Cutting a run into ramps where the file says that the pulses change sign. Noise cannot move such a turn."""

from itertools import pairwise

import numpy as np

from mark1.device_fitting.reading_rows import Run
from mark1.device_fitting.turning_points import MIN_READINGS, Cut, noise_of, ramp_between

_DEVIATIONS = 3  # beyond which noise does not explain a difference
_MAX_RETREAT = 0.4  # of the range; a ramp that comes back further has a turn that is not marked


def marked_cuts(run: Run) -> list[Cut]:
    """Empty if the file has no signs, or if the readings do not follow them.

    A small piece of a ramp at either end is in no cut.
    """
    if len(run.siemens) < MIN_READINGS or not run.signs[1:].all():
        return []
    signs = _sign_of_each_step(run)
    turns = [0, *(np.flatnonzero(np.diff(signs)) + 1).tolist(), len(signs)]
    found = [ramp_between(run.siemens, start, end) for start, end in pairwise(turns)]
    cuts = [cut for cut in found if cut]
    if len(cuts) < 2 or not all(found[1:-1]):
        return []
    if any(first.direction == second.direction for first, second in pairwise(cuts)):
        return []
    rising = (cut.direction * run.siemens[cut.rows] for cut in cuts)
    retreat = max((np.maximum.accumulate(ramp) - ramp).max() for ramp in rising)
    return cuts if retreat < _MAX_RETREAT * np.ptp(run.siemens) else []


def _sign_of_each_step(run: Run) -> np.ndarray:
    """A row usually has the pulse before its reading.

    It has the pulse after, if the step into the first row of each new sign clearly still belongs to the old ramp.
    """
    steps = np.diff(run.siemens)
    before = run.signs[1:]
    after = run.signs[:-1]
    changes = np.flatnonzero((before != after)[1:-1]) + 1
    if not (after.all() and len(changes)):
        return before
    old, doubtful, new = (np.mean(before[changes] * steps[changes + offset]) for offset in (-1, 0, 1))
    error = 2 * noise_of(run.siemens) / np.sqrt(len(changes))
    return after if abs(doubtful - new) - abs(doubtful - old) > _DEVIATIONS * error else before
