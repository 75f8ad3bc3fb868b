"""Which machine learns the deck when its classes change: the one that the user has worked on, or else a new one."""

from typing import Any

from mark1.console.control.console_state import Console
from mark1.console.language import _
from mark1.console.model.card import PLACEHOLDER_CLASS
from mark1.console.model.condition import is_damaged
from mark1.core.labels import sorted_classes
from mark1.errors import InputError
from mark1.experiments import own_data_defaults
from mark1.hardware.capabilities import has_plugboard
from mark1.settings.model import setting_at

_DRAWING_RETINA = 20, 20


def serve_the_deck(console: Console) -> None:
    """Make the classes those of the deck, on a machine that has learned nothing."""
    session = console.session
    labels = {card.label for card in session.pile}
    if len(labels) < 2:
        labels.add("else" if PLACEHOLDER_CLASS in labels else PLACEHOLDER_CLASS)
    classes = sorted_classes(labels)
    is_users_work = _is_users_work(console)
    if is_users_work and _can_learn(console, len(classes)):
        session.abandon()
        _give_a_margin(console)
        session.start_own_figures(classes)
        return
    old_session = session.copy()
    had_room = len(session.classes) <= own_data_defaults.MARK1_LAMPS or not session.has_own_figures
    session.abandon()
    session.do(machine=_new_machine(console, len(classes)))
    session.start_own_figures(classes)
    if is_users_work:
        console.left_behind(old_session)
        console.say(_("Your machine could not learn these classes, so this is a new one. Undo brings yours back."))
    elif had_room and len(classes) > own_data_defaults.MARK1_LAMPS and _has_drawing_retina(console):
        console.say(_("The Mark I has only eight lamps, so this is now a larger machine, with 32,000 A-units."))


def forecast(console: Console) -> str:
    """What one more class will do to the machine."""
    classes = max(2, len({card.label for card in console.session.pile}) + 1)
    if not _is_users_work(console):
        return _("A new machine learns the cards that you have taught.")
    if _can_learn(console, classes):
        return _("The dials are reset, and it learns the cards that you have taught. Wiring, switches and damage stay.")
    return _("This machine cannot learn another class. A new one takes its place, without your changes.")


def _is_users_work(console: Console) -> bool:
    """Whether the machine was opened from a file, or has been wired, set or damaged by hand."""
    session = console.session
    if setting_at(session.learner.config, "plugboard.wiring") == "empty":
        return True
    for step in session.steps_on_this_machine:
        if step.kind in ("wire", "set", "damage") and session.was_done_by_hand(step):
            return True
        if step.loaded_file and not console.keeps_machine:
            return True
    return console.keeps_machine and is_damaged(session.learner)


def _can_learn(console: Console, classes: int) -> bool:
    """Drawings are always learned by a Mark I, since the later networks each need cards of their own kind."""
    learner = console.session.learner
    if _has_drawing_retina(console) and not has_plugboard(learner):
        return False
    try:
        learner.config.check_classes(classes)
    except InputError:
        return False
    return True


def _has_drawing_retina(console: Console) -> bool:
    return bool(console.session.learner.config.photocells.shape == _DRAWING_RETINA)


def _give_a_margin(console: Console) -> None:
    """Without the recipe's margin, a machine is unsure of a figure that is drawn a second time."""
    if not _has_drawing_retina(console):
        return
    trainer = console.session.learner.config.trainer
    if not (trainer.margin_v or trainer.relative_margin):
        console.session.do(set={"trainer.margin_v": own_data_defaults.machine_for_drawings(2)["trainer"]["margin_v"]})


def _new_machine(console: Console, classes: int) -> dict[str, Any]:
    """The recipe's machine. A retina too small to draw on keeps the machine that suits it."""
    if _has_drawing_retina(console):
        return own_data_defaults.machine_for_drawings(classes)
    return dict(console.session.learner.config.model_dump(mode="json", exclude_none=True))
