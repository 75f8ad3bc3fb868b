"""Each imperfection, switched on alone and measured as it would be on a bench."""

import numpy as np
import pytest
from scipy import stats

from mark1 import Machine
from mark1.hardware.engine.playback import Presentation

WHITE, BLACK = np.ones((20, 20), bool), np.zeros((20, 20), bool)
PULSE = 0.05
ALWAYS_ACTIVE = {"association.threshold": -10, "trainer.procedure": "forced"}


def ideal(**sections):
    return Machine({"base": "ideal", **sections}, classes=["down", "up"])


def bench(units=4000, **sections):
    """A machine whose motors all run on every card."""
    return Machine({"base": "ideal", **sections}, 1, ALWAYS_ACTIVE | {"association.units": units}, ["down", "up"])


def pulse(machine, way, times=1):
    before = machine.values
    machine.train(WHITE[None], [way], passes=times)
    return machine.values - before


def watch(machine, picture, label=-1):
    return Presentation(machine, machine.frames(picture[None]), 0, label)


def grey(level):
    return np.full((20, 20), level, np.uint8)


def test_cells_rise_and_fall_with_their_time_constants():
    watched = watch(ideal(photocells={"rise_s": 0.07, "fall_s": 0.16}), WHITE)
    level = np.array([watched.cells_at(tick)[0, 0] for tick in range(watched.ticks + 1)])
    seconds = 0.01 * np.arange(len(level))
    assert -1 / np.polyfit(seconds[:21], np.log(1 - level[:21]), 1)[0] == pytest.approx(0.07, rel=0.005)
    assert -1 / np.polyfit(seconds[20:], np.log(level[20:]), 1)[0] == pytest.approx(0.16, rel=0.005)


def test_an_afterimage_reaches_the_next_card_but_not_a_test_and_fades_in_a_wait():
    machine = ideal(photocells={"fall_s": 2})
    machine.show(WHITE)
    assert watch(machine, BLACK).at_read.signals.all()
    assert not machine.retina(BLACK[None]).any()
    machine.wait(2)
    assert watch(machine, BLACK).cells_at(0)[0, 0] == pytest.approx(np.exp(-2.3 / 2), rel=0.005)


@pytest.mark.parametrize("gamma", [0.6, 1, 2])
def test_gamma_moves_the_light_at_which_the_relay_closes(gamma):
    ramp = np.stack([grey(level) for level in range(256)]) / 255
    closed = ideal(photocells={"gamma": gamma, "threshold": 0.3}).retina(ramp)[:, 0, 0]
    assert closed.argmax() == np.ceil(255 * 0.3 ** (1 / gamma))


def test_spread_between_cells_is_fixed_and_of_its_size():
    machine = ideal(photocells={"spread": 0.1})
    first = watch(machine, grey(128)).trace.sensed.levels[0]
    assert first.std() / first.mean() == pytest.approx(0.1, rel=0.12)
    machine.show(WHITE)
    assert np.array_equal(watch(machine, grey(128)).trace.sensed.levels[0], first)


def test_read_noise_is_fresh_close_to_normal_and_of_its_size():
    machine, reads = ideal(photocells={"read_noise": 0.08}), []
    for _ in range(60):
        reads.append((watch(machine, grey(128)).trace.sensed.levels[0] - 128.0) / 255)
        machine.show(BLACK)
    reads = np.array(reads)
    assert (reads.mean(), reads.std()) == pytest.approx((0, 0.08), abs=0.002)
    assert stats.kstest(reads.ravel() / 0.08, "norm").statistic < 0.03
    for a, b in (reads[1:], reads[:-1]), (reads[:, 1:], reads[:, :-1]):
        assert abs(np.corrcoef(a.ravel(), b.ravel())[0, 1]) < 0.03


def test_dead_and_stuck_cells():
    assert ideal(photocells={"dead": 0.1}).retina(WHITE[None]).sum() == 360
    assert ideal(photocells={"stuck_on": 0.05}).retina(BLACK[None]).sum() == 20


def test_broken_wires_and_removed_units_carry_nothing():
    one_wire = {"excitatory": 1, "inhibitory": 0, "threshold": 1}
    assert ideal(association=one_wire, plugboard={"broken": 0.25}).associate(WHITE[None]).sum() == 384
    assert ideal(association=one_wire | {"removed": 0.5}).associate(WHITE[None]).sum() == 256


def test_a_motor_waits_out_its_delay_and_then_runs_at_its_speed():
    watched = watch(bench(motors={"speed_v_s": 2, "delay_s": 0.04}), WHITE, label=1)
    volts = [watched.at(watched.ends.read + tick).layers[0].weights[0, 0] for tick in range(12)]
    assert volts == pytest.approx([0, 0, 0, 0, 0, 0.02, 0.04, 0.06, 0.08, 0.1, 0.12, 0.12])


def test_spread_belongs_to_the_motor_and_jitter_to_the_pulse():
    for setting, alike in ("spread", 1), ("jitter", 0):
        machine = bench(motors={setting: 0.2})
        first, second = pulse(machine, "up"), pulse(machine, "up")
        assert (first.mean(), first.std()) == pytest.approx((PULSE, 0.2 * PULSE), rel=0.04)
        assert np.corrcoef(first, second)[0, 1] == pytest.approx(alike, abs=0.05)


