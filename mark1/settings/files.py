"""Readout a file within a limit, and writing one so that a failure leaves the earlier one whole."""

import gzip
import os
import re
import shutil
import stat
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from mark1.settings.errors import InputError, nearest

MB = 1_000_000

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9]) *(\..*)?", re.IGNORECASE)


def require_file(path: Path, most_bytes: int) -> None:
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
    if found.st_size > most_bytes:
        raise InputError(f"the file is larger than the limit of {most_bytes // MB:,} MB", path)


def require_folder(path: Path) -> None:
    """Make a folder for results and see that it can be written, before the work that will fill it."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        trial = _draft_in(path)  # not `tempfile`, which on Windows retries an unwritable folder 2^31 times
        trial.touch(exist_ok=False)
        trial.unlink()
    except FileExistsError:
        raise InputError("this is a file, where a folder is needed", path) from None
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror}", path) from None


def read_bytes(path: Path, most_bytes: int) -> bytes:
    require_file(path, most_bytes)
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None


def open_unzipped(path: Path) -> Any:
    """Open a file for reading bytes, through gzip if it is gzipped."""
    with path.open("rb") as file:
        gzipped = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if gzipped else path.open("rb")


def _draft_in(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.part"


def require_replaceable(path: Path) -> None:
    """Refuse a name that a finished file could not take."""
    if sys.platform == "win32" and _WINDOWS_DEVICE.fullmatch(path.name):
        raise InputError("cannot write: Windows keeps this name for a device; choose another", path)
    if path.is_dir():
        raise InputError("cannot write: a folder has this name", path)
    if path.exists() and not path.is_file():
        raise InputError("cannot write: this is not an ordinary file", path)
    if path.exists():
        try:
            path.replace(path)  # this changes nothing, but Windows refuses it while the file is open
        except PermissionError:
            raise InputError("cannot replace this file; close it in the program that has it open", path) from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on the disk.

    It keeps the permissions of the file that it replaces. A symbolic link stays, and its target is replaced.
    """
    try:
        require_replaceable(path)
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = _draft_in(target.parent)
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror or error}", path) from None


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Write several files. None replaces an earlier one until all are on the disk."""
    with ExitStack() as drafts:
        for name, content in files.items():
            file = drafts.enter_context(replacing(folder / name))
            file.write(as_bytes(content))
            file.flush()
            os.fsync(file.fileno())
