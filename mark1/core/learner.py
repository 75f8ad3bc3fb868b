"""The contract of a learner: classes, the clock, training, testing, edits, snapshots and saving.

Scenarios, sweeps, reports and the console reach every kind of machine through this class.
"""

import copy
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, BinaryIO, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from mark1.compute import rng
from mark1.core.arguments import checked_number
from mark1.core.camera_frames import DIM, DIM_ADVICE, Frames, as_frames
from mark1.core.config import MICRO, LearnerConfig
from mark1.core.faults import picked
from mark1.core.input_reading import LESSON_NOTES, Reading, TableReading, log
from mark1.core.labels import NO_LABEL, Label, labels_of, name_of, numbers_of, sorted_classes
from mark1.core.notebook_display import html_of
from mark1.core.npz_container import Archive, refuse_other_file, write_archive
from mark1.core.saved_header import read_header
from mark1.core.seeds import Seeds, derive_seeds
from mark1.core.snapshot import Layer, Playback, Snapshot
from mark1.core.training import RULE_NEEDS_A_MARK_ONE, Bookmark, Rule, Training
from mark1.errors import InputError, nearest, quoted
from mark1.files.atomic import replacing
from mark1.settings.document import Document
from mark1.settings.layers import checked_changes, layered, overridden
from mark1.settings.model import setting_at, validate
from mark1.version import __version__

C = TypeVar("C", bound=LearnerConfig)

MAX_WAIT_S = 1e10


class OtherLearnerError(InputError):
    """The config is for another kind of learner."""


class Readout(NamedTuple):
    answers: np.ndarray  # (n,) the place of a class, or -1 for no answer
    strengths: np.ndarray  # (n, classes), greatest for the nearest class


class LabelledSet(Protocol):
    """Pictures with their labels and their reading, as a `Deck` has them."""

    @property
    def light(self) -> np.ndarray: ...
    @property
    def labels(self) -> np.ndarray: ...
    @property
    def groups(self) -> np.ndarray: ...
    @property
    def reading(self) -> Reading: ...
    @property
    def lesson_notes(self) -> dict[str, Any]: ...


