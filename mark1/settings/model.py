"""Declared settings: the base of every pydantic model here, and validation that names the file and line."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from mark1.errors import InputError, nearest, quoted
from mark1.settings.document import SHORTHAND, Document, path_of, plain_key, plain_name
from mark1.wording import counted

ASSUMED = "assumed"
NOTHING = ("", "~", "null")
# For keys as other libraries or other learners name them.
_OUR_NAMES = {"learning_rate": "rate", "lr": "rate", "descent": "rate"}


def setting(default: Any, meaning: str, unit: str = "", basis: str = ASSUMED, **limits: Any) -> Any:
    """Declare a setting. The reference page and the JSON Schema are generated from these."""
    return Field(default, description=meaning, json_schema_extra={"unit": unit, "basis": basis}, **limits)


def _absolute(value: Any) -> Any:
    return path_of(value).absolute() if isinstance(value, str | Path) else value


FilePath = Annotated[Path, BeforeValidator(_absolute)]
"""A path, relative to where it was written: its file, or else the current folder."""


def as_list(value: Any) -> Any:
    """For a key that takes one value or a list of them."""
    return value if isinstance(value, list | tuple) else [value]


def comma_separated(value: Any) -> Any:
    """As `as_list`, where text with commas is a list too."""
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else as_list(value)


class Model(BaseModel):
    """Refuses unknown keys, and takes keys and choices in any letter case.

    A validator raises `InputError(cause, key=...)` to point at a key beneath its own model.
    """

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        """Rewrite a short form, such as a bare name, as the mapping that it stands for."""
        return data

    @classmethod
    def before_keys(cls, data: Any) -> None:
        """A hook that runs before the keys are checked, to raise an error that is more helpful than "unknown key"."""

    @model_validator(mode="before")
    @classmethod
    def _as_declared(cls, data: Any) -> Any:
        if isinstance(data, Mapping) and SHORTHAND in data:
            spelt = cls.from_shorthand(data[SHORTHAND])
            rest = Document(data).without(plain_name(SHORTHAND))
            data = Document(spelt if isinstance(spelt, Mapping) else {}).overlaid(rest).data
        data = cls.from_shorthand({} if data is None or (isinstance(data, str) and data in NOTHING) else data)
        if not isinstance(data, Mapping):
            return data
        cls.before_keys(data)
        fields = _fields(cls)
        declared = {}
        for key, value in data.items():
            name = key if key in fields else plain_name(key)
            if name not in fields:
                raise InputError(f"unknown key{_hint(cls, name)}", key=str(key)[:60])
            if name in declared:
                raise InputError("this key is repeated, in another spelling", key=key)
            declared[name] = _as_meant(value, fields[name], key) if isinstance(value, str) else value
        return declared


def _hint(model: type[BaseModel], unknown: str) -> str:
    """The key that was probably meant. One that has another name here may be in a section of the model."""
    ours = _OUR_NAMES.get(unknown)
    keys = [name for name in model.model_fields if name == ours]
    for name, field in model.model_fields.items():
        if ours in getattr(field.annotation, "model_fields", ()):
            keys.append(f"{name}.{ours}")
    return f"; did you mean {quoted(keys[0])}?" if keys else nearest(unknown, _fields(model))


class _Accepted(NamedTuple):
    """What one key of a model accepts."""

    choices: tuple[str, ...]
    may_be_empty: bool
    is_whole_number: bool


def _as_meant(text: str, accepted: _Accepted, key: str) -> str | None:
    if accepted.may_be_empty and text.lower() in NOTHING:
        return None
    if accepted.choices:
        return _chosen(text, accepted.choices, key)
    if accepted.is_whole_number and re.fullmatch(r"[1-9][0-9]{0,2}([., ][0-9]{3})+", text):
        raise InputError(f"write {quoted(text)} as a whole number, with no mark between thousands", key=key)
    return text


def _chosen(value: str, choices: tuple[str, ...], key: str) -> str:
    for choice in choices:
        if plain_name(choice) == plain_name(value):
            return choice
    raise InputError(f"{quoted(value)} is not a choice{nearest(value, choices)}", key=key)


@cache
def _fields(model: type[BaseModel]) -> dict[str, _Accepted]:
    fields = {}
    for name, field in model.model_fields.items():
        kinds = get_args(field.annotation) if type(None) in get_args(field.annotation) else (field.annotation,)
        given = [kind for kind in kinds if kind is not type(None)]
        choices = get_args(given[0]) if len(given) == 1 and get_origin(given[0]) is Literal else ()
        may_be_empty = len(given) < len(kinds) and str not in given
        fields[field.alias or name] = _Accepted(tuple(map(str, choices)), may_be_empty, given == [int])
    return fields


def setting_at(model: BaseModel, key: str) -> Any:
    """The value at a dotted key, or None if these settings have no such key."""
    value: Any = model
    for name in key.split("."):
        value = getattr(value, name, None)
    return value


def meaning_of(model: BaseModel, key: str) -> str:
    """The description of the setting at the end of a dotted key, such as `steps.0.set.motors.jitter`, if it is one."""
    parts = plain_key(key)
    for name, inner in pairwise(parts):
        section = getattr(model, name, None)
        if isinstance(section, BaseModel) and inner == parts[-1] and inner in type(section).model_fields:
            return type(section).model_fields[inner].description or ""
    field = type(model).model_fields.get(parts[-1]) if parts else None
    return (field.description or "") if field else ""


M = TypeVar("M", bound=BaseModel)


def validate(model: type[M], document: Document) -> M:
    """The document as a model, or else an `InputError` for its first fault."""
    try:
        return model.model_validate(document.data)
    except ValidationError as faults:
        fault = max(faults.errors(include_url=False), key=lambda each: each["type"] != "missing")
    key = _key_as_written(document.data, fault["loc"], keep_last=fault["type"] == "missing")
    raised = fault.get("ctx", {}).get("error")
    if isinstance(raised, InputError):
        raise raised if raised.file else document.located(raised, *key)
    raise document.error(str(raised) if raised else _cause(fault), *key)


def _key_as_written(data: Any, location: tuple[int | str, ...], keep_last: bool) -> list[int | str]:
    """Pydantic's location of a fault, without the names that it adds for the members of a union."""
    key: list[int | str] = []
    for part in location:
        if isinstance(data, Mapping):
            names = [name for name in data if plain_name(name) == plain_name(part)]
            if names:
                key.append(names[0])
                data = data[names[0]]
        elif isinstance(data, list) and isinstance(part, int) and part < len(data):
            key.append(part)
            data = data[part]
    return [*key, location[-1]] if keep_last and location else key


