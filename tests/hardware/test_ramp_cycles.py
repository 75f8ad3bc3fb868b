"""Ramps from cells that form, wake up, tire or fail. The cell has 50 states each way, from 50 to 100 µS."""

from pathlib import Path

import numpy as np
import pytest

from mark1 import Device, InputError
from mark1.device_fitting.averaging import mean_ramp
from mark1.device_fitting.fit import fit_device
from mark1.device_fitting.noise import measure_noise
from mark1.device_fitting.ramps import Ramps, read_ramps
from mark1.device_fitting.ranges import Range

PULSES = np.arange(1, 51)
CYCLE = np.concatenate([(1 - np.exp(-PULSES / 25)) / (1 - np.exp(-2)), np.exp(-PULSES / 15) * (1 - PULSES / 50)])
TRUTH = pytest.approx((50, 50, 2), abs=0.04)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(0, 0.15, count)


def cycles(count, seed=0, low=50, cycle=CYCLE):
    return low + (100 - low) * np.append(0, np.tile(cycle, count)) + noise(100 * count + 1, seed)


def read(*columns):
    """The ramps, and all that is said of them but which columns were used."""
    header = ",".join(f"G{number} (uS)" for number in range(1, len(columns) + 1))
    np.savetxt("r.csv", np.transpose(columns), delimiter=",", header=header, comments="")
    notes = []
    return read_ramps({Path("r.csv"): 0}, note=notes.append), " ".join(notes[1:])


def states_and_ratio(ramps):
    up, down = map(mean_ramp, ramps)
    return len(up) - 1, len(down) - 1, max(up.max(), down.max()) / min(up.min(), down.min())


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("seed", range(5))
def test_like_cycles_turn_before_their_sharp_step_with_no_remark(count, seed):
    ramps, said = read(cycles(count, seed))
    assert [len(ramp) for ramp in ramps.up] == [51] * count
    assert not said


def test_a_level_top_turns_at_its_last_reading():
    up = [*np.linspace(10, 99, 47), 99.8, 100.23, 100.03, 100.22]
    down = 10 + 90.22 * np.exp(-PULSES / 14)
    ramps, _ = read(np.concatenate([up + np.append(noise(47), [0] * 4), down + noise(50)]))
    assert states_and_ratio(ramps)[:2] == (50, 50)


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize(
    ("before", "after"),
    [([0.01], []), ([35], []), ([80], []), ([150], []), ([0.01] * 10, []), ([], [0.01]), ([], [200]), ([], [5] * 60)],
)
def test_stray_readings_at_the_ends_are_left_out(before, after, count):
    ramps, said = read(np.concatenate([before, cycles(count), after]))
    assert states_and_ratio(ramps) == TRUTH
    assert "left out line" in said and "a jump parts" in said


@pytest.mark.parametrize(("low", "count"), [(50, 5), (10, 1)])
def test_a_pristine_reading_does_not_set_the_ratio(low, count):
    ramps, said = read(np.append(0.01, cycles(count, low=low)))
    assert fit_device(ramps, "").settings["on_off"] == pytest.approx(100 / low, rel=0.03)
    assert "left out line 2 of 'G1 (uS)'" in said


@pytest.mark.parametrize("count", [1, 5])
def test_a_large_first_step_in_every_cycle_is_kept(count):
    abrupt = np.append(0.6 + 0.4 * PULSES / 50, CYCLE[50:])
    ramps, said = read(cycles(count, cycle=abrupt))
    assert states_and_ratio(ramps) == TRUTH
    assert not said


@pytest.mark.parametrize("swing", [0.3, 0.5, 1.8])
def test_a_first_cycle_with_another_swing_is_left_out(swing):
    readings = cycles(5)
    readings[:101] = 50 + swing * (readings[:101] - 50)
    ramps, said = read(readings)
    assert states_and_ratio(ramps) == TRUTH
    assert "unlike the later cycles" in said


@pytest.mark.parametrize("readings", [np.append(np.linspace(1, 49, 20), cycles(3)), cycles(3)[15:]])
def test_a_first_ramp_from_another_level_is_left_out(readings):
    ramps, said = read(readings)
    assert states_and_ratio(ramps) == TRUTH
    assert len(ramps.up) == 2 and "unlike the later cycles" in said


def test_slow_forming_in_a_single_cycle_is_warned_of():
    assert "ratio rests on the reading before" in read(np.append(np.linspace(1, 49, 20), cycles(1)))[1]


