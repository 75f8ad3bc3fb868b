"""Deciding a reading from a lesson's numbers, and taking later numbers through it."""

from math import prod
from typing import Any, Literal, NamedTuple

import numpy as np

from mark1.compute.resampling import Shape
from mark1.core.input_reading import Ink, PictureReading, Reading, TableReading
from mark1.errors import InputError
from mark1.stimuli.records import Records
from mark1.stimuli.scaling import measurements, pixels
from mark1.stimuli.scaling.placement import with_placement

ReadAs = Literal["auto", "pictures", "table"]


class Hints(NamedTuple):
    """What the user has said about a set of numbers. It overrides both detection and the lesson's reading."""

    read_as: ReadAs = "auto"
    ink: Ink = "auto"
    full_scale: float | None = None
    transpose: bool | None = None
    mirror: bool | None = None
    crop: int | Literal["none"] | None = None
    threshold: int | None = None

    @property
    def describe_pictures(self) -> bool:
        return self._replace(read_as="auto") != Hints()


def read_records(
    records: Records, hints: Hints, shape: Shape, lesson: Reading | None
) -> tuple[np.ndarray, PictureReading | TableReading]:
    """The records as pictures of uint8, and the reading that made them: the lesson's, or else one decided now."""
    if isinstance(lesson, TableReading):
        if hints.describe_pictures or hints.read_as == "pictures":
            raise InputError("the machine learned from a table of measurements, so this set cannot be pictures")
        return measurements.bars(lesson, records, shape), lesson
    if isinstance(lesson, PictureReading) and _has_size_of(lesson, records, hints):
        later = _with_hints(lesson, records, hints)
        pictures = pixels.pictures_of(later, records)
        if hints.ink == "auto":
            pixels.warn_of_other_ground(later, pictures, records.origin)
        return pictures, later
    if not are_pictures(records, hints, shape):
        if lesson and not _fills_retina(records, shape):
            raise InputError("the machine learned from pictures, and these rows are not pictures like them")
        if not lesson:
            table = measurements.fit_table(records)
            return measurements.bars(table, records, shape), table
    reading = _fit_pictures(records, hints)
    pictures = pixels.pictures_of(reading, records)
    reading = with_placement(reading, pictures, place_matters=hints.crop == "none")
    if hints.ink == "as_is":
        page = reading.page.model_copy(update={"ink": "as_is", "crop": "none"})
        reading = reading.model_copy(update={"page": page, "plain_ground": False, "placement": None})
    return pictures, reading


def are_pictures(records: Records, hints: Hints, shape: Shape | None = None) -> bool:
    """Whether a lesson's rows are pictures, or else measurements."""
    if hints.read_as != "auto":
        return hints.read_as == "pictures"
    if hints.describe_pictures or pixels.looks_like_pictures(records):
        return True
    if not (shape and _fills_retina(records, shape)) or records.values.min() < 0:
        return False
    peak = records.values.max()  # a brightness for each photocell, on one of the usual scales, needs no scaling
    return bool(peak <= 1 or peak == 255)


def _fills_retina(records: Records, shape: Shape) -> bool:
    return records.values[0].size == prod(shape)


def _has_size_of(lesson: PictureReading, records: Records, hints: Hints) -> bool:
    """Whether these numbers are of the lesson's kind. A set of another size has a scale of its own."""
    if not (lesson.size and lesson.scale):
        return False
    if records.values.ndim == 2:
        return records.values.shape[1] == prod(lesson.size)
    transposed = lesson.transpose if hints.transpose is None else hints.transpose
    return pixels.size_of(records) == (lesson.size[::-1] if transposed else lesson.size)


def _fit_pictures(records: Records, hints: Hints) -> PictureReading:
    size = pixels.size_of(records)
    return PictureReading(
        size=size[::-1] if hints.transpose else size,
        scale=pixels.fit_scale(records, size, hints.ink, hints.full_scale),
        columns=records.columns,
        transpose=bool(hints.transpose),
        mirror=bool(hints.mirror),
        crop=None if hints.crop == "none" else hints.crop,
        threshold=hints.threshold,
    )


def _with_hints(lesson: PictureReading, records: Records, hints: Hints) -> PictureReading:
    assert lesson.scale
    scale = lesson.scale
    if records.white:
        scale = scale.model_copy(update={"black": 0, "white": records.white, "dark_ink": False})
    if hints.full_scale:
        scale = scale.model_copy(update={"white": hints.full_scale})
    if hints.ink != "auto":
        scale = scale.model_copy(update={"dark_ink": hints.ink == "dark"})
    changes: dict[str, Any] = {"scale": scale}
    for name in "transpose", "mirror", "crop", "threshold":
        given = getattr(hints, name)
        if given is not None:
            changes[name] = None if given == "none" else given
    if records.white:
        changes |= {"transpose": bool(hints.transpose), "mirror": bool(hints.mirror)}
    return lesson.model_copy(update=changes)
