"""The JSON Schema and the reference page, both generated from the declared settings.

Rewrite the page with `python -m mark1.experiments.reference > docs/settings.md`.
"""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from mark1.core.loading import learner_type
from mark1.core.registry import LEARNERS
from mark1.experiments.scenario import Scenario
from mark1.experiments.steps import Step, WrittenStep
from mark1.hardware.config import MachineConfig
from mark1.settings.bundled import bundled
from mark1.settings.document import Document
from mark1.settings.layers import layered
from mark1.settings.model import Model
from mark1.stimuli import StimulusSet

_NOISE = (
    "Every spread and noise that is given as a standard deviation (s.d.) is bell-shaped. It is the sum of four uniform "
    "numbers, which is close to normal and ends at 3.45 standard deviations."
)


def _configs() -> list[type[Model]]:
    return list(dict.fromkeys(learner_type(kind).config_type for kind in LEARNERS.bundled))


def _reference(model: type[Model]) -> dict[str, str]:
    return {"$ref": f"#/$defs/{model.__name__}"}


class _AsTyped(GenerateJsonSchema):
    """Allows for what the reader takes: short forms, and text that an editor's YAML sees as a number or a boolean."""

    def str_schema(self, schema: Any) -> dict[str, Any]:
        return super().str_schema(schema) | {"type": ["string", "number", "boolean"]}

    def model_schema(self, schema: Any) -> dict[str, Any]:
        whole = super().model_schema(schema)
        if schema["cls"].from_shorthand.__func__ is not Model.from_shorthand.__func__:  # type: ignore[attr-defined]
            whole["type"] = ["object", "string", "number", "boolean", "array", "null"]
        return whole

    def function_before_schema(self, schema: Any) -> dict[str, Any]:
        whole = super().function_before_schema(schema)
        short = {"type": ["string", "number", "boolean"] + ["array"] * (whole.get("type") != "array")}
        return whole if schema["schema"]["type"] == "model-fields" else {"anyOf": [whole, short]}


def json_schema() -> dict[str, Any]:
    """The schema of a scenario. Those of configs are among its `$defs`."""
    models: list[type[Model]] = [Scenario, *_configs()]
    definitions = models_json_schema([(model, "validation") for model in models], schema_generator=_AsTyped)[1]["$defs"]
    for config in _configs():
        definitions[config.__name__]["properties"]["base"] = {"type": "string", "description": "A config to start from"}
        definitions[config.__name__]["patternProperties"] = {r"\.": {"description": "A setting by its dotted key"}}
    scenario = definitions.pop("Scenario")
    scenario["properties"]["machine"]["anyOf"] = [{"type": "string"}, *map(_reference, _configs())]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **scenario, "$defs": definitions}


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and not get_args(annotation) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _range(schema: dict[str, Any]) -> str:
    schema = next((each for each in schema.get("anyOf", ()) if each.get("type") != "null"), schema)
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    words = {"minimum": "from", "exclusiveMinimum": "above", "maximum": "to", "exclusiveMaximum": "to below"}
    return " ".join(f"{word} {schema[key]:,.10g}" for key, word in words.items() if abs(schema.get(key, 1e99)) < 1e15)


def _rows(model: type[BaseModel], prefix: str, skip: tuple[Any, ...]) -> Iterator[list[str]]:
    schema = model.model_json_schema()
    properties = (schema["$defs"][model.__name__] if "$ref" in schema else schema).get("properties")
    if not properties:
        return
    for name, field in model.model_fields.items():
        key, inner, declared = field.alias or name, _model_in(field.annotation), properties[field.alias or name]
        if inner in skip and not field.description:
            continue
        if field.description:
            default = declared.get("default")
            shown = "needed" if field.is_required() else "" if default in (None, "", [], {}) else f"`{default}`".lower()
            unit, basis = declared.get("unit", ""), declared.get("basis", "")
            yield [f"`{prefix}{key}`", field.description, shown, unit, _range(declared), basis]
        if inner and inner not in (*skip, model):
            yield from _rows(inner, f"{prefix}{key}.", skip)


def _table(model: type[BaseModel], prefix: str = "", skip: tuple[Any, ...] = (), basis: bool = False) -> list[str]:
    header = ["Key", "Meaning", "Default", "Unit", "Range", "Basis"]
    rows = [header, ["---"] * len(header), *_rows(model, prefix, skip)]
    lines = [" | ".join(cell.replace("|", "\\|") for cell in row[: len(header) - (not basis)]) for row in rows]
    return [*(f"| {line} |" for line in lines), ""] if len(lines) > 2 else []


def _summary(model: type[BaseModel]) -> list[str]:
    return [" ".join((model.__doc__ or "").split("\n\n")[0].split()), ""]


def _bundled_values(config: type[Model]) -> list[str]:
    """For each bundled config of this kind, the settings that it gives, itself or through its base."""
    lines = ["| Config | Sets |", "| --- | --- |"]
    for name in bundled("configs"):
        settings = layered(Document(name)).without("title")
        if learner_type(settings.get("learner", "mark1")).config_type is config:
            lines.append(f"| `{name}` | {', '.join(_assignments(settings.without('learner').data))} |")
    return [*lines, ""]


def _assignments(settings: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _assignments(value, f"{prefix}{name}.")
        else:
            yield f"`{prefix}{name}={'[' + ', '.join(value) + ']' if isinstance(value, list) else value}`"


def _place_in_signal_path(part: str) -> int:
    path = (
        "photocells",
        "plugboard",
        "association",
        "potentiometers",
        "motors",
        "device",
        "response",
        "readout",
        "trainer",
    )
    return path.index(part) if part in path else len(path)


def reference_page() -> str:
    lines = ["# Settings", "", "Generated by `python -m mark1.experiments.reference > docs/settings.md`.", ""]
    lines += ["## The Mark I", "", "The defaults are those of the `mark1` config. Every imperfection is off at 0.", ""]
    lines += [_NOISE, ""]
    fields = sorted(MachineConfig.model_fields.items(), key=lambda pair: _place_in_signal_path(pair[0]))
    parts = {name: _model_in(field.annotation) for name, field in fields}
    for name, part in parts.items():
        if part:
            lines += [f"### {name}", "", *_summary(part), *_table(part, f"{name}.", basis=name != "seeds")]
    lines += ["## Scenarios", "", *_table(Scenario, skip=(StimulusSet, WrittenStep, Step)), "### A set of stimuli", ""]
    lines += [*_summary(StimulusSet), *_table(StimulusSet)]
    for name, field in WrittenStep.model_fields.items():
        if action := _model_in(field.annotation):
            lines += [f"### The step `{name}`", "", *_summary(action), *_table(action, skip=(StimulusSet,))]
    lines += ["## Successors", "", "Each also has `photocells`, `clock` and `seeds`, as above.", ""]
    lines += ["A default is what a config gets that has no `base`. Under each table is what the bundled ones set.", ""]
    for config in _configs()[1:]:
        kinds = ", ".join(f"`{kind}`" for kind in LEARNERS.bundled if learner_type(kind).config_type is config)
        lines += [f"### {kinds}", "", *_summary(config), *_table(config, skip=tuple(filter(None, parts.values())))]
        lines += _bundled_values(config)
    return "\n".join(lines)


if __name__ == "__main__":
    print(reference_page(), end="")
