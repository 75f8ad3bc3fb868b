"""Checking a file of any kind without running it."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path

from mark1.core.loading import learner_type, load_learner, read_config
from mark1.experiments.runner import Run
from mark1.experiments.scenario import Scenario, load_plan
from mark1.hardware.config import MachineConfig
from mark1.hardware.devices.settings import DeviceSettings
from mark1.replays.trials import Trials
from mark1.settings.bundled import bundled, find
from mark1.settings.document import Document, plain_name
from mark1.settings.layers import layered
from mark1.settings.model import Model, validate


def _likeness(document: Document, model: type[Model]) -> int:
    """How many of a file's keys are the model's. One that nearly is counts for half as much."""
    keys = [key for key in model.model_fields if key != "title"]  # any kind of file may have a title
    if model is MachineConfig:
        keys.append("base")
    names = [plain_name(key).split(".")[0][:40] for key in document.data]
    return sum(2 if name in keys else bool(get_close_matches(name, keys, cutoff=0.75)) for name in names)


def kind_of(document: Document, others: Mapping[str, type[Model]]) -> str:
    """The kind of file whose keys are most like this one's. `others` gives more kinds."""
    if "exhibit" in others and list(map(plain_name, document.data)) == ["title"]:
        return "exhibit"  # a title alone is of no use in any other kind
    kinds: dict[str, type[Model]] = {"config": MachineConfig, "scenario": Scenario, "device": DeviceSettings, **others}
    return max(kinds, key=lambda kind: _likeness(document, kinds[kind]))


def check(name: str, others: Mapping[str, tuple[type[Model], Callable[[Path], object]]] | None = None) -> str:
    """Say what kind of file this is, or raise its first fault. `others` gives more kinds: their keys and readers."""
    if name.lower().endswith(".npz"):
        load_learner(name)
        return "saved machine"
    document = find("configs" if name.lower() in bundled("configs") else "scenarios", name)
    kind = kind_of(document, {kind: model for kind, (model, _) in (others or {}).items()})
    if others and kind in others:
        _, read = others[kind]
        read(Path(name))
        return kind
    if kind == "device":
        validate(DeviceSettings, layered(document, kind="devices"))
        return kind
    if kind == "scenario":
        plan = load_plan(document)
        Run(plan).check()
        if plan.scenario.story:
            Trials(plan).check()
        return "scenario"
    settings = layered(document)
    config = read_config(settings)
    with settings.errors_at():
        learner_type(config.learner)(config)
    return "config"
