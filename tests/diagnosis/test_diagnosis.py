import shlex
from pathlib import Path

import pytest

from mark1.diagnosis import diagnose
from mark1.experiments.scenario import load_plan

DIM = "stimuli.lesson.blur=3 stimuli.exam.blur=3"
PLANTED = [
    ("blank retina", f"{DIM} photocells.threshold=0.9"),
    ("blank retina", "photocells.dead=0.99"),
    ("flooded retina", f"{DIM} photocells.threshold=0.001"),
    ("never fire", "association.threshold=9"),
    ("always fire", "association.threshold=-9"),
    ("same A-unit pattern", "association.units=4"),
    ("no setting of the dials", "association.units=24"),
    ("end stops", "potentiometers.range_v=0.02"),
    ("backlash", "motors.backlash_v=20"),
    ("backlash", "motors.backlash_v=5"),
    ("too few passes", "steps.0.train.presentations=6"),
    ("never turn", "motors.delay_s=1"),
    ("read noise", "photocells.read_noise=1"),
    ("wrong instructions", "trainer.wrong=0.4"),
    ("unlike the exam", "stimuli.lesson.shift=0"),
]
XOR = "machine: textbook\nstimuli: {a: {truth_table: xor}}\nsteps: [{train: {stimuli: a, passes: 100}}, {test: a}]"


def accuracy(mark1, *words):
    said = mark1("run", *words, "--json")
    return said.json["steps"][-1]["accuracy"] if said.out else 0  # a lesson that lights no cell is refused


def follow(mark1, *words):
    """The causes named, and the accuracy before and after typing in the advice."""
    lines = mark1("diagnose", *words).out.splitlines()
    advice = [word for line in lines if line.startswith("   Try") for word in shlex.split(line)[1:]]
    causes = [line.lower() for line in lines[1:] if line[:1].isdigit()]
    return causes, accuracy(mark1, *words), accuracy(mark1, *words, *advice)


@pytest.mark.parametrize(("cause", "sets"), PLANTED)
def test_the_planted_cause_is_named_and_its_advice_helps(mark1, cause, sets):
    causes, before, after = follow(mark1, "letters", *(f"--set={each}" for each in sets.split()))
    assert len(causes) == 1
    assert cause.lower() in causes[0]
    assert after >= max(0.9, before + 0.02)


def test_xor_needs_a_units(mark1):
    Path("xor.yaml").write_text(XOR)
    causes, before, after = follow(mark1, "xor.yaml")
    assert causes == ["1. a task that no setting of the dials can solve"]
    assert before < after == 1


def test_two_faults_are_found_in_turn_and_one_made_by_a_step_is_mended_there(mark1):
    Path("s.yaml").write_text(
        "machine: {association: {threshold: 9}}\nstimuli: {a: {letters: EX, count: 100, shift: 3}}\n"
        "steps: [{set: {motors.backlash_v: 50}}, {train: {stimuli: a, passes: 10}}, {test: a}]"
    )
    causes, before, after = follow(mark1, "s.yaml")
    assert causes == ["1. a-units that never fire", "2. steps lost in backlash"]
    assert (before, after > 0.95) == (0, True)


@pytest.mark.parametrize("name", ["letters", "alphabet", "shapes", "digits", "tolerance-letters", "tolerance-digits"])
def test_nothing_is_wrong_with_a_scenario_that_is_meant_to_learn(name):
    found = diagnose(load_plan(name))
    assert (found.learns, found.findings) == (True, [])


def test_a_later_learner_gets_the_checks_that_apply_to_it(mark1):
    said = mark1("diagnose", "letters", "--config", "mlp", "--set", "steps.0.train.passes=0", "--json")
    assert [finding["cause"] for finding in said.json["findings"]] == ["too few passes"]


def test_drift_is_said_to_erase_the_weights(mark1):
    Path("s.yaml").write_text(
        "stimuli: {a: {letters: EX, count: 100, shift: 3}}\n"
        "steps: [{train: {stimuli: a, passes: 10}}, {wait: {seconds: 1000000}}, {test: a}]"
    )
    said = mark1("diagnose", "s.yaml", "--set", "device=linear-6bit", "--set", "device.drift=0.5", "--json")
    [finding] = said.json["findings"]
    assert "never below the cell's lowest" in finding["evidence"]
    assert finding["sets"] == ["device.drift=0"]


def test_a_rate_that_is_too_low_is_named(mark1):
    causes, before, after = follow(mark1, "letters", "--config", "mlp", "--set", "descent.rate=0.0000001")
    assert causes == ["1. a learning rate that is too low"]
    assert before < 0.7 < 0.95 < after


def test_updates_that_never_pulse_a_cell_are_named(mark1):
    said = mark1("diagnose", "letters", "--config", "mlp-1960", "--set", "device=linear-6bit", "--json")
    [finding] = said.json["findings"]
    assert finding["cause"] == "updates too small for a pulse" and said.json["cured"]
