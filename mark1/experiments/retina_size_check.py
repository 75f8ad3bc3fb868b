"""Refusing a retina that has fewer cells than a pattern has inputs."""

from math import ceil

from mark1.core.input_reading import PictureReading
from mark1.errors import InputError
from mark1.stimuli import Deck
from mark1.stimuli.generated.sequences import strip_shape

_CELL_FOR_EACH_INPUT = "truth_table", "numbers", "parity", "symmetry"


def refuse_merged_inputs(deck: Deck) -> None:
    """A picture can be shrunk to fit the retina, but that would blur a pattern's separate inputs into each other."""
    spec = deck.request.spec
    if spec.kind not in _CELL_FOR_EACH_INPUT:
        return
    assert isinstance(deck.reading, PictureReading) and deck.reading.size
    height, width = deck.reading.size
    rows, columns = strip_shape(deck.request.shape, spec.frames)
    fills_row_by_row = height == 1 and width == rows * columns
    if fills_row_by_row or (height <= rows and width <= columns):
        return
    needed = []
    if height > rows:
        needed.append(f"photocells.rows to {height}")
    if width > columns:
        needed.append(f"photocells.columns to {ceil(width / (spec.frames or 1))}")
    retina = " x ".join(map(str, deck.request.shape))
    cause = f"each pattern has {height * width:,} inputs, which a retina of {retina} cells would blur together"
    raise InputError(f"{cause}; set {' and '.join(needed)}", key=spec.kind)
