"""The retina: cadmium sulphide cells and their relays, the S-units.

    target = light ^ gamma
    level  = target + (level at the phase's start - target) exp(-t / tau)      tau is rise_s or fall_s
    signal = sensitivity x level + read noise                                  the relay closes at the threshold

The shutter is open while exposing. The relays latch as it shuts, and the cells see darkness for the rest of the cycle.
"""

import copy
import math
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from mark1.compute import rng
from mark1.compute.jit import inline, kernel
from mark1.compute.rng import NEAR_NORMAL_MEAN, draw, near_normal, scramble
from mark1.compute.simd import (
    WIDTH,
    aligned_copy,
    aligned_zeros,
    cast,
    filled,
    lane_indices,
    load,
    maximum,
    minimum,
    padded,
    prefetch,
    store,
    total,
    where,
)
from mark1.core.camera_frames import Frames, read_only
from mark1.core.faults import resampled_mask
from mark1.core.npz_container import Archive
from mark1.core.seeds import Seeds
from mark1.hardware.config import RetinaConfig

FULL = 255 << 7  # a cell in full light
GAP_ONE = 1 << 15  # a share of 1, for the gap between a cell's level and its target
NOMINAL = 1 << 12  # sensitivity
_FADED_AFTER = 12  # presentations
_MIN_TO_LOOK_UP = 1024  # binary pictures, from which it pays to sense only black and white, and to look the rest up


class PhotocellParameters(NamedTuple):
    curve: np.ndarray  # target for each of the 256 levels of light
    sensitivity: np.ndarray
    floor: np.ndarray  # FULL for a cell stuck on
    ceiling: np.ndarray  # 0 for a dead cell, and for padding
    threshold: int
    noise: int
    key: int


class Lag(NamedTuple):
    """The share of each gap that remains, out of GAP_ONE."""

    rise: int
    fall: int
    dark: int


class Sensed(NamedTuple):
    lit: np.ndarray  # (n, words) of uint32, a bit for each S-unit
    levels: np.ndarray  # (n, padded cells) of uint8; no rows unless asked for


@inline
def _picture_hash(targets: np.ndarray) -> Any:
    """A hash of a picture, so that a test's noise does not depend on its place in the batch."""
    mixed = filled(0, np.uint32)
    for at in range(0, len(targets), WIDTH):
        mixed = mixed + scramble(cast(load(targets, at), np.uint32) ^ (lane_indices(at) << 15))
    return -1 - np.int64(total(mixed))


@kernel
def _sense(
    light: np.ndarray, binary: bool, order: np.ndarray, cells: PhotocellParameters, lag: Lag, first: int,
    state: np.ndarray, targets: np.ndarray, lit: np.ndarray, levels: np.ndarray,
) -> None:  # fmt: skip
    """Expose the pictures in `order`. `first` numbers the first presentation, or is -1 to test each on its own.

    light     (pictures, cells) of uint8: the input
    state     (cells,): each cell's level, carried from one presentation to the next
    targets   (cells,): scratch, the level toward which this picture drives each cell
    lit       (len(order), words) of uint16: the output, with a bit for each relay
    levels    (len(order), cells) of uint8: the grey output, or no rows if it is not wanted
    """
    size = light.shape[1]
    noisy = cells.noise != 0
    # Slight noise is worked out only where it could tip a relay. With more noise, that check would not pay.
    reach = 2 * cells.noise + 1 if cells.noise < FULL // 50 else 16 * FULL
    for n in range(len(order)):
        row = np.int64(order[n])
        soon = np.int64(order[min(n + 6, len(order) - 1)])
        for at in range(0, size + 63, 64):
            prefetch(light, soon * size + at)
        for at in range(0, size, WIDTH):
            grey = cast(load(light, row * size + at), np.int32)
            if binary or (grey >= 1) == (grey >= 255):  # black and white need no table
                store(targets, at, minimum(grey, 1) * FULL)
            else:
                store(targets, at, load(cells.curve, grey))
        event_key = draw(cells.key, first + n if first >= 0 else _picture_hash(targets)) if noisy else 0
        for at in range(0, size, WIDTH):
            level = target = load(targets, at)
            if lag.rise | lag.fall:
                gap = load(state, at) - target
                level = target + ((gap * where(gap >= 0, filled(lag.fall, np.int32), lag.rise)) >> 15)
            if first >= 0:
                store(state, at, (level * lag.dark) >> 15)
            signal = (level * load(cells.sensitivity, at)) >> 12
            if noisy and (len(levels) or (signal + reach >= cells.threshold) != (signal - reach >= cells.threshold)):
                signal = signal + (
                    ((cast(near_normal(event_key, lane_indices(at)), np.int32) - NEAR_NORMAL_MEAN) * cells.noise) >> 8
                )
            signal = minimum(maximum(signal, load(cells.floor, at)), load(cells.ceiling, at))
            lit[n, np.uint64(at >> 4)] = signal >= cells.threshold
            if len(levels):
                store(levels, n * size + at, cast((signal + 64) >> 7, np.uint8))


