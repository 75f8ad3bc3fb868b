"""The bases of the learners whose weights are one flat array of devices."""

from abc import abstractmethod
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from mark1.compute.simd import WIDTH
from mark1.core.config import MICRO
from mark1.core.learner import Learner
from mark1.core.npz_container import Archive
from mark1.core.seeds import Seeds
from mark1.errors import InputError
from mark1.hardware.config import DeviceConfig
from mark1.hardware.devices.device_array import DeviceArray, build_devices
from mark1.hardware.engine.device_edits import checked_counts, source_to_program
from mark1.hardware.engine.layout import Layout
from mark1.hardware.engine.on_devices import OnDevices

D = TypeVar("D", bound=DeviceConfig)


def _cut_or_padded(banked: np.ndarray, size: int) -> np.ndarray:
    """One bank, with `size` places. Any new ones hold zero."""
    return np.pad(banked[:, :size], [(0, 0), (0, max(0, size - banked.shape[1]))])


class OnFlatDevices(OnDevices[D]):
    """A learner with one bank of devices, in the order of `values`."""

    def _start_devices(self, layout: Layout, start: np.ndarray) -> None:
        """Make devices that stand at these microvolts, beyond their own starting values.

        Damage and wear stay, place by place. More classes can add devices, and those are new.
        """
        devices = build_devices(self.config, self.seeds, layout, 1, None)
        values = np.rint(start + devices.positions).astype(np.int64)
        stuck = devices.stuck
        if old := getattr(self, "devices", None):
            held = self._still_stuck(old, devices.size)
            values = np.where(held, _cut_or_padded(old.positions, devices.size), values)
            stuck = held if old.size == devices.size else held | stuck
            devices.keep_wear_of(old)
        devices.stuck = np.zeros_like(stuck)  # a device sticks at its starting weight, not at zero
        devices.stick(devices.stuck)
        devices.set_values(values)
        devices.stick(stuck)
        self.devices = devices

    def _still_stuck(self, old: DeviceArray, size: int) -> np.ndarray:
        """For another number of devices only `damage` carries over, as the settings' share is drawn afresh."""
        if old.size == size:
            return old.stuck
        if "dials" not in self._damage:
            return np.zeros((1, size), bool)
        damaged = _cut_or_padded(self._damage["dials"][None], size)
        self._damage["dials"] = damaged[0]
        return damaged

    def as_values(self, banked: np.ndarray) -> np.ndarray:
        """Convert a (banks, size) array of the devices to the shape of `values`."""
        return banked[0]

    def pulse(self, counts: Any) -> None:
        """Give each weight a signed number of pulses, through every imperfection. All run at once, in one cycle."""
        self._pulse_for_a_cycle(checked_counts(counts, (self.devices.size,))[None])


class DeviceLearner(OnFlatDevices[D]):
    """A learner that keeps nothing but its devices."""

    fixed_settings = (*OnDevices.fixed_settings, "device.kind", "device.pair")

    @abstractmethod
    def _starting_volts(self) -> np.ndarray:
        """For each weight, given the present classes."""

    def _build(self, saved: Archive | None) -> None:
        start = self._starting_volts() * MICRO
        layout = Layout(len(start), spare=WIDTH)
        if saved:
            self.devices = build_devices(self.config, self.seeds, layout, 1, saved)
        else:
            self._start_devices(layout, start)

    def _use_classes(self, reset: bool) -> None:
        if reset or len(self._starting_volts()) != self.devices.size:
            self._build(None)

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
