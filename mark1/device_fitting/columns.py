"""Turning the columns of readings in a laboratory's table into runs of conductances."""

from typing import NamedTuple

import numpy as np

from mark1.device_fitting import reading_checks as checks
from mark1.device_fitting.column_choice import candidates_among, choose, filled_columns, unclear_choice, units_of
from mark1.device_fitting.derived_columns import multiples
from mark1.device_fitting.lab_table import LabTable
from mark1.device_fitting.pulse_numbers import check_order, counter_columns, refuse_bursts, restarts_in
from mark1.device_fitting.read_voltage import read_volts
from mark1.device_fitting.reading_rows import Run, filled_rows, runs_of, unpulsed_lines
from mark1.device_fitting.units import Unit, in_siemens
from mark1.device_fitting.unlike_ramps import dead_columns

_MAX_DISAGREEMENT = 0.02  # between the conductances that two copies of the same readings give


class Columns(NamedTuple):
    """What a file holds. Each column is known by its place."""

    runs: list[Run]  # the columns of readings, cut wherever the pulses start again
    unused: list[int]  # the other columns, but for those that count pulses
    dead: list[int]  # those of the unused columns that are cells which hardly move
    read_volts: list[float]  # at which any currents were read
    unpulsed: list[np.ndarray]  # the stretches of lines that are in no run, because their pulse height is 0


def read_columns(
    table: LabTable, named: list[int], unit: Unit | None, read_voltage: float | None, may_be_faint: bool
) -> Columns:
    """If no columns are `named`, they are chosen. One that shows only noise is left out, unless it `may_be_faint`."""
    grid = table.grid
    other_headings = ["" if place in named else heading for place, heading in enumerate(table.headings)]
    counters = [place for place in counter_columns(grid, other_headings) if place not in named]
    check_order(grid, other_headings, counters)
    refuse_bursts(grid, other_headings, table.notes)
    filled = filled_columns(table, counters)
    candidates = named or candidates_among(table, filled)
    checks.refuse_ramps_along_rows(grid, candidates)
    checks.refuse_interleaved_rows(table, candidates)
    places = named or choose(table, candidates, unit, may_be_faint)
    found = {}
    all_volts = []
    for place, its_unit in units_of(table, places, unit).items():
        found[place], volts = _siemens(table, place, its_unit, read_voltage, is_unit_given=bool(unit))
        all_volts += volts
    dead = []
    if not named:
        found = _without_copies(table, found)
        dead = dead_columns(found)
        found = {place: siemens for place, siemens in found.items() if place not in dead}
    checks.refuse_unlike_columns(found, table)
    if found and not may_be_faint:
        checks.refuse_noise(found.values(), grid)
    restarts = restarts_in(grid.values[:, counters[0]]) if counters else []
    runs = runs_of(table, found, restarts)
    unused = [place for place in filled if place not in found]
    return Columns(runs, unused, dead, all_volts, unpulsed_lines(table, list(found), runs))


def _siemens(
    table: LabTable, place: int, unit: Unit, read_voltage: float | None, is_unit_given: bool
) -> tuple[np.ndarray, list[float]]:
    """A column's checked conductances, and the voltages at which they were read if they were currents."""
    grid = table.grid
    rows = filled_rows(table, place)
    readings = grid.values[rows, place]
    checks.refuse_overflow(readings, grid, place, rows)
    volts = read_volts(grid, table.headings, table.notes, place, read_voltage) if unit.base == "A" else None
    siemens = in_siemens(readings, unit, volts)
    checks.refuse_unlikely_size(siemens, table, place, is_unit_given)
    checks.refuse_padding(readings, grid, place, rows)
    checks.refuse_spike(siemens, grid, place, rows)
    checks.refuse_offset(siemens, grid, place, rows)
    return siemens, [] if volts is None else np.unique(np.round(volts, 3)).tolist()


def _without_copies(table: LabTable, found: dict[int, np.ndarray]) -> dict[int, np.ndarray]:
    """The same readings count once. If two copies give different conductances, only the user knows which is right."""
    copies = multiples({place: table.numbers(place) for place in found})
    for copy, original in copies.items():
        if not np.isclose(found[copy].mean(), found[original].mean(), rtol=_MAX_DISAGREEMENT, atol=0):
            raise unclear_choice(table, [original, copy], "are the same readings on different scales")
    return {place: siemens for place, siemens in found.items() if place not in copies}
