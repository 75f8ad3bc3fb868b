"""A digest of the user's own learners, devices and sources, so that a sweep can tell when one has been edited."""

import dis
import hashlib
import inspect
import site
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from numbers import Number
from pathlib import PurePath
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np


def code_digest(part: Any) -> str:
    """It covers the part's code, the user's other code that it names, and the plain values that these use.

    It is the same in every process, and ignores comments and line numbers.
    """
    digest = hashlib.sha256()
    for content in _contents(part, _package_of(part.__module__)):
        digest.update(content)
    return digest.hexdigest()


def _package_of(module: str) -> str:
    return str(module).partition(".")[0]


def _is_users(module: str, package: str) -> bool:
    """A module is the user's if it is in the part's package, or is not of mark1, Python or an installed library."""
    if _package_of(module) == package:
        return True
    if _package_of(module) in ("mark1", *sys.stdlib_module_names):
        return False
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return not file.startswith((*site.getsitepackages(), site.getusersitepackages()))


def _contents(start: Any, package: str) -> Iterator[bytes]:
    """Each plain value that can be reached from `start`. A stack is used, since a large package is deeply linked."""
    seen: dict[int, Any] = {}  # it holds each object, so that no other can get its id
    waiting = [start]
    while waiting:
        value = waiting.pop()
        if isinstance(value, Number | str | bytes | PurePath | None):
            yield f"{value!r},".encode()
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield f"{value.dtype}{value.shape}".encode() + value.tobytes()
        elif isinstance(value, tuple) or id(value) not in seen:
            seen[id(value)] = value
            waiting += _members(value, package)


def _members(value: Any, package: str) -> list[Any]:
    """What decides how an object behaves. A library's code and objects are not looked into."""
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)  # their own order differs between processes
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, value.co_consts]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, FunctionType | type) and not _is_users(value.__module__, package):
        return [value.__module__, value.__qualname__]
    if isinstance(value, FunctionType):
        named = [value.__globals__.get(name) for name in _global_names(value.__code__)]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, named]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, CellType):
        with suppress(ValueError):  # a variable of a closure that was never given a value
            return [value.cell_contents]
    if isinstance(value, type):
        return [value.__bases__, _written_attributes(vars(value))]
    if isinstance(value, ModuleType):
        return [_written_attributes(vars(value)) if _is_users(value.__name__, package) else value.__name__]
    attributes = getattr(value, "__dict__", {})
    if isinstance(value, SimpleNamespace) or _is_users(type(value).__module__, package):
        return [type(value), attributes]
    return [attributes.get("__wrapped__")]  # the function inside a decorator such as `cache` or `njit`


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


def _written_attributes(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Python and pydantic keep their own records, such as line numbers, under names with two underscores."""
    return {name: value for name, value in attributes.items() if inspect.isfunction(value) or not name.startswith("__")}
