"""The R-units: from sums to lamps, and from lamps to an answer.

    net = sum (or mean) of the active values - threshold
    binary, one each:  lamp = 1 if net > dead zone, 0 if net < -dead zone, and otherwise undecided
    strongest:         the lamp with the greatest net is 1, if it leads by more than the dead zone

The answer is the class that the lamps show. An undecided lamp, a tie or a code of no class is no answer.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from mark1.compute.jit import inline
from mark1.compute.rng import NEAR_NORMAL_SD, draw, near_normal_of
from mark1.compute.simd import WIDTH, aligned_zeros, padded
from mark1.core.config import MICRO
from mark1.hardware.config import MachineConfig

NO_ANSWER = UNDECIDED = -1
CODES = "binary", "one_each", "strongest"
BINARY, ONE_EACH, STRONGEST = range(len(CODES))
_SIZES = 5  # the place of that field in `Signals`


class Response(NamedTuple):
    units: int  # in use
    classes: int
    code: int
    mean: bool
    threshold: int
    dead_zone: int
    scale: int  # microvolts in one count of the dials
    noise: int = 0  # on each sum, in 256ths of a microvolt for each step of `near_normal`
    step: int = 0  # of the converter, in microvolts


class Signals(NamedTuple):
    """The working numbers of one presentation. All but the last have a place for every R-unit."""

    nets: np.ndarray
    lamps: np.ndarray
    directions: np.ndarray  # from the trainer: 1 up, -1 down, 0 nothing
    sums: np.ndarray
    active: np.ndarray
    source_set_sizes: np.ndarray
    drive: np.ndarray
    idle_drive: np.ndarray
    listed: np.ndarray  # of uint32: scratch for the numbers of the units that are driven


class Workspace(NamedTuple):
    """The memory of `Signals`. Fewer arrays are quicker to hand to a kernel."""

    rows: np.ndarray
    listed: np.ndarray


def new_workspace(sizes: np.ndarray, slots: int) -> Workspace:
    """For R-units whose source sets have these sizes, out of so many slots."""
    rows = aligned_zeros((8, padded(len(sizes))), np.int64)
    rows[_SIZES, : len(sizes)] = sizes
    return Workspace(rows, np.empty(slots + 2 * WIDTH, np.uint32))


@inline
def signals_in(workspace: Workspace) -> Signals:
    rows = workspace.rows
    return Signals(rows[0], rows[1], rows[2], rows[3], rows[4], rows[_SIZES], rows[6], rows[7], workspace.listed)


def response_of(config: MachineConfig, units: int, classes: int) -> Response:
    """For dials that count in microvolts."""
    settings = config.response
    code = CODES.index(config.code(classes))
    threshold = round(settings.threshold_v * MICRO)
    dead_zone = round(settings.dead_zone_v * MICRO)
    full_scale = config.full_scale_v * MICRO
    noise = round(config.readout.noise * full_scale * 256 / NEAR_NORMAL_SD)
    inputs = config.units if config.shared else -(-config.units // units)
    step = max(1, round(2 * inputs * full_scale / (2**config.readout.bits - 1))) if config.readout.bits else 0
    return Response(units, classes, code, settings.rule == "mean", threshold, dead_zone, 1, noise, step)


@inline
def read_out(response: Response, signals: Signals, key: int) -> None:
    """Add noise to each sum, and round it to the converter's step.

    The noise follows from the sum as well as from `key`, so a test, which has one key, does not depend on its order.
    """
    for r in range(response.units):
        total = signals.sums[r]
        total += (near_normal_of(draw(draw(key, r), total)) * response.noise) >> 8
        if response.step:
            total = (total + response.step // 2) // response.step * response.step
        signals.sums[r] = total


@inline
def strongest(nets: np.ndarray, units: int, but: int) -> int:
    """The first R-unit with the greatest net, leaving one out."""
    best = -1
    greatest = np.iinfo(np.int64).min
    for r in range(units):
        net = nets[r] if r != but else greatest
        best = r if net > greatest else best
        greatest = max(net, greatest)
    return best


@inline
def decide(response: Response, signals: Signals) -> int:
    """Set the nets and the lamps from the sums, and give the answer."""
    nets = signals.nets
    lamps = signals.lamps
    shown = lit = undecided = 0
    for r in range(response.units):
        net = signals.sums[r] * response.scale
        if response.mean:
            net = np.sign(net) * (abs(net) // max(1, signals.active[r]))
        nets[r] = net = net - response.threshold
        on = net > response.dead_zone
        in_dead_zone = abs(net) <= response.dead_zone
        lamps[r] = np.int64(on) - np.int64(in_dead_zone)
        shown += on * (1 << r if response.code == BINARY else r)
        lit = lit + on
        undecided = undecided + in_dead_zone
    if response.code == STRONGEST:
        shown = strongest(nets, response.units, -1)
        close = 0
        for r in range(response.units):
            close += nets[shown] - nets[r] <= response.dead_zone
        for r in range(response.units):
            lamps[r] = (nets[shown] - nets[r] <= response.dead_zone) * (1 if close == 1 else UNDECIDED)
        return shown if close == 1 else NO_ANSWER
    clear = (undecided == 0) & (shown < response.classes) & ((response.code == BINARY) | (lit == 1))
    return shown if clear else NO_ANSWER


@inline
def lamp_for(code: int, label: int, r_unit: int) -> int:
    """The lamp that an R-unit shows for a class: under the binary code, one bit of the class's number."""
    return (label >> r_unit) & 1 if code == BINARY else int(r_unit == label)


@cache
def lamp_table(code: str, classes: int, r_units: int) -> np.ndarray:
    """(classes, R-units): the lamps that show each class."""
    number = CODES.index(code)
    return np.array([[lamp_for(number, label, r) for r in range(r_units)] for label in range(classes)], np.int64)


def class_strengths(nets: np.ndarray, code: str, classes: int) -> np.ndarray:
    """(n, classes): how well the nets agree with the lamps of each class. The greatest is the nearest class."""
    return nets @ (2 * lamp_table(code, classes, nets.shape[1]).T - 1) if code == "binary" else nets
