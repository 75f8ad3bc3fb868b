"""The open rack of dials. A knob is lit while its A-unit fires, and marked with an arrow while its motor runs."""

import numpy as np
from pygame import Rect

from mark1.console.control import dials_and_playback
from mark1.console.control.console_state import Focus
from mark1.console.language import _, class_name, n_
from mark1.console.model.narration import volts
from mark1.console.model.snapshot import Bank, ConsoleSnapshot
from mark1.console.view import sprites
from mark1.console.view.panels.parts import Field, recess, titled
from mark1.console.view.pen import CENTRE, RIGHT, Drag, Fill, Pen, Pixel, Spot
from mark1.console.view.theme import DIM, GLOW, INK, PENCIL, TEXT, mix
from mark1.hardware.engine.weight_maps import meanings

_MAX_DIALS = 70_000  # shown at once; beyond that, only the chosen R-unit's
_MAX_SPECKS = 250_000  # of one bank
_MAX_BANKS = 32
_MIN_DIAL = 7  # pixels; a smaller one is a speck of colour
_SHELF = (38, 41, 46)
REMOVED_SPECK = (120, 24, 24)  # a speck has no room for a cross
_RANGES = np.outer(10.0 ** np.arange(-3, 13), (1, 1.5, 2, 3, 5, 7)).ravel()


def full_turn(snapshot: ConsoleSnapshot, banks: list[Bank]) -> float:
    """The round value that a full turn stands for. Learning uses so little of a dial's range that it would not show."""
    minimum = 3 * snapshot.machine.config.pulse_v if snapshot.machine else 0.5
    largest = max([minimum, *(float(np.abs(np.nan_to_num(bank.values)).max(initial=0)) for bank in banks)])
    return float(_RANGES[np.searchsorted(_RANGES[:-1], 0.75 * largest)])


def draw(pen: Pen, rect: Rect) -> None:
    snapshot = pen.snapshot
    console = pen.console
    banks = dict(enumerate(snapshot.banks[:_MAX_BANKS]))
    if snapshot.machine and len(banks) > 1 and sum(len(bank.values) for bank in banks.values()) > _MAX_DIALS:
        banks = {console.r_unit: snapshot.banks[console.r_unit]}
    opening, legend = pen.rows(titled(pen, rect, "rack", _title(snapshot)), Fill(), 20, gap=6)
    recess(pen, opening)
    shown = list(banks.values())
    scale = full_turn(snapshot, shown)
    rooms = _rooms(pen, pen.inset(opening, 7), shown)
    fields = {n: _bank(pen, room, banks[n], n, scale) for n, room in zip(banks, rooms, strict=True)}
    _legend(pen, legend, scale)

    def part(pixel: Pixel) -> Focus | None:
        places = ((number, field.at(pixel)) for number, field in fields.items())
        return next((Focus("unit", int(banks[n].units[at]), n) for n, at in places if at is not None), None)

    def grab(start: Pixel) -> Drag | None:
        """Dragging up or to the right turns a dial clockwise."""
        focus = part(start)
        if not (snapshot.machine and console.permits("turn") and focus):
            return None
        turn = dials_and_playback.turn_dial(console, focus)
        moved = False

        def drag(pixel: Pixel) -> None:
            nonlocal moved
            travel = (pixel[0] - start[0] + start[1] - pixel[1]) / pen.unit
            moved = moved or abs(travel) > 12  # a finger that only taps is never quite still
            if moved:
                turn(scale * travel / 150)

        return drag

    pen.spots.append(Spot(opening, part=part, grab=grab))


def _title(snapshot: ConsoleSnapshot) -> str:
    if not snapshot.machine:
        return _("Weights, layer by layer")
    config = snapshot.machine.config
    if config.plugboard.wiring == "identity":
        return _("A dial for each cell")
    return n_("{count} A-unit and its dial", "{count} A-units and their dials", config.units)


