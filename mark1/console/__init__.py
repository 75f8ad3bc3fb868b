"""The operator's console. Nothing outside this package imports pygame, and this module loads it only when it must.

model/       a machine on a tape of steps, and what there is to see of it
control/     what the operator can do: controls, menus, files, the kiosk
view/        drawing
events.py    events in, frames out
language.py  translated sentences, which po_file.py reads from locales/
window.py    the loop, and kiosk_exit.py the staff's way out of it
browser/     the same events and frames, to and from a notebook's cell
"""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from mark1.errors import InputError

if TYPE_CHECKING:
    from mark1.console.control.desktop_mode import Desktop
    from mark1.console.control.kiosk import Kiosk
    from mark1.experiments.runner import Run
    from mark1.experiments.scenario import Plan

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")


def require_pygame() -> None:
    """pygame-ce and the original pygame install the same module, so installing or removing one spoils the other."""
    try:
        import pygame

        is_usable = getattr(pygame, "IS_CE", False)
    except ImportError:
        is_usable = False
    if not is_usable:
        raise InputError(
            "the console needs pygame-ce, which is missing or was overwritten by pygame; "
            "run `pip install --force-reinstall --no-deps pygame-ce`, and restart Python"
        )


def picture(run: "Run", size: tuple[int, int] = (1600, 900)) -> bytes:
    """A PNG of the console for a finished run. It needs no display, and changes nothing."""
    require_pygame()
    from mark1.console import screenshots

    return screenshots.picture(run, size)


def has_display() -> bool:
    require_pygame()
    from mark1.console import window

    return window.has_display()


def show(
    make_host: Callable[[], "Desktop | Kiosk"],
    size: tuple[int, int] | None = None,
    kiosk: bool = False,
    display: int = 1,
) -> str:
    """Open the window at once, and make what it shows while it is up. Gives a last word for the terminal."""
    if not has_display():
        raise InputError("there is no display to open the console on; --screenshot and --record need none")
    from mark1.console.window import Window

    return Window(size, kiosk, display).run(make_host)


def watch(plans: Sequence["Plan"], size: tuple[int, int] | None = None) -> str:
    """Play these one after another, with their captions."""

    def make_host() -> "Desktop":
        from mark1.console.control.desktop_mode import Desktop
        from mark1.console.model.session import Session

        return Desktop(Session(plans[0]), plans[1:])

    return show(make_host, size)
