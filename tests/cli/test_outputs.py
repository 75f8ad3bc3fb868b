"""Finished work reaches the disk, and nothing of the user's is replaced."""

import errno
import json
import os
import pickletools
import re
import signal
import subprocess
import sys
import time
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest

import mark1 as package
from mark1 import InputError, Machine
from mark1.cli import terminal
from mark1.files.atomic import require_folder, require_replaceable
from mark1.sweeps.cluster import pack

LETTERS = "stimuli: {a: {letters: EX, count: 20}}\n"
posix = pytest.mark.skipif(os.name != "posix", reason="uses permissions, links or signals")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.mark.parametrize("fault", [KeyboardInterrupt, ZeroDivisionError])
def test_the_results_are_written_before_the_report_is_drawn(mark1, monkeypatch, fault):
    def fail(*_):
        raise fault

    mark1("run", "letters", "--out", "out")
    monkeypatch.setattr("mark1.console.picture", fail)
    try:
        assert mark1("run", "letters", "--seed", 2, "--out", "out").status == 130
    except ZeroDivisionError:
        assert fault is ZeroDivisionError
    assert Machine.load("out/machine.npz").seed == json.loads(Path("out/results.json").read_text())["seed"] == 2
    assert not Path("out/report.html").exists()


def test_a_late_steps_failure_keeps_the_earlier_steps(mark1):
    machine = "machine: {base: ideal, motors.speed_v_s: 1, trainer: {procedure: forced, system: gamma, rate: 1000}}\n"
    Path("s.yaml").write_text(
        f"{machine}{LETTERS}steps: [train: a, save: early, train: {{stimuli: a, passes: 10000000}}]"
    )
    said = mark1("run", "s.yaml", "--out", "out")
    assert (said.status, "too large to add" in said.err, "interrupted" in said.err) == (2, True, True)
    assert Machine.load("out/interrupted/early.npz").presentations == 20


@pytest.mark.parametrize("config", ["mark1", "mlp", "elman", "hierarchy"])
def test_an_untrained_machine_gets_a_report(mark1, config):
    Path("s.yaml").write_text("steps: [save: blank]")
    assert mark1("run", "s.yaml", "--config", config, "--out", "out").status == 0
    assert {"blank.npz", "report.html"} <= set(contents("out"))


@pytest.mark.parametrize("name", ["machine.npz", "report.html"])
def test_a_file_that_has_changed_since_the_last_run_is_not_replaced(mark1, name):
    mark1("run", "letters", "--out", "out")
    Path("out", name).write_text("mine")
    before, said = contents("out"), mark1("run", "letters", "--seed", 2, "--out", "out")
    assert (said.status, name in said.err, contents("out")) == (2, True, before)


def test_only_unchanged_files_of_an_earlier_run_are_removed(mark1):
    Path("s.yaml").write_text(f"{LETTERS}steps: [probe: lamps, train: a, save: old, save: edited, save: needed]")
    mark1("run", "s.yaml", "--out", "out")
    Path("out/edited.npz").write_text("mine")
    Path("t.yaml").write_text(f"{LETTERS}steps: [load: out/needed.npz, test: a]")
    assert mark1("run", "t.yaml", "--out", "out").status == 0
    left = {"probe-lamps.csv", "old.npz", "edited.npz", "needed.npz"} & set(contents("out"))
    assert left == {"edited.npz", "needed.npz"}


@pytest.mark.parametrize("opened_after", [0, 1])
def test_a_file_that_windows_holds_open_mixes_and_loses_nothing(mark1, monkeypatch, opened_after):
    """The spreadsheet opens the file before the run, or in the middle of it."""
    mark1("run", "letters", "--out", "out")
    before, replace, attempts = contents("out"), Path.replace, []

    def replace_unless_open(source, target):
        if Path(target).resolve() == Path("out/curves.csv").resolve():
            attempts.append(target)
            if len(attempts) > opened_after:
                raise PermissionError(errno.EACCES, "The process cannot access the file")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    said = mark1("run", "letters", "--seed", 2, "--out", "out")
    assert (said.status, "curves.csv: cannot replace this file; close it" in said.err) == (2, True)
    assert contents("out") == before
    assert not opened_after or Machine.load("out/interrupted/machine.npz").seed == 2


