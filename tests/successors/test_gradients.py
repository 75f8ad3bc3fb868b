"""Every gradient against finite differences, and the training against scikit-learn's and against plain NumPy."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, softmax
from sklearn.neural_network import MLPClassifier

from mark1.successors.dense import ITSELF
from mark1.successors.descent import Descent, work
from mark1.successors.network import Network
from mark1.successors.propagation import Stack
from mark1.successors.recurrent import Recurrent
from mark1.successors.workspace import net_of, stacked

OUTPUTS = "probabilities", "sigmoid", "linear"


def pictures(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape).astype(np.uint8)


def built(kind, config, shape, classes, settings):
    retina = {"photocells.rows": shape[0], "photocells.columns": shape[1], "network.precision": "double"}
    return kind(config, overrides=retina | settings, classes=range(classes))


def differences(loss, values, places, step=1e-6):
    nudges = (step * (np.arange(len(values)) == place) for place in places)
    return np.array([loss(values + nudge) - loss(values - nudge) for nudge in nudges]) / (2 * step)


def assert_gradient_matches(learner, images, labels):
    values = learner.values
    gradient = learner.gradient(images, labels)
    penalty = learner.config.descent.penalty

    def loss(at):
        learner.put(at)
        return learner.loss(images, labels) + penalty / 2 * sum((each[:-1] ** 2).sum() for each in learner.weights)

    places = np.unique(np.linspace(0, len(values) - 1, 120).astype(int))
    assert abs(gradient).max() > 1e-4
    np.testing.assert_allclose(gradient[places], differences(loss, values, places), rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize(
    ("activation", "output", "classes"), list(product(("sigmoid", "tanh", "relu"), OUTPUTS, (2, 3)))
)
@pytest.mark.parametrize("hidden", [[], [4, 3]])
def test_a_stack_of_layers(hidden, activation, output, classes):
    network = {"network.hidden": hidden, "network.activation": activation, "network.output": output}
    learner = built(Network, "mlp", (2, 3), classes, network | {"descent.penalty": 0.01})
    assert_gradient_matches(learner, pictures(7, 2, 3), np.arange(7) % classes)


@settings(max_examples=25)
@given(st.lists(st.integers(1, 70), max_size=3), st.integers(1, 300), st.integers(2, 20), st.booleans())
def test_any_sizes_through_blas_or_loops(hidden, count, classes, bias):
    network = {"network.hidden": hidden, "network.activation": "tanh", "network.bias": bias, "descent.batch": 0}
    assert_gradient_matches(
        built(Network, "mlp", (5, 7), classes, network), pictures(count, 5, 7), np.arange(count) % classes
    )


def test_mostly_dark_pictures():
    images = pictures(70, 20, 20) * (pictures(70, 20, 20, seed=1) > 200) * (pictures(20, 20, seed=2) > 30)
    images[:, :7] = 0
    learner = built(Network, "mlp", (20, 20), 3, {"network.hidden": 37, "network.activation": "tanh"})
    inner, outer = learner.weights
    y = softmax(np.tanh(images.reshape(70, -1) / 255 @ inner[:-1] + inner[-1]) @ outer[:-1] + outer[-1], axis=1)
    np.testing.assert_allclose(learner.read(images).strengths, y, atol=1e-12)
    assert_gradient_matches(learner, images, np.arange(70) % 3)


@pytest.mark.parametrize(("cell", "output", "classes"), list(product(("jordan", "elman", "lstm"), OUTPUTS, (2, 3))))
def test_through_time(cell, output, classes):
    learner = built(Recurrent, cell, (1, 2), classes, {"network.hidden": 3, "network.output": output})
    assert_gradient_matches(learner, pictures(4, 6, 1, 2), np.arange(4) % classes)


def test_a_wide_lstm_through_blas():
    learner = built(Recurrent, "lstm", (3, 3), 3, {"network.hidden": 48, "descent.penalty": 0.01})
    assert_gradient_matches(learner, pictures(3, 4, 3, 3), np.arange(3))


def test_an_autoencoder():
    layers = stacked(5, [3, 5], ["sigmoid"] * 2)
    levels = pictures(6, 5)
    labels = np.full(6, ITSELF, np.int32)
    values = np.random.default_rng(1).normal(size=38)

    def loss(at):
        x = levels / 255
        y = expit(expit(x @ at[:15].reshape(5, 3) + at[15:18]) @ at[18:33].reshape(3, 5) + at[33:])
        return -(x * np.log(y) + (1 - x) * np.log(1 - y)).sum(1).mean()

    net = net_of(layers, values, 6, bias=True, entropy=True)
    assert work(net, Stack(6), levels, labels, Descent(6))[0].losses.mean() == pytest.approx(loss(values))
    np.testing.assert_allclose(values - net.weights, differences(loss, values, range(38)), atol=1e-7)


def test_a_step_function_passes_no_gradient_down():
    learner = built(Network, "mlp", (2, 3), 2, {"network.hidden": 4, "network.activation": "step"})
    gradient = learner.gradient(pictures(8, 2, 3), np.arange(8) % 2)
    assert not gradient[:28].any() and gradient[28:].any()


@pytest.mark.parametrize(("activation", "classes", "count"), [("sigmoid", 2, 40), ("tanh", 3, 40), ("relu", 5, 600)])
def test_full_batch_training_follows_scikit_learn(activation, classes, count):
    images = pictures(count, 4, 4)
    labels = np.arange(count) % classes
    network = {"network.hidden": [12, 7], "network.activation": activation}
    descent = {"descent.batch": 0, "descent.rate": 0.3, "descent.momentum": 0.8, "descent.penalty": 0.002}
    ours = built(Network, "mlp", (4, 4), classes, network | descent)
    theirs = MLPClassifier(
        (12, 7), activation.replace("sigmoid", "logistic"), solver="sgd", alpha=0.002 * count, batch_size=count,
        learning_rate_init=0.3, momentum=0.8, nesterovs_momentum=False,
    )  # fmt: skip
    rows = images.reshape(count, -1) / 255
    theirs.partial_fit(rows, labels, classes=range(classes))  # which makes its arrays
    theirs.coefs_ = [each[:-1] for each in ours.weights]
    theirs.intercepts_ = [each[-1] for each in ours.weights]
    del theirs._optimizer
    start = ours.values
    ours.train(images, labels, passes=50)
    for _ in range(50):
        theirs.partial_fit(rows, labels)
    assert abs(ours.values - start).max() > 0.05
    for mine, weights, biases in zip(ours.weights, theirs.coefs_, theirs.intercepts_, strict=True):
        np.testing.assert_allclose(mine, np.vstack([weights, biases]), rtol=0, atol=1e-12)
    np.testing.assert_allclose(ours.read(images).strengths, theirs.predict_proba(rows), rtol=0, atol=1e-12)


def test_batches_drops_clipping_and_a_rate_for_each_layer():
    descent = {"batch": 3, "rate": 0.5, "momentum": 0.5, "drop_every": 12, "clip": 0.05, "layer_rates": [2, 0.5]}
    learner = built(Network, "mlp", (1, 4), 3, {"network.hidden": 5, "network.activation": "tanh", "descent": descent})
    images = pictures(10, 1, 4)
    labels = np.arange(10) % 3
    weights = learner.weights
    learner.train(images, labels, passes=3, shuffle=False)
    steps = [0, 0]
    for start in range(0, 30, 3):
        batch = np.arange(start, start + 3) % 10
        x = np.c_[images[batch, 0] / 255, np.ones(3)]
        h = np.c_[np.tanh(x @ weights[0]), np.ones(3)]
        d = (softmax(h @ weights[1], axis=1) - np.eye(3)[labels[batch]]) / 3
        gradients = 2 * x.T @ (d @ weights[1].T * (1 - h * h))[:, :-1], 0.5 * h.T @ d
        for n in 0, 1:
            steps[n] = np.clip(0.5 * steps[n] - 0.5 / 10 ** (start // 12) * gradients[n], -0.05, 0.05)
            weights[n] = weights[n] + steps[n]
    np.testing.assert_allclose(learner.values, np.concatenate([each.ravel() for each in weights]), atol=1e-12)


def test_a_stream_is_learned_as_elman_did():
    network = {"network.hidden": 2, "network.activation": "sigmoid", "network.output": "sigmoid"}
    learner = built(
        Recurrent, "elman", (1, 1), 2, network | {"recurrence.stream": True, "descent": {"rate": 0.5, "clip": 0}}
    )
    bits = pictures(41, 1, 1) // 128
    inner, outer = learner.weights
    context = np.full(2, 0.5)
    learner.train(bits[:-1], bits[1:].ravel(), passes=2)  # asked to shuffle, which a stream never is
    for bit, following in 2 * list(zip(bits.ravel()[:-1], bits.ravel()[1:], strict=True)):
        x = np.r_[bit, context, 1]
        context = expit(x @ inner)
        y = expit(np.r_[context, 1] @ outer)
        d = (y - following) * y * (1 - y)
        inner = inner - 0.5 * np.outer(x, outer[:-1] @ d * context * (1 - context))
        outer = outer - 0.5 * np.outer(np.r_[context, 1], d)
    np.testing.assert_allclose(learner.values, np.r_[inner.ravel(), outer.ravel()], atol=1e-12)


@pytest.mark.parametrize("cell", ["jordan", "lstm"])
def test_the_way_forward_follows_the_equations(cell):
    learner = built(Recurrent, cell, (1, 2), 3, {"network.hidden": 4})
    film = pictures(5, 1, 2)
    *inner, outer = learner.weights
    s = np.zeros(3 if cell == "jordan" else 4)
    c = 0
    for frame in film:
        x = np.r_[frame[0] / 255, s, 1]
        if cell == "lstm":
            i, f, o = expit(x @ inner[0]).reshape(3, 4)
            c = f * c + i * np.tanh(x @ inner[1])
        h = o * np.tanh(c) if cell == "lstm" else np.tanh(x @ inner[0])
        y = softmax(np.r_[h, 1] @ outer)
        s = h if cell == "lstm" else y + 0.5 * s
    np.testing.assert_allclose(learner.read(film[None]).strengths[0], y, atol=1e-12)
    assert learner.snapshot(film).layers[-1].activity.shape == (5, 3)
