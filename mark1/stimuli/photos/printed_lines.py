"""Painting out a few straight printed lines, such as the borders of a table's cell or the line under an answer."""

from math import ceil

import numpy as np

from mark1.stimuli.photos.blobs import ACROSS, large_blobs
from mark1.stimuli.photos.outlines import stroke_width
from mark1.stimuli.photos.page import Figure, enlarged, figure_on, pixel_size
from mark1.stimuli.photos.patches import has_strokes
from mark1.stimuli.photos.shadows import closed, dilated

_PALE = 40  # of 255: a hairline is paler than the pen
_SLOPES = np.linspace(-0.08, 0.08, 17)  # a scan may be askew by up to 4.5 degrees
_COVERED = 0.88  # of the ink's width or height, by one line
_MAX_WIDTH = 0.03  # of the line's length
_THINNER = 0.6  # times the width of the figure's strokes
_MAX_FIGURE = 0.75  # of the line's length
_MIN_FIGURE_SPAN = 0.08  # of the picture's side; anything smaller may be a scratch


def without_printed_lines(page: np.ndarray, figure: Figure) -> Figure:
    """The figure on a page of dark ink, sought again without such lines.

    A line may be one of the figure's own strokes. So it must meet two of three tests: it is thinner than they are,
    it keeps clear of them, and it runs right across the page.
    """
    assert figure.place
    if figure.span < ACROSS and len(large_blobs(figure.ink, _PALE)) < 2:
        return figure
    is_marked = figure.ink > _PALE
    lines = _lines_along_rows(is_marked) | _lines_along_rows(is_marked.T).T
    if not lines.any():
        return figure

    pixel = pixel_size(figure)
    width = stroke_width(figure.ink * lines) * pixel
    near_lines = np.zeros(page.shape, bool)
    near_lines[figure.place] = enlarged(dilated(lines, 1), pixel, near_lines[figure.place].shape)
    near_lines = dilated(near_lines, pixel)
    cleaned = np.where(near_lines, closed(page, ceil(width / 2) + 2), page)  # a bolder stroke that crosses is kept
    rest = figure_on(cleaned, "dark", cropped=True)
    if rest.place is None or rest.span < _MIN_FIGURE_SPAN or not has_strokes(rest):
        return figure
    if max(rest.ink.shape) * pixel_size(rest) > _MAX_FIGURE * max(figure.ink.shape) * pixel:
        return figure
    is_thinner = width <= _THINNER * stroke_width(rest.ink) * pixel_size(rest)
    is_apart = not dilated(near_lines, pixel)[rest.place].any()
    runs_across = figure.span >= ACROSS
    return rest if sum([is_thinner, is_apart, runs_across]) >= 2 else figure


def _lines_along_rows(is_marked: np.ndarray) -> np.ndarray:
    """A mask of the thin, straight lines that run from the left side to the right, at a slight slope or none."""
    height, length = is_marked.shape
    lines = np.zeros_like(is_marked)
    if length < height / 2:
        return lines
    near = dilated(is_marked, 1)
    across = np.arange(length)
    for slope in _SLOPES:
        rows = (np.arange(height)[:, None] + np.rint(slope * (across - length / 2)).astype(int)).clip(0, height - 1)
        is_line = near[rows, across].mean(axis=1) >= _COVERED
        lines[rows[is_line], across] = True
    lines &= is_marked
    return lines if lines.any() and stroke_width(lines) <= _MAX_WIDTH * length else np.zeros_like(lines)
