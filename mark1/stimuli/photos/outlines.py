"""Measuring the shape of a blob: whether it is a solid bar, and how straight its sides are if it is a frame."""

from math import cos, inf, radians, sin, sqrt
from typing import NamedTuple

import numpy as np

MAX_STROKE_FILL = 0.7  # of its rectangle, for a bent stroke

_CORNER = 0.1  # of a frame's side: each end is left out, because corners may be rounded
_STRETCHES = 8  # into which a side is cut, to average its grain away
_MIN_SIDE = 24  # pixels
_LOPSIDED = 0.15  # of a diagonal: how far apart the diagonals' midpoints may lie; a triangle's lie further
_RECTANGULAR = 0.95  # the least share of its rectangle that a sheet fills
_FOUR_SIDED = 0.85  # the least overlap of a shape with the polygon through its corners; a disc has 0.64


class Bar(NamedTuple):
    """The rectangle whose pixels are spread as widely as a blob's, at any angle."""

    length: float
    width: float
    fill: float  # the blob's area over the rectangle's: about 1 if it is solid, and far less if it is bent or hollow


def bar_of(blob: np.ndarray) -> Bar:
    points = np.argwhere(blob)
    variances = np.linalg.eigvalsh(np.cov(points.T, bias=True))
    width, length = (sqrt(12 * variance + 1) for variance in variances)  # n pixels in a row have (n * n - 1) / 12
    return Bar(length, width, len(points) / (length * width))


def stroke_width(ink: np.ndarray) -> float:
    """The mean width of the strokes in pixels: twice their area over their perimeter."""
    edges = sum(int(abs(np.diff(ink.astype(np.int16), axis=axis, prepend=0, append=0)).sum()) for axis in (0, 1))
    return 2 * int(ink.sum()) / edges


def crookedness(frame: np.ndarray) -> float:
    """How far a frame's ink strays from four straight lines, as a share of their length.

    Each side is fitted alone, so a rectangle may be turned or seen in perspective.
    """
    points = np.argwhere(frame)
    ink = frame[frame > 0]
    corners = _corners(points)
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)
    if lengths.min() < _MIN_SIDE:
        return inf
    # Each array has a row for each point and a column for each side. Both are shares of that side's length.
    offsets = points[:, None] - corners
    along = (offsets * sides).sum(axis=2) / lengths**2
    away = (offsets[..., 0] * sides[:, 1] - offsets[..., 1] * sides[:, 0]) / lengths**2
    nearest_side = abs(away * lengths).argmin(axis=1)
    bends = []
    for side in range(4):
        is_on_side = nearest_side == side
        bends.append(_bend(along[is_on_side, side], away[is_on_side, side], ink[is_on_side]))
    return float(np.mean(bends))


def is_four_sided(shape: np.ndarray) -> bool:
    """Whether a filled shape is a rectangle, which may be turned, seen in perspective, or a little rounded."""
    from PIL import Image, ImageDraw

    corners = _corners(np.argwhere(shape))
    between_midpoints = np.hypot(*(corners[::2].mean(axis=0) - corners[1::2].mean(axis=0)))
    if between_midpoints > _LOPSIDED * np.hypot(*(corners[2] - corners[0])):
        return False
    canvas = Image.new("1", shape.shape[::-1])
    ImageDraw.Draw(canvas).polygon(corners[:, ::-1].ravel().tolist(), fill=1)
    polygon = np.array(canvas)
    return bool(np.count_nonzero(shape & polygon) >= _FOUR_SIDED * np.count_nonzero(shape | polygon))


def _corners(points: np.ndarray) -> np.ndarray:
    """The four points, in order around a shape, that would be its corners if it had four."""
    first = points[np.hypot(*(points - points.mean(axis=0)).T).argmax()]
    offsets = points - first
    opposite = offsets[np.hypot(*offsets.T).argmax()]
    from_diagonal = offsets[:, 0] * opposite[1] - offsets[:, 1] * opposite[0]
    return np.array([first, points[from_diagonal.argmax()], first + opposite, points[from_diagonal.argmin()]])


def _bend(along: np.ndarray, away: np.ndarray, ink: np.ndarray) -> float:
    """The root mean square distance of the middle of a stroke from the straight line that fits it best."""
    span = (_CORNER, 1 - _CORNER)
    weights, _ = np.histogram(along, _STRETCHES, span, weights=ink.astype(float))
    if not weights.all():  # the side has a gap
        return inf
    middles = np.histogram(along, _STRETCHES, span, weights=ink * away)[0] / weights
    places = np.arange(_STRETCHES)
    line = np.polyval(np.polyfit(places, middles, 1), places)
    return float(np.std(middles - line))


def is_rectangle(mask: np.ndarray) -> bool:
    """Whether a shape fills a rectangle at some angle, as far as that lies within the picture."""
    small = mask[::2, ::2]
    down, across = np.indices(small.shape, np.float32).reshape(2, -1)
    inside = small.ravel()
    for degrees in sorted(range(-45, 45), key=abs):
        sine, cosine = sin(radians(degrees)), cos(radians(degrees))
        in_rectangle = np.ones(small.size, bool)
        for along in across * cosine + down * sine, down * cosine - across * sine:
            reached = along[inside]
            in_rectangle &= (along >= reached.min()) & (along <= reached.max())
        if np.count_nonzero(inside) >= _RECTANGULAR * np.count_nonzero(in_rectangle):
            return True
    return False
