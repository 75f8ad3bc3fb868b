"""Finding the figure on a page: whether the page is plain, whether its ink is dark or light, and where that lies."""

from functools import lru_cache
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from mark1.compute.jit import kernel
from mark1.stimuli.photos.bars import without_bars
from mark1.stimuli.photos.blobs import ACROSS, figure_box, largest_part
from mark1.stimuli.photos.large_figures import large_figure_in
from mark1.stimuli.photos.lighting import evenly_lit
from mark1.stimuli.photos.outlines import MAX_STROKE_FILL, bar_of, is_four_sided, is_rectangle, stroke_width
from mark1.stimuli.photos.shadows import GRAIN, dilated, flooded, grain_of, ink_in_shade, steps

WORKING_SIDE = 224  # larger pictures are searched at about this size, and the figure is then looked at closely
_THUMBNAIL_SIDE = 84  # at which grain is averaged away and edges are sharp
_SCENE_SIDE = 40
_SMALLEST_PAGE = 16  # pixels on a side
_SMALLEST_PHOTOGRAPH = 64
_SMALL_PICTURE = 112  # pixels on the longer side
_CLEAR_BORDER = 0.75  # of the border, at exactly the level of the paper
_FAINTEST = 16  # levels between paper and ink
_RIM_LEEWAY = 0.125  # of a page's contrast: the depth granted to marks that are level with its rim
_SOLID = 128  # levels; a flat patch that is nearer to the paper than this may be a shadow
_WIDEST = 0.05  # the widest stroke, as a share of a page's side
_WIDEST_CLOSE = 0.14  # the limit of that share in a close-up of the figure
_LEAST_MARGIN = 3  # pixels around a figure in its close-up
_SMALLEST_SHEET = 0.15  # of a picture's area; a smaller one must be a true rectangle
_SMALLEST_NOTE = 0.02
_FINE_WRITING = 0.08  # of a sheet's area
_BOLD_WRITING = 0.3
_RAGGED = 0.8  # the least fill of a sheet's `Bar`, where shade or a thumb takes some of it
_CONVEX = 0.95  # the same in a picture that holds nothing else
_FAINT_MARK = 100  # of 255
_THINNEST = 0.75  # cells; a thinner stroke is widened
_THICKENED = 1.5  # cells; the width that it is given


class Inked(NamedTuple):
    ink: np.ndarray  # bright on black
    dark: bool  # whether it was dark in the picture
    found: bool  # false for a blank page, or a scene with no page in it
    desk: np.ndarray | None = None  # a mask of what lies around the sheet, if a sheet was found
    alone: bool = False  # whether the picture was seen to hold nothing else


class Figure(NamedTuple):
    ink: np.ndarray  # bright on black
    found: bool
    span: float = 0  # the larger of its shares of the picture's height and width; 0 if that was not measured
    place: tuple[slice, ...] | None = None  # the picture's rows and columns that `ink` shows, if it was cropped
    dark: bool = True  # whether it was dark in the picture
    doubt: str = ""  # what the user should check, as the end of a sentence that begins with the file's name
    alone: bool = False  # whether the picture was seen to hold nothing else


def ink_on(picture: np.ndarray, ink: str, widest: float = _WIDEST) -> Inked:
    """Separate the ink from the paper. `ink` is the set's setting: auto, dark, light or as_is."""
    if ink == "as_is":
        return Inked(picture, False, False)
    thumbnail = reduced(picture, _THUMBNAIL_SIDE)
    border = np.zeros(256, np.int64)
    paper, darkest, brightest, plain = _page_statistics(picture, thumbnail, border)
    dark = paper - darkest > brightest - paper if ink == "auto" else ink == "dark"
    contrast = paper - darkest if dark else brightest - paper
    # A small picture on plain paper, as in a set of digits, is read as well and far faster without this.
    is_simple = plain and max(picture.shape) < _SMALL_PICTURE and border[paper] > _CLEAR_BORDER * border.sum()
    large = large_figure_in(picture, ink) if min(picture.shape) >= _SMALLEST_PAGE and not is_simple else None
    if large:
        return Inked(large.ink, large.dark, True, alone=True)
    if not plain and min(picture.shape) >= _SMALLEST_PAGE:
        if _is_scene(picture):
            return Inked(~picture if ink == "dark" else picture, ink == "dark", False)
        paper_level = max(paper, int(np.median(thumbnail)))  # the border may be a desk
        shaded = _in_shade(evenly_lit(picture), ink, paper_level, widest)
        if shaded:
            return shaded
        if steps(picture).max() < grain_of(picture) + (brightest - darkest) / 3:  # a blank page, in uneven light
            contrast = 0
            ink = "auto"
    if contrast >= _FAINTEST:
        greatest_possible = paper if dark else 255 - paper
        full = contrast if contrast < 255 - _FAINTEST else greatest_possible
        return Inked(_stretched(picture, paper, paper - full if dark else paper + full), dark, True)
    if ink != "auto" and brightest - darkest >= _FAINTEST:  # the border itself is ink
        no_ink, full_ink = (brightest, darkest) if dark else (darkest, brightest)
        return Inked(_stretched(picture, no_ink, full_ink), dark, True)
    return Inked(np.zeros_like(picture), dark, False)


