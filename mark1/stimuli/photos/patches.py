"""Finding the page where it is a solid patch in a larger picture: a pasted photograph, a note or a blackboard."""

import numpy as np

from mark1.stimuli.photos.blobs import ACROSS, large_blobs, largest_part
from mark1.stimuli.photos.outlines import MAX_STROKE_FILL, bar_of, is_four_sided, stroke_width
from mark1.stimuli.photos.page import WORKING_SIDE, Figure, enlarged, reduced, reduction, widened
from mark1.stimuli.photos.shadows import dilated, flooded, steps

_MIN_PATCH_SIDE = 64  # pixels
_CONTRASTS = (12, 40, 80)  # levels between a patch and its ground, from the most evenly lit ground to the least
_SOLID = 0.6  # the least share of a patch that differs from that ground
_MIN_PATCH_INK = 0.4  # of the box around a patch that is alone in its picture, at any angle
_RIM = 0.03  # of a patch's shorter side: its soft edge, or a thin frame
_SAME_PLACE = 0.5  # the overlap of a patch and a figure's box, as a share of the larger
_MAX_FINE_INK = 0.3  # of a figure's box
_PAPER_WINDOW = 7  # pixels of the working picture, over which the paper's level is taken
_MIN_EDGE = 6  # levels between neighbours at the edge of ink, once the grain is averaged away
_MAX_BLUR = 7  # pixels over which that edge may rise
_MIN_SURE_INK = 150  # levels between a figure and its patch, which no shadow or gleam reaches
_PLAIN_HOLE = 0.95  # the least fill of a hole's `Bar`
_MIN_STROKE_SPAN = 0.1  # of a patch's side; anything smaller may be a gleam
_MIN_SHAPE_SPAN = 0.3  # the same for a solid shape, which may be a dot
_MIN_SLENDERNESS = 4  # length over width, for a straight or bold stroke


def page_in_patch(picture: np.ndarray, figure: Figure) -> np.ndarray | None:
    """A large, solid, four-sided patch as a picture of its own, unless the figure that was found makes it needless."""
    from scipy import ndimage

    if figure.place is None or (figure.alone and np.mean(figure.ink > 127) < _MIN_PATCH_INK):
        return None
    pixel = reduction(picture, WORKING_SIDE)
    working = reduced(picture, WORKING_SIDE)
    patch = _patch_in(working, _MIN_PATCH_SIDE / pixel)
    if patch is None:
        return None
    rim = 1 + round(_RIM * bar_of(patch).width)
    inside = ~dilated(~patch, rim)
    box = tuple(slice(extent.start // pixel, extent.stop // pixel) for extent in figure.place)
    # Where strokes cross the patch's edge, it is only a pool of light. The edge itself would be as large as the patch.
    is_patch_edge = patch[box].sum() > _SAME_PLACE * max(patch[box].size, int(patch.sum()))
    crosses_edge = patch[box].any() and not is_patch_edge and np.mean(figure.ink > 127) < _MAX_FINE_INK
    is_read_already = (inside[box].all() or crosses_edge) and has_strokes(figure)
    is_beside_figure = not patch[box].any() and not patch[len(patch) // 2, patch.shape[1] // 2]
    if is_read_already or is_beside_figure or not inside.any():
        return None
    [page] = ndimage.find_objects(inside.view(np.uint8))
    return _with_paper_outside(picture[widened(page, 0, pixel)], inside[page], pixel)


def _patch_in(picture: np.ndarray, min_width: float) -> np.ndarray | None:
    """The largest region that stands out from the ground in the picture's corners, if it is solid and four-sided."""
    corners = np.ix_([0, -1], [0, -1])
    contrast = abs(picture - np.float32(np.median(picture[corners])))
    for min_contrast in _CONTRASTS:
        differs = contrast > min_contrast
        if np.count_nonzero(differs) < _SOLID * min_width**2:
            return None
        region = largest_part(differs)
        if region[corners].any():  # it is shade, or part of the ground
            continue
        patch = flooded(region * np.uint8(255)) > 0
        is_solid = np.count_nonzero(region) >= _SOLID * np.count_nonzero(patch)
        if is_solid and bar_of(patch).width >= min_width and is_four_sided(patch):
            return patch
    return None


def _with_paper_outside(picture: np.ndarray, inside: np.ndarray, pixel: int) -> np.ndarray:
    """The picture with the nearest paper carried on beyond `inside`, a mask that is `pixel` times coarser."""
    from scipy import ndimage

    paper = ndimage.median_filter(picture[::pixel, ::pixel], _PAPER_WINDOW)
    nearest = ndimage.distance_transform_edt(~inside, return_distances=False, return_indices=True)
    outside = enlarged(paper[tuple(nearest)], pixel, picture.shape)
    return np.where(enlarged(inside, pixel, picture.shape), picture, outside)


def is_distinct(figure: Figure, page: np.ndarray, first: Figure) -> bool:
    """Whether what was found on a patch's page is a whole figure, and no hole, dot or gleam in the `first` one."""
    if not figure.found or not _MIN_STROKE_SPAN <= figure.span < ACROSS:
        return False
    is_other_shade = figure.dark != first.dark
    if _reaches_edge(figure, page) and not is_other_shade:  # the patch may be a shadow that falls across the figure
        return False
    if _is_shade(figure, page):
        return False
    if has_strokes(figure):
        return True
    return figure.span >= _MIN_SHAPE_SPAN and not (is_other_shade and _may_be_hole(figure))


def _may_be_hole(figure: Figure) -> bool:
    """A hole in a filled shape is plain, such as a disc or a square. A very bold letter still has notches or gaps."""
    has_gaps = ((flooded(figure.ink) > 127) & (figure.ink <= 127)).any()
    return not has_gaps and all(bar_of(blob).fill >= _PLAIN_HOLE for blob in large_blobs(figure.ink))


def _reaches_edge(figure: Figure, page: np.ndarray) -> bool:
    if figure.place is None:
        return False
    return any(extent.start == 0 or extent.stop >= side for extent, side in zip(figure.place, page.shape, strict=True))


def _is_shade(figure: Figure, page: np.ndarray) -> bool:
    """A shadow on a filled shape has gentler edges than ink, and less contrast than blurred ink."""
    from scipy import ndimage

    if figure.place is None:
        return False
    close = reduced(page[widened(figure.place, _MAX_BLUR)], WORKING_SIDE)
    smooth = ndimage.uniform_filter(close, 3)
    if np.ptp(smooth) >= _MIN_SURE_INK:
        return False
    return bool(steps(smooth).max() < max(_MIN_EDGE, np.ptp(smooth) / _MAX_BLUR))


def has_strokes(figure: Figure) -> bool:
    return any(_is_stroke(blob) for blob in large_blobs(figure.ink))


def _is_stroke(blob: np.ndarray) -> bool:
    bar = bar_of(blob)
    is_narrow = bar.length >= _MIN_SLENDERNESS * min(bar.width, stroke_width(blob))
    return bar.fill <= MAX_STROKE_FILL or is_narrow
