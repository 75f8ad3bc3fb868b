"""Finding the columns of readings in a laboratory's table."""

import csv
import re
import unicodedata
from collections.abc import Iterable
from math import inf, isnan
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter

from mark1.device_fitting.derived_columns import is_change_or_logarithm, is_summary, shifted_copies
from mark1.device_fitting.pulse_numbers import (
    PULSE_HEADING,
    check_order,
    counter_columns,
    is_label,
    refuse_bursts,
    restarts_in,
)
from mark1.device_fitting.read_voltage import READ_VOLTAGE_HEADING, read_volts
from mark1.device_fitting.turning_points import MIN_READINGS, is_only_noise, noise_of
from mark1.device_fitting.units import MAX_READING, Unit, base_in, base_of_symbol, in_siemens, parse_unit, unit_in
from mark1.errors import InputError, quoted
from mark1.files.csv_text import Table, read_table
from mark1.files.size_limits import MB
from mark1.stimuli.readers.table_cells import MISSING, Grid, number, read_grid

MAX_RAMP_BYTES = 20 * MB
MAX_RAMP_COLUMNS = 2000
MAX_LIKELY_SIEMENS = 0.1  # more suggests that a heading has left out its prefix
MAX_POSSIBLE_SIEMENS = 1  # so that readings scaled from 0 to 1 can be given as siemens
MAX_COLUMN_RATIO = 100  # between the highest conductances of two columns
MAX_PREAMBLE_LINES = 200

_NOT_READINGS = re.compile(
    r"(?i)(#|n|no|index|step|t|v|(pulses?|cycle|ramp|direction|phase|time|volt(age|s)?|amplitude)\b.*)"
)
_STATISTICS = re.compile(
    r"(?i)\b(std|sd|st\.? ?dev|std ?dev|deviation|sigma|sem|err|error|var|variance|ci"
    r"|[gri]?(min|max|minimum|maximum)|[gri](std|err)|range|spread|upper|lower|q1|q3|iqr|quartile|percentile)\b"
)
# `t (mS)` and `Pulse width (uS)` are times, and not conductances.
_TIME = re.compile(r"(?i)(t[ ]?[pwr]?|elapsed|secs?|seconds?|(\w+ )?(time|width|duration|delay|period))\b *([(\[]|$)")
_TIME_OR_VOLTAGE = re.compile(r"(?i)\btime(stamp)?\b|[(\[]m?V[)\]]")
_READ = re.compile(r"(?i)(?<![a-z]{2})read(?!ing)")  # `Iread`, but not `spread`
_WRITE = re.compile(r"(?i)(?<!after )(write|writing|prog|compliance|^i ?(cc|comp|lim\w*|peak|pk|p|w)\b|\bpeak\b)")
_TOTAL = re.compile(r"(?i)total|(?<![a-z]{2})tot\b|series")  # the cell with whatever lies in series with it
_BEFORE = re.compile(r"(?i)before|(?<![a-z]{2})pre(?![a-z])")  # a pulse, so it repeats the reading after the last
_LEAKAGE = re.compile(r"(?i)(?<![a-z]{2})(gate|leak)|^i ?gs?\b")
_STARTS_AS_NUMBER = re.compile(r"[-+−<>]?[.,]?\d")
_MAX_ROUGHNESS = 1.5  # noise alone has 2, and cycles of the shortest ramps have about 1
_SMOOTH = 0.4  # a roughness that noise alone hardly ever has
_BASES = "S", "ohm", "A"  # in order of preference, if a file has several
_MAX_NOISE_BELOW_ZERO = 6  # standard deviations
_ROUNDING = 0.01  # of the range: how far below zero a coarsely rounded reading may be
_SPIKE = 0.5  # of the usual range: how far a reading must stand out from its neighbours


class Columns(NamedTuple):
    """What a file holds. A column is named by its heading, or else by its place."""

    series: dict[int, list[np.ndarray]]  # for each column of readings, its siemens, cut where the pulse numbers restart
    names: list[str]
    unused: list[int]  # the other columns, but for those that count pulses
    read_volts: list[float]  # at which any currents were read


