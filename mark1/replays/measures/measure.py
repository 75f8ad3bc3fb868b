"""A named measure: a function of a finished run and the result of one of its steps."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from mark1.core.registry import MEASURES
from mark1.experiments.results import SetResult
from mark1.experiments.runner import Run
from mark1.stimuli import Deck

Value = float | dict[float, float]
"""One number, or a number for each place of a series."""

F = TypeVar("F", bound=Callable[..., Value])


class Measure(NamedTuple):
    take: Callable[[Run, Any], Value]
    share: bool  # shown as a percentage
    of_test: bool  # it needs a test's answers


BUNDLED: dict[str, Measure] = {}


def bundled_measure(share: bool = False, of_test: bool = False) -> Callable[[F], F]:
    def register(take: F) -> F:
        BUNDLED[take.__name__] = Measure(take, share, of_test)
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