def _in_shade(picture: np.ndarray, ink: str, paper: int, widest: float) -> Inked | None:
    """The dark ink or the light, whichever looks more like a drawing."""
    best = 0.0
    found = None
    for dark in (True, False) if ink == "auto" else (ink == "dark",):
        page, rim = (picture, paper) if dark else (~picture, 255 - paper)
        marks = ink_in_shade(picture, dark, widest)
        score = _drawing_score(page, marks, rim)
        if score > best:
            deepest = int(marks.max())
            best = score
            found = Inked(_stretched(marks, 0.15 * deepest, 0.8 * deepest), dark, True)
    return found


def _drawing_score(page: np.ndarray, marks: np.ndarray, rim: int) -> float:
    """How much marks look like a drawing: they have much edge for their volume, and lie well below the page's rim.

    A pool of shade has little edge, and the inside of a light O is level with the rim.
    """
    deepest = int(marks.max())
    where = marks > 0
    grain = grain_of(page)
    if deepest < _FAINTEST + grain / 2:
        return 0
    edges = np.minimum(steps(marks), steps(page))[where].astype(float)
    weights = marks[where].astype(float) ** 2
    below = max(rim - (weights * page[where]).sum() / weights.sum(), 0)
    leeway = min(_FAINTEST, _RIM_LEEWAY * int(np.ptp(page)))  # so that it does not swamp the depth of pale ink
    return float(
        ((edges - max(GRAIN, grain / 2)).clip(0) ** 2).sum() / deepest * sqrt((below + leeway) / int(marks.sum()))
    )


def figure_on(picture: np.ndarray, ink: str, cropped: bool, widest: float = _WIDEST) -> Figure:
    """The ink, cut down to the figure if `cropped`, and whether there is a figure."""
    step = reduction(picture, WORKING_SIDE)
    working = reduced(picture, WORKING_SIDE)
    large_enough = ink != "as_is" and min(working.shape) >= _SMALLEST_PHOTOGRAPH
    working = without_bars(working) if large_enough else working
    inked = ink_on(working, ink, widest)
    if inked.found and not inked.dark and ink == "auto" and large_enough:
        inked = _writing_on_sheet(working, inked) or inked
    if not inked.found or not (cropped or large_enough):
        return Figure(inked.ink, inked.found)
    box = figure_box(inked.ink)
    figure = inked.ink[box]
    span = max(figure.shape[0] / working.shape[0], figure.shape[1] / working.shape[1])
    if not cropped:
        return Figure(inked.ink, True, span, dark=inked.dark, alone=inked.alone)
    place = widened(box, 0, step)
    if step > 1 and max(figure.shape) < 0.6 * WORKING_SIDE:
        margin = max(figure.shape) // 4 + _LEAST_MARGIN
        while inked.desk is not None and inked.desk[widened(box, margin + 1)].any():
            margin -= 1  # in a close-up, a corner of the desk would pass for ink
            if margin < _LEAST_MARGIN:
                return Figure(figure, True, span, place, inked.dark)
        close_place = widened(box, margin, step)
        close = picture[close_place]
        if max(close.shape) < 0.75 * max(picture.shape):
            shade = "dark" if inked.dark else "light"
            wider = min(widest * sqrt(picture.size / close.size), _WIDEST_CLOSE)
            closer = figure_on(np.ascontiguousarray(close), shade, cropped, wider)
            if closer.place:
                figure = closer.ink
                place = _within(close_place, closer.place)
            if closer.span >= ACROSS:  # the close-up shows lines that were too fine to see in the whole picture
                span = closer.span
    return Figure(figure, True, span, place, inked.dark, alone=inked.alone)


