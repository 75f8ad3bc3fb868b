import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mark1 import InputError, Machine
from mark1.compute import rng
from mark1.hardware.wiring_list import wiring_text


@given(st.data(), st.integers(1, 6), st.integers(2, 6), st.integers(1, 12), st.sampled_from(["random", "local"]))
def test_any_wiring_within_capacity_succeeds(data, rows, columns, sockets, wiring):
    wires = data.draw(
        st.integers(1, rows * columns if wiring == "random" else round(rows * 0.7) * round(columns * 0.7))
    )
    machine = Machine({
        "photocells": {"rows": rows, "columns": columns},
        "plugboard": {"sockets": sockets, "wiring": wiring, "window": 0.7},
        "association": {"units": rows * columns * sockets // wires, "excitatory": wires, "inhibitory": 0},
    }, data.draw(st.integers(0, 999)))  # fmt: skip
    cells = machine.plugboard.cells
    assert all(len(set(unit)) == wires for unit in cells)
    assert cells.min() >= 0 and cells.max() < rows * columns
    assert np.bincount(cells.ravel()).max() <= sockets


def test_a_full_board_uses_every_socket_and_one_more_unit_is_refused():
    assert (np.bincount(Machine(overrides={"association.units": 800}).plugboard.cells.ravel()) == 40).all()
    with pytest.raises(ValueError, match=r"association\.units: 801 A-units of 20 wires need 16,020 sockets"):
        Machine(overrides={"association.units": 801})


def test_free_wiring_is_uniform():
    cells = Machine("ideal", overrides={"association.units": 20_000}).plugboard.cells
    assert stats.chisquare(np.bincount(cells.ravel())).pvalue > 0.001


def test_local_wires_keep_to_a_window_that_goes_everywhere():
    rows, columns = np.divmod(Machine("large").plugboard.cells, 20)
    assert np.ptp(rows, axis=1).max() == np.ptp(columns, axis=1).max() == 9
    assert len(np.unique(rows * 20 + columns)) == 400


@given(st.integers(1, 200), st.integers(0, 200), st.integers(-30, 30), st.sampled_from([1, 511, 512, 600]))
def test_units_fire_as_the_matrix_product_says(excitatory, inhibitory, threshold, count):
    units = {"units": 70, "excitatory": excitatory, "inhibitory": inhibitory, "threshold": threshold}
    machine = Machine({"base": "ideal", "association": units, "plugboard": {"broken": 0.1}})
    random = np.random.default_rng(count)
    pictures = random.random((count, 20, 20)) < random.random((count, 1, 1))
    expected = pictures.reshape(count, -1) @ machine.plugboard.matrix(400).astype(np.float32) >= threshold
    assert np.array_equal(machine.associate(pictures), expected)


def test_a_wiring_list_is_found_beside_its_config_and_saved_with_the_machine(tmp_path):
    (tmp_path / "wires.csv").write_text("unit,cell,sign\n0,0,1\n0,1,-1\n1,1,1\n1,0,-1\n")
    (tmp_path / "xor.yaml").write_text(
        "base: ideal\nphotocells: {rows: 1, columns: 2}\nplugboard: {wiring: list, file: wires.csv}\n"
        "association: {units: 2, threshold: 1}\n"
    )
    Machine(tmp_path / "xor.yaml").save(tmp_path / "m.npz")
    (tmp_path / "wires.csv").unlink()
    machine = Machine.load(tmp_path / "m.npz")
    machine.set({"motors.backlash_v": 0.01})
    assert machine.associate([[[0, 0]], [[1, 0]], [[0, 1]], [[1, 1]]]).tolist() == [[0, 0], [1, 0], [0, 1], [0, 0]]


def test_shuffles_are_uniform_over_permutations():
    _, counts = np.unique(rng.shuffles(7, 4, rounds=24_000), axis=0, return_counts=True)
    assert len(counts) == 24
    assert stats.chisquare(counts).pvalue > 0.001


def test_hand_wired_units_fire_as_their_cords_and_thresholds_say(tmp_path):
    machine = Machine("ideal", overrides={"association.units": 4, "plugboard": {"wiring": "empty", "sockets": 2}})
    machine.wire(0, excitatory=[0, 1, 2], inhibitory=[3], threshold=3)
    machine.wire(1, excitatory=[0, 5], threshold=1)
    machine.wire(1, pull=[5], inhibitory=[6])
    with pytest.raises(InputError, match="all 2 sockets of cell 0"):
        machine.wire(2, excitatory=[7, 0])
    pictures = np.random.default_rng(0).random((200, 400)) < 0.6
    expected = [pictures[:, :3].all(axis=1) & ~pictures[:, 3], pictures[:, 0] & ~pictures[:, 6], *np.zeros((2, 200))]
    file = tmp_path / "wiring.csv"
    board = machine.plugboard
    file.write_text(wiring_text(board.cells, board.live, machine.pipeline.association.thresholds), encoding="utf-8")
    listed = Machine("ideal", overrides={"association.units": 4, "plugboard": {"wiring": "list", "file": file}})
    for each in machine, listed:
        assert np.array_equal(each.associate(pictures.reshape(-1, 20, 20)).T, expected)


@pytest.mark.parametrize("how", ["by hand", "by program"])
def test_only_damaged_wires_stay_broken_when_the_share_is_cleared_on_a_widened_board(how):
    machine = Machine("ideal", overrides={"plugboard.broken": 0.2})
    machine.damage("wires", indices=[10_000])
    widened = machine if how == "by hand" else Machine("ideal", classes=[0, 1])
    widened.wire(0, np.setdiff1d(range(400), widened.plugboard.cells[0])[:1])
    if how == "by program":
        machine.program(widened)
    machine.set({"plugboard.broken": 0})
    assert machine.plugboard.broken.shape == (512, 21)
    assert machine.plugboard.broken.sum() == 1


def test_a_cord_to_every_cell_of_the_largest_retina_is_plugged_in_at_once():
    machine = Machine({"base": "ideal", "photocells": {"rows": 128, "columns": 128}, "association": {"units": 64}})
    machine.wire(0, excitatory=range(10_000), inhibitory=range(10_000, 16_384))
    assert machine.plugboard.matrix(16_384)[:, 0].tolist() == [1] * 10_000 + [-1] * 6_384
