"""Plugging cords in and pulling them out by hand."""

from collections.abc import Sequence

import numpy as np

from mark1.core.arguments import checked_index
from mark1.errors import InputError
from mark1.hardware.config import MAX_WIRES, MachineConfig
from mark1.hardware.plugboard import Plugboard


def rewired(
    board: Plugboard, config: MachineConfig, unit: int, excitatory: Sequence[int], inhibitory: Sequence[int],
    pull: Sequence[int],
) -> Plugboard:  # fmt: skip
    """A new board, with one unit's cords pulled from some cells and then plugged into others.

    A cord that is plugged into a cell which the unit has already takes the old one's place.
    """
    if config.plugboard.wiring == "identity":
        raise InputError("this machine has a weight for each photocell, and no A-units to wire", key="unit")
    if set(excitatory) & set(inhibitory):
        raise InputError("a cell cannot both excite and inhibit one unit", key="inhibitory")
    cells, signs, broken = (array.copy() for array in board)
    for cell in pull:
        plugged = cells[unit] == checked_index(cell, config.photocells.cells, "pull")
        if not plugged.any():
            raise InputError(f"A-unit {unit} has no cord from cell {cell}", key="pull")
        cells[unit, plugged] = -1
        signs[unit, plugged] = 0
    for key, sign, chosen in ("excitatory", 1, excitatory), ("inhibitory", -1, inhibitory):
        for cell in chosen:
            if checked_index(cell, config.photocells.cells, key) not in cells[unit]:
                _require_socket(config, cells, cell, key)
                if -1 not in cells[unit]:
                    cells, signs, broken = _widened(Plugboard(cells, signs, broken))
            place = list(cells[unit]).index(cell if cell in cells[unit] else -1)
            cells[unit, place] = cell
            signs[unit, place] = sign
            broken[unit, place] = False
    return Plugboard(cells, signs, broken)


def _require_socket(config: MachineConfig, cells: np.ndarray, cell: int, key: str) -> None:
    sockets = config.plugboard.sockets
    if sockets and np.count_nonzero(cells == cell) >= sockets:
        raise InputError(f"all {sockets} sockets of cell {cell} are in use", key=key)


def _widened(board: Plugboard) -> Plugboard:
    """With room for one more cord to each unit."""
    if board.cells.size + len(board.cells) > MAX_WIRES:
        raise InputError(f"the board would pass the limit of {MAX_WIRES:,} wires")
    more = [(0, 0), (0, 1)]
    return Plugboard(
        np.pad(board.cells, more, constant_values=-1), np.pad(board.signs, more), np.pad(board.broken, more)
    )
