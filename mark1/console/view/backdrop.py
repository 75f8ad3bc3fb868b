"""What never moves: the wall, the cabinet with its name strip and plinth, and the ground of each panel."""

import numpy as np
import pygame
from pygame import Rect, Surface

from mark1.console.view import sprites
from mark1.console.view.layout import NAME_STRIP, PLINTH, Layout
from mark1.console.view.pen import CENTRE, Fill, Pen
from mark1.console.view.theme import BLACK, ENAMEL, INK, PAPER, Colour, mix


def shaded(pen: Pen, rect: Rect, *colours: Colour, across: bool = False) -> None:
    """Fill with a gradient through evenly spaced colours."""
    stops = np.linspace(0, 1, len(colours))
    ramp = np.stack([np.interp(np.linspace(0, 1, 256), stops, channel) for channel in np.transpose(colours)], axis=-1)
    pen.picture(ramp[None] if across else ramp[:, None], rect)


def _shadow(pen: Pen, rect: Rect, spread: int) -> None:
    small = Surface((rect.width // spread + 6, rect.height // spread + 6), pygame.SRCALPHA)
    small.fill((0, 0, 0, 190), small.get_rect().inflate(-6, -6))
    soft = pygame.transform.smoothscale(pygame.transform.box_blur(small, 1), np.add(rect.size, 6 * spread).tolist())
    pen.put(soft, (rect.centerx, rect.centery + spread // 2))


def draw(pen: Pen, layout: Layout, name: str) -> None:
    shaded(pen, pen.surface.get_rect(), pen.theme.wall, mix(pen.theme.wall, pen.theme.floor, 0.45), pen.theme.floor)
    if layout.cabinet:
        _shadow(pen, layout.cabinet, pen.px(9))
        strip, _, plinth = pen.rows(layout.cabinet, NAME_STRIP, Fill(), PLINTH)
        pen.box(layout.cabinet, (74, 77, 76), 5)
        strip = pen.inset(strip, 2)
        pen.box(strip, PAPER, 4)
        shaded(pen, pen.inset(strip, 0, 4), PAPER, PAPER, mix(PAPER, ENAMEL, 0.45))
        pen.text(name, pen.inset(strip, 40, 4), 27, INK, "engraved", CENTRE)
        shaded(pen, plinth, BLACK, (40, 42, 45), (26, 28, 30), (20, 21, 23))
    for number, panel in enumerate(layout.panels):
        if panel.in_cabinet:
            _bay(pen, pen.inset(panel.rect, 1), number)
        elif panel.name != "camera":
            pen.box(panel.rect, pen.theme.panel, 12, edge=mix(pen.theme.panel, pen.theme.text, 0.07))


def _bay(pen: Pen, rect: Rect, number: int) -> None:
    """Enamelled steel, lit from above, and held by a screw at each corner."""
    shaded(pen, rect, mix(ENAMEL, PAPER, 0.45), ENAMEL, mix(ENAMEL, INK, 0.05), mix(ENAMEL, INK, 0.17))
    pen.box(Rect(rect.topleft, (pen.px(1), rect.height)), mix(ENAMEL, PAPER, 0.8))
    shaded(pen, Rect(rect.topleft, (rect.width, pen.px(5))), mix(ENAMEL, INK, 0.35), mix(ENAMEL, PAPER, 0.45))
    corners = pen.inset(rect, 9, 10)
    for turn, corner in enumerate((corners.topleft, corners.topright, corners.bottomleft, corners.bottomright)):
        pen.put(sprites.screw(pen.px(8), (number + turn * 2) % 7), corner)
