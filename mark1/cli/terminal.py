"""Writing to the terminal. Results go to standard output and all else to standard error; users' text stays text."""

import json
import logging
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

_BAR_DELAY_S = 0.5  # before a progress bar is worth showing


def plain(text: object, stream: TextIO | None = None) -> str:
    """Text with control characters, and any that the stream cannot encode, written out as escapes."""
    encoding = (stream or sys.stdout).encoding or "utf-8"
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(text))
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
    names = header or [""] * max(map(len, rows), default=0)
    columns = [Column(Text(plain(name)), overflow="fold") for name in names]
    table = Table(*columns, box=None, show_header=bool(header), pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 400)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float, float], None]]:
    """Gives a function of (what, done, total). A bar appears only once the work has gone on for a while."""
    started = time.monotonic()
    bar = None

    def update(what: str, done: float, total: float) -> None:
        nonlocal bar
        if bar is None and sys.stderr.isatty() and time.monotonic() - started > _BAR_DELAY_S:
            from rich import progress
            from rich.console import Console

            label = progress.TextColumn("{task.description}", markup=False)
            columns = label, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn()
            bar = stack.enter_context(progress.Progress(*columns, console=Console(stderr=True), transient=True))
            bar.add_task("")
        if bar is not None:
            bar.update(bar.task_ids[0], description=plain(what), completed=done, total=total)

    with ExitStack() as stack:
        yield update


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
