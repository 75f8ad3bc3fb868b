"""Phone photographs with a box, a pen, a flickering lamp, ruling on a desk, or no contrast in grey."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from mark1.core.input_reading import Framing, PictureReading
from mark1.experiments.classifying import light_of_file
from mark1.stimuli.photos.page import figure_on
from mark1.stimuli.photos.patterns import figure_among_patterns
from mark1.stimuli.photos.picture_file import read_picture

Line = tuple[int, ...]  # x and y of each point in turn

SIZE = (900, 1200)
DOWN, ACROSS = np.indices(SIZE[::-1])
SEVEN = (370, 480, 525, 465, 430, 720)
SQUARE = (300, 430, 610, 430, 610, 760, 300, 760, 300, 430)


def drawn(*lines: Line, ink: str = "#223", paper: str = "#eee", width: int = 7) -> Image.Image:
    """A page whose lines waver as a hand's do."""
    page = Image.new("RGB", SIZE, paper)
    for line in lines:
        corners = np.reshape(line, (-1, 2))
        points = np.concatenate(np.linspace(corners[:-1], corners[1:], 20, axis=1))
        waver = 2 * np.sin(np.arange(len(points)) / 3)
        ImageDraw.Draw(page).line((points + waver[:, None]).ravel().tolist(), ink, width, joint="curve")
    return page


def photographed(folder: Path, page: Image.Image, lamp: np.ndarray | float = 1) -> Path:
    """A little turned, unevenly lit, grainy and compressed."""
    turned = page.rotate(3, Image.Resampling.BILINEAR, fillcolor=page.getpixel((0, 0)))
    light = lamp * (0.72 + ACROSS / 6000 + DOWN / 12000)
    levels = ndimage.gaussian_filter(np.array(turned) * light[..., None], (0.8, 0.8, 0))
    levels += np.random.default_rng(0).normal(0, 3, levels.shape)
    Image.fromarray(levels.clip(0, 255).astype(np.uint8)).save(folder / "page.jpg", quality=85)
    return folder / "page.jpg"


def seen(path: Path) -> np.ndarray:
    return light_of_file(path, PictureReading(page=Framing()), (20, 20))[0].astype(int)


def assert_shows_the_seven(path: Path) -> None:
    light = seen(path)
    plain = seen(photographed(path.parent, drawn(SEVEN)))
    assert np.count_nonzero(abs(light - plain) > 110) <= 4


def is_left_whole(path: Path) -> bool:
    picture = read_picture(path)
    return np.array_equal(figure_among_patterns(picture, "auto", True).ink, figure_on(picture, "auto", True).ink)


@pytest.mark.parametrize(
    ("box", "width"), [((300, 400, 600, 790), 3), ((310, 410, 585, 780), 1), ((80, 150, 820, 1050), 8)]
)
def test_a_printed_box_is_left_out(tmp_path, caplog, box, width):
    page = drawn(SEVEN)
    ImageDraw.Draw(page).rectangle(box, outline="black", width=width)
    assert_shows_the_seven(photographed(tmp_path, page))
    assert not caplog.records


@pytest.mark.parametrize("name", ["empty", "die", "window", "nested", "face"])
def test_a_figure_keeps_its_own_outline(tmp_path, caplog, name):
    page = drawn()
    pen = ImageDraw.Draw(page)
    outline = pen.ellipse if name == "face" else pen.rectangle
    outline((300, 430, 620, 750), outline="black", width=6)
    if name == "die":
        pen.ellipse((420, 550, 500, 630), "black")
    elif name == "window":
        pen.line((460, 430, 460, 750, 460, 590, 300, 590, 620, 590), "black", 6)
    elif name == "nested":
        pen.rectangle((380, 510, 540, 670), outline="black", width=6)
    elif name == "face":
        pen.arc((380, 530, 540, 690), 20, 160, "black", 6)
    path = photographed(tmp_path, page)
    seen(path)
    assert is_left_whole(path)
    assert not caplog.records


def test_a_box_drawn_by_hand_is_kept_and_named(tmp_path, caplog):
    path = photographed(tmp_path, drawn(SEVEN, SQUARE))
    seen(path)
    assert is_left_whole(path)
    assert "page.jpg' has a frame that may be drawn by hand" in caplog.text


@pytest.mark.parametrize(
    ("line", "colour", "width"),
    [
        ((680, 340, 720, 940), "navy", 36),
        ((220, 950, 680, 800), "black", 40),
        ((640, 340, 700, 940), "goldenrod", 32),
        ((950, 1050, 620, 760), "sienna", 90),
    ],
)
def test_a_pen_or_a_finger_is_left_out(tmp_path, caplog, line, colour, width):
    page = drawn(SEVEN)
    ImageDraw.Draw(page).line(line, colour, width)
    assert_shows_the_seven(photographed(tmp_path, page))
    assert not caplog.records


def test_a_stout_bar_is_kept_and_named(tmp_path, caplog):
    page = drawn((340, 770, 560, 770))
    ImageDraw.Draw(page).line((450, 380, 450, 710), "black", 52)
    path = photographed(tmp_path, page)
    seen(path)
    assert is_left_whole(path)
    assert "page.jpg' has a thick bar" in caplog.text


def test_a_bold_stroke_is_not_displaced_by_a_footer(tmp_path):
    page = drawn((500, 1130, 540, 1160, 580, 1130, 620, 1160, 700, 1130), width=4)
    ImageDraw.Draw(page).line((450, 300, 450, 800), "black", 40)
    assert is_left_whole(photographed(tmp_path, page))


@pytest.mark.parametrize(("place", "period", "depth"), [(DOWN, 45, 0.25), (DOWN, 130, 0.3), (ACROSS, 70, 0.12)])
def test_the_bands_of_a_flickering_lamp_are_evened_out(tmp_path, place, period, depth):
    lamp = 1 - depth * np.sin(np.pi * place / period) ** 2
    assert_shows_the_seven(photographed(tmp_path, drawn(SEVEN), lamp))
    assert not seen(photographed(tmp_path, drawn(), lamp)).any()


def test_squared_paper_on_a_checked_cloth_is_left_out(tmp_path):
    ruling = np.where((DOWN % 30 < 2) | (ACROSS % 30 < 2), 160, 255)
    sheet = np.minimum(drawn(SEVEN).convert("L"), ruling)
    cloth = np.where((DOWN // 45 + ACROSS // 45) % 2, 90, 217)
    is_sheet = (abs(DOWN - 600) < 400) & (abs(ACROSS - 450) < 300)
    page = Image.fromarray(np.where(is_sheet, sheet, cloth).astype(np.uint8)).convert("RGB")
    assert_shows_the_seven(photographed(tmp_path, page))


def test_red_on_an_equally_bright_green_is_found(tmp_path):
    assert_shows_the_seven(photographed(tmp_path, drawn(SEVEN, ink="#e62828", paper="#1e921e")))
    assert not seen(photographed(tmp_path, drawn(paper="#1e921e"))).any()
