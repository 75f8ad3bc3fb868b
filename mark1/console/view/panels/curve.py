"""The learning curve, which can be dragged to rewind."""

import numpy as np
import pygame
from pygame import Rect

from mark1.console.control import actions
from mark1.console.view import sprites
from mark1.console.view.panels.parts import titled
from mark1.console.view.pen import LEFT, RIGHT, Drag, Fill, Pen, Pixel, Spot, share_of
from mark1.console.view.theme import AMBER, DIM, FAINT, PANEL, RULE, TEXT, mix
from mark1.wording import percent

_MIN_CARDS = 20  # along the axis


def draw(pen: Pen, rect: Rect) -> None:
    console, session = pen.console, pen.console.session
    legend, middle, foot = pen.rows(titled(pen, rect, "curve", "Right answers", pale=False), 22, Fill(), 20, gap=8)
    scale, plot, _ = pen.columns(middle, 48, Fill(), 2, gap=6)
    for share in 0, 0.5, 1:
        y = round(plot.bottom - share * plot.height)
        pen.box(Rect(plot.x, y, plot.width, pen.px(1)), RULE)
        pen.text(f"{share:.0%}", Rect(scale.x, y - pen.px(9), scale.width, pen.px(18)), 15, DIM, align=RIGHT)
    width = max(_MIN_CARDS, session.furthest.cards)

    def points(cards: np.ndarray, shares: np.ndarray) -> np.ndarray:
        placed = np.stack([plot.x + cards / width * plot.width, plot.bottom - shares * plot.height], axis=1)
        return placed[~np.isnan(shares)]

    cards, taught, exam = session.curve.lines()
    if len(line := points(cards, taught)) > 1:
        outline = [(line[0, 0], plot.bottom - 1), *line.tolist(), (line[-1, 0], plot.bottom - 1)]
        pygame.draw.polygon(pen.surface, mix(PANEL, AMBER, 0.11), outline)
        pen.box(Rect(plot.x, plot.centery, plot.width, pen.px(1)), RULE)
    if session.furthest.cards > session.curve.cards:
        pen.line(points(*session.furthest.lines()[:2]), FAINT, 1.5)
    examined = points(cards, exam)
    if len(examined) > 1:
        along = np.cumsum(np.hypot(*np.diff(examined, axis=0, prepend=examined[:1]).T))
        dashes = np.linspace(0, along[-1], min(600, 2 + int(along[-1] / pen.px(4))))
        pen.line(np.transpose([np.interp(dashes, along, each) for each in examined.T]), TEXT, 1.4, dashed=True)
    pen.line(line, AMBER, 2.6)
    if len(line):
        pen.box(Rect(line[-1, 0], plot.y, pen.px(1), plot.height), FAINT)
        pen.put(sprites.disc(pen.px(13), AMBER), line[-1])

    keys = [("recent", AMBER, taught)] + [("exam", TEXT, exam)] * bool(np.isfinite(exam[-1:]).any())
    labels = [f"{name} {percent(shares[-1], 0)}" if len(shares) else name for name, _, shares in keys]
    _, *places = pen.columns(legend, 48 * (legend.width > pen.px(380)), 22, 140, 22, Fill(), gap=5)
    for (_, colour, _), label, sample, words in zip(keys, labels, places[::2], places[1::2], strict=False):
        pen.line(np.linspace(sample.midleft, sample.midright, 6), colour, 2.6, dashed=colour == TEXT)
        pen.text(label, words, 17, colour)
    left, right = pen.columns(Rect(plot.x, foot.y, plot.width, foot.height), Fill(), Fill())
    pen.text(f"{width:,} cards", right, 15, DIM, align=RIGHT)
    if console.permits("run"):
        pen.text("drag to rewind", left, 15, FAINT, align=LEFT)

        def grab(pixel: Pixel) -> Drag:
            go = actions.rewind(console)
            go(share_of(plot, pixel)[0] * width)
            return lambda pixel: go(share_of(plot, pixel)[0] * width)

        pen.spots.append(Spot(middle, "Drag back along the curve to rewind, and run on from there.", grab=grab))
