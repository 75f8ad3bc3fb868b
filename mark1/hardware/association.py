"""The A-units. One fires when its lit excitatory wires, less its lit inhibitory wires, reach the threshold.

The kernel is bit-sliced: it works on 512 pictures at once, one to a bit.

    retina rows             planes                      counter, for one A-unit        activity rows
    picture 0: c0 c1 ..     cell 0: p0 p1 .. p511       ones:  p0 p1 .. p511           picture 0: a0 a1 ..
    picture 1: c0 c1 ..  -> cell 1: p0 p1 .. p511   ->  twos:  p0 p1 .. p511       ->  picture 1: a0 a1 ..
    ..                      .. and each one negated     fours: .. -> carry = fires     ..

An inhibitory wire counts when its cell is dark, which adds one to what the unit needs, so the counter only adds. It
starts that far short of overflowing, and the carry out of its top is the answer.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from mark1.compute.jit import inline, kernel
from mark1.compute.simd import WIDTH, aligned_zeros, filled, load, padded, store
from mark1.hardware.config import MachineConfig
from mark1.hardware.plugboard import Plugboard

BLOCK = 32 * WIDTH
_MIN_UNITS_TO_REMEMBER = 4096


@inline
def _transpose(tile: np.ndarray, start: int) -> None:
    """Swap rows and bits in sixteen 32 x 32 squares, which lie side by side, one in each lane."""
    for span, mask in (16, 0x0000FFFF), (8, 0x00FF00FF), (4, 0x0F0F0F0F), (2, 0x33333333), (1, 0x55555555):
        for pair in range(16):
            upper = start + (pair + (pair & -span)) * WIDTH
            a = load(tile, upper)
            b = load(tile, upper + span * WIDTH)
            moved = ((a >> span) ^ b) & mask
            store(tile, upper, a ^ (moved << span))
            store(tile, upper + span * WIDTH, b ^ moved)


@inline
def _add(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """A full adder for each bit: the sum and the carry."""
    return a ^ b ^ c, (a & b) | (c & (a ^ b))


@inline
def _bit(start: int, place: int) -> Any:
    return filled(-(start >> place & 1), np.uint32)


@inline
def _fires(planes: np.ndarray, taps: np.ndarray, unit: Any, start: int, counter: np.ndarray) -> Any:
    """The counter's five low bits stay in registers, which is enough for 31 wires. `counter` holds any more."""
    depth = len(counter) // WIDTH
    ones = _bit(start, 0)
    twos = _bit(start, 1)
    fours = _bit(start, 2)
    eights = _bit(start, 3)
    sixteens = _bit(start, 4)
    fired = _bit(start, depth)
    for place in range(5, depth):
        store(counter, place * WIDTH, _bit(start, place))
    for four in range(taps.shape[1]):
        ones, first = _add(ones, load(planes, taps[unit, four, 0]), load(planes, taps[unit, four, 1]))
        ones, second = _add(ones, load(planes, taps[unit, four, 2]), load(planes, taps[unit, four, 3]))
        twos, carry = _add(twos, first, second)
        fours, carry = _add(fours, carry, 0)
        eights, carry = _add(eights, carry, 0)
        sixteens, carry = _add(sixteens, carry, 0)
        for place in range(5, depth):
            held, carry = _add(load(counter, place * WIDTH), carry, 0)
            store(counter, place * WIDTH, held)
        fired = fired | carry
    return fired


