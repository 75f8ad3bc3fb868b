"""The way from light to A-unit activity. It does not depend on learning, so it runs ahead, in blocks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mark1.compute.lanes import aligned_zeros
from mark1.core.frames import Frames
from mark1.hardware.association import BLOCK, Association, slots_of
from mark1.hardware.config import MachineConfig
from mark1.hardware.photocells import Photocells, Seen
from mark1.hardware.source_sets import Bits, Levels, Lists, as_lists

MAX_KEPT_BYTES = 1_000_000_000  # of activity kept between passes; a larger lesson is associated again on each


class Activity(NamedTuple):
    units: Bits | Lists | Levels
    terms: int  # the most values in one sum


class ActivityPipeline:
    def __init__(self, config: MachineConfig, association: Association, r_units: int) -> None:
        self.association, self.shared, self.grey = association, config.shared, config.photocells.grey
        self.signed = config.association.signed
        self.units, (self.size, self.slots) = config.units, slots_of(config)
        self.block = BLOCK * max(1, min(16, 8192 // self.slots))
        slot = np.arange(self.slots)
        feeds = np.where(slot < self.units, slot % r_units, np.where(slot < self.size, slot - self.units, -1))
        members = feeds == np.arange(1 if self.shared else r_units)[:, None]
        self.members = np.packbits(members, axis=1, bitorder="little").view(np.uint64)
        self.sizes = np.full(r_units, self.size) if self.shared else members.sum(axis=1)

    def blocks(self, order: np.ndarray) -> Iterator[np.ndarray]:
        return (order[start : start + self.block] for start in range(0, len(order), self.block))

    def activity(self, sights: Iterator[Seen], count: int) -> Activity:
        """The activity for some blocks of retinas, which hold `count` pictures between them."""
        if self.grey:
            grey, done = np.zeros((count, self.slots), np.int16 if self.signed else np.uint8), 0
            for seen in sights:
                grey[done : (done := done + len(seen.lit)), : self.units] = seen.levels[:, : self.units]
            if self.signed:
                grey[:, : self.units] *= 2
                grey[:, : self.units] -= 255
            grey[:, self.association.silent] = 0
            grey[:, self.units : self.size] = 255
            return Activity(Levels(grey), self.size)
        fired = (self.association.fire(seen.lit) for seen in sights)
        if self.shared:
            lists = Lists(*as_lists(fired, count, self.slots))
            return Activity(lists, int(np.diff(lists.starts).max()))
        if count <= self.block:
            return Activity(Bits(next(fired), self.members), self.size)
        active = aligned_zeros((count, self.slots // 64), np.uint64)
        for start, block in zip(range(0, count, self.block), fired, strict=True):
            active[start : start + self.block] = block[:, : active.shape[1]]
        return Activity(Bits(active, self.members), self.size)

    def looked_at(self, photocells: Photocells, frames: Frames, order: np.ndarray) -> Activity:
        return self.activity((photocells.look(frames, block, self.grey) for block in self.blocks(order)), len(order))

    def exposed_to(
        self, photocells: Photocells, frames: Frames, order: np.ndarray, first: int
    ) -> Iterator[tuple[Activity, np.ndarray]]:
        """Activity and its rows, for presentations numbered from `first`."""
        if kept := photocells.steady and self._kept(photocells, frames):
            yield kept, order
            return
        for block in self.blocks(order):
            seen = photocells.expose(frames, block, first, self.grey)
            yield self.activity(iter([seen]), len(block)), np.arange(len(block), dtype=np.int32)
            first += len(block)

    def _kept(self, photocells: Photocells, frames: Frames) -> Activity | None:
        """The whole lesson's activity, worked out once for as long as the cells and the wiring stay as they are."""
        if not (frames.memo and frames.memo[0] is self and frames.memo[1] is photocells.cells):
            everything, each = frames.in_order(), self.slots / (1 if self.grey else 8)
            if self.shared and not self.grey and 4 * self.slots * len(frames) > MAX_KEPT_BYTES:
                sample = self.looked_at(photocells, frames, everything[:: -(-len(frames) // BLOCK)]).units
                each = 4 * float(np.diff(sample[0]).mean())
            fits = each * len(frames) <= MAX_KEPT_BYTES
            frames.memo = self, photocells.cells, self.looked_at(photocells, frames, everything) if fits else None
        return frames.memo[2]
