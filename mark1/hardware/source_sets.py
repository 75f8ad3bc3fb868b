"""Source sets: which weights feed which R-unit.

    disjoint:  each A-unit has one weight, and A-unit j feeds R-unit j mod r
    shared:    each A-unit has a weight for every R-unit

A learned bias is the weight of a unit that always fires, and comes after the A-units.
"""

from collections.abc import Sequence

import numpy as np

from mark1.core.config import MICRO
from mark1.core.snapshot import Layer
from mark1.hardware.association import slots_of
from mark1.hardware.config import MachineConfig
from mark1.hardware.engine.layout import Layout


def members(config: MachineConfig, r_units: int, r_unit: int) -> slice:
    """The A-units that feed an R-unit."""
    return slice(0, config.units) if config.shared else slice(r_unit, config.units, r_units)


def bank_of(config: MachineConfig, r_unit: int) -> int:
    """The bank of devices that holds an R-unit's weights."""
    return r_unit if config.shared else 0


def bias_places(config: MachineConfig, r_units: int) -> tuple[np.ndarray, np.ndarray]:
    """The bank of each R-unit's bias, and its place in that bank."""
    each = np.arange(r_units)
    return (each, np.full(r_units, config.units)) if config.shared else (np.zeros(r_units, int), config.units + each)


def owners(config: MachineConfig, r_units: int) -> np.ndarray:
    """(banks, size): the R-unit that each device feeds, or -1 for a bias that is not in use."""
    found = np.full((r_units if config.shared else 1, slots_of(config)[0]), -1)
    for r_unit in range(r_units):
        found[bank_of(config, r_unit), members(config, r_units, r_unit)] = r_unit
    if config.response.bias:
        found[bias_places(config, r_units)] = np.arange(r_units)
    return found


def layout_of(config: MachineConfig) -> Layout:
    size = slots_of(config)[0]
    grey = config.photocells.grey
    is_alpha = config.trainer.system == "alpha"  # the other systems share out the pulses of a whole source set
    return Layout(
        size,
        max_banks=config.response.units if config.shared else 1,
        by_unit=config.shared and not grey,
        whole_pulses=is_alpha and not (grey or config.readout.noise or config.readout.bits),
        max_pulses=config.trainer.hold * (1 if is_alpha else size),
        max_input=255 if grey else 1,
    )


def layers_of(config: MachineConfig, microvolts: np.ndarray, inputs: np.ndarray, lamps: np.ndarray) -> list[Layer]:
    """A layer for each R-unit, from the devices' values and each A-unit's input."""
    r_units = len(lamps)
    columns = config.photocells.columns if config.plugboard.wiring == "identity" and config.shared else 0
    layers = []
    for r_unit in range(r_units):
        own = members(config, r_units, r_unit)
        numbers = np.arange(own.start, own.stop, own.step)
        own_inputs = inputs[own]
        if config.response.bias:
            numbers = np.append(numbers, bias_places(config, r_units)[1][r_unit])
            own_inputs = np.append(own_inputs, True)
        is_lit = np.array([lamps[r_unit] == 1], float)
        layers.append(Layer(f"R{r_unit + 1}", np.empty(0), is_lit, own_inputs, numbers, columns))
    return with_values(config, layers, microvolts)


def with_values(config: MachineConfig, layers: Sequence[Layer], microvolts: np.ndarray) -> list[Layer]:
    """The R-units' layers, with these values of the devices as their weights."""
    return [
        layer._replace(weights=microvolts[bank_of(config, r_unit)].take(np.asarray(layer.numbers))[None] / MICRO)
        for r_unit, layer in enumerate(layers)
    ]
