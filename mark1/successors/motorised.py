"""Back-propagation on 1960's potentiometers: each weight is a dial in the Mark I's own rack.

    drive  = step x weight_v x (1 +- asymmetry), up to what a motor travels in one pulse
    weight = what the wiper reads / weight_v

`hardware/motors.py` has the law between the two. The rest is granted: exact sums and gradients, and a trainer that
times each motor's pulse on its own, to within `timing_s`, and allows for its delay.
"""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from mark1.compute import rng
from mark1.core.archive import Archive
from mark1.core.seeds import Seeds
from mark1.errors import InputError, clash
from mark1.hardware.config import MAX_UNITS, MICRO, MachineConfig, MotorSettings, PotentiometerSettings
from mark1.hardware.devices.potentiometer import Rack
from mark1.hardware.devices.potentiometer_law import Geared
from mark1.settings.document import Document
from mark1.settings.model import validate
from mark1.successors.config import NetworkConfig, later
from mark1.successors.descent import Dials
from mark1.successors.network import Network


class MotorisedConfig(NetworkConfig):
    """A multilayer perceptron whose weights are potentiometers."""

    learner: str = later("motorised", "The kind of machine")
    weight_v: float = later(2.0, "The value that stands for a weight of 1", "V", ge=0.001, le=1000)
    timing_s: float = later(0.0, "Pulses are timed to the nearest multiple of this; 0 for exactly", "s", ge=0, le=100)
    motors: MotorSettings = Field(default_factory=MotorSettings)
    potentiometers: PotentiometerSettings = Field(default_factory=PotentiometerSettings)

    @property
    def max_weights(self) -> int:
        return MAX_UNITS

    def rack(self, dials: int) -> MachineConfig:
        """A Mark I with these motors and potentiometers, and an A-unit for each weight."""
        wiring = {"plugboard": {"sockets": 0}, "association": {"units": dials, "excitatory": 1, "inhibitory": 0}}
        shared = self.model_dump(include={"motors", "potentiometers", "clock"})
        return validate(MachineConfig, Document(wiring | shared))

    @model_validator(mode="after")
    def _pulse_fits(self) -> Self:
        try:
            self.rack(1)
        except InputError as error:
            raise clash(error.cause, "motors.speed_v_s", "motors.delay_s", "clock.reinforce_s") from None
        return self


class Motorised(Network[MotorisedConfig]):
    config_type = MotorisedConfig
    bundled = "mlp-1960"
    built_in = (*Network.built_in, "weight_v")

    def _start(self) -> None:
        super()._start()
        old = getattr(self, "rack", None)
        self.rack = Rack(self.config.rack(len(self.net.weights)), self.seeds, 1)
        self._put(self.values * self.config.weight_v * MICRO + self.rack.shafts[0])
        if old and old.size == self.rack.size:  # damage outlasts a reset
            self.rack.stuck = old.stuck
            self._put(np.where(old.stuck, old.shafts, self.rack.shafts)[0])

    def _build(self, saved: Archive | None) -> None:
        super()._build(saved)
        if saved:
            self.rack = Rack(self.rack.config, self.seeds, 1, saved)
            self._read_dials()

    def _arrays(self) -> dict[str, np.ndarray]:
        return super()._arrays() | self.rack.arrays()

    def _retune(self, config: MotorisedConfig, seeds: Seeds) -> None:
        self.rack.retune(config.rack(self.rack.size), seeds)
        super()._retune(config, seeds)
        self._read_dials()

    def copy(self) -> Self:
        twin = super().copy()
        twin.rack = self.rack.copy()
        return twin

    def put(self, values: np.ndarray) -> None:
        """Set every dial that can move, by hand."""
        self._put(np.where(self.rack.stuck[0], self.rack.shafts[0], values * self.config.weight_v * MICRO))

    def _put(self, microvolts: np.ndarray) -> None:
        self.rack.put(np.rint(microvolts).astype(np.int64)[None], geared=True)
        self._read_dials()

    def _read_dials(self) -> None:
        self.net.weights[:] = self.rack.values[0] * (1 / (self.config.weight_v * MICRO))

    @property
    def dials_at_stops(self) -> int:
        return int(self.rack.at_stops.sum())

    def _store(self) -> Dials:
        self.rack.gear()
        dials, config = Geared(*(array.ravel() for array in self.rack.dials)), self.config
        scale, asymmetry = config.weight_v * MICRO, config.motors.asymmetry
        return Dials(
            dials, self.rack.law, np.zeros_like(dials.values), scale * (1 + asymmetry), scale * (1 - asymmetry),
            max(config.timing_s * config.motors.speed_v_s * MICRO, 1) / scale,
            self.rack.config.pulse_v / config.weight_v, 1 / scale, rng.key(self.seeds.noise, "jitter"),
        )  # fmt: skip

    def parts(self) -> dict[str, int]:
        return super().parts() | {"dials": self.rack.size}

    def _break(self, part: str, mask: np.ndarray) -> None:
        if part == "dials":
            self.rack.stick(mask)
        else:
            super()._break(part, mask)
