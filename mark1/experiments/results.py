"""What each kind of step did: as figures for results.json, and in words."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mark1.core.notebook_display import html_of
from mark1.core.training import Tally
from mark1.wording import counted, percent


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """The result of a step that is only a caption, and the base of the others. The run fills in these three fields."""

    kind: str = "caption"
    caption: str = ""
    machine_time_s: float = 0

    def __repr__(self) -> str:
        return f"<{self.kind}: {self.describe()}>"

    @cached_property
    def summary(self) -> dict[str, Any]:
        """As it stands in results.json."""
        caption = {"caption": self.caption} if self.caption else {}
        return {"kind": self.kind, **caption, **self._figures(), "machine_time_s": self.machine_time_s}

    def _figures(self) -> dict[str, Any]:
        return {}

    def describe(self) -> str:
        return " ".join(self.caption.split())


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EditResult(Result):
    """The result of a step that does just what it says, such as `damage`. It repeats the step's keys."""

    keys: dict[str, Any]

    def _figures(self) -> dict[str, Any]:
        return self.keys

    def describe(self) -> str:
        return _assignments(self.keys.get("settings", self.keys))


def _assignments(values: dict[str, Any], prefix: str = "") -> str:
    return ", ".join(
        _assignments(value, f"{prefix}{key}.") if isinstance(value, dict) else f"{prefix}{key} {value}"
        for key, value in values.items()
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ProbeResult(Result):
    parts: list[str]
    every: str
    file: str

    def _figures(self) -> dict[str, Any]:
        return {"parts": self.parts, "every": self.every, "file": self.file}

    def describe(self) -> str:
        return f"{', '.join(self.parts)} at each {self.every}, to {self.file}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CardResult(Result):
    """The result of `show` or `teach`."""

    label: str
    answer: str | None

    def _figures(self) -> dict[str, Any]:
        return {"label": self.label, "answer": self.answer}

    def describe(self) -> str:
        said = "it gave no answer" if self.answer is None else f"it said {self.answer}"
        return f"{said}; the right answer is {self.label}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SetResult(Result):
    """The result of a step that goes through a whole set of stimuli."""

    stimuli: str
    reading: str = ""
    """How the set was read, if that is not as the machine's first lesson was."""

    def _reading_figures(self) -> dict[str, str]:
        return {"reading": self.reading} if self.reading else {}

    def _with_reading(self, text: str) -> str:
        return f"{text}; read as {self.reading}" if self.reading else text


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TrainResult(SetResult):
    passes: float
    tally: Tally
    reason: str  # why it stopped
    stopped_early: bool
    diverged: bool
    first_clean_pass: float  # infinite if no whole pass was free of errors
    curve: list[dict[str, Any]]  # a row for each point

    def _repr_html_(self) -> str:
        return html_of(self, "training_html")

    def rows(self) -> list[dict[str, Any]]:
        """The curve, as `Training.rows` gives it."""
        return self.curve

    def _figures(self) -> dict[str, Any]:
        figures = {"stimuli": self.stimuli, "passes": self.passes, **self.tally._asdict(), "reason": self.reason}
        if self.diverged:
            figures["diverged"] = True
        return figures | self._reading_figures()

    def describe(self) -> str:
        passes = counted(self.passes, "pass", "passes")
        counts = self.tally.in_words()
        if self.stopped_early:
            return self._with_reading(f"{self.stimuli}: {passes}, {counts}; stopped because {self.reason}")
        return self._with_reading(f"{self.stimuli}: {passes} done, {counts}")


class Expectation(NamedTuple):
    measure: str
    bounds: dict[str, float]  # `min`, `max` or both
    passed: bool

    def describe(self) -> str:
        words = {"min": "at least", "max": "at most"}
        bounds = " and ".join(f"{words[side]} {bound:g}" for side, bound in self.bounds.items())
        return f"expected {self.measure} {bounds}: {'met' if self.passed else 'NOT MET'}"


class ClassScore(NamedTuple):
    pictures: int
    right: int


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TestResult(SetResult):
    classes: tuple[str, ...]
    expected: np.ndarray  # the place of each picture's label among the classes
    answers: np.ndarray  # likewise, or -1 for no answer
    name: str = ""
    expectations: list[Expectation] = field(default_factory=list)
    seen_in_training: int | None = None  # how many of a recorded set's pictures were in a lesson

    def _repr_html_(self) -> str:
        return html_of(self, "test_html")

    def rows(self) -> list[dict[str, Any]]:
        """A row for each picture, in the order of its set: its label, the answer or None, and whether that is right."""
        names = [*self.classes, None]
        pairs = zip(self.expected.tolist(), self.answers.tolist(), strict=True)
        return [{"label": names[label], "answer": names[answer], "right": label == answer} for label, answer in pairs]

    @property
    def count(self) -> int:
        return len(self.answers)

    @cached_property
    def errors(self) -> int:
        return int(np.count_nonzero(self.answers != self.expected))

    @property
    def accuracy(self) -> float:
        return (self.count - self.errors) / self.count

    @cached_property
    def undecided(self) -> float:
        """The share of pictures that got no answer."""
        return int(np.count_nonzero(self.answers < 0)) / self.count

    @property
    def passed(self) -> bool:
        return all(expectation.passed for expectation in self.expectations)

    @cached_property
    def by_class(self) -> dict[str, ClassScore]:
        """The score of each class that the test holds."""
        counts = np.bincount(self.expected, minlength=len(self.classes)).tolist()
        rights = np.bincount(self.expected[self.answers == self.expected], minlength=len(self.classes)).tolist()
        scores = zip(self.classes, counts, rights, strict=True)
        return {name: ClassScore(count, right) for name, count, right in scores if count}

    @property
    def confusion(self) -> np.ndarray:
        """(classes, classes + 1): how often the pictures of each class got each answer, and then no answer."""
        counts = np.zeros((len(self.classes), len(self.classes) + 1), np.int64)
        np.add.at(counts, (self.expected, self.answers), 1)
        return counts

    def _figures(self) -> dict[str, Any]:
        figures: dict[str, Any] = {"stimuli": self.stimuli, "count": self.count, "accuracy": self.accuracy}
        figures |= {"undecided": self.undecided, "errors": self.errors}
        figures["expectations"] = [
            {"measure": each.measure, **each.bounds, "passed": each.passed} for each in self.expectations
        ]
        if self.name:
            figures["name"] = self.name
        figures["passed"] = self.passed
        figures["by_class"] = {
            name: {"count": score.pictures, "right": score.right} for name, score in self.by_class.items()
        }
        if self.seen_in_training is not None:
            figures["seen_in_training"] = self.seen_in_training
        return figures | self._reading_figures()

    def describe(self) -> str:
        text = f"{self.stimuli} ({self.name})" if self.name else self.stimuli
        text += f": accuracy {percent(self.accuracy)}, {self.errors:,} wrong of {self.count:,}"
        if self.undecided:
            text += f", {percent(self.undecided)} with no answer"
        if self.seen_in_training:
            text += f"; {self.seen_in_training:,} of the {self.count:,} were in the lesson"
        return self._with_reading("; ".join([text, *(each.describe() for each in self.expectations)]))
