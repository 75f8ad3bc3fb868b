"""A network's training: the Mark I's, with the loss on its curve, early stopping, and a watch for divergence."""

import math
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from mark1.compute import rng
from mark1.core.camera_frames import Frames, fingerprints_of
from mark1.core.labels import NO_LABEL, Label
from mark1.core.learner import LabelledSet
from mark1.core.training import Trainable, Training
from mark1.successors.dense import MAX_LOSS, Net
from mark1.successors.descent import Outcome
from mark1.successors.early_stopping import StoppingState, WeightState, held_out

_DIVERGED_GROWTH = 10  # of the largest weight
_CHANCE_BAND = 0.2  # how far above a guess's the cross-entropy of a network that learns nothing may wander
_USUAL_START = 0.3  # the largest starting weight, if that of a network is smaller


@dataclass(eq=False)
class Lesson(Frames):
    """A training set of pictures or sequences. `light` has a row for each frame."""

    length: int = 1  # frames to an item
    held_out: np.ndarray | None = None  # a mask of the items that are shown, but never taught

    def __len__(self) -> int:
        return len(self.light) // self.length


def as_lesson(frames: Frames) -> Lesson:
    if isinstance(frames, Lesson):
        return frames
    return Lesson(frames.light, frames.binary, frames.brightest, frames.shape)


class TrainableNetwork(Trainable, Protocol):
    config: Any
    classes: list[Label]
    net: Net
    losses: np.ndarray
    stopping: StoppingState | None
    works_by_passes: bool

    @property
    def largest_weight(self) -> float: ...
    def groups_of(self, lesson: Lesson, deck: LabelledSet | None) -> np.ndarray: ...
    def after_pass(self, lesson: Lesson, labels: np.ndarray) -> None: ...
    def survey(self, frames: Frames, labels: np.ndarray) -> Outcome: ...
    def weight_state(self) -> WeightState: ...
    def restore_weights(self, state: WeightState) -> None: ...


