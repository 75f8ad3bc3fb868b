"""Turns pygame events into console actions, and draws each frame. It needs no window."""

import io
from collections import deque
from collections.abc import Iterable
from pathlib import Path

import pygame
from pygame import Event, Rect, Surface

from mark1.console.control import buttons_and_keys, files, teaching
from mark1.console.control.console_state import Console
from mark1.console.control.desktop_mode import Desktop
from mark1.console.control.kiosk import Kiosk
from mark1.console.kiosk_exit import is_in_first_corner
from mark1.console.sounds import Sounds
from mark1.console.view.pen import Drag, Pixel, Spot
from mark1.console.view.scene import Scene

_EDITING_KEYS = pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_BACKSPACE, pygame.K_ESCAPE, pygame.K_TAB
_TIP_S = 0.6
_NO_TIP_S = 60  # on a control that has just been pressed
_LOST_S = 1  # a finger that has been still for this long gives way to another, since its release may have been lost
_NEW_PAGE_S = 0.4  # for which a new screen of a visit ignores taps, since they were aimed at the last one
_MOUSE = -1  # in place of a finger's number
_NAMES = {"enter": "return", "[+]": "+", "[-]": "-"}

PICTURE_COMMENT = "The mark1 console"
"""Written into each picture, so that a new one replaces only an earlier one."""


def png_of(surface: Surface) -> bytes:
    from PIL import Image, PngImagePlugin

    about = PngImagePlugin.PngInfo()
    about.add_text("comment", PICTURE_COMMENT)
    file = io.BytesIO()
    picture = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
    picture.save(file, "PNG", compress_level=3, pnginfo=about)
    return file.getvalue()


def key_name(event: Event) -> str:
    """Such as `ctrl+z` or `page down`, or the character itself, on whatever layout it was typed."""
    held = {"ctrl": pygame.KMOD_CTRL | pygame.KMOD_GUI, "alt": pygame.KMOD_LALT, "shift": pygame.KMOD_SHIFT}
    names = [name for name, mask in held.items() if event.mod & mask]
    # After an accent, pygame may give that character again with the next Return.
    typed = "" if event.key in _EDITING_KEYS else event.unicode.strip()
    if typed and typed.isprintable() and names in ([], ["shift"]):
        return str(typed)
    name = pygame.key.name(event.key)
    scancode = getattr(event, "scancode", 0)
    if event.key > 127 and pygame.KSCAN_A <= scancode <= pygame.KSCAN_Z:  # a Russian or Greek layout, for example
        name = chr(ord("a") + scancode - pygame.KSCAN_A)
    return "+".join([*names, _NAMES.get(name, name)])