def draw_dials(pen: Pen, rect: Rect) -> None:
    """Only the dials, with no words, for a visitor."""
    banks = pen.snapshot.banks[:8]
    recess(pen, rect)
    scale = full_turn(pen.snapshot, banks)
    for number, (bank, room) in enumerate(zip(banks, _rooms(pen, pen.inset(rect, 10), banks), strict=True)):
        field = Field.filling(room, min(len(bank.values), _MAX_SPECKS), bank.columns, pen.px(60))
        (_dials if field.pitch >= _MIN_DIAL else _specks)(pen, field, bank, scale)
        _marks(pen, field, bank, number)


def _rooms(pen: Pen, rect: Rect, banks: list[Bank]) -> list[Rect]:
    """A few banks lie one under another, as shelves. Many, or those shaped like the retina, go side by side."""
    if pen.snapshot.machine and not banks[0].columns and len(banks) <= 8:
        shelves = pen.rows(rect, *[Fill()] * len(banks), gap=6)
        return [Rect(shelf.topleft, shelves[0].size) for shelf in shelves]  # a pixel's difference can change the rows
    if pen.snapshot.machine or not 0 < len(banks) <= 3:
        return pen.grid(rect, len(banks), 0.9, 8)
    return pen.rows(rect, *(Fill(min(len(bank.values) / bank.columns, 12) + 0.5) for bank in banks), gap=8)


def _bank(pen: Pen, room: Rect, bank: Bank, number: int, scale: float) -> Field:
    machine = pen.snapshot.machine
    count = min(len(bank.values), _MAX_SPECKS)
    title = class_name(meanings(machine, number)[0]) if machine and not pen.snapshot.in_binary_code else bank.title
    if machine and len(pen.snapshot.banks) > 1 and len(title) < 3 and room.width > 2 * room.height:
        label, room = pen.columns(room, 30, Fill())
        pen.text(title, label, 15, DIM, "bold")
    elif len(pen.snapshot.banks) > 1 or not machine:
        label, room = pen.rows(room, 21, Fill())
        pen.text(title, label, 16, DIM, "bold", CENTRE)
    if not machine:
        room, _unused = pen.columns(room, Fill(), 26)
    field = Field.filling(room, count, bank.columns, pen.px(110))
    if field.pitch >= _MIN_DIAL:
        _dials(pen, field, bank, scale)
    else:
        field = field if machine else field._replace(rect=room)
        _specks(pen, field, bank, scale)
    if not machine:
        _activity(pen, field, bank)
    _marks(pen, field, bank, number)
    return field


def _activity(pen: Pen, field: Field, bank: Bank) -> None:
    """At the end of each row of a later network, that unit's lamp."""
    levels = np.nan_to_num(bank.activity[: field.count_ : field.columns])
    pitch = field.rect.height / field.rows
    strip = Rect(field.rect.right + pen.px(5), field.rect.y, pen.px(20), field.rect.height)
    if pitch < pen.px(9):
        pen.picture(levels[:, None, None] * GLOW, strip)
        return
    for row, level in enumerate(np.rint(levels * sprites.LAMP_STEPS).astype(int).tolist()):
        pen.put(sprites.lamp(min(int(pitch), strip.width), level), (strip.centerx, strip.y + (row + 0.5) * pitch))


def _dials(pen: Pen, field: Field, bank: Bank, scale: float) -> None:
    side = int(field.pitch * 0.97)
    shows_values = field.pitch >= pen.px(64)
    if shows_values:
        side = int(side * 0.8)
        for unit, value, centre in zip(bank.units, bank.values, field.centres(np.arange(field.count_)), strict=False):
            label = volts(value, "")
            if pen.snapshot.machine and unit >= pen.snapshot.machine.config.units:
                label = _("bias {value}", value=label)
            place = Rect(0, 0, field.pitch, field.pitch * 0.24).move_to(center=np.add(centre, (0, 0.41 * field.pitch)))
            pen.text(label, place, field.pitch / pen.unit / 5, TEXT, align=CENTRE)
    elif side > 11:
        for row in range(field.rows + 1):
            y = field.rect.y + round(row * field.rect.height / field.rows)
            pen.box(Rect(field.rect.x, y - 1, field.rect.width, pen.px(1)), _SHELF)
    if not bank.columns:
        for column in range(8, field.columns, 8):
            x = field.rect.x + round(column * field.pitch)
            pen.box(Rect(x - 1, field.rect.y, pen.px(1), field.rect.height), mix(_SHELF, DIM, 0.25))
    steps = np.rint(np.nan_to_num(bank.values / scale).clip(-1, 1) * sprites.DIAL_STEPS).astype(int)
    lights = np.rint(np.nan_to_num(bank.activity).clip(0, 1) * 3.0).astype(int)
    corners = field.corners(side)
    pen.surface.fblits(list(zip(sprites.dials(side, steps, lights), corners, strict=False)))
    for way in -1, 1:
        motor = sprites.motor(side, way)
        pen.surface.fblits([(motor, corners[at]) for at in np.flatnonzero(bank.motion == way).tolist()])


