"""Turns a table's cells into labelled examples. Separators and quotes are handled in `files/csv_text.py`.

A table has a row for each picture, or for each set of measurements.
"""

import unicodedata
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np

from mark1.core.input_reading import Columns
from mark1.core.labels import name_of
from mark1.errors import InputError, quoted
from mark1.files.csv_text import read_table, whole_number
from mark1.files.limited import MB
from mark1.stimuli.cards import as_labels, require_room
from mark1.stimuli.readers.array_files import remembered
from mark1.stimuli.readers.table_cells import MISSING, TRUTH_VALUES, Grid, number, read_grid
from mark1.stimuli.readers.table_columns import COLUMN_NUMBER, choose_columns
from mark1.stimuli.records import Records, log

MAX_TABLE_BYTES = 250 * MB

_MAX_BAD_SHARE = 0.05  # of a column; with more bad cells than this, the column itself is in doubt
_FOOTERS = ("total", "totals", "grand total", "sum", "average", "mean")


def csv(
    path: Path, label_column: str | None, columns: tuple[str, ...] | None, lesson_columns: Columns | None
) -> Records:
    return _records(path, label_column, columns, lesson_columns, labelled=True)


def unlabelled_csv(path: Path, lesson_columns: Columns | None) -> Records:
    """The rows of a table that is to be classified. Its labels, if it has any, are left out."""
    return _records(path, None, None, lesson_columns, labelled=False)


@remembered(MAX_TABLE_BYTES)
def _records(
    path: Path, label_column: str | None, wanted: tuple[str, ...] | None, lesson: Columns | None, labelled: bool
) -> Records:
    named_columns = list(wanted or ())
    if label_column:
        named_columns.append(label_column)
    names_a_heading = any(not COLUMN_NUMBER.fullmatch(name) for name in named_columns)
    grid = _grid_after(lesson, path, True if names_a_heading else None)
    if lesson and not grid.header and _starts_with_headings_of(lesson, grid):
        grid = _grid_after(lesson, path, True)
    require_room(len(grid.values), ())
    columns = choose_columns(grid, label_column, wanted, lesson, labelled)
    _refuse_repeated_header(grid)
    labels = _labels(grid, columns, lesson) if labelled else np.full(len(grid.values), "")
    return Records(_inputs(grid, columns), labels, str(path), columns, grid.lines)


def _grid_after(lesson: Columns | None, path: Path, headed: bool | None) -> Grid:
    """A table keeps its own decimal mark if it shows one. Only otherwise does the lesson's matter."""
    if not (lesson and lesson.decimal_mark):
        return _grid(path, headed, None)
    with suppress(InputError):  # the lesson's mark may settle it
        grid = _grid(path, headed, None)
        if grid.decimal_mark:
            return grid
    return _grid(path, headed, lesson)


@remembered(MAX_TABLE_BYTES, files=1)
def _grid(path: Path, headed: bool | None, lesson: Columns | None) -> Grid:
    """A lesson and an exam that are cut from one file ask for it in different ways, and it is parsed once."""
    return read_grid(read_table(path, MAX_TABLE_BYTES), headed, lesson)


def _starts_with_headings_of(lesson: Columns, grid: Grid) -> bool:
    """Headings that are numbers, such as wavelengths, look like data unless the lesson is known to have had them."""
    headings = sorted(number(lesson.headings[place], grid.decimal_mark or ".") for place in lesson.inputs)
    first_row = grid.values[0]
    return len(headings) > 1 and sorted(first_row[~np.isnan(first_row)].tolist()) == headings


def _refuse_repeated_header(grid: Grid) -> None:
    if not grid.header or grid.header.cells[-1].strip() not in grid.text(len(grid.header.cells) - 1):
        return
    same = np.ones(len(grid.values), bool)
    for place, heading in enumerate(grid.header.cells[:5]):
        same &= np.array(grid.text(place), object) == heading.strip()
    if same.any():
        raise InputError("the header is repeated here; remove it", line=int(grid.lines[same.argmax()]))


