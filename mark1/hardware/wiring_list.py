"""A plugboard read from a table with a row for each wire: `unit`, `cell` (or `row` and `column`), `sign`."""

from itertools import islice
from pathlib import Path

import numpy as np

from mark1.errors import InputError, quoted
from mark1.files.csv_text import Row, read_table, whole_number, write_csv
from mark1.files.size_limits import MB
from mark1.settings.document import plain_name

MAX_WIRING_BYTES = 100 * MB
MAX_THRESHOLD = 16384
MAX_PLACES = 50_000_000  # A-units x the wires of the fullest one

_LAYOUTS = {3: ["unit", "cell", "sign"], 4: ["unit", "row", "column", "sign"]}
_SIGNS = {"+": 1, "-": -1, "excitatory": 1, "inhibitory": -1}


def read_wiring(path: Path, units: int, rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Return two arrays of (units, most wires): each wire's cell as int32, and its sign as int8.

    Unused places have cell -1 and sign 0. Everything counts from 0, and cells run along each row in turn.
    """
    table = read_table(path, MAX_WIRING_BYTES)
    places, headed = _columns(next(table.rows()), path)
    limits = {"unit": units, "cell": rows * columns, "row": rows, "column": columns}
    wires: dict[int, dict[int, tuple[int, int]]] = {}  # by unit and cell: the sign and the line
    for line, texts in islice(table.rows(), headed, None):
        try:
            given = {name: texts[place] for name, place in places.items()}
            sign = _sign(given.pop("sign"))
            at = {name: _index(name, text, limits[name]) for name, text in given.items()}
            cell = at["cell"] if "cell" in at else at["row"] * columns + at["column"]
            if "row" in at and "column" in at and cell != at["row"] * columns + at["column"]:
                raise InputError(f"cell {cell} is not in row {at['row']}, column {at['column']}")
            own = wires.setdefault(at["unit"], {})
            if cell in own:
                raise InputError(f"unit {at['unit']} is already wired to cell {cell}, on line {own[cell][1]}")
        except InputError as error:
            raise InputError(error.cause, path, line) from None
        own[cell] = sign, line
    if not wires:
        raise InputError("the list has no wires", path)
    most = max(map(len, wires.values()))
    if units * most > MAX_PLACES:
        raise InputError(f"{units:,} units of up to {most:,} wires pass the limit of {MAX_PLACES:,}", path)
    cells = np.full((units, most), -1, np.int32)
    signs = np.zeros((units, most), np.int8)
    for unit, own in wires.items():
        cells[unit, : len(own)] = list(own)
        signs[unit, : len(own)] = [sign for sign, _ in own.values()]
    return cells, signs


def _columns(first: Row, path: Path) -> tuple[dict[str, int], bool]:
    """Where each column is, and whether the first row is a header."""
    names = [plain_name(cell) for cell in first.cells]
    headed = whole_number(names[0]) is None or len(names) not in _LAYOUTS
    names = names if headed else _LAYOUTS[len(names)]
    by_cell = "cell" in names or not {"row", "column"} & set(names)
    for name in _LAYOUTS[3 if by_cell else 4]:
        if names.count(name) != 1:
            cause = f"one column must be called {name!r}; a wiring list has unit, cell (or row and column) and sign"
            raise InputError(cause, path, first.line)
    return {name: place for place, name in enumerate(names) if name in {*_LAYOUTS[3], *_LAYOUTS[4]}}, headed


def _sign(text: str) -> int:
    sign = _SIGNS.get(text.strip().lower()) or whole_number(text)
    if sign is None or abs(sign) != 1:
        raise InputError(f"the sign should be 1, -1, +, -, excitatory or inhibitory, not {quoted(text)}")
    return sign


def _index(name: str, text: str, limit: int) -> int:
    index = whole_number(text)
    if index is None or not 0 <= index < limit:
        raise InputError(f"the {name} should be a whole number from 0 to {limit - 1}, not {quoted(text)}")
    return index


def read_thresholds(path: Path, units: int) -> dict[int, int]:
    """The thresholds that a list gives its units, if it has a column `threshold`. A blank cell gives none."""
    table = read_table(path, MAX_WIRING_BYTES)
    names = [plain_name(cell) for cell in next(table.rows()).cells]
    thresholds: dict[int, int] = {}
    if "threshold" not in names:
        return thresholds
    for line, texts in islice(table.rows(), 1, None):
        text = texts[names.index("threshold")]
        if not text.strip():
            continue
        threshold = whole_number(text)
        if threshold is None or abs(threshold) > MAX_THRESHOLD:
            raise InputError(f"the threshold should be a whole number of wires, not {quoted(text)}", path, line)
        unit = _index("unit", texts[names.index("unit")], units)
        if thresholds.setdefault(unit, threshold) != threshold:
            raise InputError(f"unit {unit} has the threshold {thresholds[unit]} already", path, line)
    return thresholds


def wiring_text(cells: np.ndarray, signs: np.ndarray, thresholds: np.ndarray) -> str:
    """A list that `read_wiring` and `read_thresholds` read back. Places with the sign 0 are left out."""
    return write_csv(
        {
            "unit": unit,
            "cell": int(cells[unit, place]),
            "sign": int(signs[unit, place]),
            "threshold": int(thresholds[unit]),
        }
        for unit, place in np.argwhere(signs).tolist()
    )
