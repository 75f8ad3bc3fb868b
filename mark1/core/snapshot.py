"""A learner's description of itself, as plain data. The console and the reports draw from this."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from mark1.core.config import Phases


class Layer(NamedTuple):
    """Some units and their weights: a layer of a network, or one R-unit of a Mark I."""

    name: str
    weights: np.ndarray  # (units, inputs)
    activity: np.ndarray  # (units,), or (frames, units) for a sequence
    inputs: np.ndarray | None = None  # (inputs,): what each weight is multiplied by, if that is to be shown
    numbers: np.ndarray | None = None  # (inputs,): the number by which `turn` knows each weight
    columns: int = 0  # if a unit's weights have the shape of the retina, its width


@dataclass(frozen=True, eq=False, kw_only=True)
class Snapshot:
    """A learner as it answers one picture."""

    cells: np.ndarray  # (rows, columns): each photocell's level, from 0 to 1
    signals: np.ndarray  # what the S-units pass on, likewise
    layers: Sequence[Layer]
    nets: np.ndarray  # the sum behind each lamp
    lamps: np.ndarray  # 1, 0, or -1 for undecided
    answer: str | None
    time_s: float
    active: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    """Whether each A-unit fires, if there are any."""
    orders: np.ndarray | None = None
    """Which way the weights of each layer are being sent: 1 up, -1 down, or 0."""
    in_binary_code: bool = False
    """Whether the lamps spell a class's number. Otherwise each stands for one class."""
    faults: dict[str, np.ndarray] = field(default_factory=dict)
    """For each part that `damage` can break, a flat mask of its broken members."""


def with_weights_of(newer: Sequence[Layer], layers: Sequence[Layer]) -> list[Layer]:
    """The layers with the activity that they have, and with newer weights."""
    return [layer._replace(weights=new.weights) for new, layer in zip(newer, layers, strict=True)]


class Playback:
    """One presentation, to be watched tick by tick. Here the weights jump at the end of the reinforcement."""

    def __init__(self, at_read: Snapshot, later_layers: Sequence[Layer], ticks: Phases) -> None:
        self.at_read = at_read
        """The learner at the moment of its answer."""
        self.ends = Phases(*np.cumsum(ticks).tolist())
        """The tick at which each phase ends."""
        self._later_layers = with_weights_of(later_layers, at_read.layers)

    def at(self, tick: int) -> Snapshot:
        """As `at_read`, with the photocells and the weights as they are at this tick."""
        return replace(self.at_read, layers=self._later_layers) if tick >= self.ends.reinforce else self.at_read