def test_asymmetry():
    machine = bench(motors={"asymmetry": 0.1})
    assert (pulse(machine, "up")[0], pulse(machine, "down")[0]) == pytest.approx((1.1 * PULSE, -0.9 * PULSE))


def test_backlash_is_dead_travel_on_each_reversal():
    machine = bench(motors={"backlash_v": 0.12})
    pulse(machine, "up", 10)
    assert [pulse(machine, "down")[0] for _ in range(4)] == pytest.approx([0, 0, -0.03, -PULSE])
    assert [pulse(machine, "up")[0] for _ in range(4)] == pytest.approx([0, 0, 0.03, PULSE])


@pytest.mark.parametrize("limit", [0.5, 0.53])
def test_a_dial_stops_at_the_end_and_comes_straight_back(limit):
    machine = bench(potentiometers={"range_v": limit})
    assert pulse(machine, "up", 40)[0] == limit
    assert machine.devices.at_stops.all()
    assert pulse(machine, "down")[0] == pytest.approx(-PULSE)
    pulse(machine, "down", 40)
    assert machine.values[0] == -limit
    assert not pulse(bench(potentiometers={"stop_at_zero": True}), "down").any()


def test_the_wiper_reads_in_steps_and_small_pulses_add_up():
    machine = bench(potentiometers={"resolution_v": 0.22})
    assert np.cumsum([pulse(machine, "up")[0] for _ in range(8)]) == pytest.approx([0, 0] + [0.22] * 4 + [0.44] * 2)


def test_a_wiper_between_two_turns_favours_neither_sign():
    readings = [pulse(bench(potentiometers={"resolution_v": 2 * PULSE}), way)[0] for way in ("up", "down")]
    assert readings == [0.1, -0.1]


@pytest.mark.parametrize(("decay", "start"), [(0.01, 5), (1e-5, -0.02)])
def test_decay_is_exponential_even_when_it_is_less_than_a_count_a_cycle(decay, start):
    machine = bench(16, potentiometers={"decay": decay, "start_v": start}, motors={"speed_v_s": 0})
    cycles = round(1 / decay)
    waiting = machine.copy()
    machine.train(np.broadcast_to(WHITE, (100, 20, 20)), ["up"] * 100, presentations=cycles)
    waiting.wait(cycles * 0.5)
    assert (machine.values[0], waiting.values[0]) == pytest.approx((start / np.e,) * 2, rel=0.01)


def test_starting_values():
    values = bench(potentiometers={"start_v": 1, "start_spread_v": 0.3}).values
    assert (values.mean(), values.std()) == pytest.approx((1, 0.3), rel=0.04)


def test_stuck_dials_resist_motors_decay_hands_and_resets():
    machine = bench(100, potentiometers={"stuck": 0.2, "start_v": 1, "decay": 0.1})
    stuck = np.flatnonzero(pulse(machine, "down", 3) == 0)
    assert len(stuck) == 20
    machine.turn(stuck[0], 5)
    machine.damage("dials", indices=[free := min(set(range(100)) - set(stuck))])
    held = machine.values[free]
    machine.reset()
    assert (machine.values[stuck[0]], machine.values[free]) == (1, held)
    assert np.count_nonzero(machine.values != 1) == 1


def test_the_dead_zone_and_the_threshold():
    machine, said = bench(1, response={"threshold_v": 1, "dead_zone_v": 0.2}), []
    for volts in 0.79, 0.8, 1.2, 1.21:
        machine.turn(0, volts)
        said.append(machine.predict(WHITE[None])[0])
    assert said == ["down", None, None, "up"]


def test_a_hold_goes_on_until_right_and_adds_machine_time():
    for most, pulses in (50, 7), (3, 3):
        machine = bench(1, trainer={"hold": most}, potentiometers={"start_v": -0.3})
        machine.set({"trainer.procedure": "corrective"})
        assert machine.train(WHITE[None], ["up"]).tally.pulses == pulses
        assert machine.time_s == pytest.approx(0.5 + (pulses - 1) * 0.1)


def test_wrong_instructions_come_at_their_rate():
    assert pulse(bench(1, trainer={"wrong": 0.2}), "up", 10_000)[0] / PULSE == pytest.approx(6000, abs=300)


def test_gamma_keeps_the_total_of_a_source_set_and_beta_adds_a_constant():
    pictures = np.random.default_rng(0).random((500, 20, 20)) < 0.3
    gamma = ideal(trainer={"system": "gamma", "procedure": "forced"})
    gamma.train(pictures, ["up"] * 500)
    assert abs(gamma.values.sum()) < 1e-5 * PULSE * gamma.associate(pictures).sum()
    beta = ideal(trainer={"system": "beta", "procedure": "forced", "signs": "reward"}, response={"code": "strongest"})
    beta.train(pictures, ["up"] * 500)
    assert (beta.values[0::2].sum(), beta.values[1::2].sum()) == pytest.approx((500 * PULSE * 25.6,) * 2, rel=1e-4)
