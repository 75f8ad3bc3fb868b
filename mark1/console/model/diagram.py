"""A small machine as a textbook draws it: inputs, weights, sums and thresholds."""

from typing import Any, NamedTuple

import numpy as np

from mark1.console.model.snapshot import ConsoleSnapshot
from mark1.core.learner import Learner
from mark1.hardware.capabilities import HasPlugboard, has_gradient, has_plugboard

MAX_UNITS = 16  # in one layer
_MAX_LAYERS = 3


class Units(NamedTuple):
    """A unit fires, or tends to, when `weights @ inputs + biases` is above zero."""

    weights: np.ndarray  # (units, inputs)
    biases: np.ndarray
    activity: np.ndarray
    is_plugboard: bool = False  # then a weight of 0 is no cord at all


class Diagram(NamedTuple):
    inputs: np.ndarray
    layers: list[Units]

    @property
    def is_one_unit(self) -> bool:
        return len(self.layers) == 1 and len(self.layers[0].biases) == 1


def has_diagram(learner: Learner[Any]) -> bool:
    cells = learner.config.photocells.cells
    if has_plugboard(learner):
        is_plain = learner.r_units == 1 and learner.config.response.rule == "sum"
        return is_plain and max(cells, learner.config.units) <= MAX_UNITS
    if not (cells <= MAX_UNITS and learner.classes and has_gradient(learner)):
        return False
    matrices = learner.weights
    widths = [cells, *(matrix.shape[1] for matrix in matrices)]
    is_chain = all(len(matrix) == width + 1 for matrix, width in zip(matrices, widths, strict=False))
    return is_chain and len(matrices) <= _MAX_LAYERS and sum(matrix.size for matrix in matrices) <= 4 * MAX_UNITS


def diagram_of(snapshot: ConsoleSnapshot) -> Diagram:
    """For a learner that `has_diagram`."""
    if snapshot.machine:
        return _of_mark1(snapshot, snapshot.machine)
    assert has_gradient(snapshot.learner)
    pairs = zip(snapshot.learner.weights, snapshot.layers, strict=True)
    layers = [Units(matrix[:-1].T, matrix[-1], np.ravel(layer.activity)) for matrix, layer in pairs]
    if has_targets(snapshot.learner):
        return Diagram(2 * snapshot.signals.ravel() - 1, layers)
    return Diagram(snapshot.signals.ravel(), layers)


def has_targets(learner: object) -> bool:
    """Whether it has signed inputs, and aims its sum at a number for each class, as ADALINE does."""
    return hasattr(learner, "targets")


def _of_mark1(snapshot: ConsoleSnapshot, machine: HasPlugboard) -> Diagram:
    config = machine.config
    layer = snapshot.layers[0]
    assert layer.inputs is not None
    fed = layer.inputs[: config.units].astype(float)
    bias = layer.weights[:, config.units :].sum(axis=1) - config.response.threshold_v
    output = Units(layer.weights[:, : config.units], bias, layer.activity)
    if config.plugboard.wiring == "identity":
        return Diagram(fed, [output])
    board = machine.plugboard
    wires = np.zeros((config.units, config.photocells.cells))
    np.add.at(wires, (np.arange(config.units)[:, None], board.cells), np.where(board.broken, 0, board.signs))
    a_units = Units(wires, 0.5 - machine.pipeline.association.thresholds, fed, is_plugboard=True)
    return Diagram(machine.retina(snapshot.light[None] / 255).ravel().astype(float), [a_units, output])
