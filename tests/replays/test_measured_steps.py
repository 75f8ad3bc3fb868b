"""What a story measures when its steps change the machine."""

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
