"""Which of a part's members are broken: a share named in the settings, and any damaged since."""

from collections.abc import Sequence

import numpy as np

from mark1.compute import rng
from mark1.core.arguments import checked_index, checked_number
from mark1.errors import InputError

Draw = tuple[int, float]  # a key and a share


def resampled_mask(mask: np.ndarray, old: Draw, new: Draw) -> np.ndarray:
    """Update a mask of faults after their share or seed has changed. Faults added by `damage` stay."""
    if old == new:
        return mask
    was, now = (rng.random_mask(key, mask.size, share).reshape(mask.shape) for key, share in (old, new))
    return (mask & ~was) | now


def picked(count: int, key: int, share: float | None, indices: Sequence[int] | None) -> np.ndarray:
    """A mask of `count` members: a share of them, drawn under `key`, or those at `indices`."""
    if share is not None and indices is None:
        if not 0 <= checked_number(share, "share") <= 1:
            raise InputError(f"should be from 0 to 1, not {share}", key="share")
        return rng.random_mask(key, count, share)
    if indices is None or share is not None:
        raise InputError("give either a share or indices")
    given = np.ravel(indices)
    if given.dtype == bool:
        if len(given) != count:
            raise InputError(f"a mask should have {count:,} entries, not {len(given):,}", key="indices")
        return given
    mask = np.zeros(count, bool)
    for index in given.tolist():
        mask[checked_index(index, count, "indices")] = True
    return mask
