"""Pulse ramps, as people save them."""

from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

from mark1 import Device, InputError
from mark1.cli import device as device_command
from mark1.device_fitting.fit import fit_device
from mark1.device_fitting.ramps import Ramps, read_ramps
from mark1.device_fitting.report import figures_in_words
from mark1.device_fitting.units import parse_unit
from mark1.hardware.devices.cell_law import exponential

UP = np.linspace(10, 100, 11)  # microsiemens
DOWN = np.linspace(100, 10, 7)
BOTH = np.concatenate([UP, DOWN[1:]])


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(heading, readings, numbered=False, separator=",", **options):
    rows = [f"{n}{separator}{each:.9g}" if numbered else f"{each:.9g}" for n, each in enumerate(readings)]
    Path("r.csv").write_text("\n".join([f"pulse{separator}{heading}" if numbered else heading, *rows]), "utf-8")
    return read_ramps({Path("r.csv"): 0}, **options)


@pytest.mark.parametrize("numbered", [False, True])
@pytest.mark.parametrize(
    ("heading", "readings"),
    [
        ("G (uS)", BOTH),
        ("conductance\uff08µS\uff09", BOTH),
        ("Conductance", BOTH / 1e6),
        ("R_kOhm", 1000 / BOTH),
        ("resistance [MΩ]", 1 / BOTH),
        ("I (nA)", -200 * BOTH),
    ],
)
def test_any_unit_gives_the_same_ramps(heading, readings, numbered):
    [up], [down] = read(heading, readings, numbered, read_voltage=-0.2)
    assert up * 1e6 == pytest.approx(UP) and down * 1e6 == pytest.approx(DOWN)


def test_many_cycles_in_one_column_are_cut_at_their_turns():
    ramps = read("G (uS)", [*BOTH, *BOTH[1:], *BOTH[1:]], True, ";")
    assert [list(map(len, each)) for each in ramps] == [[11] * 3, [7] * 3]


@pytest.mark.parametrize(
    ("heading", "readings", "message"),
    [
        ("conductance", BOTH, "add --unit"),
        ("resistance in kiloohms", 1000 / BOTH, "add --unit"),
        ("current (A)", BOTH, "add --read-voltage"),
        ("G (uS)", [*BOTH, 9.9e37], "r.csv:19: .*overflow"),
        ("G (uS)", UP, "no ramp goes down"),
        ("G (uS)", [*BOTH, np.nan, 3], "r.csv:19: 'nan' is not a number"),
    ],
)
def test_what_cannot_be_told_is_named(heading, readings, message):
    with pytest.raises(InputError, match=message):
        read(heading, readings)


def test_columns_of_deviations_and_of_programming_currents_are_not_ramps():
    rows = [f"{each},{each / 20},{n % 3}" for n, each in enumerate(BOTH)]
    Path("r.csv").write_text("\n".join(["G mean (uS),G std (uS),Iprog (uA)", *rows]))
    [up], [down] = read_ramps({Path("r.csv"): 0})
    assert up * 1e6 == pytest.approx(UP) and down * 1e6 == pytest.approx(DOWN)


def test_readings_that_skip_pulses_are_refused():
    Path("r.csv").write_text("\n".join(["pulse,G (uS)", *(f"{5 * n},{each}" for n, each in enumerate(BOTH))]))
    with pytest.raises(InputError, match="5 pulses apart"):
        read_ramps({Path("r.csv"): 0})


@pytest.mark.parametrize("length", [1, 3])
def test_a_spike_is_named(length):
    readings = np.concatenate([np.linspace(10, 100, 50), np.linspace(100, 10, 50)])
    readings[30 : 30 + length] = 300
    with pytest.raises(InputError, match=r"r\.csv:32: .* far from its"):
        read("G (uS)", readings)


def test_noisy_cycles_of_one_length_are_cut_alike():
    cycle = np.concatenate([1 - np.exp(-np.arange(50) / 15), np.exp(-np.arange(50) / 15)])
    noise = np.random.default_rng(1).normal(0, 0.02, 1001)
    ramps = read("G (uS)", 10 + 90 * (np.resize(cycle, 1001) + noise))
    assert {len(ramp) for ramp in ramps.up + ramps.down} == {51}


def test_a_gap_in_the_pulse_numbers_is_named():
    Path("r.csv").write_text("\n".join(["pulse,G (uS)", *(f"{n + 3 * (n > 5)},{each}" for n, each in enumerate(BOTH))]))
    with pytest.raises(InputError, match=r"r\.csv:8: these readings are 4 pulses apart"):
        read_ramps({Path("r.csv"): 0})


def read_table(columns, above="", direction=0, **options):
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    Path("r.csv").write_text(above + "\n".join([",".join(columns), *rows]), "utf-8")
    return read_ramps({Path("r.csv"): direction}, **options)


def assert_one_ramp_each_way(ramps):
    [up], [down] = ramps
    assert up * 1e6 == pytest.approx(UP) and down * 1e6 == pytest.approx(DOWN)


@pytest.mark.parametrize("leakage", [np.random.default_rng(1).normal(1e-5, 1e-6, 17), np.zeros(17)])
def test_a_column_of_noise_is_left_out_and_named(leakage):
    notes = []
    assert_one_ramp_each_way(read_table({"Id (uA)": BOTH, "Ig (uA)": leakage}, read_voltage=1, note=notes.append))
    assert notes == ["r.csv: used 'Id (uA)' as read at 1 V, and left out 'Ig (uA)'."]


def test_columns_with_different_prefixes_are_all_read():
    ramps = read_table({"A (uS)": BOTH, "B (mS)": (BOTH + BOTH**2 / 100) / 1000})
    assert np.array(ramps.up) * 1e6 == pytest.approx(np.array([UP, UP + UP**2 / 100]))


@pytest.mark.parametrize("above", ["Instrument,B1500A\nDate,2026-01-02\nVread,0.1\n\n", "Limit (A),auto,on,off\nV,1\n"])
def test_an_instruments_notes_are_skipped(above):
    assert_one_ramp_each_way(read_table({"Pulse": range(17), "G (uS)": BOTH}, above))
    with pytest.raises(InputError, match=f"r.csv:{above.count(chr(10)) + 19}: 'x' is not a number"):
        read_table({"Pulse": range(18), "G (uS)": [*BOTH, "x"]}, above)


def test_pulse_numbers_may_count_back_down():
    assert_one_ramp_each_way(read_table({"Pulse": [*range(11), *range(9, 3, -1)], "G (uS)": BOTH}))


def test_a_unit_chooses_among_quantities_and_corrects_a_prefix():
    assert_one_ramp_each_way(read_table({"G (uS)": 2 * BOTH, "R (ohm)": 1000 / BOTH}, unit=parse_unit("kohm")))


THRICE = {"G (uS)": BOTH.repeat(3)}


