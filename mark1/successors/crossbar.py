"""Two layers of devices, trained online as in NeuroSim's MLP simulator (Chen, Peng, Luo and Yu, 2019).

    h = sigmoid(x W1 / 2)          x is 0 or 1, a weight is from -1 to 1, and there are no biases
    y = sigmoid([h >= 1/2] W2 / 2)     the hidden outputs go forward as one bit
    dW2 = rates[1] h' d2           d2 = 2 y (1 - y) (t - y)
    dW1 = rates[0] x' d1           d1 = h (1 - h) d2 W2'

Each change goes to its device, which may round it to whole pulses. With `readout.bits`, a column and its reference are
each truncated by a converter that spans all the rows, and then subtracted. The devices lie row after row:

    | input 0: to each hidden unit | input 1: .. | hidden 0: to each output | hidden 1: .. |
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from mark1.compute import rng
from mark1.compute.jit import inline, kernel
from mark1.compute.rng import NEAR_NORMAL_SD, draw, near_normal_of
from mark1.compute.simd import WIDTH, aligned_zeros, filled, load, lowest_bit, padded, store
from mark1.core.camera_frames import Frames
from mark1.core.config import MICRO
from mark1.core.labels import NO_LABEL
from mark1.core.learner import Readout
from mark1.core.snapshot import Layer
from mark1.errors import InputError
from mark1.hardware.config import MAX_UNITS, DeviceConfig
from mark1.hardware.devices.device_array import DeviceArray
from mark1.hardware.devices.kernels import decay_all, drive_lanes, drive_rows
from mark1.hardware.devices.settings import CELL, ReadoutSettings
from mark1.settings.model import Model
from mark1.successors.config import GreyCells, later
from mark1.successors.device_learner import DeviceLearner

_STARTING_LEVELS = 7  # the multiples of 1/3 from -1 to 1


class CrossbarSettings(Model):
    """The hidden layer, and how fast each layer learns."""

    hidden: int = later(100, "Hidden units", "units", ge=1, le=4096)
    hidden_rate: float = later(0.4, "Learning rate of the weights into them", ge=0, le=1000)
    output_rate: float = later(0.2, "Learning rate of the weights out of them", ge=0, le=1000)


class CrossbarConfig(DeviceConfig):
    """A two-layer network whose sums are currents in arrays of devices."""

    learner: str = later("crossbar", "The kind of machine")
    photocells: GreyCells = Field(default_factory=GreyCells)
    network: CrossbarSettings = Field(default_factory=CrossbarSettings)
    readout: ReadoutSettings = Field(default_factory=ReadoutSettings)

    def check_classes(self, count: int) -> None:
        super().check_classes(count)
        if (self.photocells.cells + count) * self.network.hidden > MAX_UNITS:
            raise InputError(f"the network would have more than {MAX_UNITS:,} devices", key="network.hidden")

    @model_validator(mode="after")
    def _devices_fit(self) -> Self:
        self.check_classes(2)
        return self


class Array(NamedTuple):
    """One layer's place among the devices, and its working numbers."""

    first: int
    rows: int
    units: int
    rate: float
    lit: np.ndarray  # of int64: the first device of each row whose input is 1
    sums: np.ndarray  # of int64, in microvolts
    activity: np.ndarray
    errors: np.ndarray  # d1 or d2
    drives: np.ndarray  # of int64
    sigmoids: np.ndarray  # for each difference between two codes of the converter


class Circuit(NamedTuple):
    per_microvolt: float  # the weight that a microvolt stands for
    floor: float  # the lowest conductance, over the range
    codes: int  # the converter's highest, or 0 with no converter
    noise: float  # for each step of `near_normal`
    up: float  # quanta of drive for a change of 1
    down: float
    max_quanta: float
    quantum: int
    key: int


