"""The card under the camera, and the deck of those that were taught."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mark1.compute.resampling import Shape, fit
from mark1.console.model.drawing import Point
from mark1.core.labels import name_of
from mark1.core.learner import Learner
from mark1.errors import InputError
from mark1.experiments import own_data_defaults
from mark1.hardware.camera import UPRIGHT, Pose, photograph
from mark1.stimuli import StimulusSet, draw_text, picture_to_text
from mark1.stimuli.cards import MAX_LABEL
from mark1.stimuli.generated.bitmap import text_to_picture

MAX_CARDS = 500
PLACEHOLDER_CLASS = "…"  # a machine needs two classes, and a visitor names them one at a time
_SIDE = 400  # pixels, near enough, along a card that is drawn on
_PEN, _ERASER = 0.062, 0.09  # radii, as shares of that side


def _detail(shape: Shape) -> int:
    return max(1, _SIDE // max(shape))


@dataclass(frozen=True, eq=False)
class Card:
    """A picture in white ink on black, such as a typed letter. Every change gives a new card."""

    ink: np.ndarray  # a whole number of pixels to each cell of the retina
    shape: Shape
    pose: Pose = UPRIGHT
    frame = None  # the camera zooms only on a `Drawing`

    @classmethod
    def of(cls, light: np.ndarray) -> "Card":
        return cls(light, (light.shape[0], light.shape[1]))

    @classmethod
    def lettered(cls, character: str, shape: Shape) -> "Card":
        detail = _detail(shape)
        return cls(draw_text(character, (shape[0] * detail, shape[1] * detail)), shape)

    @cached_property
    def light(self) -> np.ndarray:
        """What the retina gets."""
        return photograph(self.ink, self.shape, self.pose)

    @cached_property
    def face(self) -> np.ndarray:
        """The ink as it is held, in all its detail."""
        if self.pose == UPRIGHT:
            return self.ink
        detail = len(self.ink) // self.shape[0]
        pose = self.pose._replace(x=self.pose.x * detail, y=self.pose.y * detail)
        return photograph(self.ink, (self.ink.shape[0], self.ink.shape[1]), pose)

    @property
    def is_out_of_frame(self) -> bool:
        return bool(self.pose != UPRIGHT and self.ink.any() and not self.light.any())

    def moved(self, x: float = 0, y: float = 0, degrees: float = 0) -> "Card":
        """Slid by some cells, though never out of reach, and turned clockwise."""
        (rows, columns) = self.shape
        pose = self.pose
        x, y = min(max(pose.x + x, -columns), columns), min(max(pose.y + y, -rows), rows)
        return replace(self, pose=Pose(x, y, (pose.rotation + degrees + 180) % 360 - 180))

    def stroked(self, start: Point, end: Point, erase: bool = False) -> "Card":
        grow = _detail(self.shape) // (len(self.ink) // self.shape[0])
        ink = self.face.repeat(grow, 0).repeat(grow, 1)
        height, width = ink.shape
        (x0, y0), (x1, y1) = ((x * width, y * height) for x, y in (start, end))
        radius = (_ERASER if erase else _PEN) * max(ink.shape)
        rows, columns = (
            np.arange(max(0, int(min(a, b) - radius - 1)), min(side, int(max(a, b) + radius + 2)))
            for a, b, side in ((y0, y1, height), (x0, x1, width))
        )
        x, y, dx, dy = columns + 0.5 - x0, rows[:, None] + 0.5 - y0, x1 - x0, y1 - y0
        along = ((x * dx + y * dy) / (dx * dx + dy * dy or 1)).clip(0, 1)
        cover = (255 * (radius + 0.5 - np.hypot(x - along * dx, y - along * dy)).clip(0, 1)).astype(np.uint8)
        patch = np.ix_(rows, columns)
        ink[patch] = np.minimum(ink[patch], 255 - cover) if erase else np.maximum(ink[patch], cover)
        return Card(ink, self.shape)


class Taught(NamedTuple):
    light: np.ndarray
    label: str


Pile = tuple[Taught, ...]


def fitted_to(pile: Pile, shape: Shape) -> Pile:
    """The same cards for a retina of this shape."""
    if not pile or pile[0].light.shape == shape:
        return pile
    return tuple(Taught(fit(card.light[None], *shape)[0], card.label) for card in pile)


def with_card(pile: Pile, card: Taught) -> Pile:
    """A picture that is taught again keeps only its latest label."""
    others = (old for old in pile if not np.array_equal(old.light, card.light))
    return (*others, card)


def label_in(pile: Pile, light: np.ndarray) -> str | None:
    """The label under which a deck holds this picture, if it does."""
    return next((card.label for card in pile if np.array_equal(card.light, light)), None)


def cards_in(spec: StimulusSet) -> Pile:
    """The cards of a set that `as_set` made, class by class. Any that were edited to another size are fitted."""
    cards = [Taught(text_to_picture(text), label) for label, texts in (spec.bitmaps or {}).items() for text in texts]
    return tuple(fitted_to((card,), cards[0].light.shape)[0] for card in cards[:MAX_CARDS])


def as_set(pile: Pile, jiggled: bool = False) -> StimulusSet:
    """Cards as a scenario writes them. If `jiggled`, each is held in many poses, so that a few go a long way."""
    bitmaps: dict[str, list[str]] = {}
    for light, label in pile:
        bitmaps.setdefault(label, []).append(picture_to_text(light))
    keys: dict[str, Any] = {"bitmaps": bitmaps}
    side = min(pile[0].light.shape)
    if jiggled and side >= 8:
        keys |= own_data_defaults.DISTORTIONS
        keys["shift"] *= side / 20
        keys["count"] = own_data_defaults.views_for(len(pile)) * len(pile)
    return StimulusSet.model_validate(keys)


def attach(learner: Learner[Any], pile: Pile, own_classes: Sequence[str] = ()) -> None:
    """Have the deck saved with the machine, and the order of any classes that were named by hand."""
    lights = np.array([card.light for card in pile], np.uint8)
    learner.attachments["deck"] = lights.reshape(len(pile), *learner.config.photocells.shape)
    learner.notes["deck"] = [card.label for card in pile]
    learner.notes["own_classes"] = list(own_classes)


def attached_own_classes(learner: Learner[Any]) -> list[str]:
    """A saved machine's classes in the order in which they were named, or none if they were not named by hand."""
    classes = set(map(name_of, learner.classes))
    names = learner.notes.get("own_classes")
    if names is None:  # an older file, which has only its deck to tell
        names = list(dict.fromkeys(card.label for card in attached(learner)))
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        return []
    return names if {*names, PLACEHOLDER_CLASS} == {*classes, PLACEHOLDER_CLASS} else []


def attached(learner: Learner[Any]) -> Pile:
    """The deck that was saved with a machine."""
    lights = learner.attachments.get("deck")
    labels = learner.notes.get("deck")
    if lights is None and labels is None:
        return ()
    if not (
        lights is not None
        and isinstance(labels, list)
        and len(labels) <= MAX_CARDS
        and (lights.dtype, lights.shape) == (np.uint8, (len(labels), *learner.config.photocells.shape))
        and all(isinstance(label, str) and 0 < len(label) <= MAX_LABEL for label in labels)
    ):
        raise InputError("damaged: its deck does not fit its retina")
    return tuple(map(Taught, lights, labels))