def read_columns(path: Path, unit: Unit | None, read_voltage: float | None, may_be_faint: bool) -> Columns:
    """A column that shows only noise is left out, unless its ramps `may_be_faint`."""
    table = read_table(path, MAX_RAMP_BYTES)
    grid, headings = _grid_and_headings(_without_preamble(table))
    first_line = grid.header.line if grid.header else int(grid.lines[0])
    notes = table.lines[: first_line - 1]
    names = [quoted(heading) if heading else f"column {place + 1}" for place, heading in enumerate(headings)]
    counters = counter_columns(grid, headings)
    check_order(grid, headings, counters)
    refuse_bursts(grid, headings, notes)
    filled = _filled_columns(grid, headings, counters)
    candidates = {place: headings[place] for place in filled if not _is_other(headings[place], headings)}
    candidates = {place: each for place, each in candidates.items() if not is_label(each, grid.values[:, place])}
    absolute = {place: heading for place, heading in candidates.items() if not is_change_or_logarithm(heading)}
    if candidates and not absolute:
        cause = f"{names[min(candidates)]} is a change or a logarithm; give the readings themselves"
        raise InputError(cause, line=first_line)
    units = _units(absolute, unit, grid.header.line if grid.header else None)
    units = {place: units[place] for place in units if _READ.search(headings[place])} or units
    units = {place: units[place] for place in units if not _TOTAL.search(headings[place])} or units
    units = {place: units[place] for place in units if not is_summary(headings[place])} or units
    units = {place: units[place] for place in units if not _BEFORE.search(headings[place])} or units
    _refuse_ramps_along_rows(grid, list(units))
    columns = {place: _readings(grid, place) for place in units}
    _refuse_interleaved_rows(columns, names, grid)
    copies = shifted_copies(columns)
    found = {}
    all_volts = []
    for place, its_unit in units.items():
        readings = columns[place]
        if place in copies or (not may_be_faint and is_only_noise(readings)):
            continue
        _refuse_overflow(readings, grid, place)
        volts = None
        if its_unit.base == "A":
            volts = read_volts(grid, headings, notes, place, read_voltage)
        siemens = in_siemens(readings, its_unit, volts)
        if volts is not None:
            all_volts += np.unique(np.round(volts, 3)).tolist()
        _refuse_unlikely_size(siemens, names[place], is_unit_given=bool(unit))
        _refuse_padding(readings, grid, place)
        _refuse_spike(siemens, grid, place)
        _refuse_offset(siemens, grid, place)
        found[place] = siemens
    _refuse_unlike_columns(found, names, grid)
    if found and not may_be_faint and _roughness(found.values()) > _MAX_ROUGHNESS:
        cause = "the readings go up and down like noise; each ramp should run down a column"
        raise InputError(cause, line=int(grid.lines[0]))
    restarts = restarts_in(grid.values[:, counters[0]]) if counters else []
    series = {place: np.split(siemens, restarts) for place, siemens in found.items()}
    return Columns(series, names, [place for place in filled if place not in found], all_volts)


def _filled_columns(grid: Grid, headings: list[str], counters: list[int]) -> list[int]:
    """A column of unreadable numbers, such as `10.1u`, is included if it may be the readings, so that it is refused."""
    places = [place for place in range(len(headings)) if place not in counters]
    numeric = {place for place in places if not np.isnan(grid.values[:, place]).all()}
    has_readings = any(not _is_other(headings[place], headings) for place in numeric)
    suspects = [place for place in places if place not in numeric and (base_in(headings[place]) or not has_readings)]
    unreadable = {place for place in suspects if any(map(_STARTS_AS_NUMBER.match, grid.text(place)))}
    return sorted(numeric | unreadable)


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
    """An instrument's notes end at the first row with a unit, `pulse` or `index` as a heading over numbers."""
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
    places = [
        place
        for place, cell in enumerate(cells)
        if unit_in(cell) or PULSE_HEADING.fullmatch(cell) or cell.lower() == "index"
    ]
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
    are_symbols = all(map(base_of_symbol, headings.values()))  # among other letters, G and I only name columns
    for place in units or headings:
        named = base_in(headings[place])
        if not named and are_symbols:
            named = base_of_symbol(headings[place])
        if named not in (None, given.base):
            cause = f"the heading {quoted(headings[place])} is of another quantity than --unit; correct one of them"
            raise InputError(cause, line=line)
    if len(set(units.values())) > 1:
        raise InputError("the headings give different units, so one --unit cannot be right; leave it out", line=line)
    return dict.fromkeys(units or headings, given)


def _refuse_ramps_along_rows(grid: Grid, places: list[int]) -> None:
    """Such a table changes both more and more smoothly along its rows than down its columns."""
    block = grid.values[:, places]
    block = block[:, ~np.isnan(block).any(axis=0)]
    if block.shape[1] < 2 * MIN_READINGS or abs(block).max() > MAX_READING:
        return
    if block.var(axis=1).mean() > block.var(axis=0).mean() and _roughness(block) < min(1, _roughness(block.T)):
        cause = "the ramps seem to run along the rows; transpose the table, since each ramp should run down a column"
        raise InputError(cause, line=int(grid.lines[0]))


def _refuse_interleaved_rows(columns: dict[int, np.ndarray], names: list[str], grid: Grid) -> None:
    """A log with a row for each write and for each read looks like noise, until its rows are taken apart."""
    usable = {place: each for place, each in columns.items() if len(each) >= 4 * MIN_READINGS}
    usable = {place: each for place, each in usable.items() if abs(each).max() <= MAX_READING}
    if any(_roughness([readings]) < _SMOOTH for readings in usable.values()):
        return
    for place, readings in usable.items():
        is_smooth_apart = min(_roughness([readings[::2]]), _roughness([readings[1::2]])) < _SMOOTH
        zigzags = np.median(abs(np.diff(readings))) > 2 * np.median(abs(readings[2:] - readings[:-2]))
        if is_smooth_apart and zigzags:
            cause = f"the rows of {names[place]} alternate between two kinds, as writes and reads do"
            raise InputError(f"{cause}; keep only the row that is read after each pulse", line=int(grid.lines[1]))


