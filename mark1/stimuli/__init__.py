"""What the camera is shown: generated figures, typed pictures and people's files."""

from mark1.stimuli.deck import Deck, make_deck
from mark1.stimuli.generated.bitmap import picture_to_text, text_to_picture
from mark1.stimuli.generated.typefaces import TYPEFACES, draw_text
from mark1.stimuli.sets import StimulusSet, refuse_overlap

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
