"""The learning curve, which holds a bounded number of points however long the machine runs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

MAX_MARKS = 256
_LATELY = 20  # the fewest cards that a share is taken over, once there are that many


class Mark(NamedTuple):
    cards: int
    errors: int  # so far
    exam: float  # the share right on cards that are not taught, or NaN


class Curve(NamedTuple):
    cards: int = 0
    errors: int = 0
    marks: tuple[Mark, ...] = ()
    span: int = 1  # cards between marks

    @property
    def room(self) -> int:
        """Cards until the next mark is due."""
        return self.span - self.cards % self.span

    def counted(self, cards: int, errors: int) -> "Curve":
        return self._replace(cards=self.cards + cards, errors=self.errors + errors)

    def marked(self, exam: float) -> "Curve":
        marks = (*self.marks, Mark(self.cards, self.errors, exam))
        span = self.span
        if len(marks) >= MAX_MARKS:
            span *= 2
            marks = tuple(mark for mark in marks if mark.cards % span == 0)
        return self._replace(marks=marks, span=span)

    def with_fewer_marks(self) -> "Curve":
        """From now on, marks are twice as far apart."""
        return self._replace(span=2 * self.span)

    @classmethod
    def of(cls, stretches: Sequence[tuple[int, int]]) -> "Curve":
        """From the cards and the errors of each stretch of a finished run."""
        totals = np.cumsum([(0, 0), *stretches], axis=0).tolist()
        kept = totals[: 0 : -(len(totals) // MAX_MARKS + 1)]
        return cls(totals[-1][0], totals[-1][1], tuple(Mark(cards, errors, np.nan) for cards, errors in reversed(kept)))

    def lines(self) -> np.ndarray:
        """(3, marks): the cards so far, the share of the last few that were right, and the exam's share."""
        cards, errors, exam = np.array([(0, 0, np.nan), *self.marks], float).T
        back = np.searchsorted(cards, cards[1:] - np.maximum(_LATELY, cards[-1] / 25), "right").clip(1) - 1
        lines = np.array([cards[1:], 1 - (errors[1:] - errors[back]) / (cards[1:] - cards[back]), exam[1:]])
        return np.hstack([lines[:, :1] * [[0], [1], [1]], lines])  # the first share holds from the start

    @property
    def lately(self) -> float:
        return float(self.lines()[1, -1]) if self.marks else 0.0