def _roughness(runs: Iterable[np.ndarray]) -> float:
    """Von Neumann's ratio: the squares of the steps, over the squares of the distances from the mean."""
    steps = 0.0
    distances = 0.0
    for run in runs:
        steps += np.sum(np.diff(run) ** 2)
        distances += len(run) * run.var()
    return steps / distances if steps else inf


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


def _refuse_unlikely_size(siemens: np.ndarray, name: str, is_unit_given: bool) -> None:
    usual = np.median(siemens)
    if is_unit_given and usual > MAX_POSSIBLE_SIEMENS:
        raise InputError(
            f"in this unit, a cell conducts {usual:.3g} siemens by {name}; correct --unit, or remove that column"
        )
    if not is_unit_given and usual > MAX_LIKELY_SIEMENS:
        raise InputError(f"by its headings, a cell conducts {usual:.3g} siemens in {name}; add --unit, such as uS")


def _refuse_padding(readings: np.ndarray, grid: Grid, place: int) -> None:
    """Zeros may fill a short column out. A ramp that really ends at zero comes down to it by its usual steps."""
    length = int(np.flatnonzero(readings)[-1]) + 1
    if length == len(readings) or length < MIN_READINGS:
        return
    last_steps = abs(np.diff(readings[length - MIN_READINGS : length]))
    if abs(readings[length - 1]) > 2 * last_steps.max():
        cause = f"column {place + 1} ends in zeros that are not readings; leave those cells empty"
        raise InputError(cause, line=int(grid.lines[length]))


def _refuse_overflow(readings: np.ndarray, grid: Grid, place: int) -> None:
    sizes = abs(readings)
    rows = np.flatnonzero((sizes > MAX_READING) | ((sizes > 0) & (sizes < 1 / MAX_READING)))
    if len(rows):
        cause = f"{quoted(grid.text(place)[rows[0]])} in column {place + 1} is too large or too small to be a reading"
        raise InputError(f"{cause}; correct any overflow marks", line=int(grid.lines[rows[0]]))


def _refuse_spike(siemens: np.ndarray, grid: Grid, place: int) -> None:
    """A spike is up to three readings long."""
    if len(siemens) < MIN_READINGS:
        return
    usual = median_filter(siemens, 7, mode="nearest")
    heights = abs(siemens - usual)
    if heights.max() > max(_SPIKE * np.ptp(usual), 10 * np.median(abs(np.diff(siemens)))):
        cause = f"the reading in column {place + 1} is far from its neighbours; correct it"
        raise InputError(cause, line=int(grid.lines[heights.argmax()]))


def _refuse_offset(siemens: np.ndarray, grid: Grid, place: int) -> None:
    """No cell conducts less than nothing, though noise may take a reading a little below zero."""
    lowest = siemens.min()
    if lowest >= 0 or len(siemens) < MIN_READINGS:
        return
    if -lowest > max(_MAX_NOISE_BELOW_ZERO * noise_of(siemens), _ROUNDING * np.ptp(siemens)):
        cause = f"column {place + 1} gives a conductance of {1e6 * lowest:.3g} µS, further below zero than its noise"
        advice = "the readings seem to have an offset, so measure it with no cell and subtract it"
        raise InputError(f"{cause}; {advice}", line=int(grid.lines[siemens.argmin()]))


def _is_other(heading: str, headings: list[str]) -> bool:
    """Whether a heading names something other than readings. `ramp 1` and `cycle 2` head readings."""
    words = heading.replace("_", " ")
    base = base_in(heading)
    if _STATISTICS.search(words) or _TIME.match(words):
        return True
    if not base and (_TIME_OR_VOLTAGE.search(words) or READ_VOLTAGE_HEADING.fullmatch(heading)):
        return True
    if re.fullmatch(r"V\d+", heading) and f"I{heading[1:]}" in headings:  # an analyser's channel
        return True
    if base in ("A", None) and (_LEAKAGE.search(words) or (_WRITE.search(words) and not _READ.search(words))):
        return True
    is_numbered = bool(re.search(r"\d$", heading))
    return bool(_NOT_READINGS.fullmatch(words)) and not (is_numbered or unit_in(heading))


def _readings(grid: Grid, place: int) -> np.ndarray:
    """A column as far as it is filled."""
    column = grid.values[:, place]
    length = np.flatnonzero(~np.isnan(column)).max(initial=-1) + 1
    gaps = np.flatnonzero(np.isnan(column)).tolist()
    cells = grid.text(place) if gaps else []
    for row in gaps:
        if row < length or cells[row].lower() not in ("", *MISSING):
            cause = f"{quoted(cells[row])} is not a number" if cells[row] else "a reading is missing"
            raise InputError(f"{cause}, in column {place + 1}", line=int(grid.lines[row]))
    return column[:length]
