"""A hierarchy of perceptrons: Mark I machines whose answers feed another.

    retina -> lower machines, each on a window -> a lamp for each machine and class -> the upper machine's retina

No error is passed down. Every machine is told the right class, and corrects itself by its own rule.
"""

import copy
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from mark1.compute import rng
from mark1.core.camera_frames import Frames
from mark1.core.config import MICRO, SeedSettings
from mark1.core.learner import Readout
from mark1.core.npz_container import Archive
from mark1.core.seeds import Seeds, derive_seeds
from mark1.core.snapshot import Layer
from mark1.errors import InputError, conflict
from mark1.hardware import source_sets
from mark1.hardware.config import MAX_UNITS, MachineConfig
from mark1.hardware.engine.retina_learner import RetinaLearner
from mark1.hardware.machine import Machine
from mark1.settings.document import Document
from mark1.settings.layers import layered, overridden
from mark1.settings.model import Model, validate
from mark1.successors.config import SuccessorConfig, later

MAX_LOWER = 128  # the upper retina has a row for each, and a column for each class
MAX_CLASSES = 128
_AT_ONCE = 8192


def _with_base_applied(settings: object) -> object:
    """A machine may be given by a bundled name, a file, or keys with a `base`."""
    return settings if isinstance(settings, Model) else layered(Document(settings)).data


MarkI = Annotated[MachineConfig, BeforeValidator(_with_base_applied)]


class HierarchyConfig(SuccessorConfig):
    """Two levels of Mark I machines."""

    learner: str = later("hierarchy", "The kind of machine")
    lower: MarkI = Field(default_factory=MachineConfig, description="A lower machine; its retina is the window")
    stride: int = later(3, "From one window to the next", "cells", ge=1, le=128)
    copies: int = later(1, "Lower machines on each window, each wired differently", "machines", ge=1, le=MAX_LOWER)
    upper: MarkI = later("textbook", "The upper machine; its retina is sized to the lamps", validate_default=True)

    @property
    def windows(self) -> list[tuple[slice, slice]]:
        sides = zip(self.photocells.shape, self.lower.photocells.shape, strict=True)
        spans = ([slice(at, at + side) for at in range(0, whole - side + 1, self.stride)] for whole, side in sides)
        return [(rows, columns) for rows, columns in product(*spans) for _ in range(self.copies)]

    def upper_for(self, classes: int) -> MachineConfig:
        size = {"photocells.rows": len(self.windows), "photocells.columns": classes}
        return validate(MachineConfig, overridden(Document(self.upper.model_dump()), size))

    def check_classes(self, count: int) -> None:
        if count > MAX_CLASSES:
            raise InputError(f"{count:,} classes are more than a hierarchy's limit of {MAX_CLASSES}", key="classes")
        for level in "lower", "upper":
            try:
                config = self.lower if level == "lower" else self.upper_for(count)
                config.check_classes(count)
            except InputError as error:
                raise InputError(error.cause, key=error.key if count < 2 else f"{level}.{error.key}") from None

    @model_validator(mode="after")
    def _windows_fit(self) -> Self:
        count = len(self.windows)
        if not count:
            raise conflict("a lower machine's retina is larger than the whole", "lower.photocells", "photocells")
        if count > MAX_LOWER or count * self.lower.units > MAX_UNITS:
            cause = f"{count:,} lower machines pass the limit of {MAX_LOWER}, with {MAX_UNITS:,} A-units between them"
            raise conflict(cause, "copies", "stride", "lower.association.units")
        self.check_classes(2)
        return self


