import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pygame
import pytest
from console.rig import Rig, circle, cross
from PIL import Image, ImageGrab
from typer.testing import CliRunner

from mark1 import Machine
from mark1.cli import app
from mark1.console import po_file, screenshots
from mark1.console.language import LOCALES, window_entries
from mark1.errors import InputError

MARK1 = sys.executable, "-m", "mark1"


def environment(tmp_path, **more):
    kept = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and not key.startswith("SDL_")}
    return kept | {"XDG_STATE_HOME": str(tmp_path), **more}


def invoke(*arguments):
    return CliRunner().invoke(app, ["console", *arguments], catch_exceptions=False)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_with_no_display_it_runs_in_the_terminal_and_says_so(tmp_path):
    bare = subprocess.run(
        MARK1, env=environment(tmp_path, XDG_RUNTIME_DIR=str(tmp_path)), capture_output=True, text=True
    )
    assert bare.returncode == 0 and "no display" in bare.stderr and "Passed." in bare.stdout


def test_a_screenshot_and_a_recording_need_no_display(tmp_path):
    short = "--set", "steps.0.train.presentations=2", "--set", "steps.0.caption=a", "--set", "steps.1.caption=b"
    invoke("--screenshot", "a.png", "--record", "new/a.gif", "--size", "480X320", *short)
    assert Image.open("a.png").size == Image.open("new/a.gif").size == (480, 320)
    assert Image.open("new/a.gif").n_frames > 5
    Machine().save("blank.npz")
    invoke("blank.npz", "--screenshot", "b.png", "--size", "480x320")
    assert Image.open("b.png").size == (480, 320) and not (tmp_path / "state").exists()


@pytest.mark.parametrize(("option", "name"), [("--screenshot", "a.png"), ("--record", "a.gif")])
def test_a_picture_replaces_only_a_picture_of_the_console(mark1, option, name):
    command = "console", "--set", "steps=[{test: exam}]", "--size", "480x320", option, name
    assert [mark1(*command).status for _ in range(2)] == [0, 0]
    Image.new("RGB", (9, 9)).save(name)
    assert "not a picture of the console" in mark1(*command).err
    assert Image.open(name).size == (9, 9)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--size", "big"), "like 1280x720"),
        (("--size", "99999x400"), "from 320 to 8192"),
        (("--screenshot", "notes.yaml"), "should end in .png"),
        (("leters", "--screenshot", "a.png"), "did you mean 'letters'"),
        (("m.npz", "--seed", "2"), "keeps its own settings"),
    ],
)
def test_bad_options_are_named(arguments, message, tmp_path):
    with pytest.raises(InputError, match=message):
        invoke(*arguments)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = "Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1024x600x24"
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def test_a_newcomer_in_a_real_window(display, tmp_path):
    """A console with no window is worked alongside, to tell where the buttons are and what should be seen."""
    twin, env = Rig(), environment(tmp_path, DISPLAY=display)

    def drag(*points):
        moves = [["mousemove", str(round(x)), str(round(y))] for x, y in points]
        words = [*moves[0], "mousedown", "1", *(word for move in moves[1:] for word in move), "mouseup", "1"]
        subprocess.run(["xdotool", *words], env=env, check=True)
        twin.drag(*np.rint(points).tolist())

    def wait_to_see(panel):
        rect, deadline = twin.handler.scene.places[panel], time.monotonic() + 120
        wanted = np.array(Image.frombytes("RGB", rect.size, pygame.image.tobytes(twin.surface.subsurface(rect), "RGB")))
        while (
            np.abs(np.array(ImageGrab.grab((*rect.topleft, *rect.bottomright), xdisplay=display), int) - wanted).max()
            > 8
        ):
            assert window.poll() is None and time.monotonic() < deadline, f"the {panel} panel never looked as it should"
            time.sleep(0.05)

    with subprocess.Popen(
        [*MARK1, "console", "--size", "1024x600"], env=env, stderr=subprocess.PIPE, text=True
    ) as window:
        try:
            wait_to_see("teach")
            for figure, name in (circle(), "Circle"), (cross(), "Cross"):
                for stroke in figure:
                    drag(*twin.on_card(stroke))
                for label in "New class", name:
                    drag(twin.place(label))
                    wait_to_see("teach")
            for figure, name in (circle(0.54, 0.47, 0.27), "Circle"), (cross(0.46, 0.53, 0.33), "Cross"):
                for stroke in figure:
                    drag(*twin.on_card(stroke))
                assert f"The machine says {name}." in twin.words
                wait_to_see("story")
                drag(twin.place("Clear"))
                wait_to_see("story")
        finally:
            window.terminate()
        assert "unsaved work" in window.communicate(timeout=60)[1]
    assert Machine.load(*tmp_path.glob("mark1/*.npz")).classes == ["Circle", "Cross"]


