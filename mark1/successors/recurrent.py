"""Recurrent networks: Jordan's (1986), Elman's (1990) and the LSTM (1997, with the forget gate of 2000).

`propagation.py` has their equations. They take sequences, (n, frames, height, width), and answer at the last frame.
With `recurrence.stream`, ordinary pictures are the frames of one long sequence, and each has its own label.
"""

from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from mark1.compute.simd import padded
from mark1.core.camera_frames import Frames
from mark1.core.labels import NO_LABEL
from mark1.core.learner import LabelledSet, Readout
from mark1.core.npz_container import Archive
from mark1.core.snapshot import Layer
from mark1.core.training import Training
from mark1.errors import InputError
from mark1.settings.model import Model
from mark1.successors.config import NetworkConfig, later
from mark1.successors.dense import ACTIVATIONS, LAYER, SIGMOID, TANH, Net
from mark1.successors.descent import Descent, Outcome
from mark1.successors.network import Network
from mark1.successors.network_training import Lesson, as_lesson
from mark1.successors.propagation import CELLS, Loop
from mark1.successors.workspace import matrices, with_new_workspace

MAX_FRAMES = 2000
MAX_WORKSPACE = 50_000_000  # frames times columns


class RecurrenceSettings(Model):
    """What a network carries from one frame to the next."""

    cell: Literal["jordan", "elman", "lstm"] = later("elman", "Feed back the outputs, the hidden units, or gated cells")
    reach: int = later(
        0, "Frames that the gradient goes back through; 0 for a whole sequence, or one of a stream", "frames",
        ge=0, le=MAX_FRAMES,
    )  # fmt: skip
    stream: bool = later(False, "Take a set's pictures in order as one sequence, labelled frame by frame")
    decay: float = later(0.5, "How much of itself a Jordan state unit keeps", "share", ge=0, lt=1)
    gate_bias: float = later(4.0, "An LSTM's forget gates start this far open, and its input gates shut", ge=0, le=100)


class RecurrentConfig(NetworkConfig):
    """A network with one hidden layer and a memory."""

    learner: str = later("recurrent", "The kind of machine")
    recurrence: RecurrenceSettings = Field(default_factory=RecurrenceSettings)

    def weights(self, outputs: int) -> int:
        cell = self.recurrence.cell
        units = sum(self.network.hidden)
        inputs = self.photocells.cells + (outputs if cell == "jordan" else units) + 1
        return inputs * units * (4 if cell == "lstm" else 1) + (units + 1) * outputs

    @model_validator(mode="after")
    def _one_hidden_layer(self) -> Self:
        if len(self.network.hidden) != 1:
            raise InputError("a recurrent network has one hidden layer", key="network.hidden")
        return self