@pytest.mark.parametrize(
    ("columns", "unit", "message"),
    [
        ({"Pulse": np.arange(17).repeat(3)} | THRICE, "", "3: pulse 0 has more than one reading"),
        ({"row": range(51), "Pulse": np.arange(17).repeat(3)} | THRICE, "", "3: pulse 0 has more"),
        ({"k": np.arange(17).repeat(3)} | THRICE, "", "3: pulse 0 has more"),
        ({"Device": ["a", "b", "c"] * 17} | THRICE, "", "3: the rows go from cell to cell"),
        ({"Pulse": range(16, -1, -1), "G (uS)": BOTH}, "", "3: the pulse numbers fall"),
        ({"Time (s)": np.linspace(2, 1, 17), "G (uS)": BOTH}, "", "3: the times fall"),
        ({"A (uS)": BOTH, "B (pS)": BOTH**2}, "", "1: .* over 100 times as much as 'B"),
        ({"R (kΩ)": BOTH}, "uS", "1: .* another quantity than --unit"),
        ({"R": BOTH}, "uS", "1: .* another quantity than --unit"),
        ({"R1": BOTH, "R2": BOTH}, "uS", "1: .* another quantity than --unit"),
        ({"resistance in kiloohms": BOTH}, "uS", "1: .* another quantity than --unit"),
        ({"A (uS)": BOTH, "B (mS)": BOTH}, "uS", "1: the headings give different units"),
    ],
)
def test_a_table_that_would_be_misread_is_refused_at_its_line(columns, unit, message):
    with pytest.raises(InputError, match=f"r.csv:{message}"):
        read_table(columns, unit=parse_unit(unit))


@pytest.mark.parametrize("seed", range(5))
def test_cycles_that_saturate_under_pulse_noise_are_cut_where_the_slope_changes(seed):
    random = np.random.default_rng(seed)
    levels = [0]
    for goal in np.tile(np.repeat([1.157, -0.157], 50), 10):
        levels.append(np.clip(levels[-1] + 0.04 * (goal - levels[-1]) + random.normal(0, 0.02), 0, 1))
    ramps = read("G (uS)", 10 + 90 * random.normal(levels, 0.005))
    assert {len(ramp) for ramp in ramps.up + ramps.down} == {51}


def linear_cycles(seed, pulse_noise, cells=1, lengths=(50, 50), read_noise=0.0):
    """The microsiemens of 50-state cells, before the first pulse and after each one. There is a row for each cell."""
    random = np.random.default_rng(seed)
    levels = [np.zeros(cells)]
    for way in np.repeat(np.resize([1, -1], len(lengths)), lengths):
        levels.append(np.clip(levels[-1] + random.normal(way / 50, pulse_noise, cells), 0, 1))
    return 10 + 90 * random.normal(levels, read_noise).T


def read_cells(cells, **options):
    return read_table({f"c{place} (uS)": cell for place, cell in enumerate(cells)}, **options)


def states_of(ramps):
    return [[len(ramp) - 1 for ramp in each] for each in ramps]


NOISES = [(0.002, 0), (0.005, 0), (0.01, 0.01), (0.02, 0), (0.03, 0), (0, 0.02)]


@pytest.mark.parametrize(("pulse_noise", "read_noise"), NOISES)
def test_noisy_columns_share_one_turn(pulse_noise, read_noise):
    for seed in range(20):
        ramps = read_cells(linear_cycles(seed, pulse_noise, 30, read_noise=read_noise))
        [up], [down] = map(set, states_of(ramps))
        assert len(ramps.up) == len(ramps.down) == 30
        assert (up, down) == pytest.approx((50, 50), abs=pulse_noise > 0.02)


@pytest.mark.parametrize("extra_pulses", [0, 30])
@pytest.mark.parametrize(("pulse_noise", "read_noise"), NOISES)
def test_noisy_cycles_in_one_column_share_one_period(pulse_noise, read_noise, extra_pulses):
    for seed in range(20):
        [readings] = linear_cycles(seed, pulse_noise, 1, [50] * 60 + [extra_pulses], read_noise)
        up, down = states_of(read("G (uS)", readings))
        assert up[:30] + down == pytest.approx([50] * 60, abs=pulse_noise > 0.02)


@pytest.mark.parametrize(("pulse_noise", "read_noise"), [(0, 0), (0.002, 0), (0, 0.005)])
def test_ramps_that_clearly_turn_at_different_places_keep_their_own_turns(pulse_noise, read_noise):
    cells = [linear_cycles(up, pulse_noise, 1, (up, 80 - up), read_noise)[0] for up in (40, 45, 50)]
    assert states_of(read_cells(cells))[0] == pytest.approx([40, 45, 50], abs=1)
    lengths = [50, 50, 35, 35, 50, 50, 42, 42, 50, 50]
    [readings] = linear_cycles(1, pulse_noise, 1, lengths, read_noise)
    assert states_of(read("G (uS)", readings))[0] == pytest.approx(lengths[::2], abs=1)


@pytest.mark.parametrize(("pulse_noise", "read_noise"), [(0, 0), (0, 0.003), (0.003, 0)])
def test_cells_of_different_ranges_are_not_variation_between_pulses(pulse_noise, read_noise):
    scales = np.linspace(0.6, 1.4, 10)
    cells = scales[:, None] * linear_cycles(1, pulse_noise, 10, read_noise=read_noise)
    fit = fit_device(read_cells(cells, column_names=[f"c{place} (uS)" for place in range(10)]), "")
    assert (fit.settings["pulse_noise"], fit.read_noise) == pytest.approx((pulse_noise, read_noise), abs=0.001)
    assert fit.measured_spread == pytest.approx(scales.std(), abs=0.02)
    assert fit.model_spread < 0.04


@pytest.mark.parametrize("heading", ["Pulse", "Index", "Time (s)", "k"])
@pytest.mark.parametrize("word", ["Average", ""])
def test_a_footer_is_refused(heading, word):
    with pytest.raises(InputError, match=r"r\.csv:19: column 1 has .* delete this line"):
        read_table({heading: [*range(17), word], "G (uS)": [*BOTH, 12]})


@pytest.mark.parametrize("count", [1, 3, 8, 30])
@pytest.mark.parametrize("pulse_noise", [0, 0.02])
def test_ramps_along_rows_are_refused(count, pulse_noise):
    np.savetxt("r.csv", linear_cycles(1, pulse_noise, count, read_noise=0.002), delimiter=",")
    with pytest.raises(InputError, match=r"r\.csv:1: .* each ramp should run down a column"):
        read_ramps({Path("r.csv"): 0}, parse_unit("uS"))


@pytest.mark.parametrize(("shape", "direction", "message"), [((8, 100), 0, "like noise"), ((100, 1), 1, "explains")])
def test_noise_is_not_fitted(shape, direction, message):
    np.savetxt("r.csv", np.random.default_rng(1).normal(50, 1, shape), delimiter=",")
    with pytest.raises(InputError, match=message):
        read_ramps({Path("r.csv"): direction}, parse_unit("uS"))


@pytest.mark.parametrize(
    ("other", "own"),
    [("I_write", "I_read"), ("Ipulse", "Iread"), ("Iprog", "I"), ("Gate current", "Id"), ("I_leak", "I after write")],
)
def test_only_the_read_current_is_used(other, own):
    assert_one_ramp_each_way(read_table({f"{other} (uA)": 2 * BOTH, f"{own} (uA)": BOTH / 5}, read_voltage=0.2))


