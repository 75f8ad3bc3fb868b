"""Gradient descent, and the two things that can hold a weight: a number, or a device.

    step   <- momentum x step - rate x (the batch's mean gradient + penalty x weight)
    weight <- weight + step

The penalty spares the biases. On a device, the step is the drive that the device's law is given.
"""

from typing import Any, NamedTuple

import numpy as np

from mark1.compute.jit import by_type, inline, kernel
from mark1.compute.rng import draw
from mark1.hardware.devices.kernels import decay_all, drive_each
from mark1.successors.dense import Net, answer, judge
from mark1.successors.propagation import Loop, Stack, go_back, go_forward

MAX_STEP = 1e6
_MIN_STEP = np.float32(1e-30)  # a step left to fade into the subnormal numbers would slow some processors tenfold


class Descent(NamedTuple):
    batch: int  # 0 to learn nothing
    rate: float = 1.0
    momentum: float = 0.0
    penalty: float = 0.0
    clip: float = MAX_STEP
    drop_every: int = 0


class Numbers(NamedTuple):
    """Weights that are plain floats, so that each step is applied exactly."""

    exact: bool = True


class Devices(NamedTuple):
    """Weights that are devices. A step becomes a drive, in microvolts of nominal travel."""

    state: Any
    law: Any
    drives: np.ndarray
    up: float  # the drive for a step of 1
    down: float
    shortest: float  # the step that the briefest pulse makes, of which every other is a multiple
    longest: float
    unit: float  # the weight that a microvolt stands for
    key: int


def _add_step(store: Numbers, weights: np.ndarray, at: np.uint64, step: float) -> None:
    weights[at] += step


def _order_drive(store: Devices, weights: np.ndarray, at: np.uint64, step: float) -> None:
    timed = np.rint(min(max(step, -store.longest), store.longest) / store.shortest) * store.shortest
    store.drives[0, at] = np.rint(timed * (store.up if step > 0 else store.down))


@inline
def _read_devices(store: Devices, weights: np.ndarray) -> None:
    for at in range(len(weights)):
        weights[at] = store.state.values[0, at] * store.unit


def _drive_devices(store: Devices, weights: np.ndarray, number: int) -> None:
    drive_each(store.state, store.law, store.drives, 0, draw(store.key, number))
    _read_devices(store, weights)


def _decay_devices(store: Devices, weights: np.ndarray, number: int) -> None:
    if store.law.decay:
        decay_all(store.state, store.law, draw(store.key, number))
        _read_devices(store, weights)


def _nothing(store: Numbers, weights: np.ndarray, number: int) -> None:
    pass


_send_step: Any = by_type({Numbers: _add_step, Devices: _order_drive})
_end_batch: Any = by_type({Numbers: _nothing, Devices: _drive_devices})
_end_cycle: Any = by_type({Numbers: _nothing, Devices: _decay_devices})
"""Devices that decay are given one presentation at a time, so this comes after each."""


@inline
def _take_steps(store: Numbers | Devices, net: Net, rule: Descent, rate: float, first: int, stop: int) -> None:
    real = net.weights.dtype.type
    shrink = real(rate * rule.penalty)
    momentum = real(rule.momentum)
    clip = real(rule.clip)
    for at in range(np.uint64(first), np.uint64(stop)):
        step = net.steps[at] - shrink * net.weights[at]
        step = step if abs(step) > _MIN_STEP else real(0)  # this also drops a NaN
        step = min(max(step, -clip), clip)
        _send_step(store, net.weights, at, step)
        net.steps[at] = momentum * step


@kernel
def descend(
    net: Net, path: Stack | Loop, store: Numbers | Devices, rule: Descent, taught: int, filled: int,
    levels: np.ndarray, labels: np.ndarray, outputs: np.ndarray, answers: np.ndarray, losses: np.ndarray,
) -> int:  # fmt: skip
    """Answer each item and learn from it. `taught` items came before, and `filled` of those are in this batch.

    Returns how many items were used. The rest fill only part of the workspace, and must be passed in again.
    Every row is computed even then, so that no rounding depends on where a block of presentations ends.
    """
    done = 0
    while done < len(labels):
        wanted = rule.batch - filled if rule.batch else len(labels) - done
        rows = min(path.max_rows, wanted)
        shown = min(rows, len(labels) - done)
        first = go_forward(path, net, levels, done, shown, rows)
        for row in range(shown):
            losses[done + row] = judge(net, first + row, labels[done + row], outputs[done + row])
            answers[done + row] = answer(outputs[done + row])
        if shown < rows:
            break
        if rule.batch:
            rate = rule.rate * (0.1 ** ((taught + done - filled) // rule.drop_every) if rule.drop_every else 1)
            go_back(path, net, rows, rate / rule.batch)
            filled = (filled + rows) % rule.batch
            if not filled:
                for number in range(len(net.layers)):
                    layer = net.layers[number]
                    biases = layer.first + (layer.inputs - 1) * layer.units
                    _take_steps(store, net, rule, rate * layer.rate, layer.first, biases)
                    _take_steps(store, net, rule, 0.0, biases, biases + layer.units)
                _end_batch(store, net.weights, taught + done)
        _end_cycle(store, net.weights, taught + done)
        done += rows
    return done


class Outcome(NamedTuple):
    """The network's response to each item, before it learned from that item."""

    outputs: np.ndarray
    answers: np.ndarray
    losses: np.ndarray


def work(
    net: Net, path: Stack | Loop, levels: np.ndarray, labels: np.ndarray, rule: Descent,
    store: Numbers | Devices | None = None, taught: int = 0, filled: int = 0,
) -> tuple[Outcome, int]:  # fmt: skip
    """Allocate the result arrays and run `descend`. Returns them with the number of items used."""
    count = len(labels)
    outcome = Outcome(np.empty((count, net.layers["units"][-1])), np.empty(count, np.int32), np.empty(count))
    return outcome, descend(net, path, store or Numbers(), rule, taught, filled, levels, labels, *outcome)
