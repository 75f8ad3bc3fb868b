"""Decks that are made once, and shared by every run that would make the same."""

import json
from collections import OrderedDict
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel

from mark1.compute.resampling import Shape
from mark1.core.input_reading import Reading
from mark1.stimuli import Deck, StimulusSet, make_deck
from mark1.stimuli.deck import Loader

_MAX_KEPT = 16


class DeckCache:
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


def text_key(value: Any) -> str:
    """Settings as text that is the same on every platform."""
    return json.dumps(value, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, PurePath):
        return value.as_posix()
    if not isinstance(value, BaseModel):
        return str(value)
    return {name: getattr(value, name) for name in sorted(value.model_fields_set)}
