"""What a kiosk shows for a playlist entry that is not fit to be played as it is written.

An export with a deck would repeat mistakes that were since corrected.
A scenario that presents no card would stand still.
Each is run to its end beforehand, and the machine that results then learns or answers its cards.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mark1.console.model import exported
from mark1.console.model.card import Card, Pile, Taught
from mark1.console.model.session import Session, checked
from mark1.core.labels import Label, sorted_classes
from mark1.errors import InputError, quoted
from mark1.experiments.scenario import Plan
from mark1.experiments.steps import Reset, Show, Step, Train

_DEFAULT_CLASSES = "E", "X"
_PASSES = 10
_SHOWN_CARDS = 12
_MIN_LETTER_SIDE = 8  # photocells


class Entry(NamedTuple):
    """A scenario of the playlist, checked and ready to be shown."""

    plan: Plan
    prepared: Session | None  # None if it plays as it is written

    def new_session(self) -> Session:
        return self.prepared.unshared_copy() if self.prepared else checked(self.plan)


def prepare(plan: Plan) -> Entry:
    """Raise whatever would keep it from being shown. Unseen steps are run now, so that no visitor waits for them."""
    if _plays_as_written(plan):
        checked(plan)
        return Entry(plan, None)
    return Entry(plan, _final_machine(plan))


def _plays_as_written(plan: Plan) -> bool:
    return not exported.recorded_deck(plan.scenario) and any(map(_presents_a_card, plan.scenario.steps))


def _presents_a_card(step: Step) -> bool:
    action = step.action
    if isinstance(action, Train):
        return bool(action.passes if action.presentations is None else action.presentations)
    return isinstance(action, Show)


def _final_machine(plan: Plan) -> Session:
    """A session whose scenario is done, and whose next steps present the machine's cards."""
    session = checked(plan)
    while session.step:
        session.hurry()
    if not session.classes:  # no step has named any
        session.learner.name_classes(_classes_to_learn(session))
    name = _set_to_present(session)
    is_untrained = not session.learner.values.any()
    if (session.has_own_figures or is_untrained) and session.suits(name):
        session.learner.presentations = 0  # the clock starts again with the dials and the curve
        session.learner.time_us = 0
        steps = [Step.of(Reset(classes=session.classes)), Step.of(Train(stimuli=name, passes=_PASSES))]
    else:
        order = np.random.default_rng(0).permutation(len(session.run.deck(name)))  # a set may be sorted by class
        steps = [Step.of(Show(stimuli=name, index=int(index))) for index in np.resize(order, _SHOWN_CARDS)]
    # Until an export has its own figures, its captions describe the steps of the scenario that it began with.
    session.restart_with(steps, keeps_caption=session.has_own_figures or not session.is_export)
    return session


def _classes_to_learn(session: Session) -> Sequence[Label]:
    first_set = next(iter(session.run.sets), None)
    if first_set is None:
        return _DEFAULT_CLASSES
    return sorted_classes(set(session.run.deck(first_set).label_names.tolist()))


def _set_to_present(session: Session) -> str:
    if not session.pile:
        name = session.shown_set() or next(filter(session.suits, session.run.sets), None)
        if name:
            return name
        session.pile = _lettered_classes(session)
    if not session.pile:
        raise InputError(
            f"{quoted(session.plan.name)} has no cards to show, so the screen would stand still; "
            "teach the machine a few cards before you export it, or list the scenario that trained it"
        )
    return session.name_pile()


def _lettered_classes(session: Session) -> Pile:
    """A saved machine does not hold its lesson, but classes that are letters or digits can be drawn again."""
    shape = session.learner.config.photocells.shape
    if min(shape) < _MIN_LETTER_SIDE or any(len(name) > 1 for name in session.classes):
        return ()
    try:
        return tuple(Taught(Card.lettered(name, shape).light, name) for name in session.classes)
    except InputError:  # a character that has no outline
        return ()
