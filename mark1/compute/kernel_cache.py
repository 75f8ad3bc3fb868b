"""Compiled kernels, kept on disk in one checksummed file for each signature.

numba's own cache misses a change to a function in another file, fails for good on a cut-off file, can mix up
signatures when two processes compile at once, and on Windows hangs in a folder that cannot be written.
"""

import hashlib
import logging
import os
import pickle
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from mark1.errors import InputError
from mark1.files.atomic import replacing, require_folder

log = logging.getLogger("mark1.compiling")
"""Gets a record at INFO level before each compilation, for a front end to show."""

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"^from mark1([\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_CHECKSUM_BYTES = 32


class KernelCache(NullCache):
    def __init__(self, function: Any) -> None:
        self._name = f"{function.__module__}.{function.__name__}"
        self._source = Path(function.__code__.co_filename)

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(
            context
        )  # all that compiled code needs; loading the whole compiler takes a quarter of a second
        for folder in self._folders():
            with suppress(OSError):
                stored = (folder / self._file_name(signature, context)).read_bytes()
                checksum = stored[:_CHECKSUM_BYTES]
                code = stored[_CHECKSUM_BYTES:]
                if checksum == self._checksum(code):
                    return CompileResult._rebuild(context, *pickle.loads(code))
        if self._writable_folder():
            log.info("Compiling %s", self._name)
        else:
            log.info("Compiling, with no folder to keep the result in")
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        folder = self._writable_folder()
        if folder and not compiled.library.has_dynamic_globals:
            code = serialize.dumps(compiled._reduce())
            path = folder / self._file_name(signature, compiled.target_context)
            with suppress(InputError), replacing(path) as file:
                file.write(self._checksum(code) + code)

    def _folders(self) -> Iterator[Path]:
        """Where the kernel may be kept, best first."""
        install = hashlib.sha256(os.fsencode(_PACKAGE)).hexdigest()[:16]
        chosen = os.environ.get("NUMBA_CACHE_DIR")
        if chosen:
            yield Path(chosen, f"mark1-{install}")
            return
        yield self._source.parent / "__pycache__"
        from platformdirs import user_cache_path

        yield user_cache_path("mark1", appauthor=False) / install

    def _writable_folder(self) -> Path | None:
        for folder in self._folders():
            with suppress(InputError):
                require_folder(folder)
                return folder
        return None

    def _file_name(self, signature: Any, context: Any) -> str:
        target = numba.__version__, sys.implementation.cache_tag, context.codegen().magic_tuple()
        variant = hashlib.sha256(repr((tuple(signature), target)).encode()).hexdigest()[:16]
        return f"{self._name}.{variant}.kernel"

    def _checksum(self, code: bytes) -> bytes:
        return hashlib.sha256(_digest_of_sources(self._source) + code).digest()


@cache
def _digest_of_sources(source: Path) -> bytes:
    """A digest of a module and of all the package's modules that it imports, directly or not.

    A kernel can inline a function, or freeze a constant, from any of them.
    """
    found = {source}
    waiting = [source]
    while waiting:
        imported = _imports_of(waiting.pop()) - found
        found |= imported
        waiting += imported
    return hashlib.sha256(b"".join(_text_of(path) for path in sorted(found))).digest()


@cache
def _text_of(source: Path) -> bytes:
    return source.read_bytes()


@cache
def _imports_of(source: Path) -> set[Path]:
    """The files that a module's `from mark1... import ...` lines name."""
    files = set()
    for module, names in _IMPORT.findall(_text_of(source)):
        place = _PACKAGE.joinpath(*module.decode().split("."))
        if place.is_dir():
            files.add(place / "__init__.py")
            files.update(place / f"{name}.py" for name in re.findall(r"\w+", names.decode()))
        else:
            files.add(place.with_suffix(".py"))
    return {file for file in files if file.is_file()}
