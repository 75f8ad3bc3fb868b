"""Capitals and digits, drawn from the outlines below so that they are the same on every computer.

A character is the path of a pen's centre, on a grid that runs down from 0 at the top to 12 at the foot. Strokes are
set apart by `|`. `x,y` is a point, and `x,y,rx,ry,from,to` an arc about a centre, in degrees clockwise from the right.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from math import ceil, floor, sqrt
from typing import NamedTuple

import numpy as np

from mark1.compute.resampling import Shape
from mark1.errors import InputError, quoted

OUTLINES = {
    "A": "0,12 4.6,0 | 5.4,0 10,12 | 1.5,8.5 8.5,8.5",
    "B": "0,0 0,12 | 0,0 4.5,3,3,3,-90,90 0,6 | 0,6 5,9,3,3,-90,90 0,12",
    "C": "5,6,5,6,-38,-322",
    "D": "0,0 0,12 | 0,0 3,6,5,6,-90,90 0,12",
    "E": "0,0 0,12 | 0,0 9,0 | 0,6 7,6 | 0,12 9,12",
    "F": "0,0 0,12 | 0,0 9,0 | 0,6 7,6",
    "G": "5,6,5,6,-38,-270 5,8,5,4,90,0 10,6 | 5,7 10,7",
    "H": "0,0 0,12 | 8,0 8,12 | 0,6 8,6",
    "I": "2,0 2,12 | -1,0 5,0 | -1,12 5,12",
    "J": "6,0 6,9 | 3,9,3,3,0,180 0,8",
    "K": "0,0 0,12 | 7.4,0 0.4,7.4 | 3,4.8 7.9,12",
    "L": "0,0 0,12 | 0,12 9,12",
    "M": "0,0 0,12 | 10,0 10,12 | 0.7,0 5.2,9.6 | 9.3,0 4.8,9.6",
    "N": "0,0 0,12 | 8,0 8,12 | 0.7,0 7.3,12",
    "O": "5,6,5,6,0,360",
    "P": "0,0 0,12 | 0,0 4.5,3.5,3.5,3.5,-90,90 0,7",
    "Q": "5,6,5,6,0,360 | 5.2,7.4 9.8,12",
    "R": "0,0 0,12 | 0,0 4.5,3,3.2,3,-90,90 0,6 | 4,6 7.8,12",
    "S": "4,3,3.8,3,-15,-250 4,9,4,3,-70,170",
    "T": "5,0 5,12 | -1,0 11,0",
    "U": "0,0 0,8 | 8,0 8,8 | 4,8,4,4,0,180",
    "V": "0,0 4.6,12 | 10,0 5.4,12",
    "W": "0,0 2.55,12 | 5.75,0 3.05,12 | 6.25,0 8.95,12 | 12,0 9.45,12",
    "X": "0.4,0 9.6,12 | 9.6,0 0.4,12",
    "Y": "0.4,0 5.2,7 | 9.6,0 4.8,7 | 5,6.4 5,12",
    "Z": "-0.6,0 9,0 | 8.2,0.4 -0.2,11.6 | -1,12 9,12",
    "0": "3,3.5,3,3.5,180,360 3,8.5,3,3.5,0,180 0,3.5",
    "1": "4,0 4,12 | 3.8,-0.1 0.3,3",
    "2": "4,3.4,3.8,3.4,-175,42 -0.3,11.5 | -1,12 9,12",
    "3": "3.8,3,3.7,3,-168,90 2.6,6 | 3.8,9,4.2,3,-90,168",
    "4": "6,0 6,12 | 5.5,0 -0.3,8.6 | -1.1,9 9,9",
    "5": "0.3,0 8,0 | 1.3,0 0.6,6.4 | 3.9,8.2,4.1,3.8,-140,160",
    "6": "4,8.3,4,3.7,0,360 | 0,8.3 4.6,6,4.6,6,180,312",
    "7": "-1,0 9,0 | 8.1,0.5 2.6,12",
    "8": "4,2.9,3.5,2.9,0,360 | 4,8.9,4,3.1,0,360",
    "9": "4,3.7,4,3.7,0,360 | 8,3.7 3.4,6,4.6,6,0,132",
    "+": "0,6 6,6 | 3,3 3,9",
}
_FOOT = 12
_GAP = 2.0  # between characters
_SERIF = 2.3  # to each side of a stroke's centre

Point = tuple[float, float]


class Typeface(NamedTuple):
    stem: float  # the pen's width on an upright stroke
    bar: float  # and on a level one
    width: float = 1
    lean: float = 0
    serifs: bool = False


TYPEFACES = {
    "block": Typeface(2, 2),
    "roman": Typeface(2.3, 1.2, serifs=True),
    "italic": Typeface(1.8, 1.6, width=0.9, lean=0.22),
    "bold": Typeface(3.2, 2.8, width=1.1),
    "narrow": Typeface(1.8, 1.8, width=0.68),
}


class _Piece(NamedTuple):
    """A straight piece of a stroke."""

    start: Point
    end: Point
    joined: bool = False  # whether it is part of a curve


def draw_text(text: str, shape: Shape, typeface: str = "block", size: float = 0.7) -> np.ndarray:
    """Characters side by side in the middle of a card of any shape, `size` of its shorter side high.

    Several characters are narrowed until they fit.
    """
    face = TYPEFACES[typeface]
    pieces = []
    width = -_GAP
    for character in text.upper():
        own = _pieces(character, face)
        xs = [x for piece in own for x in _corners(piece, face)]
        move = width + _GAP - min(xs)
        pieces += [_Piece((a[0] + move, a[1]), (b[0] + move, b[1]), joined) for a, b, joined in own]
        width = max(xs) + move
    unit = size * min(shape) / (_FOOT + face.bar)
    across = min(unit, shape[1] / width)
    left, top = (shape[1] - width * across) / 2, (shape[0] - _FOOT * unit) / 2

    def placed(x: float, y: float) -> Point:
        return left + (x + face.lean * (_FOOT / 2 - y)) * across, top + y * unit

    ink = np.zeros(shape)
    for start, end, joined in pieces:
        _stroke(ink, placed(*start), placed(*end), face.stem * across / 2, face.bar * unit / 2, joined)
    between_the_lines = size * min(shape) / 2 + 0.5 - abs(np.arange(shape[0]) + 0.5 - shape[0] / 2)
    return np.rint(255 * np.minimum(ink, between_the_lines.clip(0, 1)[:, None])).astype(np.uint8)


@cache
def _pieces(character: str, face: Typeface) -> list[_Piece]:
    if character not in OUTLINES:
        raise InputError(f"there is no outline for {quoted(character)}; the typefaces have A to Z and 0 to 9")
    strokes = [[(x * face.width, y) for x, y in _points(stroke)] for stroke in OUTLINES[character].split("|")]
    pieces = [_Piece(a, b, True) for stroke in strokes if len(stroke) > 2 for a, b in pairwise(stroke) if a != b]
    straight = [stroke for stroke in strokes if len(stroke) == 2]
    for a, b in straight:
        pieces.append(_Piece(_extended(a, b, face.bar), _extended(b, a, face.bar)))
    if face.serifs and character.isalpha():
        ends = [(*end, a[0] == b[0]) for a, b in straight if a[1] != b[1] for end in (a, b) if end[1] in (0, _FOOT)]
        for x, y, upright in ends:
            ends_here = sum(abs(x - other_x) < 1 and y == other_y for other_x, other_y, _ in ends)
            if upright or ends_here == 1:  # an apex, where two slanting strokes meet, has no serif
                pieces.append(_Piece((x - _SERIF, y), (x + _SERIF, y)))
    return pieces


def _points(stroke: str) -> Iterator[Point]:
    for word in stroke.split():
        x, y, *arc = map(float, word.split(","))
        if not arc:
            yield x, y
            continue
        rx, ry, first, last = arc
        angles = np.radians(np.linspace(first, last, ceil(abs(last - first) / 7.5) + 1))
        for cos, sin in np.round([np.cos(angles), np.sin(angles)], 5).T.tolist():  # processors differ in the last bit
            yield x + rx * cos, y + ry * sin


def _extended(end: Point, other: Point, by: float) -> Point:
    """A stroke that ends at the top or the foot runs past it, to be cut off level there."""
    x, y = end
    other_x, other_y = other
    if y not in (0, _FOOT) or y == other_y:
        return end
    more = by * 1.2 / abs(y - other_y)
    return x + (x - other_x) * more, y + (y - other_y) * more


def _corners(piece: _Piece, face: Typeface) -> Iterator[float]:
    """How far to the right each corner of a piece lies, once it is cut off and leaning."""
    dx, dy, _, half_width = _stroke_geometry(piece.start, piece.end, face.stem / 2, face.bar / 2)
    for (x, y), side in product((piece.start, piece.end), (-half_width, half_width)):
        x, y = x - side * dy, y + side * dx
        kept = min(max(y, -face.bar / 2), _FOOT + face.bar / 2)
        yield x + ((kept - y) * dx / dy if dy and not piece.joined else 0) + face.lean * (_FOOT / 2 - kept)


def _stroke_geometry(start: Point, end: Point, half_stem: float, half_bar: float) -> tuple[float, float, float, float]:
    """A piece's direction, its length, and half the pen's width in that direction."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length = sqrt(dx * dx + dy * dy)
    dx, dy = dx / length, dy / length
    return dx, dy, length, sqrt(half_stem * half_stem * dy * dy + half_bar * half_bar * dx * dx)


def _stroke(ink: np.ndarray, start: Point, end: Point, half_stem: float, half_bar: float, joined: bool) -> None:
    """Ink a rectangle, with edges one pixel soft. The pieces of a curve overlap so that no seam shows."""
    dx, dy, length, half_width = _stroke_geometry(start, end, half_stem, half_bar)
    half_length = length / 2
    if joined:
        half_length += 0.5 + half_width / 8
    columns, rows = (
        np.arange(max(floor(min(a, b) - 1.2 * half_width) - 2, 0), min(ceil(max(a, b) + 1.2 * half_width) + 2, side))
        for a, b, side in zip(start, end, ink.shape[::-1], strict=True)
    )
    if len(rows) and len(columns):
        x, y = columns + (1 - start[0] - end[0]) / 2, rows[:, None] + (1 - start[1] - end[1]) / 2
        inside = np.minimum(half_length - abs(x * dx + y * dy), half_width - abs(y * dx - x * dy))
        patch = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        np.maximum(patch, inside + 0.5, out=patch)
