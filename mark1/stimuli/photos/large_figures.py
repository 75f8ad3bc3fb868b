"""Recognising a picture that holds one large figure in one ink, on smooth paper, and nothing else.

Such a figure may be bold, blurred or cut tightly. Its strokes are then as wide as shadows, or run along the border as a
desk does, so the search that suits a whole page would lose them. Here the picture is split into two tones instead.
"""

from typing import NamedTuple

import numpy as np

from mark1.stimuli.photos.blobs import are_in_margin, boxes_of_parts, largest_part
from mark1.stimuli.photos.lighting import paper_under
from mark1.stimuli.photos.outlines import stroke_width
from mark1.stimuli.photos.shadows import GRAIN, dilated, flooded, grain_of, steps

_MIN_SIDE = 24  # pixels on the longer side; in a smaller picture, a shadow is as narrow as a soft edge
_MIN_CONTRAST = 40  # levels between paper and ink
_MIN_SPAN = 0.5  # of the picture's height or width
_TIGHT_SPAN = 0.9  # the same for a figure that lies along much of the border
_MIN_TIGHT_WIDTH = 0.4  # its span the other way; a narrower mark may be the edge of a desk
_MAX_INKED_BORDER = 0.2  # of the border, for any other figure
_MAX_TIGHT_AREA = 0.8  # of the picture; a bold B covers about 0.75
_MAX_WIDTH_RATIO = 2.5  # of the strokes of a tightly cropped figure to the gaps between them
_MAX_PARTS = 6
_MAX_SPECKS = 10  # more may be broken ruling
_MAX_PARTED_AREA = 0.45  # of the picture, for a figure in several parts
_CORNER = 0.14  # of the picture's longer side: wider than a stroke, unless that is very bold
_ONE_PIECE = 0.8  # of the paper
_WHOLE = 0.97  # of the picture
_SOFT_EDGE = 0.08  # of the picture's longer side: how far blur may reach beyond a stroke
_FULL_INK = 75  # the percentile of the strokes' pixels that is shown as full ink
_HALF_TONES = (0.25, 0.6)  # of full ink
_STEEP_EDGE = 75  # the percentile of the figure's outline that stands for its steep edges
_SHARP = 0.4  # of full ink, from one pixel to the next
_GENTLE = 0.25  # of a steep edge
_MAX_GENTLE_SHARE = 0.3  # of the half tones; a stroke may be pale here and there
_NOISE = 4  # times the paper's median departure from its surface; less than this is shown as black
_STRONGER_INK = 1.3  # times full ink; it is a figure that lies in a shadow
_MIN_TOLERANCE = 8  # levels by which bare paper may differ from its smooth surface
_RINGING = 0.08  # of full ink: the marks that JPEG leaves on the paper
_MAX_STRAY = 0.0005  # of the pixels


class LargeFigure(NamedTuple):
    ink: np.ndarray  # bright on black
    dark: bool  # whether it was dark in the picture


def large_figure_in(picture: np.ndarray, ink: str) -> LargeFigure | None:
    """The figure, or None if the picture holds anything else. `ink` is auto, dark or light."""
    if max(picture.shape) < _MIN_SIDE or np.ptp(picture) < _MIN_CONTRAST:
        return None
    is_dark = picture < _level_between_tones(picture)
    candidates = {True: is_dark, False: ~is_dark}
    allowed = (True, False) if ink == "auto" else (ink == "dark",)
    shades = [dark for dark in allowed if _has_figure_shape(candidates[dark])]
    if not shades:
        return None
    dark = min(shades, key=lambda each: (len(_parts_of(candidates[each])), np.count_nonzero(candidates[each])))
    levels = _ink_levels(~picture if dark else picture, candidates[dark])
    return None if levels is None else LargeFigure(levels, dark)


def _level_between_tones(picture: np.ndarray) -> int:
    """Otsu's threshold: the level that leaves the greatest variance between the darker pixels and the rest."""
    counts = np.bincount(picture.ravel(), minlength=256)
    darker = counts.cumsum() / picture.size
    sums = (counts * np.arange(256)).cumsum() / picture.size
    between = (sums[-1] * darker - sums) ** 2 / np.maximum(darker * (1 - darker), 1e-9)
    best = np.flatnonzero(between >= 0.999 * between.max())
    return int(best.mean()) + 1


