"""One presentation of a Mark I, tick by tick, for the window and for probes."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mark1.core.camera_frames import Frames
from mark1.core.config import Phases
from mark1.core.snapshot import Playback, Snapshot
from mark1.hardware import source_sets
from mark1.hardware.devices.device_array import DeviceArray
from mark1.hardware.engine.activity import Activity
from mark1.hardware.engine.learn_kernel import Record, new_record
from mark1.hardware.photocells import FULL, Sensed


class Trace(NamedTuple):
    """What the parts did in some presentations."""

    sensed: Sensed
    activity: Activity
    record: Record


class Presentation(Playback):
    """What a Mark I's next presentation will do, and its state at any tick of it.

    It works on copies, so looking changes nothing. Each state is the kernels' own result for the start of the cycle and
    the ticks elapsed. `label` is the place of a class, or NO_LABEL.
    """

    def __init__(self, machine: Any, frames: Frames, index: int, label: int) -> None:
        self.before = machine.copy()
        self.after = machine.copy()
        self._frames = frames
        self._order = np.array([index], np.int32)
        self._labels = np.array([label], np.int32)
        self.trace: Trace = self.after.trace(frames, self._order, self._labels)
        self.answer = int(self.trace.record.answers[0])
        self.pulses = int(self.trace.record.pulses[0])
        ticks = machine.config.clock.ticks
        self._held_ticks = ticks.reinforce * max(0, self.pulses - 1)
        at_read = self.before.snapshot_of(self.trace)
        super().__init__(at_read, at_read.layers, ticks._replace(reinforce=ticks.reinforce + self._held_ticks))
        self.ticks = self.ends.rest

    def at(self, tick: int) -> Snapshot:
        devices = self.devices_at(tick)
        layers = self.at_read.layers
        if devices is not self.before.devices:
            layers = source_sets.with_values(self.before.config, layers, devices.values)
        return replace(self.at_read, cells=self.cells_at(tick), layers=layers)

    def phase_at(self, tick: int) -> str:
        """The phase of the tick that has just passed."""
        return next((phase for phase, end in zip(Phases._fields, self.ends, strict=True) if tick <= end), "rest")

    def cells_at(self, tick: int) -> np.ndarray:
        """(rows, columns): each photocell's level, from 0 to 1. The cells do not see the time that a hold adds."""
        cells = self.before.photocells.copy()
        settings = self.before.config.photocells
        held = min(self._held_ticks, max(0, tick - self.ends.reinforce + self._held_ticks))
        cells.expose(self._frames, self._order, self.before.presentations, ticks=min(tick, self.ticks) - held)
        return cells.state[: settings.cells].reshape(settings.shape) / FULL

    def devices_at(self, tick: int) -> DeviceArray:
        """The weights as they stand at this tick. They are only to be looked at."""
        if tick >= self.ticks:
            return self.after.devices
        if tick <= self.ends.read or not self.pulses:
            return self.before.devices
        machine = self.before
        devices = machine.devices.copy()
        devices.allow_part_pulses()
        record = new_record(1, machine.r_units)
        rows = np.zeros(1, np.int32)
        machine.run_kernel(devices, self.trace.activity, rows, self._labels, record, ticks=tick - self.ends.read)
        devices.after_kernel(self.pulses, machine.noise_keys(machine.presentations)[0], cycles=0)
        return devices
