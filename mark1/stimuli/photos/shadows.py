"""Telling ink from shade.

A shadow dims paper and ink by the same factor, so ink is the share of the light that is missing from the paper around
it. Think of brightness as height. The paper under a stroke is found by closing every narrow hollow, and the paper under
a solid figure by filling the wide ones with water. Shadows and the desk reach the picture's edge, and drain. A pool of
shade holds water too, but its banks are gentler than those of ink.
"""

from math import sqrt

import numpy as np

from mark1.compute.jit import kernel
from mark1.stimuli.photos.blobs import proven

_LEAST = 12  # of 255: the gentlest bank, and the shallowest water, that can be ink
_BLACK = 16  # levels added to a dark ground before dividing by it


def ink_in_shade(picture: np.ndarray, dark: bool, widest: float) -> np.ndarray:
    """The ink at each pixel, from 0 to 255. Ink is solid where it is wider than `widest`, a share of the side."""
    reach, picture = max(round(sqrt(picture.size) * widest / 2), 2), picture if dark else ~picture
    paper = _closed(picture, reach)
    water = flooded(paper)
    strokes, hollows = _missing(picture, paper), _missing(paper, water)
    held = np.minimum(_missing(picture, flooded(picture)), strokes)
    solid = _solid(hollows, int(steps(held).max()), dark)
    paper = np.where(spread(solid, 2), water, paper)
    ink = _missing(picture, paper) - np.median(strokes[::3, ::3])  # less the grain
    if not dark:  # in the negative a shadow is bright, so it is made up for here
        ground = ~paper + np.float32(_BLACK)
        ink *= (np.median(ground[::3, ::3]) / ground).clip(1, 2)
        ink = np.maximum(ink, ~spread(~solid, 2) * (0.6 * ink.max()))  # a solid figure hides its ground
    ink = ink.clip(0, 255).astype(np.uint8)
    # The corner of a shadow is as narrow as a stroke, but it drains.
    held = np.where(solid, ink, held)
    deepest = int(np.minimum(held, ink).max())
    return ink * spread(proven(ink, 0.25 * deepest, held, max(0.35 * deepest, _LEAST)), 1)


def _solid(hollows: np.ndarray, stroke_edge: int, dark: bool) -> np.ndarray:
    """The hollows whose banks are about as steep as any edge of ink, without the shade that lies against them."""
    banks, deepest = steps(hollows), int(hollows.max())
    steep = max(int(banks.max()), stroke_edge, 2 * _LEAST) / 2
    if banks.max() < steep:
        return np.zeros(hollows.shape, bool)
    banks = spread(banks, 1)
    if dark:  # shade can be waded into from dry land, without a steep step
        waded = proven((banks < steep / 2).view(np.uint8), 0, (hollows == 0).view(np.uint8), 1)
        hollows = hollows * (~waded | (hollows > 0.7 * deepest))
    return proven(hollows, deepest / 4, banks, steep)


def steps(picture: np.ndarray) -> np.ndarray:
    """The largest difference between each pixel and the next ones below and to the right."""
    here, found = picture[:-1, :-1], np.zeros_like(picture)
    right, below = picture[:-1, 1:], picture[1:, :-1]
    found[:-1, :-1] = np.maximum(np.maximum(here, right), below) - np.minimum(np.minimum(here, right), below)
    return found


def _missing(picture: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """Where the paper is very dim, it is more likely a desk, whose grain must not be magnified."""
    lit = np.maximum(paper, max(int(paper.max()) // 2, 96))
    return ((paper - picture) * np.float32(255) / lit).astype(np.uint8)


def _closed(picture: np.ndarray, reach: int) -> np.ndarray:
    """With every hollow filled that is narrower than twice the reach. The edge is taken to carry on outwards."""
    return ~_largest(~_largest(np.pad(picture, 2 * reach, "edge"), reach), reach)


def spread(picture: np.ndarray, reach: int) -> np.ndarray:
    return _largest(np.pad(picture, reach), reach)


def _largest(picture: np.ndarray, reach: int) -> np.ndarray:
    """The largest value in each square that lies wholly within the picture. SciPy's filter takes ten times as long."""
    side = 1
    while more := min(side, 2 * reach + 1 - side):
        picture = np.maximum(picture[more:], picture[:-more])
        picture = np.maximum(picture[:, more:], picture[:, :-more])
        side += more
    return picture


def flooded(picture: np.ndarray) -> np.ndarray:
    """The level at which water would lie. A short, steep gap in the rim is a stroke that runs off the page: a dam."""
    water, deep = picture.copy(), int(picture.max()) // 2
    for rim in water[0], water[-1], water[:, 0], water[:, -1]:
        slopes = np.pad(abs(rim[2:].astype(np.int16) - rim[:-2]), 1).astype(np.uint8)
        if slopes.max() > deep:
            from scipy.ndimage import grey_closing

            dam = grey_closing(rim, len(rim) // 6 * 2 + 1, mode="nearest")
            np.copyto(rim, dam, where=proven((dam - rim)[None], deep / 4, slopes[None], deep)[0])
    water[1:-1, 1:-1] = 255
    _drain(water, picture)
    for side, bed in (water, picture), (water.T, picture.T):  # a dam with no water behind it is no ink
        side[[0, -1]] = side[[1, -2]].clip(bed[[0, -1]], side[[0, -1]])
    return water


@kernel
def _drain(water: np.ndarray, ground: np.ndarray) -> None:
    """Lower the water to its lowest neighbour, sweeping to and fro. A few rounds empty all but a maze."""
    rows, columns = ground.shape
    for _ in range(3):
        for step in (1, -1):
            for count in range(1, rows - 1):
                row = count if step == 1 else rows - 1 - count
                line, behind, bed = water[row], water[row - step], ground[row]
                level = line[0 if step == 1 else columns - 1]
                for place in range(1, columns - 1):
                    x = np.uint64(place if step == 1 else columns - 1 - place)
                    level = max(min(level, min(line[x], behind[x])), bed[x])
                    line[x] = level
