"""The base of every learner whose weights are devices: the Mark I, and some of its successors."""

from typing import Any, Self, TypeVar

import numpy as np

from mark1.compute import rng
from mark1.core.config import MICRO
from mark1.core.input_reading import LESSON_NOTES
from mark1.core.learner import Learner
from mark1.hardware.config import DeviceConfig
from mark1.hardware.devices.device_array import DeviceArray
from mark1.hardware.engine.device_edits import turn_by_hand
from mark1.hardware.engine.retina_learner import RetinaLearner

D = TypeVar("D", bound=DeviceConfig)


class OnDevices(RetinaLearner[D]):
    """Copying, time, edits and faults. A subclass builds `devices`."""

    devices: DeviceArray

    def _read_devices(self) -> None:
        """Called when the devices have changed, for a learner that keeps a copy of their values."""

    def copy(self) -> Self:
        twin = super().copy()
        twin.devices = self.devices.copy()
        return twin

    def _rest(self, ticks: int) -> None:
        super()._rest(ticks)
        cycles = ticks / sum(self.config.clock.ticks)
        self.devices.wait(cycles, rng.key(self.seeds.noise, "wait", self.time_us))
        self._read_devices()

    def _pulse_for_a_cycle(self, counts: np.ndarray) -> None:
        """`counts` is (banks, size)."""
        self.devices.pulse(counts, rng.key(self.seeds.noise, "pulse", self.time_us))
        self.wait(self.config.clock.cycle_us / MICRO)

    def turn(self, unit: int, volts: float, r_unit: int = 0) -> None:
        """Set a weight by hand, unless it is stuck. `unit` is its place in `values`.

        `r_unit` picks among a unit's weights in a Mark I with shared source sets.
        """
        turn_by_hand(self.devices, unit, volts, r_unit)
        self._read_devices()

    def _write_from(self, source: Learner[Any], microvolts: np.ndarray) -> None:
        """Take a source's classes and reading, reset the devices, and pulse each once toward its value."""
        self.config.check_classes(len(source.classes))
        self.classes = source.classes
        self.reset()
        self.reading = source.reading
        self.notes |= {key: note for key, note in source.notes.items() if key in LESSON_NOTES}
        self.time_us += self.devices.program(microvolts, rng.key(self.seeds.noise, "program", self.time_us))
        self._read_devices()

    def faults(self) -> dict[str, np.ndarray]:
        return super().faults() | {"dials": self.devices.stuck.ravel()}

    def _break(self, part: str, mask: np.ndarray) -> None:
        if part == "dials":
            self.devices.stick(mask)
        else:
            super()._break(part, mask)