def test_an_unlike_first_column_is_warned_of():
    columns = [cycles(1, seed) for seed in range(5)]
    columns[0] = 50 + (columns[0] - 50) / 2
    assert "lines 2 to 52 of 'G1 (uS)' is unlike" in read(*columns)[1]


def test_retention_reads_are_not_states():
    ramps, said = read(np.append(cycles(3), 50 + noise(30)))
    assert states_and_ratio(ramps) == TRUTH
    assert "left out lines 303 to 332" in said and "after the last whole ramp" in said


@pytest.mark.parametrize(("place", "level"), [(51, 100), (101, 50)])
def test_a_hold_in_a_single_cycle_is_warned_of(place, level):
    assert "30 or more nearly flat" in read(np.insert(cycles(1), place, level + noise(30)))[1]


def test_fatigue_is_warned_of():
    assert "early ramps cover" in read(50 + (cycles(10) - 50) * np.linspace(1, 0.6, 1001))[1]


def test_a_dead_cell_is_left_out():
    ramps, said = read(*(cycles(1, seed) for seed in range(4)), 150 + np.cumsum(noise(101)))
    assert states_and_ratio(ramps) == TRUTH
    assert "left out 'G5 (uS)'" in said


def test_a_stray_reading_at_a_turn_is_refused():
    readings = cycles(1)
    readings[50] = 120
    with pytest.raises(InputError, match=r"r\.csv:52: .* far from its"):
        read(readings)


def test_two_unlike_cycles_are_both_fitted_with_a_warning():
    readings = cycles(2)
    readings[101:] = 50 + 0.55 * (readings[101:] - 50)
    ramps, said = read(readings)
    assert [ramp[-1] for ramp in ramps.up] == pytest.approx([100e-6, 77.5e-6], rel=0.01)
    assert "of 'G1 (uS)' are unlike the later ones, and all are fitted" in said


def test_a_start_in_mid_range_is_left_out_if_both_ramps_down_agree():
    ramps, said = read(cycles(2)[15:])
    assert states_and_ratio(ramps) == TRUTH
    assert "unlike the later cycles" in said


def test_averaging_by_share_is_said():
    fast = np.append(np.linspace(50, 100, 21), np.linspace(100, 50, 21)[1:])
    slow = np.append(np.linspace(50, 100, 201), np.linspace(100, 50, 201)[1:])
    ramps, said = read(np.append(fast, slow[1:]))
    assert states_and_ratio(ramps)[:2] == (110, 110)
    assert "ramps up have from 20 to 200 pulses. They are averaged by their share of the way" in said


def test_pulses_beyond_saturation_are_said():
    up = np.minimum(np.arange(1, 51) / 30, 1)
    _, said = read(cycles(5, cycle=np.append(up, 1 - up)))
    assert "ramp up is nearly flat for the last 20 of its 50 pulses" in said


def wandering_cycles(count):
    """With 0.25 µS of variation between pulses."""
    generator = np.random.default_rng(1)  # `noise` has seed 0, and the two must be independent
    readings = [50]
    for target, rate in ([(108, 0.04)] * 50 + [(47, 0.06)] * 50) * count:
        readings.append(readings[-1] + rate * (target - readings[-1]) + generator.normal(0, 0.25))
    return readings + noise(len(readings))


def test_clipped_readings_do_not_hide_the_pulse_noise():
    ramps, said = read(np.minimum(wandering_cycles(30), 95))
    assert "repeat exactly at 95 µS" in said
    assert fit_device(ramps, "").settings["pulse_noise"] == pytest.approx(0.25 / 45, rel=0.2)


def test_ramps_that_clipping_spoils_are_refused():
    ramps, _ = read(np.minimum(wandering_cycles(10), 80))
    with pytest.raises(InputError, match="compliance limit"):
        fit_device(ramps, "")


def test_rounded_readings_are_not_called_clipped():
    assert "repeat exactly" not in read(cycles(5).round())[1]


