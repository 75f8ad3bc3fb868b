"""Turns a table's cells into labelled examples. Separators and quotes are handled in `files/csv_text.py`.

A table has a row for each picture, or for each set of measurements.
"""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path

import numpy as np

from mark1.core.input_reading import Columns, log
from mark1.core.labels import name_of
from mark1.errors import InputError, quoted
from mark1.files.csv_text import read_table, whole_number
from mark1.files.size_limits import MB
from mark1.settings.document import plain_name
from mark1.stimuli.cards import as_labels, require_room
from mark1.stimuli.readers.array_files import remembered
from mark1.stimuli.readers.identifiers import counts_up
from mark1.stimuli.readers.table_cells import (
    LABEL_HEADINGS,
    MISSING,
    TRUTH_VALUES,
    Grid,
    UnclearHeaderError,
    number,
    read_grid,
    refuse_short_header,
)
from mark1.stimuli.readers.table_columns import COLUMN_NUMBER, choose_columns, has_unit
from mark1.stimuli.records import Records
from mark1.stimuli.scaling.pixels import has_pixel_headings

MAX_TABLE_BYTES = 250 * MB

_MAX_BAD_SHARE = 0.05  # of a column; with more bad cells than this, the column itself is in doubt
_ADVICE_ON_WORDS = "; to use a column of words, give each word its own column of 0 and 1"
_ADVICE_ON_LEAVING_OUT = "; to leave that column out, list the others as `columns`"
_MANY_CLASSES = 20
_MIN_ALIKE_CLASSES = 4
_MIN_COMMON = 10  # rows of a class
_MAX_RARE = 2
_DASHES = "-", "--", "–", "—"
_MIN_ROWS_FOR_A_COPY = 30
_MAX_FOOTER_ROWS = 5
_FOOTERS = ("total", "totals", "grand total", "sum", "average", "mean")


def csv(
    path: Path, label_column: str | None, columns: tuple[str, ...] | None, lesson_columns: Columns | None
) -> Records:
    return _records(path, label_column, columns, lesson_columns, labelled=True)


def unlabelled_csv(path: Path, lesson_columns: Columns | None, classes: Collection[str] = ()) -> Records:
    """The rows of a table that is to be classified. Its labels, if it has any, are left out.

    `classes` are the machine's, if they are known.
    """
    return _records(path, None, None, lesson_columns, labelled=False, classes=tuple(classes))


@remembered(MAX_TABLE_BYTES)
def _records(
    path: Path,
    label_column: str | None,
    wanted: tuple[str, ...] | None,
    lesson: Columns | None,
    labelled: bool,
    classes: tuple[str, ...] = (),
) -> Records:
    named_columns = list(wanted or ())
    if label_column:
        named_columns.append(label_column)
    names_a_heading = any(not COLUMN_NUMBER.fullmatch(name) for name in named_columns)
    grid = _grid_after(lesson, path, True) if names_a_heading else _grid_with_any_header(lesson, path)
    require_room(len(grid.values), ())
    columns = choose_columns(grid, label_column, wanted, lesson, labelled)
    _refuse_repeated_header(grid)
    if labelled:
        labels = _labels(grid, columns, lesson, is_chosen=bool(label_column))
    else:
        labels = np.full(len(grid.values), "")
        if lesson and classes and not (lesson.headed and columns.headed):
            _refuse_false_labels(grid, columns, lesson, classes)
    inputs = _inputs(grid, columns, is_lesson=labelled and not lesson, are_chosen=bool(wanted))
    if labelled and not (lesson or wanted):
        _warn_of_copied_labels(inputs, labels, columns)
    return Records(inputs, labels, str(path), columns, grid.lines)


