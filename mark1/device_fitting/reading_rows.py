"""The rows of a column that hold readings, and where one run of pulses ends and the next begins."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mark1.device_fitting.lab_table import LabTable
from mark1.device_fitting.turning_points import MAX_STEP, MIN_READINGS
from mark1.errors import InputError, quoted
from mark1.stimuli.readers.table_cells import MISSING

_PULSE_HEIGHT = re.compile(
    r"(?i)((v|volts?|voltage) ?(p|w|pulse|write|prog|program|pgm|set|reset|applied)?"
    r"|(pulse|write|prog|program|programming|applied) ?(v|volts?|voltage|amp|amplitude|height)"
    r"|amplitude|pulse(?= ?[(\[]))"
    r" ?([(\[]?m?V[)\]]?)?"
)
_PULSE_KIND = re.compile(r"(?i)(pulse[ _]?)?(polarity|sign|direction|dir|phase|mode|operation|op|type)")
_MIN_RETURN = 0.5  # of the range: a return to the start, between two ramps in one direction
_MAX_HEIGHTS = 3  # such as those of a read, a set and a reset
_MIN_HEIGHT_CHANGE = 0.15  # of the highest pulse
_MIN_RAMP = 0.25  # of the range: a change that reads alone do not explain


class Run(NamedTuple):
    """Readings of which every one but the first follows one pulse."""

    place: int  # of its column
    siemens: np.ndarray
    lines: np.ndarray  # of the file, one for each reading
    signs: np.ndarray  # of the pulse in each reading's row; 0 where the file does not say

    def without(self, before: int, after: int) -> "Run":
        """The run, less so many readings at its start and at its end."""
        kept = slice(before, max(0, len(self.siemens) - after))
        return Run(self.place, self.siemens[kept], self.lines[kept], self.signs[kept])


def lines_in_words(lines: np.ndarray) -> str:
    """`lines` follow one another."""
    return f"line {lines[0]}" if len(lines) == 1 else f"lines {lines[0]} to {lines[-1]}"


def _stretches(rows: np.ndarray) -> list[np.ndarray]:
    """Cuts row numbers wherever they skip."""
    return np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else []


def filled_rows(table: LabTable, place: int) -> np.ndarray:
    """A column may end early. Before that, it may be empty only while it takes turns with another."""
    grid = table.grid
    is_filled = ~np.isnan(grid.values[:, place])
    rows = np.flatnonzero(is_filled)
    if is_filled.all():
        return rows
    length = rows.max(initial=-1) + 1
    is_missing = ~is_filled & (np.arange(len(is_filled)) < length)
    if is_missing.any() and _takes_turns(table, is_filled[:length]):
        is_missing[:] = False
    cells = grid.text(place)
    for row in np.flatnonzero(~is_filled).tolist():
        if is_missing[row] or cells[row].lower() not in ("", *MISSING):
            cause = f"{quoted(cells[row])} is not a number" if cells[row] else "a reading is missing"
            is_above_numbers = np.isnan(grid.values[: row + 1]).all()
            advice = "; if this row holds comments or more headings, delete it" if is_above_numbers else ""
            raise InputError(f"{cause}, in column {place + 1}{advice}", line=int(grid.lines[row]))
    if not length:
        raise InputError(f"{table.name(place)} is empty", line=table.first_line)
    return rows


def _takes_turns(table: LabTable, is_filled: np.ndarray) -> bool:
    """Whether another column is filled just where this one is empty. Both may have the reading at a turn."""
    stretches = np.split(is_filled, np.flatnonzero(np.diff(is_filled)) + 1)
    if min(map(len, stretches)) < MIN_READINGS - 1:
        return False
    others = ~np.isnan(table.grid.values[: len(is_filled)])
    is_inside = np.convolve(np.pad(is_filled, 1), np.ones(3), "valid") == 3
    return bool((others[~is_filled].all(axis=0) & ~others[is_inside].any(axis=0)).any())


def runs_of(table: LabTable, siemens: dict[int, np.ndarray], restarts: list[int]) -> list[Run]:
    """Cuts each column into runs.

    `siemens` has a value for each number in a column.
    `restarts` are the rows at which the pulse numbers start again.
    """
    heights = _pulse_heights(table)
    signs = _pulse_signs(table, heights)
    columns = {place: table.grid.values[:, place].copy() for place in siemens}
    for place, column in columns.items():
        column[~np.isnan(column)] = siemens[place]
    runs = []
    for place, column in _with_shared_turns(columns, restarts).items():
        rows = np.flatnonzero(~np.isnan(column))
        is_start = (np.diff(rows) > 1) | np.isin(rows[1:], restarts)
        stretches = np.split(rows, np.flatnonzero(is_start) + 1)
        if heights:
            stretches = [part for stretch in stretches for part in _pulsed_parts(table, heights, column, stretch)]
        runs += [Run(place, column[stretch], table.grid.lines[stretch], signs[stretch]) for stretch in stretches]
    return runs


def unpulsed_lines(table: LabTable, places: list[int], runs: list[Run]) -> list[np.ndarray]:
    """The stretches of lines that `runs_of` left out of these columns, for having no pulse."""
    grid = table.grid
    is_left_out = ~np.isnan(grid.values[:, places]).all(axis=1)
    for run in runs:
        is_left_out &= ~np.isin(grid.lines, run.lines)
    return [grid.lines[rows] for rows in _stretches(np.flatnonzero(is_left_out))]


def _with_shared_turns(siemens: dict[int, np.ndarray], restarts: list[int]) -> dict[int, np.ndarray]:
    """If two columns take turns, the last reading of one is the reading before the other's first pulse."""
    if len(siemens) != 2:
        return siemens
    shared = {}
    for place, other in zip(siemens, reversed(siemens.values()), strict=True):
        column = siemens[place]
        takes_over = np.isnan(column[:-1]) & ~np.isnan(column[1:]) & np.isnan(other[1:])
        rows = np.setdiff1d(np.flatnonzero(takes_over) + 1, restarts).astype(int) - 1
        shared[place] = column.copy()
        shared[place][rows] = other[rows]
    return shared


