"""The operator's buttons: one for each right answer."""

from pygame import Rect

from mark1.console.control import controls, menus
from mark1.console.view.panels.parts import titled
from mark1.console.view.pen import FINGER, Fill, Pen
from mark1.console.view.theme import BUTTON, PAPER

_MAX_ANSWERS = 40


def draw(pen: Pen, rect: Rect) -> None:
    console = pen.console
    body = titled(pen, rect, "teach", "Press the right answer" if console.permits("teach") else "", pale=False)
    answers = controls.answers(console)[:_MAX_ANSWERS]
    if len(answers) > 6 or body.width > 2 * body.height:
        keys, foot = pen.rows(body, Fill(), FINGER, gap=8)
        new, cards, train = pen.columns(foot, Fill(), Fill(), Fill(), gap=8)
    else:
        keys, new, foot = pen.rows(body, Fill(), FINGER, FINGER, gap=8)
        cards, train = pen.columns(foot, Fill(2), Fill(3), gap=8)
    longest = max((len(control.label) for control in answers), default=1)
    places = pen.grid(keys, len(answers), 1 + min(longest, 8) / 6, 8 if len(answers) < 12 else 4)
    for control, place in zip(answers, places, strict=True):
        size = min(place.height / pen.unit * 0.55, 1.35 * (place.width / pen.unit - 12) / max(longest, 2), 54)
        pen.button(place, control, size, PAPER, face="bold")
    narrow, pile = new.width < pen.px(150), len(console.session.pile)
    pen.button(new, controls.NEW_CLASS, 17 if narrow else 20, BUTTON, icon="" if narrow else None)
    pen.button(cards, controls.CARDS, 18, label=f"Cards ({pile})" if pile else None)
    pen.button(train, menus.TRAIN, 17 if narrow else 18)
