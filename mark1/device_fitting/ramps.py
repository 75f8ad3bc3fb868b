"""Reading pulse ramps as people save them: any number in a file, in either direction, in any usual unit."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from mark1.device_fitting.averaging import aligned, mean_ramp
from mark1.device_fitting.clipping import clipped_levels
from mark1.device_fitting.columns import read_columns
from mark1.device_fitting.first_pulses import with_first_pulses
from mark1.device_fitting.flat_turns import flat_end_length
from mark1.device_fitting.headings import is_average
from mark1.device_fitting.lab_table import open_table
from mark1.device_fitting.named_columns import named_places
from mark1.device_fitting.reading_rows import changing_heights
from mark1.device_fitting.stray_readings import is_far_below
from mark1.device_fitting.trimming import TrimmedRuns
from mark1.device_fitting.turning_points import MAX_STEP, MIN_READINGS, noise_of
from mark1.device_fitting.units import Unit
from mark1.errors import InputError

_MAX_UNREMARKED_COLUMN_RATIO = 3  # between the highest conductances of two columns
_MIN_EXPLAINED = 0.5  # the share of a mean ramp's variance that a steady rise or fall must explain


class Ramps(NamedTuple):
    """Each is the siemens before the first pulse, and after each one."""

    up: list[np.ndarray]
    down: list[np.ndarray]


class AveragedRamps(Ramps):
    """Some were averaged before they were saved, so they do not show all of a cell's noise."""


def read_ramps(
    files: dict[Path, int],
    unit: Unit | None = None,
    read_voltage: float | None = None,
    note: Callable[[str], None] = lambda sentence: None,
    column_names: Sequence[str] = (),
) -> Ramps:
    """Each file goes with its direction: 1 up, -1 down, or 0 to find out from its readings.

    `note` is given a sentence for each file, which says which of its columns were used.
    It is given another for columns that are very unlike or averaged, for readings that are left out, and for any doubt.
    `column_names` are headings, or numbers from 1. Without them, the columns of readings are chosen by their headings.
    """
    tables = {}
    for path in files:
        with _errors_in(path):
            tables[path] = open_table(path)
    named = named_places(tables, column_names)
    all_columns = {}
    for path, direction in files.items():
        with _errors_in(path):
            all_columns[path] = read_columns(
                tables[path], named[path], unit, read_voltage, may_be_faint=bool(direction)
            )
    all_runs = [run for columns in all_columns.values() for run in columns.runs]
    ramps = Ramps([], [])
    has_estimated_turns = False
    for path, direction in files.items():
        table = tables[path]
        columns = all_columns[path]
        trimmed = TrimmedRuns(table, columns, all_runs, may_be_faint=bool(direction))
        has_estimated_turns |= any(trimmed.estimated_cuts)
        own = Ramps([], [])
        used = set()
        for run, cuts in zip(trimmed.runs, trimmed.cuts, strict=True):
            for cut in cuts:
                (own.up if cut.direction > 0 else own.down).append(run.siemens[cut.rows])
                used.add(run.place)
        unused = {*columns.unused, *(run.place for run in columns.runs)} - used
        left_out = f", and left out {table.listed(unused)}" if unused else ""
        if not used:
            for name in Ramps._fields:
                _refuse_single_step(
                    [run.siemens for run in trimmed.runs if len(run.siemens) < MIN_READINGS], name, path
                )
            cause = f"it holds no ramp of {MIN_READINGS} or more readings that rises or falls clearly"
            raise InputError(f"{cause}; left out {table.listed(unused)}" if unused else cause, path)
        _refuse_shapeless(own, path)
        if (direction > 0 and own.down) or (direction < 0 and own.up):
            raise InputError("its conductance goes the other way; exchange --up and --down, or check --unit", path)
        ramps.up.extend(own.up)
        ramps.down.extend(own.down)
        note(f"{path.name}: used {table.listed(used)}{_read_at(columns.read_volts)}{left_out}.")
        if columns.dead:
            note(f"{path.name}: left out {table.listed(columns.dead)}, for moving far less than the other cells.")
        tops = {place: max(run.siemens.max(initial=0) for run in trimmed.runs if run.place == place) for place in used}
        low, high = min(tops, key=tops.__getitem__), max(tops, key=tops.__getitem__)
        if tops[high] > _MAX_UNREMARKED_COLUMN_RATIO * tops[low]:
            ratio = f"{table.name(high)} conducts {tops[high] / tops[low]:.2g} times as much as {table.name(low)}"
            note(f"{path.name}: {ratio}, and both are fitted. If one is not a cell's reading, use --column.")
        averages = [place for place in used if is_average(table.headings[place])]
        if averages:
            ramps = AveragedRamps(*ramps)
            doubt = f"averaging hides noise, so the noise figures from {table.listed(averages)} are probably too low"
            note(f"{path.name}: {doubt}. Give the single ramps to measure it.")
        for place in changing_heights(table):
            doubt = "the fit takes all pulses in one direction to be equal, so it holds only for this whole sequence"
            note(f"{path.name}: {table.name(place)} changes from pulse to pulse, but {doubt}.")
        for remark in trimmed.remarks:
            note(f"{path.name}: {remark}")
    for name, found in ramps._asdict().items():
        if not found:
            _refuse_single_step([run.siemens for run in all_runs], name)
            advice = "If one is faint, give each its own file, with --up and --down"
            raise InputError(f"no ramp goes {name} by much; give one in each direction. {advice}")
    _remark_on_lone_bottom(ramps, note)
    ramps = ramps._replace(
        up=with_first_pulses("up", ramps.up, ramps.down, note),
        down=with_first_pulses("down", ramps.down, ramps.up, note),
    )
    _remark_on_clipping(ramps, note)
    _remark_on_lengths(ramps, has_estimated_turns, note)
    _remark_on_flat_ends(ramps, note)
    return ramps


