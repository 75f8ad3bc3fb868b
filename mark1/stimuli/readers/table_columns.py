"""Which of a table's columns hold the labels, and which the inputs."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from mark1.core.input_reading import Columns, log
from mark1.errors import InputError, nearest, quoted
from mark1.settings.document import plain_name
from mark1.stimuli.readers.identifiers import MAX_GUESSED_CLASSES, Identifier, is_headed_as_id, is_square, judge_column
from mark1.stimuli.readers.table_cells import (
    CERTAIN_LABEL_HEADINGS,
    LABEL_HEADINGS,
    MISSING,
    POSSIBLE_LABEL_HEADINGS,
    SHORT_HEADER,
    TRUTH_VALUES,
    Grid,
)
from mark1.stimuli.scaling.pixels import MIN_PIXELS, has_pixel_headings, is_pixel_heading

COLUMN_NUMBER = re.compile(r"(?:column )?(\d{1,9})", re.IGNORECASE)

_OUTPUT_HEADINGS = ("y", "out", "output", "answer", "outcome", "result", "kind")
_NUMBER_WITH_UNIT = re.compile(r"[$€£¥<>~]? ?[-+]?\d[\d.,]* ?([^\W\d]{1,4}|[%$€£¥°]\w?)?|\([$€£¥]?\d[\d.,]*\)")
_GROUP_HEADINGS = "some columns have no heading; if this line heads groups of columns, remove it"
_MAX_LIKELY_CLASSES = 30  # enough for an alphabet
_MAX_NAMED_IN_MESSAGE = 5
_MIN_NUMBERS_AMONG_WORDS = 5


def choose_columns(
    grid: Grid, label_column: str | None, wanted: Sequence[str] | None, lesson: Columns | None, labelled: bool
) -> Columns:
    """`wanted` names the inputs. Otherwise they are those of the `lesson`, if this table can be matched to it."""
    table = _ColumnGuesser(grid)
    try:
        if table.width < 2 and (labelled or not lesson or len(lesson.inputs) > 1):
            raise InputError("expected a label and then numbers, set apart by commas, semicolons, tabs or spaces")
        labels: tuple[int, ...] = (table.find(label_column, "label_column"),) if label_column else ()
        matched = table.match(lesson, labels) if lesson and not wanted else None
        if wanted:
            inputs = table.in_order([table.find(name, "columns") for name in wanted], lesson)
            if not (labels or lesson):
                table.refuse_labels_among(inputs)
            labels = labels or table.labels_beside(inputs, lesson)
        elif matched:
            inputs, labels = matched
            if labelled and not labels:
                labels = table.labels_beside(inputs, lesson)
        else:
            if labelled:
                labels = labels or table.guess_labels(table.useful())
            inputs = table.inputs_beside(labels)
        if set(inputs) & set(labels):
            raise InputError("the labels' column cannot be an input too; leave it out of `columns`")
    except InputError as error:
        raise InputError(error.cause, line=error.line or (grid.header.line if grid.header else None)) from None
    return Columns(
        headings=tuple(table.headings),
        inputs=inputs,
        labels=labels,
        separator=grid.separator,
        decimal_mark=grid.decimal_mark,
    )


def has_unit(cell: str) -> bool:
    """Whether a cell is a number with a unit or a mark, as 14%, $5, 3 kg and an accountant's (5.00) are."""
    match = _NUMBER_WITH_UNIT.fullmatch(cell)
    return bool(match and (match[1] or cell[0] in "$€£¥<>~("))


def inputs_by_heading(lesson: Columns, headings: Sequence[str], measurements: Collection[int]) -> tuple[int, ...]:
    """Where a later table or DataFrame has the lesson's inputs. The lesson must have had all its `measurements`."""
    known = set(map(plain_name, lesson.headings))
    extra = [quoted(headings[place]) for place in sorted(measurements) if plain_name(headings[place]) not in known]
    try:
        inputs = _places_by_heading(lesson, lesson.inputs, headings)
    except InputError as error:
        if extra:  # a column may have been renamed
            raise InputError(f"{error.cause}; the lesson had no column {extra[0]}") from None
        raise
    if extra:
        raise InputError(f"the lesson had no column {extra[0]}; remove it")
    return inputs


