"""The plugboard: which S-units each A-unit listens to, and with which sign."""

from typing import NamedTuple

import numpy as np

from mark1.compute import rng
from mark1.compute.jit import inline, kernel
from mark1.compute.rng import draw, integer_below
from mark1.core.faults import Draw, resampled_mask
from mark1.core.npz_container import Archive
from mark1.core.seeds import Seeds
from mark1.errors import InputError
from mark1.hardware.config import MachineConfig

_MAX_MISSES = 256  # draws that find no usable socket, after which the usable ones are enumerated
_WORK_AT_ONCE = 20_000_000  # sockets looked at in one call of the kernel, which Ctrl-C cannot stop


class Plugboard(NamedTuple):
    """Three arrays of (A-units, most wires to one). An unused place has cell -1 and sign 0."""

    cells: np.ndarray
    signs: np.ndarray
    broken: np.ndarray

    @property
    def live(self) -> np.ndarray:
        """The sign of each wire that carries a signal, and 0 elsewhere."""
        return np.where(self.broken, np.int8(0), self.signs)

    def matrix(self, cells: int) -> np.ndarray:
        """(cells, A-units) of +1, -1 and 0, so that `retina @ matrix` is excitation minus inhibition."""
        matrix = np.zeros((cells + 1, len(self.cells)), np.int8)
        matrix[self.cells, np.arange(len(self.cells))[:, None]] = self.live
        return matrix[:-1]

    def arrays(self) -> dict[str, np.ndarray]:
        return {f"plugboard.{name}": array for name, array in self._asdict().items()}


def restore_plugboard(config: MachineConfig, saved: Archive) -> Plugboard:
    cells = saved.take("plugboard.cells", np.int32, (config.units, None), -1, config.photocells.cells - 1)
    signs = saved.take("plugboard.signs", np.int8, cells.shape, -1, 1) * (cells >= 0)
    return Plugboard(cells, signs, saved.take("plugboard.broken", bool, cells.shape))


def reconfigured_plugboard(
    board: Plugboard, old: MachineConfig, old_seeds: Seeds, new: MachineConfig, seeds: Seeds
) -> Plugboard:
    """The plugboard after a change of settings. It is rewired only by those that say where the wires go."""
    if wiring_plan(old, old_seeds) != wiring_plan(new, seeds):
        return plug(new, seeds)
    sockets = new.plugboard.sockets
    if sockets and sockets != old.plugboard.sockets:
        in_use = int(np.bincount(board.cells[board.cells >= 0], minlength=1).max())
        if in_use > sockets:
            raise InputError(f"a photocell has {in_use} wires plugged in already", key="plugboard.sockets")
    was = old_seeds.of("wires"), old.plugboard.broken
    now = seeds.of("wires"), new.plugboard.broken
    return board._replace(broken=_redrawn_wires(board.broken, was, now))


def _redrawn_wires(broken: np.ndarray, old: Draw, new: Draw) -> np.ndarray:
    """As `resampled_mask`, for a board that may have changed its width since the draw, by hand or by `program`.

    The old draw cannot be found on such a board, so all its wires are mended. `Learner.set` then repeats any damage.
    """
    key, share = old
    if old != new and not broken.ravel()[rng.random_mask(key, broken.size, share)].all():
        broken = np.zeros_like(broken)
    return resampled_mask(broken, old, new)


def wiring_plan(config: MachineConfig, seeds: Seeds) -> tuple[object, ...]:
    board = config.plugboard
    units = config.association
    if board.wiring in ("identity", "list", "empty"):
        return board.wiring, board.file
    return board.wiring, config.window, units.excitatory, units.inhibitory, seeds.wiring