def _inputs(grid: Grid, columns: Columns) -> np.ndarray:
    values = grid.values.take(columns.inputs, axis=1)
    for column in np.flatnonzero(np.isnan(values).any(axis=0)).tolist():
        cells = grid.text(columns.inputs[column])
        for row in np.flatnonzero(np.isnan(values[:, column])).tolist():
            if cells[row].lower() not in TRUTH_VALUES:
                problem = f"is {quoted(cells[row])}, which is not a number" if cells[row] else "is missing"
                cause = f"the value of {columns.name(columns.inputs[column])} {problem}"
                if np.isnan(values[:, column]).mean() > _MAX_BAD_SHARE:
                    cause += "; to leave that column out, list the others as `columns`"
                raise InputError(cause, line=int(grid.lines[row]))
            values[row, column] = TRUTH_VALUES[cells[row].lower()]
    return values


def _one_hot_names(columns: Columns) -> list[str]:
    """`class_cat` stands for the class `cat`. Columns that have no such names stand for 0, 1, 2 and so on."""
    names = [columns.headings[place].partition("_")[2] for place in columns.labels]
    return names if all(names) and len(set(names)) == len(names) else list(map(str, range(len(names))))


def _one_hot_labels(grid: Grid, columns: Columns, lesson: Columns | None) -> np.ndarray:
    is_one_hot = grid.one_hot_rows(columns.labels)
    if not is_one_hot.all():
        cause = f"this row should have a single 1 among {columns.listed(columns.labels)}, and 0 in the rest"
        raise InputError(cause, line=int(grid.lines[is_one_hot.argmin()]))
    names = _one_hot_names(columns)
    if lesson and columns.labels == lesson.labels and columns.headed != lesson.headed:  # matched by their places
        names = _one_hot_names(lesson)
    return as_labels(names)[grid.values[:, list(columns.labels)].argmax(axis=1)]


def _labels(grid: Grid, columns: Columns, lesson: Columns | None) -> np.ndarray:
    """The labels, with 3.0 as 3, unless they show that the table was misread."""
    if len(columns.labels) > 1:
        return _one_hot_labels(grid, columns, lesson)
    labels = [
        unicodedata.normalize("NFKC", cell) if cell.isdecimal() else cell for cell in grid.text(columns.labels[0])
    ]
    counts = Counter(labels)

    def refuse(label: str, cause: str) -> InputError:
        return InputError(cause, line=int(grid.lines[labels.index(label)]))

    if "" in counts:
        raise refuse("", "this row has no label")
    if labels[-1].lower().rstrip(":") in _FOOTERS and counts[labels[-1]] == 1:
        raise refuse(labels[-1], f"the last row, {quoted(labels[-1])}, is not an example; remove it")
    words = [name for name in counts if np.isnan(number(name))]
    singles = [name for name in counts if counts[name] == 1]
    all_are_missing = all(word.lower() in MISSING for word in words)
    is_one_typo = len(words) == 1 and singles == words
    if 0 < len(words) < len(counts) and (all_are_missing or is_one_typo):
        raise refuse(words[0], f"the label {quoted(words[0])} is missing or mistyped, as the others are numbers")
    spellings: dict[str, str] = {}
    for name, _ in counts.most_common():
        plain = unicodedata.normalize("NFKC", " ".join(name.split())).casefold().rstrip(".")
        usual = spellings.setdefault(plain, name)
        if len(plain) > 2 and name_of(usual) != name_of(name):  # short names, such as Aa and aa, may differ on purpose
            raise refuse(name, f"the label {quoted(name)} looks like {quoted(usual)}; spell each class one way")
    if words:
        return as_labels(labels)
    wholes = {name: whole_number(name) for name in counts}
    are_many = len(counts) > max(20, len(labels) / 2)
    if None not in wholes.values():
        if are_many and not lesson and len(counts) < len(labels):
            log.warning(
                "The labels in %s look like measurements. Each value becomes a class of its own.",
                columns.name(columns.labels[0]),
            )
        return as_labels(name if name.lstrip("+-").isdecimal() else str(wholes[name]) for name in labels)
    if are_many:
        cause = f"the labels in {columns.name(columns.labels[0])} are measurements, and a perceptron learns classes"
        raise InputError(f"{cause}; give the classes' column as `label_column`")
    return as_labels(labels)
