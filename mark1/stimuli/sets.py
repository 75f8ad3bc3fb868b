"""One named set of stimuli, as a scenario describes it."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_validator

from mark1.compute.resampling import Shape
from mark1.core.input_reading import MAX_FRAMES, Crop, Ink, Reading
from mark1.core.labels import name_of
from mark1.core.notebook_display import html_of
from mark1.core.registry import SOURCES
from mark1.errors import InputError, nearest, quoted
from mark1.settings.document import plain_name
from mark1.settings.model import FilePath, Model, as_list, comma_separated, setting
from mark1.stimuli.audio import spectrograms, speech
from mark1.stimuli.cards import MAX_STIMULI, Cards
from mark1.stimuli.generated import figures, puzzles, sequences, typed
from mark1.stimuli.generated.bitmap import text_to_picture
from mark1.stimuli.generated.typefaces import TYPEFACES
from mark1.stimuli.readers import array_files, folders, table_file
from mark1.stimuli.readers.given_arrays import given_arrays, records_of
from mark1.stimuli.records import Records
from mark1.stimuli.scaling.fitting import Hints, ReadAs
from mark1.stimuli.source import Source, registered_cards

MAX_VIEWS = 1_000
MAX_GRID = 32  # squares on a side


def _one_or_more_of(choices: Iterable[str]) -> BeforeValidator:
    """Takes one of these names, a list of them, or `all`."""
    names = tuple(choices)

    def chosen(value: Any) -> Any:
        given = [plain_name(name) for name in comma_separated(value)]
        if given in (["all"], ["true"], ["yes"]):
            return names
        for name in given:
            if name not in names:
                raise InputError(f"{quoted(name)} is not a choice{nearest(name, names)}")
        return given

    return BeforeValidator(chosen)


def _grid(value: Any) -> Any:
    """Parse a grid's size, such as `3x3`. A single number is one row."""
    sides = re.split("[xX×,]", str(value)) if isinstance(value, str | int) else value
    return [1, *sides] if isinstance(sides, list | tuple) and len(sides) == 1 else sides


def _checked_bitmap(text: str) -> str:
    text_to_picture(text)
    return text


def _views_from_count(value: Any) -> Any:
    if not (isinstance(value, str | int) and re.fullmatch(r"[0-9]{1,9}", str(value))):
        return value
    return [{}] * min(int(value), MAX_VIEWS + 1)


NonEmpty = Field(min_length=1)
Names = Annotated[tuple[Annotated[str, AfterValidator(name_of)], ...], BeforeValidator(comma_separated), NonEmpty]
Characters = Annotated[str, BeforeValidator(lambda value: "".join(map(str, value)) if type(value) is list else value)]
Side = Annotated[int, Field(ge=1, le=MAX_GRID)]
Grid = Annotated[tuple[Side, Side], BeforeValidator(_grid)]
Bitmaps = Annotated[tuple[Annotated[str, AfterValidator(_checked_bitmap)], ...], BeforeValidator(as_list), NonEmpty]
Rows = Annotated[tuple[Annotated[tuple[float, ...], BeforeValidator(comma_separated), NonEmpty], ...], NonEmpty]
Shapes = Annotated[Names, _one_or_more_of(figures.SHAPES)]
Sides = Annotated[Names, _one_or_more_of(figures.SIDES)]
Typefaces = Annotated[Names, _one_or_more_of(TYPEFACES)]
Spoken = Annotated[Names, _one_or_more_of(name.lower() for name in speech.NAMES)]
Digits = Annotated[Names, _one_or_more_of("0123456789")]
Arrays = Annotated[
    Any,
    AfterValidator(lambda pair: pair and given_arrays(pair)),
    PlainSerializer(lambda arrays: arrays and str(arrays)),
]


class View(Model):
    """A fixed pose."""

    x: float = setting(0, "Shift to the right", "cells", ge=-1000, le=1000)
    y: float = setting(0, "Shift down", "cells", ge=-1000, le=1000)
    rotation: float = setting(0, "Turn, clockwise", "degrees", ge=-360, le=360)
    scale: float = setting(1, "Magnification", ge=0.05, le=20)
    skew: float = setting(0, "Lean of the uprights to the right", "degrees", ge=-40, le=40)