def _warn_of_copied_labels(inputs: np.ndarray, labels: np.ndarray, columns: Columns) -> None:
    """A table often has its classes twice, as names and as numbers."""
    sample = slice(None, None, max(1, len(labels) // 1000))
    _, firsts, places = np.unique(labels[sample], return_index=True, return_inverse=True)
    if len(places) < max(_MIN_ROWS_FOR_A_COPY, 3 * len(firsts)) or len(firsts) < 2 or has_pixel_headings(columns):
        return
    rows = inputs[sample]
    for column in np.flatnonzero((rows == rows[firsts][places]).all(axis=0)):
        if len(np.unique(rows[firsts, column])) == len(firsts):
            advice = "If it is a copy of the labels, remove it, or list the other inputs as `columns`."
            log.warning("Each class has one value of %s. %s", columns.name(columns.inputs[column]), advice)
            return


def _grid_with_any_header(lesson: Columns | None, path: Path) -> Grid:
    """Headings that are numbers, such as wavelengths, look like data unless the lesson is known to have had them."""
    if not (lesson and lesson.headed):
        return _grid_after(lesson, path, None)
    try:
        grid = _grid_after(lesson, path, None)
    except UnclearHeaderError as error:
        if not _starts_with_headings_of(lesson, _grid_after(lesson, path, False)):
            advice = f"head the columns as the lesson's were: {lesson.listed(lesson.inputs)}"
            raise InputError(f"this row could be a header or data; {advice}", line=error.line) from None
        return _grid_after(lesson, path, True)
    if not grid.header and _starts_with_headings_of(lesson, grid):
        return _grid_after(lesson, path, True)
    return grid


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
    table = read_table(path, MAX_TABLE_BYTES)
    refuse_short_header(table)
    return read_grid(table, headed, lesson)


def _starts_with_headings_of(lesson: Columns, grid: Grid) -> bool:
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


def _refuse_false_labels(grid: Grid, columns: Columns, lesson: Columns, classes: tuple[str, ...]) -> None:
    """A table that was matched by its width alone may have row numbers in front of its inputs, and no labels.

    Then a measurement stands in the labels' place. Words and empty cells there cannot be one.
    """
    if not columns.labels or plain_name(columns.headings[columns.labels[0]]) in LABEL_HEADINGS:
        return
    place = columns.labels[0]
    values = grid.values[:, place]
    if len(columns.labels) > 1:
        is_label = grid.one_hot_rows(columns.labels)
    elif place == 0 and len(values) > 2 and counts_up(values):  # row numbers, so the inputs are in their places
        return
    else:
        is_label = np.isin(values, [number(name) for name in classes])
    is_false = ~is_label & ~np.isnan(values)
    if is_false.any():
        row = int(is_false.argmax())
        cause = (
            f"the machine takes {len(lesson.inputs):,} inputs and this row has {len(columns.headings):,} cells,"
            f" but {quoted(grid.text(place)[row])} in {columns.name(place)} is not one of its classes"
        )
        raise InputError(f"{cause}; remove any row numbers or other extra column", line=int(grid.lines[row]))


def _inputs(grid: Grid, columns: Columns, is_lesson: bool, are_chosen: bool) -> np.ndarray:
    values = grid.values.take(columns.inputs, axis=1)
    for column in np.flatnonzero(np.isnan(values).any(axis=0)).tolist():
        cells = grid.text(columns.inputs[column])
        for row in np.flatnonzero(np.isnan(values[:, column])).tolist():
            if cells[row].lower() not in TRUTH_VALUES:
                problem = f"is {quoted(cells[row])}, which is not a number" if cells[row] else "is missing"
                cause = f"the value of {columns.name(columns.inputs[column])} {problem}"
                if has_unit(cells[row]) and sum(map(has_unit, cells)) >= min(2, len(cells)):  # one alone may be a typo
                    cause += "; save the numbers without units or marks such as %"
                    if is_lesson and not are_chosen:
                        cause += _ADVICE_ON_LEAVING_OUT
                elif is_lesson and np.isnan(values[:, column]).mean() > _MAX_BAD_SHARE:
                    cause += _ADVICE_ON_WORDS if are_chosen and cells[row] else _ADVICE_ON_LEAVING_OUT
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


def _stands_for_missing(label: str, classes: Collection[str], is_later_table: bool) -> bool:
    """NA can be a class among other pairs of letters, such as EU and AS, and so can ? or - among other signs."""
    if label in _DASHES:
        return all(len(name) > 2 for name in classes if name != label)
    if label.lower() not in MISSING:
        return False
    if len(label) > 2:
        return True
    alike = [name for name in classes if len(name) == len(label) and name.isalnum() == label.isalnum()]
    return not is_later_table and len(alike) < _MIN_ALIKE_CLASSES


def _warn_of_misspelling(counts: Counter[str]) -> None:
    """A rare label that is nearly a common one may be a slip. Labels with digits, such as site1, are often alike."""
    common = [name for name, count in counts.items() if count >= _MIN_COMMON]
    rare = [name for name, count in counts.items() if count <= _MAX_RARE and not any(map(str.isdigit, name))]
    for name in rare[:_MANY_CLASSES]:
        for usual in get_close_matches(name, common[:_MANY_CLASSES], n=1, cutoff=0.82):
            log.warning("The rare label %s is a class of its own. Is it %s misspelt?", quoted(name), quoted(usual))


def _summary_labels(labels: list[str], counts: Counter[str]) -> Iterator[str]:
    """The labels of a spreadsheet's subtotals, such as `setosa Total`, and of its totals in the last rows."""
    for label, count in counts.items():
        group, _, last_word = label.rpartition(" ")
        if count == 1 and last_word.lower() in _FOOTERS and counts[group] > 1:
            yield label
    for label in takewhile(lambda each: counts[each] == 1, labels[: -_MAX_FOOTER_ROWS - 1 : -1]):
        if label.lower().rstrip(":") in _FOOTERS:
            yield label


def _labels(grid: Grid, columns: Columns, lesson: Columns | None, is_chosen: bool) -> np.ndarray:
    """The labels, with 3.0 as 3, unless they show that the table was misread. `is_chosen` if the user named them."""
    if len(columns.labels) > 1:
        return _one_hot_labels(grid, columns, lesson)
    labels = [
        unicodedata.normalize("NFKC", cell) if cell.isdecimal() else cell for cell in grid.text(columns.labels[0])
    ]
    counts = Counter(labels)

    def refuse(label: str, cause: str) -> InputError:
        return InputError(cause, line=int(grid.lines[labels.index(label)]))

    if "" in counts:
        is_all_text = np.isnan(grid.values[labels.index("")]).all()
        raise refuse("", "this row has no label" + ("; if it holds units or a note, remove it" if is_all_text else ""))
    summary = next(_summary_labels(labels, counts), None)
    if summary:
        raise refuse(summary, f"the row {quoted(summary)} is not an example; remove it, and any like it")
    words = [name for name in counts if np.isnan(number(name))]
    singles = [name for name in counts if counts[name] == 1]
    all_are_missing = all(word.lower() in MISSING for word in words)
    is_one_typo = len(words) == 1 and singles == words
    if 0 < len(words) < len(counts) and (all_are_missing or is_one_typo):
        raise refuse(words[0], f"the label {quoted(words[0])} is missing or mistyped, as the others are numbers")
    for word in words:
        if len(counts) > 1 and _stands_for_missing(word, counts, bool(lesson)):
            cause = f"the label {quoted(word)} stands for a missing one"
            raise refuse(word, f"{cause}; label or remove such rows, or rename the class if it is one")
    spellings: dict[str, str] = {}
    for name, _ in counts.most_common():
        plain = unicodedata.normalize("NFKC", " ".join(name.split())).casefold().rstrip(".")
        usual = spellings.setdefault(plain, name)
        if len(plain) > 2 and name_of(usual) != name_of(name):  # short names, such as Aa and aa, may differ on purpose
            raise refuse(name, f"the label {quoted(name)} looks like {quoted(usual)}; spell each class one way")
    if words:
        _warn_of_misspelling(counts)
        return as_labels(labels)
    wholes = {name: whole_number(name) for name in counts}
    column = columns.name(columns.labels[0])
    are_many = len(counts) > max(_MANY_CLASSES, len(labels) / 2)
    are_often_single = len(counts) > _MANY_CLASSES and len(singles) >= len(counts) / 4 and not lesson
    numbers = [whole for whole in wholes.values() if whole is not None]
    if len(numbers) < len(wholes):
        if are_many or (are_often_single and not is_chosen):
            cause = f"the labels in {column} are measurements, and a perceptron learns classes"
            raise InputError(f"{cause}; give the classes' column as `label_column`")
        return as_labels(labels)
    if (are_many or are_often_single) and not lesson and len(counts) < len(labels):
        has_gaps = len(counts) < 0.9 * (max(numbers) - min(numbers))  # classes are mostly numbered with none
        if are_often_single and has_gaps and not is_chosen:
            cause = (
                f"the labels in {column} look like measurements, and a perceptron learns classes: there are"
                f" {len(counts):,} values, and {len(singles):,} of them come only once, as {quoted(singles[0])} does"
            )
            raise refuse(singles[0], f"{cause}; group them into classes, or give the classes' column as `label_column`")
        log.warning("The labels in %s look like measurements. Each value becomes a class of its own.", column)
    return as_labels(label if label.lstrip("+-").isdecimal() else str(wholes[label]) for label in labels)
