"""`mark1 classify`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mark1.cli import options, terminal
from mark1.errors import InputError

if TYPE_CHECKING:
    from mark1.experiments.classifying import Verdict


def command(
    machine: Annotated[Path, typer.Argument(metavar="MACHINE.npz", help="As written by `mark1 run --out`.")],
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Pictures, tables, recordings or folders.")],
    as_json: options.Json = False,
) -> None:
    """Show new input to a saved machine, read as its lesson was."""
    from mark1.experiments.classifying import TABLE_SUFFIXES, classify
    from mark1.stimuli.readers.folders import PICTURE_SUFFIXES

    if machine.suffix.lower() in (*PICTURE_SUFFIXES, *TABLE_SUFFIXES) and files[-1].lower().endswith(".npz"):
        line = terminal.shell_line("mark1", "classify", files[-1], machine, *files[:-1])
        raise InputError(f"the machine comes first, as in `{line}`", machine)
    errors: list[InputError] = []
    with terminal.progress_bar() as show:
        verdicts = classify(machine, *files, progress=partial(show, "Reading files"), on_error=errors.append)
    if as_json:  # a line for each picture, where indenting would give one to each photocell
        print("[\n" + ",\n".join(json.dumps(verdict._asdict()) for verdict in verdicts) + "\n]")
    elif verdicts:
        terminal.say_table(map(_row, verdicts))
    for error in errors:
        terminal.note(f"mark1: {error}")
    raise typer.Exit(2 if errors else 0)


def _row(verdict: "Verdict") -> tuple[str, str, str]:
    answer = f"no answer (nearest: {verdict.nearest})" if verdict.label is None else verdict.label
    return verdict.file, answer, "(no figure was found)" if verdict.blank else ""
