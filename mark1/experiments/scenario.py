"""A scenario: a machine, named sets of stimuli, and steps."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from mark1.core.config import MAX_SEED, LearnerConfig
from mark1.core.loading import read_config
from mark1.errors import InputError, Key, nearest, quoted
from mark1.experiments.other_machines import advice_on
from mark1.experiments.steps import NewMachine, Set, Step, StepField, yaml_key
from mark1.experiments.story import Story
from mark1.settings.bundled import find
from mark1.settings.document import Document, Origin, plain_key, plain_name
from mark1.settings.layers import checked_changes, layered, parents_first, with_setting
from mark1.settings.model import Model, validate
from mark1.stimuli import StimulusSet, refuse_overlap


class Scenario(Model):
    title: str = yaml_key("", "One line for lists and reports", max_length=200)
    description: str = yaml_key("", "A few sentences on what it shows", max_length=10_000)
    machine: Any = yaml_key("mark1", "A config's name, a path, or settings with a `base`")
    seed: int = yaml_key(1, "Derives the four seeds of the machine", ge=0, le=MAX_SEED)
    classes: list[str] | None = yaml_key(None, "The classes, if not those of the first training")
    stimuli: dict[str, StimulusSet] = Field(default_factory=dict, description="Named sets, each with its own draw")
    steps: list[StepField] = yaml_key(..., "What to do, in order", min_length=1)
    story: Story | None = yaml_key(None, "Claims over variants and seeds, which make this a lesson or a replay")

    @model_validator(mode="after")
    def _sets_exist(self) -> Self:
        for number, step in enumerate(self.steps):
            name = step.stimuli
            if name is not None and name not in self.stimuli:
                cause = f"no set of stimuli is called {quoted(name)}{nearest(name, self.stimuli)}"
                raise InputError(cause, key=f"steps.{number}.{step.kind}.stimuli")
        return self

    @field_validator("stimuli")
    @classmethod
    def _exams_are_unseen(cls, sets: dict[str, StimulusSet]) -> dict[str, StimulusSet]:
        refuse_overlap(sets)
        return sets


def with_paths(value: Any, moved: Mapping[Path, Path]) -> Any:
    """Some settings with these paths in the place of the old ones. Nothing is checked again."""
    if isinstance(value, Path):
        return moved.get(value, value)
    if isinstance(value, BaseModel):
        changed = {name: with_paths(inner, moved) for name, inner in value if any(paths_in(inner))}
        return value.model_copy(update=changed)
    if isinstance(value, dict):
        return {name: with_paths(inner, moved) for name, inner in value.items()}
    return [with_paths(inner, moved) for inner in value] if isinstance(value, list) else value


def paths_in(value: Any, *key: str) -> Iterator[tuple[str, Path]]:
    """Each path within some settings, and its dotted key."""
    if isinstance(value, Path):
        yield ".".join(key), value
    elif isinstance(value, BaseModel | list | dict):
        members = enumerate(value) if isinstance(value, list) else value.items() if isinstance(value, dict) else value
        for name, inner in members:
            yield from paths_in(inner, *key, *_written_key(value, name))


def _written_key(owner: Any, name: object) -> tuple[str, ...]:
    """The key under which a scenario writes a member."""
    if isinstance(owner, Step) and name == "action":
        return (owner.kind,)
    return () if isinstance(owner, Set | NewMachine) else (str(name),)


class Change(NamedTuple):
    key: str
    value: Any
    origin: Origin


class OptionChange(NamedTuple):
    """A change that a command-line option made to the machine."""

    option: str
    key: Key  # empty for the whole machine


@dataclass(frozen=True)
class Plan:
    """A checked scenario with all of its machine's settings, and where each thing was written."""

    name: str
    scenario: Scenario
    config: LearnerConfig
    document: Document
    settings: Document
    options: tuple[OptionChange, ...] = ()

    @property
    def is_overridden(self) -> bool:
        """Whether `--config` or `--set` has changed what the file says."""
        return bool(self.options) or any(origin.file == "--set" for origin in self.document.origins.values())

    @property
    def title(self) -> str:
        return self.scenario.title or self.name

    def varied(self, changes: Mapping[str, Any], source: str = "--set") -> "Plan":
        """This plan with other values, for machine settings or for paths into the scenario."""
        return self.changed(_changes(changes, source))

    def changed(self, changes: Iterable[Change]) -> "Plan":
        """As `varied`, for changes that were each written in a place of their own."""
        return _plan(self.name, self.document, self.settings, changes, self.options)

    def reseeded(self, seed: int) -> "Plan":
        """This plan on another seed, without the cost of checking it all again."""
        document = self.document.with_value("seed", seed, self.document.origin("seed"))
        return replace(self, scenario=self.scenario.model_copy(update={"seed": seed}), document=document)

    def inputs(self) -> list[Path]:
        """Every file and folder that it is read from."""
        written = {origin.file for each in (self.document, self.settings) for origin in each.origins.values()}
        named = [path for each in (self.scenario, self.config) for _, path in paths_in(each)]
        return [*(file for file in written if isinstance(file, Path)), *named]

    def resolved(self) -> dict[str, Any]:
        """The scenario as data that needs no config file and no overrides."""
        data = self.scenario.model_dump(mode="json", exclude_unset=True, exclude={"machine", "seed"})
        head = {"title": self.title, "machine": self.config.model_dump(mode="json", exclude_none=True)}
        return head | {"seed": self.scenario.seed} | data