def test_an_exhibit_file_in_the_place_of_a_scenario_is_recognised(tmp_path):
    (tmp_path / "hall.yaml").write_text("title: Hall\nplaylist: [letters]\n")
    with pytest.raises(InputError, match=r"an exhibit file.*`mark1 console --exhibit hall\.yaml`"):
        invoke("hall.yaml", "--screenshot", "a.png")


def check(name):
    return CliRunner().invoke(app, ["check", name], catch_exceptions=False)


def test_check_points_out_a_copy_of_another_language(tmp_path):
    for name, is_pointed_out in ("de.po", True), ("fr-CA.po", False):
        (tmp_path / name).write_bytes((LOCALES / "fr.po").read_bytes())
        assert ("gives the language as 'fr'" in check(name).stderr) == is_pointed_out


def test_check_reads_a_translation(tmp_path):
    (tmp_path / "de.po").write_text('msgid "Next"\nmsgstr "Weiter"\n')
    assert check("de.po").stdout == "de.po: valid translation\n"
    (tmp_path / "de.po").write_text('msgid "Next"\nmsgstr "Weiter\n')
    assert check("de.po").exit_code == 2 and "de.po:2: this line is not part" in check("de.po").stderr


@pytest.mark.parametrize("name", ["de.po", "hall.yaml"])
def test_check_remarks_on_a_translation_that_is_never_used_and_still_passes_it(name, tmp_path):
    (tmp_path / "de.po").write_text('msgid "Next"\nmsgstr "Weiter"\n\nmsgid "Touch to begn"\nmsgstr "Los"\n')
    (tmp_path / "hall.yaml").write_text("languages: [de, fr]\n")
    said = check(name)
    remark, _untranslated = said.stderr.splitlines()
    assert said.exit_code == 0 and "de.po:4: " in remark and "did you mean 'Touch to begin'?" in remark


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("languages: [en, fr]\nclass_names: {en: [Sun, Moon]}", "class_names has no list for fr"),
        ("languages: [en, fr]\nclass_names: {en: [A, B], fr: [A, B, C]}", "differ in length"),
        ("idle_s: 90\ntitle: {en: Hello, fr: Bonjour}", "write `languages: [en, fr]`"),
        ("playlist: [own.yaml]", "write `languages: [en, es]`"),
        ("languages: [en, fr]\nclass_names: [Sun, Moon]", "class_names is one list"),
        ("languages: [en, fr, es]\ntitle: {en: Hello, FR: Bonjour}", "title has no text for es, so 'Hello' is shown"),
        ("languages: [en, fr]\nplaylist: [own.yaml]", "the caption 'Hello' in 'own' has no text for fr"),
        ("languages: [fr]\nplaylist: [1958-press]", "in '1958-press' has no text for fr"),
        ("languages: [en, fr]\nplaylist: [plain.yaml]", "'Salut' in 'plain' is the same in every language"),
        ("languages: [fr]\nplaylist: [plain.yaml]", ""),
        ("languages: [en, fr]\ntitle: Louvre", ""),
        ("playlist: [letters]", ""),
    ],
)
def test_check_remarks_on_an_exhibits_languages(text, remark, tmp_path):
    (tmp_path / "own.yaml").write_text("steps: [caption: {en: Hello, es: Hola}]")
    (tmp_path / "plain.yaml").write_text("steps: [caption: Salut]")
    (tmp_path / "hall.yaml").write_text(text)
    said = check("hall.yaml")
    assert said.exit_code == 0 and remark in said.stderr
    assert len(said.stderr.splitlines()) == bool(remark)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title: {en:Hello there, fr: Salut}", "hall.yaml:1: .*put a space after the colon"),
        ("sentences:\n  Next: On\n  Nxet: On", "hall.yaml:3: .*the window has no sentence 'Nxet'"),
        ("sentences:\n  Next: On\n  statistics: v.csv", "hall.yaml:3: .*indented too far"),
        ("statistics: v.xlsx", r"hall.yaml:1: .*end this name in \.csv"),
    ],
)
def test_check_names_the_line_of_a_typing_mistake(text, message, tmp_path):
    (tmp_path / "hall.yaml").write_text(text)
    said = check("hall.yaml")
    assert said.exit_code == 2 and re.search(message, said.stderr)