class Split(Model):
    """One of two parts that each class is cut into."""

    part: Literal["lesson", "exam"] = setting(..., "Which part this set is")
    exam_share: float = setting(0.25, "How much of each class is kept for the exam", "share", gt=0, lt=1)
    seed: int = setting(1, "Picks the exam's pictures, whatever the scenario's seed")

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        return {"part": data} if isinstance(data, str) else data


def _joined(outputs: Any) -> Any:
    """A truth table's outputs may be a list."""
    return "".join(map(str, outputs)) if isinstance(outputs, list | tuple) else outputs


Outputs = Annotated[str, BeforeValidator(_joined)]


class StimulusSet(Model):
    """One source of pictures, which of them to take, and how the camera sees them."""

    letters: Annotated[Characters | None, Source(figures.letters)] = setting(None, "Such as EX, A-F, 0-9 or all")
    text: Annotated[str | None, Source(figures.text)] = setting(None, "A line of text, shown letter by letter")
    sums: Annotated[int | None, Source(figures.sums)] = setting(
        None, "Every sum from 0+0 up to this digit twice, as a picture whose class is the total", ge=1, le=9
    )
    shapes: Annotated[Shapes | None, Source(figures.shapes)] = setting(None, f"Any of {', '.join(figures.SHAPES)}")
    sides: Annotated[Sides | None, Source(figures.sides, whole=True)] = setting(
        None, f"Cards with a mark somewhere in one half: any of {', '.join(figures.SIDES)}"
    )
    dots: Annotated[float | None, Source(figures.dots, whole=True)] = setting(
        None, "Random patterns that light this much of the retina", "share", ge=0, le=1
    )
    parity: Annotated[Grid | None, Source(puzzles.parity)] = setting(
        None, "Patterns on a grid, such as 4 or 3x3, with an even or odd number of squares lit"
    )
    symmetry: Annotated[Grid | None, Source(puzzles.symmetry)] = setting(
        None, "Patterns on a grid, such as 6 or 4x4, that are symmetric or asymmetric from left to right"
    )
    connectedness: Annotated[int | None, Source(puzzles.connectedness, whole=True)] = setting(
        None, "The length of Minsky and Papert's four figures, two connected and two disconnected", "cells", ge=3
    )
    xor_stream: Annotated[int | None, Source(sequences.xor_stream, whole=True)] = setting(
        None, "This many bits, of which every third is the XOR of the two before, each labelled with the next", ge=3,
        le=MAX_STIMULI,
    )  # fmt: skip
    synthetic_speech: Annotated[Spoken | None, Source(speech.synthetic_speech, whole=True)] = setting(
        None, f"Spectrograms of letters spoken by a synthesiser: any of {', '.join(speech.NAMES)}"
    )
    bitmaps: Annotated[dict[str, Bitmaps] | None, Source(typed.bitmaps)] = setting(
        None, "For each class, one or more pictures as blocks of # and .", min_length=1
    )
    truth_table: Annotated[Outputs | Annotated[dict[str, str], NonEmpty] | None, Source(typed.truth_table)] = setting(
        None, f"One of {', '.join(typed.GATES)}; the outputs, such as 0110; or `inputs: output` pairs"
    )
    numbers: Annotated[dict[str, Rows] | None, Source(typed.numbers)] = setting(
        None, "For each class, rows of brightnesses from 0 to 1", min_length=1
    )
    digits: Annotated[Digits | None, Source(array_files.digits, recorded=True, numbers=True)] = setting(
        None, "The handwritten 8 x 8 digits that scikit-learn ships: a list of them, or all"
    )
    idx: Annotated[FilePath | None, Source(array_files.idx, recorded=True, numbers=True)] = setting(
        None, "An IDX file, plain or gzipped"
    )
    npy: Annotated[FilePath | None, Source(array_files.npy, recorded=True, numbers=True)] = setting(
        None, "A NumPy array of pictures or measurements"
    )
    npz: Annotated[FilePath | None, Source(array_files.npz, recorded=True, numbers=True)] = setting(
        None, "A NumPy archive of pictures and labels"
    )
    csv: Annotated[FilePath | None, Source(table_file.csv, recorded=True, numbers=True)] = setting(
        None, "A table, such as CSV, with a row for each picture or set of measurements"
    )
    folder: Annotated[FilePath | None, Source(folders.folder, recorded=True)] = setting(
        None, "A folder with a subfolder of pictures for each class"
    )
    sounds: Annotated[FilePath | None, Source(spectrograms.sounds, recorded=True, whole=True)] = setting(
        None, "A folder with a subfolder of WAV files for each class, shown as spectrograms"
    )
    data: Annotated[Arrays | None, Source(records_of, recorded=True, numbers=True)] = setting(
        None, "From Python only: a tuple of pictures or measurements, and their labels"
    )
    registered: Annotated[dict[str, Any] | None, Source(registered_cards)] = setting(
        None, "A source that Python code has registered, and its value. Its name may also be written as a key here",
        min_length=1, max_length=1,
    )  # fmt: skip

    typeface: Typefaces = setting(("block",), f"Any of {', '.join(TYPEFACES)}")
    size: float | None = setting(
        None, "A figure's height over the retina's shorter side: 0.7, or 0.3 for a side's mark", "share", ge=0.05, le=1
    )
    outline: bool = setting(False, "Draw shapes as outlines")
    overlap: float | None = setting(
        None, "Deal dots in pairs, of which the second keeps this much of the first's lit cells", "share", ge=0, le=1
    )
    labels: FilePath | None = setting(None, "The file of classes that goes with an IDX or .npy file")
    arrays: tuple[str, str] | None = setting(None, "The names of the pictures and the labels in an .npz file")
    label_column: str | None = setting(None, "The heading of a table's labels, or their column's number from 1")
    columns: Names | None = setting(None, "The headings or numbers of a table's inputs, if not all the other numbers")
    read_as: ReadAs = setting("auto", "Whether flat rows are pictures, or a table of measurements")
    full_scale: float | None = setting(None, "The number that stands for full brightness", gt=0)
    transpose: bool | None = setting(None, "Exchange the rows and columns of each picture, as EMNIST needs")
    mirror: bool | None = setting(None, "Exchange left and right, after that")
    ink: Ink = setting(
        "auto", "Whether the figures in files are dark or light; auto finds out, and as_is takes the grey levels"
    )

    classes: Names | None = setting(None, "Take only these classes; for dots, their names or how many")
    split: Split | None = setting(None, "Take the lesson or the exam part of each class")
    count: int | None = setting(None, "How many pictures, from each class in turn", ge=1, le=MAX_STIMULI)
    random_labels: bool = setting(False, "Give each picture a class by chance")

    crop: Crop | None = setting(
        None, "What fills the retina: a central square of this many pixels, the figure (a folder's default), or none"
    )
    threshold: int | None = setting(None, "Make pixels above this level full ink, and the rest none", ge=0, le=254)
    views: Annotated[tuple[View, ...], BeforeValidator(_views_from_count)] = setting(
        (), "Fixed poses, in each of which every picture is shown; or a number of upright ones", max_length=MAX_VIEWS
    )
    shift: float = setting(0, "The most that a picture is moved each way, at random", "cells", ge=0, le=1000)
    rotation: float = setting(0, "The most that it is turned each way", "degrees", ge=0, le=180)
    scale: float = setting(0, "The most that it is enlarged or shrunk: 0.2 is 80% to 120%", "share", ge=0, le=0.9)
    skew: float = setting(0, "The most that it leans each way", "degrees", ge=0, le=40)
    blur: float = setting(0, "The standard deviation of the lens's blur", "cells", ge=0, le=10)
    invert: bool = setting(False, "Show the negative")
    speckle: float = setting(0, "The chance that a cell sees the opposite brightness", "share", ge=0, le=1)

    frames: int | None = setting(
        None, "Make each picture a sequence, by cutting it into this many frames from left to right", ge=1,
        le=MAX_FRAMES,
    )  # fmt: skip
    delay: int = setting(0, "Make it a sequence that ends in this many dark frames", ge=0, le=MAX_FRAMES)

    def __repr__(self) -> str:
        given = (f"{name}={quoted(value)}" for name, value in self if name in self.model_fields_set)
        return f"StimulusSet({', '.join(given)})"

    def _repr_html_(self) -> str:
        return html_of(self, "set_html")

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        if isinstance(data, tuple):
            return {"data": data}
        if not isinstance(data, Mapping):
            return data
        own = {key: value for key, value in data.items() if plain_name(key) not in cls.model_fields and key in SOURCES}
        if not own:
            return data
        return {key: value for key, value in data.items() if key not in own} | {"registered": own}

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        sources = _sources()
        given = [name for name in sources if getattr(self, name) is not None]
        if not given:
            raise InputError(
                f"a set needs one of {', '.join(name for name in sources if name not in ('data', 'registered'))}"
            )
        if len(given) > 1:
            raise InputError(f"a set has one source, and this one has `{given[0]}` already", key=given[1])
        for name in sorted(self.model_fields_set - {"classes", "count", "crop", "threshold", *self.source.keys}):
            accepted_by = [kind for kind, source in sources.items() if name in source.keys]
            if accepted_by and getattr(self, name) != type(self).model_fields[name].default:
                raise InputError(f"this applies to {', '.join(accepted_by)}, not to {self.kind}", key=name)
        if self.xor_stream and (self.count or self.split or self.classes):
            raise InputError("a stream is shown whole and in order, with no count, split or classes", key="xor_stream")
        if self.read_as == "table" and self.hints.describe_pictures:
            raise InputError("a table has no ink, full_scale, transpose, mirror, crop or threshold", key="read_as")
        if self.crop == "figure" and "crop" not in self.source.asks:
            raise InputError(f"only a folder's pictures can be cropped to the figure, not {self.kind}", key="crop")
        if isinstance(self.crop, int) and not (self.source.recorded or self.bitmaps):
            raise InputError(f"this applies to recorded pictures and bitmaps, not to {self.kind}", key="crop")
        return self

    @property
    def kind(self) -> str:
        """The source's key, such as `letters`."""
        return next(name for name in _sources() if getattr(self, name) is not None)

    @property
    def source(self) -> Source:
        return _sources()[self.kind]

    @property
    def steady(self) -> bool:
        """Whether the deck is the same for every seed."""
        sampled = self.count and not self.source.recorded
        uses_seed = "seed" in self.source.asks or sampled or self.random_labels
        return not (uses_seed or self.shift or self.rotation or self.scale or self.skew or self.speckle)

    @property
    def hints(self) -> Hints:
        return Hints(*(getattr(self, name) for name in Hints._fields))

    def arguments(self, shape: Shape, seed: int, lesson: Reading | None) -> dict[str, Any]:
        """What the source's function is given, beside the value of its own key."""
        known: dict[str, Any] = {"shape": sequences.strip_shape(shape, self.frames), "seed": seed, "lesson": lesson}
        known["lesson_columns"] = getattr(lesson, "columns", None)
        return {name: known[name] if name in known else getattr(self, name) for name in self.source.asks}

    def load(self, shape: Shape, seed: int = 0, lesson: Reading | None = None) -> Cards | Records:
        """Everything that the source holds."""
        try:
            return self.source.make(getattr(self, self.kind), **self.arguments(shape, seed, lesson))
        except InputError as error:
            error.key = error.key or ("" if error.file else self.kind)
            raise


