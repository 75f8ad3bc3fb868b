"""Potentiometers turned by motors: the Mark I's own weights. `motors_and_decay.py` has their equations."""

from typing import Any, Self

import numpy as np

from mark1.compute import rng
from mark1.compute.simd import MAX_SCALED, aligned_copy
from mark1.core.config import MICRO
from mark1.core.npz_container import Archive
from mark1.core.seeds import Seeds
from mark1.errors import InputError
from mark1.hardware.config import DeviceConfig
from mark1.hardware.devices.device_array import DeviceArray, KernelView
from mark1.hardware.devices.kernels import decay_each, drive_each
from mark1.hardware.devices.motors_and_decay import (
    NOMINAL_GAIN,
    IdealState,
    MotorParameters,
    MotorState,
    decay_over,
    law_of,
    travel_of,
)
from mark1.hardware.engine.layout import MAX_MICROVOLTS, Layout

# Any other setting of the motors or the potentiometers is taken to be an imperfection, unless it is zero.
_SETTINGS_OF_IDEAL_PARTS = {"speed_v_s", "delay_s", "range_v", "stop_at_zero", "start_v", "start_spread_v"}
_ONE_WHOLE_PULSE = np.array([[0, 0], [1, 1]], np.int64)
_MAX_IDEAL_COUNT = 1 << 30
_MAX_IN_32_BITS = 1 << 28  # microvolts, for the end stops, the backlash and the winding
_MAX_JITTER_FACTOR = 5
_MIN_USEFUL_BLOCK = 256  # presentations; if fewer are safe, the values are measured again or widened