@pytest.mark.parametrize(
    ("heading", "factor"), [("Vread (V)", 1), ("V_read", -1), ("Read voltage [mV]", 1000), ("Vr_mV", 1000)]
)
def test_a_files_read_voltage_is_used_and_a_conflict_is_refused(heading, factor):
    volts = np.where(np.arange(17) < 5, 0.1, 0.2)
    columns = {heading: factor * volts, "I (uA)": volts * BOTH}
    assert_one_ramp_each_way(read_table(columns))
    with pytest.raises(InputError, match=r"r\.csv:7: .*0\.2 V, which disagrees with --read-voltage"):
        read_table(columns, read_voltage=0.1)
    assert_one_ramp_each_way(read_table({heading: [factor / 5] * 17, "I (uA)": BOTH / 5}, read_voltage=0.2))


@pytest.mark.parametrize(
    ("above", "row", "unit"),
    [
        ("Pulse\tConductance\n\tuS", "{pulse}\t{microsiemens}", ""),
        ("Pulse,Vread,I\n(#),(mV),(A)", "{pulse},200,{amperes}", ""),
        (
            "Style,Standard\nCount,17\nIndex,Reading,Unit,Value,Relative Time",
            "{pulse},{amperes},Amp DC,0.2,{time}",
            "A",
        ),
        ("SetupTitle, LTP\nDimension1, 17, 17\nDataName, Index, V1, I1", "DataValue, {pulse}, 0.2, {amperes}", "A"),
    ],
)
def test_an_instruments_export_is_read(above, row, unit):
    rows = [row.format(pulse=n, microsiemens=each, amperes=each * 2e-7, time=n / 50) for n, each in enumerate(BOTH)]
    Path("r.csv").write_text("\n".join([above, *rows]))
    assert_one_ramp_each_way(read_ramps({Path("r.csv"): 0}, parse_unit(unit), 0.2))


@pytest.mark.parametrize("seed", range(3))
def test_pulse_noise_does_not_shrink_the_on_off_ratio(seed):
    fit = fit_device(read("G (uS)", linear_cycles(seed, 0.02, 1, [50] * 200)[0]), "")
    assert (fit.settings["on_off"], fit.settings["pulse_noise"]) == pytest.approx((10, 0.02), rel=0.1)


def s_shaped_cycle():
    levels = 1 / (1 + np.exp(-(np.arange(61) - 30) / 4))
    levels = (levels - levels[0]) / np.ptp(levels)
    return np.concatenate([10 + 90 * levels, 100 - 90 * levels[1:]])


@pytest.mark.parametrize(("cells", "read_noise"), [(1, 0), (10, 0), (10, 0.2)])
def test_an_s_shaped_ramp_is_followed_and_has_no_label(cells, read_noise):
    truth = s_shaped_cycle()
    fit = fit_device(read_cells(np.random.default_rng(1).normal(truth, read_noise, (cells, 121))), "")
    assert (fit.settings["on_ohms"], fit.settings["on_off"]) == pytest.approx((10_000, 10), rel=0.02)
    assert fit.settings["pulse_noise"] < 0.001
    up = fit.settings["up"]["states"]
    assert up == pytest.approx(60, abs=3 if read_noise else 0)  # noise hides where the flat top turns
    simulated = Device(fit.settings).respond([0] + [1] * up + [-1] * (120 - up), count=100).mean(axis=1)
    assert simulated * 1e6 == pytest.approx(truth, abs=2.7)
    assert fit.labels == {"up": None, "down": None}


@pytest.mark.parametrize("read_noise", [0, 0.002])
@pytest.mark.parametrize(("before", "after"), [(5, 0), (20, 20)])
def test_a_flat_baseline_is_left_out_and_named(before, after, read_noise):
    truth = np.pad(linear_cycles(1, 0)[0], (before, after), "edge")
    notes = []
    ramps = read("G (uS)", np.random.default_rng(1).normal(truth, 90 * read_noise), note=notes.append)
    assert states_of(ramps) == [[50], [50]]
    assert f"baseline of {before} readings at the start and {after} at the end" in notes[1]
    assert max(fit_device(ramps, "").errors.values()) < 0.02


@pytest.mark.parametrize("seed", range(3))
def test_a_slow_start_after_a_steep_end_belongs_to_the_next_ramp(seed):
    levels = np.expm1(np.linspace(0, 5, 51)) / np.expm1(5)
    truth = np.concatenate([10 + 90 * levels, 100 - 90 * levels[1:]])
    assert states_of(read("G (uS)", np.random.default_rng(seed).normal(truth, 0.2))) == [[50], [50]]


def test_a_device_that_misses_the_ramps_is_refused(mark1):
    [readings] = linear_cycles(1, 0)
    np.savetxt("paused.csv", np.insert(readings, 25, [readings[25]] * 20))
    result = mark1("device", "paused.csv", "--unit", "uS", "--out", "fit")
    assert result.status and not Path("fit/device.yaml").exists()
    assert "paused.csv: the fitted device misses the mean ramp up" in result.err


@pytest.mark.parametrize(
    ("heading", "column"),
    [
        *[(heading, 1.1 * BOTH) for heading in ("ΔG", "Delta G", "G-G0", "dG", "log G", "Mean", "Fit")],
        ("G2", BOTH - 9.5),
        ("G2", BOTH - 100),
    ],
)
def test_a_derived_column_is_not_another_cell(heading, column):
    assert_one_ramp_each_way(read_table({f"{heading} (uS)": column, "G (uS)": BOTH}))


@pytest.mark.parametrize("statistic", ["Min", "Max", "SD", "Range", "Upper", "Q1"])
def test_a_mean_beside_statistics_alone_is_used(statistic):
    assert_one_ramp_each_way(read_table({"Mean (uS)": BOTH, f"{statistic} (uS)": BOTH / 2}))


def test_a_change_alone_is_refused():
    with pytest.raises(InputError, match=r"r\.csv:1: .* is a change"):
        read_table({"ΔG (uS)": BOTH - 9})


@pytest.mark.parametrize(
    ("above", "heading"),
    [
        ("", "I at 0.2 V (uA)"),
        ("", "Iread @ 200 mV (uA)"),
        ("", "I after set (Vread=-0.2V) (uA)"),
        ("Read voltage (V),0.2\n", "I (uA)"),
        ("TestParameter, Vread, 0.2\n", "I (uA)"),
        ("# Vread = 200 mV\n", "I (uA)"),
        ("Read voltage 1 (V),0.2\n", "I (uA)"),
        ("Read voltage 2,0.2 V\n", "I (uA)"),
        ("Vread 2 = 0.2\n", "I (uA)"),
        ("Vread,200 millivolts\n", "I (uA)"),
        ("Vread 200 (mV)\n", "I (uA)"),
        ("Vread,0.2,Volts\n", "I (uA)"),
        ("# Vread=0.2 Vset=1.5\n", "I (uA)"),
        ("# Vread = 0.2 V, 100 ns\n", "I (uA)"),
        ("Read voltage (V),0.2,set by hand\n", "I (uA)"),
    ],
)
def test_a_read_voltage_in_a_heading_or_a_note_is_used_and_a_conflict_is_refused(above, heading):
    columns = {"Pulse": range(17), heading: BOTH / 5}
    assert_one_ramp_each_way(read_table(columns, above))
    with pytest.raises(InputError, match=r"r\.csv:1: .*0\.2 V, which disagrees with --read-voltage"):
        read_table(columns, above, read_voltage=0.1)


