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
    places = {cell: place for place, cell in reversed(list(enumerate(cells[unit].tolist())))}
    sockets_in_use = np.bincount(cells[cells >= 0], minlength=config.photocells.cells)
    new_cords = {}  # the sign for each cell
    for key, sign, chosen in ("excitatory", 1, excitatory), ("inhibitory", -1, inhibitory):
        for given in chosen:
            cell = checked_index(given, config.photocells.cells, key)
            if cell not in places and 0 < (config.plugboard.sockets or 0) <= sockets_in_use[cell]:
                raise InputError(f"all {config.plugboard.sockets} sockets of cell {cell} are in use", key=key)
            new_cords[cell] = sign
    unplugged = [cell for cell in new_cords if cell not in places]
    lacking = len(unplugged) - np.count_nonzero(cells[unit] == -1)
    if lacking > 0:
        cells, signs, broken = _widened(Plugboard(cells, signs, broken), int(lacking))
    places |= zip(unplugged, np.flatnonzero(cells[unit] == -1).tolist(), strict=False)
    for cell, sign in new_cords.items():
        cells[unit, places[cell]] = cell
        signs[unit, places[cell]] = sign
        broken[unit, places[cell]] = False
    return Plugboard(cells, signs, broken)


def _widened(board: Plugboard, cords: int) -> Plugboard:
    """With room for so many more cords to each unit."""
    if board.cells.size + cords * len(board.cells) > MAX_WIRES:
        raise InputError(f"the board would pass the limit of {MAX_WIRES:,} wires")
    more = [(0, 0), (0, cords)]
    return Plugboard(
        np.pad(board.cells, more, constant_values=-1), np.pad(board.signs, more), np.pad(board.broken, more)
    )