class Potentiometers(DeviceArray):
    probe_parts = ("values", "shafts", "slack")

    def __init__(self, config: DeviceConfig, seeds: Seeds, layout: Layout, banks: int, saved: Archive | None) -> None:
        super().__init__(config, seeds, layout, banks, saved)
        if saved:
            used = banks, layout.size
            self.gains = saved.take("motors.gains", np.int32, self.stuck.shape, 1, 8 * NOMINAL_GAIN)
            shafts = saved.take("potentiometers.shafts", np.int64, used, -MAX_MICROVOLTS, MAX_MICROVOLTS)
            self._set_shafts(shafts, saved.take("motors.slack", np.int32, used))
        else:
            self.gains = self._drawn_gains()
            self._set_shafts(self._starting_values(banks))

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | {"motors.gains": self.gains}

    def moving_arrays(self) -> dict[str, np.ndarray]:
        return {"potentiometers.shafts": self.shafts, "motors.slack": self.slack}

    def restore_moving_arrays(self, arrays: dict[str, np.ndarray]) -> None:
        self._set_shafts(arrays["potentiometers.shafts"], arrays["motors.slack"])

    def copy(self) -> Self:
        twin = super().copy()
        state = self._view.state
        twin._view = self._view._replace(state=type(state)(*map(aligned_copy, state)))
        return twin

    def _drawn_gains(self) -> np.ndarray:
        if not self.config.motors.spread:
            return np.broadcast_to(np.int32(NOMINAL_GAIN), self.stuck.shape)
        deviations = self.config.motors.spread * rng.normal(self.seeds.of("gains"), self.stuck.size)
        return np.maximum(1, np.rint(NOMINAL_GAIN * (1 + deviations))).astype(np.int32).reshape(self.stuck.shape)

    # Reading

    @property
    def is_ideal(self) -> bool:
        settings = [*self.config.motors, *self.config.potentiometers]
        has_imperfection = any(value for name, value in settings if name not in _SETTINGS_OF_IDEAL_PARTS)
        return not (has_imperfection or self.stuck[: self.banks].any())

    @property
    def changes_with_time(self) -> bool:
        return bool(self.config.potentiometers.decay)

    @property
    def speed_factors(self) -> tuple[float, float]:
        return 1 + self.config.motors.asymmetry, 1 - self.config.motors.asymmetry

    @property
    def _counts_whole_pulses(self) -> bool:
        return isinstance(self._view.state, IdealState)

    @property
    def values(self) -> np.ndarray:
        """What the wipers read."""
        return self._in_banks(self._view.state.values) * np.int64(self._view.scale)

    @property
    def shafts(self) -> np.ndarray:
        return self.values if self._counts_whole_pulses else self._in_banks(self._view.state.shafts).astype(np.int64)

    @property
    def positions(self) -> np.ndarray:
        return self.shafts

    @property
    def slack(self) -> np.ndarray:
        """The play that has been taken up in the gears."""
        if self._counts_whole_pulses:
            return np.zeros((self.banks, self.size), np.int32)
        return self._in_banks(self._view.state.slack).copy()

    @property
    def at_stops(self) -> np.ndarray:
        law = law_of(self.config)
        shafts = self.shafts
        return (shafts <= law.low) | (shafts >= law.high)

    def _in_banks(self, array: np.ndarray) -> np.ndarray:
        return self.layout.in_banks(array, self.banks)

    def _laid_out(self, banked: Any, dtype: Any) -> np.ndarray:
        return self.layout.laid_out(banked, self.banks, dtype)

    # Changing

    def pulse(self, counts: np.ndarray, key: int) -> None:
        largest = float(np.abs(counts).max())
        if self._counts_whole_pulses:
            fits = self._peak + largest < _MAX_IDEAL_COUNT and not (counts % 1).any()
        else:
            fits = largest * self._max_step < MAX_SCALED
        if not fits:
            self._widen()
        up, down = self._view.travel[-1]
        self._drive(np.rint(counts * np.where(counts > 0, up, down)), key)

    def _drive(self, drives: np.ndarray, key: int) -> None:
        state, law, _, _ = self._view
        drive_each(state, law, self._laid_out(drives, state.values.dtype), self.layout.numbers_per_row, key)
        self._measure_peak()

    def wait(self, cycles: float, key: int) -> None:
        decay = decay_over(self.config.potentiometers.decay, cycles)
        if decay:
            decay_each(self._view.state, self._view.law._replace(decay=decay), key)

    def set_values(self, values: np.ndarray) -> None:
        self._set_shafts(np.where(self.stuck[: self.banks], self.shafts, values), self.slack)

    def program(self, values: np.ndarray, key: int) -> int:
        """Each motor runs once, for as long as a nominal motor would need."""
        motors = self.config.motors
        if not motors.speed_v_s:
            return 0
        gaps = values - self.shafts
        self._widen()
        self._drive(np.rint(gaps * (1 + np.sign(gaps) * motors.asymmetry)), key)
        self._set_shafts(self.shafts, self.slack)
        return round(float(np.abs(gaps).max()) / motors.speed_v_s + motors.delay_s * MICRO)

    def use(self, banks: int, reset: bool) -> None:
        if not reset and banks == self.banks:
            return
        shafts = self._starting_values(banks)
        kept = min(banks, self.banks)
        if self._peak or shafts.any():
            np.copyto(shafts[:kept], self.shafts[:kept], where=self.stuck[:kept] if reset else True)
        self._set_shafts(shafts)

    def stick(self, mask: np.ndarray) -> None:
        super().stick(mask)
        self._set_shafts(self.shafts, self.slack)

    def reconfigure(self, config: DeviceConfig, seeds: Seeds, layout: Layout) -> None:
        same_gains = (self.config.motors.spread, self.seeds.tolerances) == (config.motors.spread, seeds.tolerances)
        super().reconfigure(config, seeds, layout)
        if not same_gains:
            self.gains = self._drawn_gains()
        self._set_shafts(self.shafts, self.slack)

    # The kernels' forms

    def _set_shafts(self, shafts: np.ndarray, slack: Any = 0, wide: bool = False) -> None:
        """Put the shafts at these places. They are counted in whole pulses, or in 32 bits, if that loses nothing."""
        self.banks = len(shafts)
        law = law_of(self.config)
        travel = travel_of(self.config)
        shafts = np.clip(shafts, law.low, law.high)
        self._peak = max(int(shafts.max()), -int(shafts.min()))  # no value is further from zero, in its own unit
        step = int(travel[-1, 0])
        whole_pulses = self.layout.whole_pulses and not wide
        if whole_pulses and self.is_ideal and self._are_whole_steps(shafts, law, step):
            self._peak //= step
            self._max_step = 1
            high = min(law.high // step, 2**31 - 1)
            counts = IdealState(self._laid_out(shafts // step if self._peak else 0, np.int32))
            self._view = KernelView(counts, MotorParameters(-high if law.low else 0, high), _ONE_WHOLE_PULSE, step)
            return
        gains = self.gains[: self.banks]
        max_gain = (1 + int(gains.max()) // NOMINAL_GAIN) * (_MAX_JITTER_FACTOR if law.jitter else 1)
        self._max_step = 1 + int(travel[-1].max()) * max_gain
        is_small = self._max_step < MAX_SCALED and max(law.high, law.backlash, law.winding) < _MAX_IN_32_BITS
        dtype = np.int32 if whole_pulses and is_small else np.int64
        state = MotorState(
            values=self._laid_out(0, dtype),
            shafts=self._laid_out(shafts, dtype),
            slack=self._laid_out(np.clip(slack, -(law.backlash >> 1), (law.backlash + 1) >> 1), np.int32),
            gains=self._laid_out(np.where(self.stuck[: self.banks], 0, gains), np.int32),
        )
        drive_each(state, law, self._laid_out(0, dtype), 0, 0)  # this lets the wipers read
        self._view = KernelView(state, law, travel, 1)

    def _are_whole_steps(self, shafts: np.ndarray, law: MotorParameters, step: int) -> bool:
        if step <= 0 or self._peak >= step * _MAX_IDEAL_COUNT:
            return False
        stops_are_whole = law.high == MAX_MICROVOLTS or law.high % step == 0
        return stops_are_whole and not (self._peak and (shafts % step).any())

    def allow_part_pulses(self) -> None:
        if self._counts_whole_pulses:
            self._widen()

    def _widen(self) -> None:
        """Change to microvolts in 64 bits, which can hold any value and take any drive."""
        if self._view.state.values.dtype == np.int32:
            self._set_shafts(self.shafts, self.slack, wide=True)

    def kernel_view(self) -> KernelView:
        return self._view

    # Overflow

    def _measure_peak(self) -> None:
        self._peak = int(np.abs(self._view.state.values).max()) + self._view.law.winding

    def _headroom(self, terms: int) -> float:
        """The number of presentations that can run before a sum could overflow."""
        limit = self.layout.max_safe_value(self._view.state.values.dtype, terms)
        max_move = self._max_step * self.layout.max_pulses
        if self._view.law.high + max_move <= limit:
            return np.inf
        return (limit - self._peak) // max_move

    def safe_presentations(self, wanted: int, terms: int) -> int:
        enough = min(wanted, _MIN_USEFUL_BLOCK)
        headroom = self._headroom(terms)
        if headroom < enough:
            self._measure_peak()  # until now it was only an upper bound
            if self._headroom(terms) < enough:
                self._widen()
            headroom = self._headroom(terms)
        if headroom < min(wanted, 1):
            cause = "the values have grown too large to add exactly; set end stops, a decay or a smaller pulse"
            raise InputError(cause, key="potentiometers.range_v")
        return int(min(headroom, wanted))

    def after_kernel(self, pulses: int, key: int, cycles: int) -> None:
        self._peak += pulses * self._max_step * self.layout.max_pulses

    def for_reading(self, terms: int) -> Self:
        if self._headroom(terms) >= 0:
            return self
        twin = self.copy()
        twin.safe_presentations(0, terms)
        return twin