def _has_figure_shape(mask: np.ndarray) -> bool:
    """Whether this is a large figure. A tight crop leaves a figure whole, and cuts the paper apart."""
    spans = mask.any(1).mean(), mask.any(0).mean()
    inked_border = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]]).mean()
    is_tight = inked_border > _MAX_INKED_BORDER
    if max(spans) < (_TIGHT_SPAN if is_tight else _MIN_SPAN) or (is_tight and min(spans) < _MIN_TIGHT_WIDTH):
        return False
    boxes = _parts_of(mask)
    if not 1 <= len(boxes) <= _MAX_PARTS or len(boxes_of_parts(mask)) - len(boxes) > _MAX_SPECKS:
        return False
    if len(boxes) > 1 and inked_border > 0 and not _are_strokes_of_one_figure(mask, boxes):
        return False
    return not (is_tight and _is_paper(mask)) and not _is_shadow(mask)


def _parts_of(mask: np.ndarray) -> np.ndarray:
    return boxes_of_parts(mask, _MAX_STRAY * mask.size)


def _are_strokes_of_one_figure(mask: np.ndarray, boxes: np.ndarray) -> bool:
    """Where one of several parts touches the border, it may be a desk, a shadow or a thumb beside the figure."""
    widths = [stroke_width(mask[top:bottom, left:right]) for top, left, bottom, right in boxes]
    if max(widths) > _MAX_WIDTH_RATIO * min(widths) or mask.mean() > _MAX_PARTED_AREA:
        return False
    fills_side = max(side.mean() for side in (mask[0], mask[-1], mask[:, 0], mask[:, -1])) > _TIGHT_SPAN
    return not fills_side and not are_in_margin(boxes, mask.shape).any()


def _is_paper(mask: np.ndarray) -> bool:
    """The paper around a figure is connected too. But it encloses the figure, or is far wider than its strokes."""
    if mask.mean() > _MAX_TIGHT_AREA or np.mean(flooded(mask * np.uint8(255)) > 0) > _WHOLE:
        return True
    return stroke_width(mask) > _MAX_WIDTH_RATIO * stroke_width(~mask)


def _is_shadow(mask: np.ndarray) -> bool:
    """A shadow or a desk covers a corner of the picture, and leaves the paper in one piece."""
    side = round(_CORNER * max(mask.shape))
    ends = slice(None, side), slice(-side, None)
    if not any(mask[rows, columns].mean() > _TIGHT_SPAN for rows in ends for columns in ends):
        return False
    return bool(np.count_nonzero(largest_part(~mask)) > _ONE_PIECE * np.count_nonzero(~mask))


def _ink_levels(picture: np.ndarray, is_ink: np.ndarray) -> np.ndarray | None:
    """How far each pixel lies from the paper towards full ink, which is bright here. None if there is a third tone."""
    slopes = dilated(steps(picture), 1)
    is_paper = ~dilated(is_ink, 1)
    if not is_paper.any():
        return None
    is_paper &= slopes <= max(GRAIN, np.median(slopes[is_paper]))  # without the blur around the strokes
    paper = paper_under(picture, is_paper)
    if paper is None:
        return None
    above = picture - paper
    full = float(np.percentile(above[is_ink], _FULL_INK))
    if full < _MIN_CONTRAST or _third_tone(picture, is_ink, above, full, slopes) > _MAX_STRAY * picture.size:
        return None
    floor = min(_NOISE * np.median(abs(above[is_paper])), full / 4)
    return np.rint((above - floor) / (full - floor) * 255).clip(0, 255).astype(np.uint8)


def _third_tone(picture: np.ndarray, is_ink: np.ndarray, above: np.ndarray, full: float, slopes: np.ndarray) -> int:
    """The number of pixels that are neither paper, ink nor the edge between them. `above` is the level over paper."""
    tolerance = max(_MIN_TOLERANCE, 1.5 * grain_of(picture), _RINGING * full)
    reach = max(round(_SOFT_EDGE * max(picture.shape)), 2)
    is_marked_paper = ~dilated(is_ink, reach) & (abs(above) > tolerance)
    is_stronger_ink = above > _STRONGER_INK * full + tolerance
    count = np.count_nonzero(is_marked_paper | is_stronger_ink)

    # Blur softens every edge alike. So where ink has a sharp edge, half tones that change gently are shade.
    is_half_tone = (above > _HALF_TONES[0] * full) & (above < _HALF_TONES[1] * full)
    edge = np.percentile(slopes[is_ink & dilated(~is_ink, 1)], _STEEP_EDGE)
    shade = np.count_nonzero(is_half_tone & (slopes < _GENTLE * edge))
    if edge > _SHARP * full and shade > _MAX_GENTLE_SHARE * np.count_nonzero(is_half_tone):
        count += shade
    return int(count)
