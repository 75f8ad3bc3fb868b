"""A score says no more than it should, and an option either takes effect or is refused."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from mark1 import InputError, Machine
from mark1.console.model import narration
from mark1.diagnosis.remarks import remarks_on
from mark1.experiments.reference import reference_page
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.experiments.steps import Step
from mark1.settings import yaml_text
from mark1.stimuli import StimulusSet, make_deck
from mark1.successors.network import Network
from mark1.sweeps import Sweep, run_sweep

LETTERS = "stimuli: {a: {letters: EX, count: 100, shift: 3}}\n"
DEEP = "letters", "--config", "mlp", "--set", "network.hidden=32x32x32x32x32x32"


def write_scribbles(folder, counts, copies=1):
    random = np.random.default_rng(1)
    for label, count in zip("ab", counts, strict=True):
        Path(folder, label).mkdir(parents=True)
        for number in range(count):
            page = Image.new("L", (64, 64), 255)
            ImageDraw.Draw(page).line(random.integers(6, 58, 10).tolist(), fill=0, width=3)
            for copy in range(copies):
                page.save(Path(folder, label, f"{number}-{copy}.png"))


def write_wiring(path, step):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(f"{n // 4},{n * step % 400},{1 - n % 2 * 2}\n" for n in range(2048)))


def test_passed_is_said_only_when_something_was_checked(mark1):
    Path("s.yaml").write_text(f"{LETTERS}steps: [test: a]")
    said = mark1("run", "s.yaml")
    assert (said.status, "Passed" in said.out) == (0, False)
    assert "about chance" in said.out and "mark1 diagnose" in said.out
    assert "Passed." in mark1("run", "letters").out and "chance" not in mark1("run", "letters").out


def test_copies_of_a_file_stay_on_one_side_of_a_split(mark1):
    write_scribbles("copies", (30, 30), copies=3)
    lesson, exam = (make_deck(StimulusSet(folder="copies", split=part)) for part in ("lesson", "exam"))
    assert (len(lesson), len(exam)) == (132, 48)
    assert not {picture.tobytes() for picture in lesson.light} & {picture.tobytes() for picture in exam.light}
    mark1("new", "s.yaml", "--from", "copies")
    assert mark1("run", "s.yaml", "--json").json["steps"][1]["accuracy"] < 0.75


def test_an_exam_that_was_in_the_lesson_says_so(mark1):
    sets = "stimuli: {a: {digits: [3, 8]}, b: {digits: [3, 8], split: exam}}\n"
    Path("s.yaml").write_text(f"{sets}steps: [train: a, test: b]")
    assert "90 of the 90 were in the lesson" in mark1("run", "s.yaml").out
    assert "were in the lesson" not in mark1("run", "digits").out


@pytest.mark.parametrize("digits", [[8, 3], "all", [3, 5]])
def test_two_cuts_of_one_source_are_refused_however_it_is_written(digits):
    sets = {"a": {"digits": [3, 8], "split": "lesson"}, "b": {"digits": digits, "split": {"part": "exam", "seed": 2}}}
    with pytest.raises(InputError, match="would share pictures"):
        load_plan({"stimuli": sets, "steps": [{"test": "b"}]})


@pytest.mark.parametrize("views", [{"views": 4}, {"views": 10, "shift": 0.7, "rotation": 8}])
def test_early_stopping_holds_out_every_view_of_a_picture(views):
    deck = make_deck(StimulusSet(digits="all", count=100, random_labels=True, **views))
    training = Network(overrides={"stopping.patience": 5}).train(deck, passes=60)
    held = training.frames.held_out.reshape(views["views"], 100)
    assert (held == held[0]).all() and training.passes < 20


def test_a_small_class_that_fails_is_shown_and_diagnosed(mark1):
    write_scribbles("lopsided", (96, 4))
    mark1("new", "s.yaml", "--from", "lopsided")
    assert "few right of 'b' (0 of 1)" in mark1("run", "s.yaml").out
    assert "a class with too few examples" in [
        each["cause"] for each in mark1("diagnose", "s.yaml", "--json").json["findings"]
    ]


def test_the_binary_code_is_blamed_with_a_remedy_that_works(mark1):
    sets = "stimuli: {a: {digits: all, split: lesson}, b: {digits: all, split: exam}}\n"
    Path("s.yaml").write_text(sets + "steps: [train: {stimuli: a, passes: 10}, test: b]")
    weak = mark1("run", "s.yaml", "--json").json
    [remark] = [each for each in weak["remarks"] if "binary code" in each["text"]]
    cured = mark1("run", "s.yaml", "--json", *(f"--set={each}" for each in remark["sets"])).json
    assert cured["steps"][1]["accuracy"] > 0.85 > 0.7 > weak["steps"][1]["accuracy"] and not cured["remarks"]
    assert "binary code" not in mark1("run", "s.yaml", "--set", "motors.speed_v_s=0").out


@pytest.mark.parametrize("rate, diverged", [(1, False), (2, True), (1000, True), (1000000, True)])
def test_a_rate_that_is_too_high_is_named(mark1, rate, diverged):
    """At a rate of 1 the loss only stays at chance, and the diagnosis still finds the cause."""
    assert ("diverged" in mark1("run", *DEEP, "--set", f"descent.rate={rate}").out) == diverged
    diagnosis = mark1("diagnose", *DEEP, "--set", f"descent.rate={rate}", "--json").json
    assert diagnosis["findings"][0]["cause"] == "a learning rate that is too high"
    assert diagnosis["findings"][0]["after"]["lesson"] > 0.9


@pytest.mark.parametrize("rate, diverged", [(0, False), (0.02, False), (1000, True)])
def test_the_window_mentions_divergence(rate, diverged):
    result = Run(load_plan("letters", "mlp", overrides={"descent.rate": rate})).finish().results[0]
    assert ("diverged" in narration.of_step(Step.of(), result)) == diverged


@pytest.mark.parametrize(
    "steps, words, cause",
    [
        ("[load: m.npz, train: a, test: a]", "sweep --seeds 20 --out d", "--seeds would change nothing"),
        ("[load: m.npz, test: a]", "run --seed 2", "--seed would change nothing"),
        ("[set: {motors.jitter: 0}, test: a]", "sweep --vary motors.jitter=0,1 --out d", "would undo --vary"),
        ("[set: {motors: {jitter: 0}}, test: a]", "run --set machine.motors.jitter=1", "would undo --set"),
    ],
)
def test_an_option_that_the_steps_would_cancel_is_refused(mark1, steps, words, cause):
    Machine(classes=[3, 8]).save("m.npz")
    Path("s.yaml").write_text(f"stimuli: {{a: {{digits: [3, 8]}}}}\nsteps: {steps}")
    said = mark1(*words.split(), "s.yaml")
    assert (said.status, cause in said.err) == (2, True)


def test_the_remedy_for_a_cancelled_option_takes_effect(mark1):
    Path("s.yaml").write_text(f"{LETTERS}steps: [set: {{motors.backlash_v: 0.1}}, train: a, test: a]")
    words = "--vary", "steps.0.set.motors.backlash_v=0,50", "--seeds", 1, "--jobs", 1, "--out", "d", "--json"
    free, stuck = mark1("sweep", "s.yaml", *words).json
    assert free["accuracy"] > 0.7 > stuck["accuracy"]


def test_every_input_file_counts_in_a_sweep_and_travels_with_it(mark1):
    write_scribbles("sub/cards", (1, 1))
    write_wiring("sub/w.csv", 37)
    steps = "[set: {plugboard.wiring: list, plugboard.file: w.csv}, show: {card: {folder: cards}}, train: a, test: a]"
    Path("sub/s.yaml").write_text(f"{LETTERS}steps: {steps}")

    def sweep():
        return Sweep(load_plan("sub/s.yaml"), {}, 1)

    digests = [sweep().key_of(0), sweep().key_of(0)]
    write_wiring("sub/w.csv", 41)
    digests.append(sweep().key_of(0))
    shutil.copy("sub/cards/b/0-0.png", "sub/cards/a/0-0.png")
    last, fingerprint = sweep(), Run(load_plan("sub/s.yaml")).finish().learner.fingerprint
    assert digests[0] == digests[1] and len({*digests, last.key_of(0)}) == 3
    shutil.rmtree("sub")
    assert run_sweep(last, jobs=1)[0]["fingerprint"] == fingerprint


def test_a_networks_fingerprint_does_not_depend_on_the_jobs(tmp_path):
    words = (
        "sweep letters --config mlp --set network.hidden=1024x512 --set descent.batch=32 --set steps.0.train.passes=1"
    )
    threaded = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    for jobs in "12":
        command = [sys.executable, "-m", "mark1", *words.split(), "--seeds", "2", "--jobs", jobs, "--out", jobs]
        subprocess.run(command, cwd=tmp_path, env=threaded, check=True, capture_output=True)
    assert (tmp_path / "1/results.csv").read_text() == (tmp_path / "2/results.csv").read_text()


def test_the_settings_page_and_a_sweep_say_what_the_user_will_get(mark1):
    [mlp] = [line for line in reference_page().splitlines() if line.startswith("| `mlp` |")]
    assert "`descent.batch=8`" in mlp and "`descent.momentum=0.9`" in mlp
    assert "sum of four uniform numbers" in reference_page()
    said = mark1("sweep", "letters", "--vary", "potentiometers.range_v=0,1", "--seeds", 1, "--jobs", 1, "--out", "d")
    sentence = "potentiometers.range_v=0 means no end stops."
    assert sentence in said.out and sentence in Path("d/report.html").read_text("utf-8")


def test_a_path_is_relative_to_where_it_was_written(mark1, monkeypatch):
    monkeypatch.setenv("HOME", str(Path("home").absolute()))
    monkeypatch.setenv("USERPROFILE", str(Path("home").absolute()))
    Path("sub").mkdir()
    Path("sub/s.yaml").write_text("stimuli: {a: {csv: a.csv}}\nsteps: [set: {plugboard: {file: w.csv}}, test: a]")
    plan = load_plan("sub/s.yaml")
    assert plan.scenario.stimuli["a"].csv == Path("sub/a.csv").absolute()
    assert plan.scenario.steps[0].action.settings["plugboard"]["file"] == Path("sub/w.csv").absolute()
    assert (
        load_plan("sub/s.yaml", overrides={"stimuli.a.csv": "b.csv"}).scenario.stimuli["a"].csv
        == Path("b.csv").absolute()
    )
    for given, expected in ("w.csv", "w.csv"), ("~/w.csv", "home/w.csv"):
        config = load_plan("letters", overrides={"plugboard.wiring": "list", "plugboard.file": given}).config
        assert config.plugboard.file == Path(expected).absolute()


@pytest.mark.parametrize(
    "text, cause",
    [
        (
            "title: A\nstimuli:\n  a: {letters: EX}\n  my set v1.0: {dots: 1, shapes: square}\nsteps: [test: a]",
            "s.yaml:4",
        ),
        ("title: A\nstimuli:\n  a: {letters: EX}\n  my set v1.0:\n    folder: gone\nsteps: [test: a]", "s.yaml:4"),
        ("title: Hall 3\nplaylist: [leters]", "s.yaml:[12]: (title: unknown key|playlist.0: no bundled)"),
        ('stimuli: {a: {folder: "C:\\Users\\me"}}', "s.yaml:1: .*write the path with /"),
        ('stimuli: {a: {folder: "C:\\new\\test"}}\nsteps: [test: a]', "s.yaml:1: .*write the path with /"),
    ],
)
@pytest.mark.parametrize("with_libyaml", [True, False])
def test_a_slip_gets_its_own_line_and_cause(mark1, monkeypatch, text, cause, with_libyaml):
    if not with_libyaml:
        monkeypatch.setattr(yaml_text, "_LOADER", yaml_text.yaml.BaseLoader)
    Path("s.yaml").write_text(text)
    assert re.search(cause, mark1("check", "s.yaml").err)


@pytest.mark.parametrize(("rare_found", "is_luck"), [(10, False), (3, True)])
def test_finding_a_rare_class_is_not_called_luck(rare_found, is_luck):
    run = Run(load_plan("letters")).finish()
    expected = np.repeat([0, 1], [240, 10])
    answers = np.repeat([1, 0, 1, 0], [rare_found - 3, 243 - rare_found, rare_found, 10 - rare_found])
    run.results[-1] = replace(run.tests[-1], expected=expected, answers=answers, expectations=[])
    assert any("97.2% on exam could be luck" in remark.text for remark in remarks_on(run)) == is_luck
