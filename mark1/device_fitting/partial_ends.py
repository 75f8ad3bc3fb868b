"""Finding the piece of a ramp with which a log starts or stops. It is too low to be cut as a ramp of its own."""

import numpy as np

from mark1.device_fitting.turning_points import MIN_READINGS, Cut, noise_variances, turn_near, without_bend

_MIN_HEIGHT = 0.04  # of the range of the ramp beside it
_DEVIATIONS = 5  # beyond which noise does not explain a change


def partial_ends(run: np.ndarray, cuts: list[Cut]) -> tuple[int, int]:
    """How many readings at the start of a run, and at its end, belong to such a piece."""
    if not cuts:
        return 0, 0
    first = cuts[0]
    last = cuts[-1]
    before = _readings_before_fall(-first.direction * run[: first.rows.stop])
    after = _readings_after_rise(last.direction * run[last.rows.start :])
    return before, after


def _readings_before_fall(ramp: np.ndarray) -> int:
    peak = int(ramp.argmax())
    if not _is_clear(ramp[peak:], ramp[peak] - ramp[0], peak):
        return 0
    halfway = peak + int(np.argmax(ramp[peak:] < (ramp[peak] + ramp[peak:].min()) / 2))
    return turn_near(ramp, peak, halfway) if halfway > peak else 0


def _readings_after_rise(ramp: np.ndarray) -> int:
    peak = int(ramp.argmax())
    last = len(ramp) - 1
    if not _is_clear(ramp[: peak + 1], ramp[peak] - ramp[last], last - peak):
        return 0
    return last - turn_near(ramp, peak, last)


def _is_clear(ramp: np.ndarray, height: float, pulses: int) -> bool:
    """Whether a change over so many pulses, beside this ramp and against it, is large and beyond its noise."""
    if len(ramp) < MIN_READINGS or height <= _MIN_HEIGHT * np.ptp(ramp):
        return False
    read_variance, pulse_variance = noise_variances(without_bend(ramp)[None])
    return bool(height > _DEVIATIONS * np.sqrt(2 * read_variance + pulses * pulse_variance))