@pytest.mark.parametrize("name", ["de.po", "hall.yaml"])
def test_check_counts_untranslated_sentences_and_parses_the_file_once(name, tmp_path, monkeypatch):
    entries = 'msgid "Next"\nmsgstr "Weiter"\n\nmsgid "Done"\nmsgstr ""\n\n#, fuzzy\nmsgid "Clear"\nmsgstr "Klar"\n'
    (tmp_path / "de.po").write_text(entries)
    (tmp_path / "hall.yaml").write_text("languages: [de, fr]\n")
    total = len(window_entries())
    parsed = []
    parse = po_file._catalog
    monkeypatch.setattr(po_file, "_catalog", lambda path: parsed.append(path.name) or parse(path))
    assert f"no translation for {total - 1} of the window's {total} sentences" in check(name).stderr
    assert parsed == ["de.po"]


@pytest.mark.parametrize("is_played", [False, True])
@pytest.mark.parametrize(
    ("last_step", "name", "index"),
    [("test: second", "second", 0), ("test: third", "third", 0), ("show: {stimuli: third, index: 3}", "third", 3)],
)
def test_the_last_card_comes_from_the_set_that_was_last_used(last_step, name, index, is_played):
    Path("two.yaml").write_text(
        "stimuli: {first: {letters: EX, count: 4}, second: {letters: OT, count: 4}, third: {letters: OT, count: 6}}\n"
        f"steps: [train: first, reset: {{classes: [O, T]}}, train: third, {last_step}]"
    )
    rig = Rig("two.yaml")
    if is_played:
        rig.console.start(rig.console.player.run_out(), running=True)
        rig.settle()
    else:
        screenshots.screenshot(rig.console, (640, 360))
    card = rig.session.run.deck(name).light[index]
    if is_played and last_step == "test: third":  # the last card of the training is from that set, and stays
        assert any((rig.console.snapshot.light == each).all() for each in rig.session.run.deck(name).light)
    else:
        assert (rig.console.snapshot.light == card).all()


def test_a_scenario_that_is_given_as_an_exhibit_is_sent_to_the_playlist():
    Path("staff.yaml").write_text("title: Ours\nsteps: [caption: Hello]")
    said = CliRunner().invoke(app, ["console", "--exhibit", "staff.yaml", "--screenshot", "a.png"])
    assert "this is a scenario, not an exhibit file; list it under `playlist`" in f"{said.exception} {said.stderr}"


def test_a_screenshot_can_stop_after_a_step():
    console = Rig("lesson-03-xor").console
    screenshots.screenshot(console, (480, 320), step=5)
    assert [result.name for result in console.session.run.results if result.kind == "test"] == ["one layer", "A-units"]
    with pytest.raises(InputError, match="there is no step 2: this has 2 steps"):
        screenshots.screenshot(Rig("letters").console, (480, 320), step=2)
