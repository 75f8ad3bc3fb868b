"""A machine's reading: how raw input becomes light.

It is decided once, from the first lesson, and is saved with the machine. Every later input goes through it.
This module holds only the decision. The `stimuli` package makes it and applies it.
"""

import logging
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from mark1.errors import InputError, quoted
from mark1.settings.document import plain_name
from mark1.settings.model import Model
from mark1.wording import counted, first_few

log = logging.getLogger("mark1.pictures")
"""Warns when input is altered before it is shown. Python prints these warnings by default."""

MAX_CROP = 10_000
MAX_FRAMES = 1_000  # in a strip, and again in a delay

_MAX_NAMED = 6  # columns in a sentence


def _crop(value: Any) -> Any:
    word = plain_name(value)
    if word in ("none", "off", "no", "false", "0"):
        return "none"
    if word in ("figure", "auto", "on", "yes", "true"):
        return "figure"
    if not (word.isdecimal() and len(word) < 10 and 0 < int(word) <= MAX_CROP):
        raise InputError(f"should be figure, none or a number of pixels up to {MAX_CROP:,}, not {quoted(value)}")
    return int(word)


Crop = Annotated[int | Literal["figure", "none"], BeforeValidator(_crop)]
Ink = Literal["auto", "dark", "light", "as_is"]
Offset = Annotated[float, Field(ge=-100, le=100)]
Side = Annotated[int, Field(ge=1)]

LESSON_NOTES = "blank_classes", "figure_traits"
"""The keys of a machine's `notes` that describe its first lesson. They are kept and forgotten with its reading."""


class Columns(Model):
    """The columns of a table, and which of them are used. Places count from 0."""

    headings: tuple[str, ...]
    """One for each column. All are empty if the table has no header."""
    inputs: tuple[int, ...] = Field(min_length=1)
    labels: tuple[int, ...] = ()
    """One column, several if the labels are one-hot, or none."""
    separator: str | None = None
    decimal_mark: Literal[".", ","] | None = None
    """None if the table's numbers did not show it."""

    @model_validator(mode="after")
    def _places_exist(self) -> Self:
        if not all(0 <= place < len(self.headings) for place in (*self.inputs, *self.labels)):
            raise InputError("a column is not in the table")
        return self

    @property
    def headed(self) -> bool:
        return any(self.headings)

    @property
    def unused(self) -> tuple[int, ...]:
        return tuple(sorted(set(range(len(self.headings))).difference(self.inputs, self.labels)))

    def name(self, place: int) -> str:
        """A column as a message calls it."""
        return quoted(self.headings[place]) if self.headings[place] else f"column {place + 1}"

    def listed(self, places: tuple[int, ...]) -> str:
        if len(places) > _MAX_NAMED and max(places) - min(places) == len(places) - 1:
            return f"{self.name(places[0])} to {self.name(places[-1])}"
        return first_few([self.name(place) for place in places], _MAX_NAMED)

    def __str__(self) -> str:
        parts = [f"inputs from {self.listed(self.inputs)}"]
        if self.labels:
            parts.append(f"labels from {self.listed(self.labels)}")
        if self.unused:
            parts.append(f"not used: {self.listed(self.unused)}")
        return "; ".join(parts)


class Scale(Model):
    """Which numbers stand for black and for white, and which of the two is ink."""

    black: float
    white: float
    dark_ink: bool = False

    @model_validator(mode="after")
    def _has_a_range(self) -> Self:
        if not self.black < self.white:
            raise InputError("black should be below white")
        return self

    def __str__(self) -> str:
        ink = "dark ink" if self.dark_ink else "light ink"
        return f"values from {self.black:g} to {self.white:g}, {ink}"


