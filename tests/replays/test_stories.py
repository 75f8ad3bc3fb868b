import gzip
import re
import struct
from statistics import mean, median, stdev

import numpy as np
import pytest

from mark1 import InputError
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.replays.claims import StoryResult
from mark1.replays.trials import Trials
from mark1.settings.yaml_text import parse_yaml

SCENARIO = """\
machine: {base: ideal, association: {units: 32}}
stimuli:
  lesson: {letters: EX, count: 20, shift: 2}
  exam: {letters: EX, count: 50, shift: 2}
steps:
  - train: {stimuli: lesson, passes: 3}
  - test: lesson
  - test: exam
"""
STORY = """\
story:
  date: 1960-06-23
  seeds: 4
  sources: {book: {cite: A book, status: second-hand}}
  variants:
    stuck: {set: {potentiometers.stuck: 1}}
    sizes: {over: {association.units: [2, 32, 256]}}
    shapes: {like: sizes, stimuli: {lesson: {shapes: [square, circle]}, exam: {shapes: [square, circle], count: 6}}}
    patient: {steps: [train: {stimuli: lesson, passes: 500, until_no_errors: true}]}
    slow: {long: true}
  claims:
"""


def plan_with(*claims, story=STORY):
    return load_plan(parse_yaml(SCENARIO + story + "".join(f"    - {{says: It, {c}}}\n" for c in claims), "s.yaml"))


def findings(*claims, **options):
    return StoryResult(Trials(plan_with(*claims), **options).check().run()).every


def plain_runs(**overrides):
    return [Run(load_plan(parse_yaml(SCENARIO, "s"), None, seed, overrides)).finish() for seed in (1, 2, 3, 4)]


@pytest.fixture(scope="module")
def scores():
    return [run.results[2].summary["accuracy"] for run in plain_runs()]


def test_a_finding_is_the_mean_and_spread_of_ordinary_runs(scores):
    found, middle = findings("above: 0", "above: 0, average: median")
    assert (found.measured, found.spread, found.seeds) == pytest.approx((mean(scores), stdev(scores), 4))
    assert middle.measured == median(scores) != found.measured


def test_each_point_of_a_series_is_an_ordinary_run_too():
    found = findings("variant: sizes, step: lesson, measure: corrections, at: [256, first], above: 0")
    for each, units in zip(found, (256, 2), strict=True):
        runs = plain_runs(**{"association.units": units})
        assert (each.at, each.measured) == (units, mean(run.results[0].summary["corrections"] for run in runs))


def test_verdicts_turn_at_the_edge_of_each_rule(scores):
    m, low = mean(scores), min(scores)
    cited = "source: book, published:"
    cases = {
        f"{cited} {m + 0.03}, tolerance: 0.03": "reproduced",
        f"{cited} {m + 0.031}, tolerance: 0.03": "differs",
        f"{cited} {m - 0.031}, tolerance: 0.03": "differs",
        f"{cited} {m / 0.76}, relative_tolerance: 0.25": "reproduced",
        f"{cited} {m / 0.74}, relative_tolerance: 0.25": "differs",
        f"{cited} 0.1, tolerance: 0, published_as: at_least": "reproduced",
        f"{cited} 0.1, tolerance: 0, published_as: at_most": "differs",
        f"{cited} {m}, tolerance: 0.001, every_seed: true": "differs",
        f"at_least: {m}, at_most: {m}": "qualitative",
        f"above: {m}": "differs",
        f"below: {m}": "differs",
        f"above: stuck, by: {m - 0.01}": "qualitative",
        f"above: stuck, by: {m + 0.01}": "differs",
        f"variant: stuck, below: main, by: {m + 0.01}": "differs",
        "above: stuck, below: stuck": "differs",
        f"above: {low}": "qualitative",
        f"above: {low}, every_seed: true": "differs",
        "near: {variant: sizes, at: 32}, tolerance: 0, every_seed: true": "qualitative",
        "near: stuck, tolerance: 0.1": "differs",
        f"meets: {{max: {low}}}, near: {scores.count(low) / 4}, tolerance: 0": "qualitative",
        "measure: Curve.Errors, at: Last, below: {at: first}": "qualitative",
        "variant: shapes, measure: count, at: 2, near: 6, tolerance: 0": "qualitative",
        "variant: slow, above: 0": "skipped",
        "above: slow": "skipped",
    }
    assert {claim: each.verdict for claim, each in zip(cases, findings(*cases), strict=True)} == cases


