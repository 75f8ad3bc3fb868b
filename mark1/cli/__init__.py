"""The command line. Commands are thin, and import what is heavy only when they run, so that `--help` is quick."""

import _thread
import atexit
import errno
import gc
import os
import sys
import threading
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from mark1.cli import terminal
from mark1.errors import InputError
from mark1.version import __version__

COMMANDS = (
    "console",
    "run",
    "replay",
    "sweep",
    "classify",
    "diagnose",
    "device",
    "new",
    "worksheets",
    "list",
    "check",
    "schema",
)

# Imports make many objects and no garbage. At Python's own threshold, collections take a tenth of a short run.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

app = typer.Typer(
    context_settings={"help_option_names": ["-h", "--help"]},
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name in COMMANDS:
    app.command(_name)(import_module(f"mark1.cli.{_name}").command)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False
) -> None:
    """Rosenblatt's Mark I Perceptron (1960), simulated as hardware.

    With no command, opens the window on a machine that is learning.
    """
    if version:
        print(f"mark1 {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        import_module("mark1.cli.console").command()


def _keep_interrupts(unraisable: Any) -> None:
    """Python drops a Ctrl-C that lands in a finaliser or a callback from C, which is likely during compilation."""
    if unraisable.exc_type is KeyboardInterrupt:
        threading.Timer(0.02, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(unraisable)


def main() -> None:
    """Exit status: 0 done, 1 an expectation failed, 2 bad input or a fault outside the program, 130 interrupted."""
    sys.unraisablehook = _keep_interrupts
    # Walking all of numba's objects at exit would take a fifth of a short run.
    atexit.register(gc.freeze)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in "stdout", "stderr":
        if getattr(sys, stream) is None:  # it was closed
            setattr(sys, stream, Path(os.devnull).open("w"))  # noqa: SIM115
    try:
        try:
            with terminal.announcing_compilation():
                app(prog_name="mark1")
        except SystemExit as exit_:
            if isinstance(exit_.__context__, BrokenPipeError):  # typer's status for it would read as a failed run
                raise exit_.__context__ from None
            raise
        finally:
            sys.stdout.flush()
    except InputError as error:
        _fail(error)
    except MemoryError:
        _fail("there is not enough memory for this; try fewer stimuli or A-units")
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python tries to flush it again as it exits
        closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
        if isinstance(error, BrokenPipeError) or closed_on_windows:
            sys.exit(141)
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)


def _fail(cause: object) -> NoReturn:
    terminal.note(f"mark1: {cause}")
    sys.exit(2)
