"""Every successor goes through the same tests, by way of what it shares with the Mark I."""

import json
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from mark1.core.archive import Archive
from mark1.core.loading import learner_type, load_learner, read_config
from mark1.errors import InputError
from mark1.settings.bundled import bundled
from mark1.settings.document import Document
from mark1.settings.layers import layered, overridden
from mark1.stimuli import StimulusSet, make_deck

CONFIGS = [name for name, path in bundled("configs").items() if path.parent.name == "successors"]
SMALL = {
    "annealing": {"network.hidden": [], "search.evaluations": 300},
    "hierarchy": {"lower.photocells": {"rows": 6, "columns": 6}, "stride": 2},
    "lbfgs": {"search.evaluations": 5},
}
HARDER = {  # more to carry from one block to the next
    "parts of a batch": ("mlp", {"descent.batch": 7, "descent.drop_every": 100}),
    "more than a sheet": ("mlp", {"descent.batch": 0}),
    "a wide layer": ("mlp", {"network.hidden": 200, "descent.batch": 40}),
    "early stopping": ("mlp", {"stopping.patience": 1}),
    "noisy cells": ("mlp", {"photocells": {"read_noise": 0.05, "fall_s": 0.2, "grey": False}}),
    "restarts": ("lbfgs", {"search": {"method": "restarts", "evaluations": 5}}),
    "a stream": ("lstm", {"recurrence": {"stream": True, "reach": 3}, "descent.batch": 4}),
    "worn hierarchy": ("hierarchy", {"lower": {"base": "worn", "plugboard": {"sockets": 0}}} | SMALL["hierarchy"]),
}
CASES = {name: (name, SMALL.get(name, {})) for name in CONFIGS} | HARDER
DECK = make_deck(StimulusSet(letters="EXO", count=300, shift=0.5), (8, 8), 1, "lesson")


def built(name, changes=None, seed=1):
    retina = {"photocells.rows": 8, "photocells.columns": 8}
    config = read_config(overridden(overridden(layered(Document(name)), retina), changes or {}))
    return learner_type(config.learner)(config, seed)


def written(learner):
    learner.write(file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("name", CONFIGS)
def test_it_learns_and_says_that_it_is_later(name):
    learner = built(name, SMALL.get(name))
    learner.train(DECK.light, DECK.labels, passes=10)
    assert learner.score(DECK.light, DECK.labels) > (0.7 if name == "annealing" else 0.9)
    assert learner.config.title.startswith("Later")


@pytest.mark.parametrize("case", CASES)
def test_blocks_copies_and_looks_change_nothing(case):
    whole, pieces = built(*CASES[case]), built(*CASES[case])
    expected = whole.train(DECK.light, DECK.labels, passes=3)
    training = pieces.begin_training(DECK.light, DECK.labels, passes=3)
    for count in [1, 1, 2, 5, 260, 13, 1, 300, 29, 1000]:
        training.advance(count)
        pieces.read(DECK.light[:5])
        pieces.layers(DECK.light[0])
        left_behind, pieces = training, pieces.copy()
        training = training.copy(pieces)
        left_behind.advance(9)
    assert written(pieces) == written(whole)
    assert (training.rows(), training.reason) == (expected.rows(), expected.reason)


@pytest.mark.parametrize("case", [case for case in CASES if case != "early stopping"])
def test_saving_in_mid_batch_changes_nothing(case, tmp_path):
    whole, first = built(*CASES[case]), built(*CASES[case])
    whole.train(DECK.light, DECK.labels, passes=2)
    first.train(DECK.light, DECK.labels, presentations=271)
    first.save(tmp_path / "m.npz")
    second = load_learner(tmp_path / "m.npz")
    second.train(DECK.light, DECK.labels, presentations=329)
    assert written(second) == written(whole)


@pytest.mark.parametrize("name", ["mlp", "lstm", "mlp-1960", "autoencoders", "hierarchy"])
def test_every_saved_array_is_checked(name, tmp_path):
    learner = built(name, SMALL.get(name, {}) | ({"stride": 3} if name == "hierarchy" else {}))
    learner.train(DECK.light, DECK.labels, presentations=11)
    learner.save(tmp_path / "m.npz")
    saved = Archive(tmp_path / "m.npz")
    for key, array in list(saved.arrays.items()):
        saved.arrays[key] = np.zeros((3, *array.shape), array.dtype)
        with pytest.raises(InputError, match="damaged"):
            type(learner).restore(saved)
        saved.arrays[key] = array


@pytest.mark.parametrize("name", ["mlp", "elman", "mlp-1960", "hierarchy"])
def test_showing_teaches_nothing_and_a_reset_forgets(name):
    learner = built(name, SMALL.get(name))
    learner.name_classes(list("EXO"))
    start = learner.fingerprint
    learner.teach(DECK.light[0], "X")
    taught = learner.fingerprint
    learner.show(DECK.light[1])
    assert start != taught == learner.fingerprint
    learner.reset()
    assert learner.fingerprint == start
    learner.reset(list("ABCD"))
    assert learner.read(DECK.light[:2]).strengths.shape == (2, 4)
    assert all(len(layer.values) == len(layer.activity) for layer in learner.layers(DECK.light[0]))


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("mlp", {"network.hidden": [16384, 16384]}, "weights are more than the limit"),
        ("mlp", {"network.hidden": [2] * 65}, "at most 64"),
        ("mlp", {"descent.layer_rates": [1, 2, 3]}, "3 rates for 2 layers"),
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
    learner, images, labels = built("delta", {"descent.rate": 0}), DECK.light[:3], DECK.labels[:3]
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
    assert (rough.values == starts[2])[rough.rack.stuck[0]].all() and rough.dials_at_stops > 0
    assert (slack.values == starts[3]).all()


@pytest.mark.parametrize("name", ["mlp", "lstm", "hierarchy", "mlp-1960"])
def test_the_commands(name, tmp_path):
    from mark1.cli import app

    def mark1(*words):
        result = CliRunner().invoke(app, list(map(str, words)))
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    ran = mark1("run", "letters", "--config", name, "--out", tmp_path, "--json")
    assert "E against X" in (tmp_path / "report.html").read_text()
    picture = make_deck(StimulusSet(letters="X"), (200, 200), 1, "picture").light[0]
    Image.fromarray(255 - picture).save(tmp_path / "x.png")
    assert mark1("classify", tmp_path / "machine.npz", tmp_path / "x.png", "--json")[0]["label"] == "X"
    rows = mark1(
        "sweep",
        "letters",
        "--config",
        name,
        "--vary",
        "photocells.dead=0,1",
        "--seeds",
        1,
        "--jobs",
        1,
        "--out",
        tmp_path / "sweep",
        "--json",
    )
    assert rows[0]["accuracy"] == ran["steps"][-1]["accuracy"] and rows[1]["accuracy"] <= 0.5
