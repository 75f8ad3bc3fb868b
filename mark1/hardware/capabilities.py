"""What some learners have and others lack. Code above the learners asks for an ability, and never for a class."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeGuard

import numpy as np

from mark1.core.labels import Label
from mark1.errors import InputError
from mark1.hardware.config import MachineConfig
from mark1.hardware.devices.device_array import DeviceArray
from mark1.hardware.engine.activity import ActivityPipeline
from mark1.hardware.photocells import Photocells
from mark1.hardware.plugboard import Plugboard


class HasDevices(Protocol):
    """Its weights are devices, so they can be pulsed, set by hand, programmed and probed."""

    devices: DeviceArray

    def pulse(self, counts: Any) -> None: ...
    def turn(self, unit: int, volts: float, r_unit: int = 0) -> None: ...
    def program(self, source: Any) -> None: ...


class HasPlugboard(HasDevices, Protocol):
    """It has the Mark I's A-units, wired to the retina and feeding R-units."""

    config: MachineConfig
    classes: list[Label]
    photocells: Photocells
    plugboard: Plugboard
    pipeline: ActivityPipeline
    removed: np.ndarray

    @property
    def r_units(self) -> int: ...
    @property
    def code(self) -> str: ...
    @property
    def values(self) -> np.ndarray: ...
    @property
    def biases(self) -> np.ndarray: ...
    def wire(
        self,
        unit: int,
        excitatory: Sequence[int],
        inhibitory: Sequence[int],
        pull: Sequence[int],
        threshold: int | None,
    ) -> None: ...
    def retina(self, images: Any) -> np.ndarray: ...
    def associate(self, images: Any) -> np.ndarray: ...
    def inputs(self, images: Any) -> np.ndarray: ...


class HasGradient(Protocol):
    """It has layers of weights, and is trained on a loss."""

    @property
    def weights(self) -> list[np.ndarray]: ...
    def loss(self, images: Any, labels: Any = None) -> float: ...
    def losses_on(self, images: Any, labels: Any = None) -> np.ndarray: ...
    def gradient(self, images: Any, labels: Any = None) -> np.ndarray: ...


def has_devices(learner: object) -> TypeGuard[HasDevices]:
    return hasattr(learner, "devices")


def has_plugboard(learner: object) -> TypeGuard[HasPlugboard]:
    return hasattr(learner, "plugboard")


def has_gradient(learner: object) -> TypeGuard[HasGradient]:
    return hasattr(learner, "gradient")


def with_plugboard(learner: object) -> HasPlugboard:
    if not has_plugboard(learner):
        raise InputError("this needs a Mark I, which has a plugboard and A-units")
    return learner


def with_gradient(learner: object) -> HasGradient:
    if not has_gradient(learner):
        raise InputError("this needs a network that is trained on a loss")
    return learner


def with_devices(learner: object) -> HasDevices:
    if not has_devices(learner):
        raise InputError("only a machine whose weights are devices, such as mark1 or mlp-1960, can do this")
    return learner


def dials_at_stops(learner: object) -> int | None:
    """None for a machine that has no end stops to reach."""
    return int(learner.devices.at_stops.sum()) if has_devices(learner) else None


def write_costs(learner: object) -> dict[str, float]:
    """Nothing, unless its devices count them."""
    return learner.devices.costs if has_devices(learner) else {}
