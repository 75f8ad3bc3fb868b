"""Drawing, the textbook view, captions, and whether the screen tells the truth."""

import re
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pygame
import pytest
from console.rig import Rig, circle, cross

from mark1 import run
from mark1.console.control import teaching, wiring
from mark1.console.control.console_state import CLASS_NAMES
from mark1.console.model.narration import volts
from mark1.console.view import sprites
from mark1.console.view.panels import cords
from mark1.experiments.catalogue import catalogue
from mark1.experiments.steps import Test as Exam
from mark1.wording import percent


def arc(x, y, radius, first, last):
    return [(x + radius * np.cos(turn), y + radius * np.sin(turn)) for turn in np.radians(np.linspace(first, last, 14))]


def placed(figure, x, y, size):
    return [[(x + across * size, y + down * size) for across, down in stroke] for stroke in figure]


THREE = [arc(0, -0.25, 0.25, -150, 90) + arc(0, 0.25, 0.25, -90, 150)]
EIGHT = [arc(0, -0.25, 0.25, 90, 450) + arc(0, 0.25, 0.25, -90, 270)]
PLACES = (0.5, 0.5, 0.6), (0.5, 0.5, 0.25), (0.5, 0.5, 0.9), (0.2, 0.25, 0.35), (0.8, 0.75, 0.35)


def answer_to(rig, figure):
    rig.press("Clear")
    rig.draw(figure)
    return rig.console.snapshot.answer


def finished(*arguments, **options):
    rig = Rig(*arguments, **options)
    rig.console.player.pause()
    while rig.session.step:
        rig.session.hurry()
    rig.console.player.look()
    rig.frame()
    return rig


def test_after_digits_a_3_and_an_8_are_read_at_any_size_and_place():
    rig = finished("digits")
    for name, figure in ("3", THREE), ("8", EIGHT):
        assert [answer_to(rig, placed(figure, *place)) for place in PLACES] == [name] * len(PLACES)


def test_the_aid_is_said_to_be_ours_and_can_be_switched_off_and_moving_the_card_defeats_it():
    rig = Rig()
    rig.draw(circle(0.25, 0.25, 0.15))
    assert "1960 machine lacked" in rig.words
    centred = rig.console.snapshot.light
    assert centred[10:].any()
    rig.keys("shift+right", "shift+right")
    assert not rig.console.snapshot.light[:, :4].any() and centred[:, :4].any()
    rig.press("Centre")
    assert rig.console.snapshot.light.any() and not rig.console.snapshot.light[10:].any()
    assert not Rig("1958-press").console.centring


def test_eight_classes_get_a_lamp_each_on_512_dials_and_a_ninth_gets_a_larger_machine():
    rig, places = Rig(), {}
    for letter, name in zip("aceilotxz", CLASS_NAMES, strict=False):
        rig.keys(letter)
        rig.press("New class", name)
        if len(rig.session.pile) <= 8:
            assert rig.session.learner.values.shape == (512,)
            assert rig.session.learner.r_units == max(2, len(rig.session.pile))
            places.setdefault(name, rig.place(name))
            assert {each: rig.place(each) for each in places} == places
    assert rig.session.learner.values.shape == (9, 32000) and "only eight lamps" in rig.console.message
    rig.keys("t")
    assert rig.console.snapshot.answer == CLASS_NAMES[6]


EDITS = [
    {"turn": {"unit": 3, "volts": 9}},
    {"wire": {"unit": 3, "threshold": -5}},
    {"set": {"association.threshold": 4}},
    {"damage": {"part": "dead_cells", "share": 0.5}},
    {"damage": {"part": "units", "share": 1}},
    {"reset": {}},
    {"machine": "ideal"},
    {"show": "exam"},
    {"teach": {"stimuli": "exam", "label": "E"}},
    {"train": "lesson"},
    {"test": "exam"},
    {"wait": 50},
    {"load": "kept"},
    {"program": "kept"},
]


