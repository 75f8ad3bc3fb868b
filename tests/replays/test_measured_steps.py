"""What a story measures when its steps change the machine."""

import pytest

from mark1 import InputError, run
from mark1.experiments.scenario import load_plan
from mark1.replays.trials import Trials
from mark1.reports.story_plots import plots_of


def trials_with(*later_steps):
    steps = [{"train": "lesson"}, {"test": {"stimuli": "lesson", "name": "before"}}, *later_steps]
    steps.append({"test": {"stimuli": "lesson", "name": "after"}})
    story = {
        "seeds": 2,
        "claims": [
            {"says": "Some fire.", "measure": "pa", "step": step, "at_least": 0} for step in ("before", "after")
        ],
        "plots": [{"title": "Activity", "measure": "pa", "lines": [{"step": "before"}, {"step": "after"}]}],
    }
    scenario = {"stimuli": {"lesson": {"letters": "EX", "count": 20}}, "steps": steps, "story": story}
    return Trials(load_plan(scenario)).run()


def test_a_measure_sees_the_machine_as_its_step_left_it():
    whole = trials_with()
    damaged = trials_with({"damage": {"part": "units", "share": 1}})
    before, after = (damaged.samples(claim).values for claim in damaged.story.claims)
    assert (before == whole.samples(whole.story.claims[0]).values).all()
    assert before.all() and not after.any()


def test_lines_of_one_variant_are_named_by_their_steps():
    ((_, drawing),) = plots_of(trials_with())
    assert ">before<" in drawing and ">after<" in drawing


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ({"at_least": "few", "every_seed": True}, "`few` has only 2"),
        ({"meets": {"max": 60}, "at_least": 1}, "a share is from 0 to 1"),
        ({"variant": "sizes", "below": "others"}, "no point at 8"),
    ],
)
def test_a_comparison_that_cannot_be_made_is_refused_before_training(claim, cause):
    variants = {
        "few": {"seeds": 2},
        "sizes": {"over": {"association.units": [8, 32]}},
        "others": {"over": {"association.units": [16, 32]}},
    }
    story = {"seeds": 5, "variants": variants, "claims": [{"says": "So.", **claim}]}
    scenario = {"stimuli": {"lesson": {"letters": "EX"}}, "steps": [{"train": "lesson"}, {"test": "lesson"}]}
    with pytest.raises(InputError, match=cause):
        Trials(load_plan(scenario | {"story": story})).check()


def xor_story(claim, **settings):
    machine = {"base": "textbook", "photocells": {"rows": 1, "columns": 2}, **settings}
    steps = [{"train": {"stimuli": "xor", "passes": 40}}]
    story = {"seeds": 2, "claims": [{"says": "So.", **claim}]}
    return {"machine": machine, "stimuli": {"xor": {"truth_table": "xor"}}, "steps": steps, "story": story}


def test_a_clean_pass_that_never_came_is_not_within_any_limit():
    (claim,) = run(xor_story({"measure": "first_clean_pass", "at_most": 50})).claims
    assert (claim["verdict"], claim["found"]) == ("differs", "no clean pass in 2 of 2 seeds")


@pytest.mark.parametrize("settings", [{"potentiometers.start_v": 5}, {"trainer.margin_v": 1}])
def test_novikoffs_bound_is_refused_where_it_does_not_apply(settings):
    with pytest.raises(InputError, match="start at zero"):
        run(xor_story({"measure": "novikoff_bound", "above": 0}, **settings))


def two_tests(claim):
    tests = [{"test": {"stimuli": "gate", "name": name}} for name in ("before", "after")]
    steps = [{"train": {"stimuli": "gate", "passes": 40}}, *tests]
    story = {"seeds": 2, "variants": {"short": {"steps": steps[:2]}}, "claims": [{"says": "So.", **claim}]}
    return xor_story({}) | {"stimuli": {"gate": {"truth_table": "or"}}, "steps": steps, "story": story}


@pytest.mark.parametrize(
    "claim",
    [
        {"at_least": "main"},
        {"variant": "short", "at_least": "short"},
        {"at_least": {"step": "after"}},
        {"step": "before", "at_least": {"step": 1}},
    ],
)
def test_a_comparison_with_itself_is_refused(claim):
    with pytest.raises(InputError, match=r"claims\.0\.at_least: this compares a measurement with itself"):
        Trials(load_plan(two_tests(claim))).check()


@pytest.mark.parametrize(
    ("claim", "wanted", "found"),
    [
        ({"at_least": 1}, "", " at step 2, the last test step"),
        ({"step": "after", "at_least": 1}, "", ""),
        ({"variant": "short", "at_least": 1}, "", ""),
        ({"step": "after", "at_least": {"step": "before"}}, " (before)", " at step 2 (after)"),
        ({"variant": "short", "at_least": "main"}, " (main, step 2)", " at step 1"),
    ],
)
def test_a_verdict_names_a_step_that_could_be_mistaken(claim, wanted, found):
    (verdict,) = run(two_tests(claim)).claims
    assert (verdict["wanted"], verdict["found"]) == (f"at least 100%{wanted}", f"100% (2 seeds){found}")


def test_a_single_number_among_curves_is_a_bare_line_over_the_varied_key(monkeypatch):
    story = {
        "seeds": 1,
        "variants": {"rates": {"over": {"descent.rate": [0.1, 1]}}},
        "claims": [{"says": "It answers", "at_least": 0}],
        "plots": [{"title": "Rates", "lines": ["rates", "main"]}],
    }
    scenario = {
        "machine": {"base": "delta", "photocells": {"rows": 1, "columns": 2}},
        "stimuli": {"gate": {"truth_table": "and"}},
        "steps": [{"train": "gate"}, {"test": "gate"}],
        "story": story,
    }
    drawn = []
    monkeypatch.setattr("mark1.reports.figure_rendering.svg", drawn.append)
    plots_of(Trials(load_plan(scenario)).run())
    [axes] = drawn
    assert [line.get_marker() for line in axes.lines] == ["o", ""]
    assert axes.get_xlabel() == "descent.rate"
