"""Looking inside: what a part is connected to, what it is doing for this card, and how it can be broken."""

from typing import NamedTuple

import numpy as np

from mark1.console.control import wiring
from mark1.console.control.actions import turn_dial
from mark1.console.control.console import Console, Control, Focus
from mark1.console.model.narration import volts
from mark1.console.model.snapshot import ConsoleSnapshot
from mark1.console.model.weight_maps import meanings
from mark1.hardware.abilities import HasPlugboard
from mark1.wording import counted

_NONE = np.zeros(0, np.intp)
_MAX_MARKED = 200


class Findings(NamedTuple):
    title: str
    text: str
    wires: np.ndarray = _NONE  # places in the plugboard's arrays, taken flat
    units: np.ndarray = _NONE
    controls: tuple[Control, ...] = ()


def findings(console: Console) -> Findings | None:
    focus, snapshot = console.focus, console.snapshot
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

    return Control(label, f"{tip} Undo mends it.", action, "damage", able=lambda console: not already)


def _turning(label: str, way: int, focus: Focus, stuck: object) -> Control:
    def action(console: Console) -> None:
        assert console.snapshot.machine
        turn_dial(console, focus)(way * (console.snapshot.machine.config.pulse_v or 0.05))

    return Control(label, "Turn it by hand, as far as one pulse would.", action, "turn", able=lambda console: not stuck)


def _place(snapshot: ConsoleSnapshot, cell: int) -> str:
    row, column = divmod(cell, snapshot.cells.shape[1])
    return f"row {row + 1}, column {column + 1}"


def _cell_controls(snapshot: ConsoleSnapshot, cell: int) -> tuple[Control, ...]:
    faults = snapshot.faults
    if "dead_cells" not in faults:
        return ()
    tip = "Light or darken it by hand, without the camera."
    return (
        Control("Switch it", tip, lambda console: wiring.switch_cell(console, cell), "wire"),
        _breaking("Kill photocell", "It will never respond again.", "dead_cells", cell, faults["dead_cells"][cell]),
        _breaking("Stick it on", "It will always read full light.", "stuck_cells", cell, faults["stuck_cells"][cell]),
    )


def _cell(snapshot: ConsoleSnapshot, machine: HasPlugboard, focus: Focus) -> Findings:
    cell, board = focus.number, machine.plugboard
    wires = np.flatnonzero((board.cells == cell) & ~board.broken)
    excited = int(np.count_nonzero(board.signs.ravel()[wires] > 0))
    state = "Dead" if machine.photocells.dead[cell] else "Lit" if snapshot.signals.ravel()[cell] else "Dark"
    text = f"{state}. It excites (+) {counted(excited, 'A-unit')} and inhibits (−) {len(wires) - excited:,}."
    units = wires // board.cells.shape[1]
    return Findings(f"Photocell at {_place(snapshot, cell)}", text, wires, units, _cell_controls(snapshot, cell))


def _unit(snapshot: ConsoleSnapshot, machine: HasPlugboard, focus: Focus) -> Findings:
    unit, board, config = focus.number, machine.plugboard, machine.config
    bank, dial = snapshot.banks[focus.bank], focus.bank * config.shared * machine.devices.size + unit
    stuck = machine.devices.stuck.ravel()[dial]
    stands = f"{'is stuck' if stuck else 'stands'} at {volts(float(bank.values[bank.units == unit].sum()))}"
    stick = _breaking("Stick dial", "Its motor will never move it again.", "dials", dial, stuck)
    turns = _turning("Turn down", -1, focus, stuck), _turning("Turn up", 1, focus, stuck)
    if unit >= config.units:
        text = f"It counts for every card, and {stands}."
        return Findings(f"The bias of {bank.title}", text, _NONE, np.array([unit]), (*turns, stick))
    live = np.where(board.broken[unit], 0, board.signs[unit])
    carried = live * snapshot.signals.ravel()[board.cells[unit]]
    plus, minus = int(np.count_nonzero(carried > 0)), int(np.count_nonzero(carried < 0))
    state = "It has been removed" if machine.removed[unit] else "It fires" if snapshot.active[unit] else "It is quiet"
    sums = f"{plus} lit (+) wires less {minus} lit (−) wires is {plus - minus}".replace("-", "−")
    text = f"{sums}, against a threshold of {machine.pipeline.association.thresholds[unit]}. {state}"
    if config.photocells.grey:
        text = f"Its photocell reads {carried.sum():.2f}"
    wires = unit * len(live) + np.flatnonzero(live)
    controls = (
        *turns,
        stick,
        _breaking("Pull a wire", "Pull out one of its wires.", "wires", int(wires[:1].sum()), not len(wires)),
        _breaking("Remove unit", "It will never fire again.", "units", unit, machine.removed[unit]),
    )
    title = f"A-unit {unit}, feeding {bank.title}"
    return Findings(title, f"{text}, and its dial {stands}.", wires, np.array([unit]), controls)


def _wire(snapshot: ConsoleSnapshot, machine: HasPlugboard, focus: Focus) -> Findings:
    wire, board = focus.number, machine.plugboard
    cell, sign, broken = (array.ravel()[wire] for array in board)
    unit = wire // board.cells.shape[1]
    state = "has been pulled out" if broken else "carries a signal" if snapshot.signals.ravel()[cell] else "is idle"
    text = f"From the photocell at {_place(snapshot, cell)} to A-unit {unit}. It {state}."
    title = "An excitatory (+) wire" if sign > 0 else "An inhibitory (−) wire"
    pull = _breaking("Pull it out", "It will carry nothing.", "wires", wire, broken)
    return Findings(title, text, np.array([wire] * (not broken), np.intp), np.array([unit]), (pull,))


def _response(snapshot: ConsoleSnapshot, machine: HasPlugboard, focus: Focus) -> Findings:
    r, threshold = focus.number, machine.config.response.threshold_v
    bank, (on, off) = snapshot.banks[r], meanings(machine, r)
    shares = bank.values * bank.activity * (-1 if snapshot.lamps[r] == 0 else 1)
    carriers = np.argsort(-shares)[: min(np.count_nonzero(shares > 0), _MAX_MARKED)]
    text = f"It should show 1 for {on}" + f" and 0 for {off}" * bool(off) + "."
    if snapshot.answered:
        text += (
            f" The dials of {counted(int(np.count_nonzero(bank.activity)), 'active unit')} come to "
            f"{volts(snapshot.nets[r] + threshold)}, against a threshold of {volts(threshold)}. "
            f"The {len(carriers)} that are ringed carried this answer."
        )
    return Findings(f"R-unit {r + 1}", text, _NONE, bank.units[carriers])


def _later_part(snapshot: ConsoleSnapshot, focus: Focus) -> Findings | None:
    if focus.kind == "cell" and focus.number < snapshot.cells.size:
        text = f"It reads {snapshot.cells.ravel()[focus.number]:.2f} of full light."
        controls = _cell_controls(snapshot, focus.number)
        return Findings(f"Photocell at {_place(snapshot, focus.number)}", text, controls=controls)
    if (
        focus.kind == "unit"
        and focus.bank < len(snapshot.banks)
        and focus.number < len(snapshot.banks[focus.bank].values)
    ):
        bank = snapshot.banks[focus.bank]
        unit, source = divmod(focus.number, bank.columns)
        text = f"Its weight from input {source + 1} is {volts(bank.values[focus.number], '')}."
        return Findings(f"{bank.title}, unit {unit + 1}", f"{text} Its activity is {bank.activity[focus.number]:.2f}.")
    return None
