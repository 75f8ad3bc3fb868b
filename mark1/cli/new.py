"""`mark1 new`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mark1.cli import terminal
from mark1.errors import InputError
from mark1.files.atomic import write_files


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The scenario to write.")],
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FOLDER|TABLE", help="Pictures in a subfolder for each class, or a table."),
    ] = None,
    label_column: Annotated[
        str | None, typer.Option("--label-column", metavar="NAME|N", help="The table's column of classes.")
    ] = None,
    columns: Annotated[
        str | None, typer.Option("--columns", metavar="A,B,C", help="The table's inputs, if not all its other numbers.")
    ] = None,
) -> None:
    """Write a scenario to start from, or one that learns your own pictures or table."""
    from mark1.settings.bundled import bundled

    if file.name not in ("", "..") and not file.suffix:  # a bare name would stand for a bundled scenario
        file = file.with_suffix(".yaml")
    if file.exists():
        raise InputError("this already exists, and is left as it is", file)
    keys: dict[str, Any] = {}
    if label_column:
        keys["label_column"] = label_column
    if columns:
        keys["columns"] = tuple(name.strip() for name in columns.split(","))
    if keys and not (source and source.is_file()):
        raise InputError("this needs a table after --from", "--label-column" if label_column else "--columns")
    text = _draft(source, file, keys) if source else bundled("scenarios")["letters"].read_text("utf-8")
    write_files(file.parent, {file.name: text})
    terminal.say(f"Wrote {file}. Try: {terminal.shell_line('mark1', 'run', file, '--out', 'results')}")


def _draft(source: Path, file: Path, table_keys: dict[str, Any]) -> str:
    from mark1.experiments.scaffold import scenario_for
    from mark1.stimuli.choosing import MIN_TO_SPLIT

    try:
        draft = scenario_for(source.expanduser(), file, table_keys)
    except InputError as error:
        error.cause = error.cause.replace("`label_column`", "--label-column").replace("`columns`", "--columns")
        raise
    terminal.say_table(((name, f"{count:,}") for name, count in draft.classes.items()), ("Class", "Examples"))
    terminal.say(f"Input: {draft.reading}.")
    if draft.passed_over:
        terminal.say(
            f"Passed over {draft.passed_over:,} hidden or stray {'files' if draft.passed_over > 1 else 'file'}."
        )
    if not draft.has_exam:
        terminal.say(
            f"An exam needs {MIN_TO_SPLIT} or more different examples of each class."
            " The test will be only the lesson again, and will say nothing of new ones."
        )
    return draft.text
