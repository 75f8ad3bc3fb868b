"""Each step of a scenario, held against the same thing done from Python."""

from pathlib import Path

import numpy as np
import pytest

from mark1 import Machine
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan

SETS = {name: {"letters": "EX", "count": 60, "shift": 3} for name in ("lesson", "exam")}
TRAIN = {"train": {"stimuli": "lesson", "passes": 5}}
HEAD = "stimuli:\n  lesson: {letters: EX, count: 20}\nsteps:\n"


def run(*steps, machine="mark1", **settings):
    plan = load_plan({"machine": machine, "stimuli": SETS, "steps": list(steps)}, overrides=settings)
    done = Run(plan)
    done.check()
    return done.finish()


def test_train_and_test_are_the_machines_own():
    done, machine = run(TRAIN, {"test": "exam"}), Machine()
    lesson, exam = done.deck("lesson"), done.deck("exam")
    machine.train(lesson.light, lesson.labels, passes=5)
    assert done.learner.fingerprint == machine.fingerprint
    assert done.results[1].summary["accuracy"] == machine.score(exam.light, exam.labels)
    assert done.learner.time_s == 150


def test_training_until_no_errors_says_why_it_stopped():
    until = {"stimuli": "lesson", "until_no_errors": True}
    early, late = (run({"train": until | {"passes": limit}}).results[0] for limit in (1, 100))
    assert "limit" in early.summary["reason"]
    assert "no errors" in late.summary["reason"]
    assert late.curve[-1]["errors"] == 0 < late.curve[-2]["errors"]


def test_teach_turns_dials_and_show_does_not():
    assert not run({"show": "lesson"}).learner.values.any()
    taught = run({"teach": {"stimuli": "lesson", "label": "X"}}, {"show": "lesson"}, machine="ideal")
    assert [result.summary["answer"] for result in taught.results] == [None, "X"]


def test_turn_and_reset():
    values = run({"turn": {"unit": 7, "volts": 1.5}}, {"test": "exam"}).learner.values
    assert values[7] == values.sum() == 1.5
    assert not run(TRAIN, "reset").learner.values.any()


def test_set_acts_from_that_step_on():
    stopped = run(TRAIN, {"set": {"motors.speed_v_s": 0}}, {"train": "exam"})
    assert stopped.learner.fingerprint == run(TRAIN).learner.fingerprint
    assert stopped.learner.fingerprint != run(TRAIN, {"train": "exam"}).learner.fingerprint


def test_damage_by_share_and_by_index():
    assert run(TRAIN, {"damage": {"part": "units", "share": 1}}, {"test": "exam"}).results[-1].summary["undecided"] == 1
    values = run({"damage": {"part": "dials", "indices": list(range(256))}}, TRAIN).learner.values
    assert values[256:].any()
    assert not values[:256].any()


def test_wait_passes_time_and_decays_the_values():
    decaying = {"machine": "ideal", "potentiometers.decay": 0.001}
    before, after = run(TRAIN, **decaying).learner, run(TRAIN, {"wait": 250}, **decaying).learner
    assert after.time_s == before.time_s + 250
    assert after.values == pytest.approx(before.values * 0.999**500, abs=2e-6)


def test_load_takes_an_earlier_save_and_leaves_it_whole():
    done = run(TRAIN, {"save": "early"}, {"load": "Early"}, {"train": "exam"}, {"load": "early"})
    assert done.learner.fingerprint == run(TRAIN).learner.fingerprint
    assert not done.has_files


@pytest.mark.parametrize(
    ("fault", "written"),
    [
        ({"motors.jitter": 0}, lambda volts: volts),
        ({"motors.backlash_v": 0.12}, lambda volts: np.sign(volts) * np.maximum(0, abs(volts) - 0.06)),
        ({"potentiometers.resolution_v": 0.15}, lambda volts: np.round(volts / 0.15) * 0.15),
        ({"potentiometers.range_v": 0.1}, lambda volts: volts.clip(-0.1, 0.1)),
    ],
)
def test_program_writes_through_the_faults(fault, written):
    done = run(TRAIN, {"save": "sound"}, {"set": fault}, {"program": "sound"}, machine="ideal")
    assert done.learner.values == pytest.approx(written(done.saved["sound.npz"].values))


