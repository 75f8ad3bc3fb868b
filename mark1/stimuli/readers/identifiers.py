"""Whether a table's column only tells its rows apart, as ids, dates and row numbers do."""

import re
from enum import Enum, auto
from math import isqrt

import numpy as np

from mark1.settings.document import plain_name
from mark1.stimuli.readers.table_cells import LABEL_HEADINGS, Grid
from mark1.stimuli.scaling.pixels import is_pixel_heading

MAX_GUESSED_CLASSES = 100

_NAME_HEADINGS = ("", "id", "unnamed:_0", "file", "filename", "path", "date", "datetime", "timestamp")
_COUNTER_HEADINGS = ("index", "no", "no.", "nr", "#", "row")  # these can be measurements too
_CODE_WORDS = {"id", "code", "key", "serial", "number", "num", "no", "no.", "nr"}
_DATE = re.compile(r"\d{1,4}([-./])\d{1,2}\1\d{1,4}")
_MIN_ROWS_UNDER_HEADING = 11  # where the heading suggests identifiers too
_MIN_ROWS = 20  # in fewer rows, measurements can look like identifiers by chance
_MIN_ROWS_IF_DENSE = 50  # so many measurements would not fill half their range with no repeat
_MAX_AGE = 110  # lower numbers that rise may be a row for each age
_MIN_LONG_ID = 10_000
_MAX_EXACT_WHOLE = 2**53  # as a float


class Identifier(Enum):
    NO = auto()
    LIKELY = auto()  # it may be the labels; otherwise it is left out with a warning
    CERTAIN = auto()  # it is neither an input nor the labels


def judge_column(grid: Grid, place: int, is_text: bool) -> Identifier:
    """The one test for identifiers. The more a heading suggests them, the less the cells have to show."""
    heading = grid.header.cells[place].strip() if grid.header else ""
    name = plain_name(heading)
    column = grid.values[:, place]
    rows, width = grid.values.shape
    if (grid.header and name in _NAME_HEADINGS) or (is_text and _DATE.match(grid.text(place)[0])):
        return Identifier.CERTAIN
    if is_headed_as_id(heading):  # with a few values it may be the labels, as `class_id` is
        has_many_values = _count_different(grid, place) > min(rows / 5, MAX_GUESSED_CLASSES)
        return _certain_if(has_many_values and not any(word in name for word in LABEL_HEADINGS))
    if name in _COUNTER_HEADINGS:
        starts_rising = place == 0 and rows >= _MIN_ROWS_UNDER_HEADING and _rises(column)
        return _certain_if(counts_up(column) or starts_rising or _has_own_whole_numbers(grid, place))
    if name.split("_")[-1] in _CODE_WORDS:
        return _certain_if(rows >= _MIN_ROWS_UNDER_HEADING and _count_different(grid, place) > 0.9 * rows)

    if (place > 0 and not grid.header) or not _has_own_whole_numbers(grid, place):
        return Identifier.NO
    may_be_labels = name in LABEL_HEADINGS or (not grid.header and is_square(width - 1))  # one picture of each class
    if place == 0 and column[0] in (0, 1) and counts_up(column) and not may_be_labels:
        return Identifier.CERTAIN
    if is_pixel_heading(heading) or not _are_serial_numbers(grid, place):
        return Identifier.NO
    return Identifier.LIKELY


def is_headed_as_id(heading: str) -> bool:
    return plain_name(heading).endswith("_id") or heading.endswith(("Id", "ID"))


def is_square(count: int) -> bool:
    """Whether so many columns could be a square picture."""
    return count >= 9 and isqrt(count) ** 2 == count


def counts_up(column: np.ndarray) -> bool:
    return bool((np.diff(column) == 1).all())


def _rises(column: np.ndarray) -> bool:
    return bool((column[1:] > column[:-1]).all())


def _certain_if(condition: bool) -> Identifier:
    return Identifier.CERTAIN if condition else Identifier.NO


def _count_different(grid: Grid, place: int) -> int:
    column = grid.values[:, place]
    return len(np.unique(column) if (abs(column) < _MAX_EXACT_WHOLE).all() else set(grid.text(place)))


def _has_own_whole_numbers(grid: Grid, place: int) -> bool:
    """Whether each of many rows has a whole number of its own. With no header, a tenth of them may repeat."""
    column = grid.values[:, place]
    if len(column) < _MIN_ROWS or not (column[:_MIN_ROWS] % 1 == 0).all() or not (column % 1 == 0).all():
        return False
    if not grid.header:
        return _count_different(grid, place) > 0.9 * len(column)
    first = [value for value in column[:_MIN_ROWS].tolist() if abs(value) < _MAX_EXACT_WHOLE]
    return len(set(first)) == len(first) and _count_different(grid, place) == len(column)


def _are_serial_numbers(grid: Grid, place: int) -> bool:
    """Whether whole numbers that hardly repeat also rise, leave few gaps, or are long."""
    column = grid.values[:, place]
    rows = len(column)
    has_no_gap = np.ptp(column) == _count_different(grid, place) - 1
    if grid.header:  # a heading of any other kind suggests a measurement
        is_unlike_measurements = column.max() > _MAX_AGE if _rises(column) else rows >= _MIN_ROWS_IF_DENSE
        is_dense = is_unlike_measurements and np.ptp(column) < 2 * rows
        numbers_rows = has_no_gap and column.min() in (0, 1)
        return bool(numbers_rows or is_dense or (column[0] >= _MIN_LONG_ID and _rises(column)))
    largest_other = float(np.nan_to_num(abs(grid.values[:100, 1:])).max(initial=0))
    is_long = column.min() >= 0 and np.quantile(column, 0.5, method="lower") >= max(_MIN_LONG_ID, 10 * largest_other)
    is_dense = rows >= _MIN_ROWS_IF_DENSE and np.ptp(column) < 2 * rows
    return bool(_rises(column) or has_no_gap or is_dense or is_long)
