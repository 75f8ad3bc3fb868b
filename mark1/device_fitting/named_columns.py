"""Finding the columns that `--column` names."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from mark1.device_fitting.lab_table import MAX_PREAMBLE_LINES, LabTable
from mark1.errors import InputError, quoted

_MAX_LISTED = 20  # headings in a message


def named_places(tables: dict[Path, LabTable], names: Sequence[str]) -> dict[Path, list[int]]:
    """Each file uses those of the names that it has. Every name must be in some file, and every file must have one."""
    for name in names:
        if not any(_places(table, name) for table in tables.values()):
            raise _unknown([name], tables)
    places = {}
    for path, table in tables.items():
        places[path] = sorted({place for name in names for place in _places(table, name)})
        if names and not places[path]:
            raise _unknown(names, {path: table})
    return places


def _places(table: LabTable, name: str) -> list[int]:
    """A heading comes before a number. It may be given without the unit from a row of units below it."""
    wanted = _folded(name)
    if not wanted:
        return []
    for headings in table.headings, table.grid.header.cells if table.grid.header else []:
        places = [place for place, heading in enumerate(headings) if _folded(heading) == wanted]
        if places:
            return places
    return [place for place in range(len(table.headings)) if str(place + 1) == wanted]


def _folded(heading: str) -> str:
    return unicodedata.normalize("NFKC", heading).strip().casefold()


def _unknown(names: Sequence[str], tables: dict[Path, LabTable]) -> InputError:
    contents = [f"{path} has {table.listed(range(len(table.headings)), _MAX_LISTED)}" for path, table in tables.items()]
    cause = f"there is no column {' or '.join(map(quoted, names))}; {'; '.join(contents)}"
    if any(
        _folded(name) in map(_folded, table.grid.text(0)[:MAX_PREAMBLE_LINES])
        for name in names
        for table in tables.values()
    ):
        cause += ". Delete any notes above the headings"
    return InputError(cause, "--column")