def test_each_column_is_read_at_its_own_voltage():
    ramps = read_table({"I at 0.1 V (uA)": BOTH / 10, "I at 0.5 V (uA)": BOTH**2 / 200})
    assert np.array(ramps.up) * 1e6 == pytest.approx(np.array([UP, UP**2 / 100]))


@pytest.mark.parametrize("heading", ["Voltage (V)", "Vd (V)"])
def test_a_constant_voltage_must_be_confirmed_unless_it_is_the_pulses(heading):
    columns = {heading: [0.2] * 17, "I (uA)": BOTH / 5}
    assert_one_ramp_each_way(read_table(columns, read_voltage=0.2))
    for volts in None, 0.1:
        with pytest.raises(InputError, match=r"r\.csv:2: .* may be the read voltage or the height"):
            read_table(columns, read_voltage=volts)
    with pytest.raises(InputError, match=r"r\.csv:1: the note of Vds is 0\.2 V"):
        read_table({"Id (uA)": BOTH / 5}, "Vds,0.2\n", read_voltage=0.1)
    assert_one_ramp_each_way(read_table({"Pulse voltage (V)": [2] * 17, "I (uA)": BOTH / 5}, read_voltage=0.2))


def curved(curvature: float) -> np.ndarray:
    """From 0 to 1 in 50 pulses."""
    return np.expm1(-curvature * np.linspace(0, 1, 51)) / np.expm1(-curvature)


@pytest.mark.parametrize(("factor", "covered"), [(2, "20 to 200"), (10, "100 to 1000"), (0.5, "5 to 50")])
def test_ranges_that_are_far_apart_are_refused(factor, covered):
    with pytest.raises(InputError, match=f"up cover 10 to 100 µS, but the ramps down cover {covered} µS.*read voltage"):
        fit_device(Ramps([UP / 1e6], [factor * DOWN / 1e6]), "")


def test_a_ramp_that_stops_half_way_is_fitted_and_its_range_is_stated():
    fit = fit_device(read("G (uS)", [*(10 + 90 * curved(2)), *(100 - 45 * curved(3))[1:]]), "")
    assert dict(figures_in_words(fit))["Measured range"] == "10 to 100 µS up, 55 to 100 µS down"


@pytest.mark.parametrize("read_noise", [0, 0.0022])
def test_cells_of_different_curvatures_are_not_variation_between_pulses(read_noise):
    rng = np.random.default_rng(1)
    up = [10 + 90 * curved(each) + rng.normal(0, 90 * read_noise, 51) for each in rng.normal(2, 0.7, 20)]
    down = [100 - 90 * curved(each) + rng.normal(0, 90 * read_noise, 51) for each in rng.normal(3, 0.7, 20)]
    fit = fit_device(Ramps([ramp / 1e6 for ramp in up], [ramp / 1e6 for ramp in down]), "")
    assert fit.settings["pulse_noise"] < 0.001
    assert fit.read_noise == pytest.approx(read_noise, abs=0.0003)


@pytest.mark.parametrize("heading", ["Gmax (uS)", "Gmin (uS)"])
def test_a_bound_is_not_another_cell(heading):
    [up], [down] = read_table({heading: BOTH**2 / 100, "G (uS)": BOTH})
    assert up * 1e6 == pytest.approx(UP) and down * 1e6 == pytest.approx(DOWN)


@pytest.mark.parametrize("others", [{}, {"G2 (uS)": BOTH}])
def test_a_column_of_unreadable_numbers_is_named(others):
    with pytest.raises(InputError, match=r"r\.csv:2: '10.0u' is not a number, in column 2"):
        read_table({"pulse": range(17), "G (S)": [f"{each}u" for each in BOTH]} | others)


def test_a_model_that_is_wider_than_the_mean_ramps_says_so():
    steps = np.random.default_rng(0).normal(1.8, 0.9, (2, 20, 50))
    climbs = np.pad(steps.cumsum(axis=2), [(0, 0), (0, 0), (1, 0)])
    fit = fit_device(Ramps(list((10 + climbs[0]) / 1e6), list((100 - climbs[1]) / 1e6)), "")
    assert "The mean ramps span only 10" in dict(figures_in_words(fit))["On/off ratio"]
    clean = fit_device(Ramps([UP / 1e6], [DOWN / 1e6]), "")
    assert "span only" not in dict(figures_in_words(clean))["On/off ratio"]


def ramps_of(states, label, cells, pulse_noise=0.0, read_noise=0.0, seed=1):
    """Of cells that span 10 to 100 microsiemens, and that move fast at the start of each ramp if `label` is above 0."""
    laws = {"up": {"states": states, "nonlinearity": label}, "down": {"states": states, "nonlinearity": -label}}
    siemens = Device(laws | {"pulse_noise": pulse_noise}).respond([0] + [1] * states + [-1] * states, cells, seed)
    readings = np.random.default_rng(seed).normal(siemens, 90e-6 * read_noise)
    return Ramps(list(readings[: states + 1].T), list(readings[states:].T))


@pytest.mark.parametrize("label", [0, 2.4, 4])
def test_the_pulse_noise_of_a_cell_with_few_states_is_recovered(label):
    fit = fit_device(ramps_of(12, label, cells=60, pulse_noise=0.02, read_noise=0.01), "")
    assert fit.settings["pulse_noise"] == pytest.approx(0.02, rel=0.15)
    assert "pulse_noise" not in fit.rough


def test_figures_from_one_short_ramp_are_called_rough_or_unknown():
    words = dict(figures_in_words(fit_device(ramps_of(12, 2, cells=1, pulse_noise=0.02, read_noise=0.01), "")))
    assert "rough" in words["Variation between pulses"] and "rough" in words["Read noise"]
    assert "rough" in words["On/off ratio"]
    assert words["Difference between ramps"] == "not known from one ramp each way"


@pytest.mark.parametrize("states", [12, 20, 30])
def test_one_ramp_with_no_noise_shows_none(states):
    levels = (1 - np.cos(np.linspace(0, np.pi, states + 1))) / 2
    fit = fit_device(Ramps([(10 + 90 * levels) / 1e6], [(100 - 90 * levels) / 1e6]), "")
    assert fit.settings["pulse_noise"] < 0.0003


@pytest.mark.parametrize("seed", range(3))
def test_read_noise_does_not_widen_the_on_off_ratio(seed):
    fit = fit_device(ramps_of(12, 0, cells=20, pulse_noise=0.02, read_noise=0.01, seed=seed), "")
    assert fit.settings["on_off"] == pytest.approx(10, rel=0.07)


