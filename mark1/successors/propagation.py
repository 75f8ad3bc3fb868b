"""The forward and backward passes: through a stack of layers, or through time.

    stack     y = layer(... layer(x))
    Elman     h = f([x, s] W)        y = g(h V)        s <- h
    Jordan    h = f([x, s] W)        y = g(h V)        s <- y + decay s
    LSTM      i, f, o = sigmoid([x, s] W)      c <- f c + i tanh([x, s] U)      s <- h = o tanh(c)      y = g(h V)

A row of a recurrent network's workspace is one frame. The columns in brackets are an LSTM's alone:

    | x s 1 (c) | (i f o) (new) (tanh c) | h 1 | y |
"""

from typing import Any, NamedTuple

import numpy as np

from mark1.compute.jit import by_type, inline
from mark1.successors.dense import Net, backward, expose, forward, part, tanh

CELLS = ("jordan", "elman", "lstm")
JORDAN, ELMAN, LSTM = range(len(CELLS))


class Stack(NamedTuple):
    max_rows: int  # pictures in the workspace at once


class Loop(NamedTuple):
    max_rows: int  # always 1: the workspace holds one sequence
    cell: int
    frames: int
    stream: bool  # each sequence starts one frame after the one before, from the state that this frame left
    reach: int  # frames that the gradient goes back through
    decay: float
    state: np.ndarray  # s 1 (c), before the first frame


def _stack_forward(stack: Stack, net: Net, levels: np.ndarray, first: int, shown: int, rows: int) -> int:
    for row in range(shown):
        expose(net, row, levels[first + row])
    for number in range(len(net.layers)):
        forward(net, net.layers[number], np.int64(0), rows)  # type: ignore[arg-type]
    return 0


def _stack_backward(stack: Stack, net: Net, rows: int, rate: float) -> None:
    last = len(net.layers) - 1
    for number in range(last, -1, -1):
        backward(net, net.layers[number], np.int64(0), rows, net.entropy and number == last, rate)  # type: ignore[arg-type]


@inline
def _copy(into: np.ndarray, cells: np.ndarray) -> None:
    for at in range(len(cells)):
        into[at] = cells[at]


@inline
def _lstm_columns(net: Net, frame: int) -> tuple[int, ...]:
    """The indices of c, i, f, o, new, tanh c and h in the flat workspace."""
    n = net.layers[1].units
    i = frame * net.width + net.layers[0].target
    return i - n, i, i + n, i + 2 * n, i + 3 * n, i + 4 * n, i + 5 * n


@inline
def _lstm_forward(net: Net, frame: int) -> None:
    """c <- f c + i new, and h = o tanh(c). The new c goes into the next frame's row."""
    a = net.activity
    c, i, f, o, new, tanh_c, h = _lstm_columns(net, frame)
    for j in range(net.layers[1].units):
        a[c + j + net.width] = memory = a[f + j] * a[c + j] + a[i + j] * a[new + j]
        a[tanh_c + j] = tanh(memory)
        a[h + j] = a[o + j] * a[tanh_c + j]


@inline
def _lstm_backward(net: Net, frame: int, last: bool) -> None:
    """Pass the gradient on h, and on the next frame's c, back to the gates and to this frame's c."""
    a = net.activity
    d = net.gradient
    c, i, f, o, new, tanh_c, h = _lstm_columns(net, frame)
    for j in range(net.layers[1].units):
        memory = d[h + j] * a[o + j] * (1 - a[tanh_c + j] ** 2) + (0 if last else d[c + j + net.width])
        d[o + j] = d[h + j] * a[tanh_c + j]
        d[i + j] = memory * a[new + j]
        d[f + j] = memory * a[c + j]
        d[new + j] = memory * a[i + j]
        d[c + j] = memory * a[f + j]


@inline
def _fed_back(loop: Loop, net: Net) -> tuple[int, int, int]:
    """The column of s, the column that feeds it, and their number."""
    first = net.layers[0]
    last = net.layers[len(net.layers) - 1]
    return first.given, last.target if loop.cell == JORDAN else last.source, first.inputs - 1 - first.given


def _loop_forward(loop: Loop, net: Net, levels: np.ndarray, first: int, shown: int, rows: int) -> int:
    a = net.activity
    last = len(net.layers) - 1
    s, feed, count = _fed_back(loop, net)
    _copy(a[part(net, 0, s, len(loop.state))], loop.state)
    for frame in range(loop.frames):
        expose(net, frame, levels[(first if loop.stream else first * loop.frames) + frame])
        for number in range(last + 1):
            if number == last and loop.cell == LSTM:
                _lstm_forward(net, frame)
            forward(net, net.layers[number], frame, rows)
        here = frame * net.width
        for j in range(count):
            a[here + net.width + s + j] = a[here + feed + j] + loop.decay * a[here + s + j]
    if loop.stream:
        _copy(loop.state, a[part(net, 1, s, len(loop.state))])
    return loop.frames - 1


def _loop_backward(loop: Loop, net: Net, rows: int, rate: float) -> None:
    d = net.gradient
    last = len(net.layers) - 1
    s, feed, count = _fed_back(loop, net)
    for frame in range(loop.frames - 1, max(loop.frames - loop.reach, 0) - 1, -1):
        here = frame * net.width
        is_last_frame = frame == loop.frames - 1
        for j in range(0 if is_last_frame else count):
            d[here + feed + j] = d[here + net.width + s + j]
            d[here + s + j] = loop.decay * d[here + net.width + s + j]
        for number in range(last, -1, -1):
            backward(net, net.layers[number], frame, rows, net.entropy and is_last_frame and number == last, rate)
            if number == last and loop.cell == LSTM:
                _lstm_backward(net, frame, is_last_frame)


go_forward: Any = by_type({Stack: _stack_forward, Loop: _loop_forward})
"""Compute `rows` rows, of which `shown` hold the items from `first` on. Returns the first row that has a loss."""

go_back: Any = by_type({Stack: _stack_backward, Loop: _loop_backward})
"""Subtract `rate` times the gradient of the loss from the steps."""