def test_a_claim_that_differs_gives_its_reason_and_one_that_holds_does_not():
    failed, held = findings("above: 1, if_differs: Because.", "above: 0, if_differs: Because.")
    assert (failed.reason, held.reason) == ("Because.", "")


def test_places_are_named_by_a_plot_of_the_same_series_or_else_by_their_key():
    claims = "variant: sizes, above: 0", "variant: shapes, above: 0", "measure: thirds, above: 0"
    plots = "  plots: [{title: A, x: A-units, lines: [sizes]}, {title: B, x: sweeps, measure: curve.errors}]\n"
    story = plan_with(*claims, story=STORY.replace("  claims:", plots + "  claims:")).scenario.story
    assert list(map(story.axis, story.claims)) == ["A-units", "association.units", "place"]


def test_a_claim_about_a_series_is_counted_once_by_its_worst_point():
    told = StoryResult(Trials(plan_with("variant: sizes, above: 0.7", "variant: sizes, at_least: 0")).run())
    assert {finding.verdict for finding in told.findings[0]} == {"qualitative", "differs"}
    assert told.tally == {"qualitative": 1, "differs": 1}


def test_long_variants_run_when_asked():
    assert findings("variant: slow, above: 0", long=True)[0].verdict == "qualitative"


def test_a_curve_that_ends_early_stays_at_its_last_value():
    trials = Trials(plan_with("variant: patient, measure: curve.accuracy, at: last, at_least: 1")).run()
    curves = trials.samples(trials.story.claims[0].model_copy(update={"at": None})).values
    ends = [list(curve).index(1) for curve in curves]
    assert len(set(ends)) > 1
    assert all((curve[end:] == 1).all() for curve, end in zip(curves, ends, strict=True))


def test_sorting_and_the_worst_class_agree_with_the_answers():
    sorting, worst = findings("measure: sorting, above: 0", "measure: worst_class, above: 0")
    pairs = [(run.learner.predict(run.deck("exam").light), run.deck("exam").labels) for run in plain_runs()]
    swapped = [np.mean(said == np.where(shown == "E", "X", "E")) for said, shown in pairs]
    assert sorting.measured == pytest.approx(np.maximum([np.mean(a == b) for a, b in pairs], swapped).mean())
    assert worst.measured == pytest.approx(mean(min(np.mean(a[b == k] == k) for k in "EX") for a, b in pairs))


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("variant: size, above: 0", "did you mean 'sizes'"),
        ("above: stock", "did you mean 'stuck'"),
        ("measure: acuracy, above: 0", "did you mean 'accuracy'"),
        ("variant: patient, measure: sorting, above: 0", "needs a `test` step"),
        ("step: 7, above: 0", "no step has"),
        ("variant: sizes, at: 3, above: 0", "no point at 3; it has 2, 32, 256"),
        ("at: 3, above: 0", "a single number"),
        ("above: sizes", "choose a point with `at`"),
        ("variant: sizes, measure: curve.errors, above: 0", "measure a single number"),
        ("variant: sizes, source: book, published: 1, tolerance: 0", "choose among them with `at`"),
        ("published: 1, tolerance: 0", "needs its `source`"),
        ("source: book, published: 1", "give either `tolerance`"),
        ("source: book, published: 85, tolerance: 5", "for 90% write 0.9"),
        ("source: book, published: 0.9, tolerance: 5", "tolerance: a share"),
        ("above: 90", "for 90% write 0.9"),
        ("above: 90%", "for 90% write 0.9"),
        ("source: book, published: {1: 85%}, tolerance: 0", "for 90% write 0.9"),
        ("at: end, above: 0", "numbers, `first` or `last`"),
        ("source: boook, above: 0", "did you mean 'book'"),
        ("source: book", "give either `published`"),
        ("above: 0, tolerance: 1", "a tolerance goes with"),
    ],
)
def test_a_faulty_claim_is_named_by_its_line(claim, cause):
    with pytest.raises(InputError, match=rf"^s\.yaml:20: story\.claims\.0.*{re.escape(cause)}"):
        findings(claim)