def _specks(pen: Pen, field: Field, bank: Bank, scale: float) -> None:
    values = np.nan_to_num(bank.values[: field.count_] / scale).clip(-1, 1)
    firing = (bank.activity[: field.count_] > 0.5) & bool(pen.snapshot.machine)
    shades = np.full(field.rows * field.columns, 127)
    shades[: field.count_] = 127.5 + 127 * values + 255 * firing
    levels = np.linspace(-1, 1, 255)
    quiet = sprites.signed(np.sign(levels) * abs(levels) ** 0.5, _SHELF)
    palette = np.vstack([quiet, 0.4 * quiet + 0.6 * np.array(TEXT), REMOVED_SPECK]).astype(np.uint8)
    if pen.snapshot.machine:
        removed = np.flatnonzero(pen.snapshot.machine.removed)
        if len(removed):
            shades[np.flatnonzero(np.isin(bank.units[: field.count_], removed))] = len(palette) - 1
    pen.picture(palette.take(shades, axis=0).reshape(field.rows, field.columns, 3), field.rect)


def _marks(pen: Pen, field: Field, bank: Bank, number: int) -> None:
    """Crosses on what is broken, and rings on what is being pointed at."""
    machine = pen.snapshot.machine
    focus = pen.console.focus
    side = max(int(field.pitch), 6)
    units = bank.units[: field.count_]
    if machine and field.pitch >= _MIN_DIAL:
        removed = np.append(machine.removed, np.zeros(machine.devices.size - len(machine.removed), bool))
        stuck = machine.devices.stuck[number * machine.config.shared]
        for centre in field.centres(np.flatnonzero(removed[units])):
            pen.put(sprites.broken(side), centre)
        for centre in field.centres(np.flatnonzero(stuck[units])):
            pen.put(sprites.stuck(side), centre)
    if pen.findings and focus:
        own = {"unit": focus.bank, "response": focus.number}.get(focus.kind, number) == number
        if machine:
            marked = np.isin(units, pen.findings.units) & own
        else:
            marked = (units == focus.number) & (own and focus.kind == "unit")
        halo = sprites.ring(round(side * (1.5 if focus.kind == "unit" else 1.12)), TEXT, 0.16)
        for centre in field.centres(np.flatnonzero(marked)[:1000]):
            pen.put(halo, centre)


def _legend(pen: Pen, rect: Rect, scale: float) -> None:
    unit = " V" if pen.snapshot.machine else ""
    keys = ((-1, 0, volts(-scale, unit)), (1, 0, volts(scale, unit)), (0, 3, _("firing") if unit else _("active")))
    sizes = [size for *_unused, words in keys for size in (26, pen.width(words, 16) + 12)]
    *places, rest = pen.columns(rect, *sizes, Fill(), gap=3)
    for (way, lit, words), sample, label in zip(keys, places[::2], places[1::2], strict=True):
        pen.put(sprites.disc(pen.px(23), INK), sample.center)
        pen.put(sprites.dial(pen.px(21), way * sprites.DIAL_STEPS, lit), sample.center)
        pen.text(words, label, 16, PENCIL)
    if pen.snapshot.machine and pen.console.permits("turn") and not pen.bare and rest.width > pen.px(180):
        pen.text(_("drag one to turn it"), rest, 16, PENCIL, align=RIGHT)
