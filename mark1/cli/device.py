"""`mark1 device`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import options, terminal
from mark1.errors import InputError, quoted

Files = Annotated[
    list[Path] | None, typer.Argument(metavar="FILE...", help="Tables of readings, one after each pulse.")
]
Out = Annotated[
    Path, typer.Option("--out", metavar="DIR", parser=options.folder, help="For device.yaml and its report.")
]
Column = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="NAME", help="A column of readings, by heading or number from 1. Repeatable."),
]
Unit = Annotated[str | None, typer.Option("--unit", metavar="UNIT", help="Such as uS, kohm or A, if no heading says.")]
Volts = Annotated[str | None, typer.Option("--read-voltage", metavar="V", help="At which currents were read.")]
Up = Annotated[list[Path] | None, typer.Option("--up", metavar="FILE", help="Ramps whose conductance rises.")]
Down = Annotated[list[Path] | None, typer.Option("--down", metavar="FILE", help="Ramps whose conductance falls.")]

_MAX_READ_VOLTS = 20


def _read_volts(text: str) -> float:
    with suppress(ValueError):
        volts = float(text)
        if 0 < abs(volts) <= _MAX_READ_VOLTS:
            return volts
    cause = f"should be a number of volts other than 0, and at most {_MAX_READ_VOLTS}; for 200 mV write 0.2"
    raise InputError(cause, "--read-voltage")


def command(
    out: Out,
    files: Files = None,
    column: Column = None,
    unit: Unit = None,
    read_voltage: Volts = None,
    up: Up = None,
    down: Down = None,
    as_json: options.Json = False,
) -> None:
    """Fit a device to measured pulse ramps, for use as every weight."""
    from mark1.device_fitting import report
    from mark1.device_fitting.fit import fit_device
    from mark1.device_fitting.ramps import read_ramps
    from mark1.device_fitting.units import parse_unit
    from mark1.files.out_folder import OutFolder

    directions = dict.fromkeys(files or (), 0) | dict.fromkeys(up or (), 1) | dict.fromkeys(down or (), -1)
    if not directions:
        raise InputError("give one or more files of ramps")
    for path in set(up or ()) & set(down or ()):
        raise InputError("this is given to both --up and --down; give a file with both kinds of ramp to neither", path)
    if unit and not parse_unit(unit):
        raise InputError(f"should be a unit such as S, uS, ohm, kohm, A or nA, not {quoted(unit)}", "--unit")
    volts = None if read_voltage is None else _read_volts(read_voltage)
    notes: list[str] = []
    ramps = read_ramps(directions, parse_unit(unit) if unit else None, volts, notes.append, column or ())
    folder = OutFolder(out, "device", ["device.yaml", "report.html"], directions)
    if (out / "device.yaml").exists():  # the folder has refused one that was edited
        terminal.note(f"This fit replaces the earlier one in {out}")
    try:
        fit = fit_device(ramps, f"A device fitted to {' and '.join(path.name for path in directions)}"[:200])
    except InputError as error:
        raise InputError(error.cause, " and ".join(map(str, directions))) from None
    folder.write({"device.yaml": report.device_file(fit)})
    folder.write({"report.html": report.device_page(fit, ramps, notes)})
    if as_json:
        terminal.say_json(report.figures_of(fit) | {"columns": notes})
    else:
        for sentence in notes:
            terminal.say(sentence)
        terminal.say(f"{fit.settings['source']}.")
        terminal.say_table(report.figures_in_words(fit))
        terminal.say(f"Wrote {out / 'device.yaml'} and {out / 'report.html'}")
