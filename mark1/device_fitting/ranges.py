"""The range of conductance that each direction covers, and whether one cell can have both."""

from typing import NamedTuple

import numpy as np

from mark1.errors import InputError

_MAX_END_GAP = 0.25  # of the wider range
_MAX_END_RATIO = 1.4
_MAX_READ_ERROR = 3.5  # standard deviations; about the largest among a few thousand readings


class Range(NamedTuple):
    """In siemens."""

    low: float
    high: float

    def in_words(self) -> str:
        low, high = (np.format_float_positional(1e6 * end, 3, fractional=False, trim="-") for end in self)
        return f"{low} to {high} µS"


def range_of(ramp: np.ndarray) -> Range:
    return Range(float(ramp.min()), float(ramp.max()))


def widest_range(readings: np.ndarray, mean_range: Range, read_noise: float) -> Range:
    """How far a cell's own ends may lie beyond those of its mean ramps.

    Variation between pulses keeps the mean off the ends, but single cells reach them.
    Read noise takes readings past the ends, so it is taken off the most extreme ones.
    """
    low = np.clip(readings.min() + _MAX_READ_ERROR * read_noise, mean_range.low / 2, mean_range.low)
    high = max(readings.max() - _MAX_READ_ERROR * read_noise, mean_range.high)
    return Range(float(low), float(high))


def refuse_distant_ranges(up: Range, down: Range) -> None:
    """A real ramp may stop part of the way, so one shared end is enough. A wrong scale moves both ends."""
    span = max(up.high - up.low, down.high - down.low)
    if _are_near(up.low, down.low, span) or _are_near(up.high, down.high, span):
        return
    cause = f"the ramps up cover {up.in_words()}, but the ramps down cover {down.in_words()}"
    advice = "check that they are of the same cell, in the right unit and at the right read voltage"
    raise InputError(f"{cause}; {advice}, and that each has the reading before its first pulse")


def _are_near(first: float, second: float, span: float) -> bool:
    lower, higher = sorted((first, second))
    return higher - lower <= _MAX_END_GAP * span and higher <= _MAX_END_RATIO * lower
