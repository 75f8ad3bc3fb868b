"""A small or marginal dark mark must not hide a paler figure, and a faint mark must not replace a small dark one."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from mark1.core.input_reading import Framing, PictureReading
from mark1.experiments.classifying import light_of_file
from mark1.stimuli.photos.blobs import figure_box
from mark1.stimuli.readers.folders import folder

Stroke = tuple[tuple[int, ...], int, int]  # x and y of each point in turn, the grey level, and the width

PAPER = 240
SEVEN = (300, 350, 500, 340, 380, 650)
PENCIL_SEVEN: Stroke = (SEVEN, 180, 14)
DOT: Stroke = ((390, 500, 410, 500), 0, 20)
DARK_MARKS: dict[str, list[Stroke]] = {
    "staple": [((30, 80, 75, 35), 0, 5)],
    "holes": [((30, top, 60, top), 10, 30) for top in (350, 650)],
    "clip": [((150, 0, 150, 120, 180, 120, 180, 0), 20, 4)],
    "page number": [((720, 930, 740, 930, 728, 965), 0, 4)],
    "scanner's edge": [((8, 0, 8, 1000), 0, 18)],
    "thumb": [((690, 800, 800, 800), 70, 80)],
    "dust": [((left, top, left + 6, top), 0, 6) for left, top in ((200, 220), (620, 780), (640, 250))],
}
FAINT_MARKS: dict[str, list[Stroke]] = {
    "nothing": [],
    "writing on the back": [((200, 200, 600, 200, 550, 800), 220, 14)],
    "ruling": [((0, top, 800, top), 215, 2) for top in range(20, 1000, 40)],
}


def page_of(strokes: list[Stroke]) -> Image.Image:
    page = Image.new("L", (800, 1000), PAPER)
    for points, level, width in strokes:
        ImageDraw.Draw(page).line(points, fill=level, width=width)
    return page


def seen(place: Path, page: Image.Image) -> np.ndarray:
    page.save(place / "page.png")
    return light_of_file(place / "page.png", PictureReading(page=Framing()), (20, 20))[0].astype(int)


def assert_alike(place: Path, page: Image.Image, expected: Image.Image) -> None:
    assert np.corrcoef(seen(place, page).ravel(), seen(place, expected).ravel())[0, 1] > 0.95


@pytest.mark.parametrize("mark", DARK_MARKS)
def test_a_dark_mark_does_not_hide_a_pale_figure(tmp_path, caplog, mark):
    assert_alike(tmp_path, page_of([PENCIL_SEVEN, *DARK_MARKS[mark]]), page_of([PENCIL_SEVEN]))
    assert not caplog.records


def test_dust_on_a_pale_stroke_does_not_hide_it(tmp_path):
    assert_alike(tmp_path, page_of([PENCIL_SEVEN, ((400, 345, 406, 345), 0, 6)]), page_of([PENCIL_SEVEN]))


@pytest.mark.parametrize("mark", FAINT_MARKS)
def test_a_faint_mark_does_not_replace_a_lone_dot(tmp_path, mark):
    light = seen(tmp_path, page_of([*FAINT_MARKS[mark], DOT]))
    assert light[4:16, 4:16].min() > 200


def test_a_soft_shadow_does_not_replace_a_lone_dot(tmp_path):
    page = page_of([((200, 1000, 250, 300), 165, 70)]).filter(ImageFilter.GaussianBlur(15))
    ImageDraw.Draw(page).rectangle((490, 490, 510, 510), fill=0)
    assert seen(tmp_path, page)[4:16, 4:16].min() > 200


def test_a_warning_names_a_page_whose_margin_may_hold_the_figure(tmp_path, caplog):
    seen(tmp_path, page_of([PENCIL_SEVEN, ((20, 20, 110, 20, 50, 140), 0, 8)]))
    assert "has a dark mark in its margin" in caplog.text


def test_a_footer_is_left_out_beside_a_small_figure(tmp_path):
    small_seven: Stroke = ((380, 470, 420, 470, 395, 530), 30, 6)
    footer: Stroke = ((560, 970, 760, 970), 30, 4)
    assert_alike(tmp_path, page_of([small_seven, footer]), page_of([small_seven]))


def test_a_pale_figure_is_not_a_stain_beside_a_blot():
    ink = np.zeros((200, 200), np.uint8)
    ink[50:150, 60:63] = 100
    ink[90:110, 120:140] = 255
    assert figure_box(ink) == (slice(50, 150), slice(60, 140))


def test_a_bold_one_is_not_a_pen_beside_a_stain_in_the_margin(tmp_path):
    one: Stroke = ((380, 330, 420, 680), 60, 26)
    page = page_of([one])
    ImageDraw.Draw(page).ellipse((580, 50, 740, 210), outline=195, width=4)
    assert_alike(tmp_path, page, page_of([one]))


@pytest.mark.parametrize(("speck", "message"), [(PAPER, "are the same picture"), (239, "look the same on the retina")])
def test_only_copies_are_called_the_same_picture(tmp_path, caplog, speck, message):
    for name, level in ("a", PAPER), ("b", speck):
        page = page_of([PENCIL_SEVEN])
        page.putpixel((5, 5), level)
        (tmp_path / name).mkdir()
        page.save(tmp_path / name / "0.png")
    folder(tmp_path, (20, 20), None, "auto", None, None)
    assert message in caplog.text


def with_dots(page, centres, radius, level):
    for centre in centres:
        ImageDraw.Draw(page).circle(centre, radius, fill=level)
    return page


@pytest.mark.parametrize(("radius", "level"), [(1, 60), (2, 130), (3, 130), (3, 190)])
@pytest.mark.parametrize("angle", [0, 10])
def test_the_dots_of_dotted_paper_are_left_out(tmp_path, radius, level, angle):
    grid = [(x, y) for x in range(20, 800, 36) for y in range(20, 1000, 36)]
    plain = page_of([(SEVEN, 30, 5)])
    dotted = ImageChops.darker(plain, with_dots(page_of([]), grid, radius, level))
    assert_alike(tmp_path, *(each.rotate(angle, Image.BILINEAR, fillcolor=PAPER) for each in (dotted, plain)))


def test_a_figure_that_is_made_of_dots_stays(tmp_path):
    upright = [(x, y) for x in range(250, 330, 16) for y in range(300, 700, 16)]
    foot = [(x, y) for x in range(330, 600, 16) for y in range(620, 700, 16)]
    light = seen(tmp_path, with_dots(page_of([]), upright + foot, 4, 0))
    assert light[:10, :10].sum() > 1000 and not light[:10, 10:].any()