def test_coarse_rounding_does_not_widen_the_on_off_ratio():
    [up], [down] = ramps_of(50, 2, cells=1)
    fit = fit_device(Ramps([up.round(5)], [down.round(5)]), "")
    assert fit.settings["on_off"] == pytest.approx(10, rel=0.05)
    assert "on_off" in fit.rough


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("curvature_down", "is_uncertain"), [(-4, True), (6, False)])
def test_a_flat_top_is_called_uncertain_unless_a_sharp_step_ends_it(curvature_down, is_uncertain, seed):
    truth = np.concatenate([10 + 90 * curved(8), 100 - 90 * curved(curvature_down)[1:]])
    notes = []
    ramps = read("G (uS)", np.random.default_rng(seed).normal(truth, 0.9), note=notes.append)
    assert ("the turning point is uncertain" in " ".join(notes)) == is_uncertain
    assert is_uncertain or states_of(ramps) == [[50], [50]]


@pytest.mark.parametrize("headings", ["G", "GHI"])
def test_a_letter_that_agrees_with_the_unit_or_only_names_a_column_is_accepted(headings):
    ramps = read_table(
        {letter: BOTH ** (1 + place / 10) for place, letter in enumerate(headings)}, unit=parse_unit("uS")
    )
    assert len(ramps.up) == len(headings)


@pytest.mark.parametrize("write_volts", [[2] * 101, [2] * 51 + [-2] * 50])
def test_rows_of_writes_between_the_reads_are_named(write_volts):
    [microsiemens] = linear_cycles(1, 0.005)
    currents = np.column_stack([write_volts * microsiemens, 0.2 * microsiemens]).ravel()
    with pytest.raises(InputError, match=r"r\.csv:3: .* alternate between two kinds, as writes and reads do"):
        read("I (uA)", currents, read_voltage=0.2)


def read_columns_of(headings, *columns, **options):
    rows = [",".join(map(str, row)) for row in zip(*columns, strict=True)]
    Path("r.csv").write_text("\n".join([headings, *rows]), "utf-8")
    return read_ramps({Path("r.csv"): 0}, **options)


@pytest.mark.parametrize("heading", ["Number of pulses", "n_pulses", "Pulse (a.u.)", "Npulse", "Impulsions", "x"])
def test_a_count_that_skips_is_refused_under_any_heading(heading):
    with pytest.raises(InputError, match=r"r\.csv:3: these readings are 5 pulses apart"):
        read_columns_of(f"{heading},G (uS)", range(0, 5 * len(BOTH), 5), BOTH + 0.5)


@pytest.mark.parametrize("heading", ["Time (s)", "Pulse width (ns)", "Pulse amplitude (mV)", "elapsed"])
def test_other_even_columns_are_not_counts_of_pulses(heading):
    [up], _ = read_columns_of(f"{heading},G (uS)", range(0, 5 * len(BOTH), 5), BOTH + 0.5)
    assert len(up) == len(UP)


@pytest.mark.parametrize("form", ["%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p"])
def test_dates_and_times_must_not_fall(form):
    times = [(datetime(2025, 1, 31, 23, 58) + timedelta(seconds=20 * n)).strftime(form) for n in range(len(BOTH))]
    [up], _ = read_columns_of("When,G (uS)", times, BOTH)
    assert len(up) == len(UP)
    with pytest.raises(InputError, match="the times fall"):
        read_columns_of("When,G (uS)", times[::-1], BOTH[::-1])


def test_zeros_that_pad_a_column_are_refused():
    falling = [*np.geomspace(100, 30, 7), 0, 0, 0, 0]
    with pytest.raises(InputError, match=r"r\.csv:9: column 2 ends in zeros"):
        read_columns_of("up (uS),down (uS)", UP, falling)


def test_the_read_voltage_is_stated():
    notes = []
    [up], _ = read("I_0p2V (uA)", BOTH * 0.2, read_voltage=0.2, note=notes.append)
    assert up * 1e6 == pytest.approx(UP) and "as read at 0.2 V" in notes[0]
    with pytest.raises(InputError, match=r"is probably the height of the pulses(?!.*--read-voltage 1\.5)"):
        read("Potentiation current at 1.5 V (uA)", BOTH)


def test_a_unit_that_gives_an_impossible_cell_is_refused():
    with pytest.raises(InputError, match="in this unit, a cell conducts 55 siemens"):
        read("reading", BOTH, unit=parse_unit("S"))


@pytest.mark.parametrize("heading", ["R x1000 (ohm)", "R_x1000 (ohm)", "R/1000 (ohm)", "R 10^3 (ohm)", "R 1e3 (ohm)"])
def test_a_multiplier_in_a_heading_needs_the_unit_to_be_given(heading):
    with pytest.raises(InputError, match="add --unit"):
        read(heading, 1000 / BOTH)
    [up], _ = read(heading, 1000 / BOTH, unit=parse_unit("kohm"))
    assert up * 1e6 == pytest.approx(UP)


def test_a_transistor_is_read_at_its_drain_voltage():
    notes = "Gate read voltage (V),1.0\nDrain voltage (V),0.1\npulse,Id (uA)"
    [up], _ = read_columns_of(notes, range(len(BOTH)), BOTH * 0.1, read_voltage=0.1)
    assert up * 1e6 == pytest.approx(UP)


def test_a_read_voltage_that_must_be_millivolts_is_refused():
    for columns, above in ({"Pulse": range(17)}, "Vread,200\n"), ({"Vread": [200] * 17}, ""):
        with pytest.raises(InputError, match="200 V is very high; if it is in mV"):
            read_table(columns | {"I (uA)": BOTH / 5}, above)


def test_two_notes_that_disagree_are_both_named():
    notes = "Read voltage 1 (V),0.2\nRead voltage 2 (V),0.1\n"
    with pytest.raises(InputError, match=r"r\.csv:2: .* is 0\.1 V, which disagrees with the 0\.2 V of line 1"):
        read_table({"Pulse": range(17), "I (uA)": BOTH / 5}, notes)


@pytest.mark.parametrize(
    "note",
    [
        "Set/Reset/Read voltage (V),2,-2,0.1",
        "# Vwrite/Vread = 2 V / 0.1 V",
        "# write/read voltage: 2 V / 0.1 V",
        "Read voltage (V),10m",
        "# Vread = 10 uV",
        "Vread,10,uV",
        "Vread (mV),0.1 V",
        "Read voltage (V),0.5,0.1",
        "# Vread = 0.5 V / 0.1 V",
        "# Vread = 0.05-0.2 V",
        "# Vread = 1 x 10^-1 V",
        "# read voltage: 10 us at 0.1 V",
    ],
)
def test_a_note_that_is_not_plainly_one_voltage_does_not_give_the_read_voltage(note):
    columns = f"{note}\npulse,I (uA)", range(len(BOTH)), BOTH * 0.1
    with pytest.raises(InputError, match="add --read-voltage"):
        read_columns_of(*columns)
    [up], _ = read_columns_of(*columns, read_voltage=0.1)
    assert up * 1e6 == pytest.approx(UP)