def load_plan(
    source: str | Path | Mapping[str, Any] | Document,
    config: str | Path | Mapping[str, Any] | None = None,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> Plan:
    """Read a bundled name, a file or a mapping. `config` replaces its machine, and `overrides` applies last."""
    document = find("scenarios", source) if isinstance(source, str | Path) else source
    document = document if isinstance(document, Document) else Document(document)
    name = Path(document.origin().file or "").stem.strip(". ") or "scenario"  # it may name a folder under --out
    if seed is not None:
        document = document.with_value("seed", seed, Origin("--seed"))
    machine = document.part("machine", "mark1") if config is None else Document(config, {(): Origin("--config")})
    options = (OptionChange("--config", ()),) if config else ()
    return _plan(name, document, layered(machine), _changes(checked_changes(overrides), "--set"), options)


def _changes(values: Mapping[str, Any], source: str) -> list[Change]:
    return in_order(Change(key, value, Origin(source)) for key, value in values.items())


def setting_key(key: str) -> Key:
    """What a dotted key changes, with or without `machine.` before it. The whole machine is ()."""
    parts = plain_key(key)
    return () if parts == ("machine", "base") else parts[parts[:1] == ("machine",) :]


def in_order(changes: Iterable[Change]) -> list[Change]:
    """A whole machine, device or step goes before the changes to its parts."""
    return parents_first(changes, lambda change: setting_key(change.key))


def _plan(
    name: str, document: Document, settings: Document, changes: Iterable[Change], options: tuple[OptionChange, ...]
) -> Plan:
    added: list[Change] = []
    machine_changes: list[Change] = []
    for change in changes:  # as given, since a variant's own steps or set replace the ones that it inherits
        key, value, origin = change
        first, *rest = plain_key(key) or ("",)
        if first not in Scenario.model_fields or first == "machine":
            machine_changes.append(change)
            continue
        if first == "stimuli" and rest[1:] and not origin.line and not document.part(first).get(rest[0]):
            added.append(Change(key, rest[0], origin))
        document = document.with_value(key, value, origin)
    for key, value, origin in in_order(machine_changes):
        first, *rest = plain_key(key) or ("",)
        if isinstance(origin.file, str) and origin.file.startswith("--"):
            options = *options, OptionChange(origin.file, setting_key(key))
        if first == "machine" and rest in ([], ["base"]):
            settings = layered(Document(value, {(): origin}))
        else:
            settings = with_setting(settings, key.split(".", 1)[1] if first == "machine" else key, value, origin)
    _refuse_unused(added, document)
    scenario = validate(Scenario, document)
    try:
        config = read_config(settings)
    except InputError as error:
        _point_to_other_owners(error, machine_changes, document, scenario)
        raise
    return Plan(name, scenario, config, document, settings, options)


def _point_to_other_owners(error: InputError, changes: list[Change], document: Document, scenario: Scenario) -> None:
    """Raise a fuller error if the fault is an option's key, which a step or another machine does have."""
    if error.line or not error.cause.startswith("unknown key"):
        return
    unknown = plain_key(error.key)
    for change in changes:
        parts = setting_key(change.key)
        key = ".".join(parts)
        if parts[: len(unknown)] != unknown:
            continue
        advice = advice_on(document, key, change.value) or _advice_on_steps(scenario, key)
        if advice:
            cause = f"this changes the scenario's own `machine`, which has no such setting; {advice}"
            raise InputError(cause, error.file, key=key) from None


def _advice_on_steps(scenario: Scenario, key: str) -> str:
    """Names the first step that has this key, such as `passes`. Empty if there is none."""
    for number, step in enumerate(scenario.steps):
        if not isinstance(step.action, Set | NewMachine) and key in type(step.action).model_fields:
            return f"for step {number}, use the key steps.{number}.{step.kind}.{key}"
    return ""


def _refuse_unused(added: list[Change], document: Document) -> None:
    """A set that an override brings into being, and that no step names, is a misspelling of another."""
    for key, name, origin in added:
        if name not in _words(document.get("steps")):
            others = [each for each in document.get("stimuli") if plain_name(each) != name]
            raise InputError(f"no set of stimuli is called {quoted(name)}{nearest(name, others)}", *origin, key=key)


def _words(data: Any) -> set[str]:
    if isinstance(data, dict | list):
        return set().union(*map(_words, data.values() if isinstance(data, dict) else data))
    return {plain_name(data)}
