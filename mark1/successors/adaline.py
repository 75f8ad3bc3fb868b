"""ADALINE (Widrow and Hoff, 1960): one sum of signed inputs, trained by least mean squares.

    y = x w            each input is +1 or -1, and one more, the level, is always +1
    w <- w + rate (t - y) x / n        so at a rate of 1, each of the n knobs removes 1/n of this pattern's error

A class's target t is its name, if every name is a number. The answer is the class whose target is nearest to y.
"""

from contextlib import suppress
from typing import Any

import numpy as np
from pydantic import Field

from mark1.compute import rng
from mark1.core.camera_frames import Frames
from mark1.core.config import MICRO
from mark1.core.labels import NO_LABEL, name_of
from mark1.core.learner import Readout
from mark1.core.snapshot import Layer
from mark1.hardware.config import DeviceConfig
from mark1.hardware.engine.device_edits import MAX_VOLTS
from mark1.successors.config import GreyCells, later
from mark1.successors.device_learner import DeviceLearner


class AdalineConfig(DeviceConfig):
    """A contemporary of the Mark I, which learns numbers and not only classes."""

    learner: str = later("adaline", "The kind of machine")
    photocells: GreyCells = Field(default_factory=GreyCells)
    rate: float = later(1.0, "The share of a pattern's error that one correction removes", ge=0, le=2)
    target: float = later(60.0, "Classes that are not numbers get targets from minus this to plus this", gt=0, le=1e4)


class Adaline(DeviceLearner[AdalineConfig]):
    config_type = AdalineConfig
    default_config = "adaline"

    def _starting_volts(self) -> np.ndarray:
        return np.zeros(self.config.photocells.cells + 1)

    @property
    def values(self) -> np.ndarray:
        """A knob for each cell, and then the level."""
        return self.devices.values[0] / MICRO

    @property
    def weights(self) -> list[np.ndarray]:
        return [self.values[:, None]]

    @property
    def targets(self) -> np.ndarray:
        with suppress(ValueError):
            numbers = np.array([float(name_of(label)) for label in self.classes])
            if np.isfinite(numbers).all():
                return numbers
        return np.linspace(-self.config.target, self.config.target, len(self.classes))

    def _signed(self, levels: np.ndarray) -> np.ndarray:
        return np.hstack([2 * levels - 1, np.ones((len(levels), 1))])

    def _present(self, frames: Frames, order: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        answers, pulses = np.zeros((2, len(order)), np.int32)
        targets = self.targets
        first = self.presentations
        per_pulse = self.config.pulse_v or np.inf
        for place, inputs in enumerate(self._signed(self.expose(frames, order))):
            total = (inputs * self.values).sum()
            answers[place] = abs(targets - total).argmin()
            key = rng.key(self.seeds.noise, "adaline", first + place)
            if labels[place] != NO_LABEL:
                error = targets[labels[place]] - total
                changes_v = self.config.rate * error * inputs / len(inputs)
                # A class may be named by any number, and a longer drive would overflow.
                self.devices.pulse(changes_v.clip(-MAX_VOLTS, MAX_VOLTS)[None] / per_pulse, key)
                pulses[place] = 1
            self.devices.wait(1, key)
        return answers, pulses

    def sums(self, images: Any) -> np.ndarray:
        """What the meter reads for each picture."""
        return (self._signed(self.look(self.frames(images))) * self.values).sum(axis=1)

    def _read(self, frames: Frames) -> Readout:
        nearness = -abs(self.sums(frames)[:, None] - self.targets)
        return Readout(nearness.argmax(axis=1).astype(np.int32), nearness)

    def _layers(self, frames: Frames, readout: Readout) -> list[Layer]:
        return [Layer("knobs", self.values[None, :-1], self.sums(frames) / max(1, abs(self.targets).max()))]

    def _errors(self, images: Any, labels: Any) -> tuple[np.ndarray, np.ndarray]:
        """Each picture's sum less its target, and its signed inputs."""
        frames, numbers, _, classes = self.labelled(images, labels)
        targets = self._with_classes(classes).targets
        return self.sums(frames) - targets[numbers], self._signed(self.look(frames))

    def losses_on(self, images: Any, labels: Any = None) -> np.ndarray:
        """Half the squared error, for each picture."""
        return self._errors(images, labels)[0] ** 2 / 2

    def loss(self, images: Any, labels: Any = None) -> float:
        return float(self.losses_on(images, labels).mean())

    def gradient(self, images: Any, labels: Any = None) -> np.ndarray:
        errors, inputs = self._errors(images, labels)
        return errors @ inputs / len(errors)
