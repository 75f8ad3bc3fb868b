"""The voltage at which currents were read, from the table, from the notes above it or from the option."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mark1.errors import InputError, quoted
from mark1.stimuli.readers.table_cells import Grid

_NAME = r"((v|volts?|voltage)[ _]?(r|rd|read)|read(ing|out)?[ _]?(v|volts?|voltage|bias))"
_UNIT = r"[ _/]*[(\[]?(?P<unit>m?V)?[)\]]?"
_NUMBER = r"(?P<number>[-+]?\d*[.,]?\d+(e[-+]?\d+)?)"

READ_VOLTAGE_HEADING = re.compile(rf"(?i){_NAME}(?P<suffix> ?\d+|[ _][a-z0-9]+)??{_UNIT}")
# In `Read voltage 2 (V),0.1` and `Vread 2 = 0.1`, the 2 is part of the name.
_ORDINAL = r"([ _]?#?\d(?=[ _]*[(\[]m?V[)\]][\s,;:=\"]+[-+.\d]|\s*[:=;\t]\s*[-+.\d]|,\s*[-+]?\d*\.\d))?"
_NOTE = re.compile(
    rf"(?i)(?<![a-z])((?P<drain>v_?ds?|drain[ _]voltage)|{_NAME}){_ORDINAL}{_UNIT}[\s,;:=\"]+{_NUMBER}"
    r'([\s,;"]*[(\[]?(?P<later_unit>m?V|(milli)?volts?)\b[)\]]?)?(?P<rest>.*)'
)
# What may follow a number that has no unit after it: nothing, another setting, or a remark in another cell.
_ENDS_NUMBER = re.compile(r'(?i)[\s,;"]*$|[\s,;"]+[a-z]\w* ?[:=]|"?\s*[,;\t][\s,;"]*[a-z]{3}')
_ANOTHER_VOLTAGE = re.compile(rf"(?i)\s*([-–~/,;&]|to|and|or)\s*{_NUMBER} ?m?V\b")
# A transistor is read at its drain's voltage, and `Write/read voltage` is followed by the write voltage first.
_NAMES_OTHER_VOLTAGE = re.compile(r"(?i)(gate|word ?line|\bwl|(set|write|prog|program|erase|pulse) ?(/|&|and))[ _]*$")
_IN_HEADING = re.compile(
    rf"(?i)(?P<marker>(@|\bat|read|\bv ?(r|ds?))[ =:(]*)?{_NUMBER} ?(?P<unit>m?V)\b(?! ?(pulse|set|reset|write))"
)
_OTHER_VOLTAGE_IN_HEADING = re.compile(r"(?i)pulse|set|write|prog|gate|potentiat|depress|lt[pd]|\bv ?(gs?|p|w)\b")
_ANY_VOLTAGE_HEADING = re.compile(
    rf"(?i)((meas\w*|source|drain|dc)[ _.]*)?(v|volts?|voltage|bias|v_?ds?([ _]read)?|v\d){_UNIT}"
)
_DRAIN_CURRENT = re.compile(r"(?i)i_?ds?(?![a-z])|drain")
_DRAIN_VOLTAGE = re.compile(r"(?i)v_?ds?(?![a-z])|drain")
_MAX_USUAL_READ_VOLTS = 0.5  # more is likelier to be the height of the pulses
_MAX_READ_VOLTS = 20  # more is millivolts whose unit was not written
_TOLERANCE = 0.02  # a measured voltage is a little off the one that was set


class _Source(NamedTuple):
    """A voltage that a file states once."""

    name: str
    volts: float
    line: int | None
    is_certain: bool  # if not, it may be the height of the pulses


def read_volts(
    grid: Grid, headings: list[str], notes: list[str], place: int, given: float | None
) -> np.ndarray | float | None:
    """For the currents in one column. The file's own voltages are used if it has any, and all sources must agree."""
    volts = _agreed_volts(grid, headings, notes, place, given)
    highest = 0 if volts is None else np.abs(volts).max()
    if highest > _MAX_READ_VOLTS and not given:
        cause = f"a read voltage of {highest:g} V is very high"
        raise InputError(f"{cause}; if it is in mV, say so in the file, or else confirm it with --read-voltage")
    return volts


def _agreed_volts(
    grid: Grid, headings: list[str], notes: list[str], place: int, given: float | None
) -> np.ndarray | float | None:
    drain = _drain_volts(grid, headings, place)
    if drain:
        return _confirmed(drain, given)
    volts = given or None
    name = "--read-voltage"
    sources = [*_in_notes(notes), *_in_heading(grid, headings[place]), *_constant_columns(grid, headings)]
    for source in sources:
        if source.is_certain:
            if volts and _differ(source.volts, volts):
                cause = f"{source.name} is {source.volts:g} V, which disagrees with {name}"
                raise InputError(f"{cause}; correct or remove one of them", line=source.line)
            volts = source.volts
            name = f"the {source.volts:g} V of line {source.line}"
    if any(source.is_certain for source in sources) or any(map(READ_VOLTAGE_HEADING.fullmatch, headings)):
        rows = np.flatnonzero(~np.isnan(grid.values[:, place]))
        return _from_columns(grid, _own_voltage_columns(headings, place), rows, volts, name)
    if sources and (not given or all(_differ(source.volts, given) for source in sources)):
        return _confirmed(sources[0], given)
    return volts


