"""Figures drawn for the retina: letters, shapes, marked cards and random dots."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import product
from math import sqrt

import numpy as np

from mark1.compute.jit import kernel
from mark1.compute.resampling import Shape
from mark1.compute.rng import draw, integer_below
from mark1.errors import InputError, quoted
from mark1.stimuli.cards import Cards, as_labels, detailed, labelled, require_room
from mark1.stimuli.generated.typefaces import draw_text

SHAPES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    # How far inside a shape that spans -1 to 1 the point (x, y) lies
    "square": lambda x, y: 1 - np.maximum(abs(x), abs(y)),
    "circle": lambda x, y: 1 - np.sqrt(x * x + y * y),
    "diamond": lambda x, y: (1 - abs(x) - abs(y)) / sqrt(2),
    "triangle": lambda x, y: np.minimum(1 - y, (1 + y - 2 * abs(x)) / sqrt(5)),
    "horizontal_bar": lambda x, y: np.minimum(1 - abs(x), 2 / 7 - abs(y)),
    "vertical_bar": lambda x, y: np.minimum(2 / 7 - abs(x), 1 - abs(y)),
}
SIDES = ("left", "right", "top", "bottom")

_SIZE = 0.7  # a figure's default height, as a share of the retina's shorter side
_MARK_SIZE = 0.3  # the same for the mark of `sides`
_OUTLINE_WIDTH = 2 / 7  # an outline's width, which is a block letter's
_DEFAULT_DOT_PATTERNS = 100

_cached_text = lru_cache(512)(draw_text)


def letters(characters: str, shape: Shape, typeface: tuple[str, ...], size: float | None) -> Cards:
    return text(spelled_out(characters), shape, typeface, size)


def spelled_out(characters: str) -> str:
    """Each character once. `A-F` is a range, and `all` the alphabet."""

    def expand_range(span: re.Match[str]) -> str:
        first, last = span.groups()
        if first > last or first.isdigit() != last.isdigit():
            raise InputError(f"{quoted(span[0])} is not a range, such as A-F or 0-9")
        return "".join(map(chr, range(ord(first), ord(last) + 1)))

    characters = "A-Z" if characters.strip().lower() == "all" else characters.upper()
    characters = re.sub(r"([A-Z0-9]) *(?:-|–|\.\.+| TO ) *([A-Z0-9])", expand_range, characters)
    return "".join(dict.fromkeys(characters))


def text(line: str, shape: Shape, typeface: tuple[str, ...], size: float | None) -> Cards:
    """The letters and digits of a line in order, once in each typeface."""
    characters = [character for character in line.upper() if character.isalnum()]
    if not characters:
        raise InputError(f"there is no letter or digit in {quoted(line)}")
    return _text_cards([(character, character) for character in characters], shape, typeface, size or _SIZE)


def sums(highest: int, shape: Shape, typeface: tuple[str, ...], size: float | None) -> Cards:
    pairs = product(range(highest + 1), repeat=2)
    return _text_cards([(str(a + b), f"{a}+{b}") for a, b in pairs], shape, typeface, size or _SIZE)


def _text_cards(texts: list[tuple[str, str]], shape: Shape, typefaces: tuple[str, ...], size: float) -> Cards:
    require_room(len(texts) * len(typefaces), detailed(shape))
    return labelled(
        (label, _cached_text(each, detailed(shape), face, size)) for face in typefaces for label, each in texts
    )


@lru_cache(16)
def shapes(names: tuple[str, ...], shape: Shape, size: float | None, outline: bool) -> Cards:
    rows, columns = detailed(shape)
    radius = (size or _SIZE) * min(rows, columns) / 2
    x = (np.arange(columns) + (1 - columns) / 2) / radius
    y = (np.arange(rows)[:, None] + (1 - rows) / 2) / radius

    def drawn(name: str) -> np.ndarray:
        inside = SHAPES[name](x, y)
        if outline:
            inside = np.minimum(inside, min(_OUTLINE_WIDTH, inside.max() / 2) - inside)
        return np.rint(255 * (inside * radius + 0.5).clip(0, 1))

    return labelled((name, drawn(name)) for name in dict.fromkeys(names))


@lru_cache(16)
def sides(names: tuple[str, ...], shape: Shape, size: float | None) -> Cards:
    """A square mark in places all over one half of the card."""
    mark = max(round((size or _MARK_SIZE) * min(shape)), 1)

    def marked(name: str) -> list[np.ndarray]:
        axis = 1 if name in ("left", "right") else 0
        spans = [(0, cells) for cells in shape]
        spans[axis] = (0, shape[axis] // 2) if name in ("left", "top") else ((shape[axis] + 1) // 2, shape[axis])
        if mark > shape[axis] // 2:
            raise InputError(f"a mark of {mark} cells does not fit in the {name} half of the retina", key="size")
        places = [range(start, stop - mark + 1, 1 + (stop - start) // 21) for start, stop in spans]
        cards = []
        for top, left in product(*places):
            cards.append(np.zeros(shape, np.uint8))
            cards[-1][top : top + mark, left : left + mark] = 255
        return cards

    halves = {name: marked(name) for name in names}
    turns = range(max(map(len, halves.values())))
    return labelled((name, cards[turn]) for turn in turns for name, cards in halves.items() if turn < len(cards))


def dots(
    share: float, shape: Shape, seed: int, count: int | None, classes: tuple[str, ...] | None, overlap: float | None
) -> Cards:
    """Fresh patterns, each with the same number of cells lit, dealt to the classes in turn."""
    names = classes or ("0", "1")
    count = count or _DEFAULT_DOT_PATTERNS
    if len(names) == 1 and names[0].isdecimal() and 0 < int(names[0][:9]) <= count:
        names = tuple(map(str, range(int(names[0]))))
    require_room(count, shape, "count")
    cells = shape[0] * shape[1]
    lit = round(share * cells)
    kept = -1 if overlap is None else round(overlap * lit)
    if overlap is not None and 2 * lit - kept > cells:
        raise InputError(f"two patterns that each light {lit} of {cells} cells share more than {kept}", key="overlap")
    pictures = np.zeros((count, *shape), np.uint8)
    _scatter(pictures.reshape(count, -1), np.arange(cells, dtype=np.uint32), lit, kept, seed)
    return Cards(pictures, np.resize(as_labels(names), count))


@kernel
def _scatter(pictures: np.ndarray, cells: np.ndarray, lit: int, kept: int, key: int) -> None:
    """Shuffle the front of `cells` and light the first `lit`.

    Unless `kept` is negative, every second pattern takes the first `kept` of those again and then goes on past them.
    """
    for n in range(len(pictures)):
        pattern_key = draw(key, n)
        first, last = 0, lit
        if kept >= 0 and n % 2:
            first, last = lit, 2 * lit - kept
            for place in range(kept):
                pictures[n, cells[place]] = 255
        for place in range(first, last):
            here = np.uint64(place)
            other = np.uint64(place + integer_below(draw(pattern_key, place), len(cells) - place))
            cells[here], cells[other] = cells[other], cells[here]
            pictures[n, cells[here]] = 255
