"""Removing the bars of a screenshot: toolbars around a flat page, or blank bars on each side of a photograph."""

import numpy as np

from mark1.stimuli.photos.shadows import GRAIN

_BLANK = 12  # levels by which a blank bar may vary, as JPEG makes it do
_SOFT_EDGE = 8  # pixels beside a bar that JPEG or resizing may have mixed with it
_MIN_STEP = 24  # levels between a bar and the photograph beside it
_MIN_INNER_SIDE = 64  # pixels
_SAMPLES = 64  # along each side


def between_bars(picture: np.ndarray) -> np.ndarray | None:
    """What lies between two blank bars of one level, above and below or left and right. None if there are none."""
    inner = _between_top_and_bottom(picture)
    if inner is not None:
        return np.ascontiguousarray(inner)
    inner = _between_top_and_bottom(picture.T)
    return None if inner is None else np.ascontiguousarray(inner.T)


def _between_top_and_bottom(picture: np.ndarray) -> np.ndarray | None:
    if min(picture.shape) < _MIN_INNER_SIDE:
        return None
    distance = abs(picture[:, :: picture.shape[1] // _SAMPLES].astype(np.int16) - picture[0, 0])
    is_blank = distance.max(axis=1) <= _BLANK
    if not (is_blank[0] and is_blank[-1]):
        return None
    page_rows = np.flatnonzero(distance.min(axis=1) >= _MIN_STEP)
    if len(page_rows) == 0:
        return None
    top, bottom = page_rows[0], page_rows[-1] + 1
    soft_rows = np.count_nonzero(~is_blank[:top]) + np.count_nonzero(~is_blank[bottom:])
    if soft_rows > 2 * _SOFT_EDGE or bottom - top < _MIN_INNER_SIDE:
        return None
    return picture[top + 2 : bottom - 2]


def without_bars(picture: np.ndarray) -> np.ndarray:
    """A screenshot with its bars painted out: bands along whole sides of a flat page, clear of the figure."""
    paper = int(np.median(picture[::4, ::4]))
    marked = abs(picture.astype(np.int16) - paper) > GRAIN
    if marked.mean() > 0.5:
        return picture
    top, bottom, left, right = (_bar(side) for side in (marked, marked[::-1], marked.T, marked.T[::-1]))
    page = slice(top, picture.shape[0] - bottom), slice(left, picture.shape[1] - right)
    inner = marked[page]
    sides = (top, inner[0]), (bottom, inner[-1]), (left, inner[:, 0]), (right, inner[:, -1])
    if inner.size == picture.size or not inner.any() or any(bar and side.any() for bar, side in sides):
        return picture
    painted = np.full_like(picture, paper)
    painted[page] = picture[page]
    return painted


def _bar(marked: np.ndarray) -> int:
    """The rows that a bar takes up at the top, with one more for its soft edge."""
    shares = marked[: len(marked) // 3].mean(1)
    rows = int(np.argmax(shares < 0.6))
    return rows + 1 if rows and shares[:rows].max() > 0.95 else 0
