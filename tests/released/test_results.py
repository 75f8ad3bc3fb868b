"""Every bundled scenario, lesson and replay still gives the results in results.json."""

import json

import pytest
from released.record import HERE, claims, main_run

from mark1.experiments.scenario import load_plan
from mark1.replays.trials import Trials
from mark1.settings.bundled import bundled

RECORDED = json.loads((HERE / "results.json").read_text())


def uses_only_integers(name):
    plans = [load_plan(name)]
    if plans[0].scenario.story:
        plans += [plan for trial in Trials(plans[0]).variants.values() for plan in trial.plans]
    return all(plan.config.learner in ("mark1", "hierarchy") for plan in plans)


def test_every_bundled_scenario_is_recorded():
    assert set(RECORDED) == set(bundled("scenarios"))


@pytest.mark.parametrize("name", RECORDED)
def test_the_results_are_the_recorded_ones(name):
    recorded, found = RECORDED[name], main_run(name)
    if uses_only_integers(name):
        assert found == {"fingerprint": recorded["fingerprint"], "steps": recorded["steps"]}
        for claim, (verdict, measured) in zip(claims(name), recorded["claims"], strict=True):
            assert claim == [verdict, measured and pytest.approx(measured)]
    else:  # a network's last digits differ between processors, and training magnifies them
        for step, expected in zip(found["steps"], recorded["steps"], strict=True):
            assert step.get("accuracy") == pytest.approx(expected.get("accuracy"), abs=0.05)
