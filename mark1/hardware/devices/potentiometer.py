"""The rack of potentiometers: where each dial stands, and how it is laid out for the kernels."""

import copy
from typing import Any, Self

import numpy as np

from mark1.compute import rng
from mark1.compute.lanes import aligned_copy, aligned_zeros, padded
from mark1.core.archive import Archive
from mark1.core.faults import redrawn
from mark1.core.seeds import Seeds
from mark1.errors import InputError
from mark1.hardware.association import slots_of
from mark1.hardware.config import MICRO, MachineConfig
from mark1.hardware.devices.potentiometer_law import FARTHEST, ONE, Geared, Law, Plain, law_of, run_motors

_PLAIN_TRAVEL = np.array([[0, 0], [1, 1]], np.int64)


class Rack:
    """Dials in banks: a single bank with disjoint source sets, or one for each R-unit with shared ones.

    To callers every array is (banks, size), in microvolts. `dials` is the kernels' layout of the banks in use.
    """

    def __init__(self, config: MachineConfig, seeds: Seeds, r_units: int, saved: Archive | None = None) -> None:
        self.config, self.seeds = config, seeds
        self.size, self.slots = slots_of(config)
        self.banks, self._by_unit = r_units if config.shared else 1, config.shared and not config.photocells.grey
        whole, used = (config.response.units if config.shared else 1, self.size), (self.banks, self.size)
        if saved:
            self.gains = saved.take("motors.gains", np.int32, whole, 1, 8 * ONE)
            self.stuck = saved.take("potentiometers.stuck", bool, whole)
            shafts = saved.take("potentiometers.shafts", np.int64, used, -FARTHEST, FARTHEST)
            self.put(shafts, saved.take("motors.slack", np.int32, used))
        else:
            self.gains = self._drawn_gains(whole)
            self.stuck = rng.share_of(seeds.of("dials"), self.gains.size, config.potentiometers.stuck).reshape(whole)
            self.put(self._start(self.banks))

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            "motors.gains": self.gains,
            "motors.slack": self.slack,
            "potentiometers.stuck": self.stuck,
            "potentiometers.shafts": self.shafts,
        }

    def _drawn_gains(self, shape: tuple[int, ...]) -> np.ndarray:
        if not self.config.motors.spread:
            return np.broadcast_to(np.int32(ONE), shape)
        deviations = self.config.motors.spread * rng.normal(self.seeds.of("gains"), shape[0] * shape[1])
        return np.maximum(1, np.rint(ONE * (1 + deviations))).astype(np.int32).reshape(shape)

    def _start(self, banks: int) -> np.ndarray:
        settings = self.config.potentiometers
        shafts = np.full(banks * self.size, round(settings.start_v * MICRO), np.int64)
        if settings.start_spread_v:
            deviations = settings.start_spread_v * rng.normal(self.seeds.of("start"), len(shafts))
            shafts += np.rint(deviations * MICRO).astype(np.int64)
        return shafts.reshape(banks, self.size)

    @property
    def values(self) -> np.ndarray:
        """What the wipers read."""
        return self._in_banks(self.dials.values) * np.int64(self.scale)

    @property
    def shafts(self) -> np.ndarray:
        return self._in_banks(self.dials.shafts).copy() if isinstance(self.dials, Geared) else self.values

    @property
    def slack(self) -> np.ndarray:
        if isinstance(self.dials, Geared):
            return self._in_banks(self.dials.slack).copy()
        return np.zeros((self.banks, self.size), np.int32)

    @property
    def at_stops(self) -> np.ndarray:
        law, shafts = law_of(self.config.motors, self.config.potentiometers), self.shafts
        return (shafts <= law.low) | (shafts >= law.high)

    def _in_banks(self, array: np.ndarray) -> np.ndarray:
        return (array.T if self._by_unit else array)[: self.banks, : self.size]

    def _laid_out(self, banked: Any, dtype: Any) -> np.ndarray:
        array = aligned_zeros((self.size, padded(self.banks)) if self._by_unit else (self.banks, self.slots), dtype)
        self._in_banks(array)[:] = banked
        return array

    def put(self, shafts: np.ndarray, slack: Any = 0, geared: bool = False) -> None:
        """Stand the dials at these places, as plain dials if nothing but the end stops can tell."""
        config, law = self.config, law_of(self.config.motors, self.config.potentiometers)
        self.banks, self.travel = len(shafts), _travel(config)
        shafts, (up, down) = np.clip(shafts, law.low, law.high), self.travel[-1].tolist()
        self.reach = max(int(shafts.max()), -int(shafts.min()))
        gains, stuck = self.gains[: self.banks], self.stuck[: self.banks]
        imperfect = law.backlash or law.step or law.jitter or law.decay or up != down or config.motors.spread
        if (
            not (geared or imperfect or config.photocells.grey or stuck.any())
            and config.trainer.system == "alpha"
            and up > 0
            and (law.high == FARTHEST or law.high % up == 0)
            and self.reach < up << 30
            and not (self.reach and (shafts % up).any())
        ):
            self.scale, self.reach, high = up, self.reach // up, min(law.high // up, 2**31 - 1)
            self.law, self.travel = Law(-high if law.low else 0, high, 0, 0, 0, 0), _PLAIN_TRAVEL
            self.dials: Geared | Plain = Plain(self._laid_out(shafts // up if self.reach else 0, np.int32))
            self.stride = 1
            return
        self.scale, self.law = 1, law
        slack = np.clip(slack, -(law.backlash >> 1), (law.backlash + 1) >> 1)
        self.dials = Geared(
            self._laid_out(0, np.int64),
            self._laid_out(shafts, np.int64),
            self._laid_out(slack, np.int32),
            self._laid_out(np.where(stuck, 0, gains), np.int32),
        )
        run_motors(self.dials, law._replace(decay=0), self._laid_out(0, np.int64), 0)  # lets the wipers read
        shared_by = 1 if config.trainer.system == "alpha" else self.size
        self.stride = 1 + max(up, down) * shared_by * (1 + int(gains.max()) // ONE) * (5 if law.jitter else 1)

    def gear(self) -> None:
        if isinstance(self.dials, Plain):
            self.put(self.shafts, geared=True)

    def room(self, wanted: int, terms: int) -> int:
        """How many of `wanted` presentations, each adding up to `terms` values, can overflow nothing."""
        terms = max(1, terms) * (255 if self.config.photocells.grey else 1)
        for attempt in "as reckoned", "as measured", "geared":
            if attempt == "as measured":
                self.reach = int(np.abs(self.dials.values).max()) + self.law.step
            elif attempt == "geared":
                self.gear()
            most = (2**31 - 2) // terms if isinstance(self.dials, Plain) else min(FARTHEST // 8, 2**61 // terms)
            if self.law.high + self.stride <= most:
                return wanted
            room = (most - self.reach) // (self.stride * self.config.trainer.hold)
            if room >= min(wanted, 256) or (room > 0 and attempt == "geared"):
                return min(room, wanted)
        raise InputError(
            "the values have grown too large to add exactly; set end stops, a decay or a smaller pulse",
            key="potentiometers.range_v",
        )

    def moved(self, pulses: int) -> None:
        self.reach += pulses * self.stride

    def run(self, drives: Any, stamp: int, decay: int = 0) -> None:
        """Give each motor its own drive, and then take off a share of WHOLE."""
        self.gear()
        assert isinstance(self.dials, Geared)
        run_motors(self.dials, self.law._replace(decay=decay), self._laid_out(drives, np.int64), stamp)
        self.put(self.shafts, self.slack)

    def use(self, r_units: int, reset: bool) -> None:
        """Serve this many R-units. A reset sends every dial that can move back to its start."""
        banks = r_units if self.config.shared else 1
        if reset or banks != self.banks:
            shafts, kept = self._start(banks), min(banks, self.banks)
            if self.reach or shafts.any():
                np.copyto(shafts[:kept], self.shafts[:kept], where=self.stuck[:kept] if reset else True)
            self.put(shafts)

    def turn(self, bank: int, unit: int, microvolts: int) -> None:
        if not self.stuck[bank, unit]:
            shafts = self.shafts
            shafts[bank, unit] = microvolts
            self.put(shafts, self.slack)

    def stick(self, mask: np.ndarray) -> None:
        self.stuck = self.stuck | mask.reshape(self.stuck.shape)
        self.put(self.shafts, self.slack)

    def retune(self, config: MachineConfig, seeds: Seeds) -> None:
        old, before = self.config, self.seeds
        self.config, self.seeds = config, seeds
        if (old.motors.spread, before.tolerances) != (config.motors.spread, seeds.tolerances):
            self.gains = self._drawn_gains(self.gains.shape)
        was, now = old.potentiometers.stuck, config.potentiometers.stuck
        self.stuck = redrawn(self.stuck, (before.of("dials"), was), (seeds.of("dials"), now))
        self.put(self.shafts, self.slack)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.dials = type(self.dials)(*map(aligned_copy, self.dials))
        return twin


def _travel(config: MachineConfig) -> np.ndarray:
    """A nominal motor's drive, up and down, after each tick of a pulse."""
    motors, clock = config.motors, config.clock
    running_us = np.maximum(0, np.arange(clock.ticks[2] + 1) * clock.tick_us - round(motors.delay_s * MICRO))
    speeds = motors.speed_v_s * config.trainer.rate * np.array([1 + motors.asymmetry, 1 - motors.asymmetry])
    return np.rint(running_us[:, None] * speeds).astype(np.int64)
