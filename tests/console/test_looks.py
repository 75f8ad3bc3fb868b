import io
from itertools import combinations

import pygame
import pytest
from console.rig import Rig
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from mark1.console import picture
from mark1.console.control.buttons_and_keys import PANELS
from mark1.console.view.lettering import fitted, lettering
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan

SIZES = (1024, 600), (1366, 768), (1920, 1080), (1080, 1920)


def assert_legible(rig):
    rig.handler.draw(rig.surface)
    words = rig.handler.scene.words
    assert [each.text for each in words if each.cut or not rig.surface.get_rect().contains(each.rect)] == []
    assert [(a.text, b.text) for a, b in combinations(words, 2) if a.rect.colliderect(b.rect)] == []


@pytest.mark.parametrize(
    ("scenario", "config"),
    [
        ("alphabet", "mark1"),
        ("shapes", "worn"),
        ("letters", "textbook"),
        ("alphabet", "large"),
        ("shapes", "mlp"),
        ("lesson-01-half-plane", None),
        ("lesson-09-memory", None),
    ],
)
def test_no_text_is_cut_or_overlaps(scenario, config):
    rig = Rig(scenario, config)
    rig.wait(2)
    for size in SIZES + ((3840, 2160),) * (config == "mark1"):
        rig.resize(size)
        assert_legible(rig)


@pytest.mark.parametrize("size", [SIZES[0], SIZES[3]])
def test_nor_in_any_menu_or_enlarged_panel(size):
    rig = Rig(size=size)
    for key in "end", "ctrl+k", "ctrl+l", "ctrl+d", "ctrl+o", "ctrl+n", "?", "escape":
        rig.keys(key)
        rig.settle()
        assert_legible(rig)
    for number, panel in enumerate(PANELS[:10], 1):
        rig.keys(f"f{number}")
        assert_legible(rig)
        assert rig.handler.scene.places[panel].width > size[0] / 2


@given(st.text(max_size=300), st.integers(30, 400), st.integers(12, 90), st.sampled_from(["sans", "engraved"]))
def test_any_text_keeps_within_its_box(text, width, height, face):
    lines, size = fitted(text, face, 20, width, height)
    if lines:
        assert pygame.Rect(0, 0, width, height).contains(lettering(lines, face, size, (9, 9, 9), 0).get_rect())


def test_the_picture_of_a_finished_run_shows_its_dials_and_changes_nothing():
    trained, stuck = (Run(load_plan("letters", overrides={"motors.speed_v_s": speed})).finish() for speed in (0.5, 0))
    before = trained.learner.fingerprint, trained.learner.time_s, len(trained.results)
    pictures = [Image.open(io.BytesIO(picture(run, (800, 450)))) for run in (trained, stuck)]
    assert before == (trained.learner.fingerprint, trained.learner.time_s, len(trained.results))
    rack = 410, 80, 620, 260
    assert pictures[0].size == (800, 450) and pictures[0].crop(rack).tobytes() != pictures[1].crop(rack).tobytes()


def test_paused_and_untouched_it_draws_nothing():
    rig = Rig()
    rig.keys("space")
    rig.wait(1)
    rig.frame(draw=False)
    assert not rig.handler.stale


def test_no_line_of_two_points_goes_to_the_pygame_call_that_reads_a_third(monkeypatch):
    lengths = []
    monkeypatch.setattr("pygame.draw.aalines", lambda surface, colour, closed, points: lengths.append(len(points)))
    Rig().wait(3)
    assert min(lengths) >= 3
