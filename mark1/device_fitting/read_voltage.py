"""The voltage at which currents were read, from a column of the table or from the option."""

import re

import numpy as np

from mark1.errors import InputError, quoted
from mark1.stimuli.readers.table_cells import Grid

READ_VOLTAGE_HEADING = re.compile(
    r"(?i)((v|volts?|voltage)[ _]?(r|rd|read)|read[ _]?(v|volts?|voltage|bias))[ _/]*[(\[]?(?P<unit>m?V)?[)\]]?"
)
_TOLERANCE = 0.02  # a measured voltage is a little off the one that was set


def read_volts(grid: Grid, headings: list[str], given: float | None, length: int) -> np.ndarray | float | None:
    """For the first `length` rows. The table's own voltages are used if it has any, and all sources must agree."""
    volts: np.ndarray | float | None = given or None
    source = "--read-voltage"
    for place, heading in enumerate(headings):
        match = READ_VOLTAGE_HEADING.fullmatch(heading)
        if not match:
            continue
        column = grid.values[:length, place]
        if (match["unit"] or "").lower() == "mv":
            column = column / 1000
        if volts is not None:
            conflicts = abs(abs(column) - np.abs(volts)) > _TOLERANCE * np.abs(volts)
            if conflicts.any():
                row = conflicts.argmax()
                cause = f"{quoted(heading)} is {column[row]:g} V, which disagrees with {source}"
                raise InputError(f"{cause}; correct or remove one of them", line=int(grid.lines[row]))
            column = np.where(np.isnan(column), volts, column)
        is_missing = np.isnan(column) | (column == 0)
        if is_missing.any():
            cause = f"{quoted(heading)} should be a number of volts other than 0"
            raise InputError(cause, line=int(grid.lines[is_missing.argmax()]))
        volts = column
        source = quoted(heading)
    return volts
