"""A named measure: a function of a finished run and the result of one of its steps."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from mark1.core.registry import MEASURES
from mark1.experiments.results import Result, SetResult, TestResult, TrainResult
from mark1.experiments.runner import Run
from mark1.stimuli import Deck

Value = float | dict[float, float]
"""One number, or a number for each place of a series."""

F = TypeVar("F", bound=Callable[..., Value])


class Measure(NamedTuple):
    take: Callable[[Run, Any], Value]
    share: bool  # shown as a percentage
    of_test: bool  # it needs a test's answers
    curve_column: str = ""  # it needs a training whose curve has this column

    def applies_to(self, result: Result) -> bool:
        if self.curve_column:
            return isinstance(result, TrainResult) and any(self.curve_column in row for row in result.curve)
        return isinstance(result, TestResult if self.of_test else SetResult)

    @property
    def needs(self) -> str:
        """The step that it applies to, in words."""
        if self.curve_column:
            return f"a `train` step that records its {self.curve_column}"
        return "a `test` step" if self.of_test else "a `train` or `test` step"


BUNDLED: dict[str, Measure] = {}


def bundled_measure(share: bool = False, of_test: bool = False, curve_column: str = "") -> Callable[[F], F]:
    def register(take: F) -> F:
        BUNDLED[take.__name__] = Measure(take, share, of_test, curve_column)
        MEASURES.reserved.add(take.__name__)
        return take

    return register


def register_measure(share: bool = False, of_test: bool = False) -> Callable[[F], F]:
    """A decorator that offers a function to every story, under its own name.

    The function gets the run and a step's result. It returns a number, or a dict from places to numbers.
    A `share` is shown as a percentage. With `of_test`, the step is always a `test`; otherwise it may be a `train`.
    """

    def register(take: F) -> F:
        MEASURES.add(take.__name__, Measure(take, share, of_test))
        return take

    return register


def deck_of(run: Run, result: SetResult) -> Deck:
    return run.deck_as_used(result.stimuli)
