"""A digest of the user's own learners, devices and sources, so that a sweep can tell when one has been edited."""

import dis
import gc
import hashlib
import inspect
import site
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from numbers import Number
from pathlib import Path, PurePath
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

_PLAIN = Number | str | bytes | PurePath | None
_NOT_USERS = "mark1", *sys.stdlib_module_names


def code_digest(part: Any) -> str:
    """It covers the part's code, the user's other code that it names, and the plain values that these use.

    It is the same in every process, and ignores comments and line numbers. The part may be a whole module.
    """
    digest = hashlib.sha256()
    for value in _reached_from(part):
        if isinstance(value, _PLAIN):
            digest.update(f"{value!r},".encode())
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            digest.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
    return digest.hexdigest()


def users_modules(part: Any) -> set[str]:
    """The user's modules that a part depends on, which this process has imported and a worker would import itself."""
    names = set()
    for value in _reached_from(part):
        if isinstance(value, ModuleType | FunctionType | type):
            names.add(_module_of(value))
        if isinstance(value, CodeType):
            names.update(_arguments_of(value, "IMPORT_NAME"))
    files = {name: getattr(sys.modules.get(name), "__file__", None) for name in names - {"__main__"}}
    return {name for name, file in files.items() if file and _is_users(name, _package_of(_module_of(part)))}


def _module_of(value: Any) -> str:
    return str(value.__name__ if isinstance(value, ModuleType) else value.__module__)


def _package_of(module: str) -> str:
    return str(module).partition(".")[0]


def _is_users(module: str, package: str) -> bool:
    """A module is the user's if it is in the part's package, or is not of mark1, Python or an installed library."""
    if _package_of(module) == package:
        return True
    if _package_of(module) in _NOT_USERS:
        return False
    return not _is_installed(getattr(sys.modules.get(module), "__file__", None) or "")


def _is_installed(path: str) -> bool:
    return path.startswith((*site.getsitepackages(), site.getusersitepackages()))


def _reached_from(part: Any) -> Iterator[Any]:
    """Each object that decides how a part behaves. A stack is used, since a large package is deeply linked."""
    package = _package_of(_module_of(part))
    seen: dict[int, Any] = {}  # it holds each object, so that no other can get its id
    waiting = [part]
    while waiting:
        value = waiting.pop()
        if isinstance(value, _PLAIN):
            yield value
        elif isinstance(value, tuple) or id(value) not in seen:
            seen[id(value)] = value
            yield value
            waiting += _members(value, package)


def _members(value: Any, package: str) -> list[Any]:
    """What decides how an object behaves. Of a library's object, only the user's functions in it count."""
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
        named = [value.__globals__.get(name) for name in _arguments_of(value.__code__, "LOAD_GLOBAL")]
        defaults = value.__defaults__, value.__kwdefaults__
        return [value.__code__, defaults, value.__closure__, named, _imported_inside(value)]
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
    wrapped = attributes.get("__wrapped__")
    held = [*attributes.values(), *gc.get_referents(value)]  # as by `cache`, `njit`, `vectorize` or `frompyfunc`
    functions = {each for each in held if isinstance(each, FunctionType) and _is_users(each.__module__, package)}
    return [*sorted(functions, key=lambda each: (each.__qualname__, each.__code__.co_firstlineno)), wrapped]


def _arguments_of(code: CodeType, operation: str) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == operation)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _arguments_of(constant, operation)


def _imported_inside(function: FunctionType) -> list[str]:
    """The source of the user's packages that a function imports when it is called. They are read, and not run."""
    names = {_package_of(name) for name in _arguments_of(function.__code__, "IMPORT_NAME")}
    if names:  # the import may be a relative one
        names.add(_package_of(function.__globals__.get("__package__") or ""))
    files: list[Path] = []
    for name in sorted(names - {"", "__main__", *_NOT_USERS}):
        with suppress(ValueError):  # a module that was made in memory has no specification
            spec = find_spec(name)
            if spec and spec.submodule_search_locations:
                files += sorted(file for folder in spec.submodule_search_locations for file in _sources_in(folder))
            elif spec and spec.origin and not _is_installed(spec.origin):
                files.append(Path(spec.origin))
    return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]


def _sources_in(folder: str) -> Iterable[Path]:
    return [] if _is_installed(folder) else Path(folder).rglob("*.py")


def _written_attributes(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Python and pydantic keep their own records, such as line numbers, under names with two underscores."""
    return {name: value for name, value in attributes.items() if inspect.isfunction(value) or not name.startswith("__")}
