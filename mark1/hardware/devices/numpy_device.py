"""The base of a device whose law is written in plain NumPy.

A kernel cannot call such a law. It is run for one presentation at a time and notes the pulses that it wants, and the
law is applied afterwards.
"""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from mark1.compute.simd import load, store
from mark1.core.config import MICRO
from mark1.core.npz_container import Archive
from mark1.core.seeds import Seeds
from mark1.errors import InputError
from mark1.hardware.config import DeviceConfig
from mark1.hardware.devices.device_array import DeviceArray, KernelView
from mark1.hardware.engine.layout import Layout

_WIDEST_RANGE_V = 1000  # the range of a device that has no end stops


class PulseOrders(NamedTuple):
    values: np.ndarray  # int64
    drives: np.ndarray  # int64: what has been ordered since the law was last applied


class NoLaw(NamedTuple):
    decay: int = 0


def note_drive(orders: PulseOrders, law: NoLaw, at: int, drive: int, key: int, number: int) -> None:
    store(orders.drives, at, load(orders.drives, at) + drive)


class NumpyDevice(DeviceArray):
    """A subclass gives `pulsed`, and `aged` if time changes it. The range and stuck devices are seen to here.

    `self.config.pulse_v` is the nominal step, and `potentiometers.range_v` the range.
    """

    @abstractmethod
    def pulsed(self, volts: np.ndarray, counts: np.ndarray, key: int) -> np.ndarray:
        """The values after these signed counts of pulses. Any noise must follow from `key` alone."""

    def aged(self, volts: np.ndarray, seconds: float) -> np.ndarray:
        """The values after this much time."""
        return volts

    def __init__(self, config: DeviceConfig, seeds: Seeds, layout: Layout, banks: int, saved: Archive | None) -> None:
        super().__init__(config, seeds, layout, banks, saved)
        self._refuse_hold(config)
        if saved:
            self._store(saved.take("device.values", np.int64, (banks, layout.size)))
        else:
            self._store(self._starting_values(banks))

    def _refuse_hold(self, config: DeviceConfig) -> None:
        if getattr(getattr(config, "trainer", None), "hold", 1) > 1:
            raise InputError("a device that is written in NumPy gets one pulse in a correction", key="trainer.hold")

    @property
    def _range(self) -> tuple[int, int]:
        settings = self.config.potentiometers
        high = round((settings.range_v or _WIDEST_RANGE_V) * MICRO)
        return 0 if settings.stop_at_zero else -high, high

    def _store(self, microvolts: np.ndarray) -> None:
        """The arrays are replaced and never changed, so copies can share the values."""
        if np.isnan(microvolts).any():
            raise InputError(f"the law of the device {self.config.device.kind!r} gave a value that is not a number")
        self.banks = len(microvolts)
        self._values = self.layout.laid_out(np.rint(np.clip(microvolts, *self._range)), self.banks, np.int64)

    @property
    def values(self) -> np.ndarray:
        return self.layout.in_banks(self._values, self.banks).copy()

    def set_values(self, values: np.ndarray) -> None:
        self._store(np.where(self.stuck[: self.banks], self.values, values))

    def pulse(self, counts: np.ndarray, key: int) -> None:
        self.set_values(self.pulsed(self.values / MICRO, counts, key) * MICRO)

    def wait(self, cycles: float, key: int) -> None:
        self.set_values(self.aged(self.values / MICRO, cycles * self.config.clock.cycle_us / MICRO) * MICRO)

    def program(self, values: np.ndarray, key: int) -> int:
        if not self.config.pulse_v:
            return 0
        counts = (values - self.values) / (self.config.pulse_v * MICRO)
        self.pulse(counts, key)
        return round(float(np.abs(counts).max()) * self.config.clock.reinforce_s * MICRO)

    @property
    def at_stops(self) -> np.ndarray:
        return np.isin(self.values, self._range)

    def use(self, banks: int, reset: bool) -> None:
        values = self._starting_values(banks)
        kept = min(banks, self.banks)
        np.copyto(values[:kept], self.values[:kept], where=self.stuck[:kept] if reset else True)
        self._store(values)

    def kernel_view(self) -> KernelView:
        self._drives = self.layout.laid_out(0, self.banks, np.int64)
        travel = np.zeros((self.config.clock.ticks.reinforce + 1, 2), np.int64)
        travel[-1] = round(self.config.pulse_v * MICRO)  # the step comes at the end of the pulse
        return KernelView(PulseOrders(self._values, self._drives), NoLaw(), travel, 1)

    def for_reading(self, terms: int) -> "NumpyDevice":
        return self.copy()

    def safe_presentations(self, wanted: int, terms: int) -> int:
        return min(wanted, 1)

    def after_kernel(self, pulses: int, key: int, cycles: int) -> None:
        if self._drives.any():
            self.pulse(self.layout.in_banks(self._drives, self.banks) / round(self.config.pulse_v * MICRO), key)
        if cycles:
            self.wait(cycles, key)

    def reconfigure(self, config: DeviceConfig, seeds: Seeds, layout: Layout) -> None:
        self._refuse_hold(config)
        super().reconfigure(config, seeds, layout)
        self._store(self.values)
