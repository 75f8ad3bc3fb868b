"""The order in which settings apply, on every route by which they can be given."""

import pytest

import mark1
from mark1.experiments.scenario import load_plan
from mark1.replays.trials import Trials

NOISY = {"device.pulse_noise": 0.3, "device": "epiram"}
CURVED = {"up": {"curve": [0, 0.8, 1]}}
SHORT = {"stimuli": {"a": {"letters": "EX", "count": 2}}, "steps": [{"train": "a"}, {"test": "a"}]}


def after_a_set_step(changes):
    scenario = SHORT | {"machine": {"base": "mark1", "device": "pcmo"}, "steps": [{"set": changes}]}
    return mark1.run(scenario).learner.config


def in_a_variant(changes):
    claim = {"says": "It learns", "variant": "v", "measure": "accuracy", "above": 0}
    story = {"variants": {"v": {"set": changes}}, "claims": [claim]}
    return Trials(load_plan(SHORT | {"story": story})).variants["v"].plans[0].config


ROUTES = {
    "overrides": lambda changes: mark1.build("mark1", 1, changes).config,
    "a config": lambda changes: mark1.build({"base": "mark1", **changes}).config,
    "--set": lambda changes: load_plan(SHORT, overrides=changes).config,
    "a set step": after_a_set_step,
    "a variant": in_a_variant,
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("device", ["epiram", {"base": "epiram"}])
def test_a_key_applies_after_its_parent(route, device):
    found = ROUTES[route](NOISY | {"device": device}).device
    assert found == mark1.Device({"base": "epiram", "pulse_noise": 0.3}).settings


def test_a_part_of_a_step_or_of_a_machine_applies_after_the_whole():
    changes = {"steps.0.train.passes": 7, "steps.0.train": "a", "machine.motors.jitter": 0.5, "machine": "ideal"}
    plan = load_plan(SHORT, overrides=changes)
    assert (plan.scenario.steps[0].action.passes, plan.config.motors.jitter) == (7, 0.5)


def test_a_dotted_key_changes_the_device_of_the_base():
    config = load_plan(SHORT, {"base": "crossbar", "device.pulse_noise": 0.3}).config
    assert config.device == mark1.Device({"base": "linear-6bit", "pulse_noise": 0.3}).settings


@pytest.mark.parametrize("route", ["overrides", "a config", "--set", "a variant"])
def test_a_cells_key_does_not_replace_the_potentiometers(route):
    with pytest.raises(mark1.InputError, match=r"device\.pulse_noise.*device=cell"):
        ROUTES[route]({"device.pulse_noise": 0})
    assert ROUTES[route]({"device.pulse_noise": 0, "device": "cell"}).device.kind == "cell"


def test_a_label_of_zero_over_a_curve_is_refused_and_saved_settings_still_load(tmp_path):
    (tmp_path / "fit.yaml").write_text("up: {curve: [0, 0.8, 1]}")
    fitted = {"device": tmp_path / "fit.yaml"}
    with pytest.raises(mark1.InputError, match=r"set device\.up\.curve=null"):
        mark1.build("mark1", 1, fitted | {"device.up.nonlinearity": 0})
    straight = mark1.build("mark1", 1, fitted | {"device.up.nonlinearity": 0, "device.up.curve": None})
    assert straight.config.device.up.curve is None
    config = mark1.build("mark1", 1, fitted).config
    assert mark1.build(config.model_dump()).config == config


@pytest.mark.parametrize("given", ["potentiometer", "epiram", CURVED])
def test_a_device_object_is_a_value_of_device(given):
    device = mark1.Device(given)
    assert mark1.build("mark1", 1, {"device": device}).config.device == device.settings
