"""The Python face of the machine."""

import numpy as np
import pytest

from mark1 import Machine, StimulusSet, make_deck
from mark1.hardware.config import MachineConfig

PICTURES = np.random.default_rng(0).random((6, 20, 20)) < 0.3
LABELS = list("abcabc")


def trained(config="mark1", seed=1, overrides=None, pictures=PICTURES, labels=LABELS):
    machine = Machine(config, seed, overrides)
    machine.train(pictures, labels, passes=20)
    return machine


def test_the_mark1_config_is_the_declared_defaults_and_the_real_layout():
    machine = Machine()
    assert machine.config.model_copy(update={"title": ""}) == MachineConfig()
    assert (machine.values.shape, machine.r_units, machine.retina(PICTURES).shape) == ((512,), 8, (6, 20, 20))


@pytest.mark.parametrize("config", ["mark1", "ideal", "worn", "textbook", "large"])
def test_every_config_learns_and_answers_in_the_labels_given(config):
    machine = Machine(config)
    assert machine.predict(PICTURES).tolist() == [None] * 6
    training = machine.train(PICTURES, LABELS, passes=100)
    assert machine.predict(PICTURES).tolist() == LABELS
    assert machine.score(PICTURES, LABELS[::-1]) == 2 / 6
    assert machine.values.shape == {"textbook": (3, 400), "large": (3, 32000)}.get(config, (512,))
    assert [point.presentations for point in training.curve] == [6] * 100


def test_every_way_of_writing_a_picture_gives_the_same_dials():
    forms = [PICTURES.astype(kind) for kind in (np.uint8, np.int64, np.float16, np.float32, ">f8")]
    forms += [PICTURES * 255, PICTURES * np.uint8(255), PICTURES.tolist(), np.asfortranarray(PICTURES)]
    forms += [np.kron(PICTURES, np.ones((3, 3), bool))]
    assert {trained(pictures=form).fingerprint for form in forms} == {trained().fingerprint}


@pytest.mark.parametrize(
    ("pictures", "labels", "cause"),
    [
        (PICTURES * 255.0, LABELS, "run from 0.0 to 255.0"),
        (PICTURES * 256, LABELS, "run from 0 to 256"),
        (PICTURES - 1, LABELS, "run from -1"),
        (PICTURES * np.nan, LABELS, "nan"),
        (PICTURES.astype(str), LABELS, "booleans"),
        (PICTURES.reshape(6, 400), LABELS, "shape"),
        ([np.ones((2, 2)), np.ones((3, 3))], "ab", "one height and width"),
        (PICTURES * 0, LABELS, "lights no photocell"),
        (PICTURES * 16, LABELS, "brightest point is 16"),
        (PICTURES, LABELS[:5], "6 pictures and 5 labels"),
        (PICTURES[:0], [], "no pictures"),
        (PICTURES, ["a"] * 6, "at least two classes"),
        (PICTURES, [0, 1, 0, 1, None, 1], "not None"),
        (PICTURES, np.array([0, 1, 0, 1, np.nan, 1]), "not nan"),
    ],
)
def test_bad_lessons_are_refused_and_change_nothing(pictures, labels, cause):
    machine = Machine()
    with pytest.raises(ValueError, match=cause):
        machine.train(pictures, labels)
    assert (machine.classes, machine.time_s) == ([], 0)


def test_classes_are_sorted_fixed_and_limited():
    assert Machine(classes=["10", "9", "010"]).classes == ["9", "010", "10"]
    assert Machine(classes=["10", "9", "x"]).classes == ["10", "9", "x"]
    assert trained(labels=np.array([7, 3, 5] * 2)).predict(PICTURES).tolist() == [7, 3, 5] * 2
    with pytest.raises(ValueError, match="'d' is not one of this machine's classes"):
        trained().train(PICTURES, list("abcabd"))
    with pytest.raises(ValueError, match="257 classes need 9 R-units"):
        Machine(classes=range(257))


def test_class_k_shows_k_and_unit_j_feeds_r_unit_j_mod_r():
    machine, said = Machine("ideal", overrides={"association.threshold": -10}, classes=list("abc")), []
    for low, high in (-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1):
        machine.turn(10, low)
        machine.turn(11, high)
        said.append(machine.predict(PICTURES)[0])
    assert said == ["a", "b", "c", None, None]


