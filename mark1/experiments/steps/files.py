"""The steps that read or write files: `save`, `load`, `program` and `probe`."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, field_validator, model_validator

from mark1.core.learner import Learner
from mark1.core.loading import load_learner
from mark1.errors import InputError, nearest, quoted
from mark1.experiments.results import ProbeResult
from mark1.experiments.steps.action import Action, Edit, Progress, RunState, yaml_key
from mark1.experiments.steps.presenting import MAX_PRESENTATIONS
from mark1.hardware.capabilities import with_devices
from mark1.hardware.engine import probes
from mark1.settings.document import plain_name
from mark1.settings.model import FilePath, Model, comma_separated

FINAL_MACHINE = "machine.npz"
"""The file under --out that holds the machine as the run left it."""


def _bare(name: str) -> str:
    if not re.fullmatch(r"\w[\w .-]{0,59}", name):
        raise ValueError(f"should be a bare name of letters, digits, spaces and ._-, not {quoted(name)}")
    return name


BareName = Annotated[str, AfterValidator(_bare)]
MachineName = Annotated[BareName, AfterValidator(lambda name: name if name.lower().endswith(".npz") else f"{name}.npz")]


class Save(Edit):
    """Keep the machine as it stands, for later steps and under `--out`."""

    kind = "save"
    short = "name"
    name: MachineName = yaml_key(..., "A bare file name; `.npz` is added if it is missing")

    def apply(self, run: RunState) -> None:
        if self.name.lower() in map(str.lower, run.saved):
            raise InputError(f"an earlier step already saves {quoted(self.name)}")
        run.saved[self.name] = run.learner.copy()


class Load(Edit):
    """Carry on with a saved machine, its settings and seeds included. This ends every probe."""

    kind = "load"
    file: FilePath | None = yaml_key(None, "A saved machine's file")
    saved: MachineName | None = yaml_key(None, "Or the name that an earlier `save` step gave it")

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

    def apply(self, run: RunState) -> None:
        run.learner = self._source(run).copy()
        run.lessons = ()
        for probe in run.probes.values():
            probe.close()

    def _source(self, run: RunState) -> Learner[Any]:
        if self.file and self.file.name in run.saved and not self.file.exists():
            raise InputError(f"no such file; for what an earlier step saves, write {{saved: {self.file.name}}}")
        if self.file:
            return load_learner(self.file)
        for name, learner in run.saved.items():
            if name.lower() == str(self.saved).lower():
                return learner
        raise InputError(f"no earlier step saves {quoted(self.saved)}{nearest(self.saved, run.saved)}")


class Program(Load):
    """Write a saved machine's values through this machine's imperfections."""

    kind = "program"

    def apply(self, run: RunState) -> None:
        source = self._source(run)
        with_devices(run.learner).program(source)
        run.learner.notes |= source.notes


class Probe(Action):
    """Record some parts from here on, under `--out`. It changes nothing."""

    kind = "probe"
    short = "parts"
    parts: list[str] = yaml_key(..., f"Any of {', '.join(probes.PARTS)}", min_length=1)
    every: Literal["presentation", "tick"] = yaml_key("presentation", "When to record a row")
    indices: list[int] | None = yaml_key(None, "Only these members of each part, counting from 0", min_length=1)
    presentations: int | None = yaml_key(None, "Stop after this many", ge=1, le=MAX_PRESENTATIONS)
    name: BareName | None = yaml_key(None, "It is written as probe-NAME; the default is its first part")
    format: Literal["csv", "npz"] = yaml_key("csv", "A table, or NumPy arrays")

    @field_validator("parts", mode="before")
    @classmethod
    def _listed(cls, parts: Any) -> Any:
        parts = comma_separated(parts)
        return list(map(plain_name, parts)) if isinstance(parts, list) else parts

    @property
    def file(self) -> str:
        return f"probe-{self.name or self.parts[0]}.{self.format}"

    def do(self, run: RunState, progress: Progress | None = None) -> ProbeResult:
        if self.file.lower() in map(str.lower, run.probes):
            raise InputError(f"an earlier probe already writes {quoted(self.file)}; give this one a `name`")
        if not run.bare:
            run.probes[self.file] = probes.Probe(run.learner, self.parts, self.every, self.indices, self.presentations)
        return ProbeResult(parts=self.parts, every=self.every, file=self.file)
