"""Pictures that hold one large figure, which may be bold, blurred, noisy or cut tightly."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from mark1.core.input_reading import PictureReading
from mark1.stimuli import draw_text
from mark1.stimuli.photos.framing import light_of_cards, read_card
from mark1.stimuli.photos.large_figures import large_figure_in
from mark1.stimuli.photos.page import figure_on


def enlarged_ring(margin):
    """A black ring of 20 by 16 pixels, cropped to its ink and enlarged ten times."""
    down, across = np.indices((20, 16))
    radius = np.hypot((down - 9.5) / 10, (across - 7.5) / 8)
    darkness = ((0.24 - abs(radius - 0.78)) * 8).clip(0, 1)
    small = np.pad(np.rint(255 * (1 - darkness)).astype(np.uint8), margin, constant_values=255)
    return np.array(Image.fromarray(small).resize((small.shape[1] * 10, len(small) * 10), Image.Resampling.BICUBIC))


def cut_out(text, side):
    """The share of each pixel that ink covers, with no margin."""
    ink = draw_text(text, (side, side)) / 255
    return ink[ndimage.find_objects((ink > 0.3).view(np.uint8))[0]]


def photographed(cover, paper, ink, noise=4):
    light = np.linspace(1, 0.8, cover.shape[1])
    grain = np.random.default_rng(0).normal(0, noise, cover.shape)
    return (light * (paper + (ink - paper) * cover) + grain).clip(0, 255).astype(np.uint8)


def seen(folder, picture):
    Image.fromarray(picture).save(folder / "page.png")
    return light_of_cards(read_card(folder / "page.png", PictureReading(), (20, 20))[None])[0].astype(int)


def wrong_cells(folder, picture, cover):
    clean = np.rint(255 - 255 * np.pad(cover, 2 * len(cover))).astype(np.uint8)
    return np.count_nonzero(abs(seen(folder, picture) - seen(folder, clean)) > 127)


@pytest.mark.parametrize("margin", [0, 1])
@pytest.mark.parametrize("dark", [True, False])
def test_an_enlarged_figure_keeps_its_levels(margin, dark):
    page = enlarged_ring(margin)
    figure = figure_on(page if dark else ~page, "auto", cropped=False)
    assert figure.dark == dark
    assert abs(figure.ink.astype(int) - ~page).max() <= 8


@pytest.mark.parametrize("text", ["2", "4", "6", "K", "R"])
@pytest.mark.parametrize(("paper", "ink"), [(225, 90), (50, 220)])
@pytest.mark.parametrize(("side", "margin"), [(60, 0), (300, 0), (400, 40)])
def test_a_large_figure_in_grey_ink_is_shown_whole(tmp_path, text, paper, ink, side, margin):
    cover = cut_out(text, side)
    assert wrong_cells(tmp_path, photographed(np.pad(cover, margin), paper, ink), cover) <= 2


@pytest.mark.parametrize("shadow", [np.s_[:, 140:], np.s_[120:, 100:], np.s_[:, :65]])
def test_a_sharp_shadow_is_no_part_of_a_large_figure(shadow):
    page = np.full((200, 200), 255, np.uint8)
    page[40:160, 60:70] = 0
    assert large_figure_in(page, "auto")
    page[shadow] //= 2
    assert large_figure_in(page, "auto") is None


@pytest.mark.parametrize("level", [0, 255])
@pytest.mark.parametrize("bars", [[(400, 300), (0, 0)], [(0, 0), (8, 8)]])
@pytest.mark.parametrize(("paper", "ink"), [(210, 60), (60, 230)])
def test_a_photograph_between_blank_bars_is_read_without_them(tmp_path, level, bars, paper, ink):
    cover = cut_out("4", 120)
    screenshot = np.pad(photographed(np.pad(cover, 110), paper, ink), bars, constant_values=level)
    assert wrong_cells(tmp_path, screenshot, cover) <= 2


def test_a_mask_of_0_and_1_is_read_as_one_of_0_and_255(tmp_path):
    mask = (np.pad(cut_out("7", 80), 30) > 0.5).view(np.uint8)
    assert seen(tmp_path, mask).any()
    assert np.array_equal(seen(tmp_path, mask), seen(tmp_path, mask * np.uint8(255)))


def test_faint_ruling_is_not_thickened_with_a_fine_figure(tmp_path):
    ring = abs(np.hypot(*(np.indices((600, 600)) - 300)) - 70) < 2
    page = np.where(ring, 40, 230).astype(np.uint8)
    ruled = page.copy()
    ruled[::30] = np.minimum(page[::30], 180)
    assert np.count_nonzero(abs(seen(tmp_path, ruled) - seen(tmp_path, page)) > 100) <= 2


@pytest.mark.parametrize("text", ["7", "8"])
def test_a_light_figure_near_the_edge_of_a_black_panel_is_found(tmp_path, text):
    cover = cut_out(text, 300)
    panel = np.rint(255 * np.pad(cover, [(90, 8), (90, 90)])).astype(np.uint8)
    plot = np.pad(panel, [(50, 50), (130, 130)], constant_values=255)
    assert wrong_cells(tmp_path, plot, cover) <= 8


@pytest.mark.parametrize("side", [np.s_[30:-30, :9], np.s_[40:90, -9:]])
def test_a_sliver_of_the_next_character_is_left_out(tmp_path, side):
    cover = cut_out("5", 240)
    crop = np.pad(cover, 30)
    crop[side] = 1
    assert wrong_cells(tmp_path, photographed(crop, 240, 40), cover) <= 2
