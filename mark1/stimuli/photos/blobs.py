"""Blobs (the connected components of a picture's ink), and the box around those that make up a figure."""

import numpy as np

from mark1.compute.jit import kernel

_SPECK = 0.1  # of the largest blob's ink
_SOLID = 0.6  # the share of its box that a spot fills
MARGIN = 0.15  # of a page's side
ACROSS = 0.9  # of a page's side: a line this long runs right across it
_STRAY_GAP = 0.125  # of a page's longer side: a stroke that is nearer to the figure is never stray
_SMALLEST_FIGURE = 0.03  # of a page's side: anything smaller may be a scratch
_LARGEST_FIGURE = 0.5  # of a page's side: anything larger may be the middle of a tightly cropped figure
_WIDE_GAP = 0.5  # of a figure's longer side
_SHORTEST_PART = 0.05  # of a figure's longer side
_STAIN = 0.5  # of the darkest ink: a mark that is paler throughout may be a stain
_STAIN_GAP = 0.1  # of a figure's longer side: a pale mark that is nearer belongs to it
_SMALLEST_STAINED_PAGE = 64  # pixels on a side; in a smaller picture, any thin stroke is pale
_MAX_BLOBS = 8  # that are worth a mask each
_FIGURE_LEVEL = 76  # of 255: fainter ink is not part of a figure

# A blob is a row of six numbers: top, left, bottom, right, total ink, greatest evidence.
_BOX = slice(0, 4)
_TOP_LEFT = slice(0, 2)
_BOTTOM_RIGHT = slice(2, 4)
_INK = 4
_EVIDENCE = 5


def hysteresis(ink: np.ndarray, above: float, evidence: np.ndarray, enough: float) -> np.ndarray:
    """Hysteresis thresholding: a mask of the blobs of `ink > above` in which `evidence` anywhere reaches `enough`."""
    numbers, blobs = _find_blobs(ink, int(above), evidence)
    return np.append(False, blobs[:, _EVIDENCE] >= enough).take(numbers)


def figure_box(ink: np.ndarray) -> tuple[slice, slice]:
    """The box around every large blob and any small one nearby, such as the dot of an i. Full ink is 255."""
    _, blobs = _find_blobs(ink, _FIGURE_LEVEL, ink)
    if len(blobs) > 1:
        blobs = blobs[~_are_neighbours(blobs, ink.shape)]
        blobs = blobs[~_are_stray_marks(blobs, ink.shape)]
        blobs = blobs[~_are_stains(blobs, ink.shape)]
        boxes = blobs[:, _BOX]
        weights = blobs[:, _INK]
        large = boxes[weights >= _SPECK * weights.max()]
        boxes = boxes[_are_near(boxes, large) & (weights >= _SPECK / 5 * weights.max())]
        blobs = np.append(boxes[:, _TOP_LEFT].min(0), boxes[:, _BOTTOM_RIGHT].max(0))[None]
    top, left, bottom, right = blobs[0, _BOX].tolist()
    return slice(top, bottom), slice(left, right)


def large_blobs(ink: np.ndarray, above: int = _FIGURE_LEVEL) -> list[np.ndarray]:
    """A mask of each blob of a cropped figure that is more than a speck, from the longest to the shortest."""
    numbers, blobs = _find_blobs(ink, above, ink)
    lengths = (blobs[:, _BOTTOM_RIGHT] - blobs[:, _TOP_LEFT]).max(1)
    longest_first = np.argsort(-lengths, kind="stable")[:_MAX_BLOBS]
    return [numbers == blob + 1 for blob in longest_first if lengths[blob] >= _SHORTEST_PART * max(ink.shape)]


def boxes_of_parts(mask: np.ndarray, speck: float = 0) -> np.ndarray:
    """The top, left, bottom and right of each blob of a mask that has more pixels than a `speck`."""
    levels = mask.view(np.uint8)
    _, blobs = _find_blobs(levels, 0, levels)
    return blobs[blobs[:, _INK] > speck, _BOX]


