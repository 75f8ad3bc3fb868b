"""The contract of a device: many weights of one kind, which can be pulsed, left for some time, and read."""

import copy
from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from mark1.compute import rng
from mark1.core.config import MICRO
from mark1.core.faults import resampled_mask
from mark1.core.npz_container import Archive
from mark1.core.registry import DEVICES
from mark1.core.seeds import Seeds
from mark1.hardware.config import DeviceConfig
from mark1.hardware.engine.layout import Layout


class KernelView(NamedTuple):
    """What a learner's kernel needs in order to read and pulse the devices."""

    state: Any  # a NamedTuple that `devices/kernels.py` knows, with the weights as `values`
    law: Any
    travel: np.ndarray  # (ticks + 1, 2): the drive up and down after each tick of a pulse
    scale: int  # microvolts in one count of `values`


class DeviceArray(ABC):
    """To callers every array is (banks, size), and every value is in whole microvolts."""

    probe_parts: ClassVar[tuple[str, ...]] = ("values",)
    """The properties that a probe can record."""

    def __init__(self, config: DeviceConfig, seeds: Seeds, layout: Layout, banks: int, saved: Archive | None) -> None:
        self.config = config
        self.seeds = seeds
        self.layout = layout
        self.banks = banks
        shape = layout.max_banks, layout.size
        if saved:
            self.stuck = saved.take("potentiometers.stuck", bool, shape)
        else:
            self.stuck = rng.random_mask(seeds.of("dials"), shape[0] * shape[1], config.stuck_share).reshape(shape)

    @property
    def size(self) -> int:
        return self.layout.size

    # The device itself

    @property
    @abstractmethod
    def values(self) -> np.ndarray:
        """What each device reads."""

    @abstractmethod
    def pulse(self, counts: np.ndarray, key: int) -> None:
        """Give each device this many pulses, up or down. `key` decides the noise."""

    @abstractmethod
    def wait(self, cycles: float, key: int) -> None:
        """Let this many cycles of the machine's clock pass."""

    @abstractmethod
    def set_values(self, values: np.ndarray) -> None:
        """Set every device that is not stuck, by hand and so with no error."""

    @abstractmethod
    def program(self, values: np.ndarray, key: int) -> int:
        """Pulse each device once toward a value, without reading it back. Returns the microseconds that this takes."""

    @property
    @abstractmethod
    def at_stops(self) -> np.ndarray:
        """Whether each is at an end of its range."""

    @property
    def is_ideal(self) -> bool:
        """Whether every pulse makes exactly the same step, within the range, and nothing else changes a value."""
        return False

    @property
    def changes_with_time(self) -> bool:
        return True

    @property
    def speed_factors(self) -> tuple[float, float]:
        """A kernel's drive for one microvolt of nominal travel, up and down."""
        return 1.0, 1.0

    @property
    def max_pulse_v(self) -> float:
        """The furthest that a network can send a device in one step."""
        return self.config.pulse_v

    @property
    def drive_quantum(self) -> int:
        """A kernel's drives are rounded to multiples of this."""
        return 1

    @property
    def costs(self) -> dict[str, float]:
        """What writing has cost so far, for the devices that count it."""
        return {}

    # What a learner needs

    @abstractmethod
    def use(self, banks: int, reset: bool) -> None:
        """Serve this many banks. A reset sends every device that is not stuck back to its start."""

    @abstractmethod
    def kernel_view(self) -> KernelView: ...

    @abstractmethod
    def safe_presentations(self, wanted: int, terms: int) -> int:
        """How many of the `wanted` presentations one call of a kernel may make. A sum has up to `terms` weights."""

    @abstractmethod
    def after_kernel(self, pulses: int, key: int, cycles: int) -> None:
        """Called when a kernel has made this many pulses, in this many whole cycles."""

    def for_reading(self, terms: int) -> Self:
        """These devices, or a copy in another form if a sum of so many would overflow. It changes nothing."""
        return self

    def allow_part_pulses(self) -> None:  # noqa: B027 (most devices need do nothing)
        """Get ready for a kernel whose drives are not whole pulses."""

    def keep_wear_of(self, old: Self) -> None:  # noqa: B027 (most devices count nothing)
        """Carry on the `costs` of the devices that these replace."""

    def set_value(self, bank: int, place: int, microvolts: int) -> None:
        values = self.positions
        values[bank, place] = microvolts
        self.set_values(values)

    @property
    def positions(self) -> np.ndarray:
        """The values that `set_values` needs in order to leave every device as it is."""
        return self.values

    def stick(self, mask: np.ndarray) -> None:
        self.stuck = self.stuck | mask.reshape(self.stuck.shape)

    def reconfigure(self, config: DeviceConfig, seeds: Seeds, layout: Layout) -> None:
        was = self.seeds.of("dials"), self.config.stuck_share
        self.stuck = resampled_mask(self.stuck, was, (seeds.of("dials"), config.stuck_share))
        self.config = config
        self.seeds = seeds
        self.layout = layout

    def arrays(self) -> dict[str, np.ndarray]:
        """All that is needed to restore the devices."""
        return {"potentiometers.stuck": self.stuck} | self.moving_arrays()

    def moving_arrays(self) -> dict[str, np.ndarray]:
        """Copies of all that pulses and time can change."""
        return {"device.values": self.values}

    def restore_moving_arrays(self, arrays: dict[str, np.ndarray]) -> None:
        self.set_values(arrays["device.values"])

    def copy(self) -> Self:
        return copy.copy(self)

    def _starting_values(self, banks: int) -> np.ndarray:
        settings = self.config.potentiometers
        values = np.full(banks * self.size, round(settings.start_v * MICRO), np.int64)
        if settings.start_spread_v:
            deviations = settings.start_spread_v * rng.normal(self.seeds.of("start"), len(values))
            values += np.rint(deviations * MICRO).astype(np.int64)
        return values.reshape(banks, self.size)


D = TypeVar("D", bound=type[DeviceArray])


def register_device(name: str) -> Any:
    """A class decorator, after which a config can say `device: NAME`."""

    def register(kind: D) -> D:
        DEVICES.add(name, kind)
        return kind

    return register


def build_devices(config: DeviceConfig, seeds: Seeds, layout: Layout, banks: int, saved: Archive | None) -> DeviceArray:
    return DEVICES[config.device.kind](config, seeds, layout, banks, saved)
