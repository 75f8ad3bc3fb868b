"""The steps that change a machine by hand: `turn`, `wire`, `set`, `damage`, `reset` and `wait`."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, GetJsonSchemaHandler, field_validator, model_serializer

from mark1.experiments.results import EditResult
from mark1.experiments.steps.action import Action, Edit, Progress, RunState, yaml_key
from mark1.hardware.capabilities import with_devices, with_plugboard
from mark1.hardware.wiring_list import MAX_THRESHOLD
from mark1.settings.document import path_of, plain_key, plain_name
from mark1.settings.model import NOTHING, comma_separated

Cells = Annotated[list[int], BeforeValidator(comma_separated), Field(max_length=MAX_THRESHOLD)]


class Turn(Edit):
    """Set one dial by hand."""

    kind = "turn"
    unit: int = yaml_key(..., "The A-unit whose dial it is", ge=0)
    volts: float = yaml_key(..., "Where to set it", "V")
    r_unit: int = yaml_key(0, "Which of the unit's dials, with shared source sets", ge=0)

    def apply(self, run: RunState) -> None:
        with_devices(run.learner).turn(self.unit, self.volts, self.r_unit)


class Wire(Edit):
    """Wire one A-unit by hand. Cells count from 0, along each row in turn."""

    kind = "wire"
    unit: int = yaml_key(..., "The A-unit", ge=0)
    excitatory: Cells | None = yaml_key(None, "Cells to plug in, that excite it")
    inhibitory: Cells | None = yaml_key(None, "Cells to plug in, that inhibit it")
    pull: Cells | None = yaml_key(None, "Cells whose cords are first pulled out")
    threshold: int | None = yaml_key(None, "This unit's own threshold", "wires", ge=-MAX_THRESHOLD, le=MAX_THRESHOLD)

    def apply(self, run: RunState) -> None:
        cords = self.excitatory or (), self.inhibitory or (), self.pull or ()
        with_plugboard(run.learner).wire(self.unit, *cords, self.threshold)


class Set(Action):
    """Change settings in mid-run. It is written as the dotted keys of those settings, with their new values."""

    kind = "set"
    settings: dict[str, Any]

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        return data if isinstance(data, Set) else {"settings": data}

    @field_validator("settings")
    @classmethod
    def _with_whole_paths(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """A file that this step names is relative to where it was written, like any other."""
        found = dict(settings)
        for key, value in settings.items():
            if isinstance(value, dict):
                found[key] = cls._with_whole_paths(value)
            elif plain_key(key)[-1:] == ("file",) and isinstance(value, str | Path) and value not in NOTHING:
                found[key] = path_of(value).absolute()
        return found

    @model_serializer
    def _as_written(self) -> dict[str, Any]:
        return self.settings

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"type": "object", "description": cls.__doc__}

    def do(self, run: RunState, progress: Progress | None = None) -> EditResult:
        run.learner.set(self.settings)
        return EditResult(keys={"settings": self.model_dump(mode="json")})


class Damage(Edit):
    """Break some parts for the rest of the run."""

    kind = "damage"
    part: str = yaml_key(..., "`dead_cells`, `stuck_cells`, `wires`, `units` or `dials`")
    share: float | None = yaml_key(None, "How many; a larger share includes every smaller one", "share", ge=0, le=1)
    indices: list[int] | None = yaml_key(None, "Or which ones, counting from 0")

    def apply(self, run: RunState) -> None:
        run.learner.damage(plain_name(self.part), self.share, self.indices)


class Reset(Edit):
    """Send the dials back to their start."""

    kind = "reset"
    classes: list[str] | None = yaml_key(None, "New classes to serve")

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        return {} if data is True or data in ("true", "dials") else data

    def apply(self, run: RunState) -> None:
        run.learner.reset(self.classes)
        run.lessons = ()


class Wait(Edit):
    """Let time, and decay, pass in the dark."""

    kind = "wait"
    short = "seconds"
    seconds: float = yaml_key(..., "Machine time", "s", ge=0, le=1e10)

    def apply(self, run: RunState) -> None:
        run.learner.wait(self.seconds)