@pytest.mark.parametrize(
    "headings", ["Vread LTP (V),I LTP (uA),Vread LTD (V),I LTD (uA)", "Vread1 (V),I1 (uA),Vread2 (V),I2 (uA)"]
)
def test_each_current_has_its_own_read_voltage(headings):
    columns = headings, [0.1] * 11, UP * 0.1, [0.12] * 11, UP[::-1] * 0.12
    [up], [down] = read_columns_of(*columns)
    assert up * 1e6 == pytest.approx(UP) and down * 1e6 == pytest.approx(UP[::-1])
    with pytest.raises(InputError, match="disagrees with --read-voltage"):
        read_columns_of(*columns, read_voltage=0.1)


@pytest.mark.parametrize("heading", ["t (mS)", "Elapsed (S)", "G_before (uS)"])
def test_times_and_readings_before_a_pulse_are_left_out(heading):
    other = np.append(10, BOTH[:-1]) if "before" in heading else np.arange(len(BOTH)) * 10.5
    [up], _ = read_columns_of(f"{heading},G_after (uS)", other, BOTH)
    assert up * 1e6 == pytest.approx(UP)


@pytest.mark.parametrize("headings", ["Pulses per step,G (uS)", "Pulses between reads,5\nindex,G (uS)"])
def test_a_stated_burst_of_pulses_is_refused(headings):
    first = range(len(BOTH)) if "index" in headings else [5] * len(BOTH)
    with pytest.raises(InputError, match="these readings are 5 pulses apart"):
        read_columns_of(headings, first, BOTH)


@pytest.mark.parametrize("drain", ["Vds (V)", "Vd read (V)"])
def test_a_drain_current_goes_with_the_drain_voltage(drain):
    columns = f"Vread (V),{drain},Id (uA)", [1] * len(BOTH), [0.1] * len(BOTH), BOTH * 0.1
    with pytest.raises(InputError, match=r"confirm it with --read-voltage 0\.1"):
        read_columns_of(*columns)
    [up], _ = read_columns_of(*columns, read_voltage=0.1)
    assert up * 1e6 == pytest.approx(UP)


def test_a_column_of_steps_is_not_another_cell():
    [up], _ = read_columns_of("G (uS),Step (uS)", BOTH, np.diff(BOTH, prepend=10))
    assert up * 1e6 == pytest.approx(UP)


VERIFIED_LENGTHS = [50, 40, 57, 43, 60, 45, 52, 48, 55, 50]


def verified_ramps(label: float, seed: int) -> Ramps:
    """Each goes all the way between 10 and 100 microsiemens, at its own speed. The read noise is 0.2% of the range."""
    random = np.random.default_rng(seed)
    climbs = [90e-6 * exponential(np.linspace(0, 1, length + 1), label) for length in VERIFIED_LENGTHS]
    up = [random.normal(10e-6 + climb, 0.18e-6) for climb in climbs]
    down = [random.normal(100e-6 - climb, 0.18e-6) for climb in climbs]
    return Ramps(up, down)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("label", [0, 2.4])
def test_cycles_of_unequal_length_are_cut_at_their_own_peaks(label, seed):
    pieces = [ramp[:-1] for cycle in zip(*verified_ramps(label, seed), strict=True) for ramp in cycle]
    ramps = read("G (S)", [*np.concatenate(pieces), 10e-6])
    for states in states_of(ramps):
        assert states == pytest.approx(VERIFIED_LENGTHS, abs=1 if label else 0)  # noise blurs a flatter end


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("label", [0, 2.4])
def test_ramps_that_stop_at_a_target_are_averaged_by_their_share_of_the_way(label, seed):
    fit = fit_device(verified_ramps(label, seed), "")
    assert fit.settings["up"]["states"] == fit.settings["down"]["states"] == 50
    assert fit.labels == pytest.approx({"up": label, "down": -label}, abs=0.1)
    assert fit.settings["on_off"] == pytest.approx(10, rel=0.03)
    assert fit.settings["pulse_noise"] < 0.001
    assert fit.read_noise == pytest.approx(0.002, rel=0.15)


@pytest.mark.parametrize("label", [0, 2.4, 6])
def test_ramps_that_were_cut_short_are_averaged_pulse_by_pulse(label):
    whole = ramps_of(60, label, cells=10, read_noise=0.002)
    up = [ramp[: length + 1] for ramp, length in zip(whole.up, VERIFIED_LENGTHS, strict=True)]
    fit = fit_device(Ramps(up, whole.down), "")
    assert fit.settings["up"]["states"] == 60
    assert fit.labels["up"] == pytest.approx(label, abs=0.1)


def test_an_offset_below_zero_is_refused_but_noise_is_not():
    [readings] = linear_cycles(1, 0, read_noise=0.005)
    with pytest.raises(InputError, match=r"below zero .* an offset"):
        read("G (uS)", readings - 15)
    assert states_of(read("G (uS)", readings - readings.min() - 1)) == [[50], [50]]


def test_a_label_that_the_settings_would_refuse_is_not_given():
    fit = fit_device(Ramps([(10 + 90 * curved(2)) / 1e6], [(100 - 90 * curved(55)) / 1e6]), "")
    assert fit.labels["down"] is None


@pytest.mark.parametrize("heading", ["Cell", "polarity"])
def test_cell_numbers_and_polarities_are_not_readings(heading):
    assert_one_ramp_each_way(read_table({heading: [1] * 11 + [2] * 6, "G": BOTH}, unit=parse_unit("uS")))


@pytest.mark.parametrize("other", ["Ip (uA)", "Pulse width (uS)", "tp (uS)", "Delay (mS)"])
def test_a_column_that_describes_the_pulses_is_left_out(other):
    [up], _ = read_columns_of(f"{other},I (uA)", BOTH**1.2, BOTH * 0.1, read_voltage=0.1)
    assert up * 1e6 == pytest.approx(UP)


def test_very_unlike_columns_are_pointed_out():
    notes = []
    read_columns_of("A (uS),B (uS)", BOTH, BOTH**1.5, note=notes.append)
    assert "'B (uS)' conducts 10 times as much as 'A (uS)'" in notes[1]


def test_a_note_of_several_pulses_to_a_point_is_refused():
    with pytest.raises(InputError, match="10 pulses apart"):
        read_columns_of("# Each point = 10 pulses\nindex,G (uS)", range(len(BOTH)), BOTH)


def test_the_difference_between_ramps_is_a_sample_standard_deviation():
    gains = 0.9, 1, 1.1
    ramps = Ramps([UP * gain / 1e6 for gain in gains], [UP[::-1] * gain / 1e6 for gain in gains])
    words = dict(figures_in_words(fit_device(ramps, "three cells")))
    assert words["Difference between ramps"].startswith("10.0%")


@pytest.mark.parametrize("heading", ["Npulses", "n_pulses", "Pulses", "Pulse count", "Burst"])
def test_a_constant_count_of_pulses_is_a_burst(heading):
    with pytest.raises(InputError, match="10 pulses apart"):
        read_columns_of(f"step,{heading},G (uS)", range(len(BOTH)), [10] * len(BOTH), BOTH)


