"""What a kernel can do to a device. The type of the device's state picks the law when the kernel is compiled."""

from typing import Any

import numpy as np

from mark1.compute.jit import by_type, kernel
from mark1.compute.simd import WIDTH, load
from mark1.hardware.devices.cell_law import CellState, age_cells, pulse_cells, pulse_columns
from mark1.hardware.devices.motors_and_decay import IdealState, MotorState, decay_shafts, step_ideally, turn_motors
from mark1.hardware.devices.numpy_device import PulseOrders, note_drive


def _no_decay(state: Any, law: Any, key: int) -> None:
    pass


drive_lanes = by_type(
    {MotorState: turn_motors, IdealState: step_ideally, CellState: pulse_cells, PulseOrders: note_drive}
)
"""Drive the sixteen devices from `at`. Their noise follows from `key` and from `number`, which is the first one's."""


def _drive_rows(state: Any, law: Any, rows: np.ndarray, drives: np.ndarray, key: int) -> None:
    for column in range(0, len(drives), WIDTH):
        drive = load(drives, column)
        for row in range(len(rows) if drive != 0 else 0):
            drive_lanes(state, law, rows[row] + column, drive, key, rows[row] + column)


drive_rows = by_type({CellState: pulse_columns}, otherwise=_drive_rows)
"""Give the same `drives`, padded to whole lanes, to each of the rows of devices that start at the places `rows`."""

decay_all = by_type({MotorState: decay_shafts, IdealState: _no_decay, CellState: age_cells, PulseOrders: _no_decay})
"""Take `law.decay` off every device."""


@kernel
def drive_each(state: Any, law: Any, drives: np.ndarray, numbers_per_row: int, key: int) -> None:
    """Give each device its own drive. `drives` has the layout and the type of the state's values."""
    rows, length = drives.shape
    for row in range(rows):
        for place in range(0, length, WIDTH):
            at = row * length + place
            drive_lanes(state, law, at, load(drives, at), key, row * numbers_per_row + place)


@kernel
def decay_each(state: Any, law: Any, key: int) -> None:
    decay_all(state, law, key)
