"""Menus, laid out from their rows of controls over as many pages as they need."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from pygame import Rect

from mark1.console.control import teaching
from mark1.console.control.buttons_and_keys import BACK
from mark1.console.control.console_state import Control, Menu
from mark1.console.language import _, translated
from mark1.console.view import sprites
from mark1.console.view.lettering import fitted
from mark1.console.view.pen import BOTTOM, CENTRE, FINGER, TOP, Fill, Pen, Spot, inside
from mark1.console.view.theme import AMBER, BLACK, DIM, TEXT, WRONG, mix

_GAP = 8
_MARGIN = 30
_SIDE = 230


class Line(NamedTuple):
    heading: str
    items: list[tuple[Control, float]]  # each with its width
    height: float
    note: str = ""


def framed(pen: Pen, title: str, width: float, height: float) -> Rect:
    """Darken the console, open a menu over it, and return the room beneath the title."""
    whole = pen.surface.get_rect()
    pen.dim(whole)
    pen.words.clear()
    pen.spots[:] = [Spot(whole, control=BACK)]
    rect = Rect(0, 0, pen.px(width), pen.px(height)).move_to(center=whole.center).clip(pen.inset(whole, 16))
    pen.box(rect, pen.theme.panel, 16, edge=pen.theme.rule)
    pen.spots.append(Spot(rect))
    head, body = pen.rows(pen.inset(rect, _MARGIN, 22), FINGER, Fill(), gap=10)
    words, close = pen.columns(head, Fill(), FINGER, gap=10)
    pen.text(title, words, 36, pen.theme.text, "serif")
    pen.button(close, BACK, label="")
    return body


def _wide(menu: Menu) -> bool:
    return menu.style == "keys" or any(row.heading for row in menu.rows)


def _lines(pen: Pen, menu: Menu, room: float) -> Iterator[Line]:
    for note in filter(str.strip, menu.notes):
        lines, size = fitted(translated(note), "sans", pen.px(22), int(room * pen.unit) - 2, pen.px(600))
        yield Line("", [], (len(lines) * 1.3 * size + 2) / pen.unit + 6, note)
    if pen.console.typed is not None:
        yield Line("", [], 68)
    across = max(1, int(room // (440 if _wide(menu) else 250)))
    for heading, controls in menu.rows:
        controls = [control for control in controls if pen.console.permits(control.group)]
        if menu.style == "list" and heading and controls:
            yield Line(heading, [], 30)
            heading = ""
        line = Line(heading, [], 0)
        left = room - _SIDE if menu.style == "choices" else room
        for control in controls:
            if control.picture is not None:
                width, height = 86.0, 108
            elif menu.style == "choices":
                width, height = max(96, pen.width(control.label, 20) + 36), FINGER
            else:
                width, height = (room + _GAP) / across - _GAP - 0.01, 36 if menu.style == "keys" else FINGER
            if line.items and sum(each + _GAP for _unused, each in line.items) + width > left:
                yield line
                line = Line("", [], 0)
            line = Line(line.heading, [*line.items, (control, min(width, left))], height)
        if line.items:
            yield line


def draw(pen: Pen, menu: Menu) -> None:
    console = pen.console
    max_width, max_height = np.array(pen.surface.size) / pen.unit - 32
    width = min(max_width, 1560 if _wide(menu) else 1200)
    above = 44 + FINGER + 10
    pages: list[list[Line]] = [[]]
    for line in _lines(pen, menu, width - 2 * _MARGIN):
        needed = line.height
        if line.heading and not line.items:  # a heading stays with what it heads
            needed += FINGER + _GAP
        if pages[-1] and above + _height_of(pages[-1]) + needed > max_height - FINGER - _GAP:
            pages.append([])
        pages[-1].append(line)
    page = console.page % len(pages)
    lines = pages[page]
    below = FINGER + _GAP if len(pages) > 1 else 0
    body = framed(pen, menu.title, width, above + max(map(_height_of, pages)) + below)
    for line, place in zip(lines, pen.rows(body, *(line.height for line in lines), gap=_GAP), strict=True):
        _line(pen, menu, line, place)
    if len(pages) > 1:
        _unused, back, count, on = pen.columns(pen.rows(body, Fill(), FINGER)[1], Fill(), 150, 110, 150, gap=_GAP)
        pen.button(back, _turning(_("Back"), -1))
        pen.text(_("{number} of {count}", number=page + 1, count=len(pages)), count, 19, pen.theme.dim, align=CENTRE)
        pen.button(on, _turning(_("More"), 1))


def _height_of(page: list[Line]) -> float:
    return sum(line.height + _GAP for line in page)


def _turning(label: str, by: int) -> Control:
    return Control(label, _("Turn the page."), lambda console: setattr(console, "page", console.page + by))


def _line(pen: Pen, menu: Menu, line: Line, rect: Rect) -> None:
    if line.note:
        pen.text(line.note, rect, 22, mix(pen.theme.dim, pen.theme.text, 0.3), down=TOP)
    elif not (line.heading or line.items):
        typed = pen.console.typed
        field = pen.inset(rect, 0, 3)
        pen.box(field, BLACK, 9, edge=AMBER)
        prompt = f"{typed}▏" if typed else _("Type a name and press Return, or pick one.")
        words, confirm = pen.columns(field, Fill(), 150)
        pen.text(prompt, pen.inset(words if typed else field, 18, 6), 26, TEXT if typed else DIM)
        if typed and typed.strip():
            pen.button(confirm, Control(_("OK"), "", partial(teaching.add_class, name=typed), "teach"))
    elif menu.style == "choices":
        side, rect = pen.columns(rect, _SIDE, Fill())
        pen.text(line.heading, pen.inset(side, 0, 2), 19, pen.theme.dim)
    elif line.heading:
        pen.text(line.heading, rect, 15, pen.theme.warm, "engraved", down=BOTTOM)
    places = pen.columns(rect, *(width for _unused, width in line.items), gap=_GAP)
    for (control, _unused), place in zip(line.items, places, strict=True):
        if control.picture is not None:
            _card(pen, control, control.picture, place)
        elif menu.style == "keys":
            key, words = pen.columns(place, Fill(4), Fill(6), gap=10)
            pen.box(key, pen.theme.button, 6)
            pen.text(control.keys[0].title().replace(",", ", "), key, 17, align=CENTRE)
            pen.text(control.label, words, 18, pen.theme.dim)
        else:
            pen.button(place, control, 20, align=0 if menu.style == "list" and _wide(menu) else CENTRE)


def _card(pen: Pen, control: Control, light: np.ndarray, rect: Rect) -> None:
    light = light.reshape(-1, light.shape[-1])  # a sequence's frames, one under another
    pen.box(rect, BLACK, 6, edge=AMBER if pen.offer(rect, control) else pen.theme.rule)
    face, label = pen.rows(pen.inset(rect, 5), Fill(), 22)
    pen.picture(np.dstack([light] * 3), inside(face, min(light.shape[1] / light.shape[0], 4)))
    pen.text(control.label, label, 16, DIM, align=CENTRE)
    if control.icon:
        corner = pen.inset(rect, 12).topright
        pen.put(sprites.disc(pen.px(24), WRONG), corner)
        pen.put(sprites.icon(control.icon, pen.px(16), BLACK, 0.16), corner)
