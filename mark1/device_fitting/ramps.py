"""Reading pulse ramps as people save them: any number in a file, in either direction, in any usual unit."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mark1.device_fitting.columns import read_columns
from mark1.device_fitting.turns import MIN_READINGS, split
from mark1.device_fitting.units import Unit
from mark1.errors import InputError

_MAX_NAMED = 6  # columns in a sentence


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
    """
    ramps = Ramps([], [])
    for path, direction in files.items():
        try:
            columns = read_columns(path, unit, read_voltage, may_be_faint=bool(direction))
        except InputError as error:
            raise InputError(error.cause, path, error.line) from None
        found = []
        used: list[int] = []
        unused = list(columns.unused)
        for place, runs in columns.series.items():
            own = [ramp for series in runs for ramp in split(series, direction)]
            found += own
            (used if own else unused).append(place)
        if not found:
            raise InputError(f"it holds no ramp of {MIN_READINGS} or more readings that rises or falls clearly", path)
        for ramp in found:
            if direction and _direction(ramp) != direction:
                raise InputError("its conductance goes the other way; exchange --up and --down, or check --unit", path)
            (ramps.up if _direction(ramp) > 0 else ramps.down).append(ramp)
        left_out = f", and left out {_listed(columns.names, unused)}" if unused else ""
        note(f"{path.name}: used {_listed(columns.names, used)}{left_out}.")
    for name, found in ramps._asdict().items():
        if not found:
            raise InputError(f"no ramp goes {name}; give one in each direction, with --up and --down if they are faint")
    return ramps


def _listed(names: list[str], places: list[int]) -> str:
    shown = ", ".join(names[place] for place in sorted(places)[:_MAX_NAMED])
    return f"{shown} and {len(places) - _MAX_NAMED:,} more" if len(places) > _MAX_NAMED else shown


def _direction(ramp: np.ndarray) -> int:
    part = max(1, len(ramp) // 10)
    return 1 if ramp[-part:].mean() > ramp[:part].mean() else -1
