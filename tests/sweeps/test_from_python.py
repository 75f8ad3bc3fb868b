"""`mark1.sweep`: the command's rows, and resuming and widening."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mark1 import Device, InputError, StimulusSet, interrupted, make_deck, sweep
from mark1.files.csv_text import write_csv
from mark1.sweeps import workers


@pytest.fixture
def made(monkeypatch):
    """A list that grows by one for each run that is really made."""
    runs, run_batch = [], workers.run_batch

    def counting(*given):
        done = run_batch(*given)
        runs.extend(done.outcomes)
        return done

    monkeypatch.setattr(workers, "run_batch", counting)
    return runs


def units(values, seeds, **more):
    return sweep("letters", {"association.units": values}, seeds, jobs=1, **more)


def test_the_rows_and_files_are_the_commands(mark1):
    words = "sweep letters --vary association.units=32,128 --seeds 3 --jobs 1 --out command --json"
    rows = units(np.array([32, 128]), 3, out="python")
    assert rows == mark1(*words.split()).json
    for name in "results.csv", "summary.csv", "accuracy.svg", "accuracy.pdf":
        assert Path("python", name).read_bytes() == Path("command", name).read_bytes()
    assert write_csv(rows.summary()) == Path("command/summary.csv").read_text()
    means = pd.DataFrame(rows).groupby("association.units")["accuracy"].mean()
    summary = pd.DataFrame(rows.summary()).query("measure == 'accuracy.exam'")
    assert summary["mean"].tolist() == pytest.approx(means.tolist())


def test_a_folder_is_widened_and_narrowed_without_repeating_a_run(tmp_path, made):
    narrow = units([32, 128], 2, out=tmp_path)
    wide = units([16, 128, 32], 3, out=tmp_path)
    assert len(made) == 9
    assert (tmp_path / "results.csv").read_text() == write_csv(wide)
    assert units([32, 128], 2, out=tmp_path) == narrow
    assert units([16, 128, 32], 3, out=tmp_path) == wide
    assert len(made) == 9
    assert wide == units([16, 128, 32], 3)


def test_earlier_rows_are_reused_only_where_the_settings_are_the_same(made):
    first = units([32], 2)
    wider = units([32, 64], 3, resume=first)
    assert len(made) == 6
    changed = units([32], 2, resume=wider, overrides={"trainer.rate": 2})
    assert len(made) == 8
    assert [row["fingerprint"] for row in changed] != [row["fingerprint"] for row in first]


def test_a_new_file_widens_and_a_changed_file_is_run_again(tmp_path, made):
    def write(name, seed):
        deck = make_deck(StimulusSet(letters="EX", count=20, shift=2), seed=seed)
        np.savez(tmp_path / name, deck.light, deck.labels)
        return str(tmp_path / name)

    def over(*files):
        scenario = {"stimuli": {"a": {"npz": files[0]}}, "steps": [{"train": "a"}, {"test": "a"}]}
        return sweep(scenario, {"stimuli.a.npz": files}, 2, jobs=1, out=tmp_path / "out")

    one, two = write("one.npz", 1), write("two.npz", 2)
    over(one)
    before = over(one, two)
    assert len(made) == 4
    after = over(one, write("two.npz", 3))
    assert len(made) == 6
    assert after[:2] == before[:2] and after[2:] != before[2:]


def test_an_interrupted_sweep_gives_its_rows_and_resumes_from_them(made):
    def stop(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        units([32, 64], 4, progress=stop)
    part = interrupted()
    assert 0 < len(part) == len(made) < 8
    assert "<img" in part._repr_html_()
    whole = units([32, 64], 4, resume=part)
    assert len(made) == 8
    assert all(row in whole for row in part)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"vary": ["motors.jitter"]}, "map each key"),
        ({"vary": {"motors.jitter": 1}}, "list of values"),
        ({"seeds": [1, 2]}, "number of seeds"),
        ({"jobs": 0}, "from 1 to"),
        ({"jobs": 1, "scheduler": "tcp://127.0.0.1:1"}, "either"),
        ({"resume": [{}]}, "earlier `sweep`"),
    ],
)
def test_bad_arguments_are_named(given, cause):
    with pytest.raises(InputError, match=cause):
        sweep("letters", **given)


def test_a_devices_setting_holds_where_the_device_is_varied_and_its_costs_are_averaged(caplog):
    rows = sweep("letters", {"device.pulse_noise": [0, 0.2], "device": ["pcmo", Device("epiram")]}, 1, jobs=1)
    assert [row["device"] for row in rows] == ["pcmo", "epiram"] * 2
    assert len({row["fingerprint"] for row in rows}) == 4
    held = sweep("letters", {"device": ["pcmo", "epiram"]}, 1, overrides={"device.pulse_noise": 0.2}, jobs=1)
    assert [row["fingerprint"] for row in held] == [row["fingerprint"] for row in rows[2:]]
    assert not caplog.messages
    for column in "corrections", "pulses_written", "write_energy_j":
        assert [row["mean"] for row in rows.summary() if row["measure"] == column] == [row[column] for row in rows]


def test_a_key_that_changes_nothing_is_named(mark1, caplog):
    sentence = "Every value of motors.backlash_v gave identical runs"
    vary = {"motors.backlash_v": [0, 10], "association.units": [32, 64]}
    sweep("letters", vary, 2, overrides={"device": "epiram"}, jobs=1)
    assert [message.partition(". ")[0] for message in caplog.messages] == [sentence]
    words = "--set", "device=epiram", "--vary", "motors.backlash_v=0,10", "--seeds", 1, "--jobs", 1
    assert sentence in mark1("sweep", "letters", *words, "--out", "out").err
    assert sentence in Path("out/report.html").read_text("utf-8")


def test_a_device_is_labelled_with_the_settings_that_it_was_made_from():
    settings = {}
    devices = []
    for noise in 0, 0.3:
        settings["pulse_noise"] = noise
        devices.append(Device(settings))
    rows = sweep("letters", vary={"device": devices}, seeds=1, jobs=1)
    assert [row["device"] for row in rows] == ['{"pulse_noise": 0}', '{"pulse_noise": 0.3}']
    with pytest.raises(AttributeError):
        devices[0].pulse_noise = 0.1


def test_the_report_names_what_was_set_in_every_run(tmp_path):
    sweep("letters", overrides={"device": "epiram", "device.spread": 1}, seeds=1, jobs=1, out=tmp_path)
    assert "Set in every run: device = epiram, device.spread = 1." in (tmp_path / "report.html").read_text("utf-8")


def test_a_device_from_a_path_is_shown_as_that_path(tmp_path):
    path = tmp_path / "cell.yaml"
    path.write_text("base: epiram\n")
    [row] = sweep("letters", {"device": [Device(path)]}, 1, jobs=1)
    assert row["device"] == str(path)


@pytest.mark.parametrize(
    ("device", "rates", "is_said"),
    [("epiram", "0.3,1", True), ("epiram", "1,2", False), ("potentiometer", "0.3,1", False)],
)
def test_rates_that_a_cell_rounds_are_named(mark1, device, rates, is_said):
    options = f"--set device={device} --vary trainer.rate={rates} --seeds 1 --jobs 1 --out rates"
    said = mark1("sweep", "letters", *options.split())
    assert ("trainer.rate was rounded" in said.out + said.err) == is_said
