"""Axis titles, in words and units, for the keys that a sweep varies and the columns that it measures."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from mark1.core.registry import LEARNERS
from mark1.experiments.steps import WrittenStep
from mark1.settings.document import plain_key
from mark1.stimuli import StimulusSet

_MEASURES = {
    "undecided": "Pictures with no answer",
    "corrections": "Corrections",
    "pulses": "Pulses of reinforcement",
    "dials_at_stops": "Dials at their end stops",
    "machine_time_s": "Machine time (s)",
    "passed": "Runs that met their expectations",
    "pulses_written": "Pulses written",
    "most_to_one_cell": "Most pulses to one cell",
    "write_energy_j": "Write energy (J)",
}
_STEP_KEYS = {("damage", "share"): "Parts damaged (share)", ("train", "passes"): "Passes through the lesson"}
_SINGULAR = {"photocells": "photocell", "motors": "motor", "potentiometers": "potentiometer"}
_COUNTING_UNITS = "share", "wires", "units", "pulses"  # a setting in one of these is named better by its description
_MAX_DESCRIPTION = 45  # characters


def measure_title(column: str) -> str:
    if column.partition(".")[0] == "accuracy":
        return "Test accuracy"
    return _MEASURES.get(column, _sentence(column))


def setting_title(key: str) -> str:
    """Such as `Motor backlash (V)` for `motors.backlash_v`."""
    parts = plain_key(key)
    if len(parts) > 1 and parts[0] == "machine":
        parts = parts[1:]
    if parts[:1] == ("steps",) and parts[2:] in _STEP_KEYS:
        return _STEP_KEYS[parts[2], parts[3]]
    if parts[:1] == ("stimuli",) and parts[2:]:
        return _title(parts[1:], _field_at(StimulusSet, parts[2:]), by_description=False)
    if parts[:1] == ("steps",) and parts[2:3] == ("set",):
        parts = parts[3:]
    elif parts[:1] == ("steps",) and parts[2:]:
        return _title(parts[2:], _field_at(WrittenStep, parts[2:]), by_description=False)
    field = next(filter(None, (_field_at(config, parts) for config in _config_types())), None)
    return _title(parts, field, by_description=True)


def _config_types() -> Iterator[type[BaseModel]]:
    """The Mark I's comes first, so the other learners are seldom imported."""
    return (LEARNERS[name].config_type for name in LEARNERS)


def _field_at(model: Any, parts: tuple[str, ...]) -> FieldInfo | None:
    field = None
    for name in parts:
        sections = [each for each in (model, *get_args(model)) if hasattr(each, "model_fields")]
        field = sections[0].model_fields.get(name) if sections else None
        if not field:
            return None
        model = field.annotation
    return field


def _title(parts: tuple[str, ...], field: FieldInfo | None, by_description: bool) -> str:
    extra = field.json_schema_extra if field else None
    unit = str(extra.get("unit", "")) if isinstance(extra, dict) else ""
    description = (field.description or "").partition(";")[0] if field else ""
    if by_description and unit in _COUNTING_UNITS and 0 < len(description) <= _MAX_DESCRIPTION:
        if parts[:2] in (("device", "up"), ("device", "down")):  # the two ramps have the same descriptions
            description += f", going {parts[1]}"
        return f"{description} (share)" if unit == "share" else description
    words = "_".join(_SINGULAR.get(part, part) for part in parts)
    for suffix in ("_v_s", "_v", "_s", "_ohms", "_seconds") if unit else ():
        words = words.removesuffix(suffix)
    return f"{_sentence(words)} ({unit})" if unit else _sentence(words)


def _sentence(name: str) -> str:
    words = name.replace("_", " ")
    return words[:1].upper() + words[1:]
