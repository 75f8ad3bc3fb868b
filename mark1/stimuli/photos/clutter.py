"""Painting out what lies near a figure but is no part of it: a pen or a finger, and the printed box of a form."""

import numpy as np

from mark1.stimuli.photos.blobs import ACROSS, MARGIN, large_blobs
from mark1.stimuli.photos.outlines import bar_of, crookedness, stroke_width
from mark1.stimuli.photos.page import Figure, enlarged, figure_on, pixel_size, reduced, reduction, widened
from mark1.stimuli.photos.printed_lines import without_printed_lines
from mark1.stimuli.photos.shadows import closed, dilated, light_missing

_PALE = 20  # of 255: a yellow pencil or a hairline is not much darker than the paper
_SOLID = 0.75  # the least share of its rectangle that a pen fills
_SOLID_WIDTH = 0.45  # the least mean width of a pen, as a share of the width of its rectangle
_MIN_SLENDERNESS = 2  # length over width; a shorter shape may be a dot
_PEN_SLENDERNESS = 8  # a stouter bar may have been drawn
_MAX_SLENDERNESS = 35  # a new pencil has about 27
_MIN_PEN_LENGTH = 0.3  # of the picture's shorter side
_MIN_PEN_WIDTH = 3  # times the width of the figure's strokes
_LONG_PEN = 1.25  # times the figure's size; a shorter bar may have been drawn
_MIN_FIGURE_SPAN = 0.08  # of the picture's side; anything smaller may be a scratch
_PRINTED = 0.0008  # the greatest crookedness of a printed box
_PRINTED_WITHIN = 0.002  # the same for a square inside it, which has fewer pixels to measure
_FOUR_SIDED = 0.012  # the greatest of a box drawn by hand; a circle has about 0.04
_MIN_WRITING = 0.2  # of a box's longer side; a smaller mark may be a dot or an eye
_MAX_PARTS = 3  # of the writing in a box
_FINE_SIDE = 400  # pixels, at which a hairline still shows
_FINE_REACH = 6  # of those pixels: half the width of the widest thin mark
_HALO = 2  # pixels of a figure's ink by which the blur around a line may reach beyond it

_PEN_DOUBT = "has a thick bar beside thinner strokes, and the bar is shown. If the bar is a pen, crop it out."
_BOX_DOUBT = "has a frame that may be drawn by hand, so it is shown. If it is no part of the figure, crop it out."


def without_clutter(picture: np.ndarray, figure: Figure) -> Figure:
    """The figure that was found in this picture, sought again without any pen, printed box or printed line."""
    if figure.place is None:
        return figure
    page = picture if figure.dark else ~picture
    page, figure = _without_pen(page, figure)
    unboxed = _without_box(page, figure)
    return without_printed_lines(page, figure) if unboxed is figure else unboxed


def _without_pen(page: np.ndarray, figure: Figure) -> tuple[np.ndarray, Figure]:
    """A pen can outweigh a fine figure altogether, so it is painted out first, to see what else is on the page."""
    pixel = pixel_size(figure)
    for blob in large_blobs(figure.ink, _PALE)[:_MAX_PARTS]:
        whole = closed(blob, _HALO)  # closing covers the gleam on a pen
        bar = bar_of(whole)
        length = bar.length * pixel
        width = bar.width * pixel
        is_slender = _MIN_SLENDERNESS <= length / width <= _MAX_SLENDERNESS
        if bar.fill < _SOLID or not is_slender or length < _MIN_PEN_LENGTH * min(page.shape):
            continue
        if stroke_width(whole) < _SOLID_WIDTH * bar.width:  # a bold hook fills much of its rectangle too
            continue
        pen = _on_page(blob, figure, page, _HALO + round(bar.width / 2))  # with its shadow
        cleaned = _painted_out(page, pen)
        rest = figure_on(cleaned, "dark", cropped=True)
        if not _is_fine_figure(rest, page, width):
            continue
        reaches_edge = pen[[0, -1]].any() or pen[:, [0, -1]].any()
        figure_size = max(rest.ink.shape) * pixel_size(rest)
        is_long = length >= _LONG_PEN * figure_size and length >= _PEN_SLENDERNESS * width
        if reaches_edge or (is_long and not _is_centred_in_margin(rest, page)):
            return cleaned, rest
        return page, figure._replace(doubt=_PEN_DOUBT)
    return page, figure


