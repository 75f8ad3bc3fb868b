import numpy as np
import pygame
import pytest
from console.rig import Rig, circle, cross, pester, unsuitable_files
from learners import ONE_OF_EACH_KIND
from PIL import Image

from mark1.console import language
from mark1.console.control import buttons_and_keys, tour
from mark1.console.control.console_state import Focus
from mark1.console.model.card import Card
from mark1.console.model.player import FLAT_OUT
from mark1.console.model.session import MAX_CHECKPOINTS
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan


@pytest.mark.parametrize("fingers", [False, True])
def test_a_newcomer_teaches_two_figures_and_it_tells_fresh_ones_apart(fingers):
    rig = Rig(fingers=fingers, exhibit={} if fingers else None)
    assert "Draw here" in rig.words
    rig.draw(circle())
    assert "press New class" in rig.words
    rig.press("New class", "Circle")
    rig.draw(cross())
    rig.press("New class", "Cross")
    rig.draw(circle(0.54, 0.47, 0.27))
    assert "The machine says Circle." in rig.words
    rig.press("Clear")
    rig.draw(cross(0.46, 0.53, 0.33))
    assert "The machine says Cross." in rig.words


def test_a_second_finger_spoils_no_stroke():
    alone, pestered = Rig(fingers=True), Rig(fingers=True)
    alone.draw(circle())
    first, *rest = pestered.on_card(circle()[0])
    pestered.point("DOWN", first)
    for at in rest:
        for what in "DOWN", "MOTION", "UP":
            pestered.point(what, pestered.on_card([(0.5, 0.5)])[0], finger=2)
        pestered.post(pygame.MOUSEBUTTONDOWN, pos=pestered.place("Clear"), button=1, touch=True)
        pestered.point("MOTION", at)
    pestered.frame()
    assert alone.console.snapshot.light.any()
    assert np.array_equal(alone.console.snapshot.light, pestered.console.snapshot.light)


def test_erasing_dragging_and_turning_the_card():
    rig = Rig()
    rig.press("Centre")
    rig.draw([[(0.5, 0.2), (0.5, 0.8)]])
    upright = rig.console.snapshot.light
    rig.press("Turn")
    rig.draw([[(0.9, 0.5), (0.5, 0.9)]])
    assert np.abs(rig.console.snapshot.light.astype(int) - upright.T).mean() < 2
    rig.keys("ctrl+z", "shift+right", "shift+right")
    assert np.abs(rig.console.snapshot.light.astype(int) - np.roll(upright, 2, axis=1)).mean() < 2
    rig.press("Erase")
    rig.draw([[(0.6, 0.1), (0.6, 0.9)]])
    assert not rig.console.snapshot.light.any()


def test_the_live_answer_is_the_machines_own_and_changes_nothing():
    rig = Rig()
    rig.session.hurry()
    before = rig.session.learner.fingerprint, rig.session.learner.time_s
    for letter in "EX":
        rig.keys(letter.lower())
        assert rig.console.snapshot.answer == letter
    assert before == (rig.session.learner.fingerprint, rig.session.learner.time_s)


def test_a_typed_name_may_have_accents_and_a_known_name_adds_no_class():
    rig = Rig()
    rig.keys("o", "ctrl+n", *"Öl x", "backspace", "return")
    assert [card.label for card in rig.session.pile] == ["Öl"]
    classes = rig.session.classes
    rig.keys("q", "ctrl+n", *"öL", "return")
    assert rig.session.classes == classes and len(rig.session.pile) == 2


@pytest.mark.parametrize("speed", [0, 20, 1000, FLAT_OUT])
def test_watching_at_any_speed_gives_the_bits_of_a_plain_run(speed):
    rig = Rig()
    for key in ".", ".", "down", "right", "down":
        rig.keys(key)
        rig.settle()
    rig.console.player.speed = speed
    rig.keys("space")
    rig.settle()
    plain = Run(load_plan("letters")).finish().learner
    assert (rig.session.learner.fingerprint, rig.session.learner.time_s) == (plain.fingerprint, plain.time_s)


def test_stepping_goes_through_the_phases_and_the_dials_turn_by_degrees():
    rig = Rig()
    rig.keys("space")
    phases, travel = [], []
    for _ in range(48):
        rig.keys(".")
        phases.append(rig.console.snapshot.phase)
        travel.append(sum(np.abs(bank.values).sum() for bank in rig.console.snapshot.banks))
    assert phases == sorted(phases) and set(phases) == {0, 1, 2, 3}
    assert travel == sorted(travel) and len(set(travel)) > 5


def test_no_verdict_is_told_of_a_card_that_has_gone():
    rig, seen = Rig("alphabet"), set()
    for _ in range(150):
        rig.frame(0.04, draw=False)
        snapshot = rig.console.snapshot
        words = (
            [f"Showing {snapshot.label}"]
            if snapshot.phase == 0
            else [f"is {snapshot.label}.", f"{snapshot.label}, which"]
        )
        assert any(each in rig.console.player.sentence for each in words)
        seen.add(snapshot.label)
    assert len(seen) > 3


