"""A lesson's verdicts under options: which claims each option reaches, and what Python is told."""

import json

import pytest

import mark1
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.replays.trials import Trials
from mark1.replays.unreached_claims import unreached_claims

GATE = {
    "machine": {"base": "textbook", "photocells": {"rows": 1, "columns": 2}},
    "stimuli": {"gate": {"truth_table": "and"}, "other": {"truth_table": "or"}},
    "steps": [{"train": {"stimuli": "gate", "passes": 50}}, {"test": "gate"}],
    "story": {
        "seeds": 2,
        "variants": {"other": {"steps": [{"train": {"stimuli": "other", "passes": 50}}, {"test": "other"}]}},
        "claims": [{"says": "It learns.", "at_least": 1}, {"says": "OR too.", "variant": "other", "at_least": 1}],
    },
}


def unreached(scenario, overrides, config=None):
    trials = Trials(load_plan(scenario, config, None, overrides))
    return unreached_claims(trials, scenario, config, None, overrides)


@pytest.mark.parametrize("other", [{}, {"stimuli.exam.count": 100}, {"story.seeds": 2}, {"seed": 5}, {"title": "A"}])
def test_one_option_does_not_hide_another(other):
    found = unreached("lesson-07-symmetry", {"stimuli.lesson.count": 8} | other)
    assert found == {"--set stimuli.lesson.count": [0, 2, 4, 5, 6]}


def test_a_config_is_judged_apart_from_the_settings():
    assert unreached("lesson-07-symmetry", {"story.seeds": 2}, "delta") == {"--config": [0, 2, 4, 6]}


def test_a_change_to_one_variant_is_not_expected_to_reach_the_others():
    assert unreached(GATE, {"story.variants.other.seeds": 3}) == {}


def test_python_judges_a_lessons_claims():
    assert mark1.run(GATE).passed is True
    with pytest.warns(UserWarning, match="stimuli.gate.truth_table does not reach.*\n  other: OR too"):
        run = mark1.run(GATE, overrides={"stimuli.gate.truth_table": "xor"})
    assert (run.passed, run.expectations_met) == (False, True)
    found = [(claim["verdict"], claim["unreached_by"]) for claim in run.claims]
    assert found == [("differs", ""), ("qualitative", "--set stimuli.gate.truth_table")]
    assert "Not all of the lesson" in run._repr_html_()


def test_a_run_that_is_made_step_by_step_judges_only_its_expectations():
    run = Run(load_plan(GATE, overrides={"stimuli.gate.truth_table": "xor"})).finish()
    assert (run.passed, run.claims) == (True, [])
    assert "claims" not in run._repr_html_()


def test_the_command_names_the_claims_that_one_of_its_options_does_not_reach(mark1, tmp_path):
    (tmp_path / "gate.yaml").write_text(json.dumps(GATE))
    changes = "--set", "stimuli.gate.truth_table=xor", "--set", "story.seeds=3"
    said = mark1("run", tmp_path / "gate.yaml", *changes, "--out", tmp_path / "out")
    assert said.status == 1 and "not all of the lesson's claims hold" in said.out
    assert "--set stimuli.gate.truth_table does not reach" in said.err
    assert "not reached by --set stimuli.gate.truth_table" in (tmp_path / "out/report.html").read_text("utf-8")


def test_a_run_says_when_no_claim_is_about_its_own_steps(mark1, tmp_path):
    for claims, says_so in (GATE["story"]["claims"], False), (GATE["story"]["claims"][1:], True):
        (tmp_path / "gate.yaml").write_text(json.dumps(GATE | {"story": GATE["story"] | {"claims": claims}}))
        assert ("not on those shown above" in mark1("run", tmp_path / "gate.yaml").out) == says_so


def test_an_option_is_named_as_a_possible_cause(mark1):
    said = mark1("replay", "1958-press", "--seeds", "1", "--set", "stimuli.lesson.count=2")
    assert "Your options may be the cause" in said.out
    assert "may not suit your options" in mark1("run", "lesson-01-half-plane", "--config", "delta").err


def test_a_setting_does_not_reach_a_machine_that_a_step_brings_in(mark1, tmp_path):
    steps = [{"train": "e"}, {"test": {"stimuli": "e", "name": "first"}}, {"machine": "worn"}, {"train": "e"}]
    claims = [{"says": "First.", "step": "first", "at_least": 0}, {"says": "Worn.", "at_least": 0}]
    story = {"seeds": 2, "claims": claims}
    scenario = {"stimuli": {"e": {"letters": "EX"}}, "steps": [*steps, {"test": "e"}], "story": story}
    assert unreached(scenario, {"association.units": 8}) == {"--set association.units": [1]}
    (tmp_path / "two.yaml").write_text(json.dumps(scenario))
    said = mark1("run", tmp_path / "two.yaml", "--set", "association.units=8")
    assert "--set did not change the machine of step 2" in said.err


@pytest.mark.parametrize(
    ("machine", "changes"),
    [
        ("textbook", {"association.units": 7, "association.threshold": 5, "association.excitatory": 3}),
        ("mark1", {"plugboard.window": 0.2}),
        ({"base": "mark1", "device": "epiram"}, {"motors.speed_v_s": 2, "motors.delay_s": 0.1, "motors.jitter": 1}),
        ("crossbar", {"motors.spread": 1, "motors.asymmetry": 0.5, "motors.backlash_v": 3}),
    ],
)
def test_a_setting_that_changes_nothing_is_named(machine, changes):
    scenario = {"machine": machine, "stimuli": {"e": {"letters": "EX", "count": 20}}, "steps": [{"train": "e"}]}
    with pytest.warns(UserWarning, match="has no effect on this machine") as caught:
        changed = mark1.run(scenario, overrides=changes)
    assert [str(each.message).split()[1] for each in caught] == list(changes)
    assert changed.learner.fingerprint == mark1.run(scenario).learner.fingerprint


