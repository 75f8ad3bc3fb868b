"""The motor law: how far a dial turns in a pulse. All distances are whole microvolts.

drive  = speed x (1 +- asymmetry) x (time - delay)         what a nominal motor would travel
travel = drive x gain x (1 + jitter)                       gain is this motor's, and 0 if the dial is stuck
slack' = clamp(slack + travel, -backlash / 2, backlash / 2)
shaft' = clamp(shaft + travel - (slack' - slack), end stops)
value  = shaft' to the nearest turn of the winding
"""

from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from mark1.compute.jit import by_type, inline, kernel
from mark1.compute.lanes import WIDTH, cast, load, maximum, minimum, numbered, store, where
from mark1.compute.rng import BELL_SD, bell
from mark1.hardware.config import MICRO, MotorSettings, PotentiometerSettings

ONE = 1 << 16  # a nominal gain
WHOLE = 1 << 30  # a share of 1, for `part_of`
FARTHEST = 1 << 48  # where a dial with no end stops would stop; `Rack` refuses to go near it


class Law(NamedTuple):
    low: int
    high: int
    backlash: int
    step: int
    jitter: int
    decay: int


class Geared(NamedTuple):
    """Dials with their mechanism. The arrays have one shape, and whole lanes."""

    values: np.ndarray  # int64, as the wipers read
    shafts: np.ndarray  # int64
    slack: np.ndarray  # int32
    gains: np.ndarray  # int32


class Plain(NamedTuple):
    """Dials on which only the end stops act, counted in whole pulses. They give the same bits, several times faster."""

    values: np.ndarray  # int32


def law_of(motors: MotorSettings, dials: PotentiometerSettings) -> Law:
    high = round(dials.range_v * MICRO) or FARTHEST
    return Law(
        low=0 if dials.stop_at_zero else -high,
        high=high,
        backlash=round(motors.backlash_v * MICRO),
        step=round(dials.resolution_v * MICRO),
        jitter=round(motors.jitter * ONE * 256 / BELL_SD),
        decay=round(dials.decay * WHOLE),
    )


def decay_over(decay: float, cycles: float) -> int:
    """The share of WHOLE that is lost in some cycles. Decimal's powers are the same on every processor."""
    return round(WHOLE * (1 - (1 - Decimal(decay)) ** Decimal(cycles))) if decay and cycles else 0


@inline
def part_of(amount: Any, share: Any, dither: Any) -> Any:
    """floor((amount x share + dither) / WHOLE), in two halves so that nothing overflows."""
    return (amount >> 30) * share + (((amount & (WHOLE - 1)) * share + dither) >> 30)


@inline
def _stopped(law: Law, shaft: Any) -> Any:
    return minimum(maximum(shaft, law.low), law.high)


@inline
def _settle(dials: Geared, law: Law, at: int, shaft: Any) -> None:
    shaft = _stopped(law, shaft)
    store(dials.shafts, at, shaft)
    if law.step:  # a tie goes away from zero, so that neither sign is favoured
        half = where(shaft >= 0, shaft + (law.step >> 1), shaft + ((law.step - 1) >> 1))
        shaft = _stopped(law, half // law.step * law.step)
    store(dials.values, at, shaft)


def _turn_geared(dials: Geared, law: Law, at: int, drive: Any, stamp: int, number: int) -> None:
    travel = (drive * cast(load(dials.gains, at), np.int64) + ONE // 2) >> 16
    if law.jitter:
        wobble = ((cast(bell(stamp, numbered(number)), np.int32) - 510) * law.jitter) >> 8
        travel = (travel * cast(maximum(wobble + ONE, 0), np.int64) + ONE // 2) >> 16
    if law.backlash:
        pushed = cast(load(dials.slack, at), np.int64) + travel
        slack = minimum(maximum(pushed, -(law.backlash >> 1)), (law.backlash + 1) >> 1)
        store(dials.slack, at, cast(slack, np.int32))
        travel = pushed - slack
    _settle(dials, law, at, load(dials.shafts, at) + travel)


def _turn_plain(dials: Plain, law: Law, at: int, drive: Any, stamp: int, number: int) -> None:
    store(dials.values, at, _stopped(law, load(dials.values, at) + drive))


turn = by_type({Geared: _turn_geared, Plain: _turn_plain})
"""Run the sixteen motors from `at` by `drive`. Their jitter is keyed on `stamp` and on `number`, the first one's."""


def _fade_geared(dials: Geared, law: Law, dither: int) -> None:
    for at in range(0, dials.shafts.size, WIDTH):
        shaft = load(dials.shafts, at)
        _settle(dials, law, at, where(load(dials.gains, at) >= 1, shaft - part_of(shaft, law.decay, dither), shaft))


fade = by_type({Geared: _fade_geared, Plain: lambda dials, law, dither: None})
"""Take the decay off every free dial. A hashed `dither` under WHOLE keeps the smallest loss right on average."""


@kernel
def run_motors(dials: Geared, law: Law, drives: np.ndarray, stamp: int) -> None:
    """Give each motor its own drive, and then the decay."""
    for at in range(0, drives.size, WIDTH):
        turn(dials, law, at, load(drives, at), stamp, at)
    if law.decay:
        fade(dials, law, stamp & (WHOLE - 1))
