"""Painting out a pattern that would pass for the figure: the ruling of the paper, or the desk around the sheet."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mark1.stimuli.photos.blobs import ACROSS, largest_part, longest_part
from mark1.stimuli.photos.clutter import without_clutter
from mark1.stimuli.photos.dark_marks import without_dark_marks
from mark1.stimuli.photos.dot_grid import MIN_DOTTED_SIDE, has_specks, without_dot_grid
from mark1.stimuli.photos.flicker import without_bands
from mark1.stimuli.photos.outlines import is_rectangle
from mark1.stimuli.photos.page import WORKING_SIDE, Figure, enlarged, figure_on, reduced, reduction
from mark1.stimuli.photos.patches import is_distinct, page_in_patch
from mark1.stimuli.photos.shadows import closed, dilated, light_missing, steps

_MAX_NESTING = 4  # patches within patches, such as a photograph on a slide in a screenshot
_WIDE = 0.6  # of a picture's side: ink that reaches this far may be a pattern
_MIN_SPAN_AMONG_DOTS = 0.05  # of a picture's side
_REPEATS = 6  # marks in a row that make a pattern
_EDGE = 12  # levels between neighbours
_RULING_REACHES = (1, 2, 4)  # half the width of a ruled line, in pixels for each `_RULING_SIDE` of the picture
_RULING_SIDE = 600
_RULING_SPREAD = 1.4  # the darkest part of the ruling, as a multiple of its usual darkness
_MIN_LINE = 0.1  # of a picture's shorter side: the longest unbroken stretch of ruling
_MAX_SPECK = 0.2  # of a figure's longer side
_MAX_STROKES = 0.35  # of their box; a light figure that fills more may be a sheet
_PALE_PATTERN = 2  # ink lies below a pale pattern by at least this many times its contrast
_MAX_EDGE_SHARE = 0.1  # of a page without its ruling; a scene has more edges
_PAPER_STEPS = (2, 5, 12)  # levels between neighbours on smooth paper, from the cleanest to the grainiest
_NECKS = (0.01, 0.06, 0.18)  # of a picture's side: half the width at which a light patch of desk may join the sheet
_MIN_SHEET_SHARE = 0.1  # of a picture's area
_MAX_SIDES_TOUCHED = 2  # the sky of a scene touches three sides of the picture
_SHEET_RIM = 2  # pixels of the working picture that are painted out with the desk


class _Desk(NamedTuple):
    mask: np.ndarray
    paper: np.ndarray  # the paper of the sheet, carried on outwards over the desk


def figure_among_patterns(picture: np.ndarray, ink: str, cropped: bool, depth: int = 0) -> Figure:
    """The figure on a page, without whatever else is there. Cleaning that leaves only specks is undone."""
    figure = _figure_without_dark_marks(picture, ink, cropped, depth)
    if cropped and _is_specks(figure):
        uncleaned = figure_on(picture, ink, cropped)
        if uncleaned.found and not _is_specks(uncleaned):
            figure = uncleaned
    return figure


def _is_specks(figure: Figure) -> bool:
    return figure.found and longest_part(figure.ink > 127) < _MAX_SPECK * max(figure.ink.shape)


def _figure_without_dark_marks(picture: np.ndarray, ink: str, cropped: bool, depth: int) -> Figure:
    """The figure on a page. If a small or marginal mark is darker than all else, it is sought again without that."""
    first = _figure_without_patterns(picture, ink, cropped, depth)
    if not first.found or first.alone:
        return first
    cleaned = without_dark_marks(picture if first.dark else ~picture)
    if cleaned is None:
        return first
    page = cleaned.page if first.dark else ~cleaned.page
    second = _figure_without_patterns(page, ink, cropped, depth)
    if not second.found or second.span >= ACROSS or _repeats(second.ink > 127):  # only ruling or texture was left
        return first
    return second._replace(doubt=second.doubt or cleaned.doubt)


def _figure_without_patterns(picture: np.ndarray, ink: str, cropped: bool, depth: int) -> Figure:
    """The figure on a page. If it is wide, or the page looks like a scene, it is sought again without any pattern.

    It is also sought within any solid patch. `depth` counts the patches that lie around this page.
    """
    first = figure_on(picture, ink, cropped)
    if min(picture.shape) >= MIN_DOTTED_SIDE and ink in ("auto", "dark"):
        picture, first = _without_dots(picture, first, ink, cropped)
    page = page_in_patch(picture, first) if ink == "auto" and depth < _MAX_NESTING else None
    if page is not None:
        inner = figure_among_patterns(page, ink, cropped, depth + 1)
        if is_distinct(inner, page, first):
            return inner._replace(place=None)  # its place was measured in the patch
    evened = without_bands(picture) if _is_suspect(first) and ink != "as_is" else None
    if evened is not None:
        picture = evened
        first = figure_on(picture, ink, cropped)
    if _is_suspect(first) and ink in ("auto", "dark") and not _is_light_writing(first):
        for cleaned in _cleaned_pages(picture, is_scene=not first.found):
            second = figure_on(cleaned, "dark", cropped)
            if second.found and second.span < ACROSS and not _repeats(second.ink > 127):
                return without_clutter(cleaned, second)
    return without_clutter(picture, first)


def _without_dots(picture: np.ndarray, figure: Figure, ink: str, cropped: bool) -> tuple[np.ndarray, Figure]:
    """The page and its figure without the dots of dotted paper. If little else is there, the dots are the figure."""
    undotted = without_dot_grid(picture) if _is_suspect(figure) or has_specks(figure) else None
    if undotted is None:
        return picture, figure
    plain = figure_on(undotted, ink, cropped)
    return (undotted, plain) if plain.found and plain.span >= _MIN_SPAN_AMONG_DOTS else (picture, figure)


def _is_suspect(figure: Figure) -> bool:
    """Whether the figure is wide, or the page was taken for a scene."""
    return figure.span >= _WIDE and not figure.alone if figure.found else bool(figure.ink.any())


def _is_light_writing(figure: Figure) -> bool:
    """Patterns are sought around dark ink, which would be the holes in such a figure."""
    marks = figure.ink > 127
    return figure.found and not figure.dark and marks.mean() <= _MAX_STROKES and not _repeats(marks)


def looks_like_pattern(figure: Figure) -> bool:
    """Whether the ink is many marks that reach right across the picture. A tightly cropped figure has few."""
    return figure.span >= ACROSS and _repeats(figure.ink > 127)


def _repeats(marks: np.ndarray) -> bool:
    """Whether a quarter of the rows, or of the columns, each cross many separate marks."""
    counts = (np.count_nonzero(lines[:, 1:] & ~lines[:, :-1], axis=1) for lines in (marks, marks.T))
    return any(np.percentile(count, 75) >= _REPEATS for count in counts)


def _cleaned_pages(picture: np.ndarray, is_scene: bool) -> Iterator[np.ndarray]:
    """The picture without its desk, then without ever wider ruling, and then without both, as far as it has them."""
    desk = _desk_of(picture)
    if desk is not None:
        yield np.where(desk.mask, desk.paper, picture)
    scale = max(min(picture.shape) // _RULING_SIDE, 1)
    for reach in _RULING_REACHES:
        unruled = _without_ruling(picture, reach * scale)
        if unruled is not None:
            yield unruled
    yield from _ruled_sheets(picture, scale)
    if is_scene:
        yield from _without_pale_pattern(picture)


def _without_pale_pattern(picture: np.ndarray) -> Iterator[np.ndarray]:
    """The page with its ground levelled, if something is far darker than any pattern there, such as a checkerboard."""
    working = reduced(picture, WORKING_SIDE)
    dim, bright = np.percentile(working, (10, 90))
    if dim - working.min() > _PALE_PATTERN * (bright - dim):
        yield np.minimum(picture, int(dim))


def _ruled_sheets(picture: np.ndarray, scale: int) -> Iterator[np.ndarray]:
    """Ruling breaks up the smooth paper by which a sheet is known, so the sheet is sought without thin marks."""
    for reach in _RULING_REACHES[:2]:
        desk = _desk_of(closed(picture, reach * scale))
        if desk is None:
            continue
        page = np.where(desk.mask, desk.paper, picture)
        sheet_box = np.ix_(~desk.mask.all(axis=1), ~desk.mask.all(axis=0))
        unruled = _without_ruling(page[sheet_box], reach * scale)
        if unruled is not None:
            page[sheet_box] = unruled
            yield page


def _without_ruling(picture: np.ndarray, reach: int) -> np.ndarray | None:
    """The page with only the marks that are wider than twice the reach, or darker than its ruling."""
    paper = closed(picture, reach)
    thin_marks = light_missing(picture, paper)
    # Ruling crosses every row or every column, so it is the darkest mark in those that miss the figure.
    ruling = max(np.percentile(thin_marks.max(axis), 25) for axis in (0, 1))
    if ruling < _EDGE or not _repeats(thin_marks > ruling / 2):
        return None
    if longest_part(thin_marks > ruling / 2) < _MIN_LINE * min(picture.shape):  # noise is thin too, but short
        return None
    unruled = np.where(thin_marks > _RULING_SPREAD * ruling, picture, paper)
    edges = steps(reduced(unruled, WORKING_SIDE)) > _EDGE
    return unruled if edges.mean() <= _MAX_EDGE_SHARE else None


def _desk_of(picture: np.ndarray) -> _Desk | None:
    """The patterned desk around a sheet, if there is one."""
    from scipy import ndimage

    working = reduced(picture, WORKING_SIDE)
    slopes = steps(working)
    is_bright = working > np.percentile(working, 95) / 2
    for paper_step in _PAPER_STEPS:
        paper = is_bright & (slopes <= paper_step)
        sheet = _sheet_of(paper)
        if sheet is None or not _repeats((slopes > _EDGE) & ~dilated(sheet, _SHEET_RIM)):
            continue
        desk = dilated(~sheet, _SHEET_RIM)
        nearest = ndimage.distance_transform_edt(desk | ~paper, return_distances=False, return_indices=True)
        step = reduction(picture, WORKING_SIDE)
        return _Desk(enlarged(desk, step, picture.shape), enlarged(working[tuple(nearest)], step, picture.shape))
    return None


def _sheet_of(paper: np.ndarray) -> np.ndarray | None:
    """The largest stretch of paper, with what is drawn on it, if that is a large rectangle."""
    from scipy import ndimage

    stretch = ndimage.binary_fill_holes(largest_part(paper))
    for neck in _NECKS:
        reach = round(neck * np.sqrt(paper.size))
        sheet = largest_part(~closed(~stretch, reach))
        sides_touched = sum(side.any() for side in (sheet[0], sheet[-1], sheet[:, 0], sheet[:, -1]))
        if sheet.mean() >= _MIN_SHEET_SHARE and sides_touched <= _MAX_SIDES_TOUCHED and is_rectangle(sheet):
            return sheet
    return None
