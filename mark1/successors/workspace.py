"""Assigns each layer its columns in the workspace, and its part of the flat array of weights."""

from collections.abc import Sequence

import numpy as np

from mark1.compute.products import Scratch
from mark1.compute.simd import aligned_copy, aligned_zeros, padded
from mark1.successors.dense import ACTIVATIONS, LAYER, Net


def stacked(cells: int, sizes: Sequence[int], activations: Sequence[str]) -> np.ndarray:
    """The LAYER records of a feed-forward network on `cells` inputs."""
    layers = []
    source = 0
    inputs = cells + 1
    first = 0
    for units, activation in zip(sizes, map(ACTIVATIONS.index, activations), strict=True):
        given = 0 if source else cells  # the photocells need no gradient
        target = source + inputs
        layers.append((source, inputs, given, target, units, activation, first, 1))
        first += inputs * units
        source = target
        inputs = units + 1
    return np.array(layers, LAYER)


def net_of(layers: np.ndarray, weights: np.ndarray, rows: int, bias: bool, entropy: bool) -> Net:
    steps = aligned_zeros(weights.shape, weights.dtype)
    return _with_workspace(layers, aligned_copy(weights), steps, rows, bias, entropy)


def with_new_workspace(net: Net, rows: int, bias: bool) -> Net:
    """A network that shares this one's weights and steps, with activity and gradients of its own."""
    return _with_workspace(net.layers, net.weights, net.steps, rows, bias, net.entropy)


def _with_workspace(
    layers: np.ndarray, weights: np.ndarray, steps: np.ndarray, rows: int, bias: bool, entropy: bool
) -> Net:
    width = padded(int(layers[-1]["target"] + layers[-1]["units"]))
    activity, gradient = aligned_zeros((2, rows, width), weights.dtype)
    activity[:, layers["source"] + layers["inputs"] - 1] = bias
    lit = np.ones(width, np.uint8)
    scratch = Scratch(np.ones(2, weights.dtype), np.empty(max(rows, width), np.int32))
    return Net(layers, weights, steps, activity.ravel(), gradient.ravel(), lit, width, scratch, entropy)


def matrices(layers: np.ndarray, flat: np.ndarray) -> list[np.ndarray]:
    """Views of each layer's part, as (inputs + 1, units) with the biases last."""
    places = layers[["first", "inputs", "units"]].tolist()
    return [flat[first : first + inputs * units].reshape(inputs, units) for first, inputs, units in places]
