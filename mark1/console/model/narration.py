"""One plain sentence on what has just happened, and why."""

from typing import Any

import numpy as np

from mark1.console.model.snapshot import EXPOSE, READ, CardPlayback, ConsoleSnapshot
from mark1.experiments.runner import Result

_PARTS = {"dead_cells": "photocell", "stuck_cells": "photocell", "wires": "wire", "units": "A-unit", "dials": "dial"}
_FATES = {"dead_cells": "dead", "stuck_cells": "stuck on", "wires": "pulled out", "units": "removed", "dials": "stuck"}


def counted(count: int, noun: str, verb: str = "") -> str:
    """Such as `1 motor turns` and `2 motors turn`."""
    return f"{count:,} {noun}{'s' * (count != 1)} {verb}{'s' * (count == 1 and bool(verb))}".strip()


def volts(value: float, unit: str = " V") -> str:
    places = 2 if abs(value) < 100 else 0
    return f"{value:+,.{places}f}{unit}".replace("-", "−") if round(value, places) else f"0{unit}"


def percent(share: float) -> str:
    """Never rounded up to a perfect score."""
    return f"{share * 1000 // 1 / 10}%" if 0.99 < share < 1 else f"{share:.0%}"


def duration(seconds: float) -> str:
    """As a clock shows it."""
    days, rest = divmod(int(seconds), 86_400)
    if days > 999:
        return f"{days / 365.25:,.0f} years"
    hours = f"{rest // 3600}:{rest // 60 % 60:02}"
    return f"{days} d {hours}" if days else f"{hours}:{seconds % 60 // 0.1 / 10:04.1f}"


def of_still(snapshot: ConsoleSnapshot) -> str:
    if not snapshot.answered:
        return "The card is blank."
    if snapshot.answer is not None:
        return f"The machine says {snapshot.answer}."
    return "The machine cannot tell." if (snapshot.lamps < 0).any() else "The lamps show no class."


def of_phase(showing: CardPlayback, phase: int | None) -> str:
    """For someone who is stepping through the cycle."""
    read = showing.read
    if phase == EXPOSE:
        return f"The shutter is open, and light falls on {counted(read.cells.size, 'photocell')}."
    if phase == READ and read.machine:
        lit, active = int(np.count_nonzero(read.signals)), int(read.active.sum())
        said = "no answer" if read.answer is None else f"it says {read.answer}"
        return f"{counted(lit, 'lit cell', 'fire')} {counted(active, 'A-unit')}: {said}."
    return verdict(showing)


def of_card(showing: CardPlayback) -> str:
    return "Showing a card…" if showing.label is None else f"Showing {showing.label}…"


def verdict(showing: CardPlayback) -> str:
    read = showing.read
    said = "No answer" if read.answer is None else f"Said {read.answer}"
    if showing.label is None:
        return f"{said}, and was taught nothing."
    if not read.machine:
        return f"{said}, was {showing.label}: {'wrong' if showing.wrong else 'correct'}."
    if read.machine.config.trainer.procedure == "spontaneous":
        return f"{said}, with no teacher: {motors(read)}."
    return f"{said}, was {showing.label}: {motors(read)}."


def motors(read: ConsoleSnapshot) -> str:
    up, down = (sum(int(np.count_nonzero(bank.motion == way)) for bank in read.banks) for way in (1, -1))
    if up and down:
        return f"{counted(up, 'motor', 'turn')} up, {down:,} down"
    return f"{counted(up or down, 'motor', 'turn')} {'up' if up else 'down'}" if up or down else "no motor turns"


def of_haste(cards_a_second: float, errors: int) -> str:
    return f"{float(f'{cards_a_second:.2g}'):,.0f} cards a second: {counted(errors, 'mistake')} so far."


def of_result(result: Result) -> str:
    step, told = result.step, result.summary
    action: Any = step.action
    match step.kind:
        case "train" if told.get("diverged"):
            return "The training diverged: its steps were so large that the weights ran away. Lower the learning rate."
        case "train":
            return (
                f"The lesson is over: {counted(told['errors'], 'mistake')} in {counted(told['presentations'], 'card')}."
            )
        case "test":
            right = told["count"] - told["errors"]
            return f"The exam: {right:,} right of {told['count']:,}, or {percent(told['accuracy'])}."
        case "show" | "teach":
            return "It gave no answer." if told["answer"] is None else f"It said {told['answer']}."
        case "turn":
            return f"The dial of A-unit {action.unit} is turned by hand to {volts(action.volts)}."
        case "set":
            return "Now " + ", ".join(f"{key} is {value}" for key, value in action.items()) + "."
        case "damage" if action.part in _PARTS:
            part, fate = _PARTS[action.part], _FATES[action.part]
            if action.share is not None:
                return f"{action.share:.0%} of the {part}s are now {fate}."
            return f"Now {fate}: {counted(len(action.indices), part)}."
        case "reset":
            return "Every dial is back at its start."
        case "wait":
            return f"{duration(action.seconds)} passes in the dark."
        case "load" | "program":
            return f"These dials come from {action.file.name if action.file else action.saved}."
    return "The machine waits."
