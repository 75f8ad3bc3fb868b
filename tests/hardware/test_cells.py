"""Analog cells, against their law in plain NumPy, and the effect of each imperfection."""

import numpy as np
import pytest

import mark1
from mark1.device_fitting.fit import fit_device
from mark1.device_fitting.ramps import Ramps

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


def on_cells(**device):
    """A machine whose cells have all been pulsed well up their ramps."""
    machine = mark1.Machine("ideal", 1, {"device": {"on_ohms": ON_OHMS, "on_off": ON_OFF, **device}}, classes=[0, 1])
    machine.pulse(np.full(512, 20))
    return machine


@pytest.mark.parametrize("how", ["wait", "show"])
def test_drift_follows_its_power_law(how):
    machine = on_cells(drift=0.1)
    before, since = machine.devices.siemens, machine.time_s
    if how == "wait":
        machine.wait(200)
    while machine.time_s < since + 200:
        machine.show(np.ones((20, 20)))
    assert machine.devices.siemens == pytest.approx(before * (220.5 / 20.5) ** -0.1, rel=1e-3)


def test_drift_spread_makes_cells_drift_apart():
    machine = on_cells(drift=0.1, drift_spread=0.02)
    before = machine.devices.siemens
    machine.wait(2000)
    powers = -np.log(machine.devices.siemens / before) / np.log(2020.5 / 20.5)
    assert (powers.mean(), powers.std()) == pytest.approx((0.1, 0.02), rel=0.1)


def test_a_pair_is_symmetric_where_one_cell_is_not():
    def up_and_down(pair):
        machine = mark1.Machine("ideal", 1, {"device": {"base": "ag-a-si", "pulse_noise": 0, "pair": pair}}, [0, 1])
        machine.pulse(np.resize([5, -5], 512))
        return machine.values[:2]

    up, down = up_and_down(pair=False)
    assert -down > 1.5 * up > 0
    assert up_and_down(pair=True) == pytest.approx([(up - down) / 2, (down - up) / 2], abs=1e-4)


def test_write_energy_is_volts_squared_times_conductance_times_width():
    machine = on_cells(up={"volts": 2, "width_s": 1e-6}, down={"volts": -1, "width_s": 1e-6})
    assert "write_energy_j" not in on_cells(up={"volts": 2, "width_s": 1e-6}).devices.costs
    siemens = (1 / ON_OFF + (0.5 + 10 / 64) * (1 - 1 / ON_OFF)) / ON_OHMS  # halfway through the pulses
    expected = {"pulses_written": 512 * 20, "most_to_one_cell": 20, "write_energy_j": 512 * 20 * 4 * siemens * 1e-6}
    assert machine.devices.costs == pytest.approx(expected, rel=1e-3)


def simulated_ramps(law, pulse_noise, read_noise, count):
    """Ramps up and down, in plain NumPy. `law` gives the level at each place from 0 to 1 along a ramp."""
    random = np.random.default_rng(2)
    places = np.linspace(0, 1, 4001)
    level = np.zeros(count)
    history = [level]
    for way in [1] * 64 + [-1] * 64:
        curve = law(places) if way > 0 else 1 - law(1 - places)
        level = np.interp(np.interp(level, curve, places) + way / 64, places, curve)
        level = np.clip(level + random.normal(0, pulse_noise, count), 0, 1)
        history.append(level)
    history = np.array(history)
    return history, history + random.normal(0, read_noise, history.shape)


LAWS = {
    "straight": lambda x: x,
    "exponential": lambda x: np.expm1(-2 * x) / np.expm1(-2),
    "S-shaped": lambda x: (np.tanh(3 * x - 1.5) / np.tanh(1.5) + 1) / 2,
}


@pytest.mark.parametrize(("pulse_noise", "read_noise", "ramps"), [(0, 0.005, 5), (0.01, 0.01, 30), (0.03, 0.02, 200)])
@pytest.mark.parametrize("law", LAWS)
def test_a_fit_recovers_a_known_ramp_and_its_pulse_noise(law, pulse_noise, read_noise, ramps, tmp_path, mark1):
    from mark1 import Device

    truth, read = simulated_ramps(LAWS[law], pulse_noise, read_noise, ramps)
    np.savetxt("up.csv", 10 + 90 * read[:65], delimiter=",")
    np.savetxt("down.csv", 10 + 90 * read[64:], delimiter=",")
    assert mark1("device", "up.csv", "down.csv", "--unit", "uS", "--out", "fit").status == 0
    device = Device(tmp_path / "fit" / "device.yaml")
    fitted = device.respond([0] + [1] * 64 + [-1] * 64, count=500).mean(axis=1)
    assert (fitted * 1e6 - 10) / 90 == pytest.approx(truth.mean(axis=1), abs=0.03)
    span = (1 - 1 / device.settings.on_off) / device.settings.on_ohms / 90e-6
    assert device.settings.pulse_noise * span == pytest.approx(pulse_noise, rel=0.25, abs=0 if pulse_noise else 0.002)


@pytest.mark.parametrize("down", [(90, 10), (80, 30)])
def test_a_fit_to_ends_that_do_not_meet_stays_within_the_data(down):
    along = LAWS["exponential"](np.linspace(0, 1, 51))
    ramps = Ramps([(10 + 90 * along) * 1e-6], [(down[0] + (down[1] - down[0]) * along) * 1e-6])
    fit = fit_device(ramps, "")
    assert (fit.settings["on_ohms"], fit.settings["on_off"]) == pytest.approx((10_000, 10), rel=0.01)
    assert max(fit.errors.values()) < 0.01


def test_a_label_cannot_be_laid_over_a_measured_curve():
    with pytest.raises(mark1.InputError, match=r"set device\.up\.curve=null"):
        mark1.Device({"up": {"curve": S_SHAPE.tolist(), "nonlinearity": 2}})


def test_a_run_names_the_keys_that_its_write_energy_lacks(mark1):
    plain = "run", "letters", "--set", "device=cell"
    assert "energy" not in mark1(*plain).out
    result = mark1(*plain, "--set", "device.up.volts=2", "--set", "device.up.width_s=1e-6")
    assert "needs device.down.volts, device.down.width_s." in " ".join(result.out.split())


def test_a_count_of_cells_that_is_a_float_is_named():
    with pytest.raises(mark1.InputError, match="should be an int, such as 100, not the float"):
        mark1.Device("epiram").respond([1], count=1e2)
