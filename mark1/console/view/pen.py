"""What panels draw with. Sizes are in design units, which are pixels in a window of 1920 x 1080."""

import copy
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from mark1.console.control.console_state import Console, Control, Focus
from mark1.console.control.inspection import findings
from mark1.console.language import translated
from mark1.console.view import sprites
from mark1.console.view.lettering import fitted, lettering, printable, width_of
from mark1.console.view.theme import AMBER, INK, TEXT, THEMES, Colour, mix

Pixel = tuple[float, float]
Drag = Callable[[Pixel], object]

LEFT = 0.0
CENTRE = 0.5
RIGHT = 1.0
TOP = 0.0
BOTTOM = 1.0
_MAX_KEPT_BOX = 20_000  # pixels; a larger box is painted faster than it is blended
FINGER = 56  # the minimum side of anything that is pressed


class Fill(NamedTuple):
    """A share of the room that fixed sizes leave over."""

    weight: float = 1


class Spot(NamedTuple):
    """A place that answers to the pointer. Of those under it, the last drawn wins."""

    rect: Rect
    tip: str = ""
    control: Control | None = None
    part: Callable[[Pixel], Focus | None] | None = None
    grab: Callable[[Pixel], Drag | None] | None = None
    wheel: Callable[[float], object] | None = None
    drop: Callable[[Pixel, Pixel], object] | None = None  # on release, with where it began and ended


class Words(NamedTuple):
    rect: Rect
    text: str
    cut: bool
    colour: Colour
    size: int  # in pixels


def share_of(rect: Rect, pixel: Pixel) -> Pixel:
    return (pixel[0] - rect.x) / max(1, rect.width), (pixel[1] - rect.y) / max(1, rect.height)


def inside(rect: Rect, aspect: float = 1) -> Rect:
    """The largest rectangle of this width over height, in the middle."""
    width = max(1, min(rect.width, rect.height * aspect))
    return Rect(0, 0, width, max(1, width / aspect)).move_to(center=rect.center)


@lru_cache(512)
def _spans(start: int, length: int, sizes: tuple[float | Fill, ...], gap: float, unit: float) -> list[tuple[int, int]]:
    fixed = unit * (sum(size for size in sizes if not isinstance(size, Fill)) + gap * (len(sizes) - 1))
    each = max(0, length - fixed) / (sum(size.weight for size in sizes if isinstance(size, Fill)) or 1)
    spans = []
    at = float(start)
    for size in sizes:
        end = at + (size.weight * each if isinstance(size, Fill) else size * unit)
        spans.append((round(at), max(1, round(end) - round(at))))
        at = end + gap * unit
    return spans


