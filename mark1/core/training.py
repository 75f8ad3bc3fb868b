"""A stretch of training, which can be run to its end or advanced any number of presentations at a time."""

import copy
import time
from collections.abc import Callable
from itertools import accumulate, zip_longest
from math import inf, isinf
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from mark1.compute import rng
from mark1.compute.jit import kernel
from mark1.core.camera_frames import Frames
from mark1.core.interrupts import HeldInterrupt, keep_interrupted
from mark1.core.labels import Label, name_of
from mark1.core.notebook_display import html_of
from mark1.core.seeds import Seeds
from mark1.errors import InputError
from mark1.progress import ProgressBar
from mark1.wording import counted

MAX_CURVE_POINTS = 4096
_MAX_AT_ONCE = 1 << 17
_BLOCK_S = 0.05  # between chances for Ctrl-C and a progress bar


class Bookmark(NamedTuple):
    """How far a machine is through a pass, so that training in pieces equals training in one go."""

    passes: int = 0  # numbers the shuffle
    place: int = 0
    size: int = 0


Rule = Callable[[Any], Any]
"""A learning rule of the user's: from what was seen at a presentation, to counts of pulses or None."""


RULE_NEEDS_A_MARK_ONE = "only a Mark I can be trained by a rule of your own"


class Trainable(Protocol):
    """What a training needs of a learner."""

    bookmark: Bookmark
    seeds: Seeds
    min_block: int
    classes: list[Label]

    @property
    def first_block(self) -> int: ...

    def present(
        self, frames: Frames, order: np.ndarray, labels: np.ndarray, rule: Rule | None = None
    ) -> tuple[np.ndarray, np.ndarray]: ...


class Tally(NamedTuple):
    presentations: int = 0
    errors: int = 0  # answers that were not right, before their correction
    corrections: int = 0  # presentations on which motors ran
    pulses: int = 0

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(self, other, strict=True)))

    def in_words(self) -> str:
        """Gradient descent corrects after a right answer too, so its corrections say nothing of its errors."""
        presentations = counted(self.presentations, "presentation")
        if self.corrections == self.presentations > self.errors:
            return f"{presentations}, {counted(self.errors, 'error')}, an update after every presentation"
        return f"{presentations}, {counted(self.corrections, 'correction')}"


@kernel
def _tally(wrong: np.ndarray, pulses: np.ndarray, into: int, span: int, counts: np.ndarray) -> None:
    """Fill a row of `counts`, in the order of Tally's fields, for each `span` presentations.

    The first row's span began `into` presentations before these.
    """
    for point in range(len(counts)):
        start = max(0, point * span - into)
        end = (point + 1) * span - into
        misses = wrong[start:end]
        turns = pulses[start:end]
        errors = corrections = total = 0
        for n in range(len(turns)):
            errors = errors + misses[n]
            corrections = corrections + (turns[n] > 0)
            total = total + turns[n]
        counts[point, 0] = len(turns)
        counts[point, 1] = errors
        counts[point, 2] = corrections
        counts[point, 3] = total


@kernel
def _end_of_clean_pass(wrong: np.ndarray, place: int, size: int, right_in_a_row: int) -> tuple[int, int]:
    """Where the first pass with no errors ends, or 0 if none does; and the right answers in a row by then."""
    pass_end = size - place
    for at in range(len(wrong)):
        right_in_a_row = 0 if wrong[at] else right_in_a_row + 1
        if at + 1 == pass_end:
            if right_in_a_row >= size:
                return pass_end, right_in_a_row
            pass_end += size
    return 0, right_in_a_row


