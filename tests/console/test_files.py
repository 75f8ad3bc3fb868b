import json
from pathlib import Path

import numpy as np
import pytest
from console.rig import Rig, circle, cross
from PIL import Image
from typer.testing import CliRunner

from mark1 import Machine
from mark1.cli import app
from mark1.console.control import buttons_and_keys, files, teaching
from mark1.console.control.files import opened_machine
from mark1.console.control.wiring import change_threshold


def mixed_stretch(config=None):
    rig = Rig(config=config)
    rig.wait(9)
    rig.draw(circle())
    rig.press("E")
    rig.drag(rig.within("rack"), rig.within("rack", 0.6), rig.within("rack", 0.7))
    rig.press("Stick dial", "Close", "Run")
    rig.wait(2)
    rig.press("Noise")
    rig.wait(1)
    rig.drag(rig.within("monitor", 0.5, 0.3))
    rig.press("Kill photocell", "Close", "Settings", "Wires")
    rig.draw(cross())
    rig.keys("]", "ctrl+n", *"no", "return", "7", "ctrl+n", *"010", "return", "ctrl+k")
    rig.press("Rewire the plugboard", "Close", "Train on deck")
    rig.wait(1.5)
    rig.keys("space")
    return rig


def bits(rig):
    return rig.session.learner.fingerprint, rig.session.learner.time_s


def rerun(path):
    result = CliRunner().invoke(app, ["run", str(path), "--json"])
    assert result.exit_code == 0, result.exception
    told = json.loads(result.stdout)
    return told["fingerprint"], told["machine_time_s"]


@pytest.mark.parametrize("config", ["mark1", "ideal", "textbook"])
def test_an_exported_stretch_gives_the_same_bits_under_run(config, tmp_path):
    rig = mixed_stretch(config)
    assert {step.kind for step in rig.session.past} >= {"train", "teach", "turn", "damage", "set", "reset"}
    rig.keys("ctrl+e")
    assert rerun(*tmp_path.glob("*.yaml")) == bits(rig)
    assert next(tmp_path.glob("*.yaml")).read_text().startswith("title: Your own figures")


@pytest.mark.parametrize("along", [0.17, 0.6])
def test_rewinding_and_running_forward_again_gives_the_same_bits(along, tmp_path):
    rig = mixed_stretch()
    rig.keys("space")
    rig.settle()
    end = bits(rig)
    rig.drag(rig.within("curve", 0.95), rig.within("curve", along))
    assert bits(rig) != end
    rig.keys("ctrl+e")
    assert rerun(*tmp_path.glob("*.yaml")) == bits(rig)
    rig.keys("space")
    rig.settle()
    assert bits(rig) == end


def test_a_machine_is_saved_and_opened_with_its_deck_and_exports_without_its_file(tmp_path):
    first, second = mixed_stretch(), Rig()
    first.keys("ctrl+s", "ctrl+s")
    saved, again = sorted(tmp_path.glob("*.npz"))
    assert saved.read_bytes() == again.read_bytes()
    second.drop(saved)
    assert bits(second) == bits(first) and f"{first.session.learner.presentations:,} | cards shown" in second.words
    assert [(card.label, card.light.tobytes()) for card in second.session.pile] == [
        (card.label, card.light.tobytes()) for card in first.session.pile
    ]
    second.keys("ctrl+t")
    second.settle()
    saved.unlink()
    second.keys("ctrl+e")
    assert rerun(*tmp_path.glob("*.yaml")) == bits(second)


def name_letters(console, *pairs):
    for letter, name in pairs:
        teaching.letter(console, letter)
        teaching.add_class(console, name)


def answer_buttons(rig):
    return [control.label for control in buttons_and_keys.answers(rig.console)]


def test_a_reopened_machine_goes_on_with_its_own_figures_in_their_order(tmp_path):
    first, second = Rig(), Rig()
    name_letters(first.console, ("A", "tent"), ("O", "ring"), ("T", "pole"), ("A", "tent"))
    first.settle()
    first.keys("ctrl+s")
    second.drop(*tmp_path.glob("*.npz"))
    assert second.session.has_own_figures and answer_buttons(second) == ["tent", "ring", "pole"]
    assert second.console.centring
    for rig in first, second:
        rig.keys("q", "alt+2")
        rig.settle()
        assert "It has practised your 4 cards" in rig.console.player.sentence
    assert bits(second) == bits(first)
    name_letters(second.console, ("X", "kiss"))
    assert answer_buttons(second) == ["tent", "ring", "pole", "kiss"]