class EventHandler:
    def __init__(self, host: Desktop | Kiosk, size: tuple[int, int]) -> None:
        self.host = host
        self.size = size
        self.scene = Scene()
        self.points_a_pixel = 1.0
        """The mouse counts in points, which on a dense screen are larger than pixels."""
        self.closed = False
        self.stale = True
        self._waiting: deque[Event] = deque()
        self._outdated = True
        """The controls may have moved since they were drawn, so further events wait for the next frame."""
        self._shown: object = None
        self._marked: Rect | None = None
        self._rested_s = 0.0
        self._still_s = 0.0  # since the pointer that is down last moved
        self._page = self._visit_page()
        self.ignores_taps_s = 0.0
        """How much longer a tap counts as the second half of a double tap."""
        self._sounds = Sounds() if host.has_sound else None
        self._pressed_at: Pixel = 0, 0
        self.let_go()

    @property
    def console(self) -> Console:
        return self.host.console

    @property
    def busy(self) -> bool:
        return bool(self.console.player.task or self._waiting)

    @property
    def backlog(self) -> int:
        """The number of events that wait for a later frame."""
        return len(self._waiting)

    @property
    def has_timer(self) -> bool:
        """Whether a message will soon go, or a tooltip come, though nothing is touched."""
        return bool(self.console.message or (self._marked and 0 <= self._rested_s <= _TIP_S))

    def time_step(self, elapsed_s: float) -> float:
        """The time that the next frame should play. After a long wait it is cut short, so that nothing is missed."""
        return min(elapsed_s, 0.1 if self.busy else 1)

    def update(self, events: Iterable[Event], dt: float) -> None:
        self.stale |= self.busy
        self._waiting += events
        self.ignores_taps_s = max(0, self.ignores_taps_s - dt)
        try:
            while self._waiting and not self._outdated:
                self._handle(self._waiting.popleft())
                if not (self._waiting and self._waiting[0].type in (pygame.MOUSEMOTION, pygame.FINGERMOTION)):
                    self.console.player.catch_up()
            console = self.console
            self.host.update(dt)
            if console is not self.console:
                self.let_go()
        except Exception as error:
            self._recover(error)
        if self._page != self._visit_page():
            self._page = self._visit_page()
            self.ignores_taps_s = _NEW_PAGE_S
        self._rested_s += dt
        self._still_s += dt
        if self._sounds:
            self._sounds.follow(self.console.snapshot)
        self.closed |= "quit" in self.console.wants
        self.stale |= self.busy or self._shown != self._extras()

    def _visit_page(self) -> object:
        return self.console.visit.page if self.console.visit else None

    def _extras(self) -> tuple[str, str, bool, Console]:
        """What can change in the picture while nothing is touched or running."""
        return self.host.notice, self.console.message, self._rested_s > _TIP_S and not self._pressed, self.console

    def draw(self, surface: Surface) -> None:
        self.size = surface.size
        self.stale = False
        self._shown = self._extras()
        self._outdated = False
        notice, _, tip, console = self._shown
        try:
            if "picture" in console.wants:
                console.wants.remove("picture")
                if console.enlarged in self.scene.places or (console.enlarged and console.shows_textbook):
                    self.scene.draw_alone(surface, console, str(console.enlarged))
                else:
                    self.scene.draw(surface, console)
                console.attempt(files.save_picture, console, png_of(surface))
            self.scene.draw(surface, console, notice, self._marked, tip and not self.host.kiosk)
        except Exception as error:
            self._recover(error)

    def _recover(self, error: Exception) -> None:
        self.host.recover(error)
        self.let_go()
        self.scene.spots = []
        self.stale = True

    def _handle(self, event: Event) -> None:
        kind = event.type
        self.stale = True
        if kind == pygame.QUIT:
            self.closed = True
        elif kind == pygame.KEYDOWN and not self.host.kiosk:
            self._key(key_name(event))
        elif kind == pygame.TEXTINPUT:
            teaching.type_name(self.console, event.text)
        elif kind == pygame.DROPFILE and self.console.permits("files"):
            self.console.attempt(files.open_file, self.console, Path(event.file))
        elif kind in (pygame.FINGERDOWN, pygame.FINGERMOTION, pygame.FINGERUP):
            act = {pygame.FINGERDOWN: self._down, pygame.FINGERMOTION: self._move, pygame.FINGERUP: self._up}[kind]
            act(event.finger_id, (event.x * self.size[0], event.y * self.size[1]))
        elif getattr(event, "touch", False):
            pass  # a tap arrives as a mouse event too
        elif kind == pygame.MOUSEMOTION:
            self._move(_MOUSE, self._pixel(event))
        elif kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button == pygame.BUTTON_LEFT:
            (self._down if kind == pygame.MOUSEBUTTONDOWN else self._up)(_MOUSE, self._pixel(event))
        elif kind == pygame.MOUSEWHEEL and self._pointer is None:
            if wheel := next((spot.wheel for spot in self.scene.spots if spot.rect == self._marked), None):
                self.host.touched()
                self.console.attempt(wheel, event.y)
        elif kind == pygame.WINDOWLEAVE:
            self._marked = self.console.hovered = None
        elif kind == pygame.WINDOWFOCUSLOST:
            self.let_go()

    def _key(self, key: str) -> None:
        self.let_go()
        buttons = [spot for spot in self.scene.spots if spot.control and spot.rect.size != self.size]
        at = next((number for number, spot in enumerate(buttons) if spot.rect == self._marked), None)
        if key in ("tab", "shift+tab") and buttons:
            self._marked = buttons[0 if at is None else (at + (1 if key == "tab" else -1)) % len(buttons)].rect
            self._rested_s = 0
        elif key == "return" and at is not None and not self.console.typed:
            self._press(buttons[at])
        else:
            buttons_and_keys.press_key(self.console, key)
            self._outdated = True

    # One pointer at a time, so that a second finger spoils nothing

    def let_go(self) -> None:
        self._pointer: int | None = None
        self._pressed: Spot | None = None
        self._drag: Drag | None = None
        self.console.loose_cord = None

    def _pixel(self, event: Event) -> Pixel:
        return event.pos[0] / self.points_a_pixel, event.pos[1] / self.points_a_pixel

    def _under(self, pixel: Pixel) -> Spot | None:
        return next((spot for spot in reversed(self.scene.spots) if spot.rect.collidepoint(pixel)), None)

    def _down(self, pointer: int, pixel: Pixel) -> None:
        if self.ignores_taps_s:
            return
        if self._pointer not in (None, pointer):
            if self._still_s < _LOST_S:
                return
            self.let_go()
        self.host.touched(may_be_staff=is_in_first_corner(pixel, self.size))
        self._still_s = 0
        console = self.console
        spot = self._under(pixel)
        self._pointer = pointer
        self._pressed = spot
        self._pressed_at = pixel
        self._marked = spot and spot.rect
        self._drag = None
        console.message = ""
        if not (spot and spot.control) and not console.covered:
            console.pin(spot.part(pixel) if spot and spot.part and console.permits("inspect") else None)
        if spot and spot.grab:
            self._drag = console.attempt(spot.grab, pixel)

    def _move(self, pointer: int, pixel: Pixel) -> None:
        if pointer == self._pointer:
            self.host.touched(may_be_staff=is_in_first_corner(pixel, self.size))
            self._still_s = 0
            if self._drag:
                self.console.attempt(self._drag, pixel)
        elif pointer == _MOUSE and self._pointer is None:
            spot = self._under(pixel)
            if (spot and spot.rect) != self._marked:
                self._rested_s = 0
            self._marked = spot and spot.rect
            self.console.hovered = spot.part(pixel) if spot and spot.part else None

    def _up(self, pointer: int, pixel: Pixel) -> None:
        if pointer != self._pointer:
            return
        spot = self._pressed
        self.let_go()
        if pointer != _MOUSE:
            self._marked = None
        self._rested_s = -_NO_TIP_S
        console = self.console
        if spot and spot.drop:
            self.console.attempt(spot.drop, self._pressed_at, pixel)
            self._outdated = True
        elif spot and spot.rect.collidepoint(pixel):
            self._press(spot)
        self._outdated |= bool(console.visit)  # a stroke can bring new buttons

    def _press(self, spot: Spot) -> None:
        if spot.control:
            self.console.press(spot.control)
            self._outdated = True
