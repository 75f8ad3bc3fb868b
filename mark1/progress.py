"""Progress bars. One appears only once the work has gone on for a while, and goes when the work ends."""

import os
import sys
import threading
import time
from typing import Any, Self

from mark1.wording import duration

DELAY_S = 0.5  # before a bar is worth showing
_REDRAW_S = 0.2


class TerminalBar:
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        label = progress.TextColumn("{task.description}", markup=False)
        columns = label, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
        self._bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
        self._bar.start()
        self._task = self._bar.add_task("")

    def update(self, what: str, done: float, total: float) -> None:
        encoding = sys.stderr.encoding or "utf-8"
        printable = "".join(each if each.isprintable() else " " for each in what)
        shown = printable.encode(encoding, "backslashreplace").decode(encoding)
        self._bar.update(self._task, description=shown, completed=done, total=total)

    def close(self) -> None:
        self._bar.stop()


class NotebookBar:
    """Plain HTML, so it needs no widgets."""

    def __init__(self) -> None:
        self._output = sys.modules["IPython.display"].display({"text/plain": ""}, raw=True, display_id=True)
        self._first: tuple[str, float, float] | None = None  # what, how much of it was done, and when

    def update(self, what: str, done: float, total: float) -> None:
        from html import escape

        now = time.monotonic()
        if not self._first or self._first[0] != what or done < self._first[1]:
            self._first = what, done, now
        _, done_then, then = self._first
        words = f"{what}: {done:,.0f} of {total:,.0f}"
        if done > done_then:
            words += f", about {duration(round((total - done) * (now - then) / (done - done_then)))} left"
        bar = f'<progress value="{done}" max="{total}"></progress> {escape(words)}'
        self._output.update({"text/html": bar, "text/plain": words}, raw=True)

    def close(self) -> None:
        self._output.update({"text/html": "", "text/plain": ""}, raw=True)


class ProgressBar:
    """Call it with (what, done, total), in a `with` block.

    It shows in a notebook or at Python's prompt, and for a `command` in any terminal. A script, a pipe, a worker and
    work within other work get none. MARK1_PROGRESS=0 switches it off.
    """

    _outermost: "ProgressBar | None" = None

    def __init__(self, command: bool = False) -> None:
        self._command = command
        self._due = time.monotonic() + DELAY_S
        self._bar: TerminalBar | NotebookBar | None = None

    def __enter__(self) -> Self:
        if not ProgressBar._outermost and threading.current_thread() is threading.main_thread():
            ProgressBar._outermost = self
        return self

    def __exit__(self, *raised: object) -> None:
        if ProgressBar._outermost is self:
            ProgressBar._outermost = None
        if self._bar:
            self._bar.close()

    def __call__(self, what: str, done: float, total: float) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _REDRAW_S
        self._bar = self._bar or self._new_bar()
        if self._bar:
            self._bar.update(what, done, total)

    def _new_bar(self) -> TerminalBar | NotebookBar | None:
        from multiprocessing import parent_process

        if ProgressBar._outermost is not self or parent_process() or os.environ.get("MARK1_PROGRESS") == "0":
            return None
        ipython: Any = sys.modules.get("IPython")
        shell = ipython.get_ipython() if ipython else None
        if hasattr(shell, "kernel"):
            return NotebookBar()
        is_watched = self._command or shell or hasattr(sys, "ps1")
        return TerminalBar() if is_watched and sys.stderr and sys.stderr.isatty() else None