@pytest.mark.parametrize(
    ("variant", "cause"),
    [
        ("{set: {association.unit: 3}}", "did you mean 'units'"),
        ("{over: {association.units: [4, 0]}}", "greater than or equal to 1"),
        ("{over: {association.units: [4, 8], motors.jitter: [0]}}", "has 1 values, and the series 2"),
        ("{over: {trainer.system: [alpha, beta]}}", "give each a place under `x`"),
        ("{set: {association.units: 8}, over: {association.units: [4, 8]}}", "this would be lost"),
        ("{set: {motors.jitter: 0}, over: {machine: [ideal, worn]}, x: [1, 2]}", "sets machine afterwards"),
        ("{like: v}", "no earlier variant"),
        ("{stimuli: {exam: {letter: EX}}}", "did you mean 'letters'"),
        ("{steps: [test: nothing]}", "no set of stimuli"),
        ("{seeds: 99999999}", "less than or equal to"),
    ],
)
def test_a_faulty_variant_is_named_by_its_line(variant, cause):
    story = f"story:\n  variants:\n    v: {variant}\n  claims:\n"
    with pytest.raises(InputError, match=rf"^s\.yaml:11: .*{re.escape(cause)}"):
        Trials(plan_with("variant: v, above: 0", story=story)).check()


def write_idx(path, array):
    content = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.astype(np.uint8).tobytes()
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


@pytest.mark.parametrize("name", ["{}-{}-ubyte.gz", "{}.{}-ubyte", "raw/{}_{}_UBYTE", "{0}-{1}-ubyte/{0}-{1}-ubyte"])
def test_mnist_is_found_under_its_common_names_and_skipped_until_it_is_whole(name, tmp_path):
    labels = np.arange(20) % 10
    pictures = 255 * (np.random.default_rng(1).random((10, 28, 28)) < 0.3)[labels]
    claim = {"says": "It", "variant": "mnist", "at_least": 1}
    plan = load_plan("2001-mnist", overrides={"story.claims": [claim], "story.plots": []})
    write_idx(tmp_path / name.format("train-images", "idx3"), pictures)
    write_idx(tmp_path / name.format("train-labels", "idx1"), labels)
    write_idx(tmp_path / name.format("t10k-images", "idx3"), pictures)
    (lacking,) = StoryResult(Trials(plan, tmp_path).run()).every
    assert lacking.verdict == "skipped" and "holds no t10k-labels-idx1-ubyte. Download" in lacking.reason
    write_idx(tmp_path / name.format("t10k-labels", "idx1"), labels)
    assert StoryResult(Trials(plan, tmp_path, seeds=1).run()).every[0].verdict == "qualitative"


@pytest.mark.parametrize("change", ["association.units: 512", "machine.association: {units: 512}"])
def test_a_change_that_an_inherited_series_would_overwrite_is_refused(change):
    story = STORY.replace("    slow:", f"    fixed: {{like: sizes, set: {{{change}}}}}\n    slow:")
    with pytest.raises(InputError, match=r"^s\.yaml:18: .*`over` of the variant `sizes` sets association\.units"):
        Trials(plan_with("variant: fixed, above: 0", story=story))


def test_a_series_may_overwrite_what_its_variant_inherits():
    story = STORY.replace("    slow:", "    some: {like: stuck, over: {potentiometers.stuck: [0, 0.5]}}\n    slow:")
    plans = Trials(plan_with("variant: some, above: 0", story=story)).variants["some"].plans
    assert [plan.config.potentiometers.stuck for plan in plans] == [0, 0.5]


@pytest.mark.parametrize(("measure", "machine"), [("first_clean_pass", "ideal"), ("loss_kept", "delta")])
def test_a_measure_of_training_defaults_to_the_last_training(measure, machine):
    claims = f"measure: {measure}, above: 0", f"measure: {measure}, step: 0, above: 0"
    by_default, by_number = StoryResult(Trials(plan_with(*claims).varied({"machine": machine})).check().run()).every
    assert by_default.measured == by_number.measured > 0


@pytest.mark.parametrize("measure", ["first_clean_pass, step: exam", "loss_kept", "gradients", "intercepts"])
def test_a_measure_that_cannot_be_taken_is_found_before_training(measure):
    with pytest.raises(InputError, match=r"^s\.yaml:20: story\.claims\.0"):
        Trials(plan_with(f"measure: {measure}, above: 0")).check()


def test_a_median_has_no_plus_or_minus():
    [middle] = findings("above: 0, average: median")
    assert re.match(r"[\d.]+% \(median of 4 seeds, standard deviation [\d.]+ points?\)", middle.found)


@pytest.mark.parametrize("measure", ["accuracy", "corrections"])
def test_two_sides_that_round_alike_get_more_digits(measure):
    [plain] = findings(f"measure: {measure}, above: 0")
    near, equal = findings(*(f"measure: {measure}, below: {plain.measured + gap}" for gap in (1e-5, 0)))
    assert near.verdict == "qualitative" and near.wanted.split()[1] != near.found.split()[0]
    assert equal.found == plain.found