@inline
def _forward(array: Array, circuit: Circuit, values: np.ndarray, count: int, key: int) -> None:
    """Add up `count` lit rows, read the sums out, and pass them through the sigmoid."""
    for column in range(0, array.units, WIDTH):
        total = filled(0, np.int64)
        for row in range(count):
            total = total + load(values, array.lit[np.uint64(row)] + column)
        store(array.sums, column, total)
    if circuit.noise:
        for unit in range(array.units):
            noise = near_normal_of(draw(draw(key, array.first + unit), array.sums[unit])) * circuit.noise
            array.sums[unit] += np.int64(noise / circuit.per_microvolt)
    half = circuit.per_microvolt / 2
    if circuit.codes:
        per_code = circuit.codes / array.rows
        reference = count * (0.5 + circuit.floor)
        offset = circuit.codes - np.int64(reference * per_code)
        for unit in range(array.units):
            code = np.int64((array.sums[unit] * half + reference) * per_code) + offset
            clipped: Any = min(max(code, 0), 2 * circuit.codes)
            array.activity[unit] = array.sigmoids[np.uint64(clipped)]
    else:
        for unit in range(array.units):
            array.activity[unit] = 1 / (1 + math.exp(-array.sums[unit] * half))


@inline
def _set_drives(array: Array, circuit: Circuit, factor: float) -> bool:
    """The drives for a row whose input is `factor`. Says whether any is not zero."""
    any_drive = 0
    for unit in range(len(array.drives)):
        change = array.rate * factor * array.errors[unit]
        quanta = change * (circuit.up if change > 0 else circuit.down)
        quanta = min(max(quanta, -circuit.max_quanta), circuit.max_quanta)
        array.drives[unit] = np.int64(np.int32(np.rint(quanta))) * circuit.quantum
        any_drive |= array.drives[unit]
    return any_drive != 0


@inline
def _learn(
    hidden: Array, output: Array, circuit: Circuit, state: Any, law: Any, count: int, label: int, key: int
) -> bool:
    largest = 0.0
    for unit in range(output.units):
        y = output.activity[unit]
        output.errors[unit] = 2 * y * (1 - y) * ((unit == label) - y)
        largest = max(largest, abs(output.errors[unit]))
    weights = state.values[0]
    for unit in range(hidden.units):
        back = 0.0
        for other in range(output.units):
            back += weights[np.uint64(output.first + unit * output.units + other)] * output.errors[other]
        hidden.errors[unit] = hidden.activity[unit] * (1 - hidden.activity[unit]) * back * circuit.per_microvolt
    has_pulsed = _set_drives(hidden, circuit, 1.0)
    if has_pulsed:
        drive_rows(state, law, hidden.lit[:count], hidden.drives, key)
    largest *= output.rate * max(circuit.up, circuit.down)
    for row in range(hidden.units if largest >= 0.5 else 0):
        if largest * hidden.activity[row] >= 0.5 and _set_drives(output, circuit, hidden.activity[row]):
            has_pulsed = True
            for column in range(0, output.units, WIDTH):
                at = output.first + row * output.units + column
                drive_lanes(state, law, at, load(output.drives, column), key, at)
    return has_pulsed


@kernel
def _run(
    retinas: np.ndarray, labels: np.ndarray, first: int, hidden: Array, output: Array, circuit: Circuit, state: Any,
    law: Any, outputs: np.ndarray, pulsed: np.ndarray,
) -> None:  # fmt: skip
    """Answer each row of bits, and learn from its label. `first` numbers the first one, or is -1 for a test."""
    for n in range(len(labels)):
        key = draw(circuit.key, first + n) if first >= 0 else circuit.key
        count = 0
        for word in range(retinas.shape[1]):
            bits = np.uint64(retinas[n, word])
            while bits:
                hidden.lit[np.uint64(count)] = (32 * word + lowest_bit(bits)) * hidden.units
                bits &= bits - np.uint64(1)
                count += 1
        _forward(hidden, circuit, state.values, count, key)
        firing = 0
        for unit in range(hidden.units):
            output.lit[np.uint64(firing)] = output.first + unit * output.units
            firing += hidden.activity[unit] >= 0.5
        _forward(output, circuit, state.values, firing, key)
        for unit in range(output.units):
            outputs[n, unit] = output.activity[unit]
        pulsed[n] = labels[n] != NO_LABEL and _learn(hidden, output, circuit, state, law, count, labels[n], key)
        if law.decay and first >= 0:
            decay_all(state, law, key)