_SHOULD_BE = {
    "model_type": "`name: value` pairs",
    "dict_type": "`name: value` pairs",
    "list_type": "a list",
    "tuple_type": "a list",
    "string_type": "text",
    "path_type": "a path",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_parsing_size": "a smaller number",
    "int_from_float": "a whole number",
    "float_type": "a number",
    "float_parsing": "a number",
    "finite_number": "a finite number",
    "greater_than": "greater than {gt:,.15g}",
    "greater_than_equal": "greater than or equal to {ge:,.15g}",
    "less_than": "less than {lt:,.15g}",
    "less_than_equal": "less than or equal to {le:,.15g}",
    "literal_error": "{expected}",
    "string_too_long": "at most {max_length:,} characters long",
}
"""By the type of pydantic's error. The names in braces come from its context."""


def _cause(fault: ErrorDetails) -> str:
    """Pydantic's error in plain words."""
    kind = fault["type"]
    context = fault.get("ctx", {})
    if kind == "missing":
        return "this key is needed"
    if kind == "too_short":
        return f"should have at least {counted(context['min_length'], 'item')}, not {context['actual_length']}"
    if kind == "too_long":
        return f"should have at most {counted(context['max_length'], 'item')}"
    if kind not in _SHOULD_BE:
        return fault["msg"]
    cause = f"should be {_SHOULD_BE[kind].format(**context)}, not {quoted(fault['input'])}"
    if kind == "float_parsing" and re.fullmatch(r"[0-9]*\.?[0-9]+ ?%", fault["input"]):
        return f"{cause}; write a share as a decimal, here {float(fault['input'][:-1]) / 100:g}"
    if kind == "float_parsing" and "," in fault["input"]:
        return f"{cause}; write decimals with a point"
    return cause
