"""Slips on the command line that could cost a file, or pass unnoticed."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from mark1 import InputError, Machine
from mark1.cli import app
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.replays.trials import Trials
from mark1.settings.bundled import bundled
from mark1.settings.model import setting_at

CARDS = "stimuli: {a: {letters: EX, count: 8}}\n"
SWEEP = "sweep letters --seeds 1 --jobs 1"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mark1(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(line, cause):
    before = everything()
    with pytest.raises(InputError, match=cause):
        mark1(line)
    assert everything() == before


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("run letters", "report.html"),
        ("run letters", "machine.npz"),
        ("replay 1958-press 1958-damage --seeds 1", "index.html"),
        (SWEEP, "results.csv"),
    ],
)
def test_a_user_s_own_file_is_not_replaced(line, name):
    Path(name).write_text("mine")
    assert_refused(f"{line} --out .", f"{name}: this would be replaced")


def test_a_run_replaces_its_own_results_but_not_a_sweep_s():
    for seed in 1, 2:
        mark1(f"run letters --seed {seed} --out run")
    assert Machine.load("run/machine.npz").seed == 2
    mark1(f"{SWEEP} --out sweep")
    assert_refused("run letters --out sweep", "not from an earlier run")


def test_a_run_does_not_replace_or_spoil_what_it_reads():
    Path("first.yaml").write_text(f"{CARDS}steps: [train: a, save: kept]")
    mark1("run first.yaml --out .")
    assert_refused("run resolved.yaml --out .", "the scenario reads this file")
    Path("second.yaml").write_text("steps: [load: kept.npz, reset, save: kept]")
    assert_refused("run second.yaml --out .", "the scenario reads this file")


def test_results_do_not_go_among_the_pictures():
    from PIL import Image, ImageDraw

    for name in "ab":
        Path("pictures", name).mkdir(parents=True)
        ImageDraw.Draw(page := Image.new("L", (40, 40))).text((12, 12), name, 255)
        page.save(f"pictures/{name}/1.png")
    Path("mine.yaml").write_text("stimuli: {a: {folder: pictures}}\nsteps: [train: a]")
    assert_refused("run mine.yaml --out pictures/results", "which the scenario reads")


def test_an_empty_out_is_not_the_current_folder():
    assert (mark1("run letters --out=").exit_code, everything()) == (2, {})


def test_a_replay_s_name_cannot_lead_out_of_the_folder():
    Path("...yaml").write_bytes(bundled("scenarios")["1958-press"].read_bytes())
    mark1("replay ./...yaml 1958-damage --seeds 1 --out within/out")
    assert [path.name for path in Path("within").iterdir()] == ["out"]


def test_a_whole_machine_does_not_wipe_out_an_earlier_setting():
    config = load_plan("letters", overrides={"association.units": 100, "machine": "worn"}).config
    assert (config.association.units, config.motors.jitter) == (100, 0.2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run letters --set stimuli.leson.letters=AB", "did you mean 'lesson'"),
        ("run letters --set steps.1.test.expect.undecided=", "give `min`, `max` or both"),
        ("run letters --set stimuli.lesson.letters=Z-A", "not a range"),
        (f"{SWEEP} --out d --set seed=9", "seeds 1 to N"),
        (f"{SWEEP} --out d --set motors.jitter=0 --vary motors.jitter=0,1", "varied too"),
        (f"{SWEEP} --out d --vary machine.motors.jitter=0,1 --vary motors.jitter=0,1", "varied twice"),
    ],
)
def test_an_override_that_would_do_nothing_is_refused(line, cause):
    assert_refused(line, cause)


@pytest.mark.parametrize(("letters", "count"), [("A-Z", 26), ("all", 26), ("a-c, 0-9", 13), ("A to F", 6), ("LA", 2)])
def test_ranges_of_letters(letters, count):
    plan = load_plan({"stimuli": {"a": {"letters": letters}}, "steps": [{"test": "a"}]})
    assert len(Run(plan).learner.classes) == count


def test_ctrl_c_in_a_test_keeps_the_training_before_it(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("mark1.experiments.steps.Test.do", interrupt)
    assert mark1("run letters --out out").exit_code == 130
    assert [step["kind"] for step in json.loads(Path("out/interrupted/results.json").read_text())["steps"]] == ["train"]


def test_check_tells_the_kinds_of_file_apart():
    Path("hall.yaml").write_text("playlist: [letters]\nidle_s: 90\n")
    Path("slip.yaml").write_text("title: A\nstimulus: {}\nstep: []\n")
    shown = mark1("check hall.yaml worn slip.yaml").output
    assert all(words in shown for words in ("valid exhibit", "valid config", "did you mean 'stimuli'"))


def test_a_ramp_cannot_both_rise_and_fall():
    assert_refused("device --out fitted --up ramp.csv --down ramp.csv", "both --up and --down")


def test_replacing_the_results_of_another_scenario_is_said():
    for name in "first", "second":
        Path(f"{name}.yaml").write_text(f"title: The same\n{CARDS}steps: [train: a]")
    for _ in range(2):
        assert "replaces" not in mark1("run first.yaml --out out").stderr
    said = mark1("run second.yaml --out out").stderr
    assert "This run replaces the machine and results that the scenario 'The same' (first) left in out" in said


def test_a_scenario_of_the_same_name_is_another_if_its_title_differs():
    for each, its_title in ("A/mine.yaml", "Mine"), ("B/mine.yaml", "Another"):
        Path(each).parent.mkdir(exist_ok=True)
        Path(each).write_text(f"title: {its_title}\n{CARDS}steps: [train: a]")
        said = mark1(f"run {each} --out same").stderr
    assert "replaces the machine and results that the scenario 'Mine'" in said
    assert "replaces" not in mark1("run B/mine.yaml --out same").stderr


@pytest.mark.parametrize(
    ("name", "source"), [("a.CSV", "a.CSV"), ("a.csv.gz", "a.csv.gz"), ("a.npz", "a.npz"), ("a.png", "FOLDER")]
)
def test_a_new_scenario_cannot_have_the_name_of_a_data_file(name, source):
    assert_refused(f"new {name}", f"should end in .yaml.*`mark1 new mine.yaml --from {source}`")


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("letters --set learning_rate=1", "did you mean 'trainer.rate'"),
        ("lesson-03-xor --set learning_rate=1", "did you mean 'descent.rate'"),
        ("lesson-03-xor --set descent.learning_rate=1", "did you mean 'rate'"),
        ("letters --set photocells.dead=1%", "write a share as a decimal, here 0.01$"),
    ],
)
def test_a_common_slip_gets_a_hint(words, hint):
    assert_refused(f"run {words}", hint)


@pytest.mark.parametrize(
    ("lesson", "key", "variant"),
    [("lesson-02-rule-and-descent", "descent.rate", "descent"), ("lesson-03-xor", "association.units", "a_units")],
)
def test_a_setting_of_another_machine_is_sent_to_its_step_and_its_variant(lesson, key, variant):
    in_step = f"steps.3.machine.{key}"
    in_variant = f"story.variants.{variant}.set.{key}"
    assert_refused(f"run {lesson} --set {key}=8", f"own `machine`.* {in_step};.* {in_variant}$")
    plan = load_plan(lesson, overrides={in_step: 8, in_variant: 8})
    assert setting_at(plan.scenario.steps[3].action.settings, key) == 8
    assert setting_at(Trials(plan).variants[variant].plans[0].config, key) == 8


@pytest.mark.parametrize(
    ("scenario", "advice"),
    [
        ("letters", "sweep letters --seeds 3 --out letters-sweep"),
        ("lesson-03-xor", "run lesson-03-xor --set story.seeds=3"),
        ("1958-press", "replay 1958-press --seeds 3"),
        (
            "letters --config ideal --set trainer.rate=2 --out o",
            "sweep letters --seeds 3 --config ideal --set trainer.rate=2 --out o",
        ),
        (
            "lesson-03-xor --seed 4 --set descent.rate=1 --out o",
            "run lesson-03-xor --seed 4 --set descent.rate=1 --set story.seeds=3 --out o",
        ),
        ("1958-press --config ideal --json", "replay 1958-press --seeds 3 --set machine=ideal --json"),
    ],
)
def test_the_advice_on_several_seeds_suits_the_scenario(scenario, advice):
    assert_refused(f"run {scenario} --seeds 3", f"as in `mark1 {advice}`")


@pytest.mark.parametrize("seeds", ["1-3", "1,2", "0"])
def test_the_advice_on_several_seeds_has_a_count(seeds):
    assert_refused(f"run lesson-03-xor --seeds {seeds}", "say how many, as in .* story.seeds=10`")


def test_a_claim_that_cannot_be_judged_may_not_suit_the_options():
    assert_refused("run lesson-01-half-plane --config textbook --set story.seeds=2", "may not suit your options")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("new mine.yaml --from pictures.zip", "unpack it"),
        ("classify picture.png machine.npz", "the machine comes first, as in `mark1 classify machine.npz picture.png`"),
        ("classify a.png b.png m.npz", "`mark1 classify m.npz a.png b.png`"),
        ("run cell", "did you mean 'cell.yaml'"),
        ("run digits --config cell.yaml", "use `--set device=cell.yaml`"),
        ("run digits --set device=ramps.csv", "`mark1 device` fits"),
    ],
)
def test_a_file_in_the_wrong_place_is_told_the_right_one(line, advice):
    Path("cell.yaml").write_text("title: A cell\non_off: 9\nup: {states: 50}")
    for name in "pictures.zip", "picture.png", "machine.npz", "ramps.csv":
        Path(name).write_text("1,2")
    assert_refused(line, advice)


def test_advice_on_a_table_suits_the_command_and_the_cell(caplog):
    rows = [f"{1900 + n},{n * 37 % 50}.5,{('male', 'female')[n % 2]},{'ab'[n % 3 > 0]}" for n in range(120)]
    table = "\n".join(["year,rain,sex,label", *rows])
    Path("good.csv").write_text(table)
    Path("typo.csv").write_text(table.replace("1901,37.5", "1901,13.2O"))
    assert_refused("new mine.yaml --from typo.csv", "'13.2O', which is not a number$")
    assert_refused("new mine.yaml --from good.csv --columns sex,rain", "give each word its own column of 0 and 1")
    mark1("new mine.yaml --from good.csv")
    assert "To use it, give --columns." in caplog.text
    assert "`columns`" not in caplog.text


@pytest.mark.parametrize("margin_v", [0, 50])
def test_a_report_says_why_there_are_more_corrections_than_mistakes(margin_v):
    mark1(f"run letters --set trainer.margin_v={margin_v} --out out")
    assert ("within the margin is corrected too" in Path("out/report.html").read_text("utf-8")) == bool(margin_v)


def test_a_key_of_a_step_is_told_its_path():
    Path("s.yaml").write_text(CARDS + "steps: [test: a, train: a]")
    assert_refused("run s.yaml --set passes=3", "for step 1, use the key steps.1.train.passes")
    assert "3 passes done" in mark1("run s.yaml --set steps.1.train.passes=3").output


@pytest.mark.parametrize("title", ["Hall 3", "{en: Hall 3}"])
def test_a_file_with_only_a_title_is_checked_as_an_exhibit(title):
    Path("hall.yaml").write_text(f"title: {title}\n")
    assert "valid exhibit" in mark1("check hall.yaml").output


def test_a_bare_expectation_and_another_learners_rate_get_advice():
    with pytest.raises(InputError, match=r"as in `\{min: 0\.9\}`"):
        mark1("run letters --set steps.1.test.expect.accuracy=1")
    with pytest.raises(InputError, match=r"did you mean 'trainer\.rate'"):
        mark1("run letters --set descent.rate=0.5")


def test_the_updates_of_gradient_descent_are_not_given_as_mistakes():
    said = mark1("run letters --config mlp --set descent.batch=1 --set steps.0.train.passes=2").stdout
    assert "errors, an update after every presentation" in said and "corrections" not in said
