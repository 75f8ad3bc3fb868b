"""Shares as whole numbers, so that every processor rounds them alike."""

from typing import Any

from mark1.compute.jit import inline

FIXED_ONE = 1 << 30  # a share of 1


@inline
def fixed_multiply(amount: Any, share: Any, dither: Any) -> Any:
    """floor((amount x share + dither) / FIXED_ONE), in two halves so that nothing overflows."""
    return (amount >> 30) * share + (((amount & (FIXED_ONE - 1)) * share + dither) >> 30)
