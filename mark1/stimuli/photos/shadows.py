"""Telling ink from shade.

A shadow dims paper and ink by the same factor, so ink is the share of the light that is missing from the paper around
it. Brightness is treated as height, as in a watershed transform. The paper's level under a stroke comes from a
morphological closing. Under a solid figure it comes from filling each hollow to its rim, as water would. Shadows and
the desk reach the picture's edge, so they do not fill. An enclosed shadow does, but its edges are gentler than ink's.
"""

from math import sqrt

import numpy as np

from mark1.compute.jit import kernel
from mark1.stimuli.photos.blobs import hysteresis

GRAIN = 4  # levels by which clean paper varies
_MIN_CONTRAST = 12  # of 255: the gentlest edge, and the shallowest hollow, that can be ink
_BLACK = 16  # levels added to a dark ground before dividing by it


def ink_in_shade(picture: np.ndarray, dark: bool, widest: float) -> np.ndarray:
    """The ink at each pixel, from 0 to 255. Ink is solid where it is wider than `widest`, a share of the side."""
    reach = max(round(sqrt(picture.size) * widest / 2), 2)
    if not dark:
        picture = ~picture
    paper = closed(picture, reach)
    water = flooded(paper)
    strokes = light_missing(picture, paper)
    hollows = light_missing(paper, water)
    held = np.minimum(light_missing(picture, flooded(picture)), strokes)
    solid = _solid(hollows, int(steps(held).max()), dark)
    paper = np.where(dilated(solid, 2), water, paper)
    ink = light_missing(picture, paper) - np.median(strokes[::3, ::3])  # less the grain
    if not dark:  # in the negative a shadow is bright, so it is made up for here
        ground = ~paper + np.float32(_BLACK)
        ink *= (np.median(ground[::3, ::3]) / ground).clip(1, 2)
        ink = np.maximum(ink, ~dilated(~solid, 2) * (0.6 * ink.max()))  # a solid figure hides its ground
    ink = ink.clip(0, 255).astype(np.uint8)
    # The corner of a shadow is as narrow as a stroke, but it drains.
    held = np.where(solid, ink, held)
    deepest = int(np.minimum(held, ink).max())
    return ink * dilated(hysteresis(ink, 0.25 * deepest, held, max(0.35 * deepest, _MIN_CONTRAST)), 1)


def _solid(hollows: np.ndarray, stroke_edge: int, dark: bool) -> np.ndarray:
    """The hollows whose banks are about as steep as any edge of ink, without the shade that lies against them."""
    banks = steps(hollows)
    deepest = int(hollows.max())
    steep = max(int(banks.max()), stroke_edge, 2 * _MIN_CONTRAST) / 2
    if banks.max() < steep:
        return np.zeros(hollows.shape, bool)
    banks = dilated(banks, 1)
    if dark:  # shade can be reached from outside the hollow without crossing a steep edge
        gentle = hysteresis((banks < steep / 2).view(np.uint8), 0, (hollows == 0).view(np.uint8), 1)
        hollows = hollows * (~gentle | (hollows > 0.7 * deepest))
    return hysteresis(hollows, deepest / 4, banks, steep)


def steps(picture: np.ndarray) -> np.ndarray:
    """The largest difference between each pixel and the next ones below and to the right."""
    found = np.zeros_like(picture)
    here = picture[:-1, :-1]
    right, below = picture[:-1, 1:], picture[1:, :-1]
    found[:-1, :-1] = np.maximum(np.maximum(here, right), below) - np.minimum(np.minimum(here, right), below)
    return found


def grain_of(picture: np.ndarray) -> int:
    """The largest step between neighbours that noise or shading would make."""
    differences = np.sort(abs(picture[::4, 1:].astype(np.int16) - picture[::4, :-1]), axis=None)
    return GRAIN + 4 * int(differences[len(differences) // 2])


def light_missing(picture: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """The share of the paper's light that is missing, from 0 to 255.

    The divisor has a floor, because very dim paper is probably a desk, whose grain must not be magnified.
    """
    lit = np.maximum(paper, max(int(paper.max()) // 2, 96))
    return ((paper - picture) * np.float32(255) / lit).astype(np.uint8)


def closed(picture: np.ndarray, reach: int) -> np.ndarray:
    """With every hollow filled that is narrower than twice the reach. The edge is taken to carry on outwards."""
    return ~_max_filter(~_max_filter(np.pad(picture, 2 * reach, "edge"), reach), reach)


def dilated(picture: np.ndarray, reach: int) -> np.ndarray:
    """Morphological dilation by `reach` pixels each way."""
    return _max_filter(np.pad(picture, reach), reach)


def _max_filter(picture: np.ndarray, reach: int) -> np.ndarray:
    """The largest value in each square that lies wholly within the picture. SciPy's filter takes ten times as long."""
    side = 1
    while side < 2 * reach + 1:
        more = min(side, 2 * reach + 1 - side)
        picture = np.maximum(picture[more:], picture[:-more])
        picture = np.maximum(picture[:, more:], picture[:, :-more])
        side += more
    return picture


def flooded(picture: np.ndarray) -> np.ndarray:
    """The picture with every enclosed hollow filled to its rim.

    A short, steep gap in the border is a stroke that runs off the page. It is closed first, so that it does not drain.
    """
    water = picture.copy()
    deep = int(picture.max()) // 2
    for rim in water[0], water[-1], water[:, 0], water[:, -1]:
        slopes = np.pad(abs(rim[2:].astype(np.int16) - rim[:-2]), 1).astype(np.uint8)
        if slopes.max() > deep:
            from scipy.ndimage import grey_closing

            dam = grey_closing(rim, len(rim) // 6 * 2 + 1, mode="nearest")
            np.copyto(rim, dam, where=hysteresis((dam - rim)[None], deep / 4, slopes[None], deep)[0])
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
