import csv
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import BrokenExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from mark1 import InputError, Machine, plots
from mark1 import sweep as sweep_from_python
from mark1.experiments import deck_cache
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.experiments.steps import Train
from mark1.files.csv_text import write_csv
from mark1.reports.figure_rendering import canvas
from mark1.stimuli import StimulusSet, make_deck
from mark1.sweeps import Journal, Sweep, run_sweep
from mark1.sweeps import workers as dealing

UNITS = "letters", "--vary", "association.units=32,128", "--seeds", 3, "--jobs", 1
SLOW = {"steps.0.train.passes": 300}  # enough work for a sweep to be caught half way
posix = pytest.mark.skipif(os.name != "posix", reason="sends signals")


def table(file):
    return list(csv.DictReader(Path(file).read_text().splitlines()))


def until(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise TimeoutError


@pytest.mark.parametrize(
    ("name", "config", "axes"),
    [
        ("letters", None, {"association.units": [32, 128], "stimuli.lesson.shift": [0, 2]}),
        ("digits", None, {"photocells.dead": [0, 0.3], "machine": ["ideal", "worn"]}),
        ("tolerance-letters", None, {"steps.10.train.passes": [1, 3], "motors.backlash_v": [0, 1]}),
        ("letters", "mlp", {"steps.0.train.passes": [1, 2]}),
    ],
)
def test_each_row_is_what_a_run_alone_gives(name, config, axes):
    for row in run_sweep(Sweep(load_plan(name, config), axes, 2), jobs=1):
        changes = {key: row[key] for key in sorted(axes, key="machine".__ne__)}
        alone = Run(load_plan(name, config, row["seed"], changes)).finish()
        assert (row["fingerprint"], row["machine_time_s"]) == (alone.learner.fingerprint, alone.learner.time_s)
        assert row["accuracy"] == alone.results[-1].summary["accuracy"]
        assert row["pulses"] == sum(result.summary.get("pulses", 0) for result in alone.results)


def test_paired_runs_share_their_decks_and_their_training(monkeypatch):
    made, begun, begin = [], [], Train.begin
    monkeypatch.setattr(deck_cache, "make_deck", lambda *given: made.append(1) or make_deck(*given))
    monkeypatch.setattr(Train, "begin", lambda *given: begun.append(1) or begin(*given))
    steps = [{"train": "a"}, {"damage": {"part": "units", "share": 0}}, {"test": "a"}]
    plan = load_plan({"stimuli": {"a": {"letters": "KY", "count": 50, "shift": 2}}, "steps": steps})
    rows = run_sweep(Sweep(plan, {"steps.1.damage.share": [0, 0.5, 1]}, 4), jobs=1)
    assert (len(made), len(begun)) == (4, 4)
    assert [row["undecided"] == 1 for row in rows] == [False] * 8 + [True] * 4


def test_a_held_seed_stays_fixed():
    held = {f"seeds.{name}": 7 for name in ("wiring", "tolerances", "stimuli", "noise")}
    for freed in None, *held:
        plan = load_plan("letters", "worn", overrides={key: seed for key, seed in held.items() if key != freed})
        assert len({row["fingerprint"] for row in run_sweep(Sweep(plan, {}, 3), jobs=1)}) == (3 if freed else 1)


def test_set_holds_where_the_whole_machine_is_varied(mark1):
    words = "--vary", "machine=ideal,worn", "--set", "motors.speed_v_s=0", "--seeds", 1, "--jobs", 1
    assert [row["undecided"] for row in mark1("sweep", "letters", *words, "--out", "out", "--json").json] == [1, 1]


def test_a_run_that_kills_its_worker_fails_alone(monkeypatch):
    def on_joblib(batcher, jobs, apart):
        for batch in batcher.batches(1):
            if any(3 in run_group.plans for run_group in batch):
                raise BrokenExecutor
            yield dealing.run_batch(batch, batcher.sweep.inputs)

    monkeypatch.setattr(dealing, "_on_joblib", on_joblib)
    rows = run_sweep(Sweep(load_plan("letters"), {}, 6))
    assert [row["seed"] for row in rows if row["accuracy"] is None] == [4]
    assert "killed" in rows[3]["error"]


def test_the_tables_and_figures(mark1):
    rows = mark1("sweep", *UNITS, "--vary", "potentiometers.range_v=0.1,11", "--out", "out", "--json").json
    assert write_csv(rows) == Path("out/results.csv").read_text()
    assert [row["dials_at_stops"] > 0 for row in rows] == ([True] * 3 + [False] * 3) * 2
    first, shares = table("out/summary.csv")[0], [row["accuracy"] for row in rows[:3]]
    interval = stats.t.interval(0.95, 2, np.mean(shares), stats.sem(shares))
    assert [float(first[name]) for name in ("runs", "low", "high")] == pytest.approx([3, *np.clip(interval, 0, 1)])
    assert f"{np.mean(shares):.1%}" in Path("out/accuracy.svg").read_text()
    assert Path("out/accuracy.svg").read_text() in Path("out/report.html").read_text()
    assert "Potentiometer range (V)" in Path("out/accuracy.svg").read_text()
    assert b"/FontFile2" in Path("out/accuracy.pdf").read_bytes()  # TrueType, and embedded


def test_a_long_title_fits_beside_a_low_heat_map():
    rows = [{"device.pulse_noise": y, "device": x, "seed": 1, "accuracy": y} for y in (0, 0.2) for x in "ab"]
    with canvas(6.5, 2.8) as ax:
        plots.sweep_map(rows, ax=ax)
        ax.figure.draw_without_rendering()
        title = ax.yaxis.label.get_window_extent()
        assert 0 <= title.y0 < title.y1 <= ax.figure.bbox.height


def test_failed_runs_are_reported_and_the_rest_go_on(mark1):
    axes = "--vary", "association.units=64,900", "--vary", "stimuli.exam.letters=EX,EF"
    said = mark1("sweep", "letters", *axes, "--seeds", 2, "--jobs", 1, "--out", "out")
    assert said.status == 1
    assert "sockets" in said.err
    assert "'F' is not one of" in said.err
    assert [bool(row["accuracy"]) for row in table("out/results.csv")] == [True] * 2 + [False] * 6


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--vary association.unit=1,2", "did you mean 'units'"),
        ("--vary association.units=64,many", "whole number"),
        ("--vary association.units=900,1000", "sockets"),
        ("--vary association.units", "KEY=A,B,C"),
        ("--vary association.units=", "one or more"),
        ("--vary motors.spread=0,1,0,2", "decimals with a point"),
        ("--vary motors.spread=0 --vary Motors.Spread=1", "varied twice"),
        ("--vary seed=1,2", "--seeds"),
        ("--seeds 0", "1 or more"),
        ("--seeds 100000000000000000000", "limit of 250,000"),
        (" ".join(f"--vary k{n}=1,2,3,4" for n in range(40)), "limit of 10,000"),
        ("--jobs 0", "--jobs"),
        ("--set steps=[reset]", "add a `test` step"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(mark1, words, cause):
    said = mark1("sweep", "letters", *words.split(), "--out", "out")
    assert (said.status, cause in said.err, Path("out").exists()) == (2, True, False)


def test_a_different_sweep_is_refused_and_a_torn_journal_is_mended(mark1):
    mark1("sweep", *UNITS, "--out", "out")
    before = {file: file.read_bytes() for file in Path("out").iterdir()}
    for other in ("--set", "motors.jitter=0"), ("--vary", "motors.spread=0,0.2"), ("--config", "worn"):
        assert "a different sweep" in mark1("sweep", *UNITS, *other, "--out", "out").err
    assert {file: file.read_bytes() for file in Path("out").iterdir()} == before
    Path("out/sweep.jsonl").write_bytes(before.pop(Path("out/sweep.jsonl"))[:-30])
    assert "Resuming" in mark1("sweep", *UNITS, "--out", "out").err
    assert {file: file.read_bytes() for file in before} == before
    Path("out/sweep.jsonl").unlink()
    assert "not this sweep's" in mark1("sweep", *UNITS, "--out", "out").err


def from_files(folder, seed=1):
    """A sweep that reads its pictures, its wiring and a machine from files."""
    folder.mkdir(exist_ok=True)
    deck = make_deck(StimulusSet(letters="EX", count=40, shift=2), (20, 20), seed, "a")
    np.savez(folder / "a.npz", deck.light, deck.labels)
    (folder / "w.csv").write_text("".join(f"{n // 4},{n * 37 % 400},{1 - n % 2 * 2}\n" for n in range(2048)))
    Machine(classes=list("EX")).save(folder / "m.npz")
    (folder / "s.yaml").write_text(
        "machine: {plugboard: {wiring: list, file: w.csv}}\nstimuli: {a: {npz: a.npz, shift: 1}}\n"
        "steps: [train: a, test: a, program: m.npz, train: a, test: a]"
    )
    return Sweep(load_plan(folder / "s.yaml"), {"trainer.rate": [1, 2]}, 3)


def test_changed_pictures_make_a_different_sweep(tmp_path):
    assert from_files(tmp_path).key_of(0) == from_files(tmp_path).key_of(0) != from_files(tmp_path, 2).key_of(0)


@pytest.fixture(scope="module")
def slow():
    sweep = Sweep(load_plan("letters", overrides=SLOW), {"association.units": [64, 512]}, 50)
    return sweep, run_sweep(sweep, jobs=1)


@posix
def test_two_jobs_give_the_same_table_after_ctrl_c_and_a_kill(slow, tmp_path):
    sweep, rows = slow
    words = "sweep letters --set steps.0.train.passes=300 --vary association.units=64,512 --seeds 50 --jobs 2 --out"
    command, kept = [sys.executable, "-m", "mark1", *words.split(), tmp_path], [0]
    for sent in signal.SIGINT, signal.SIGKILL:
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
            until(lambda: (tmp_path / "sweep.jsonl").exists() and len(Journal(tmp_path, sweep).finished) > kept[-1])
            (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)
            said = process.communicate(timeout=60)[1]  # which also waits for the workers, who hold the pipe
        assert sent == signal.SIGKILL or (process.returncode, "Traceback" in said) == (130, False)
        kept.append(len(Journal(tmp_path, sweep).finished))
    assert kept[-1] < len(sweep)
    subprocess.run(command, check=True, capture_output=True)
    assert (tmp_path / "results.csv").read_text() == write_csv(rows)


class Cluster:
    """A real scheduler on loopback, and its workers, each in a process of its own."""

    def __init__(self, folder, scheduler_has=None):
        self.folder, self.processes = folder, []
        self._start(scheduler_has, "scheduler", "--port", "0", "--scheduler-file", "at.json")

    def _start(self, version, *words):
        """`version` stands in for the mark1 that is installed there; "" is none."""
        quiet = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        environment = dict(os.environ)
        if version is not None:
            environment["PYTHONPATH"] = tempfile.mkdtemp(dir=self.folder)
            stand_in = f"__version__ = {version!r}" if version else "raise ModuleNotFoundError('mark1')"
            Path(environment["PYTHONPATH"], "mark1.py").write_text(stand_in)
        command = [sys.executable, "-m", "dask", *words, *quiet]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    @property
    def address(self):
        file = self.folder / "at.json"
        until(lambda: file.exists() and file.read_text().endswith("}"))
        return json.loads(file.read_text())["address"]

    def add_worker(self, version=None):
        return self._start(
            version, "worker", self.address, "--nthreads", "1", "--no-nanny", "--local-directory", self.folder
        )

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The address of a scheduler, and its two workers' processes."""
    distributed = pytest.importorskip("distributed")
    with closing(Cluster(tmp_path_factory.mktemp("dask"))) as started:
        workers = [started.add_worker() for _ in range(2)]
        with distributed.Client(started.address) as client:
            client.wait_for_workers(2, timeout=120)
        yield started.address, workers


def test_a_scheduler_without_mark1_is_named(tmp_path):
    with closing(Cluster(tmp_path, "")) as started, pytest.raises(InputError, match="the scheduler has no mark1"):
        run_sweep(Sweep(load_plan("letters"), {}, 2), scheduler=started.address)


@pytest.mark.parametrize(("version", "cause"), [("", "has no mark1"), ("0.0.1", "has mark1 0.0.1")])
def test_a_worker_without_this_mark1_is_named_and_left_running(tmp_path, version, cause):
    with closing(Cluster(tmp_path)) as started:
        worker = started.add_worker(version)
        with pytest.raises(InputError, match=f"the worker at .* {cause}"):
            run_sweep(Sweep(load_plan("letters"), {}, 2), scheduler=started.address)
        assert worker.poll() is None


def test_losing_the_last_worker_is_announced_and_a_new_one_carries_on(tmp_path, slow, monkeypatch):
    (sweep, rows), workers = slow, []
    with closing(Cluster(tmp_path)) as started:
        monkeypatch.setattr("mark1.sweeps.cluster.log.warning", lambda _: workers.append(started.add_worker()))
        assert run_sweep(sweep, scheduler=started.address, progress=lambda done: workers[0].kill()) == rows
    assert len(workers) == 2


def test_a_scheduler_that_does_not_answer_is_named(mark1, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("mark1.sweeps.cluster._CONNECT_S", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        words = "sweep", "letters", "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}", "--out", "out"
        assert "either --jobs or --scheduler" in mark1(*words, "--jobs", 2).err
        assert "cannot reach a Dask scheduler" in mark1(*words).err


def test_dask_workers_need_no_files(cluster, tmp_path):
    sweep = from_files(tmp_path / "here")
    alone = Run(sweep.points[-1].plan.reseeded(3)).finish()
    shutil.rmtree(tmp_path / "here")
    rows = run_sweep(sweep, scheduler=cluster[0])
    assert rows == run_sweep(sweep, jobs=1)
    assert {row["error"] for row in rows} == {None}
    assert rows[-1]["fingerprint"] == alone.learner.fingerprint
    assert rows[-1]["accuracy.a.1"] == alone.results[1].summary["accuracy"]


def test_a_scheduler_can_be_named_from_python(cluster):
    given = "letters", {"association.units": [32, 64]}, 2
    assert sweep_from_python(*given, scheduler=cluster[0]) == sweep_from_python(*given, jobs=1)


def test_dask_gives_the_same_table_though_a_worker_is_lost(cluster, slow):
    (address, workers), (sweep, rows) = cluster, slow
    assert run_sweep(sweep, scheduler=address, progress=lambda done: done > 10 and workers[0].kill()) == rows
    assert workers[0].wait(10) != 0
