import subprocess
import sys
from pathlib import Path

import pygame
import pytest
from console.rig import Rig, circle

from mark1.console.control import precompile
from mark1.console.control.kiosk import Kiosk
from mark1.console.control.kiosk_settings import read_exhibit, set_up
from mark1.console.kiosk_exit import HOLD_S, KioskExit
from mark1.console.view.pen import FINGER
from mark1.errors import InputError
from mark1.experiments.scenario import load_plan
from mark1.settings.document import Document


def test_left_alone_it_warns_clears_the_visitor_and_plays(tmp_path):
    rig = Rig(exhibit={"idle_s": 8, "warning_s": 3}, fingers=True)
    rig.draw(circle())
    rig.press("New class", "Star")
    rig.wait(4)
    assert not rig.host.notice
    rig.wait(2)
    assert "Still there?" in rig.host.notice
    rig.drag(rig.within("story"))
    rig.wait(6)
    assert rig.session.pile
    rig.wait(3)
    console = rig.console
    assert not (console.session.pile or console.undos or console.player.card) and console.session.classes == ["E", "X"]
    assert console.player.running and not list(tmp_path.iterdir())


def test_the_playlist_goes_round_and_comes_from_beside_the_exhibit(tmp_path):
    (tmp_path / "hall").mkdir()
    for name in "ab":
        (tmp_path / "hall" / f"{name}.yaml").write_text("stimuli: {s: {letters: EX}}\nsteps: [train: s]")
    (tmp_path / "hall" / "exhibit.yaml").write_text("playlist: [a.yaml, b.yaml]\nControls: [Draw]")
    kiosk, played = Kiosk(read_exhibit(tmp_path / "hall" / "exhibit.yaml")), []
    for _ in range(200):
        kiosk.update(0.1)
        if played[-1:] != [kiosk.console.session.plan.name]:
            played.append(kiosk.console.session.plan.name)
    assert played[:3] == ["a", "b", "a"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("idle_s: 60\nplaylist: [leters]", r"exhibit.yaml:2: playlist.0: .*did you mean 'letters'"),
        ("controls: [draw, files]", r"exhibit.yaml:1: controls.1: .*'files'"),
        ("idle: 60", r"did you mean 'idle_s'"),
    ],
)
def test_a_mistake_in_an_exhibit_is_named(tmp_path, text, message):
    (tmp_path / "exhibit.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_exhibit(tmp_path / "exhibit.yaml")


def test_only_permitted_controls_answer_and_files_never(tmp_path):
    (tmp_path / "other.yaml").write_text("stimuli: {s: {letters: AB}}\nsteps: [train: s]")
    rig = Rig(exhibit={"controls": ["draw", "inspect"]}, fingers=True)
    assert {spot.control.group for spot in rig.handler.scene.spots if spot.control} == {"", "draw"}
    rig.keys("ctrl+s", "ctrl+q", "ctrl+r", "escape")
    rig.drop(tmp_path / "other.yaml")
    rig.drag(rig.within("rack"), rig.within("rack", 0.8))
    assert "A-unit" in rig.words and "Stick dial" not in rig.words
    assert not (rig.session.by_hand or rig.handler.closed) and rig.session.plan.name == "letters"
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920)])
def test_buttons_are_finger_sized(size):
    rig = Rig(exhibit={}, size=size, fingers=True)
    for label in "Clear", "Settings", "Close", "Scenarios", "Close", "Cards":
        rig.press(label)
        assert min(min(spot.rect.size) for spot in rig.handler.scene.spots if spot.control) >= FINGER - 1


