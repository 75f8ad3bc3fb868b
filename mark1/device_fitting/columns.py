"""Finding the columns of readings in a laboratory's table."""

import csv
import re
import unicodedata
from math import isnan
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter

from mark1.device_fitting.pulse_numbers import PULSE_HEADING, check_order, counter_columns, restarts_in
from mark1.device_fitting.turns import MIN_READINGS, is_only_noise
from mark1.device_fitting.units import Unit, base_in, in_siemens, unit_in
from mark1.errors import InputError, quoted
from mark1.files.csv_text import Table, read_table
from mark1.files.size_limits import MB
from mark1.stimuli.readers.table_cells import MISSING, Grid, number, read_grid

MAX_RAMP_BYTES = 20 * MB
MAX_RAMP_COLUMNS = 2000
MAX_LIKELY_SIEMENS = 0.1  # more suggests that a heading has left out its prefix
MAX_COLUMN_RATIO = 100  # between the highest conductances of two columns
MAX_PREAMBLE_LINES = 200

_NOT_READINGS = re.compile(
    r"(?i)(#|n|no|index|step|t|v|(pulses?|cycle|ramp|direction|phase|time|volt(age|s)?|amplitude)\b.*)"
)
_STATISTICS = re.compile(r"(?i)\b(std|sd|st\.? ?dev|std ?dev|deviation|sigma|sem|err|error|var|variance|min|max|ci)\b")
_BASES = "S", "ohm", "A"  # in order of preference, if a file has several
_SPIKE = 0.5  # of the usual range: how far a reading must stand out from its neighbours


class Columns(NamedTuple):
    """What a file holds. A column is named by its heading, or else by its place."""

    series: dict[int, list[np.ndarray]]  # for each column of readings, its siemens, cut where the pulse numbers restart
    names: list[str]
    unused: list[int]  # the other columns, but for those that count pulses


def read_columns(path: Path, unit: Unit | None, read_voltage: float | None, may_be_faint: bool) -> Columns:
    """A column that shows only noise is left out, unless its ramps `may_be_faint`."""
    grid = read_grid(_without_preamble(read_table(path, MAX_RAMP_BYTES)))
    if grid.values.shape[1] > MAX_RAMP_COLUMNS:
        raise InputError(f"it has more than the limit of {MAX_RAMP_COLUMNS:,} columns; each ramp should run down one")
    headings = [""] * grid.values.shape[1]
    if grid.header:
        headings = [unicodedata.normalize("NFKC", cell).strip() for cell in grid.header.cells]
    names = [quoted(heading) if heading else f"column {place + 1}" for place, heading in enumerate(headings)]
    counters = counter_columns(grid, headings)
    check_order(grid, headings, counters)
    filled = [
        place for place, column in enumerate(grid.values.T) if place not in counters and not np.isnan(column).all()
    ]
    candidates = {place: headings[place] for place in filled if not _is_other(headings[place])}
    found = {}
    for place, its_unit in _units(candidates, unit, grid.header.line if grid.header else None).items():
        readings = _readings(grid, place)
        if not may_be_faint and is_only_noise(readings):
            continue
        siemens = in_siemens(readings, its_unit, read_voltage)
        if not unit and np.median(siemens) > MAX_LIKELY_SIEMENS:
            raise InputError(
                f"by its headings, a cell conducts {np.median(siemens):.3g} siemens; add --unit, such as uS"
            )
        _refuse_spike(siemens, grid, place)
        found[place] = siemens
    _refuse_unlike_columns(found, names, grid)
    restarts = restarts_in(grid.values[:, counters[0]]) if counters else []
    series = {place: np.split(siemens, restarts) for place, siemens in found.items()}
    return Columns(series, names, [place for place in filled if place not in found])


def _without_preamble(table: Table) -> Table:
    """An instrument's notes end at the first row that has a unit or `pulse` as a heading, with numbers beneath it."""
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
        if not any(is_number) and _heads_numbers(cells, below):
            lines = ["\n"] * place + table.lines[place:]  # so that the lines keep their numbers
            return table._replace(lines=lines, width=max(map(len, [cells, *below]))) if count else table
    return table


