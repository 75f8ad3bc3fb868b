"""The setting `device`: a registered kind, or an analog cell that is described by its curves."""

import os
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    Field,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
    model_validator,
)

from mark1.core.registry import DEVICES
from mark1.errors import InputError, nearest, quoted
from mark1.settings.bundled import bundled
from mark1.settings.document import SHORTHAND, Document, path_of, plain_name
from mark1.settings.layers import layered
from mark1.settings.model import NOTHING, Model, setting, validate

CELL = "cell"
MAX_STATES = 100_000
MAX_CURVE_POINTS = 257
MAX_NONLINEARITY = 9
ENERGY_KEYS = "volts", "width_s"  # of each ramp

Level = Annotated[float, Field(ge=0, le=1)]


def _cell(default: Any, meaning: str, unit: str = "", **limits: Any) -> Any:
    return setting(default, meaning, unit, basis="assumed; each bundled device cites its own", **limits)


def _label_over_curve(name: str) -> InputError:
    cause = f"this ramp follows a measured curve; to use a label in its place, set device.{name}.curve=null"
    return InputError(cause, key=f"{name}.nonlinearity")


_MAX_LEVEL_IN_SIEMENS = 0.002


class Ramp(Model):
    """How a cell answers a run of equal pulses in one direction."""

    states: int = _cell(64, "Pulses from one end of the ramp to the other", "pulses", ge=1, le=MAX_STATES)
    nonlinearity: float = _cell(
        0.0,
        "The field's label: 0 is straight, more bulges upward, less sags",
        ge=-MAX_NONLINEARITY,
        le=MAX_NONLINEARITY,
    )
    curve: list[Level] | None = _cell(
        None, "Or measured levels from 0 to 1, at even steps along the ramp", min_length=2, max_length=MAX_CURVE_POINTS
    )
    volts: float = _cell(0.0, "Height of a pulse, for the write energy", "V", ge=-1000, le=1000)
    width_s: float = _cell(0.0, "Length of a pulse, for the write energy", "s", ge=0, le=100)

    @field_validator("curve")
    @classmethod
    def _is_not_in_siemens(cls, curve: list[float] | None) -> list[float] | None:
        if curve and 0 < max(curve) < _MAX_LEVEL_IN_SIEMENS and curve[0] != curve[-1] and min(curve) > 0:
            raise InputError(
                "these look like siemens; give levels, from 0 at the lowest conductance to 1 at the highest"
            )
        return curve