@posix
def test_save_keeps_permissions_and_symbolic_links(tmp_path):
    real, link = tmp_path / "real.npz", tmp_path / "link.npz"
    Machine(seed=1).save(real)
    real.chmod(0o600)
    link.symlink_to(real)
    Machine(seed=2).save(link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, Machine.load(real).seed) == (True, 0o600, 2)


def test_reports_ignore_the_users_matplotlib_settings(tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\naxes.facecolor: fe01dc\n")
    environment = os.environ | {"MPLBACKEND": "no_such_backend", "MATPLOTLIBRC": str(tmp_path)}
    command = [sys.executable, "-m", "mark1", "run", "letters", "--out", tmp_path / "out"]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    assert "fe01dc" not in (tmp_path / "out/report.html").read_text("utf-8")


def test_an_unwritable_folder_is_tried_once(tmp_path, monkeypatch):
    attempts = []

    def refuse(*arguments, **options):
        attempts.append(arguments)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "open", refuse)
    with pytest.raises(InputError, match="cannot write: Access is denied"):
        require_folder(tmp_path)
    assert len(attempts) == 1


def test_on_windows_hints_have_double_quotes_and_devices_are_no_files(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert (
        terminal.shell_line("mark1", "run", "my file.yaml", r"a\b", "v=[1, 2]")
        == r'mark1 run "my file.yaml" a\b "v=[1, 2]"'
    )
    for name in "aux.npz", "NUL", "com1.old.npz":
        with pytest.raises(InputError, match="for a device"):
            require_replaceable(Path(name))
    require_replaceable(Path("auxiliary.npz"))


def test_on_windows_a_closed_pipe_ends_it_quietly():
    code = (
        "import errno, sys, mark1.cli as cli\n"
        "def closed(**_):\n    sys.platform = 'win32'\n    raise OSError(errno.EINVAL, 'Invalid argument')\n"
        "cli.app = closed\ncli.main()"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (141, "")


def test_what_is_sent_to_workers_has_no_path_of_one_platform():
    names = {argument for _, argument, _ in pickletools.genops(pack([PureWindowsPath(r"C:\a\b.csv"), Path("/c")]))}
    assert {"C:/a/b.csv", "Path"} <= names and not any("Windows" in str(name) or "Posix" in str(name) for name in names)


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    required = [
        *project["dependencies"],
        *(each for extra in project["optional-dependencies"].values() for each in extra),
    ]
    declared = {re.match(r"[\w-]+", each)[0].lower() for each in required} | {"distributed"}
    sources = "".join(path.read_text("utf-8") for path in Path(package.__file__).parent.rglob("*.py"))
    imported = set(
        re.findall(r"^\s*(?:from (\w+)[\w.]* import|import (\w+)[\w.]*(?: as \w+)?(?:  #.*)?$)", sources, re.M)
    )
    libraries = {first or second for first, second in imported} - set(sys.stdlib_module_names) - {"mark1"}
    distributions = packages_distributions()
    assert "llvmlite" in libraries
    for library in libraries:
        assert declared & {name.lower().replace("_", "-") for name in distributions[library]}, library


def test_local_wiring_fills_every_socket():
    overrides = {"association.units": 32000, "plugboard.sockets": 1600, "plugboard.wiring": "local"}
    cells = Machine(overrides=overrides).plugboard.cells
    assert (np.bincount(cells.ravel()) == 1600).all()
    assert (np.diff(np.sort(cells, axis=1), axis=1) > 0).all()


@posix
def test_with_no_display_sigterm_stops_the_run_in_the_terminal():
    hidden = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "SDL_VIDEODRIVER"}
    command = [sys.executable, "-m", "mark1", "console", "--set", "steps.0.train.passes=10000000"]
    with subprocess.Popen(command, env=hidden, stderr=subprocess.PIPE, text=True) as process:
        try:
            while "no display" not in process.stderr.readline():
                assert process.poll() is None
            time.sleep(0.2)
            process.terminate()
            assert process.wait(30) == -signal.SIGTERM
        finally:
            process.kill()
