"""Analog cells, such as memristors, which take whole pulses. `cell_law.py` has their equations."""

from typing import Any, Self

import numpy as np

from mark1.compute import rng
from mark1.compute.fixed_point import FIXED_ONE
from mark1.compute.simd import WIDTH, aligned_copy
from mark1.core.config import MICRO
from mark1.core.npz_container import Archive
from mark1.core.seeds import Seeds
from mark1.hardware.config import DeviceConfig
from mark1.hardware.devices import cell_law
from mark1.hardware.devices.cell_law import LEVEL, OTHER_LEVEL, PULSE, PULSES, STUCK, TOP, VARIANT, CellLaw, CellState
from mark1.hardware.devices.device_array import DeviceArray, KernelView
from mark1.hardware.devices.kernels import decay_each, drive_each
from mark1.hardware.devices.motors_and_decay import decay_over
from mark1.hardware.engine.layout import Layout

_LIMITS = {"levels": TOP, "other_levels": TOP, "pulses": 2**31 - 1, "ages": 2**62}
_SUM_SCALE = TOP >> 8  # `written` adds up levels with their low bits dropped, so that it cannot overflow


class Cells(DeviceArray):
    probe_parts = ("values", "siemens", "pulses_written")

    def __init__(self, config: DeviceConfig, seeds: Seeds, layout: Layout, banks: int, saved: Archive | None) -> None:
        super().__init__(config, seeds, layout, banks, saved)
        if saved:
            shape = banks, layout.size
            arrays = {
                f"cells.{name}": saved.take(f"cells.{name}", np.int64, shape, 0, top) for name, top in _LIMITS.items()
            }
            self._lay_out(arrays, saved.take("cells.written", np.int64, (2, 2), 0, 2**62))
        else:
            self._lay_out(self._at_start(banks), np.zeros((2, 2), np.int64))

    # Laying out

    def _at_start(self, banks: int) -> dict[str, np.ndarray]:
        levels = self._levels_for(self._starting_values(banks))
        return {
            "cells.pulses": np.zeros_like(levels),
            "cells.ages": np.zeros_like(levels),
            "cells.levels": levels,
            "cells.other_levels": TOP - levels,
        }

    def _levels_for(self, microvolts: np.ndarray) -> np.ndarray:
        return np.rint((microvolts / (self.config.full_scale_v * MICRO) + 1).clip(0, 2) * (TOP // 2)).astype(np.int64)

    def _normal(self, purpose: str) -> np.ndarray:
        return rng.normal(rng.key(self.seeds.tolerances, purpose), self.banks * self.size).reshape(self.banks, -1)

    def _lay_out(self, arrays: dict[str, np.ndarray], written: np.ndarray) -> None:
        config = self.config
        device = config.device
        self.banks = len(arrays["cells.levels"])
        has_drift = bool(device.drift or device.drift_spread)
        leak = round(config.potentiometers.decay * FIXED_ONE)
        self._law = CellLaw(
            table=cell_law.table_of(device),
            noise=cell_law.noise_of(device),
            full_scale=round(config.full_scale_v * MICRO),
            pair=device.pair,
            decay=int(has_drift or leak > 0),
            leak=leak,
            cycle_us=config.clock.cycle_us,
            floor=round(TOP / (device.on_off - 1)),
        )
        variants: Any = 0
        if device.spread:
            variants = abs(self._normal("cell spread")[..., None] - cell_law.VARIANTS).argmin(axis=-1)
        columns = {
            LEVEL: arrays["cells.levels"],
            OTHER_LEVEL: arrays["cells.other_levels"],
            PULSES: arrays["cells.pulses"],
            VARIANT: np.where(self.stuck[: self.banks], STUCK, variants),
        }
        values = self.layout.laid_out(
            cell_law.value_of(self._law, columns[LEVEL], columns[OTHER_LEVEL]), self.banks, np.int64
        )
        cells = np.full((*values.shape, len(columns)), STUCK, np.int32)  # so that the padding never changes
        for column, banked in columns.items():
            self.layout.in_banks(cells[..., column], self.banks)[:] = banked
        powers = np.zeros(0, np.int32)
        ages = np.zeros(0, np.int64)
        if has_drift:
            drifts = (device.drift + device.drift_spread * self._normal("cell drift")).clip(0)
            powers = self.layout.laid_out(np.rint(drifts * TOP), self.banks, np.int32).ravel()
            ages = self.layout.laid_out(arrays["cells.ages"], self.banks, np.int64).ravel()
        self._state = CellState(
            values, cells.reshape(-1, len(columns)), powers, ages, written, np.zeros(WIDTH, np.int64)
        )

    def _banked(self, flat: np.ndarray) -> np.ndarray:
        if not len(flat):
            return np.zeros((self.banks, self.size), np.int64)
        return self.layout.in_banks(flat.reshape(self._state.values.shape), self.banks).astype(np.int64)

    def moving_arrays(self) -> dict[str, np.ndarray]:
        columns = {"levels": LEVEL, "other_levels": OTHER_LEVEL, "pulses": PULSES}
        arrays = {f"cells.{name}": self._banked(self._state.cells[:, column]) for name, column in columns.items()}
        return arrays | {"cells.ages": self._banked(self._state.ages)}

    def restore_moving_arrays(self, arrays: dict[str, np.ndarray]) -> None:
        # Early stopping's arrays may come from a damaged file, and the kernel uses a level as an index.
        within_limits = {f"cells.{name}": arrays[f"cells.{name}"].clip(0, top) for name, top in _LIMITS.items()}
        self._lay_out(within_limits, self._state.written)

    def keep_wear_of(self, old: Self) -> None:
        arrays = self.moving_arrays()
        kept = min(self.size, old.size)
        arrays["cells.pulses"][:, :kept] = old.pulses_written[:, :kept]
        self._lay_out(arrays, old._state.written.copy())

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | {"cells.written": self._state.written.copy()}

    def copy(self) -> Self:
        twin = super().copy()
        twin._state = CellState(*(aligned_copy(array) if array.size else array for array in self._state))
        return twin

    # Reading

    @property
    def values(self) -> np.ndarray:
        return self.layout.in_banks(self._state.values, self.banks).copy()

    @property
    def _levels(self) -> np.ndarray:
        return self._banked(self._state.cells[:, LEVEL])

    @property
    def siemens(self) -> np.ndarray:
        """Of each cell, or of the first of each pair."""
        return self._siemens_at(self._levels / TOP)

    def _siemens_at(self, level: Any) -> Any:
        device = self.config.device
        return (1 / device.on_off + level * (1 - 1 / device.on_off)) / device.on_ohms

    @property
    def pulses_written(self) -> np.ndarray:
        """To each cell. Both cells of a pair get as many."""
        return self._banked(self._state.cells[:, PULSES])

    @property
    def costs(self) -> dict[str, float]:
        """The energy is volts squared x conductance x width for each pulse. No circuit around the cells is modelled."""
        device = self.config.device
        costs: dict[str, float] = {
            "pulses_written": int(self._state.written[:, 0].sum()),
            "most_to_one_cell": int(self.pulses_written.max()),
        }
        if not device.keys_missing_for_energy():
            energy = 0.0
            for ramp, (pulses, levels) in zip((device.down, device.up), self._state.written.tolist(), strict=True):
                if pulses:
                    energy += ramp.volts**2 * self._siemens_at(levels / _SUM_SCALE / pulses) * ramp.width_s * pulses
            costs["write_energy_j"] = energy
        return costs

    @property
    def at_stops(self) -> np.ndarray:
        return np.isin(self._levels, (0, TOP))

    @property
    def changes_with_time(self) -> bool:
        return bool(self._law.decay)

    @property
    def speed_factors(self) -> tuple[float, float]:
        device = self.config.device
        per_state = PULSE / (2 * self._law.full_scale)
        return per_state * device.up.states, per_state * device.down.states

    @property
    def max_pulse_v(self) -> float:
        return 2 * self.config.full_scale_v

    @property
    def drive_quantum(self) -> int:
        return PULSE

    # Changing

    def pulse(self, counts: np.ndarray, key: int) -> None:
        drives = self.layout.laid_out(np.rint(counts * PULSE), self.banks, np.int64)
        drive_each(self._state, self._law, drives, self.layout.numbers_per_row, key)

    def wait(self, cycles: float, key: int) -> None:
        if not self._law.decay:
            return
        if cycles == 1:
            decay_each(self._state, self._law, key)
            return
        arrays = self.moving_arrays()
        start = arrays["cells.ages"] + cell_law.DRIFT_START_S * MICRO
        passed = round(cycles * self._law.cycle_us)
        kept = ((start + passed) / start) ** (-self._banked(self._state.powers) / TOP)
        unleaked = 1 - decay_over(self.config.potentiometers.decay, cycles) / FIXED_ONE
        for name in "cells.levels", "cells.other_levels":
            drifted = (arrays[name] + self._law.floor) * kept - self._law.floor
            levels = np.rint((drifted - TOP // 2) * unleaked + TOP // 2).clip(0, TOP).astype(np.int64)
            arrays[name] = np.where(self.stuck[: self.banks], arrays[name], levels)
        arrays["cells.ages"] += passed
        self.restore_moving_arrays(arrays)

    def set_values(self, values: np.ndarray) -> None:
        arrays = self.moving_arrays()
        levels = self._levels_for(values)
        changed = (values != self.values) & ~self.stuck[: self.banks]
        for name, new in ("cells.levels", levels), ("cells.other_levels", TOP - levels), ("cells.ages", 0):
            arrays[name] = np.where(changed, new, arrays[name])
        self.restore_moving_arrays(arrays)

    def program(self, values: np.ndarray, key: int) -> int:
        """Each gets the pulses that a usual cell would need, as its ramp says."""
        places = np.linspace(0, 1, 1025)
        now = self._levels / TOP
        wanted = self._levels_for(values) / TOP
        counts = np.zeros(now.shape)
        for ramp, way in (self.config.device.up, 1), (self.config.device.down, -1):
            levels = cell_law.rising_levels(ramp, way, places)
            needed = (np.interp(wanted, levels, places) - np.interp(now, levels, places)) * ramp.states
            counts = np.where(way * (wanted - now) > 0, needed, counts)
        self.pulse(counts, key)
        return round(
            float(abs(counts).max()) * max(self.config.device.up.width_s, self.config.device.down.width_s) * MICRO
        )

    def use(self, banks: int, reset: bool) -> None:
        old = self.moving_arrays()
        new = self._at_start(banks)
        kept = min(banks, self.banks)
        for name, array in new.items():
            keeps = self.stuck[:kept] if reset and name != "cells.pulses" else True
            np.copyto(array[:kept], old[name][:kept], where=keeps)
        self.restore_moving_arrays(new)

    def stick(self, mask: np.ndarray) -> None:
        super().stick(mask)
        self.restore_moving_arrays(self.moving_arrays())

    def reconfigure(self, config: DeviceConfig, seeds: Seeds, layout: Layout) -> None:
        arrays = self.moving_arrays()
        super().reconfigure(config, seeds, layout)
        self.restore_moving_arrays(arrays)

    # For the kernels

    def kernel_view(self) -> KernelView:
        travel = np.zeros((self.config.clock.ticks.reinforce + 1, 2), np.int64)
        travel[-1] = self.config.pulses_in_a_correction * PULSE
        return KernelView(self._state, self._law, travel, 1)

    def safe_presentations(self, wanted: int, terms: int) -> int:
        return wanted

    def after_kernel(self, pulses: int, key: int, cycles: int) -> None:
        pass
