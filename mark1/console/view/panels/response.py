"""The response panel: a meter, a row for each R-unit, and the answer that their lamps spell."""

import numpy as np
from pygame import Rect

from mark1.console.control.console_state import Focus
from mark1.console.language import _, class_name
from mark1.console.model.narration import volts
from mark1.console.view import sprites
from mark1.console.view.panels.parts import meter, recess, titled
from mark1.console.view.pen import CENTRE, Fill, Pen, Spot
from mark1.console.view.theme import AMBER, BLACK, BLUE, DIM, ENAMEL, GLOW, INK, PAPER, PENCIL, RIGHT, WRONG, mix

_MAX_ROWS = 32
_LAMP_DIGITS = {0: "0", 1: "1", -1: "?"}


def draw(pen: Pen, rect: Rect) -> None:
    snapshot = pen.snapshot
    body = titled(pen, rect, "response", _("R-units") if snapshot.machine else _("Outputs"))
    if body.width > 1.3 * body.height:
        gauge, lamps, window = pen.columns(body, Fill(), Fill(), Fill(), gap=24)
    elif body.width > 0.7 * body.height:
        top, lamps = pen.rows(body, Fill(2), Fill(3), gap=8)
        gauge, window = pen.columns(top, Fill(), Fill(), gap=8)
    else:
        gauge, lamps, window = pen.rows(body, Fill(160), Fill(236), Fill(112), gap=8)
    nets = np.nan_to_num(snapshot.nets) * snapshot.answered
    min_scale = 30 * snapshot.machine.config.pulse_v if snapshot.machine else 1
    scale = max(min_scale, float(abs(nets).max(initial=1e-9)))
    chosen = pen.console.r_unit
    net = float(nets[chosen]) if len(nets) else 0
    meter(pen, gauge, net / scale, volts(net, " V" if snapshot.machine else ""), centred=True)
    min_rows = min(8, snapshot.machine.config.response.units) if snapshot.machine else 4
    count = min(max(len(nets), min_rows), _MAX_ROWS)
    for r, row in enumerate(pen.grid(lamps, count, 12 if count <= 12 else 3.2, 2)):
        if r < len(nets):
            is_marked = r == chosen and len(nets) > 1 and snapshot.answered
            _row(pen, row, r, float(nets[r]) / scale, is_marked)
        elif snapshot.machine:
            _row(pen, row, r, share=None, chosen=False)
    _answer(pen, window)


def _row(pen: Pen, rect: Rect, r: int, share: float | None, chosen: bool) -> None:
    """`share` is None for an R-unit that these classes do not need."""
    snapshot = pen.snapshot
    high = min(rect.height / pen.unit, 40)
    if chosen:
        pen.box(rect, mix(ENAMEL, PAPER, 0.75), 6)
    classes = [] if snapshot.in_binary_code else list(map(class_name, pen.console.session.classes))
    name = classes[r : r + 1]
    wide = rect.width > pen.px(150)
    names = min(max(42 if wide else 22, 11 * max(map(len, classes), default=0)), rect.width / pen.unit * 0.42)
    label, bulb, digit, bar = pen.columns(pen.inset(rect, 3, 0), names, high, 14, Fill(), gap=3)
    size = min(17, high * 0.75)
    pen.text(name[0] if name else f"R{r + 1}", label, size, INK, "sans" if share is None else "bold")
    lamp = int(snapshot.lamps[r]) if share is not None and snapshot.answered else None
    level = {1: sprites.LAMP_STEPS, -1: sprites.LAMP_STEPS // 4}.get(lamp or 0, 0)
    pen.put(sprites.lamp(pen.px(high * 0.95), level, True), bulb.center)
    if share is not None:
        pen.spots.append(Spot(rect, part=lambda pixel: Focus("response", r)))
    if bar.width < pen.px(20):
        return
    pen.text("" if lamp is None else _LAMP_DIGITS[lamp], digit, size, INK, "bold", CENTRE)
    slot = Rect(0, 0, bar.width, pen.px(min(10, high / 2))).move_to(center=bar.center)
    pen.box(slot, mix(ENAMEL, INK, 0.12) if share is None else INK, 5)
    if share is not None:
        length = round(share * (slot.width / 2 - pen.px(3)))
        reading = Rect(slot.centerx + min(length, 0), slot.y, abs(length), slot.height).inflate(0, -2 * pen.px(2))
        pen.box(reading, AMBER if share > 0 else BLUE, 2)
        pen.box(Rect(0, 0, pen.px(1.5), slot.height + pen.px(6)).move_to(center=slot.center), PENCIL)


def _answer(pen: Pen, rect: Rect) -> None:
    snapshot = pen.snapshot
    recess(pen, rect, BLACK)
    said, verdict = pen.rows(pen.inset(rect, 10, 6), Fill(), 24)
    if pen.console.player.is_out_of_frame:
        pen.text(_("I see nothing"), said, 22, GLOW, "bold", CENTRE)
    if not snapshot.answered:
        return
    answer = "?" if snapshot.answer is None else class_name(snapshot.answer)
    size = min(said.height / pen.unit / 1.15, 1.5 * said.width / pen.unit / len(answer))
    pen.text(answer, said, size, GLOW, "bold", CENTRE)
    if snapshot.label is None:
        pen.text(_("is its answer") if snapshot.answer else _("no answer"), verdict, 17, DIM, align=CENTRE)
        return
    right = snapshot.answer == snapshot.label
    words, colour = (_("correct"), RIGHT) if right else (_("it was “{label}”", label=class_name(snapshot.label)), WRONG)
    _unused, mark, label, _unused = pen.columns(
        verdict, Fill(), 24, min(pen.width(words, 18), verdict.width / pen.unit - 26), Fill()
    )
    pen.put(sprites.icon("right" if right else "cross", pen.px(18), colour, 0.15), mark.center)
    pen.text(words, label, 18, colour)
