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
_MIN_PAPER_SAMPLES = 20
_MIN_LIGHT = 16  # levels; a ground that is darker says nothing about the light


def evenly_lit(picture: np.ndarray) -> np.ndarray:
    """The picture as it would look in even light. It is left as it is unless most of it is smoothly lit paper."""
    if min(picture.shape) < _MIN_SIDE:
        return picture
    light = _smooth_light(picture)
    if light is None or light.min() < _MIN_LIGHT:
        return picture
    return np.rint(picture * (light.mean() / light)).clip(0, 255).astype(np.uint8)


def paper_under(picture: np.ndarray, may_be_paper: np.ndarray) -> np.ndarray | None:
    """The level of bare paper at each pixel, or None if too little of it shows. `may_be_paper` is a mask."""
    is_sample = may_be_paper[_grid(picture)]
    if np.count_nonzero(is_sample) < _MIN_PAPER_SAMPLES:
        return None
    return _fitted_surface(picture, is_sample, is_sample)[0]


def _smooth_light(picture: np.ndarray) -> np.ndarray | None:
    """The level of bare paper at each pixel, or None if no smooth surface fits. A figure seldom lies on the border."""
    is_border = np.ones((_SAMPLES, _SAMPLES), bool)
    is_border[1:-1, 1:-1] = False
    light, is_paper = _fitted_surface(picture, is_border, np.ones_like(is_border))
    if is_paper.mean() < _MIN_PAPER_SHARE or is_paper[is_border].mean() < _MIN_BORDER_SHARE:
        return None
    return light


def _grid(picture: np.ndarray) -> tuple[np.ndarray, ...]:
    """The index of evenly spaced samples of a picture."""
    return np.ix_(*(np.linspace(0, side - 1, _SAMPLES).astype(int) for side in picture.shape))


def _fitted_surface(picture: np.ndarray, first: np.ndarray, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A quadratic surface over the whole picture, and a mask of the samples that match it.

    It is fitted to the `first` samples, and then again to those of the `allowed` ones that match the last fit.
    """
    rows, columns = _grid(picture)
    down, across = (np.linspace(-1, 1, side, dtype=np.float32) for side in picture.shape)
    levels = picture[rows, columns]
    terms = np.stack(np.broadcast_arrays(*_quadratic_terms(down[rows], across[columns])), axis=-1)
    matches = first
    for _ in range(1 + _REFITS):
        weights = np.linalg.lstsq(terms[matches], levels[matches], rcond=None)[0].astype(np.float32)
        matches = allowed & (abs(terms @ weights - levels) <= _TOLERANCE)
    surface = np.zeros(picture.shape, np.float32)
    for weight, term in zip(weights, _quadratic_terms(down[:, None], across), strict=True):
        surface += weight * term
    return surface, matches


def _quadratic_terms(y: np.ndarray, x: np.ndarray) -> list[np.ndarray]:
    return [np.ones_like(x), x, y, x * x, x * y, y * y]
