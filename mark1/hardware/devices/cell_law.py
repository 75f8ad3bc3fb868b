"""The law of an analog cell, such as a memristor: how its conductance g, from 0 to 1, answers whole pulses.

Each direction has a ramp G(x), where x runs from 0 to 1 in `states` pulses. It is measured, or else exponential:

    G(x) = (1 - exp(-x / a)) / (1 - exp(-1 / a))        a follows from the nonlinearity label; the limit is straight
    g'   = clip(G(G^-1(g) + n / states) + pulse_noise x sqrt(|n|) x N(0, 1), 0, 1)        for n signed pulses

The kernel reads g' from a table over n and g, and interpolates in g. For the exponential ramp g' is linear in g, so
that is exact. Everything in it is an integer, with g out of TOP.
"""

from functools import lru_cache
from math import expm1, log, sqrt
from typing import Any, NamedTuple

import numpy as np

from mark1.compute.fixed_point import FIXED_ONE
from mark1.compute.jit import inline
from mark1.compute.rng import NEAR_NORMAL_SD, draw, near_normal_of
from mark1.compute.simd import lowest_bit, prefetch, store
from mark1.hardware.devices.settings import MAX_NONLINEARITY, DeviceSettings, Ramp

TOP = 1 << 24
PULSE = 1 << 16  # the drive that stands for one pulse
MAX_RUN = 64  # pulses that one look at the table serves
DRIFT_START_S = 20
VARIANTS = np.linspace(-3, 3, 13)  # standard deviations of the nonlinearity that a cell can be away from the usual
STUCK = -1  # in the place of a variant

# The columns of `CellState.cells`.
LEVEL, OTHER_LEVEL, PULSES, VARIANT = range(4)

_BIN_BITS = 16
_BINS = TOP >> _BIN_BITS
_GAP_PER_LABEL = 0.07  # the largest distance between a ramp and its diagonal, for each point of the label
_MAX_OVERSHOOT = 60  # ranges; more would not fit in 32 bits


class CellLaw(NamedTuple):
    table: np.ndarray  # (variants, 2 MAX_RUN + 1, bins + 1), flattened: the level after n pulses from each bin's edge
    noise: np.ndarray  # (MAX_RUN + 1,): for each count of pulses, in 256ths of a level for each step of `near_normal`
    full_scale: int  # microvolts
    pair: bool
    decay: int  # not 0 if `age_cells` has anything to do
    leak: int  # out of FIXED_ONE, toward the middle in each cycle
    cycle_us: int
    floor: int  # the lowest conductance, in levels


class CellState(NamedTuple):
    """The first axis of `cells`, `powers` and `ages` runs over `values` as if it were flat."""

    values: np.ndarray  # int64, in microvolts
    cells: np.ndarray  # (n, 4) of int32
    powers: np.ndarray  # of int32: each cell's drift, out of TOP. With no drift it is empty, as `ages` is
    ages: np.ndarray  # of int64: microseconds since the last write
    written: np.ndarray  # (2, 2) of int64: for down and up, the pulses and the sum of the levels that they met
    drives: np.ndarray  # scratch, for sixteen lanes


def bend_for(label: float) -> float:
    """1 / a for a nonlinearity label, by bisection."""
    low = 1e-9
    high = 200.0
    for _ in range(60):
        bend = (low + high) / 2
        tangent = log(bend / -expm1(-bend)) / bend  # where the slope is 1
        gap = (expm1(-bend * tangent) / expm1(-bend) - tangent) / sqrt(2)
        if gap < _GAP_PER_LABEL * abs(label):
            low = bend
        else:
            high = bend
    return bend if label > 0 else -bend


def label_of(levels: np.ndarray) -> float:
    """The nonlinearity label of a rising ramp whose levels are at even steps."""
    gaps = (levels - levels[0]) / (levels[-1] - levels[0]) - np.linspace(0, 1, len(levels))
    return float(gaps[abs(gaps).argmax()] / sqrt(2) / _GAP_PER_LABEL)


def exponential(places: np.ndarray, label: float) -> np.ndarray:
    label = min(max(label, -MAX_NONLINEARITY), MAX_NONLINEARITY)
    return np.expm1(-bend_for(label) * places) / expm1(-bend_for(label)) if abs(label) > 1e-4 else places


