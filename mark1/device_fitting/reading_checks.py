"""Refusing numbers that cannot be a cell's readings. `rows` says which row of the table each reading is in."""

from collections.abc import Iterable
from math import inf

import numpy as np
from scipy.ndimage import median_filter

from mark1.device_fitting.lab_table import LabTable
from mark1.device_fitting.stray_readings import stray_turn
from mark1.device_fitting.turning_points import MIN_READINGS, noise_of
from mark1.device_fitting.units import MAX_READING, likely_units
from mark1.errors import InputError, quoted
from mark1.stimuli.readers.table_cells import Grid

MAX_LIKELY_SIEMENS = 0.1  # more suggests that a heading has left out its prefix
MAX_POSSIBLE_SIEMENS = 1  # so that readings scaled from 0 to 1 can be given as siemens
MAX_COLUMN_RATIO = 100  # between the highest conductances of two columns
_MAX_ROUGHNESS = 1.5  # noise alone has 2, and cycles of the shortest ramps have about 1
_SMOOTH = 0.4  # a roughness that noise alone hardly ever has
_MAX_NOISE_BELOW_ZERO = 6  # standard deviations
_ROUNDING = 0.01  # of the range: how far below zero a coarsely rounded reading may be
_SPIKE = 0.5  # of the usual range: how far a reading must stand out from its neighbours


def refuse_ramps_along_rows(grid: Grid, places: list[int]) -> None:
    """Such a table changes both more and more smoothly along its rows than down its columns."""
    block = grid.values[:, places]
    block = block[:, ~np.isnan(block).any(axis=0)]
    if block.shape[1] < 2 * MIN_READINGS or abs(block).max() > MAX_READING:
        return
    if block.var(axis=1).mean() > block.var(axis=0).mean() and _roughness(block) < min(1, _roughness(block.T)):
        cause = "the ramps seem to run along the rows; transpose the table, since each ramp should run down a column"
        raise InputError(cause, line=int(grid.lines[0]))


def refuse_interleaved_rows(table: LabTable, places: list[int]) -> None:
    """A log with a row for each write and for each read looks like noise, until its rows are taken apart."""
    columns = {place: table.numbers(place) for place in places}
    usable = {place: each for place, each in columns.items() if len(each) >= 4 * MIN_READINGS}
    usable = {place: each for place, each in usable.items() if abs(each).max() <= MAX_READING}
    if any(_roughness([readings]) < _SMOOTH for readings in usable.values()):
        return
    for place, readings in usable.items():
        is_smooth_apart = min(_roughness([readings[::2]]), _roughness([readings[1::2]])) < _SMOOTH
        zigzags = np.median(abs(np.diff(readings))) > 2 * np.median(abs(readings[2:] - readings[:-2]))
        if is_smooth_apart and zigzags:
            cause = f"the rows of {table.name(place)} alternate between two kinds, as writes and reads do"
            raise InputError(f"{cause}; keep only the row that is read after each pulse", line=int(table.grid.lines[1]))


def refuse_noise(columns: Iterable[np.ndarray], grid: Grid) -> None:
    if _roughness(columns) > _MAX_ROUGHNESS:
        cause = "the readings go up and down like noise; each ramp should run down a column"
        raise InputError(cause, line=int(grid.lines[0]))


def _roughness(runs: Iterable[np.ndarray]) -> float:
    """Von Neumann's ratio: the squares of the steps, over the squares of the distances from the mean."""
    steps = 0.0
    distances = 0.0
    for run in runs:
        steps += np.sum(np.diff(run) ** 2)
        distances += len(run) * run.var()
    return steps / distances if steps else inf


def refuse_unlike_columns(found: dict[int, np.ndarray], table: LabTable) -> None:
    """A leakage current that drifts can look like a ramp, but it is far smaller."""
    tops = {place: siemens.max() for place, siemens in found.items()}
    if not tops or max(tops.values()) <= MAX_COLUMN_RATIO * min(tops.values()):
        return
    low = min(tops, key=tops.__getitem__)
    high = max(tops, key=tops.__getitem__)
    cause = f"{table.name(high)} conducts over {MAX_COLUMN_RATIO} times as much as {table.name(low)}"
    advice = "name the cell's readings with --column, or correct the unit"
    raise InputError(f"{cause}; {advice}", line=table.first_line)


def refuse_unlikely_size(siemens: np.ndarray, table: LabTable, place: int, is_unit_given: bool) -> None:
    name = table.name(place)
    usual = np.median(siemens)
    if is_unit_given and usual > MAX_POSSIBLE_SIEMENS:
        raise InputError(
            f"in this unit, a cell conducts {usual:.3g} siemens by {name}; correct --unit, or remove that column"
        )
    if not is_unit_given and usual > MAX_LIKELY_SIEMENS:
        cause = f"by its headings, a cell conducts {usual:.3g} siemens in {name}"
        raise InputError(f"{cause}; add --unit, such as {likely_units(table.headings[place])}")


def refuse_padding(readings: np.ndarray, grid: Grid, place: int, rows: np.ndarray) -> None:
    """Zeros may fill a short column out. A ramp that really ends at zero comes down to it by its usual steps."""
    length = int(np.flatnonzero(readings)[-1]) + 1
    if length == len(readings) or length < MIN_READINGS:
        return
    last_steps = abs(np.diff(readings[length - MIN_READINGS : length]))
    if abs(readings[length - 1]) > 2 * last_steps.max():
        cause = f"column {place + 1} ends in zeros that are not readings; leave those cells empty"
        raise InputError(cause, line=int(grid.lines[rows[length]]))


def refuse_overflow(readings: np.ndarray, grid: Grid, place: int, rows: np.ndarray) -> None:
    sizes = abs(readings)
    marks = rows[(sizes > MAX_READING) | ((sizes > 0) & (sizes < 1 / MAX_READING))]
    if len(marks):
        cause = f"{quoted(grid.text(place)[marks[0]])} in column {place + 1} is too large or too small to be a reading"
        raise InputError(f"{cause}; correct any overflow marks", line=int(grid.lines[marks[0]]))


def refuse_spike(siemens: np.ndarray, grid: Grid, place: int, rows: np.ndarray) -> None:
    """A spike is up to three readings long."""
    if len(siemens) < MIN_READINGS:
        return
    usual = median_filter(siemens, 7, mode="nearest")
    heights = abs(siemens - usual)
    is_spike = heights.max() > max(_SPIKE * np.ptp(usual), 10 * np.median(abs(np.diff(siemens))))
    spike = int(heights.argmax()) if is_spike else stray_turn(siemens)
    if spike is not None:
        cause = f"the reading in column {place + 1} is far from its neighbours; correct it"
        raise InputError(cause, line=int(grid.lines[rows[spike]]))


def refuse_offset(siemens: np.ndarray, grid: Grid, place: int, rows: np.ndarray) -> None:
    """No cell conducts less than nothing, though noise may take a reading a little below zero."""
    lowest = siemens.min()
    if lowest >= 0 or len(siemens) < MIN_READINGS:
        return
    if -lowest > max(_MAX_NOISE_BELOW_ZERO * noise_of(siemens), _ROUNDING * np.ptp(siemens)):
        cause = f"column {place + 1} gives a conductance of {1e6 * lowest:.3g} µS, further below zero than its noise"
        advice = "the readings seem to have an offset, so measure it with no cell and subtract it"
        raise InputError(f"{cause}; {advice}", line=int(grid.lines[rows[siemens.argmin()]]))
