"""Removing small or marginal marks that are darker than the figure, such as a staple, a punched hole or dust.

Ink is measured against the darkest mark on its page, so such a mark would hide a figure in pale pencil.
A mark in the margin is painted out. A small one further in may be the dot of an i, so it is only made paler.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from mark1.stimuli.photos.blobs import MARGIN, hysteresis, large_blobs
from mark1.stimuli.photos.outlines import bar_of
from mark1.stimuli.photos.page import enlarged, reduced, reduction
from mark1.stimuli.photos.shadows import closed, dilated, light_missing, steps

_SIDE = 400  # pixels, at which a pencil line still shows
_REACH = 0.07  # of the page's side: half the width of a thumb
_FAINT = 16  # of 255: the level at which a mark is outlined
_VISIBLE = 34  # of 255: a paler mark may be the paper's texture, or writing on its back
_DARKER = 1.3  # times the figure's darkness; a paler mark does not hide it
_SMALL = 0.04  # of the page's side: the length of a small mark
_MAX_CENTRAL_SHARE = 0.25  # of the area of a mark that counts as lying in the margin
_MAX_BLUR = 4  # pixels over which the edge of ink may rise; a shadow's is gentler
_HALO = 3  # pixels of blur around a mark
_MIN_DRAWING_WIDTH = 0.06  # of the page's side; a narrower mark is a clip or a line of print
_MAX_DRAWING_LENGTH = 0.5  # of the page's side; a longer mark in the margin is a desk or a scanner's edge
_MAX_DRAWING_FILL = 0.6  # of its rectangle; a fuller mark is a hole or a thumb

_DOUBT = "has a dark mark in its margin and a paler figure further in, which is shown. If that is wrong, crop it out."


class CleanedPage(NamedTuple):
    page: np.ndarray
    doubt: str  # as in `Figure`


class _Marks(NamedTuple):
    """Masks of the marks on a page, by kind. A small mark in the margin is in both."""

    small: np.ndarray
    marginal: np.ndarray


def without_dark_marks(page: np.ndarray) -> CleanedPage | None:
    """A page of dark ink without such marks. It is None if there are none, or if nothing else is visible."""
    working = reduced(page, _SIDE)
    paper = _paper_of(working)
    darkness = light_missing(working, paper)
    grain = np.median(darkness[::4, ::4]).astype(np.uint8)
    darkness = np.maximum(darkness, grain) - grain
    darkest = int(darkness.max())

    # The dark marks are sorted apart from the faint ones, because ruling or a pale stroke may run into them.
    is_dark = darkness > darkest // 2
    dark = _sorted_marks(is_dark)
    if darkest < _DARKER * darkness[is_dark & ~dark.small & ~dark.marginal].max(initial=0):
        return None
    faint = _sorted_marks(darkness > _FAINT)
    is_marginal = faint.marginal | dilated(dark.marginal, _HALO)
    is_minor = is_marginal | faint.small | dilated(dark.small, _HALO)
    figure_darkness = int(darkness[~is_minor].max(initial=0))
    if figure_darkness < _VISIBLE or darkest < _DARKER * figure_darkness:
        return None
    is_figure = ~is_minor & (darkness > figure_darkness // 3)
    if steps(darkness)[is_figure].max() < figure_darkness / _MAX_BLUR:
        return None

    hides_figure = hysteresis(darkness * is_minor, _FAINT, darkness, _DARKER * figure_darkness)
    allowed_darkness = np.full(working.shape, 255, np.float32)
    allowed_darkness[dilated(hides_figure, _HALO)] = figure_darkness + int(grain)
    allowed_darkness[dilated(hides_figure & is_marginal, _HALO)] = grain
    lowest_level = (paper * (1 - allowed_darkness / 255)).astype(np.uint8)
    cleaned = np.maximum(page, enlarged(lowest_level, reduction(page, _SIDE), page.shape))
    return CleanedPage(cleaned, _DOUBT if _holds_drawing(darkness * hides_figure) else "")


def _paper_of(page: np.ndarray) -> np.ndarray:
    """The page without its marks. It is first set on more paper, so that a mark at its edge is enclosed too."""
    surrounded = np.pad(page, 1, constant_values=np.median(page[::4, ::4]))
    return closed(surrounded, round(_REACH * sqrt(page.size)))[1:-1, 1:-1]


def _sorted_marks(is_marked: np.ndarray) -> _Marks:
    from scipy import ndimage

    numbers, count = ndimage.label(is_marked, np.ones((3, 3)))
    lengths = [max(extent.stop - extent.start for extent in box) for box in ndimage.find_objects(numbers)]
    is_small = np.append(False, np.array(lengths) <= _SMALL * sqrt(is_marked.size))
    middle = numbers[tuple(slice(round(MARGIN * side), round((1 - MARGIN) * side)) for side in numbers.shape)]
    areas = np.bincount(numbers[is_marked], minlength=count + 1)
    central_areas = np.bincount(middle[middle > 0], minlength=count + 1)
    is_marginal = central_areas < _MAX_CENTRAL_SHARE * areas
    return _Marks(is_small.take(numbers), is_marginal.take(numbers))


def _holds_drawing(marks: np.ndarray) -> bool:
    """Whether any of the marks is a bent stroke, of such a size that it may be the figure after all."""
    side = sqrt(marks.size)
    for blob in large_blobs(marks):
        bar = bar_of(blob)
        has_figure_size = bar.width >= _MIN_DRAWING_WIDTH * side and bar.length <= _MAX_DRAWING_LENGTH * side
        if has_figure_size and bar.fill <= _MAX_DRAWING_FILL:
            return True
    return False
