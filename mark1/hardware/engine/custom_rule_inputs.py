"""What a learning rule that is written in Python gets to see."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mark1.core.camera_frames import Frames, read_only
from mark1.hardware.capabilities import HasPlugboard
from mark1.hardware.engine.activity import Activity

_INPUTS_AT_ONCE = 500_000  # that are worked out ahead of the rule


class Seen(NamedTuple):
    """One presentation, just after the read."""

    active: np.ndarray
    """Shaped like `machine.values`: what each weight was multiplied by. It is 0 or 1, unless the retina is grey."""
    r_unit: np.ndarray
    """Shaped like `machine.values`: the R-unit that each weight feeds."""
    nets: np.ndarray
    """For each R-unit: its sum less its threshold, in volts."""
    lamps: np.ndarray
    """For each R-unit: 1, 0, or -1 for undecided."""
    wanted: np.ndarray
    """For each R-unit: the lamp that it should show, 1 or 0."""


def sensed_ahead(
    machine: HasPlugboard, frames: Frames, order: np.ndarray, first: int
) -> Iterator[tuple[Activity, np.ndarray, np.ndarray]]:
    """For each presentation: activity, its row there, and the weights' inputs. The photocells do not change."""
    done = 0
    while done < len(order):
        pipeline = machine.pipeline
        cells = machine.photocells.cells
        photocells = machine.photocells.copy()
        if done:
            photocells.pass_by(frames, order[:done], first)
        block = order[done : done + max(1, _INPUTS_AT_ONCE // pipeline.units)]
        sensed, activity = pipeline.expose(photocells, frames, block[: pipeline.block], first + done)
        inputs = read_only(pipeline.inputs(sensed, activity))
        for row, own_inputs in zip(np.arange(len(inputs), dtype=np.int32)[:, None], inputs, strict=True):
            yield activity, row, own_inputs
            done += 1
            if machine.pipeline is not pipeline or machine.photocells.cells is not cells:
                break  # the rule has changed the machine, so what was sensed ahead no longer holds
