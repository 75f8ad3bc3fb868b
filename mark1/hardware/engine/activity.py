"""The pipeline from light to A-unit activity. It does not depend on learning, so it runs ahead, in blocks."""

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from mark1.compute.simd import aligned_zeros
from mark1.compute.threads import ahead, two_at_a_time
from mark1.core.camera_frames import Frames
from mark1.hardware import source_sets
from mark1.hardware.association import BLOCK, Association, slots_of
from mark1.hardware.config import MachineConfig
from mark1.hardware.engine.weighted_sums import Bits, Levels, Lists, as_lists
from mark1.hardware.photocells import Photocells, Sensed, unpack

MAX_KEPT_BYTES = 1_000_000_000  # of activity kept between passes; any more is worked out again on each
_MIN_UNITS_FOR_A_THREAD = 8192
_BLOCKS_AT_ONCE = 12  # more would keep Ctrl-C waiting on the largest machines
_MIN_WORK_FOR_A_PROOF = 1 << 20  # presentations x A-units; less takes no longer than proving that no relay can flip


class Activity(NamedTuple):
    units: Bits | Lists | Levels
    terms: int  # the most values in one sum


class _KeptActivity(NamedTuple):
    """The activity of a lesson's first pictures, and the wiring and the cells for which it holds."""

    pipeline: "ActivityPipeline"
    cells: object
    activity: Activity | None  # None if a picture may read differently from one presentation to the next
    count_: int = 0  # of those pictures. If the lesson has more, the arrays have room for one block of them


