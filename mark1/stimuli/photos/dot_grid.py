"""Painting out the printed dots of dotted paper."""

import numpy as np

from mark1.stimuli.photos.blobs import boxes_of_parts
from mark1.stimuli.photos.page import Figure, enlarged, reduced, reduction
from mark1.stimuli.photos.shadows import closed, dilated, grain_of, light_missing

MIN_DOTTED_SIDE = 150  # pixels

_SIDE = 1000  # larger pictures are searched at about this size
_REACH = 0.008  # of the picture's side: half the width of the widest dot
_FAINT = 16  # levels below the paper, beyond the grain
_SHOWS = 40  # of 255, in a figure's ink
_MIN_SPECKS = 9  # in a figure's ink, for the page to be searched
_MIN_DOTS = 40
_MIN_SPACING = 2  # times a dot's size; closer dots may make up a figure, as on a dot-matrix display
_SPACING_LEEWAY = 0.15  # of the usual distance between neighbours, as from perspective
_MIN_REGULAR = 0.6  # the share of the small marks that must be at that distance
_MAX_SIZE = 1.5  # of the usual dot; a larger mark may be the dot of an i


def has_specks(figure: Figure) -> bool:
    return figure.found and len(boxes_of_parts(figure.ink > _SHOWS)) >= _MIN_SPECKS


def without_dot_grid(picture: np.ndarray) -> np.ndarray | None:
    """The page without its dark dots, if it has many of one size that are evenly spaced."""
    working = reduced(picture, _SIDE)
    reach = max(2, round(_REACH * np.sqrt(working.size)))
    paper = closed(working, reach)
    marks = light_missing(working, paper) > _FAINT + grain_of(working)
    boxes = boxes_of_parts(marks)
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    is_small = sizes <= 2 * reach + 1
    if np.count_nonzero(is_small) < _MIN_DOTS:
        return None
    dots = boxes[sizes <= _MAX_SIZE * np.median(sizes[is_small]) + 1]
    if not _are_evenly_spaced(dots):
        return None
    mask = np.zeros_like(marks)
    for top, left, bottom, right in dots.tolist():
        mask[top:bottom, left:right] = True
    step = reduction(picture, _SIDE)
    return np.where(enlarged(dilated(mask, 1), step, picture.shape), enlarged(paper, step, picture.shape), picture)


def _are_evenly_spaced(boxes: np.ndarray) -> bool:
    """A dot of a grid has at least three neighbours at one distance. A dot of a dotted line has only two."""
    from scipy.spatial import KDTree

    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    distances, _ = KDTree(centres).query(centres, k=[2, 3, 4])
    usual = np.median(distances)
    is_regular = (abs(distances - usual) <= _SPACING_LEEWAY * usual + 0.5).all(axis=1)
    is_sparse = usual >= _MIN_SPACING * np.median(boxes[:, 2:] - boxes[:, :2])
    return bool(is_sparse and is_regular.mean() >= _MIN_REGULAR)
