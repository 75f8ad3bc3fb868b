"""How weights lie in memory for the kernels, and how large they may grow before a sum overflows.

To callers, weights are (banks, size): one bank with disjoint source sets, or one for each R-unit with shared ones.
A kernel gets the banks in use, padded to whole lanes, in one of two ways:

    by bank:  bank 0: w0 w1 w2 ..            by unit:  unit 0: bank 0, bank 1, ..
              bank 1: w0 w1 w2 ..                      unit 1: bank 0, bank 1, ..
"""

from typing import Any, NamedTuple

import numpy as np

from mark1.compute.simd import WIDTH, aligned_zeros, padded

MAX_MICROVOLTS = 1 << 48  # where a weight with no end stops would stop; no run is allowed near it

NUMBERS_PER_UNIT = 1 << 8  # in the numbering that keys each weight's noise, when laid out by unit
NUMBERS_PER_BANK = 1 << 16  # and when laid out by bank


class Layout(NamedTuple):
    size: int  # weights in a bank
    max_banks: int = 1
    by_unit: bool = False
    whole_pulses: bool = False  # whether the learner's kernel gives only whole pulses
    max_pulses: int = 1  # the most that one weight can get in one presentation
    max_input: int = 1  # the most that a weight is multiplied by in a sum
    spare: int = 0  # unused places after each bank, for a kernel whose last lanes reach past its end

    @property
    def numbers_per_row(self) -> int:
        return NUMBERS_PER_UNIT if self.by_unit else NUMBERS_PER_BANK

    def laid_out(self, banked: Any, banks: int, dtype: Any) -> np.ndarray:
        array = aligned_zeros(
            (self.size, padded(banks)) if self.by_unit else (banks, padded(self.size + self.spare, 64)), dtype
        )
        self.in_banks(array, banks)[:] = banked
        return array

    def in_banks(self, laid_out: np.ndarray, banks: int) -> np.ndarray:
        """A view."""
        return (laid_out.T if self.by_unit else laid_out)[:banks, : self.size]

    def max_safe_value(self, dtype: Any, terms: int) -> int:
        """The largest weight of this type for which a sum of this many cannot overflow."""
        terms = max(1, terms) * self.max_input
        if dtype == np.int64:
            return min(MAX_MICROVOLTS // 8, 2**61 // terms)
        in_one_lane = terms if self.by_unit else padded(terms) // WIDTH  # the lanes' total is taken in 64 bits
        return (2**31 - 2) // in_one_lane