class Training:
    """`tally` counts all of it so far. `curve` has a tally for each pass, or for every few in a very long run."""

    def __init__(
        self,
        learner: Trainable,
        frames: Frames,
        labels: np.ndarray,
        total: int,
        shuffle: bool,
        until_no_errors: bool,
        rule: Rule | None = None,
    ) -> None:
        self.learner = learner
        self.frames = frames
        self.labels = labels
        self.total = total
        self.shuffle = shuffle
        self.until_no_errors = until_no_errors
        self.tally = Tally()
        self.curve: list[Tally] = []
        self.rule = rule
        self.reason = "" if total else "nothing was asked for"
        """Why it stopped, or nothing while it is under way."""
        self.stopped_early = False
        self.diverged = False
        self.first_clean_pass = inf
        """The passes that had been made when a whole one first had no errors."""
        self.class_names = list(map(name_of, learner.classes))
        self._span = len(frames)  # presentations to a point of the curve
        self._right_in_a_row = 0
        self._shuffled = (0, 0), np.empty(0, np.int32)  # the key and first pass of some orders, and those orders
        self._block_size = learner.min_block if rule else learner.first_block

    def __repr__(self) -> str:
        return f"<Training: {self.passes:g} passes, {self.tally.corrections} corrections; {self.reason or 'under way'}>"

    def _repr_html_(self) -> str:
        return html_of(self, "training_html")

    @property
    def done(self) -> bool:
        return bool(self.reason)

    @property
    def passes(self) -> float:
        return self.tally.presentations / len(self.frames)

    def rows(self) -> list[dict[str, Any]]:
        """The curve as a table. `passes` and `presentations` run on from the start; the rest are each point's own."""
        shown = accumulate(point.presentations for point in self.curve)
        return [
            {"passes": so_far / len(self.frames), **point._asdict(), "presentations": so_far}
            | {"accuracy": 1 - point.errors / point.presentations}
            for so_far, point in zip(shown, self.curve, strict=True)
        ]

    def _bookmark(self) -> Bookmark:
        mark = self.learner.bookmark
        size = len(self.frames)
        return mark if mark.size == size else Bookmark(mark.passes + bool(mark.place), 0, size)

    def upcoming(self, count: int = 1) -> np.ndarray:
        """Which pictures come next."""
        passes, place, size = self._bookmark()
        key = rng.key(self.learner.seeds.stimuli, "order")
        if not self.shuffle:
            return np.arange(place, place + count, dtype=np.int32) % np.int32(size)
        (orders_key, first), orders = self._shuffled
        start = (passes - first) * size + place
        if orders_key != key or start < 0 or start + count > len(orders):
            orders = rng.shuffles(key, size, passes, -(-(place + count) // size)).ravel()
            start = place
            self._shuffled = (key, passes), orders
        return orders[start : start + count]

    def advance(self, count: int | None = None, progress: Callable[["Training"], None] | None = None) -> Tally:
        """Make up to `count` more presentations, or all that remain, and return their tally."""
        if not self.done and list(map(name_of, self.learner.classes)) != self.class_names:
            raise InputError("the machine has other classes than when this training began; begin a new one")
        before = self.tally
        goal = self.total if count is None else min(self.total, before.presentations + count)
        while not self.done and self.tally.presentations < goal:
            _, place, size = self._bookmark()
            step = min(self._block_size, goal - self.tally.presentations)
            if self.until_no_errors or step < size:
                step = min(step, size - place)
            elif step < goal - self.tally.presentations:
                step -= (place + step) % size  # so that no pass is shuffled twice
            started = time.perf_counter()
            self._present(self.upcoming(step))
            pace = step * _BLOCK_S / (time.perf_counter() - started + 1e-9)
            self._block_size = int(
                min(max(pace, self.learner.min_block, self.frames.min_block), 16 * self._block_size, _MAX_AT_ONCE)
            )
            if progress:
                progress(self)
        return Tally(*(now - then for now, then in zip(self.tally, before, strict=True)))

    def finish(self) -> None:
        """Make all the remaining presentations, with a progress bar. After Ctrl-C, calling it again carries on."""

        def watch(training: Training) -> None:
            bar("Training", self.tally.presentations, self.total)
            held.check()

        try:
            with HeldInterrupt() as held, ProgressBar() as bar:
                self.advance(progress=watch)
        except KeyboardInterrupt as interrupt:
            keep_interrupted(self, interrupt)
            raise

    def _present(self, order: np.ndarray) -> None:
        labels = self.labels.take(order)
        passes, place, size = self._bookmark()
        answers, pulses = self.learner.present(self.frames, order, labels, self.rule)
        self.learner.bookmark = Bookmark(passes + (place + len(order)) // size, (place + len(order)) % size, size)
        wrong = answers != labels
        if isinf(self.first_clean_pass):
            self._seek_clean_pass(wrong, place)
        self._count(wrong, pulses)
        if self.until_no_errors and not isinf(self.first_clean_pass):
            self._stop("a pass had no errors")
        if not self.reason and self.tally.presentations == self.total:
            if self.until_no_errors:
                self._stop("the limit came before a pass with no errors")
            else:
                self.reason = f"{counted(self.passes, 'pass', 'passes')} done"

    def _seek_clean_pass(self, wrong: np.ndarray, place: int) -> None:
        """`wrong` is for a block that began at this place in a pass. Part of a pass does not count."""
        size = len(self.frames)
        end, self._right_in_a_row = _end_of_clean_pass(wrong, place, size, self._right_in_a_row)
        if end:
            self.first_clean_pass = (self.tally.presentations + end) / size

    def _stop(self, reason: str) -> None:
        self.reason = reason
        self.stopped_early = True

    def _count(self, wrong: np.ndarray, pulses: np.ndarray) -> None:
        shown = self.tally.presentations
        while shown + len(wrong) > MAX_CURVE_POINTS * self._span:
            self.curve = [a.plus(b) for a, b in zip_longest(self.curve[::2], self.curve[1::2], fillvalue=Tally())]
            self._span *= 2
        into = shown % self._span
        counts = np.empty((-(-(into + len(wrong)) // self._span), len(Tally._fields)), np.int64)
        _tally(wrong, pulses.astype(np.int32, copy=False), into, self._span, counts)
        points = list(map(Tally._make, counts.tolist()))
        self.tally = self.tally.plus(Tally(*counts.sum(axis=0).tolist()) if len(points) > 1 else points[0])
        if into:
            points[0] = self.curve.pop().plus(points[0])
        self.curve += points

    def copy(self, learner: Trainable) -> Self:
        """This training as it stands, carried on by another machine, such as a copy of its own."""
        twin = copy.copy(self)
        twin.learner = learner
        twin.curve = list(self.curve)
        return twin
