"""Every lesson and both later replays, through their own claims."""

from pathlib import Path

import pytest

from mark1 import InputError
from mark1.experiments.catalogue import catalogue
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.replays.claims import StoryResult
from mark1.replays.trials import Trials
from mark1.reports.curve_names import named_trainings
from mark1.settings.yaml_text import dump_yaml, parse_yaml

LESSONS = [entry.name for entry in catalogue("lesson")]
FEWER_SEEDS = {
    "lesson-04-local-minima": 12,
    "lesson-05-fitting": 2,
    "lesson-06-invariance": 4,
    "lesson-08-depth": 2,
    "lesson-09-memory": 3,
}


def told(name, **changes):
    return StoryResult(Trials(load_plan(name, overrides=changes)).run())


def failures(story):
    return [(each.claim, each.wanted, each.found) for each in story.every if each.verdict == "differs"]


def test_there_are_eleven_in_teaching_order_each_with_its_question_in_the_manual():
    assert [name[:9] for name in LESSONS] == [f"lesson-{number:02}" for number in range(1, 12)]
    manual = " ".join((Path(__file__).parents[2] / "docs" / "lessons.md").read_text().split())
    for name in LESSONS:
        scenario = load_plan(name).scenario
        assert scenario.description and scenario.story.plots and scenario.story.question
        assert name in manual and scenario.story.question in manual


@pytest.mark.parametrize("name", LESSONS)
def test_a_lessons_claims_hold(name):
    story = told(name, **({"story.seeds": FEWER_SEEDS[name]} if name in FEWER_SEEDS else {}))
    assert len(story.every) >= len(load_plan(name).scenario.story.claims) >= 4 and not failures(story)


def test_a_lesson_fails_when_its_network_cannot_learn():
    story = told("lesson-03-xor", **{"story.seeds": 3, "descent.rate": 0})
    assert "So does a hidden layer of sigmoids." in [claim for claim, _, _ in failures(story)]


def test_1986_some_seeds_succeed_and_those_find_the_published_weights():
    story = told("1986-symmetry", **{"story.seeds": 10})
    assert 0 < story.every[0].measured < 1 and story.every[2].measured == 0
    runs = [Run(load_plan("1986-symmetry", seed=seed)).finish() for seed in range(1, 12)]
    solved = [run.learner.weights[0][:-1] for run in runs if run.results[-1].summary["accuracy"] == 1]
    assert len(solved) == round(10 * story.every[0].measured)
    for weights in solved:
        assert weights == pytest.approx(-weights[::-1], rel=0.05)
        sizes = sorted(abs(weights[:3, 0]))
        assert sizes / sizes[0] == pytest.approx([1, 2, 4], rel=0.1)


def test_1990_the_error_dips_at_the_third_bit():
    assert not failures(told("1990-sequential-xor", **{"story.seeds": 4, "steps.0.train.passes": 200}))


def test_back_propagation_bears_the_mark_ones_dials_and_not_far_worse_ones():
    def accuracy(**changes):
        return Run(load_plan("backprop-1960", overrides=changes)).finish().results[-1].summary["accuracy"]

    assert (
        accuracy() > 0.9 > accuracy(**{"motors.backlash_v": 40}) > 0.5 > accuracy(**{"potentiometers.resolution_v": 3})
    )


def test_a_change_to_the_wrong_step_names_the_kind_that_it_is():
    with pytest.raises(InputError, match=r"steps\.0\.train: this is a `machine` step"):
        load_plan("lesson-03-xor", overrides={"steps.0.train.passes": 5})


def test_a_lessons_resolved_file_is_a_copy_to_edit():
    plan = load_plan("lesson-03-xor")
    copy = load_plan(parse_yaml(dump_yaml(plan.resolved()), "mine.yaml"))
    assert Trials(copy).check().story.claims == plan.scenario.story.claims


def test_a_column_of_places_is_headed_in_words():
    story = load_plan("lesson-02-rule-and-descent").scenario.story
    assert story.axis(story.claims[-1]) == "passes"


def test_each_learning_curve_says_which_machine_it_is():
    names = [training.stimuli for training in named_trainings(Run(load_plan("lesson-03-xor")).finish())]
    assert names == ["xor (one layer)", "xor (A-units)", "xor (hidden layer)", "xor (equal weights)"]


def test_the_local_minimum_that_is_shown_outlasts_twenty_times_the_training():
    run = Run(load_plan("lesson-04-local-minima", overrides={"steps.2.train.passes": 10_000})).finish()
    assert run.tests[0].errors == 1


def test_a_truth_table_may_be_a_list_of_outputs():
    plans = [
        load_plan("lesson-01-half-plane", overrides={"stimuli.or.truth_table": each}) for each in ([1, 1, 1, 0], "nand")
    ]
    assert [Run(plan).deck("or").label_names.tolist() for plan in plans] == [["1", "1", "1", "0"]] * 2
