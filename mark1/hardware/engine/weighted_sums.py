"""Adding up and reinforcing the weights that a picture brings into play, in each of the three forms of activity.

    disjoint: one row of dials; a bit for each unit       shared: a row for each unit; a list of the active ones
              active   0 1 1 0 1 0 ..                             unit 7   -> R0 R1 R2 .. R15
              R0 takes 1 0 1 0 1 0 ..                             unit 212 -> R0 R1 R2 .. R15
              dials    v v v v v v ..                             ..

    grey: a row of dials for each R-unit; a level for each unit

Each offers `add_up`, `count_active`, `reinforce` and `fetch`.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from mark1.compute.jit import by_type, inline, kernel
from mark1.compute.simd import WIDTH, cast, count_bits, filled, load, lowest_bit, prefetch, store, total, where
from mark1.hardware.devices.kernels import drive_lanes
from mark1.hardware.devices.motors_and_decay import MotorState
from mark1.hardware.engine.layout import NUMBERS_PER_BANK, NUMBERS_PER_UNIT
from mark1.hardware.response import Signals


class Bits(NamedTuple):
    active: np.ndarray  # (pictures, words) of uint64
    members: np.ndarray  # (R-units, words) of uint64


class Lists(NamedTuple):
    starts: np.ndarray  # picture n fires units[starts[n] : starts[n + 1]]
    units: np.ndarray  # uint32, rising within a picture


class Levels(NamedTuple):
    grey: np.ndarray  # (pictures, slots) of uint8, or int16 if signed: what each unit counts for, out of 255


@inline
def _quarter(dials: Any, at: int, word: Any, quarter: int) -> Any:
    return where(word >> np.uint64(WIDTH * quarter), load(dials.values, at + WIDTH * quarter), 0)


def _add_bits(bits: Bits, row: int, dials: Any, r_units: int, signals: Signals) -> None:
    for r in range(r_units):
        even = odd = filled(0, dials.values.dtype)
        for word in range(bits.members.shape[1]):
            at = 64 * word
            members = bits.active[row, word] & bits.members[r, word]
            even = even + _quarter(dials, at, members, 0) + _quarter(dials, at, members, 2)
            odd = odd + _quarter(dials, at, members, 1) + _quarter(dials, at, members, 3)
        signals.sums[r] = total(cast(even + odd, np.int64))


def _count_bits(bits: Bits, row: int, r_units: int, signals: Signals) -> None:
    for r in range(r_units):
        count = 0
        for word in range(bits.members.shape[1]):
            count += count_bits(bits.active[row, word] & bits.members[r, word])
        signals.active[r] = count


@inline
def _list_word(bits: Any, first: int, units: np.ndarray, end: int) -> int:
    """Append the numbers of a word's set bits to `units[:end]`, and return the new end."""
    at = np.uint64(end)
    end = end + count_bits(bits)
    # Four at a time, wanted or not, as a branch on each bit would mostly be guessed wrong.
    while True:
        for ahead in range(4):
            units[at + np.uint64(ahead)] = first + lowest_bit(bits)
            bits &= bits - np.uint64(1)
        if not bits:
            return end
        at += np.uint64(4)


def _drive_active(dials: Any, bits: Bits, row: int, law: Any, r_units: int, signals: Signals, event_key: int) -> None:
    """A motor's law is long and most units are idle, so the active ones are listed and gathered sixteen at a time."""
    for r in range(r_units):
        if signals.idle_drive[r]:
            _drive_all(dials, bits, row, law, r_units, signals, event_key)
            return
    for r in range(r_units):
        count = 0
        for word in range(bits.members.shape[1] if signals.drive[r] else 0):
            count = _list_word(bits.active[row, word] & bits.members[r, word], 64 * word, signals.listed, count)
        if count:  # the last unit fills the spare lanes, which all then store the same result
            store(signals.listed, count, filled(signals.listed[np.uint64(count - 1)], np.uint32))
        for at in range(0, count, WIDTH):
            units = load(signals.listed, at)
            drive_lanes(dials, law, units, filled(signals.drive[r], dials.values.dtype), event_key, units)


