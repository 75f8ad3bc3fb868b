"""Arrays that a Python program gives as a set, in the place of a file."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from mark1.core.input_reading import Columns
from mark1.core.labels import Label, name_of, sorted_classes
from mark1.errors import InputError
from mark1.settings.document import plain_name
from mark1.stimuli.readers.array_files import as_records, label_names
from mark1.stimuli.readers.table_columns import inputs_by_heading
from mark1.stimuli.records import Records


def columns_headed(headings: Iterable[Any]) -> Columns | None:
    """A DataFrame's columns, which are all inputs. None unless each has its own name, in text."""
    names = tuple(headings)
    if not (names and all(isinstance(name, str) for name in names)) or len(set(map(plain_name, names))) < len(names):
        return None
    return Columns(headings=names, inputs=tuple(range(len(names))))


def _numeric_classes(labels: np.ndarray) -> dict[str, Label]:
    """Refuses None and NaN among objects, which would otherwise become the names of classes."""
    if labels.dtype == object:
        classes = sorted_classes(labels.ravel())
    elif labels.dtype.kind in "biuf" and labels.shape[1:] in ((), (1,)):
        classes = np.unique(labels).tolist()
    else:
        classes = []
    if any(isinstance(label, str) for label in classes):
        return {}
    return {name_of(label): label for label in classes}


class GivenArrays:
    """A copy of some pictures or measurements, and their labels. They are read as those of an .npz file would be."""

    def __init__(self, values: Any, labels: Any) -> None:
        columns = columns_headed(getattr(values, "columns", ()))
        try:
            values = np.array(values)
            is_text = np.asarray(labels).dtype.kind == "U"
            labels = np.asarray(labels, object if is_text else None)
            if values.dtype == object:
                values = values.astype(float)
        except (TypeError, ValueError):
            raise InputError("expected an array of numbers, with rows of one size, and an array of labels") from None
        self.classes = _numeric_classes(labels)
        """The labels by their names, if they are numbers."""
        if labels.dtype == object:
            labels = np.array([name_of(label) for label in labels.flat]).reshape(labels.shape)
        self.records = as_records(values, label_names(labels), "the array")
        if columns:
            self.records = replace(self.records, columns=columns)
        digest = hashlib.sha256(np.ascontiguousarray(values).data)
        digest.update(self.records.labels.tobytes())
        digest.update(str(columns.headings).encode() if columns else b"")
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


def records_of(arrays: GivenArrays, lesson_columns: Columns | None) -> Records:
    """A DataFrame is matched to the lesson's columns by its headings, as a table is."""
    records = arrays.records
    own = records.columns
    if not (own and lesson_columns and lesson_columns.headed):
        return records
    inputs = inputs_by_heading(lesson_columns, own.headings, own.inputs)
    return replace(records, values=records.values[:, inputs], columns=own.model_copy(update={"inputs": inputs}))