def _places_by_heading(lesson: Columns, wanted: Sequence[int], headings: Sequence[str]) -> tuple[int, ...]:
    """The place among `headings` of each of the lesson's `wanted` columns."""
    theirs = _places_of_names(headings)
    ours = _places_of_names(lesson.headings)
    found = []
    for place in wanted:
        name = plain_name(lesson.headings[place])
        if name not in theirs:
            raise InputError(f"the lesson had the column {lesson.name(place)}, and this table has no such column")
        if len(theirs[name]) != len(ours[name]):
            counts = f"the lesson had {len(ours[name])} and this table has {len(theirs[name])}"
            raise InputError(f"the columns headed {lesson.name(place)} cannot be matched: {counts}")
        found.append(theirs[name][bisect_left(ours[name], place)])  # columns of one name are matched in order
    return tuple(found)


def _places_of_names(headings: Sequence[str]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for place, heading in enumerate(headings):
        places.setdefault(plain_name(heading), []).append(place)
    return places


class _ColumnGuesser:
    """What can be told about each column from its heading and its cells."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.rows, self.width = grid.values.shape
        self.headings = [cell.strip() for cell in grid.header.cells] if grid.header else [""] * self.width
        self.names = [plain_name(heading) for heading in self.headings]
        self._places: dict[str, list[int]] = {}  # of the columns with each name
        for place, name in enumerate(self.names):
            self._places.setdefault(name, []).append(place)
        self._stems = Counter(name.rstrip("0123456789") for name in self.names)
        self.is_text = np.isnan(grid.values).mean(axis=0) >= 0.5
        self._text_columns = int(self.is_text.sum())
        if grid.header and not self.names[-1]:
            has_gaps = "" in self.names[1:-2] and any(self.names[self.names.index("", 1) :])
            if not has_gaps and not any(self.names[-2:]):
                raise InputError(
                    "this row is too short for a header; if it is a title, remove it", line=grid.header.line
                )
            raise InputError(_GROUP_HEADINGS if has_gaps else SHORT_HEADER, line=grid.header.line)

    def name(self, place: int) -> str:
        return quoted(self.headings[place]) if self.headings[place] else f"column {place + 1}"

    def find(self, given: str, key: str) -> int:
        """The column with this heading, or with this number from 1. `column 3` is always a number."""
        places = self._places.get(plain_name(given), [])
        by_number = COLUMN_NUMBER.fullmatch(given)
        if by_number:
            place = int(by_number[1]) - 1
            is_in_table = 0 <= place < self.width
            if not places:
                if not is_in_table:
                    raise InputError(f"`{key}` should be from 1 to {self.width}, not {quoted(given)}")
                return place
            if given.isdecimal() and is_in_table and places[0] != place:
                cause = f"{quoted(given)} could be a column's number or its heading"
                raise InputError(f"{cause}; write 'column {place + 1}' or 'column {places[0] + 1}'")
        if not places:
            raise InputError(f"no column is headed {quoted(given)}{nearest(given, filter(None, self.headings))}")
        if len(places) > 1:
            raise InputError(f"two columns are headed {quoted(given)}; rename one")
        return places[0]

    @cached_property
    def _identifiers(self) -> list[Identifier]:
        return [judge_column(self.grid, place, is_text) for place, is_text in enumerate(self.is_text.tolist())]

    def useful(self) -> list[int]:
        """The columns that could be inputs or labels: all but ids, dates and row counters."""
        return [place for place, identifier in enumerate(self._identifiers) if identifier is not Identifier.CERTAIN]

    # The labels

    def labels_beside(self, inputs: tuple[int, ...], lesson: Columns | None) -> tuple[int, ...]:
        """The lesson's labels if this table has them, and never a column that the lesson left unused."""
        taken = set(inputs)
        if lesson and lesson.headed and self.grid.header:
            same = [self._places.get(plain_name(lesson.headings[place]), []) for place in lesson.labels]
            if same and all(len(places) == 1 and places[0] not in taken for places in same):
                return tuple(places[0] for places in same)
            known = {plain_name(heading) for heading in lesson.headings}
            taken.update(place for place, name in enumerate(self.names) if name in known)
        elif lesson and lesson.labels and (inputs, self.width) == (lesson.inputs, len(lesson.headings)):
            return lesson.labels
        return self.guess_labels([place for place in self.useful() if place not in taken])

    def refuse_labels_among(self, inputs: tuple[int, ...]) -> None:
        """`columns` is easily taken for a list of all the columns to use, with the labels among them."""
        try:
            labels = self.guess_labels(self.useful())
        except InputError:
            return
        if not set(labels) <= set(inputs):
            return
        if self.names[labels[0]] not in LABEL_HEADINGS:
            with suppress(InputError):
                self.labels_beside(inputs, None)
                return
        cause = f"`columns` lists only the inputs, and {self.name(labels[0])} seems to hold the labels"
        raise InputError(f"{cause}; leave it out, or give another column as `label_column`")

    def guess_labels(self, places: list[int]) -> tuple[int, ...]:
        """The only column that can be the labels. Where several could be, the user is asked."""
        if len(places) == 1 and self.grid.header:
            return (places[0],)
        certain, possible, outputs = (
            [place for place in places if self.names[place] in headings]
            for headings in (CERTAIN_LABEL_HEADINGS, POSSIBLE_LABEL_HEADINGS, self._output_headings())
        )
        if possible and not certain:
            return self._single_candidate(sorted([*possible, *filter(self._has_few_values, outputs)]))
        if certain or outputs:
            return self._single_candidate(certain or outputs)
        odd = self._headed_unlike_pixels(places)
        if odd:
            return odd if self._is_one_hot(odd) else self._single_candidate(self._likely_labels(odd) or list(odd))
        one_hot = self._one_hot_run(places)
        if one_hot and (self.grid.header or is_square(self.width - len(one_hot))):
            return one_hot
        likely = self._likely_labels([place for place in places if place not in one_hot])
        if likely and self.is_text[likely].all():
            return self._single_candidate(likely)
        if one_hot and not likely:
            return one_hot
        return self._single_candidate([*likely, *one_hot[:1]])

    def _single_candidate(self, places: list[int]) -> tuple[int, ...]:
        if not places:
            raise InputError("no column looks like the classes; give the labels' heading or number as `label_column`")
        if len(places) > 1:
            likeliest = [place for place in places if not self._has_many_numbers(place)]
            named = likeliest if len(likeliest) > 1 else places
            names = " or ".join(map(self.name, named[:_MAX_NAMED_IN_MESSAGE]))
            raise InputError(f"the labels could be in {names}; give their heading or number as `label_column`")
        return (places[0],)

    def _has_many_numbers(self, place: int) -> bool:
        """Such a column, as of ages, is more likely an input than the labels."""
        return not self.is_text[place] and len(np.unique(self.grid.values[:, place])) > _MAX_LIKELY_CLASSES

    def _output_headings(self) -> tuple[str, ...]:
        """Beside an `x`, a `y` may be a coordinate."""
        if "x" in self.names:
            return tuple(heading for heading in _OUTPUT_HEADINGS if heading != "y")
        return _OUTPUT_HEADINGS

    def _headed_unlike_pixels(self, places: Sequence[int]) -> tuple[int, ...]:
        """The columns that are not headed as pixels, if the rest make a picture."""
        odd = tuple(place for place in places if not is_pixel_heading(self.headings[place]))
        pixels = len(places) - len(odd)
        return odd if len(odd) < pixels and (is_square(pixels) or pixels >= MIN_PIXELS) else ()

    def _likely_labels(self, places: Sequence[int]) -> list[int]:
        if not places:
            return []
        ends = sorted({places[0], places[-1]})
        words = [place for place in places if self.is_text[place] and self._has_few_values(place)]
        if not self.grid.header:
            if not words:
                return self._likely_without_header(ends)
            # An end column of numbers is a rival if it is unlike most of the others, in having few values.
            sample = [place for place in places[:MAX_GUESSED_CLASSES] if not self.is_text[place]]
            few = [place for place in sample if self._has_few_values(place)]
            return sorted([*words, *(place for place in few if place in ends and 2 * len(few) < len(sample))])
        numbers = [place for place in places if not self.is_text[place] and self._has_few_values(place)]
        if len(words) == 1 and words[0] in ends:
            return sorted([*words, *(place for place in numbers if place in ends and not self._is_numbered(place))])
        return [place for place in sorted(words + numbers) if not self._is_numbered(place)] or numbers

    def _is_numbered(self, place: int) -> bool:
        """Whether a heading is one of a series, such as x1, x2 and x3."""
        stem = self.names[place].rstrip("0123456789")
        return stem != self.names[place] and self._stems[stem] > 1

    def _likely_without_header(self, ends: list[int]) -> list[int]:
        likely = [place for place in ends if self._has_few_values(place)]
        first = self.grid.values[:, 0]
        one_of_each = len(set(first.tolist())) == self.rows and (first % 1 == 0).all()
        if 0 in ends and one_of_each and (is_square(self.width - 1) or not likely) and self.rows <= 256:
            others = self.grid.values[:, 1:]
            could_be_pixels = ((others % 1 == 0) | (abs(others) <= 1)).all()
            return [0] if could_be_pixels else sorted({0, *likely})
        if len(likely) > 1 and is_square(self.width - 1):  # a picture's corner is mostly background
            background = np.median(self.grid.values[:100, 1:-1], axis=0)[[0, -1]]
            shares = [
                np.mean(self.grid.values[:, place] == each) for place, each in zip(likely, background, strict=True)
            ]
            return [place for place, share in zip(likely, shares, strict=True) if share < 0.8] or likely
        return likely

    def _has_few_values(self, place: int) -> bool:
        """Whether a column has a few values that each come several times, as classes do."""
        if self.is_text[place]:
            count = len(set(self.grid.text(place)))
            is_only_text = self._text_columns == 1 and self.rows <= MAX_GUESSED_CLASSES
            return 1 < count <= max(self.rows / 2, min(self.rows - 1, 10)) or is_only_text
        column = self.grid.values[:, place]
        column = column[~np.isnan(column)]
        count = len(np.unique(column))
        max_count = min(max(2, self.rows / 2), self.rows - 1, MAX_GUESSED_CLASSES)
        return bool((column % 1 == 0).all()) and 1 < count <= max_count

    def _is_one_hot(self, places: Sequence[int]) -> bool:
        return len(places) > 1 and bool(self.grid.one_hot_rows(places).all())

    def _one_hot_run(self, places: list[int]) -> tuple[int, ...]:
        """The last or the first columns, if each row has a single 1 among them, and they are not headed as inputs."""
        for order in places[::-1], places:
            block = self.grid.values[:, order[: MAX_GUESSED_CLASSES + 1]]
            totals = np.cumsum(block != 0, axis=1)
            lengths = (np.flatnonzero((totals == 1).all(axis=0)) + 1).tolist()
            lengths.sort(key=lambda length: not is_square(len(places) - length))  # a class may have no row
            run = tuple(sorted(order[: lengths[0]])) if lengths else ()
            stems = {re.split(r"[_0-9]", self.names[place])[0] for place in run}
            named_as_labels = not self.grid.header or stems <= {*LABEL_HEADINGS, *_OUTPUT_HEADINGS}
            if len(run) < len(places) and self._is_one_hot(run) and named_as_labels:
                return run
        return ()

    # The inputs

    def inputs_beside(self, labels: tuple[int, ...]) -> tuple[int, ...]:
        places = [place for place in self.useful() if place not in labels and not is_headed_as_id(self.headings[place])]
        numbering = [place for place in places if self._identifiers[place] is Identifier.LIKELY]
        if 0 < len(numbering) < len(places):
            if self.grid.header:
                names = ", ".join(map(self.name, numbering[:_MAX_NAMED_IN_MESSAGE]))
                finding = f"Not used, as it looks like row numbers or dates: {names}"
            else:
                finding = "With no header, column 1 looks like identifiers and is not used"
            log.warning("%s. To use it, give `columns`.", finding)
            places = sorted(set(places) - set(numbering))
        strays = set(self._headed_unlike_pixels(places))
        for place in sorted(strays):
            if not self.is_text[place] and (labels or self.names[place] not in LABEL_HEADINGS):
                raise InputError(f"the column {self.name(place)} is neither the label nor a pixel; remove it")
        places = [place for place in places if place not in strays and not self._is_remark(place)]
        if not places:
            raise InputError("there is no column of numbers beside the labels")
        return self.in_order(places, None)

    def in_order(self, places: list[int], lesson: Columns | None) -> tuple[int, ...]:
        """Inputs go in the lesson's order if they have its headings, pixels by number, and the rest as they stand."""
        names = [self.names[place] for place in places]
        lesson_names = [plain_name(lesson.headings[place]) for place in lesson.inputs] if lesson else []
        if len(set(names)) == len(names) and sorted(names) == sorted(lesson_names):
            by_name = dict(zip(names, places, strict=True))
            return tuple(by_name[name] for name in lesson_names)
        if all(re.fullmatch(r"\D+\d{1,9}", name) and is_pixel_heading(name) for name in names):
            return tuple(sorted(places, key=lambda place: int(re.sub(r"\D", "", self.names[place]))))
        return tuple(sorted(places))

    def _is_remark(self, place: int) -> bool:
        """Whether a column is text that was never meant as numbers. Other text is reported as a bad cell."""
        if not (self.is_text[place] and self.grid.header) or is_pixel_heading(self.headings[place]):
            return False
        cells = [cell.lower() for cell in self.grid.text(place) if cell and cell.lower() not in MISSING]
        meant_as_numbers = sum(cell in TRUTH_VALUES or bool(_NUMBER_WITH_UNIT.fullmatch(cell)) for cell in cells)
        words = {cell for cell in cells if not _NUMBER_WITH_UNIT.fullmatch(cell)}
        # One or two words among many numbers, such as `unknown`, stand for missing values.
        if len(words) <= 2 and len(set(cells) - words) >= _MIN_NUMBERS_AMONG_WORDS:
            return False
        return meant_as_numbers < len(cells) / 2 or not cells

    def match(self, lesson: Columns, labels: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
        """The lesson's inputs and labels in this table, by their headings or else by their places."""
        lesson_names = [plain_name(heading) for heading in lesson.headings]
        by_place = lesson_names == self.names or not (lesson.headed and self.grid.header)
        if by_place and self.width == len(lesson.inputs):
            if lesson_names == self.names and lesson.headed:
                return lesson.inputs, ()
            if self.grid.header:
                return self.inputs_beside(()), ()
            ranks = np.argsort(np.argsort(lesson.inputs))  # the columns are in the same order as in the lesson's file
            return tuple(ranks.tolist()), ()
        if by_place:
            same_layout = self.width == len(lesson_names) and labels in ((), lesson.labels)
            if same_layout and lesson_names != self.names:  # only one of the two has a header
                same_layout = not self.is_text[list(lesson.inputs)].any() and self._is_headed_for(lesson.labels)
            return (lesson.inputs, lesson.labels) if same_layout else None
        pixel_names = {name for name in self.names if is_pixel_heading(name)}
        if has_pixel_headings(lesson) and pixel_names != {lesson_names[place] for place in lesson.inputs}:
            return None  # the pictures have another size, or their pixels are named in another way
        if not labels and all(lesson_names[place] in self._places for place in lesson.labels):
            labels = _places_by_heading(lesson, lesson.labels, self.headings)
        measurements = {
            place
            for place in self.useful()
            if place not in labels and not self.is_text[place] and self.names[place] not in LABEL_HEADINGS
        }
        return inputs_by_heading(lesson, self.headings, measurements), labels

    def _is_headed_for(self, labels: tuple[int, ...]) -> bool:
        """Whether no heading says that the labels are somewhere else."""
        return all(place in labels for place, name in enumerate(self.names) if name in LABEL_HEADINGS)
