"""The Mark I: photocells, plugboard, A-units, weights, R-units and trainer, joined."""

from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np

from mark1.compute import rng
from mark1.core.arguments import checked_index
from mark1.core.camera_frames import Frames, read_only
from mark1.core.config import MICRO
from mark1.core.faults import resampled_mask
from mark1.core.labels import NO_LABEL
from mark1.core.learner import Learner, Readout
from mark1.core.npz_container import Archive
from mark1.core.seeds import Seeds
from mark1.core.snapshot import Playback, Snapshot
from mark1.core.training import Rule
from mark1.errors import InputError, quoted
from mark1.hardware import source_sets
from mark1.hardware.association import Association
from mark1.hardware.config import MachineConfig
from mark1.hardware.devices.device_array import DeviceArray, build_devices
from mark1.hardware.devices.settings import CELL
from mark1.hardware.engine.activity import Activity, ActivityPipeline
from mark1.hardware.engine.custom_rule_inputs import Seen, sensed_ahead
from mark1.hardware.engine.device_edits import checked_counts, source_to_program
from mark1.hardware.engine.learn_kernel import ALL_TICKS, READ_OUT_DRAW, Record, learn, new_record
from mark1.hardware.engine.on_devices import OnDevices
from mark1.hardware.engine.playback import Presentation, Trace
from mark1.hardware.hand_wiring import rewired
from mark1.hardware.photocells import unpack
from mark1.hardware.plugboard import plug, reconfigured_plugboard, restore_plugboard, wiring_plan
from mark1.hardware.response import class_strengths, lamp_table, new_workspace, response_of
from mark1.hardware.trainer import Trainer, label_for_rule, trainer_of
from mark1.hardware.wiring_list import MAX_THRESHOLD, read_thresholds

_WEIGHTS_IN_FIRST_BLOCK = 1 << 22  # over all its presentations
_WEIGHTS_AT_ONCE = 100_000_000  # a kernel cannot hear Ctrl-C, so it is given no more than this to change
_UNLABELLED = np.full(1, NO_LABEL, np.int32)

# A programmed machine must agree with its source in these, or the values would mean something else.
_PROGRAMMED_ALIKE = (
    "photocells.rows",
    "photocells.columns",
    "photocells.grey",
    "units",
    "unit_threshold",
    "association.signed",
    "response.source_sets",
    "response.code",
    "response.rule",
    "response.threshold_v",
    "response.bias",
)


