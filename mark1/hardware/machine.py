"""The Mark I: photocells, plugboard, A-units, potentiometers, R-units and trainer, joined."""

from pathlib import Path
from typing import Self

import numpy as np

from mark1.compute import rng
from mark1.compute.lanes import aligned_zeros, padded
from mark1.core.archive import Archive
from mark1.core.faults import checked_index, checked_number, redrawn
from mark1.core.frames import Frames, read_only
from mark1.core.learner import NO_LABEL, Learner, Readout
from mark1.core.seeds import Seeds
from mark1.errors import InputError, quoted
from mark1.hardware.association import Association
from mark1.hardware.config import MICRO, MachineConfig
from mark1.hardware.devices.potentiometer import Rack
from mark1.hardware.devices.potentiometer_law import decay_over
from mark1.hardware.engine.activity import Activity, ActivityPipeline
from mark1.hardware.engine.learn_kernel import ALL_TICKS, Record, learn
from mark1.hardware.photocells import unpack
from mark1.hardware.plugboard import plug, restore_plugboard, wiring_plan
from mark1.hardware.response import Panel, class_strengths, response_of
from mark1.hardware.trainer import trainer_of

MAX_VOLTS = 1e6
_DIALS_AT_ONCE = 100_000_000  # a kernel cannot hear Ctrl-C, so it is given no more than this to turn


