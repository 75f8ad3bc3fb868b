"""Choosing the columns of a table that are the cell's readings, and their units.

A column is left out only for a plain reason. If unlike columns remain, the user is asked to choose.
"""

import re
from collections.abc import Iterable

import numpy as np

from mark1.device_fitting.derived_columns import multiples, shifted_copies
from mark1.device_fitting.headings import (
    is_average,
    is_before_pulse,
    is_change_or_logarithm,
    is_normalised,
    is_other,
    says_read,
)
from mark1.device_fitting.lab_table import LabTable
from mark1.device_fitting.pulse_numbers import is_label
from mark1.device_fitting.series import are_series, is_plain
from mark1.device_fitting.turning_points import is_only_noise
from mark1.device_fitting.units import (
    Unit,
    base_in,
    base_of_symbol,
    has_unknown_unit,
    is_per_size,
    likely_units,
    unit_in,
)
from mark1.errors import InputError, quoted

_STARTS_AS_NUMBER = re.compile(r"[-+−<>]?[.,]?\d")
_BASES = "S", "ohm", "A"  # in order of preference, if a file has several


def filled_columns(table: LabTable, counters: list[int]) -> list[int]:
    """A column of unreadable numbers, such as `10.1u`, is included if it may be the readings, so that it is refused."""
    headings = table.headings
    places = [place for place in range(len(headings)) if place not in counters]
    numeric = {place for place in places if len(table.numbers(place))}
    has_readings = any(not is_other(headings[place], headings) for place in numeric)
    suspects = [place for place in places if place not in numeric and (base_in(headings[place]) or not has_readings)]
    unreadable = {place for place in suspects if any(map(_STARTS_AS_NUMBER.match, table.grid.text(place)))}
    return sorted(numeric | unreadable)


def candidates_among(table: LabTable, filled: list[int]) -> list[int]:
    """The columns that their headings do not rule out."""
    headings = table.headings
    places = [place for place in filled if not is_other(headings[place], headings)]
    places = [place for place in places if not is_label(headings[place], table.grid.values[:, place])]
    absolute = [place for place in places if not is_change_or_logarithm(headings[place])]
    if not absolute:
        _refuse_normalised(table, filled)
    if places and not absolute:
        cause = f"{table.name(places[0])} is a change or a logarithm; give the readings themselves"
        raise InputError(cause, line=table.first_line)
    return absolute


def _refuse_normalised(table: LabTable, places: list[int]) -> None:
    for place in places:
        if is_normalised(table.headings[place]):
            cause = f"the readings in {table.name(place)} are normalised, so they have no unit"
            advice = "convert them back, and head the column with its unit, such as G (uS)"
            shortcut = (
                f"if they are conductances that were only divided, --column {place + 1} --unit uS takes 1 as 1 µS"
            )
            raise InputError(f"{cause}; {advice}; or, {shortcut}", line=table.first_line)


def choose(table: LabTable, candidates: list[int], given: Unit | None, may_be_faint: bool) -> list[int]:
    """The columns to read. Any that are multiples of one another are still among them."""
    headings = table.headings
    varying = _varying(table, candidates, may_be_faint)
    of_one_quantity = _of_one_quantity(table, varying, given)
    places = [place for place in of_one_quantity if says_read(headings[place])] or of_one_quantity
    places = [place for place in places if not is_average(headings[place])] or places
    places = [place for place in places if not is_before_pulse(headings[place])] or places
    columns = {place: table.numbers(place) for place in places}
    copies = multiples(columns)
    distinct = [place for place in places if place not in copies]
    if not are_series([headings[place] for place in distinct]):
        raise unclear_choice(table, distinct)
    if not any(is_plain(headings[place], is_in_series=len(distinct) > 1) for place in places):
        # A heading such as `G_ref (uS)` does not outrank `R (ohm)` by its unit, nor `G_mean (uS)` by being no mean.
        rivals = [place for place in varying if place not in places and _may_be_meant(headings[place], given)]
        if rivals:
            raise unclear_choice(table, distinct + rivals)
    shifted = shifted_copies(columns)
    return [place for place in places if place not in shifted]


def unclear_choice(table: LabTable, places: Iterable[int], reason: str = "are unlike columns") -> InputError:
    cause = f"{table.listed(places)} {reason}; name each column of the cell's readings with --column"
    return InputError(cause, line=table.first_line)


def _varying(table: LabTable, places: list[int], may_be_faint: bool) -> list[int]:
    """A setting that has two values, one for each direction, is as good as constant."""
    columns = {place: table.numbers(place) for place in places}
    unreadable = [place for place in places if not len(columns[place])]
    places = [place for place in places if place not in unreadable and columns[place].min() < columns[place].max()]
    if not may_be_faint:
        places = [place for place in places if not is_only_noise(columns[place])]
    places = [place for place in places if len(np.unique(columns[place])) > 2] or places
    return sorted(places + unreadable)


def _of_one_quantity(table: LabTable, places: list[int], given: Unit | None) -> list[int]:
    """One quantity is enough, if a file has the same readings as several. A column with a unit comes first."""
    bases = {place: unit.base for place in places if (unit := unit_in(table.headings[place]))}
    if not bases:
        return places
    base = given.base if given and given.base in bases.values() else min(bases.values(), key=_BASES.index)
    return [place for place in bases if bases[place] == base]


def _may_be_meant(heading: str, given: Unit | None) -> bool:
    """Whether a column could be the readings, going by its unit. `Temp (K)` could not."""
    base = base_in(heading) or base_of_symbol(heading)
    if base:
        return not given or given.base == base
    return not re.search(r"[(\[]", heading)


def _missing_unit(table: LabTable, places: list[int]) -> InputError:
    heading = table.headings[places[0]]
    examples = likely_units(heading)
    cause = f"the unit of {table.name(places[0])} is not understood"
    if is_per_size(heading):
        advice = "first convert the readings to those of the whole cell, by its area or length"
        return InputError(f"{cause}; {advice}, and head them with a unit such as {examples}")
    if has_unknown_unit(heading):
        advice = f"convert the readings to a unit such as {examples}"
        return InputError(f"{cause}; {advice}, or add --unit if they are already in one")
    return InputError(f"no unit is given for {table.listed(places)}; add --unit, such as {examples}")


def units_of(table: LabTable, places: list[int], given: Unit | None) -> dict[int, Unit]:
    """`given` is from `--unit`. It may correct a prefix that the headings share."""
    headings = {place: table.headings[place] for place in places}
    line = table.first_line if table.grid.header else None
    units = {place: unit for place, heading in headings.items() if (unit := unit_in(heading))}
    if not given:
        unitless = [place for place in places if place not in units]
        if unitless:
            _refuse_normalised(table, unitless)
            raise _missing_unit(table, unitless)
        return units
    are_symbols = all(map(base_of_symbol, headings.values()))  # among other letters, G and I only name columns
    for heading in headings.values():
        named = base_in(heading)
        if not named and are_symbols:
            named = base_of_symbol(heading)
        if named not in (None, given.base):
            cause = f"the heading {quoted(heading)} is of another quantity than --unit; correct one of them"
            raise InputError(cause, line=line)
    if len(set(units.values())) > 1:
        raise InputError("the headings give different units, so one --unit cannot be right; leave it out", line=line)
    return dict.fromkeys(places, given)
