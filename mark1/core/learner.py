"""What every machine behind the retina shares: classes, the clock, training, testing, settings and saving.

This is the one protocol through which scenarios, reports and the console reach a machine. A new kind of machine
subclasses `Learner` and fills in its abstract methods.
"""

import copy
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, BinaryIO, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from pydantic import Field

from mark1 import __version__
from mark1.compute import rng
from mark1.core.archive import Archive, write_archive
from mark1.core.faults import checked_number, picked
from mark1.core.frames import Frames, as_frames
from mark1.core.labels import Label, labels_of, name_of, numbers_of, sorted_classes
from mark1.core.reading import Reading
from mark1.core.seeds import Seeds, derive_seeds
from mark1.core.training import Bookmark, Training
from mark1.errors import InputError, nearest, quoted
from mark1.files.atomic import replacing
from mark1.hardware.config import MICRO, LearnerConfig
from mark1.hardware.photocells import Photocells, unpack
from mark1.settings.document import Document
from mark1.settings.layers import layered, overridden
from mark1.settings.model import Model, validate

C = TypeVar("C", bound=LearnerConfig)

NO_LABEL = -1  # show the picture, and reinforce nothing
MAX_WAIT_S = 1e10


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


class _Header(Model):
    """What a saved machine holds besides its arrays."""

    format: int
    version: str
    config: dict[str, Any]
    seed: int
    classes: list[Label]
    presentations: int
    time_us: int
    bookmark: Bookmark
    reading: Annotated[Reading, Field(discriminator="kind")] | None
    notes: dict[str, Any]