def _is_centred_in_margin(figure: Figure, page: np.ndarray) -> bool:
    """Fine strokes there may be a stain, and the bar beside them a bold 1."""
    assert figure.place
    centre = np.array([extent.start + extent.stop for extent in figure.place]) / 2 / page.shape
    return bool(centre.min() <= MARGIN or centre.max() >= 1 - MARGIN)


def _is_fine_figure(figure: Figure, page: np.ndarray, pen_width: float) -> bool:
    """Whether this is a figure of strokes far thinner than a pen, and no scratch, ruling or footer."""
    if figure.place is None or not _MIN_FIGURE_SPAN <= figure.span < ACROSS:
        return False
    for extent, side in zip(figure.place, page.shape, strict=True):
        if extent.stop <= MARGIN * side or extent.start >= (1 - MARGIN) * side:
            return False
    return _MIN_PEN_WIDTH * stroke_width(figure.ink) * pixel_size(figure) <= pen_width


def _without_box(page: np.ndarray, figure: Figure) -> Figure:
    """Only a box that is straighter than a hand can draw is left out, so that a drawn window or die keeps its own."""
    if len(large_blobs(figure.ink)) < 2:
        return figure
    view = figure
    box = _box_in(view)
    if box is None:  # only fragments of a hairline box show in the figure's own ink
        view = _fine_lines_around(figure, page)
        box = _box_in(view)
    if box is None:
        return figure
    if _crookedness_of(box, view) > _PRINTED:
        return figure._replace(doubt=_BOX_DOUBT)
    cleaned = _painted_out(page, _on_page(box, view, page, _HALO))
    rest = figure_on(cleaned, "dark", cropped=True)
    return rest if rest.found else figure


def _box_in(figure: Figure) -> np.ndarray | None:
    """The blob that is a four-sided frame around writing, if there is one."""
    blobs = large_blobs(figure.ink, _PALE)
    if not 2 <= len(blobs) <= 1 + _MAX_PARTS:
        return None
    box, *writing = blobs
    if _crookedness_of(box, figure) > _FOUR_SIDED or not _is_writing_in(box, writing):
        return None
    is_square_in_square = _crookedness_of(writing[0], figure) <= _PRINTED_WITHIN
    return None if is_square_in_square else box


def _fine_lines_around(figure: Figure, page: np.ndarray) -> Figure:
    """Every thin mark in and near a figure, however faint it is beside the boldest."""
    assert figure.place
    rows, columns = widened(figure.place, max(figure.ink.shape) * pixel_size(figure) // 2)
    near = page[rows, columns]
    pixel = reduction(near, _FINE_SIDE)
    near = reduced(near, _FINE_SIDE)
    ink = light_missing(near, closed(near, _FINE_REACH))
    place = slice(rows.start, rows.start + len(ink) * pixel), slice(columns.start, columns.start + ink.shape[1] * pixel)
    return Figure(ink * (ink > _PALE), True, place=place)


def _crookedness_of(blob: np.ndarray, figure: Figure) -> float:
    """The blob's soft edge is included, because it places a line to a fraction of a pixel."""
    return crookedness(figure.ink * dilated(blob, 1))


def _is_writing_in(box: np.ndarray, parts: list[np.ndarray]) -> bool:
    """Whether the box encloses every part, and the longest is a stroke and not a dot."""
    from scipy import ndimage

    inside = ndimage.binary_fill_holes(dilated(box, 1))
    if not all(inside[part].all() for part in parts):
        return False
    longest = bar_of(parts[0])
    is_dot = longest.fill >= _SOLID and longest.length < _MIN_SLENDERNESS * longest.width
    return not is_dot and longest.length >= _MIN_WRITING * max(box.shape)


def _on_page(blob: np.ndarray, figure: Figure, page: np.ndarray, reach: int) -> np.ndarray:
    """A blob of the figure's ink as a mask of the whole page, widened by `reach` of the figure's pixels."""
    assert figure.place
    pixel = pixel_size(figure)
    mask = np.zeros(page.shape, bool)
    part = mask[figure.place]
    part[:] = enlarged(blob, pixel, part.shape)
    return dilated(mask, reach * pixel)


def _painted_out(page: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The page with the nearest paper carried on over the mask."""
    from scipy import ndimage

    nearest = ndimage.distance_transform_edt(mask, return_distances=False, return_indices=True)
    paper = ndimage.uniform_filter(closed(page, 2 * _HALO)[tuple(nearest)], 4 * _HALO + 1)
    return np.where(mask, paper, page)
