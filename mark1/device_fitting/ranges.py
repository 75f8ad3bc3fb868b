"""The range of conductance that each direction covers, and whether one cell can have both."""

from typing import NamedTuple

import numpy as np

from mark1.errors import InputError

_MAX_END_GAP = 0.25  # of the wider range
_MAX_END_RATIO = 1.4


class Range(NamedTuple):
    """In siemens."""

    low: float
    high: float

    def in_words(self) -> str:
        low, high = (np.format_float_positional(1e6 * end, 3, fractional=False, trim="-") for end in self)
        return f"{low} to {high} µS"


def range_of(ramp: np.ndarray) -> Range:
    return Range(float(ramp.min()), float(ramp.max()))


def refuse_distant_ranges(up: Range, down: Range) -> None:
    """A real ramp may stop part of the way, so one shared end is enough. A wrong scale moves both ends."""
    span = max(up.high - up.low, down.high - down.low)
    if _are_near(up.low, down.low, span) or _are_near(up.high, down.high, span):
        return
    cause = f"the ramps up cover {up.in_words()}, but the ramps down cover {down.in_words()}"
    raise InputError(f"{cause}; check that they are of the same cell, in the right unit and at the right read voltage")


def _are_near(first: float, second: float, span: float) -> bool:
    lower, higher = sorted((first, second))
    return higher - lower <= _MAX_END_GAP * span and higher <= _MAX_END_RATIO * lower
