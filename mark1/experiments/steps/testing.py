"""The step `test`, and what it may expect."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from mark1.core.labels import name_of, numbers_of, sorted_classes
from mark1.errors import InputError, quoted
from mark1.experiments.results import Expectation, TestResult
from mark1.experiments.steps.action import Action, Progress, RunState, yaml_key
from mark1.settings.model import Model


class Bounds(Model):
    min: float | None = yaml_key(None, "The least that passes")
    max: float | None = yaml_key(None, "The most that passes")

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        if isinstance(data, str | int | float):
            raise InputError(f"say which bound {quoted(data)} is, as in `{{min: 0.9}}` or `{{max: 0.1}}`")
        return data

    @model_validator(mode="after")
    def _can_pass_and_fail(self) -> Self:
        if self.min is None and self.max is None:
            raise InputError("give `min`, `max` or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise InputError("`min` is above `max`")
        return self

    def hold(self, value: float) -> bool:
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)


class Expect(Model):
    accuracy: Bounds | None = yaml_key(None, "Right answers", "share")
    undecided: Bounds | None = yaml_key(None, "Pictures with no answer", "share")
    errors: Bounds | None = yaml_key(None, "Answers that were not right", "pictures")

    @model_validator(mode="after")
    def _nothing_left_blank(self) -> Self:
        for name in self.model_fields_set:
            if getattr(self, name) is None:
                raise InputError("give `min`, `max` or both", key=name)
        return self

    @field_validator("accuracy", "undecided")
    @classmethod
    def _a_share(cls, bounds: Bounds | None) -> Bounds | None:
        if bounds and not all(0 <= (each or 0) <= 1 for each in (bounds.min, bounds.max)):
            raise ValueError("this is a share from 0 to 1; for 90% write 0.9")
        return bounds


class Test(Action):
    """Show each picture of a set alone, and count the right answers. It changes nothing."""

    kind = "test"
    short = "stimuli"
    stimuli: str = yaml_key(..., "The name of a set")
    name: str = yaml_key("", "What a sweep's column and curve call it, if not the set's name", max_length=100)
    expect: Expect = Field(default_factory=Expect, description="Bounds, outside which the run fails")

    def do(self, run: RunState, progress: Progress | None = None) -> TestResult:
        deck = run.deck(self.stimuli)
        result = self._result(run, run.learner.read(run.learner.frames_of_light(deck.light)).answers)
        expectations = [
            Expectation(measure, bounds.model_dump(exclude_none=True), bounds.hold(getattr(result, measure)))
            for measure, bounds in self.expect
            if bounds
        ]
        seen = None
        if not run.bare and deck.recorded_reading and run.lessons and deck not in run.lessons:
            taught = np.concatenate([lesson.groups for lesson in run.lessons])
            seen = int(np.isin(deck.groups, taught).sum())
        return replace(result, expectations=expectations, seen_in_training=seen, reading=run.own_reading(self.stimuli))

    def dry_run(self, run: RunState, presentations: int) -> TestResult:
        return self._result(run, np.full(len(run.deck(self.stimuli)), -1))

    def _result(self, run: RunState, answers: np.ndarray) -> TestResult:
        labels = run.deck(self.stimuli).labels
        classes = run.learner.classes or sorted_classes(labels)
        return TestResult(
            stimuli=self.stimuli,
            name=self.name,
            classes=tuple(map(name_of, classes)),
            expected=numbers_of(labels, classes),
            answers=answers,
        )