class Recurrent(Network[RecurrentConfig]):
    config_type = RecurrentConfig
    default_config = "elman"
    fixed_settings = (*Network.fixed_settings, "recurrence.cell", "recurrence.stream", "recurrence.reach")

    def _layout(self, config: RecurrentConfig, outputs: int, output: str) -> np.ndarray:
        """The LAYER records for n hidden units, whose outputs start at column h. `propagation.py` draws the row."""
        cell = config.recurrence.cell
        cells = config.photocells.cells
        (n,) = config.network.hidden
        fed_back = outputs if cell == "jordan" else n
        inputs = cells + fed_back + 1
        hidden_rate, output_rate = config.descent.layer_rates or (1, 1)
        if cell == "lstm":
            h = inputs + 6 * n
            weights = 4 * n * inputs
            hidden = [
                (0, inputs, cells, inputs + n, 3 * n, SIGMOID, 0, hidden_rate),
                (0, inputs, cells, inputs + 4 * n, n, TANH, 3 * n * inputs, hidden_rate),
            ]
        else:
            h = inputs
            weights = n * inputs
            hidden = [(0, inputs, cells, h, n, ACTIVATIONS.index(config.network.activation), 0, hidden_rate)]
        return np.array(
            [*hidden, (h, n + 1, 0, h + n + 1, outputs, ACTIVATIONS.index(output), weights, output_rate)], LAYER
        )

    def drawn_weights(self, layers: np.ndarray, *purpose: object) -> np.ndarray:
        weights = super().drawn_weights(layers, *purpose)
        config = self.config
        if config.recurrence.cell == "lstm" and config.network.bias:
            input_gates, forget_gates, _ = matrices(layers, weights)[0][-1].reshape(3, -1)
            input_gates -= config.recurrence.gate_bias
            forget_gates += config.recurrence.gate_bias
        return weights

    # A stream's state: its last few frames, and the memory as it was before them

    def _start(self) -> None:
        super()._start()
        recurrence = self.config.recurrence
        earlier = max(recurrence.reach - 1, 0) if recurrence.stream else 0
        self.state = self._initial_state()
        self.recent = np.zeros((earlier, padded(self.config.photocells.cells)), np.uint8)

    def _initial_state(self) -> np.ndarray:
        first = self.net.layers[0]
        config = self.config
        state = np.zeros(first["target"] - first["given"], self.net.weights.dtype)
        fed_back = first["inputs"] - 1 - first["given"]
        if config.recurrence.cell == "elman" and config.network.activation == "sigmoid":
            state[:fed_back] = 0.5
        state[fed_back] = config.network.bias
        return state

    def _build(self, saved: Archive | None) -> None:
        super()._build(saved)
        if saved:
            self.state = saved.take("recurrence.state", self.state.dtype, self.state.shape)
            self.recent = saved.take("recurrence.recent", np.uint8, self.recent.shape)

    def _arrays(self) -> dict[str, np.ndarray]:
        return super()._arrays() | {"recurrence.state": self.state, "recurrence.recent": self.recent}

    # Sequences

    def _frames(self, images: Any, is_light: bool) -> Lesson:
        if isinstance(images, Frames) or not _has_four_axes(images):
            return as_lesson(super()._frames(images, is_light))
        count, length, *size = np.shape(images)
        if self.config.recurrence.stream:
            raise InputError("these are sequences with one label each, and not a stream", key="recurrence.stream")
        if not 1 <= length <= MAX_FRAMES:
            raise InputError(f"a sequence should have from 1 to {MAX_FRAMES:,} frames, not {length:,}")
        flat = super()._frames(np.reshape(images, (count * length, *size)), is_light)
        return replace(as_lesson(flat), length=length)

    def retina(self, images: Any) -> np.ndarray:
        lesson = as_lesson(self.frames(images))
        cells = super().retina(replace(lesson, length=1))
        return cells.reshape(-1, lesson.length, *cells.shape[1:]) if lesson.length > 1 else cells

    def _new_training(self, training: Training, deck: LabelledSet | None) -> Training:
        training.shuffle &= not self.config.recurrence.stream
        return super()._new_training(training, deck)

    def groups_of(self, lesson: Lesson, deck: LabelledSet | None) -> np.ndarray:
        """In a stream each frame is a group of its own, because equal frames can have different histories."""
        return np.arange(len(lesson)) if self.config.recurrence.stream else super().groups_of(lesson, deck)

    def _levels(self, frames: Frames, order: np.ndarray, first: int | None = None) -> np.ndarray:
        length = as_lesson(frames).length
        rows = (order[:, None] * length + np.arange(length)).astype(np.int32).ravel()
        return super()._levels(frames, rows, None if first is None else first * length)

    def _path(self, frames: Frames) -> Loop:
        return self._loop(as_lesson(frames).length, self._initial_state())

    def _loop(self, frames: int, state: np.ndarray) -> Loop:
        settings = self.config.recurrence
        decay = settings.decay if settings.cell == "jordan" else 0.0
        return Loop(1, CELLS.index(settings.cell), frames, settings.stream, settings.reach or frames, decay, state)

    def _net_for_reading(self, frames: Frames) -> Net:
        return self._net_with_room(as_lesson(frames).length)

    def _net_with_room(self, frames: int) -> Net:
        if frames * self.net.width > MAX_WORKSPACE:
            raise InputError(f"{frames:,} frames of {self.net.width:,} units pass the limit of {MAX_WORKSPACE:,}")
        return with_new_workspace(self.net, frames + 1, self.config.network.bias)

    def _descend(
        self, path: Any, levels: np.ndarray, labels: np.ndarray, rule: Descent, filled: int
    ) -> tuple[Outcome, int]:
        if len(self.net.activity) <= path.frames * self.net.width:
            self.net = self._net_with_room(path.frames)
        return super()._descend(path, levels, labels, rule, filled)

    def _exposed(self, frames: Frames, order: np.ndarray) -> tuple[np.ndarray, Loop]:
        before = self.time_us
        levels, _ = super()._exposed(frames, order)
        self.time_us += (self.time_us - before) * (as_lesson(frames).length - 1)  # each frame takes a cycle
        if not self.config.recurrence.stream:
            return levels, self._path(frames)
        levels = np.concatenate([self.recent, levels])
        self.state = self.state.copy()  # copies of the machine share the old array
        self.recent = levels[len(order) :].copy()
        return levels, self._loop(len(self.recent) + 1, self.state)

    def _layers(self, frames: Frames, readout: Readout) -> list[Layer]:
        length = as_lesson(frames).length
        twin = self.copy()  # a stream goes on from the present memory
        twin.present(frames, np.zeros(1, np.int32), np.full(1, NO_LABEL, np.int32))
        names = ["gates", "candidates", "outputs"] if self.config.recurrence.cell == "lstm" else ["hidden", "outputs"]
        layers = twin._layers_in(twin.net, names, length + len(self.recent))
        return layers if length > 1 else [layer._replace(activity=layer.activity[-1]) for layer in layers]


def _has_four_axes(images: Any) -> bool:
    try:
        return np.ndim(images) == 4
    except ValueError:
        raise InputError("sequences should all have one length, height and width") from None
