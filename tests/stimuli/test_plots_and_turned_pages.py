"""A figure is read alike from its own file, from a plot of it, and from a page that has been turned."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from scipy import ndimage

from mark1.core.input_reading import PictureReading
from mark1.experiments.classifying import light_of_file
from mark1.stimuli import draw_text


def retina_of(picture, path):
    picture.savefig(path) if isinstance(picture, Figure) else picture.save(path)
    return light_of_file(path, PictureReading(), (20, 20))[0] > 127


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


@pytest.mark.parametrize("interpolation", ["nearest", "bicubic"])
@pytest.mark.parametrize("text, boldness", [("2", 1), ("3", 3), ("5", 3), ("6", 3)])
def test_a_plot_of_a_light_figure_is_read_as_the_figure(tmp_path, text, boldness, interpolation):
    digit = ndimage.grey_dilation(np.pad(draw_text(text, (20, 20)), 4), boldness)
    plot = Figure()
    plot.subplots().imshow(digit, cmap="gray", interpolation=interpolation)
    assert overlap(retina_of(plot, tmp_path / "plot.png"), retina_of(Image.fromarray(digit), tmp_path / "a.png")) > 0.6


@pytest.mark.parametrize("degrees", [-40, -33, 15, 30, 36])
def test_the_black_corners_of_a_turned_page_are_left_out(tmp_path, degrees):
    ink = np.pad(draw_text("3", (90, 90)), [(115,), (165,)])
    page = Image.fromarray((235 - 0.8 * ink).astype(np.uint8))
    cornered = retina_of(page.rotate(degrees, Image.Resampling.BICUBIC), tmp_path / "black.png")
    plain = retina_of(page.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=235), tmp_path / "plain.png")
    assert overlap(cornered, plain) > 0.7