class Learner(ABC, Generic[C]):
    config_type: type[C]
    default_config: ClassVar[str] = ""
    """The name of the bundled config that it has unless given another. With none, it has its settings' defaults."""
    fixed_settings: ClassVar[tuple[str, ...]] = ("learner", "photocells.rows", "photocells.columns")
    """Settings that cannot change once the machine is built."""
    min_block = 1
    """The fewest presentations that are worth making at once."""

    def __init__(
        self,
        config: str | Path | Mapping[str, Any] | LearnerConfig | None = None,
        seed: int = 1,
        overrides: Mapping[str, Any] | None = None,
        classes: Iterable[Any] | None = None,
    ) -> None:
        """`config` is a bundled name, a YAML file or a mapping. `overrides` has dotted keys, and applies last."""
        overrides = checked_changes(overrides)
        if overrides or not isinstance(config, self.config_type):
            given: Any = config.model_dump() if isinstance(config, LearnerConfig) else config
            if given is None:
                given = self.default_config or {}
            try:
                config = validate(self.config_type, overridden(layered(Document(given)), overrides))
            except InputError as error:
                if error.key != "learner":
                    raise
                arguments = repr(given) if isinstance(given, str) and not overrides else "..."
                raise OtherLearnerError(f"{error.cause}, and use `mark1.build({arguments})`") from None
        self._begin(config, seed, [] if classes is None else sorted_classes(classes), None)

    def _begin(self, config: C, seed: int, classes: list[Label], saved: Archive | None) -> None:
        self.config = config
        self.seeds = derive_seeds(seed, config.seeds)
        self.seed = int(seed)
        if classes:
            config.check_classes(len(classes))
        self.classes = classes
        self.presentations = 0
        self.time_us = 0
        self.bookmark = Bookmark()
        self.reading: Reading | None = None
        """How raw input becomes light. The first deck that the machine learns from decides it."""
        self.notes: dict[str, Any] = {}
        """JSON that is saved with the machine, such as the names of its cards."""
        self.attachments: dict[str, np.ndarray] = {}
        """Arrays that are saved with the machine, such as a deck of cards."""
        self.listeners: list[Callable[[Any, Frames, np.ndarray, np.ndarray], None]] = []
        """Called before each block of presentations, with a copy of the machine, so they can change nothing."""
        self._lesson_draw: Any = None  # of the last deck that `train` was given
        self._damage: dict[str, np.ndarray] = {}  # for each part, the members that `damage` has broken
        self._build_retina(saved)
        self._build(saved)

    @classmethod
    def kind_name(cls) -> str:
        """What a config's `learner` calls it."""
        return str(cls.config_type.model_fields["learner"].default)

    @property
    def first_block(self) -> int:
        """The presentations that a training makes before it knows how fast they go."""
        return max(512, self.min_block)

    def __repr__(self) -> str:
        about = f"{len(self.classes)} classes, {self.presentations:,} presentations"
        return f"<{type(self).__name__} with seed {self.seed}: {about}>"

    def _repr_html_(self) -> str:
        return html_of(self, "learner_html")

    # What a kind of learner must supply

    @abstractmethod
    def _build(self, saved: Archive | None) -> None:
        """Make the parts for `self.classes`, which may be empty: new, or from saved arrays."""

    @abstractmethod
    def _arrays(self) -> dict[str, np.ndarray]:
        """All that `_build` needs to restore the parts."""

    @abstractmethod
    def _present(self, frames: Frames, order: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Do the work of `present`, and let its time pass."""

    @abstractmethod
    def _read(self, frames: Frames) -> Readout:
        """Show each picture alone to a rested retina, and change nothing."""

    @property
    @abstractmethod
    def values(self) -> np.ndarray:
        """What has been learned."""

    @abstractmethod
    def _build_retina(self, saved: Archive | None) -> None:
        """Make what lies in front of the parts."""

    @abstractmethod
    def retina(self, images: Any) -> np.ndarray:
        """(n, rows, columns): the S-units as booleans, or as levels from 0 to 255 on a grey retina."""

    @abstractmethod
    def responds_to(self, light: int) -> bool:
        """Whether light of this level, from 0 to 255, makes any difference to the retina."""

    # What it may supply

    def _use_classes(self, reset: bool) -> None:
        """Get ready for `self.classes`, from the starting values if `reset`."""
        self._build(None)

    def _reconfigure(self, config: C, seeds: Seeds) -> None:
        """Take on new settings, while `self.config` still holds the old. On an error, change nothing."""

    def _new_training(self, training: Training, deck: LabelledSet | None) -> Training:
        """Give a training of its own kind in the place of the usual one."""
        return training

    def _present_by_rule(
        self, frames: Frames, order: np.ndarray, labels: np.ndarray, rule: Rule
    ) -> tuple[np.ndarray, np.ndarray]:
        raise InputError(RULE_NEEDS_A_MARK_ONE, key="rule")

    def _layers(self, frames: Frames, readout: Readout) -> Sequence[Layer]:
        """Each layer from the retina on, as it answers the one picture of `frames`."""
        weights = np.atleast_2d(self.values)
        activity = readout.strengths[0] if len(weights) == len(self.classes) else np.zeros(len(weights))
        return [Layer("outputs", weights, activity)] if weights.size else []

    # Training

    @property
    def time_s(self) -> float:
        """Time on the machine's own clock."""
        return self.time_us / MICRO

    def _pass_time(self, presentations: int, extra_pulses: int = 0) -> None:
        clock = self.config.clock
        ticks = clock.ticks
        self.presentations += presentations
        self.time_us += (presentations * sum(ticks) + extra_pulses * ticks.reinforce) * clock.tick_us

    def present(
        self, frames: Frames, order: np.ndarray, labels: np.ndarray, rule: Rule | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Show the pictures in `order`, and learn from `labels`: places of classes, or NO_LABEL. Both are int32.

        Returns each answer as it was before learning, and the pulses of reinforcement that followed it.
        """
        if rule:
            if self.listeners:
                raise InputError("a probe replays the built-in rule, so it cannot record yours; record from the rule")
            return self._present_by_rule(frames, order, labels, rule)
        for listener in self.listeners:
            listener(self.copy(), frames, order, labels)
        return self._present(frames, order, labels)

    def frames(self, images: Any) -> Frames:
        """Pictures, checked and fitted to the retina. Every method that takes images takes these too."""
        if deck := self._as_deck(images):
            return self.frames_of_light(deck.light)
        return self._frames(images, is_light=False)

    def frames_of_light(self, light: np.ndarray) -> Frames:
        """As `frames`, for levels from 0 to 255, so that a picture with only 0 and 1 is nearly black."""
        return self._frames(light, is_light=True)

    def _frames(self, images: Any, is_light: bool) -> Frames:
        return as_frames(images, self.config.photocells.shape, is_light)

    def _as_deck(self, images: Any) -> LabelledSet | None:
        """If the images are a deck, that deck as this machine reads it."""
        if not hasattr(images, "read_by"):
            return None
        return images.read_by(self.reading, self.config.photocells.shape)

    def _warn_of_unscaled_rows(self, images: Any) -> None:
        """A bare array is light as it stands. One of bytes may well be a deck's light."""
        if isinstance(self.reading, TableReading) and isinstance(images, np.ndarray) and images.dtype != np.uint8:
            advice = "Give `make_deck(StimulusSet(data=(X, y)))` to have its rows scaled as the lesson's were."
            log.warning("The machine learned from a table, and a bare array is taken as pictures. %s", advice)

    def labelled(self, images: Any, labels: Any) -> tuple[Frames, np.ndarray, LabelledSet | None, list[Label]]:
        """The frames, the place of each one's label, the deck if there is one, and the classes."""
        deck = self._as_deck(images)
        if labels is None and not deck:
            cause = "give a label for each picture, or else a deck, which has its own"
            raise InputError(f"{cause}; `mark1.make_deck` turns a StimulusSet into a deck", key="labels")
        frames = self.frames_of_light(deck.light) if deck else self.frames(images)
        self._warn_of_unscaled_rows(images)
        labels = deck.labels if deck and labels is None else labels
        classes = self.classes or sorted_classes(labels)
        numbers = numbers_of(labels, classes)
        if len(numbers) != len(frames):
            raise InputError(f"there are {len(frames):,} pictures and {len(numbers):,} labels")
        if not len(frames):
            raise InputError("there are no pictures")
        return frames, numbers, deck, classes

    def begin_training(
        self,
        images: Any,
        labels: Any = None,
        passes: int = 1,
        shuffle: bool = True,
        *,
        until_no_errors: bool = False,
        presentations: int | None = None,
        rule: Rule | None = None,
    ) -> Training:
        """As `train`, but nothing happens until the `Training` is advanced."""
        if isinstance(labels, Integral):
            hint = f"; for a number of passes, write `passes={labels}`" if self._as_deck(images) else ""
            raise InputError(f"should be a list, with a label for each picture{hint}", key="labels")
        for name, count in ("passes", passes), ("presentations", presentations or 0):
            if not isinstance(count, Integral) or count < 0:
                raise InputError(f"should be a whole number, 0 or more, not {quoted(count)}", key=name)
        if not (rule is None or callable(rule)):
            raise InputError(f"should be a function, not {quoted(rule)}", key="rule")
        frames, numbers, deck, classes = self.labelled(images, labels)
        if not self.responds_to(frames.brightest):
            raise InputError(
                f"the lesson lights no photocell: its brightest point is {frames.brightest} of 255; "
                "brighten the ink or lower photocells.threshold"
            )
        if not deck and frames.brightest <= DIM:
            log.warning(
                "The lesson is nearly black: its brightest point is %d of 255. %s", frames.brightest, DIM_ADVICE
            )
        if not self.classes:
            self.name_classes(classes)
        total = int(passes * len(frames) if presentations is None else presentations)
        training = self._new_training(Training(self, frames, numbers, total, shuffle, until_no_errors, rule), deck)
        if deck and not self.reading:
            self.reading = deck.reading
            self.notes |= deck.lesson_notes
        return training

    def train(
        self,
        images: Any,
        labels: Any = None,
        passes: int = 1,
        shuffle: bool = True,
        *,
        until_no_errors: bool = False,
        presentations: int | None = None,
        rule: Rule | None = None,
    ) -> Training:
        """Go on from the present weights, for some `passes` or a number of `presentations`.

        `images` may be a deck, which brings its own labels. The machine keeps the reading of its first deck.
        With `until_no_errors`, a pass in which every answer was right ends it sooner.
        A `rule` takes the place of the built-in one: it is given what was seen, and returns counts of pulses.
        """
        training = self.begin_training(
            images, labels, passes, shuffle, until_no_errors=until_no_errors, presentations=presentations, rule=rule
        )
        self._lesson_draw = getattr(images, "draw", None)
        training.finish()
        return training

    def teach(self, image: Any, label: Label | None) -> Label | None:
        """Present one picture, reinforce toward `label`, and return what the machine said before."""
        if not self.classes:
            raise InputError("the machine has no classes yet; name them with `classes`")
        if np.ndim(np.asarray(image, object) if isinstance(image, list) else image) < 2:
            raise InputError("should be one picture, with the shape (height, width)", key="image")
        number = np.array([NO_LABEL], np.int32) if label is None else numbers_of([label], self.classes)
        answers, _ = self.present(self.frames(np.asarray(image)[None]), np.zeros(1, np.int32), number)
        return labels_of(answers, self.classes)[0]

    def show(self, image: Any) -> Label | None:
        """Present one picture with no reinforcement. Unlike a test, it takes time and leaves an afterimage."""
        return self.teach(image, None)

    def wait(self, seconds: float) -> None:
        """Let time pass in the dark."""
        if not 0 <= checked_number(seconds, "seconds") <= MAX_WAIT_S:
            raise InputError(f"should be from 0 to {MAX_WAIT_S:g}, not {quoted(seconds)}", key="seconds")
        ticks = round(seconds / self.config.clock.tick_s)
        self._rest(ticks)
        self.time_us += ticks * self.config.clock.tick_us

    def _rest(self, ticks: int) -> None:
        """Let the parts feel this much time, before the clock shows it."""

    # Testing, which changes nothing and is safe from any thread

    def read(self, images: Any) -> Readout:
        frames = self.frames(images)
        self._warn_of_unscaled_rows(images)
        if not (self.classes and len(frames)):
            return Readout(np.full(len(frames), -1, np.int32), np.zeros((len(frames), len(self.classes))))
        return self._read(frames)

    def predict(self, images: Any) -> np.ndarray:
        """The label that the lamps show for each picture, or None."""
        return labels_of(self.read(images).answers, self.classes)

    def score(self, images: Any, labels: Any = None) -> float:
        """The share of pictures for which the lamps show the label."""
        frames, numbers, deck, _ = self.labelled(images, labels)
        if deck:
            images.warn_if_drawn_as(self._lesson_draw)
        return float(np.mean(self.read(frames).answers == numbers))

    @property
    def fingerprint(self) -> str:
        """A digest of the values, equal only for machines that learned exactly the same."""
        return hashlib.sha256(np.ascontiguousarray(self._all_values(), "<f8").tobytes()).hexdigest()[:16]

    def _all_values(self) -> np.ndarray:
        return self.values

    def snapshot(self, light: np.ndarray) -> Snapshot:
        """The machine as it answers one picture in a test. `light` has levels from 0 to 255."""
        frames = self.frames_of_light(light[None])
        readout = self.read(frames)
        answer = int(readout.answers[0])
        cells = self.retina(frames).reshape(-1, *self.config.photocells.shape)[-1]  # of a sequence, the last frame
        cells = cells / (1 if cells.dtype == bool else 255)
        return Snapshot(
            cells=cells,
            signals=cells,
            layers=self._layers(frames, readout) if self.classes else [],
            nets=readout.strengths[0],
            lamps=(np.arange(len(self.classes)) == answer).astype(int),
            answer=self.class_name(answer),
            time_s=self.time_s,
            faults=self.faults(),
        )

    def playback(self, light: np.ndarray, label: int, after: Self) -> Playback:
        """The presentation of one picture that leads from this machine to `after`. It changes neither."""
        unlabelled = np.full(1, NO_LABEL, np.int32)
        # Unlike a test, a presentation meets the afterimage, and a recurrent network's memory.
        [answer], _ = self.copy().present(self.frames_of_light(light[None]), np.zeros(1, np.int32), unlabelled)
        lamps = (np.arange(len(self.classes)) == answer).astype(int)
        at_read = replace(self.snapshot(light), answer=self.class_name(answer), lamps=lamps)
        return Playback(at_read, after.snapshot(light).layers, self.config.clock.ticks)

    def class_name(self, place: int) -> str | None:
        return name_of(self.classes[place]) if place >= 0 else None

    # Edits, which take effect between presentations

    def name_classes(self, classes: Iterable[Any]) -> None:
        """Fix the classes. If the machine had others, its weights are reset."""
        before = list(map(name_of, self.classes))
        named = sorted_classes(classes)
        self.config.check_classes(len(named))
        if set(before) == set(map(name_of, named)):
            self.classes = sorted(named, key=lambda label: before.index(name_of(label)))
            return
        self.classes = named
        self._use_classes(reset=bool(before))

    def reset(self, classes: Iterable[Any] | None = None) -> None:
        """Send the weights back to their start, forget the reading, and take new classes if given.

        The clock and all damage stay.
        """
        if classes is not None:
            self.name_classes(classes)
        self.reading = None
        self.notes = {key: note for key, note in self.notes.items() if key not in LESSON_NOTES}
        self._use_classes(reset=True)

    def set(self, changes: Mapping[str, Any]) -> None:
        """Change settings by their dotted keys. What has been learned stays, and so does all damage."""
        changes = checked_changes(changes, "changes")
        config = validate(self.config_type, overridden(Document(self.config.model_dump()), changes))
        for key in self.fixed_settings:
            if setting_at(self.config, key) != setting_at(config, key):
                raise InputError("this is part of how the machine is built, and cannot change in mid-run", key=key)
        seeds = derive_seeds(self.seed, config.seeds)
        self._reconfigure(config, seeds)
        self._reconfigure_retina(config, seeds)
        self.config = config
        self.seeds = seeds
        faults = self.faults()
        for part, mask in self._damage.items():  # in the order in which they were last broken
            if mask.size == faults[part].size and (mask & ~faults[part]).any():
                self._break(part, mask)

    def require_same_settings(self, source: "Learner[Any]", keys: Iterable[str]) -> None:
        """Refuse to take values from a machine that differs in any of these settings."""
        for key in keys:
            ours, theirs = setting_at(self.config, key), setting_at(source.config, key)
            if ours != theirs:
                name = {"units": "association.units", "unit_threshold": "association.threshold"}.get(key, key)
                raise InputError(f"the source has {name} {theirs}, and this machine {ours}; they should be the same")

    def _reconfigure_retina(self, config: C, seeds: Seeds) -> None:
        """As `_reconfigure`, for what lies in front of the parts."""

    def faults(self) -> dict[str, np.ndarray]:
        """For each part that `damage` can break, a flat mask of its broken members."""
        return {}

    def damage(self, part: str, share: float | None = None, indices: Sequence[int] | None = None) -> None:
        """Break a share of some part, or those at `indices`. A larger share includes every smaller one."""
        faults = self.faults()
        if part not in faults:
            raise InputError(f"this machine has no part {quoted(part)}{nearest(part, faults)}", key="part")
        mask = picked(faults[part].size, rng.key(self.seeds.of(part), "damage"), share, indices)
        self._break(part, mask)
        broken = self.faults()  # breaking one part can mend another, as a dead cell that is stuck on
        still = {name: old & broken[name] for name, old in self._damage.items() if old.size == broken[name].size}
        mask = mask | still.pop(part, False)
        self._damage = still | {part: mask}

    def _break(self, part: str, mask: np.ndarray) -> None:
        """Break the members of one of the parts that `faults` names."""

    # Copying and saving

    def copy(self) -> Self:
        """A machine that goes on exactly as this one would. A subclass copies any part that is not a bare array."""
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray | dict):
                setattr(twin, name, value.copy())
        twin.listeners = []
        return twin

    def save(self, path: str | Path) -> None:
        refuse_other_file(Path(path))
        with replacing(Path(path)) as file:
            self.write(file)

    def write(self, file: BinaryIO) -> None:
        header = {
            "version": __version__,
            "config": self.config.model_dump(mode="json"),
            "seed": self.seed,
            "classes": self.classes,
            "presentations": self.presentations,
            "time_us": self.time_us,
            "bookmark": self.bookmark,
            "reading": self.reading and self.reading.model_dump(mode="json"),
            "notes": self.notes,
        }
        attached = {f"attached.{name}": array for name, array in self.attachments.items()}
        write_archive(file, header, self.saved_arrays() | attached)

    def saved_arrays(self) -> dict[str, np.ndarray]:
        return self._arrays() | {f"damage.{part}": mask for part, mask in self._damage.items()}

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls.restore(Archive(path))

    @classmethod
    def restore(cls, saved: Archive) -> Self:
        learner = cls.__new__(cls)
        try:
            header = read_header(saved)
            learner._begin(validate(cls.config_type, Document(header.config)), header.seed, header.classes, saved)
        except InputError as error:
            raise InputError(error.cause, saved.path, key=error.key) from None
        learner.presentations = header.presentations
        learner.time_us = header.time_us
        learner.bookmark = header.bookmark
        learner.reading = header.reading
        learner.notes = header.notes
        learner.attachments = saved.under("attached.")
        damaged = [part for part in learner.faults() if part in saved.under("damage.")]
        learner._damage = {part: saved.take(f"damage.{part}", bool, (None,)) for part in damaged}
        return learner
