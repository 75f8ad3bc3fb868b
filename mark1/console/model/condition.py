"""The condition of the machine as it is now: what is broken, and whether its config's title is still true."""

from functools import cache
from typing import Any

import numpy as np

from mark1.console.language import N_, _, n_, translated
from mark1.console.model.session import Session
from mark1.core.config import LearnerConfig
from mark1.core.learner import Learner
from mark1.core.loading import read_config
from mark1.experiments.catalogue import catalogue
from mark1.experiments.steps import Set, Wire
from mark1.settings.document import Document
from mark1.settings.layers import layered
from mark1.settings.model import setting_at

_MARK1_TITLE = N_("The 1960 machine in good repair")
# For each part, the setting that gives the share of them that is broken from the start.
_FAULT_SETTINGS = {
    "dead_cells": "photocells.dead",
    "stuck_cells": "photocells.stuck_on",
    "wires": "plugboard.broken",
    "units": "association.removed",
    "dials": "potentiometers.stuck",
}
# A title such as "in good repair" or "with perfect parts" is a claim about these.
_IMPERFECTIONS = (
    *_FAULT_SETTINGS.values(),
    "photocells.read_noise",
    "photocells.spread",
    "photocells.fall_s",
    "motors.spread",
    "motors.asymmetry",
    "motors.jitter",
    "motors.backlash_v",
    "potentiometers.decay",
)


def subtitle(session: Session) -> str:
    """The line under the scenario's title."""
    story = session.plan.scenario.story
    if story and story.when and not session.has_own_figures:
        ran_on = story.ran_on and _("ran on {machine}", machine=story.ran_on)
        phrases = [story.when, story.place, ran_on]
    elif _has_other_imperfections(session):
        phrases = [_("Imperfections changed")]
    elif is_damaged(session.learner):
        phrases = [_("Damaged")]
    else:
        phrases = [_title_of(session.learner.config)]
    if _is_rewired(session):
        phrases.append(_("rewired"))
    return " · ".join(filter(None, [*phrases, *_broken_parts(session.learner)]))


def _title_of(config: LearnerConfig) -> str:
    """The title that visitors see most is translated. The others stay as their files give them."""
    return translated(_MARK1_TITLE) if config.title == _MARK1_TITLE else config.title


def is_damaged(learner: Learner[Any]) -> bool:
    """Whether it has a kind of fault that its config did not give it."""
    faults = learner.faults()
    return any(
        part in faults and faults[part].any() and not setting_at(learner.config, key)
        for part, key in _FAULT_SETTINGS.items()
    )


def _broken_parts(learner: Learner[Any]) -> list[str]:
    counts = {part: int(np.count_nonzero(mask)) for part, mask in learner.faults().items()}
    cells = counts.get("dead_cells", 0) + counts.get("stuck_cells", 0)
    phrases = []
    if cells:
        phrases.append(n_("{count} photocell broken", "{count} photocells broken", cells))
    if counts.get("wires"):
        phrases.append(n_("{count} wire out", "{count} wires out", counts["wires"]))
    if counts.get("units"):
        phrases.append(n_("{count} A-unit removed", "{count} A-units removed", counts["units"]))
    if counts.get("dials"):
        phrases.append(n_("{count} dial stuck", "{count} dials stuck", counts["dials"]))
    return phrases


def note_rewiring(learner: Learner[Any], session: Session) -> None:
    """A saved machine has no steps to show that it was rewired, so its notes say so."""
    if _is_rewired(session):
        learner.notes["rewired"] = True
    else:
        learner.notes.pop("rewired", None)  # a `program` step copies the notes of another machine


def _is_rewired(session: Session) -> bool:
    """A board that began empty has no earlier wiring to differ from."""
    if setting_at(session.learner.config, "plugboard.wiring") == "empty":
        return False
    actions = [step.action for step in session.steps_on_this_machine]
    was_opened = bool(actions) and actions[0].kind == "load"
    if was_opened and session.learner.notes.get("rewired"):
        return True
    return any(
        isinstance(each, Wire) or (isinstance(each, Set) and "seeds.wiring" in each.settings) for each in actions
    )


def _has_other_imperfections(session: Session) -> bool:
    """Whether they differ from those of the config that the title was written for."""
    config = session.learner.config
    titled = _bundled_config_titled(config.title) or session.plan.config
    if titled.title != config.title:
        return False
    return any(setting_at(config, key) != setting_at(titled, key) for key in _IMPERFECTIONS)


@cache
def _bundled_config_titled(title: str) -> LearnerConfig | None:
    names = [entry.name for entry in catalogue("config") if entry.title == title]
    return read_config(layered(Document(names[0]))) if names else None