def pixel_size(figure: Figure) -> int:
    """The side of one pixel of a figure's ink, in pixels of its picture."""
    assert figure.place
    rows = figure.place[0]
    return int(rows.stop - rows.start) // len(figure.ink)


def _within(outer: tuple[slice, ...], inner: tuple[slice, ...]) -> tuple[slice, ...]:
    """The place in the whole picture of a box that was measured from the corner of `outer`."""
    pairs = zip(outer, inner, strict=True)
    return tuple(slice(origin.start + each.start, origin.start + each.stop) for origin, each in pairs)


def widened(box: tuple[slice, ...], margin: int, zoom: int = 1) -> tuple[slice, ...]:
    return tuple(slice(max(each.start - margin, 0) * zoom, (each.stop + margin) * zoom) for each in box)


def _writing_on_sheet(picture: np.ndarray, light: Inked) -> Inked | None:
    """A large, solid, light figure with something dark in it is a sheet of paper on a desk.

    Bold writing could be the holes in a light letter, so then the sheet must be a rectangle.
    """
    sheet = flooded(light.ink) > 64
    area = np.count_nonzero(sheet)
    if area < _SMALLEST_NOTE * sheet.size:
        return None
    if bar_of(sheet).fill < _RAGGED or (light.alone and not _may_be_sheet(sheet, light.ink)):
        return None
    if np.ptp(_border_of(picture)) <= GRAIN and not (is_four_sided(sheet) or _may_be_sheet(sheet, light.ink)):
        return None  # a flat ground has no shade to take part of a sheet, so this is a bold light figure
    fills_its_box = area >= max(_SMALLEST_SHEET * sheet.size, 0.62 * _box_area(sheet))
    if not (fills_its_box or is_rectangle(sheet)):
        return None
    writing = _in_shade(picture, "dark", 255, _WIDEST)
    if not writing:
        return None
    writing = writing._replace(ink=_without_corners(writing.ink, light.ink <= 64), desk=~sheet)
    marks = (writing.ink > 127) & sheet
    inked = np.count_nonzero(marks)
    if inked <= _FINE_WRITING * area:
        return writing
    # A light frame or a square letter is a rectangle too, but its holes are wide and solid.
    are_holes = _box_area(marks) > 0.2 * area and inked > 0.7 * _box_area(marks)
    is_bold_writing = inked <= _BOLD_WRITING * area and not are_holes and is_rectangle(sheet)
    return writing if is_bold_writing else None


def _without_corners(ink: np.ndarray, is_dark: np.ndarray) -> np.ndarray:
    """Where a turned sheet leaves only a narrow wedge of desk in a corner of the picture, that passes for ink."""
    from scipy import ndimage

    if not _border_of(ink).any():
        return ink
    desks, _ = ndimage.label(is_dark)
    wedges = is_dark & np.isin(desks, desks[np.ix_([0, -1], [0, -1])])
    marks, _ = ndimage.label(ink)
    rest = ink * ~np.isin(marks, _border_of(marks)[_border_of(wedges)])
    return rest if rest.any() else ink


def _border_of(picture: np.ndarray) -> np.ndarray:
    return np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


def _may_be_sheet(shape: np.ndarray, light: np.ndarray) -> bool:
    """A sheet that is not four-sided is told from a bold light letter by its writing, which is bent as no hole is."""
    if bar_of(shape).fill < _CONVEX:
        return False
    if is_four_sided(shape):
        return True
    holes = (flooded(light) > 127) & (light <= 127)
    return bool(holes.any()) and bar_of(largest_part(holes)).fill <= MAX_STROKE_FILL


def _box_area(mask: np.ndarray) -> int:
    return int(mask.any(0).sum() * mask.any(1).sum())


