"""What several panels use: titles, recesses, meters and fields of small things."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pygame import Rect, Vector2

from mark1.console.control.buttons_and_keys import ENLARGE
from mark1.console.view import sprites
from mark1.console.view.pen import CENTRE, FINGER, Fill, Pen, Pixel, inside
from mark1.console.view.theme import BLACK, ENAMEL, INK, PAPER, PENCIL, WELL, Colour, mix


def titled(pen: Pen, rect: Rect, name: str, title: str, pale: bool = True) -> Rect:
    """Give a panel its title, which enlarges it when pressed, and return the room beneath.

    A `pale` panel is on the cabinet's enamel. Any other has the theme's colours.
    """
    head, body = pen.rows(pen.inset(rect, 12 if pale else 16, 0), 42, Fill(), 16 if pale else 12)[:2]
    marked = pen.offer(Rect(rect.topleft, (rect.width, pen.px(FINGER))), ENLARGE[name])
    words, corner = pen.columns(pen.inset(head, 6 if pale else 0, 0).move(0, pen.px(2)), Fill(), 16, gap=7)
    pen.text(title, pen.inset(words, 0, 9), 15, INK if pale else pen.theme.dim, "engraved")
    if pen.console.permits("enlarge") and not pen.bare:
        usual, pointed_at = (mix(PENCIL, ENAMEL, 0.4), INK) if pale else (pen.theme.faint, pen.theme.warm)
        colour = pointed_at if marked else usual
        pen.put(sprites.icon("enlarge", pen.px(16), colour, 0.12), corner.center)
    return body


def recess(pen: Pen, rect: Rect, colour: Colour = WELL) -> None:
    """A dark opening in the enamel."""
    pen.box(rect.move(0, pen.px(1.5)), mix(ENAMEL, PAPER, 0.7), 6, rim=2)
    pen.box(rect, colour, 6, edge=(52, 54, 54))


def meter(pen: Pen, rect: Rect, reading: float, figure: str, centred: bool = False) -> None:
    """`reading` runs from 0 to 1, or from -1 to 1 if the meter is centred."""
    face = inside(rect)
    pen.put(sprites.meter(face.width, centred), face.center)
    angle = sprites.METER_SWEEP * min(max(reading if centred else 2 * reading - 1, -1.06), 1.06)
    half = face.width / 2
    way = Vector2(math.sin(angle), -math.cos(angle))
    pivot = Vector2(face.x + half, face.y + 1.5 * half)
    foot = pivot + way * half * 0.2 / math.cos(angle)
    pen.line([foot, pivot + way * half], (150, 30, 20), 1 + half / pen.unit / 60)
    plate = Rect(0, 0, 1.25 * half, 0.4 * half).move_to(center=(face.centerx, face.y + 1.52 * half))
    pen.text(figure, plate, min(0.33 * half / pen.unit, 0.15 * half / pen.unit + 9), PAPER, "bold", CENTRE)


def heat_map(pen: Pen, rect: Rect, weights: np.ndarray) -> None:
    """Amber for more than zero and blue for less, with signs on the strongest so that colour is not the only cue."""
    shares = np.nan_to_num(weights / (np.abs(weights).max() * 0.8 + 1e-12))
    pitch = rect.width / weights.shape[1]
    pen.picture(sprites.signed(shares, BLACK), rect)
    if pitch >= 8:
        side = min(round(pitch * 0.75), pen.px(30))
        marks = [sprites.icon(name, side, BLACK, 0.13) for name in ("minus", "plus")]
        strong = np.flatnonzero(abs(shares) > 0.45)
        corners = np.rint(Field(rect, weights.size, weights.shape[1]).centres(strong) - side / 2).tolist()
        pen.surface.fblits([(marks[int(up)], at) for up, at in zip(shares.flat[strong] > 0, corners, strict=True)])


class Field(NamedTuple):
    """Things in rows, a square cell for each."""

    rect: Rect
    count_: int
    columns: int

    @classmethod
    def filling(cls, room: Rect, count: int, columns: int = 0, max_pitch: float = 1e9) -> "Field":
        """The largest field that fits the room. With no `columns`, it takes as many as make its cells largest."""
        if not columns:
            ideal = int(np.sqrt(count * room.width / room.height))
            choices = range(max(1, ideal - 2), max(1, min(count, ideal + 4)) + 1) or [count]
            columns = max(choices, key=lambda n: min(room.width / n, room.height / -(-count // n)))
        rows = -(-count // columns)
        pitch = min(room.width / columns, room.height / rows, max_pitch)
        size = max(1, round(pitch * columns)), max(1, round(pitch * rows))
        return cls(Rect((0, 0), size).move_to(center=room.center), count, columns)

    @property
    def rows(self) -> int:
        return -(-self.count_ // self.columns)

    @property
    def pitch(self) -> float:
        return self.rect.width / self.columns

    def centres(self, places: np.ndarray) -> np.ndarray:
        row, column = np.divmod(places, self.columns)
        across, down = (column + 0.5) * self.pitch, (row + 0.5) * self.rect.height / self.rows
        return np.stack([self.rect.x + across, self.rect.y + down], axis=-1)

    def corners(self, side: int) -> list[list[int]]:
        """Where to blit a sprite of this side for each thing."""
        return _corners(tuple(self.rect), self.count_, self.columns, side)

    def at(self, pixel: Pixel) -> int | None:
        column = (pixel[0] - self.rect.x) // self.pitch
        row = (pixel[1] - self.rect.y) * self.rows // self.rect.height
        place = int(row * self.columns + column)
        return place if 0 <= column < self.columns and 0 <= place < self.count_ else None


@lru_cache(32)
def _corners(rect: tuple[int, ...], count: int, columns: int, side: int) -> list[list[int]]:
    centres = Field(Rect(*rect), count, columns).centres(np.arange(count))
    return np.rint(centres - side / 2).astype(int).tolist()