@pytest.mark.parametrize("seed", range(4))
def test_stacked_ramps_keep_every_reading(seed):
    cell = Device({"pulse_noise": 0.005, "up": {"states": 50, "nonlinearity": 2.4}})
    rising = 1e6 * cell.respond([0] + [1] * 50, count=5, seed=seed).T.ravel()
    for name, readings in ("up.csv", rising), ("down.csv", rising.max() + rising.min() - rising):
        np.savetxt(name, readings, header="G (uS)", comments="")
    ramps = read_ramps({Path("up.csv"): 0, Path("down.csv"): 0})
    assert [len(ramp) for ramp in ramps.up + ramps.down] == [51] * 10


BENT = BOTH**2 / 100  # another cell, with other readings


@pytest.mark.parametrize(
    "headings",
    [
        "G1 (uS),G2 (uS)",
        "G_uS,G.1_uS",
        "cell B (uS),cell F (uS)",
        "Ga (uS),Gb (uS)",
        "G_A_uS,G_B_uS",
        "G_P (uS),G_D (uS)",
        "Gset (uS),Greset (uS)",
        "dev1_up_uS,dev2_down_uS",
        "Potentiation +2 V (uS),Depression -1.5 V (uS)",
    ],
)
def test_a_series_of_headings_is_several_cells(headings):
    assert np.array(read_columns_of(headings, BOTH, BENT).up) * 1e6 == pytest.approx(np.array([UP, UP**2 / 100]))


@pytest.mark.parametrize(
    "other", ["G_ref (uS)", "Ideal (uS)", "G corrected (uS)", "G_total (uS)", "G_L (uS)", "Gp (uS)", "G- (uS)"]
)
@pytest.mark.parametrize("readings", [BENT, BOTH + 5, 2 * BOTH])
def test_unlike_columns_are_refused_until_one_is_named(other, readings):
    columns = {other: readings, "G (uS)": BOTH}
    with pytest.raises(InputError, match=r"r\.csv:1: '.*', 'G \(uS\)' are .* with --column"):
        read_table(columns)
    assert_one_ramp_each_way(read_table(columns, column_names=[" g (US) "]))
    assert_one_ramp_each_way(read_table(columns, column_names=["2"]))


@pytest.mark.parametrize("headings", ["G_ref (uS),R (kohm)", "G_target (uS),G_mean (uS)", "Id (uA),Is (uA)"])
def test_a_helper_column_does_not_outrank_the_readings(headings):
    with pytest.raises(InputError, match="are unlike columns"):
        read_columns_of(headings, BENT, BOTH, read_voltage=1)


@pytest.mark.parametrize("heading", ["G max (uS)", "step (uS)", "G before (uS)", "t (uS)", "Pulses", "Cell"])
def test_a_named_column_is_used_whatever_its_heading(heading):
    columns = {heading: BOTH.round(), "G (uS)": BENT}
    assert_one_ramp_each_way(read_table(columns, unit=parse_unit("uS"), column_names=[heading]))


def test_each_file_uses_the_names_that_it_has(mark1):
    np.savetxt("up.csv", np.c_[UP, UP**2], delimiter=",", header="LTP (uS),ref (uS)", comments="")
    np.savetxt("down.csv", np.c_[DOWN**2, DOWN], delimiter=",", header="ref (uS),LTD (uS)", comments="")
    command = "device", "up.csv", "down.csv", "--out", "fit", "--column", "ltp (us)"
    assert "down.csv has 'ref (uS)', 'LTD (uS)'" in mark1(*command).err
    assert "there is no column '3'; up.csv has 'LTP (uS)', 'ref (uS)'" in mark1(*command, "--column", "3").err
    assert "10 up, 6 down" in mark1(*command, "--column", "LTD (uS)").out


@pytest.mark.parametrize("direction", [0, 1])
@pytest.mark.parametrize("heading", ["Rload (kohm)", "G_ref (uS)", "I_offset (uA)"])
def test_a_constant_column_does_not_hide_the_readings(heading, direction):
    Path("down.csv").write_text("\n".join(["G (uS)", *map(str, DOWN)]))
    Path("up.csv").write_text("\n".join([f"{heading},I (uA)", *(f"10,{each / 5}" for each in UP)]))
    assert_one_ramp_each_way(read_ramps({Path("up.csv"): direction, Path("down.csv"): 0}, read_voltage=0.2))


@pytest.mark.parametrize(
    "columns",
    [
        {"G (uS)": BOTH, "G (mS)": BOTH / 1000},
        {"I at 0.1 V (uA)": BOTH / 10, "I at 0.5 V (uA)": BOTH / 2},
        {"Vread (V)": [0.2] * 17, "Id (uA)": BOTH / 5, "Is (uA)": -BOTH / 5},
    ],
)
def test_the_same_readings_count_once(columns):
    assert_one_ramp_each_way(read_table(columns))


@pytest.mark.parametrize(("before", "between", "after"), [(0, 0, 0), (8, 0, 0), (0, 1, 0), (0, 9, 0), (3, 9, 12)])
def test_reads_without_a_pulse_are_not_states(before, between, after):
    heights = [0] * (before + 1) + [2] * 10 + [0] * between + [-2] * 6 + [0] * after
    readings = [*[10] * before, *UP, *[100] * between, *DOWN[1:], *[10] * after]
    assert_one_ramp_each_way(read_table({"Vpulse (V)": heights, "G (uS)": readings}))


def test_a_read_without_a_pulse_within_a_ramp_is_refused():
    heights = [0] + [2] * 4 + [0] + [2] * 6 + [-2] * 6
    with pytest.raises(InputError, match=r"r\.csv:7: 'Pulse amplitude \(V\)' is 0 within a ramp"):
        read_table({"Pulse amplitude (V)": heights, "G (uS)": np.insert(BOTH, 5, BOTH[4])})


@pytest.mark.parametrize("shared", ["", 100])
@pytest.mark.parametrize("cycles", [1, 3])
def test_staggered_columns_are_read(shared, cycles):
    rising = [10, *[*UP[1:], *[""] * 6] * cycles]
    falling = ["", *[*[""] * 9, shared, *DOWN[1:]] * cycles]
    ramps = read_table({"Pulse": range(len(rising)), "LTP (uS)": rising, "LTD (uS)": falling})
    assert np.array(ramps.up) * 1e6 == pytest.approx(np.array([UP] * cycles))
    assert np.array(ramps.down) * 1e6 == pytest.approx(np.array([DOWN] * cycles))


def test_noise_from_a_mean_alone_is_called_rough():
    mean = linear_cycles(1, 0.005, 50).mean(axis=0)
    assert "pulse_noise" not in fit_device(read("G (uS)", mean), "").rough
    notes = []
    assert "pulse_noise" in fit_device(read("Mean G (uS)", mean, note=notes.append), "").rough
    assert "averaging hides noise" in notes[1]


@pytest.mark.parametrize("readings", [[*UP, 10], [*UP] * 3, [*UP, *[10] * 10], [100, 10, 10], [100, *[10] * 10]])
def test_a_cell_that_resets_in_one_pulse_is_refused(readings):
    with pytest.raises(InputError, match="the cell resets in one pulse"):
        read("G (uS)", readings)


