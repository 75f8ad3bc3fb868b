"""Analog cells, against their law in plain NumPy, and the effect of each imperfection."""

import numpy as np
import pytest

import mark1

ON_OHMS = 10_000
ON_OFF = 10
S_SHAPE = (1 - np.cos(np.linspace(0, np.pi, 33))) / 2


def levels(pulses, count=1, **settings):
    """Conductances as shares of the range."""
    siemens = mark1.Device({"on_ohms": ON_OHMS, "on_off": ON_OFF, **settings}).respond(pulses, count)
    return (siemens * ON_OHMS - 1 / ON_OFF) / (1 - 1 / ON_OFF)


def test_a_straight_ramp_adds_its_pulses_and_stops_at_the_ends():
    pulses = np.random.default_rng(1).integers(-40, 41, 200)
    expected = [0]
    for count in pulses:
        expected.append(np.clip(expected[-1] + count / 64, 0, 1))
    assert levels(pulses)[:, 0] == pytest.approx(expected[1:], abs=1e-3)


@pytest.mark.parametrize("label", [0.5, 2.4, -4.88])
def test_a_nonlinear_ramp_is_exponential_and_the_same_in_long_and_short_bursts(label):
    ramp = levels([1] * 64, up={"nonlinearity": label})[:, 0]
    steps = np.diff(ramp[7::8], prepend=0)
    assert steps[1:] / steps[:-1] == pytest.approx(steps[1] / steps[0], rel=0.02)
    assert ramp[-1] == pytest.approx(1, abs=2e-3) and np.sign(ramp[31] - 0.5) == np.sign(label)
    assert levels([8] * 8, up={"nonlinearity": label})[:, 0] == pytest.approx(ramp[7::8], abs=2e-3)


def test_a_measured_ramp_is_followed():
    assert levels([1] * 32, up={"states": 32, "curve": S_SHAPE.tolist()})[:, 0] == pytest.approx(S_SHAPE[1:], abs=0.01)


def test_pulse_noise_grows_with_the_root_of_the_count():
    assert levels([25], 4000, pulse_noise=0.01).std() == pytest.approx(0.05, rel=0.1)


def test_stuck_cells_never_change():
    before, after = levels([1, 20], 4000, stuck=0.25)
    assert np.mean(before == after) == pytest.approx(0.25, abs=0.03)


def test_spread_makes_cells_differ():
    assert levels([32], 500).std() < 1e-9 < 0.02 < levels([32], 500, spread=1).std()


@pytest.mark.parametrize("ramp", [{"nonlinearity": 2.4}, {"curve": S_SHAPE.tolist()}], ids=["exponential", "S-shaped"])
def test_a_fit_recovers_a_known_ramp(ramp, tmp_path, mark1):
    from mark1 import Device

    truth = Device({"up": ramp}).respond([0] + [1] * 64 + [-1] * 64)[:, 0]
    noise = np.random.default_rng(2).normal(0, 0.005 * np.ptp(truth), (len(truth), 10))
    for name, part in ("up", slice(0, 65)), ("down", slice(64, None)):
        np.savetxt(tmp_path / f"{name}.csv", (truth[:, None] + noise)[part], delimiter=",")
    files = [str(tmp_path / name) for name in ("up.csv", "down.csv")]
    assert mark1("device", *files, "--unit", "S", "--out", str(tmp_path / "fit")).status == 0
    fitted = Device(tmp_path / "fit" / "device.yaml").respond([0] + [1] * 64 + [-1] * 64, count=200).mean(axis=1)
    assert fitted == pytest.approx(truth, abs=0.03 * np.ptp(truth))