class Pen:
    def __init__(self, surface: Surface, unit: float, console: Console, marked: Rect | None = None) -> None:
        self.surface = surface
        self.unit = unit
        self.console = console
        self.marked = marked
        self.snapshot = console.snapshot
        self.findings = findings(console)
        self.theme = THEMES[console.theme]
        self.bare = False
        """Whether the picture is for export, and so has no buttons."""
        self.text_growth = 1.0
        """How many times its size text may be, if there is room."""
        self.spots: list[Spot] = []
        self.words: list[Words] = []
        self.places: dict[str, Rect] = {}

    def scaled(self, by: float) -> Self:
        twin = copy.copy(self)
        twin.unit *= by
        return twin

    def with_text_growth(self, growth: float) -> Self:
        twin = copy.copy(self)
        twin.text_growth = growth
        return twin

    def px(self, units: float) -> int:
        return max(1, round(units * self.unit))

    # Dividing up room

    def inset(self, rect: Rect, across: float, down: float | None = None) -> Rect:
        x, y = round(across * self.unit), round((across if down is None else down) * self.unit)
        return Rect(rect.x + x, rect.y + y, max(1, rect.width - 2 * x), max(1, rect.height - 2 * y))

    def columns(self, rect: Rect, *sizes: float | Fill, gap: float = 0) -> list[Rect]:
        return [Rect(x, rect.y, width, rect.height) for x, width in _spans(rect.x, rect.width, sizes, gap, self.unit)]

    def rows(self, rect: Rect, *sizes: float | Fill, gap: float = 0) -> list[Rect]:
        return [Rect(rect.x, y, rect.width, height) for y, height in _spans(rect.y, rect.height, sizes, gap, self.unit)]

    def grid(self, rect: Rect, count: int, aspect: float = 1, gap: float = 0) -> list[Rect]:
        """Equal cells, in as many columns as lets things of this shape be largest."""
        if not count:
            return []
        across = max(range(1, count + 1), key=lambda n: min(rect.width / n / aspect, rect.height / -(-count // n)))
        lines = self.rows(rect, *[Fill()] * -(-count // across), gap=gap)
        return [cell for line in lines for cell in self.columns(line, *[Fill()] * across, gap=gap)][:count]

    # Marks

    def put(self, sprite: Surface, centre: Any) -> Rect:
        return self.surface.blit(sprite, (round(centre[0] - sprite.width / 2), round(centre[1] - sprite.height / 2)))

    def box(self, rect: Rect, colour: Colour, radius: float = 0, edge: Colour | None = None, rim: float = 0) -> None:
        """Give a `rim` if another box will cover this one. Only that much along the sides then needs painting."""
        if edge:
            self.box(rect, edge, radius, rim=2)
            rect = rect.inflate(-2 * self.px(1.5), -2 * self.px(1.5))
        r = max(0, min(round(radius * self.unit), rect.width // 2, rect.height // 2))
        if rect.width * rect.height <= _MAX_KEPT_BOX and min(rect.size) > 0:
            self.surface.blit(sprites.box(rect.size, tuple(colour), r), rect)
        else:
            sprites.paint_box(self.surface, rect, colour, r, self.px(rim) + 1 if rim else 0)

    def line(self, points: Any, colour: Colour, width: float = 1, dashed: bool = False) -> None:
        """A smooth line through (n, 2) points. A dashed one leaves out every other stretch between them."""
        if len(points) < 2:
            return
        half = (width * self.unit - 1) / 2
        gaps = int(half * 2.4) + 1  # a wide line is thin strands, side by side
        offsets = [half * (2 * n / gaps - 1) for n in range(gaps + 1)] if half > 0.2 else [0.0]
        # pygame's `aalines` reads a third point even if it has only two, which can crash it.
        if len(points) == 2:
            self._straight(Vector2(*points[0]), Vector2(*points[1]), colour, offsets)
            return
        points = np.asarray(points, float)
        strands = [points]
        if len(offsets) > 1:
            along = np.diff(points, axis=0, append=2 * points[-1:] - points[-2])
            across = along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1e-9)[:, None]
            strands = [points + across * offset for offset in offsets]
        for strand in map(np.ndarray.tolist, strands):
            if dashed:
                for start, end in zip(strand[::2], strand[1::2], strict=False):
                    pygame.draw.aaline(self.surface, colour, start, end)
            else:
                pygame.draw.aalines(self.surface, colour, False, strand)

    def _straight(self, start: Vector2, end: Vector2, colour: Colour, offsets: list[float]) -> None:
        across = (end - start).rotate(90) / max(start.distance_to(end), 1e-9)
        for offset in offsets:
            pygame.draw.aaline(self.surface, colour, start + across * offset, end + across * offset)

    def picture(self, pixels: np.ndarray, rect: Rect, smooth: bool = False) -> None:
        scale = pygame.transform.smoothscale if smooth else pygame.transform.scale
        self.surface.blit(scale(sprites.surface_of(pixels), rect.size), rect)

    def dim(self, rect: Rect, share: float = 0.3) -> None:
        veil = Surface(rect.size, 0, 32)
        veil.set_alpha(round(255 * (1 - share)))
        self.surface.blit(veil, rect)

    def width(self, text: str, size: float, face: str = "sans") -> float:
        """In design units."""
        return (width_of(printable(translated(text)), face, self.px(size)) + 2) / self.unit

    def text(
        self, text: str, rect: Rect, size: float, colour: Colour | None = None, face: str = "sans",
        align: float = LEFT, down: float = CENTRE,
    ) -> Rect:  # fmt: skip
        """Draw text that is fitted to `rect`, and return the area that it covers. `down` is the vertical alignment."""
        text = translated(text).upper() if face == "engraved" else translated(text)
        colour = colour or self.theme.text
        lines, fitting = fitted(text, face, self.px(size), rect.width, rect.height, self.text_growth)
        if not lines:
            return Rect(rect.topleft, (0, 0))
        rendered = lettering(lines, face, fitting, colour, align)
        place = rendered.get_rect(
            x=rect.x + (rect.width - rendered.width) * align, y=rect.y + (rect.height - rendered.height) * down
        )
        self.surface.blit(rendered, place)
        self.words.append(Words(place, text, lines[-1].endswith("…") and not text.endswith("…"), colour, fitting))
        return place

    # Controls

    def offer(self, rect: Rect, control: Control) -> bool:
        """Make a press on `rect` run the control, if that is permitted. Return whether the pointer is over it."""
        if self.console.permits(control.group):
            keys = f"  ({control.keys[0].title()})" if control.keys and self.console.permits("keyboard") else ""
            self.spots.append(Spot(rect, translated(control.tip) + keys, control))
        return rect == self.marked

    def button(
        self, rect: Rect, control: Control, size: float = 19, colour: Colour | None = None,
        label: str | None = None, icon: str | None = None, face: str = "sans", align: float = CENTRE,
    ) -> None:  # fmt: skip
        """With an icon above its label, or beside it if the button is long."""
        if self.bare or not self.console.permits(control.group):
            return
        able = control.enabled(self.console)
        colour = AMBER if control.is_active(self.console) else colour or self.theme.button
        if self.offer(rect, control) and able:
            colour = mix(colour, TEXT, 0.16)
        ink = (INK if sum(colour) > 380 else TEXT) if able else self.theme.faint
        colour = colour if able else mix(self.theme.button, self.theme.panel, 0.6)
        self.box(rect, mix(colour, (0, 0, 0), 0.45), 9)
        self.box(Rect(rect.topleft, (rect.width, rect.height - self.px(2))), colour, 9)
        label = control.label if label is None else label
        icon = control.icon if icon is None else icon
        room = self.inset(rect, 4 if align == CENTRE else 14, 3)
        if icon and label and rect.width > 3 * rect.height:
            _, icon_room, room, _ = self.columns(room, Fill(), 30, self.width(label, size, face), Fill(), gap=2)
        elif icon and label:
            icon_room, room = self.rows(self.inset(room, 0, 3), Fill(), size * 1.2)
        else:
            icon_room = room
        if icon:
            self.put(sprites.icon(icon, self.px(22), ink), icon_room.center)
        self.text(label, room, size, ink, face, align)
