"""Evening out light that changes smoothly across a page (flat-field correction).

The paper under a thick stroke is found by filling the stroke to its lowest rim, as water would. Water lies level, so
on a slope of light it leaves the better-lit end of a pale stroke dry. The slope is therefore taken away first.
"""

import numpy as np

_SAMPLES = 20  # along each side of the page
_MIN_SIDE = 64  # pixels; a smaller picture has too little paper to measure
_REFITS = 3
_TOLERANCE = 6  # levels by which bare paper may differ from the fitted light
_MIN_PAPER_SHARE = 0.6  # of the samples; with fewer, the fit may follow something other than the paper
_MIN_BORDER_SHARE = 0.9  # of the border's samples; with fewer, a desk or a shadow reaches into the picture
_MIN_LIGHT = 16  # levels; a ground that is darker says nothing about the light


def evenly_lit(picture: np.ndarray) -> np.ndarray:
    """The picture as it would look in even light. It is left as it is unless most of it is smoothly lit paper."""
    if min(picture.shape) < _MIN_SIDE:
        return picture
    light = _smooth_light(picture)
    if light is None or light.min() < _MIN_LIGHT:
        return picture
    return np.rint(picture * (light.mean() / light)).clip(0, 255).astype(np.uint8)


def _smooth_light(picture: np.ndarray) -> np.ndarray | None:
    """The level of bare paper at each pixel, as a quadratic surface, or None if no such surface fits.

    The first fit is to the border, where a figure seldom lies. Each later one is to the samples that match the last.
    """
    rows, columns = (np.linspace(0, side - 1, _SAMPLES).astype(int) for side in picture.shape)
    down, across = (np.linspace(-1, 1, side, dtype=np.float32) for side in picture.shape)
    levels = picture[np.ix_(rows, columns)]
    y, x = np.meshgrid(down[rows], across[columns], indexing="ij")
    terms = np.stack(np.broadcast_arrays(*_quadratic_terms(y, x)), axis=-1)
    is_border = (abs(y) == 1) | (abs(x) == 1)
    is_paper = is_border
    for _ in range(1 + _REFITS):
        weights = np.linalg.lstsq(terms[is_paper], levels[is_paper], rcond=None)[0].astype(np.float32)
        is_paper = abs(terms @ weights - levels) <= _TOLERANCE
    if is_paper.mean() < _MIN_PAPER_SHARE or is_paper[is_border].mean() < _MIN_BORDER_SHARE:
        return None
    light = np.zeros(picture.shape, np.float32)
    for weight, term in zip(weights, _quadratic_terms(down[:, None], across), strict=True):
        light += weight * term
    return light


def _quadratic_terms(y: np.ndarray, x: np.ndarray) -> list[np.ndarray]:
    return [np.ones_like(x), x, y, x * x, x * y, y * y]