@pytest.mark.parametrize("edit", EDITS, ids=str)
def test_after_every_kind_of_step_each_score_on_the_screen_is_a_fresh_test(edit):
    rig = finished()
    rig.console.do(save="kept")
    rig.console.do(set={"potentiometers.decay": 0.05})
    for act in lambda: rig.console.do(**edit), rig.console.undo, rig.console.redo:
        act()
        rig.handler.draw(rig.surface)
        lesson, exam = (percent(Exam(stimuli=name).do(rig.session.run).accuracy, 0) for name in ("lesson", "exam"))
        scores = [words.text for words in rig.handler.scene.words if "%" in words.text]
        fresh = [text for text in scores if text.startswith(("lesson ", "test "))]
        assert fresh == [f"lesson now {lesson}", f"test now {exam}"] and lesson in scores
        assert all(text.endswith(f"or {exam}.") for text in scores if text.startswith("The test:"))


def luminance(colour):
    channels = np.array(colour[:3]) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ (
        0.2126,
        0.7152,
        0.0722,
    )


def assert_readable(rig):
    """Each word is compared with the ground that lay under it as it was drawn."""
    for theme in "dark", "light":
        rig.console.theme = theme
        rig.handler.draw(rig.surface)
        pixels = pygame.surfarray.array3d(rig.surface)
        for words in rig.handler.scene.words:
            assert not words.cut and rig.surface.get_rect().contains(words.rect), words.text
            under = pixels[words.rect.left : words.rect.right, words.rect.top : words.rect.bottom].reshape(-1, 3)
            colours, counts = np.unique(under[(under != words.colour).any(axis=1)], axis=0, return_counts=True)
            low, high = sorted(map(luminance, (colours[counts.argmax()], words.colour)))
            assert (high + 0.05) / (low + 0.05) >= 4.5, (theme, words.text)


@pytest.mark.parametrize("name", [entry.name for entry in catalogue("lesson")])
def test_each_lessons_captions_are_whole_readable_and_the_largest_words(name):
    rig = Rig(name, size=(1280, 720))
    rig.console.player.pause()
    while rig.session.step:
        caption = rig.session.step.caption
        rig.session.hurry()
        if caption:
            rig.console.player.look()
            rig.frame(draw=False)
            assert_readable(rig)
            sizes = {words.text: words.size for words in rig.handler.scene.words if " " in words.text}
            assert sizes[caption] == max(sizes.values())
            assert "{} of {}".format(*rig.session.caption_place) in sizes


def test_menus_and_own_figures_are_readable_in_both_themes():
    rig = Rig(size=(1280, 720))
    for key in "end", "ctrl+k", "ctrl+l", "ctrl+d", "ctrl+o", "ctrl+i", "ctrl+n", "?", "escape", "ctrl+w", "escape":
        rig.keys(key)
        rig.settle()
        assert_readable(rig)
    rig.draw(cross())
    rig.press("New class", "Cross")
    assert_readable(rig)


def test_a_caption_outlasts_a_resting_pointer_but_not_its_step():
    rig = finished()
    rig.point("MOTION", rig.within("rack"))
    rig.frame()
    assert "The motors are switched off" in rig.words and "A-unit" in rig.words
    rig.keys("space")
    rig.wait(1)
    assert "The motors are switched off" not in rig.words


def test_a_caption_enlarges_its_panel_until_the_next():
    rig = Rig("lesson-08-depth")
    assert rig.console.enlarged == "rack"
    rig.session.hurry()
    rig.session.hurry()
    rig.frame()
    assert rig.console.enlarged is None


def test_the_worked_mistake_adds_up():
    rig = Rig("letters", "worn")
    for _ in range(3):
        rig.keys("end")
        rig.settle()
    [sentence] = [words.text for words in rig.handler.scene.words if "from backlash" in words.text]
    *terms, total = (float(each.replace("−", "-")) for each in re.findall(r"([+−]?[\d.]+) V", sentence))
    assert len(terms) == 3 and sum(terms) == pytest.approx(total)