class Crossbar(DeviceLearner[CrossbarConfig]):
    config_type = CrossbarConfig
    default_config = "crossbar"
    fixed_settings = (*DeviceLearner.fixed_settings, "network.hidden")

    @property
    def _shapes(self) -> tuple[tuple[int, int], tuple[int, int]]:
        hidden = self.config.network.hidden
        return (self.config.photocells.cells, hidden), (hidden, max(2, len(self.classes)))

    def _starting_volts(self) -> np.ndarray:
        count = sum(map(math.prod, self._shapes))
        levels = rng.integer_below(rng.draws(self.seeds.of("start"), count), _STARTING_LEVELS)
        return (levels / (_STARTING_LEVELS // 2) - 1) * self.config.full_scale_v

    @property
    def values(self) -> np.ndarray:
        """Each weight, from -1 to 1."""
        return self.devices.values[0] / (self.config.full_scale_v * MICRO)

    def _arrays_for_kernel(self) -> list[Array]:
        codes = 2**self.config.readout.bits - 1
        rates = self.config.network.hidden_rate, self.config.network.output_rate
        arrays = []
        first = 0
        for (rows, units), rate in zip(self._shapes, rates, strict=True):
            with np.errstate(over="ignore"):
                sigmoids = 1 / (1 + np.exp(-np.arange(-codes, codes + 1) * rows / max(codes, 1)))
            sums, drives = aligned_zeros((2, padded(units)), np.int64)
            activity = np.zeros(units)
            errors = np.zeros(padded(units))
            arrays.append(
                Array(first, rows, units, rate, np.zeros(rows + 1, np.int64), sums, activity, errors, drives, sigmoids)
            )
            first += rows * units
        return arrays

    def _circuit(self) -> Circuit:
        config = self.config
        microvolts = config.full_scale_v * MICRO
        quantum = self.devices.drive_quantum
        up, down = (microvolts * factor / quantum for factor in self.devices.speed_factors)
        has_floor = config.device.kind == CELL and not config.device.pair
        return Circuit(
            per_microvolt=1 / microvolts,
            floor=1 / (config.device.on_off - 1) if has_floor else 0.0,
            codes=2**config.readout.bits - 1,
            noise=config.readout.noise / NEAR_NORMAL_SD,
            up=up,
            down=down,
            max_quanta=min(self.devices.max_pulse_v / config.full_scale_v * max(up, down), 2.0**31 - 1),
            quantum=quantum,
            key=rng.key(self.seeds.noise, "crossbar"),
        )

    def _through(
        self, devices: DeviceArray, retinas: np.ndarray, labels: np.ndarray, first: int
    ) -> tuple[np.ndarray, np.ndarray, Array]:
        """The outputs for some rows of S-units, whether each led to a pulse, and the hidden layer after the last."""
        hidden, output = self._arrays_for_kernel()
        outputs = np.empty((len(labels), output.units))
        pulsed = np.empty(len(labels), np.int32)
        state, law, _, _ = devices.kernel_view()
        _run(retinas, labels, first, hidden, output, self._circuit(), state, law, outputs, pulsed)
        return outputs, pulsed, hidden

    def _present(self, frames: Frames, order: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        retinas = self.photocells.expose(frames, order, self.presentations).lit
        answers, pulses = np.empty((2, len(order)), np.int32)
        done = 0
        while done < len(order):
            count = self.devices.safe_presentations(len(order) - done, self.config.photocells.cells)
            part = slice(done, done + count)
            outputs, pulses[part], _ = self._through(self.devices, retinas[part], labels[part], self.presentations)
            answers[part] = outputs.argmax(axis=1)
            self.devices.after_kernel(count, rng.key(self.seeds.noise, self.presentations), count)
            self._pass_time(count)
            done += count
        return answers, pulses

    def _tested(self, frames: Frames) -> tuple[np.ndarray, np.ndarray, Array]:
        retinas = self.photocells.look(frames, frames.in_order()).lit
        devices = self.devices.for_reading(self.config.photocells.cells)
        return self._through(devices, retinas, np.full(len(frames), NO_LABEL, np.int32), -1)

    def _read(self, frames: Frames) -> Readout:
        """The converter often ties two outputs. As in NeuroSim, the first then wins."""
        outputs = self._tested(frames)[0]
        return Readout(outputs.argmax(axis=1).astype(np.int32), outputs)

    def _layers(self, frames: Frames, readout: Readout) -> list[Layer]:
        into_hidden, into_outputs = self._shapes
        first, second = np.split(self.values, [math.prod(into_hidden)])
        return [
            Layer("hidden", first.reshape(into_hidden).T, self._tested(frames)[2].activity),
            Layer("outputs", second.reshape(into_outputs).T, readout.strengths[0]),
        ]
