"""`mark1 worksheets`."""

from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import options, terminal

Folder = Annotated[Path, typer.Argument(metavar="[DIR]", parser=options.folder, help="Where to put them.")]
Answers = Annotated[bool, typer.Option("--answers", help="Copy the versions with answers instead.")]


def command(folder: Folder = Path("worksheets"), answers: Answers = False) -> None:
    """Copy three notebooks to hand out as homework. No file of yours is replaced."""
    from mark1.worksheets.copies import copy_worksheets

    for path, is_new in copy_worksheets(folder, answers):
        terminal.say(f"Wrote {path}" if is_new else f"Left {path} as it is. For a fresh copy, move it away first.")
    terminal.say("Open them in JupyterLab or Colab. They need mark1 with its `notebook` extra.")
