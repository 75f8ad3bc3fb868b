"""Training `crossbar` on `ag-a-si`, beside the same arithmetic in NumPy, which touches only the pulsed cells."""

from collections.abc import Iterator
from pathlib import Path

from harness import Row, best, main

# isort: split
import numpy as np

import mark1

COUNT = 8000  # one of NeuroSim's epochs
SHAPES = 0.499, -0.2  # the law's constant for ag-a-si's labels, 2.4 up and -4.88 down
CODES = 255
CHECKED = 5  # later, a rounding that differs sends the two sides apart


def pulsed(levels: np.ndarray, counts: np.ndarray, device, random: np.random.Generator) -> np.ndarray:
    """On an exponential ramp, the level after some pulses is linear in the level before."""
    shapes = np.where(counts > 0, *SHAPES)
    limits = -1 / np.expm1(-1 / shapes)
    states = np.where(counts > 0, device.up.states, device.down.states)
    after = limits + (levels - limits) * np.exp(-counts / (states * shapes))
    noise = device.pulse_noise * np.sqrt(abs(counts)) * random.standard_normal(levels.shape)
    return np.clip(after + noise, 0, 1)


def train_in_numpy(inputs: np.ndarray, labels: np.ndarray, device, weights: np.ndarray) -> np.ndarray:
    """The weights after one pass, in order, from these starting ones."""
    random = np.random.default_rng(1)
    levels = (weights + 1) / 2
    first = levels[:40_000].reshape(400, 100)
    second = levels[40_000:].reshape(100, 10)
    floor = 1 / (device.on_off - 1)
    targets = np.eye(10)

    def forward(levels: np.ndarray, lit: np.ndarray) -> np.ndarray:
        per_code = CODES / len(levels)
        codes = np.floor((levels[lit].sum(axis=0) + len(lit) * floor) * per_code)
        return 1 / (1 + np.exp((int(len(lit) * (0.5 + floor) * per_code) - codes) / per_code))

    def counts_for(changes: np.ndarray) -> np.ndarray:
        return np.rint(changes * np.where(changes > 0, device.up.states, device.down.states) / 2)

    for row, label in zip(inputs, labels, strict=True):
        lit = np.flatnonzero(row)
        hidden = forward(first, lit)
        outputs = forward(second, np.flatnonzero(hidden >= 0.5))
        errors = 2 * outputs * (1 - outputs) * (targets[label] - outputs)
        counts = counts_for(0.4 * hidden * (1 - hidden) * ((2 * second - 1) @ errors))
        if len(units := np.flatnonzero(counts)):
            cells = np.ix_(lit, units)
            first[cells] = pulsed(first[cells], counts[units], device, random)
        counts = counts_for(0.2 * np.outer(hidden, errors))
        if len((cells := np.nonzero(counts))[0]):
            second[cells] = pulsed(second[cells], counts[cells], device, random)
    return 2 * levels - 1


def measure(data: Path | None) -> Iterator[Row]:
    source = {"digits": "all"}
    if data:
        images, labels = (next(data.glob(f"train-{name}*")) for name in ("images", "labels"))
        source = {"idx": images, "labels": labels, "crop": 20}
    deck = mark1.make_deck(mark1.StimulusSet(**source, count=COUNT))
    labels = np.resize(np.unique(deck.labels, return_inverse=True)[1], COUNT)

    def fresh(**device: float):
        learner = mark1.build("crossbar", 1, {"device": {"base": "ag-a-si", **device}})
        learner.name_classes(range(10))
        return learner

    inputs = np.resize(deck.light, (COUNT, 400)) >= 128
    pictures = inputs.reshape(-1, 20, 20)
    ours = best(lambda learner: learner.train(pictures, labels, shuffle=False), 5, fresh)
    theirs = best(lambda learner: train_in_numpy(inputs, labels, learner.config.device, learner.values), 3, fresh)
    yield Row(f"Crossbar on ag-a-si, {COUNT:,} pictures", ours, "NumPy", theirs)

    quiet = fresh(pulse_noise=0)  # the two sides draw different noise
    start = quiet.values
    expected = train_in_numpy(inputs[:CHECKED], labels[:CHECKED], quiet.config.device, start)
    quiet.train(pictures[:CHECKED], labels[:CHECKED], shuffle=False)
    gap = abs(quiet.values - expected).sum() / abs(expected - start).sum()
    yield Row(f"Their difference after {CHECKED} pictures with no noise", f"{gap:.2%} of the weights' change")


if __name__ == "__main__":
    main(measure)
