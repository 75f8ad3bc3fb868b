"""`mark1.show`: the live console, in a notebook's cell or else in a window."""

import sys
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mark1 import console
from mark1.console.control.desktop_mode import Desktop
from mark1.console.control.notebook_cell import NotebookCell
from mark1.console.control.python_sessions import empty_session, load_copy, session_after
from mark1.console.control.shared_machine import SharedMachine
from mark1.console.model.session import checked
from mark1.core.learner import Learner
from mark1.core.loading import load_learner
from mark1.errors import InputError
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan

if TYPE_CHECKING:
    from mark1.console.browser.widget import ConsoleWidget

Source = str | Path | Mapping[str, Any]


class ShownConsole:
    """What `show` returns."""

    def __init__(self, shared: SharedMachine, widget: "ConsoleWidget | None" = None) -> None:
        self._shared = shared
        self._widget = widget

    @property
    def machine(self) -> Learner[Any]:
        """The machine in the console. If `show` was given one, it is that very object."""
        return self._shared.machine

    @property
    def cards(self) -> tuple[np.ndarray, list[str]]:
        """The cards that were taught by hand: their light, as (n, rows, columns) from 0 to 255, and their labels."""
        session = self._shared.console.session
        shape = len(session.pile), *session.learner.config.photocells.shape
        images = np.array([card.light for card in session.pile], np.uint8).reshape(shape)
        return images, [card.label for card in session.pile]

    def after_each_frame(self, callback: Callable[[], object]) -> None:
        """Call a function whenever the console in a cell may have changed the machine, as to save it."""
        if self._widget:
            self._widget.on_msg(lambda *message: callback())

    def close(self) -> None:
        """Leave a still picture in the place of the live one."""
        if self._widget:
            self._widget.close()

    def __repr__(self) -> str:
        return f"<Console of {self.machine!r}>"

    def _ipython_display_(self) -> None:
        """`show` has drawn it in its own cell, so only a later cell draws it again."""
        if not self._widget or self._widget.is_closed:
            print(self)
        elif not self._widget.is_in_this_cell:
            self._widget.display()


def show(
    subject: Learner[Any] | Run | Source = "letters",
    config: Source | None = None,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    *,
    window: bool = False,
) -> ShownConsole:
    """Open the console on a machine, a run, a saved machine's file or a scenario.

    What is taught there changes the machine itself, and the console follows what Python does to it.
    A scenario takes `config`, `seed` and `overrides`, as in `mark1.run`.
    Outside a notebook, or with `window`, this opens a window and returns when that is closed.
    """
    if isinstance(subject, str | Path) and str(subject).lower().endswith(".npz"):
        subject = load_learner(subject)
    if window or not _is_in_notebook():
        return _in_window(*hosted(Desktop, subject, config, seed, overrides))
    if not find_spec("anywidget"):
        raise InputError(
            "the live console needs the extra `notebook`: run `%pip install anywidget`, and reload the page"
        )
    return _in_cell(*hosted(NotebookCell, subject, config, seed, overrides))


def _is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def hosted(
    kind: type[Desktop],
    subject: Any,
    config: Source | None = None,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> tuple[Desktop, SharedMachine]:
    """A console on what `show` was given, and the link between its machine and the user's."""
    if isinstance(subject, str | Path | Mapping):
        host = kind(checked(load_plan(subject, config, seed, overrides)))
        machine = host.console.session.learner.copy()
        return host, SharedMachine(host.console, lambda: machine)
    if not (isinstance(subject, Run) or hasattr(subject, "saved_arrays")):
        raise InputError(f"`show` takes a machine, a run or a scenario, and this is a {type(subject).__name__}")
    if config is not None or seed is not None or overrides:
        raise InputError("a machine or a run keeps its own settings, and cannot take config, seed or overrides")
    is_run = isinstance(subject, Run)
    find_machine: Callable[[], Learner[Any]] = (lambda: subject.learner) if is_run else (lambda: subject)
    session = session_after(subject) if is_run else empty_session()
    load_copy(session, find_machine())
    session.by_hand = False  # nothing is unsaved yet
    host = kind(session)
    host.console.keeps_machine = True
    host.console.permitted.remove("scenarios")
    return host, SharedMachine(host.console, find_machine)


def _in_window(host: Desktop, shared: SharedMachine) -> ShownConsole:
    if not console.has_display():
        raise InputError("there is no display to open the console on; call `show` in a notebook, which needs none")
    try:
        closing_message = console.show(lambda: host)
    finally:
        shared.update_machine()
    if closing_message:
        print(closing_message)
    return ShownConsole(shared)


def _in_cell(host: Desktop, shared: SharedMachine) -> ShownConsole:
    console.require_pygame()
    from mark1.console.browser.widget import ConsoleWidget

    widget = ConsoleWidget(host, shared)
    widget.display()
    return ShownConsole(shared, widget)
