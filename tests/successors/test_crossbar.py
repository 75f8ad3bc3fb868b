"""The crossbar's arithmetic, against plain NumPy."""

import numpy as np
import pytest
from learners import DECK, built

PICTURES = DECK.light[:40] >= 128
STATES = 4096


def crossbar(**readout):
    device = {"up": {"states": STATES}, "down": {"states": STATES}, "on_off": 5}
    learner = built("crossbar", {"device": device, "network.hidden": 9, "readout": {"bits": 0, **readout}})
    learner.train(PICTURES, DECK.labels[:40])
    return learner


def layers(learner):
    return learner.values[: 64 * 9].reshape(64, 9), learner.values[64 * 9 :].reshape(9, 3)


def sigmoid(sums):
    return 1 / (1 + np.exp(-sums / 2))


def test_it_reads_and_learns_as_the_formulas_say():
    learner = crossbar()
    first, second = layers(learner)
    inputs = PICTURES[0].ravel()
    hidden = sigmoid(inputs @ first)
    outputs = sigmoid((hidden >= 0.5) @ second)
    assert learner.read(PICTURES[:1])[1][0] == pytest.approx(outputs, abs=1e-5)

    errors = 2 * outputs * (1 - outputs) * ((np.array(learner.classes) == DECK.labels[0]) - outputs)
    changes = 0.4 * np.outer(inputs, hidden * (1 - hidden) * (second @ errors)), 0.2 * np.outer(hidden, errors)
    learner.train(PICTURES[:1], DECK.labels[:1])
    for before, change, after in zip((first, second), changes, layers(learner), strict=True):
        assert abs(change).max() > 8 / STATES
        assert after == pytest.approx(np.clip(before + change, -1, 1), abs=2 / STATES)


@pytest.mark.parametrize("readout", [{"bits": 3}, {"noise": 2}])
def test_a_poor_readout_moves_the_outputs(readout):
    learner = crossbar(**readout)
    first, second = layers(learner)
    exact = sigmoid((sigmoid(PICTURES.reshape(40, -1) @ first) >= 0.5) @ second)
    assert abs(learner.read(PICTURES)[1] - exact).mean() > 0.01
