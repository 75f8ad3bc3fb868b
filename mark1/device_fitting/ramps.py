"""Reading pulse ramps as people save them: any number in a file, in either direction, in any usual unit."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from mark1.device_fitting.averaging import mean_ramp
from mark1.device_fitting.baseline import baseline_lengths
from mark1.device_fitting.columns import read_columns
from mark1.device_fitting.flat_turns import flat_turn_length
from mark1.device_fitting.turning_points import MIN_READINGS, cuts_of
from mark1.device_fitting.units import Unit
from mark1.errors import InputError

_UNLIKE_RATIO = 3  # between the highest conductances of two columns
_MAX_NAMED = 6  # columns in a sentence
_MIN_EXPLAINED = 0.5  # the share of a mean ramp's variance that a steady rise or fall must explain


class Ramps(NamedTuple):
    """Each is the siemens before the first pulse, and after each one."""

    up: list[np.ndarray]
    down: list[np.ndarray]


def read_ramps(
    files: dict[Path, int],
    unit: Unit | None = None,
    read_voltage: float | None = None,
    note: Callable[[str], None] = lambda sentence: None,
) -> Ramps:
    """Each file goes with its direction: 1 up, -1 down, or 0 to find out from its readings.

    `note` is given a sentence for each file, which says which of its columns were used.
    It is given another for columns that are very unlike, for any baseline, and for any uncertain turn.
    """
    ramps = Ramps([], [])
    for path, direction in files.items():
        try:
            columns = read_columns(path, unit, read_voltage, may_be_faint=bool(direction))
        except InputError as error:
            raise InputError(error.cause, path, error.line) from None
        runs = [(place, run) for place, series in columns.series.items() for run in series]
        before, after = baseline_lengths([run for _, run in runs])
        runs = [(place, run[before : max(0, len(run) - after)]) for place, run in runs]
        all_cuts = cuts_of([run for _, run in runs], may_be_faint=bool(direction))
        own = Ramps([], [])
        used = set()
        for (place, run), cuts in zip(runs, all_cuts, strict=True):
            for cut in cuts:
                (own.up if cut.direction > 0 else own.down).append(run[cut.rows])
                used.add(place)
        unused = {*columns.unused, *columns.series} - used
        left_out = f", and left out {_listed(columns.names, unused)}" if unused else ""
        if not used:
            cause = f"it holds no ramp of {MIN_READINGS} or more readings that rises or falls clearly"
            raise InputError(f"{cause}; left out {_listed(columns.names, unused)}" if unused else cause, path)
        _refuse_shapeless(own, path)
        if (direction > 0 and own.down) or (direction < 0 and own.up):
            raise InputError("its conductance goes the other way; exchange --up and --down, or check --unit", path)
        ramps.up.extend(own.up)
        ramps.down.extend(own.down)
        note(f"{path.name}: used {_listed(columns.names, used)}{_read_at(columns.read_volts)}{left_out}.")
        tops = {place: max(run.max() for run in columns.series[place] if len(run)) for place in used}
        low, high = min(tops, key=tops.__getitem__), max(tops, key=tops.__getitem__)
        if tops[high] > _UNLIKE_RATIO * tops[low]:
            ratio = f"{columns.names[high]} conducts {tops[high] / tops[low]:.2g} times as much as {columns.names[low]}"
            note(f"{path.name}: {ratio}, and both are fitted. If one is not a cell's reading, remove it.")
        if before:
            note(f"{path.name}: left out a flat baseline of {before:,} readings at the start and {after:,} at the end.")
        flat = flat_turn_length([run for _, run in runs], all_cuts)
        if flat:
            doubt = f"the turning point is uncertain, because the readings are flat for about {flat:,} pulses there"
            note(f"{path.name}: {doubt}. The counts of states may be out; give each direction its own file.")
    for name, found in ramps._asdict().items():
        if not found:
            raise InputError(f"no ramp goes {name}; give one in each direction, with --up and --down if they are faint")
    return ramps


def _refuse_shapeless(ramps: Ramps, path: Path) -> None:
    for name, found in ramps._asdict().items():
        if not found:
            continue
        mean = mean_ramp(found)
        steady = isotonic_regression(mean, increasing=name == "up").x
        if steady.var() < _MIN_EXPLAINED * mean.var():
            cause = f"a ramp {name} explains only {steady.var() / mean.var():.0%} of how its readings vary"
            raise InputError(f"{cause}; check that each column has one reading after each pulse", path)


def _read_at(volts: list[float]) -> str:
    shown = [f"{each:g} V" for each in sorted(set(volts))]
    if len(shown) > 2:
        return f" as read at {shown[0]} to {shown[-1]}"
    return f" as read at {' and '.join(shown)}" if shown else ""


def _listed(names: list[str], places: set[int]) -> str:
    shown = ", ".join(names[place] for place in sorted(places)[:_MAX_NAMED])
    return f"{shown} and {len(places) - _MAX_NAMED:,} more" if len(places) > _MAX_NAMED else shown
