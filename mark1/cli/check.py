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
    from mark1.console.control.kiosk_settings import Exhibit
    from mark1.console.po_file import read_translations

    if not file.lower().endswith(".po"):
        return check(file, {"exhibit": (Exhibit, _check_exhibit)})
    read_translations(Path(file))
    _remark_on_translation(Path(file))
    return "translation"


def _check_exhibit(path: Path) -> None:
    from mark1.console.control.kiosk_settings import read_exhibit

    exhibit = read_exhibit(path).exhibit
    if len({len(exhibit.class_names_in(code.lower())) for code in exhibit.languages}) > 1:
        terminal.note(
            f"mark1: {path}: the lists of class_names differ in length, so taught names will not be translated"
        )
    for code in exhibit.languages:
        own_file = path.with_name(f"{code}.po")
        if own_file.is_file():
            _remark_on_translation(own_file)


def _remark_on_translation(path: Path) -> None:
    from mark1.console.language import window_sentences
    from mark1.console.po_file import remarks_on_language, remarks_on_unused

    for remark in remarks_on_language(path) + remarks_on_unused(path, window_sentences()):
        terminal.note(f"mark1: {remark}")
