"""Four measures of the light on a retina, by which a misread photograph stands out from a lesson's figures."""

from math import ceil

import numpy as np

MIN_SIDE = 16  # cells; on a smaller retina, any figure is a blob

_INK = 64  # of 255
_GREYS = (24, 208)  # of 255: neither ground nor full ink
_USUAL = 0.75  # the quantile of a class that a few misread pictures do not move
_SAMPLE = 40  # pictures of each class


def traits_of(light: np.ndarray) -> dict[str, np.ndarray]:
    """Each trait of each picture. `light` is (n, rows, columns), and bright is ink.

    solid: the share of the retina that lies within patches of ink a third of its side wide
    grey:  the share that lies within patches of grey, wider than the soft edge of a stroke
    parts: the number of separate marks
    small: the share of the retina's side by which the longest mark falls short of it
    """
    side = min(light.shape[1:])
    is_ink = light > _INK
    is_grey = (light > _GREYS[0]) & (light < _GREYS[1])
    parts, lengths = _marks_in(is_ink)
    return {
        "solid": _share_in_patches(is_ink, side // 3),
        "grey": _share_in_patches(is_grey, side // 5),
        "parts": parts,
        "small": 1 - lengths / side,
    }


def _marks_in(masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each picture, the number of its marks and the length of the longest."""
    from scipy import ndimage

    neighbours = np.zeros((3, 3, 3), bool)
    neighbours[1] = True  # within one picture
    counts = np.zeros(len(masks), int)
    lengths = np.zeros(len(masks), int)
    for picture, rows, columns in ndimage.find_objects(ndimage.label(masks, neighbours)[0]):
        counts[picture.start] += 1
        lengths[picture.start] = max(lengths[picture.start], rows.stop - rows.start, columns.stop - columns.start)
    return counts, lengths


def _share_in_patches(masks: np.ndarray, width: int) -> np.ndarray:
    from scipy import ndimage

    return ndimage.grey_opening(masks, (1, width, width), mode="constant").mean(axis=(1, 2))


def usual_traits(light: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """For each trait, the upper quartile of the class that has most of it."""
    _, classes = np.unique(labels, return_inverse=True)
    samples = []
    for number in range(classes.max() + 1):
        members = np.flatnonzero(classes == number)
        samples.append(members[:: ceil(len(members) / _SAMPLE)])
    traits = traits_of(light[np.concatenate(samples)])
    starts = np.cumsum([len(sample) for sample in samples])[:-1]
    usual = {}
    for name, values in traits.items():
        quartiles = [np.quantile(each, _USUAL, method="lower") for each in np.split(values, starts)]
        usual[name] = round(float(max(quartiles)), 3)
    return usual
