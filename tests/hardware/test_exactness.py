"""The kernels against the oracle, and every way of splitting a run against the unbroken one."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import FULL, CellOracle, Oracle
from sklearn.linear_model import Perceptron

from mark1 import Machine
from mark1.hardware.engine import activity
from mark1.hardware.engine.playback import Presentation
from mark1.settings.bundled import bundled

CONFIGS = "mark1", "ideal", "worn", "textbook", "large"


def lesson(count, classes, shape=(20, 20), seed=0):
    """Noisy grey copies of a pattern for each class, half of them black and white."""
    random = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    pictures = (random.random((classes, *shape)) < 0.3)[labels] ^ (random.random((count, *shape)) < 0.2)
    grey = np.where(np.arange(count)[:, None, None] % 4 < 2, 255, random.integers(60, 256, (count, *shape)))
    pictures = (pictures * grey).astype(np.uint8)
    pictures[0, 0, 0] = 255
    return pictures, labels


def assert_follows_oracle(machine, pictures, labels):
    has_cells = machine.config.device.kind == "cell"
    oracle, answers = CellOracle(machine) if has_cells else Oracle(machine), []
    for picture, label in zip(pictures, labels, strict=True):
        list(oracle.present(picture, label))
        answers.append(oracle.answer)
    training = machine.train(pictures, labels, shuffle=False)
    assert has_cells or np.array_equal(machine.devices.shafts, oracle.shafts)
    assert np.array_equal(machine.values, oracle.values)
    assert np.array_equal(machine.photocells.state[: len(oracle.cells)], oracle.cells)
    assert machine.time_us == oracle.ticks * machine.config.clock.tick_us
    assert training.tally.errors == np.count_nonzero(np.array(answers) != labels)
    assert machine.read(pictures).answers.tolist() == [oracle.test(picture) for picture in pictures]


def small(config):
    return {"association.units": 3000} if config == "large" else {}


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("config", CONFIGS)
def test_kernels_match_the_oracle(config, classes):
    machine = Machine(config, 3, small(config) if classes == 5 else {}, classes=range(classes))
    assert_follows_oracle(machine, *lesson(16 if config == "large" else 40, classes))
    assert machine.values.any()


@pytest.mark.parametrize("device", sorted(set(bundled("devices")) - {"potentiometer"}))
def test_a_mark_one_on_every_bundled_cell_matches_the_oracle(device):
    machine = Machine("mark1", 3, {"device": device, "association.units": 60}, classes=range(3))
    assert_follows_oracle(machine, *lesson(24, 3))
    assert machine.devices.costs["pulses_written"] > 50


@pytest.mark.parametrize("config", ["worn", "large", "textbook"])
@pytest.mark.parametrize("pair", [False, True])
def test_cells_with_every_imperfection_match_the_oracle(config, pair):
    device = {"base": "ag-a-si", "pair": pair, "spread": 1, "stuck": 0.1, "drift": 0.05, "up": {"states": 20_000}}
    overrides = {"device": device, "potentiometers.decay": 0.001, "readout": {"noise": 0.2, "bits": 10}}
    overrides |= {"photocells": {"rows": 6, "columns": 6}, "plugboard.sockets": 0, "association.units": 36}
    if config == "large":
        overrides["association.threshold"] = 1
    machine = Machine(config, 3, overrides, classes=range(3))
    assert_follows_oracle(machine, *lesson(16, 3, (6, 6)))
    assert machine.devices.costs["most_to_one_cell"] > 0


@pytest.mark.parametrize("rate", [7.5, 8.5, 100])
@pytest.mark.parametrize("range_v", [60, 260, 1000])
def test_large_steps_and_ranges_match_the_oracle_on_both_sides_of_32_bits(rate, range_v):
    overrides = {"trainer.rate": rate, "potentiometers.range_v": range_v, "potentiometers.start_v": range_v - 5}
    assert_follows_oracle(Machine("worn", 1, overrides | {"association.threshold": -2}, range(2)), *lesson(30, 2))


@st.composite
def machines(draw):
    def maybe(choices):
        return {key: draw(st.sampled_from(values)) for key, values in choices.items()}

    code, grey = draw(st.sampled_from(["binary", "one_each", "strongest", "auto"])), draw(st.integers(0, 5)) == 0
    overrides = {"response.code": code, "response.units": 20, "plugboard.sockets": 0, "clock.tick_s": 0.05} | maybe({
        "photocells.rows": [3, 7], "photocells.columns": [5, 10], "association.units": [21, 64, 150],
        "association.excitatory": [1, 3, 9], "association.inhibitory": [0, 2, 6],
        "association.threshold": [1, 2, 0, -9, 12], "response.source_sets": ["disjoint", "shared"],
        "response.bias": [False, True], "response.rule": ["sum", "mean"], "response.threshold_v": [0, 0.07],
        "response.dead_zone_v": [0, 0.05], "trainer.procedure": ["corrective", "forced", "spontaneous"],
        "trainer.system": ["alpha", "beta", "gamma"], "trainer.hold": [1, 4], "trainer.margin_v": [0, 0.3],
        "trainer.wrong": [0, 0.3], "trainer.signs": ["both"] + ["reward"] * (code not in ("binary", "auto")),
        "trainer.relative_margin": [0] + [0.2] * (code == "strongest"), "potentiometers.range_v": [0, 0.1, 0.127],
        "potentiometers.stop_at_zero": [False, True], "potentiometers.decay": [0, 0, 0.05],
        "potentiometers.start_spread_v": [0, 0, 0.1], "readout.noise": [0, 0, 0, 0.01], "readout.bits": [0, 0, 0, 12],
    })  # fmt: skip
    if grey:
        overrides |= {"photocells.grey": True, "plugboard.wiring": "identity", "response.source_sets": "shared"}
        overrides |= maybe({"association.signed": [False, True]})
    config, classes = draw(st.sampled_from(["ideal", "worn"])), draw(st.sampled_from([2, 3, 18]))
    return Machine(config, draw(st.integers(0, 99)), overrides, classes=range(classes))


@settings(max_examples=200)
@given(machines())
def test_any_mix_of_settings_matches_the_oracle(machine):
    assert_follows_oracle(machine, *lesson(20, len(machine.classes), machine.config.photocells.shape))


@pytest.mark.parametrize("extra", [{}, {"trainer.hold": 3, "trainer.margin_v": 20, "potentiometers.decay": 0.01}])
@pytest.mark.parametrize("config", CONFIGS)
def test_tick_by_tick_matches_the_oracle_and_phase_by_phase(config, extra):
    pictures, labels = lesson(4, 3)
    machine = Machine(config, 1, small(config) | extra, classes=range(3))
    whole, oracle = machine.copy(), Oracle(machine)
    training = machine.begin_training(pictures, labels, shuffle=False)
    for index, label in enumerate(labels):
        watched = Presentation(machine, training.frames, index, label)
        for tick, phase in enumerate(oracle.present(pictures[index], label), 1):
            assert watched.phase_at(tick) == phase
            assert np.array_equal(watched.cells_at(tick).ravel(), oracle.cells / FULL)
            assert np.array_equal(machine.as_values(watched.devices_at(tick).values) / 1e6, oracle.values)
        assert (tick, oracle.answer) == (watched.ticks, watched.answer)
        training.advance(1)
    whole.train(pictures, labels, shuffle=False)
    assert np.array_equal(whole.values, machine.as_values(watched.devices_at(tick).values) / 1e6)
    assert (whole.fingerprint, whole.time_us) == (machine.fingerprint, machine.time_us)


@pytest.mark.parametrize("config", CONFIGS)
def test_saving_testing_and_block_size_change_nothing(config, tmp_path):
    pictures, labels = lesson(700, 3)
    overrides = small(config) | {"trainer.wrong": 0.1}
    unbroken, broken = Machine(config, 2, overrides), Machine(config, 2, overrides)
    unbroken.train(pictures, labels, passes=3)
    for presentations in 1, 698, 1, 513, 887:
        broken.train(pictures, labels, presentations=presentations)
        broken.score(pictures[:50], labels[:50])
        broken.save(tmp_path / "m.npz")
        broken = Machine.load(tmp_path / "m.npz")
    assert (broken.fingerprint, broken.time_us) == (unbroken.fingerprint, unbroken.time_us)
    assert np.array_equal(broken.devices.slack, unbroken.devices.slack)
    assert np.array_equal(broken.photocells.state, unbroken.photocells.state)


@pytest.mark.parametrize("config", ["ideal", "textbook", "large"])
def test_a_lesson_too_large_to_keep_gives_the_same_dials(config, monkeypatch):
    pictures, labels = lesson(1100, 4)
    kept, streamed = Machine(config, 1, small(config)), Machine(config, 1, small(config))
    kept.train(pictures, labels, passes=2)
    monkeypatch.setattr(activity, "MAX_KEPT_BYTES", 1)
    assert streamed.train(pictures, labels, passes=2).frames.memo.count_ < len(pictures)
    assert streamed.fingerprint == kept.fingerprint


@pytest.mark.parametrize("config", CONFIGS)
def test_an_answer_does_not_depend_on_the_batch(config):
    pictures, labels = lesson(600, 2)
    machine = Machine(config, 1, small(config))
    machine.train(pictures, labels)
    nets = machine.nets(pictures)
    assert np.array_equal(machine.nets(pictures[::-1]), nets[::-1])
    assert np.array_equal(machine.nets(pictures[555:556]), nets[555:556])


@pytest.mark.parametrize("passes", [1, 7])
def test_ideal_is_scikit_learns_perceptron(passes):
    pictures, _ = lesson(900, 2)
    labels = np.random.default_rng(1).integers(2, size=900)
    machine = Machine("ideal", 5)
    machine.train(pictures, labels, passes=passes, shuffle=False)
    active = pictures.reshape(900, -1) >= 128
    active = active.astype(int) @ machine.plugboard.matrix(400) >= 2
    assert np.array_equal(machine.associate(pictures), active)
    peer = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=passes).fit(active.astype(float), labels)
    assert np.array_equal(machine.values, peer.coef_[0] * 50_000 / 1e6)


def test_textbook_is_scikit_learns_perceptron_with_an_intercept():
    pictures, labels = lesson(300, 2)
    machine = Machine("textbook")
    machine.train(pictures, labels, passes=3, shuffle=False)
    peer = Perceptron(eta0=0.1, shuffle=False, tol=None, max_iter=3).fit(pictures.reshape(300, -1) / 255, labels)
    assert machine.values == pytest.approx(peer.coef_, abs=1e-4)
    assert machine.biases == pytest.approx(peer.intercept_)


def test_sums_too_large_for_narrow_integers_stay_exact():
    overrides = {"association.units": 200_000, "association.threshold": -10, "trainer.procedure": "forced"}
    machine = Machine(
        "ideal", 1, overrides | {"association.excitatory": 1, "association.inhibitory": 0}, classes=list("ab")
    )
    picture = np.ones((1, 20, 20), bool)
    machine.train(picture, ["b"], passes=11_000)  # 200,000 x 11,000 is past 2^31
    assert machine.nets(picture)[0, 0] == 200_000 * 11_000 * 0.05


def test_values_too_large_to_add_are_refused():
    overrides = {"trainer.rate": 1000, "trainer.procedure": "forced", "photocells.rows": 1, "photocells.columns": 2}
    machine = Machine("textbook", 1, overrides | {"motors.speed_v_s": 1}, classes=list("ab"))
    with pytest.raises(ValueError, match="too large to add"):
        machine.train(np.ones((1000, 1, 2), bool), ["b"] * 1000, passes=1000)


@pytest.mark.parametrize("config", CONFIGS)
@pytest.mark.parametrize("threads", ["1", "2"])
def test_keeping_all_some_or_none_of_the_activity_changes_nothing(config, threads, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    monkeypatch.setattr("mark1.hardware.engine.activity._MIN_UNITS_FOR_A_THREAD", 1)
    monkeypatch.setattr("mark1.hardware.engine.activity._MIN_WORK_FOR_A_PROOF", 1)
    monkeypatch.setattr("mark1.hardware.engine.activity.BLOCK", 16)
    pictures, labels = lesson(900, 3)

    def saved_after_training(pictures):
        machine = Machine(config, 2, small(config))
        machine.train(pictures, labels, passes=2)
        return {name: array.tolist() for name, array in machine.saved_arrays().items()}

    for each in pictures, pictures > 127:
        whole = saved_after_training(each)
        with monkeypatch.context() as patch:
            patch.setattr("mark1.hardware.engine.activity.MAX_KEPT_BYTES", 3000)
            assert saved_after_training(each) == whole
            patch.setattr("mark1.hardware.photocells.Photocells.always_read_alike", lambda *_: False)
            patch.setattr("mark1.hardware.photocells.Photocells.steady", False)
            assert saved_after_training(each) == whole


@given(
    st.sampled_from([0, 0.001, 0.05, 0.14]),
    st.sampled_from([0, 0.1, 0.4, 3]),
    st.sampled_from([0.02, 0.5, 0.9]),
    st.sampled_from([1, 90, 255]),
)
def test_pictures_said_always_to_read_alike_do(noise, fall_s, threshold, ink):
    machine = Machine(overrides={"photocells": {"read_noise": noise, "fall_s": fall_s, "threshold": threshold}})
    frames = machine.frames_of_light(np.random.default_rng(0).integers(0, 2, (80, 20, 20), np.uint8) * np.uint8(ink))
    exposed, passed = machine.photocells.copy(), machine.photocells.copy()
    lit = exposed.expose(frames, frames.in_order(), 0).lit
    if passed.always_read_alike(frames):
        assert np.array_equal(lit, passed.look(frames, frames.in_order()).lit)
    passed.pass_by(frames, frames.in_order(), 0)
    assert np.array_equal(passed.state, exposed.state)


@pytest.mark.parametrize("config", ["ideal", "worn"])
def test_many_binary_pictures_are_sensed_as_they_are_in_small_batches(config):
    settings = {"rows": 9, "columns": 8, "read_noise": 0, "dead": 0.2, "stuck_on": 0.2, "spread": 0.6}
    machine = Machine(config, 1, {"photocells": settings, "plugboard.sockets": 0})
    pictures = np.random.default_rng(1).random((1500, 9, 8)) < 0.5
    in_batches = np.concatenate([machine.retina(batch) for batch in np.split(pictures, 15)])
    assert np.array_equal(machine.retina(pictures), in_batches)
    assert (in_batches != pictures).any()
