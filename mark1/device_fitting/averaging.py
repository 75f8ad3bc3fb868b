"""Averaging ramps that differ in length.

A program-and-verify loop stops each ramp at a target, so a short ramp is a fast one. Such ramps are averaged by
their share of the way. A ramp that was merely cut short has the usual steps, and is averaged pulse by pulse.
"""

import numpy as np

_MAX_END_GAP = 0.1  # of the usual range, between the end of a finished ramp and the usual end
_MIN_FINISHED = 0.75  # of the ramps; fewer may end alike by chance


def mean_ramp(ramps: list[np.ndarray]) -> np.ndarray:
    """The mean conductance before the first pulse, and after each one."""
    return _mean_by_pulse(aligned(ramps))


def aligned(ramps: list[np.ndarray]) -> list[np.ndarray]:
    """The ramps, with those that reach the usual end resampled to their mean length, if they agree better so.

    Otherwise the list itself is returned.
    """
    usual_end = np.median([ramp[-1] for ramp in ramps])
    usual_range = np.median([np.ptp(ramp) for ramp in ramps])
    are_finished = [abs(ramp[-1] - usual_end) <= _MAX_END_GAP * usual_range for ramp in ramps]
    finished = [ramp for ramp, is_finished in zip(ramps, are_finished, strict=True) if is_finished]
    if len(finished) < _MIN_FINISHED * len(ramps) or len({len(ramp) for ramp in finished}) < 2:
        return ramps
    by_share = mean_by_share(finished)
    by_pulse = _mean_by_pulse(finished)
    misfit_by_share = sum(np.var(ramp - resampled(by_share, len(ramp))) for ramp in finished)
    misfit_by_pulse = sum(np.var(ramp - by_pulse[: len(ramp)]) for ramp in finished)
    if misfit_by_pulse <= misfit_by_share:
        return ramps
    length = len(by_share)
    # A ramp that goes on beyond the others is resampled too, or it alone would make the end of the mean.
    return [
        resampled(ramp, length) if is_finished or len(ramp) > length else ramp
        for ramp, is_finished in zip(ramps, are_finished, strict=True)
    ]


def mean_by_share(ramps: list[np.ndarray]) -> np.ndarray:
    """The mean at each share of the way. It has the ramps' mean length."""
    length = round(sum(map(len, ramps)) / len(ramps))
    return np.asarray(np.mean([resampled(ramp, length) for ramp in ramps], axis=0))


def resampled(ramp: np.ndarray, length: int) -> np.ndarray:
    """The same shape, in another number of readings."""
    return np.asarray(np.interp(np.linspace(0, 1, length), np.linspace(0, 1, len(ramp)), ramp))


def _mean_by_pulse(ramps: list[np.ndarray]) -> np.ndarray:
    """The mean after each pulse, of the ramps that go on so long."""
    padded = np.full((len(ramps), max(map(len, ramps))), np.nan)
    for row, ramp in zip(padded, ramps, strict=True):
        row[: len(ramp)] = ramp
    return np.nanmean(padded, axis=0)
