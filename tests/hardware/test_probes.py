import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mark1 import InputError, Machine, Probe
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.hardware.engine import probes
from mark1.stimuli import StimulusSet, make_deck

DECK = make_deck(StimulusSet(letters="EFX", count=30, shift=2), (20, 20), 1, "lesson")
MACHINES = [
    ("mark1", {}),
    ("ideal", {}),
    ("textbook", {}),
    ("worn", {"potentiometers.decay": 0.01, "trainer.hold": 3}),
    ("large", {"association.units": 300}),
]


@pytest.mark.parametrize(("config", "overrides"), MACHINES)
def test_a_probe_sees_what_single_steps_show_and_changes_nothing(config, overrides):
    probed, stepped = (Machine(config, overrides=overrides) for _ in range(2))
    with Probe(probed, probes.PARTS) as probe:
        probed.train(DECK.light, DECK.labels, passes=3)
    training = stepped.begin_training(DECK.light, DECK.labels, passes=3)
    for row in range(90):
        picture, before = training.upcoming()[0], stepped.values
        tally = training.advance(1)
        assert np.array_equal(probe["light"][row], DECK.light[picture])
        assert np.array_equal(probe["values"][row], stepped.values)
        assert (probe["time_s"][row], probe["pulses"][row]) == (stepped.time_s, tally.pulses)
        assert (probe["answer"][row] != probe["label"][row]) == tally.errors
        if config == "mark1":  # two R-units, fed by the even A-units and the odd
            carried = before * probe["a_units"][row]
            assert probe["nets"][row] == pytest.approx([carried[::2].sum(), carried[1::2].sum()])
    assert probed.fingerprint == stepped.fingerprint
    assert not probed.listeners


@pytest.mark.parametrize(("config", "overrides"), MACHINES[::3])
def test_the_last_tick_of_each_presentation_is_its_row(config, overrides):
    machine = Machine(config, overrides=overrides)
    ticks, whole = Probe(machine, probes.PARTS, "tick"), Probe(machine, probes.PARTS)
    machine.train(DECK.light, DECK.labels, presentations=8)
    last = np.flatnonzero(np.diff(ticks["presentation"], append=99))
    for name in {*whole.names} - {"light", "orders"}:
        assert np.array_equal(ticks[name][last], whole[name]), name
    assert np.diff(ticks["time_s"]) == pytest.approx(0.01)


def test_ticks_show_a_cell_rise_and_a_motor_start_late():
    machine = Machine("ideal", overrides={"photocells.rise_s": 0.05, "motors.delay_s": 0.04}, classes=list("EX"))
    probe = Probe(machine, ["cells", "values", "lamps"], "tick")
    machine.teach(DECK.light[0], "X")
    cell, dial = (probe[part].reshape(50, -1).max(axis=1) for part in ("cells", "values"))
    assert cell[:20] == pytest.approx(1 - np.exp(-np.arange(1, 21) / 5), abs=1e-3)
    assert dial[25:35] == pytest.approx(0.005 * np.maximum(0, np.arange(1, 11) - 4))
    assert list(probe["phase"][[19, 20, 25, 35]]) == ["expose", "read", "reinforce", "rest"]


@settings(max_examples=15)
@given(st.lists(st.integers(0, 399), min_size=1, max_size=4), st.integers(0, 70), st.integers(0, 60))
def test_indices_and_a_count_pick_from_the_whole_record(indices, count, cut):
    machine, parts = Machine(), ["s_units", "values"]
    whole, some = Probe(machine, parts), Probe(machine, parts, indices=indices, presentations=count)
    for presentations in cut, 60 - cut:
        machine.train(DECK.light, DECK.labels, presentations=presentations)
    for part in parts:
        assert np.array_equal(some[part], whole[part].reshape(60, -1)[:count, indices])


def test_a_scenarios_files_hold_the_record_and_the_run_is_the_same():
    steps = [{"probe": {"parts": "values, a_units", "format": kind}} for kind in ("csv", "npz")]
    scenario = {"stimuli": {"a": {"letters": "EX", "count": 20, "shift": 2}}, "steps": [*steps, {"train": "a"}]}
    run = Run(load_plan(scenario))
    run.check()
    files = run.finish(steps=2).copy().finish().probe_files()
    assert not len(run.probes["probe-values.csv"]["values"])
    arrays, rows = (
        np.load(io.BytesIO(files["probe-values.npz"])),
        list(csv.DictReader(io.StringIO(files["probe-values.csv"]))),
    )
    assert np.array_equal(
        arrays["values"][-1], Run(load_plan(scenario | {"steps": [{"train": "a"}]})).finish().learner.values
    )
    for part in "values", "a_units":
        assert np.array_equal([[float(row[f"{part}.{unit}"]) for unit in range(512)] for row in rows], arrays[part])


def test_a_full_probe_refuses_before_the_machine_moves(monkeypatch):
    monkeypatch.setattr(probes, "MAX_NUMBERS", 10_000)
    machine = Machine()
    with Probe(machine), pytest.raises(InputError, match="limit is 10,000"):
        machine.train(DECK.light, DECK.labels)
    assert machine.presentations == 0