class ActivityPipeline:
    def __init__(self, config: MachineConfig, association: Association, r_units: int) -> None:
        self.association = association
        self.shared = config.shared
        self.grey = config.photocells.grey
        self.signed = config.association.signed
        self.units = config.units
        self.size, self.slots = slots_of(config)
        self.block = BLOCK * max(1, min(16, 8192 // self.slots))
        if self.shared:
            self.sizes = np.full(r_units, self.size)
            return
        members = np.zeros((r_units, self.slots), bool)
        members[:, : self.size] = source_sets.owners(config, r_units) == np.arange(r_units)[:, None]
        self.members = np.packbits(members, axis=1, bitorder="little").view(np.uint64)
        self.sizes = members.sum(axis=1)

    def blocks(self, order: np.ndarray) -> Iterator[np.ndarray]:
        return (order[start : start + self.block] for start in range(0, len(order), self.block))

    def activity(self, blocks: Iterator[Sensed], count: int, spare: int = 0) -> Activity:
        """The activity for some blocks of retinas, which hold `count` pictures, with room for `spare` more."""
        if self.grey:
            return Activity(Levels(self._grey_levels(blocks, count + spare)), self.size)
        fired: Iterator[np.ndarray] = (self.association.fire(sensed.lit) for sensed in blocks)
        if count > 2 * self.block and self.slots >= _MIN_UNITS_FOR_A_THREAD:
            fired = ahead(fired)
        if self.shared:
            lists = Lists(*as_lists(fired, count + spare, self.slots))
            return Activity(lists, int(np.diff(lists.starts[: count + 1]).max()))
        if count + spare <= self.block:
            return Activity(Bits(next(fired), self.members), self.size)
        active = aligned_zeros((count + spare, self.slots // 64), np.uint64)
        for start, block in zip(range(0, count, self.block), fired, strict=True):
            active[start : start + len(block)] = block[:, : active.shape[1]]
        return Activity(Bits(active, self.members), self.size)

    def _grey_levels(self, blocks: Iterator[Sensed], count: int) -> np.ndarray:
        levels = np.zeros((count, self.slots), np.int16 if self.signed else np.uint8)
        done = 0
        for sensed in blocks:
            levels[done : done + len(sensed.lit), : self.units] = sensed.levels[:, : self.units]
            done += len(sensed.lit)
        if self.signed:
            levels[:, : self.units] *= 2
            levels[:, : self.units] -= 255
        levels[:, self.association.silent] = 0
        levels[:, self.units : self.size] = 255  # the inputs of the biases
        return levels

    def fired(self, sensed: Sensed) -> np.ndarray:
        """(n, A-units) of bool."""
        return unpack(self.association.fire(sensed.lit), self.units)

    def grey_inputs(self, activity: Activity) -> np.ndarray:
        """(n, A-units): what each weight is multiplied by on a grey retina."""
        assert isinstance(activity.units, Levels)
        return activity.units.grey[:, : self.units] / 255

    def inputs(self, sensed: Sensed, activity: Activity) -> np.ndarray:
        """(n, A-units): what each weight is multiplied by."""
        return self.grey_inputs(activity) if self.grey else self.fired(sensed).astype(np.int64)

    def looked_at(self, photocells: Photocells, frames: Frames, order: np.ndarray) -> Activity:
        """The activity for each picture alone, on a rested retina."""
        return self.activity((photocells.look(frames, block, self.grey) for block in self.blocks(order)), len(order))

    def expose(
        self, photocells: Photocells, frames: Frames, order: np.ndarray, first: int, with_levels: bool = False
    ) -> tuple[Sensed, Activity]:
        """Show one block of pictures in turn, as the presentations numbered from `first`."""
        sensed = photocells.expose(frames, order, first, self.grey or with_levels)
        return sensed, self.activity(iter([sensed]), len(order))

    def exposed_to(
        self, photocells: Photocells, frames: Frames, order: np.ndarray, first: int
    ) -> Iterator[tuple[Activity, np.ndarray]]:
        """Activity and its rows, block by block, for the presentations numbered from `first`."""
        kept = self._kept(photocells, frames, len(order))
        if not kept.activity or photocells.state.max() > photocells.max_afterimage:
            exposed = self._exposed_afresh(photocells, frames, order, first)
            yield from ahead(exposed) if len(order) > 2 * self.block else exposed
            return
        if not photocells.steady:
            photocells.pass_by(frames, order, first)
        if kept.count_ == len(frames):
            yield kept.activity, order
        else:
            yield from self._partly_kept(photocells, frames, order, kept)

    def _exposed_afresh(
        self, photocells: Photocells, frames: Frames, order: np.ndarray, first: int
    ) -> Iterator[tuple[Activity, np.ndarray]]:
        for block in self.blocks(order):
            yield self.expose(photocells, frames, block, first)[1], np.arange(len(block), dtype=np.int32)
            first += len(block)

    def _kept(self, photocells: Photocells, frames: Frames, presentations: int) -> _KeptActivity:
        """As much of the lesson's activity as fits, worked out once while the cells and the wiring stay as they are."""
        kept = frames.memo
        if isinstance(kept, _KeptActivity) and kept.pipeline is self and kept.cells is photocells.cells:
            return kept
        kept = _KeptActivity(self, photocells.cells, None)
        if not photocells.steady and presentations * self.slots < _MIN_WORK_FOR_A_PROOF:
            return kept
        if photocells.steady or (len(frames) > 1 and photocells.always_read_alike(frames)):
            count = min(len(frames), max(1, int(MAX_KEPT_BYTES / self._bytes_per_picture(photocells, frames))))
            spare = 0 if count == len(frames) else self.block
            blocks = (photocells.look(frames, block, self.grey) for block in self.blocks(frames.in_order()[:count]))
            kept = kept._replace(activity=self.activity(blocks, count, spare), count_=count)
            # A part of a block takes as long to work out as a whole one, so each stretch should need several.
            frames.min_block = _BLOCKS_AT_ONCE * BLOCK if spare else 1
        frames.memo = kept
        return kept

    def _partly_kept(
        self, photocells: Photocells, frames: Frames, order: np.ndarray, kept: _KeptActivity
    ) -> Iterator[tuple[Activity, np.ndarray]]:
        """Each piece of the order holds one block of pictures that were not kept, which go into the spare rows."""
        assert kept.activity
        missing = np.flatnonzero(order >= kept.count_)
        pieces = np.split(order, missing[self.block :: self.block])
        fresh = two_at_a_time(partial(self.looked_at, photocells, frames), self.blocks(order[missing]))
        activity = kept.activity
        for piece, block in zip_longest(pieces, fresh):
            rows = piece.copy()
            if block:
                rows[piece >= kept.count_] = kept.count_ + np.arange(np.count_nonzero(piece >= kept.count_))
                activity = _with_spare_rows_filled(activity, kept.count_, block)
                frames.memo = kept._replace(activity=activity)
            yield activity, rows

    def _bytes_per_picture(self, photocells: Photocells, frames: Frames) -> float:
        if self.grey:
            return self.slots * (2 if self.signed else 1)
        if not self.shared or 4 * self.slots * len(frames) <= MAX_KEPT_BYTES:
            return self.slots / 8
        sample = self.looked_at(photocells, frames, frames.in_order()[:: -(-len(frames) // BLOCK)]).units
        assert isinstance(sample, Lists)
        return 8 + 4 * float(np.diff(sample.starts).mean())


def _with_spare_rows_filled(kept: Activity, count: int, fresh: Activity) -> Activity:
    """Write fresh rows after the first `count`. The arrays are the same ones, unless they had to grow."""
    old = kept.units
    new = fresh.units
    if isinstance(old, Lists) and isinstance(new, Lists):
        start = old.starts[count]
        end = start + new.starts[-1]
        if end > len(old.units):
            old = old._replace(units=np.resize(old.units, end + new.starts[-1]))
        old.starts[count : count + len(new.starts)] = start + new.starts
        old.units[start:end] = new.units[: new.starts[-1]]
    else:
        old[0][count : count + len(new[0])] = new[0][:, : old[0].shape[1]]
    return Activity(old, max(kept.terms, fresh.terms))
