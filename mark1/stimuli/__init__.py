"""What the camera is shown: generated figures, typed pictures and people's files."""

from mark1.stimuli.bitmap import picture_to_text, text_to_picture
from mark1.stimuli.deck import Deck, make_deck
from mark1.stimuli.sets import StimulusSet, refuse_overlap
from mark1.stimuli.typefaces import TYPEFACES, draw_text

__all__ = [
    "TYPEFACES",
    "Deck",
    "StimulusSet",
    "draw_text",
    "make_deck",
    "picture_to_text",
    "refuse_overlap",
    "text_to_picture",
]
