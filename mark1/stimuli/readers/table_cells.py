"""A table's cells as numbers, however they are written, and whether its first row is a header."""

import re
from collections.abc import Callable
from functools import cache
from itertools import islice, pairwise
from math import isfinite, nan
from typing import Any, NamedTuple

import numpy as np

from mark1.errors import InputError, quoted
from mark1.files.tables import Row, Table
from mark1.settings.document import plain_name

CERTAIN_LABEL_HEADINGS = ("label", "labels", "class", "target")
POSSIBLE_LABEL_HEADINGS = ("category", "species", "digit", "letter")
LABEL_HEADINGS = CERTAIN_LABEL_HEADINGS + POSSIBLE_LABEL_HEADINGS
TRUTH_VALUES = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
MISSING = ("nan", "na", "n/a", "#n/a", "null", "?")

_SAMPLE_ROWS = 50
_ONE_GROUP = r"[-+]?[1-9]\d{0,2}MARK\d{3}"  # 1,234 is over a thousand in some countries, and under two in others
_AMBIGUOUS = {mark: re.compile(_ONE_GROUP.replace("MARK", re.escape(mark))) for mark in ",."}
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}(?P<mark>[,. '’\xa0\u202f])\d{3}(?:(?P=mark)\d{3})*)(?!(?P=mark))([.,]\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")


class Grid(NamedTuple):
    """The rows under the header, if there is one."""

    header: Row | None
    values: np.ndarray  # (rows, columns), with NaN for a cell that is not a number
    lines: np.ndarray
    text: Callable[[int], list[str]]  # of the cells of one column


def number(cell: str, decimal_mark: str = ".") -> float:
    """What a cell stands for, or NaN. `decimal_mark` settles such cells as 1,000 and 1.000."""
    text = cell.strip().replace("−", "-")
    if _AMBIGUOUS[decimal_mark].fullmatch(text):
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


def read_grid(table: Table, headed: bool | None = None) -> Grid:
    """`headed` says whether the first row is a header, if that is known."""
    sample = list(islice(table.rows(), _SAMPLE_ROWS))
    if not sample:
        raise InputError("the file has no rows")
    if headed is None:
        headed = _is_header(sample[0], sample[1:])
    header = sample.pop(0) if headed else None
    if header and not sample:
        raise InputError("there are no rows under the header", line=header.line)
    if header and header.cells[0].startswith("# "):  # as NumPy writes it
        header = Row(header.line, [header.cells[0][2:], *header.cells[1:]])
    return _fast_grid(table, header, sample) or _general_grid(table, header)


def _is_header(first: Row, below: list[Row]) -> bool:
    values = np.array([list(map(number, row.cells)) for row in (first, *below)])
    if _is_like_rows_below(first, below):
        return False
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
    if others_rise or any(word in row.cells for word in words for row in below):
        return False
    if len(numbers) > 4:
        return counting or bool(words)
    if counting and len(numbers) > 2:
        cause = "this row could be a header or data; add a header of words, such as label,a,b"
        raise InputError(cause, line=first.line)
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


def _fast_grid(table: Table, header: Row | None, sample: list[Row]) -> Grid | None:
    """Parse with NumPy, which is several times faster. Returns None if any cell needs special handling."""
    start = sample[0].line
    numbered = [(line, text) for line, text in enumerate(table.lines[start - 1 :], start) if not text.isspace()]
    texts = [text for _, text in numbered]
    if table.separator == ";" or any('"' in text for text in texts):
        return None
    separator = None if table.separator == " " else table.separator
    sampled = zip(*(row.cells for row in sample[:10]), strict=True)
    worded = [column for column, cells in enumerate(sampled) if any(np.isnan(number(cell)) for cell in cells)]
    options: dict[str, Any] = {"converters": dict.fromkeys(worded, cache(number)), "comments": None, "ndmin": 2}
    try:
        values = np.loadtxt(texts, delimiter=separator, **options)
    except ValueError:
        return None
    if values.shape != (len(texts), table.width) or np.isnan(values).all(axis=1).any():
        return None
    if separator != "," and any("," in text for text in texts):
        return None
    if np.isinf(values).any():
        return None

    def text_of(column: int) -> list[str]:
        if column == table.width - 1:
            return [text.rsplit(separator, 1)[-1].strip() for text in texts]
        return [text.split(separator, column + 1)[column].strip() for text in texts]

    return Grid(header, values, np.array([line for line, _ in numbered]), text_of)


def _general_grid(table: Table, header: Row | None) -> Grid:
    """Each different cell is kept and converted once, so that a large table takes little memory."""
    places: dict[str, int] = {}
    lines, rows = [], []
    for line, cells in islice(table.rows(), 1 if header else 0, None):
        lines.append(line)
        rows.append(np.array([places.setdefault(cell, len(places)) for cell in cells], np.int32))
    cell_at = np.array(rows)
    cells = [cell.strip() for cell in places]
    mark = _decimal_mark(cells, table.separator)
    if mark is None:
        doubtful = np.array([any(pattern.fullmatch(cell) for pattern in _AMBIGUOUS.values()) for cell in cells])
        row, column = np.argwhere(doubtful[cell_at])[0]
        cause = f"{quoted(cells[cell_at[row, column]])} could have decimals or thousands"
        advice = "save the numbers with no mark between thousands, and with a decimal point"
        raise InputError(f"{cause}; {advice}", line=lines[row])
    values = np.array([number(cell, mark) for cell in cells])[cell_at]
    return Grid(header, values, np.array(lines), lambda column: [cells[at] for at in cell_at[:, column].tolist()])


def _decimal_mark(cells: list[str], separator: str) -> str | None:
    """The mark that the table's other numbers use for decimals, or None if it matters and they do not show it."""
    doubtful: set[str] = set()
    shown: set[str] = set()
    has_whole_numbers = False
    for cell in cells:
        marks = [character for character in cell if character in ",."]
        if np.isnan(number(cell)):
            continue
        if not marks:
            has_whole_numbers = True
        elif _AMBIGUOUS[marks[0]].fullmatch(cell.replace("−", "-")):
            doubtful.add(marks[0])
        elif marks.count(marks[-1]) == 1:
            shown.add(marks[-1])
        else:  # a mark that comes twice sets off thousands
            shown.add("," if marks[-1] == "." else ".")
    if len(shown) == 1:
        return shown.pop()
    if "," in doubtful or (doubtful and separator == ";" and has_whole_numbers and not shown):
        return None
    return "."