SOURCES.reserved |= set(StimulusSet.model_fields)


@cache
def _sources() -> dict[str, Source]:
    fields = StimulusSet.model_fields.items()
    return {name: mark for name, field in fields for mark in field.metadata if isinstance(mark, Source)}


def refuse_overlap(sets: Mapping[str, StimulusSet]) -> None:
    """Refuse a lesson and an exam that cut one source in different ways, since they would share pictures."""
    splits = {name: spec.split for name, spec in sets.items() if spec.split}
    for (first, lesson), (second, exam) in permutations(splits.items(), 2):
        paired = (lesson.part, exam.part) == ("lesson", "exam") and _share_a_source(sets[first], sets[second])
        if paired and (lesson.seed != exam.seed or lesson.exam_share < exam.exam_share):
            cause = f"this would share pictures with {quoted(first)}; give both the same `exam_share` and `seed`"
            raise InputError(cause, key=f"{second}.split")


def _share_a_source(first: StimulusSet, second: StimulusSet) -> bool:
    if first.kind != second.kind or first.arrays != second.arrays:
        return False
    one, other = getattr(first, first.kind), getattr(second, second.kind)
    if isinstance(one, Path):
        return os.path.realpath(one) == os.path.realpath(other)
    if first.kind == "letters":
        return not set(figures.spelled_out(one)).isdisjoint(figures.spelled_out(other))
    if first.kind in ("text", "shapes", "sides", "digits", "synthetic_speech"):  # these list their classes
        return not set(one).isdisjoint(other)
    return str(one) == str(other)
