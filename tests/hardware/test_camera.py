import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from mark1.compute.resampling import fit, window
from mark1.hardware import lens
from mark1.hardware.camera import Pose, photograph
from mark1.stimuli import StimulusSet, make_deck

sides = st.integers(1, 12)


def noise(*shape):
    return np.random.default_rng(1).integers(0, 256, shape, dtype=np.uint8)


@settings(derandomize=True, deadline=None)
@given(sides, sides, sides, sides)
def test_fit_is_the_exact_mean_of_the_area_under_each_cell(height, width, rows, columns):
    picture = noise(height, width)
    pixel, cell = (2 * rows, 2 * height) if rows * width < columns * height else (2 * columns, 2 * width)
    enlarged = picture.repeat(pixel, 0).repeat(pixel, 1)
    border = [((cells * cell - side) // 2,) for cells, side in zip((rows, columns), enlarged.shape, strict=True)]
    totals = np.pad(enlarged, border).reshape(rows, cell, columns, cell).sum((1, 3))
    assert np.array_equal(fit(picture[None], rows, columns)[0], (totals + cell**2 // 2) // cell**2)


@pytest.mark.parametrize("size", [(28, 28), (21, 20), (9, 50), (64, 23), (8, 8)])
def test_many_pictures_are_fitted_as_each_is_alone(size):
    pictures = noise(2000, *size)
    alone = [fit(picture[None], 20, 20)[0] for picture in pictures[::-37]]
    assert np.array_equal(fit(pictures, 20, 20)[::-37], alone)


def test_working_in_pieces_changes_nothing(monkeypatch):
    spec = StimulusSet(letters="EX", count=90, rotation=10, blur=0.5, speckle=0.1)
    whole = make_deck(spec, (20, 20), 1, "").light
    monkeypatch.setattr("mark1.compute.resampling._PIECE", 3000)
    assert np.array_equal(make_deck(spec, (20, 20), 1, "").light, whole)


def test_fit_returns_pictures_of_the_right_size_themselves():
    pictures = noise(3, 20, 20)
    assert fit(pictures, 20, 20) is pictures


def test_a_white_photograph_stays_white():
    assert (fit(np.full((1, 3001, 3001), 255, np.uint8), 20, 20) == 255).all()


@pytest.mark.parametrize("x, y", [(0, 0), (3, -2), (-19, 5), (25, 0)])
def test_a_whole_shift_moves_by_whole_cells(x, y):
    card = noise(53, 53)
    expected = ndimage.shift(fit(card[None], 20, 20)[0], (y, x), order=0)
    assert np.array_equal(photograph(card, (20, 20), Pose(x, y)), expected)


def test_a_pose_brings_in_what_was_cropped_off():
    card = noise(28, 28)
    assert np.array_equal(photograph(card, (20, 20), Pose(1, -3), crop=20), card[7:27, 3:23])
    assert np.array_equal(photograph(card, (21, 21), crop=21), card[3:24, 3:24])


def test_a_quarter_turn_is_clockwise_and_exact():
    card = noise(20, 20)
    assert np.array_equal(photograph(card, (20, 20), Pose(rotation=90)), np.rot90(card, -1))


@pytest.mark.parametrize("pose", [Pose(0.5, -1.25), Pose(rotation=17), Pose(skew=26), Pose(2, 1, -40, 1.2, -13)])
def test_poses_agree_with_scipy(pose):
    card, turn = noise(28, 28), np.radians(pose.rotation)
    turned = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])  # on (y, x)
    back = np.linalg.inv(pose.scale * turned @ [[1, 0], [-np.tan(np.radians(pose.skew)), 1]])
    offset = 13.5 - back @ (9.5 + np.array([pose.y, pose.x]))
    expected = ndimage.affine_transform(card.astype(float), back, offset, (20, 20), order=1, mode="grid-constant")
    assert abs(photograph(card, (20, 20), pose, crop=20) - expected).max() < 1.5


@pytest.mark.parametrize("scale", [0.2, 0.5, 0.8])
def test_shrinking_keeps_the_light_in_proportion(scale):
    card = noise(40, 40)
    light = photograph(card, (20, 20), Pose(rotation=10, scale=scale))
    assert light.mean() == pytest.approx(card.mean() * scale**2, rel=0.02)


def test_a_window_is_a_part_of_the_picture():
    picture = noise(30, 40)
    assert np.array_equal(window(picture, (6, 8), (10, 20), 1), picture[7:13, 16:24])


@pytest.mark.parametrize("sd", [0.5, 1, 3])
def test_blur_agrees_with_scipy(sd):
    light = noise(3, 11, 20)
    expected = ndimage.gaussian_filter(light.astype(float), (0, sd, sd), mode="constant", truncate=3)
    lens.blur(light, sd)
    assert abs(light - expected).max() < 1


def test_speckle_turns_its_share_of_cells():
    before = noise(500, 20, 20)
    light = before.copy()
    lens.speckle(light, 0.1, key=5)
    turned = light != before
    assert turned.mean() == pytest.approx(0.1, abs=0.003)
    assert np.array_equal(light[turned], 255 - before[turned])
    assert turned.mean(0).max() < 0.2


@pytest.mark.parametrize("dtype", [bool, int, float])
@pytest.mark.parametrize("side", [7, 20, 40])
def test_a_card_of_any_type_gives_the_same_light(dtype, side):
    ink = noise(side, side) > 128
    expected = photograph(ink * np.uint8(255), (20, 20), Pose(x=1))
    assert np.array_equal(photograph(ink.astype(dtype), (20, 20), Pose(x=1)), expected)
