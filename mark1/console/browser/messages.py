"""What the page sends. It is input, so it is checked before anything acts on it."""

from typing import Annotated, Any, Literal

import pygame
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pygame import Event

MAX_EVENTS = 200  # in one request
MAX_TEXT = 32  # characters in a key's name, in typed text or in a view's name
MAX_SIDE = 16_384  # that a page may ask for; the stream draws a smaller picture of the same shape

Size = tuple[int, int]
Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]
Share = Annotated[float, Field(ge=-1, le=2)]  # of the picture's side; a drag may leave the picture
Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]

_FINGER = {"down": pygame.FINGERDOWN, "move": pygame.FINGERMOTION, "up": pygame.FINGERUP}
_MOUSE = {"down": pygame.MOUSEBUTTONDOWN, "move": pygame.MOUSEMOTION, "up": pygame.MOUSEBUTTONUP}
_KEYS = {
    "ArrowDown": pygame.K_DOWN,
    "ArrowLeft": pygame.K_LEFT,
    "ArrowRight": pygame.K_RIGHT,
    "ArrowUp": pygame.K_UP,
    "Backspace": pygame.K_BACKSPACE,
    "Delete": pygame.K_DELETE,
    "End": pygame.K_END,
    "Enter": pygame.K_RETURN,
    "Escape": pygame.K_ESCAPE,
    "Home": pygame.K_HOME,
    "PageDown": pygame.K_PAGEDOWN,
    "PageUp": pygame.K_PAGEUP,
    "Tab": pygame.K_TAB,
    **{f"F{number}": getattr(pygame, f"K_F{number}") for number in range(1, 11)},
}


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class _Pointer(_Message):
    kind: Literal["down", "move", "up"]
    x: Share
    y: Share
    finger: Annotated[int, Field(ge=0, lt=2**32)] | None = None  # None for the mouse

    def event(self, size: Size) -> Event:
        if self.finger is not None:
            return Event(_FINGER[self.kind], finger_id=self.finger, x=self.x, y=self.y)
        return Event(_MOUSE[self.kind], pos=(self.x * size[0], self.y * size[1]), button=pygame.BUTTON_LEFT)


class _Key(_Message):
    kind: Literal["key"]
    key: Text  # as a browser names it: a character, or a word such as ArrowUp
    ctrl: bool = False
    alt: bool = False
    shift: bool = False

    def event(self, size: Size) -> Event:
        held = {pygame.KMOD_LCTRL: self.ctrl, pygame.KMOD_LALT: self.alt, pygame.KMOD_LSHIFT: self.shift}
        mod = sum(mask for mask, is_held in held.items() if is_held)
        if len(self.key) == 1:
            return Event(pygame.KEYDOWN, key=ord(self.key.lower()[0]), unicode=self.key, mod=mod)
        return Event(pygame.KEYDOWN, key=_KEYS.get(self.key, pygame.K_UNKNOWN), unicode="", mod=mod)


class _Typed(_Message):
    kind: Literal["text"]
    text: Text

    def event(self, size: Size) -> Event:
        return Event(pygame.TEXTINPUT, text=self.text)


class _Wheel(_Message):
    kind: Literal["wheel"]
    clicks: Annotated[int, Field(ge=-1, le=1)]

    def event(self, size: Size) -> Event:
        return Event(pygame.MOUSEWHEEL, x=0, y=self.clicks)


class _Away(_Message):
    kind: Literal["leave", "cancel"]

    def event(self, size: Size) -> Event:
        return Event(pygame.WINDOWLEAVE if self.kind == "leave" else pygame.WINDOWFOCUSLOST)


_AnyEvent = Annotated[_Pointer | _Key | _Typed | _Wheel | _Away, Field(discriminator="kind")]


class Request(_Message):
    """A request for the next frame."""

    view: Text  # one console can be shown in several places
    events: list[_AnyEvent] = Field(default=[], max_length=MAX_EVENTS)
    size: Annotated[list[Side], Field(min_length=2, max_length=2)] | None = None  # in pixels, if it has changed
    whole: bool = False  # whether the view has no picture yet


def read_request(content: Any) -> Request | None:
    """None for anything that is malformed or past a limit."""
    try:
        return Request.model_validate(content)
    except ValidationError:
        return None