def rising_levels(ramp: Ramp, way: int, places: np.ndarray, extra_label: float = 0) -> np.ndarray:
    """G at some places from 0 to 1. A measured ramp is bent by `extra_label`, as cells differ."""
    bent = exponential(places, ramp.nonlinearity + extra_label)
    return np.interp(bent, np.linspace(0, 1, len(ramp.curve)), ramp.curve[::way]) if ramp.curve else bent


def _levels_after(ramp: Ramp, way: int, extra_label: float) -> np.ndarray:
    """(MAX_RUN, bins + 1): the level after 1, 2 and more pulses, before it is clipped."""
    start = np.linspace(0, 1, _BINS + 1)
    moves = way * np.arange(1, MAX_RUN + 1)[:, None] / ramp.states
    if not ramp.curve:
        label = min(max(ramp.nonlinearity + extra_label, -MAX_NONLINEARITY), MAX_NONLINEARITY)
        if abs(label) <= 1e-4:
            return start + moves
        bend = bend_for(label)
        limit = -1 / expm1(-bend)
        return limit - (limit - start) * np.exp(np.minimum(-bend * moves, 600))
    places = np.linspace(0, 1, 2049)
    levels = rising_levels(ramp, way, places, extra_label) + 1e-9 * places  # so that it can be inverted
    # Before its start, a ramp is taken to go on at its mean slope. Past its end, a pulse does nothing.
    reach = 1 / (levels[-1] - levels[0])
    if way > 0:
        places = np.append(-reach, places)
        levels = np.append(levels[0] - 1, levels)
    else:
        places = np.append(places, 1 + reach)
        levels = np.append(levels, levels[-1] + 1)
    after = np.interp(np.interp(start, levels, places) + moves, places, levels)
    return np.maximum(after, start) if way > 0 else np.minimum(after, start)


def table_of(device: DeviceSettings) -> np.ndarray:
    return _table(device.up.model_dump_json(), device.down.model_dump_json(), device.spread)


@lru_cache(16)
def _table(up: str, down: str, spread: float) -> np.ndarray:
    unchanged = np.linspace(0, 1, _BINS + 1)[None]
    variants = [
        np.vstack(
            [
                _levels_after(Ramp.model_validate_json(down), -1, spread * deviation)[::-1],
                unchanged,
                _levels_after(Ramp.model_validate_json(up), 1, spread * deviation),
            ]
        )
        for deviation in (VARIANTS if spread else [0])
    ]
    return np.rint(np.clip(variants, -_MAX_OVERSHOOT, _MAX_OVERSHOOT) * TOP).astype(np.int32).ravel()


def noise_of(device: DeviceSettings) -> np.ndarray:
    return np.rint(device.pulse_noise * np.sqrt(np.arange(MAX_RUN + 1)) * TOP * 256 / NEAR_NORMAL_SD).astype(np.int64)


