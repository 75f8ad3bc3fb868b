"""`mark1 check`."""

from typing import Annotated

import typer

from mark1.cli import terminal
from mark1.errors import InputError


def command(files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Paths or bundled names.")]) -> None:
    """Find faults in scenarios, configs, exhibits or saved machines."""
    from mark1.cli.file_kinds import check
    from mark1.console.control.kiosk_settings import Exhibit, read_exhibit

    faults = 0
    for file in files:
        try:
            terminal.say(f"{file}: valid {check(file, {'exhibit': (Exhibit, read_exhibit)})}")
        except InputError as error:
            terminal.note(f"mark1: {error}")
            faults += 1
    raise typer.Exit(2 if faults else 0)
