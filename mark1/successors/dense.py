"""The dense layer and its gradient, from which every network here is built.

    y = f(x W)                  x is a row of inputs that ends in a 1, so the last row of W is the bias
    d = dE/dy f'(x W)           the gradient on each unit's sum
    dE/dx = d W'      dE/dW = x' d

A network's workspace has a row for each picture of a batch, or for each frame of a sequence, and a column for
each unit. A layer reads one run of columns and writes another:

    | photocells 1 | hidden 1 | hidden 1 | outputs |

`activity` and `gradient` both have this layout, flattened. All the weights lie in one flat array, layer after layer.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mark1.compute.jit import inline, kernel
from mark1.compute.products import Block, Scratch, add_product, transposed

ACTIVATIONS = ("linear", "sigmoid", "tanh", "relu", "step", "softmax")
LINEAR, SIGMOID, TANH, RELU, STEP, SOFTMAX = range(len(ACTIVATIONS))

LAYER = np.dtype(
    [
        ("source", np.int64),  # the first column that it reads
        ("inputs", np.int64),  # including the constant 1 for the bias
        ("given", np.int64),  # how many of those, from the first, need no gradient
        ("target", np.int64),  # the first column that it writes
        ("units", np.int64),
        ("activation", np.int64),
        ("first", np.int64),  # the index of its first weight
        ("rate", np.float64),  # times the learning rate
    ],
    align=True,
)

ITSELF = -2  # as a label: the outputs should repeat the inputs
MAX_LOSS = 1e12
_MIN_PROBABILITY = 1e-30
_MAX_SPARSE_SHARE = 0.5  # of inputs that are not zero, below which loops that skip the zeros are faster than BLAS
_INPUTS_PER_PRODUCT = 64  # few enough that BLAS need not copy them, and that they are often all zero


class Net(NamedTuple):
    layers: np.ndarray  # of LAYER
    weights: np.ndarray
    steps: np.ndarray  # each weight's next change, accumulated over the batch so far
    activity: np.ndarray
    gradient: np.ndarray
    lit: np.ndarray  # of uint8, for each column: 0 if it is dark on every row, so that it can be skipped
    width: int
    scratch: Scratch
    entropy: bool  # the loss is cross-entropy, and not half the squared error


@inline
def part(net: Net, row: int, column: int, count: int) -> slice:
    """The slice of the flat workspace that holds `count` columns of one row."""
    return slice(row * net.width + column, row * net.width + column + count)


@inline
def clear(cells: np.ndarray) -> None:
    for at in range(len(cells)):
        cells[at] = 0


@inline
def tanh(x: float) -> float:
    return 2 / (1 + math.exp(-2 * x)) - 1  # three times as fast as the C library's


@inline
def _activate(activation: int, y: np.ndarray) -> None:
    if activation == RELU:
        for j in range(len(y)):
            y[j] = max(y[j], 0)
    elif activation == SIGMOID:
        for j in range(len(y)):
            y[j] = 1 / (1 + math.exp(-y[j]))
    elif activation == TANH:
        for j in range(len(y)):
            y[j] = tanh(y[j])
    elif activation == STEP:
        for j in range(len(y)):
            y[j] = y[j] > 0
    elif activation == SOFTMAX:
        top = y[0]
        total = 0.0
        for j in range(len(y)):
            top = max(top, y[j])
        for j in range(len(y)):
            y[j] = math.exp(y[j] - top)
            total += y[j]
        for j in range(len(y)):
            y[j] /= total


@inline
def _apply_derivative(activation: int, y: np.ndarray, d: np.ndarray) -> None:
    """Turn the gradient on some units' outputs into the gradient on their sums."""
    if activation == RELU:
        for j in range(len(y)):
            d[j] *= y[j] > 0
    elif activation == SIGMOID:
        for j in range(len(y)):
            d[j] *= y[j] * (1 - y[j])
    elif activation == TANH:
        for j in range(len(y)):
            d[j] *= 1 - y[j] * y[j]
    elif activation == STEP:
        clear(d)
    elif activation == SOFTMAX:
        mean = 0.0
        for j in range(len(y)):
            mean += y[j] * d[j]
        for j in range(len(y)):
            d[j] = y[j] * (d[j] - mean)


@inline
def _columns(flat: np.ndarray, net: Net, row: int, column: int) -> Block:
    return Block(flat, row * net.width + column, net.width, 1)


@inline
def _weights(flat: np.ndarray, layer: Any, start: int) -> Block:
    """A layer's weights, or their steps, from one of its inputs on."""
    return Block(flat, layer.first + start * layer.units, layer.units, 1)


@inline
def _is_sparse(net: Net, layer: Any, first: int) -> bool:
    """Whether a layer's inputs are mostly zeros. One row decides, as the later rows may not have been shown yet."""
    non_zeros = 0
    for x in net.activity[part(net, first, layer.source, layer.inputs)]:
        non_zeros += x != 0
    return non_zeros < _MAX_SPARSE_SHARE * layer.inputs


