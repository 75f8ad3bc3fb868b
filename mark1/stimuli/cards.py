"""What every source of stimuli returns, and the limits that they share."""

from collections.abc import Iterable
from math import prod
from typing import NamedTuple

import numpy as np

from mark1.compute.resampling import Shape
from mark1.core.input_reading import Reading
from mark1.core.labels import name_of
from mark1.errors import InputError, quoted
from mark1.files.size_limits import MB

MAX_STIMULI = 2_000_000
MAX_SET_BYTES = 1_000 * MB  # of a set's pictures, at a byte for each pixel
MAX_LABEL = 100  # characters

DETAIL = 2  # pixels to a cell's side on the cards that are made for a retina


class Cards(NamedTuple):
    """The pictures that are shown to the camera. They may be cached, so nothing writes to them."""

    pictures: np.ndarray  # (n, h, w) of uint8; bright is ink
    labels: np.ndarray  # of str
    crop: int | None = None  # the central square that fills the retina
    passed_over: int = 0  # the number of unrelated files that were skipped
    files: tuple[str, ...] = ()  # the paths of a folder's pictures, starting at the class's subfolder
    reading: Reading | None = None  # how they were read, if they are recorded


def labelled(pairs: Iterable[tuple[str, np.ndarray]]) -> Cards:
    labels, pictures = zip(*pairs, strict=True)
    return Cards(np.array(pictures, np.uint8), as_labels(labels))


def as_labels(names: Iterable[str]) -> np.ndarray:
    names = [name if name.isascii() else name_of(name) for name in names]
    longest = max(names, key=len)
    if len(longest) > MAX_LABEL:
        raise InputError(f"the class name {quoted(longest)} is longer than the limit of {MAX_LABEL} characters")
    return np.array(names, str)


def require_room(count: int, shape: tuple[int, ...], key: str = "") -> None:
    """Raise an `InputError` if this many pictures of this shape would be too large a set."""
    if count > MAX_STIMULI:
        raise InputError(f"{count:,} pictures pass the limit of {MAX_STIMULI:,} in a set", key=key)
    if count * prod(shape) > MAX_SET_BYTES:
        size = " x ".join(map(str, shape))
        raise InputError(f"{count:,} pictures of {size} pass the limit of {MAX_SET_BYTES // MB:,} MB in a set", key=key)


def detailed(shape: Shape) -> Shape:
    """The size in pixels of a card that is drawn for a retina of this shape."""
    return shape[0] * DETAIL, shape[1] * DETAIL


def by_class(labels: np.ndarray) -> list[np.ndarray]:
    """The indices of each class's members, with the classes in the order in which they first appear."""
    order = np.argsort(labels, kind="stable")
    ranked = labels[order]
    return sorted(np.split(order, np.flatnonzero(ranked[1:] != ranked[:-1]) + 1), key=lambda members: members[0])


def in_turn(labels: np.ndarray) -> np.ndarray:
    """An order that takes the first of each class, then the second of each, and so on."""
    classes = by_class(labels)
    turns = np.concatenate([np.arange(len(members)) for members in classes])
    return np.concatenate(classes)[np.argsort(turns, kind="stable")]


def blanks(pictures: np.ndarray) -> np.ndarray:
    """Whether each has no ink at all."""
    return np.asarray(pictures.max(axis=(1, 2)) == 0)
