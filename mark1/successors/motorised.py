"""Back-propagation on 1960's hardware: each weight is a device, such as the Mark I's motor and potentiometer.

    drive  = step x weight_v, up to what one pulse gives
    weight = what the device reads / weight_v

The device's own law lies between the two. The rest is idealised: exact sums and gradients, and a trainer that times
each motor's pulse on its own, to within `timing_s`, and allows for its delay.
"""

from pathlib import Path
from typing import Any

import numpy as np

from mark1.compute import rng
from mark1.core.camera_frames import Frames
from mark1.core.config import MICRO
from mark1.core.learner import Learner
from mark1.core.npz_container import Archive
from mark1.core.seeds import Seeds
from mark1.errors import InputError
from mark1.hardware.config import MAX_UNITS, DeviceConfig
from mark1.hardware.devices.device_array import build_devices
from mark1.hardware.engine.device_edits import source_to_program
from mark1.hardware.engine.layout import Layout
from mark1.successors.config import NetworkConfig, later
from mark1.successors.descent import Descent, Devices, Outcome, work
from mark1.successors.device_learner import OnFlatDevices
from mark1.successors.early_stopping import WeightState
from mark1.successors.network import Network
from mark1.successors.propagation import Loop, Stack

# A programmed network must agree with its source in these, or the weights would mean something else.
_PROGRAMMED_ALIKE = (
    "photocells.rows",
    "photocells.columns",
    "network.hidden",
    "network.activation",
    "network.output",
    "network.bias",
)


class MotorisedConfig(NetworkConfig, DeviceConfig):
    """A multilayer perceptron whose weights are devices."""

    learner: str = later("motorised", "The kind of machine")
    weight_v: float = later(2.0, "The value that stands for a weight of 1", "V", ge=0.001, le=1000)
    timing_s: float = later(0.0, "Pulses are timed to the nearest multiple of this; 0 for exactly", "s", ge=0, le=100)

    @property
    def max_weights(self) -> int:
        return MAX_UNITS


class Motorised(OnFlatDevices[MotorisedConfig], Network[MotorisedConfig]):
    config_type = MotorisedConfig
    default_config = "mlp-1960"
    fixed_settings = (*Network.fixed_settings, "weight_v", "device.kind", "device.pair")

    @property
    def _microvolts(self) -> float:
        """The value of a device that stands for a weight of 1."""
        return self.config.weight_v * MICRO

    def _start(self) -> None:
        super()._start()
        start = self.values * self.config.weight_v * MICRO
        self._start_devices(Layout(len(start)), start)
        self._read_devices()

    def _build(self, saved: Archive | None) -> None:
        super()._build(saved)
        if saved:
            self.devices = build_devices(self.config, self.seeds, self.devices.layout, 1, saved)
            self._read_devices()

    def _arrays(self) -> dict[str, np.ndarray]:
        return super()._arrays() | self.devices.arrays()

    def _reconfigure(self, config: MotorisedConfig, seeds: Seeds) -> None:
        self.devices.reconfigure(config, seeds, self.devices.layout)
        super()._reconfigure(config, seeds)
        self._read_devices()

    def _read_devices(self) -> None:
        self.net.weights[:] = self.devices.values[0] * (1 / self._microvolts)

    def weight_state(self) -> WeightState:
        return self.devices.moving_arrays()

    def restore_weights(self, state: WeightState) -> None:
        """A device that has stuck since then stays where it is."""
        now = self.devices.moving_arrays()
        stuck = self.devices.stuck
        self.devices.restore_moving_arrays({name: np.where(stuck, now[name], state[name]) for name in now})
        self._read_devices()

    # Training

    def _path(self, frames: Frames) -> Stack | Loop:
        """Devices that change with time are given one presentation at a time, so that they follow the clock."""
        return Stack(1) if self.devices.changes_with_time else super()._path(frames)

    def _descend(
        self, path: Stack | Loop, levels: np.ndarray, labels: np.ndarray, rule: Descent, filled: int
    ) -> tuple[Outcome, int]:
        key = rng.key(self.seeds.noise, "jitter")
        outcomes = []
        done = used = 0
        while done < len(labels):
            count = self.devices.safe_presentations(len(labels) - done, 1)
            part = slice(done, done + count)
            outcome, used_now = work(
                self.net, path, levels[part], labels[part], rule, self._store(key), self.taught + used, filled
            )
            self.devices.after_kernel(count, rng.draw_one(key, self.taught + used), count)
            self._read_devices()
            outcomes.append(outcome)
            done += count
            used += used_now
            filled = (filled + used_now) % max(1, rule.batch)
        return Outcome(*map(np.concatenate, zip(*outcomes, strict=True))), used

    def _store(self, key: int) -> Devices:
        config = self.config
        state, law, _, _ = self.devices.kernel_view()
        up, down = self.devices.speed_factors
        return Devices(
            state,
            law,
            drives=np.zeros_like(state.values),
            up=self._microvolts * up,
            down=self._microvolts * down,
            shortest=max(config.timing_s * config.motors.speed_v_s * MICRO, 1) / self._microvolts,
            longest=self.devices.max_pulse_v / config.weight_v,
            unit=1 / self._microvolts,
            key=key,
        )

    # Edits

    def put(self, values: np.ndarray) -> None:
        """Set every device that is not stuck, by hand."""
        self.devices.set_values(np.rint(values * self.config.weight_v * MICRO).astype(np.int64)[None])
        self._read_devices()

    def program(self, source: Learner[Any] | str | Path) -> None:
        """Take the classes and reading of a network with the same layers, and write its weights onto the devices.

        The devices are reset, and each is pulsed once toward its value. Nothing is read back.
        """
        other = source_to_program(source)
        if not isinstance(other, Network) or hasattr(other.config, "recurrence"):
            raise InputError("this network can be programmed only from a multilayer perceptron")
        self.require_same_settings(other, _PROGRAMMED_ALIKE)
        self._write_from(other, np.rint(other.values * self._microvolts).astype(np.int64)[None])
