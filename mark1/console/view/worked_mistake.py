"""One mistake, with the rule that corrected it and this step's own numbers."""

import numpy as np
from pygame import Rect

from mark1.console.control import controls
from mark1.console.model import narration
from mark1.console.model.narration import volts
from mark1.console.model.snapshot import CardPlayback
from mark1.console.view import sprites
from mark1.console.view.menu import framed
from mark1.console.view.panels.rack import full_turn
from mark1.console.view.pen import CENTRE, FINGER, RIGHT, Fill, Pen, inside
from mark1.console.view.theme import AMBER, BLACK, DIM, GLOW, PAPER, RULE, TEXT, WELL


def draw(pen: Pen, showing: CardPlayback) -> None:
    read, machine = showing.read, showing.read.machine
    assert machine
    assert read.orders is not None
    config, r = machine.config, int(np.argmax(read.orders != 0))
    before, after = read.banks[r], showing.at(showing.ends[-1]).banks[r]
    active, order = np.flatnonzero(before.activity), int(read.orders[r])
    weights = before.activity[active] / (max(1, len(active)) if config.response.rule == "mean" else 1)
    sums = [float(bank.values[active] @ weights) for bank in (before, after)]

    body = framed(pen, narration.verdict(showing), 1700, 900)
    upper, dials, foot = pen.rows(body, Fill(), Fill(), FINGER, gap=18)
    card, steps = pen.columns(upper, min(upper.height, upper.width / 4) / pen.unit, Fill(), gap=30)
    pen.box(card := inside(card), BLACK, 8, edge=RULE)
    pen.picture(read.signals[..., None] * GLOW, inside(pen.inset(card, 10), read.cells.shape[1] / read.cells.shape[0]))

    if machine.code == "strongest":
        rival = float(np.delete(read.nets, r).max()) + config.response.threshold_v
        judged = f"The strongest other R-unit has {volts(rival)}, and the greatest sum wins."
    else:
        shown = "is undecided" if read.lamps[r] < 0 else f"shows {read.lamps[r]}"
        judged = f"The threshold is {volts(config.response.threshold_v)}, so its lamp {shown}."
    change = f"new = old {'+' if order > 0 else '−'} {config.pulse_v:.3g} V" + " × input" * config.photocells.grey
    rule = f"Each active dial turns {'up' if order > 0 else 'down'}:  {change}"
    if config.trainer.system != "alpha":
        rule = (
            f"The active dials turn {'up' if order > 0 else 'down'}, shared out by the {config.trainer.system} system."
        )
    lines = {
        "Add": f"{before.title}’s {narration.counted_doing(len(active), 'active dial', 'come')} to {volts(sums[0])}.",
        "Compare": judged,
        "Correct": rule if order else "Under this procedure, no motor turns.",
        "Result": f"The same dials now come to {volts(sums[1])}.",
    }
    for (name, words), place in zip(lines.items(), pen.rows(steps, *[Fill()] * 4), strict=True):
        label, place = pen.columns(place, 170, Fill(), gap=10)
        pen.text(name, label, 21, AMBER, "engraved")
        pen.text(words, place, 35, TEXT, "serif")

    pen.box(dials, WELL, 12)
    shown_dials = active[: max(1, int(dials.width / pen.unit - 330) // 125)]
    scale = full_turn(read, [before, after])
    for bank, name, total, row in zip(
        (before, after), ("Before", "After"), sums, pen.rows(dials, Fill(), Fill()), strict=True
    ):
        _dials(
            pen, pen.inset(row, 20, 10), name, bank.values[shown_dials], scale, total, len(active) > len(shown_dials)
        )
    _, close, again = pen.columns(foot, Fill(), 160, 260, gap=10)
    pen.button(close, controls.BACK, 21, icon="")
    pen.button(again, controls.MISTAKE, 21, PAPER, "Next mistake")


def _dials(pen: Pen, rect: Rect, name: str, values: np.ndarray, scale: float, total: float, more: bool) -> None:
    label, middle, end = pen.columns(rect, 110, Fill(), 230)
    pen.text(name, label, 21, DIM, "engraved")
    pen.text("… " * more + f"= {volts(total)}", end, 32, TEXT, "bold", RIGHT)
    for value, place in zip(values, pen.columns(middle, *[Fill()] * len(values)), strict=True):
        knob, figure = pen.rows(place, Fill(), 36)
        step = round(float(np.clip(value / scale, -1, 1)) * sprites.DIAL_STEPS)
        pen.put(sprites.dial(min(inside(knob).width, pen.px(104)), step, 3), knob.center)
        pen.text(volts(value, ""), figure, 27, TEXT, align=CENTRE)