@kernel
def _associate(
    lit: np.ndarray, taps: np.ndarray, starts: np.ndarray,
    planes: np.ndarray, counter: np.ndarray, tile: np.ndarray, active: np.ndarray,
) -> None:  # fmt: skip
    negated = lit.shape[1] * BLOCK
    for first in range(0, len(lit), BLOCK):
        count = min(BLOCK, len(lit) - first)
        retinas = lit[first : first + count]
        answers = active[first : first + count]
        for word in range(lit.shape[1]):
            for picture in range(count):
                planes[np.uint64(word * BLOCK + picture)] = retinas[picture, word]
            _transpose(planes, word * BLOCK)
        for at in range(0, negated, WIDTH):
            store(planes, negated + at, load(planes, at) ^ 0xFFFFFFFF)
        for word in range(len(starts) // 32):
            for bit in range(32):
                unit = np.uint64(32 * word + bit)
                store(tile, bit * WIDTH, _fires(planes, taps, unit, starts[unit], counter))
            _transpose(tile, 0)
            for picture in range(count):
                answers[picture, word] = tile[picture]


def slots_of(config: MachineConfig) -> tuple[int, int]:
    """How many dials an R-unit may draw on, and that number padded to whole words.

    A learned bias is the dial of a unit that always fires. Such units follow the A-units: one with shared source sets,
    or else one for each R-unit.
    """
    size = config.units
    if config.response.bias:
        size += 1 if config.shared else config.response.units
    return size, padded(size, 64)


class Association:
    """The plugboard and the thresholds, laid out for the kernel. It never changes."""

    def __init__(
        self, config: MachineConfig, board: Plugboard, removed: np.ndarray, own_thresholds: dict[int, int]
    ) -> None:
        """`own_thresholds` are those of the units that do not have the config's."""
        units, wires = board.cells.shape
        size, slots = slots_of(config)
        self.thresholds = np.full(units, config.unit_threshold)
        self.thresholds[list(own_thresholds)] = list(own_thresholds.values())
        self.cells = padded(config.photocells.cells, 32)
        self.depth = max(5, wires.bit_length())
        live = board.live
        never = 2 * self.cells * WIDTH
        taps = np.full((slots, padded(wires, 4)), never, np.uint32)
        taps[:units, :wires] = np.where(live, (board.cells + np.int32(self.cells) * (live < 0)) * WIDTH, never)
        self.taps = taps.reshape(slots, -1, 4)
        is_silent = removed | ~live.any(axis=1)
        self.silent = np.flatnonzero(is_silent if config.photocells.grey else [])
        """On a grey retina, the units that pass nothing on."""
        top = 1 << self.depth
        needed = np.clip(self.thresholds + np.count_nonzero(live < 0, axis=1), 0, top)
        self.starts = np.zeros(slots, np.int32)
        self.starts[:units] = np.where(removed, 0, top - needed)
        self.starts[units:size] = top

    def fire(self, lit: np.ndarray) -> np.ndarray:
        """(n, words) of uint64, with a bit for each unit that these rows of S-units fire. It must not be changed.

        On a large machine a few pictures take as long as a whole block, and the console tests the same few in every
        frame. So the last few such results are kept.
        """
        if 0 < len(lit) <= BLOCK // 2 and len(self.starts) >= _MIN_UNITS_TO_REMEMBER:
            return _remembered(self, lit.tobytes(), len(lit))
        return self.fire_afresh(lit)

    def fire_afresh(self, lit: np.ndarray) -> np.ndarray:
        words = len(self.starts) // 64
        # The kernel writes down columns, so rows a power of two apart would all fall in one set of the cache.
        padding = 8 if words % 32 == 0 else 0
        active = aligned_zeros((len(lit), words + padding), np.uint64)
        scratch = aligned_zeros((2 * self.cells + 1 + self.depth + 32, WIDTH), np.uint32)
        planes = scratch[: -self.depth - 32]
        counter = scratch[-self.depth - 32 : -32]
        tile = scratch[-32:]
        _associate(lit, self.taps, self.starts, planes.ravel(), counter.ravel(), tile.ravel(), active.view(np.uint32))
        return active


@lru_cache(4)
def _remembered(association: Association, lit: bytes, count: int) -> np.ndarray:
    return association.fire_afresh(np.frombuffer(bytearray(lit), np.uint32).reshape(count, -1))
