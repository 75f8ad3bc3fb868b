"""The CSV file in which a kiosk counts its visits."""

import io
import time
from pathlib import Path

from mark1.errors import InputError
from mark1.files.size_limits import MB, require_file

MAX_STATISTICS_BYTES = 1000 * MB

_HEADER = b"date,hour,seconds,language,furthest_step"
_START_BYTES = 4096


def check_statistics_file(path: Path) -> None:
    """It may be new, or one that a kiosk has written, even if a power cut left that cut short or filled with zeros."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError("statistics are written as CSV, so end this name in .csv", path)
    if not path.parent.is_dir():
        raise InputError("no such folder", path.parent)
    if not path.exists():
        return
    require_file(path, MAX_STATISTICS_BYTES)
    with path.open("rb") as file:
        start = (
            _without_padding(file.read(_START_BYTES)).replace(b";", b",").replace(b'"', b"")
        )  # as a spreadsheet saves it
    if not (start.startswith(_HEADER) or _HEADER.startswith(start)):
        raise InputError("this file holds something else, and is left as it is", path)


def add_visit(path: Path, seconds: int, language_code: str, furthest_step: str) -> None:
    """On a line of its own, even if the last one was left unfinished."""
    row = f"{time.strftime('%Y-%m-%d,%H')},{seconds},{language_code},{furthest_step}\n".encode()
    with path.open("a+b") as file:
        file.seek(0)
        start = file.read(_START_BYTES)
        if len(start) < _START_BYTES and _HEADER.startswith(_without_padding(start)):  # it has no row yet
            file.truncate(0)
            file.write(_HEADER + b"\n" + row)
            return
        if b";" in start.partition(b"\n")[0]:
            row = row.replace(b",", b";")
        file.seek(-1, io.SEEK_END)
        is_line_open = file.read(1) != b"\n"
        file.seek(0, io.SEEK_END)
        file.write(b"\n" + row if is_line_open else row)


def _without_padding(start: bytes) -> bytes:
    return start.removeprefix(b"\xef\xbb\xbf").strip(b"\0\r\n ")
