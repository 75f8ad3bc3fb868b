"""The operator's buttons: one for each right answer."""

from pygame import Rect

from mark1.console.control import buttons_and_keys, menus
from mark1.console.language import _
from mark1.console.view.panels.parts import titled
from mark1.console.view.pen import FINGER, Fill, Pen
from mark1.console.view.theme import PAPER
from mark1.experiments.own_data_defaults import MARK1_LAMPS

_MAX_ANSWERS = 40


def draw(pen: Pen, rect: Rect) -> None:
    console = pen.console
    body = titled(pen, rect, "teach", _("Press the right answer") if console.permits("teach") else "", pale=False)
    answers = buttons_and_keys.answers(console)[:_MAX_ANSWERS]
    slots = len(answers)
    if console.session.has_own_figures:  # so that no button moves when a class is added
        slots = -(-max(1, slots) // MARK1_LAMPS) * MARK1_LAMPS
    if slots > 6 or body.width > 2 * body.height:
        keys, foot = pen.rows(body, Fill(), FINGER, gap=8)
        new, cards, train = pen.columns(foot, Fill(), Fill(), Fill(), gap=8)
    else:
        keys, new, foot = pen.rows(body, Fill(), FINGER, FINGER, gap=8)
        cards, train = pen.columns(foot, Fill(2), Fill(3), gap=8)
    longest = max((len(control.label) for control in answers), default=1)
    aspect = 2.2 if console.session.has_own_figures else 1 + min(longest, 8) / 6
    places = pen.grid(keys, slots, aspect, 8 if slots < 8 else 4)
    for control, place in zip(answers, places, strict=False):
        size = min(place.height / pen.unit * 0.55, 1.35 * (place.width / pen.unit - 12) / max(longest, 2), 28)
        pen.button(place, control, size, PAPER, face="bold")
    narrow = new.width < pen.px(150)
    pile = len(console.session.pile)
    pen.button(new, buttons_and_keys.NEW_CLASS, 17 if narrow else 20, pen.theme.button, icon="" if narrow else None)
    pen.button(cards, buttons_and_keys.CARDS, 18, label=_("Cards ({number})", number=pile) if pile else None)
    pen.button(train, menus.TRAIN, 17 if narrow else 18)
