"""Looking inside: what a part is connected to, what it is doing for this card, and how it can be broken."""

from typing import NamedTuple

import numpy as np

from mark1.console.control import wiring
from mark1.console.control.console_state import Console, Control, Focus
from mark1.console.control.dials_and_playback import turn_dial
from mark1.console.language import _, localised, n_, number
from mark1.console.model.narration import volts
from mark1.console.model.snapshot import ConsoleSnapshot, with_shown_names
from mark1.hardware import source_sets
from mark1.hardware.capabilities import HasPlugboard
from mark1.hardware.engine.weight_maps import meanings

_NONE = np.zeros(0, np.intp)
_MAX_MARKED = 200


class Findings(NamedTuple):
    title: str
    text: str
    wires: np.ndarray = _NONE  # places in the plugboard's arrays, taken flat
    units: np.ndarray = _NONE
    controls: tuple[Control, ...] = ()


def findings(console: Console) -> Findings | None:
    focus = console.focus
    snapshot = console.snapshot
    if not (focus and console.permits("inspect")):
        return None
    if not (machine := snapshot.machine):
        return _later_part(snapshot, focus)
    there = {"cell": snapshot.cells.size, "unit": machine.devices.size, "wire": machine.plugboard.cells.size}
    if focus.number >= there.get(focus.kind, machine.r_units) or focus.bank >= machine.r_units:
        return None  # the machine has changed under the pointer
    return {"cell": _cell, "unit": _unit, "wire": _wire, "response": _response}[focus.kind](snapshot, machine, focus)


def _breaking(label: str, tip: str, part: str, index: int, already: object) -> Control:
    def action(console: Console) -> None:
        console.do(damage={"part": part, "indices": [int(index)]})

    return Control(label, " ".join([tip, _("Undo mends it.")]), action, "damage", enabled=lambda console: not already)


def _turning(label: str, way: int, focus: Focus, stuck: object) -> Control:
    def action(console: Console) -> None:
        assert console.snapshot.machine
        turn_dial(console, focus)(way * (console.snapshot.machine.config.pulse_v or 0.05))

    return Control(
        label, _("Turn it by hand, as far as one pulse would."), action, "turn", enabled=lambda console: not stuck
    )


def _place(snapshot: ConsoleSnapshot, cell: int) -> dict[str, int]:
    row, column = divmod(cell, snapshot.cells.shape[1])
    return {"row": row + 1, "column": column + 1}


def _cell_title(snapshot: ConsoleSnapshot, cell: int) -> str:
    return _("Photocell at row {row}, column {column}", **_place(snapshot, cell))


def _cell_controls(snapshot: ConsoleSnapshot, cell: int) -> tuple[Control, ...]:
    faults = snapshot.faults
    if "dead_cells" not in faults:
        return ()
    tip = _("Light or darken it by hand, without the camera.")
    return (
        Control(_("Switch it"), tip, lambda console: wiring.switch_cell(console, cell), "wire"),
        _breaking(
            _("Kill photocell"), _("It will never respond again."), "dead_cells", cell, faults["dead_cells"][cell]
        ),
        _breaking(
            _("Stick it on"), _("It will always read full light."), "stuck_cells", cell, faults["stuck_cells"][cell]
        ),
    )


def _cell(snapshot: ConsoleSnapshot, machine: HasPlugboard, focus: Focus) -> Findings:
    cell = focus.number
    board = machine.plugboard
    wires = np.flatnonzero((board.cells == cell) & ~board.broken)
    excited = int(np.count_nonzero(board.signs.ravel()[wires] > 0))
    state = _("It is lit.") if snapshot.signals.ravel()[cell] else _("It is dark.")
    if machine.photocells.dead[cell]:
        state = _("It is dead.")
    feeds = n_(
        "It excites (+) {count} A-unit and inhibits (−) {others}.",
        "It excites (+) {count} A-units and inhibits (−) {others}.",
        excited,
        others=number(len(wires) - excited),
    )
    units = wires // board.cells.shape[1]
    return Findings(_cell_title(snapshot, cell), f"{state} {feeds}", wires, units, _cell_controls(snapshot, cell))


