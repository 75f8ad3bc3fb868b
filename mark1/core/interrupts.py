"""Ctrl-C in long work from Python: it waits for a safe moment, and what was finished can be had afterwards."""

import signal
import threading
from typing import Any, Self

_NOTE = "mark1.interrupted() gives the work that was finished."

_last_interrupted: Any = None


def interrupted() -> Any:
    """The training, the run or the rows of a sweep that was last interrupted, as far as it got, or else None."""
    return _last_interrupted


def keep_interrupted(work: object, interrupt: KeyboardInterrupt) -> None:
    global _last_interrupted
    _last_interrupted = work
    if _NOTE not in getattr(interrupt, "__notes__", ()):
        interrupt.add_note(_NOTE)


class HeldInterrupt:
    """Holds a first Ctrl-C back until `check`, so that a machine is not left in mid-presentation.

    A second acts at once. It does nothing in another thread, or where the program has its own handler.
    """

    def __init__(self) -> None:
        self.is_waiting = False
        self._is_holding = False

    def __enter__(self) -> Self:
        in_main_thread = threading.current_thread() is threading.main_thread()
        if in_main_thread and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            self._is_holding = True
            signal.signal(signal.SIGINT, self._hold)
        return self

    def __exit__(self, raised: object, *details: object) -> None:
        if self._is_holding:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if not raised:
            self.check()

    def _hold(self, *details: object) -> None:
        self.check()
        self.is_waiting = True

    def check(self) -> None:
        """Raise the interrupt, if one is waiting."""
        if self.is_waiting:
            raise KeyboardInterrupt
