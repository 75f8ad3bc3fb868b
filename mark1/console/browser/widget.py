"""The console as an anywidget, with a still picture below it that a saved notebook keeps."""

import base64
import io
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import anywidget
import pygame
from IPython.display import display, update_display
from PIL import Image

from mark1.console.browser.kernel import this_kernel
from mark1.console.browser.messages import MAX_EVENTS, Request, read_request
from mark1.console.browser.stream import Reply, Stream
from mark1.console.control.desktop_mode import Desktop
from mark1.console.control.shared_machine import SharedMachine
from mark1.console.control.teaching import MAX_NAME
from mark1.errors import InputError

_MAX_HELD = 8  # requests, while a cell runs
_STILL_AFTER_S = 2  # of rest, before the still picture is renewed
_STILL_MARK_LENGTH = 72  # characters of base 64, which reach to the end of the JPEG's comment


class ConsoleWidget(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("widget.js").read_text(encoding="utf-8")

    def __init__(self, host: Desktop, shared: SharedMachine) -> None:
        self._kernel = this_kernel()
        self._shared = shared
        self._held: list[Request] = []
        self._still_id = uuid.uuid4().hex
        self._still_mark = ""
        self._still_snapshot: object = None
        self._rests_since_s = 0.0
        self.cell_id = self._kernel.cell_id
        self.is_in_this_cell = False
        """Whether the cell that is running has displayed it."""
        with self._kernel.lock:
            self._stream: Stream | None = Stream(host, shared)
            super().__init__()
            self.on_msg(self._receive)
            self._kernel.note_use(self)

    def __repr__(self) -> str:
        return "Run this cell for the live console."  # for a viewer that has no widgets

    @property
    def is_closed(self) -> bool:
        return self._stream is None

    @property
    def machine(self) -> object:
        return self._shared.machine

    def display(self) -> None:
        with self._kernel.lock:
            self.is_in_this_cell = True
            display(self)
            display(self._still(), raw=True, display_id=self._still_id)

    def close(self) -> None:
        if getattr(self, "_stream", None):  # ipywidgets also calls this on a widget that was never finished
            with self._kernel.lock:
                self._renew_still()
                self._kernel.forget(self)
                self._stream = None
                self._held = []
                super().close()

    def wake(self) -> None:
        """Have the page ask for a frame."""
        self.send({"kind": "wake"})

    def after_cell(self) -> None:
        self.is_in_this_cell = False
        with suppress(InputError):  # the page is told of it when it next asks
            if self._stream and self._stream.follow_python():
                self._renew_still()
                self.wake()
        held = self._held
        self._held = []
        for request in held:
            self._answer(request)

    # Requests

    def _receive(self, widget: object, content: Any, buffers: object) -> None:
        request = read_request(content)
        with self._kernel.lock:
            if not request or self.is_closed:
                return
            if not self._kernel.is_cell_running:
                self._answer(request)
            elif len(self._held) < _MAX_HELD:
                self._held.append(request)

    def _answer(self, request: Request) -> None:
        """The page always gets an answer, or it would wait for ever."""
        try:
            reply = self._next_frame(request)
        except (Exception, KeyboardInterrupt) as error:
            self._shared.console.player.pause()
            self.send({"kind": "error", "view": request.view, "text": f"The console stopped: {error!r}"})
            self.log.exception("The console stopped")
            return
        about = {"kind": "frame", "view": request.view, "max_events": MAX_EVENTS, "max_name": MAX_NAME}
        self.send(reply.content | about | {"still_mark": self._still_mark}, reply.buffers)

    def _next_frame(self, request: Request) -> Reply:
        assert self._stream
        self._kernel.note_use(self)
        now_s = time.perf_counter()
        reply = self._stream.answer(request, now_s)
        if reply.has_changed_machine:
            self._kernel.wake_others(self)
        if request.events or self._stream.handler.busy:
            self._rests_since_s = now_s
        if self._still_snapshot is not self._shared.console.snapshot:
            if now_s >= self._rests_since_s + _STILL_AFTER_S:
                self._renew_still()
            elif reply.content["next_s"] is None:
                reply.content["next_s"] = _STILL_AFTER_S
        return reply

    # The still picture

    def _renew_still(self) -> None:
        update_display(self._still(), raw=True, display_id=self._still_id)

    def _still(self) -> dict[str, str]:
        """A JPEG that starts with this console's id, by which the page hides it while the live picture shows."""
        assert self._stream
        surface = self._stream.surface
        file = io.BytesIO()
        image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
        image.save(file, "JPEG", quality=70, optimize=True, comment=self._still_id)
        text = base64.b64encode(file.getvalue()).decode()
        self._still_mark = text[:_STILL_MARK_LENGTH]
        self._still_snapshot = self._shared.console.snapshot
        return {"image/jpeg": text, "text/plain": "A picture of the console"}
