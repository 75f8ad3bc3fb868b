"""Reading a file within a limit."""

import gzip
import stat
from itertools import islice
from pathlib import Path
from typing import Any

from mark1.errors import InputError, nearest

MB = 1_000_000


def require_file(path: Path, max_bytes: int) -> None:
    """Refuse anything but an ordinary file within the limit."""
    try:
        found = path.stat()
    except FileNotFoundError:
        hint = nearest(path.name, [each.name for each in islice(path.parent.glob("*"), 2000)])
        raise InputError("no such file" + (hint if hint.endswith("?") else ""), path) from None
    except (OSError, ValueError) as error:
        raise InputError(getattr(error, "strerror", str(error)), path) from None
    if stat.S_ISDIR(found.st_mode):
        raise InputError("this is a folder, where a file is needed", path)
    if not stat.S_ISREG(found.st_mode):
        raise InputError("this is not an ordinary file", path)
    if found.st_size > max_bytes:
        raise InputError(f"the file is larger than the limit of {max_bytes // MB:,} MB", path)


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
