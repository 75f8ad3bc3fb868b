import io
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mark1 import InputError, Machine
from mark1.core import npz_container

SAMPLE = Path(__file__).with_name("format-1.npz")
PICTURES = (np.arange(8 * 400).reshape(8, 20, 20) ** 2 % 1009 % 256).astype(np.uint8)
LABELS = ["no", "010", "é", "no"] * 2


def rewritten(path, header=None, **arrays):
    with np.load(SAMPLE) as saved:
        text = json.dumps(json.loads(saved["header"].item()) | (header or {})).encode()
        np.savez(path, **{**saved, "header": np.array(text), **arrays})
    return path


def test_the_sample_of_format_1_opens_whole_and_carries_on():
    """The sample is `worn` with 96 A-units, after 13 presentations of these pictures. It must never be made again."""
    machine = Machine.load(SAMPLE)
    assert (machine.classes, machine.time_s, machine.notes) == (["010", "no", "é"], 6.5, {"kept": [1, 2]})
    assert machine.attachments["cards"].tolist() == [1, 2, 3]
    assert machine.fingerprint == "f9665f1dfd82391a"
    machine.train(PICTURES, LABELS, passes=3)
    assert machine.fingerprint == "7341734ff11b199a"


def test_the_wiring_comes_from_the_file_and_not_from_the_seed(tmp_path):
    machine, reseeded = Machine.load(SAMPLE), Machine.load(rewritten(tmp_path / "m.npz", {"seed": 99}))
    assert np.array_equal(reseeded.plugboard.cells, machine.plugboard.cells)
    assert np.array_equal(reseeded.devices.gains, machine.devices.gains)


@pytest.mark.parametrize(
    ("header", "arrays", "cause"),
    [
        ({"format": 99}, {}, "saved in format 99, and this mark1 reads up to format [0-9]"),
        ({"classes": list(range(999))}, {}, "999 classes need"),
        ({"classes": ["a", "a"]}, {}, "damaged"),
        ({"bookmark": [0, 9, 3]}, {}, "damaged"),
        ({}, {"plugboard.cells": np.full((96, 20), 400, np.int32)}, "plugboard.cells"),
        ({}, {"motors.gains": np.ones(3, np.int32)}, "motors.gains"),
        ({}, {"motors.gains": np.array([print], object)}, "not a saved machine"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_by_name(tmp_path, header, arrays, cause):
    with pytest.raises(InputError, match=rf"m\.npz: .*{cause}"):
        Machine.load(rewritten(tmp_path / "m.npz", header, **arrays))


@given(st.data())
def test_a_cut_or_damaged_file_is_refused_or_is_whole(tmp_path_factory, data):
    content, path = bytearray(SAMPLE.read_bytes()), tmp_path_factory.getbasetemp() / "fuzzed.npz"
    at = data.draw(st.integers(0, len(content) - 1))
    content[at : data.draw(st.sampled_from([at + 1, None]))] = data.draw(st.binary(max_size=1))
    path.write_bytes(content)
    try:
        assert Machine.load(path).fingerprint == Machine.load(SAMPLE).fingerprint
    except InputError as error:
        assert "fuzzed.npz" in str(error)


def test_an_archive_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(npz_container, "MAX_ARCHIVE_BYTES", 1_000_000)
    with zipfile.ZipFile(tmp_path / "m.npz", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("header.npy", bytes(2_000_000))
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        Machine.load(tmp_path / "m.npz")


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    Machine().save(tmp_path / "m.npz")
    earlier = (tmp_path / "m.npz").read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="cannot write: No space left"):
        Machine("worn").save(tmp_path / "m.npz")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]


def test_equal_machines_give_equal_files():
    files = io.BytesIO(), io.BytesIO()
    Machine.load(SAMPLE).write(files[0])
    Machine.load(SAMPLE).copy().write(files[1])
    assert files[0].getvalue() == files[1].getvalue()


@pytest.mark.parametrize("write", [lambda path: np.savez(path, header=np.eye(3)), lambda path: path.write_text("mine")])
def test_a_machine_replaces_only_another_machine(tmp_path, write):
    path = tmp_path / "data.npz"
    write(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match="not a saved machine"):
        Machine().save(path)
    assert path.read_bytes() == before
    path.write_bytes(b"")
    for seed in 1, 2:
        Machine(seed=seed).save(path)
    assert Machine.load(path).seed == 2
