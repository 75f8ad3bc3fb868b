"""Opening a laboratory's table: its notes, its headings and its numbers."""

import csv
import re
import unicodedata
from collections.abc import Iterable
from math import isnan
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mark1.device_fitting.pulse_numbers import PULSE_HEADING
from mark1.device_fitting.turning_points import MIN_READINGS
from mark1.device_fitting.units import parse_unit, unit_in
from mark1.errors import InputError, quoted
from mark1.files.csv_text import Table, read_table
from mark1.files.size_limits import MB
from mark1.stimuli.readers.table_cells import Grid, number, read_grid
from mark1.wording import first_few

MAX_RAMP_BYTES = 20 * MB
MAX_RAMP_COLUMNS = 2000
MAX_PREAMBLE_LINES = 200

_MAX_LISTED = 6  # columns in a sentence
_ONE_NUMBER = re.compile(r"(?P<whole>[-+]?\d+)(,(?P<decimals>\d+([eE][-+]?\d+)?))?", re.ASCII)
_ONLY_DECIMALS = re.compile(r"0\d+|.*[eE].*")  # no whole number is written like this
_MIN_EVEN_STEPS = 0.8  # the share of a counter's steps that are equal


class LabTable(NamedTuple):
    """A column's place counts from 0."""

    grid: Grid
    headings: list[str]  # all are empty if the table has none
    notes: list[str]  # the lines above the table

    @property
    def first_line(self) -> int:
        return len(self.notes) + 1

    def name(self, place: int) -> str:
        """A column as a message calls it."""
        return quoted(self.headings[place]) if self.headings[place] else f"column {place + 1}"

    def listed(self, places: Iterable[int], limit: int = _MAX_LISTED) -> str:
        return first_few([self.name(place) for place in sorted(places)], limit)

    def numbers(self, place: int) -> np.ndarray:
        """Those cells of a column that are numbers."""
        column = self.grid.values[:, place]
        return np.asarray(column[~np.isnan(column)])


def open_table(path: Path) -> LabTable:
    table = _with_decimal_commas(read_table(path, MAX_RAMP_BYTES))
    grid, headings = _grid_and_headings(_without_preamble(table))
    first_line = grid.header.line if grid.header else int(grid.lines[0])
    return LabTable(grid, headings, table.lines[: first_line - 1])


def _with_decimal_commas(table: Table) -> Table:
    """A single column has no separator to show that its commas are decimal, so it looks like two of whole numbers."""
    if (table.separator, table.width) != (",", 2):
        return table
    matches = [_ONE_NUMBER.fullmatch(line.strip()) for line in table.lines]
    first = next((place for place, match in enumerate(matches) if match), 0)
    filled = [match for match, line in zip(matches[first:], table.lines[first:], strict=True) if line.strip()]
    numbers = [match for match in filled if match]
    above = [line for line in table.lines[:first] if line.strip()]
    if len(numbers) < max(len(filled), MIN_READINGS) or (above and "," in above[-1]):
        return table
    steps = np.diff([float(match["whole"]) for match in numbers])
    if np.median(steps) > 0 and np.mean(steps == np.median(steps)) > _MIN_EVEN_STEPS:  # pulse numbers or times
        return table
    if any(_ONLY_DECIMALS.fullmatch(match["decimals"] or "") for match in numbers):
        return table._replace(separator=";", width=1)
    cause = "each row could be two readings, or one with a decimal comma"
    raise InputError(f"{cause}; give two columns a heading each, or write decimals with a point", line=first + 1)


def _grid_and_headings(table: Table) -> tuple[Grid, list[str]]:
    """A row of units under the headings, as Origin writes it, becomes part of them."""
    grid = read_grid(table)
    width = grid.values.shape[1]
    if width > MAX_RAMP_COLUMNS:
        raise InputError(f"it has more than the limit of {MAX_RAMP_COLUMNS:,} columns; each ramp should run down one")
    if not grid.header:
        return grid, [""] * width
    headings = grid.header.cells
    line, cells = next(row for row in table.rows() if row.line > grid.header.line)
    units = [cell.strip(" ()[]") for cell in cells]
    units = [text if parse_unit(text) or text in ("V", "mV") else "" for text in units]
    if any(units) and np.isnan(grid.values[0]).all():
        headings = [f"{name.strip()} ({text})" if text else name for name, text in zip(headings, units, strict=True)]
        lines = [*table.lines[: line - 1], "\n", *table.lines[line:]]
        grid = read_grid(table._replace(lines=lines), headed=True)
    return grid, [unicodedata.normalize("NFKC", heading).strip() for heading in headings]


def _without_preamble(table: Table) -> Table:
    """An instrument's notes end at the first row with a unit, `pulse` or `index` as a heading over numbers.

    A Keysight analyser marks that row with `DataName`.
    """
    if table.separator == " ":  # a heading's words cannot be told from its cells
        return table
    rows = []
    for place, line in enumerate(table.lines[: MAX_PREAMBLE_LINES + MIN_READINGS]):
        cells = [
            cell.strip() for cell in next(csv.reader([line.rstrip(table.separator + " \n")], delimiter=table.separator))
        ]
        if any(cells):
            rows.append((place, cells))
    for count, (place, cells) in enumerate(rows):
        is_number = [not isnan(number(cell)) for cell in cells]
        if all(is_number):
            break
        below = [row for _, row in rows[count + 1 : count + 1 + MIN_READINGS]]
        if not any(is_number) and (cells[0] == "DataName" or _heads_numbers(cells, below)):
            lines = ["\n"] * place + table.lines[place:]  # so that the lines keep their numbers
            return table._replace(lines=lines, width=max(map(len, [cells, *below]))) if count else table
    return table


def _heads_numbers(cells: list[str], below: list[list[str]]) -> bool:
    places = [
        place
        for place, cell in enumerate(cells)
        if unit_in(cell) or PULSE_HEADING.fullmatch(cell) or cell.lower() == "index"
    ]
    if any(cell.startswith(("(", "[")) for cell in cells):  # a row of units, whose headings are above it
        return False
    return any(all(place < len(row) and not isnan(number(row[place])) for row in below) for place in places)
