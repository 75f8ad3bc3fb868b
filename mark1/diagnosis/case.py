"""One run of a scenario, with what a diagnosis needs to know of it."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mark1.core.input_reading import TableReading
from mark1.core.labels import numbers_of
from mark1.diagnosis.remarks import example_noun, failing_classes
from mark1.errors import InputError
from mark1.experiments.deck_cache import DeckCache
from mark1.experiments.results import TestResult
from mark1.experiments.runner import Run
from mark1.experiments.scenario import Plan
from mark1.experiments.steps import Test, Train
from mark1.hardware.capabilities import with_plugboard
from mark1.settings.model import setting_at
from mark1.stimuli import Deck

LEARNED = 0.95  # the accuracy on the lesson that counts as having learned it
GAP = 0.1  # a difference in accuracy that matters, such as between lesson and exam
_SAMPLE = 2000  # pictures that the evidence is taken from

Remedy = dict[str, Any]


class Suspicion(NamedTuple):
    cause: str
    evidence: str
    remedies: Iterable[Remedy]
    sure: bool = False  # the evidence is enough, whether or not a remedy helps
    must_cure: bool = False  # there is no evidence but the remedy, so that must make the machine learn
    ends_search: bool = False  # it explains the whole shortfall, so no later check is run


def _within(exam: Deck, lesson: Deck) -> bool:
    """Whether an exam's pictures are all in a lesson. A recorded picture is the same one however it is posed."""
    if exam.recorded_reading:
        return bool(np.isin(exam.groups, lesson.groups).all())
    return np.array_equal(exam.light, lesson.light)


class Case:
    """A scenario that has been run. The training that is diagnosed is the last one before the last test."""

    def __init__(self, plan: Plan, decks: DeckCache, progress: Callable[[Any], None] | None = None) -> None:
        self.plan = plan
        steps = plan.scenario.steps
        trainings = {number: step.action for number, step in enumerate(steps) if isinstance(step.action, Train)}
        if not trainings:
            raise plan.document.error("there is no `train` step, so nothing to diagnose", "steps")
        last_test = max((number for number, step in enumerate(steps) if step.kind == "test"), default=0)
        self.number = max((number for number in trainings if number < last_test), default=max(trainings))
        self.train = trainings[self.number]
        self.lesson = self.train.stimuli
        self.spec = plan.scenario.stimuli[self.lesson]
        run = Run(plan, decks, bare=True)
        run.finish(progress, self.number)
        self.deck = run.deck(self.lesson)
        self.curve: list[dict[str, Any]] = []
        self.passed = False
        self.exam: TestResult | None = None
        self.diverged = False
        self.accuracy = 0.0  # on the lesson, just after the training
        self.final_accuracy = 0.0  # on the lesson, at the last test
        self.test_is_lesson = False  # whether the test holds nothing but the lesson's pictures
        try:
            training = run.finish(progress, self.number + 1).trainings[-1]
        except InputError:
            self.learner = run.learner
            if self.learner.responds_to(int(self.deck.light.max())):
                raise
            return  # the machine refuses a lesson that lights no cell, and that is one of the things to diagnose
        self.learner = run.learner.copy()
        self.curve = training.curve
        self.diverged = training.diverged
        self.accuracy = self.final_accuracy = self._on_lesson(run)
        if last_test > self.number:
            self.exam = run.finish(progress, last_test + 1).tests[-1]
            self.test_is_lesson = _within(run.deck(self.exam.stimuli), self.deck)
            if any(step.kind != "test" for step in steps[self.number + 1 : last_test]):
                self.final_accuracy = self._on_lesson(run)
        self.passed = run.passed

    def _on_lesson(self, run: Run) -> float:
        return Test(stimuli=self.lesson).do(run).accuracy

    @property
    def exam_accuracy(self) -> float:
        return self.exam.accuracy if self.exam else self.accuracy

    @property
    def exam_score(self) -> float:
        """The exam's accuracy with each class counting alike, however few its pictures."""
        if not self.exam:
            return self.accuracy
        return float(np.mean([score.right / score.pictures for score in self.exam.by_class.values()]))

    @property
    def score(self) -> float:
        """The mean of the lesson and the exam."""
        return (self.accuracy + self.exam_score) / 2

    @property
    def is_table(self) -> bool:
        """Whether the lesson is a table of measurements."""
        return isinstance(self.deck.reading, TableReading)

    @property
    def noun(self) -> str:
        return example_noun(self.deck.reading)

    @property
    def learned(self) -> bool:
        """Whether the expectations are met. Unless they are well above chance, `LEARNED` and `GAP` apply too."""
        expectations = self.exam.expectations if self.exam else []
        floor = max((each.bounds.get("min", 0) for each in expectations if each.measure == "accuracy"), default=0)
        chance = 1 / max(2, len(self.learner.classes))
        if floor >= round(chance + GAP, 6):
            return self.passed
        if self.exam and failing_classes(self.exam):
            return False
        return self.passed and self.accuracy >= LEARNED and self.exam_accuracy >= self.accuracy - GAP

    @cached_property
    def sample(self) -> np.ndarray:
        return np.linspace(0, len(self.deck) - 1, min(len(self.deck), _SAMPLE)).round().astype(int)

    @cached_property
    def light(self) -> np.ndarray:
        return self.deck.light[self.sample].reshape(-1, *self.learner.config.photocells.shape)

    @cached_property
    def labels(self) -> np.ndarray:
        return numbers_of(self.deck.label_names[self.sample], self.learner.classes)

    @cached_property
    def measurements(self) -> np.ndarray:
        """The sampled rows of a table as its file has them, with shape (rows, columns)."""
        rows = self.deck.originals.reshape(len(self.deck.originals), -1)
        return rows[self.sample % len(rows)]

    @cached_property
    def retinas(self) -> np.ndarray:
        """What the photocells read for each sampled picture, with shape (pictures, cells)."""
        return self.learner.retina(self.light).reshape(len(self.light), -1)

    @cached_property
    def active(self) -> np.ndarray:
        """Which of a Mark I's A-units each sampled picture fires, with shape (pictures, A-units)."""
        return with_plugboard(self.learner).associate(self.light)

    def setting(self, key: str, of: Any = None) -> Any:
        """A setting as it stood during the training, or None if this kind of machine lacks it."""
        return setting_at(of or self.learner.config, key)

    def machine(self, settings: Mapping[str, Any]) -> Remedy:
        """A remedy that makes these settings, leaving out any that the machine lacks or already has.

        A setting that a `set` step has changed is changed in that step.
        """
        sets = [number for number, step in enumerate(self.plan.scenario.steps[: self.number]) if step.kind == "set"]
        remedy = {}
        for key, value in settings.items():
            if self.setting(key) not in (value, None):
                in_step = sets and self.setting(key) != self.setting(key, self.plan.config)
                remedy[f"steps.{sets[-1]}.set.{key}" if in_step else key] = value
        return remedy

    def camera(self, **keys: Any) -> Remedy:
        """A remedy that changes these keys in every stimulus set that has the same value as the lesson."""
        return {
            f"stimuli.{name}.{key}": value
            for name, spec in self.plan.scenario.stimuli.items()
            for key, value in keys.items()
            if getattr(spec, key) == getattr(self.spec, key) != value
        }
