"""The multilayer perceptron, trained by back-propagation (1986). With no hidden layer it is the delta rule.

`dense.py` has a layer's equations, and `descent.py` the step.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import numpy as np

from mark1.compute import rng
from mark1.compute.simd import padded
from mark1.core.camera_frames import Frames, fingerprints_of
from mark1.core.labels import NO_LABEL
from mark1.core.learner import LabelledSet, Readout
from mark1.core.npz_container import Archive
from mark1.core.seeds import Seeds
from mark1.core.snapshot import Layer
from mark1.core.training import RULE_NEEDS_A_MARK_ONE, Training
from mark1.errors import InputError
from mark1.hardware.engine.retina_learner import RetinaLearner
from mark1.successors.config import NetworkConfig, outputs_for
from mark1.successors.dense import Net
from mark1.successors.descent import MAX_STEP, Descent, Numbers, Outcome, work
from mark1.successors.early_stopping import StoppingState, restore_stopping
from mark1.successors.network_training import Lesson, NetworkTraining
from mark1.successors.propagation import Loop, Stack
from mark1.successors.workspace import matrices, net_of, stacked, with_new_workspace

N = TypeVar("N", bound=NetworkConfig)

ROWS = 32  # of the workspace; a larger batch is accumulated in parts
_MAX_LEVELS = 1 << 20  # sensed at once
_MAX_WORK = 1 << 27  # weights times frames, between chances for Ctrl-C
_MAX_SAVED_WEIGHT = 1e30


@dataclass(frozen=True)
class Batch:
    """An unfinished batch. `filled` items are already in the steps; the others wait until the workspace is full."""

    size: int = 0
    filled: int = 0
    levels: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.uint8))
    labels: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))


class Network(RetinaLearner[N]):
    config_type: Any = NetworkConfig
    default_config = "mlp"
    fixed_settings = (*RetinaLearner.fixed_settings, "network.hidden", "network.bias", "network.precision")
    works_by_passes = False

    # The parts

    stopping: StoppingState | None

    def _build(self, saved: Archive | None) -> None:
        self._start()
        if saved:
            for name, array in ("weights", self.net.weights), ("steps", self.net.steps):
                array[:] = saved.take(
                    f"network.{name}", array.dtype, array.shape, -_MAX_SAVED_WEIGHT, _MAX_SAVED_WEIGHT
                )
            self.taught, size, filled = saved.take("network.place", np.int64, (3,), 0, 2**62).tolist()
            labels = saved.take("network.waiting_labels", np.int32, (None,), NO_LABEL, len(self.classes) - 1)
            width = padded(self.config.photocells.cells) if len(labels) else None
            levels = saved.take("network.waiting", np.uint8, (len(labels), width))
            if filled + len(labels) >= max(size, 1) or len(labels) >= ROWS:
                raise InputError("damaged: its place in the batch is impossible")
            self.batch = Batch(size, filled, levels, labels)
            self.stopping = restore_stopping(saved, self.weight_state())

    def _start(self) -> None:
        self.net = self._net(self.config)
        self.net.weights[:] = self.drawn_weights(self.net.layers)
        self.taught = 0
        self.batch = Batch()
        self.losses = np.empty(0)
        """The loss on each item of the last block that was presented."""
        self.stopping = None

    def _net(self, config: N) -> Net:
        """A network for the present classes, with every weight at zero."""
        settings = config.network
        outputs = outputs_for(len(self.classes) or 2)
        entropy = settings.output == "probabilities"
        output: str = settings.output
        if entropy:
            output = "softmax" if outputs > 1 else "sigmoid"
        layers = self._layout(config, outputs, output)
        weights = np.zeros(config.weights(outputs), np.float32 if settings.precision == "single" else np.float64)
        return net_of(layers, weights, ROWS, settings.bias, entropy)

    def _layout(self, config: N, outputs: int, output: str) -> np.ndarray:
        hidden = config.network.hidden
        activation = config.network.activation
        layers = stacked(config.photocells.cells, [*hidden, outputs], [*[activation] * len(hidden), output])
        layers["rate"] = config.descent.layer_rates or 1
        return layers

    def drawn_weights(self, layers: np.ndarray, *purpose: object) -> np.ndarray:
        """Draw starting weights. They follow `seeds.tolerances`, as the Mark I's starting values do."""
        settings = self.config.network
        count = int(layers["inputs"] @ layers["units"])
        weights = 2 * rng.uniform(rng.key(self.seeds.of("start"), *purpose), count) - 1
        for matrix in matrices(layers, weights):
            within = settings.start_within
            matrix *= math.sqrt(6 / (sum(matrix.shape) - 1)) if within is None else within
            matrix += settings.start
            matrix[-1] *= settings.bias
        return weights.astype(self.net.weights.dtype)

    def _use_classes(self, reset: bool) -> None:
        if reset or self.net.layers[-1]["units"] != outputs_for(len(self.classes) or 2):
            self._start()

    def _reconfigure(self, config: N, seeds: Seeds) -> None:
        self.net = self._copy_net(config)

    def _copy_net(self, config: N) -> Net:
        net = self._net(config)
        net.weights[:] = self.net.weights
        net.steps[:] = self.net.steps
        return net

    def _arrays(self) -> dict[str, np.ndarray]:
        return {
            "network.weights": self.net.weights,
            "network.steps": self.net.steps,
            "network.place": np.array([self.taught, self.batch.size, self.batch.filled], np.int64),
            "network.waiting": self.batch.levels,
            "network.waiting_labels": self.batch.labels,
        } | (self.stopping.arrays() if self.stopping else {})

    def copy(self) -> Self:
        twin = super().copy()
        twin.net = self._copy_net(self.config)
        return twin

    @property
    def values(self) -> np.ndarray:
        """Every weight, layer after layer."""
        return self.net.weights.astype(float)

    @property
    def weights(self) -> list[np.ndarray]:
        """Each layer's weights, as (inputs + 1, units) with the biases last."""
        return matrices(self.net.layers, self.values)

    @property
    def largest_weight(self) -> float:
        return float(max(self.net.weights.max(), -self.net.weights.min()))

    def put(self, values: np.ndarray) -> None:
        """Set every weight, in the order of `values`."""
        self.net.weights[:] = values

    def weight_state(self) -> dict[str, np.ndarray]:
        """All that `restore_weights` needs to bring the weights back to what they are now."""
        return {"network.weights": self.net.weights.copy()}

    def restore_weights(self, state: dict[str, np.ndarray]) -> None:
        self.net.weights[:] = state["network.weights"]

    # Training

    def _new_training(self, training: Training, deck: LabelledSet | None) -> Training:
        if training.rule:
            raise InputError(RULE_NEEDS_A_MARK_ONE, key="rule")
        return NetworkTraining(self, training, deck)

    def groups_of(self, lesson: Lesson, deck: LabelledSet | None) -> np.ndarray:
        """Return a group number for each item. Copies and views of one picture share a number."""
        return deck.groups if deck else fingerprints_of(lesson.light.reshape(len(lesson), -1))

    def after_pass(self, lesson: Lesson, labels: np.ndarray) -> None:
        """Called by the training, if `works_by_passes`."""

    def _path(self, frames: Frames) -> Stack | Loop:
        return Stack(ROWS)

    def _net_for_reading(self, frames: Frames) -> Net:
        """The same weights with working memory of their own, so that several threads can read at once."""
        return with_new_workspace(self.net, ROWS, self.config.network.bias)

    def _descend(
        self, path: Stack | Loop, levels: np.ndarray, labels: np.ndarray, rule: Descent, filled: int
    ) -> tuple[Outcome, int]:
        return work(self.net, path, levels, labels, rule, Numbers(), self.taught, filled)

    def _rule(self, lesson: int) -> Descent:
        descent = self.config.descent
        batch = min(descent.batch or lesson, lesson)
        return Descent(
            batch, descent.rate, descent.momentum, descent.penalty, descent.clip or MAX_STEP, descent.drop_every
        )

    def _blocks(self, frames: Frames, order: np.ndarray, batch: int = 0) -> Iterator[slice]:
        """Split `order` into blocks short enough for Ctrl-C to work, but long enough to fill the workspace."""
        min_rows = min(ROWS, batch or ROWS)
        max_rows = min(_MAX_LEVELS // frames.light.shape[1], _MAX_WORK // len(self.net.weights))
        rows = max(min_rows, max_rows)
        size = max(1, rows * len(frames) // len(frames.light))
        return (slice(start, start + size) for start in range(0, len(order), size))

    def _present(self, frames: Frames, order: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rule = self._rule(len(frames)) if labels.max(initial=NO_LABEL) > NO_LABEL else Descent(0)
        if isinstance(frames, Lesson) and frames.held_out is not None:
            labels = np.where(frames.held_out[order], np.int32(NO_LABEL), labels)
        answers = np.empty(len(order), np.int32)
        self.losses = np.empty(len(order))
        for block in self._blocks(frames, order, rule.batch):
            answers[block], self.losses[block] = self._learn(frames, order[block], labels[block], rule)
        return answers, (labels > NO_LABEL).astype(np.int32)

    def _learn(
        self, frames: Frames, order: np.ndarray, labels: np.ndarray, rule: Descent
    ) -> tuple[np.ndarray, np.ndarray]:
        levels, path = self._exposed(frames, order)
        batch = self.batch if self.batch.size == rule.batch else Batch(rule.batch)
        waiting = len(batch.labels)
        if waiting:
            levels = np.concatenate([batch.levels, levels])
            labels = np.concatenate([batch.labels, labels])
        done, used = self._descend(path, levels, labels, rule, batch.filled)
        if rule.batch:
            left = labels[used:].copy()
            self.batch = Batch(rule.batch, (batch.filled + used) % rule.batch, levels[used:][: len(left)].copy(), left)
            self.taught += used
        return done.answers[waiting:], done.losses[waiting:]

    def _exposed(self, frames: Frames, order: np.ndarray) -> tuple[np.ndarray, Stack | Loop]:
        levels = self._levels(frames, order, self.presentations)
        self._pass_time(len(order))
        return levels, self._path(frames)

    # Testing

    def survey(self, frames: Frames, labels: np.ndarray, net: Net | None = None) -> Outcome:
        """Answer each picture on a rested retina, without learning. `labels` holds class numbers."""
        path = self._path(frames)
        order = frames.in_order()
        net = net or self._net_for_reading(frames)
        parts = [
            work(net, path, self._levels(frames, order[block]), labels[block], Descent(0))[0]
            for block in self._blocks(frames, order)
        ]
        return Outcome(*map(np.concatenate, zip(*parts, strict=True)))

    def _read(self, frames: Frames) -> Readout:
        outputs, answers, _ = self.survey(frames, np.full(len(frames), NO_LABEL, np.int32))
        return Readout(answers, np.hstack([1 - outputs, outputs]) if outputs.shape[1] == 1 else outputs)

    def loss(self, images: Any, labels: Any = None) -> float:
        """The mean loss, without the penalty."""
        return float(self.losses_on(images, labels).mean())

    def losses_on(self, images: Any, labels: Any = None) -> np.ndarray:
        frames, numbers, _, classes = self.labelled(images, labels)
        return self._with_classes(classes).survey(frames, numbers).losses

    def gradient(self, images: Any, labels: Any = None) -> np.ndarray:
        """The gradient of the mean loss and the penalty, in the order of `values`."""
        frames, numbers, _, classes = self.labelled(images, labels)
        network = self._with_classes(classes)
        _, gradient = network.objective(frames, numbers)(network.values)
        return gradient

    def objective(self, frames: Frames, labels: np.ndarray) -> Callable[[np.ndarray], tuple[float, np.ndarray]]:
        """A function from weights to the mean loss with its penalty, and the gradient of that."""
        path = self._path(frames)
        levels = self._levels(frames, frames.in_order())
        penalty = self.config.descent.penalty
        net = self._net_for_reading(frames)._replace(
            layers=self.net.layers.copy(), weights=self.net.weights.copy(), steps=self.net.steps.copy()
        )
        rule = Descent(len(labels), momentum=1.0, penalty=penalty)  # a step at a rate of 1 is minus the gradient
        net.layers["rate"] = 1

        def measure(values: np.ndarray) -> tuple[float, np.ndarray]:
            net.weights[:] = values
            net.steps[:] = 0
            squares = sum(np.square(each[:-1]).sum() for each in matrices(net.layers, values)) if penalty else 0
            outcome, _ = work(net, path, levels, labels, rule)
            return float(outcome.losses.mean() + penalty * squares / 2), -net.steps.astype(float)

        return measure

    def _layers(self, frames: Frames, readout: Readout) -> list[Layer]:
        net = self._net_for_reading(frames)
        self.survey(frames, np.full(1, NO_LABEL, np.int32), net)
        names = [*(f"hidden {number + 1}" for number in range(len(net.layers) - 1)), "outputs"]
        return [layer._replace(activity=layer.activity[0]) for layer in self._layers_in(net, names, 1)]

    def _layers_in(self, net: Net, names: Sequence[str], rows: int) -> list[Layer]:
        """The layers, without their biases, and with their activity on the first rows of a network's workspace."""
        activity = net.activity.reshape(-1, net.width)[:rows]
        return [
            Layer(name, matrix[:-1].T, activity[:, layer["target"] :][:, : layer["units"]].astype(float))
            for name, layer, matrix in zip(names, net.layers, self.weights, strict=True)
        ]