@kernel
def _look_up(light: np.ndarray, order: np.ndarray, in_dark: np.ndarray, in_light: np.ndarray, lit: np.ndarray) -> None:
    """Fill `lit` for binary pictures, given each relay's bit in the dark and in full light."""
    size = light.shape[1]
    for n in range(len(order)):
        start = np.int64(order[n]) * size
        for word in range(np.uint64(size // WIDTH)):
            bright = load(light, start + np.int64(word) * WIDTH) >= 1
            lit[n, word] = (bright & in_light[word]) | (~bright & in_dark[word])


@lru_cache(64)
def _response(gamma: float) -> np.ndarray:
    return np.array([round(FULL * (light / 255) ** gamma) for light in range(256)], np.int32)


@lru_cache(64)
def _remaining(tau_s: float, tick_s: float, ticks: int) -> np.ndarray:
    later = [round(GAP_ONE * math.exp(-tick * tick_s / tau_s)) if tau_s else 0 for tick in range(1, ticks + 1)]
    return np.array([GAP_ONE, *later], np.int32)


class Photocells:
    """Only `state` changes in place; every other array is replaced, so copies can share them."""

    def __init__(self, config: RetinaConfig, seeds: Seeds, saved: Archive | None = None) -> None:
        count = config.photocells.cells
        ticks = sum(config.clock.ticks)
        self.config = config
        self.seeds = seeds
        self.state = aligned_zeros((padded(count),), np.int32)
        if saved:
            self.state[:count] = saved.take("photocells.state", np.int32, (count,), 0, FULL)
            self.curve = saved.take("photocells.curve", np.int32, (256,), 0, FULL)
            self.rise = saved.take("photocells.rise", np.int32, (ticks + 1,), 0, GAP_ONE)
            self.fall = saved.take("photocells.fall", np.int32, (ticks + 1,), 0, GAP_ONE)
            self.sensitivity = saved.take("photocells.sensitivity", np.int32, (count,), 0, 8 * NOMINAL)
            self.dead = saved.take("photocells.dead", bool, (count,))
            self.stuck_on = saved.take("photocells.stuck_on", bool, (count,))
        else:
            self._draw()
            self.dead = rng.random_mask(seeds.of("dead_cells"), count, config.photocells.dead)
            self.stuck_on = rng.random_mask(seeds.of("stuck_cells"), count, config.photocells.stuck_on)
        self._assemble()

    def arrays(self) -> dict[str, np.ndarray]:
        kept = {name: getattr(self, name) for name in ("curve", "rise", "fall", "sensitivity", "dead", "stuck_on")}
        return {f"photocells.{name}": array for name, array in {**kept, "state": self.state[: self.dead.size]}.items()}

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.state = aligned_copy(self.state)
        return twin

    def _draw(self) -> None:
        settings = self.config.photocells
        clock = self.config.clock
        self.curve = _response(settings.gamma)
        self.rise = _remaining(settings.rise_s, clock.tick_s, sum(clock.ticks))
        self.fall = _remaining(settings.fall_s, clock.tick_s, sum(clock.ticks))
        deviations = settings.spread * rng.normal(self.seeds.of("sensitivity"), settings.cells)
        self.sensitivity = np.rint(NOMINAL * np.maximum(0, 1 + deviations)).astype(np.int32)

    def _assemble(self) -> None:
        settings = self.config.photocells
        sensitivity, floor, ceiling = aligned_zeros((3, len(self.state)), np.int32)
        sensitivity[: settings.cells] = self.sensitivity
        floor[: settings.cells] = FULL * self.stuck_on
        ceiling[: settings.cells] = FULL * ~self.dead
        threshold = 64 if settings.grey else max(1, round(settings.threshold * FULL))  # 64 is half a grey level
        noise = round(settings.read_noise * FULL * 256 / rng.NEAR_NORMAL_SD)
        key = rng.key(self.seeds.noise, "read")
        self.cells = PhotocellParameters(self.curve, sensitivity, floor, ceiling, threshold, noise, key)
        self.cycle = self._lag(len(self.fall) - 1)
        self._doubtful: np.ndarray | None = None

    def reconfigure(self, config: RetinaConfig, seeds: Seeds) -> None:
        old = self.config.photocells
        new = config.photocells
        before = self.seeds
        changed = (old, self.config.clock, before) != (new, config.clock, seeds)
        self.config = config
        self.seeds = seeds
        if changed:
            self._draw()
        self.dead = resampled_mask(self.dead, (before.of("dead_cells"), old.dead), (seeds.of("dead_cells"), new.dead))
        self.stuck_on = resampled_mask(
            self.stuck_on, (before.of("stuck_cells"), old.stuck_on), (seeds.of("stuck_cells"), new.stuck_on)
        )
        self._assemble()

    def damage(self, part: str, mask: np.ndarray) -> None:
        if part == "dead_cells":
            self.dead = self.dead | mask
        else:
            self.stuck_on = self.stuck_on | mask
            self.dead = self.dead & ~mask
        self._assemble()

    def _lag(self, ticks: int) -> Lag:
        exposed = min(ticks, self.config.clock.ticks.expose)
        return Lag(int(self.rise[exposed]), int(self.fall[exposed]), int(self.fall[ticks - exposed]))

    @property
    def steady(self) -> bool:
        """Whether a picture always reads as it does on a rested retina, so that it need be sensed only once."""
        return not (self.cells.noise or self.cycle.dark or self.state.any())

    @property
    def max_afterimage(self) -> int:
        """The highest level that a cell can have at the start of a cycle."""
        return (FULL * self.cycle.dark) >> 15

    def always_read_alike(self, frames: Frames) -> bool:
        """Whether neither noise nor an afterimage can tip a relay for any of these pictures."""
        if self.config.photocells.grey or self.state.max() > self.max_afterimage:
            return False
        doubtful = self._doubtful_levels()
        if frames.binary or not len(doubtful):
            return not np.isin((0, 255), doubtful).any()
        lowest = np.uint8(doubtful[0])
        span = doubtful[-1] - doubtful[0]
        blocks = (frames.light[start : start + 1024] for start in range(0, len(frames), 1024))
        return all((block - lowest).min() > span for block in blocks)  # a level below `lowest` wraps round

    def _doubtful_levels(self) -> np.ndarray:
        """The levels of light at which some cell's relay could go either way."""
        if self._doubtful is None:
            size = len(self.state)
            levels = read_only(np.arange(256, dtype=np.uint8).repeat(size).reshape(256, size))
            greys = Frames(levels, False, 255, self.config.photocells.shape)
            reach = 2 * self.cells.noise + 1 if self.cells.noise else 0
            extremes = []
            for afterimage, threshold in (
                (0, self.cells.threshold + reach),
                (self.max_afterimage, self.cells.threshold - reach),
            ):
                twin = self.copy()
                twin.cells = self.cells._replace(noise=0, threshold=threshold)
                lit = twin._sense(greys, greys.in_order(), self.cycle, -1, False, afterimage).lit
                extremes.append(unpack(lit, self.dead.size))
            self._doubtful = np.flatnonzero((extremes[0] != extremes[1]).any(axis=1))
        return self._doubtful

    def pass_by(self, frames: Frames, order: np.ndarray, first: int) -> None:
        """Leave the cells as `expose` would, without reading them.

        An afterimage soon fades. If the last few pictures lead to one state from the darkest start and from the
        brightest, they lead there from any.
        """
        if not self.cycle.dark:
            self.state[:] = 0
            return
        if len(order) > 4 * _FADED_AFTER:
            darkest = self.copy()
            brightest = self.copy()
            darkest.state[:] = 0
            brightest.state[:] = self.max_afterimage
            for twin in darkest, brightest:
                twin.expose(frames, order[-_FADED_AFTER:], first)
            if np.array_equal(darkest.state, brightest.state):
                self.state[:] = darkest.state
                return
        self.expose(frames, order, first)

    @property
    def are_perfect(self) -> bool:
        """Whether every cell passes on its grey level just as it is."""
        settings = self.config.photocells
        is_linear = settings.grey and settings.gamma == 1 and not (settings.spread or settings.rise_s)
        return is_linear and self.steady and not (self.dead.any() or self.stuck_on.any())

    def responds_to(self, light: int) -> bool:
        return bool(self.curve[light] >= self.cells.threshold)

    def expose(
        self, frames: Frames, order: np.ndarray, first: int, levels: bool = False, ticks: int | None = None
    ) -> Sensed:
        """Show pictures one after another, from presentation `first` on, each for a whole cycle or for `ticks`."""
        return self._sense(frames, order, self.cycle if ticks is None else self._lag(ticks), first, levels)

    def look(self, frames: Frames, order: np.ndarray, levels: bool = False) -> Sensed:
        """Show each picture alone to a rested retina, and change nothing."""
        if levels or self.cells.noise or not frames.binary or len(order) < _MIN_TO_LOOK_UP:
            return self._sense(frames, order, self.cycle, -1, levels)
        size = len(self.state)
        extremes = Frames(
            read_only(np.arange(2, dtype=np.uint8).repeat(size).reshape(2, size)), True, 255, frames.shape
        )
        in_dark, in_light = self._sense(extremes, extremes.in_order(), self.cycle, -1, False).lit.view(np.uint16)
        lit = np.zeros((len(order), len(in_dark)), np.uint16)
        _look_up(frames.light, order, in_dark, in_light, lit)
        return Sensed(lit.view(np.uint32), np.empty((0, size), np.uint8))

    def _sense(
        self, frames: Frames, order: np.ndarray, lag: Lag, first: int, grey: bool, afterimage: int = 0
    ) -> Sensed:
        size = len(self.state)
        targets = np.empty(size, np.int32)
        state = np.full(size, afterimage, np.int32) if first < 0 else self.state
        lit = np.zeros((len(order), padded(size, 32) // 16), np.uint16)
        levels = np.empty((len(order) if grey else 0, size), np.uint8)
        _sense(frames.light, frames.binary, order, self.cells, lag, first, state, targets, lit, levels)
        return Sensed(lit.view(np.uint32), levels)

    def rest(self, ticks: int) -> None:
        """Let any number of ticks pass in the dark."""
        while ticks and self.state.any():
            step = min(ticks, len(self.fall) - 1)
            if self.fall[step] == GAP_ONE:
                return
            self.state[:] = (self.state * self.fall[step]) >> 15
            ticks -= step


def unpack(words: np.ndarray, count: int) -> np.ndarray:
    """Rows of packed bits as (n, count) booleans."""
    return np.unpackbits(words.view(np.uint8), axis=1, count=count, bitorder="little").view(bool)
