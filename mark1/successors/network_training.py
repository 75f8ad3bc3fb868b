"""A network's training: the Mark I's, with the loss on its curve and with early stopping."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mark1.compute import rng
from mark1.core.frames import Frames, fingerprints_of
from mark1.core.learner import NO_LABEL, LabelledSet
from mark1.core.training import Training
from mark1.errors import InputError
from mark1.successors.dense import MAX_LOSS

if TYPE_CHECKING:
    from mark1.successors.network import Network


@dataclass(eq=False)
class Lesson(Frames):
    """Pictures or sequences. `light` has a row for each frame."""

    length: int = 1  # frames to an item
    held_out: np.ndarray | None = None  # a mask of the items that are shown, but never taught

    def __len__(self) -> int:
        return len(self.light) // self.length


def as_lesson(frames: Frames) -> Lesson:
    return frames if isinstance(frames, Lesson) else Lesson(frames.light, frames.binary, frames.brightest, frames.shape)


class NetworkTraining(Training):
    """Nothing here changes in place, so `copy` holds."""

    learner: "Network[Any]"

    def __init__(self, plain: Training, deck: LabelledSet | None) -> None:
        learner, lesson = plain.learner, as_lesson(plain.frames)
        self.patience = learner.config.stopping.patience
        if self.patience:
            key = rng.key(learner.seeds.stimuli, "held out")
            groups = deck.groups if deck else fingerprints_of(lesson.light.reshape(len(lesson), -1))
            if getattr(learner.config, "recurrence", None) and learner.config.recurrence.stream:
                groups = np.arange(len(lesson))  # equal frames of a stream follow different ones
            lesson = replace(lesson, held_out=_held_out(plain.labels, groups, learner.config.stopping.held_out, key))
        super().__init__(learner, lesson, plain.labels, plain.total, plain.shuffle, plain.until_no_errors)
        self.lesson = lesson
        self._largest_at_start = self.learner.largest_weight
        self._ends, self._lost = (
            np.zeros(1, np.int64),
            np.zeros(1),
        )  # the loss so far, where each point of the curve ends
        self._best = np.inf, 0, np.empty(0)  # the least held-out loss, its pass and its weights

    def rows(self) -> list[dict[str, Any]]:
        taught = np.maximum(1, [point.corrections for point in self.curve])
        losses = (np.diff(self._lost) / taught).tolist()
        return [row | {"loss": loss} for row, loss in zip(super().rows(), losses, strict=True)]

    def _present(self, order: np.ndarray) -> None:
        by_passes, before = self.patience or self.learner.works_by_passes, self.tally.presentations
        super()._present(order[: len(self.frames) - self._bookmark().place] if by_passes else order)
        self._note(before, self.learner.losses)
        if by_passes and not self.learner.bookmark.place:
            held_out = self.lesson.held_out
            taught = self.labels if held_out is None else np.where(held_out, np.int32(NO_LABEL), self.labels)
            self.learner.after_pass(self.lesson, taught)
            if self.patience:
                self._stop_early()
        if self.done and self.diverged:
            self.reason = f"it diverged, with a loss above {MAX_LOSS:g}; lower descent.rate"
        elif self.done and self._has_blown_up():
            self.diverged = True
            self.reason = (
                "it diverged: its weights grew tenfold, and it does no better than a guess; lower descent.rate"
            )

    def _has_blown_up(self) -> bool:
        """A network that is only stuck in a local minimum still has a lower loss than a constant answer has."""
        classes = len(self.learner.classes)
        squared_error_of_guess = 1 / 8 if classes == 2 else (classes - 1) / classes / 2
        loss_of_guess = math.log(classes) if self.learner.net.entropy else squared_error_of_guess
        last_loss = (self._lost[-1] - self._lost[-2]) / max(1, self.curve[-1].corrections)
        return last_loss > loss_of_guess and self.learner.largest_weight > 10 * max(self._largest_at_start, 0.3)

    def _note(self, before: int, losses: np.ndarray) -> None:
        so_far = np.cumsum(np.concatenate([self._lost[-1:], losses]))
        ends = np.append(
            np.arange(before // self._span + 1, -(-self.tally.presentations // self._span)) * self._span,
            self.tally.presentations,
        )
        kept = self._ends % self._span == 0
        self._ends, self._lost = np.append(self._ends[kept], ends), np.append(self._lost[kept], so_far[ends - before])
        self.diverged |= bool(losses.max() >= MAX_LOSS)

    def _stop_early(self) -> None:
        loss = float(self.learner.survey(self.frames, self.labels).losses[self.lesson.held_out].mean())
        if loss < self._best[0]:
            self._best = loss, round(self.passes), self.learner.values
        _, best, values = self._best
        if round(self.passes) - best >= self.patience:
            self.reason = f"the held-out loss had not improved since pass {best}, to whose weights it went back"
            self.learner.put(values)


def _held_out(labels: np.ndarray, groups: np.ndarray, share: float, key: int) -> np.ndarray:
    """A mask of a share of each class. Copies and views of one picture, which share a group, stay together."""
    mask = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        firsts = np.sort(np.unique(groups[members], return_index=True)[1])
        held = rng.share_of(rng.key(key, label), len(firsts), share)
        mask[members] = np.isin(groups[members], groups[members[firsts[held]]])
    if not mask.any():
        raise InputError(
            f"a lesson of {len(np.unique(groups))} different pictures is too small to hold any out",
            key="stopping.held_out",
        )
    return mask
