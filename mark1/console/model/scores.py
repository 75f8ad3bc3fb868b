"""The scores on the screen. Each is a fresh test of the machine as it is shown."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mark1.core.labels import name_of
from mark1.core.learner import Learner
from mark1.stimuli import Deck

MIN_SAMPLE = 100
_MAX_WORK = 5_000_000  # cards times weights, in one frame
_MAX_CARDS = 1000


class Score(NamedTuple):
    share: float
    cards: int  # that were tested
    is_whole_set: bool


def score(learner: Learner[Any], deck: Deck, max_cards: int) -> Score:
    """On the first cards, since they may be one stream; or on some from all through, if those lack a class."""
    sample = slice(max_cards)
    if len(deck) > max_cards and len(set(deck.label_names[sample])) < len(learner.classes):
        sample = slice(None, None, -(-len(deck) // max_cards))
    answers = learner.read(learner.frames_of_light(deck.light[sample])).answers
    said = np.array([*map(name_of, learner.classes), ""])[answers]
    return Score(float(np.mean(said == deck.label_names[sample])), len(said), len(said) == len(deck))


@lru_cache(4)
def shown_score(learner: Learner[Any], deck: Deck) -> Score:
    """`learner` must never change. A large machine is tested on fewer cards, so that no frame waits for it."""
    frames = deck.light.shape[1] if deck.light.ndim == 4 else 1
    affordable = _MAX_WORK // max(1, learner.values.size * frames)
    return score(learner, deck, min(max(affordable, MIN_SAMPLE), _MAX_CARDS))
