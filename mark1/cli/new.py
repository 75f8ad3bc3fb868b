"""`mark1 new`."""

import logging
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from mark1.cli import terminal
from mark1.errors import InputError, quoted
from mark1.files.atomic import write_files
from mark1.wording import first_few

_MAX_NAMED = 5  # classes in a sentence


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The scenario to write.")],
    source: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="FOLDER|TABLE|NAME",
            help="Pictures in a subfolder for each class, a table, or a bundled scenario to copy.",
        ),
    ] = None,
    label_column: Annotated[
        str | None, typer.Option("--label-column", metavar="NAME|N", help="The table's column of classes.")
    ] = None,
    columns: Annotated[
        str | None, typer.Option("--columns", metavar="A,B,C", help="The table's inputs, if not all its other numbers.")
    ] = None,
    read_as: Annotated[
        str | None, typer.Option("--read-as", metavar="pictures|table", help="What the rows are, if it guesses wrong.")
    ] = None,
) -> None:
    """Write a scenario to start from, or one that learns your own pictures or table."""
    from mark1.settings.bundled import bundled

    if file.name not in ("", "..") and not file.suffix:  # a bare name would stand for a bundled scenario
        file = file.with_suffix(".yaml")
    _refuse_name_of_data(file)
    if file.exists():
        raise InputError("this already exists, and is left as it is", file)
    keys: dict[str, Any] = {}
    if label_column:
        keys["label_column"] = label_column
    if columns:
        keys["columns"] = tuple(name.strip() for name in columns.split(","))
    if read_as:
        if read_as.lower() not in ("pictures", "table"):
            raise InputError(f"should be pictures or table, not {quoted(read_as)}", "--read-as")
        keys["read_as"] = read_as.lower()
    if keys and not (source and source.is_file()):
        raise InputError("this needs a table after --from", "--" + next(iter(keys)).replace("_", "-"))
    name = str(source or "letters").lower()
    if source and (os.path.lexists(source) or name not in bundled("scenarios")):
        text = _draft(source, file, keys)
    else:
        text = bundled("scenarios")[name].read_text("utf-8")
    write_files(file.parent, {file.name: text})
    terminal.say(f"Wrote {file}. Try: {terminal.shell_line('mark1', 'run', file, '--out', f'{file.stem}-results')}")


def _refuse_name_of_data(file: Path) -> None:
    name = file.name.lower().removesuffix(".gz")
    if name.endswith((".yaml", ".yml")):  # the usual name needs none of the slow imports
        return
    from mark1.experiments.classifying import ARRAY_SUFFIXES, TABLE_SUFFIXES
    from mark1.stimuli.readers.folders import PICTURE_SUFFIXES

    if name.endswith((*TABLE_SUFFIXES, *ARRAY_SUFFIXES, ".npz")):
        source = str(file)
    elif name.endswith(PICTURE_SUFFIXES):
        source = "FOLDER"
    else:
        return
    line = terminal.shell_line("mark1", "new", "mine.yaml", "--from", source)
    raise InputError(f"a scenario's name should end in .yaml; to learn from your own data, use `{line}`", file)


def _with_flags(message: str) -> str:
    """The table reader names a scenario's keys, which are flags here."""
    return message.replace("`label_column`", "--label-column").replace("`columns`", "--columns")


def _warn_with_flags(record: logging.LogRecord) -> bool:
    record.msg = _with_flags(record.getMessage())
    record.args = ()
    return True


def _draft(source: Path, file: Path, table_keys: dict[str, Any]) -> str:
    from mark1.core.input_reading import log
    from mark1.experiments.scaffold import scenario_for
    from mark1.stimuli.subsets import MIN_TO_SPLIT

    log.addFilter(_warn_with_flags)
    try:
        draft = scenario_for(source.expanduser(), file, table_keys)
    except InputError as error:
        error.cause = _with_flags(error.cause)
        if error.cause == "no such folder" and len(source.parts) == 1:
            error.cause += ", and no bundled scenario of that name; `mark1 list` names those"
        raise
    finally:
        log.removeFilter(_warn_with_flags)
    terminal.say_table(((name, f"{count:,}") for name, count in draft.classes.items()), ("Class", "Examples"))
    terminal.say(f"Input: {draft.reading}.")
    if draft.passed_over:
        terminal.say(
            f"Passed over {draft.passed_over:,} hidden or stray {'files' if draft.passed_over > 1 else 'file'}."
        )
    if draft.too_small:
        names = first_few([quoted(name) for name in draft.too_small], _MAX_NAMED)
        terminal.say(
            f"An exam needs {MIN_TO_SPLIT} or more different examples of each class, and there are fewer of {names}."
            " The test will be only the lesson again, and will say nothing of new ones."
        )
    return draft.text