def _pulse_heights(table: LabTable) -> list[int]:
    """The places of the columns that give the pulses' height."""
    places = [place for place, each in enumerate(table.headings) if _PULSE_HEIGHT.fullmatch(each.replace("_", " "))]
    return [place for place in places if table.numbers(place).any()]


def _pulse_signs(table: LabTable, heights: list[int]) -> np.ndarray:
    """For each row, 1 or -1 for the two kinds of pulse, or 0. Which kind goes up is for the readings to show."""
    signs = np.sign(np.nansum(table.grid.values[:, heights], axis=1))
    if (signs > 0).any() and (signs < 0).any():
        return np.asarray(signs)
    for place, heading in enumerate(table.headings):
        if _PULSE_KIND.fullmatch(heading):
            words = np.char.lower(table.grid.text(place))
            kinds = np.unique(words[1:])  # the first reading may follow no pulse
            if len(kinds) == 2:
                return np.select([words == kinds[0], words == kinds[1]], [1, -1])
    return np.zeros(len(signs))


def changing_heights(table: LabTable) -> list[int]:
    """The places of the columns whose pulses of one sign have many heights, as in incremental step programming."""
    places = []
    for place in _pulse_heights(table):
        heights = table.numbers(place)
        for sizes in heights[heights > 0], -heights[heights < 0]:
            if len(np.unique(sizes)) > _MAX_HEIGHTS and np.ptp(sizes) > _MIN_HEIGHT_CHANGE * sizes.max():
                places.append(place)
                break
    return places


def _pulsed_parts(table: LabTable, heights: list[int], column: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """Leaves out the reads that follow no pulse, but for the last one before each ramp."""
    block = table.grid.values[rows][:, heights]
    is_only_read = (block == 0).any(axis=1) & ~(abs(block) > 0).any(axis=1)
    signs = np.sign(np.nansum(block, axis=1))
    span = np.ptp(column[rows])
    has_both_signs = (signs > 0).any() and (signs < 0).any()
    if not has_both_signs:  # the heights may be those of one direction, and 0 during the other's pulses
        for zeros in _stretches(np.flatnonzero(is_only_read)):
            readings = column[rows[max(0, zeros[0] - 1) : zeros[-1] + 1]]
            is_only_read[zeros] = not _is_ramp(readings, span)
    parts = _stretches(np.flatnonzero(~is_only_read))
    for before, after in pairwise(parts):
        turns = signs[before[-1]] != signs[after[0]]
        returns = abs(column[rows[before[-1]]] - column[rows[after[0] - 1]]) > _MIN_RETURN * span
        if not (turns or returns) or len(before) == len(after) == 1:
            cause = f"{table.listed(heights)} is 0 within a ramp, so this row is a read without a pulse"
            advice = "keep only one reading after each pulse"
            raise InputError(f"{cause}; {advice}", line=int(table.grid.lines[rows[before[-1] + 1]]))
    return [rows[max(0, part[0] - 1) : part[-1] + 1] for part in parts]


def _is_ramp(readings: np.ndarray, span: float) -> bool:
    """Whether the readings move far, and not in one jump."""
    if len(readings) < MIN_READINGS:
        return False
    change = abs(readings[-1] - readings[0])
    return bool(change > _MIN_RAMP * span and abs(np.diff(readings)).max() <= MAX_STEP * change)
