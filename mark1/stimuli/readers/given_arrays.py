"""Arrays that a Python program gives as a set, in the place of a file."""

import hashlib
from typing import Any

import numpy as np

from mark1.core.labels import name_of, sorted_classes
from mark1.errors import InputError
from mark1.stimuli.readers.array_files import as_records, label_names
from mark1.stimuli.records import Records


class GivenArrays:
    """A copy of some pictures or measurements, and their labels. They are read as those of an .npz file would be."""

    def __init__(self, values: Any, labels: Any) -> None:
        try:
            values = np.array(values)
            is_text = np.asarray(labels).dtype.kind == "U"
            labels = np.asarray(labels, object if is_text else None)
            if values.dtype == object:
                values = values.astype(float)
        except (TypeError, ValueError):
            raise InputError("expected an array of numbers, with rows of one size, and an array of labels") from None
        if labels.dtype == object:
            sorted_classes(labels.ravel())  # refuses None and NaN, which would otherwise become the names of classes
            labels = np.array([name_of(label) for label in labels.flat]).reshape(labels.shape)
        self.records = as_records(values, label_names(labels), "the array")
        digest = hashlib.sha256(np.ascontiguousarray(values).data)
        digest.update(self.records.labels.tobytes())
        self._description = f"<{values.dtype} in {values.shape}, from Python; SHA-256 {digest.hexdigest()[:24]}>"

    def __str__(self) -> str:
        return self._description


def given_arrays(value: Any) -> GivenArrays:
    """From a pair, as `(images, labels)`."""
    if isinstance(value, GivenArrays):
        return value
    if not (isinstance(value, tuple) and len(value) == 2):
        raise InputError("this takes a tuple of arrays and labels, from Python; a YAML file names a file under `npz`")
    return GivenArrays(*value)


def records_of(arrays: GivenArrays) -> Records:
    return arrays.records
