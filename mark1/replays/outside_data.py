"""Finding a data set's files in the folder that a user downloaded them to."""

import re
from pathlib import Path

from mark1.errors import InputError


def find_file(folder: Path, name: str) -> Path | None:
    """A file in `folder` or up to two levels below: gzipped or not, in any letter case, with - _ and . all alike."""
    if not folder.is_dir():
        raise InputError("no such folder", folder)
    paths = (path for pattern in ("*", "*/*", "*/*/*") for path in sorted(folder.glob(pattern)))
    return next((path.absolute() for path in paths if _plain(path.name) == _plain(name) and path.is_file()), None)


def _plain(name: str) -> str:
    return re.sub(r"[._]", "-", name.lower().removesuffix(".gz"))
