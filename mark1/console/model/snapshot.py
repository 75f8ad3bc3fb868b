"""All that there is to see of a machine at one instant. Looking never changes the machine."""

import copy
import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from mark1.console.language import class_name
from mark1.core.labels import NO_LABEL, name_of
from mark1.core.learner import Learner
from mark1.core.snapshot import Layer, Snapshot, with_weights_of
from mark1.hardware.capabilities import HasPlugboard, has_plugboard

EXPOSE, READ, REINFORCE, REST = range(4)

_TINY_RETINA = 16  # cells; on fewer, a dark card is an input like any other


class Bank(NamedTuple):
    """Dials that belong together: an R-unit's source set, or a layer of a later network."""

    title: str
    values: np.ndarray
    activity: np.ndarray  # for each dial, from 0 to 1, or from -1 if its input is signed
    motion: np.ndarray  # for each dial's motor: 1 up, -1 down, 0 still
    units: np.ndarray  # the A-unit of each dial, or its place in the layer
    columns: int = 0  # if the dials have a shape of their own


@dataclass(frozen=True, eq=False, kw_only=True)
class ConsoleSnapshot(Snapshot):
    """A learner's own snapshot, with the card that it is shown and the moment of the cycle."""

    learner: Learner[Any]  # a copy, which never changes
    picture: np.ndarray  # the light, or for a sequence all its frames
    label: str | None = None
    phase: int | None = None  # None for a card that is only being looked at
    through: float = 0  # the share of the phase that has passed
    frame: int = -1

    @classmethod
    def of(cls, snapshot: Snapshot, **fields: Any) -> Self:
        return cls(**(vars(snapshot) | fields))

    @property
    def machine(self) -> HasPlugboard | None:
        """The learner, if it has the parts of a Mark I."""
        return self.learner if has_plugboard(self.learner) else None

    @property
    def light(self) -> np.ndarray:
        return self.picture if self.picture.ndim == 2 else self.picture[self.frame]

    @property
    def answered(self) -> bool:
        """Whether the response panel is showing anything."""
        if self.phase is not None:
            return self.phase != EXPOSE
        return bool(self.picture.any()) or self.picture.size < _TINY_RETINA

    @cached_property
    def banks(self) -> list[Bank]:
        orders = np.zeros(len(self.layers), int) if self.orders is None else self.orders
        return [self._bank(layer, order) for layer, order in zip(self.layers, orders, strict=True)]

    def _bank(self, layer: Layer, order: int) -> Bank:
        """A dial is as bright as its input, if the layer gives that, and otherwise as its unit is active."""
        if layer.inputs is not None:
            activity = layer.inputs * self.answered
            columns = layer.columns
        else:
            columns = layer.weights.shape[1]
            is_shown = self.answered or self.frame >= 0
            activity = np.abs(np.atleast_2d(layer.activity)[self.frame]).clip(0, 1).repeat(columns) * is_shown
        numbers = np.arange(layer.weights.size) if layer.numbers is None else layer.numbers
        return Bank(layer.name, layer.weights.ravel(), activity, self._motion(activity, order), numbers, columns)

    def _motion(self, inputs: np.ndarray, order: int) -> np.ndarray:
        """Which way each motor of a source set runs. These are the signs of what `trainer.share_out` gives."""
        if self.orders is None or not self.orders.any():
            return np.zeros(len(inputs), np.int8)
        system = self.learner.config.trainer.system
        idle_order = 0
        if system == "gamma" and inputs.all():  # there is no idle dial to move the other way
            order = 0
        elif system == "gamma" and inputs.any():
            idle_order = -order
        elif system == "beta" and not order and not self.in_binary_code:
            order = idle_order = 1
        return np.where(inputs != 0, np.sign(inputs.astype(float)) * order, idle_order).astype(np.int8)


def still(learner: Learner[Any], picture: np.ndarray) -> ConsoleSnapshot:
    """A card as a test sees it: on a rested retina, with the clock standing still."""
    learner = learner.copy()
    return ConsoleSnapshot.of(learner.snapshot(picture), learner=learner, picture=picture, orders=None)


def with_shown_names(learner: Any) -> Any:
    """A snapshot's learner, with its classes named as they are shown."""
    names = tuple(map(name_of, learner.classes))
    shown = tuple(map(class_name, names))
    return learner if shown == names else _renamed(learner, shown)


@lru_cache(2)  # so that what is cached for the copy lasts from frame to frame
def _renamed(learner: Learner[Any], names: tuple[str, ...]) -> Learner[Any]:
    renamed = copy.copy(learner)
    renamed.classes = list(names)
    return renamed


class CardPlayback:
    """One presentation, to be played back tick by tick."""

    def __init__(self, before: Learner[Any], after: Learner[Any], picture: np.ndarray, label: str | None) -> None:
        self.before = before
        self.after = after
        self.picture = picture
        self.label = label
        place = NO_LABEL if label is None else list(map(name_of, before.classes)).index(label)
        self._playback = before.playback(picture, place, after)
        self.ends = self._playback.ends
        self.read = ConsoleSnapshot.of(self._playback.at_read, learner=before, picture=picture, label=label, phase=READ)
        """The machine at the moment of its answer, with the orders that are about to follow."""

    @property
    def wrong(self) -> bool:
        return self.label is not None and self.read.answer != self.label

    def at(self, ticks: float) -> ConsoleSnapshot:
        tick = math.ceil(ticks)
        phase = next((phase for phase, end in enumerate(self.ends) if tick <= end), REST)
        start = (0, *self.ends)[phase]
        through = (ticks - start) / max(1, self.ends[phase] - start)
        now = self._playback.at(tick)
        snapshot = replace(
            self.read,
            learner=self.after if tick >= self.ends.reinforce else self.before,
            cells=now.cells,
            layers=now.layers,
            signals=now.signals * (phase in (READ, REINFORCE)),
            active=now.active & (phase != EXPOSE),
            orders=now.orders if phase == REINFORCE else None,
            time_s=now.time_s + tick * self.before.config.clock.tick_s,
            phase=phase,
            through=through,
        )
        if self.picture.ndim == 3 and phase == EXPOSE:
            frame = min(int(through * len(self.picture)), len(self.picture) - 1)
            return replace(snapshot, cells=self.picture[frame] / 255, signals=self.picture[frame] / 255, frame=frame)
        return snapshot

    def overtaken(self, learner: Learner[Any], earlier: ConsoleSnapshot) -> ConsoleSnapshot:
        """This card on a machine that has raced on since, and whose motors are seen by how the dials have changed."""
        learner = learner.copy()
        layers = with_weights_of(learner.snapshot(self.picture).layers, self.read.layers)
        snapshot = replace(self.read, learner=learner, layers=layers, orders=None, time_s=learner.time_s, phase=None)
        if snapshot.machine:
            for bank, old in zip(snapshot.banks, earlier.banks, strict=False):
                if bank.values.shape == old.values.shape:
                    bank.motion[:] = np.sign(bank.values - old.values)
        return snapshot
