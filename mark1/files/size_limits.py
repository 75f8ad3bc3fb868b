"""Reading a file within a limit."""

import gzip
import stat
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path
from typing import Any

from mark1.errors import InputError, nearest

MB = 1_000_000
_SAME_SUFFIX = 0.8  # a likeness that .yml and .yaml reach, and .npy and .npz do not


def require_file(path: Path, max_bytes: int) -> None:
    """Refuse anything but an ordinary file within the limit."""
    try:
        found = path.stat()
    except FileNotFoundError:
        hint = nearest(path.name, _names_of_its_kind(path))
        raise InputError("no such file" + (hint if hint.endswith("?") else ""), path) from None
    except (OSError, ValueError) as error:
        raise InputError(getattr(error, "strerror", str(error)), path) from None
    if stat.S_ISDIR(found.st_mode):
        raise InputError("this is a folder, where a file is needed", path)
    if not stat.S_ISREG(found.st_mode):
        raise InputError("this is not an ordinary file", path)
    if found.st_size > max_bytes:
        raise InputError(f"the file is larger than the limit of {max_bytes // MB:,} MB", path)


def _names_of_its_kind(path: Path) -> list[str]:
    """The names in its folder that have its suffix, however that is spelt. With no suffix, all of them."""
    names = []
    for other in islice(path.parent.glob("*"), 2000):
        likeness = SequenceMatcher(None, path.suffix.lower(), other.suffix.lower()).ratio()
        if likeness >= _SAME_SUFFIX or not path.suffix:
            names.append(other.name)
    return names


def read_bytes(path: Path, max_bytes: int) -> bytes:
    require_file(path, max_bytes)
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None


def open_unzipped(path: Path) -> Any:
    """Open a file for reading bytes, through gzip if it is gzipped."""
    with path.open("rb") as file:
        gzipped = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if gzipped else path.open("rb")
