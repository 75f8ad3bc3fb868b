"""Rows of small pictures: what the retina saw, and what the weights look for."""

import textwrap
from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np

from mark1.core.learner import Learner
from mark1.errors import InputError, quoted
from mark1.experiments.runner import Run
from mark1.hardware.engine.weight_maps import Map, maps
from mark1.plots.drawing import Axes, given_or_new, text
from mark1.stimuli import Deck
from mark1.stimuli.cards import in_turn

MAX_PICTURES = 200
_MAX_FRAMES = 40  # of one sequence
_MAX_BAR_WORDS = 32  # characters
_COLUMNS = 6
_TILE_INCHES = 1.1
_GAP = 0.12  # between tiles, as a share of their width
_CAPTION = 0.36  # the room beneath a tile, likewise
_LETTERS_TO_A_TILE = 18


def retina(
    images: Any,
    labels: Sequence[Any] | np.ndarray | None = None,
    *,
    machine: Learner[Any] | Run | None = None,
    count: int = 12,
    ax: Axes | None = None,
) -> Axes:
    """Up to `count` pictures with their labels: as a machine's S-units see them, or else as the camera gives them.

    `images` is a deck or an array. From a longer one, pictures are taken from each class in turn.
    """
    if not (isinstance(count, int) and 1 <= count <= MAX_PICTURES):
        raise InputError(f"should be from 1 to {MAX_PICTURES}, not {quoted(count)}", key="count")
    learner = None if machine is None else learner_of(machine)
    if isinstance(images, Deck):
        deck = images.read_by(learner.reading, learner.config.photocells.shape) if learner else images
        labels = deck.labels if labels is None else labels
        pictures = deck.light
    else:
        pictures = _as_pictures(images)
    if labels is not None and len(labels) != len(pictures):
        raise InputError(f"there are {len(pictures):,} pictures and {len(labels):,} labels")
    names = np.full(len(pictures), "") if labels is None else np.asarray(labels).astype(str)
    which = sample_of(names, count) if len(names) > count else np.arange(len(names))
    pictures = pictures[which] / 255 if isinstance(images, Deck) else pictures[which]
    if learner:
        pictures = learner.retina(pictures)
    white = 255 if pictures.dtype.kind in "iu" and (learner or pictures.max() > 1) else 1
    tiles = [_side_by_side(picture / white) for picture in pictures]
    ax = given_or_new(ax, size_for(len(tiles), tiles[0].shape))
    _draw_tiles(ax, tiles, names[which].tolist(), cmap="gray", vmin=0, vmax=1)
    return ax


def weights(machine: Learner[Any] | Run, *, ax: Axes | None = None) -> Axes:
    """The weights, carried back to the retina: how much light on each cell speaks for an answer, or against it.

    There is a map for each of up to twelve R-units, or units of a network's first layer.
    """
    found = weight_maps_of(learner_of(machine))
    if not found:
        raise InputError("this machine has no weights that lie on the retina; has it been given its classes?")
    largest = max(float(np.abs(each.weights).max()) for each in found) or 1
    tiles = [each.weights / largest for each in found]
    captions = [each.title for each in found]
    if _has_two_sides(found):
        captions = [""]
    ax = given_or_new(ax, weights_size(found))
    image = _draw_tiles(ax, tiles, captions, cmap="RdBu_r", vmin=-1, vmax=1)
    bottom = ax.get_ylim()[0] - _CAPTION
    if not any(captions):
        ax.set_ylim(bottom=bottom + 0.02)
    ax.set_anchor("W")  # so that any spare width is left for the colour bar's words
    beside_the_maps = (ax.get_xlim()[1] + 0.05, 0, 0.07, bottom)
    bar = ax.figure.colorbar(image, cax=ax.inset_axes(beside_the_maps, transform=ax.transData))
    bar.set_ticks([-1, 0, 1], labels=[text(words, _MAX_BAR_WORDS) for words in _bar_words(found)])
    return ax


def _has_two_sides(found: Sequence[Map]) -> bool:
    """Whether there is one map, whose two signs each stand for a class."""
    return len(found) == 1 and all(found[0].sides)


def _bar_words(found: Sequence[Map]) -> tuple[str, str, str]:
    if _has_two_sides(found):
        more, less = found[0].sides
        return f"speaks for {less}", "no effect", f"speaks for {more}"
    return "speaks against", "no effect", "speaks for"