@inline
def value_of(law: CellLaw, level: Any, other_level: Any) -> Any:
    """In microvolts: against the other cell of a pair, or else against a reference at mid conductance."""
    difference = level - other_level if law.pair else 2 * level - TOP
    return (difference * law.full_scale + TOP // 2) >> 24


@inline
def _after_run(state: CellState, law: CellLaw, variant: int, level: Any, run: int, key: int) -> Any:
    """One cell's level after a signed count of pulses, up to MAX_RUN."""
    edge = (level >> _BIN_BITS) - (level >> 24)  # TOP itself is in the last bin
    at = np.uint64((variant * (2 * MAX_RUN + 1) + run + MAX_RUN) * (_BINS + 1) + edge)
    below = np.int64(law.table[at])
    above = np.int64(law.table[at + np.uint64(1)])
    after = below + (((above - below) * (level - (edge << _BIN_BITS))) >> _BIN_BITS)
    after = min(max(after + ((near_normal_of(key) * law.noise[np.uint64(abs(run))]) >> 8), 0), TOP)
    way = np.uint64(run > 0)
    state.written[way, 0] += abs(run)
    state.written[way, 1] += abs(run) * ((level + after) >> 9)
    return after


@inline
def _pulsed(state: CellState, law: CellLaw, variant: int, level: Any, count: int, key: int) -> Any:
    """One cell's level after any signed count of pulses."""
    while abs(count) > MAX_RUN:
        run = MAX_RUN if count > 0 else -MAX_RUN
        level = _after_run(state, law, variant, level, run, key)
        count -= run
        key = draw(key, 0)
    return _after_run(state, law, variant, level, count, key)


@inline
def _pulse_cell(state: CellState, law: CellLaw, place: Any, count: int, key: int) -> None:
    variant = state.cells[place, VARIANT]
    if variant == STUCK:
        return
    level = _pulsed(state, law, variant, np.int64(state.cells[place, LEVEL]), count, key)
    other_level = np.int64(0)
    if law.pair:
        other_level = _pulsed(state, law, variant, np.int64(state.cells[place, OTHER_LEVEL]), -count, key >> 31)
        state.cells[place, OTHER_LEVEL] = other_level
    state.cells[place, LEVEL] = level
    state.cells[place, PULSES] = min(state.cells[place, PULSES] + abs(count), 2**31 - 1)
    state.values.flat[place] = value_of(law, level, other_level)
    if len(state.ages):
        state.ages[place] = 0


@inline
def _whole_pulses(drive: int) -> int:
    """A drive is rounded to whole pulses, and the remainder is lost."""
    size = (abs(drive) + PULSE // 2) >> 16
    return size if drive > 0 else -size


def pulse_cells(state: CellState, law: CellLaw, at: int, drive: Any, key: int, number: int) -> None:
    driven = np.uint64(drive != 0)
    if driven:
        store(state.drives, 0, drive)
    while driven:
        lane = lowest_bit(driven)
        driven &= driven - np.uint64(1)
        count = _whole_pulses(state.drives[np.uint64(lane)])
        if count:
            _pulse_cell(state, law, np.uint64(at + lane), count, draw(key, number + lane))


@inline
def _pulse_column(state: CellState, law: CellLaw, rows: np.ndarray, column: int, count: int, key: int) -> None:
    for row in range(len(rows)):
        soon = rows[np.uint64(min(row + 6, len(rows) - 1))] + column
        prefetch(state.cells, 4 * soon)
        prefetch(state.values, soon)
        place = rows[np.uint64(row)] + column
        _pulse_cell(state, law, np.uint64(place), count, draw(key, place))


def pulse_columns(state: CellState, law: CellLaw, rows: np.ndarray, drives: np.ndarray, key: int) -> None:
    """Few columns have a pulse, so they are taken one at a time, with all that their cells share worked out once."""
    for column in range(len(drives)):
        count = _whole_pulses(drives[column]) if drives[column] else 0
        if not count:
            continue
        # `_pulse_column` is compiled twice. With the usual case known, it takes a tenth less time.
        if abs(count) <= MAX_RUN and not law.pair and not len(state.ages):
            _pulse_column(state, law, rows, column, count, key)
        else:
            _pulse_column(state, law, rows, column, count, key)


def age_cells(state: CellState, law: CellLaw, key: int) -> None:
    """One cycle of drift, and of any leak toward the middle.

    In a cycle dt, dG / G = -power x dt / (age + 20 s + dt / 2).
    """
    dither = key & (FIXED_ONE - 1)  # it keeps the smallest loss right on average
    for place in range(len(state.cells)):
        if state.cells[place, VARIANT] == STUCK:
            continue
        lost = 0
        if len(state.ages):
            middle = state.ages[place] + law.cycle_us // 2 + DRIFT_START_S * 1_000_000
            lost = min(np.int64(state.powers[place]) * law.cycle_us // middle, TOP)
            state.ages[place] += law.cycle_us
        for column in range(1 + law.pair):
            level = np.int64(state.cells[place, column])
            level -= ((level + law.floor) * lost + (key & (TOP - 1))) >> 24
            level -= ((level - TOP // 2) * law.leak + dither) // FIXED_ONE
            state.cells[place, column] = min(max(level, 0), TOP)
        state.values.flat[place] = value_of(
            law, np.int64(state.cells[place, LEVEL]), np.int64(state.cells[place, OTHER_LEVEL])
        )