@inline
def _drive_all(dials: Any, bits: Bits, row: int, law: Any, r_units: int, signals: Signals, event_key: int) -> None:
    """The source sets are interleaved, so the drives of all the R-units are gathered and each dial is visited once."""
    for word in range(bits.members.shape[1]):
        active = bits.active[row, word]
        first = second = third = fourth = filled(0, dials.values.dtype)
        for r in range(r_units):
            drive = filled(signals.drive[r], dials.values.dtype)
            driven = active & bits.members[r, word]
            first, second, third, fourth = _driven(driven, drive, first, second, third, fourth)
            if signals.idle_drive[r]:
                drive = filled(signals.idle_drive[r], dials.values.dtype)
                first, second, third, fourth = _driven(
                    driven ^ bits.members[r, word], drive, first, second, third, fourth
                )
        at = 64 * word
        for drives in first, second, third, fourth:
            drive_lanes(dials, law, at, drives, event_key, at)
            at += WIDTH


@inline
def _driven(word: Any, drive: Any, first: Any, second: Any, third: Any, fourth: Any) -> tuple[Any, Any, Any, Any]:
    """The drives of a word's four quarters, with `drive` in the place of each of its set bits."""
    return (
        where(word, drive, first),
        where(word >> np.uint64(WIDTH), drive, second),
        where(word >> np.uint64(2 * WIDTH), drive, third),
        where(word >> np.uint64(3 * WIDTH), drive, fourth),
    )


_drive_bits = by_type({MotorState: _drive_active}, otherwise=_drive_all)


def _reinforce_bits(bits: Bits, row: int, dials: Any, law: Any, r_units: int, signals: Signals, event_key: int) -> None:
    _drive_bits(dials, bits, row, law, r_units, signals, event_key)


def _fetch_bits(bits: Bits, soon: int, later: int) -> None:
    prefetch(bits.active, later * bits.active.shape[1])