def test_the_next_mistake_is_the_first_and_its_numbers_are_the_machines():
    rig = Rig()
    rig.keys("space")
    rig.session.advance(1)
    while rig.session.curve.cards < 150:
        rig.session.advance(150 - rig.session.curve.cards)
    errors = rig.session.curve.errors
    rig.press("Mistake")
    rig.settle()
    showing = rig.console.mistake
    assert rig.session.curve.errors == errors + 1
    for machine in showing.before, showing.after:
        assert f"{machine.values[showing.read.active].sum():+.2f} V".replace("-", "−") in rig.words
    assert f"It turns {showing.read.active.sum()} weights" in rig.words


def test_page_down_goes_through_the_captions_and_page_up_back():
    rig = Rig()
    first, second = (step.caption for step in rig.session.tape)
    rig.wait(1)
    rig.keys("page down")
    rig.settle()
    assert second in rig.words and "The test" in rig.words
    rig.keys("page up")
    rig.wait(0.5)
    assert first in rig.words and rig.session.curve.cards < 3


def test_pointing_at_a_unit_shows_its_wires_and_its_sum():
    rig = Rig()
    rig.keys("e")
    rig.point("MOTION", rig.within("rack"))
    rig.frame()
    machine, unit = rig.session.learner, rig.console.focus.number
    lit_wires = machine.retina(rig.console.snapshot.light[None]).ravel() * machine.plugboard.matrix(400)[:, unit]
    plus, minus = (lit_wires > 0).sum(), (lit_wires < 0).sum()
    assert f"Lit wires: {plus} (+) less {minus} (−), against a threshold of 2." in rig.words
    rig.console.hovered, rig.handler.stale = Focus("cell", 210), True
    rig.frame()
    wires = machine.plugboard.matrix(400)[210]
    assert f"excites (+) {(wires > 0).sum()} A-units and inhibits (−) {(wires < 0).sum()}." in rig.words


def test_undo_takes_back_each_destructive_action():
    rig = Rig()
    rig.wait(3)
    rig.keys("e", "alt+1")

    def state():
        machine = rig.session.learner
        faults = machine.devices.stuck, machine.plugboard.cells, machine.plugboard.broken, machine.photocells.dead
        arrays = [array.tobytes() for array in (*faults, rig.console.snapshot.light)]
        return machine.fingerprint, machine.config, rig.session.classes, len(rig.session.pile), arrays

    def on(panel, label):
        return lambda: (rig.drag(rig.within(panel, 0.5, 0.35)), rig.press(label))

    actions = [
        lambda: rig.press("Clear"),
        lambda: rig.drag(rig.within("rack"), rig.within("rack", 0.6), rig.within("rack", 0.7)),
        on("rack", "Stick dial"),
        on("rack", "Pull a wire"),
        on("monitor", "Kill photocell"),
        lambda: rig.press("Settings", "Rewire the plugboard", "Close"),
        lambda: rig.press("Settings", "Reset the dials", "Close"),
        lambda: rig.press("Settings", "textbook"),
        lambda: rig.press("Forced"),
        lambda: rig.press("New class", "Star"),
        lambda: (
            rig.press("Cards", "Prune"),
            rig.drag(next(s for s in rig.handler.scene.spots if s.tip.startswith("Take this")).rect.center),
            rig.press("Close"),
        ),
        lambda: rig.drag(rig.within("curve", 0.2)),
    ]
    rig.settle()
    for number, action in enumerate(actions):
        before = state()
        action()
        assert state() != before, number
        rig.press("Undo")
        assert state() == before, number


def test_checkpoints_and_the_curve_stay_bounded():
    rig = Rig()
    rig.keys("space")
    rig.session.do(train={"stimuli": "lesson", "presentations": 200_000})
    assert len(rig.session.checkpoints) == MAX_CHECKPOINTS and len(rig.session.curve.marks) <= 256
    assert np.diff([kept.curve.cards for kept in rig.session.checkpoints]).max() < 10_000


def test_the_tour_walks_a_wrong_card_through_and_changes_nothing():
    rig = Rig()
    rig.session.hurry()
    before = rig.session.learner.fingerprint
    rig.press("Tour")
    for stop in tour.STOPS:
        rig.settle()
        assert stop.title in rig.words and rig.console.player.showing.wrong
        rig.press("Next") if rig.console.tour % 2 else rig.keys("right")
    assert rig.console.tour is None and rig.session.learner.fingerprint == before


def test_every_control_has_a_tooltip_and_every_key_one_meaning():
    rig = Rig()
    for key in "escape", "ctrl+k", "ctrl+l", "ctrl+d", "ctrl+o":
        rig.keys(key)
        assert all(spot.control.tip for spot in rig.handler.scene.spots if spot.control)
    keys = [key for control in buttons_and_keys.KEYBOARD_CONTROLS for key in control.keys]
    assert len(keys) == len(set(keys))
    rig.keys("?")
    assert "Ctrl+Z | Undo" in rig.words


