"""What is particular to the later learners. `core/test_contract.py` has what they share with the Mark I."""

import json

import numpy as np
import pytest
from learners import DECK, SMALL, SUCCESSORS, built

from mark1 import build
from mark1.core.loading import load_learner
from mark1.errors import InputError
from mark1.stimuli import StimulusSet, make_deck


@pytest.mark.parametrize("name", SUCCESSORS)
def test_it_learns_and_says_that_it_is_later(name):
    learner = built(name, SMALL.get(name))
    learner.train(DECK.light, DECK.labels, passes=10)
    assert learner.score(DECK.light, DECK.labels) > (0.7 if name == "annealing" else 0.9)
    assert learner.config.title.startswith("Later")


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("mlp", {"network.hidden": [16384, 16384]}, "weights are more than the limit"),
        ("mlp", {"network.hidden": [2] * 65}, "at most 64"),
        ("mlp", {"descent.layer_rates": [1, 2, 3]}, "3 rates for 2 layers"),
        ("crossbar", {"photocells.rows": 128, "network.hidden": 4096}, "more than 1,000,000 devices"),
        ("annealing", {"network.hidden": 200}, "limit of 10,000"),
        ("lstm", {"network.hidden": [4, 4]}, "one hidden layer"),
        ("autoencoders", {"network.activation": "relu"}, "needs sigmoid"),
        ("mlp-1960", {"motors.speed_v_s": 0.001}, "motors.speed_v_s: one pulse"),
        ("hierarchy", {}, "larger than the whole"),
        ("hierarchy", SMALL["hierarchy"] | {"copies": 100}, "pass the limit"),
        ("hierarchy", {"lower.association.unit": 3}, "did you mean 'units'"),
        ("hierarchy", {"lower": "nonesuch"}, "no bundled config"),
    ],
)
def test_bad_settings_are_named(name, changes, message):
    with pytest.raises(InputError, match=message):
        built(name, changes)


def test_too_high_a_rate_is_reported_and_can_still_be_saved(tmp_path):
    learner = built("mlp", {"network": {"hidden": [8] * 6, "output": "linear", "start": 1}, "descent.rate": 1000})
    training = learner.train(DECK.light, DECK.labels, passes=3)
    assert "diverged" in training.reason
    json.dumps(training.rows(), allow_nan=False)
    learner.save(tmp_path / "m.npz")
    assert load_learner(tmp_path / "m.npz").fingerprint == learner.fingerprint


def test_the_curve_has_each_points_mean_loss_however_long_the_run():
    learner = built("delta", {"descent.rate": 0})
    images = DECK.light[:3]
    labels = DECK.labels[:3]
    rows = learner.train(images, labels, passes=9001).rows()
    assert len(rows) < 4097
    assert [row["loss"] for row in rows] == pytest.approx([learner.loss(images, labels)] * len(rows))


def test_early_stopping_goes_back_to_the_best_pass():
    noise = make_deck(StimulusSet(dots=0.3, count=100), (8, 8), 1, "noise")
    patient, brief = (built("mlp", {"stopping.patience": 5}) for _ in range(2))
    training = patient.train(noise.light, noise.labels, passes=500)
    assert training.passes < 100 and f"since pass {training.passes - 5:g}," in training.reason
    assert training.tally.corrections == 80 * training.passes
    brief.train(noise.light, noise.labels, passes=int(training.passes) - 5)
    assert patient.fingerprint == brief.fingerprint


def test_perfect_potentiometers_are_plain_numbers_and_real_ones_are_not():
    perfect = {
        "motors": {"speed_v_s": 100, "spread": 0, "asymmetry": 0, "jitter": 0, "backlash_v": 0},
        "potentiometers": {"range_v": 0, "resolution_v": 0},
    }
    coarse = {"potentiometers": {"range_v": 0.5, "resolution_v": 0.1, "stuck": 0.1}}
    plain = built(
        "mlp", {"network": {"hidden": 32, "activation": "tanh"}, "descent": {"rate": 0.05, "batch": 1, "momentum": 0}}
    )
    learners = (
        plain,
        built("mlp-1960", perfect),
        built("mlp-1960", coarse),
        built("mlp-1960", {"motors.backlash_v": 100}),
    )
    for learner in learners:
        learner.name_classes(list("EXO"))
    starts = [learner.values for learner in learners]
    for learner in learners:
        learner.train(DECK.light, DECK.labels)
    _, exact, rough, slack = learners
    np.testing.assert_allclose(exact.values, plain.values, atol=1e-4)
    assert set(np.round(rough.values * 2, 5)) == set(np.round(np.arange(-5, 6) / 10, 5))
    assert (rough.values == starts[2])[rough.devices.stuck[0]].all() and rough.devices.at_stops.any()
    assert (slack.values == starts[3]).all()


