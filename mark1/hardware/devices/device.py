"""One kind of device on its own, as it would be measured on a bench."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np

from mark1.compute import rng
from mark1.core.arguments import checked_number
from mark1.core.config import MICRO
from mark1.core.notebook_display import html_of
from mark1.core.seeds import derive_seeds
from mark1.errors import InputError, quoted
from mark1.hardware.config import MAX_UNITS, DeviceConfig
from mark1.hardware.devices.device_array import build_devices
from mark1.hardware.devices.settings import CELL
from mark1.hardware.engine.device_edits import checked_counts
from mark1.hardware.engine.layout import Layout
from mark1.settings.document import Document
from mark1.settings.model import validate

MAX_READINGS = 100_000_000
_MAX_SHOWN_PULSES = 200  # each way, in a drawing of the ramps


class Device:
    """`device` is a bundled name, a file, or a mapping with the keys of the setting `device`."""

    __slots__ = "_config", "made_from", "settings"  # so that `device.pulse_noise = 0.1` fails, and is not ignored

    def __init__(self, device: str | Path | Mapping[str, Any] = "potentiometer") -> None:
        self._config = validate(DeviceConfig, Document({"device": device}))
        self.settings = self._config.device
        self.made_from = deepcopy(device)

    def __repr__(self) -> str:
        return f"<Device: {self.describe()}>"

    def _repr_html_(self) -> str:
        return html_of(self, "device_html")

    def describe(self) -> str:
        settings = self.settings
        if settings.kind != CELL:
            return settings.kind
        return f"{settings.title or CELL}; {settings.up.states} states, on/off {settings.on_off:.3g}"

    @property
    def unit(self) -> str:
        """What `respond` gives: siemens or volts."""
        return "siemens" if self.settings.kind == CELL else "volts"

    def full_swing(self) -> np.ndarray:
        """Counts of pulses for `respond`, that take the device from the bottom to the top and back."""
        return full_swing(self._config)

    def respond(self, pulses: Sequence[int], count: int = 1, seed: int = 1, start: float = 0) -> np.ndarray:
        """(pulses, count): the siemens of `count` cells after each signed number of pulses.

        They start at the lowest conductance, or else the share `start` of the way to the highest.
        A device that has no conductance, such as the potentiometer, gives volts.
        """
        return responses(self._config, pulses, count, seed, self.unit, start)


def responses(config: DeviceConfig, pulses: Any, count: int, seed: int, unit: str, start: float = 0) -> np.ndarray:
    if np.isscalar(pulses):
        raise InputError(f"should be a list, such as [1] * 10 for ten pulses up, not {quoted(pulses)}", key="pulses")
    counts = checked_counts(pulses, (np.size(pulses),), "pulses") if np.size(pulses) else np.zeros(0)
    if not isinstance(count, int | np.integer):
        raise InputError(f"should be an int, such as 100, not the {type(count).__name__} {quoted(count)}", key="count")
    if not (1 <= count <= MAX_UNITS and count * len(counts) <= MAX_READINGS):
        raise InputError(
            f"should be from 1 to {MAX_UNITS:,}, with at most {MAX_READINGS:,} readings in all", key="count"
        )
    seeds = derive_seeds(seed, config.seeds)
    devices: Any = build_devices(config, seeds, Layout(int(count)), 1, None)
    devices.set_values(
        np.full((1, count), round((2 * checked_number(start, "start") - 1) * config.full_scale_v * MICRO))
    )
    readings = np.empty((len(counts), count))
    for number, each in enumerate(counts):
        devices.pulse(np.full((1, count), each), rng.key(seeds.noise, "bench", number))
        readings[number] = devices.siemens[0] if unit == "siemens" else devices.values[0] / MICRO
    return readings


def full_swing(config: DeviceConfig) -> np.ndarray:
    """Counts of pulses that take a device from the bottom to the top and back, in a few hundred steps at most."""
    up = down = round(2 * config.full_scale_v / (config.pulse_v or 1)) or 1
    if config.device.kind == CELL:
        up = config.device.up.states
        down = config.device.down.states
    steps = [np.diff(np.linspace(0, total, min(abs(total), _MAX_SHOWN_PULSES) + 1).round()) for total in (up, -down)]
    return np.concatenate(steps).clip(-10_000, 10_000)
