"""Cuts text into rows and cells, and writes CSV. Separators, quotes, titles and comments are handled here.

What the cells mean is left to the caller, such as `stimuli/readers/table_file.py`.
"""

import csv
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from mark1.errors import InputError, quoted
from mark1.files.size_limits import MB, open_unzipped, require_file

MAX_LINES = 2_000_000
MAX_LINE = 2_000_000  # characters
SPREADSHEET_ERRORS = "#n/a", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!"

_WORKBOOK_SUFFIXES = ".xlsx", ".xlsm", ".ods", ".numbers"  # instruments give .xls to text too
_SEPARATORS = ",;\t| "
# The separator and the width are decided from a sample of this size.
_SAMPLE_ROWS = 50
_SAMPLE_COLUMNS = 100
_SAMPLE_CHARACTERS = 2_000_000
_SPARE_EMPTY_CELLS = 1_000_000  # that may be added to short rows, beyond one for each character of the file
_ANY_NUMBER = re.compile(r"[-+]?[\d.,]*\d\.?([eE][-+]?\d+)?", re.ASCII)  # with any marks for thousands and decimals
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    """A file's text, and how it is laid out."""

    path: Path
    lines: list[str]
    separator: str
    width: int

    def rows(self) -> Iterator[Row]:
        """The rows, header included, each `width` long. Empty rows, comments and a title above are left out."""
        begun = False
        spare_cells = _SPARE_EMPTY_CELLS + sum(map(len, self.lines))
        previous_line = 0
        for line, cells in _split(self.path, self.lines, self.separator):
            if line > previous_line + 1:
                self._refuse_swallowed_rows(line, cells)
            previous_line = line
            if self.separator == " " and cells[0] == "#" and len(cells) == self.width + 1 and not begun:
                cells = cells[1:]  # a header, as NumPy writes it
            if _is_comment(cells, self.width) or (not begun and _is_title(cells, self.width, self.separator)):
                continue
            if len(cells) > self.width:
                cause = f"this row fills {len(cells)} cells and the others {self.width}"
                raise InputError(f"{cause}; remove {quoted(cells[-1])}, or fill its column", self.path, line)
            spare_cells -= self.width - len(cells)
            if spare_cells < 0:
                raise InputError(f"many rows are far shorter than the first, of {self.width:,} cells", self.path, line)
            begun = True
            yield Row(line, cells + [""] * (self.width - len(cells)))

    def row_above(self, line: int) -> Row | None:
        """The last row before this line that is not a comment. Above the first of `rows`, that is a title."""
        above = list(_split(self.path, self.lines[: line - 1], self.separator))
        return next((row for row in reversed(above) if not _is_comment(row.cells, self.width)), None)

    def _refuse_swallowed_rows(self, last_line: int, cells: list[str]) -> None:
        """A quoted cell may have several lines. If those are rows of numbers, its opening quote was a stray."""
        line_ends = sum(cell.count("\n") for cell in cells)
        if last_line == len(self.lines) and cells[-1].endswith("\n"):  # the quote is still open at the end of the file
            line_ends -= 1
        first_line = last_line - line_ends
        for text in self.lines[first_line:last_line]:
            parts = [part.strip() for part in text.split(self.separator)]
            if len(parts) >= self.width - 1 and any(_NUMBER.fullmatch(part.replace(",", ".")) for part in parts):
                cause = "a quotation mark opens a cell that takes in the rows below; remove it, or close it"
                raise InputError(cause, self.path, first_line)


