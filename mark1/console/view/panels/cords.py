"""The plugboard close up, for wiring by hand: photocells on the left, and a few A-units on the right."""

import math
from functools import partial

import numpy as np
from pygame import Rect

from mark1.console.control import wiring
from mark1.console.control.console_state import Console, Control
from mark1.console.language import N_, _
from mark1.console.model.narration import volts
from mark1.console.view import sprites
from mark1.console.view.panels.parts import Field, titled
from mark1.console.view.pen import CENTRE, FINGER, Drag, Fill, Pen, Pixel, Spot
from mark1.console.view.theme import AMBER, BLUE, DIM, RULE, TEXT, WELL, mix
from mark1.hardware.capabilities import HasPlugboard

UNITS_SHOWN = 6
_MAX_CORDS = 60  # of one unit


def _cord(name: str, label: str, tip: str) -> Control:
    return Control(label, tip, lambda c: setattr(c, "cord", name), "wire", is_active=lambda c: c.cord == name)


CORDS = (
    _cord("excitatory", N_("+ Excite"), N_("New cords count toward a unit’s threshold.")),
    _cord("inhibitory", N_("− Inhibit"), N_("New cords count against it.")),
    _cord("pull", N_("Pull out"), N_("Drag from a photocell to a unit to pull that cord out.")),
)


def draw(pen: Pen, rect: Rect) -> None:
    console = pen.console
    machine = pen.snapshot.machine
    assert machine
    opening, foot = pen.rows(titled(pen, rect, "cords", N_("Wiring by hand"), pale=False), Fill(), FINGER, gap=8)
    pen.box(opening, WELL, 10)
    left, right = pen.columns(pen.inset(opening, 16, 8), Fill(5), Fill(2), Fill(5))[::2]
    cells = Field.filling(left, pen.snapshot.cells.size, pen.snapshot.cells.shape[1], pen.px(110))
    console.wired_unit = min(console.wired_unit, machine.config.units - 1)
    first = console.wired_unit - console.wired_unit % UNITS_SHOWN
    units = range(first, min(first + UNITS_SHOWN, machine.config.units))
    rows = dict(zip(units, pen.rows(right, *[Fill()] * UNITS_SHOWN, gap=4), strict=False))

    def cell_at(pixel: Pixel) -> int | None:
        return cells.at(pixel) if cells.rect.collidepoint(pixel) else None

    def grab(start: Pixel) -> Drag | None:
        return None if cell_at(start) is None else lambda pixel: setattr(console, "loose_cord", (start, pixel))

    def drop(start: Pixel, end: Pixel) -> None:
        cell = cell_at(start)
        unit = next((unit for unit, row in rows.items() if row.inflate(pen.px(60), pen.px(4)).collidepoint(end)), None)
        if cell is None:
            return
        if unit is not None:
            wiring.plug(console, cell, unit)
        elif cell_at(end) == cell:
            wiring.switch_cell(console, cell)
        else:
            wiring.move_cord(console, cell, cell_at(end))

    if console.permits("wire"):
        pen.spots.append(Spot(opening, grab=grab, drop=drop))
    pen.places |= {"cord cells": cells.rect} | {f"cord unit {unit}": row for unit, row in rows.items()}
    _cells(pen, cells)
    for unit, row in rows.items():
        _cords(pen, machine, cells, unit, row)
    for unit, row in rows.items():
        _unit(pen, machine, unit, row)
    if console.loose_cord:
        pen.line(console.loose_cord, {"excitatory": AMBER, "inhibitory": BLUE}.get(console.cord, TEXT), 4)
    _tools(pen, foot, machine)


def _cells(pen: Pen, cells: Field) -> None:
    side = max(2, int(cells.pitch * 0.8))
    lit = (pen.snapshot.light.ravel() > 127).tolist()
    bulbs = [sprites.lamp(side, level, side > 20) for level in (0, sprites.LAMP_STEPS)]
    pen.surface.fblits([(bulbs[on], corner) for on, corner in zip(lit, cells.corners(side), strict=True)])
    for part, mark in ("dead_cells", sprites.broken), ("stuck_cells", sprites.stuck):
        for centre in cells.centres(np.flatnonzero(pen.snapshot.faults.get(part, ()))):
            pen.put(mark(side), centre)


