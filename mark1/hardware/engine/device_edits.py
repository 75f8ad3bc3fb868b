"""Checking what a user gives to `pulse`, `turn` and `program`, for every learner whose weights are devices."""

from pathlib import Path
from typing import Any

import numpy as np

from mark1.core.arguments import checked_index, checked_number
from mark1.core.config import MICRO
from mark1.core.learner import Learner
from mark1.core.loading import load_learner
from mark1.errors import InputError, quoted
from mark1.hardware.devices.device_array import DeviceArray

MAX_VOLTS = 1e6
MAX_PULSES = 10_000  # for one device in one call


def checked_counts(counts: Any, shape: tuple[int, ...], key: str = "counts") -> np.ndarray:
    try:
        array = np.asarray(counts)
    except ValueError:
        raise InputError(f"should be numbers in the shape {shape}, and these have no one shape", key=key) from None
    if array.dtype.kind not in "biuf" or array.shape != shape:
        raise InputError(f"should be numbers in the shape {shape}, not {array.dtype} in {array.shape}", key=key)
    array = array.astype(float)
    if not np.abs(array).max() <= MAX_PULSES:
        raise InputError(f"should be from -{MAX_PULSES:,} to {MAX_PULSES:,} pulses", key=key)
    return array


def turn_by_hand(devices: DeviceArray, unit: int, volts: float, r_unit: int) -> None:
    if not abs(checked_number(volts, "volts")) <= MAX_VOLTS:
        raise InputError(f"should be within {MAX_VOLTS:g} V of zero, not {quoted(volts)}", key="volts")
    bank = checked_index(r_unit, devices.banks, "r_unit")
    devices.set_value(bank, checked_index(unit, devices.size, "unit"), round(volts * MICRO))


def source_to_program(source: Any) -> Any:
    """A copy of a trained machine, so that a machine can be programmed from itself."""
    if isinstance(source, str | Path):
        source = load_learner(source)
    if not isinstance(source, Learner):
        raise InputError(f"a machine is programmed from another, or from its file, not from {quoted(source)}")
    if not source.classes:
        raise InputError("the machine to program from has no classes; it should be a trained one")
    return source.copy()
