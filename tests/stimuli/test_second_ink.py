"""Figures in two inks, and figures with an outline on a transparent ground."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from mark1.errors import InputError
from mark1.stimuli.photos.page import figure_on
from mark1.stimuli.photos.picture_file import read_picture
from mark1.stimuli.photos.second_ink import in_one_ink

DOWN, ACROSS = np.indices((240, 280))
RADIUS = np.hypot(DOWN - 120, ACROSS - 140)
RING = abs(RADIUS - 60) < 6
OUTLINED_RING = abs(RADIUS - 60) < 16
OTHER_MARKS = {
    "ruling": DOWN % 30 < 2,
    "highlighter": (abs(DOWN - 120) < 25) & (abs(ACROSS - 140) < 110),
    "halo": OUTLINED_RING,
    "drop shadow": np.roll(RING, (8, 8), axis=(0, 1)),
    "crossing stroke": (abs(DOWN - 120) < 6) & (abs(ACROSS - 140) < 110),
    "shadow": ACROSS > 150,
}


def redrawn(page: np.ndarray) -> np.ndarray | None:
    page = page.astype(np.uint8)
    return in_one_ink(page, figure_on(page, "auto", cropped=True))


@pytest.mark.parametrize("level", [120, 158, 194])
def test_the_paler_half_of_a_ring_becomes_full_ink(level):
    page = np.where(RING, np.where(DOWN < 120, 0, level), 255)
    assert np.array_equal(redrawn(page) < 8, RING)


@pytest.mark.parametrize("mark", OTHER_MARKS)
def test_other_pale_marks_are_not_darkened(mark):
    paper = np.where(OTHER_MARKS[mark], 180, 255)
    assert redrawn(np.where(RING, 0, paper)) is None


def test_a_blurred_mark_is_not_darkened():
    paper = 255 - ndimage.gaussian_filter(90.0 * RING, 4)
    assert redrawn(np.where(RING & (DOWN < 120), 0, paper)) is None


@pytest.mark.parametrize(("level", "half_width"), [(215, 6), (190, 10)])
def test_faint_or_wider_writing_from_the_back_is_not_darkened(level, half_width):
    paper = np.where((abs(RADIUS - 60) < half_width) & (DOWN >= 120), level, 255)
    assert redrawn(np.where(RING & (DOWN < 120), 0, paper)) is None


def read_transparent(path, is_white: np.ndarray, is_opaque: np.ndarray) -> np.ndarray:
    Image.fromarray(np.dstack([is_white, is_opaque]) * np.uint8(255)).save(path)
    return read_picture(path)


def test_a_white_outline_on_a_transparent_ground_disappears(tmp_path):
    assert np.array_equal(read_transparent(tmp_path / "ring.png", ~RING, OUTLINED_RING), ~RING * 255)


def test_a_white_figure_on_a_transparent_ground_is_laid_on_black(tmp_path):
    assert np.array_equal(read_transparent(tmp_path / "ring.png", RING, RING), RING * 255)


@pytest.mark.parametrize("name", ["AVIF", "PDF"])
def test_a_format_that_is_not_read_is_named(tmp_path, name):
    path = tmp_path / f"scan.{name.lower()}"
    path.write_bytes(b"%PDF-1.4")
    with pytest.raises(InputError, match=f"{name} files cannot be read; convert"):
        read_picture(path)
