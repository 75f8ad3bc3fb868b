"""Measures of a network's loss, gradient and weights."""

import numpy as np

from mark1.experiments.results import SetResult, TrainResult
from mark1.experiments.runner import Run
from mark1.hardware.capabilities import with_gradient
from mark1.replays.measures.measure import Value, bundled_measure, deck_of


@bundled_measure()
def loss(run: Run, result: SetResult) -> float:
    """The mean loss, without the penalty."""
    deck = deck_of(run, result)
    return with_gradient(run.learner).loss(deck.light, deck.labels)


@bundled_measure()
def loss_by_thirds(run: Run, result: SetResult) -> Value:
    """The mean loss on the first, second and third of every three frames."""
    deck = deck_of(run, result)
    losses = with_gradient(run.learner).losses_on(deck.light, deck.labels)
    return {place + 1: float(losses[place::3].mean()) for place in range(min(3, len(losses)))}


@bundled_measure(curve_column="loss")
def loss_kept(run: Run, result: TrainResult) -> float:
    """A training's last loss over its loss halfway. Decay as 1 / t keeps a half; exponential decay, ever less."""
    if result.diverged:  # its steps were capped, so its loss only seems to level off
        return np.inf
    losses = [row["loss"] for row in result.curve if "loss" in row]
    return float(losses[-1] / (losses[(len(losses) - 1) // 2] or 1))


@bundled_measure()
def gradients(run: Run, result: SetResult) -> Value:
    """The length of the gradient in each layer, from the retina on."""
    network = with_gradient(run.learner)
    deck = deck_of(run, result)
    ends = np.cumsum([matrix.size for matrix in network.weights])
    parts = np.split(network.gradient(deck.light, deck.labels), ends[:-1])
    return {number: float(np.linalg.norm(part)) for number, part in enumerate(parts, 1)}


@bundled_measure()
def different_units(run: Run, result: SetResult) -> float:
    """How many units of the first layer have weights of their own."""
    return float(np.unique(with_gradient(run.learner).weights[0].round(4), axis=1).shape[1])


@bundled_measure(share=True)
def mirror_mismatch(run: Run, result: SetResult) -> float:
    """How far the first layer's weights are from equal and opposite to those of the mirrored cells, from 0 to 1."""
    weights = with_gradient(run.learner).weights[0][:-1].reshape(*run.learner.config.photocells.shape, -1)
    return float(abs(weights + weights[:, ::-1]).sum() / (2 * abs(weights).sum() or 1))


@bundled_measure()
def weight_ratios(run: Run, result: SetResult) -> Value:
    """The sizes of a first-layer unit's weights, taken in pairs from the smallest up, over the smallest."""
    sizes = np.sort(abs(with_gradient(run.learner).weights[0][:-1]), axis=0).mean(axis=1)
    pairs = [float(sizes[at : at + 2].mean()) for at in range(0, len(sizes), 2)]
    return {number: size / (pairs[0] or 1) for number, size in enumerate(pairs, 1)}


@bundled_measure()
def squared_error(run: Run, result: SetResult) -> float:
    """The sum over the pictures, for a learner whose loss is half the squared error."""
    deck = deck_of(run, result)
    return float(2 * with_gradient(run.learner).losses_on(deck.light, deck.labels).sum())
