"""The learning curve, which can be dragged to rewind."""

import numpy as np
import pygame
from pygame import Rect

from mark1.console.control import dials_and_playback
from mark1.console.language import _, localised, n_, number
from mark1.console.model.curve import Curve
from mark1.console.view import sprites
from mark1.console.view.panels.parts import titled
from mark1.console.view.pen import LEFT, RIGHT, Drag, Fill, Pen, Pixel, Spot, share_of
from mark1.console.view.theme import mix
from mark1.wording import percent

_MIN_CARDS = 20  # along the axis


def draw(pen: Pen, rect: Rect) -> None:
    console = pen.console
    session = pen.console.session
    legend, middle, foot = pen.rows(titled(pen, rect, "curve", _("Right answers"), pale=False), 22, Fill(), 20, gap=8)
    scale, plot = pen.columns(middle, 48, Fill(), 2, gap=6)[:2]
    for share in 0, 0.5, 1:
        y = round(plot.bottom - share * plot.height)
        pen.box(Rect(plot.x, y, plot.width, pen.px(1)), pen.theme.rule)
        pen.text(f"{share:.0%}", Rect(scale.x, y - pen.px(9), scale.width, pen.px(18)), 15, pen.theme.dim, align=RIGHT)
    width = max(_MIN_CARDS, session.furthest.cards)

    def points(cards: np.ndarray, shares: np.ndarray) -> np.ndarray:
        placed = np.stack([plot.x + cards / width * plot.width, plot.bottom - shares * plot.height], axis=1)
        return placed[~np.isnan(shares)]

    curve = Curve() if console.tour is not None and console.tour_is_untrained else session.curve
    cards, taught, exam = curve.lines()
    line = points(cards, taught)
    if len(line) > 1:
        outline = [(line[0, 0], plot.bottom - 1), *line.tolist(), (line[-1, 0], plot.bottom - 1)]
        pygame.draw.polygon(pen.surface, mix(pen.theme.panel, pen.theme.warm, 0.11), outline)
        pen.box(Rect(plot.x, plot.centery, plot.width, pen.px(1)), pen.theme.rule)
    if session.furthest.cards > curve.cards:
        pen.line(points(*session.furthest.lines()[:2]), pen.theme.faint, 1.5)
    examined = points(cards, exam)
    if len(examined) > 1:
        along = np.cumsum(np.hypot(*np.diff(examined, axis=0, prepend=examined[:1]).T))
        dashes = np.linspace(0, along[-1], min(600, 2 + int(along[-1] / pen.px(4))))
        pen.line(
            np.transpose([np.interp(dashes, along, each) for each in examined.T]), pen.theme.text, 1.4, dashed=True
        )
    pen.line(line, pen.theme.warm, 2.6)
    if len(line):
        pen.box(Rect(line[-1, 0], plot.y, pen.px(1), plot.height), pen.theme.faint)
        now = console.score_on(session.lesson())  # the line lags behind it, since it averages the latest cards
        dot = (line[-1, 0], plot.bottom - now.share * plot.height) if now else line[-1]
        pen.put(sprites.disc(pen.px(13), pen.theme.warm), dot)

    _legend(pen, legend)
    left, right = pen.columns(Rect(plot.x, foot.y, plot.width, foot.height), Fill(), Fill())
    pen.text(n_("{count} card", "{count} cards", width), right, 15, pen.theme.dim, align=RIGHT)
    if console.permits("run") and not pen.bare:
        pen.text(_("drag to rewind"), left, 15, pen.theme.faint, align=LEFT)

        def grab(pixel: Pixel) -> Drag:
            go = dials_and_playback.rewind(console)
            go(share_of(plot, pixel)[0] * width)
            return lambda pixel: go(share_of(plot, pixel)[0] * width)

        pen.spots.append(Spot(middle, _("Drag back along the curve to rewind, and run on from there."), grab=grab))


def _legend(pen: Pen, rect: Rect) -> None:
    """The lines are history. These figures are tests of the machine as it is now."""
    console = pen.console
    lesson = console.score_on(console.session.lesson())
    exam = console.score_on(console.session.exam())
    keys = []
    if lesson:
        keys.append((_("lesson now {share}", share=localised(percent(lesson.share, 0))), lesson, pen.theme.warm))
    if exam:
        keys.append((_("test now {share}", share=localised(percent(exam.share, 0))), exam, pen.theme.text))
    places = pen.columns(rect, 22, Fill(), 22, Fill(), gap=5)
    for (label, score, colour), sample, words in zip(keys, places[::2], places[1::2], strict=False):
        pen.line(np.linspace(sample.midleft, sample.midright, 6), colour, 2.6, dashed=colour == pen.theme.text)
        if not score.is_whole_set:
            label = _("{score} of {cards}", score=label, cards=number(score.cards))
        pen.text(label, words, 17, colour)
