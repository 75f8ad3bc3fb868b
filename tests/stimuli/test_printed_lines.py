"""A few straight printed lines beside a figure."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from tests.stimuli.test_large_figures import cut_out, seen, wrong_cells

LINES = {
    "two borders of a cell": [np.s_[:, 5:8], np.s_[-8:-5]],
    "four borders that cross": [np.s_[:, 20:23], np.s_[:, -23:-20], np.s_[15:18], np.s_[-18:-15]],
    "a line under the answer": [np.s_[-70:-68, 25:-25]],
    "a line through the figure": [np.s_[150:152]],
}


def page_of(cover, margin):
    return np.rint(250 - 220 * np.pad(cover, margin)).astype(np.uint8)


@pytest.mark.parametrize("degrees", [0, 2])
@pytest.mark.parametrize("name", LINES)
@pytest.mark.parametrize("text", ["2", "7"])
def test_printed_lines_are_left_out(tmp_path, text, name, degrees):
    cover = cut_out(text, 180)
    page = page_of(cover, [(80, 80), (110, 110)])
    lines = np.full_like(page, 255)
    for line in LINES[name]:
        lines[line] = 30
    lines = np.array(Image.fromarray(lines).rotate(degrees, Image.Resampling.BILINEAR, fillcolor=255))
    assert wrong_cells(tmp_path, np.minimum(page, lines), cover) <= 2


@pytest.mark.parametrize("margin", [6, 100])
def test_a_straight_stroke_of_the_figure_is_kept(tmp_path, margin):
    cover = np.zeros((300, 300))
    cover[:5] = cover[-5:] = 1
    cover[148:153, :200] = 1
    cover[:, :5] = 1
    light = seen(tmp_path, page_of(cover, margin))
    assert (light[:3].max(axis=0) > 127).sum() >= 16
    assert (light[:, :3].max(axis=1) > 127).sum() >= 16


def test_a_fine_figure_on_tilted_ruling_in_uneven_light_is_whole(tmp_path):
    def photograph(ruled):
        page = Image.new("L", (900, 1200), 238)
        pen = ImageDraw.Draw(page)
        for row in range(36, 1200, 36) if ruled else ():
            pen.line((0, row, 900, row + 8), 169, 2)
        corners = [(362, 525), (400, 480), (475, 475), (517, 530), (487, 600), (362, 725), (537, 725)]
        pen.line(corners, 38, 5, "curve")
        down, across = np.mgrid[-1:1:1200j, -1:1:900j]
        light = 0.85 + 0.1 * across - 0.1 * (across**2 + down**2)
        return (np.array(page.filter(ImageFilter.GaussianBlur(1))) * light).astype(np.uint8)

    assert np.count_nonzero(abs(seen(tmp_path, photograph(True)) - seen(tmp_path, photograph(False))) > 127) <= 2