class Hierarchy(RetinaLearner[HierarchyConfig]):
    config_type = HierarchyConfig
    default_config = "hierarchy"
    fixed_settings = (*RetinaLearner.fixed_settings, "lower", "upper", "stride", "copies")
    min_block = Machine.min_block

    def _build(self, saved: Archive | None) -> None:
        """Build `machines`, which lists the lower machines and then the upper one."""
        configs = [*[self.config.lower] * len(self.config.windows), self.config.upper_for(len(self.classes) or 2)]
        self.machines = [self._machine(number, config, saved) for number, config in enumerate(configs)]

    def _machine(self, number: int, config: MachineConfig, saved: Archive | None) -> Machine:
        seed = rng.key(self.seeds.wiring, "machine", number)
        config = config.model_copy(update={"seeds": self._seeds_of(number, config, self.config)})
        if not saved:
            machine = Machine(config, seed, classes=self.classes or None)
            machine.presentations = self.presentations
            return machine
        own = copy.copy(saved)
        own.header = saved.header | {"config": config.model_dump(mode="json"), "seed": seed}
        own.arrays = saved.under(f"machine{number}.")
        return Machine.restore(own)

    def _seeds_of(self, number: int, own: MachineConfig, config: HierarchyConfig) -> SeedSettings:
        """One machine's seeds. Each follows the hierarchy's seed of that name if it is set, and otherwise `seed`."""
        unset = derive_seeds(self.seed, SeedSettings()).wiring
        parents = {name: unset if given is None else given for name, given in config.seeds}
        derived = {each: derive_seeds(rng.key(each, "machine", number), own.seeds) for each in set(parents.values())}
        return SeedSettings.model_construct(**{name: getattr(derived[each], name) for name, each in parents.items()})

    def _use_classes(self, reset: bool) -> None:
        if reset or (self.machines[0].classes and self.machines[0].classes != self.classes):
            self._build(None)
        elif not self.machines[0].classes:  # naming them takes less time than wiring them again
            *lower, _ = self.machines
            for machine in lower:
                machine.name_classes(self.classes)
                machine.presentations = self.presentations
            self.machines = [*lower, self._machine(len(lower), self.config.upper_for(len(self.classes)), None)]

    def _reconfigure(self, config: HierarchyConfig, seeds: Seeds) -> None:
        if seeds.wiring != self.seeds.wiring:
            raise InputError("a hierarchy cannot be rewired in mid-run", key="seeds.wiring")
        if seeds != self.seeds:
            for number, machine in enumerate(self.machines):
                level = config.upper if machine is self.machines[-1] else config.lower
                machine.set({"seeds": dict(self._seeds_of(number, level, config))})

    def _arrays(self) -> dict[str, np.ndarray]:
        return {
            f"machine{number}.{name}": array
            for number, machine in enumerate(self.machines)
            for name, array in machine.saved_arrays().items()
        }

    def copy(self) -> Self:
        twin = super().copy()
        twin.machines = [machine.copy() for machine in self.machines]
        return twin

    def _rest(self, ticks: int) -> None:
        super()._rest(ticks)
        for machine in self.machines:
            machine.time_us = self.time_us  # it keys the rounding of their decay, and only this clock is saved
            machine.wait(ticks * self.config.clock.tick_s)

    @property
    def values(self) -> np.ndarray:
        """Volts: each lower machine's dials, and then the upper one's."""
        return np.concatenate([machine.values.ravel() for machine in self.machines])

    def _views(self, levels: np.ndarray) -> Iterator[tuple[Machine, Frames]]:
        """Yield each lower machine with the pictures cropped to its window."""
        cells = self.config.photocells
        pictures = levels[:, : cells.cells].reshape(-1, *cells.shape)
        for machine, (rows, columns) in zip(self.machines, self.config.windows, strict=False):
            yield machine, machine.frames_of_light(pictures[:, rows, columns])

    def _lamps(self, answers: list[np.ndarray]) -> Frames:
        """The upper machine's input: a row for each lower machine, with its answer one-hot."""
        return self.machines[-1].frames(np.stack(answers, 1)[:, :, None] == np.arange(len(self.classes)))

    def _present(self, frames: Frames, order: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        answers, pulses = np.empty((2, len(order)), np.int32)
        for start in range(0, len(order), _AT_ONCE):
            block = slice(start, start + _AT_ONCE)
            views = self._views(self._levels(frames, order[block], self.presentations))
            each = np.arange(len(order[block]), dtype=np.int32)
            lamps = self._lamps([machine.present(view, each, labels[block])[0] for machine, view in views])
            answers[block], pulses[block] = self.machines[-1].present(lamps, each, labels[block])
            self._pass_time(len(each))
        return answers, pulses

    def _lamps_for(self, frames: Frames, order: np.ndarray) -> Frames:
        return self._lamps([machine.read(view).answers for machine, view in self._views(self._levels(frames, order))])

    def _read(self, frames: Frames) -> Readout:
        blocks = np.split(frames.in_order(), range(_AT_ONCE, len(frames), _AT_ONCE))
        readings = [self.machines[-1].read(self._lamps_for(frames, block)) for block in blocks]
        return Readout(*map(np.concatenate, zip(*readings, strict=True)))

    def _layers(self, frames: Frames, readout: Readout) -> list[Layer]:
        *lower, upper = self.machines
        views = self._views(self._levels(frames, frames.in_order()))
        lamps = self._lamps_for(frames, frames.in_order())
        lit = np.concatenate([machine.nets(view)[0] > 0 for machine, view in views])
        return [
            Layer("lower machines", np.concatenate([_by_r_unit(machine) for machine in lower]), lit.astype(float)),
            Layer("upper machine", _by_r_unit(upper), (upper.nets(lamps)[0] > 0).astype(float)),
        ]


def _by_r_unit(machine: Machine) -> np.ndarray:
    """(R-units, dials): each R-unit's source set."""
    config = machine.config
    count = machine.r_units
    values = machine.devices.values / MICRO
    rows = [values[source_sets.bank_of(config, r), source_sets.members(config, count, r)] for r in range(count)]
    return np.array([np.pad(row, (0, len(rows[0]) - len(row))) for row in rows])
