"""The window, and the loop that keeps it alive."""

import gc
import logging
import os
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TYPE_CHECKING, Any

import pygame
from pygame import Event

from mark1.console.kiosk_exit import KioskExit
from mark1.console.language import N_, translated
from mark1.console.view.lettering import lettering, printable
from mark1.console.view.theme import AMBER, INK, TEXT, THEMES
from mark1.errors import InputError
from mark1.wording import counted

if TYPE_CHECKING:
    from mark1.console.control.desktop_mode import Desktop
    from mark1.console.control.kiosk import Kiosk
    from mark1.console.events import EventHandler

FRAME_S = 1 / 60
_WALL = THEMES["dark"].wall
_NAME = "Mark I Perceptron"
_PATIENCE_S = 0.25  # before the window says that it is at work
_OBJECTS_BETWEEN_COLLECTIONS = 700  # few, so that no collection outlasts a frame
_DOZE_S = 0.2  # between looks at the clock while nothing moves
_NAP_S = 0.025
_MIN_SIZE = 640, 400
_TOUCHES = pygame.FINGERDOWN, pygame.FINGERUP, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP


def has_display() -> bool:
    """With no display SDL falls back on a driver that shows nothing, which will do only if it was asked for."""
    try:
        pygame.display.init()
    except pygame.error:
        return False
    if pygame.display.get_driver() not in ("offscreen", "dummy") or os.environ.get("SDL_VIDEODRIVER"):
        return True
    pygame.display.quit()  # or SDL would go on catching SIGTERM, with no window to close
    return False


class Window(logging.Handler):
    """Whatever touches the machine runs on another thread, one job at a time, while this one waits for it.

    So there is nothing to lock, and a job that takes long, as when a kernel is compiled, cannot freeze the window.
    """

    def __init__(self, size: tuple[int, int] | None, kiosk: bool, display: int = 1) -> None:
        """`display` counts from 1."""
        super().__init__()
        desktops = pygame.display.get_desktop_sizes()
        if not 1 <= display <= len(desktops):
            raise InputError(f"this computer has {counted(len(desktops), 'display')}, counted from 1", "--display")
        desktop = desktops[display - 1]
        middle = pygame.WINDOWPOS_CENTERED + display - 1
        self.full_screen = kiosk and not size
        self.kiosk_exit = KioskExit() if kiosk else None
        size = size or (desktop if kiosk else (round(desktop[0] * 0.9), round(desktop[1] * 0.85)))
        self.window = pygame.Window(
            _NAME, size, (middle, middle), resizable=True, allow_high_dpi=True, fullscreen_desktop=self.full_screen
        )
        self.window.minimum_size = min(_MIN_SIZE[0], size[0]), min(_MIN_SIZE[1], size[1])
        self.window.get_surface().fill(_WALL)
        self.window.flip()
        self.events: list[Event] = []
        self.compiling = self.begun = False
        self.job: Future[Any] = Future()
        pygame.display.set_allow_screensaver(not kiosk)
        if kiosk:  # SDL would turn the signal into the same event as Alt+F4
            signal.signal(signal.SIGTERM, lambda *_: sys.exit())

    def emit(self, record: logging.LogRecord) -> None:
        self.compiling = True

    def run(self, make_host: Callable[[], "Desktop | Kiosk"]) -> str:
        """Until the window is closed. Gives a message for the terminal, or else an empty string."""
        compiling = logging.getLogger("mark1.compiling")
        host = None
        compiling.addHandler(self)
        try:
            host = self._await(make_host)
            self.begun = True
            if self.kiosk_exit:  # a touch on the waiting screen was not meant for the exhibit
                self.events = [event for event in self.events if event.type not in _TOUCHES]
            self._loop(host)
        finally:
            compiling.removeHandler(self)
            self.window.destroy()
            if host and host.console.unsaved:
                wait([self.job])  # Ctrl-C may have come in the middle of a change
            closing_message = host.close() if host else ""
        return closing_message

    def _loop(self, host: "Desktop | Kiosk") -> None:
        from mark1.console.events import EventHandler

        host.welcome()
        gc.freeze()  # or the collector would walk through all of numba now and then, and drop several frames
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        handler = EventHandler(host, self.window.get_surface().size)
        then = time.perf_counter()
        while not handler.closed:
            self._listen()
            while not (handler.busy or self.events or time.perf_counter() > then + _DOZE_S):
                time.sleep(_NAP_S)  # pygame's own `wait` wakes a thousand times a second
                self._listen()
            now = time.perf_counter()
            self.frame(handler, handler.time_step(now - then))
            then = now
            time.sleep(max(0, now + FRAME_S - time.perf_counter()))

    def frame(self, handler: "EventHandler", dt: float) -> None:
        events = self.events
        self.events = []
        for event in events:
            if event.type in (pygame.FINGERDOWN, pygame.MOUSEMOTION):  # a touch display wants no arrow on it
                pygame.mouse.set_visible(not getattr(event, "touch", True))
        self._await(handler.update, events, dt)
        if "full screen" in handler.console.wants:
            handler.console.wants.remove("full screen")
            self.full_screen = not self.full_screen
            if self.full_screen:
                self.window.set_fullscreen(desktop=True)
            else:
                self.window.set_windowed()
        if handler.stale:
            surface = self.window.get_surface()
            handler.points_a_pixel = self.window.size[0] / surface.width
            handler.draw(surface)
            self.window.flip()

    def _listen(self) -> None:
        events = pygame.event.get()
        if self.kiosk_exit and self.full_screen:  # so that Alt+F4 and Cmd+Q do nothing
            events = [event for event in events if event.type != pygame.QUIT]
        self.events += events
        if self.kiosk_exit and self.kiosk_exit.opens(events, self.window.size, time.perf_counter()):
            raise SystemExit

    def _await(self, job: Callable[..., Any], *arguments: Any) -> Any:
        def work() -> None:
            try:
                future.set_result(job(*arguments))
            except BaseException as error:
                future.set_exception(error)

        future = Future[Any]()
        started = time.perf_counter()
        self.job = future
        Thread(target=work, daemon=True).start()  # unlike a pool's thread, it does not hold up Ctrl-C
        while not wait([future], 0.05).done:
            self._listen()
            if any(event.type == pygame.QUIT for event in self.events):
                self.window.hide()
            elif time.perf_counter() - started > _PATIENCE_S:
                self._say_busy(time.perf_counter() - started)
        self.compiling = False
        return future.result()

    def _say_busy(self, seconds: float) -> None:
        surface = self.window.get_surface()
        words = N_("Compiling for this processor. This is done only once.") if self.compiling else N_("Working…")
        size = max(10, surface.width // 60)
        rect = pygame.Rect(0, 0, 34 * size, 3.4 * size).move_to(center=surface.get_rect().center)
        if not self.begun:
            surface.fill(_WALL)
            name = lettering((_NAME,), "serif", 3 * size, TEXT, 0)
            surface.blit(name, name.get_rect(midbottom=(rect.centerx, rect.y - 2 * size)))
        surface.fill(AMBER, rect)
        label = lettering((printable(translated(words)),), "sans", size, INK, 0)
        surface.blit(label, label.get_rect(center=rect.center))
        surface.fill(
            INK, (rect.x + seconds / 2 % 1 * (rect.width - 3 * size), rect.bottom - size / 3, 3 * size, size / 6)
        )
        self.window.flip()
