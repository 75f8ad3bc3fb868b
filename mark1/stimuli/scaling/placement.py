"""Where a lesson's figures lie and how large they are, so that a new picture's figure can be put there too."""

from typing import Any, NamedTuple

import numpy as np

from mark1.core.input_reading import Framing, PictureReading, Placement
from mark1.stimuli.scaling.pixels import MIN_PAGE_SIDE, bright_borders, sample_of

_MAX_WANDER = 0.08  # of the side: figures that stray further from the centre than this are told apart by their place
_MAX_INKED_BORDER = 0.75


class _Figures(NamedTuple):
    """Each array is (pictures, 2), down and across, in pixels."""

    sizes: np.ndarray
    centres: dict[str, np.ndarray]  # of the box around the figure, and of its mass


def _measure(pictures: np.ndarray) -> _Figures:
    """The pictures must each have some bright ink."""
    sizes, boxes, masses = [], [], []
    stacked = np.ascontiguousarray(pictures.transpose(1, 2, 0))  # NumPy is slow over short rows
    for other_axis in 1, 0:
        lit = stacked.max(axis=other_axis).T > 127
        start = lit.argmax(axis=1)
        stop = lit.shape[1] - lit[:, ::-1].argmax(axis=1)
        ink = stacked.sum(axis=other_axis, dtype=np.int32).T
        sizes.append(stop - start)
        boxes.append((start + stop) / 2)
        masses.append(ink @ np.arange(ink.shape[1]) / ink.sum(axis=1) + 0.5)
    return _Figures(np.transpose(sizes), {"box": np.transpose(boxes), "mass": np.transpose(masses)})


def _has_plain_ground(pictures: np.ndarray) -> bool:
    return bool(bright_borders(pictures).max() <= _MAX_INKED_BORDER)


def with_placement(reading: PictureReading, pictures: np.ndarray, place_matters: bool = False) -> PictureReading:
    """The reading, told how to frame a page so that its figure looks like those on these pictures."""
    size = np.array(pictures.shape[1:])
    sample = sample_of(pictures)
    whole_page = Framing(crop="none")
    if size.min() < MIN_PAGE_SIDE:
        return reading.model_copy(update={"page": whole_page})
    if not _has_plain_ground(sample):
        return reading.model_copy(update={"page": Framing(crop="none", ink="as_is")})
    found: dict[str, Any] = {"plain_ground": True, "page": whole_page}
    sample = sample[sample.max(axis=(1, 2)) > 127]
    if place_matters or not len(sample):
        return reading.model_copy(update=found)

    figures = _measure(sample)
    wander = {name: abs(centres / size - 0.5).max(axis=1).mean() for name, centres in figures.centres.items()}
    centre: Any = min(wander, key=wander.__getitem__)
    if wander[centre] <= _MAX_WANDER:
        span = reading.crop or size
        usual_centre = np.median(figures.centres[centre], axis=0)
        fill = np.median((figures.sizes / span).max(axis=1)).clip(0.01, 100).round(3)
        offset = ((usual_centre - size / 2) / span).clip(-100, 100).round(3)
        found["page"] = Framing(fill=fill, centre=centre, offset=offset.tolist())
        if reading.scale:  # generated figures are posed by the camera, so they may lie anywhere
            distances, sizes = _distances_and_sizes(figures, found["page"], size, reading.crop)
            found["placement"] = Placement(max_distance=distances.max().round(3), min_size=sizes.min().round(3))
    return reading.model_copy(update=found)


def _distances_and_sizes(
    figures: _Figures, page: Framing, size: np.ndarray, crop: int | None
) -> tuple[np.ndarray, np.ndarray]:
    usual_centre = size / 2 + np.multiply(page.offset, crop or size)
    distances = abs((figures.centres[page.centre] - usual_centre) / size).max(axis=1)
    return distances, (figures.sizes / size).max(axis=1)


def has_lesson_ground(reading: PictureReading, picture: np.ndarray) -> bool:
    """Whether a picture, with bright ink, has the plain border that the lesson's had, if they had one."""
    return not reading.plain_ground or _has_plain_ground(picture[None])


def is_placed_like_lesson(reading: PictureReading, picture: np.ndarray) -> bool:
    """Whether a figure lies about where the lesson's did, with room for the chance differences of an exam."""
    if not reading.placement or picture.max() <= 127:
        return True
    [distance], [size] = _distances_and_sizes(
        _measure(picture[None]), reading.page, np.array(picture.shape), reading.crop
    )
    return bool(distance <= 1.5 * reading.placement.max_distance + 0.06 and size >= 0.7 * reading.placement.min_size)
