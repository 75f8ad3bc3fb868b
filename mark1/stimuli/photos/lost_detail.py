"""Warning of whole classes that show as patches, though their pictures have detail that the retina loses."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mark1.core.input_reading import PictureReading, log
from mark1.stimuli.cards import by_class
from mark1.stimuli.photos.figure_traits import traits_of
from mark1.stimuli.photos.misreading import can_judge
from mark1.stimuli.photos.page import figure_on, pixel_size
from mark1.stimuli.photos.picture_file import in_8_bits, read_picture
from mark1.stimuli.photos.shadows import steps
from mark1.wording import first_few

_SAMPLE = 5  # pictures of each class
_MIN_PATCH = 0.25  # of the retina, in solid ink or in grey
_INK = 64  # of 255
_RIM = 3  # pixels at the soft edge of a patch
_EDGE = 32  # levels between neighbours
_MIN_EDGE_SHARE = 0.01  # of a patch; a speck or a small dot has fewer edges
_MAX_NAMED = 5  # classes in the warning
_ADVICE = "Crop closer to the figure. If the pictures are not figures on a ground, write `ink: as_is` in the lesson."


def warn_of_lost_detail(paths: Sequence[Path], light: np.ndarray, reading: PictureReading, labels: np.ndarray) -> None:
    """Give one warning for all the classes in which most pictures show as a solid patch or a scene, and hold more."""
    if not can_judge(light, reading):
        return
    names = []
    for members in by_class(labels):
        sample = members[:_SAMPLE]
        traits = traits_of(light[sample])
        patches = sample[np.maximum(traits["solid"], traits["grey"]) > _MIN_PATCH]
        lost = sum(_has_detail_in_ink(paths[place], reading.page.ink) for place in patches)
        if lost > len(sample) / 2:
            names.append(repr(str(labels[members[0]])))
    if not names:
        return
    named = first_few(names, _MAX_NAMED)
    noun = "class" if len(names) == 1 else "classes"
    log.warning("The pictures of the %s %s show as solid patches or grey scenes, not figures. %s", noun, named, _ADVICE)


def _has_detail_in_ink(path: Path, ink: str) -> bool:
    """Whether the picture is a scene, or has edges within what was taken for its ink. A filled shape has none."""
    from scipy import ndimage

    picture = read_picture(path)
    if picture.dtype != np.uint8:
        picture = in_8_bits(picture, float(picture.max()) or 1)
    figure = figure_on(picture, ink, cropped=True)
    if figure.place is None:
        return bool(figure.ink.any())
    pixel = pixel_size(figure)
    levels = ndimage.uniform_filter(picture[figure.place], max(pixel, 2))[::pixel, ::pixel]  # without the grain
    inside = ndimage.binary_erosion(figure.ink > _INK, iterations=_RIM)[: levels.shape[0], : levels.shape[1]]
    return bool(np.count_nonzero(steps(levels)[inside] > _EDGE) > _MIN_EDGE_SHARE * np.count_nonzero(inside))