class NetworkTraining(Training):
    """Attributes are replaced and never changed in place, so the shallow `Training.copy` is enough."""

    learner: TrainableNetwork

    def __init__(self, network: TrainableNetwork, plain: Training, deck: LabelledSet | None) -> None:
        lesson = as_lesson(plain.frames)
        settings = network.config.stopping
        self.patience = settings.patience
        if self.patience:
            groups = network.groups_of(lesson, deck)
            mask = held_out(plain.labels, groups, settings.held_out, rng.key(network.seeds.stimuli, "held out"))
            lesson = replace(lesson, held_out=mask)
            self._lesson_hash = int(fingerprints_of(np.concatenate([groups, plain.labels, mask])[None])[0])
        super().__init__(network, lesson, plain.labels, plain.total, plain.shuffle, plain.until_no_errors)
        self.lesson = lesson
        self._largest_at_start = network.largest_weight
        self._point_ends = np.zeros(1, np.int64)  # the presentations at which each point of the curve ends
        self._loss_so_far = np.zeros(1)  # at each of those
        if self.patience and self._has_run_out_of_patience():
            self._stop_at_best()

    def rows(self) -> list[dict[str, Any]]:
        return [row | {"loss": loss} for row, loss in zip(super().rows(), self._losses(), strict=True)]

    def _losses(self) -> list[float]:
        """The mean loss at each point of the curve."""
        taught = np.maximum(1, [point.corrections for point in self.curve])
        return list((np.diff(self._loss_so_far) / taught).tolist())

    def _present(self, order: np.ndarray) -> None:
        network = self.learner
        before = self.tally.presentations
        if self.patience and not (before and network.stopping):  # a reset forgets the best weights
            self._resume()
        by_passes = self.patience or network.works_by_passes
        super()._present(order[: len(self.frames) - self._bookmark().place] if by_passes else order)
        self._note_losses(before, network.losses)
        if by_passes and not network.bookmark.place:
            mask = self.lesson.held_out
            network.after_pass(
                self.lesson, self.labels if mask is None else np.where(mask, np.int32(NO_LABEL), self.labels)
            )
            if self.patience:
                self._judge_pass()
        if self.done and self.diverged:
            self._stop(f"it diverged, with a loss above {MAX_LOSS:g}; lower descent.rate")
        elif self.done and self._has_blown_up():
            self.diverged = True
            self._stop("it diverged: its weights grew tenfold, and it does no better than a guess; lower descent.rate")

    def _note_losses(self, before: int, losses: np.ndarray) -> None:
        """Extend the running total of the loss, at each point of the curve, by a block that began at `before`."""
        now = self.tally.presentations
        so_far = np.cumsum(np.concatenate([self._loss_so_far[-1:], losses]))
        ends = np.append(np.arange(before // self._span + 1, -(-now // self._span)) * self._span, now)
        kept = self._point_ends % self._span == 0
        self._point_ends = np.append(self._point_ends[kept], ends)
        self._loss_so_far = np.append(self._loss_so_far[kept], so_far[ends - before])
        self.diverged |= bool(losses.max() >= MAX_LOSS)

    def _has_blown_up(self) -> bool:
        """A network that is only stuck in a local minimum still has a lower loss than a constant answer has.

        One that stays at chance has a little more, because each step pulls it toward the latest label.
        """
        classes = len(self.learner.classes)
        squared_error_of_guess = 1 / 8 if classes == 2 else (classes - 1) / classes / 2
        loss_of_guess = math.log(classes) if self.learner.net.entropy else squared_error_of_guess
        losses = self._losses()
        # A squared error gets no band: with many classes, saturated outputs score barely more than a guess.
        if self.learner.net.entropy and max(losses) < loss_of_guess + _CHANCE_BAND:
            return False
        limit = _DIVERGED_GROWTH * max(self._largest_at_start, _USUAL_START)
        return losses[-1] > loss_of_guess and self.learner.largest_weight > limit

    # Early stopping

    def _earlier_state(self) -> StoppingState | None:
        """What an earlier training left, if it was on this lesson and the weights have not been changed since."""
        state = self.learner.stopping
        if not state or state.lesson != self._lesson_hash:
            return None
        now = self.learner.weight_state()
        is_unchanged = not state.latest or all(np.array_equal(now[name], state.best[name]) for name in now)
        return state if is_unchanged else None

    def _has_run_out_of_patience(self) -> bool:
        state = self._earlier_state()
        return state is not None and bool(state.latest) and state.passes - state.best_pass >= self.patience

    def _resume(self) -> None:
        state = self._earlier_state() or StoppingState(self._lesson_hash)
        if state.latest:
            self.learner.restore_weights(state.latest)
        self.learner.stopping = state._replace(latest={})

    def _judge_pass(self) -> None:
        """Measure the held-out loss after a pass, remember the best weights, and stop if patience has run out."""
        network = self.learner
        assert network.stopping
        state = network.stopping._replace(passes=network.stopping.passes + 1)
        loss = float(network.survey(self.frames, self.labels).losses[self.lesson.held_out].mean())
        if loss < state.best_loss or not state.best:
            state = state._replace(best_pass=state.passes, best_loss=loss, best=network.weight_state())
        network.stopping = state
        is_out_of_patience = state.passes - state.best_pass >= self.patience
        if is_out_of_patience or self.done:
            network.stopping = state._replace(latest=network.weight_state())
            network.restore_weights(state.best)
        if is_out_of_patience:
            self._stop_at_best()
        elif self.done and state.best_pass < state.passes:
            self._stop(f"the limit came; it went back to the weights of pass {state.best_pass}, which were the best")

    def _stop_at_best(self) -> None:
        assert self.learner.stopping
        best_pass = self.learner.stopping.best_pass
        self._stop(f"the held-out loss had not improved since pass {best_pass}, to whose weights it went back")
