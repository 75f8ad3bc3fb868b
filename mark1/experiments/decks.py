"""Decks that are made once, and shared by every run that would make the same."""

import json
from collections import OrderedDict
from math import ceil
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel

from mark1.compute.resampling import Shape
from mark1.core.input_reading import PictureReading, Reading
from mark1.errors import InputError
from mark1.stimuli import Deck, StimulusSet, make_deck
from mark1.stimuli.deck import Loader
from mark1.stimuli.generated.sequences import strip_shape

_MAX_KEPT = 16
_CELL_FOR_EACH_INPUT = "truth_table", "numbers", "parity", "symmetry"


class Decks:
    """`load` may stand in for the sets' files, on a computer that does not have them."""

    def __init__(self, load: Loader = StimulusSet.load) -> None:
        self._load = load
        self._kept: OrderedDict[object, Deck] = OrderedDict()

    def get(self, spec: StimulusSet, shape: Shape, seed: int, name: str, lesson: Reading | None) -> Deck:
        key = text_key(spec), shape, None if spec.steady else (seed, name)
        deck = self._kept.pop(key, None)
        if not (deck and deck.is_read_by(lesson, shape)):
            deck = make_deck(spec, shape, seed, name, lesson, self._load)
        self._kept[key] = deck
        if len(self._kept) > _MAX_KEPT:
            self._kept.popitem(last=False)
        return deck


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


def text_key(value: Any) -> str:
    """Settings as text that is the same on every platform."""
    return json.dumps(value, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, PurePath):
        return value.as_posix()
    if not isinstance(value, BaseModel):
        return str(value)
    return {name: getattr(value, name) for name in sorted(value.model_fields_set)}
