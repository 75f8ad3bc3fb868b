"""The bases of the learners whose weights are one flat array of devices."""

from abc import abstractmethod
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from mark1.compute import rng
from mark1.compute.lanes import WIDTH
from mark1.core.archive import Archive
from mark1.core.config import MICRO
from mark1.core.learner import Learner
from mark1.core.seeds import Seeds
from mark1.errors import InputError
from mark1.hardware.config import DeviceConfig
from mark1.hardware.devices.device_array import DeviceArray, build_devices
from mark1.hardware.engine.device_edits import checked_counts, source_to_program, turn_by_hand
from mark1.hardware.engine.layout import Layout
from mark1.hardware.engine.retina_learner import RetinaLearner

D = TypeVar("D", bound=DeviceConfig)


def devices_at(
    config: DeviceConfig, seeds: Seeds, layout: Layout, start: np.ndarray, old: DeviceArray | None
) -> DeviceArray:
    """New devices that stand at these microvolts, beyond their own starting values. Damage to the `old` ones stays."""
    devices = build_devices(config, seeds, layout, 1, None)
    values = np.rint(start + devices.positions).astype(np.int64)
    stuck = devices.stuck
    if old and old.size == devices.size:
        stuck = old.stuck
        values = np.where(stuck, old.positions, values)
    devices.stuck = np.zeros_like(stuck)  # a device sticks at its starting weight, not at zero
    devices.stick(devices.stuck)
    devices.set_values(values)
    devices.stick(stuck)
    return devices


class OnDevices(RetinaLearner[D]):
    """Copying, time, edits and faults. A subclass builds `devices`."""

    devices: DeviceArray

    def _read_devices(self) -> None:
        """Called when the devices have changed, for a learner that keeps a copy of their values."""

    def copy(self) -> Self:
        twin = super().copy()
        twin.devices = self.devices.copy()
        return twin

    def as_values(self, banked: np.ndarray) -> np.ndarray:
        """Convert a (banks, size) array of the devices to the shape of `values`."""
        return banked[0]

    def _rest(self, ticks: int) -> None:
        super()._rest(ticks)
        self.devices.wait(ticks / sum(self.config.clock.ticks), rng.key(self.seeds.noise, "wait", self.time_us))
        self._read_devices()

    def pulse(self, counts: Any) -> None:
        """Give each weight a signed number of pulses, through every imperfection. All run at once, in one cycle."""
        counts = checked_counts(counts, (self.devices.size,))
        self.devices.pulse(counts[None], rng.key(self.seeds.noise, "pulse", self.time_us))
        self.wait(self.config.clock.cycle_us / MICRO)

    def turn(self, unit: int, volts: float, r_unit: int = 0) -> None:
        """Set a device by hand, unless it is stuck. `unit` is its place in `values`."""
        turn_by_hand(self.devices, unit, volts, r_unit)
        self._read_devices()

    def _write_from(self, source: Learner[Any], microvolts: np.ndarray) -> None:
        """Take a source's classes and reading, reset the devices, and pulse each once toward its value."""
        self.config.check_classes(len(source.classes))
        self.classes = source.classes
        self.reset()
        self.reading = source.reading
        self.time_us += self.devices.program(microvolts, rng.key(self.seeds.noise, "program", self.time_us))
        self._read_devices()

    def faults(self) -> dict[str, np.ndarray]:
        return super().faults() | {"dials": self.devices.stuck.ravel()}

    def _break(self, part: str, mask: np.ndarray) -> None:
        if part == "dials":
            self.devices.stick(mask)
        else:
            super()._break(part, mask)


class DeviceLearner(OnDevices[D]):
    """A learner that keeps nothing but its devices."""

    fixed_settings = (*RetinaLearner.fixed_settings, "device.kind", "device.pair")

    @abstractmethod
    def _starting_volts(self) -> np.ndarray:
        """For each weight, given the present classes."""

    def _build(self, saved: Archive | None) -> None:
        start = self._starting_volts() * MICRO
        layout = Layout(len(start), spare=WIDTH)
        if saved:
            self.devices = build_devices(self.config, self.seeds, layout, 1, saved)
        else:
            self.devices = devices_at(self.config, self.seeds, layout, start, getattr(self, "devices", None))

    def _arrays(self) -> dict[str, np.ndarray]:
        return self.devices.arrays()

    def _reconfigure(self, config: D, seeds: Seeds) -> None:
        self.devices.reconfigure(config, seeds, self.devices.layout)

    def program(self, source: Learner[Any] | str | Path) -> None:
        """Take the classes and reading of a machine of the same kind, and write its weights onto these devices."""
        other = source_to_program(source)
        if other.config.learner != self.config.learner:
            raise InputError(f"this machine can be programmed only from another {self.config.learner}")
        shape = [key for key in self.fixed_settings if not key.startswith("device.")]
        self.require_same_settings(other, [*shape, "potentiometers.range_v"])
        self._write_from(other, other.devices.values)
