"""`mark1 check`."""

from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import terminal
from mark1.errors import InputError


def command(files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Paths or bundled names.")]) -> None:
    """Find faults in scenarios, configs, exhibits or saved machines."""
    faults = 0
    for file in files:
        try:
            terminal.say(f"{file}: valid {_checked_kind(file)}")
        except InputError as error:
            terminal.note(f"mark1: {error}")
            faults += 1
    raise typer.Exit(2 if faults else 0)


def _checked_kind(file: str) -> str:
    from mark1.cli.file_kinds import check
    from mark1.console.control.exhibit_remarks import remarks_on_translation
    from mark1.console.control.kiosk_settings import Exhibit
    from mark1.console.po_file import read_translations

    if not file.lower().endswith(".po"):
        return check(file, {"exhibit": (Exhibit, _check_exhibit)})
    _note(remarks_on_translation(read_translations(Path(file))))
    return "translation"


def _check_exhibit(path: Path) -> None:
    from mark1.console.control.exhibit_remarks import remarks_on_exhibit
    from mark1.console.control.kiosk_settings import read_exhibit

    _note(remarks_on_exhibit(read_exhibit(path), path))


def _note(remarks: list[str]) -> None:
    for remark in remarks:
        terminal.note(f"mark1: {remark}")
