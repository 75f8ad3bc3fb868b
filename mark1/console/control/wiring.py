"""Wiring by hand: plugging cords in, setting thresholds, and switching photocells without the camera."""

import numpy as np

from mark1.console.control.console_state import Console
from mark1.console.language import _
from mark1.console.model.card import Card, Taught, as_set
from mark1.errors import InputError
from mark1.experiments.steps import Show, Step, Test, Train

EMPTY_BOARD_UNITS = 6
_MAX_PASSES = 200


def can_be_wired(console: Console) -> bool:
    machine = console.snapshot.machine
    return machine is not None and machine.config.plugboard.wiring != "identity"


def is_wired_at_random(console: Console) -> bool:
    """Only then can the wires be drawn afresh."""
    machine = console.snapshot.machine
    return machine is not None and machine.config.plugboard.wiring not in ("identity", "list", "empty")


def open_board(console: Console) -> None:
    console.open(None)
    console.player.pause()
    console.enlarged = "cords"


def empty_board(console: Console) -> None:
    """Go on with a few unwired A-units. Run then trains and tests them on the scenario's own sets."""
    session = console.session
    lesson = session.lesson()
    if lesson and session.run.deck(lesson).light.ndim > 3:  # sequences, which a Mark I cannot learn
        lesson = None
    exam = session.exam() or lesson
    rows, columns = session.learner.config.photocells.shape
    machine = {
        "base": "ideal",
        "title": "A-units wired by hand",
        "photocells": {"rows": rows, "columns": columns},
        "plugboard": {"wiring": "empty", "sockets": 40},
        "association": {"units": EMPTY_BOARD_UNITS, "threshold": 1},
        "response": {"bias": True},
    }
    with console.undoable():
        session.abandon()
        session.do(machine=machine)
        if lesson and exam:
            session.insert(Step.of(Test(stimuli=exam)))
            session.insert(Step.of(Train(stimuli=lesson, passes=_MAX_PASSES, until_no_errors=True)))
    open_board(console)
    console.player.look(_("Drag a cord from a photocell to an A-unit. Then press Run."))


def _sign_of(console: Console, unit: int, cell: int) -> int:
    assert console.snapshot.machine
    board = console.snapshot.machine.plugboard
    return int(board.signs[unit][board.cells[unit] == cell].sum())


def _change(console: Console, unit: int, **keys: object) -> None:
    console.player.pause()
    console.do(wire={"unit": unit, **keys})
    console.wired_unit = unit


def plug(console: Console, cell: int, unit: int) -> None:
    """With the cord that is in hand, or pull out the one that runs there."""
    if console.cord != "pull":
        _change(console, unit, **{console.cord: [cell]})
    elif _sign_of(console, unit, cell):
        _change(console, unit, pull=[cell])
    else:
        raise InputError(_("No cord runs between those two."))


def move_cord(console: Console, cell: int, to_cell: int | None) -> None:
    """Take the chosen unit's cord out of one cell, and put it into another or nowhere."""
    unit = console.wired_unit
    sign = _sign_of(console, unit, cell)
    if sign and to_cell is None:
        _change(console, unit, pull=[cell])
    elif sign:
        _change(console, unit, pull=[cell], **{"excitatory" if sign > 0 else "inhibitory": [to_cell]})


def change_threshold(console: Console, unit: int, by: int) -> None:
    assert console.snapshot.machine
    _change(console, unit, threshold=int(console.snapshot.machine.pipeline.association.thresholds[unit]) + by)


def switch_cell(console: Console, cell: int) -> None:
    """Show the present picture with one photocell switched the other way."""
    light = np.where(console.snapshot.light > 127, 255, 0).astype(np.uint8)
    light.flat[cell] = 255 - light.flat[cell]
    console.do(show=Show(card=as_set((Taught(light, "switches"),))))
    console.player.hold(Card.of(light))
    console.spent = False
