"""Finding the configs, devices and scenarios that ship with the package."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Literal

from mark1.errors import InputError, nearest, quoted
from mark1.settings.document import Document, path_of
from mark1.settings.yaml_text import read_yaml

Kind = Literal["configs", "devices", "scenarios"]

_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent  # a wheel, or the checkout


@cache
def bundled(kind: Kind) -> dict[str, Path]:
    """The bundled files by name, folder by folder."""
    paths = sorted((ROOT / kind).rglob("*.yaml"), key=lambda path: (path.parent.parts, path.name))
    return {path.stem: path for path in paths}


_read_bundled = cache(read_yaml)


def find(kind: Kind, name: str | Path) -> Document:
    """Read a bundled name, or else a path."""
    if isinstance(name, str) and name.lower() in bundled(kind):
        return _read_bundled(bundled(kind)[name.lower()])
    path = path_of(name)
    if kind == "devices" and path.suffix.lower() in (".csv", ".tsv"):
        raise InputError("this is a table; `mark1 device` fits a device file to it", path)
    looks_like_path = Path(name).suffix or len(Path(name).parts) > 1
    if looks_like_path or (len(str(name)) < 200 and path.is_file()):  # `is_file` raises for a very long name
        return read_yaml(path)
    padded = re.sub(r"(?<!\d)(\d)(?!\d)", r"0\1", str(name).lower())  # lesson-1 is the start of lesson-01-half-plane
    likely = [each for each in bundled(kind) if each.startswith(padded)]
    if os.path.isfile(f"{path}.yaml"):  # noqa: PTH113 (it never raises)
        likely = [f"{name}.yaml"]
    hint = f"; did you mean {quoted(likely[0])}?" if len(likely) == 1 else nearest(name, bundled(kind))
    raise InputError(f"no bundled {kind.removesuffix('s')} or file is called {quoted(str(name))}{hint}")