def thickened(ink: np.ndarray, cell: float) -> tuple[np.ndarray, int]:
    """Strokes too thin to light a cell of this many pixels, made wider; and the pixels that each side gained."""
    if cell < 2:
        return ink, 0
    strokes = ink * dilated(ink > _FAINT_MARK, 1)  # faint ruling and grain must not be thickened too
    stroke = stroke_width(strokes) if strokes.any() else cell
    if stroke >= _THINNEST * cell:
        return ink, 0
    half = ceil((_THICKENED * cell - stroke) / 2 - 0.5)
    # A stroke finer than a pixel is grey, though its ink is as good as any.
    return _stretched(dilated(np.pad(strokes, half), half), 0, 160), 2 * half


def _is_scene(picture: np.ndarray) -> bool:
    """Whether there is detail nearly everywhere, even when the grain is averaged away."""
    if min(picture.shape) < _SMALLEST_PHOTOGRAPH:
        return False
    small = reduced(picture, _SCENE_SIDE).astype(np.int16)
    bend = abs(4 * small[1:-1, 1:-1] - small[2:, 1:-1] - small[:-2, 1:-1] - small[1:-1, 2:] - small[1:-1, :-2])
    return bool(np.mean(bend > _FAINTEST + grain_of(picture) / reduction(picture, _SCENE_SIDE)) > 0.55)


def reduced(picture: np.ndarray, side: int) -> np.ndarray:
    if picture.size <= side * side:
        return picture
    from PIL import Image

    return np.array(Image.fromarray(picture).reduce(reduction(picture, side)))


def enlarged(small: np.ndarray, factor: int, shape: tuple[int, ...]) -> np.ndarray:
    """What was measured on a picture that was reduced by `factor`, for each pixel of the whole picture of `shape`."""
    return small.repeat(factor, axis=0).repeat(factor, axis=1)[: shape[0], : shape[1]]


def reduction(picture: np.ndarray, side: int) -> int:
    """The whole factor that leaves no more pixels than a square of this side has."""
    return ceil(sqrt(picture.size) / side)


def _stretched(picture: np.ndarray, none: float, full: float) -> np.ndarray:
    return _levels(none, full).take(picture)


@lru_cache(1024)
def _levels(none: float, full: float) -> np.ndarray:
    return np.rint((np.arange(256) - none) / (full - none) * 255).clip(0, 255).astype(np.uint8)


@kernel
def _page_statistics(picture: np.ndarray, thumbnail: np.ndarray, border: np.ndarray) -> tuple[int, int, int, bool]:
    """The border's median, the darkest and brightest levels, and whether the page is plain.

    A page is plain if its border is flat paper, apart from ink that crosses it, and it has little smooth shading.
    `border` is 256 zeros, and is filled with the histogram of the border's levels.
    """
    rows, columns = picture.shape
    darkest, brightest = 255, 0
    for row in range(rows):
        border[picture[row, 0]] += 1
        border[picture[row, -1]] += 1
        for column in range(columns):
            darkest, brightest = min(darkest, picture[row, column]), max(brightest, picture[row, column])
    for column in range(columns):
        border[picture[0, column]] += 1
        border[picture[-1, column]] += 1
    paper = 0
    darker = border[0]
    while darker <= rows + columns:
        paper += 1
        darker += border[paper]
    contrast = max(paper - darkest, brightest - paper)
    flat, inked, marked, shaded = 0, 0, 0, 0
    for level in range(256):
        flat += border[level] * (abs(level - paper) <= GRAIN)
        inked += border[level] * (abs(level - paper) > contrast / 2)
    for row in range(thumbnail.shape[0] - 1):
        for column in range(thumbnail.shape[1] - 1):
            here = np.int32(thumbnail[row, column])
            step = max(abs(thumbnail[row, column + 1] - here), abs(thumbnail[row + 1, column] - here))
            apart = int(abs(here - paper))
            marked += apart > GRAIN
            shaded += GRAIN < apart < max(0.75 * contrast, _SOLID) and step < contrast / 6
    plain = flat >= rows + columns and flat + inked >= 1.7 * (rows + columns) and shaded <= marked / 4
    return paper, darkest, brightest, plain
