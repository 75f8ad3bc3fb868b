"""From a set's description to the light on the retina: choose the cards, read them, pose them, and photograph them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import numpy as np

from mark1.compute import rng
from mark1.compute.resampling import Shape
from mark1.core.camera_frames import fingerprints_of
from mark1.core.input_reading import Lens, PictureReading, Reading, SoundReading, TableReading, log
from mark1.core.notebook_display import html_of
from mark1.errors import InputError, quoted
from mark1.hardware import lens
from mark1.hardware.camera import UPRIGHT, shoot
from mark1.stimuli.cards import Cards, blanks, require_room
from mark1.stimuli.generated.sequences import filmed, strip_shape
from mark1.stimuli.photos.figure_traits import MIN_SIDE, usual_traits
from mark1.stimuli.photos.framing import card_crop, cards_of_pages, thresholded
from mark1.stimuli.records import Records
from mark1.stimuli.scaling.fitting import Hints, are_pictures, read_records
from mark1.stimuli.scaling.pixels import MIN_PAGE_SIDE, size_of
from mark1.stimuli.scaling.placement import with_placement
from mark1.stimuli.sets import StimulusSet, View
from mark1.stimuli.subsets import chosen

Loader = Callable[[StimulusSet, Shape, int, Reading | None], Cards | Records]
"""Gives all that a set's source holds, as `StimulusSet.load` does."""


class Request(NamedTuple):
    """The arguments that a deck was made with."""

    spec: StimulusSet
    shape: Shape
    seed: int
    name: str
    lesson: Reading | None
    load: Loader


class Draw(NamedTuple):
    """What decided a deck's random cards, and which deck that was."""

    cause: str
    deck_id: UUID


@dataclass(frozen=True, eq=False, repr=False)
class Deck:
    """Stimuli as the retina gets them, with their labels and the reading that made them."""

    light: np.ndarray  # (n, rows, columns) of uint8, or (n, frames, rows, columns); bright is ink
    label_names: np.ndarray  # each label as text
    places: np.ndarray  # each picture's index in the source
    request: Request
    originals: np.ndarray  # the pictures before any views of them, or a table's rows before they became light
    recorded_reading: Reading | None = None
    passed_over: int = 0  # the number of unrelated files that were skipped
    files: tuple[str, ...] = ()  # of the source's cards, if it is a folder
    blank: tuple[str, ...] = ()  # the deck's files in which no figure was found

    def __len__(self) -> int:
        return len(self.light)

    def __repr__(self) -> str:
        return f"<Deck of {len(self):,} pictures in {len(np.unique(self.label_names)):,} classes>"

    def _repr_html_(self) -> str:
        return html_of(self, "deck_html")

    @cached_property
    def labels(self) -> np.ndarray:
        """Labels that were given from Python as numbers keep their type. All others are text."""
        given = self.request.spec.data.classes if self.request.spec.data else {}
        if not given:
            return self.label_names
        names, places = np.unique(self.label_names, return_inverse=True)
        if not given.keys() >= set(names):
            return self.label_names
        return np.array([given[name] for name in names])[places]

    def file(self, index: int) -> str:
        return self.files[self.places[index]] if self.files else ""

    @cached_property
    def reading(self) -> Reading:
        """How this deck's raw input became light. A machine keeps that of its first lesson."""
        spec = self.request.spec
        reading = self.recorded_reading or _generated_reading(spec, self.request.shape)
        return reading.model_copy(update={name: getattr(spec, name) for name in Lens.model_fields})

    @cached_property
    def lesson_notes(self) -> dict[str, Any]:
        """What a machine keeps beside the reading, so that `classify` can tell a blank or a misread picture."""
        notes: dict[str, Any] = {}
        if not isinstance(self.reading, PictureReading):
            return notes
        blank_classes = self._blank_classes()
        if blank_classes:
            notes["blank_classes"] = blank_classes
        if self.files and self.light.ndim == 3 and min(self.light.shape[1:]) >= MIN_SIDE:
            notes["figure_traits"] = usual_traits(~self.light if self.reading.invert else self.light, self.label_names)
        return notes

    def _blank_classes(self) -> list[str]:
        """The classes that have empty pictures on purpose. In a folder, one among others is taken for a mistake."""
        has_ink = np.resize(self.originals.any(axis=tuple(range(1, self.originals.ndim))), len(self))
        classes = set(self.label_names[~has_ink].tolist())
        if self.files:
            classes -= set(self.label_names[has_ink].tolist())
        return sorted(classes)

    @cached_property
    def groups(self) -> np.ndarray:
        """A number for each picture, which copies and views of one picture share."""
        return np.resize(fingerprints_of(self.originals), len(self))

    @cached_property
    def draw(self) -> Draw | None:
        """None unless the set is a `count` of cards. A shorter count draws the start of a longer one."""
        spec = self.request.spec
        if spec.count is None:
            return None
        return Draw(repr((self.request.seed, self.request.name, spec.model_copy(update={"count": None}))), uuid4())

    def warn_if_drawn_as(self, lesson: Draw | None) -> None:
        if lesson and self.draw and self.draw.cause == lesson.cause and self.draw.deck_id != lesson.deck_id:
            advice = "For new cards, give `make_deck` another `name` or `seed`."
            log.warning("This deck repeats the lesson's cards, so its score says nothing of new ones. %s", advice)

    def is_read_by(self, lesson: Reading | None, shape: Shape) -> bool:
        """Whether a machine with this reading and this retina would see the set as this deck has it."""
        if shape != self.request.shape:
            return False
        if not self.recorded_reading:
            return not isinstance(lesson, TableReading)
        return lesson == self.request.lesson or (self.request.lesson is None and lesson == self.reading)

    def read_by(self, lesson: Reading | None, shape: Shape) -> "Deck":
        """This deck, made again if a machine with this reading and this retina would see it differently."""
        if self.is_read_by(lesson or self.request.lesson, shape):
            return self
        return make_deck(*self.request._replace(lesson=lesson or self.request.lesson, shape=shape))


