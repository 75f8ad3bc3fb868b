"""More for a story to measure: boundaries, losses, gradients and what a network's weights look like."""

from typing import Any

import numpy as np

from mark1.core.labels import numbers_of
from mark1.errors import InputError
from mark1.experiments.runner import Result, Run
from mark1.replays.measures import Value, _deck, _machine, measure
from mark1.successors.network import Network


@measure()
def intercepts(run: Run, result: Result) -> Value:
    """For each cell of a machine with no A-units and one lamp: its threshold over that cell's weight."""
    machine = _machine(run)
    if machine.config.plugboard.wiring != "identity" or machine.r_units > 1:
        raise InputError("this measure needs identity wiring and one R-unit", key="measure")
    with np.errstate(all="ignore"):
        ratios = (machine.config.response.threshold_v - machine.biases[0]) / machine.values.ravel()
    return dict(enumerate(ratios.tolist(), 1))


@measure()
def crossings(run: Run, result: Result) -> Value:
    """For each cell: the brightness at which it alone changes the answer to a dark card, or infinity."""
    shape, found = run.learner.config.photocells.shape, {}
    for number, place in enumerate(np.ndindex(shape), 1):
        cards = np.zeros((256, *shape), np.uint8)
        cards[:, *place] = np.arange(256)
        answers = run.learner.read(run.learner.frames_of_light(cards)).answers
        found[float(number)] = float(np.min(np.flatnonzero(answers != answers[0]) / 255, initial=np.inf))
    return found


@measure(share=True, of_test=True)
def thirds(run: Run, result: Result) -> Value:
    """The accuracy on the first, second and third of every three frames."""
    right = np.asarray(result.answers) == numbers_of(_deck(run, result).labels, result.classes)
    return {place + 1: float(right[place::3].mean()) for place in range(min(3, len(right)))}


@measure()
def first_clean_pass(run: Run, result: Result) -> float:
    """When a training first made a pass with no errors, or else its whole length."""
    if not result.curve:
        raise InputError("this measure needs a `train` step; name it with `step`", key="measure")
    return float(next((row for row in result.curve if not row["errors"]), result.curve[-1])["passes"])


def _network(run: Run) -> Network[Any]:
    if not isinstance(run.learner, Network):
        raise InputError("only a network that is trained on a loss has this measure", key="measure")
    return run.learner


@measure()
def loss(run: Run, result: Result) -> float:
    """The mean loss, without the penalty."""
    deck = _deck(run, result)
    return _network(run).loss(deck.light, deck.labels)


@measure()
def loss_by_thirds(run: Run, result: Result) -> Value:
    """The mean loss on the first, second and third of every three frames."""
    deck = _deck(run, result)
    losses = _network(run).losses_on(deck.light, deck.labels)
    return {place + 1: float(losses[place::3].mean()) for place in range(min(3, len(losses)))}


@measure()
def loss_kept(run: Run, result: Result) -> float:
    """A training's last loss over its loss halfway. Decay as 1 / t keeps a half; exponential decay, ever less."""
    if not (losses := [row["loss"] for row in result.curve if "loss" in row]):
        raise InputError("this measure needs the `train` step of a network; name it with `step`", key="measure")
    return float(losses[-1] / (losses[(len(losses) - 1) // 2] or 1))


@measure()
def gradients(run: Run, result: Result) -> Value:
    """The length of the gradient in each layer, from the retina on."""
    network, deck = _network(run), _deck(run, result)
    parts = np.split(network.gradient(deck.light, deck.labels), network.net.layers["first"][1:])
    return {number: float(np.linalg.norm(part)) for number, part in enumerate(parts, 1)}


@measure()
def different_units(run: Run, result: Result) -> float:
    """How many units of the first layer have weights of their own."""
    return float(np.unique(_network(run).weights[0].round(4), axis=1).shape[1])


@measure(share=True)
def mirror_mismatch(run: Run, result: Result) -> float:
    """How far the first layer's weights are from equal and opposite to those of the mirrored cells, from 0 to 1."""
    weights = _network(run).weights[0][:-1].reshape(*run.learner.config.photocells.shape, -1)
    return float(abs(weights + weights[:, ::-1]).sum() / (2 * abs(weights).sum() or 1))


@measure()
def weight_ratios(run: Run, result: Result) -> Value:
    """The sizes of a first-layer unit's weights, taken in pairs from the smallest up, over the smallest."""
    sizes = np.sort(abs(_network(run).weights[0][:-1]), axis=0).mean(axis=1)
    pairs = [float(sizes[at : at + 2].mean()) for at in range(0, len(sizes), 2)]
    return {number: size / (pairs[0] or 1) for number, size in enumerate(pairs, 1)}