def _confirmed(source: _Source, given: float | None) -> float:
    """A voltage that the file does not call the read voltage must be given as the option too."""
    if not given or _differ(source.volts, given):
        cause = f"{source.name} is {source.volts:g} V, which may be the read voltage or the height of the pulses"
        advice = f"confirm it with --read-voltage {source.volts:g}, or take it out of the file"
        if abs(source.volts) > _MAX_USUAL_READ_VOLTS:
            cause = f"{source.name} is {source.volts:g} V, which is probably the height of the pulses"
            advice = "if so, take it out of the file. Give --read-voltage the volts at which the currents were read"
        raise InputError(f"{cause}; {advice}", line=source.line)
    return given


def _drain_volts(grid: Grid, headings: list[str], place: int) -> _Source | None:
    """A drain current goes with the drain's voltage. Any `Vread` beside that may be the gate's."""
    if not _DRAIN_CURRENT.match(headings[place]):
        return None
    drains = [heading if _DRAIN_VOLTAGE.match(heading) else "" for heading in headings]
    return next(_constant_columns(grid, drains), None)


def _differ(volts: np.ndarray | float, other: np.ndarray | float) -> np.ndarray:
    return np.asarray(abs(np.abs(volts) - np.abs(other)) > _TOLERANCE * np.abs(other))


def _factor(unit: str | None) -> float:
    return 0.001 if (unit or "").lower().startswith("m") else 1


def _in_notes(notes: list[str]) -> Iterator[_Source]:
    """From `Read voltage (V),0.2` or `Vread = 200 mV`. A drain voltage may be that of the pulses."""
    for line, note in enumerate(notes, 1):
        match = _NOTE.search(note)
        if match and _is_one_voltage(match) and not _NAMES_OTHER_VOLTAGE.search(note[: match.start()]):
            volts = float(match["number"].replace(",", ".")) * _factor(match["unit"] or match["later_unit"])
            if volts and match["drain"]:
                yield _Source(f"the note of {match['drain']}", volts, line, False)
            elif volts:
                yield _Source("the note of the read voltage", volts, line, True)


def _is_one_voltage(note: re.Match[str]) -> bool:
    """False for `200m`, `200 uV` or `0.1, 0.2`, and for two units that differ. The user must then give the voltage."""
    if not note["later_unit"]:
        return bool(_ENDS_NUMBER.match(note["rest"]))
    units_agree = not note["unit"] or _factor(note["unit"]) == _factor(note["later_unit"])
    return units_agree and not _ANOTHER_VOLTAGE.match(note["rest"])


def _in_heading(grid: Grid, heading: str) -> Iterator[_Source]:
    """From `I at 0.1 V (uA)` or `Iread @ 200 mV (uA)`. A bare `I 0.1 V (uA)` does not say what the voltage is."""
    words = re.sub(r"(?<=\d)p(?=\d)", ".", heading).replace("_", " ")  # 0p2V is 0.2 V
    names_another = bool(_OTHER_VOLTAGE_IN_HEADING.search(words))
    for match in _IN_HEADING.finditer(words):
        volts = float(match["number"].replace(",", ".")) * _factor(match["unit"])
        is_certain = bool(match["marker"])
        if names_another and (match["marker"] or "").lower().startswith(("at", "@")):
            is_certain = "read" in words.lower()  # `I set at 2 V` may give the height of the pulses
        if volts and grid.header and (match["marker"] or not names_another):
            yield _Source(f"the voltage in {quoted(heading)}", volts, grid.header.line, is_certain)


def _constant_columns(grid: Grid, headings: list[str]) -> Iterator[_Source]:
    """Such as `Voltage (V)` or `Vd (V)`, which do not say that the cell was read at that voltage."""
    for heading, column in zip(headings, grid.values.T, strict=True):
        match = _ANY_VOLTAGE_HEADING.fullmatch(heading)
        numbers = column[~np.isnan(column)]
        if match and len(numbers) and numbers[0] and not _differ(numbers, np.median(numbers)).any():
            volts = float(np.median(numbers)) * _factor(match["unit"])
            yield _Source(quoted(heading), volts, int(grid.lines[0]), False)


def _own_voltage_columns(headings: list[str], place: int) -> list[str]:
    """The headings, with other currents' voltages blanked. `Vread LTP` goes with `I LTP`, and `Vread2` with `I2`."""
    own_words = re.findall(r"[a-z]+|\d+", headings[place].lower())
    matches = [READ_VOLTAGE_HEADING.fullmatch(heading) for heading in headings]
    suffixes = [(match["suffix"] or "").strip(" _").lower() if match else "" for match in matches]
    has_plain = any(match and not match["suffix"] for match in matches)
    if not has_plain and set(suffixes).isdisjoint(own_words):  # none can be told to be its own, so all must agree
        return headings
    return [heading if suffix in ("", *own_words) else "" for heading, suffix in zip(headings, suffixes, strict=True)]


def _from_columns(
    grid: Grid, headings: list[str], rows: np.ndarray, volts: np.ndarray | float | None, source: str
) -> np.ndarray | float | None:
    """These `rows` of any column of read voltages, which must agree with the `volts` of another source."""
    for place, heading in enumerate(headings):
        match = READ_VOLTAGE_HEADING.fullmatch(heading)
        if not match:
            continue
        column = grid.values[rows, place] * _factor(match["unit"])
        if volts is not None:
            conflicts = _differ(column, volts)
            if conflicts.any():
                row = conflicts.argmax()
                cause = f"{quoted(heading)} is {column[row]:g} V, which disagrees with {source}"
                raise InputError(f"{cause}; correct or remove one of them", line=int(grid.lines[rows[row]]))
            column = np.where(np.isnan(column), volts, column)
        is_missing = np.isnan(column) | (column == 0)
        if is_missing.any():
            cause = f"{quoted(heading)} should be a number of volts other than 0"
            raise InputError(cause, line=int(grid.lines[rows[is_missing.argmax()]]))
        volts = column
        source = quoted(heading)
    return volts