def plug(config: MachineConfig, seeds: Seeds) -> Plugboard:
    board = config.plugboard
    units = config.association
    retina = config.photocells
    if board.file:
        cells, signs = listed_wiring(config)
    elif board.wiring == "empty":
        cells = np.full((units.units, 1), -1, np.int32)
        signs = np.zeros(cells.shape, np.int8)
    elif board.wiring == "identity":
        cells = np.arange(retina.cells, dtype=np.int32)[:, None]
        signs = np.ones((retina.cells, 1), np.int8)
    else:
        cells = np.empty((units.units, units.excitatory + units.inhibitory), np.int32)
        signs = np.ones(cells.shape, np.int8)
        signs[:, units.excitatory :] = -1
        sockets = board.sockets if board.sockets < units.units else 0
        free = np.full(retina.cells, sockets, np.int32)
        owner = np.full(retina.cells, -1, np.int32)
        key = rng.key(seeds.wiring, "wires")
        step = max(1, _WORK_AT_ONCE // (cells.shape[1] * (retina.cells if sockets else _MAX_MISSES)))
        for first in range(0, units.units, step):
            last = min(first + step, units.units)
            _plug_at_random(cells, first, last, retina.shape, config.window, sockets, free, owner, key)
    broken = rng.random_mask(seeds.of("wires"), cells.size, board.broken).reshape(cells.shape)
    return Plugboard(cells, signs, broken)


def listed_wiring(config: MachineConfig) -> tuple[np.ndarray, np.ndarray]:
    from mark1.hardware.wiring_list import read_wiring

    board = config.plugboard
    assert board.file
    cells, signs = read_wiring(board.file, config.units, *config.photocells.shape)
    used = np.bincount(cells[cells >= 0], minlength=1)
    if board.sockets and used.max() > board.sockets:
        raise InputError(f"cell {used.argmax()} has {used.max()} wires, and only {board.sockets} sockets", board.file)
    return cells, signs


class _Window(NamedTuple):
    top: int
    left: int
    height: int
    width: int


@inline
def _widened(window: _Window, rows: int, columns: int) -> _Window:
    height = min(rows, window.height + 2)
    width = min(columns, window.width + 2)
    top = min(max(0, window.top - 1), rows - height)
    left = min(max(0, window.left - 1), columns - width)
    return _Window(top, left, height, width)


@inline
def _usable_sockets(cell: int, free: np.ndarray, owner: np.ndarray, unit: int, reserved: int) -> int:
    """How many of a cell's sockets a unit may choose from. It has none if no more than `reserved` are free."""
    return 0 if owner[cell] == unit or free[cell] <= reserved else free[cell]


@inline
def _draw_usable(
    window: _Window, columns: int, free: np.ndarray, owner: np.ndarray, unit: int, reserved: int, drawn: int
) -> int:
    """The cell of a socket drawn evenly from the window's usable ones, or -1 if there is none."""
    chosen = -1
    total = 0
    for row in range(window.top, window.top + window.height):
        for cell in range(row * columns + window.left, row * columns + window.left + window.width):
            usable = _usable_sockets(cell, free, owner, unit, reserved)
            total += usable
            if usable and draw(drawn, cell) % total < usable:
                chosen = cell
    return chosen


@kernel
def _plug_at_random(
    cells: np.ndarray, first: int, last: int, retina: tuple[int, int], size: tuple[int, int], sockets: int,
    free: np.ndarray, owner: np.ndarray, key: int,
) -> None:  # fmt: skip
    """Draw the wires of the units from `first` up to `last`, from the free sockets in their windows, to distinct cells.

    A unit takes at most one socket of a cell, so with m units to go only min(free, m) of them count. Taking from a cell
    with fewer than m free uses up one that later units need, and is allowed only while there are some to spare. That
    way any wiring within capacity succeeds. A window that has no usable socket left is widened.
    """
    units, wires = cells.shape
    rows, columns = retina
    height, width = size
    for unit in range(first, last):
        later = units - unit - 1
        spare = wires
        if sockets:
            spare = -later * wires
            for cell in range(len(free)):
                spare += min(free[cell], later)
        event_key = draw(key, unit)
        top = integer_below(draw(event_key, -1), rows - height + 1)
        left = integer_below(draw(event_key, -2), columns - width + 1)
        window = _Window(top, left, height, width)
        tries = misses = 0
        for wire in range(wires):
            reserved = 0 if spare > 0 else later
            cell = -1
            while cell < 0:
                tries += 1
                if sockets and misses >= _MAX_MISSES:
                    cell = _draw_usable(window, columns, free, owner, unit, reserved, draw(event_key, 3 * tries))
                    if cell < 0:
                        window = _widened(window, rows, columns)
                    continue
                row = window.top + integer_below(draw(event_key, 3 * tries), window.height)
                column = window.left + integer_below(draw(event_key, 3 * tries + 1), window.width)
                cell = row * columns + column
                if sockets:
                    socket = integer_below(draw(event_key, 3 * tries + 2), sockets)
                    usable = socket < _usable_sockets(cell, free, owner, unit, reserved)
                else:
                    usable = owner[cell] != unit
                if usable:
                    misses = 0
                else:
                    misses += 1
                    cell = -1
            if sockets:
                spare -= free[cell] <= later
                free[cell] -= 1
            cells[unit, wire] = cell
            owner[cell] = unit
