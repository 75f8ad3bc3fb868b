"""Darkening the paler part of a figure that is drawn in two inks.

Ink is measured against the darkest mark on its page, so a stroke that goes on in gold or in pencil would be lost.
Such a stroke has sharp edges, is about as wide as the dark one, and meets it end to end.
A shadow, ruling, a highlighter and writing on the back of the page usually fail one of these tests.
"""

from math import ceil, sqrt

import numpy as np

from mark1.stimuli.photos.blobs import hysteresis, large_blobs
from mark1.stimuli.photos.outlines import stroke_width
from mark1.stimuli.photos.page import Figure, enlarged, reduced, reduction, widened
from mark1.stimuli.photos.shadows import closed, dilated, light_missing, steps

_MIN_SIDE = 100  # pixels; in a smaller picture, any thin stroke is pale
_SIDE = 300  # pixels, at which the figure and its surroundings are searched
_SURROUNDINGS = 2  # times the size of the figure that was found: how far the paler part may reach beyond it
_REACH = 0.1  # of the searched side: half the width of the widest stroke
_BLUR = 2  # pixels over which the edge of a stroke may rise
_PALEST = 0.2  # of the darkest ink; a paler mark may be writing on the back of the page
_DARK = 0.75  # of the darkest ink; a darker stroke shows well as it is
_MIN_WIDTH = 0.5  # times the width of the dark strokes; ruling is thinner
_MAX_WIDTH = 1.4  # the same; a highlighter is wider
_MIN_STEEPNESS = 0.4  # of a stroke's darkness, from one pixel to the next at its edge
_MAX_PALE_ELSEWHERE = 0.5  # times the dark ink; more pale marks away from it are ruling
_MAX_CONTACT = 0.35  # of a stroke's outline; a halo or a drop shadow runs along the dark ink for longer
_MAX_DARK_AT_JOINT = 1.9  # times the pale ink there; the dark stroke of a T has over twice as much


def in_one_ink(picture: np.ndarray, figure: Figure) -> np.ndarray | None:
    """The picture with every paler stroke that continues its figure in full ink, or None if it has no such stroke."""
    if not figure.found or min(picture.shape) < _MIN_SIDE:
        return None
    page = picture.copy() if figure.dark else ~picture
    near = page[_surroundings(figure)]
    working = reduced(near, _SIDE)
    paper = closed(working, ceil(_REACH * sqrt(working.size)))
    darkness = light_missing(working, paper)
    strokes = _paler_strokes(darkness)
    if not strokes:
        return None

    darkest = int(darkness.max())
    gain = np.ones(working.shape, np.float32)
    for stroke in strokes:
        gain[dilated(stroke, _BLUR + 1)] = darkest / np.median(darkness[stroke])
    step = reduction(near, _SIDE)
    paper = enlarged(paper, step, near.shape).astype(np.float32)
    darkened = paper - (paper - near) * enlarged(gain, step, near.shape)
    full_ink = paper * (1 - darkest / 255)
    near[:] = np.minimum(near, np.maximum(darkened, full_ink))
    return page if figure.dark else ~page


def _surroundings(figure: Figure) -> tuple[slice, ...]:
    """The rows and columns around a figure, or all of them if its place is not known."""
    if figure.place is None:
        return slice(None), slice(None)
    size = max(extent.stop - extent.start for extent in figure.place)
    return widened(figure.place, _SURROUNDINGS * size)


def _paler_strokes(darkness: np.ndarray) -> list[np.ndarray]:
    """A mask of each paler stroke that continues a dark one."""
    darkest = int(darkness.max())
    # A pixel is judged against the darkest one nearby, so the soft edge of a dark stroke does not count as pale ink.
    stroke_level = dilated(darkness, _BLUR)
    is_ink = (darkness > stroke_level // 2) & (stroke_level > _PALEST * darkest)
    is_dark = is_ink & (stroke_level >= _DARK * darkest)
    is_pale = is_ink & ~is_dark
    if not is_pale.any():
        return []
    is_near_dark = dilated(is_dark, _BLUR + 1)
    touches_dark = hysteresis(is_pale.view(np.uint8), 0, is_near_dark.view(np.uint8), 1)
    if np.count_nonzero(is_pale & ~touches_dark) > _MAX_PALE_ELSEWHERE * np.count_nonzero(is_dark):
        return []
    marks = large_blobs(touches_dark.view(np.uint8), 0)
    return [mark for mark in marks if _is_clear_stroke(mark, darkness) and _continues(mark, is_dark)]


def _is_clear_stroke(mark: np.ndarray, darkness: np.ndarray) -> bool:
    """Whether a mark is dark and sharp enough, and does not run off the page as ruling and shadows do."""
    level = np.median(darkness[mark])
    if level < _PALEST * darkness.max():
        return False
    if mark[[0, -1]].any() or mark[:, [0, -1]].any():
        return False
    steepness = np.median(dilated(steps(darkness), 1)[_outline(mark)])
    return bool(steepness >= _MIN_STEEPNESS * level)


def _continues(stroke: np.ndarray, is_dark: np.ndarray) -> bool:
    """Whether a stroke is about as wide as the dark ones, and meets them end to end."""
    dark_width = stroke_width(is_dark)
    if not _MIN_WIDTH <= stroke_width(stroke) / dark_width <= _MAX_WIDTH:
        return False
    if dilated(is_dark, _BLUR + 1)[_outline(stroke)].mean() > _MAX_CONTACT:
        return False
    joint_reach = _BLUR + ceil(2 * dark_width)
    dark_at_joint = np.count_nonzero(is_dark & dilated(stroke, joint_reach))
    pale_at_joint = np.count_nonzero(stroke & dilated(is_dark, joint_reach))
    return bool(dark_at_joint <= _MAX_DARK_AT_JOINT * pale_at_joint)


def _outline(mark: np.ndarray) -> np.ndarray:
    return mark & dilated(~mark, 1)
