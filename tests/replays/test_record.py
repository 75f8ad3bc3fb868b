"""The bundled replays, at reduced size, against the record."""

from functools import cache

import pytest

from mark1.experiments.catalogue import catalogue
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.replays.claims import StoryResult
from mark1.replays.trials import Trials
from mark1.settings.bundled import bundled

MARK_ONE = [entry.name for entry in catalogue("replay") if load_plan(entry.name).config.learner == "mark1"]
# The first letter of each claim's verdict on two seeds: reproduced, qualitative, fitted, differs or skipped.
VERDICTS = {
    "1958-press": "q",
    "1958-theory": "rrrrrrrrrrrrrrrrrrrrrrrrrr",
    "1958-memory": "rqqqqqq",
    "1958-square-circle": "dddqqddrrdrd",
    "1958-no-teacher": "qqq",
    "1958-damage": "qqq",
    "1959-figures": "ddrqq",
    "1960-alphabet": "rdddrdddff",
    "1962-theorems": "qqdqq",
    "1969-limits": "qqqqqqqqq",
}


@cache
def told(name, seeds=2, stuck=0):
    return StoryResult(Trials(load_plan(name, overrides={"potentiometers.stuck": stuck}), seeds=seeds).check().run())


def test_replays_are_listed_by_date_and_lessons_in_teaching_order():
    names = [entry.name for entry in catalogue("replay")]
    assert names[:2] == ["1958-press", "1958-theory"] and names[-1] == "2019-neurosim"
    assert [name[:4] for name in names] == sorted(name[:4] for name in names)
    orders = [load_plan(entry.name).scenario.story.order for entry in catalogue("lesson")]
    assert orders == sorted(orders)
    assert sorted(entry.name for entry in catalogue()) == sorted(
        ["potentiometer", *bundled("configs"), *bundled("devices"), *bundled("scenarios")]
    )


@pytest.mark.parametrize("name", MARK_ONE)
def test_a_replay_plays_with_no_outside_data_and_explains_whatever_differs(name):
    plan = load_plan(name)
    assert Run(plan).finish().passed and plan.scenario.description and plan.scenario.steps[0].caption
    assert plan.document.part("machine").get("base", plan.scenario.machine) == (
        "mark1" if plan.scenario.story.ran_on == "the Mark I" else "ideal"
    )
    for claim, findings in zip(plan.scenario.story.claims, told(name).findings, strict=True):
        assert all(
            (each.verdict == "skipped") == (name == "2001-mnist") == (each.measured is None) for each in findings
        )
        assert claim.if_differs or not claim.source or all(each.verdict != "differs" for each in findings)


@pytest.mark.parametrize("name", [name for name in MARK_ONE if name != "2001-mnist"])
def test_no_verdict_changes_unnoticed(name):
    result = told(name)
    verdicts = "".join(result.verdict_of(findings)[0] for findings in result.findings)
    assert verdicts == VERDICTS[name]


def test_the_formulas_and_the_plugboard_are_within_3_points_of_figures_4_to_6():
    findings = told("1958-theory").every
    assert len(findings) == 2 * 23
    assert max(abs(each.measured - each.published) for each in findings) <= 0.03


def test_recall_is_within_3_points_of_figure_8_over_20_seeds():
    plan = load_plan("1958-memory")
    figure = plan.varied({"story.claims": plan.document.data["story"]["claims"][:1], "story.plots": []})
    findings = StoryResult(Trials(figure).run()).every
    assert {each.seeds for each in findings} == {20}
    assert [each.measured for each in findings] == pytest.approx([0.98, 0.755, 0.585, 0.527], abs=0.03)


@pytest.mark.parametrize(
    ("name", "learning"),
    [
        ("1958-press", [0]),
        ("1958-memory", [3, 4, 6]),
        ("1958-square-circle", [4]),
        ("1958-no-teacher", [0, 2]),
        ("1958-damage", [0, 1, 2]),
        ("1959-figures", [2, 3, 4]),
        ("1960-alphabet", [0, 4]),
        ("1962-theorems", [0, 1, 4]),
        ("1969-limits", [2, 5, 8]),
    ],
)
def test_with_the_motors_stuck_the_learning_claims_differ(name, learning):
    sound, stuck = told(name), told(name, stuck=1)
    for number in learning:
        assert sound.verdict_of(sound.findings[number]) in ("reproduced", "qualitative")
        assert {each.verdict for each in stuck.findings[number]} == {"differs"}


def test_what_does_not_depend_on_the_motors_still_holds_when_they_are_stuck():
    assert told("1958-theory", seeds=1, stuck=1).passed
