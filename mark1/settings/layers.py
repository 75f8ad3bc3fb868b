"""A machine's settings, applied in order: its base, its own file or mapping, then overrides."""

from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

from mark1.errors import InputError, quoted
from mark1.settings.bundled import Kind, find
from mark1.settings.document import Document, Origin, plain_name
from mark1.settings.yaml_text import parse_yaml

MAX_BASES = 16


def layered(given: Document, depth: int = 0, kind: Kind = "configs") -> Document:
    """All the settings that a name, a path or a mapping with a `base` stands for."""
    if depth > 2 * MAX_BASES:
        raise given.error(f"more than {MAX_BASES} configs are each the base of the next; do they form a loop?")
    if isinstance(given.data, str | Path):
        with given.errors_at():
            return layered(find(kind, given.data), depth + 1, kind)
    if not isinstance(given.data, Mapping):
        raise given.error(f"this should be a bundled name, a path or `name: value` pairs, not {quoted(given.data)}")
    own = given.without("base", *(plain_name(key) for key in given.data if "." in str(key)))
    for key in given.data:
        if "." in str(key):
            if reduce(Document.part, key.split("."), own).data is not None:
                raise given.error("this key is repeated, in another spelling", key)
            own = own.with_value(key, given.data[key], given.origin(key))
    return layered(given.part("base"), depth + 1, kind).overlaid(own) if given.get("base") else own


def overridden(document: Document, overrides: Mapping[str, Any], source: str | None = None) -> Document:
    for key, value in overrides.items():
        document = document.with_value(key, value, Origin(source))
    return document


def parse_assignment(text: str, option: str = "--set") -> tuple[str, Any]:
    """`KEY=VALUE` from the command line. A value in brackets or braces is read as YAML."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise InputError(f"expected KEY=VALUE, not {quoted(text)}", option)
    return key, parse_yaml(value, option).data if value.startswith(("[", "{")) else value
