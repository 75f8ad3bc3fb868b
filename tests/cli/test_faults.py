"""The command when the world around it goes wrong."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mark1 import Machine

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals and file limits")
MARK1 = [sys.executable, "-m", "mark1"]


def mark1(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.run([*MARK1, *map(str, arguments)], **options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_help_imports_nothing_heavy():
    code = "import sys, mark1.cli; print({'numpy', 'numba', 'pydantic', 'pygame'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("command", ["list", "schema"])
def test_a_closed_pipe_ends_it_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = mark1(command, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_that_cannot_be_written_is_reported():
    with Path("/dev/full").open("w") as full:
        done = mark1("list", stdout=full)
    assert (done.returncode, done.stderr) == (2, "mark1: No space left on device\n")


def test_it_runs_with_standard_error_closed():
    done = mark1("run", "letters", "--json", stderr=None, preexec_fn=lambda: os.close(2))
    assert (done.returncode, json.loads(done.stdout)["passed"]) == (0, True)


def test_a_disk_that_fills_leaves_earlier_results_whole(tmp_path):
    import resource

    assert mark1("run", "letters", "--out", tmp_path).returncode == 0
    earlier = contents(tmp_path)
    room = len(earlier["machine.npz"]) * 9 // 10  # for the small files, but not for the machine
    done = mark1(
        *("run", "letters", "--seed", 2, "--out", tmp_path),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, "cannot write: File too large" in done.stderr) == (2, True)
    assert contents(tmp_path) == earlier


def test_ctrl_c_keeps_what_was_reached_beside_the_earlier_results(tmp_path):
    import pty

    assert mark1("run", "letters", "--out", tmp_path).returncode == 0
    earlier, (screen, terminal) = contents(tmp_path), pty.openpty()
    process = subprocess.Popen(
        [*MARK1, "run", "letters", "--set", "steps.0.train.passes=10000000", "--out", tmp_path],
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = b""
    while shown.count(b"Training on lesson") < 3:  # the progress bar
        shown += os.read(screen, 4096)
    time.sleep(0.6)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    os.close(screen)
    [step] = json.loads((tmp_path / "interrupted/results.json").read_text())["steps"]
    assert Machine.load(tmp_path / "interrupted/machine.npz").presentations == step["presentations"] > 0
    assert contents(tmp_path) == earlier