def test_a_curve_that_stops_early_keeps_its_last_value_until_its_planned_end():
    def judged(at):
        steps = [{"train": {"stimuli": "gate", "passes": 500, "until_no_errors": True}}]
        claim = {"says": "It has learned.", "measure": "curve.errors", "at": at, "at_most": 0}
        return mark1.run(GATE | {"steps": steps, "story": {"seeds": 2, "claims": [claim]}})

    assert [(claim["at"], claim["measured"]) for claim in judged(400).claims] == [(400, 0)]
    with pytest.raises(mark1.InputError, match="no point at 600"):
        judged(600)


def test_a_verdict_names_its_step_where_two_fit():
    steps = [{"test": "gate"}, {"train": {"stimuli": "gate", "passes": 50}}, {"test": "gate"}]
    story = {"seeds": 2, "claims": [{"says": "It learns.", "step": "gate", "at_least": 1}]}
    (claim,) = mark1.run(GATE | {"steps": steps, "story": story}).claims
    assert claim["found"] == "100% (2 seeds) at step 2, the last on 'gate'"


def test_a_verdict_counts_the_seeds_that_made_no_clean_pass():
    steps = [{"train": {"stimuli": "gate", "passes": 8}}]
    claim = {"says": "It is slow.", "measure": "first_clean_pass", "above": 100}
    (found,) = mark1.run(GATE | {"steps": steps, "story": {"seeds": 8, "claims": [claim]}}).claims
    alone = {key: GATE[key] for key in ("machine", "stimuli")} | {"steps": steps}
    curves = [mark1.run(alone, seed=seed).trainings[0].curve for seed in range(1, 9)]
    never = sum(all(row["errors"] for row in curve) for curve in curves)
    assert 0 < never < 8 and found["found"] == f"no clean pass in {never} of 8 seeds"


XOR = GATE | {"stimuli": {"gate": {"truth_table": "and"}, "xor": {"truth_table": "xor"}}}


@pytest.mark.parametrize("presentations", [[49], [50], [2, 48], [1, 49], [20_000]])
def test_part_of_a_pass_is_never_a_clean_pass(presentations):
    steps = [{"train": {"stimuli": "xor", "presentations": count}} for count in presentations]
    claim = {"says": "No line parts XOR.", "measure": "first_clean_pass", "above": 1e9, "every_seed": True}
    assert mark1.run(XOR | {"steps": steps, "story": {"seeds": 30, "claims": [claim]}}).passed


@pytest.mark.parametrize(
    "claim",
    [
        {"near": "xor", "relative_tolerance": 0.1},
        {"variant": "xor", "at_most": "twin"},
        {"variant": "xor", "near": "twin", "tolerance": 1},
    ],
)
def test_nothing_is_near_a_clean_pass_that_never_came(claim):
    variants = {"xor": {"steps": [{"train": {"stimuli": "xor", "passes": 50}}]}, "twin": {"like": "xor"}}
    claims = [{"says": "They take as long.", "measure": "first_clean_pass"} | claim]
    assert not mark1.run(XOR | {"story": {"seeds": 2, "variants": variants, "claims": claims}}).passed


def test_a_pass_beyond_the_training_is_refused_before_it_runs():
    claims = [{"says": "Late.", "measure": "curve.errors", "at": 1000, "at_most": 0}]
    with pytest.raises(mark1.InputError, match="the training ends at 50 passes"):
        Trials(load_plan(GATE | {"story": {"claims": claims}})).check()


def test_a_value_that_the_file_has_already_misses_no_claim():
    assert unreached(GATE, {"steps.0.train.passes": 50}) == {}


def test_a_claim_on_every_seed_counts_the_seeds_that_fail():
    claim = {"says": "It is quick.", "measure": "first_clean_pass", "at_most": 8, "every_seed": True}
    (found,) = mark1.run(GATE | {"story": {"seeds": 8, "claims": [claim]}}).claims
    alone = {key: GATE[key] for key in ("machine", "stimuli", "steps")}
    curves = [mark1.run(alone, seed=seed).trainings[0].curve[:8] for seed in range(1, 9)]
    slow = sum(all(row["errors"] for row in curve) for curve in curves)
    assert found["found"].endswith(f"(8 seeds), and it fails on {slow} of them")


def test_a_diverged_loss_does_not_level_off_and_the_verdict_says_so():
    machine = {"base": "delta", "photocells": {"rows": 1, "columns": 2}, "network.output": "linear", "descent.batch": 0}
    claim = {"says": "It levels off.", "variant": "rates", "measure": "loss_kept", "near": 1, "tolerance": 0.01}
    story = {"seeds": 2, "variants": {"rates": {"over": {"descent.rate": [0.5, 5]}}}, "claims": [claim]}
    steps = [{"train": {"stimuli": "gate", "passes": 200}}]
    slow, fast = mark1.run(GATE | {"machine": machine, "steps": steps, "story": story}).claims
    assert (slow["verdict"], fast["verdict"]) == ("qualitative", "differs")
    assert "diverged" not in slow["found"] and "training diverged on 2 seeds of `rates`" in fast["found"]
