"""Writing to the terminal. Results go to standard output and all else to standard error; users' text stays text."""

import json
import logging
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from mark1.progress import ProgressBar

_MAX_WRAPPED_ROWS = 200


def plain(text: object, stream: TextIO | None = None) -> str:
    """Text with control characters, and any that the stream cannot encode, written out as escapes."""
    encoding = (stream or sys.stdout).encoding or "utf-8"
    shown = str(text)
    if not shown.isprintable():
        shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in shown)
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def shell_line(*words: object) -> str:
    """Words quoted so that this platform's shell takes them as they are."""
    texts = [str(word) for word in words]
    if sys.platform != "win32":
        return shlex.join(texts)
    return " ".join(
        text if re.fullmatch(r"[\w./\\:=+-]+", text) else '"' + text.replace('"', '""') + '"' for text in texts
    )


def set_options(assignments: Iterable[str]) -> str:
    """Each `KEY=VALUE` after a `--set`, ready to paste."""
    return shell_line(*(word for each in assignments for word in ("--set", each)))


def say(line: object = "") -> None:
    print(plain(line))


def note(line: object) -> None:
    print(plain(line, sys.stderr), file=sys.stderr)


def say_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def say_table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    rows = list(rows)
    if len(rows) > _MAX_WRAPPED_ROWS:
        _say_long_table([header, *rows] if header else rows)
        return
    names = header or [""] * max(map(len, rows), default=0)
    columns = [Column(Text(plain(name)), overflow="fold") for name in names]
    table = Table(*columns, box=None, show_header=bool(header), pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 400)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def _say_long_table(rows: Sequence[Sequence[object]]) -> None:
    """In columns, with no wrapping, which would take a millisecond for each row."""
    from rich.cells import cell_len

    columns = []
    for column in zip(*rows, strict=True):
        cells = list(map(plain, column))
        lengths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
        width = max(lengths)
        columns.append([cell + " " * (width - length) for cell, length in zip(cells, lengths, strict=True)])
    print("\n".join("  ".join(cells).rstrip() for cells in zip(*columns, strict=True)))


def progress_bar() -> ProgressBar:
    """In a `with` block, gives a function of (what, done, total)."""
    return ProgressBar(command=True)


class _CompilationNotice(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        self.setLevel(logging.CRITICAL)  # so that the notice is given only once
        kept = "and no folder can be written to keep them" if "no folder" in record.msg else "and is kept for next time"
        note(f"Compiling the kernels for this processor. This takes some seconds, {kept}.")


@contextmanager
def announcing_compilation() -> Iterator[None]:
    log = logging.getLogger("mark1.compiling")
    handler = _CompilationNotice()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
