"""What every kind of learner promises, on every kind of device."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from learners import CASES, DECK, FEW_UNITS, ONE_OF_EACH_KIND, SMALL, built, written
from PIL import Image

from mark1 import InputError, Probe, StimulusSet, load, make_deck
from mark1.core.npz_container import Archive
from mark1.core.registry import DEVICES, LEARNERS
from mark1.settings.bundled import bundled

WITH_DEVICES = [
    pytest.param(name, small | {"device": device}, id=f"{name} {device}")
    for name, small in (("mark1", FEW_UNITS), ("mlp-1960", {"network.hidden": 6}))
    for device in [*DEVICES.bundled, "saturating"]
]


def trained(name, changes, passes=1, seed=1):
    learner = built(name, changes, seed)
    learner.train(DECK.light, DECK.labels, passes=passes)
    return learner


def test_the_cases_cover_every_kind_of_learner():
    assert {built(*CASES[name]).config.learner for name in ONE_OF_EACH_KIND} == set(LEARNERS.bundled)


@pytest.mark.parametrize("case", CASES)
def test_blocks_copies_and_looks_change_nothing(case):
    whole, pieces = built(*CASES[case]), built(*CASES[case])
    expected = whole.train(DECK.light, DECK.labels, passes=3)
    training = pieces.begin_training(DECK.light, DECK.labels, passes=3)
    for count in [1, 1, 2, 5, 260, 13, 1, 300, 29, 1000]:
        training.advance(count)
        pieces.read(DECK.light[:5])
        pieces.snapshot(DECK.light[0])
        left_behind, pieces = training, pieces.copy()
        training = training.copy(pieces)
        left_behind.advance(9)
    assert written(pieces) == written(whole)
    assert (training.rows(), training.reason) == (expected.rows(), expected.reason)


@pytest.mark.parametrize("case", CASES)
def test_saving_in_mid_batch_changes_nothing(case, tmp_path):
    whole, first = built(*CASES[case]), built(*CASES[case])
    whole.train(DECK.light, DECK.labels, passes=2)
    first.train(DECK.light, DECK.labels, presentations=271)
    first.save(tmp_path / "m.npz")
    second = load(tmp_path / "m.npz")
    second.train(DECK.light, DECK.labels, presentations=329)
    assert written(second) == written(whole)


@pytest.mark.parametrize("device", bundled("devices"))
@pytest.mark.parametrize("name", ["mark1", "mlp-1960", "crossbar", "adaline"])
def test_every_bundled_device_trains_in_pieces_and_resumes_exactly(name, device, tmp_path):
    changes = {"device": device} | {"mark1": FEW_UNITS, "adaline": {}}.get(name, {"network.hidden": 6})
    whole, first = built(name, changes), built(name, changes)
    whole.train(DECK, presentations=90)
    first.train(DECK, presentations=31)
    first.read(DECK)
    first.save(tmp_path / "m.npz")
    second = load(tmp_path / "m.npz")
    second.train(DECK, presentations=59)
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
    assert all(len(layer.weights) == len(layer.activity) for layer in learner.snapshot(DECK.light[0]).layers)


@pytest.mark.parametrize(
    ("name", "imperfect", "seeds"),
    [
        ("worn", FEW_UNITS, ["wiring", "tolerances", "stimuli", "noise"]),
        ("hierarchy", CASES["worn hierarchy"][1], ["wiring", "tolerances", "stimuli", "noise"]),
        ("mlp-1960", {}, ["tolerances", "stimuli", "noise"]),
        ("mlp", {"photocells.read_noise": 0.05}, ["tolerances", "stimuli", "noise"]),
        ("lstm", {"photocells.read_noise": 0.05}, ["tolerances", "stimuli", "noise"]),
        ("autoencoders", {"photocells.read_noise": 0.05}, ["tolerances", "stimuli", "noise"]),
    ],
)
def test_each_seed_matters(name, imperfect, seeds):
    changes = [{}, *({f"seeds.{seed}": 99} for seed in seeds)]
    fingerprints = [trained(name, imperfect | change).fingerprint for change in changes]
    assert len(set(fingerprints)) == len(changes)
    assert trained(name, imperfect).fingerprint == fingerprints[0]


@pytest.mark.parametrize("case", [*ONE_OF_EACH_KIND, "a NumPy device in a Mark I", "noisy cells"])
def test_reading_is_safe_from_any_thread_and_changes_nothing(case):
    learner = trained(*CASES[case])
    before = written(learner)
    batches = [np.roll(DECK.light, shift, axis=0) for shift in range(24)]
    expected = [learner.read(batch).strengths for batch in batches]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda batch: learner.read(batch).strengths, batches))
    assert np.array_equal(found, expected)
    assert written(learner) == before


@pytest.mark.parametrize(("name", "changes"), WITH_DEVICES)
@pytest.mark.parametrize("how", ["wait", "show"])
def test_decay_follows_the_clock(name, changes, how):
    learner = trained(name, changes | {"potentiometers.resolution_v": 0})
    learner.set({"potentiometers.decay": 0.01})
    before = learner.values
    if how == "wait":
        learner.wait(40 * learner.config.clock.cycle_us / 1e6)
    else:
        for _ in range(40):
            learner.show(DECK.light[0])
    assert abs(before).max() > 0.1
    assert learner.values == pytest.approx(before * 0.99**40, abs=1e-3)


@pytest.mark.parametrize(("name", "changes"), WITH_DEVICES)
def test_devices_can_be_turned_pulsed_probed_and_programmed(name, changes):
    source = trained(name, changes, passes=5)
    target = built(name, changes, seed=2)
    target.program(source)
    assert np.corrcoef(target.values, source.values)[0, 1] > 0.9

    score = source.score(DECK)
    source.program(source)
    assert source.score(DECK) > score - 0.15

    target.turn(3, 1.5)
    assert target.devices.values[0, 3] / 1e6 == pytest.approx(1.5, abs=0.02)
    before = target.values
    counts = np.zeros(before.shape)
    counts[:2] = 20, -20
    target.pulse(counts)
    assert np.sign(target.values - before).tolist() == np.sign(counts).tolist()

    with Probe(target, "values") as probe:
        target.train(DECK, presentations=4)
    assert len(probe["values"]) == 4
    assert np.array_equal(probe["values"][-1].ravel()[:3], target.devices.values[0, :3] / 1e6)


def test_programming_refuses_a_source_whose_a_units_fire_differently():
    source = trained("mark1", FEW_UNITS | {"association.threshold": 4})
    with pytest.raises(InputError, match="threshold 4"):
        built("mark1", FEW_UNITS).program(source)


def test_a_change_of_settings_neither_rewires_nor_mends():
    machine = trained("mark1", FEW_UNITS | {"potentiometers.stuck": 0.2, "plugboard.broken": 0.2})
    for part in machine.faults():
        machine.damage(part, indices=[len(machine.faults()[part]) - len(part)])
    wiring = machine.plugboard.cells
    machine.set({"plugboard.sockets": 1000})
    assert np.array_equal(machine.plugboard.cells, wiring)
    machine.set({"potentiometers.stuck": 0, "plugboard.broken": 0})
    assert {part: mask.sum() for part, mask in machine.faults().items()} == dict.fromkeys(machine.faults(), 1)


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
def test_it_can_be_run_reported_classified_swept_diagnosed_and_shown(name, mark1, tmp_path):
    machine = "letters", "--config", name, "--set", "steps.0.train.passes=3"
    if name == "adaline":  # its own 4 x 4 switches are too few for letters that move
        machine += "--set", "photocells.rows=20", "--set", "photocells.columns=20"
    ran = mark1("run", *machine, "--out", "out", "--json").json
    assert "E against X" in (tmp_path / "out/report.html").read_text(encoding="utf-8")

    picture = make_deck(StimulusSet(letters="X"), (200, 200), 1, "picture").light[0]
    Image.fromarray(255 - picture).save("x.png")
    assert mark1("classify", "out/machine.npz", "x.png", "--json").json[0]["label"] == "X"

    sweep = "--vary", "photocells.dead=0,1", "--seeds", 1, "--jobs", 1, "--out", "sweep", "--json"
    sound, blind = mark1("sweep", *machine, *sweep).json
    assert sound["accuracy"] == ran["steps"][-1]["accuracy"]
    assert blind["error"] or blind["accuracy"] <= 0.5

    diagnosis = mark1("diagnose", *machine, "--set", "photocells.dead=0.99", "--json")
    assert "photocells.dead=0" in json.dumps(diagnosis.json)

    assert mark1("console", "out/machine.npz", "--screenshot", "s.png", "--size", "800x480").status == 0
    assert len(Image.open("s.png").getcolors(1 << 20)) > 100


def test_a_training_is_refused_once_the_classes_have_changed():
    machine = built("large", FEW_UNITS)
    training = machine.begin_training(DECK)
    machine.reset(["A", "B"])
    with pytest.raises(InputError, match="other classes"):
        training.advance()
