"""One presentation, tick by tick, for whoever is watching."""

from itertools import accumulate

import numpy as np

from mark1.core.frames import Frames
from mark1.hardware.config import MICRO
from mark1.hardware.machine import Machine
from mark1.hardware.photocells import FULL, unpack

PHASES = "expose", "read", "reinforce", "rest"


class Presentation:
    """What a machine's next presentation will do, and its state at any tick of it.

    It works on copies, so looking changes nothing: `teach` or `Training.advance` then makes it happen. Each state is
    the kernels' own result for the start of the cycle and the ticks elapsed. `label` is the place of a class, or
    NO_LABEL.
    """

    def __init__(self, machine: Machine, frames: Frames, index: int, label: int) -> None:
        self.before, self.after, self.label = machine.copy(), machine.copy(), label
        self._frames, self._order = frames, np.array([index], np.int32)
        config, after = machine.config, self.after
        seen = after.photocells.expose(frames, self._order, machine.presentations, levels=True)
        self._activity, record = after.pipeline.activity(iter([seen]), 1), after.new_record(1, detail=True)
        self._card = np.zeros(1, np.int32), np.array([label], np.int32)
        after.rack.room(1, self._activity.terms)
        after.reinforce(self._activity, *self._card, record)

        cells, shape = config.photocells.cells, config.photocells.shape
        self.light = (frames.light[index, :cells] * np.uint8(255 if frames.binary else 1)).reshape(shape)
        """The camera's picture, from 0 to 255."""
        self.signals = seen.levels[0, :cells].reshape(shape)
        """What each relay was given at the read, from 0 to 255."""
        self.lit = unpack(seen.lit, cells).reshape(shape)
        self.active = unpack(after.pipeline.association.fire(seen.lit), config.units)[0]
        self.nets = record.detail[0, 0] / MICRO
        self.lamps = record.detail[0, 1]
        """1, 0, or -1 for undecided."""
        self.orders = record.detail[0, 2]
        """For each R-unit's motors: 1 up, -1 down, 0 still."""
        self.answer, self.pulses = int(record.answers[0]), int(record.pulses[0])
        expose, read, pulse, rest = config.clock.ticks
        self._held = pulse * max(0, self.pulses - 1)
        self.ends = tuple(accumulate((expose, read, pulse + self._held, rest)))
        """The tick at which each phase ends."""
        self.ticks = self.ends[-1]

    def phase_at(self, tick: int) -> str:
        """The phase of the tick that has just passed."""
        return next((phase for phase, end in zip(PHASES, self.ends, strict=True) if tick <= end), PHASES[-1])

    def cells_at(self, tick: int) -> np.ndarray:
        """(rows, columns): each photocell's level, from 0 to 1. The cells do not see the time that a hold adds."""
        cells, settings = self.before.photocells.copy(), self.before.config.photocells
        held = min(self._held, max(0, tick - self.ends[2] + self._held))
        cells.expose(self._frames, self._order, self.before.presentations, ticks=min(tick, self.ticks) - held)
        return cells.state[: settings.cells].reshape(settings.shape) / FULL

    def values_at(self, tick: int) -> np.ndarray:
        """As `Machine.values`."""
        return self.machine_at(tick).values

    def machine_at(self, tick: int) -> Machine:
        """A machine whose dials stand as they do at this tick. It is only to be looked at."""
        if tick >= self.ticks:
            return self.after
        if tick <= self.ends[1] or not self.pulses:
            return self.before
        machine = self.before.copy()
        machine.rack.gear()  # plain dials have no place between two pulses
        machine.reinforce(self._activity, *self._card, machine.new_record(1), ticks=tick - self.ends[1])
        return machine
