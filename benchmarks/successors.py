"""The multilayer perceptron beside scikit-learn's, with the same layers, batches, passes and float32 input."""

import time
import warnings
from collections.abc import Iterator
from pathlib import Path

from harness import Row, best, main  # isort: split

import numpy as np
from sklearn.neural_network import MLPClassifier

from mark1.replays.outside_data import find_file
from mark1.stimuli import Deck, StimulusSet, make_deck
from mark1.successors.network import Network


def side_by_side(work: str, deck: Deck, hidden: list[int], activation: str, batch: int, passes: int) -> Row:
    images = deck.light / np.float32(255)
    settings = {
        "photocells": {"rows": images.shape[1], "columns": images.shape[2]},
        "network": {"hidden": hidden, "activation": activation},
        "descent": {"rate": 0.02, "batch": batch, "momentum": 0.9, "penalty": 1e-4 / batch},
    }
    theirs = MLPClassifier(
        hidden, activation, solver="sgd", batch_size=batch, learning_rate_init=0.02, nesterovs_momentum=False,
        max_iter=passes, n_iter_no_change=passes,
    )  # fmt: skip
    with warnings.catch_warnings(action="ignore"):  # that it stopped at max_iter
        return Row(
            f"{work}, {'-'.join(map(str, hidden))} hidden, batch {batch}, {passes:,} passes",
            best(lambda: Network(overrides=settings).train(images, deck.labels, passes), 3),
            "MLPClassifier",
            best(lambda: theirs.fit(images.reshape(len(images), -1), deck.labels), 2),
        )


def deck_of(shape: tuple[int, int], **keys: object) -> Deck:
    return make_deck(StimulusSet.model_validate(keys), shape, 1, "lesson")


def measure(data: Path | None) -> Iterator[Row]:
    yield side_by_side("XOR", deck_of((1, 2), truth_table="xor"), [4], "tanh", 1, 1000)
    yield side_by_side("Mirror symmetry", deck_of((1, 6), symmetry=6), [2], "tanh", 1, 200)
    yield side_by_side("8 x 8 digits", deck_of((8, 8), digits="all"), [32], "relu", 1, 10)
    yield side_by_side("Sums as pictures", deck_of((20, 20), sums=4, count=500, shift=1), [32], "relu", 1, 20)
    yield side_by_side(
        "Speckled letters", deck_of((20, 20), letters="ABCDEFGH", count=20_000, speckle=0.1), [256, 128], "relu", 200, 2
    )

    if data:
        mnist, exam = (
            deck_of(
                (28, 28),
                idx=find_file(data, f"{part}-images-idx3-ubyte"),
                labels=find_file(data, f"{part}-labels-idx1-ubyte"),
            )
            for part in ("train", "t10k")
        )
        network = Network("mlp-mnist")
        started = time.perf_counter()
        network.train(mnist.light, mnist.labels, passes=15)
        seconds = time.perf_counter() - started
        yield Row(f"MNIST on `mlp-mnist`, 15 passes, to {network.score(exam.light, exam.labels):.1%}", seconds)
        for hidden in [100], [256]:
            for batch in 32, 200:
                yield side_by_side("MNIST", mnist, hidden, "relu", batch, 2)


if __name__ == "__main__":
    main(measure)
