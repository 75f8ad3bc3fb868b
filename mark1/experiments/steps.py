"""The steps of a scenario, as data. The runner, the console and the replays all drive a machine through these."""

import re
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from mark1.errors import InputError, quoted
from mark1.hardware.engine.probes import PARTS
from mark1.settings.document import path_of, plain_key, plain_name
from mark1.settings.model import NOTHING, FilePath, Model, setting
from mark1.stimuli import StimulusSet

MAX_PASSES = 10_000_000
MAX_PRESENTATIONS = 10**12


def option(default: Any, meaning: str, unit: str = "", **limits: Any) -> Any:
    """Declare a key of a scenario. Unlike a setting of the machine, it claims nothing about history."""
    return setting(default, meaning, unit, basis="", **limits)


class Action(Model):
    short: ClassVar[str] = ""
    """The key that a bare value stands for, as in `train: lesson`."""

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        return {cls.short: data} if cls.short and not isinstance(data, dict | Model) else data


class Train(Action):
    """Present a set of stimuli with their labels, going on from the present dials."""

    short = "stimuli"
    stimuli: str = option(..., "The name of a set")
    passes: int = option(1, "Times through the set; the limit, with `until_no_errors`", ge=0, le=MAX_PASSES)
    presentations: int | None = option(None, "Single presentations, in place of `passes`", ge=0, le=MAX_PRESENTATIONS)
    until_no_errors: bool = option(False, "Stop after a pass in which every answer was right")
    shuffle: bool = option(True, "A new order for each pass")

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if self.until_no_errors and not {"passes", "presentations"} & self.model_fields_set:
            raise InputError("give `passes` too, as the limit", key="until_no_errors")
        return self


class Bounds(Model):
    min: float | None = option(None, "The least that passes")
    max: float | None = option(None, "The most that passes")

    @model_validator(mode="after")
    def _can_pass_and_fail(self) -> Self:
        if self.min is None and self.max is None:
            raise InputError("give `min`, `max` or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise InputError("`min` is above `max`")
        return self

    def hold(self, value: float) -> bool:
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)


class Expect(Model):
    accuracy: Bounds | None = option(None, "Right answers", "share")
    undecided: Bounds | None = option(None, "Pictures with no answer", "share")
    errors: Bounds | None = option(None, "Answers that were not right", "pictures")

    @model_validator(mode="after")
    def _nothing_left_blank(self) -> Self:
        for name in self.model_fields_set:
            if getattr(self, name) is None:
                raise InputError("give `min`, `max` or both", key=name)
        return self

    @field_validator("accuracy", "undecided")
    @classmethod
    def _a_share(cls, bounds: Bounds | None) -> Bounds | None:
        if bounds and not all(0 <= (each or 0) <= 1 for each in (bounds.min, bounds.max)):
            raise ValueError("this is a share from 0 to 1; for 90% write 0.9")
        return bounds


class Test(Action):
    """Show each picture of a set alone, and count the right answers. It changes nothing."""

    short = "stimuli"
    stimuli: str = option(..., "The name of a set")
    name: str = option("", "What a sweep's column and curve call it, if not the set's name", max_length=100)
    expect: Expect = Field(default_factory=Expect, description="Bounds, outside which the run fails")


class Show(Action):
    """Present one card, with no reinforcement."""

    short = "stimuli"
    stimuli: str | None = option(None, "The name of a set to take the card from")
    index: int = option(0, "The card's place in that set", ge=0)
    card: StimulusSet | None = option(None, "Or the card itself, written as a set whose first picture is used")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.stimuli is None) == (self.card is None):
            raise InputError("give either `stimuli` or `card`")
        return self


class Teach(Show):
    """Present one card, and give the answer."""

    label: str | None = option(None, "The answer, if not the card's own label")


class Turn(Action):
    """Set one dial by hand."""

    unit: int = option(..., "The A-unit whose dial it is", ge=0)
    volts: float = option(..., "Where to set it", "V")
    r_unit: int = option(0, "Which of the unit's dials, with shared source sets", ge=0)


class Damage(Action):
    """Break some parts for the rest of the run."""

    part: str = option(..., "`dead_cells`, `stuck_cells`, `wires`, `units` or `dials`")
    share: float | None = option(None, "How many; a larger share includes every smaller one", "share", ge=0, le=1)
    indices: list[int] | None = option(None, "Or which ones, counting from 0")