def _remark_on_lone_bottom(ramps: Ramps, note: Callable[[str], None]) -> None:
    """A first reading from before forming cannot always be told from a real first step. It decides the on/off ratio."""
    up, down = map(mean_ramp, ramps)
    lowest = min(up[1:].min(), down.min())
    if is_far_below(up[0], lowest, noise_of(up)):
        doubt = f"The on/off ratio rests on the reading before the first pulse up, {1e6 * up[0]:.3g} µS"
        note(f"{doubt}; the ramps never return below {1e6 * lowest:.3g} µS. If it is from before forming, delete it.")


def _remark_on_clipping(ramps: Ramps, note: Callable[[str], None]) -> None:
    for level in clipped_levels(ramps.up + ramps.down):
        fact = f"Readings repeat exactly at {1e6 * level:.3g} µS, so they are kept out of the noise figures"
        note(f"{fact}. If the instrument clipped them, the cell's range is wider than the fit's.")


def _remark_on_lengths(ramps: Ramps, has_estimated_turns: bool, note: Callable[[str], None]) -> None:
    for name, found in ramps._asdict().items():
        if aligned(found) is not found:
            pulses = [len(ramp) - 1 for ramp in found]
            fact = f"The ramps {name} have from {min(pulses):,} to {max(pulses):,} pulses"
            method = "They are averaged by their share of the way, so the states are their mean length."
            doubt = " The lengths are estimates, since noise can move a turn." if has_estimated_turns else ""
            note(f"{fact}. {method}{doubt}")


def _remark_on_flat_ends(ramps: Ramps, note: Callable[[str], None]) -> None:
    for name, found in ramps._asdict().items():
        mean = mean_ramp(found)
        flat = flat_end_length(mean)
        if flat:
            fact = f"The mean ramp {name} is nearly flat for the last {flat:,} of its {len(mean) - 1:,} pulses"
            note(f"{fact}. They count as states, though about {len(mean) - 1 - flat:,} pulses cross the range.")


@contextmanager
def _errors_in(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, path, error.line) from None


def _refuse_single_step(runs: list[np.ndarray], name: str, path: Path | None = None) -> None:
    """`name` is the direction, `up` or `down`."""
    way = 1 if name == "up" else -1
    if any((way * np.diff(run) > MAX_STEP * np.ptp(run)).any() for run in runs if len(run)):
        verb = "sets" if name == "up" else "resets"
        cause = f"no ramp goes {name}: the cell {verb} in one pulse, and a fit needs a gradual ramp each way"
        raise InputError(f"{cause}; give a file of ramps {name}, measured with weaker pulses if need be", path)


def _refuse_shapeless(ramps: Ramps, path: Path) -> None:
    for name, found in ramps._asdict().items():
        if not found:
            continue
        mean = mean_ramp(found)
        _refuse_single_step([mean], name, path)
        steady = isotonic_regression(mean, increasing=name == "up").x
        if steady.var() < _MIN_EXPLAINED * mean.var():
            cause = f"a ramp {name} explains only {steady.var() / mean.var():.0%} of how its readings vary"
            raise InputError(f"{cause}; check that each column has one reading after each pulse", path)


def _read_at(volts: list[float]) -> str:
    shown = [f"{each:g} V" for each in sorted(set(volts))]
    if len(shown) > 2:
        return f" as read at {shown[0]} to {shown[-1]}"
    return f" as read at {' and '.join(shown)}" if shown else ""