def make_deck(
    spec: StimulusSet,
    shape: Shape = (20, 20),
    seed: int = 1,
    name: str = "lesson",
    lesson: Reading | None = None,
    load: Loader = StimulusSet.load,
) -> Deck:
    """The set on a retina of this shape. All that is random in it follows from the seed and the set's name.

    Files are read as the `lesson` was, if that is given. Otherwise their reading is decided from this set.
    """
    if not isinstance(spec, StimulusSet):
        raise InputError(f"should be a StimulusSet, not a {type(spec).__name__}", key="spec")
    if np.shape(shape) != (2,) or not all(isinstance(side, Integral) and side > 0 for side in shape):
        raise InputError(f"should be the retina's (rows, columns), not {quoted(shape)}", key="shape")
    request = Request(spec, (shape[0], shape[1]), seed, name, lesson, load)
    key = rng.key(seed, "stimuli", name)
    source = load(spec, shape, rng.key(key, "source"), lesson)
    which = chosen(spec, source, rng.key(key, "choice"))
    strip = strip_shape(shape, spec.frames)
    views = spec.views or (View(),)
    require_room(len(which) * len(views), strip, "views" if spec.views else "count")
    if spec.delay:
        require_room(len(which) * len(views), ((spec.frames or 1) + spec.delay, *shape), "delay")
    labels = source.labels[which]
    if spec.random_labels:
        classes = np.unique(source.labels if "classes" in spec.source.asks else labels)
        labels = classes[rng.integer_below(rng.draws(rng.key(key, "labels"), len(labels)), len(classes))]

    cards, order = _read(spec, source, which, strip, lesson)
    poses = [_poses(spec, view, len(order), rng.key(key, "pose", number)) for number, view in enumerate(views)]
    camera = Lens.model_construct(blur=spec.blur, invert=spec.invert, frames=spec.frames, delay=spec.delay)
    light = photograph_cards(cards, shape, camera, order, poses)
    lens.speckle(light.reshape(-1, *shape), spec.speckle, rng.key(key, "speckle"))
    originals = cards.pictures if spec.source.recorded else light[: len(order)]
    if isinstance(source, Records) and isinstance(cards.reading, TableReading):  # close rows can give equal light
        originals = source.take(which).values.astype(float, copy=False)
    blank = tuple(cards.files[place] for place in which[blanks(cards.pictures)]) if cards.files else ()
    labels = np.tile(labels, len(views))
    places = np.tile(which, len(views))
    return Deck(light, labels, places, request, originals, cards.reading, cards.passed_over, cards.files, blank)


def _read(
    spec: StimulusSet, source: Cards | Records, which: np.ndarray, shape: Shape, lesson: Reading | None
) -> tuple[Cards, np.ndarray]:
    """The chosen pictures as cards, and the order in which to show those."""
    if isinstance(source, Records):
        return cards_of_records(source.take(which), spec.hints, shape, lesson), np.arange(len(which))
    if isinstance(lesson, TableReading):
        raise InputError(f"the machine learned from a table of measurements, and cannot read {quoted(spec.kind)}")
    cards = source
    order = which
    if len(which) < len(source.pictures):
        cards = source._replace(pictures=source.pictures[which])
        order = np.arange(len(which))
    if isinstance(cards.reading, PictureReading):  # a folder's pictures are cropped and thresholded as they are read
        return cards, order
    threshold = spec.threshold
    if isinstance(cards.reading, SoundReading):
        if threshold is None and isinstance(lesson, SoundReading):
            threshold = lesson.threshold
        cards = cards._replace(reading=SoundReading(threshold=threshold))
    crop = spec.crop if isinstance(spec.crop, int) else None
    return _cropped(cards._replace(pictures=thresholded(cards.pictures, threshold)), crop), order