class Reset(Action):
    """Send the dials back to their start."""

    classes: list[str] | None = option(None, "New classes to serve")

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        return {} if data is True or data in ("true", "dials") else data


class Wait(Action):
    """Let time, and decay, pass in the dark."""

    short = "seconds"
    seconds: float = option(..., "Machine time", "s", ge=0, le=1e10)


def _bare(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]{0,59}", name):
        raise ValueError(f"should be a bare name of letters, digits, spaces and ._-, not {quoted(name)}")
    return name


BareName = Annotated[str, AfterValidator(_bare)]
MachineName = Annotated[BareName, AfterValidator(lambda name: name if name.lower().endswith(".npz") else f"{name}.npz")]


class Save(Action):
    """Keep the machine as it stands, for later steps and under `--out`."""

    short = "name"
    name: MachineName = option(..., "A bare file name; `.npz` is added if it is missing")


class Load(Action):
    """Carry on with a saved machine, its settings and seeds included. This ends every probe."""

    file: FilePath | None = option(None, "A saved machine's file")
    saved: MachineName | None = option(None, "Or the name that an earlier `save` step gave it")

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        if isinstance(data, dict | Model):
            return data
        return {"file" if re.search(r"[./\\]", str(data)) else "saved": data}

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.file is None) == (self.saved is None):
            raise InputError("give either `file` or `saved`")
        return self


class Program(Load):
    """Write a saved machine's values through this machine's imperfections."""


class Probe(Action):
    """Record some parts from here on, under `--out`. It changes nothing."""

    short = "parts"
    parts: list[str] = option(..., f"Any of {', '.join(PARTS)}", min_length=1)
    every: Literal["presentation", "tick"] = option("presentation", "When to record a row")
    indices: list[int] | None = option(None, "Only these members of each part, counting from 0", min_length=1)
    presentations: int | None = option(None, "Stop after this many", ge=1, le=MAX_PRESENTATIONS)
    name: BareName | None = option(None, "It is written as probe-NAME; the default is its first part")
    format: Literal["csv", "npz"] = option("csv", "A table, or NumPy arrays")

    @field_validator("parts", mode="before")
    @classmethod
    def _listed(cls, parts: Any) -> Any:
        parts = parts.split(",") if isinstance(parts, str) else parts
        return list(map(plain_name, parts)) if isinstance(parts, list) else parts

    @property
    def file(self) -> str:
        return f"probe-{self.name or self.parts[0]}.{self.format}"


class Step(Model):
    """One action, with or without a caption; or a caption alone."""

    caption: str = option("", "What a presenter would say here", max_length=2000)
    train: Train | None = None
    test: Test | None = None
    show: Show | None = None
    teach: Teach | None = None
    turn: Turn | None = None
    set: dict[str, Any] | None = option(None, "Change settings in mid-run, by their dotted keys")
    damage: Damage | None = None
    reset: Reset | None = None
    wait: Wait | None = None
    save: Save | None = None
    load: Load | None = None
    program: Program | None = None
    probe: Probe | None = None

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        data = {data: ""} if isinstance(data, str) else data
        if not isinstance(data, dict):
            return data
        return {key: {} if value == "" and key != "caption" else value for key, value in data.items()}

    @field_validator("set")
    @classmethod
    def _with_whole_paths(cls, settings: dict[str, Any] | None) -> dict[str, Any] | None:
        """A file that a `set` step names is relative to where it was written, like any other."""
        if settings is None:
            return None
        found = dict(settings)
        for key, value in settings.items():
            if isinstance(value, dict):
                found[key] = cls._with_whole_paths(value)
            elif plain_key(key)[-1:] == ("file",) and isinstance(value, str | Path) and value not in NOTHING:
                found[key] = path_of(value).absolute()
        return found

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        kinds = self._kinds()
        if len(kinds) > 1:
            raise InputError(f"a step does one thing; put a dash before `{kinds[1]}` to start the next", key=kinds[1])
        if not (kinds or self.caption):
            raise InputError("this step is empty")
        return self

    def _kinds(self) -> list[str]:
        return [name for name, value in self if name != "caption" and value is not None]

    @property
    def kind(self) -> str:
        return next(iter(self._kinds()), "caption")

    @property
    def action(self) -> Any:
        return getattr(self, self.kind)
