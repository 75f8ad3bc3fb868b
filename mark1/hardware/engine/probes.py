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

from mark1.core.arguments import checked_index
from mark1.core.camera_frames import Frames
from mark1.core.config import MICRO
from mark1.core.notebook_display import html_of
from mark1.errors import InputError, nearest, quoted
from mark1.hardware.capabilities import has_devices, has_plugboard
from mark1.hardware.devices.device_array import DeviceArray
from mark1.hardware.devices.potentiometer import Potentiometers
from mark1.hardware.engine.learn_kernel import Record, new_record
from mark1.hardware.engine.playback import Presentation
from mark1.hardware.photocells import FULL, unpack
from mark1.wording import counted

MAX_NUMBERS = 50_000_000  # that one probe may hold

RETINA = "light", "cells", "signals", "s_units"
PANEL = "nets", "lamps", "orders"
PARTS = *RETINA, "a_units", *Potentiometers.probe_parts, *PANEL
_COUNTERS = "presentation", "time_s", "label", "answer", "pulses"

Table = dict[str, np.ndarray]


class Probe:
    """Records `parts` of a machine from now until it is closed: `probe["values"]` has a row for each presentation.

    With `every="tick"` there is a row for each tick. `indices` keeps only some members of each part, and
    `presentations` closes the probe after that many. Use it in a `with` block, or call `close`.
    """

    def __init__(
        self,
        machine: Any,
        parts: str | Sequence[str] = "values",
        every: str = "presentation",
        indices: Sequence[int] | None = None,
        presentations: int | None = None,
    ) -> None:
        if not has_devices(machine):
            raise InputError("only a machine whose weights are devices, such as mark1 or mlp-1960, can be probed")
        self._device_parts = machine.devices.probe_parts
        has_a_units = has_plugboard(machine)
        parts_offered = (*RETINA, "a_units", *self._device_parts, *PANEL) if has_a_units else self._device_parts
        rates_offered = ("presentation", "tick") if has_a_units else ("presentation",)
        self.parts = tuple(dict.fromkeys([parts] if isinstance(parts, str) else parts))
        for key, given, choices in ("parts", self.parts, parts_offered), ("every", [every], rates_offered):
            for name in given:
                if name not in choices:
                    raise InputError(f"{quoted(name)} is not a choice{nearest(name, choices)}", key=key)
        if presentations is not None and presentations < 0:
            raise InputError(f"should be 0 or more, not {presentations}", key="presentations")
        if indices is not None and not len(indices):
            raise InputError("give one or more, or None for all", key="indices")
        self.every = every
        self.indices = None if indices is None else list(indices)
        self._left = presentations
        self._held = 0
        self._blocks: list[Table] = []
        self._fit(machine)
        self._attach(machine)

    def __repr__(self) -> str:
        rows = sum(len(block["time_s"]) for block in self._blocks)
        return f"<Probe of {', '.join(self.parts)} at each {self.every}: {counted(rows, 'row')}>"

    def _repr_html_(self) -> str:
        return html_of(self, "probe_html")

    def _attach(self, machine: Any) -> None:
        self._machine = machine
        machine.listeners = [*machine.listeners, self._record_block]

    def close(self) -> None:
        self._left = 0
        self._machine.listeners = [listener for listener in self._machine.listeners if listener != self._record_block]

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

    def columns_of(self, part: str) -> list[str]:
        """A heading for each recorded member of a part, such as `values.17`."""
        return [f"{part}.{index}" for index in self.indices or range(prod(self._shapes[part]))]

    def columns(self) -> Table:
        """The columns of the CSV file, by their headings, as `pandas.DataFrame` takes them."""
        table = {name: self[name] for name in self.names if name not in self.parts}
        for part in self.parts:
            headings = self.columns_of(part)
            table |= zip(headings, self[part].reshape(-1, len(headings)).T, strict=True)
        return table

    def npz(self) -> bytes:
        file = io.BytesIO()
        arrays: dict[str, Any] = {name: self[name] for name in self.names}
        np.savez(file, **arrays)
        return file.getvalue()

    def csv(self) -> str:
        """A column for each member of each part, such as `values.17`. It holds no text of the user's."""
        header = [name for name in self.names if name not in self.parts]
        for part in self.parts:
            header += self.columns_of(part)
        lines = [",".join(header)]
        for block in self._blocks:
            lines += map(",".join, zip(*(_as_text(block[name]) for name in self.names), strict=True))
        return "\n".join(lines) + "\n"

    # Recording

    def _fit(self, machine: Any) -> None:
        """Take each part's shape, which for R-units and shared dials follows from the machine's classes."""
        shapes: dict[str, tuple[int, ...]] = dict.fromkeys(self._device_parts, machine.values.shape)
        if has_plugboard(machine):
            shapes["a_units"] = (machine.config.units,)
            shapes |= dict.fromkeys(RETINA, machine.config.photocells.shape)
            shapes |= dict.fromkeys(PANEL, (machine.r_units,))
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
        self._reserve_rows(count * (sum(self._machine.config.clock.ticks) if self.every == "tick" else 1))
        self._left = None if self._left is None else self._left - count
        return count

    def _reserve_rows(self, rows: int) -> None:
        held = self._held + rows * (len(_COUNTERS) + sum(prod(self._shape(part)) for part in self.parts))
        if held > MAX_NUMBERS:
            raise InputError(
                f"a probe would hold {held:,} numbers, and the limit is {MAX_NUMBERS:,}; "
                "give it fewer `parts`, some `indices` or a number of `presentations`"
            )
        self._held = held

    def _record_block(self, twin: Any, frames: Frames, order: np.ndarray, labels: np.ndarray) -> None:
        self._fit(twin)
        count = self.reserve(len(order))
        if not has_plugboard(twin):
            step = 1
            record = self._devices_only
        elif self.every == "tick":
            step = 1
            record = self._by_tick
        else:
            step = twin.pipeline.block
            record = self._by_presentation
        for start in range(0, count, step):
            block = slice(start, min(count, start + step))
            self._blocks.append(record(twin, frames, order[block], labels[block]))
        if self._left == 0:
            self.close()

    def _selected(self, part: str, rows: np.ndarray) -> np.ndarray:
        """Rows of a part's members, in its own shape or cut down to `indices`."""
        rows = rows.reshape(len(rows), -1)[:, : prod(self._shapes[part])]
        return rows.reshape(-1, *self._shapes[part]) if self.indices is None else rows[:, self.indices]

    def _devices_only(self, twin: Any, frames: Frames, order: np.ndarray, labels: np.ndarray) -> Table:
        """One presentation of a learner that has devices, but not the other parts of a Mark I."""
        first = twin.presentations
        answers, pulses = twin.present(frames, order, labels)
        counters = np.array([first]), np.array([twin.time_s]), labels.copy(), answers, pulses
        parts = {part: self._selected(part, _reading(twin, twin.devices, part)[None]) for part in self.parts}
        return dict(zip(_COUNTERS, counters, strict=True)) | parts

    def _by_presentation(self, twin: Any, frames: Frames, order: np.ndarray, labels: np.ndarray) -> Table:
        config = twin.config
        count = len(order)
        first = twin.presentations
        cells = config.photocells.cells
        before = twin.copy()
        seen, activity, record = twin.trace(frames, order, labels)
        ticks = np.cumsum(
            sum(config.clock.ticks) + config.clock.ticks.reinforce * np.maximum(0, record.pulses - np.int64(1))
        )
        times = (before.time_us + ticks * config.clock.tick_us) / MICRO
        table = dict(
            zip(_COUNTERS, (first + np.arange(count), times, labels.copy(), record.answers, record.pulses), strict=True)
        )

        def levels() -> Iterator[np.ndarray]:
            for row in range(count):
                before.photocells.expose(frames, order[row : row + 1], first + row)
                yield self._selected("cells", before.photocells.state[None] / FULL)

        readers = {
            "light": lambda: frames.light[order] * np.uint8(255 if frames.binary else 1),
            "signals": lambda: seen.levels,
            "s_units": lambda: unpack(seen.lit, cells),
            "a_units": lambda: twin.pipeline.fired(seen),
            "nets": lambda: record.nets / MICRO,
            "lamps": lambda: record.lamps.astype(np.int8),
            "orders": lambda: record.orders.astype(np.int8),
        }
        table |= {part: self._selected(part, readers[part]()) for part in self.parts if part in readers}
        if "cells" in self.parts:
            table["cells"] = np.concatenate(list(levels()))
        return table | self._dials(before, activity, labels, record)

    def _dials(self, twin: Any, activity: Any, labels: np.ndarray, record: Record) -> Table:
        """The dials after each presentation. They stand still between corrections, so they are read once for each."""
        parts = [part for part in self.parts if part in self._device_parts]
        count = len(labels)
        if not parts:
            return {}
        moved = (record.pulses > 0) | twin.devices.changes_with_time
        edges = np.unique([0, *np.flatnonzero(moved), count]).tolist()
        table = {part: np.empty((count, *self._shape(part))) for part in parts}
        for start, stop in pairwise(edges):
            rows = np.arange(start, stop, dtype=np.int32)
            twin.respond_to(activity, rows, labels[start:stop], new_record(len(rows), twin.r_units))
            for part in parts:
                volts = _reading(twin, twin.devices, part)
                table[part][start:stop] = volts if self.indices is None else volts.ravel()[self.indices]
        return table

    def _by_tick(self, twin: Any, frames: Frames, order: np.ndarray, labels: np.ndarray) -> Table:
        shown = Presentation(twin, frames, int(order[0]), int(labels[0]))
        tick_us = twin.config.clock.tick_us
        self._reserve_rows(shown.ticks - sum(twin.config.clock.ticks))
        ticks = np.arange(1, shown.ticks + 1)
        phases = np.array([shown.phase_at(tick) for tick in ticks.tolist()])
        counters: Any = (
            twin.presentations,
            (twin.time_us + ticks * tick_us) / MICRO,
            labels[0],
            shown.answer,
            shown.pulses,
        )
        table = {name: np.broadcast_to(value, ticks.shape) for name, value in zip(_COUNTERS, counters, strict=True)}
        sensed, _, record = shown.trace
        latched = phases != "expose"
        steady = {  # each part's state, the ticks for which it holds, and its state at the others
            "light": (frames.light[order[0]] * np.uint8(255 if frames.binary else 1), ~latched, 0),
            "signals": (sensed.levels[0], latched, 0),
            "s_units": (unpack(sensed.lit, twin.config.photocells.cells)[0], latched, False),
            "a_units": (shown.at_read.active, latched, False),
            "nets": (shown.at_read.nets, latched, 0),
            "lamps": (record.lamps[0].astype(np.int8), latched, -1),
            "orders": (record.orders[0].astype(np.int8), phases == "reinforce", 0),
        }
        for part in self.parts:
            if part in steady:
                state, holds, otherwise = steady[part]
                kept = self._selected(part, state[None])
                table[part] = np.where(holds.reshape(-1, *[1] * (kept.ndim - 1)), kept, otherwise)
            else:
                states = (
                    shown.cells_at(t) if part == "cells" else _reading(twin, shown.devices_at(t), part)
                    for t in ticks.tolist()
                )
                table[part] = np.concatenate([self._selected(part, state[None]) for state in states])
        twin.present(frames, order, labels)
        return table | {"tick": ticks, "phase": phases}


def _reading(machine: Any, devices: DeviceArray, part: str) -> np.ndarray:
    """A part of the devices. Only voltages are kept in millionths."""
    return machine.as_values(getattr(devices, part)) / (1 if part in ("siemens", "pulses_written") else MICRO)


def _as_text(rows: np.ndarray) -> Iterator[str]:
    """Each row with commas. Few rows differ from the one before, and few numbers differ, so each is written once."""
    rows = rows.reshape(len(rows), -1)
    rows = rows.view(np.uint8) if rows.dtype == bool else rows
    fresh = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
    distinct, which = np.unique(rows[fresh], return_inverse=True)
    words = np.array(list(map(str, distinct.tolist())), object)[which.reshape(-1, rows.shape[1])]
    lines = list(map(",".join, words.tolist()))
    return (lines[place] for place in (np.cumsum(fresh) - 1).tolist())