class Learner(ABC, Generic[C]):
    config_type: type[C]
    built_in: ClassVar[tuple[str, ...]] = ("learner", "photocells.rows", "photocells.columns", "photocells.grey")
    """Settings that cannot change once the machine is built."""
    min_block = 1
    """The fewest presentations that are worth making at once."""

    def __init__(
        self,
        config: str | Path | Mapping[str, Any] | LearnerConfig = "mark1",
        seed: int = 1,
        overrides: Mapping[str, Any] | None = None,
        classes: Iterable[Any] | None = None,
    ) -> None:
        """`config` is a bundled name, a YAML file or a mapping. `overrides` has dotted keys, and applies last."""
        if overrides or not isinstance(config, self.config_type):
            given = config.model_dump() if isinstance(config, LearnerConfig) else config
            config = validate(self.config_type, overridden(layered(Document(given)), overrides or {}))
        self._begin(config, seed, [] if classes is None else sorted_classes(classes), None)

    def _begin(self, config: C, seed: int, classes: list[Label], saved: Archive | None) -> None:
        self.config, self.seeds, self.seed = config, derive_seeds(seed, config.seeds), int(seed)
        if classes:
            config.check_classes(len(classes))
        self.classes = classes
        self.presentations = self.time_us = 0
        self.bookmark = Bookmark()
        self.reading: Reading | None = None
        """How raw input becomes light. The first deck that the machine learns from decides it."""
        self.notes: dict[str, Any] = {}
        """JSON that is saved with the machine, such as the names of its cards."""
        self.attachments: dict[str, np.ndarray] = {}
        """Arrays that are saved with the machine, such as a deck of cards."""
        self.taps: list[Callable[[Any, Frames, np.ndarray, np.ndarray], None]] = []
        """StoryResult of each block of presentations beforehand, with a copy of the machine, so they can change nothing."""
        self.photocells = Photocells(config, self.seeds, saved)
        self._build(saved)

    # What a kind of machine supplies

    @abstractmethod
    def _build(self, saved: Archive | None) -> None:
        """Make the parts, new or from saved arrays."""

    @abstractmethod
    def _serve(self, reset: bool) -> None:
        """Get ready for `self.classes`, from the starting values if `reset`."""

    @abstractmethod
    def _retune(self, config: C, seeds: Seeds) -> None:
        """Take on new settings, while `self.config` still holds the old. On an error, change nothing."""

    @abstractmethod
    def _arrays(self) -> dict[str, np.ndarray]:
        """All that `_build` needs to restore the parts."""

    @abstractmethod
    def _present(self, frames: Frames, order: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Do the work of `present`, and call `_pass_time`."""

    @abstractmethod
    def _read(self, frames: Frames) -> Readout:
        """Show each picture alone to a rested retina, and change nothing."""

    @property
    @abstractmethod
    def values(self) -> np.ndarray:
        """What has been learned."""

    # Training

    @property
    def time_s(self) -> float:
        """Time on the machine's own clock."""
        return self.time_us / MICRO

    def _pass_time(self, presentations: int, extra_pulses: int = 0) -> None:
        clock = self.config.clock
        self.presentations += presentations
        self.time_us += (presentations * sum(clock.ticks) + extra_pulses * clock.ticks[2]) * clock.tick_us

    def present(self, frames: Frames, order: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Show the pictures in `order`, and learn from `labels`: places of classes, or NO_LABEL. Both are int32.

        Returns each answer as it was before learning, and the pulses of reinforcement that followed it.
        """
        for tap in self.taps:
            tap(self.copy(), frames, order, labels)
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

    def _labelled(self, images: Any, labels: Any) -> tuple[Frames, Any, LabelledSet | None]:
        deck = self._as_deck(images)
        if deck:
            return self.frames_of_light(deck.light), deck.labels if labels is None else labels, deck
        if labels is None:
            raise InputError("give a label for each picture, or else a deck, which has its own", key="labels")
        return self.frames(images), labels, None

    def _new_training(self, training: Training, deck: LabelledSet | None) -> Training:
        """A chance for a kind of machine to put a training of its own in the place of the usual one."""
        return training

    def begin_training(
        self,
        images: Any,
        labels: Any = None,
        passes: int = 1,
        shuffle: bool = True,
        *,
        until_no_errors: bool = False,
        presentations: int | None = None,
    ) -> Training:
        """As `train`, but nothing happens until the `Training` is advanced."""
        frames, labels, deck = self._labelled(images, labels)
        for name, count in ("passes", passes), ("presentations", presentations or 0):
            if not isinstance(count, Integral) or count < 0:
                raise InputError(f"should be a whole number, 0 or more, not {quoted(count)}", key=name)
        classes = self.classes or sorted_classes(labels)
        numbers = paired(frames, labels, classes)
        if not self.photocells.responds_to(frames.brightest):
            raise InputError(
                f"the lesson lights no photocell: its brightest point is {frames.brightest} of 255; "
                "brighten the ink or lower photocells.threshold"
            )
        if not self.classes:
            self.name_classes(classes)
        total = int(passes * len(frames) if presentations is None else presentations)
        training = self._new_training(Training(self, frames, numbers, total, shuffle, until_no_errors), deck)
        if deck and not self.reading:
            self.reading = deck.reading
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
    ) -> Training:
        """Go on from the present dials, for some `passes` or a number of `presentations`.

        `images` may be a deck, which brings its own labels. The machine keeps the reading of its first deck.
        With `until_no_errors`, a pass in which every answer was right ends it sooner.
        """
        training = self.begin_training(
            images, labels, passes, shuffle, until_no_errors=until_no_errors, presentations=presentations
        )
        training.advance()
        return training

    def teach(self, image: Any, label: Label | None) -> Label | None:
        """Present one picture, reinforce toward `label`, and return what the machine said before."""
        if not self.classes:
            raise InputError("the machine has no classes yet; name them with `classes`")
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
        self.photocells.rest(ticks)
        self.time_us += ticks * self.config.clock.tick_us

    # Testing, which changes nothing

    def read(self, images: Any) -> Readout:
        frames = self.frames(images)
        if not (self.classes and len(frames)):
            return Readout(np.full(len(frames), -1, np.int32), np.zeros((len(frames), len(self.classes))))
        return self._read(frames)

    def predict(self, images: Any) -> np.ndarray:
        """The label that the lamps show for each picture, or None."""
        return labels_of(self.read(images).answers, self.classes)

    def score(self, images: Any, labels: Any = None) -> float:
        """The share of pictures for which the lamps show the label."""
        frames, labels, _ = self._labelled(images, labels)
        numbers = paired(frames, labels, self.classes or sorted_classes(labels))
        return float(np.mean(self.read(frames).answers == numbers))

    def retina(self, images: Any) -> np.ndarray:
        """(n, rows, columns): the S-units as booleans, or as levels from 0 to 255 on a grey retina."""
        frames, settings = self.frames(images), self.config.photocells
        seen = self.photocells.look(frames, frames.in_order(), settings.grey)
        cells = seen.levels[:, : settings.cells] if settings.grey else unpack(seen.lit, settings.cells)
        return cells.reshape(len(frames), *settings.shape)

    @property
    def fingerprint(self) -> str:
        """A digest of the values, equal only for machines that learned exactly the same."""
        return hashlib.sha256(np.ascontiguousarray(self._learned(), "<f8").tobytes()).hexdigest()[:16]

    @property
    def dials_at_stops(self) -> int | None:
        """None for a machine that has no end stops to reach."""
        return None

    def _learned(self) -> np.ndarray:
        return self.values

    # Edits, which take effect between presentations

    def name_classes(self, classes: Iterable[Any]) -> None:
        """Fix the classes. If the machine had others, its dials are reset."""
        before, after = self.classes, sorted_classes(classes)
        self.config.check_classes(len(after))
        self.classes = after
        self._serve(reset=bool(before) and list(map(name_of, before)) != list(map(name_of, after)))

    def reset(self, classes: Iterable[Any] | None = None) -> None:
        """Send the dials back to their start, forget the reading, and take new classes if given.

        The clock and all damage stay.
        """
        if classes is not None:
            self.name_classes(classes)
        self.reading = None
        self._serve(reset=True)

    def set(self, changes: Mapping[str, Any]) -> None:
        """Change settings by their dotted keys, and keep what has been learned."""
        config = self.changed(self.config, changes)
        seeds = derive_seeds(self.seed, config.seeds)
        self._retune(config, seeds)
        self.photocells.retune(config, seeds)
        self.config, self.seeds = config, seeds

    @classmethod
    def changed(cls, config: C, changes: Mapping[str, Any]) -> C:
        """The settings after `set`."""
        new = validate(cls.config_type, overridden(Document(config.model_dump()), changes))
        for key in cls.built_in:
            before, after = config, new
            for name in key.split("."):
                before, after = getattr(before, name), getattr(after, name)
            if before != after:
                raise InputError("this is part of how the machine is built, and cannot change in mid-run", key=key)
        return new

    def parts(self) -> dict[str, int]:
        """What `damage` can break, and how many there are of each."""
        return dict.fromkeys(("dead_cells", "stuck_cells"), self.config.photocells.cells)

    def damage(self, part: str, share: float | None = None, indices: Sequence[int] | None = None) -> None:
        """Break a share of some part, or those at `indices`. A larger share includes every smaller one."""
        parts = self.parts()
        if part not in parts:
            raise InputError(f"this machine has no part {quoted(part)}{nearest(part, parts)}", key="part")
        self._break(part, picked(parts[part], rng.key(self.seeds.of(part), "damage"), share, indices))

    def _break(self, part: str, mask: np.ndarray) -> None:
        self.photocells.damage(part, mask)

    # Keeping

    def copy(self) -> Self:
        """A machine that goes on exactly as this one would. Subclasses copy what they change in place."""
        twin = copy.copy(self)
        twin.photocells, twin.notes, twin.attachments = self.photocells.copy(), {**self.notes}, {**self.attachments}
        twin.taps = []
        return twin

    def save(self, path: str | Path) -> None:
        with replacing(Path(path)) as file:
            self.write(file)

    def write(self, file: BinaryIO) -> None:
        header = {
            "version": __version__,
            "config": self.config.model_dump(mode="json"),
            **{name: getattr(self, name) for name in ("seed", "classes", "presentations", "time_us", "bookmark")},
            "reading": self.reading and self.reading.model_dump(mode="json"),
            "notes": self.notes,
        }
        attached = {f"attached.{name}": array for name, array in self.attachments.items()}
        write_archive(file, header, {**self.photocells.arrays(), **self._arrays(), **attached})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls.restore(Archive(path))

    @classmethod
    def restore(cls, saved: Archive) -> Self:
        learner = cls.__new__(cls)
        try:
            header = validate(_Header, Document(saved.header))
            if not (0 <= header.bookmark.place < max(1, header.bookmark.size) and header.bookmark.passes < 2**62):
                raise InputError("damaged: its place in the lesson is impossible")
            if not (0 <= header.presentations < 2**62 and 0 <= header.time_us < 2**200):
                raise InputError("damaged: its clock is impossible")
            if len(set(map(str, header.classes))) < len(header.classes):
                raise InputError("damaged: its classes are repeated")
            config = validate(cls.config_type, Document(header.config))
            learner._begin(config, header.seed, header.classes, saved)
        except InputError as error:
            raise InputError(error.cause, saved.path, key=error.key) from None
        learner.presentations, learner.time_us, learner.bookmark = header.presentations, header.time_us, header.bookmark
        learner.reading = header.reading
        learner.notes = header.notes
        learner.attachments = {
            name.removeprefix("attached."): array
            for name, array in saved.arrays.items()
            if name.startswith("attached.")
        }
        return learner


def paired(frames: Frames, labels: Any, classes: Sequence[Label]) -> np.ndarray:
    """The place among the classes of each picture's label."""
    numbers = numbers_of(labels, classes)
    if len(numbers) != len(frames):
        raise InputError(f"there are {len(frames):,} pictures and {len(numbers):,} labels")
    if not len(frames):
        raise InputError("there are no pictures")
    return numbers
