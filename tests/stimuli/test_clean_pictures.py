"""Black figures on pure white, or the reverse, with soft edges."""

import numpy as np
import pytest
from PIL import Image

from mark1.stimuli.photos.clean_pictures import is_black_on_white
from mark1.stimuli.photos.page import figure_on


def enlarged_ring(margin: int) -> np.ndarray:
    """A black ring of 20 by 16 pixels, cropped to its ink and enlarged ten times."""
    down, across = np.indices((20, 16))
    radius = np.hypot((down - 9.5) / 10, (across - 7.5) / 8)
    darkness = ((0.24 - abs(radius - 0.78)) * 8).clip(0, 1)
    small = np.pad(np.rint(255 * (1 - darkness)).astype(np.uint8), margin, constant_values=255)
    return np.array(Image.fromarray(small).resize((small.shape[1] * 10, len(small) * 10), Image.Resampling.BICUBIC))


@pytest.mark.parametrize("margin", [0, 1])
@pytest.mark.parametrize("dark", [True, False])
def test_an_enlarged_figure_keeps_its_levels(margin, dark):
    page = enlarged_ring(margin)
    figure = figure_on(page if dark else ~page, "auto", cropped=False)
    assert figure.dark == dark
    assert np.array_equal(figure.ink, ~page)


def test_a_white_page_with_a_shadow_is_not_clean():
    page = np.full((200, 200), 255, np.uint8)
    page[50:150, 60:70] = 0
    assert is_black_on_white(page)
    page[:, 140:] = 170
    assert not is_black_on_white(page)
