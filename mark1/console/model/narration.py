"""One plain sentence on what has just happened, and why."""

import numpy as np

from mark1.console.model.session import Session
from mark1.console.model.snapshot import EXPOSE, READ, CardPlayback, ConsoleSnapshot
from mark1.experiments.results import CardResult, Result, TestResult, TrainResult
from mark1.experiments.steps import Damage, Load, Reset, Set, Step, Turn, Wait
from mark1.wording import clock_time, counted, percent

_PARTS = {"dead_cells": "photocell", "stuck_cells": "photocell", "wires": "wire", "units": "A-unit", "dials": "dial"}
_FATES = {"dead_cells": "dead", "stuck_cells": "stuck on", "wires": "pulled out", "units": "removed", "dials": "stuck"}


def counted_doing(count: int, noun: str, verb: str) -> str:
    """Such as `1 motor turns` and `2 motors turn`."""
    return f"{counted(count, noun)} {verb}s" if count == 1 else f"{counted(count, noun)} {verb}"


def volts(value: float, unit: str = " V") -> str:
    places = 2 if abs(value) < 100 else 0
    return f"{value:+,.{places}f}{unit}".replace("-", "−") if round(value, places) else f"0{unit}"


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
        return f"{counted_doing(lit, 'lit cell', 'fire')} {counted(active, 'A-unit')}: {said}."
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
        return f"{counted_doing(up, 'motor', 'turn')} up, {down:,} down"
    return f"{counted_doing(up or down, 'motor', 'turn')} {'up' if up else 'down'}" if up or down else "no motor turns"


def of_haste(cards_a_second: float, errors: int) -> str:
    return f"{float(f'{cards_a_second:.2g}'):,.0f} cards a second: {counted(errors, 'mistake')} so far."


def of_step(step: Step, result: Result) -> str:
    """A step that has just been done."""
    match result:
        case TrainResult(diverged=True):
            return "The training diverged: its steps were so large that the weights ran away. Lower the learning rate."
        case TrainResult(tally=tally):
            return f"The lesson is over: {counted(tally.errors, 'mistake')} in {counted(tally.presentations, 'card')}."
        case TestResult():
            right = result.count - result.errors
            return f"The exam: {right:,} right of {result.count:,}, or {percent(result.accuracy, 0)}."
        case CardResult(answer=answer):
            return "It gave no answer." if answer is None else f"It said {answer}."
    match step.action:
        case Turn() as turn:
            return f"The dial of A-unit {turn.unit} is turned by hand to {volts(turn.volts)}."
        case Set(settings=settings):
            return "Now " + ", ".join(f"{key} is {value}" for key, value in settings.items()) + "."
        case Damage(part=part, share=share, indices=indices) if part in _PARTS:
            if share is not None:
                return f"{share:.0%} of the {_PARTS[part]}s are now {_FATES[part]}."
            return f"Now {_FATES[part]}: {counted(len(indices or ()), _PARTS[part])}."
        case Reset():
            return "Every dial is back at its start."
        case Wait(seconds=seconds):
            return f"{clock_time(seconds)} passes in the dark."
        case Load(file=file, saved=saved):
            return f"These dials come from {file.name if file else saved}."
    return "The machine waits."


def of_last_step(session: Session) -> str:
    return of_step(session.tape[session.place.step - 1], session.run.results[-1])