def _unit(snapshot: ConsoleSnapshot, machine: HasPlugboard, focus: Focus) -> Findings:
    unit = focus.number
    config = machine.config
    bank = snapshot.banks[focus.bank]
    dial = source_sets.bank_of(config, focus.bank) * machine.devices.size + unit
    stuck = machine.devices.stuck.ravel()[dial]
    value = volts(float(bank.values[bank.units == unit].sum()))
    stands = _("Its dial is stuck at {value}.", value=value) if stuck else _("Its dial stands at {value}.", value=value)
    dial_controls = (
        _turning(_("Turn down"), -1, focus, stuck),
        _turning(_("Turn up"), 1, focus, stuck),
        _breaking(_("Stick dial"), _("Its motor will never move it again."), "dials", dial, stuck),
    )
    if unit >= config.units:
        text = " ".join([_("It counts for every card."), stands])
        return Findings(_("The bias of {unit}", unit=bank.title), text, _NONE, np.array([unit]), dial_controls)
    live = machine.plugboard.live[unit]
    wires = unit * len(live) + np.flatnonzero(live)
    controls = (
        *dial_controls,
        _breaking(_("Pull a wire"), _("Pull out one of its wires."), "wires", int(wires[:1].sum()), not len(wires)),
        _breaking(_("Remove unit"), _("It will never fire again."), "units", unit, machine.removed[unit]),
    )
    title = _("A-unit {number}, feeding {unit}", number=unit, unit=bank.title)
    if config.plugboard.wiring == "identity":
        title = _("Weight w{number} of {unit}", number=unit + 1, unit=bank.title)
    return Findings(title, f"{_unit_input(snapshot, machine, unit)} {stands}", wires, np.array([unit]), controls)


def _unit_input(snapshot: ConsoleSnapshot, machine: HasPlugboard, unit: int) -> str:
    carried = machine.plugboard.live[unit] * snapshot.signals.ravel()[machine.plugboard.cells[unit]]
    if machine.config.photocells.grey:
        return _("Its photocell reads {level}.", level=localised(f"{carried.sum():.2f}"))
    state = _("It fires.") if snapshot.active[unit] else _("It is quiet.")
    if machine.removed[unit]:
        state = _("It has been removed.")
    sums = _(
        "Lit wires: {plus} (+) less {minus} (−), against a threshold of {threshold}.",
        plus=np.count_nonzero(carried > 0),
        minus=np.count_nonzero(carried < 0),
        threshold=machine.pipeline.association.thresholds[unit],
    )
    return f"{sums} {state}"


def _wire(snapshot: ConsoleSnapshot, machine: HasPlugboard, focus: Focus) -> Findings:
    wire = focus.number
    cell, sign, broken = (array.ravel()[wire] for array in machine.plugboard)
    unit = wire // machine.plugboard.cells.shape[1]
    state = _("It carries a signal.") if snapshot.signals.ravel()[cell] else _("It is idle.")
    if broken:
        state = _("It has been pulled out.")
    path = _(
        "From the photocell at row {row}, column {column} to A-unit {number}.", number=unit, **_place(snapshot, cell)
    )
    title = _("An excitatory (+) wire") if sign > 0 else _("An inhibitory (−) wire")
    pull = _breaking(_("Pull it out"), _("It will carry nothing."), "wires", wire, broken)
    return Findings(title, f"{path} {state}", _NONE if broken else np.array([wire]), np.array([unit]), (pull,))


def _response(snapshot: ConsoleSnapshot, machine: HasPlugboard, focus: Focus) -> Findings:
    r_unit = focus.number
    threshold = machine.config.response.threshold_v
    bank = snapshot.banks[r_unit]
    on, off = meanings(with_shown_names(machine), r_unit)
    shares = bank.values * bank.activity * (-1 if snapshot.lamps[r_unit] == 0 else 1)
    carriers = np.argsort(-shares)[: min(np.count_nonzero(shares > 0), _MAX_MARKED)]
    sentences = [
        _("It should show 1 for {on} and 0 for {off}.", on=on, off=off)
        if off
        else _("It should show 1 for {on}.", on=on)
    ]
    if snapshot.answered:
        total = volts(snapshot.nets[r_unit] + threshold)
        if machine.config.response.rule == "mean":
            figures = {"mean": total, "threshold": volts(threshold)}
            sentences.append(
                _("Its active dials have a mean of {mean}, against a threshold of {threshold}.", **figures)
            )
        else:
            figures = {"sum": total, "threshold": volts(threshold)}
            sentences.append(_("Its active dials come to {sum}, against a threshold of {threshold}.", **figures))
        sentences.append(_("The ringed ones carried this answer."))
    return Findings(_("R-unit {number}", number=r_unit + 1), " ".join(sentences), _NONE, bank.units[carriers])


def _later_part(snapshot: ConsoleSnapshot, focus: Focus) -> Findings | None:
    if focus.kind == "cell" and focus.number < snapshot.cells.size:
        text = _("It reads {level} of full light.", level=localised(f"{snapshot.cells.ravel()[focus.number]:.2f}"))
        return Findings(_cell_title(snapshot, focus.number), text, controls=_cell_controls(snapshot, focus.number))
    if focus.kind != "unit" or focus.bank >= len(snapshot.banks):
        return None
    bank = snapshot.banks[focus.bank]
    if focus.number >= len(bank.values):
        return None
    unit, source = divmod(focus.number, bank.columns)
    text = _(
        "Its weight from input {number} is {weight}. Its activity is {level}.",
        number=source + 1,
        weight=volts(bank.values[focus.number], ""),
        level=localised(f"{bank.activity[focus.number]:.2f}"),
    )
    return Findings(_("{layer}, unit {number}", layer=bank.title, number=unit + 1), text)