class Machine(OnDevices[MachineConfig]):
    """A Mark I Perceptron.

    `images` is (n, height, width), and bright is ink: booleans, floats in 0..1, or integers in 0..255, where a picture
    of only 0 and 1 is binary. Pictures are fitted to the retina, and never cropped or inverted.
    """

    config_type = MachineConfig
    default_config = "mark1"
    fixed_settings = (
        *OnDevices.fixed_settings,
        "device.kind",
        "device.pair",
        "association.units",
        "units",
        "response.units",
        "response.source_sets",
        "response.bias",
        "response.code",
    )
    min_block = 512

    # The parts

    def _build(self, saved: Archive | None) -> None:
        config = self.config
        seeds = self.seeds
        if saved:
            self.plugboard = restore_plugboard(config, saved)
            self.removed = saved.take("association.removed", bool, (config.units,))
            self.own_thresholds = _saved_thresholds(saved, config.units)
        else:
            self.own_thresholds = _listed_thresholds(config)
            self.plugboard = plug(config, seeds)
            self.removed = rng.random_mask(seeds.of("units"), config.units, config.association.removed)
        self.devices = build_devices(config, seeds, source_sets.layout_of(config), self._banks, saved)
        self._trainer = trainer_of(config, seeds)
        self._response = response_of(config, self.r_units, len(self.classes))
        self._lay_out(config)

    def _lay_out(self, config: MachineConfig) -> None:
        self.pipeline = ActivityPipeline(
            config, Association(config, self.plugboard, self.removed, self.own_thresholds), self.r_units
        )

    def _arrays(self) -> dict[str, np.ndarray]:
        arrays = {**self.plugboard.arrays(), "association.removed": self.removed, **self.devices.arrays()}
        if self.own_thresholds:
            arrays["association.thresholds"] = np.array(list(self.own_thresholds.items()), np.int32)
        return arrays

    def _use_classes(self, reset: bool) -> None:
        self.devices.use(self._banks, reset)
        self.pipeline = ActivityPipeline(self.config, self.pipeline.association, self.r_units)
        self._response = response_of(self.config, self.r_units, len(self.classes))

    def _reconfigure(self, config: MachineConfig, seeds: Seeds) -> None:
        old = self.config
        old_seeds = self.seeds
        plugboard = reconfigured_plugboard(self.plugboard, old, old_seeds, config, seeds)
        is_rewired = wiring_plan(old, old_seeds) != wiring_plan(config, seeds)
        thresholds = _listed_thresholds(config) if is_rewired else self.own_thresholds
        self.devices.reconfigure(config, seeds, source_sets.layout_of(config))
        self.own_thresholds = thresholds
        self.plugboard = plugboard
        was = old_seeds.of("units"), old.association.removed
        self.removed = resampled_mask(self.removed, was, (seeds.of("units"), config.association.removed))
        if (old.plugboard, old.association, old_seeds) != (config.plugboard, config.association, seeds):
            self._lay_out(config)
        self._trainer = trainer_of(config, seeds)
        self._response = response_of(config, self.r_units, len(self.classes))

    @property
    def r_units(self) -> int:
        """R-units in use: all of them until the classes are known."""
        return self.config.r_units(len(self.classes)) if self.classes else self.config.response.units

    @property
    def _banks(self) -> int:
        return self.r_units if self.config.shared else 1

    @property
    def code(self) -> str:
        """How the lamps show the present classes: binary, one_each or strongest."""
        return self.config.code(len(self.classes))

    @property
    def values(self) -> np.ndarray:
        """Volts: (A-units,), or (R-units, A-units) with shared source sets. To change one, use `turn` or `pulse`."""
        return read_only(self.as_values(self.devices.values) / MICRO)

    def as_values(self, banked: np.ndarray) -> np.ndarray:
        """An array of the devices' in the shape of `values`, and so without the biases."""
        return banked[:, : self.config.units] if self.config.shared else banked[0, : self.config.units]

    @property
    def biases(self) -> np.ndarray:
        """Volts: the learned bias of each R-unit, or zeros if it has none."""
        if not self.config.response.bias:
            return read_only(np.zeros(self.r_units))
        return read_only(self.devices.values[source_sets.bias_places(self.config, self.r_units)] / MICRO)

    def _all_values(self) -> np.ndarray:
        return self.devices.values / MICRO

    # Training

    @property
    def first_block(self) -> int:
        return max(self.min_block, _WEIGHTS_IN_FIRST_BLOCK // (self.devices.banks * self.devices.size))

    def _present(self, frames: Frames, order: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        record = new_record(len(order), self._response.units)
        done = 0
        for activity, rows in self.pipeline.exposed_to(self.photocells, frames, order, self.presentations):
            part = slice(done, done + len(rows))
            self.respond_to(activity, rows, labels[part], record.part(part))
            done += len(rows)
        return record.answers, record.pulses

    def trace(self, frames: Frames, order: np.ndarray, labels: np.ndarray) -> Trace:
        """As `present`, but keeping what every part did."""
        sensed, activity = self.pipeline.expose(self.photocells, frames, order, self.presentations, with_levels=True)
        record = new_record(len(order), self.r_units, detail=True)
        self.respond_to(activity, np.arange(len(order), dtype=np.int32), labels, record)
        return Trace(sensed, activity, record)

    def respond_to(self, activity: Activity, rows: np.ndarray, labels: np.ndarray, record: Record) -> None:
        """Make whole presentations of rows of activity, in as many pieces as the devices need."""
        max_count = max(1, _WEIGHTS_AT_ONCE // (self.devices.size * self.config.trainer.hold))
        done = 0
        while done < len(rows):
            count = self.devices.safe_presentations(min(max_count, len(rows) - done), activity.terms)
            part = slice(done, done + count)
            self.run_kernel(self.devices, activity, rows[part], labels[part], record.part(part))
            pulses = int(record.pulses[part].sum())
            self.devices.after_kernel(pulses, self.noise_keys(self.presentations)[0], count)
            self._pass_time(count, pulses - int(np.count_nonzero(record.pulses[part])))
            done += count

    def run_kernel(
        self, devices: DeviceArray, activity: Activity, rows: np.ndarray, labels: np.ndarray, record: Record,
        ticks: int | None = None, trainer: Trainer | None = None,
    ) -> None:  # fmt: skip
        """Run the learn kernel: for whole cycles, or for only `ticks` of reinforcement and so with no decay."""
        state, law, travel, scale = devices.kernel_view()
        workspace = new_workspace(self.pipeline.sizes, self.pipeline.slots)
        response = self._response if scale == 1 else self._response._replace(scale=scale)
        if ticks is not None and law.decay:
            law = law._replace(decay=0)
        learn(
            activity.units, rows, labels, state, law, travel,
            response, trainer or self._trainer, self.presentations,
            ALL_TICKS if ticks is None else ticks, workspace, record,
        )  # fmt: skip

    def noise_keys(self, presentation: int) -> tuple[int, int]:
        """The keys that the learn kernel gives to a presentation's first pulse and to its decay."""
        cycle = rng.draw_one(self._trainer.key, presentation)
        return rng.draw_one(cycle, 0), cycle

    def _present_by_rule(
        self, frames: Frames, order: np.ndarray, labels: np.ndarray, rule: Rule
    ) -> tuple[np.ndarray, np.ndarray]:
        answers, pulses = np.zeros((2, len(order)), np.int32)
        wanted = read_only(lamp_table(self.code, len(self.classes), self.r_units))
        owners = read_only(self.as_values(source_sets.owners(self.config, self.r_units)))
        done = 0
        try:
            for activity, row, inputs in sensed_ahead(self, frames, order, self.presentations):
                record = self._read_for_rule(activity, row)
                active = inputs if inputs.shape == owners.shape else np.broadcast_to(inputs, owners.shape)
                label = labels[done]
                if self._trainer.label_noise:
                    label = label_for_rule(self._trainer, len(self.classes), int(label), self.presentations)
                counts = rule(Seen(active, owners, record.nets[0] / MICRO, record.lamps[0], wanted[label]))
                answers[done] = record.answers[0]
                pulses[done] = self._obey(counts)
                done += 1
        finally:  # after an error in the rule too, the photocells are in step with the clock
            if done:
                self.photocells.pass_by(frames, order[:done], self.presentations - done)
        return answers, pulses

    def _read_for_rule(self, activity: Activity, row: np.ndarray) -> Record:
        """Read the lamps, with the noise that the built-in rule would meet."""
        record = new_record(1, self.r_units, detail=True)
        trainer = self._trainer
        if self.config.readout.noise:
            trainer = trainer._replace(key=rng.draw_one(self.noise_keys(self.presentations)[1], READ_OUT_DRAW))
        self.run_kernel(self.devices.for_reading(activity.terms), activity, row, _UNLABELLED, record, 0, trainer)
        return record

    def _obey(self, counts: Any) -> bool:
        """Give the pulses that a rule has returned, and end the cycle. Says whether there were any."""
        is_pulsed = False
        if counts is not None:
            has_biases = isinstance(counts, tuple) and len(counts) == 2 and not np.isscalar(counts[0])
            banked = self._banked_counts(*counts) if has_biases else self._banked_counts(counts)
            if self.config.device.kind == CELL:  # on other devices, the rate is already in the size of a pulse
                banked *= self.config.pulses_in_a_correction
                banked[abs(banked) < 0.5] = 0  # a cell takes whole pulses
            is_pulsed = bool(banked.any())
        if is_pulsed or self.devices.changes_with_time:
            pulse_key, decay_key = self.noise_keys(self.presentations)
            if is_pulsed:
                self.devices.pulse(banked, pulse_key)
            self.devices.wait(1, decay_key)
        self._pass_time(1)
        return is_pulsed

    # Testing

    def associate(self, images: Any) -> np.ndarray:
        """(n, A-units) of bool: the units that each picture fires on a rested retina."""
        frames = self.frames(images)
        active = np.empty((len(frames), self.config.units), bool)
        for block in self.pipeline.blocks(frames.in_order()):
            active[block[0] : block[-1] + 1] = self.pipeline.fired(self.photocells.look(frames, block))
        return active

    def inputs(self, images: Any) -> np.ndarray:
        """(n, A-units): what each weight is multiplied by, on a rested retina. It is 0 or 1 unless that is grey."""
        frames = self.frames(images)
        if not self.config.photocells.grey:
            return self.associate(frames)
        return self.pipeline.grey_inputs(self.pipeline.looked_at(self.photocells, frames, frames.in_order()))

    def _tested(self, frames: Frames) -> Record:
        record = new_record(len(frames), self._response.units, detail=True)
        for block in self.pipeline.blocks(frames.in_order()):
            activity = self.pipeline.looked_at(self.photocells, frames, block)
            part = record.part(slice(block[0], block[-1] + 1))
            devices = self.devices.for_reading(activity.terms)
            self.run_kernel(devices, activity, block - block[0], np.full_like(block, NO_LABEL), part, ticks=0)
        return record

    def _read(self, frames: Frames) -> Readout:
        record = self._tested(frames)
        return Readout(record.answers, class_strengths(record.nets / MICRO, self.code, len(self.classes)))

    def nets(self, images: Any) -> np.ndarray:
        """(n, R-units) in volts: each R-unit's sum less its threshold, on a rested retina."""
        return self._tested(self.frames(images)).nets / MICRO

    def lamps(self, images: Any) -> np.ndarray:
        """(n, R-units) of 1, 0, or -1 for undecided, on a rested retina."""
        return self._tested(self.frames(images)).lamps

    # Describing itself

    def snapshot(self, light: np.ndarray) -> Snapshot:
        frames = self.frames_of_light(light[None])
        sensed = self.photocells.look(frames, frames.in_order(), levels=True)
        return self.snapshot_of(Trace(sensed, self.pipeline.activity(iter([sensed]), 1), self._tested(frames)))

    def snapshot_of(self, trace: Trace) -> Snapshot:
        """The machine with its present weights, as it read the one picture of a trace."""
        retina = self.config.photocells
        if retina.grey:
            signals = trace.sensed.levels[0, : retina.cells].reshape(retina.shape) / 255
        else:
            signals = unpack(trace.sensed.lit, retina.cells).reshape(retina.shape).astype(float)
        active = self.pipeline.fired(trace.sensed)[0]
        inputs = self.pipeline.grey_inputs(trace.activity)[0] if retina.grey else active
        lamps = trace.record.lamps[0]
        return Snapshot(
            cells=signals,
            signals=signals,
            layers=source_sets.layers_of(self.config, self.devices.values, inputs, lamps),
            nets=trace.record.nets[0] / MICRO,
            lamps=lamps,
            answer=self.class_name(int(trace.record.answers[0])) if self.classes else None,
            time_s=self.time_s,
            active=active,
            orders=trace.record.orders[0],
            in_binary_code=self.code == "binary",
            faults=self.faults(),
        )

    def playback(self, light: np.ndarray, label: int, after: Self) -> Playback:
        return Presentation(self, self.frames_of_light(light[None]), 0, label)

    # Edits

    def pulse(self, counts: Any, bias_counts: Any = None) -> None:
        """Give each weight a signed number of pulses, through every imperfection. All run at once, in one cycle.

        `counts` is shaped like `values`, and `bias_counts` like `biases`.
        """
        self._pulse_for_a_cycle(self._banked_counts(counts, bias_counts))

    def _banked_counts(self, counts: Any, bias_counts: Any = None) -> np.ndarray:
        banked = np.zeros((self.devices.banks, self.devices.size))
        self.as_values(banked)[:] = checked_counts(counts, self.as_values(banked).shape)
        if bias_counts is not None:
            if not self.config.response.bias:
                raise InputError("this machine has no biases to pulse", key="response.bias")
            places = source_sets.bias_places(self.config, self.r_units)
            banked[places] = checked_counts(bias_counts, (self.r_units,), "bias_counts")
        return banked

    def wire(
        self, unit: int, excitatory: Sequence[int] = (), inhibitory: Sequence[int] = (), pull: Sequence[int] = (),
        threshold: int | None = None,
    ) -> None:  # fmt: skip
        """Wire one A-unit by hand: pull its cords from some cells, plug in others, and give it its own threshold."""
        unit = checked_index(unit, self.config.units, "unit")
        if not (threshold is None or (isinstance(threshold, Integral) and abs(threshold) <= MAX_THRESHOLD)):
            raise InputError(f"should be a whole number of wires, not {quoted(threshold)}", key="threshold")
        old = self.plugboard
        self.plugboard = rewired(old, self.config, unit, excitatory, inhibitory, pull)
        if "wires" in self._damage:  # the board may be wider now, and a new cord is whole
            damaged = self._damage["wires"].reshape(len(old.cells), -1)
            width = self.plugboard.cells.shape[1]
            damaged = np.pad(damaged, [(0, 0), (0, max(0, width - damaged.shape[1]))])
            self._damage["wires"] = (damaged[:, :width] & self.plugboard.broken).ravel()
        if threshold is not None:
            self.own_thresholds[unit] = int(threshold)
        self._lay_out(self.config)

    def faults(self) -> dict[str, np.ndarray]:
        return super().faults() | {"wires": self.plugboard.broken.ravel(), "units": self.removed}

    def _break(self, part: str, mask: np.ndarray) -> None:
        if part == "units":
            self.removed = self.removed | mask
            self._lay_out(self.config)
        elif part == "wires":
            broken = self.plugboard.broken
            self.plugboard = self.plugboard._replace(broken=broken | mask.reshape(broken.shape))
            self._lay_out(self.config)
        else:
            super()._break(part, mask)

    def program(self, source: Learner[Any] | str | Path) -> None:
        """Take another Mark I's wiring, classes and reading, and write its values through this one's imperfections.

        The dials are reset, and each is pulsed once toward its value. Nothing is read back.
        """
        other = source_to_program(source)
        if not isinstance(other, Machine):
            raise InputError("a Mark I can be programmed only from another Mark I")
        self.require_same_settings(other, _PROGRAMMED_ALIKE)
        if other.devices.size != self.devices.size:
            self.require_same_settings(other, ("response.units",))
        self._write_from(other, other.devices.values)
        broken = np.resize(self.plugboard.broken, other.plugboard.cells.shape)
        self.plugboard = other.plugboard._replace(broken=broken)
        if "wires" in self._damage:
            self._damage["wires"] = np.resize(self._damage["wires"], broken.size)
        self.own_thresholds = dict(other.own_thresholds)
        self._lay_out(self.config)


def _listed_thresholds(config: MachineConfig) -> dict[int, int]:
    return read_thresholds(config.plugboard.file, config.units) if config.plugboard.file else {}


def _saved_thresholds(saved: Archive, units: int) -> dict[int, int]:
    if "thresholds" not in saved.under("association."):
        return {}
    pairs = saved.take("association.thresholds", np.int32, (None, 2))
    if not all(0 <= unit < units for unit in pairs[:, 0]):
        raise InputError("damaged: a threshold belongs to no A-unit")
    return dict(pairs.tolist())
