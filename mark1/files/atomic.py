"""Writing files so that a failure leaves the earlier version intact."""

import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from mark1.errors import InputError

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9]) *(\..*)?", re.IGNORECASE)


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


def _draft_in(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.part"


def require_replaceable(path: Path) -> None:
    """Raise an `InputError` if a new file could not be moved to this path."""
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