@pytest.mark.parametrize(("states", "read_noise", "count"), [(1000, 0.003, 3), (1000, 0.01, 3), (500, 0.008, 1)])
def test_read_noise_larger_than_a_step_leaves_a_straight_ramp_with_even_steps(states, read_noise, count):
    random = np.random.default_rng(0)
    truth = np.linspace(10e-6, 100e-6, states + 1)
    up, down = (list(random.normal(ramp, 90e-6 * read_noise, (count, states + 1))) for ramp in (truth, truth[::-1]))
    settings = fit_device(Ramps(up, down), "straight").settings
    siemens = Device(settings | {"pulse_noise": 0}).respond([1] * states, count=1)[:, 0]
    assert siemens == pytest.approx(truth[1:], abs=2e-6)
    middle_steps = np.diff(siemens)[states // 10 : -states // 10]
    assert middle_steps == pytest.approx(90e-6 / states, rel=0.25)


@pytest.mark.parametrize("seed", range(8))
def test_a_steep_ramp_does_not_lag_for_the_noise_on_its_first_reading(seed):
    random = np.random.default_rng(seed)
    levels = np.expm1(-np.linspace(0, 10, 101)) / np.expm1(-10)
    truth = {"up": 10e-6 + 90e-6 * levels, "down": 100e-6 - 90e-6 * levels}
    fit = fit_device(Ramps(*([random.normal(ramp, 0.9e-6)] for ramp in truth.values())), "steep")
    for name, ramp in truth.items():
        assert fit.models[name].mean(axis=1) == pytest.approx(ramp, abs=2.7e-6)


@pytest.mark.parametrize("seed", range(4))
def test_large_read_noise_does_not_pass_for_variation_between_pulses(seed):
    random = np.random.default_rng(seed)
    levels = np.expm1(-np.linspace(0, 3, 101)) / np.expm1(-3)
    ramps = Ramps(*(list(random.normal(1 + ramp, 0.05, (10, 101))) for ramp in (levels, 1 - levels)))
    noise = measure_noise(ramps, Range(1, 2))
    assert noise.read == pytest.approx(0.05, rel=0.1)
    assert noise.pulse < 0.006


def test_clear_variation_between_pulses_is_never_dropped_to_fit_a_slow_start():
    random = np.random.default_rng(1)
    walks = np.zeros((2, 10, 261))
    for pulse in range(60, 260):  # after readings that are flat, as when a turn is misplaced
        moved = walks[..., pulse] + (1.02 - walks[..., pulse]) * 0.02 + random.normal(0, 0.01, (2, 10))
        walks[..., pulse + 1] = moved.clip(0, 1)
    up, down = random.normal(walks, 0.015)
    with pytest.raises(InputError, match="misses the mean ramp"):
        fit_device(Ramps(list(10e-6 + 90e-6 * up), list(100e-6 - 90e-6 * down)), "late")


@pytest.mark.parametrize("count", [2, 3, 5])
@pytest.mark.parametrize("skipped", [20, 28, 35])
def test_a_log_that_starts_high_on_a_ramp_loses_that_piece_and_says_so(count, skipped):
    ramps, said = read(cycles(count)[skipped:])
    assert states_and_ratio(ramps) == TRUTH
    assert (len(ramps.up), len(ramps.down)) == (count - 1, count)
    assert f"left out lines 2 to {51 - skipped}" in said


@pytest.mark.parametrize("count", [1, 2, 4])
@pytest.mark.parametrize("extra", [3, 8])
def test_a_log_that_stops_low_on_a_ramp_loses_that_piece_and_says_so(count, extra):
    ramps, said = read(cycles(count + 1)[: 100 * count + 1 + extra])
    assert states_and_ratio(ramps) == TRUTH
    assert "only a small piece of a ramp" in said


def test_a_curve_in_siemens_is_refused():
    with pytest.raises(InputError, match="look like siemens"):
        Device({"up": {"curve": [1e-5, 6e-5, 1e-4]}})


@pytest.mark.parametrize("seed", range(3))
def test_a_ratio_that_pulse_noise_hides_is_right_or_called_rough(seed):
    ramp = {"states": 100}
    cell = Device(
        {"on_off": 10, "pulse_noise": 0.02, "up": ramp | {"nonlinearity": 2.4}, "down": ramp | {"nonlinearity": -2.4}}
    )
    siemens = np.random.default_rng(seed).normal(cell.respond([0] + [1] * 100 + [-1] * 100, 10, seed), 0.2e-6)
    fit = fit_device(Ramps(list(siemens[:101].T), list(siemens[100:].T)), "noisy")
    assert fit.settings["on_off"] == pytest.approx(10, rel=0.12) or "on_off" in fit.rough
    assert fit.widest_ratio in (None, pytest.approx(10, rel=0.1))


@pytest.mark.parametrize("layout", ["restarting numbers", "two files"])
@pytest.mark.parametrize("pulses", [8, 30])
def test_a_steep_first_pulse_with_no_reading_before_it_is_kept(layout, pulses):
    levels = np.expm1(-np.linspace(0, 4, pulses + 1)[1:]) / np.expm1(-4)
    up = 10 + 40 * levels
    down = 50 - 40 * levels
    random = np.random.default_rng(0)
    numbers = np.arange(1, pulses + 1)
    if layout == "two files":
        tables = {"up.csv": (numbers, up), "down.csv": (numbers, down)}
    else:
        tables = {"log.csv": (np.append(0, np.tile(numbers, 8)), np.append(10, np.tile([*up, *down], 4)))}
    for name, (counts, readings) in tables.items():
        rows = np.transpose([counts, random.normal(readings, 0.05)])
        np.savetxt(name, rows, delimiter=",", header="Pulse,G (uS)", comments="")
    notes = []
    settings = fit_device(read_ramps(dict.fromkeys(map(Path, tables), 0), note=notes.append), "steep").settings
    assert (settings["up"]["states"], settings["down"]["states"]) == (pulses, pulses)
    siemens = Device(settings | {"pulse_noise": 0}).respond([1] * pulses + [-1] * pulses)[:, 0]
    assert 1e6 * siemens == pytest.approx([*up, *down], abs=0.8)
    assert "early ramps" not in " ".join(notes)


MARKS = {"Vpulse (V)": (0, 1.5, -1.5), "Vwrite": (0, -2, 2), "Polarity": (1, 1, -1), "Mode": ("read", "SET", "RESET")}


def read_marked(heading, readings, marks):
    rows = [f"{mark},{reading}" for mark, reading in zip(marks, readings, strict=True)]
    Path("r.csv").write_text("\n".join([f"{heading},G (uS)", *rows]))
    notes = []
    ramps = read_ramps({Path("r.csv"): 0}, note=notes.append)
    return [[len(ramp) - 1 for ramp in each] for each in ramps], " ".join(notes[1:])


def saturating_cycles(count, pulse_noise, seed):
    """32 pulses each way, and the level before the first."""
    levels = [0.0]
    kicks = np.random.default_rng(seed).normal(0, pulse_noise, 64 * count)
    for pulse, kick in enumerate(kicks):
        target = 1.02 if pulse % 64 < 32 else -0.02
        levels.append(np.clip(levels[-1] + 0.12 * (target - levels[-1]) + kick, 0, 1))
    return 50 + 50 * np.array(levels) + noise(len(levels), seed)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("heading", MARKS)
def test_marked_turns_give_every_ramp_its_true_length(heading, seed):
    start, up, down = MARKS[heading]
    lengths, said = read_marked(heading, saturating_cycles(8, 0.02, seed), [start, *([up] * 32 + [down] * 32) * 8])
    assert lengths == [[32] * 8] * 2
    assert "turn" not in said and "have from" not in said


def test_a_row_may_mark_the_pulse_that_follows_its_reading():
    lengths, _ = read_marked("Vpulse", saturating_cycles(4, 0.005, 0), [*([1] * 32 + [-1] * 32) * 4, 1])
    assert lengths == [[32] * 4] * 2


def test_a_marked_log_may_start_with_the_reading_after_its_first_pulse():
    lengths, _ = read_marked("Vpulse", saturating_cycles(4, 0.005, 0)[1:], ([1] * 32 + [-1] * 32) * 4)
    assert lengths[0][-3:] == [32] * 3 and lengths[1] == [32] * 4


def test_a_marked_piece_of_a_ramp_at_the_end_is_left_out():
    marks = [0, *([1] * 32 + [-1] * 32) * 3, 1, 1]
    lengths, said = read_marked("Vpulse", saturating_cycles(4, 0.005, 0)[: len(marks)], marks)
    assert lengths == [[32] * 3] * 2
    assert "left out lines 195 to 196" in said


@pytest.mark.parametrize("first", [20, 150, 200])
def test_marks_that_the_readings_do_not_follow_are_ignored(first):
    lengths, _ = read_marked("Mode", cycles(4), ["slow"] * first + ["fast"] * (401 - first))
    assert lengths == [[50] * 4] * 2
