"""Settings as plain data that remembers the file and line of each value."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from mark1.errors import InputError, Key, SettingsConflict, quoted

SHORTHAND = "<short form>"
"""The key that keeps a short form, such as the `lesson` of `train: lesson`, when another key is set beneath it.

The model expands the short form when it is validated.
"""

BACKSLASH_ADVICE = "a backslash between double quotes starts an escape; write the path with / or in single quotes"


class Origin(NamedTuple):
    file: str | Path | None
    line: int | None = None


class FileText(str):
    """A value that was written in a file. If it turns out to be a path, it is relative to that file's folder."""

    folder: str


def path_of(value: str | Path) -> Path:
    """A path as seen from here: it starts at the folder of the file that it was written in, if there is one."""
    if "\0" in str(value):
        raise InputError("a path cannot hold a null character")
    if isinstance(value, FileText) and not set(value).isdisjoint("\a\b\t\n\v\f\r\x1b"):
        raise InputError(BACKSLASH_ADVICE)
    text = str(value).replace("\\", "/")  # so that a file written on Windows works everywhere
    return Path(getattr(value, "folder", ""), os.path.expanduser(text))  # noqa: PTH111 (it never raises)


def plain_name(name: object) -> str:
    """A key or a choice as it is declared, however it was typed: `Dead Zone-V` is `dead_zone_v`."""
    return str(name).strip().lower().replace("-", "_").replace(" ", "_")


def plain_key(*parts: object) -> Key:
    return tuple(plain_name(name) for part in parts for name in str(part).split(".") if name)


def spelling(mapping: Mapping[str, Any], name: str) -> str:
    """The key of `mapping` that means `name`, or else `name`."""
    return name if name in mapping else next((key for key in mapping if plain_name(key) == plain_name(name)), name)


@dataclass(frozen=True)
class Document:
    """Nested dicts, lists and text. Every change gives a new document and leaves this one as it is."""

    data: Any
    origins: Mapping[Key, Origin] = field(default_factory=dict)

    def origin(self, *parts: object) -> Origin:
        """Where a value was written, or else where its nearest parent was."""
        key = plain_key(*parts)
        while key and key not in self.origins:
            key = key[:-1]
        return self.origins.get(key, Origin(None))

    def get(self, name: str, default: Any = None) -> Any:
        return self.data.get(spelling(self.data, name), default) if isinstance(self.data, Mapping) else default

    def part(self, name: str, default: Any = None) -> "Document":
        """The value at a key, as a document of its own."""
        prefix = plain_key(name)
        inside = {key[len(prefix) :]: origin for key, origin in self.origins.items() if key[: len(prefix)] == prefix}
        return Document(self.get(name, default), {(): self.origin(name), **inside})

    def without(self, *names: str) -> "Document":
        return Document({key: value for key, value in self.data.items() if plain_name(key) not in names}, self.origins)

    def overlaid(self, top: "Document") -> "Document":
        """This document with the values of `top` written over it, mapping by mapping."""
        kept = {key: origin for key, origin in self.origins.items() if key not in top.origins}
        return Document(_merged(self.data, top.data), {**kept, **top.origins})

    def with_value(self, key: str, value: Any, origin: Origin) -> "Document":
        """This document with a value at a dotted key, in which a number picks from a list."""
        try:
            data = _placed(self.data, key.split("."), value)
        except InputError as error:
            raise InputError(error.cause, *origin, key=key) from None
        path = plain_key(key)
        kept = {at: old for at, old in self.origins.items() if at[: len(path)] != path}
        return Document(data, {**{path[:n]: origin for n in range(1, len(path))}, **kept, path: origin})

    def error(self, cause: str, *parts: object) -> InputError:
        """An error at a key."""
        return InputError(cause, *self.origin(*parts), key=".".join(str(part) for part in parts if part != ""))

    def located(self, error: InputError, *parts: object) -> InputError:
        """Add the file and line to an error whose key is relative to `parts`."""
        if not (isinstance(error, SettingsConflict) and error.keys):
            return self.error(error.cause, *parts, error.key)
        written = {key: order for order, key in enumerate(self.origins)}
        last_written = max(error.keys, key=lambda key: written.get(plain_key(*parts, key), -1))
        found = self.error(error.cause, *parts, last_written)
        return SettingsConflict(found.cause, found.file, found.line, found.key)

    @contextmanager
    def errors_at(self, *parts: object) -> Iterator[None]:
        """Give errors raised inside the file and line of this key, or of the key beneath it that they name."""
        try:
            yield
        except InputError as error:
            if error.line:
                raise
            if error.file:
                raise self.error(str(error), *parts) from None
            raise self.located(error, *parts) from None


def _merged(under: Any, over: Any) -> Any:
    if not (isinstance(under, Mapping) and isinstance(over, Mapping)):
        is_empty_section = isinstance(under, Mapping) and over == ""
        return under if is_empty_section else over
    spelt = {plain_name(key): key for key in reversed(list(over))}
    renamed = {name if name in over else spelt.get(plain_name(name), name): value for name, value in under.items()}
    return renamed | {name: _merged(renamed.get(name), value) for name, value in over.items()}


def _placed(data: Any, path: list[str], value: Any) -> Any:
    """A copy of `data` with `value` merged in at `path`."""
    if not path:
        return _merged(data, value)
    name, *rest = path
    if isinstance(data, list):
        if not (name.isdecimal() and len(name) < 10 and int(name) < len(data)):
            raise InputError(f"{quoted(name)} is not a place in this list, which counts from 0 to {len(data) - 1}")
        return [_placed(item, rest, value) if index == int(name) else item for index, item in enumerate(data)]
    if isinstance(data, Mapping):
        mapping = data
    elif data:
        mapping = {SHORTHAND: data}
    else:
        mapping = {}
    for length in range(len(path), 1, -1):  # a `set` step has keys with dots in them
        dotted = spelling(mapping, ".".join(path[:length]))
        if dotted in mapping:
            return {**mapping, dotted: _placed(mapping[dotted], path[length:], value)}
    key = spelling(mapping, name)
    return {**mapping, key: _placed(mapping.get(key), rest, value)}
