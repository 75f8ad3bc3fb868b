"""Checks that a worker's copies of the user's own modules are as this process has them.

A worker imports a module from disk. That differs if the file was edited after this process imported it, or if one of
the module's values has been set since.
"""

import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import Any
from uuid import uuid4

from mark1.sweeps.code_digest import code_digest, users_modules

_checked: set[str] = set()  # the marks of the sweeps whose modules this process is known to have


class OwnModules:
    def __init__(self, parts: Iterable[Any]) -> None:
        parts = list(parts)
        names = sorted(set().union(*map(users_modules, parts)))
        self._digests = {name: code_digest(sys.modules[name]) for name in names}
        self.mark = uuid4().hex if parts else ""
        """It differs for each sweep that has parts of the user's own."""
        _checked.add(self.mark)

    def differing(self) -> str:
        """The name of a module that differs here, if any. They are compared once, since runs may fill caches."""
        if self.mark in _checked:
            return ""
        for name, digest in self._digests.items():
            with suppress(ImportError):  # a run that needs the module reports this itself
                if code_digest(import_module(name)) != digest:
                    return name
        _checked.add(self.mark)
        return ""
