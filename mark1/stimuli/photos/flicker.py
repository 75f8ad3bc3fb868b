"""Evening out the bands that a flickering lamp leaves in a photograph.

A phone exposes its rows one after another, so each row catches the lamp at another brightness.
"""

import numpy as np

from mark1.stimuli.photos.page import WORKING_SIDE, reduced
from mark1.stimuli.photos.shadows import steps

_MIN_SWINGS = 5  # changes between a bright band and a dim one
_MIN_DEPTH = 0.015  # of the light, above or below its average
_MAX_STEP = 0.3  # of the bands' full swing, from one row to the next; ink and ruling have sharper edges
_EDGE = 12  # levels between neighbours
_MAX_EDGE_SHARE = 0.1  # of a page without its bands; a scene or a striped desk has more edges


def without_bands(picture: np.ndarray) -> np.ndarray | None:
    """The page with every row equally lit, or None if it has no bands. They run downwards if the phone was turned."""
    for axis in 1, 0:
        light = np.percentile(picture, 75, axis=axis, keepdims=True).clip(1)
        if not _is_flicker(light.ravel()):
            continue
        evened = (picture * (np.median(light) / light)).clip(0, 255).astype(np.uint8)
        edges = steps(reduced(evened, WORKING_SIDE)) > _EDGE
        if edges.mean() <= _MAX_EDGE_SHARE:
            return evened
    return None


def _is_flicker(light: np.ndarray) -> bool:
    """Whether the light of the rows rises and falls gently, several times."""
    from scipy import ndimage

    ripple = light / ndimage.gaussian_filter1d(light, len(light) / 10) - 1
    is_bright = ripple[abs(ripple) > _MIN_DEPTH] > 0
    swings = np.count_nonzero(np.diff(is_bright))
    return bool(swings >= _MIN_SWINGS and abs(np.diff(ripple)).max() <= _MAX_STEP * np.ptp(ripple))
