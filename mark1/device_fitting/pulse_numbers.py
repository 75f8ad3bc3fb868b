"""Checking that a table has one row for each pulse, in order, since a cell's states are counted in rows."""

import re

import numpy as np

from mark1.device_fitting.headings import is_clock, is_time
from mark1.device_fitting.units import base_in, base_of_symbol, unit_in
from mark1.errors import InputError, quoted
from mark1.stimuli.readers.table_cells import MISSING, Grid

PULSE_HEADING = re.compile(r"(?i)pulses?[ _]?(no\.?|num\.?|number|count|index|idx|id|#)?( ?[(\[](#|n|count)[)\]])?")
_COUNTER_HEADING = re.compile(r"(?i)#|n|no\.?|index|step")
_TIME_OF_DAY = re.compile(r"(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))?")
_HALF_DAY_S = 12 * 3600
_MEASURES_A_PULSE = re.compile(r"(?i)width|length|duration|period|interval|amplitude|height|volt|[(\[][mnuµ]?[sV][)\]]")
_BURST = r"(pulses ?(per|between|/) ?(step|read|point|burst|row|meas)|burst (size|length|count))"
_BURST_IN_WORDS = r"(?i)\b(each (point|step|row|reading)\D{1,12}|every )(?P<count>\d+) pulses"
_COUNT_OF_PULSES = re.compile(r"(?i)(n|num|no\.?|#|number of)?[ _]?pulses?([ _]?count)?|burst")
_CELL_HEADING = re.compile(r"(?i)(device|cell|dut)[ _]?(no\.?|number|name|id|#)?")
_POLARITY_HEADING = re.compile(r"(?i)polarity|sign")
_GROUP_HEADING = re.compile(r"(?i)cycle|ramp|direction|phase|device|cell|dut|volt|amplitude")


def counter_columns(grid: Grid, headings: list[str]) -> list[int]:
    """The places of the columns that count pulses or rows. The likeliest to hold pulse numbers is first."""
    columns = grid.values.T
    can_count = [place for place, column in enumerate(columns) if _can_count(column) and not unit_in(headings[place])]
    places = [place for place in can_count if PULSE_HEADING.fullmatch(headings[place])]
    places += [place for place in can_count if _COUNTER_HEADING.fullmatch(headings[place])]
    places += [place for place in can_count if _counts(columns[place], headings[place], len(columns) == 1)]
    return list(dict.fromkeys(places))


def _can_count(column: np.ndarray) -> bool:
    numbers = np.unique(column[~np.isnan(column)])
    return bool(len(numbers) > 2 and numbers[0] >= 0 and not (numbers % 1).any())


def _counts(column: np.ndarray, heading: str, is_alone: bool) -> bool:
    """Whether a column goes by ones from 0 or 1. Beside other columns it may also go backward, or repeat."""
    numbers = column[~np.isnan(column)]
    steps = np.diff(numbers)
    if numbers.min() > 1:
        return False
    if np.mean(steps == 1) >= 0.75:
        return True
    if is_alone or _GROUP_HEADING.search(heading):
        return False
    changes = steps[steps != 0]
    is_more_than_a_few_groups = len(changes) ** 2 > len(numbers)
    return bool(is_more_than_a_few_groups and max(np.mean(changes == 1), np.mean(changes == -1)) >= 0.75)


def is_label(heading: str, column: np.ndarray) -> bool:
    """Whether a column only numbers each row's cell, or gives the sign of its pulse."""
    return bool(_POLARITY_HEADING.fullmatch(heading)) or _names_cells(heading, column)


def _names_cells(heading: str, column: np.ndarray) -> bool:
    return bool(_CELL_HEADING.fullmatch(heading)) and not (column % 1 > 0).any()


def restarts_in(pulse_numbers: np.ndarray) -> list[int]:
    """The rows at which the numbers start again. A fall of one is a count down, as some number a falling ramp."""
    return [int(row) + 1 for row in np.flatnonzero(np.diff(pulse_numbers) < -1)]


def check_order(grid: Grid, headings: list[str], counters: list[int]) -> None:
    _refuse_unnumbered_rows(grid, headings, counters)
    for place, heading in enumerate(headings):
        column = grid.values[:, place]
        time_steps = _time_steps(grid, place, heading)
        if PULSE_HEADING.fullmatch(heading) or _COUNTER_HEADING.fullmatch(heading):
            _refuse_skips(grid, column)
        elif (time_steps < 0).sum() > (time_steps > 0).sum():
            raise InputError("the times fall; put the earliest reading first", line=int(grid.lines[1]))
        elif _counts_bursts(grid, place, heading):
            _refuse_skips(grid, column)
        elif _names_cells(heading, column):
            _refuse_mixed_cells(grid, place)
    if counters:
        _refuse_repeats_and_falls(grid, grid.values[:, counters[0]])


