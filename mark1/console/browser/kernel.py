"""The consoles that are open in this kernel, and how they take turns with its cells.

A kernel can handle a widget's messages while a cell runs: on another thread, or while the cell awaits. So requests
are held back from the start of each cell to its end, and a cell does not start in the middle of a frame.
"""

from functools import cache
from threading import RLock
from typing import Any, Protocol

from IPython import get_ipython

MAX_OPEN = 8


class OpenConsole(Protocol):
    cell_id: str | None

    @property
    def machine(self) -> object: ...
    def after_cell(self) -> None: ...
    def wake(self) -> None: ...
    def close(self) -> None: ...


class Kernel:
    def __init__(self, shell: Any) -> None:
        self.lock = RLock()
        """Held by whatever touches a console. They share pygame's fonts, and may share a machine."""
        self.consoles: list[OpenConsole] = []
        """The one that was used last is at the end."""
        message = shell.parent_header
        self.is_cell_running = message.get("msg_type") == "execute_request"
        self.cell_id: str | None = message.get("metadata", {}).get("cellId")
        """Of the cell that is running or ran last, if the notebook gives its cells ids."""
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)

    def note_use(self, console: OpenConsole) -> None:
        """Past `MAX_OPEN`, close the console that has been unused for longest."""
        self.consoles = [*(each for each in self.consoles if each is not console), console]
        for old in self.consoles[:-MAX_OPEN]:
            old.close()

    def forget(self, console: OpenConsole) -> None:
        self.consoles = [each for each in self.consoles if each is not console]

    def wake_others(self, console: OpenConsole) -> None:
        """Have the other consoles on this one's machine show what has become of it."""
        for other in self.consoles:
            if other is not console and other.machine is console.machine:
                other.wake()

    def _before_cell(self, info: Any) -> None:
        with self.lock:
            self.is_cell_running = True
            self.cell_id = getattr(info, "cell_id", None)
            for console in self.consoles:
                if self.cell_id and console.cell_id == self.cell_id:  # running a cell again wipes its output
                    console.close()

    def _after_cell(self, result: Any) -> None:
        with self.lock:
            self.is_cell_running = False
            for console in self.consoles:
                console.after_cell()


@cache
def this_kernel() -> Kernel:
    return Kernel(get_ipython())