def _add_lists(lists: Lists, row: int, dials: Any, r_units: int, signals: Signals) -> None:
    units = lists.units[lists.starts[row] : lists.starts[row + 1]]
    lanes = dials.values.shape[1]
    for first in range(0, r_units, WIDTH):
        even = odd = filled(0, dials.values.dtype)  # two chains of additions, so that neither waits for the last
        for pair in range(len(units) // 2):
            even = even + load(dials.values, units[2 * pair] * lanes + first)
            odd = odd + load(dials.values, units[2 * pair + 1] * lanes + first)
        if len(units) % 2:
            even = even + load(dials.values, units[-1] * lanes + first)
        store(signals.sums, first, cast(even + odd, np.int64))


def _count_lists(lists: Lists, row: int, r_units: int, signals: Signals) -> None:
    for r in range(r_units):
        signals.active[r] = lists.starts[row + 1] - lists.starts[row]


def _reinforce_lists(
    lists: Lists, row: int, dials: Any, law: Any, r_units: int, signals: Signals, event_key: int
) -> None:
    units = lists.units[lists.starts[row] : lists.starts[row + 1]]
    size, lanes = dials.values.shape
    for first in range(0, r_units, WIDTH):
        drive = cast(load(signals.drive, first), dials.values.dtype)
        idle = cast(load(signals.idle_drive, first), dials.values.dtype)
        drives_idle_units = idle != 0
        n = 0
        unit = 0
        while n < len(units) or (drives_idle_units and unit < size):
            push = idle
            if n < len(units) and (not drives_idle_units or units[n] == unit):
                push = drive
                unit = units[n]
                n += 1
            drive_lanes(dials, law, unit * lanes + first, push, event_key, NUMBERS_PER_UNIT * unit + first)
            unit += 1


def _fetch_lists(lists: Lists, soon: int, later: int) -> None:
    prefetch(lists.starts, later)
    for at in range(lists.starts[soon], min(lists.starts[soon + 1], lists.starts[soon] + 512), 16):
        prefetch(lists.units, at)


@inline
def _in_full_light(amount: Any) -> Any:
    """An amount times a grey level, to the nearest whole. There are no ties, so both signs round alike."""
    return (amount + 127) // 255


def _add_levels(levels: Levels, row: int, dials: Any, r_units: int, signals: Signals) -> None:
    slots = levels.grey.shape[1]
    for r in range(r_units):
        sums = filled(0, np.int64)
        for at in range(0, slots, WIDTH):
            sums = sums + load(dials.values, r * slots + at) * cast(load(levels.grey, row * slots + at), np.int64)
        signals.sums[r] = _in_full_light(total(sums))


def _count_levels(levels: Levels, row: int, r_units: int, signals: Signals) -> None:
    slots = levels.grey.shape[1]
    count = 0
    for at in range(0, slots, WIDTH):
        count += count_bits(load(levels.grey, row * slots + at) != 0)
    for r in range(r_units):
        signals.active[r] = count


def _reinforce_levels(
    levels: Levels, row: int, dials: Any, law: Any, r_units: int, signals: Signals, event_key: int
) -> None:
    slots = levels.grey.shape[1]
    for r in range(r_units):
        if signals.drive[r] or signals.idle_drive[r]:
            for at in range(0, slots, WIDTH):
                grey = cast(load(levels.grey, row * slots + at), np.int64)
                push = where(grey != 0, _in_full_light(grey * signals.drive[r]), signals.idle_drive[r])
                drive_lanes(dials, law, r * slots + at, push, event_key, NUMBERS_PER_BANK * r + at)


def _fetch_levels(levels: Levels, soon: int, later: int) -> None:
    for at in range(0, levels.grey.shape[1], 64):
        prefetch(levels.grey, later * levels.grey.shape[1] + at)


add_up = by_type({Bits: _add_bits, Lists: _add_lists, Levels: _add_levels})
"""Put each R-unit's sum of active values in `signals.sums`."""
count_active = by_type({Bits: _count_bits, Lists: _count_lists, Levels: _count_levels})
"""Put each R-unit's number of active units in `signals.active`."""
reinforce = by_type({Bits: _reinforce_bits, Lists: _reinforce_lists, Levels: _reinforce_levels})
"""Run the motors of active units by `signals.drive`, and of the others by `signals.idle_drive`."""
fetch = by_type({Bits: _fetch_bits, Lists: _fetch_lists, Levels: _fetch_levels})
"""Prefetch two rows that are coming up, because the processor cannot predict a shuffled order."""


@kernel
def _list_bits(active: np.ndarray, words: int, starts: np.ndarray, units: np.ndarray) -> None:
    """Turn rows of bits into the `starts` and `units` of `Lists`. `units` needs room for four more than it gets."""
    end = starts[0]
    for row in range(len(active)):
        for word in range(words):
            end = _list_word(active[row, word], 64 * word, units, end)
        starts[row + 1] = end


def as_lists(blocks: Iterable[np.ndarray], pictures: int, slots: int) -> tuple[np.ndarray, np.ndarray]:
    """The `starts` and `units` of blocks of activity bits, which hold this many pictures between them."""
    starts = np.zeros(pictures + 1, np.int64)
    units = np.empty(0, np.uint32)
    done = 0
    for active in blocks:
        used = starts[done]
        needed = used + int(np.bitwise_count(active).sum(dtype=np.int64)) + 4
        if needed > len(units):
            estimate = int(needed * pictures / (done + len(active)) * (1.25 if len(active) < pictures else 1))
            grown = np.empty(max(needed, estimate), np.uint32)
            grown[:used] = units[:used]
            units = grown
        _list_bits(active, slots // 64, starts[done:], units)
        done += len(active)
    return starts, units