def longest_part(mask: np.ndarray) -> int:
    """The height or width of the longest blob of a mask, in pixels."""
    boxes = boxes_of_parts(mask)
    return int((boxes[:, _BOTTOM_RIGHT] - boxes[:, _TOP_LEFT]).max(initial=0))


def are_in_margin(boxes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Which boxes lie wholly in the margin along some side of a page."""
    page = np.array(shape)
    return ((boxes[:, _BOTTOM_RIGHT] <= MARGIN * page) | (boxes[:, _TOP_LEFT] >= (1 - MARGIN) * page)).any(1)


def largest_part(mask: np.ndarray) -> np.ndarray:
    """The largest connected region of a mask."""
    from scipy import ndimage

    numbers, _ = ndimage.label(mask)
    return mask & (numbers == np.bincount(numbers[mask], minlength=1).argmax())


def has_wide_gap(figure: np.ndarray) -> bool:
    """Whether a band of empty rows or columns splits a cropped figure into parts that lie far apart."""
    for axis in 0, 1:
        inked_lines = np.flatnonzero(figure.max(axis) > _FIGURE_LEVEL)
        if np.diff(inked_lines).max(initial=0) > _WIDE_GAP * max(figure.shape):
            return True
    return False


def _are_near(boxes: np.ndarray, figure: np.ndarray, min_reach: float = 0) -> np.ndarray:
    """Which boxes come within a third of a figure's size of it, or within `min_reach` pixels if that is more.

    The figure is given by the boxes of its parts.
    """
    start, stop = figure[:, _TOP_LEFT].min(0), figure[:, _BOTTOM_RIGHT].max(0)
    reach = max((stop - start).max() / 3, min_reach)
    return (boxes[:, _BOTTOM_RIGHT] > start - reach).all(1) & (boxes[:, _TOP_LEFT] < stop + reach).all(1)


def _are_neighbours(blobs: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Which blobs are slivers of the next character, cut off by the left or right edge of a crop."""
    _, left, _, right = blobs[:, _BOX].T
    width = shape[1]
    is_cut = ((left == 0) & (right <= MARGIN * width)) | ((right == width) & (left >= (1 - MARGIN) * width))
    main = blobs[:, _INK].argmax()
    has_room = left[main] > 0 and right[main] < width and not _are_spots(blobs)[main]
    return is_cut & (has_room and min(shape) >= _SMALLEST_STAINED_PAGE)


def _are_stray_marks(blobs: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Which blobs lie in the page's margin or run right across it, well away from a figure of strokes further in."""
    page = np.array(shape)
    starts, stops = blobs[:, _TOP_LEFT], blobs[:, _BOTTOM_RIGHT]
    sides = stops - starts
    is_spot = _are_spots(blobs)
    is_in_margin = are_in_margin(blobs[:, _BOX], shape)
    is_thumb = is_spot & ((starts == 0) | (stops == page)).any(1)
    runs_across = (sides >= ACROSS * page).any(1) & (sides <= MARGIN * page).any(1)
    is_outlying = is_in_margin | is_thumb | runs_across
    if not is_outlying.any():
        return is_outlying

    figure = _figure_among(blobs, ~is_outlying)
    # An outlying stroke may belong to a figure that is tightly cropped or off-centre, so it needs a stricter test.
    if _is_figure_with_room(blobs[figure, _BOX], page):
        is_outlying &= is_spot | ~_are_near(blobs[:, _BOX], blobs[figure, _BOX], _STRAY_GAP * page.max())
    else:
        is_outlying &= is_spot
    figure = _figure_among(blobs, ~is_outlying)
    if is_spot[figure].all():  # the marks in the margin may belong to a pattern of dots
        return np.zeros(len(blobs), bool)
    return is_outlying & ~_are_near(blobs[:, _BOX], blobs[figure, _BOX])


def _are_spots(blobs: np.ndarray) -> np.ndarray:
    """Which blobs are solid and stout, as a dot or a punched hole is."""
    sides = blobs[:, _BOTTOM_RIGHT] - blobs[:, _TOP_LEFT]
    is_solid = blobs[:, _INK] > _SOLID * sides.prod(1) * blobs[:, _EVIDENCE]
    return is_solid & (sides.max(1) < 3 * sides.min(1))


def _are_stains(blobs: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Which blobs are much paler than a figure that outweighs them, and lie apart from it, as a coffee ring does."""
    is_pale = blobs[:, _EVIDENCE] < _STAIN * blobs[:, _EVIDENCE].max()
    if min(shape) < _SMALLEST_STAINED_PAGE or blobs[is_pale, _INK].sum() > blobs[~is_pale, _INK].sum():
        return np.zeros(len(blobs), bool)
    lengths = (blobs[:, _BOTTOM_RIGHT] - blobs[:, _TOP_LEFT]).max(1)
    if _are_spots(blobs[~is_pale]).all() and lengths[~is_pale].max() < lengths.max():  # it may be a blot by a figure
        return np.zeros(len(blobs), bool)
    start = blobs[~is_pale, _TOP_LEFT].min(0)
    stop = blobs[~is_pale, _BOTTOM_RIGHT].max(0)
    gaps = np.maximum(blobs[:, _TOP_LEFT] - stop, start - blobs[:, _BOTTOM_RIGHT]).max(1)
    return is_pale & (gaps > _STAIN_GAP * (stop - start).max())


def _figure_among(blobs: np.ndarray, is_candidate: np.ndarray) -> np.ndarray:
    """Which of the candidates have enough ink to be the main parts of a figure."""
    weights = blobs[:, _INK]
    heaviest = weights[is_candidate].max(initial=0)
    return is_candidate & (weights >= max(_SPECK * heaviest, _SPECK / 5 * weights.max()))


def _is_figure_with_room(boxes: np.ndarray, page: np.ndarray) -> bool:
    """Whether these parts make a figure that is larger than a scratch, and leaves most of the page empty."""
    if len(boxes) == 0:
        return False
    sides = boxes[:, _BOTTOM_RIGHT].max(0) - boxes[:, _TOP_LEFT].min(0)
    return bool(_SMALLEST_FIGURE <= (sides / page).max() <= _LARGEST_FIGURE)


def _find_blobs(ink: np.ndarray, above: int, evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's blob, numbered from 1, and a row for each blob."""
    rows, columns = ink.shape
    numbers = np.zeros(ink.shape, np.int32)
    blobs = np.empty(((rows + 1) * (columns + 1) // 4, 6), np.int64)
    stack = np.empty((ink.size, 2), np.int32)
    count = _flood_fill(numbers, blobs, stack, ink, above, evidence)
    return numbers, blobs[:count]


@kernel
def _flood_fill(
    numbers: np.ndarray, blobs: np.ndarray, stack: np.ndarray, ink: np.ndarray, above: int, evidence: np.ndarray
) -> int:
    """Fill in `numbers` and `blobs`, and return the number of blobs. `stack` holds the (y, x) of pixels to visit."""
    rows, columns = ink.shape
    count = 0
    for row in range(rows):
        for column in range(columns):
            if ink[row, column] <= above or numbers[row, column]:
                continue
            count += 1
            left, right, bottom = column, column, row
            weight = 0
            best = 0
            numbers[row, column] = count
            stack[0, 0], stack[0, 1] = row, column
            queued = 1
            while queued:
                queued -= 1
                y, x = stack[queued, 0], stack[queued, 1]
                left, right, bottom = min(left, x), max(right, x), max(bottom, y)
                weight += ink[y, x]
                best = max(best, evidence[y, x])
                for v in range(max(y - 1, 0), min(y + 2, rows)):
                    for u in range(max(x - 1, 0), min(x + 2, columns)):
                        if ink[v, u] > above and not numbers[v, u]:
                            numbers[v, u] = count
                            stack[queued, 0], stack[queued, 1] = v, u
                            queued += 1
            for place, value in enumerate((row, left, bottom + 1, right + 1, weight, best)):
                blobs[count - 1, place] = value
    return count