def test_early_stopping_keeps_the_best_weights_at_the_limit_of_passes():
    noise = make_deck(StimulusSet(dots=0.3, count=100), (8, 8), 1, "noise")
    stopped, cut_short = (built("mlp", {"stopping.patience": 5}) for _ in range(2))
    passes = int(stopped.train(noise.light, noise.labels, passes=500).passes)
    cut_short.train(noise.light, noise.labels, passes=passes - 1)
    assert cut_short.fingerprint == stopped.fingerprint


@pytest.mark.parametrize("name", ["crossbar", "mlp-1960", "adaline"])
def test_damage_and_wear_outlast_a_change_in_the_number_of_classes(name):
    learner = built(name, {"device": "epiram"})
    learner.pulse(np.ones(len(learner.values)))
    learner.damage("dials", indices=[0, 5])
    held = learner.values[[0, 5]]
    costs = learner.devices.costs
    for classes in "abc", "abcd", "ab", "ab":
        learner.reset(list(classes))
        assert np.flatnonzero(learner.faults()["dials"]).tolist() == [0, 5]
        assert learner.values[[0, 5]] == pytest.approx(held)
        assert learner.devices.costs == costs


@pytest.mark.parametrize("name", ["crossbar", "mlp-1960", "adaline"])
def test_a_weight_that_was_set_by_hand_outlasts_the_naming_of_two_classes(name):
    learner = built(name)
    learner.turn(0, 0.7)
    turned = learner.values
    learner.name_classes([0, 1])
    assert np.array_equal(learner.values, turned)


def test_early_stopping_moves_no_stuck_device():
    learner = built("mlp-1960", {"stopping.patience": 50})
    noise = np.random.default_rng(0).integers(3, size=len(DECK.labels))
    learner.train(DECK.light, noise, passes=20)
    assert learner.stopping.best_pass < 20
    learner.damage("dials", share=1)
    stuck_at = learner.values
    learner.train(DECK.light, noise, presentations=1)
    assert np.array_equal(learner.values, stuck_at)


@pytest.mark.parametrize("name", ["mlp", "mlp-1960", "elman", "adaline"])
def test_the_loss_before_the_classes_are_named_is_the_loss_at_the_start(name):
    unnamed = built(name)
    named = built(name)
    named.name_classes(DECK.labels)
    assert unnamed.loss(DECK.light, DECK.labels) == named.loss(DECK.light, DECK.labels)
    assert np.array_equal(unnamed.gradient(DECK.light, DECK.labels), named.gradient(DECK.light, DECK.labels))
    assert not unnamed.classes


@pytest.mark.parametrize("target", [1e3, 1e12, 1e30])
def test_adaline_turns_its_knobs_toward_a_target_of_any_size(target):
    learner = built("adaline", {"photocells.rows": 2})
    learner.name_classes([0, target])
    learner.teach(np.ones((2, 8)), target)
    assert (learner.values == 50).all()


def test_early_stopping_starts_afresh_after_a_reset_in_mid_training():
    learner = built("mlp", {"stopping.patience": 9})
    training = learner.begin_training(DECK.light, DECK.labels, passes=3)
    training.advance(len(DECK.labels))
    learner.reset()
    training.finish()
    assert learner.stopping.passes == 2


@pytest.mark.parametrize(
    ("name", "changes", "diverged"),
    [("lstm", {"recurrence.gate_bias": 0}, False), ("elman", {}, False), ("elman", {"descent.rate": 1}, True)],
)
def test_a_network_that_only_stays_at_chance_has_not_diverged(name, changes, diverged):
    deck = make_deck(StimulusSet(letters="HLTX", size=1, count=400, delay=20, speckle=0.03), (5, 5), 3, "lesson")
    learner = build(name, seed=3, overrides={"photocells.rows": 5, "photocells.columns": 5} | changes)
    training = learner.train(deck, passes=8)
    assert training.rows()[-1]["loss"] > np.log(4) and learner.largest_weight > 10
    assert training.diverged == diverged