def test_a_scenarios_classes_do_not_become_ones_own_by_being_saved(tmp_path):
    rig = Rig()
    rig.keys("e", "alt+1", "x", "alt+2", "ctrl+s")
    session = opened_machine(*tmp_path.glob("*.npz"))
    assert len(session.pile) == 2 and not session.has_own_figures


def test_an_older_file_has_its_own_figures_in_the_order_of_its_deck():
    session = opened_machine(Path(__file__).parents[1] / "released/format-1/console.npz")
    assert session.own_classes == ["tent", "ring", "é"]


def test_a_saved_deck_that_does_not_fit_is_refused(tmp_path):
    machine = Machine(classes=list("ab"))
    machine.attachments["deck"], machine.notes["deck"] = np.zeros((2, 5, 5), np.uint8), ["a", "b"]
    machine.save(tmp_path / "odd.npz")
    rig = Rig()
    rig.drop(tmp_path / "odd.npz")
    assert "odd.npz: damaged: its deck" in rig.console.message and rig.session.plan.name == "letters"


def test_closing_keeps_unsaved_work_and_only_that(tmp_path):
    rig = Rig()
    rig.wait(2)
    assert rig.host.close() == "" and not (tmp_path / "state").exists()
    rig.keys("e", "alt+1")
    assert "unsaved work" in rig.host.close()
    (path,) = (tmp_path / "state").glob("*.npz")
    assert Machine.load(path).fingerprint == bits(rig)[0] and rerun(path.with_suffix(".yaml")) == bits(rig)
    other = Rig()
    other.press("Files", path.name)
    assert len(other.session.pile) == 1


def test_work_that_another_scenario_replaces_is_kept(tmp_path):
    rig = Rig()
    rig.keys("e", "alt+1")
    taught = bits(rig)[0]
    rig.press("Scenarios", "Square, circle and triangle")
    assert Machine.load(*(tmp_path / "state").glob("*.npz")).fingerprint == taught


def test_with_no_state_folder_work_is_kept_in_this_one(tmp_path):
    (tmp_path / "state").write_text("a file, where the folder should be")
    rig = Rig()
    rig.host.welcome()
    rig.keys("e", "alt+1", "ctrl+o")
    assert "Saved as" in rig.host.close()
    assert Machine.load(*tmp_path.glob("*.npz")).fingerprint == bits(rig)[0]


def test_only_the_latest_autosaves_stay(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_AUTOSAVES", 2)
    session = Rig().session
    paths = [files.autosave(session, f"unsaved-{name}") for name in "dcba"]
    assert [path.exists() for path in paths] == [False, False, True, True]


def test_the_tour_is_offered_only_at_the_first_start():
    first, second = Rig(), Rig()
    first.host.welcome()
    second.host.welcome()
    assert first.console.offer_tour and not second.console.offer_tour


def test_a_picture_is_taken_of_the_window_without_its_menu(tmp_path):
    rig = Rig()
    rig.press("Files", "Take a picture")
    picture = Image.open(*tmp_path.glob("*.png"))
    assert picture.size == rig.surface.size and min(picture.getpixel((400, 55))) > 200  # the white name strip


def test_the_deck_follows_a_change_of_retina_and_is_still_saved():
    smaller = {"base": "ideal", "photocells": {"rows": 10, "columns": 10}}
    rig = Rig({"stimuli": {"a": {"letters": "EX", "count": 4}}, "steps": [{"train": "a"}, {"machine": smaller}]})
    rig.keys("E", "alt+1")
    while rig.session.step:
        rig.session.hurry()
    rig.keys("ctrl+s")
    [card] = opened_machine(next(Path().glob("machine-*.npz"))).pile
    assert (card.label, card.light.shape, card.light.any()) == ("E", (10, 10), True)
    rig.session.rewind_before(0)
    assert rig.session.pile[0].light.shape == (20, 20)


def test_a_threshold_past_its_limit_is_refused_in_words():
    console = Rig().console
    console.do(wire={"unit": 0, "threshold": 16384})
    console.attempt(change_threshold, console, 0, 1)
    assert "16,384" in console.message and console.session.learner.own_thresholds == {0: 16384}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title: Hall\nidle_s: 90", "own.yaml sets up a kiosk. Start it with mark1 console --exhibit."),
        ("base: worn", "own.yaml is a config, not a scenario. Use it with mark1 console --config."),
    ],
)
def test_a_yaml_file_of_another_kind_is_named_as_what_it_is(text, message, tmp_path):
    (tmp_path / "own.yaml").write_text(text)
    rig = Rig()
    rig.drop(tmp_path / "own.yaml")
    assert rig.console.message == message