def refuse_bursts(grid: Grid, headings: list[str], notes: list[str]) -> None:
    """A column or a note may say that several pulses came between one reading and the next."""
    for line, note in enumerate(notes, 1):
        match = re.search(rf"(?i){_BURST}\D{{0,30}}(?P<count>\d+)", note.replace("_", " "))
        match = match or re.search(_BURST_IN_WORDS, note)
        if match and int(match["count"][:9]) > 1:
            raise _bursts_error(int(match["count"][:9]), "note", line)
    for heading, column in zip(headings, grid.values.T, strict=True):
        is_constant_count = _COUNT_OF_PULSES.fullmatch(heading) and len(np.unique(column)) == 1
        is_burst = is_constant_count or re.search(rf"(?i){_BURST}", heading.replace("_", " "))
        if is_burst and (column > 1).any():
            row = int((column > 1).argmax())
            raise _bursts_error(column[row], "column", int(grid.lines[row]))


def _bursts_error(count: float, source: str, line: int) -> InputError:
    cause = f"these readings are {count:g} pulses apart, and there should be one after each pulse"
    return InputError(f"{cause}; interpolate them, or remove this {source} to count each burst as one pulse", line=line)


def _time_steps(grid: Grid, place: int, heading: str) -> np.ndarray:
    """How a column of times moves from row to row. Empty for any other column."""
    column = grid.values[:, place]
    if not np.isnan(column).all():
        return np.diff(column if is_clock(heading) else [])
    matches = filter(None, map(_TIME_OF_DAY.search, grid.text(place)))
    seconds = [3600 * int(match[1]) + 60 * int(match[2]) + float(match[3] or 0) for match in matches]
    # Dates are written in too many ways. The time of day is enough, once noon and midnight are allowed for.
    return (np.diff(seconds) + _HALF_DAY_S / 2) % _HALF_DAY_S - _HALF_DAY_S / 2


def _counts_bursts(grid: Grid, place: int, heading: str) -> bool:
    """Whether a column counts pulses under some other heading, or is a first column that goes 0, 5, 10 and so on."""
    column = grid.values[:, place]
    if not _can_count(column) or base_in(heading) or is_time(heading) or _MEASURES_A_PULSE.search(heading):
        return False
    steps = np.diff(column)
    if "puls" in heading.lower():
        return bool(np.mean(steps > 0) >= 0.75)
    usual_step = np.nanmedian(steps)
    is_even = column[0] <= usual_step and np.mean(steps == usual_step) >= 0.75
    others_are_measured = (grid.values[:, 1:] % 1 > 0).any()
    return bool(place == 0 and is_even and others_are_measured and not base_of_symbol(heading))


def _refuse_unnumbered_rows(grid: Grid, headings: list[str], counters: list[int]) -> None:
    """A spreadsheet may end in a row of averages, which has a word or nothing in the place of its pulse or time."""
    is_number = ~np.isnan(grid.values)
    times = [place for place, heading in enumerate(headings) if is_clock(heading)]
    places = counters + [place for place in times if is_number[:, place].mean() > 0.5]
    is_unnumbered = is_number.any(axis=1) & ~is_number[:, places].any(axis=1)
    for place in places:
        gaps = np.flatnonzero(~is_number[:, place]).tolist()
        cells = grid.text(place) if gaps else []
        for row in gaps:
            if is_unnumbered[row] or cells[row].lower() not in ("", *MISSING):
                cell = quoted(cells[row]) if cells[row] else "nothing"
                cause = f"column {place + 1} has {cell} in the place of a number"
                advice = "delete this line if it is not a reading, or give each direction its own file"
                raise InputError(f"{cause}; {advice}", line=int(grid.lines[row]))


def _refuse_skips(grid: Grid, column: np.ndarray) -> None:
    steps = np.diff(column)
    if (steps > 1).any() and not (column % 1 > 0).any():
        row = int((steps > 1).argmax())
        raise _bursts_error(steps[row], "column", int(grid.lines[row + 1]))


def _refuse_mixed_cells(grid: Grid, place: int) -> None:
    names = np.array(grid.text(place))
    changes = np.flatnonzero(names[1:] != names[:-1])
    if len(changes) > len(names) / 2 > len(set(names)):
        cause = f"the rows go from cell to cell; sort them by column {place + 1} and then by pulse"
        raise InputError(cause, line=int(grid.lines[changes[0] + 1]))


def _refuse_repeats_and_falls(grid: Grid, pulse_numbers: np.ndarray) -> None:
    """Neither can be put right here: a repeat may be another read or another cell, and a fall may be a count down."""
    steps = np.diff(pulse_numbers)
    if (steps == 0).any():
        row = int((steps == 0).argmax()) + 1
        cause = f"pulse {pulse_numbers[row]:g} has more than one reading"
        advice = "average repeated reads, or give each cell a column of its own"
        raise InputError(f"{cause}; {advice}", line=int(grid.lines[row]))
    if (steps < 0).any() and not (steps == 1).any():
        cause = "the pulse numbers fall; sort the rows so that they rise, or remove them if this is the order measured"
        raise InputError(cause, line=int(grid.lines[(steps < 0).argmax() + 1]))
