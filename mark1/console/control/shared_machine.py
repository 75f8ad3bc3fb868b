"""Keeping the user's machine and the console's machine the same.

The console works on copies, because Undo, rewinding and New class each replace its machine. So changes are carried
across: into the console before it acts, and back into the user's object afterwards.
"""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy as np

from mark1.console.control.console_state import Console
from mark1.console.control.python_sessions import load_copy
from mark1.console.model.card import attach
from mark1.console.model.condition import note_rewiring
from mark1.console.model.session import Place
from mark1.core.learner import Learner


class SharedMachine:
    def __init__(self, console: Console, find_machine: Callable[[], Learner[Any]]) -> None:
        """`find_machine` gives the user's object. It is asked each time, since a run can replace its machine."""
        self.console = console
        self._find_machine = find_machine
        self._agreed = self.machine.copy()  # as both were when they were last the same
        self._last_load: tuple[int, Place] | None = None  # the console's count of edits and its place, just after it

    @property
    def machine(self) -> Learner[Any]:
        """The user's object."""
        return self._find_machine()

    def update_console(self) -> bool:
        """Bring in what Python has done to the machine, and pause. Gives whether it has done anything."""
        if _are_alike(self.machine, self._agreed):
            return False
        console = self.console
        console.player.pause()
        follows_a_load = self._last_load == (console.edits, console.session.place)
        with nullcontext() if follows_a_load else console.undoable():  # one Undo takes back a series of changes
            load_copy(console.session, self.machine)
        self._last_load = console.edits, console.session.place
        console.hovered = console.pinned = console.tour = console.mistake = None
        console.player.look()
        self._agreed = self.machine.copy()
        return True

    def update_machine(self) -> bool:
        """Write what the console has done into the user's object. Gives whether it has done anything."""
        session = self.console.session
        if session.pile or "deck" in session.learner.notes:
            attach(session.learner, session.pile, session.own_classes)
        note_rewiring(session.learner, session)
        if _are_alike(session.learner, self._agreed):
            return False
        _overwrite(self.machine, session.learner)
        self._agreed = session.learner.copy()
        return True


def _overwrite(target: Learner[Any], source: Learner[Any]) -> None:
    """Make the target a copy of the source, which may be of another kind. Only its probes stay."""
    state = vars(source.copy()) | {"listeners": target.listeners}
    target.__class__ = type(source)
    target.__dict__ = state


def _are_alike(one: Learner[Any], other: Learner[Any]) -> bool:
    """Whether they would be saved alike."""
    for name in "config", "seed", "classes", "presentations", "time_us", "bookmark", "reading", "notes":
        if getattr(one, name) != getattr(other, name):
            return False
    if not _have_same_arrays(one.attachments, other.attachments):
        return False
    return _have_same_arrays(one.saved_arrays(), other.saved_arrays())


def _have_same_arrays(one: dict[str, np.ndarray], other: dict[str, np.ndarray]) -> bool:
    if one.keys() != other.keys():
        return False
    return all(
        array is other[name] or np.array_equal(array, other[name], equal_nan=array.dtype.kind == "f")
        for name, array in one.items()
    )
