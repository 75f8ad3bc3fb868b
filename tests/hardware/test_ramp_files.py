"""Pulse ramps, as people save them."""

from pathlib import Path

import numpy as np
import pytest

from mark1 import InputError
from mark1.device_fitting.ramps import read_ramps
from mark1.device_fitting.units import parse_unit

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
        ("G (uS)", [*BOTH, 9.9e37], "overflow"),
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
    assert notes == ["r.csv: used 'Id (uA)', and left out 'Ig (uA)'."]


def test_columns_with_different_prefixes_are_all_read():
    ramps = read_table({"A (uS)": BOTH, "B (mS)": BOTH / 500})
    assert np.array(ramps.up) * 1e6 == pytest.approx(np.array([UP, 2 * UP]))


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
        ({"A (uS)": BOTH, "leak (pS)": BOTH}, "", "1: .* over 100 times as much as 'leak"),
        ({"R (kΩ)": BOTH}, "uS", "1: .* another quantity than --unit"),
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
