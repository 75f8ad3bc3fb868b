"""One turn of the console's loop for each request from the page. It knows nothing of Jupyter."""

import math
from typing import Any, NamedTuple

from pygame import Surface

from mark1.console.browser.messages import MAX_EVENTS, Request, Size
from mark1.console.browser.tiles import TILE, Patch, TileEncoder
from mark1.console.control.desktop_mode import Desktop
from mark1.console.control.shared_machine import SharedMachine
from mark1.console.events import EventHandler

MAX_PIXELS = 1_000_000  # a larger picture is drawn at this size, and the page enlarges it
MAX_BYTES_A_SECOND = 500_000  # 4 Mbit/s

_FIRST_SIZE = 1120, 624
_MIN_SIDE = 320
_MAX_SIDE = 2048
_TOUCHED_FRAME_S = 1 / 20
_PLAYING_FRAME_S = 1 / 12
_TIMER_S = 0.25  # between frames while a message or a tooltip waits
_SHARPENED_IN_MOTION = 32  # tiles in a frame
_SHARPENED_AT_REST = 256
_BURST_S = 0.25  # of bandwidth that can be used ahead, so that a menu opens at once


class Reply(NamedTuple):
    content: dict[str, Any]
    buffers: list[bytes]  # for each patch, its numbers and then its image
    has_changed_machine: bool


def drawn_size(width: int, height: int) -> Size:
    """The nearest size that is within the limits and made of whole tiles."""
    scale = min(1, math.sqrt(MAX_PIXELS / (width * height)))

    def side(pixels: int) -> int:
        return int(min(max(pixels * scale, _MIN_SIDE), _MAX_SIDE)) // TILE * TILE

    return side(width), side(height)


class Stream:
    def __init__(self, host: Desktop, shared: SharedMachine) -> None:
        self._shared = shared
        self.handler = EventHandler(host, _FIRST_SIZE)
        self._begin_picture(_FIRST_SIZE)
        self._frame = 0  # lets the page notice one that was lost
        self._last_s: float | None = None  # of the last request, or None if the console then came to rest
        self._link_free_s = -math.inf  # when all that was sent will have gone, at the greatest rate allowed

    def _begin_picture(self, size: Size) -> None:
        self.surface = Surface(size, 0, 32)
        self._encoder = TileEncoder(size, round(MAX_BYTES_A_SECOND * _TOUCHED_FRAME_S))
        self._draw()

    def _draw(self) -> None:
        self.handler.draw(self.surface)
        self._is_unsent = True

    def follow_python(self) -> bool:
        """Draw what Python has done to the machine. Gives whether it has done anything."""
        has_changed = self._shared.update_console()
        if has_changed:
            self.handler.let_go()  # what was being pressed or dragged may be gone
            self._draw()
        return has_changed

    def answer(self, request: Request, now_s: float) -> Reply:
        self.follow_python()
        handler = self.handler
        size = drawn_size(*request.size) if request.size else self.surface.size
        if request.whole or size != self.surface.size:
            self._begin_picture(size)
        events = [each.event(size) for each in request.events] if handler.backlog <= MAX_EVENTS else []
        try:
            handler.update(events, 0 if self._last_s is None else handler.time_step(now_s - self._last_s))
        finally:
            has_changed_machine = self._shared.update_machine()
        if handler.stale:
            self._draw()
        patches = self._patches(now_s)
        buffers = [part for patch in patches for part in patch]
        self._link_free_s = max(self._link_free_s, now_s) + sum(map(len, buffers)) / MAX_BYTES_A_SECOND
        gap_s = max(_TOUCHED_FRAME_S, self._link_free_s - now_s - _BURST_S)
        next_s = self._next_frame_s()
        self._last_s = None if next_s is None else now_s
        self._frame += 1
        content = {
            "frame": self._frame,
            "size": size,
            "tile": TILE,
            "gap_s": gap_s,  # the least time from this request to the next
            "next_s": next_s and max(next_s, gap_s),  # when to ask even if nothing happens; None for never
            "typed": handler.console.typed,
            "wheels": [self._shares(*spot.rect) for spot in handler.scene.spots if spot.wheel],
        }
        return Reply(content, buffers, has_changed_machine)

    def _patches(self, now_s: float) -> list[Patch]:
        patches = self._encoder.changes(self.surface, now_s) if self._is_unsent else []
        self._is_unsent = False
        if self._link_free_s <= now_s + _TOUCHED_FRAME_S:
            patches += self._encoder.sharpened(now_s, _SHARPENED_IN_MOTION if patches else _SHARPENED_AT_REST)
        return patches

    def _next_frame_s(self) -> float | None:
        if self.handler.backlog:
            return _TOUCHED_FRAME_S
        if self.handler.busy:
            return _PLAYING_FRAME_S
        if not self._encoder.is_exact:
            return _TOUCHED_FRAME_S
        return _TIMER_S if self.handler.has_timer else None

    def _shares(self, x: int, y: int, width: int, height: int) -> list[float]:
        """A rectangle's left, top, right and bottom, as shares of the picture."""
        across, down = self.surface.size
        return [x / across, y / down, (x + width) / across, (y + height) / down]