def _heads_numbers(cells: list[str], below: list[list[str]]) -> bool:
    places = [place for place, cell in enumerate(cells) if unit_in(cell) or PULSE_HEADING.fullmatch(cell)]
    if any(cell.startswith(("(", "[")) for cell in cells):  # a row of units, whose headings are above it
        return False
    return any(all(place < len(row) and not isnan(number(row[place])) for row in below) for place in places)


def _units(headings: dict[int, str], given: Unit | None, line: int | None) -> dict[int, Unit]:
    """The columns to read, each with its unit. One quantity is enough, if a file has the same readings as several."""
    units = {place: unit for place, heading in headings.items() if (unit := unit_in(heading))}
    if units:
        bases = {unit.base for unit in units.values()}
        base = given.base if given and given.base in bases else min(bases, key=_BASES.index)
        units = {place: unit for place, unit in units.items() if unit.base == base}
    if not given:
        if headings and not units:
            raise InputError("its headings do not give a unit; add --unit, such as uS, kohm or A")
        return units
    for place in units or headings:
        if base_in(headings[place]) not in (None, given.base):
            cause = f"the heading {quoted(headings[place])} is of another quantity than --unit; correct one of them"
            raise InputError(cause, line=line)
    if len(set(units.values())) > 1:
        raise InputError("the headings give different units, so one --unit cannot be right; leave it out", line=line)
    return dict.fromkeys(units or headings, given)


def _refuse_unlike_columns(found: dict[int, np.ndarray], names: list[str], grid: Grid) -> None:
    """A leakage current that drifts can look like a ramp, but it is far smaller."""
    tops = {place: siemens.max() for place, siemens in found.items()}
    if not tops or max(tops.values()) <= MAX_COLUMN_RATIO * min(tops.values()):
        return
    low = min(tops, key=tops.__getitem__)
    high = max(tops, key=tops.__getitem__)
    cause = f"{names[high]} conducts over {MAX_COLUMN_RATIO} times as much as {names[low]}"
    advice = "remove the column that is not the cell's, or correct its unit"
    raise InputError(f"{cause}; {advice}", line=grid.header.line if grid.header else int(grid.lines[0]))


def _refuse_spike(siemens: np.ndarray, grid: Grid, place: int) -> None:
    """A spike is up to three readings long."""
    if len(siemens) < MIN_READINGS:
        return
    usual = median_filter(siemens, 7, mode="nearest")
    heights = abs(siemens - usual)
    if heights.max() > max(_SPIKE * np.ptp(usual), 10 * np.median(abs(np.diff(siemens)))):
        cause = f"the reading in column {place + 1} is far from its neighbours; correct it"
        raise InputError(cause, line=int(grid.lines[heights.argmax()]))


def _is_other(heading: str) -> bool:
    """Whether a heading names something other than readings. `ramp 1` and `cycle 2` head readings."""
    if _STATISTICS.search(heading.replace("_", " ")):
        return True
    is_numbered = bool(re.search(r"\d$", heading))
    return bool(_NOT_READINGS.fullmatch(heading.replace("_", " "))) and not (is_numbered or unit_in(heading))


def _readings(grid: Grid, place: int) -> np.ndarray:
    """A column as far as it is filled."""
    column = grid.values[:, place]
    length = np.flatnonzero(~np.isnan(column))[-1] + 1
    gaps = np.flatnonzero(np.isnan(column)).tolist()
    cells = grid.text(place) if gaps else []
    for row in gaps:
        if row < length or cells[row].lower() not in ("", *MISSING):
            cause = f"{quoted(cells[row])} is not a number" if cells[row] else "a reading is missing"
            raise InputError(f"{cause}, in column {place + 1}", line=int(grid.lines[row]))
    return column[:length]