def test_the_textbook_view_shows_the_real_weights_and_the_set_being_tested():
    rig = Rig("lesson-01-half-plane")
    rig.session.hurry()
    rig.session.hurry()
    rig.console.player.pause()
    rig.console.player.look()
    rig.handler.draw(rig.surface)
    assert rig.session.shown_set() == "or" and "camera" not in rig.handler.scene.places
    first, second = rig.session.learner.values[0]
    assert f"w₁ = {volts(first, '')[1:]}" in rig.words and f"w₂ = {volts(second, '')[1:]}" in rig.words
    assert f"threshold {-rig.session.learner.biases[0]:.2f}" in rig.words


def test_lesson_3_fails_on_one_layer_before_each_cure():
    scores = {test.name: test.accuracy for test in run("lesson-03-xor").tests}
    assert list(scores)[:3] == ["one layer", "A-units", "hidden layer"]
    assert scores["one layer"] <= 0.75 and scores["A-units"] == scores["hidden layer"] == 1


def test_one_panel_is_exported_with_no_buttons(mark1):
    assert (
        mark1(
            "console", "lesson-01-half-plane", "--screenshot", "p.png", "--panel", "memory", "--theme", "light"
        ).status
        == 0
    )
    assert pygame.surfarray.array3d(pygame.image.load("p.png")).mean() > 200
    assert "did you mean 'memory'" in mark1("console", "--screenshot", "p.png", "--panel", "memori").err


def test_own_figures_have_their_own_about_and_curve():
    rig = finished()
    teaching.letter(rig.console, "O")
    teaching.add_class(rig.console, "ring")
    rig.keys("ctrl+i")
    assert "two letters" not in rig.words and rig.session.exam() is None