def test_a_dropped_picture_goes_under_the_camera(tmp_path):
    Image.fromarray(255 - Card.lettered("X", (20, 20)).ink).save(tmp_path / "my x.PNG")
    rig = Rig()
    rig.session.hurry()
    rig.drop(tmp_path / "my x.PNG")
    assert "The machine says X." in rig.words


def test_a_bad_dropped_file_is_named_and_changes_nothing(tmp_path):
    rig = Rig()
    rig.keys("e", "alt+1")
    rig.settle()
    before = rig.session.learner.fingerprint, rig.session.tape, rig.console.player.card, len(rig.console.undos)
    for path in unsuitable_files(tmp_path / "bad"):
        rig.drop(path)
        assert path.name in rig.console.message
        assert before == (
            rig.session.learner.fingerprint,
            rig.session.tape,
            rig.console.player.card,
            len(rig.console.undos),
        )


@pytest.mark.parametrize("scenario", ["letters", "lesson-03-xor", "lesson-09-memory"])
def test_random_events_cause_no_crash(scenario, tmp_path, monkeypatch):
    from mark1.console.control import menus

    offered = "letters", "shapes", "ideal", "textbook", "worn", "mlp", "mlp-1960", "elman", "hierarchy"
    quick = [entry for entry in menus.cached_catalogue() if entry.name in offered]
    monkeypatch.setattr(menus, "cached_catalogue", lambda kind: [entry for entry in quick if entry.kind == kind])
    rig = Rig(scenario, size=(700, 420))
    pester(rig, 600, 1, unsuitable_files(tmp_path / "bad"))
    assert rig.console.edits > 5 and not rig.handler.closed


@pytest.mark.parametrize("config", ONE_OF_EACH_KIND)
def test_random_events_neither_crash_nor_jam_any_learner_in_any_language(config, tmp_path, monkeypatch):
    from mark1.console.control import menus

    monkeypatch.setattr(menus, "cached_catalogue", lambda kind: [])  # so that it stays on this learner
    number = ONE_OF_EACH_KIND.index(config)
    codes = language.bundled_codes()
    language.use(language.load_language(codes[number % len(codes)]))
    rig = Rig(config=config, size=(700, 420))
    pester(rig, 250, number, unsuitable_files(tmp_path / "bad"))
    rig.resize((1024, 600))
    rig.wait(3)
    rig.keys("escape", "escape", "escape")
    rig.console.tool = "draw"
    before = rig.console.edits
    rig.press("Clear")
    assert rig.console.edits > before and not rig.handler.closed


@pytest.mark.parametrize("lesson", ["lesson-01-half-plane", "lesson-04-local-minima"])
def test_the_plane_is_coloured_by_what_the_machine_says_there(lesson):
    rig = Rig(lesson)
    rig.settle()
    said = set()
    for x, y in (0.2, 0.2), (0.8, 0.2), (0.8, 0.85):
        plane = next(spot.rect for spot in rig.handler.scene.spots if spot.tip.startswith("Press a point"))
        at = round(plane.x + x * plane.width), round(plane.y + y * plane.height)
        red, _, blue, _ = rig.surface.get_at(at)
        rig.drag(at)
        assert rig.console.snapshot.answer == ("1" if red > blue else "0")
        said.add(rig.console.snapshot.answer)
    assert said == {"0", "1"}


def test_a_sequence_is_shown_frame_by_frame_before_it_is_answered():
    rig = Rig("lesson-09-memory")
    frames = []
    while not rig.console.snapshot.answered or not frames:
        frames.append(rig.console.snapshot.frame)
        rig.frame(0.02, draw=False)
    assert list(dict.fromkeys(frames)) == list(range(len(rig.console.snapshot.picture)))


def test_watching_a_stream_tells_the_answers_that_the_machine_gave():
    rig = Rig("1990-sequential-xor")
    rig.session.advance(1)
    while rig.session.curve.cards < 60_000:
        rig.session.advance(10_000)
    rig.console.player.look()
    for _ in range(12):
        errors = rig.session.curve.errors
        rig.keys("right")
        rig.settle()
        assert rig.console.player.showing.wrong == rig.session.curve.errors - errors


def test_plans_are_watched_one_after_another():
    rig = Rig("1958-press")
    rig.host.plans = [load_plan("shapes")]
    assert "ran on an IBM 704" in rig.words
    rig.console.player.speed = FLAT_OUT
    rig.settle()
    assert rig.session.plan.name == "shapes" and not rig.session.step


def test_undo_brings_back_a_drawing_that_a_step_replaced():
    rig = Rig()
    rig.draw(circle())
    drawn = rig.console.player.card
    rig.press("Card")
    for _ in range(30):
        rig.console.update(0.1)
    assert rig.console.player.card is None
    rig.press("Undo")
    assert rig.console.player.card is drawn
