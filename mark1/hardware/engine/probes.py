"""Probes: a record of any part's state, at each presentation or tick, that cannot change the run.

A probe is told of each block of presentations beforehand, and plays it out on a copy of the machine.
"""

import copy
import io
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import prod
from typing import Any, Self

import numpy as np

from mark1.core.faults import checked_index
from mark1.core.frames import Frames
from mark1.errors import InputError, nearest, quoted
from mark1.hardware.config import MICRO
from mark1.hardware.engine.learn_kernel import Record
from mark1.hardware.engine.playback import Presentation
from mark1.hardware.machine import Machine
from mark1.hardware.photocells import FULL, unpack

MAX_NUMBERS = 50_000_000  # that one probe may hold

RETINA = "light", "cells", "signals", "s_units"
DIALS = "values", "shafts", "slack"
PANEL = "nets", "lamps", "orders"
PARTS = *RETINA, "a_units", *DIALS, *PANEL
_COUNTERS = "presentation", "time_s", "label", "answer", "pulses"

Table = dict[str, np.ndarray]


class Probe:
    """Records `parts` of a machine from now until it is closed: `probe["values"]` has a row for each presentation.

    With `every="tick"` there is a row for each tick. `indices` keeps only some members of each part, and
    `presentations` closes the probe after that many. Use it in a `with` block, or call `close`.
    """

    def __init__(
        self,
        machine: Machine,
        parts: str | Sequence[str] = "values",
        every: str = "presentation",
        indices: Sequence[int] | None = None,
        presentations: int | None = None,
    ) -> None:
        if not isinstance(machine, Machine):
            raise InputError("only a Mark I can be probed")
        self.parts = tuple(dict.fromkeys([parts] if isinstance(parts, str) else parts))
        for key, given, choices in ("parts", self.parts, PARTS), ("every", [every], ("presentation", "tick")):
            for name in given:
                if name not in choices:
                    raise InputError(f"{quoted(name)} is not a choice{nearest(name, choices)}", key=key)
        if presentations is not None and presentations < 0:
            raise InputError(f"should be 0 or more, not {presentations}", key="presentations")
        if indices is not None and not len(indices):
            raise InputError("give one or more, or None for all", key="indices")
        self.every, self.indices = every, None if indices is None else list(indices)
        self._left, self._held = presentations, 0
        self._blocks: list[Table] = []
        self._fit(machine)
        self._attach(machine)

    def _attach(self, machine: Machine) -> None:
        self._machine = machine
        machine.taps = [*machine.taps, self._take]

    def close(self) -> None:
        self._left = 0
        self._machine.taps = [tap for tap in self._machine.taps if tap != self._take]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def copy(self, machine: Any) -> Self:
        """This probe as it stands, carried on by another machine, such as a copy of its own."""
        twin = copy.copy(self)
        twin._blocks = list(self._blocks)
        twin._attach(machine)
        if self._left == 0:
            twin.close()
        return twin

    # Reading the record

    @property
    def names(self) -> tuple[str, ...]:
        return *_COUNTERS, *(("tick", "phase") if self.every == "tick" else ()), *self.parts

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self.names:
            raise InputError(f"this probe does not record {quoted(name)}{nearest(name, self.names)}")
        if not self._blocks:
            return np.empty((0, *(self._shape(name) if name in self.parts else ())))
        return np.concatenate([block[name] for block in self._blocks])

    def npz(self) -> bytes:
        file = io.BytesIO()
        arrays: dict[str, Any] = {name: self[name] for name in self.names}
        np.savez(file, **arrays)
        return file.getvalue()

    def csv(self) -> str:
        """A column for each member of each part, such as `values.17`. It holds no text of the user's."""
        header = [name for name in self.names if name not in self.parts]
        for part in self.parts:
            header += [f"{part}.{index}" for index in self.indices or range(prod(self._shapes[part]))]
        lines = [",".join(header)]
        for block in self._blocks:
            lines += map(",".join, zip(*(_as_text(block[name]) for name in self.names), strict=True))
        return "\n".join(lines) + "\n"

    # Recording

    def _fit(self, machine: Machine) -> None:
        """Take each part's shape, which for R-units and shared dials follows from the machine's classes."""
        shapes: dict[str, tuple[int, ...]] = {"a_units": (machine.config.units,)}
        shapes |= dict.fromkeys(RETINA, machine.config.photocells.shape) | dict.fromkeys(PANEL, (machine.r_units,))
        shapes |= dict.fromkeys(DIALS, (machine.r_units,) * machine.config.shared + shapes["a_units"])
        for part in self.parts:
            if self._blocks and shapes[part] != self._shapes[part]:
                raise InputError("the R-units in use have changed under a probe; end it first, and start another")
            for index in self.indices or ():
                checked_index(index, prod(shapes[part]), "indices")
        self._shapes: dict[str, tuple[int, ...]] = shapes

    def _shape(self, part: str) -> tuple[int, ...]:
        return self._shapes[part] if self.indices is None else (len(self.indices),)

    def reserve(self, presentations: int) -> int:
        """Make room for those of these presentations that will be recorded, and say how many that is."""
        count = presentations if self._left is None else min(presentations, self._left)
        self._hold(count * (sum(self._machine.config.clock.ticks) if self.every == "tick" else 1))
        self._left = None if self._left is None else self._left - count
        return count

    def _hold(self, rows: int) -> None:
        held = self._held + rows * (len(_COUNTERS) + sum(prod(self._shape(part)) for part in self.parts))
        if held > MAX_NUMBERS:
            raise InputError(
                f"a probe would hold {held:,} numbers, and the limit is {MAX_NUMBERS:,}; "
                "give it fewer `parts`, some `indices` or a number of `presentations`"
            )
        self._held = held

    def _take(self, twin: Machine, frames: Frames, order: np.ndarray, labels: np.ndarray) -> None:
        self._fit(twin)
        count = self.reserve(len(order))
        for start in range(0, count, step := 1 if self.every == "tick" else twin.pipeline.block):
            block = slice(start, min(count, start + step))
            record = self._by_tick if self.every == "tick" else self._by_presentation
            self._blocks.append(record(twin, frames, order[block], labels[block]))
        if self._left == 0:
            self.close()

    def _kept(self, part: str, rows: np.ndarray) -> np.ndarray:
        """Rows of a part's members, in its own shape or cut down to `indices`."""
        rows = rows.reshape(len(rows), -1)[:, : prod(self._shapes[part])]
        return rows.reshape(-1, *self._shapes[part]) if self.indices is None else rows[:, self.indices]

    def _by_presentation(self, twin: Machine, frames: Frames, order: np.ndarray, labels: np.ndarray) -> Table:
        config, count, first = twin.config, len(order), twin.presentations
        cells, before = config.photocells.cells, twin.copy()
        seen = twin.photocells.expose(frames, order, first, levels=True)
        activity, rows = twin.pipeline.activity(iter([seen]), count), np.arange(count, dtype=np.int32)
        record = twin.new_record(count, detail=True)
        twin.respond_to(activity, rows, labels, record)
        ticks = np.cumsum(sum(config.clock.ticks) + config.clock.ticks[2] * np.maximum(0, record.pulses - np.int64(1)))
        times = (before.time_us + ticks * config.clock.tick_us) / MICRO
        table = dict(zip(_COUNTERS, (first + np.arange(count), times, labels.copy(), *record[:2]), strict=True))

        def levels() -> Iterator[np.ndarray]:
            for row in range(count):
                before.photocells.expose(frames, order[row : row + 1], first + row)
                yield self._kept("cells", before.photocells.state[None] / FULL)

        readers = {
            "light": lambda: frames.light[order] * np.uint8(255 if frames.binary else 1),
            "signals": lambda: seen.levels,
            "s_units": lambda: unpack(seen.lit, cells),
            "a_units": lambda: unpack(twin.pipeline.association.fire(seen.lit), config.units),
            "nets": lambda: record.detail[:, 0] / MICRO,
            "lamps": lambda: record.detail[:, 1].astype(np.int8),
            "orders": lambda: record.detail[:, 2].astype(np.int8),
        }
        table |= {part: self._kept(part, readers[part]()) for part in self.parts if part in readers}
        if "cells" in self.parts:
            table["cells"] = np.concatenate(list(levels()))
        return table | self._dials(before, activity, labels, record)

    def _dials(self, twin: Machine, activity: Any, labels: np.ndarray, record: Record) -> Table:
        """The dials after each presentation. They stand still between corrections, so they are read once for each."""
        parts, count = [part for part in self.parts if part in DIALS], len(labels)
        if not parts:
            return {}
        moved = (record.pulses > 0) | bool(twin.config.potentiometers.decay)
        edges = np.unique([0, *np.flatnonzero(moved), count]).tolist()
        table = {part: np.empty((count, *self._shape(part))) for part in parts}
        for start, stop in pairwise(edges):
            rows = np.arange(start, stop, dtype=np.int32)
            twin.respond_to(activity, rows, labels[start:stop], twin.new_record(len(rows)))
            for part in parts:
                volts = _volts(twin, part)
                table[part][start:stop] = volts if self.indices is None else volts.ravel()[self.indices]
        return table

    def _by_tick(self, twin: Machine, frames: Frames, order: np.ndarray, labels: np.ndarray) -> Table:
        shown, tick_us = Presentation(twin, frames, int(order[0]), int(labels[0])), twin.config.clock.tick_us
        self._hold(shown.ticks - sum(twin.config.clock.ticks))
        ticks = np.arange(1, shown.ticks + 1)
        phases = np.array([shown.phase_at(tick) for tick in ticks.tolist()])
        counters: Any = (
            twin.presentations,
            (twin.time_us + ticks * tick_us) / MICRO,
            shown.label,
            shown.answer,
            shown.pulses,
        )
        table = {name: np.broadcast_to(value, ticks.shape) for name, value in zip(_COUNTERS, counters, strict=True)}
        latched = phases != "expose"
        steady = {  # each part's state, the ticks for which it holds, and its state at the others
            "light": (shown.light, ~latched, 0),
            "signals": (shown.signals, latched, 0),
            "s_units": (shown.lit, latched, False),
            "a_units": (shown.active, latched, False),
            "nets": (shown.nets, latched, 0),
            "lamps": (shown.lamps.astype(np.int8), latched, -1),
            "orders": (shown.orders.astype(np.int8), phases == "reinforce", 0),
        }
        for part in self.parts:
            if part in steady:
                state, holds, otherwise = steady[part]
                kept = self._kept(part, state[None])
                table[part] = np.where(holds.reshape(-1, *[1] * (kept.ndim - 1)), kept, otherwise)
            else:
                states = (
                    shown.cells_at(t) if part == "cells" else _volts(shown.machine_at(t), part) for t in ticks.tolist()
                )
                table[part] = np.concatenate([self._kept(part, state[None]) for state in states])
        twin.present(frames, order, labels)
        return table | {"tick": ticks, "phase": phases}


def _volts(machine: Machine, part: str) -> np.ndarray:
    volts = getattr(machine.rack, part)[:, : machine.config.units] / MICRO
    return volts if machine.config.shared else volts[0]


def _as_text(rows: np.ndarray) -> Iterator[str]:
    """Each row with commas. Few rows differ from the one before, and few numbers differ, so each is written once."""
    rows = rows.reshape(len(rows), -1)
    rows = rows.view(np.uint8) if rows.dtype == bool else rows
    fresh = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
    distinct, which = np.unique(rows[fresh], return_inverse=True)
    words = np.array(list(map(str, distinct.tolist())), object)[which.reshape(-1, rows.shape[1])]
    lines = list(map(",".join, words.tolist()))
    return (lines[place] for place in (np.cumsum(fresh) - 1).tolist())