def test_load_and_program_take_a_file(tmp_path):
    trained = run(TRAIN, machine="ideal").learner
    trained.save(tmp_path / "m.npz")
    for kind in "load", "program":
        done = run({kind: str(tmp_path / "m.npz")}, {"test": "lesson"}, machine="ideal")
        assert done.learner.fingerprint == trained.fingerprint
        assert done.learner.reading == trained.reading is not None


def test_settings_that_a_load_would_undo_are_refused(mark1):
    Machine(classes=list("EX")).save("m.npz")
    Path("s.yaml").write_text(HEAD + "- load: m.npz\n- set: {motors.jitter: 0}\n- train: lesson\n- test: lesson")
    sweep = "sweep", "s.yaml", "--seeds", 1, "--jobs", 1, "--json", "--out"
    for words in (
        ("run", "s.yaml", "--set", "motors.speed_v_s=0"),
        ("run", "s.yaml", "--config", "worn"),
        (*sweep, "refused", "--vary", "motors.speed_v_s=0,1"),
    ):
        said = mark1(*words)
        assert (said.status, "steps.N.set.KEY" in said.err) == (2, True)
    rows = mark1(*sweep, "out", "--vary", "steps.1.set.motors.speed_v_s=0,1").json
    assert [row["accuracy"] for row in rows] == [0, 1]


def test_run_writes_its_files_and_fails_on_an_unmet_expectation(mark1):
    Path("s.yaml").write_text(
        HEAD
        + "- save: blank\n- probe: lamps\n- train: lesson\n- test: {stimuli: lesson, expect: {accuracy: {max: 0.1}}}"
    )
    said = mark1("run", "s.yaml", "--set", "steps.2.train.passes=3", "--out", "out", "--json")
    assert (said.status, said.json["passed"]) == (1, False)
    assert Machine.load("out/machine.npz").fingerprint == said.json["fingerprint"]
    assert not Machine.load("out/blank.npz").values.any()
    assert len(Path("out/probe-lamps.csv").read_text().splitlines()) == 61
    assert mark1("run", "out/resolved.yaml", "--json").json["fingerprint"] == said.json["fingerprint"]


LONG = "- train: {stimuli: lesson, passes: 10000000}\n"  # so that a fault found only by running would hang the test
BAD = [
    (HEAD + "- trian: lesson", 4, "did you mean 'train'"),
    (HEAD + "- train: leson", 4, "did you mean 'lesson'"),
    (HEAD + "- train: {stimuli: lesson, passes: -1}", 4, "greater than or equal to 0"),
    (HEAD + "- train: {stimuli: lesson, until_no_errors: yes}", 4, "give `passes` too"),
    (HEAD + "- train: lesson\n  test: lesson", 5, "put a dash before `test`"),
    (HEAD + "- test: {stimuli: lesson, expect: {accuracy: {min: 90}}}", 4, "for 90% write 0.9"),
    (HEAD + LONG + "- show: {stimuli: lesson, index: 20}", 5, "from 0 to 19"),
    (HEAD + LONG + "- teach: {stimuli: lesson, label: Q}", 5, "'Q' is not one of this machine's classes"),
    (HEAD + LONG + "- turn: {unit: 512, volts: 1}", 5, "from 0 to 511"),
    (HEAD + LONG + "- set: {motors.backlsh_v: 1}", 5, "did you mean 'backlash_v'"),
    (HEAD + LONG + "- set: {association.units: 100}", 5, "cannot change in mid-run"),
    (HEAD + LONG + "- damage: {part: dial, share: 0.1}", 5, "did you mean 'dials'"),
    (HEAD + LONG + "- damage: {part: dials}", 5, "either a share or indices"),
    (HEAD + LONG + "- reset: {classes: [A]}", 5, "at least two classes"),
    (HEAD + LONG + "- wait: -1", 5, "greater than or equal to 0"),
    (HEAD + LONG + "- save: ../outside", 5, "bare name"),
    (HEAD + LONG + "- save: a\n- save: A.npz", 6, "already saves"),
    (HEAD + "- save: machine\n" + LONG, 4, "kept for the machine at the end"),
    (HEAD + LONG + "- load: absent.npz", 5, "no such file"),
    (HEAD + LONG + "- load: cut.npz", 5, "cut off"),
    (HEAD + LONG + "- save: sound\n- program: suond", 6, "did you mean 'sound.npz'"),
    (HEAD + LONG + "- save: sound\n- program: sound.npz", 6, "saved: sound.npz"),
    (HEAD + LONG + "- probe: value", 5, "did you mean 'values'"),
    (HEAD + LONG + "- probe: {parts: lamps, indices: [1]}", 5, "from 0 to 0"),
    (HEAD + LONG + "- probe: lamps\n- probe: lamps", 6, "give this one a `name`"),
    (HEAD + "- probe: values\n" + LONG, 5, "the limit is 50,000,000"),
    ("seed: 1\nseed: 2\n" + HEAD + LONG, 2, "repeated"),
    ("machine: mrak1\n" + HEAD + LONG, 1, "did you mean 'mark1'"),
    ("machine:\n  association: {units: 900}\n" + HEAD + LONG, 2, "sockets"),
    ("machine: {response: {units: 1}}\n" + HEAD.replace("EX", "EXF") + LONG, 3, "3 classes need 2 R-units"),
    ("stimuli:\n  lesson: {idx: absent.gz, labels: cut.npz}\nsteps:\n" + LONG, 2, "no such file"),
    ("stimuli:\n  lesson: {idx: cut.idx, labels: cut.idx}\nsteps:\n" + LONG, 2, "cut.idx"),
    ("stimuli:\n  lesson: {letters: EX}\n  exam: {letters: EF}\nsteps:\n" + LONG + "- test: exam", 6, "'F' is not one"),
]


