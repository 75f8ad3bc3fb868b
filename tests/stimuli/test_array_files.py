import gzip
import io
import struct
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mark1.errors import InputError
from mark1.stimuli import StimulusSet, make_deck

LETTERS = make_deck(StimulusSet(letters="383", typeface="all", count=6), (20, 20), 1, "")
PICTURES, LABELS = LETTERS.light, LETTERS.labels.astype(np.uint8)


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def npz(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def read(folder, **keys):
    for key, value in keys.items():
        if isinstance(value, bytes):
            keys[key] = folder / f"the {key}"
            keys[key].write_bytes(value)
    return make_deck(StimulusSet(**keys), (20, 20), 1, "")


FORMS = {
    "idx": {"idx": idx(PICTURES), "labels": idx(LABELS)},
    "gzipped": {"idx": gzip.compress(idx(PICTURES), mtime=0), "labels": gzip.compress(idx(LABELS), mtime=0)},
    "cropped": {"idx": idx(np.pad(PICTURES, [(0,), (4,), (4,)])), "labels": idx(LABELS), "crop": 20},
    "dark on light": {"npy": npy(~PICTURES), "labels": npy(LETTERS.labels)},
    "flat floats": {"npy": npy(PICTURES.reshape(6, -1) / 255), "labels": npy(LABELS[:, None].astype(float))},
    "by column": {"npy": npy(np.asfortranarray(PICTURES.astype(">u2") * 257)), "labels": npy(LABELS.astype("S1"))},
    "colour": {"npz": npz(y=np.eye(10)[LABELS], x=np.stack([PICTURES] * 3, -1))},
    "signed": {"npz": npz(x=PICTURES / 127.5 - 1, y=LABELS)},
    "transposed": {"idx": idx(PICTURES.transpose(0, 2, 1)), "labels": idx(LABELS), "transpose": True},
    "turned": {"npz": npz(x=np.rot90(PICTURES, axes=(1, 2)), y=LABELS), "transpose": True, "mirror": True},
    "named": {"npz": npz(a=PICTURES, b=LABELS, c=LABELS), "arrays": ["a", "b"]},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_deck(tmp_path, form):
    deck = read(tmp_path, **FORMS[form])
    assert np.array_equal(deck.light, PICTURES) and np.array_equal(deck.labels, LETTERS.labels)


def test_a_file_is_read_once_until_it_changes(tmp_path):
    path = tmp_path / "set.npz"
    path.write_bytes(npz(x=PICTURES, y=LABELS))
    spec = StimulusSet(npz=path)
    assert spec.load((20, 20), 1) is spec.load((20, 20), 2)
    path.write_bytes(npz(x=PICTURES[:2], y=LABELS[:2]))
    assert len(make_deck(spec, (20, 20), 1, "")) == 2


def zip_bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in "xy":
            with archive.open(f"{name}.npy", "w") as member:
                header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 100, 100)}
                np.lib.format.write_array_header_1_0(member, header)
    return file.getvalue()


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"idx": idx(PICTURES)}, "give the file of its classes as `labels`"),
        ({"idx": idx(PICTURES)[:-1], "labels": idx(LABELS)}, "the idx: the file is cut off"),
        ({"idx": idx(PICTURES), "labels": gzip.compress(idx(LABELS))[:-9]}, "the labels: the file is cut off"),
        ({"idx": idx(PICTURES), "labels": idx(LABELS[:5])}, "6 pictures but 5 labels"),
        ({"idx": idx(LABELS), "labels": idx(PICTURES)}, "the labels: expected a label for each picture"),
        ({"idx": b"<html>", "labels": idx(LABELS)}, "not an IDX file"),
        ({"idx": b"\0\0\x08\x03" + b"\xff" * 12, "labels": idx(LABELS)}, "passes the limit"),
        ({"npz": zip_bomb()}, "passes the limit"),
        ({"npz": npz(x=PICTURES, y=LABELS.astype(object))}, "unsafe to load"),
        ({"npz": npz(x=PICTURES * np.nan, y=LABELS)}, "row 0, counting from 0, has a value that is NaN"),
        ({"npz": FORMS["named"]["npz"]}, "choose from a, b, c"),
    ],
)
def test_a_bad_file_is_named(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, **keys)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.sampled_from(list(FORMS)), st.booleans(), st.integers(-130, 130), st.binary(max_size=3), st.integers(0, 3))
def test_a_damaged_file_gives_a_deck_or_a_clear_error(tmp_path_factory, form, labels, place, patch, removed):
    keys = dict(FORMS[form])
    key = "labels" if labels and "labels" in keys else next(iter(keys))
    keys[key] = keys[key][:place] + patch + keys[key][place:][removed:]
    try:
        assert read(tmp_path_factory.getbasetemp(), **keys).light.shape[1:] == (20, 20)
    except InputError as error:
        assert error.file or error.key
