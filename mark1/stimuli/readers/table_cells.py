"""A table's cells as numbers, however they are written, and whether its first row is a header."""

import csv
import re
from collections.abc import Callable, Collection, Sequence
from functools import cache
from itertools import islice, pairwise
from math import isfinite, isnan, nan
from typing import Literal, NamedTuple

import numpy as np

from mark1.core.input_reading import Columns
from mark1.errors import InputError, quoted
from mark1.files.csv_text import SPREADSHEET_ERRORS, Row, Table
from mark1.settings.document import plain_name

CERTAIN_LABEL_HEADINGS = ("label", "labels", "class", "target")
POSSIBLE_LABEL_HEADINGS = ("category", "species", "digit", "letter")
LABEL_HEADINGS = CERTAIN_LABEL_HEADINGS + POSSIBLE_LABEL_HEADINGS
TRUTH_VALUES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
MISSING = ("nan", "na", "n/a", "<na>", "null", "?", *SPREADSHEET_ERRORS)
SHORT_HEADER = (
    "the rows have more cells than the header; head every column (in R: row.names = FALSE; in pandas: index=False)"
)

Mark = Literal[".", ","]

_OTHER_MARK: dict[Mark, Mark] = {".": ",", ",": "."}
_SAMPLE_ROWS = 50
_SAMPLE_CELLS = 500_000  # so a very wide table has fewer rows in its sample
_MAX_FAST_TEXT_COLUMNS = 16  # the fast parser splits every line again for each column whose text is wanted
# 1,234 is over a thousand in some countries, and under two in others.
_AMBIGUOUS_CELL = re.compile(r"[-+−]?[1-9]\d{0,2}[,.]\d{3}")
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}(?P<mark>[,. '’\xa0\u202f])\d{3}(?:(?P=mark)\d{3})*)(?!(?P=mark))([.,]\d+)?")
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")


class UnclearHeaderError(InputError):
    """The first row, such as 0,1,2,3, could be a header or data."""


class Grid(NamedTuple):
    """The rows under the header, if there is one."""

    header: Row | None
    values: np.ndarray  # (rows, columns), with NaN for a cell that is not a number
    lines: np.ndarray
    text: Callable[[int], list[str]]  # of the cells of one column
    separator: str
    decimal_mark: Mark | None  # None if the numbers do not show it

    def one_hot_rows(self, places: Sequence[int]) -> np.ndarray:
        """For each row, whether it has a single 1 in these columns, and 0 in the rest of them."""
        block = self.values[:, list(places)]
        return np.asarray(((block == 1).sum(axis=1) == 1) & ((block == 0).sum(axis=1) == len(places) - 1))


def number(cell: str, decimal_mark: str = ".") -> float:
    """What a cell stands for, or NaN. `decimal_mark` settles such cells as 1,000 and 1.000."""
    text = cell.strip().replace("−", "-")
    if decimal_mark in text and _AMBIGUOUS_CELL.fullmatch(text):
        text = text.replace(",", ".")
    elif grouped := _GROUPED.fullmatch(text):
        text = grouped[1].replace(grouped["mark"], "") + (grouped[3] or "").replace(",", ".")
    elif _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    try:
        value = float(text)
    except ValueError:
        return nan
    return value if isfinite(value) and "_" not in text else nan


def read_grid(table: Table, headed: bool | None = None, lesson: Columns | None = None) -> Grid:
    """`headed` says whether the first row is a header, if that is known. The `lesson` may settle the decimal mark."""
    sample = _sample(table)
    if not sample:
        raise InputError("the file has no rows")
    if headed is None:
        headed = _is_header(sample[0], sample[1:])
    header = sample.pop(0) if headed else None
    if header and not sample:
        cause = "there are no rows under the header; if this is JSON or another format, save the table as CSV"
        raise InputError(cause, line=header.line)
    if header and header.cells[0].startswith("# "):  # as NumPy writes it
        header = Row(header.line, [header.cells[0][2:], *header.cells[1:]])
    return _fast_grid(table, header, sample, lesson) or _general_grid(table, header, lesson)


def refuse_short_header(table: Table) -> None:
    """R and pandas write no heading over their row names. With spaces between cells, that header looks like a title."""
    if table.separator != " ":
        return
    sample = _sample(table)
    title = table.row_above(sample[0].line) if sample else None
    if title and len(title.cells) == table.width - 1 > 1 and not _is_header(sample[0], sample[1:]):
        raise InputError(f"{SHORT_HEADER}, or start this line with '# ' if it is a title", line=title.line)


def _sample(table: Table) -> list[Row]:
    return list(islice(table.rows(), min(_SAMPLE_ROWS, 3 + _SAMPLE_CELLS // table.width)))


def _is_header(first: Row, below: list[Row]) -> bool:
    if _is_like_rows_below(first, below):
        return False
    number_of = cache(number)
    values = np.array([list(map(number_of, row.cells)) for row in (first, *below)])
    is_number = ~np.isnan(values)
    numeric_below = is_number[1:].mean(axis=0) >= 0.5 if below else np.ones(len(first.cells), bool)
    is_filled = np.array([bool(cell.strip()) for cell in first.cells])
    compared = numeric_below & is_filled
    if not compared.any() or np.mean(~is_number[0, compared]) > 0.5:
        return True
    # The headings may be numbers themselves, as pandas writes them, or as wavelengths are.
    numbers = values[0, is_number[0]].tolist()
    words = [cell for cell, numeric in zip(first.cells, is_number[0], strict=True) if cell.strip() and not numeric]
    label_words = [word for word in words if plain_name(word.lstrip("# ")) in LABEL_HEADINGS]
    if label_words and len(set(numbers)) == len(numbers) and not _is_a_class(label_words[0], below):
        return True
    if len(numbers) < 2 or not all(a < b for a, b in pairwise(numbers)):
        return False
    others_rise = (np.diff(values[1:, is_number[0]], axis=1) > 0).all(axis=1).any()
    counting = numbers[0] in (0, 1, 2) and numbers[-1] - numbers[0] == len(numbers) - 1
    if others_rise or not set(words).isdisjoint(cell for row in below for cell in row.cells):
        return False
    if len(numbers) > 4:
        return counting or bool(words)
    if counting and len(numbers) > 2:
        cause = "this row could be a header or data; add a header of words, such as label,a,b"
        raise UnclearHeaderError(cause, line=first.line)
    return False


def _is_a_class(word: str, below: list[Row]) -> bool:
    """A word such as `target` can be a class's name, and then it comes again and again."""
    return sum(word in row.cells for row in below) > 1


def _is_like_rows_below(first: Row, below: list[Row]) -> bool:
    """Whether a row has `yes` or `no` wherever the others do, as it must if it is data."""
    columns = zip(*(row.cells for row in below), strict=True)
    truths = [
        place for place, cells in enumerate(columns) if all(cell.strip().lower() in TRUTH_VALUES for cell in cells)
    ]
    return len(truths) > 1 and all(first.cells[place].strip().lower() in TRUTH_VALUES for place in truths)


def _fast_grid(table: Table, header: Row | None, sample: list[Row], lesson: Columns | None) -> Grid | None:
    """Parse with NumPy, which is many times faster. Returns None if any cell needs special handling."""
    start = sample[0].line
    numbered = [(line, text) for line, text in enumerate(table.lines[start - 1 :], start) if not text.isspace()]
    texts = [text for _, text in numbered]
    shown = _marks_shown({cell.strip() for row in sample for cell in row.cells})
    mark = shown[0] if shown else None
    if not _has_plain_numbers(table, texts, mark, lesson):
        return None
    if any("\n" in cell for cell in sample[0].cells):  # then `start` is the last of that row's lines
        return None
    has_quotes = any('"' in text for text in texts)
    if has_quotes and (table.separator == " " or any(' "' in text for text in texts)):
        return None  # NumPy does not take a quote after a space as the start of a cell
    sampled = zip(*(row.cells for row in sample[:10]), strict=True)
    number_of = cache(number)
    text_columns = [column for column, cells in enumerate(sampled) if any(isnan(number_of(cell)) for cell in cells)]
    if len(text_columns) > _MAX_FAST_TEXT_COLUMNS:
        return None
    separator = None if table.separator == " " else table.separator
    are_integers = not text_columns and _has_only_small_integers(texts, sample)
    try:
        values = np.loadtxt(
            (text.replace(",", ".") for text in texts) if mark == "," else texts,
            dtype=np.int64 if are_integers else float,  # integers are parsed several times faster
            delimiter=separator,
            converters=dict.fromkeys(text_columns, cache(_number_without_comma)),
            comments=None,
            quotechar='"',
            ndmin=2,
        ).astype(float, copy=False)
    except ValueError:
        return None
    if values.shape != (len(texts), table.width) or np.isnan(values).all(axis=1).any() or np.isinf(values).any():
        return None

    def text_of(column: int) -> list[str]:
        if has_quotes:
            return [cells[column].strip() for cells in csv.reader(texts, delimiter=table.separator)]
        if column == table.width - 1:
            return [text.rsplit(separator, 1)[-1].strip() for text in texts]
        return [text.split(separator, column + 1)[column].strip() for text in texts]

    return Grid(header, values, np.array([line for line, _ in numbered]), text_of, table.separator, mark)


def _has_only_small_integers(texts: list[str], sample: list[Row]) -> bool:
    if not all(cell.strip().isdecimal() for cell in sample[0].cells):
        return False
    kinds = "".join(texts).encode().translate(_DIGITS_AS_ZEROS, b"\r\n")
    return b"0" * 16 not in kinds and not kinds.translate(None, b"0,;|\t ")


def _has_plain_numbers(table: Table, texts: list[str], mark: Mark | None, lesson: Columns | None) -> bool:
    """Whether no number can have a mark between thousands. `mark` is the decimal mark that the first rows show."""
    if mark == ",":
        return table.separator != "," and not any("." in text for text in texts)
    if table.separator != "," and any("," in text for text in texts):
        return False
    points_are_in_doubt = not mark and (table.separator == ";" or (lesson and lesson.decimal_mark == ","))
    return not (points_are_in_doubt and any("." in text for text in texts))


def _number_without_comma(cell: str) -> float:
    value = number(cell)
    if "," in cell and not isnan(value):
        raise ValueError("this needs the table's decimal mark")
    return value


def _general_grid(table: Table, header: Row | None, lesson: Columns | None) -> Grid:
    """Each different cell is kept and converted once, so that a large table takes little memory."""
    places: dict[str, int] = {}
    lines = []
    rows = []
    for line, cells in islice(table.rows(), 1 if header else 0, None):
        lines.append(line)
        rows.append(np.array([places.setdefault(cell, len(places)) for cell in cells], np.int32))
    cell_at = np.array(rows)
    cells = [cell.strip() for cell in places]
    shown = _marks_shown(cells)
    mark = shown[0] if len(shown) == 1 else None
    if not shown and lesson and (lesson.separator == table.separator or table.width == 1):
        mark = lesson.decimal_mark
    if not mark and not _can_assume_point(cells, table.separator, shown, lesson):
        is_ambiguous = np.array([bool(_AMBIGUOUS_CELL.fullmatch(cell)) for cell in cells])
        row, column = np.argwhere(is_ambiguous[cell_at])[0]
        cause = f"{quoted(cells[cell_at[row, column]])} could have decimals or thousands"
        advice = "save the numbers with no mark between thousands, and with a decimal point"
        raise InputError(f"{cause}; {advice}", line=lines[row])
    values = np.array([number(cell, mark or ".") for cell in cells])[cell_at]

    def text_of(column: int) -> list[str]:
        return [cells[at] for at in cell_at[:, column].tolist()]

    return Grid(header, values, np.array(lines), text_of, table.separator, mark)


def _marks_shown(cells: Collection[str]) -> list[Mark]:
    """The decimal marks that some cell shows beyond doubt."""
    return [mark for mark in _OTHER_MARK if any(_shows(cell, mark) for cell in cells)]


def _shows(cell: str, mark: Mark) -> bool:
    """0.5, 1,000.5 and 1,000,000 all show a decimal point. 1.000 shows nothing."""
    other = _OTHER_MARK[mark]
    is_last_mark = cell.count(mark) == 1 and cell.rfind(other) < cell.rfind(mark)
    other_is_repeated = mark not in cell and cell.count(other) > 1
    return (is_last_mark or other_is_repeated) and not _AMBIGUOUS_CELL.fullmatch(cell) and not isnan(number(cell))


def _can_assume_point(cells: list[str], separator: str, shown: list[Mark], lesson: Columns | None) -> bool:
    """Whether a table that does not show one decimal mark can be read with a point."""
    ambiguous = [cell for cell in cells if _AMBIGUOUS_CELL.fullmatch(cell)]
    if not ambiguous:
        return True
    if any("," in cell for cell in ambiguous):
        return False
    if separator == ",":
        return True
    if lesson and lesson.decimal_mark == ",":
        return False
    if separator != ";":
        return True
    # Semicolons come from countries that write 1.250 for 1250. A column of those would have whole numbers too.
    has_whole_numbers = any("." not in cell and not isnan(number(cell)) for cell in cells)
    return not (shown or has_whole_numbers)
