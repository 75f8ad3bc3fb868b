"""Sessions for the machines and runs that Python hands to the console."""

from pathlib import Path
from typing import Any

import numpy as np

from mark1.console.language import _
from mark1.console.model.card import attached, attached_own_classes
from mark1.console.model.curve import Curve
from mark1.console.model.session import Checkpoint, Place, Session
from mark1.core.learner import Learner
from mark1.experiments.results import EditResult
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.experiments.steps import Load, Step

_FROM_PYTHON = Path("<python>")  # in the place of a folder, for a machine that was never in a file


def session_after(run: Run) -> Session:
    """A session at the end of what a run has done. Its curve comes from the run's results."""
    session = Session(run.plan, run.copy())
    session.tape = tuple(run.plan.scenario.steps[: len(run.results)])
    session.place = Place(len(run.results))
    stretches: list[tuple[int, int]] = []
    for result in run.trainings:
        cards = np.diff([0, *(row["presentations"] for row in result.curve)]).tolist()
        stretches += zip(cards, (row["errors"] for row in result.curve), strict=True)
    session.curve = Curve.of(stretches)
    return session


def empty_session() -> Session:
    """A session with no steps, ready for `load_copy`."""
    session = Session(load_plan({"title": _("Your machine"), "steps": ["reset"]}))  # a scenario needs one step
    session.tape = ()
    return session


def _has_just_loaded_copy(session: Session) -> bool:
    file = session.past[-1].loaded_file if session.past else None
    return file is not None and file.parent == _FROM_PYTHON


def load_copy(session: Session, learner: Learner[Any]) -> None:
    """Go on with a copy of this machine. It counts as a `load` step, so an exported scenario reaches the same dials.

    What Python did to the machine cannot be played again, so the curve cannot be rewound past this point.
    """
    pile = attached(learner)
    if not _has_just_loaded_copy(session):
        step = Step.of(Load.model_construct(file=_FROM_PYTHON / f"{len(session.loaded)}.npz"))
        session.insert(step)
        session.run.record(step, EditResult(keys={}))
        session.place = Place(session.place.step + 1)
    file = session.past[-1].loaded_file
    assert file
    session.run.learner = learner.copy()
    session.pile = pile
    if own_classes := attached_own_classes(learner):
        session.resume_own_figures(own_classes)
    session.loaded = {**session.loaded, file: learner.copy()}
    session.checkpoints = (Checkpoint(session.place, session.curve, session.run, None).copy(),)
