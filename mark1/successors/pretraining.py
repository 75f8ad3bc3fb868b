"""Pretraining, layer by layer (2006). Before the first label is used, each hidden layer learns to encode its input.

    autoencoder    h = sigmoid(x W), trained with a second layer V so that sigmoid(h V) repeats x; V is thrown away
    rbm            a restricted Boltzmann machine from scikit-learn, whose hidden units have P(h = 1) = sigmoid(x W)

A layer's h, in the retina's 256 grey levels, is the next one's x. Back-propagation then tunes the whole.
"""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from mark1.compute import rng
from mark1.core.camera_frames import Frames
from mark1.core.labels import NO_LABEL
from mark1.core.npz_container import Archive
from mark1.errors import conflict
from mark1.settings.model import Model
from mark1.successors.config import NetworkConfig, later
from mark1.successors.dense import ITSELF
from mark1.successors.descent import Descent, work
from mark1.successors.network import ROWS, Network
from mark1.successors.propagation import Stack
from mark1.successors.workspace import matrices, net_of, stacked

_AT_ONCE = 64  # batches, between chances for Ctrl-C


class PretrainingSettings(Model):
    """What each hidden layer does with the first lesson's pictures, without their labels."""

    method: Literal["autoencoder", "rbm"] = later("autoencoder", "Learn to repeat the layer before, or to model it")
    passes: int = later(20, "Times through the lesson, for each layer", "passes", ge=1, le=100_000)
    rate: float = later(0.1, "Learning rate", gt=0, le=1000)
    batch: int = later(10, "Pictures to a step", "pictures", ge=1, le=256)


class PretrainedConfig(NetworkConfig):
    """A multilayer perceptron of sigmoid units that is pretrained."""

    learner: str = later("pretrained", "The kind of machine")
    pretraining: PretrainingSettings = Field(default_factory=PretrainingSettings)

    @model_validator(mode="after")
    def _sigmoids(self) -> Self:
        if self.network.activation != "sigmoid" or not self.network.bias:
            raise conflict("pretraining needs sigmoid units with a bias", "network.activation", "network.bias")
        return self


class Pretrained(Network[PretrainedConfig]):
    config_type = PretrainedConfig
    default_config = "autoencoders"

    def _start(self) -> None:
        super()._start()
        self.pretrained = False

    def _build(self, saved: Archive | None) -> None:
        super()._build(saved)
        self.pretrained = bool(saved and saved.take("pretraining.done", bool, ()))

    def _arrays(self) -> dict[str, np.ndarray]:
        return super()._arrays() | {"pretraining.done": np.array(self.pretrained)}

    def _present(self, frames: Frames, order: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if not self.pretrained and len(frames) > 1:
            self._pretrain(self._levels(frames, frames.in_order()))
        return super()._present(frames, order, labels)

    def _pretrain(self, levels: np.ndarray) -> None:
        learn = self._boltzmann if self.config.pretraining.method == "rbm" else self._autoencoder
        for number, matrix in enumerate(matrices(self.net.layers, self.net.weights)[:-1]):
            inputs = len(matrix) - 1
            units = matrix.shape[1]
            matrix[:] = learn(levels, inputs, units, rng.key(self.seeds.noise, "pretraining", number))
            net = net_of(stacked(inputs, [units], ["sigmoid"]), matrix.ravel(), ROWS, bias=True, entropy=True)
            unlabelled = np.full(len(levels), NO_LABEL, np.int32)
            encoded, _ = work(net, Stack(ROWS), levels, unlabelled, Descent(0))
            levels = np.rint(255 * encoded.outputs).astype(np.uint8)
        self.pretrained = True

    def _autoencoder(self, levels: np.ndarray, inputs: int, units: int, key: int) -> np.ndarray:
        settings = self.config.pretraining
        layers = stacked(inputs, [units, inputs], ["sigmoid", "sigmoid"])
        batch = min(settings.batch, len(levels))
        net = net_of(layers, self.drawn_weights(layers, key), batch, bias=True, entropy=True)
        for turn in range(settings.passes):
            order = rng.shuffles(key, len(levels), turn)[0]
            for part in np.split(order, range(batch * _AT_ONCE, len(order), batch * _AT_ONCE)):
                labels = np.full(len(part), ITSELF, np.int32)
                work(net, Stack(batch), levels[part], labels, Descent(batch, settings.rate))
        return matrices(layers, net.weights)[0]

    def _boltzmann(self, levels: np.ndarray, inputs: int, units: int, key: int) -> np.ndarray:
        from sklearn.neural_network import BernoulliRBM

        settings = self.config.pretraining
        machine = BernoulliRBM(
            units,
            learning_rate=settings.rate,
            batch_size=settings.batch,
            n_iter=settings.passes,
            random_state=key % 2**32,
        )
        machine.fit(levels[rng.shuffles(key, len(levels))[0], :inputs] / np.float32(255))
        return np.vstack([machine.components_.T, machine.intercept_hidden_])
