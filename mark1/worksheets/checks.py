"""Telling a student whether an answer is right, with a hint that does not give the answer away."""

import inspect
import traceback
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from mark1.errors import InputError, quoted
from mark1.wording import counted

Test = Callable[..., str | None]
"""Takes a student's answers to one question, and raises `Wrong` unless they are right. It may return a remark."""


class Wrong(Exception):
    """Its text is the hint."""


class Unanswered(Exception):
    """A student's function still holds only its placeholder."""


class Checks:
    """The checks of one worksheet. `check(3, answer)` prints the verdict on question 3."""

    def __init__(self) -> None:
        self.tests: dict[int, Test] = {}
        self._solved: set[int] = set()

    def question(self, number: int) -> Callable[[Test], Test]:
        """A decorator that makes a function the test of a question."""

        def register(test: Test) -> Test:
            self.tests[number] = test
            return test

        return register

    def __call__(self, number: int, *answers: Any) -> None:
        if number not in self.tests:
            raise InputError(f"this worksheet has checks 1 to {len(self.tests)}, and not {quoted(number)}")
        self._solved.discard(number)
        try:
            if any(answer is ... for answer in answers):
                raise Unanswered
            wanted = len(inspect.signature(self.tests[number]).parameters)
            require(len(answers) == wanted, f"Its check takes {counted(wanted, 'answer')}, and got {len(answers)}.")
            remark = self.tests[number](*answers)
        except Unanswered:
            print(f"○ Question {number} has no answer yet.")
        except Wrong as hint:
            print(f"✗ Question {number} is not right yet. {hint}")
        else:
            self._solved.add(number)
            print(f"✓ Question {number} is right." + (f" {remark}" if remark else ""))

    def is_solved(self, number: int) -> bool:
        """For a cell that builds on an answer. If that is not right yet, this says so."""
        if number not in self._solved:
            print(f"Answer question {number}, and then run this cell again.")
        return number in self._solved

    def summary(self) -> None:
        left = [str(number) for number in self.tests if number not in self._solved]
        rest = f" Still to do: {', '.join(left)}." if left else ""
        print(f"{len(self._solved)} of {len(self.tests)} checked questions are right.{rest}")


def require(condition: Any, hint: str) -> None:
    if not condition:
        raise Wrong(hint)


def result_of(function: Any, *arguments: Any, case: str, advice: str = "") -> Any:
    """Call a student's function. If it raises an error, the hint gives the `case` in words, and then the `advice`."""
    require(callable(function), "This should be a function.")
    try:
        result = function(*arguments)
    except (Wrong, Unanswered):
        raise
    except Exception as error:
        lines = [f"The check tried {case}, and your function stopped with an error."]
        if line := _line_at_fault(function, error):
            lines.append(f"  The line: {line}")
        lines.append(f"  The error: {type(error).__name__}: {error}")
        raise Wrong("\n".join([*lines, advice]).rstrip()) from None
    if result is ...:
        raise Unanswered
    require(result is not None, f"Your function gives nothing back for {case}. Does it reach a `return` in every case?")
    return result


def _line_at_fault(function: Any, error: Exception) -> str | None:
    """The last line that ran in the student's own cell."""
    cell = function.__code__.co_filename if hasattr(function, "__code__") else None
    lines = [frame.line for frame in traceback.extract_tb(error.__traceback__) if frame.filename == cell]
    return lines[-1] if lines else None


def require_unchanged(given: np.ndarray, original: np.ndarray) -> None:
    """Later cells pass a student's function arrays that they go on using."""
    require(np.array_equal(given, original), "Your function changes an array that it is given. Make a new array.")


def as_number(value: Any) -> float:
    require(isinstance(value, Real | np.bool_), f"A single number is needed, and this is {quoted(value)}.")
    require(not np.isnan(float(value)), "A number is needed, and this is NaN.")
    return float(value)


def as_numbers(value: Any, shape: tuple[int, ...], wanted: str) -> np.ndarray:
    """`wanted` describes the shape in words, such as `a list of two weights`."""
    try:
        numbers = np.array(value, float)
    except (TypeError, ValueError):
        raise Wrong(f"This should be {wanted}.") from None
    require(np.asarray(value).dtype.kind not in "SU", f"This should be {wanted}, with no quotation marks.")
    require(numbers.shape == shape and np.isfinite(numbers).all(), f"This should be {wanted}.")
    return numbers
