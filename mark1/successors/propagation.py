"""The way forward through a network and the way back: through a stack of layers, or through time.

    stack     y = layer(... layer(x))
    Elman     h = f([x, s] W)        y = g(h V)        s <- h
    Jordan    h = f([x, s] W)        y = g(h V)        s <- y + decay s
    LSTM      i, f, o = sigmoid([x, s] W)      c <- f c + i tanh([x, s] U)      s <- h = o tanh(c)      y = g(h V)

A row of a recurrent network's sheet is one frame. The columns in brackets are an LSTM's alone:

    | x s 1 (c) | (i f o) (new) (tanh c) | h 1 | y |
"""

from typing import Any, NamedTuple

import numpy as np

from mark1.compute.jit import by_type, inline
from mark1.successors.dense import Net, backward, expose, forward, part, tanh

CELLS = ("jordan", "elman", "lstm")
JORDAN, ELMAN, LSTM = range(len(CELLS))


class Stack(NamedTuple):
    max_rows: int  # pictures on the sheet at once


class Loop(NamedTuple):
    max_rows: int  # always 1: the sheet holds one sequence
    cell: int
    frames: int
    stream: bool  # each sequence starts one frame after the one before, from the state that this frame left
    reach: int  # frames that the gradient goes back through
    decay: float
    state: np.ndarray  # s 1 (c), before the first frame


def _up(stack: Stack, net: Net, levels: np.ndarray, first: int, shown: int, rows: int) -> int:
    for row in range(shown):
        expose(net, row, levels[first + row])
    for number in range(len(net.layers)):
        forward(net, net.layers[number], np.int64(0), rows)  # type: ignore[arg-type]
    return 0


def _down(stack: Stack, net: Net, rows: int, rate: float) -> None:
    last = len(net.layers) - 1
    for number in range(last, -1, -1):
        backward(net, net.layers[number], np.int64(0), rows, net.entropy and number == last, rate)  # type: ignore[arg-type]


@inline
def _copy(into: np.ndarray, cells: np.ndarray) -> None:
    for at in range(len(cells)):
        into[at] = cells[at]


@inline
def _lstm_columns(net: Net, frame: int) -> tuple[int, ...]:
    """The places of c, i, f, o, new, tanh c and h on the flat sheet."""
    n = net.layers[1].units
    i = frame * net.width + net.layers[0].target
    return i - n, i, i + n, i + 2 * n, i + 3 * n, i + 4 * n, i + 5 * n


@inline
def _remember(net: Net, frame: int) -> None:
    a, (c, i, f, o, new, squashed, h) = net.activity, _lstm_columns(net, frame)
    for j in range(net.layers[1].units):
        a[c + j + net.width] = kept = a[f + j] * a[c + j] + a[i + j] * a[new + j]
        a[squashed + j] = tanh(kept)
        a[h + j] = a[o + j] * a[squashed + j]


@inline
def _blame_memory(net: Net, frame: int, last: bool) -> None:
    a, d, (c, i, f, o, new, squashed, h) = net.activity, net.gradient, _lstm_columns(net, frame)
    for j in range(net.layers[1].units):
        kept = d[h + j] * a[o + j] * (1 - a[squashed + j] ** 2) + (0 if last else d[c + j + net.width])
        d[o + j], d[i + j], d[f + j] = d[h + j] * a[squashed + j], kept * a[new + j], kept * a[c + j]
        d[new + j], d[c + j] = kept * a[i + j], kept * a[f + j]


@inline
def _fed_back(loop: Loop, net: Net) -> tuple[int, int, int]:
    """The column of s, the column that feeds it, and their number."""
    first, last = net.layers[0], net.layers[len(net.layers) - 1]
    return first.given, last.target if loop.cell == JORDAN else last.source, first.inputs - 1 - first.given


def _onward(loop: Loop, net: Net, levels: np.ndarray, first: int, shown: int, rows: int) -> int:
    a, last, (s, feed, count) = net.activity, len(net.layers) - 1, _fed_back(loop, net)
    _copy(a[part(net, 0, s, len(loop.state))], loop.state)
    for frame in range(loop.frames):
        expose(net, frame, levels[(first if loop.stream else first * loop.frames) + frame])
        for number in range(last + 1):
            if number == last and loop.cell == LSTM:
                _remember(net, frame)
            forward(net, net.layers[number], frame, rows)
        here = frame * net.width
        for j in range(count):
            a[here + net.width + s + j] = a[here + feed + j] + loop.decay * a[here + s + j]
    if loop.stream:
        _copy(loop.state, a[part(net, 1, s, len(loop.state))])
    return loop.frames - 1


def _back_in_time(loop: Loop, net: Net, rows: int, rate: float) -> None:
    d, last, (s, feed, count) = net.gradient, len(net.layers) - 1, _fed_back(loop, net)
    for frame in range(loop.frames - 1, max(loop.frames - loop.reach, 0) - 1, -1):
        here, judged = frame * net.width, frame == loop.frames - 1
        for j in range(0 if judged else count):
            d[here + feed + j] = d[here + net.width + s + j]
            d[here + s + j] = loop.decay * d[here + net.width + s + j]
        for number in range(last, -1, -1):
            backward(net, net.layers[number], frame, rows, net.entropy and judged and number == last, rate)
            if number == last and loop.cell == LSTM:
                _blame_memory(net, frame, judged)


go_forward: Any = by_type({Stack: _up, Loop: _onward})
"""Work out `rows` items from `first` on, of which only `shown` have come. Returns the first row to be judged."""

go_back: Any = by_type({Stack: _down, Loop: _back_in_time})
"""Take `rate` times the gradient of the judged rows from the steps."""
