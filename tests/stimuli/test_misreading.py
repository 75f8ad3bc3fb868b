"""Awkward pages are read as a clean one is, or else a warning names them."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from mark1 import Machine
from mark1.core.input_reading import PictureReading
from mark1.experiments.classifying import classify, light_of_file
from mark1.stimuli import StimulusSet, draw_text, make_deck

DOWN, ACROSS = np.indices((600, 800))
DISC = np.hypot(DOWN - 300, ACROSS - 400) < 200
SQUARE = (abs(DOWN - 300) < 200) & (abs(ACROSS - 400) < 200)
DOTS = (DOWN % 150 > 120) & (ACROSS % 150 > 120) & (DOWN < 500) & (ACROSS < 500)
SCENE = np.random.default_rng(0).integers(70, 200, (30, 40)).repeat(20, axis=0).repeat(20, axis=1)


def written(text: str, paper: np.ndarray | int = 210, ink: int = 30) -> np.ndarray:
    return np.where(np.pad(draw_text(text, (240, 240)), [(180,), (280,)]) > 127, ink, paper)


def drawn(shape: np.ndarray) -> np.ndarray:
    return np.where(shape, 30, 210)


def saved(path: Path, picture: np.ndarray | Image.Image) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    image = Image.fromarray(picture.astype(np.uint8)) if isinstance(picture, np.ndarray) else picture
    image.save(path)
    return path


def trained(folder: Path, classes: dict[str, list[np.ndarray]], ink: str = "auto") -> Machine:
    for name, pictures in classes.items():
        for number, picture in enumerate(pictures):
            saved(folder / "lesson" / name / f"{number}.png", picture)
    machine = Machine()
    machine.train(make_deck(StimulusSet.model_validate({"folder": folder / "lesson", "ink": ink})))
    return machine


def with_hot_pixel() -> Image.Image:
    picture = (4 * written("3")).astype(np.uint16)
    picture[3, 3] = 65535
    return Image.fromarray(picture)


def framed(picture: np.ndarray, *levels: int) -> np.ndarray:
    """With a margin of each level in turn, from the inside outwards."""
    for level in levels:
        picture = np.pad(picture, 90, constant_values=level)
    return picture


DIM_PHOTO = written("3", 110 + ACROSS * 55 // 800)
DIAMOND = abs(DOWN - 300) + abs(ACROSS - 400) < 280
COFFEE_RING = abs(np.hypot(DOWN - 380, ACROSS - 640) - 80) < 4
AWKWARD = {
    "pasted photo": framed(DIM_PHOTO, 255),
    "pasted photo, nearly white": framed(written("3", 150 + ACROSS * 70 // 800), 255),
    "photo on a slide": framed(DIM_PHOTO, 60, 255),
    "letterbox and margin": framed(DIM_PHOTO, 255, 0),
    "margin and letterbox": framed(DIM_PHOTO, 0, 255),
    "dark note": written("3", np.where(SQUARE, 108, 250)),
    "dark note askew": written("3", np.where(DIAMOND, 108, 250)),
    "blackboard askew": written("3", np.where(DIAMOND, 50, 210), ink=235),
    "coffee ring": written("3", np.where(COFFEE_RING, 145, 210)),
    "dither": Image.fromarray(written("3", 170 + ACROSS // 16).astype(np.uint8)).convert("1"),
    "hot pixel": with_hot_pixel(),
    "checkerboard": written("3", np.where((DOWN // 16 + ACROSS // 16) % 2, 204, 255)),
    "blackboard": written("3", np.where((abs(DOWN - 300) < 240) & (abs(ACROSS - 400) < 330), 50, 210), ink=235),
}
DIGITS = {"3": [written("3")], "7": [written("7")]}


@pytest.mark.parametrize("kind", AWKWARD)
def test_an_awkward_page_is_read_as_a_clean_one(tmp_path: Path, kind: str) -> None:
    clean = light_of_file(saved(tmp_path / "clean.png", written("3")), PictureReading(), (20, 20))
    seen = light_of_file(saved(tmp_path / "page.png", AWKWARD[kind]), PictureReading(), (20, 20))
    assert abs(seen.astype(int) - clean).max() < 110


def test_a_shadow_on_a_filled_square_is_no_figure(tmp_path: Path) -> None:
    shadow = 1 - 0.4 * np.exp(-((np.hypot(DOWN - 300, ACROSS - 400) / 100) ** 4))
    [seen] = light_of_file(saved(tmp_path / "page.png", drawn(SQUARE) * shadow), PictureReading(), (20, 20))
    assert seen[2:18, 2:18].min() > 127


def test_a_grey_square_with_a_dot_stays_whole(tmp_path: Path) -> None:
    dot = np.hypot(DOWN - 300, ACROSS - 400) < 30
    picture = np.where(dot, 0, np.where(SQUARE, 70, 250))
    [seen] = light_of_file(saved(tmp_path / "page.png", picture), PictureReading(), (20, 20))
    assert seen[2:18, 2:18].min() > 127


@pytest.mark.parametrize("picture", [SCENE, written("7", np.where(DISC, 90, 250), ink=10)])
def test_a_class_that_loses_its_detail_is_named(
    tmp_path: Path, caplog: pytest.LogCaptureFixture, picture: np.ndarray
) -> None:
    trained(tmp_path, {"3": [written("3")] * 2, "lost": [picture] * 2})
    [warning] = caplog.messages
    assert "the class 'lost' show as solid patches or grey scenes" in warning


def test_a_dark_square_with_a_hole_is_no_blackboard(tmp_path: Path) -> None:
    hole = np.hypot(DOWN - 300, ACROSS - 400) < 50
    [seen] = light_of_file(saved(tmp_path / "page.png", drawn(SQUARE & ~hole)), PictureReading(), (20, 20))
    assert (seen[2, 2], seen[10, 10]) == (255, 0)


@pytest.mark.parametrize(
    ("picture", "appearance"),
    [(SCENE, "a grey scene"), (drawn(DISC), "a solid patch"), (drawn(DOTS), "scattered marks")],
)
def test_a_file_unlike_the_lesson_is_named(
    tmp_path: Path, caplog: pytest.LogCaptureFixture, picture: np.ndarray, appearance: str
) -> None:
    trained(tmp_path, DIGITS).save(tmp_path / "machine.npz")
    classify(tmp_path, saved(tmp_path / "good.png", written("8")), saved(tmp_path / "odd.png", picture))
    [warning] = caplog.messages
    assert f"odd.png' shows as {appearance}" in warning
    assert "good.png" not in warning


def test_many_odd_files_get_one_warning(tmp_path: Path, caplog: pytest.LogCaptureFixture) -> None:
    classify(trained(tmp_path, DIGITS), *[saved(tmp_path / "odd.png", drawn(DISC))] * 70)
    [warning] = caplog.messages
    assert warning.startswith("70 pictures")
    assert "and 65 more" in warning


def test_an_odd_file_in_a_lesson_is_named(tmp_path: Path, caplog: pytest.LogCaptureFixture) -> None:
    trained(tmp_path, DIGITS | {"3": [written("3")] * 3 + [SCENE]})
    [warning] = caplog.messages
    assert "3.png' shows as a grey scene" in warning


@pytest.mark.parametrize(("picture", "ink"), [(drawn(SQUARE), "auto"), (drawn(DOTS), "auto"), (SCENE, "as_is")])
def test_a_class_of_other_things_allows_them(
    tmp_path: Path, caplog: pytest.LogCaptureFixture, picture: np.ndarray, ink: str
) -> None:
    classify(trained(tmp_path, {"3": [written("3")] * 9, "other": [picture]}, ink), tmp_path / "lesson")
    assert not caplog.messages


def test_a_machine_with_no_record_warns_of_a_scene_but_not_a_shape(
    tmp_path: Path, caplog: pytest.LogCaptureFixture
) -> None:
    machine = trained(tmp_path, DIGITS)
    del machine.notes["figure_traits"]
    classify(machine, saved(tmp_path / "square.png", drawn(SQUARE)), saved(tmp_path / "scene.png", SCENE))
    [warning] = caplog.messages
    assert "scene.png" in warning
    assert "square.png" not in warning
