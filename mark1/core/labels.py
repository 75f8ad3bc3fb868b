"""Class labels, and their numbers."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mark1.errors import InputError, nearest, quoted

Label = str | int | float | bool

NO_LABEL = -1  # in the place of a class's number: show the picture, and reinforce nothing


def name_of(label: Label) -> str:
    """The text that identifies a class. 3, 3.0 and "3" have the same name, as do all encodings of an accent."""
    text = str(int(label) if isinstance(label, float) and label.is_integer() else label)
    return unicodedata.normalize("NFC", text)


def _distinct(labels: Any) -> tuple[list[Label], np.ndarray]:
    """The different labels, and which of them each label is."""
    array = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object)
    if array.ndim != 1:
        raise InputError(f"labels should be a flat list, with one for each picture, not of shape {array.shape}")
    distinct: list[Label]
    if array.dtype.kind in "iu" and len(array) and 0 <= array.min() <= array.max() < 1 << 12:
        present = np.bincount(array.astype(np.intp, copy=False)) > 0  # several times quicker than sorting
        distinct = [*np.flatnonzero(present).tolist()]
        which = (np.cumsum(present) - 1).take(array)
    elif array.dtype == bool and array.any() and not array.all():
        distinct = [False, True]
        which = array.astype(np.intp)
    elif array.dtype.kind in "biufU":
        found = np.unique(array)
        distinct = found.tolist()
        which = np.searchsorted(found, array)
    else:
        places: dict[Any, int] = {}
        try:
            which = np.array([places.setdefault(label, len(places)) for label in array.tolist()], np.intp)
        except TypeError:
            raise InputError("a label should be text or a number") from None
        distinct = [label.item() if isinstance(label, np.generic) else label for label in places]
    for label in distinct:
        if not isinstance(label, Label) or label != label:
            raise InputError(f"a label should be text or a number, not {quoted(label)}")
    return distinct, which


def sorted_classes(labels: Iterable[Any]) -> list[Label]:
    """The classes among some labels: in the order of their numbers if all are whole numbers, or else of their text."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError(f"classes and labels should be given as a list, not as {quoted(labels)}")
    found = {name_of(label): label for label in _distinct(labels if hasattr(labels, "dtype") else list(labels))[0]}
    numbers = all(re.fullmatch(r"[-+]?[0-9]{1,100}", name) for name in found)
    return [found[name] for name in sorted(found, key=lambda name: (int(name) if numbers else 0, name))]


def numbers_of(labels: Any, classes: Sequence[Label]) -> np.ndarray:
    """Each label's place among the classes."""
    distinct, which = _distinct(labels)
    places = {name_of(label): place for place, label in enumerate(classes)}
    for label in distinct:
        if name_of(label) not in places:
            raise InputError(f"{quoted(label)} is not one of this machine's classes{nearest(name_of(label), places)}")
    return np.array([places[name_of(label)] for label in distinct], np.int32)[which]


def labels_of(numbers: np.ndarray, classes: Sequence[Label]) -> np.ndarray:
    """An array of objects, with None for the number -1."""
    return np.array([*classes, None], object)[numbers]
