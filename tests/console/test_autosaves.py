"""An autosave never replaces kept work with less of it."""

import pytest
from console.rig import Rig

from mark1.console.control import dials_and_playback, files, menus, teaching
from mark1.console.control.console_state import Console
from mark1.console.model.session import Session
from mark1.experiments.scenario import load_plan


def worked_rig() -> Rig:
    rig = Rig()
    for letter, name in ("A", "tent"), ("O", "ring"):
        teaching.letter(rig.console, letter)
        teaching.add_class(rig.console, name)
    rig.console.do(damage={"part": "units", "share": 0.1})
    return rig


def state_of(session: Session) -> tuple[str, int, int]:
    return session.learner.fingerprint, int(session.learner.faults()["units"].sum()), len(session.pile)


def kept_states() -> list[tuple[str, int, int]]:
    return [state_of(files.opened_machine(path)) for path in files.unsaved_work() + files.earlier_copies()]


def wait_for_autosave(rig: Rig) -> None:
    rig.console.player.pause()
    rig.host.update(21)


def rewind(console: Console) -> None:
    dials_and_playback.rewind(console)(console.session.curve.cards / 3)
    assert console.session.is_rewound


def new_class(console: Console) -> None:
    teaching.letter(console, "T")
    teaching.add_class(console, "pole")


def open_another(console: Console) -> None:
    console.play(load_plan("shapes"))
    console.do(damage={"part": "units", "share": 0.5})


CHANGES = {
    "undo": Console.undo,
    "prune": lambda console: teaching.prune(console, console.session.pile[0]),
    "reset": lambda console: console.do(reset={}),
    "new class": new_class,
    "another scenario": open_another,
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_earlier_copy_stays_beside_one_that_holds_less(change):
    rig = worked_rig()
    before = state_of(rig.session)
    wait_for_autosave(rig)
    CHANGES[change](rig.console)
    wait_for_autosave(rig)
    rig.host.close()
    assert kept_states() == [state_of(rig.session), before]
    assert len(menus.files_menu(rig.console).rows[-1].controls) == 1


@pytest.mark.parametrize("then", ["autosave", "close", "save"])
def test_a_rewound_session_is_kept_as_far_as_it_went(then):
    rig = worked_rig()
    before = state_of(rig.session)
    if then == "autosave":
        wait_for_autosave(rig)
    rewind(rig.console)
    if then == "autosave":
        wait_for_autosave(rig)
    if then == "save":
        files.save(rig.console)
    rig.host.close()
    assert kept_states() == [before]


@pytest.mark.parametrize("change", ["reset", "new class", "another scenario"])
def test_work_ahead_of_a_rewind_outlasts_a_change_before_any_autosave(change):
    rig = worked_rig()
    before = state_of(rig.session)
    rewind(rig.console)
    CHANGES[change](rig.console)
    rig.host.close()
    assert kept_states() == [state_of(rig.session), before]


def test_going_on_or_undoing_and_redoing_adds_no_copies():
    rig = Rig()
    for share in 0.1, 0.2, 0.3:
        rig.session.advance(5)
        rig.console.do(damage={"part": "units", "share": share})
        wait_for_autosave(rig)
    assert len(kept_states()) == 1
    for change in [Console.undo, Console.redo] * 3:
        change(rig.console)
        wait_for_autosave(rig)
    assert len(kept_states()) == 2


def test_a_burst_of_copies_pushes_out_no_other_sitting(monkeypatch):
    monkeypatch.setattr(files, "MAX_AUTOSAVES", 2)
    other = files.autosave(Rig().session, "unsaved-other")
    rig = worked_rig()
    for _ in range(4):
        open_another(rig.console)
    assert files.unsaved_work()[1:] == [other]
    assert len(files.earlier_copies()) == 3
