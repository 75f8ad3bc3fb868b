"""The visitor's screen: a large card, the answer beside it, the dials, one instruction and a few buttons."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface

from mark1.console.control.console_state import Screen
from mark1.console.language import _, class_name
from mark1.console.view import sprites
from mark1.console.view.panels import camera, rack
from mark1.console.view.pen import CENTRE, TOP, Fill, Pen, Spot, inside
from mark1.console.view.theme import AMBER, BLACK, DIM, GLOW, PAPER, RULE, WRONG

_GAP = 24
_FOOTER_WIDTHS = 380, 280, 260, 260, 260  # in a visit: Start over, Full console, and up to three languages
_BUTTON, _FOOTER, _TITLE = 130, 96, 100  # heights


def draw(pen: Pen, screen: Screen) -> None:
    pen.surface.fill(pen.theme.wall)
    whole = pen.inset(pen.surface.get_rect(), 32, 24)
    if screen.anywhere:
        pen.spots.append(Spot(pen.surface.get_rect(), control=screen.anywhere))
    title, body, footer = pen.rows(whole, _TITLE, Fill(), _FOOTER, gap=_GAP)
    is_landscape = whole.width >= whole.height
    if is_landscape:
        card, side = pen.columns(body, min(body.height, body.width * 0.44) / pen.unit, Fill(), gap=40)
        instruction, middle, note, buttons = pen.rows(
            side, 200, Fill(), 92 if side.width > pen.px(1000) else 170, _BUTTON, gap=16
        )
        answer, dials = pen.columns(middle, Fill(2), Fill(3), gap=_GAP)
        story = side.clip(Rect(middle.topleft, (middle.width, note.bottom - middle.y)))
    else:  # all that can be touched is low enough for a child
        instruction, dials, note, middle, buttons = pen.rows(body, 220, Fill(4), 124, Fill(7), _BUTTON, gap=16)
        card, answer = pen.columns(middle, Fill(7), Fill(3), gap=_GAP)
        story = note.union(middle)
    _title(pen, title, screen)
    pen.with_text_growth(screen.text_scale).text(screen.instruction, instruction, 56, face="serif")
    pen.with_text_growth(screen.text_scale).text(screen.note, note, 34, pen.theme.dim)
    if screen.story:
        rack.draw_dials(pen, inside(card) if is_landscape else dials)
        pen.with_text_growth(screen.text_scale).text(screen.story, story, 46, down=TOP)
    elif screen.choices:
        camera.draw_card(pen, inside(card if is_landscape else dials), is_live=False)
        room = middle.union(buttons)
        if screen.buttons:
            room.height -= buttons.height + pen.px(_GAP)
        _choices(pen, room, screen)
    else:
        camera.draw_card(pen, inside(card), screen.is_card_live)
        if screen.shows_answer:
            _answer(pen, answer, screen)
        rack.draw_dials(pen, dials if screen.shows_answer or not is_landscape else middle)
    _buttons(pen, buttons, footer, screen)
    pen.places["card"] = inside(card)


def _title(pen: Pen, rect: Rect, screen: Screen) -> None:
    if screen.logo is not None:
        height, width = screen.logo.shape[:2]
        place, rect = pen.columns(rect, min(_TITLE * width / height, 360), Fill(), gap=_GAP)
        place = inside(place, width / height)
        pen.surface.blit(_scaled(screen.logo.tobytes(), (height, width), place.size), place)
    pen.text(screen.title, rect, 50, pen.theme.warm, "bold")


@lru_cache(1)
def _scaled(pixels: bytes, shape: tuple[int, int], size: tuple[int, int]) -> Surface:
    return pygame.transform.smoothscale(sprites.surface_of(np.frombuffer(pixels, np.uint8).reshape(*shape, 4)), size)


def _answer(pen: Pen, rect: Rect, screen: Screen) -> None:
    snapshot = pen.snapshot
    rect = Rect(0, 0, rect.width, min(rect.height, rect.width)).move_to(center=rect.center)
    pen.box(rect, BLACK, 16, edge=RULE)
    label, said = pen.rows(pen.inset(rect, 12), 92, Fill())
    pen.with_text_growth(screen.text_scale).text(_("The machine says"), label, 34, DIM, align=CENTRE)
    if snapshot.answered and snapshot.label not in (None, snapshot.answer):
        said, verdict = pen.rows(said, Fill(), 80)
        pen.text(_("it was “{label}”", label=class_name(str(snapshot.label))), verdict, 34, WRONG, "bold", CENTRE)
    if snapshot.answered:
        answer = "?" if snapshot.answer is None else class_name(snapshot.answer)
        size = min(
            120, said.height / pen.unit / 1.3, 120 * (said.width / pen.unit - 8) / pen.width(answer, 120, "bold")
        )
        pen.text(answer, said, max(size, 40), GLOW, "bold", CENTRE)
    elif pen.console.player.is_out_of_frame:
        pen.text(_("I see nothing"), said, 48, GLOW, "bold", CENTRE)


def _choices(pen: Pen, rect: Rect, screen: Screen) -> None:
    for control, place in zip(screen.choices, pen.grid(rect, len(screen.choices), 2.6, 16), strict=True):
        pen.with_text_growth(screen.text_scale).button(place, control, 46, PAPER, face="bold")


def _buttons(pen: Pen, main: Rect, footer: Rect, screen: Screen) -> None:
    places = pen.columns(main, *[Fill()] * len(screen.buttons), gap=_GAP)
    for control, place in zip(screen.buttons, places, strict=True):
        colour = AMBER if control is screen.buttons[-1] and not screen.choices else None
        pen.with_text_growth(screen.text_scale).button(place, control, 48, colour, face="bold")
    # The widths do not follow the words, so no button comes under a finger when the language changes.
    widths = _FOOTER_WIDTHS[: len(screen.footer)]
    spare = max(0, footer.width / pen.unit - sum(widths))
    places = pen.columns(footer, *map(Fill, widths), spare, gap=10)
    for control, place in zip(screen.footer, places, strict=False):
        pen.with_text_growth(screen.text_scale).button(place, control, 32)