def test_staff_leave_by_a_held_corner_or_the_chord():
    def opens(now_s, *events):
        return kiosk_exit.opens([pygame.Event(kind, more) for kind, more in events], (1920, 1080), now_s)

    kiosk_exit, corner, middle = (
        KioskExit(),
        {"finger_id": 1, "x": 0.01, "y": 0.01},
        {"finger_id": 1, "x": 0.5, "y": 0.5},
    )
    assert not opens(0, (pygame.FINGERDOWN, corner), (pygame.FINGERUP, corner)) and not opens(10)
    assert not opens(10, (pygame.FINGERDOWN, corner), (pygame.FINGERMOTION, middle)) and not opens(20)
    assert not opens(20, (pygame.FINGERDOWN, middle), (pygame.FINGERMOTION, corner)) and not opens(30)
    other_corner = pygame.FINGERDOWN, {"finger_id": 2, "x": 0.99, "y": 0.01}
    assert not opens(30, (pygame.FINGERDOWN, corner)) and not opens(99, other_corner)
    assert not opens(100, (pygame.FINGERUP, corner)) and not opens(110, other_corner)
    assert not opens(120, (pygame.FINGERDOWN, corner)) and not opens(120 + HOLD_S, (pygame.FINGERUP, corner))
    assert opens(121 + HOLD_S, other_corner)
    russian = {"key": ord("й"), "scancode": pygame.KSCAN_Q, "mod": pygame.KMOD_LCTRL | pygame.KMOD_LALT}
    assert opens(200, (pygame.KEYDOWN, russian))
    kiosk_exit = KioskExit()
    assert not opens(0, (pygame.KEYDOWN, {"key": pygame.K_q, "mod": pygame.KMOD_LCTRL}))
    assert opens(0, (pygame.KEYDOWN, {"key": pygame.K_q, "mod": pygame.KMOD_LCTRL | pygame.KMOD_LALT}))


def test_a_visitor_is_offered_only_mark_i_configs_and_they_drop_the_old_captions():
    rig = Rig(exhibit={}, fingers=True)
    rig.press("Settings")
    assert "textbook" in rig.words and "lstm" not in rig.words
    rig.press("textbook")
    rig.wait(1)
    assert "another machine" in rig.words and "motors of the active A-units" not in rig.words


def test_a_rehearsal_covers_what_visitors_can_reach():
    plans = [load_plan("1958-press")]
    assert [
        plan.name
        for plan in precompile.reachable(Kiosk(set_up(Document({"controls": ["draw"], "playlist": ["1958-press"]}))))
    ] == ["1958-press", "letters"]
    everything = precompile.reachable(Kiosk(set_up(Document({}))))
    assert {"recurrent", "mark1"} <= {plan.config.learner for plan in everything}
    assert any(getattr(plan.config, "units", 0) > 16_000 for plan in everything)
    precompile.rehearse(*plans)


def test_a_finger_that_is_never_lifted_does_not_lock_the_exhibit():
    rig = Rig(exhibit={"idle_s": 5}, fingers=True)
    rig.point("DOWN", rig.within("story"), finger=3)
    rig.wait(2)
    rig.draw(circle())
    assert rig.console.player.card


def test_an_error_is_logged_and_resets_the_exhibit(caplog):
    rig = Rig(exhibit={}, fingers=True)
    rig.draw(circle())
    rig.console.player.start(1 / 0 for _ in "x")
    rig.wait(0.3)
    assert "ZeroDivisionError" in caplog.text and rig.console.player.running and not rig.console.player.card
    rig.post(pygame.QUIT)
    rig.frame()
    assert rig.handler.closed


_VISIT = """
import logging, sys
from console.rig import Rig, circle, cross, pester, visit
from mark1.console.control import precompile
from mark1.experiments.scenario import load_plan
from mark1.compute.kernel_cache import KernelCache as Cache

wanted = []
load = Cache.load_overload
Cache.load_overload = lambda self, *given: wanted.append(self) or load(self, *given)
precompile.rehearse(load_plan("letters"))
rehearsed = len(wanted)
rig = Rig(exhibit={"controls": ["draw", "teach", "run", "inspect", "turn", "damage"]}, fingers=True, visitor=True)
rig.wait(3)
for _ in visit(rig):
    pass
rig.host.open_console()
rig.wait(3)
for figure, name in (circle(), "Circle"), (cross(), "Cross"):
    rig.draw(figure)
    rig.press("New class", name)
pester(rig, 300, 1, ["nothing.png"])
print(rehearsed, len(wanted) - rehearsed)
print([vars(cache) for cache in wanted[rehearsed:]], file=sys.stderr)
"""


def test_after_a_rehearsal_a_visitor_needs_no_other_kernel():
    tests = Path(__file__).parents[1]
    done = subprocess.run([sys.executable, "-c", _VISIT], cwd=tests, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rehearsed, later = map(int, done.stdout.split()[-2:])
    assert rehearsed > 5 and later == 0, done.stderr