def _cords(pen: Pen, machine: HasPlugboard, cells: Field, unit: int, row: Rect) -> None:
    signs = machine.plugboard.signs[unit]
    is_chosen = unit == pen.console.wired_unit
    along = np.linspace(0, 1, 40)[:, None]
    for place in np.flatnonzero(signs)[:_MAX_CORDS]:
        start = cells.centres(np.array(machine.plugboard.cells[unit, place]))
        curve = start + (np.array(row.midleft) - start) * along + along * (1 - along) * (0, pen.px(110))
        if machine.plugboard.broken[unit, place]:
            pen.line(curve, RULE, 2, signs[place] < 0)
            pen.put(sprites.broken(pen.px(18)), curve[len(curve) * 3 // 4])
            continue
        colour = AMBER if signs[place] > 0 else BLUE
        pen.line(curve, colour if is_chosen else mix(WELL, colour, 0.6), 3.5 if is_chosen else 2, signs[place] < 0)
        if is_chosen:
            pen.put(sprites.badge(min(pen.px(26), max(6, int(cells.pitch))), int(signs[place])), start)


def _unit(pen: Pen, machine: HasPlugboard, unit: int, row: Rect) -> None:
    pen.box(row, mix(WELL, TEXT, 0.06), 8, edge=AMBER if unit == pen.console.wired_unit else RULE)
    lamp, name, less, threshold, more, weight = pen.columns(
        pen.inset(row, 4), 48, Fill(3), FINGER, Fill(4), FINGER, Fill(3), gap=4
    )
    choose = Control(
        f"A{unit}", N_("Choose this unit, to move or pull its cords."), partial(_choose, unit=unit), "wire"
    )
    pen.offer(name.union(lamp), choose)
    pen.put(
        sprites.lamp(min(lamp.height, pen.px(40)), sprites.LAMP_STEPS * int(pen.snapshot.active[unit]), True),
        lamp.center,
    )
    if machine.removed[unit]:
        pen.put(sprites.broken(min(lamp.height, pen.px(40))), lamp.center)
    pen.text(_("A-unit {number}", number=unit), name, 18, TEXT, "bold")
    value = int(machine.pipeline.association.thresholds[unit])
    pen.text(_("threshold {value}", value=value), threshold, 18, TEXT, align=CENTRE)
    for place, by, icon, tip in (
        (less, -1, "minus", N_("Lower its threshold.")),
        (more, 1, "plus", N_("Raise its threshold.")),
    ):
        action = partial(wiring.change_threshold, unit=unit, by=by)
        pen.button(place, Control(f"A{unit} {icon}", tip, action, "wire", icon=icon), label="")
    values = [bank.values[bank.units == unit] for bank in pen.snapshot.banks]
    pen.text(volts(float(np.concatenate(values)[0])), weight, 18, DIM, align=CENTRE)
    if machine.devices.stuck[0, unit]:  # the dial whose value is shown
        pen.put(sprites.stuck(pen.px(18)), (weight.right - pen.px(9), weight.centery))


def _choose(console: Console, unit: int) -> None:
    console.wired_unit = unit


def _tools(pen: Pen, rect: Rect, machine: HasPlugboard) -> None:
    *cords, hint, before, after = pen.columns(rect, 150, 150, 150, Fill(), 130, 130, gap=8)
    for control, place in zip(CORDS, cords, strict=True):
        pen.button(place, control, 18)
    if not pen.bare:
        words = _("Drag from a photocell to a unit. Tap a photocell to switch it.")
        pen.text(words, pen.inset(hint, 8, 0), 17, pen.theme.dim)
    if machine.config.units > UNITS_SHOWN:
        page = pen.console.wired_unit // UNITS_SHOWN
        pages = math.ceil(machine.config.units / UNITS_SHOWN)
        for place, label, by in (before, N_("Back"), -1), (after, N_("More"), 1):
            action = partial(_choose, unit=(page + by) % pages * UNITS_SHOWN)
            pen.button(place, Control(label, N_("Show other A-units."), action, "wire"), 18)
