"""What a machine has learned, as pictures."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mark1.compute.jit import kernel
from mark1.core.camera_frames import read_only
from mark1.core.labels import name_of
from mark1.core.learner import Learner
from mark1.hardware import source_sets
from mark1.hardware.capabilities import HasPlugboard, has_plugboard
from mark1.hardware.response import BINARY, lamp_for

MAX_MAPS = 12
_MAX_WIRES = 250_000  # in one map; beyond it, a fair sample of the A-units stands for them all
_GRID = 64  # points along a side of the plane


class Map(NamedTuple):
    title: str
    weights: np.ndarray  # (rows, columns)
    sides: tuple[str, str] = "", ""  # the classes that more and less speak for


def meanings(machine: HasPlugboard, r_unit: int) -> tuple[str, str]:
    """The classes for which an R-unit should show 1, and those for which it should show 0."""
    names = list(map(name_of, machine.classes))
    if machine.code != "binary":
        return "".join(names[r_unit : r_unit + 1]), ""
    on = [name for label, name in enumerate(names) if lamp_for(BINARY, label, r_unit)]
    off = [name for name in names if name not in on]
    return " ".join(on), " ".join(off)


def projection(machine: HasPlugboard, r_unit: int) -> np.ndarray:
    """An R-unit's values carried back along the wires: how much light on each cell tends to raise its sum."""
    config = machine.config
    board = machine.plugboard
    units = source_sets.members(config, machine.r_units, r_unit)
    if config.shared:
        units = slice(_MAX_WIRES // board.cells.shape[1])
    values = machine.devices.values[source_sets.bank_of(config, r_unit), : config.units] * ~machine.removed
    chosen = np.zeros(config.units)
    chosen[units] = values[units]
    sums = np.zeros(config.photocells.cells + 1)
    cells, signs, broken = (read_only(np.ascontiguousarray(each)) for each in board)
    _add_along_wires(cells, signs, broken, chosen, sums)
    return sums[1:].reshape(config.photocells.shape)


@kernel
def _add_along_wires(
    cells: np.ndarray, signs: np.ndarray, broken: np.ndarray, values: np.ndarray, sums: np.ndarray
) -> None:
    """`sums[0]` takes the unused places, whose cell is -1."""
    for unit in range(len(values)):
        for wire in range(cells.shape[1] if values[unit] else 0):
            sums[cells[unit, wire] + 1] += values[unit] * signs[unit, wire] * (1 - broken[unit, wire])


def _softened(weights: np.ndarray) -> np.ndarray:
    """Each cell with its neighbours. Random wires scatter every value over the retina, which hides the figure."""
    for _ in "down", "across":
        padded = np.pad(weights, ((1, 1), (0, 0)))
        weights = (padded[:-2] + 2 * weights + padded[2:]).T / 4
    return weights


@lru_cache(2)
def maps(learner: Learner[Any]) -> list[Map]:
    """One for each R-unit, or for each unit of a later network's first layer. `learner` must never change."""
    shape = learner.config.photocells.shape
    if has_plugboard(learner):
        shown = range(min(learner.r_units, MAX_MAPS))
        single = learner.code != "binary"
        found = [projection(learner, r) for r in shown]
        if learner.config.plugboard.wiring == "random" and min(shape) >= 12:
            found = list(map(_softened, found))
        if single and len(found) == 2:  # only their difference decides
            return [Map("", found[1] - found[0], (meanings(learner, 1)[0], meanings(learner, 0)[0]))]
        common = np.mean(found, axis=0) if learner.code == "strongest" else 0  # it decides nothing
        return [
            Map(meanings(learner, r)[0] if single else f"R{r + 1}", found[r] - common, meanings(learner, r))
            for r in shown
        ]
    layers = learner.snapshot(np.zeros(shape, np.uint8)).layers
    rows = list(layers[0].weights[:MAX_MAPS]) if layers else []
    cells = shape[0] * shape[1]
    return [Map("", row[:cells].reshape(shape)) for row in rows if len(row) >= cells]


@lru_cache(2)
def plane(learner: Learner[Any]) -> tuple[np.ndarray, np.ndarray]:
    """For a retina of two cells: the answer and each class's strength at every point, with the second cell upward."""
    levels = np.rint(np.linspace(0, 255, _GRID)).astype(np.uint8)
    points = np.stack(np.meshgrid(levels, levels[::-1]), axis=-1).reshape(-1, *learner.config.photocells.shape)
    reading = learner.read(points)
    return reading.answers.reshape(_GRID, _GRID), reading.strengths.reshape(_GRID, _GRID, -1)