def weight_maps_of(learner: Learner[Any]) -> list[Map]:
    return maps(learner.copy()) if learner.classes else []  # a copy, because maps are cached by their machine


def weights_size(found: Sequence[Map]) -> tuple[float, float]:
    """Inches for a figure of these maps and their colour bar."""
    width, height = size_for(len(found), found[0].weights.shape)
    zoom = 1.7 if len(found) <= 2 else 1
    letters = min(max(map(len, _bar_words(found))), _MAX_BAR_WORDS)
    return zoom * width + 0.9 + 0.1 * letters, max(zoom * height, 1.5)


def learner_of(machine: Any) -> Learner[Any]:
    learner = machine.learner if isinstance(machine, Run) else machine
    if not hasattr(learner, "snapshot"):
        raise InputError(f"give a machine or a run, not {quoted(machine)}")
    return learner


def sample_of(labels: np.ndarray, count: int) -> np.ndarray:
    """The places of a few pictures: from each class in turn or, with too many classes, from all through the set."""
    if len(np.unique(labels)) > count:
        return np.linspace(0, len(labels) - 1, count).astype(int)
    return in_turn(labels)[:count]


def size_for(count: int, shape: tuple[int, ...]) -> tuple[float, float]:
    """Inches for a figure of so many pictures, or sequences, of this shape."""
    if len(shape) == 3:
        shape = _side_by_side(np.zeros(shape)).shape
    columns, width, height = _grid(count, shape)
    return _TILE_INCHES * columns * (width + _GAP), _TILE_INCHES * ceil(count / columns) * (height + _CAPTION)


def _as_pictures(images: Any) -> np.ndarray:
    try:
        pictures = np.asarray(images)
    except ValueError:
        raise InputError("the pictures should all have one size") from None
    if pictures.ndim not in (3, 4) or pictures.dtype.kind not in "biuf" or not pictures.size:
        raise InputError(f"give a deck, or an array of shape (pictures, height, width), not {quoted(images)}")
    return pictures


def _side_by_side(picture: np.ndarray) -> np.ndarray:
    """A sequence's frames, with a grey line between them. A single picture stays as it is."""
    if picture.ndim == 2:
        return picture
    ruled = np.pad(picture[:_MAX_FRAMES], [(0, 0), (0, 0), (0, 1)], constant_values=0.5)
    return np.concatenate(ruled, axis=1)[:, :-1]


def _grid(count: int, shape: tuple[int, ...]) -> tuple[int, float, float]:
    """The number of columns, and each tile's width and height. A square tile is 1 by 1."""
    ratio = shape[1] / shape[0]
    width = 1.0 if shape[1] <= 4 else min(max(ratio, 1), _COLUMNS)
    height = min(max(width / ratio, 0.2), 1)
    return min(count, max(1, int(_COLUMNS / width))), width, height


def _wrapped(caption: str, letters: int) -> str:
    """On one line, or two if it needs them."""
    lines = textwrap.wrap(caption, letters) if len(caption) > letters else [caption]
    return "\n".join(text(line, letters) for line in (*lines[:1], " ".join(lines[1:])) if line)


def _draw_tiles(ax: Axes, tiles: Sequence[np.ndarray], captions: Sequence[str], **colours: Any) -> Any:
    """Lay pictures of one shape out in rows, and return the last image."""
    from matplotlib.patches import Rectangle

    columns, width, height = _grid(len(tiles), tiles[0].shape)
    for place, (tile, caption) in enumerate(zip(tiles, captions, strict=True)):
        left = place % columns * (width + _GAP)
        top = place // columns * (height + _CAPTION)
        image = ax.imshow(tile, extent=(left, left + width, top + height, top), interpolation="none", **colours)
        ax.add_artist(Rectangle((left, top), width, height, fill=False, color="grey", linewidth=0.5))
        words = _wrapped(caption, int(_LETTERS_TO_A_TILE * width))
        ax.text(left + width / 2, top + height + 0.05, words, ha="center", va="top", fontsize="small")
    ax.set_xlim(-0.02, columns * (width + _GAP) - _GAP + 0.02)
    ax.set_ylim(ceil(len(tiles) / columns) * (height + _CAPTION), -0.02)
    ax.set_axis_off()
    return image