@pytest.mark.parametrize("fingers", [False, True])
def test_xor_is_wired_by_hand_trained_and_exported(fingers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rig = Rig("lesson-03-xor", fingers=fingers, size=(1280, 720))
    rig.press("Settings")
    while "Empty board" not in rig.words:
        rig.press("More")
    rig.press("Empty board")
    cells = [rig.within("cord cells", x) for x in (0.25, 0.75)]
    for tool, order in ("+ Excite", cells), ("− Inhibit", cells[::-1]):
        rig.press(tool)
        for unit, cell in enumerate(order):
            rig.drag(cell, rig.within("cords"), rig.within(f"cord unit {unit}", 0.05))
    assert rig.session.learner.plugboard.matrix(2)[:, :2].tolist() == [[1, -1], [-1, 1]]
    rig.press("+ Excite")
    rig.drag(cells[0], rig.within("cord unit 2", 0.05))
    rig.drag(cells[0], cells[1])
    assert rig.session.learner.plugboard.matrix(2)[:, 2].tolist() == [0, 1]
    rig.drag(cells[1], rig.within("cords", 0.5, 0.15))
    assert not rig.session.learner.plugboard.matrix(2)[:, 2].any()
    rig.press("A2 plus", "A3 plus", "Undo")
    assert rig.session.learner.pipeline.association.thresholds.tolist() == [1, 1, 2, 1, 1, 1]
    rig.drag(cells[0])
    assert rig.console.snapshot.active.tolist() == [True] + [False] * 5

    rig.press("Run")
    rig.settle()
    assert rig.session.run.tests[-1].accuracy == 1
    rig.press("Files", "Export as a scenario", "Files", "Save the wiring", "Files", "Save the machine")
    machine = rig.session.learner
    assert run(next(Path().glob("scenario-*.yaml"))).learner.fingerprint == machine.fingerprint
    saved = type(machine).load(next(Path().glob("machine-*.npz")))
    assert saved.own_thresholds == {2: 2} and np.array_equal(saved.plugboard.cells, machine.plugboard.cells)
    listed = type(machine)(
        machine.config, overrides={"plugboard": {"wiring": "list", "file": next(Path().glob("*.csv"))}}
    )
    assert np.array_equal(listed.plugboard.matrix(2), machine.plugboard.matrix(2))


def with_own_classes(**names):
    rig = Rig()
    for letter, name in names.items():
        teaching.letter(rig.console, letter)
        teaching.add_class(rig.console, name)
    rig.handler.draw(rig.surface)
    return rig


def test_the_caption_says_when_a_stored_card_gets_another_answer():
    rig = Rig()
    teaching.letter(rig.console, "O")
    for label, is_said in ("E", False), ("E", False), ("X", True):
        teaching.teach(rig.console, label)
        rig.settle()
        assert ("Your deck had this card as" in rig.words) == is_said
    assert rig.console.player.sentence == "Your deck had this card as E. It is now X."
    assert rig.session.classes == ["E", "X"]


def test_a_class_goes_when_its_last_card_gets_another_answer():
    rig = with_own_classes(O="ring", A="tent", X="kiss")
    rig.press("tent")
    rig.settle()
    assert rig.console.player.sentence == "Your deck had this card as kiss. It is now tent."
    assert rig.session.own_classes == ["ring", "tent"]
    assert rig.console.snapshot.answer == "tent"
    rig.console.undo()
    assert rig.session.own_classes == ["ring", "tent", "kiss"]


def test_a_class_goes_when_its_last_card_is_pruned():
    rig = with_own_classes(O="ring", A="tent", X="kiss")
    teaching.prune(rig.console, rig.session.pile[0])
    assert rig.session.own_classes == ["tent", "kiss"]
    assert rig.console.message == "ring has no card left, so that class is gone. Undo brings it back."
    assert rig.console.snapshot.answer == "kiss"
    while rig.session.pile:
        teaching.prune(rig.console, rig.session.pile[0])
    assert set(rig.session.own_classes) == {"kiss", "…"}


@pytest.mark.parametrize("is_drawn", [True, False])
def test_a_figure_out_of_the_frame_is_not_called_a_blank_card(is_drawn):
    rig = with_own_classes(O="ring", X="kiss")
    if is_drawn:
        rig.draw(circle(radius=0.1))
    teaching.nudge(rig.console, x=20)
    rig.handler.draw(rig.surface)
    assert "The figure is outside the frame." in rig.words and "I see nothing" in rig.words
    rig.press("Clear")
    assert "The card is blank." in rig.words and "I see nothing" not in rig.words


@pytest.mark.parametrize(
    ("part", "mark", "count"),
    [
        ("dead_cells", "broken", 400),
        ("stuck_cells", "stuck", 400),
        ("units", "broken", 6),
        ("dials", "stuck", 6),
        ("wires", "broken", 1),
    ],
)
def test_wiring_by_hand_marks_each_broken_part(part, mark, count):
    rig = Rig()
    wiring.empty_board(rig.console)
    wiring.plug(rig.console, 5, 0)
    rig.console.do(damage={"part": part, "share": 1})
    with patch.object(cords, "sprites", wraps=sprites, LAMP_STEPS=sprites.LAMP_STEPS) as drawn:
        rig.handler.draw(rig.surface)
    assert getattr(drawn, mark).call_count == count


@pytest.mark.parametrize(
    ("letters", "controls", "advice"),
    [
        (
            "EF",
            ["teach", "settings"],
            " To clear them, press Reset the dials under Settings. Then press Train on deck.",
        ),
        ("E", ["teach", "settings"], " To clear them, press Reset the dials under Settings."),
        ("EF", ["teach"], ""),
    ],
)
def test_pruning_says_that_the_dials_keep_what_the_card_taught(letters, controls, advice):
    console = Rig(exhibit={"controls": controls}).console
    console.session.hurry()
    for letter in letters:
        teaching.letter(console, letter)
        teaching.teach(console, "E")
    teaching.prune(console, console.session.pile[0])
    console.update(0.1)
    assert console.player.sentence == "The dials keep what that card taught them." + advice


def test_a_typed_name_can_be_confirmed_with_a_button():
    rig = Rig()
    rig.draw(circle())
    rig.press("New class")
    rig.post(pygame.TEXTINPUT, text="Wheel")
    rig.frame()
    rig.press("OK")
    assert [card.label for card in rig.session.pile] == ["Wheel"]
