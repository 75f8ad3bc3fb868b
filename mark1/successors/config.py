"""The settings of the successors. They are later than the machine, so none claims anything about 1960."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from mark1.errors import InputError, conflict
from mark1.hardware.config import PhotocellSettings, RetinaConfig
from mark1.settings.model import Model, setting

MAX_LAYERS = 64
MAX_LAYER_UNITS = 16_384
MAX_WEIGHTS = 20_000_000
MAX_CLASSES = 4096


def later(default: Any, meaning: str, unit: str = "", **limits: Any) -> Any:
    """Declare a setting that has no source in the 1960 machine."""
    return setting(default, meaning, unit, basis="later than the machine", **limits)


def _listed(value: Any) -> Any:
    """Takes 32, `32 16`, `32x16` or `none` as well as a list."""
    if isinstance(value, str):
        return [] if value.lower() in ("none", "0") else value.lower().replace("x", " ").replace(",", " ").split()
    if isinstance(value, int | float):
        return [value] if value else []
    return value


Sizes = Annotated[tuple[Annotated[int, Field(ge=1, le=MAX_LAYER_UNITS)], ...], BeforeValidator(_listed)]
Rates = Annotated[tuple[Annotated[float, Field(ge=0, le=1e6)], ...], BeforeValidator(_listed)]


class GreyCells(PhotocellSettings):
    """The Mark I's retina, read in grey levels, and perfect unless told otherwise."""

    grey: bool = later(True, "Read grey levels, with no relay")
    gamma: float = later(1.0, "Response is light to this power", ge=0.1, le=4)
    rise_s: float = later(0.0, "Time constant on brightening", "s", ge=0, le=100)
    fall_s: float = later(0.0, "Time constant on darkening", "s", ge=0, le=100)
    spread: float = later(0.0, "Difference in sensitivity between cells", "relative s.d.", ge=0, le=1)
    read_noise: float = later(0.0, "Fresh noise at each read", "s.d., share of full light", ge=0, le=1)


class SuccessorConfig(RetinaConfig):
    photocells: GreyCells = Field(default_factory=GreyCells)


class NetworkSettings(Model):
    """Layers of units, each of which sums all the layer before."""

    hidden: Sizes = later((64,), "Units in each hidden layer, or none", "units", max_length=MAX_LAYERS)
    activation: Literal["sigmoid", "tanh", "relu", "step"] = later("relu", "What a hidden unit makes of its sum")
    output: Literal["probabilities", "sigmoid", "linear"] = later(
        "probabilities", "Class probabilities, with cross-entropy; or units with half the squared error"
    )
    bias: bool = later(True, "Give each unit one more weight, whose input is always 1")
    start: float = later(0.0, "The middle of the starting weights", ge=-1000, le=1000)
    start_within: float | None = later(
        None, "How far from there they lie, at random; if not set, sqrt(6 / (inputs + units))", ge=0, le=1000
    )
    precision: Literal["single", "double"] = later("single", "32 or 64 bits to a number")


class DescentSettings(Model):
    """Steps down the gradient of the loss."""

    rate: float = later(0.05, "Learning rate, on the mean gradient of a batch", ge=0, le=1e6)
    batch: int = later(1, "Presentations to a step: 1 is online, 0 the whole lesson", "presentations", ge=0, le=10**9)
    momentum: float = later(0.0, "How much of each step is repeated in the next", "share", ge=0, lt=1)
    penalty: float = later(0.0, "Adds half this times the squared weights to the loss", ge=0, le=1000)
    clip: float = later(0.0, "The largest step of one weight; 0 for no limit", ge=0, le=1e6)
    drop_every: int = later(0, "The rate drops tenfold this often; 0 for never", "presentations", ge=0, le=10**15)
    layer_rates: Rates = later((), "Multiplies the rate of each layer, from the retina to the outputs")


class StoppingSettings(Model):
    """Early stopping, on a part of the lesson that is shown but never taught."""

    patience: int = later(0, "Stop after this long with no better held-out loss; 0 for never", "passes", ge=0, le=10**7)
    held_out: float = later(0.2, "How much of each class is held out, if there is a patience", "share", gt=0, le=0.5)


class NetworkConfig(SuccessorConfig):
    """A multilayer perceptron or, with no hidden layer, the delta rule."""

    learner: str = later("mlp", "The kind of machine")
    network: NetworkSettings = Field(default_factory=NetworkSettings)
    descent: DescentSettings = Field(default_factory=DescentSettings)
    stopping: StoppingSettings = Field(default_factory=StoppingSettings)

    def weights(self, outputs: int) -> int:
        sizes = self.photocells.cells, *self.network.hidden, outputs
        return sum((inputs + 1) * units for inputs, units in pairwise(sizes))

    @property
    def max_weights(self) -> int:
        return MAX_WEIGHTS

    def check_classes(self, count: int) -> None:
        super().check_classes(count)
        if count > MAX_CLASSES:
            raise InputError(f"{count:,} classes are more than the limit of {MAX_CLASSES:,}", key="classes")
        weights = self.weights(outputs_for(count))
        if weights > self.max_weights:
            cause = f"{weights:,} weights are more than the limit of {self.max_weights:,}"
            raise InputError(cause, key="network.hidden")

    @model_validator(mode="after")
    def _layers_fit(self) -> Self:
        self.check_classes(2)
        given = len(self.descent.layer_rates)
        layers = len(self.network.hidden) + 1
        if given not in (0, layers):
            cause = f"there are {given} rates for {layers} layers, counting the outputs"
            raise conflict(cause, "descent.layer_rates", "network.hidden")
        return self


def outputs_for(classes: int) -> int:
    """Two classes share one output."""
    return 1 if classes == 2 else classes