class Framing(Model):
    """How a photographed page is seen: what is ink, and which part fills the retina."""

    crop: Crop = "figure"
    ink: Ink = "auto"
    fill: float = Field(0.9, ge=0.01, le=100)
    """The share of the retina that a figure's longer side spans."""
    centre: Literal["mass", "box"] = "box"
    """Which centre of a figure goes to the retina's."""
    offset: tuple[Offset, Offset] = (0, 0)
    """How far below and to the right of there it goes, as shares of the retina."""
    deep_white: float | None = Field(None, gt=0)
    """The value of white in files with more than 8 bits, if it is not the largest that their type holds."""

    def __str__(self) -> str:
        ink = "grey levels as they are" if self.ink == "as_is" else "the ink found on each page"
        if isinstance(self.crop, int):
            return f"{ink}, the central {self.crop} pixels kept"
        if self.crop == "none" or self.ink == "as_is":
            return f"{ink}, the whole picture kept"
        return f"{ink}, its figure centred and scaled"


class Placement(Model):
    """How far the lesson's figures stray from their usual place, and how small they get, as shares of the side."""

    max_distance: float
    min_size: float


class Lens(Model):
    """The processing applied to every training picture. It is saved so that `classify` can repeat it."""

    blur: float = Field(0, ge=0, le=10)
    invert: bool = False
    frames: int | None = Field(None, ge=1, le=MAX_FRAMES)
    delay: int = Field(0, ge=0, le=MAX_FRAMES)


class PictureReading(Lens):
    kind: Literal["pictures"] = "pictures"
    size: tuple[Side, Side] | None = None
    """The size of the lesson's pictures. None if they were pages from a folder."""
    scale: Scale | None = None
    """None unless the lesson came as numbers."""
    columns: Columns | None = None
    transpose: bool = False
    mirror: bool = False
    crop: int | None = Field(None, ge=1, le=MAX_CROP)
    """The central square of a picture of that size which fills the retina."""
    threshold: int | None = Field(None, ge=0, le=254)
    plain_ground: bool = False
    """Whether every picture of the lesson had a border with little ink."""
    placement: Placement | None = None
    page: Framing = Field(default_factory=Framing)
    """For a picture file that is not like the lesson's in size, ground and placement."""

    def __str__(self) -> str:
        if not self.size:
            parts = [f"picture files, with {self.page}"]
            if self.page.deep_white:
                parts.append(f"white is {self.page.deep_white:g}")
        elif self.scale:
            parts = [f"{self.size[0]} x {self.size[1]} pictures, {self.scale}"]
        else:
            parts = ["pictures as they are drawn"]
        if self.transpose:
            parts.append("transposed")
        if self.mirror:
            parts.append("mirrored")
        if self.crop:
            parts.append(f"the central {self.crop} pixels kept")
        if self.threshold is not None:
            parts.append(f"ink is above {self.threshold} of 255")
        if self.columns:
            parts.append(str(self.columns))
        return "; ".join(parts)


class ColumnScale(Model):
    """A measurement's brightness, from 0 to 1, runs in straight lines between these points."""

    values: tuple[float, ...] = Field(min_length=1)
    levels: tuple[float, ...]

    @model_validator(mode="after")
    def _points_are_paired(self) -> Self:
        if len(self.values) != len(self.levels):
            raise InputError("a column's scale should have a level for each value")
        return self


class TableReading(Lens):
    kind: Literal["table"] = "table"
    scales: tuple[ColumnScale, ...] = Field(min_length=1)
    columns: Columns | None = None

    @model_validator(mode="after")
    def _a_scale_for_each_input(self) -> Self:
        if self.columns and len(self.columns.inputs) != len(self.scales):
            raise InputError("a table should have a scale for each column")
        return self

    def __str__(self) -> str:
        table = f"a table of {counted(len(self.scales), 'measurement')}, each scaled by its own column"
        return f"{table}; {self.columns}" if self.columns else table


class SoundReading(Lens):
    kind: Literal["sounds"] = "sounds"
    threshold: int | None = Field(None, ge=0, le=254)

    def __str__(self) -> str:
        return "recordings, as spectrograms"


Reading = PictureReading | TableReading | SoundReading