def read_table(path: Path, max_bytes: int) -> Table:
    """The separator is the one that cuts the most lines into the same number of cells."""
    if path.suffix.lower() in _WORKBOOK_SUFFIXES:
        raise InputError("this is a spreadsheet's workbook; save its sheet as CSV in UTF-8", path)
    lines = _lines(path, max_bytes)
    sample = lines[: _SAMPLE_CHARACTERS // (max(map(len, lines)) + 1) + 5][:1000]
    sample = [line for line in sample if not line.startswith("# ")] or sample
    layouts = []
    for separator in _SEPARATORS:
        widths = Counter(len(row.cells) for row in islice(_split(path, sample, separator), _SAMPLE_ROWS))
        if not widths:
            raise InputError("the file is empty", path)
        width = max(widths, key=lambda each: (each > 1, widths[each], each))
        if widths[width] == 1 and widths[1] > 2:  # one column, under a heading such as `G (uS)`
            width = 1
        # Spaces occur within cells, and commas within numbers, so those two lose a tie.
        rank = (width > 1, widths[width], separator != " ", separator != ",", width)
        layouts.append((rank, separator, width))
    *_, (_, next_separator, next_width), (_, separator, width) = sorted(layouts)
    # Spaces within cells, and in a few notes above them, can cut more lines evenly than the real separator does.
    may_be_within_cells = separator == " " and next_width > 1
    if may_be_within_cells and _length_of_numbers(path, sample, next_separator) > _length_of_numbers(path, sample, " "):
        separator = next_separator
        width = next_width
    return Table(path, lines, separator, _with_empty_columns(path, sample, separator, width))


def _length_of_numbers(path: Path, sample: list[str], separator: str) -> int:
    """How many characters are in cells that are numbers, if the text is cut at this separator."""
    rows = islice(_split(path, sample, separator), _SAMPLE_ROWS)
    return sum(len(cell) for row in rows for cell in row.cells[:_SAMPLE_COLUMNS] if _ANY_NUMBER.fullmatch(cell))


def _with_empty_columns(path: Path, sample: list[str], separator: str, width: int) -> int:
    """The width, including trailing columns that have a heading but are mostly empty, such as a column of notes."""
    if separator == " ":
        return width
    widths = Counter(line.count(separator) + 1 for line in sample if separator in line)
    usual_width = max(widths, key=widths.__getitem__, default=0)
    for _, cells in islice(_split(path, sample, separator), 5):
        if len(cells) == usual_width > width and not any(map(_NUMBER.fullmatch, cells)):
            return len(cells)
    return width


def _content(path: Path, max_bytes: int) -> bytes:
    require_file(path, max_bytes)
    try:
        with open_unzipped(path) as file:
            content: bytes = file.read(max_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or "the file is cut off or damaged", path) from None
    if len(content) > max_bytes:
        raise InputError(f"it unpacks to more than the limit of {max_bytes // MB:,} MB", path)
    return content


def _lines(path: Path, max_bytes: int) -> list[str]:
    lines = []
    with io.TextIOWrapper(io.BytesIO(_content(path, max_bytes)), "utf-8-sig") as text, suppress(UnicodeError):
        lines = list(islice(iter(partial(text.readline, MAX_LINE + 1), ""), MAX_LINES + 1)) or [""]
    if not lines or "\0" in lines[0]:
        raise InputError("not UTF-8 text; save it as CSV in UTF-8", path)
    if len(lines) > MAX_LINES or max(map(len, lines)) > MAX_LINE:
        raise InputError(f"the file passes the limit of {MAX_LINES:,} lines of {MAX_LINE:,} characters", path)
    return lines


def _is_comment(cells: list[str], width: int) -> bool:
    return (cells[0] == "#" or cells[0].startswith("# ")) and len(cells) != width


def _is_title(cells: list[str], width: int, separator: str) -> bool:
    """Whether a row above the table is a title. A short row with numbers is data with some cells missing."""
    if len(cells) == 1 < width:
        return True
    if separator == " " and len(cells) != width:
        return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) < len(cells) / 2
    is_a_note = cells[0].rstrip().endswith(":") or not any(map(_NUMBER.fullmatch, cells[1:]))
    return len(cells) < width / 2 and is_a_note


def _split(path: Path, lines: list[str], separator: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))  # with the wrong separator, a line is one cell
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            is_comment = len(cells) == 1 and cells[0].startswith("#")
            if cells and (not is_comment or cells[0].strip().lower() in SPREADSHEET_ERRORS):
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise InputError(f"not a table: {error}", path, reader.line_num) from None


def whole_number(cell: str) -> int | None:
    """What a cell such as 3, 3.0, 3,0 or 3.000e+00 stands for, if that is a whole number."""
    text = cell.strip().replace("−", "-")
    if re.fullmatch(r"[-+]?[0-9]+,0{1,2}", text):  # with three, the comma might mark thousands
        text = text.replace(",", ".")
    return int(float(text)) if _NUMBER.fullmatch(text) and float(text).is_integer() else None


def write_csv(rows: Iterable[Mapping[str, Any]]) -> str:
    """Rows under a header of all their keys. None, or a missing key, is an empty cell."""
    rows = list(rows)
    names = list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if rows:
        writer.writerow(map(_escape_formula, names))
    writer.writerows([_escape_formula(row.get(name)) for name in names] for row in rows)
    return text.getvalue()


def _escape_formula(cell: Any) -> Any:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    if not isinstance(cell, str):
        return cell
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell) else cell
