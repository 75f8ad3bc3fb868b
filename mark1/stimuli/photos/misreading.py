"""Warning of pictures whose retina is unlike the figures of a lesson, whatever made it so."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mark1.core.input_reading import PictureReading, log
from mark1.stimuli.photos.figure_traits import MIN_SIDE, traits_of, usual_traits
from mark1.wording import first_few


class _Limit(NamedTuple):
    allowance: float  # by which a trait may pass its usual value
    batch_allowance: float  # the same in a large batch, which holds rarer extremes of ordinary handwriting
    appearance: str


_LIMITS = {
    "grey": _Limit(0.25, 0.25, "a grey scene"),
    "solid": _Limit(0.4, 0.5, "a solid patch"),
    "parts": _Limit(3.5, 4.5, "scattered marks"),
    "small": _Limit(0.32, 0.52, "only small or faint marks"),
}
_MAX_LIT_EDGE = 0.3  # of the outermost cells; a scene lights two whole sides
_LARGE_BATCH = 200  # pictures
_MAX_NAMED = 5  # files in the warning
_ADVICE = "Crop closer to the figure, or photograph it on plain paper in even light."


def warn_of_misread(
    files: Sequence[str], light: np.ndarray, reading: PictureReading, usual: Mapping[str, float] | None
) -> None:
    """Give one warning for all the files whose light goes far beyond the `usual` traits. Blank ones are passed over."""
    if not can_judge(light, reading):
        return
    if usual and reading.page.crop != "figure":  # a figure that keeps its size may well be small
        usual = {name: value for name, value in usual.items() if name != "small"}
    faults = _faults(light, usual) if usual else _faults_for_any_lesson(light)
    if not faults:
        return
    named = first_few([f"{files[place]!r} shows as {faults[place]}" for place in sorted(faults)], _MAX_NAMED)
    if len(faults) == 1:
        log.warning("%s, unlike the figures of the lesson, so it may be misread. %s", named, _ADVICE)
        return
    count = f"{len(faults):,}"
    log.warning("%s pictures are unlike the figures of the lesson, and may be misread: %s. %s", count, named, _ADVICE)


def warn_of_misread_in_folder(
    files: Sequence[str], light: np.ndarray, reading: PictureReading, labels: np.ndarray
) -> None:
    """As `warn_of_misread`, with the folder's own pictures to say what is usual."""
    if can_judge(light, reading):
        warn_of_misread(files, light, reading, usual_traits(light, labels))


def _faults(light: np.ndarray, usual: Mapping[str, float]) -> dict[int, str]:
    """The place of each odd picture, and what it looks like."""
    traits = traits_of(light)
    has_ink = light.any(axis=(1, 2))
    faults: dict[int, str] = {}
    for name, limit in _LIMITS.items():
        allowance = limit.batch_allowance if len(light) >= _LARGE_BATCH else limit.allowance
        is_odd = has_ink & (traits[name] > usual.get(name, np.inf) + allowance)
        for place in np.flatnonzero(is_odd).tolist():
            faults.setdefault(place, limit.appearance)
    return faults


def _faults_for_any_lesson(light: np.ndarray) -> dict[int, str]:
    """A lesson with no recorded traits may have had dots or solid shapes, so those are let through."""
    faults = _faults(light, {"grey": 0, "solid": 0})
    return {place: appearance for place, appearance in faults.items() if not _is_solid_shape(light[place])}


def _is_solid_shape(light: np.ndarray) -> bool:
    """Whether the ink has no holes, and leaves room at the retina's edges as a framed figure does."""
    from scipy import ndimage

    is_ink = light > 127
    has_holes = (ndimage.binary_fill_holes(is_ink) & ~is_ink).any()
    edges = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    return bool(not has_holes and np.mean(edges > 0) < _MAX_LIT_EDGE)


def can_judge(light: np.ndarray, reading: PictureReading) -> bool:
    """Pictures that are shown as they are cannot be misread."""
    return reading.page.ink != "as_is" and light.ndim == 3 and len(light) > 0 and min(light.shape[1:]) >= MIN_SIDE
