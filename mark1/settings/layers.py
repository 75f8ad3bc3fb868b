"""A machine's settings, applied in order: its base, its own file or mapping, then overrides."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, reduce
from pathlib import Path
from typing import Any, TypeVar

from mark1.errors import InputError, Key, quoted
from mark1.settings.bundled import Kind, bundled, find
from mark1.settings.document import Document, Origin, plain_key, plain_name
from mark1.settings.yaml_text import parse_yaml

MAX_BASES = 16
DEFAULT_DEVICE = "potentiometer"

T = TypeVar("T")


def layered(given: Document, depth: int = 0, kind: Kind = "configs") -> Document:
    """All the settings that a name, a path or a mapping with a `base` stands for."""
    if depth > 2 * MAX_BASES:
        raise given.error(f"more than {MAX_BASES} configs are each the base of the next; do they form a loop?")
    if isinstance(given.data, str) and given.data in bundled(kind):
        return _bundled_layers(kind, given.data)
    if isinstance(given.data, str | Path):
        with given.errors_at():
            return layered(find(kind, given.data), depth + 1, kind)
    if not isinstance(given.data, Mapping):
        raise given.error(f"this should be a bundled name, a path or `name: value` pairs, not {quoted(given.data)}")
    dotted = parents_first((key for key in given.data if "." in str(key)), plain_key)
    own = given.without("base", *map(plain_name, dotted))
    settings = own
    if given.get("base"):
        base = layered(given.part("base"), depth + 1, kind)
        settings = (base.without("device") if _has_base(own.get("device")) else base).overlaid(own)
    for key in dotted:
        if reduce(Document.part, key.split("."), own).data is not None:
            raise given.error("this key is repeated, in another spelling", key)
        own = own.with_value(key, given.data[key], given.origin(key))
        settings = with_setting(settings, key, given.data[key], given.origin(key))
    return settings


@cache
def _bundled_layers(kind: Kind, name: str) -> Document:
    return layered(find(kind, name), kind=kind)


def overridden(document: Document, overrides: Mapping[str, Any], source: str | None = None) -> Document:
    for key in parents_first(overrides, plain_key):
        document = with_setting(document, key, overrides[key], Origin(source))
    return document


def parents_first(changes: Iterable[T], key_of: Callable[[T], Key]) -> list[T]:
    """In the order given, except that a key such as `device` goes before the keys beneath it, which it would undo."""
    ordered: list[T] = []
    for change in changes:
        key = key_of(change)
        earlier = enumerate(map(key_of, ordered))
        beneath = (place for place, other in earlier if other != key and other[: len(key)] == key)
        ordered.insert(next(beneath, len(ordered)), change)
    return ordered


def with_setting(settings: Document, key: str, value: Any, origin: Origin) -> Document:
    """A key beneath `device` changes the device in use, even the default. A device with a `base` replaces it whole."""
    parts = plain_key(key)
    if parts == ("device",) and _has_base(value):
        settings = settings.without("device")
    elif len(parts) > 1 and parts[0] == "device" and not settings.get("device"):
        settings = settings.with_value("device", DEFAULT_DEVICE, origin)
    return settings.with_value(key, value, origin)


def _has_base(value: Any) -> bool:
    return bool(Document(value).get("base"))


def parse_assignment(text: str, option: str = "--set") -> tuple[str, Any]:
    """`KEY=VALUE` from the command line. A value in brackets or braces is read as YAML."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise InputError(f"expected KEY=VALUE, not {quoted(text)}", option)
    return key, parse_yaml(value, option).data if value.startswith(("[", "{")) else value


def checked_changes(changes: Mapping[str, Any] | None, key: str = "overrides") -> Mapping[str, Any]:
    """What a Python caller gave as dotted keys and their values."""
    if changes is None:
        return {}
    if not (isinstance(changes, Mapping) and all(isinstance(name, str) for name in changes)):
        raise InputError(f"should be a dict such as {{'motors.jitter': 0}}, not {quoted(changes)}", key=key)
    return changes
