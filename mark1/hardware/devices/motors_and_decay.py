"""The law of a potentiometer and its motor: how far it turns in a pulse, and how it decays. All is in microvolts.

    drive  = speed x (1 +- asymmetry) x (time - delay)         what a nominal motor would travel
    travel = drive x gain x (1 + jitter)                       gain is this motor's, and 0 if the dial is stuck
    slack' = clamp(slack + travel, -backlash / 2, backlash / 2)
    shaft' = clamp(shaft + travel - (slack' - slack), end stops)
    value  = shaft' to the nearest turn of the winding

At the end of each cycle, a shaft that is not stuck loses the share `decay` of its position.
"""

from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from mark1.compute.fixed_point import FIXED_ONE, fixed_multiply
from mark1.compute.jit import inline
from mark1.compute.rng import NEAR_NORMAL_MEAN, NEAR_NORMAL_SD, near_normal
from mark1.compute.simd import WIDTH, cast, lane_indices, load, maximum, minimum, multiply_q16, store, where
from mark1.core.config import MICRO
from mark1.hardware.config import DeviceConfig
from mark1.hardware.engine.layout import MAX_MICROVOLTS

NOMINAL_GAIN = 1 << 16


class MotorParameters(NamedTuple):
    low: int  # the end stops
    high: int
    backlash: int = 0
    winding: int = 0  # one turn of it
    jitter: int = 0
    decay: int = 0  # out of FIXED_ONE


class MotorState(NamedTuple):
    """Potentiometers with their mechanism. The arrays have one layout."""

    values: np.ndarray  # as the wipers read: int32 where that cannot overflow, which is faster, or else int64
    shafts: np.ndarray  # of the same type
    slack: np.ndarray  # int32
    gains: np.ndarray  # int32


class IdealState(NamedTuple):
    """Devices on which only the end stops act, counted in whole pulses. They give the same bits, and are faster."""

    values: np.ndarray  # int32


def law_of(config: DeviceConfig) -> MotorParameters:
    motors = config.motors
    dials = config.potentiometers
    high = round(dials.range_v * MICRO) or MAX_MICROVOLTS
    return MotorParameters(
        low=0 if dials.stop_at_zero else -high,
        high=high,
        backlash=round(motors.backlash_v * MICRO),
        winding=round(dials.resolution_v * MICRO),
        jitter=round(motors.jitter * NOMINAL_GAIN * 256 / NEAR_NORMAL_SD),
        decay=round(dials.decay * FIXED_ONE),
    )


def travel_of(config: DeviceConfig) -> np.ndarray:
    """A nominal motor's drive, up and down, after each tick of a pulse."""
    motors = config.motors
    clock = config.clock
    running_us = np.maximum(0, np.arange(clock.ticks.reinforce + 1) * clock.tick_us - round(motors.delay_s * MICRO))
    speeds = motors.speed_v_s * config.pulse_rate * np.array([1 + motors.asymmetry, 1 - motors.asymmetry])
    return np.rint(running_us[:, None] * speeds).astype(np.int64)


def decay_over(decay: float, cycles: float) -> int:
    """The share of FIXED_ONE that is lost in some cycles. Decimal's powers are the same on every processor."""
    return round(FIXED_ONE * (1 - (1 - Decimal(decay)) ** Decimal(cycles))) if decay and cycles else 0


@inline
def _within_stops(law: MotorParameters, shaft: Any) -> Any:
    return minimum(maximum(shaft, law.low), law.high)


@inline
def _move_shafts(state: MotorState, law: MotorParameters, at: Any, shaft: Any) -> None:
    shaft = _within_stops(law, shaft)
    store(state.shafts, at, shaft)
    if law.winding:  # a tie goes away from zero, so that neither sign is favoured
        raised = where(shaft >= 0, shaft + (law.winding >> 1), shaft + ((law.winding - 1) >> 1))
        shaft = _within_stops(law, raised // law.winding * law.winding)
    store(state.values, at, shaft)


def turn_motors(state: MotorState, law: MotorParameters, at: Any, drive: Any, key: int, number: Any) -> None:
    """`at` and `number` are those of the first of sixteen neighbours, or else lanes that name any sixteen."""
    dtype = state.shafts.dtype
    travel = multiply_q16(drive, cast(load(state.gains, at), dtype))
    if law.jitter:
        jitter = ((cast(near_normal(key, lane_indices(number)), np.int32) - NEAR_NORMAL_MEAN) * law.jitter) >> 8
        travel = multiply_q16(travel, cast(maximum(jitter + NOMINAL_GAIN, 0), dtype))
    if law.backlash:
        pushed = cast(load(state.slack, at), dtype) + travel
        slack = minimum(maximum(pushed, -(law.backlash >> 1)), (law.backlash + 1) >> 1)
        store(state.slack, at, cast(slack, np.int32))
        travel = pushed - slack
    _move_shafts(state, law, at, load(state.shafts, at) + travel)


def step_ideally(state: IdealState, law: MotorParameters, at: int, drive: Any, key: int, number: int) -> None:
    store(state.values, at, _within_stops(law, load(state.values, at) + drive))


def decay_shafts(state: MotorState, law: MotorParameters, key: int) -> None:
    dither = key & (FIXED_ONE - 1)  # it keeps the smallest loss right on average
    for at in range(0, state.shafts.size, WIDTH):
        shaft = load(state.shafts, at)
        is_free = load(state.gains, at) >= 1
        loss = cast(fixed_multiply(cast(shaft, np.int64), law.decay, dither), state.shafts.dtype)
        _move_shafts(state, law, at, where(is_free, shaft - loss, shaft))
