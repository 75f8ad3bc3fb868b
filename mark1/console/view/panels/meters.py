"""The last bay: the machine's clock, and small meters."""

import numpy as np
from pygame import Rect

from mark1.console.language import _, localised, number
from mark1.console.view.panels.parts import meter, recess, titled
from mark1.console.view.pen import CENTRE, Fill, Pen, Spot
from mark1.console.view.theme import BLACK, GLOW, PENCIL
from mark1.wording import clock_time, percent


def draw(pen: Pen, rect: Rect) -> None:
    snapshot = pen.snapshot
    body = titled(pen, rect, "meters", _("Clock"))
    counters, gauges = pen.rows(body, 128, Fill(), gap=6)
    figures = {
        _("machine time"): localised(clock_time(snapshot.time_s)),
        _("cards shown"): number(snapshot.learner.presentations),
    }
    for (name, figure), place in zip(figures.items(), pen.rows(counters, Fill(), Fill(), gap=4), strict=True):
        window, label = pen.rows(place, Fill(), 24)
        recess(pen, window, BLACK)
        pen.text(figure, pen.inset(window, 6, 4), 18 if body.width < pen.px(300) else 26, GLOW, "mono", CENTRE)
        pen.text(name, label, 15, PENCIL, align=CENTRE)
    lit = int(np.count_nonzero(snapshot.signals))
    readings = [
        (_("cells lit"), lit / snapshot.cells.size, number(lit), _("How many photocells are passing a signal on."))
    ]
    if snapshot.machine:
        firing = int(snapshot.active.sum())
        readings.append(
            (_("units firing"), firing / len(snapshot.active), number(firing), _("How many A-units this card fires."))
        )
    lesson = pen.console.score_on(pen.console.session.lesson())
    if lesson:
        tip = _("How many of the cards that it was taught with it gets right now. New cards may be harder.")
        readings.append((_("lesson right"), lesson.share, localised(percent(lesson.share, 0)), tip))
    for (name, reading, figure, tip), place in zip(readings, pen.grid(gauges, len(readings), 0.85, 4), strict=True):
        side = min(place.width / pen.unit, place.height / pen.unit - 22)
        face, label = pen.rows(place, Fill(), side, 22, Fill())[1:3]
        meter(pen, face, reading, figure)
        pen.text(name, label, 15, PENCIL, align=CENTRE)
        pen.spots.append(Spot(place, tip))
