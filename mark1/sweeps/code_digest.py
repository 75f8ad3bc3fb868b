"""A digest of the user's own learners, devices and sources, so that a sweep can tell when one has been edited."""

import dis
import hashlib
import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from numbers import Number
from pathlib import PurePath
from types import CellType, CodeType, FunctionType
from typing import Any

import numpy as np


def code_digest(part: Any) -> str:
    """It covers the part's code, the code in its package that it names, and the plain values that these use.

    It is the same in every process, and ignores comments and line numbers.
    """
    digest = hashlib.sha256()
    for content in _contents(part, _package_of(part), {}):
        digest.update(content)
    return digest.hexdigest()


def _package_of(value: Any) -> str:
    return str(value.__module__).partition(".")[0]


def _contents(value: Any, package: str, seen: dict[int, Any]) -> Iterator[bytes]:
    """`seen` ends loops of references. It holds each object, so that no other can get its id."""
    if isinstance(value, Number | str | bytes | PurePath | None):
        yield f"{value!r},".encode()
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield f"{value.dtype}{value.shape}".encode() + value.tobytes()
    elif isinstance(value, set | frozenset):  # their order differs between processes
        yield from sorted(b"".join(_contents(member, package, dict(seen))) for member in value)
    elif isinstance(value, tuple) or id(value) not in seen:
        seen[id(value)] = value
        for member in _members(value, package):
            yield from _contents(member, package, seen)


def _members(value: Any, package: str) -> list[Any]:
    """What decides how an object behaves. Objects of other kinds are not looked into."""
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, value.co_consts]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, FunctionType | type) and _package_of(value) != package:
        return [value.__module__, value.__qualname__]
    if isinstance(value, FunctionType):
        named = [value.__globals__.get(name) for name in _global_names(value.__code__)]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, named]
    if isinstance(value, CellType):
        with suppress(ValueError):  # a variable of a closure that was never given a value
            return [value.cell_contents]
    if isinstance(value, type):
        return [value.__bases__, _written_attributes(vars(value))]
    return []


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


def _written_attributes(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Python and pydantic keep their own records, such as line numbers, under names with two underscores."""
    return {name: value for name, value in attributes.items() if inspect.isfunction(value) or not name.startswith("__")}
