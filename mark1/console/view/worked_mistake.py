"""One mistake, with the rule that corrected it and this step's own numbers."""

from functools import partial

import numpy as np
from pygame import Rect

from mark1.console.control import buttons_and_keys
from mark1.console.language import _, n_
from mark1.console.model import narration
from mark1.console.model.narration import MAX_PLACES, places_for, volts
from mark1.console.model.snapshot import CardPlayback, ConsoleSnapshot
from mark1.console.view import sprites
from mark1.console.view.menu import framed
from mark1.console.view.panels.rack import full_turn
from mark1.console.view.pen import CENTRE, FINGER, RIGHT, Fill, Pen, inside
from mark1.console.view.theme import BLACK, DIM, GLOW, PAPER, TEXT, WELL
from mark1.hardware.capabilities import HasPlugboard


def draw(pen: Pen, showing: CardPlayback) -> None:
    read = showing.read
    machine = showing.read.machine
    assert machine
    assert read.orders is not None
    config = machine.config
    r_unit = int(np.argmax(read.orders != 0))
    before = read.banks[r_unit]
    after = showing.at(showing.ends[-1]).banks[r_unit]
    active = np.flatnonzero(before.activity)
    order = int(read.orders[r_unit])
    is_mean = config.response.rule == "mean"
    inputs = before.activity[active] / (max(1, len(active)) if is_mean else 1)
    sums = [float(bank.values[active] @ inputs) for bank in (before, after)]

    body = framed(pen, narration.verdict(showing), 1700, 900)
    upper, dials, foot = pen.rows(body, Fill(), Fill(), FINGER, gap=18)
    card, steps = pen.columns(upper, min(upper.height, upper.width / 4) / pen.unit, Fill(), gap=30)
    card = inside(card)
    pen.box(card, BLACK, 8, edge=pen.theme.rule)
    pen.picture(read.signals[..., None] * GLOW, inside(pen.inset(card, 10), read.cells.shape[1] / read.cells.shape[0]))

    lines = {
        _("Add"): _addition(len(active), before.title, sums[0], is_mean),
        _("Compare"): _comparison(read, machine, r_unit),
        _("Correct"): _correction(machine, order),
        _("Result"): _outcome(machine, order * config.pulse_v * float(before.activity[active] @ inputs), *sums),
    }
    for (name, words), place in zip(lines.items(), pen.rows(steps, *[Fill()] * 4), strict=True):
        label, place = pen.columns(place, 170, Fill(), gap=10)
        pen.text(name, label, 21, pen.theme.warm, "engraved")
        pen.text(words, place, 32, pen.theme.text, "serif")

    pen.box(dials, WELL, 12)
    shown_dials = active[: max(1, int(dials.width / pen.unit - 330) // 125)]
    has_more = len(active) > len(shown_dials)
    scale = full_turn(read, [before, after])
    for bank, name, total, row in zip(
        (before, after), (_("Before"), _("After")), sums, pen.rows(dials, Fill(), Fill()), strict=True
    ):
        result = _("mean {value}", value=volts(total)) if is_mean else f"= {volts(total)}"
        _dials(
            pen, pen.inset(row, 20, 10), name, bank.values[shown_dials], scale, f"… {result}" if has_more else result
        )
    close, again = pen.columns(foot, Fill(), 160, 260, gap=10)[1:]
    pen.button(close, buttons_and_keys.BACK, 21, icon="")
    pen.button(again, buttons_and_keys.MISTAKE, 21, PAPER, _("Next mistake"))


def _addition(count: int, unit: str, total: float, is_mean: bool) -> str:
    if is_mean:
        return n_(
            "{count} active dial of {unit} has a mean of {mean}.",
            "{count} active dials of {unit} have a mean of {mean}.",
            count,
            unit=unit,
            mean=volts(total),
        )
    return n_(
        "{count} active dial of {unit} comes to {sum}.",
        "{count} active dials of {unit} come to {sum}.",
        count,
        unit=unit,
        sum=volts(total),
    )


def _comparison(read: ConsoleSnapshot, machine: HasPlugboard, r_unit: int) -> str:
    threshold = machine.config.response.threshold_v
    if machine.code == "strongest":
        rival = float(np.delete(read.nets, r_unit).max()) + threshold
        if machine.config.response.rule == "mean":
            return _("The strongest other R-unit has {mean}, and the greatest mean wins.", mean=volts(rival))
        return _("The strongest other R-unit has {sum}, and the greatest sum wins.", sum=volts(rival))
    if read.lamps[r_unit] < 0:
        return _("The threshold is {value}, so its lamp is undecided.", value=volts(threshold))
    return _("The threshold is {value}, so its lamp shows {lamp}.", value=volts(threshold), lamp=read.lamps[r_unit])


def _correction(machine: HasPlugboard, order: int) -> str:
    config = machine.config
    if not order:
        return _("Under this procedure, no motor turns.")
    if config.trainer.system != "alpha":
        return _("The correction is shared among the dials by the {system} system.", system=config.trainer.system)
    if config.photocells.grey:
        return _("Each dial is sent {step} times its input.", step=volts(order * config.pulse_v))
    return _("Each active dial is sent {step}.", step=volts(order * config.pulse_v))


def _outcome(machine: HasPlugboard, ordered: float, before: float, after: float) -> str:
    """The figures are rounded first, so that they add up as they are shown."""
    if machine.config.trainer.system != "alpha" or machine.config.trainer.hold > 1:
        if machine.config.response.rule == "mean":
            return _("The same dials now have a mean of {mean}.", mean=volts(after))
        return _("The same dials now come to {sum}.", sum=volts(after))

    def lost_at(places: int) -> float:
        return round(round(after, places) - round(before, places) - round(ordered, places), places)

    places = max(2, places_for(max(abs(before), abs(ordered), abs(after))))
    is_exact = not round(after - before - ordered, places)
    if is_exact:  # rounding must not pass for a flaw, so more places are shown if those add up
        places = next((more for more in range(places, MAX_PLACES) if not lost_at(more)), places)
    shown = partial(volts, places=places)
    figures = {"before": shown(before), "ordered": shown(ordered), "after": shown(after)}
    if is_exact or not lost_at(places):
        return _("{before} and {ordered} make {after}.", **figures)
    return _(
        "{before} and {ordered}, with {lost} from backlash, stuck dials or other flaws, make {after}.",
        lost=shown(lost_at(places)),
        **figures,
    )


def _dials(pen: Pen, rect: Rect, name: str, values: np.ndarray, scale: float, result: str) -> None:
    label, middle, end = pen.columns(rect, 110, Fill(), 230)
    pen.text(name, label, 21, DIM, "engraved")
    pen.text(result, end, 32, TEXT, "bold", RIGHT)
    for value, place in zip(values, pen.columns(middle, *[Fill()] * len(values)), strict=True):
        knob, figure = pen.rows(place, Fill(), 36)
        step = round(float(np.clip(value / scale, -1, 1)) * sprites.DIAL_STEPS)
        pen.put(sprites.dial(min(inside(knob).width, pen.px(104)), step, 3), knob.center)
        pen.text(volts(value, ""), figure, 27, TEXT, align=CENTRE)