class Machine(Learner[MachineConfig]):
    """A Mark I Perceptron.

    `images` is (n, height, width), and bright is ink: booleans, floats in 0..1, or integers in 0..255, where a picture
    of only 0 and 1 is binary. Pictures are fitted to the retina, and never cropped or inverted.
    """

    config_type = MachineConfig
    built_in = (
        *Learner.built_in,
        "association.units",
        "units",
        "response.units",
        "response.source_sets",
        "response.bias",
        "response.code",
    )
    min_block = 512

    def _build(self, saved: Archive | None) -> None:
        config, seeds = self.config, self.seeds
        if saved:
            self.plugboard = restore_plugboard(config, saved)
            self.removed = saved.take("association.removed", bool, (config.units,))
        else:
            self.plugboard = plug(config, seeds)
            self.removed = rng.share_of(seeds.of("units"), config.units, config.association.removed)
        self.rack = Rack(config, seeds, self.r_units, saved)
        self._trainer = trainer_of(config, seeds)
        self._wire(config)

    def _wire(self, config: MachineConfig) -> None:
        self.pipeline = ActivityPipeline(config, Association(config, self.plugboard, self.removed), self.r_units)

    def _arrays(self) -> dict[str, np.ndarray]:
        return {**self.plugboard.arrays(), "association.removed": self.removed, **self.rack.arrays()}

    def _serve(self, reset: bool) -> None:
        self.rack.use(self.r_units, reset)
        self.pipeline = ActivityPipeline(self.config, self.pipeline.association, self.r_units)

    def _retune(self, config: MachineConfig, seeds: Seeds) -> None:
        old, before, board = self.config, self.seeds, self.plugboard
        if wiring_plan(old, before) != wiring_plan(config, seeds):
            self.plugboard = plug(config, seeds)
        else:
            was, now = (before.of("wires"), old.plugboard.broken), (seeds.of("wires"), config.plugboard.broken)
            self.plugboard = board._replace(broken=redrawn(board.broken, was, now))
        was, now = (before.of("units"), old.association.removed), (seeds.of("units"), config.association.removed)
        self.removed = redrawn(self.removed, was, now)
        if (old.plugboard, old.association, before) != (config.plugboard, config.association, seeds):
            self._wire(config)
        self.rack.retune(config, seeds)
        self._trainer = trainer_of(config, seeds)

    def copy(self) -> Self:
        twin = super().copy()
        twin.rack = self.rack.copy()
        return twin

    @property
    def r_units(self) -> int:
        """R-units in use: all of them until the classes are known."""
        return self.config.r_units(len(self.classes)) if self.classes else self.config.response.units

    @property
    def code(self) -> str:
        """How the lamps show the present classes: binary, one_each or strongest."""
        return self.config.code(len(self.classes))

    @property
    def values(self) -> np.ndarray:
        """Volts: (A-units,), or (R-units, A-units) with shared source sets."""
        volts = read_only(self.rack.values[:, : self.config.units] / MICRO)  # `turn` sets a dial
        return volts if self.config.shared else volts[0]

    @property
    def biases(self) -> np.ndarray:
        """Volts: the learned bias of each R-unit, or zeros if it has none."""
        dials = self.rack.values[:, self.config.units :].ravel()[: self.r_units]
        return dials / MICRO if self.config.response.bias else np.zeros(self.r_units)

    @property
    def dials_at_stops(self) -> int:
        return int(self.rack.at_stops.sum())

    def _learned(self) -> np.ndarray:
        return self.rack.values / MICRO

    def associate(self, images: object) -> np.ndarray:
        """(n, A-units) of bool: the units that each picture fires on a rested retina."""
        frames = self.frames(images)
        active = np.empty((len(frames), self.config.units), bool)
        for block in self.pipeline.blocks(frames.in_order()):
            fired = self.pipeline.association.fire(self.photocells.look(frames, block).lit)
            active[block[0] : block[-1] + 1] = unpack(fired, self.config.units)
        return active

    def inputs(self, images: object) -> np.ndarray:
        """(n, A-units): what each dial is multiplied by, on a rested retina. It is 0 or 1 unless the retina is grey."""
        frames = self.frames(images)
        if not self.config.photocells.grey:
            return self.associate(frames)
        levels = self.pipeline.looked_at(self.photocells, frames, frames.in_order()).units[0]
        return levels[:, : self.config.units] / 255

    def _present(self, frames: Frames, order: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        record, done = self.new_record(len(order)), 0
        for activity, rows in self.pipeline.exposed_to(self.photocells, frames, order, self.presentations):
            part = slice(done, done := done + len(rows))
            self.respond_to(activity, rows, labels[part], record.part(part))
        return record.answers, record.pulses

    def respond_to(self, activity: Activity, rows: np.ndarray, labels: np.ndarray, record: Record) -> None:
        """Make whole presentations of rows of activity, in as many pieces as keeps the sums from overflowing."""
        done, most = 0, max(1, _DIALS_AT_ONCE // (self.rack.size * self.config.trainer.hold))
        while done < len(rows):
            part = slice(done, done := done + self.rack.room(min(most, len(rows) - done), activity.terms))
            self.reinforce(activity, rows[part], labels[part], record.part(part))
            pulses = int(record.pulses[part].sum())
            self.rack.moved(pulses)
            self._pass_time(done - part.start, pulses - int(np.count_nonzero(record.pulses[part])))

    def new_record(self, count: int, detail: bool = False) -> Record:
        lines = np.zeros((count if detail else 0, 3, self.r_units), np.int64)
        return Record(np.empty(count, np.int32), np.empty(count, np.int32), lines)

    def reinforce(
        self, activity: Activity, rows: np.ndarray, labels: np.ndarray, record: Record, ticks: int | None = None
    ) -> None:
        """Run the learn kernel: for whole cycles, or for only `ticks` of reinforcement and so with no decay."""
        rack, r_units = self.rack, self.r_units
        work = aligned_zeros((len(Panel._fields), padded(r_units)), np.int64)
        work[Panel._fields.index("sizes"), :r_units] = self.pipeline.sizes
        response = response_of(self.config, r_units, len(self.classes), rack.scale)
        law, ticks = (rack.law, ALL_TICKS) if ticks is None else (rack.law._replace(decay=0), ticks)
        learn(
            activity.units, rows, labels, rack.dials, law, rack.travel,
            response, self._trainer, self.presentations, ticks, work, record,
        )  # fmt: skip

    def _tested(self, frames: Frames) -> Record:
        record = self.new_record(len(frames), detail=True)
        for block in self.pipeline.blocks(frames.in_order()):
            activity, part = self.pipeline.looked_at(self.photocells, frames, block), slice(block[0], block[-1] + 1)
            self.rack.room(0, activity.terms)
            self.reinforce(activity, block - block[0], np.full_like(block, NO_LABEL), record.part(part), ticks=0)
        return record

    def _read(self, frames: Frames) -> Readout:
        record = self._tested(frames)
        return Readout(record.answers, class_strengths(record.detail[:, 0] / MICRO, self.config, len(self.classes)))

    def nets(self, images: object) -> np.ndarray:
        """(n, R-units) in volts: each R-unit's sum less its threshold, on a rested retina."""
        return self._tested(self.frames(images)).detail[:, 0] / MICRO

    def lamps(self, images: object) -> np.ndarray:
        """(n, R-units) of 1, 0, or -1 for undecided, on a rested retina."""
        return self._tested(self.frames(images)).detail[:, 1]

    def turn(self, unit: int, volts: float, r_unit: int = 0) -> None:
        """Set a dial by hand, unless it is stuck. `r_unit` picks among a unit's dials with shared source sets."""
        if not abs(checked_number(volts, "volts")) <= MAX_VOLTS:
            raise InputError(f"should be within {MAX_VOLTS:g} V of zero, not {quoted(volts)}", key="volts")
        bank = checked_index(r_unit, self.rack.banks, "r_unit")
        self.rack.turn(bank, checked_index(unit, self.rack.size, "unit"), round(volts * MICRO))

    def parts(self) -> dict[str, int]:
        counts = {"wires": self.plugboard.cells.size, "units": self.config.units, "dials": self.rack.stuck.size}
        return super().parts() | counts

    def _break(self, part: str, mask: np.ndarray) -> None:
        if part == "dials":
            self.rack.stick(mask)
        elif part == "units":
            self.removed = self.removed | mask
            self._wire(self.config)
        elif part == "wires":
            broken = self.plugboard.broken
            self.plugboard = self.plugboard._replace(broken=broken | mask.reshape(broken.shape))
            self._wire(self.config)
        else:
            super()._break(part, mask)

    def wait(self, seconds: float) -> None:
        before = self.time_us
        super().wait(seconds)
        cycles = (self.time_us - before) / (sum(self.config.clock.ticks) * self.config.clock.tick_us)
        if decay := decay_over(self.config.potentiometers.decay, cycles):
            self.rack.run(0, rng.key(self.seeds.noise, "wait", before), decay)

    def program(self, source: "Machine | str | Path") -> None:
        """Take another machine's wiring, classes and reading, and write its values through this one's imperfections.

        The dials are reset, and each motor runs once, for as long as a nominal motor would need. Nothing is read back.
        """
        if isinstance(source, str | Path):
            source = Machine.load(source)
        if not isinstance(source, Machine):
            raise InputError(f"a Mark I is programmed from another, or from its file, not from {quoted(source)}")
        ours, theirs = self.config, source.config
        if layout_of(ours) != layout_of(theirs) or not source.classes:
            raise InputError("it should be a trained machine with this one's retina, A-units, source sets and code")
        self.reset(source.classes)
        self.reading = source.reading
        broken = np.resize(self.plugboard.broken, source.plugboard.cells.shape)
        self.plugboard = source.plugboard._replace(broken=broken)
        self._wire(ours)
        gaps = source.rack.values - self.rack.shafts
        drives = np.rint(gaps * (1 + np.sign(gaps) * ours.motors.asymmetry))
        if ours.motors.speed_v_s:
            self.rack.run(drives, rng.key(self.seeds.noise, "program", self.time_us))
            self.time_us += round(float(np.abs(gaps).max()) / ours.motors.speed_v_s + ours.motors.delay_s * MICRO)


def layout_of(config: MachineConfig) -> tuple[object, ...]:
    response = config.response
    return config.photocells.shape, config.units, response.source_sets, response.code, response.bias * response.units