def test_training_says_why_it_stopped():
    solved = Machine().train(PICTURES, LABELS, passes=50, until_no_errors=True)
    assert (solved.reason, solved.curve[-1].errors) == ("a pass had no errors", 0)
    assert solved.passes < 50 and all(point.errors for point in solved.curve[:-1])
    hopeless = Machine().train(PICTURES[[0, 0]], ["a", "b"], passes=9, shuffle=False, until_no_errors=True)
    assert (hopeless.passes, hopeless.reason) == (9, "the limit came before a pass with no errors")


def test_a_long_curve_is_thinned_and_loses_no_count():
    training = Machine("ideal").train(PICTURES[[0, 0, 1]], list("aba"), passes=50_001)
    assert len(training.curve) <= 4096
    assert tuple(np.sum(training.curve, axis=0)) == training.tally
    assert training.rows()[-1]["passes"] == 50_001


def test_each_seed_governs_its_own_part():
    first = trained("worn")
    for name in "wiring", "tolerances", "stimuli", "noise":
        other = trained("worn", overrides={f"seeds.{name}": 5})
        assert other.fingerprint != first.fingerprint
        assert np.array_equal(other.plugboard.cells, first.plugboard.cells) == (name != "wiring")
        assert np.array_equal(other.devices.gains, first.devices.gains) == (name != "tolerances")
    assert (
        trained("worn", 2, {f"seeds.{k}": v for k, v in first.seeds._asdict().items()}).fingerprint == first.fingerprint
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"association.threshold": 1, "association.removed": 0.1},
        {"seeds.wiring": 4, "plugboard.broken": 0.1},
        {"seeds.tolerances": 4, "seeds.noise": 2},
        {"photocells.gamma": 2, "photocells.dead": 0.2, "clock.expose_s": 0.05},
        {"motors.spread": 0.4, "potentiometers.stuck": 0.3, "trainer.system": "gamma"},
    ],
)
def test_setting_before_training_equals_building_that_way(changes):
    machine = Machine("worn")
    machine.set(changes)
    machine.train(PICTURES, LABELS, passes=20)
    assert machine.fingerprint == trained("worn", 1, changes).fingerprint


def test_setting_in_mid_run_keeps_dials_and_damage_and_a_refusal_changes_nothing():
    machine = trained("ideal")
    machine.damage("dead_cells", indices=[3])
    values = machine.values
    machine.set({"motors.speed_v_s": 0.3, "photocells.dead": 0.01})
    machine.set({"photocells.dead": 0})
    assert np.array_equal(machine.values, values)
    assert np.flatnonzero(machine.photocells.dead).tolist() == [3]
    with pytest.raises(ValueError, match=r"association\.units: .* cannot change in mid-run"):
        machine.set({"association.units": 100, "association.threshold": 5})
    assert machine.config.association.threshold == 2


@pytest.mark.parametrize("part", ["dead_cells", "stuck_cells", "wires", "units", "dials"])
def test_damage_acts_on_a_training_under_way(part):
    machine, twin = Machine("ideal"), Machine("ideal")
    training = machine.begin_training(PICTURES, LABELS, passes=9)
    training.advance(2)
    twin.train(PICTURES, LABELS, presentations=2)
    for each in machine, twin:
        each.damage(part, share=0.5)
    training.advance()
    twin.train(PICTURES, LABELS, presentations=52)
    assert machine.fingerprint == twin.fingerprint != trained("ideal").fingerprint


def test_mistaken_uses_are_told():
    with pytest.raises(ValueError, match="these settings are for 'mlp', and this machine is 'mark1'"):
        Machine("mlp")
    with pytest.raises(ValueError, match="read-only"):
        Machine().values[0] = 5


def test_a_copy_goes_its_own_way():
    machine = trained("worn")
    before, twin = machine.fingerprint, machine.copy()
    twin.train(PICTURES, LABELS[::-1], passes=3)
    twin.damage("wires", share=0.5)
    assert machine.fingerprint == before != twin.fingerprint
    assert machine.score(PICTURES, LABELS) == 1


def test_a_slip_in_python_is_told_what_to_write():
    letters = StimulusSet(letters="EX", count=4)
    with pytest.raises(ValueError, match=r"^these settings .* use `mark1.build\('mlp'\)`"):
        Machine("mlp")
    with pytest.raises(ValueError, match="write `passes=10`"):
        Machine().train(make_deck(letters), 10)
    picture = make_deck(letters).light[0]
    with pytest.raises(ValueError, match=r"a label for each picture$"):
        Machine().train(picture, 1)
    with pytest.raises(ValueError, match=r"for one picture, give light\[:1\]"):
        Machine().predict(picture)
    with pytest.raises(ValueError, match="make_deck"):
        Machine().score(letters)
