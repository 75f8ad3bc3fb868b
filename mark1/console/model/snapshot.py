"""All that there is to see of a machine at one instant. Looking never changes the machine."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mark1.core.labels import name_of
from mark1.core.learner import NO_LABEL, Learner
from mark1.hardware.engine.playback import PHASES, Presentation
from mark1.hardware.machine import Machine

EXPOSE, READ, REINFORCE, REST = range(4)


class Bank(NamedTuple):
    """Dials that belong together: an R-unit's source set, or a layer of a later network."""

    title: str
    values: np.ndarray
    activity: np.ndarray  # for each dial, from 0 to 1
    motion: np.ndarray  # for each dial's motor: 1 up, -1 down, 0 still
    units: np.ndarray  # the A-unit of each dial, or its place in the layer
    columns: int = 0  # if the dials have a shape of their own


@dataclass(frozen=True, eq=False)
class ConsoleSnapshot:
    learner: Learner[Any]  # a copy, which never changes
    picture: np.ndarray  # the light, or for a sequence all its frames
    cells: np.ndarray  # (rows, columns), from 0 to 1
    signals: np.ndarray  # what the S-units pass on, likewise
    active: np.ndarray  # of bool, for each A-unit
    values: np.ndarray
    nets: np.ndarray  # for each R-unit, or for each class of a later network
    lamps: np.ndarray  # 1, 0, or -1 for undecided
    orders: np.ndarray  # for each R-unit's motors
    answer: str | None
    time_s: float
    label: str | None = None
    phase: int | None = None  # None for a card that is only being looked at
    through: float = 0  # the share of the phase that has passed
    frame: int = -1
    layers: Sequence[Any] = ()  # of a later network

    @property
    def machine(self) -> Machine | None:
        return self.learner if isinstance(self.learner, Machine) else None

    @property
    def in_code(self) -> bool:
        """Whether the lamps spell a class in binary, or else each stand for one."""
        return bool(self.machine and self.machine.code == "binary")

    @property
    def light(self) -> np.ndarray:
        return self.picture if self.picture.ndim == 2 else self.picture[self.frame]

    @property
    def answered(self) -> bool:
        """Whether the response panel is showing anything."""
        return self.phase != EXPOSE and (self.phase is not None or bool(self.picture.any()) or self.picture.size < 16)

    @cached_property
    def banks(self) -> list[Bank]:
        return _source_sets(self, self.machine) if self.machine else _layers(self)


def _source_sets(snapshot: ConsoleSnapshot, machine: Machine) -> list[Bank]:
    config, count, banks = machine.config, machine.r_units, []
    activity = snapshot.signals.ravel() if config.photocells.grey else snapshot.active
    columns = config.photocells.columns if config.plugboard.wiring == "identity" and config.shared else 0
    for r in range(count):
        own = slice(None) if config.shared else slice(r, None, count)
        units, values, lit = np.arange(config.units)[own], snapshot.values[r if config.shared else own], activity[own]
        if config.response.bias:
            units = np.append(units, config.units + (0 if config.shared else r))
            values, lit = np.append(values, machine.biases[r]), np.append(lit, snapshot.answered)
        banks.append(Bank(f"R{r + 1}", values, lit, (lit > 0) * np.int8(snapshot.orders[r]), units, columns))
    return banks


def _layers(snapshot: ConsoleSnapshot) -> list[Bank]:
    """A later network has a row of dials for each unit, as bright as that unit is active."""
    banks = []
    for layer in snapshot.layers:
        units, inputs = layer.values.shape
        activity = np.abs(np.atleast_2d(layer.activity)[snapshot.frame]).clip(0, 1) * (
            snapshot.answered or snapshot.frame >= 0
        )
        places = np.arange(units * inputs)
        banks.append(Bank(layer.name, layer.values.ravel(), activity.repeat(inputs), 0 * places, places, inputs))
    return banks


def _name(learner: Learner[Any], place: int) -> str | None:
    return name_of(learner.classes[place]) if place >= 0 else None


def still(learner: Learner[Any], picture: np.ndarray) -> ConsoleSnapshot:
    """A card as a test sees it: on a rested retina, with the clock standing still."""
    learner, pictures = learner.copy(), picture[None]
    answer = int(learner.read(pictures).answers[0])
    if not isinstance(learner, Machine):
        return _of_successor(learner, picture, answer)
    cells = learner.retina(pictures)[0] / (255 if learner.config.photocells.grey else 1)
    active, nets, lamps = learner.associate(pictures)[0], learner.nets(pictures)[0], learner.lamps(pictures)[0]
    said = _name(learner, answer)
    return ConsoleSnapshot(
        learner, picture, cells, cells, active, learner.values, nets, lamps, 0 * lamps, said, learner.time_s
    )