@kernel
def forward(net: Net, layer: Any, first: int, rows: int) -> None:
    """y = f(x W), for some rows from `first` on."""
    for row in range(first, first + rows):
        clear(net.activity[part(net, row, layer.target, layer.units)])
    y = _columns(net.activity, net, first, layer.target)
    is_sparse = rows > 1 and _is_sparse(net, layer, first)
    for start in range(0, layer.inputs, _INPUTS_PER_PRODUCT):
        count = min(_INPUTS_PER_PRODUCT, layer.inputs - start)
        lit = 0
        for column in net.lit[part(net, 0, layer.source + start, count)]:
            lit |= column
        if lit:
            x = _columns(net.activity, net, first, layer.source + start)
            add_product(
                y, 1.0, x, _weights(net.weights, layer, start), rows, count, layer.units, is_sparse, net.scratch
            )
    for row in range(first, first + rows):
        _activate(layer.activation, net.activity[part(net, row, layer.target, layer.units)])


@kernel
def backward(net: Net, layer: Any, first: int, rows: int, on_sums: bool, rate: float) -> None:
    """Add d W' to the gradient on the layer's inputs, and subtract `rate` x' d from its steps.

    `net.gradient` holds the gradient on the layer's outputs, or with `on_sums` the gradient on its sums.
    """
    for row in range(first, first if on_sums else first + rows):
        outputs = net.activity[part(net, row, layer.target, layer.units)]
        _apply_derivative(layer.activation, outputs, net.gradient[part(net, row, layer.target, layer.units)])
    d = _columns(net.gradient, net, first, layer.target)
    hidden_inputs = layer.inputs - 1 - layer.given
    if hidden_inputs:
        back = _columns(net.gradient, net, first, layer.source + layer.given)
        weights = transposed(_weights(net.weights, layer, layer.given))
        add_product(back, 1.0, d, weights, rows, layer.units, hidden_inputs, False, net.scratch)
    is_sparse = rows > 1 and _is_sparse(net, layer, first)
    start = 0
    while start < layer.inputs:
        count = 0
        while count < min(_INPUTS_PER_PRODUCT, layer.inputs - start) and net.lit[layer.source + start + count]:
            count += 1
        if count:
            x = transposed(_columns(net.activity, net, first, layer.source + start))
            steps = _weights(net.steps, layer, start)
            add_product(steps, -rate * layer.rate, x, d, count, rows, layer.units, is_sparse, net.scratch)
        start += max(count, 1)


@inline
def expose(net: Net, row: int, levels: np.ndarray) -> None:
    """Put a picture's grey levels on a row, from 0 to 1, and clear the row's gradient."""
    cells = net.activity[part(net, row, 0, net.layers[0].given)]
    for at in range(len(cells)):
        cells[at] = levels[at] / cells.dtype.type(255)
    for at in range(len(cells)):
        net.lit[at] = levels[at] | (net.lit[at] if row else np.uint8(0))
    clear(net.gradient[part(net, row, len(cells), net.width - len(cells))])


@inline
def answer(outputs: np.ndarray) -> int:
    """Return the class with the greatest output, or -1 for a tie. A single output is the score of class 1."""
    best, top = (0, 1 - outputs[0]) if len(outputs) == 1 else (-1, -np.inf)
    for j in range(len(outputs)):
        if outputs[j] >= top:
            label = j + (len(outputs) == 1)
            best = label if outputs[j] > top else -1
            top = outputs[j]
    return best


@inline
def judge(net: Net, row: int, label: int, outputs: np.ndarray) -> float:
    """Copy out a row's outputs y, set their gradient to y - t, and return the loss.

    The target t is the one-hot label. A single output stands for the second class.

    Half the squared error is sum (y - t)^2 / 2. Cross-entropy is -log of the probability that the outputs give to t;
    with it, y - t is the gradient on the sums.
    """
    last = net.layers[len(net.layers) - 1]
    loss = 0.0
    y = net.activity[part(net, row, last.target, last.units)]
    d = net.gradient[part(net, row, last.target, last.units)]
    for j in range(len(y)):
        outputs[j] = y[j]
        if label == -1:
            continue
        t = net.activity[row * net.width + j] if label == ITSELF else np.float64(label == j + (len(y) == 1))
        d[j] = y[j] - t
        if not net.entropy:
            loss += d[j] * d[j] / 2
            continue
        if t:
            loss -= t * math.log(y[j] + _MIN_PROBABILITY)
        if t < 1 and last.activation == SIGMOID:
            loss -= (1 - t) * math.log(1 - y[j] + _MIN_PROBABILITY)
    return loss if loss < MAX_LOSS else MAX_LOSS
