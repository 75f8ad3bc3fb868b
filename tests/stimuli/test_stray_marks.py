"""Marks on a page that are not part of its figure, and parts of a figure that could be taken for such marks."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from mark1.core.input_reading import Framing, PictureReading
from mark1.experiments.classifying import light_of_file
from mark1.stimuli.photos.blobs import figure_box

Line = tuple[int, ...]  # x and y of each point in turn

PAGE = (1200, 1600)
SEVEN = [(470, 610, 690, 590, 560, 930)]
STRAY_MARKS = {
    "footer": [(left, 1545, left + 10, 1575, left + 20, 1545) for left in range(760, 1160, 20)],
    "page number": [(580, 1500, 610, 1500, 580, 1545, 610, 1545)],
    "spiral binding": [(0, top, 70, top + 11, 0, top + 22) for top in range(30, 1570, 55)],
    "streak down": [(220, 0, 220, 1600)],
    "streak across": [(0, 1200, 1200, 1215)],
    "header and footer": [(100, 80, 700, 80), (500, 1520, 1100, 1520)],
}
WHOLE_FIGURES = {
    "three bars, tightly cropped": [(0, 5, 1200, 5), (200, 800, 1000, 800), (0, 1595, 1200, 1595)],
    "two bars, tightly cropped": [(0, 5, 1200, 5), (0, 1595, 1200, 1595)],
    "equals sign at the top": [(500, 170, 750, 170), (500, 290, 750, 290)],
    "two sevens at the side": [(20, 700, 150, 700, 100, 900), (250, 700, 380, 700, 330, 900)],
    "box around a figure": [(60, 60, 1140, 60, 1140, 1540, 60, 1540, 60, 60), *SEVEN],
}


def ink_of(lines: list[Line]) -> np.ndarray:
    page = Image.new("L", PAGE)
    for line in lines:
        ImageDraw.Draw(page).line(line, fill=255, width=6)
    return np.array(page)


def seen(folder: Path, ink: np.ndarray) -> np.ndarray:
    Image.fromarray(~ink).save(folder / "page.png")
    return light_of_file(folder / "page.png", PictureReading(page=Framing()), (20, 20))[0]


@pytest.mark.parametrize("mark", STRAY_MARKS)
def test_a_stray_mark_is_left_out(tmp_path, caplog, mark):
    assert np.array_equal(seen(tmp_path, ink_of(SEVEN + STRAY_MARKS[mark])), seen(tmp_path, ink_of(SEVEN)))
    assert not caplog.records


@pytest.mark.parametrize("figure", WHOLE_FIGURES)
def test_a_figure_keeps_its_parts_in_the_margin(figure):
    ink = ink_of(WHOLE_FIGURES[figure])
    assert ink[figure_box(ink)].sum() == ink.sum()


def test_a_scratch_does_not_displace_a_figure_in_the_margin():
    figure = [(20, 20, 160, 20, 80, 220)]
    assert figure_box(ink_of([*figure, (600, 800, 615, 815)])) == figure_box(ink_of(figure))


def test_a_warning_names_a_page_whose_ink_lies_far_apart(tmp_path, caplog):
    seen(tmp_path, ink_of([(250, 300, 400, 300, 320, 500), (700, 1250, 950, 1250)]))
    assert "page.png' lies in parts far apart" in caplog.text


def test_the_dots_of_a_die_get_no_warning(tmp_path, caplog):
    page = Image.new("L", (400, 400))
    for corner in 60, 290:
        ImageDraw.Draw(page).ellipse((corner, corner, corner + 50, corner + 50), 255)
    seen(tmp_path, np.array(page))
    assert not caplog.records
