"""Thick, pale strokes under light that changes smoothly across the page."""

import numpy as np
import pytest

from mark1.stimuli.photos.lighting import evenly_lit
from mark1.stimuli.photos.page import figure_on

DOWN, ACROSS = np.indices((200, 220))
RADIUS = np.hypot(DOWN - 100, ACROSS - 110)
RING = (RADIUS > 25) & (RADIUS < 50)
LIGHTS = {
    "across": 1 - 0.25 * ACROSS / 220,
    "upwards": 0.7 + 0.3 * DOWN / 200,
    "diagonal": 1 - 0.35 * (DOWN + ACROSS) / 420,
    "vignette": 1 - 0.3 * (np.hypot(DOWN - 40, ACROSS - 30) / 250) ** 2,
}


def lit_ring(paper: int, ink: int, light: str) -> np.ndarray:
    return np.rint(np.where(RING, ink, paper) * LIGHTS[light]).astype(np.uint8)


@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize(("paper", "ink"), [(250, 222), (220, 185), (101, 87)])
def test_a_thick_pale_ring_is_found_whole(paper, ink, light):
    figure = figure_on(lit_ring(paper, ink, light), "auto", cropped=False)
    assert np.array_equal(figure.ink > 127, RING)


@pytest.mark.parametrize("light", LIGHTS)
def test_the_paper_comes_out_level(light):
    assert np.ptp(evenly_lit(lit_ring(250, 222, light))[~RING]) <= 2


def test_a_page_that_is_half_in_shadow_is_left_as_it_is():
    page = np.where(ACROSS < 110, 230, 110).astype(np.uint8)
    assert np.array_equal(evenly_lit(page), page)
