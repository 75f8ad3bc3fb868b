"""Recognising black ink on pure white, which has no shading to remove however soft its edges are."""

import numpy as np

from mark1.stimuli.photos.shadows import dilated

_MIN_SIDE = 64  # pixels; in a smaller picture, a shadow is as narrow as a soft edge
_WHITE = 250  # of 255: the darkest level of pure paper
_BLACK = 40  # of 255: the lightest level of full ink
_MID_GREY = 128
_MIN_WHITE_BORDER = 0.3  # of the border; a tightly cropped figure touches much of the rest
_MAX_BLACK_BORDER = 0.25  # of the border; more may be a desk
_SOFT_EDGE = 0.08  # of the picture's longer side: how far blur may reach beyond a stroke
_MAX_STRAY_GREY = 0.01  # of the pixels that are not white


def is_black_on_white(picture: np.ndarray) -> bool:
    """Whether the ground is pure white, the ink reaches black, and the only greys are the soft edges of that ink."""
    if min(picture.shape) < _MIN_SIDE or picture.min() > _BLACK:
        return False
    border = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    if np.mean(border >= _WHITE) < _MIN_WHITE_BORDER or np.mean(border <= _BLACK) > _MAX_BLACK_BORDER:
        return False
    is_marked = picture < _WHITE
    reach = round(_SOFT_EDGE * max(picture.shape))
    is_near_ink = dilated(picture < _MID_GREY, reach)
    is_paper = np.pad(~is_marked, 1, constant_values=True)  # the paper beside a stroke may have been cropped away
    is_near_paper = dilated(is_paper, 2 * reach)[1:-1, 1:-1]
    is_edge = is_near_ink & is_near_paper
    is_stray_grey = is_marked & (picture > _BLACK) & ~is_edge
    return bool(is_stray_grey.sum() <= _MAX_STRAY_GREY * is_marked.sum())
