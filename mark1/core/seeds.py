"""The four seeds of a run, so that "same machine, new trial" and "new machine" are different things."""

from numbers import Integral
from typing import NamedTuple

from mark1.compute import rng
from mark1.core.config import MAX_SEED, SeedSettings
from mark1.errors import InputError, quoted


class Seeds(NamedTuple):
    wiring: int
    tolerances: int
    stimuli: int
    noise: int

    def of(self, tolerance: str) -> int:
        """The key of one spread or fault."""
        return rng.key(self.tolerances, tolerance)


def derive_seeds(seed: int, given: SeedSettings) -> Seeds:
    if not (isinstance(seed, Integral) and 0 <= seed <= MAX_SEED):
        raise InputError(f"should be a whole number from 0 to 2^63 - 1, not {quoted(seed)}", key="seed")
    # Derived seeds have 48 bits, so that they survive a trip through JSON in any language, or a spreadsheet.
    return Seeds(*(rng.key(int(seed), name) >> 15 if value is None else value for name, value in given))