def cards_of_records(records: Records, hints: Hints, shape: Shape, lesson: Reading | None) -> Cards:
    lesson_was_folder = isinstance(lesson, PictureReading) and not lesson.size
    if lesson_was_folder and not hints.describe_pictures and min(size_of(records)) >= MIN_PAGE_SIDE:
        assert isinstance(lesson, PictureReading)
        if are_pictures(records, hints, shape):
            return Cards(cards_of_pages(records, lesson, shape), records.labels, card_crop(shape), reading=lesson)
    pictures, reading = read_records(records, hints, shape, lesson)
    if isinstance(reading, TableReading):
        return Cards(pictures, records.labels, reading=reading)
    return _cropped(Cards(thresholded(pictures, reading.threshold), records.labels, reading=reading), reading.crop)


def _cropped(cards: Cards, crop: int | None) -> Cards:
    height, width = cards.pictures.shape[1:]
    if crop and crop > min(height, width):
        raise InputError(f"the pictures are only {height} x {width} pixels", key="crop")
    return cards._replace(crop=crop)


def photograph_cards(
    cards: Cards, shape: Shape, camera: Lens, order: np.ndarray | None = None, poses: list[np.ndarray] | None = None
) -> np.ndarray:
    """The light from the cards in `order`, once for each array of `poses`. By default each is shown once, upright."""
    order = np.arange(len(cards.pictures)) if order is None else order
    poses = poses or [np.array([UPRIGHT], float)]
    strip = strip_shape(shape, camera.frames)
    pictures = _rows_folded(cards.pictures, strip)
    light = np.empty((len(poses) * len(order), *strip), np.uint8)
    for view_poses, view_light in zip(poses, np.split(light, len(poses)), strict=True):
        shoot(pictures, order, view_poses, cards.crop, view_light)
    if camera.frames or camera.delay:
        light = filmed(light, camera.frames or 1, camera.delay)
    lens.blur(light.reshape(-1, *shape), camera.blur)
    if camera.invert:
        np.invert(light, out=light)
    return light


def _rows_folded(pictures: np.ndarray, shape: Shape) -> np.ndarray:
    """A single row with a value for each photocell fills the retina row by row."""
    height, width = pictures.shape[1:]
    cells = shape[0] * shape[1]
    if height == 1 and width == cells:
        return pictures.reshape(-1, *shape)
    if height == 1 < shape[0] and width > shape[1]:
        cause = f"a row of {width:,} values is not a square picture, and would be too thin a strip to see"
        raise InputError(f"{cause}; give pictures of rows and columns, or a value for each of the {cells:,} cells")
    return pictures


def _poses(spec: StimulusSet, view: View, count: int, key: int) -> np.ndarray:
    """A row of the camera's `Pose` for each picture: the view plus random jitter. With no jitter there is one row."""
    poses = np.array([[view.x, view.y, view.rotation, view.scale, view.skew]], float)
    spans = spec.shift, spec.shift, spec.rotation, spec.scale * view.scale, spec.skew
    if not any(spans):
        return poses
    uniform = rng.uniform(key, count * len(spans)).reshape(count, -1)
    moves = (2 * uniform - 1) * spans
    if spec.shift % 1 == 0:  # a whole-number shift moves x and y, the first two columns, by whole cells
        moves[:, :2] = np.floor(uniform[:, :2] * (2 * spec.shift + 1)) - spec.shift
    return poses + moves


def _generated_reading(spec: StimulusSet, shape: Shape) -> Reading:
    """Generated figures need no reading themselves. Theirs says how to frame a picture file to look like them."""
    if spec.synthetic_speech:
        return SoundReading(threshold=spec.threshold)
    cards = (spec.model_copy(update={"count": 20}) if spec.dots is not None else spec).load(shape)
    assert isinstance(cards, Cards)
    crop = spec.crop if isinstance(spec.crop, int) else None
    reading = PictureReading(size=cards.pictures.shape[1:], crop=crop, threshold=spec.threshold)
    return with_placement(reading, cards.pictures, place_matters=spec.source.whole or spec.crop == "none")
