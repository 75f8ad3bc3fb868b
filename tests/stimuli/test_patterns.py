"""Ruling and patterned desks are left out of the figure, and other wide pictures are left alone."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage
from sklearn.datasets import load_sample_image

from mark1.core.input_reading import Framing, PictureReading
from mark1.experiments.classifying import light_of_file
from mark1.stimuli import draw_text
from mark1.stimuli.photos.page import figure_on
from mark1.stimuli.photos.patterns import figure_among_patterns, looks_like_pattern

PAPER = 243
DOWN, ACROSS = np.indices((900, 700))
GRAIN = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=DOWN.shape), (2, 60))
LANDSCAPE = np.array(Image.fromarray(load_sample_image("china.jpg")).convert("L").resize((700, 900)))
DESKS = {
    "cloth": np.where((DOWN // 35 + ACROSS // 35) % 2, 90, 217),
    "oak": 114 + 25 * GRAIN / GRAIN.std(),
    "stripes": 128 + 50 * np.sin(DOWN / 5),
    "landscape": LANDSCAPE,
}


def page(ink: int = 25) -> np.ndarray:
    figure = np.pad(draw_text("3", (240, 240)), [(160,), (90,)]) / 255
    return np.rint(PAPER + (ink - PAPER) * figure).astype(np.uint8)


def ruling(level: int, squared: bool, degrees: int = 0) -> np.ndarray:
    down, across = np.indices(page().shape)
    slope = np.tan(np.radians(degrees))
    is_line = (down + slope * across) % 24 < 2
    if squared:
        is_line |= (across - slope * down) % 24 < 2
    return np.where(is_line, level, PAPER).astype(np.uint8)


def seen(folder: Path, picture: np.ndarray) -> np.ndarray:
    Image.fromarray(picture).save(folder / "page.jpg")
    return light_of_file(folder / "page.jpg", PictureReading(page=Framing()), (20, 20))[0].astype(int)


def wrong_cells(folder: Path, picture: np.ndarray) -> int:
    return int(np.count_nonzero(abs(seen(folder, picture) - seen(folder, page())) > 110))


@pytest.mark.parametrize(
    ("desk", "degrees"), [*((desk, 0) for desk in DESKS), ("cloth", 8), ("oak", 25), ("stripes", 45)]
)
def test_a_patterned_desk_is_left_out(
    tmp_path: Path, caplog: pytest.LogCaptureFixture, desk: str, degrees: int
) -> None:
    margins = [(170,), (140,)]
    outline = Image.fromarray(np.pad(np.ones(page().shape, bool), margins))
    is_sheet = np.array(outline.rotate(degrees))
    picture = np.where(is_sheet, np.pad(page(), margins, "edge"), DESKS[desk].clip(0, 255))
    assert wrong_cells(tmp_path, picture.astype(np.uint8)) <= 2
    assert not caplog.records


@pytest.mark.parametrize("degrees", [0, 7])
@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize(("ink", "line"), [(25, 155), (110, 184), (25, 25)])
def test_ruling_is_left_out(tmp_path: Path, ink: int, line: int, squared: bool, degrees: int) -> None:
    assert wrong_cells(tmp_path, np.minimum(page(ink), ruling(line, squared, degrees))) <= 2


def test_a_pen_as_thin_as_the_ruling_is_kept_if_it_is_darker(tmp_path: Path) -> None:
    drawing = Image.new("L", (420, 560), PAPER)
    ImageDraw.Draw(drawing).ellipse((130, 200, 290, 360), outline=25, width=2)
    ruled = np.minimum(np.array(drawing), ruling(155, squared=True))
    assert np.count_nonzero(abs(seen(tmp_path, ruled) - seen(tmp_path, np.array(drawing))) > 110) <= 8


def test_a_pattern_that_remains_is_named(tmp_path: Path, caplog: pytest.LogCaptureFixture) -> None:
    seen(tmp_path, ruling(25, squared=False))
    assert "page.jpg' is a pattern" in caplog.text


def boxed() -> np.ndarray:
    return np.pad(np.pad(np.full_like(page(), PAPER), 6, constant_values=25), 20, constant_values=PAPER)


def bird_in_the_sky() -> np.ndarray:
    scene = np.where(DOWN < 400, 220, DESKS["oak"].clip(0, 255)).astype(np.uint8)
    scene[200:220, 300:380] = 30
    return scene


WIDE_PICTURES = {
    "tight": ~draw_text("B", (400, 400), size=1),
    "light on dark": draw_text("B", (400, 400), size=1),
    "solid": np.pad(np.full((380, 380), 25, np.uint8), 10, constant_values=PAPER),
    "boxed": boxed(),
    "landscape": LANDSCAPE,
    "bird in the sky": bird_in_the_sky(),
}


@pytest.mark.parametrize("name", WIDE_PICTURES)
def test_other_wide_pictures_keep_their_first_reading(name: str) -> None:
    figure = figure_among_patterns(WIDE_PICTURES[name], "auto", cropped=True)
    assert np.array_equal(figure.ink, figure_on(WIDE_PICTURES[name], "auto", cropped=True).ink)


@pytest.mark.parametrize("name", ["tight", "light on dark", "solid", "boxed"])
def test_a_tightly_cropped_figure_is_no_pattern(name: str) -> None:
    assert not looks_like_pattern(figure_on(WIDE_PICTURES[name], "auto", cropped=True))
