"""A machine that has been wired, switched or damaged: it is kept, and the screen describes it as it is."""

from pathlib import Path

import numpy as np
import pytest
from console.rig import Rig, circle, cross

from mark1 import run
from mark1.console.control import files, menus, teaching, wiring
from mark1.console.control.console_state import CLASS_NAMES
from mark1.console.model.condition import subtitle


def worked_on():
    rig = Rig()
    rig.console.player.pause()
    rig.console.do(wire={"unit": 3, "excitatory": [0, 1], "threshold": 5})
    rig.console.do(set={"motors.backlash_v": 0.04})
    rig.console.do(damage={"part": "units", "share": 0.25})
    return rig


def hardware(rig):
    machine = rig.session.learner
    wires = machine.plugboard.cells.tolist()
    return wires, machine.own_thresholds, machine.removed.tolist(), machine.config.motors.backlash_v


def teach_letters(rig, letters):
    for letter, name in zip(letters, CLASS_NAMES[len(rig.session.pile) :], strict=False):
        teaching.letter(rig.console, letter)
        teaching.add_class(rig.console, name)


def reopen(rig):
    files.save(rig.console)
    rig.drop(next(Path().glob("machine-*.npz")))


@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_new_class_keeps_wiring_switches_and_damage(is_reopened):
    rig = worked_on()
    before = hardware(rig)
    if is_reopened:
        reopen(rig)
    for figure, name in (circle(), "Circle"), (cross(), "Cross"):
        rig.draw(figure)
        rig.press("New class")
        assert "Wiring, switches and damage stay." in rig.words
        rig.press(name)
    assert hardware(rig) == before
    for figure, name in (circle(0.4, 0.4, 0.2), "Circle"), (cross(0.6, 0.6, 0.2), "Cross"):
        rig.press("Clear")
        rig.draw(figure)
        assert rig.console.snapshot.answer == name
    files.export(rig.console)
    assert np.array_equal(run(next(Path().glob("scenario-*.yaml"))).learner.values, rig.session.learner.values)


def test_a_machine_with_too_few_lamps_is_replaced_after_a_warning_and_can_be_had_back():
    rig = Rig()
    teach_letters(rig, "aceilotx")
    rig.console.do(damage={"part": "units", "share": 0.25})
    before = hardware(rig)
    rig.keys("z")
    rig.press("New class")
    assert "A new one takes its place, without your changes." in rig.words
    rig.press(CLASS_NAMES[8])
    assert rig.session.learner.values.shape == (9, 32000)
    [kept] = Path("state").glob("unsaved-*.npz")
    assert files.opened_machine(kept).learner.removed.sum() == 128
    rig.console.undo()
    assert hardware(rig) == before


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"damage": {"part": "units", "share": 0.25}}, "Damaged · 128 A-units removed"),
        ({"damage": {"part": "dials", "indices": [4]}}, "Damaged · 1 dial stuck"),
        ({"set": {"photocells.read_noise": 0.4}}, "Imperfections changed"),
        ({"wire": {"unit": 3, "excitatory": [0]}}, "The 1960 machine in good repair · rewired"),
        ({"set": {"seeds.wiring": 5}}, "The 1960 machine in good repair · rewired"),
    ],
)
def test_the_subtitle_follows_a_change_and_its_undoing(edit, expected):
    rig = Rig()
    rig.console.do(**edit)
    rig.frame()
    assert f"| {expected} |" in rig.words
    rig.console.undo()
    assert subtitle(rig.session) == "The 1960 machine in good repair"


def test_a_reopened_machine_is_still_called_damaged_and_breaks_by_another_tenth():
    rig = Rig()
    rig.press("Settings", "A-units")
    reopen(rig)
    assert subtitle(rig.session) == "Damaged · 51 A-units removed"
    rig.press("Settings", "A-units")
    assert rig.session.learner.removed.sum() == 102


def test_a_new_machine_starts_again_from_one_tenth():
    rig = Rig()
    rig.console.do(damage={"part": "units", "share": 0.5})
    rig.console.do(machine="mark1")
    rig.press("Settings", "A-units")
    assert rig.session.learner.removed.sum() == 51


def test_only_random_wiring_can_be_drawn_afresh():
    rig = Rig()
    assert menus.REWIRE.enabled(rig.console)
    wiring.empty_board(rig.console)
    assert not menus.REWIRE.enabled(rig.console)