@pytest.mark.parametrize(("text", "line", "cause"), BAD, ids=[cause for _, _, cause in BAD])
def test_bad_input_is_named_before_anything_runs(mark1, text, line, cause):
    Path("s.yaml").write_text(text)
    Path("cut.npz").write_bytes(b"PK\3\4 and no more")
    Path("cut.idx").write_bytes(bytes([0, 0, 8, 3, 0, 0, 0, 9, 0, 0, 0, 4, 0, 0, 0, 4, 1]))
    Path("out").mkdir()
    Path("out/results.json").write_text("earlier")
    for said in mark1("check", "s.yaml"), mark1("run", "s.yaml", "--out", "out", "--json"):
        assert (said.status, said.out) == (2, "")
        assert said.err.splitlines()[-1].startswith(f"mark1: s.yaml:{line}: ")
        assert cause in said.err
    assert [file.read_text() for file in Path("out").iterdir()] == ["earlier"]


def test_a_scenario_from_python_takes_arrays_and_reads_them_as_it_would_their_file(tmp_path):
    from sklearn.datasets import load_wine

    import mark1

    values, labels = load_wine(return_X_y=True)
    np.savez(tmp_path / "wine.npz", values, labels)

    def scenario(source):
        sets = {part: source | {"split": part} for part in ("lesson", "exam")}
        return {
            "machine": "textbook",
            "stimuli": sets,
            "steps": [{"train": {"stimuli": "lesson", "passes": 30}}, {"test": "exam"}],
        }

    given, read = mark1.run(scenario({"data": (values, labels)})), mark1.run(scenario({"npz": tmp_path / "wine.npz"}))
    assert given.learner.fingerprint == read.learner.fingerprint
    assert given.tests[-1].accuracy > 0.85
    [row] = mark1.sweep(scenario({"data": (values, labels)}), seeds=1, out=tmp_path / "sweep")
    assert row["fingerprint"] == read.learner.fingerprint
    pairs = {"stimuli": {"all": (values, labels)}, "steps": [{"train": "all"}]}
    assert mark1.run(pairs).learner.classes == [0, 1, 2]
    with pytest.raises(mark1.InputError, match="178 pictures but 177 labels"):
        mark1.run(pairs | {"stimuli": {"all": (values, labels[1:])}})
