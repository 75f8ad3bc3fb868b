"""Shares as whole numbers, so that every processor rounds them alike."""

from typing import Any

from mark1.compute.jit import inline

WHOLE = 1 << 30  # a share of 1


@inline
def part_of(amount: Any, share: Any, dither: Any) -> Any:
    """floor((amount x share + dither) / WHOLE), in two halves so that nothing overflows."""
    return (amount >> 30) * share + (((amount & (WHOLE - 1)) * share + dither) >> 30)