def test_falling_millisiemens_are_not_times():
    [up], [down] = read("G (mS)", BOTH[::-1] / 1000)
    assert (len(up), len(down)) == (7, 11)


@pytest.mark.parametrize(
    ("heading", "readings", "unit"),
    [
        ("r_mohm", 1 / BOTH, "Mohm"),
        ("resistance", 0.1 / BOTH, "kohm"),
        ("current", BOTH, "uA"),
        ("R", 1000 / BOTH, "kohm"),
    ],
)
def test_the_suggested_unit_is_of_the_headings_quantity(heading, readings, unit):
    with pytest.raises(InputError, match=f"add --unit, such as {unit}"):
        read(heading, readings, read_voltage=1)
    [up], _ = read(heading, readings, read_voltage=1, unit=parse_unit(unit))
    assert up / up[0] == pytest.approx(UP / UP[0])


@pytest.mark.parametrize("heading", ["G/Gmax", "G/G0", "Normalized conductance", "G_norm", "(G-Gmin)/(Gmax-Gmin)"])
def test_normalised_readings_are_named_with_a_way_on(heading):
    with pytest.raises(InputError, match=r"are normalised.*--column 2 --unit uS"):
        read(heading, BOTH / 100, numbered=True)
    [up], _ = read(heading, BOTH / 100, numbered=True, column_names=["2"], unit=parse_unit("uS"))
    assert up * 1e8 == pytest.approx(UP)


def test_a_row_of_comments_is_refused_with_its_remedy():
    with pytest.raises(InputError, match=r"r\.csv:3: .*comments.*delete it"):
        read("Conductance\n#\tuS\n\tsample 3", BOTH, numbered=True, separator="\t")


def test_an_analysers_notes_end_at_its_row_of_names():
    notes = ["SetupTitle,LTP", "TestParameter,Vread,0.1", "DataName,Time,V1,I1"]
    Path("r.csv").write_text(
        "\n".join([*notes, *(f"DataValue,{n / 100},0.1,{each / 10}" for n, each in enumerate(BOTH))])
    )
    [up], _ = read_ramps({Path("r.csv"): 0}, parse_unit("uA"), 0.1)
    assert up * 1e6 == pytest.approx(UP)


@pytest.mark.parametrize("headings", [("Vprog (V)", "Verase (V)"), ("Vp (V)", "Vd (V)"), ("Vset (V)",)])
def test_a_ramp_is_kept_while_the_other_directions_height_is_zero(headings):
    heights = [0] + [3] * 10 + [0] * 6, [0] * 11 + [-3] * 6
    assert_one_ramp_each_way(read_table({"G (uS)": BOTH} | dict(zip(headings, heights, strict=False))))


def test_reads_without_a_pulse_are_named_even_if_the_cell_relaxes():
    heights = [0] + [2] * 10 + [-2] * 6 + [0] * 5
    notes = []
    assert_one_ramp_each_way(
        read_table({"Vpulse (V)": heights, "G (uS)": [*BOTH, 17, 24, 31, 38, 45]}, note=notes.append)
    )
    assert notes[1] == "r.csv: left out lines 19 to 23, because the pulse height there is 0."


def test_letters_out_of_sequence_are_not_a_series():
    with pytest.raises(InputError, match="--column"):
        read_table({"Ia (uA)": BOTH, "Is (uA)": BOTH + np.sqrt(BOTH)}, read_voltage=1)


@pytest.mark.parametrize(
    ("heading", "advice"),
    [
        ("G (10^-6 S)", "convert the readings to a unit such as uS"),
        ("G (G0)", "convert the readings to a unit such as uS"),
        ("J (mA/cm2)", "first convert .* area or length"),
        ("J_mA/cm2", "first convert .* area or length"),
        ("Conductivity (S/cm)", "first convert .* area or length"),
    ],
)
def test_an_unknown_unit_is_not_called_missing(heading, advice):
    with pytest.raises(InputError, match=f"is not understood; {advice}"):
        read(heading, BOTH)


@pytest.mark.parametrize("text", ["100mV", "0", "nan", "200"])
def test_a_read_voltage_must_be_a_number_of_volts(text):
    with pytest.raises(InputError, match=r"--read-voltage: .* for 200 mV write 0\.2"):
        device_command.command(Path("out"), [Path("r.csv")], read_voltage=text)


def test_one_number_of_pulses_is_refused():
    with pytest.raises(InputError, match=r"should be a list, such as \[1\] \* 10"):
        Device("epiram").respond(10)


@pytest.mark.parametrize("heading", ["G (uS)\n", ""])
@pytest.mark.parametrize("style", [".2f", ".4f", ".5E"])
def test_one_column_with_decimal_commas_is_read_as_with_points(heading, style):
    text = "".join(f"{each + 0.04:{style}}\n" for each in BOTH * 0.7)
    found = []
    for mark in ".,":
        Path("r.csv").write_text(heading + text.replace(".", mark))
        ramps = read_ramps({Path("r.csv"): 0}, parse_unit("uS"))
        found.append(np.concatenate(ramps.up + ramps.down).tolist())
    assert found[0] == found[1]


def test_two_bare_columns_of_whole_numbers_need_headings_unless_one_counts():
    Path("r.csv").write_text("".join(f"{each:.0f},{each + 3:.0f}\n" for each in BOTH))
    with pytest.raises(InputError, match="two readings, or one with a decimal comma"):
        read_ramps({Path("r.csv"): 0}, parse_unit("uS"))
    Path("r.csv").write_text("".join(f"{pulse},{each:.0f}\n" for pulse, each in enumerate(BOTH)))
    assert states_of(read_ramps({Path("r.csv"): 0}, parse_unit("uS"))) == [[10], [6]]


@pytest.mark.parametrize("rise", [0, 0.1])
def test_changing_pulse_heights_are_remarked_on_in_the_report_too(mark1, rise):
    heights = [0, *(1 + rise * np.arange(10)), *(-1.5 - rise * np.arange(6))]
    np.savetxt("r.csv", np.transpose([heights, BOTH]), delimiter=",", header="Vpulse (V),G (uS)", comments="")
    said = " ".join(mark1("device", "r.csv", "--out", "fit").out.split())
    for text in said, Path("fit/report.html").read_text("utf-8"):
        assert ("changes from pulse to pulse" in text) == bool(rise)


def test_a_second_fit_says_that_it_replaces_the_first(mark1):
    np.savetxt("r.csv", BOTH, header="G (uS)", comments="")
    said = [mark1("device", "r.csv", "--out", "fit").err for _ in range(2)]
    assert ["replaces the earlier one" in each for each in said] == [False, True]


def test_a_spreadsheets_error_in_a_single_column_is_no_comment():
    Path("r.csv").write_text("\n".join(["G (uS)", *map(str, UP), "#DIV/0!", *map(str, DOWN)]))
    with pytest.raises(InputError, match=r"r\.csv:13: .*"):
        read_ramps({Path("r.csv"): 0})
