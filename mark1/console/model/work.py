"""What a session holds that an autosave must not lose, and whether a later state still holds all of it."""

from typing import NamedTuple

from mark1.console.model.session import Session
from mark1.experiments.scenario import Plan
from mark1.experiments.steps import Step, Train

_WIPES_THE_DIALS = ("reset", "machine", "load")


class Work(NamedTuple):
    plan: Plan
    steps: tuple[Step, ...]
    deck: frozenset[tuple[str, bytes]]  # each card's label and picture

    @classmethod
    def of(cls, session: Session) -> "Work":
        """All that has been done, with whatever lies ahead of a rewind."""
        deck = frozenset((card.label, card.light.tobytes()) for card in session.pile)
        return cls(session.plan, session.furthest_past, deck)

    def includes(self, earlier: "Work") -> bool:
        """Whether this is the earlier work, or goes on from it with nothing taken back or wiped."""
        count = len(earlier.steps)
        if self.plan is not earlier.plan or len(self.steps) < count or not self.deck >= earlier.deck:
            return False
        if any(step.kind in _WIPES_THE_DIALS for step in self.steps[count:]):
            return False
        if not count:
            return True
        last = count - 1
        return self.steps[:last] == earlier.steps[:last] and _goes_as_far(self.steps[last], earlier.steps[last])


def _goes_as_far(step: Step, earlier: Step) -> bool:
    """Whether these are the same step. A training that was under way may have gone further since."""
    train = step.action
    begun = earlier.action
    if not (isinstance(train, Train) and isinstance(begun, Train) and begun.presentations):
        return step == earlier
    if train.stimuli != begun.stimuli:
        return False
    return train.presentations is None or train.presentations >= begun.presentations