class DeviceSettings(Model):
    """What holds each weight. It is a name, a file, or these keys with a `base`. All but `kind` describe a cell."""

    kind: str = setting(CELL, "`cell`, `potentiometer`, or a device that Python code has registered")
    title: str = setting("", "One line for lists and reports", max_length=200)
    source: str = setting("", "Where its figures come from", max_length=1000)
    up: Ramp = Field(default_factory=Ramp)
    down: Ramp = Field(default_factory=Ramp)
    on_ohms: float = _cell(10_000.0, "Resistance at the highest conductance", "ohms", gt=0, le=1e15)
    on_off: float = _cell(10.0, "Highest conductance over lowest", ge=1.0001, le=1e12)
    pulse_noise: float = _cell(0.0, "Cycle-to-cycle variation, for each pulse", "s.d., share of the range", ge=0, le=1)
    spread: float = _cell(0.0, "Device-to-device variation of the nonlinearity", "s.d. of the label", ge=0, le=5)
    stuck: float = _cell(0.0, "Cells that never change", "share", ge=0, le=1)
    drift: float = _cell(
        0.0,
        "Conductance falls as ((t + 20 s) / 20 s) to minus this after a write, down to the cell's lowest",
        ge=0,
        le=1,
    )
    drift_spread: float = _cell(0.0, "Difference in that power between cells", "s.d.", ge=0, le=0.5)
    pair: bool = _cell(False, "A weight is two cells pulsed opposite ways, not one against a reference")

    @model_validator(mode="before")
    @classmethod
    def _short_form_is_the_base(cls, data: Any) -> Any:
        """So `device: epiram` with keys set beneath it is read as `base: epiram` with those keys."""
        if not (isinstance(data, Mapping) and SHORTHAND in data):
            return data
        return {"base": data[SHORTHAND]} | {key: value for key, value in data.items() if key != SHORTHAND}

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        base = data.get("base") if isinstance(data, Mapping) else data
        if isinstance(getattr(base, "settings", None), cls):  # a `Device`
            document = Document(base.settings.as_mapping())  # type: ignore[union-attr]
        elif base and isinstance(base, str | Path):
            document = cls._named(base)
        else:
            return data
        if not isinstance(data, Mapping):
            return document.data
        own = Document(data).without("base")
        for name in "up", "down":
            # A label of 0 beside a curve is allowed, as saved settings have it. One that is laid over a curve is not.
            ramp = own.part(name)
            keeps_curve = document.part(name).get("curve") not in (None, *NOTHING) and ramp.get("curve", True) is True
            if keeps_curve and ramp.get("nonlinearity") is not None:
                raise _label_over_curve(name)
        return document.overlaid(own).data

    @classmethod
    def _named(cls, name: str | Path) -> Document:
        """The settings in a file, or those of a bundled or registered device."""
        is_file = isinstance(name, Path) or bool(Path(name).suffix) or len(Path(name).parts) > 1
        if is_file or str(name).lower() in bundled("devices"):
            document = layered(Document(name), kind="devices")
            validate(cls, document)  # so that a fault is placed in the device's own file
            return document
        if name in DEVICES:
            return Document({"kind": name})
        if os.path.isfile(path_of(name) / "device.yaml"):  # noqa: PTH113 (it never raises)
            raise InputError(f"{quoted(name)} is a folder; give {name}/device.yaml")
        raise InputError(f"no device or file is called {quoted(name)}{nearest(name, [*DEVICES, *bundled('devices')])}")

    def as_mapping(self) -> dict[str, Any]:
        return self.model_dump() if self.kind == CELL else {"kind": self.kind}

    def keys_missing_for_energy(self) -> list[str]:
        """The write energy needs the height and the length of the pulses in both directions."""
        ramps = {"up": self.up, "down": self.down}
        return [f"device.{name}.{key}" for name in ramps for key in ENERGY_KEYS if not getattr(ramps[name], key)]

    @field_validator("kind")
    @classmethod
    def _is_registered(cls, name: str) -> str:
        return DEVICES.known_name(plain_name(name))

    @model_validator(mode="after")
    def _describes_one_device(self) -> Self:
        if self.kind != CELL and self.model_fields_set != {"kind"}:
            key = min(self.model_fields_set - {"kind"})
            cause = f"this describes a cell, and the device is {self.kind!r}"
            raise InputError(f"{cause}; name one too, such as device=epiram, or device=cell for a plain one", key=key)
        for name, ramp, way in ("up", self.up, 1), ("down", self.down, -1):
            if ramp.curve and ramp.nonlinearity:
                raise _label_over_curve(name)
            levels = [way * level for level in ramp.curve or (0, way)]
            if levels[0] >= levels[-1] or any(later < earlier for earlier, later in pairwise(levels)):
                raise InputError(f"the levels should go {name}, and never back", key=f"{name}.curve")
        return self

    @model_serializer(mode="wrap")
    def _as_written(self, whole: SerializerFunctionWrapHandler) -> Any:
        return whole(self) if self.kind == CELL else self.kind


class ReadoutSettings(Model):
    """What happens to a sum on its way out of the array. A weight of 1 is a device at the top of its range."""

    noise: float = setting(0.0, "Fresh noise on each sum", "s.d., in weights of 1", ge=0, le=1000)
    bits: int = setting(0, "Bits of a converter that spans all the inputs; 0 for none", "bits", ge=0, le=16)