def _of_successor(learner: Any, picture: np.ndarray, answer: int) -> ConsoleSnapshot:
    layers, count = learner.layers(picture), len(learner.classes)
    outputs = np.atleast_2d(layers[-1].activity)[-1] if layers else np.zeros(0)
    if len(outputs) != count:  # one unit serves for two classes, and a hierarchy may answer in code
        outputs = np.append(1 - outputs, outputs) if count == 2 else learner.read(picture[None]).strengths[0]
    cells = learner.retina(picture[None]).reshape(-1, *picture.shape[-2:])[-1]
    cells = cells / (1 if cells.dtype == bool else 255)
    said, lamps, none = _name(learner, answer), 1 * (np.arange(count) == answer), np.zeros(0, bool)
    return ConsoleSnapshot(
        learner, picture, cells, cells, none, none, outputs, lamps, 0 * lamps, said, learner.time_s, layers=layers
    )


def _relearned(snapshot: ConsoleSnapshot, learner: Any) -> Sequence[Any]:
    """The layers with the activity that they had, and the weights that this machine has since."""
    pairs = zip(snapshot.layers, learner.layers(snapshot.picture), strict=True)
    return [old._replace(values=new.values) for old, new in pairs]


class CardPlayback:
    """One presentation, to be played back tick by tick."""

    def __init__(self, before: Learner[Any], after: Learner[Any], picture: np.ndarray, label: str | None) -> None:
        self.before, self.after, self.picture, self.label = before, after, picture, label
        self.presentation: Presentation | None = None
        self.ends: tuple[int, ...] = tuple(np.cumsum(before.config.clock.ticks).tolist())
        if isinstance(before, Machine):
            place = NO_LABEL if label is None else list(map(name_of, before.classes)).index(label)
            seen = self.presentation = Presentation(before, before.frames(picture[None]), 0, place)
            signals = seen.signals / 255 if before.config.photocells.grey else seen.lit
            self.ends, answer = seen.ends, _name(before, seen.answer)
            self.read = ConsoleSnapshot(
                before, picture, signals, signals, seen.active, before.values,
                seen.nets, seen.lamps, seen.orders, answer, before.time_s, label, READ,
            )  # fmt: skip
            """The machine at the moment of its answer, with the orders that are about to follow."""
        else:
            card = np.zeros(1, np.int32), np.full(1, NO_LABEL, np.int32)
            answers, _ = before.copy().present(before.frames(picture[None]), *card)  # it may remember earlier cards
            self.read = replace(_of_successor(before, picture, int(answers[0])), label=label, phase=READ)

    @property
    def wrong(self) -> bool:
        return self.label is not None and self.read.answer != self.label

    def at(self, ticks: float) -> ConsoleSnapshot:
        read, seen, tick = self.read, self.presentation, math.ceil(ticks)
        phase = next((phase for phase in range(len(PHASES)) if tick <= self.ends[phase]), REST)
        start = (0, *self.ends)[phase]
        through = (ticks - start) / max(1, self.ends[phase] - start)
        latched = phase in (READ, REINFORCE)
        snapshot = replace(
            read,
            learner=self.after if phase == REST or tick == self.ends[REINFORCE] else self.before,
            signals=read.signals * latched,
            active=read.active & (phase != EXPOSE),
            orders=read.orders * (phase == REINFORCE),
            time_s=read.time_s + tick * self.before.config.clock.tick_s,
            phase=phase,
            through=through,
        )
        if seen:
            moved = phase >= REINFORCE and (seen.pulses or tick >= seen.ticks)
            return replace(snapshot, cells=seen.cells_at(tick), values=seen.values_at(tick) if moved else read.values)
        if self.picture.ndim == 3 and phase == EXPOSE:
            frame = min(int(through * len(self.picture)), len(self.picture) - 1)
            return replace(snapshot, cells=self.picture[frame] / 255, signals=self.picture[frame] / 255, frame=frame)
        return replace(snapshot, layers=self._later) if snapshot.learner is self.after else snapshot

    @cached_property
    def _later(self) -> Sequence[Any]:
        return _relearned(self.read, self.after)

    def overtaken(self, learner: Learner[Any], earlier: ConsoleSnapshot) -> ConsoleSnapshot:
        """This card on a machine that has raced on since, and whose motors are seen by how the dials have changed."""
        snapshot = replace(
            self.read, learner=learner.copy(), orders=0 * self.read.orders, time_s=learner.time_s, phase=None
        )
        if not snapshot.machine:
            return replace(snapshot, layers=_relearned(snapshot, snapshot.learner))
        snapshot = replace(snapshot, values=snapshot.machine.values)
        for bank, old in zip(snapshot.banks, earlier.banks, strict=False):
            if bank.values.shape == old.values.shape:
                bank.motion[:] = np.sign(bank.values - old.values)
        return snapshot
