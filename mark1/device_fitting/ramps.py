"""Reading pulse ramps as people save them: any number in a file, in either direction, in any usual unit."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter

from mark1.errors import InputError, quoted
from mark1.files.csv_text import read_table
from mark1.files.limited import MB
from mark1.stimuli.readers.table_cells import MISSING, Grid, read_grid

MAX_RAMP_BYTES = 20 * MB
MIN_READINGS = 4  # in a ramp
MAX_READING = 1e30  # instruments write an overflow as 9.9e37
MAX_RAMP_COLUMNS = 2000
MAX_LIKELY_SIEMENS = 0.1  # more suggests that a heading has left out its prefix

_PREFIXES = {
    "": 1,
    "p": 1e-12,
    "n": 1e-9,
    "u": 1e-6,
    "µ": 1e-6,
    "μ": 1e-6,
    "m": 1e-3,
    "k": 1e3,
    "K": 1e3,
    "M": 1e6,
    "G": 1e9,
}
_UNIT = re.compile(r"([pnuµμmkKMG]?) ?(S|(?i:siemens)|A|(?i:amps?|amperes?)|Ω|Ω|(?i:ohms?))")
_QUANTITIES = {"conductance": "S", "resistance": "ohm", "current": "A"}
_NOT_READINGS = re.compile(
    r"(?i)(#|n|no|index|step|t|v|(pulses?|cycle|ramp|direction|phase|time|volt(age|s)?|amplitude)\b.*)"
)
_STATISTICS = re.compile(r"(?i)\b(std|sd|st\.? ?dev|std ?dev|deviation|sigma|sem|err|error|var|variance|min|max|ci)\b")
_PULSE_NUMBERS = re.compile(r"(?i)(#|n|index|step|pulses?([ _]?(no\.?|number|count|#))?)")
_BASES = "S", "ohm", "A"  # in order of preference, if a file has several
_SPIKE = 0.5  # of the usual range: how far a reading must stand out from its neighbours
_MAX_IRREGULARITY = 0.12  # of the range, for cycles to count as being of one length
_TURN = 0.4  # of the whole range: how far the readings must come back to count as a new ramp


class Unit(NamedTuple):
    base: str  # S, ohm or A
    factor: float


class Ramps(NamedTuple):
    """Each is the siemens before the first pulse, and after each one."""

    up: list[np.ndarray]
    down: list[np.ndarray]


def parse_unit(text: str) -> Unit | None:
    match = _UNIT.fullmatch(text.strip())
    if not match:
        return None
    return Unit({"s": "S", "a": "A"}.get(match[2][0].lower(), "ohm"), _PREFIXES[match[1]])


def _unit_in(heading: str) -> Unit | None:
    """From `G (uS)`, `R_kOhm` or `current [nA]`. A bare `conductance`, with no other word, is in siemens."""
    bracketed = re.findall(r"[(\[]([^)\]]*)", heading)
    words = re.split(r"[\s_/,]+", heading.strip())
    # One last letter is a unit only after the name of a quantity: `I A` is in amperes, and `cell A` is not.
    names_a_quantity = heading.lower().startswith((*_QUANTITIES, "g", "i"))
    later_words = words[1:] if len(words[-1]) > 1 or names_a_quantity else []
    for text in bracketed or later_words:
        unit = parse_unit(text)
        if unit:
            return unit
    named = [base for word, base in _QUANTITIES.items() if word in heading.lower()]
    is_bare = len([word for word in words if not word.isdigit()]) == 1 and not bracketed
    return Unit(named[0], 1) if named and is_bare else None


def read_ramps(files: dict[Path, int], unit: Unit | None = None, read_voltage: float | None = None) -> Ramps:
    """Each file goes with its direction: 1 up, -1 down, or 0 to find out from its readings."""
    ramps = Ramps([], [])
    for path, direction in files.items():
        try:
            found = [ramp for series in _series(path, unit, read_voltage) for ramp in _split(series, direction)]
        except InputError as error:
            raise InputError(error.cause, path, error.line) from None
        if not found:
            raise InputError(f"it holds no ramp of {MIN_READINGS} or more readings that rises or falls clearly", path)
        for ramp in found:
            if direction and _direction(ramp) != direction:
                raise InputError("its conductance goes the other way; exchange --up and --down, or check --unit", path)
            (ramps.up if _direction(ramp) > 0 else ramps.down).append(ramp)
    for name, found in ramps._asdict().items():
        if not found:
            raise InputError(f"no ramp goes {name}; give one in each direction, with --up and --down if they are faint")
    return ramps


def _direction(ramp: np.ndarray) -> int:
    part = max(1, len(ramp) // 10)
    return 1 if ramp[-part:].mean() > ramp[:part].mean() else -1


def _series(path: Path, unit: Unit | None, read_voltage: float | None) -> Iterator[np.ndarray]:
    """Runs of readings in siemens: one for each column, or several if the pulse numbers start again."""
    grid = read_grid(read_table(path, MAX_RAMP_BYTES))
    if grid.values.shape[1] > MAX_RAMP_COLUMNS:
        raise InputError(f"it has more than the limit of {MAX_RAMP_COLUMNS:,} columns; each ramp should run down one")
    headings = [""] * grid.values.shape[1]
    if grid.header:
        headings = [unicodedata.normalize("NFKC", cell).strip() for cell in grid.header.cells]
    _refuse_skipped_pulses(grid, headings)
    counters = [place for place, column in enumerate(grid.values.T) if _counts_pulses(column, headings[place])]
    places = [
        place
        for place, heading in enumerate(headings)
        if place not in counters and not np.isnan(grid.values[:, place]).all() and not _is_other(heading)
    ]
    with_units = [place for place in places if _unit_in(headings[place])]
    restarts: list[int] = []
    if counters:
        restarts = (np.flatnonzero(np.diff(grid.values[:, counters[0]]) < 0) + 1).tolist()
    if with_units:  # one quantity is enough, if a file has the same readings as several
        units = [_unit_in(headings[place]) for place in with_units]
        best = min(filter(None, units), key=lambda each: _BASES.index(each.base))
        places = [place for place, each in zip(with_units, units, strict=True) if each == best]
    for place in places:
        its_unit = unit or _unit_in(headings[place])
        if not its_unit:
            raise InputError("its headings do not give a unit; add --unit, such as uS, kohm or A")
        siemens = _in_siemens(_readings(grid, place), its_unit, read_voltage)
        if not unit and np.median(siemens) > MAX_LIKELY_SIEMENS:
            raise InputError(
                f"by its headings, a cell conducts {np.median(siemens):.3g} siemens; add --unit, such as uS"
            )
        _refuse_spike(siemens, grid, place)
        yield from np.split(siemens, restarts)


def _refuse_skipped_pulses(grid: Grid, headings: list[str]) -> None:
    """The states are counted in readings, so there must be one for each pulse."""
    for heading, column in zip(headings, grid.values.T, strict=True):
        if not _PULSE_NUMBERS.fullmatch(heading) or (column % 1 > 0).any():
            continue
        steps = np.diff(column)
        if (steps > 1).any():
            row = int((steps > 1).argmax())
            cause = f"these readings are {steps[row]:g} pulses apart, and there should be one after each pulse"
            advice = "interpolate them, or remove this column to count each burst as one pulse"
            raise InputError(f"{cause}; {advice}", line=int(grid.lines[row + 1]))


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
    return bool(_NOT_READINGS.fullmatch(heading.replace("_", " "))) and not (is_numbered or _unit_in(heading))


def _counts_pulses(column: np.ndarray, heading: str) -> bool:
    steps = np.diff(column[~np.isnan(column)])
    if not len(steps) or _unit_in(heading) or np.mean(steps == 1) < 0.75:
        return False
    return bool(np.nanmin(column) in (0, 1))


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


def _in_siemens(readings: np.ndarray, unit: Unit, read_voltage: float | None) -> np.ndarray:
    sizes = abs(readings[readings != 0])
    if ((sizes < 1 / MAX_READING) | (sizes > MAX_READING)).any():
        raise InputError(
            f"a reading's size is outside {1 / MAX_READING:g} to {MAX_READING:g}; remove any overflow marks"
        )
    values = readings * unit.factor
    if unit.base == "A":
        if not read_voltage:
            raise InputError("these are currents; add --read-voltage, the volts at which they were read")
        values = values * np.sign(np.median(values)) / abs(read_voltage)
    if values.min() <= 0 and (unit.base == "ohm" or np.median(values) <= 0):
        raise InputError("a resistance or a conductance should be above zero")
    return 1 / values if unit.base == "ohm" else values


def _split(series: np.ndarray, direction: int) -> Iterator[np.ndarray]:
    """A series cut at its turning points. A jump back to the start of the next ramp is no ramp itself."""
    if len(series) < MIN_READINGS or not np.ptp(series):
        return
    turns = _turns(series)
    turns = _turns(_with_cycles_averaged(series, turns))
    for start, end in pairwise(turns):
        ramp = series[start : end + 1]
        is_jump = abs(np.diff(ramp)).max(initial=0) > 0.8 * np.ptp(ramp)
        is_clear = bool(direction) or np.ptp(ramp) > _TURN * np.ptp(series)
        if len(ramp) >= MIN_READINGS and is_clear and not (is_jump and len(turns) > 2):
            yield ramp


def _turns(series: np.ndarray) -> list[int]:
    """The places of the first reading, of each turning point, and of the last reading."""
    noise = 1.05 * float(np.median(abs(np.diff(series))))
    return [0, *_turning_points(series, max(_TURN * np.ptp(series), 6 * noise), noise), len(series) - 1]


def _with_cycles_averaged(series: np.ndarray, turns: list[int]) -> np.ndarray:
    """If the series repeats a cycle of one length, its mean cycle, repeated. Noise hardly moves the turns of that."""
    cycles = (len(turns) - 1) // 2
    if cycles < 3 or len(series) % cycles > 1:
        return series
    period = len(series) // cycles
    mean = np.resize(series[: cycles * period].reshape(cycles, period).mean(axis=0), len(series))
    return mean if np.std(series - mean) < _MAX_IRREGULARITY * np.ptp(series) else series


def _turning_points(series: np.ndarray, swing: float, noise: float) -> Iterator[int]:
    lowest = highest = 0
    way = 0
    for place, value in enumerate(series.tolist()):
        if value > series[highest]:
            highest = place
        if value < series[lowest]:
            lowest = place
        if way >= 0 and series[highest] - value > swing:
            if way:
                yield _end_of_plateau(series, highest, place, noise)
            way = -1
            lowest = place
        elif way <= 0 and value - series[lowest] > swing:
            if way:
                yield _end_of_plateau(-series, lowest, place, noise)
            way = 1
            highest = place


def _end_of_plateau(series: np.ndarray, peak: int, later: int, noise: float) -> int:
    """Noise puts a saturating ramp's peak anywhere on its plateau. If a steep drop ends that, the turn is there."""
    on_plateau = np.flatnonzero(series[peak:later] >= series[peak] - 4 * noise)
    last = peak + int(on_plateau[-1])
    return last if series[last] - series[last + 1] > 5 * noise else peak
