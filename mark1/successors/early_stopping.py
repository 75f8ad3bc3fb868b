"""Early stopping: which pictures are held out, and what a network remembers of its best pass."""

from typing import NamedTuple

import numpy as np

from mark1.compute import rng
from mark1.core.npz_container import Archive
from mark1.errors import InputError

WeightState = dict[str, np.ndarray]


class StoppingState(NamedTuple):
    """The progress of early stopping. It is never changed in place.

    The network keeps it, so that several short training runs give the same result as one long one.
    """

    lesson: int  # a hash of the pictures and their labels; another lesson starts afresh
    passes: int = 0
    best_pass: int = 0
    best_loss: float = np.inf
    best: WeightState = {}  # noqa: RUF012
    latest: WeightState = {}  # noqa: RUF012
    """While the network shows its best weights, those from which the training goes on."""

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            "stopping.counts": np.array([self.lesson, self.passes, self.best_pass], np.int64),
            "stopping.loss": np.array([self.best_loss], np.float64),
            **{f"stopping.best.{name}": array for name, array in self.best.items()},
            **{f"stopping.latest.{name}": array for name, array in self.latest.items()},
        }


def restore_stopping(saved: Archive, like: WeightState) -> StoppingState | None:
    if "stopping.counts" not in saved.arrays:
        return None

    def weights(prefix: str) -> WeightState:
        if not saved.under(prefix):
            return {}
        return {name: saved.take(prefix + name, array.dtype, array.shape) for name, array in like.items()}

    lesson, passes, best_pass = saved.take("stopping.counts", np.int64, (3,)).tolist()
    [loss] = saved.take("stopping.loss", np.float64, (1,)).tolist()
    return StoppingState(lesson, passes, best_pass, loss, weights("stopping.best."), weights("stopping.latest."))


def held_out(labels: np.ndarray, groups: np.ndarray, share: float, key: int) -> np.ndarray:
    """A mask of a share of each class. Copies and views of one picture, which share a group, stay together."""
    mask = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        firsts = np.sort(np.unique(groups[members], return_index=True)[1])
        held = rng.random_mask(rng.key(key, label), len(firsts), share)
        mask[members] = np.isin(groups[members], groups[members[firsts[held]]])
    if not mask.any():
        cause = f"a lesson of {len(np.unique(groups))} different pictures is too small to hold any out"
        raise InputError(cause, key="stopping.held_out")
    return mask
