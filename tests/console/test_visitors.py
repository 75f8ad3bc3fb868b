"""The visitor's screen, and the window's languages."""

import csv
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pygame
import pytest
from console.rig import Rig, circle, cross, pester, visit
from console.sentences import marked, translations
from PIL import Image

from mark1.console import language, sounds
from mark1.console.control import files, teaching
from mark1.console.control.kiosk import Kiosk
from mark1.console.control.kiosk_settings import DEFAULT_PLAYLIST, read_exhibit
from mark1.console.events import key_name
from mark1.console.view.panels.rack import REMOVED_SPECK
from mark1.console.view.text_shaping import runs_of
from mark1.errors import InputError
from mark1.experiments.scenario import load_plan

CODES = language.bundled_codes()
CAP_HEIGHT = 0.729  # of DejaVu's size


def visitors_rig(size=(960, 540), **exhibit):
    return Rig(exhibit=exhibit, size=size, fingers=True, visitor=True)


def assert_whole(rig):
    words = rig.handler.scene.words
    assert [each.text for each in words if each.cut or not rig.surface.get_rect().contains(each.rect)] == []
    assert [(a.text, b.text) for a, b in combinations(words, 2) if a.rect.colliderect(b.rect)] == []


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280), (1024, 768)])
@pytest.mark.parametrize("code", CODES)
def test_a_visit_by_touch_reaches_a_right_answer_and_every_screen_can_be_read(code, size):
    rig = visitors_rig(size, languages=[code, *(other for other in CODES if other != code)])
    right_after = None
    for touches, _ in enumerate(visit(rig), 1):
        assert_whole(rig)
        assert [each.text for each in rig.handler.scene.words if each.size * CAP_HEIGHT < 0.02 * min(size)] == []
        spots = [spot.rect for spot in rig.handler.scene.spots if spot.rect.size != size]
        assert size[0] > size[1] or min(rect.top for rect in spots) >= size[1] / 3
        if rig.console.visit.stage == "test" and len(rig.console.player.card.points):
            right_after = touches if rig.console.snapshot.answer == language._("Cross") else None
    assert right_after and right_after <= 15
    assert rig.console.visit.stage == "attract" and not rig.session.pile


@pytest.mark.parametrize("code", CODES[1:])
def test_every_sentence_is_translated(code):
    found = translations(language.LOCALES / f"{code}.po")
    assert set(found) == set(marked()) and len(found) > 400
    assert all(all(text) if isinstance(text, tuple) else text for text in found.values())
    assert all(code in step.wording for name in DEFAULT_PLAYLIST for step in load_plan(name).scenario.steps)


@pytest.mark.parametrize("code", CODES[1:])
@pytest.mark.parametrize("scenario", ["letters", "lesson-01-half-plane"])
def test_the_full_console_is_translated_and_none_of_it_is_clipped(code, scenario):
    language.use(language.load_language(code))
    english = {each.lower() for each in marked() if isinstance(each, str)}
    english -= {each.lower() for each in language.current().texts}
    rig = Rig(scenario, size=(1280, 720))
    for key in "end", "ctrl+k", "ctrl+l", "ctrl+d", "ctrl+o", "ctrl+n", "?", "escape", "ctrl+w", "escape":
        rig.keys(key)
        rig.settle()
        assert_whole(rig)
        assert {words.text.lower() for words in rig.handler.scene.words} & english <= {"forced"}  # a setting's value


def test_plurals_follow_the_language():
    language.use(language.load_language("fr"))
    assert [language.n_("{count} card", "{count} cards", count) for count in (0, 1, 2)] == [
        "0 carte",
        "1 carte",
        "2 cartes",
    ]


def test_the_visit_skips_what_is_forbidden_and_always_starts_fresh():
    rig = visitors_rig(controls=["draw", "teach"])
    steps = visit(rig)
    for _ in range(13):
        next(steps)
    rig.press("Next")
    assert rig.console.visit.stage == "story"
    rig.press("Start over")
    assert rig.console.visit.stage == "draw" and not (rig.session.pile or rig.session.learner.values.any())
    rig = visitors_rig(controls=["run"])
    rig.press("Touch to begin")
    assert "Rosenblatt" in rig.words
    rig.press("Full console")
    assert "Noise".upper() not in rig.words and "Start over" in rig.words


def test_a_second_test_drawing_replaces_the_first():
    rig = visitors_rig()
    steps = visit(rig)
    for _ in range(11):
        next(steps)
    rig.wait(4)
    rig.draw(circle(0.7, 0.7, 0.2))
    assert rig.console.snapshot.answer == "Circle" and rig.console.player.card.points.min() > 0.4


def test_an_exhibit_sets_its_title_logo_words_language_and_counts_visits(tmp_path):
    Image.new("RGB", (80, 40), (255, 0, 255)).save("logo.png")
    Path("de.po").write_text('msgid "Touch to begin"\r\nmsgstr "Zum Starten berühren"\r\n', encoding="utf-8-sig")
    Path("hall.yaml").write_text(
        "title: {en: The thinking machine, de: Die Denkmaschine}\nlogo: logo.png\nlanguages: [de, en]\n"
        "sentences: {Start over: Von vorn}\nstatistics: visits.csv\nsound: true\nidle_s: 5\n"
    )
    rig = visitors_rig()
    rig.host = rig.handler.host = Kiosk(read_exhibit(Path("hall.yaml")))
    rig.frame()
    assert all(text in rig.words for text in ("Die Denkmaschine", "Zum Starten berühren", "Deutsch"))
    assert (pygame.surfarray.array3d(rig.surface)[..., 1] < 5).any()
    rig.press("Touch to begin")
    assert "Von vorn" in rig.words
    rig.press("English")
    assert "Start over" in rig.words and "The thinking machine" in rig.words
    rig.wait(3)
    rig.draw(circle())
    rig.wait(6)
    [row] = csv.DictReader(Path("visits.csv").read_text().splitlines())
    assert (row["language"], row["seconds"], row["furthest_step"]) == ("en", "3", "draw")
    assert "Zum Starten berühren" in rig.words


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("languages: [xx]", "hall.yaml:1: languages: there is no file xx.po"),
        ("languages: [de]", r"de.po:1: the English sentence has no placeholder '{answr}'"),
        ("languages: [it]", "it.po:1: this line is not part"),
        ("sentences: {Touch to begn: Go}", "did you mean 'Touch to begin'"),
        ("class_names: {en: [Sun, Moon], fe: [Soleil, Lune]}", "'fe' is not one of the exhibit's languages"),
        ("class_names: [Sun, Moon, sun]", "'sun' is named twice"),
        ("playlist: [mine.npz]", "hall.yaml:1: playlist.*'mine.npz' is a saved machine.*Export as a scenario"),
        ("logo: de.po", "not a PNG"),
        ("font: de.po", "not a TrueType"),
        ("statistics: de.po", "holds something else"),
        ('class_names: [a, "\\U0010FFFD\\U00016FE4\\U0001B2FB"]', r"no font has .*U\+1B2FB"),
    ],
)
def test_a_mistake_in_what_an_exhibit_names_is_named(text, message):
    Path("de.po").write_text('msgid "It said {answer}."\nmsgstr "Sie sagte {answr}."\n')
    Path("it.po").write_text("Touch to begin = Tocca\n")
    Path("hall.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_exhibit(Path("hall.yaml"))


def test_arabic_with_digits_is_ordered_and_joined():
    runs = runs_of("نجمة 12 أ", "sans", None)
    assert [(run.text.strip(), run.is_right_to_left) for run in runs] == [("أ", True), ("12", False), ("نجمة", True)]
    font = runs[-1].font(40)
    assert font.size("نجمة")[0] < 0.9 * sum(font.size(letter)[0] for letter in "نجمة")


def test_shortcuts_work_on_a_russian_layout():
    event = pygame.Event(pygame.KEYDOWN, key=ord("я"), scancode=pygame.KSCAN_Z, unicode="", mod=pygame.KMOD_LCTRL)
    Rig()
    assert key_name(event) == "ctrl+z"


def test_the_machine_is_heard_and_needs_no_sound_card(monkeypatch):
    assert all(0.05 < np.abs(wave).max() < 1 for wave in (sounds.click(), sounds.whirr()))
    monkeypatch.setenv("SDL_AUDIODRIVER", "none at all")
    played = []
    monkeypatch.setattr(sounds.Sounds, "_play", lambda self, name: played.append(name))
    visitors_rig(sound=True).wait(3, 0.05)
    assert set(played) == {"click", "whirr"}


@pytest.mark.parametrize("code", CODES)
def test_random_touches_neither_crash_nor_jam_the_exhibit(code, caplog):
    rig = visitors_rig(
        (640, 360),
        languages=[code, "en"][: 1 + (code != "en")],
        idle_s=60,
        controls=["draw", "teach", "damage", "wire", "settings"],
    )
    pester(rig, 700, CODES.index(code), ["nothing.png"])
    rig.resize((960, 540))
    rig.wait(62, 1)
    assert sum(1 for _ in visit(rig)) > 15 and "Traceback" not in caplog.text


def test_a_visitor_who_is_watching_it_learn_is_not_taken_to_have_left():
    rig = visitors_rig(idle_s=5)
    steps = visit(rig)
    while rig.console.visit.stage != "learn":
        next(steps)
    rig.wait(7)
    assert rig.console.visit.stage in ("learn", "test") and len(rig.session.pile) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title: {en: Hello, world, fr: Salut}", "comma in straight quotation marks"),
        ("title: {en: Hello, fe: Salut}", "'fe' is not one"),
    ],
)
def test_a_title_that_would_be_cut_short_or_lost_is_refused(text, message):
    Path("hall.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_exhibit(Path("hall.yaml"))


def test_class_names_follow_the_language_and_visits_follow_a_spreadsheets_separator():
    Path("visits.csv").write_text("date;hour;seconds;language;furthest_step\r\n")
    names = {"en": ["Sun", "Moon"], "fr": ["Soleil", "Lune"]}
    rig = visitors_rig(languages=["en", "fr"], class_names=names, statistics="visits.csv")
    rig.press("Touch to begin", "Français")
    rig.draw(circle())
    rig.press("Done")
    assert "Soleil" in rig.words and "Sun" not in rig.words
    rig.press("Start over")
    [row] = csv.DictReader(Path("visits.csv").read_text().splitlines(), delimiter=";")
    assert row["language"] == "fr"


def counted_steps():
    return [row["furthest_step"] for row in csv.DictReader(Path("visits.csv").read_text().splitlines())]


@pytest.mark.parametrize("presses", [1, 3])
def test_starting_over_and_walking_away_is_not_another_visit(presses):
    rig = visitors_rig(statistics="visits.csv", idle_s=5)
    rig.press("Touch to begin")
    rig.draw(circle())
    rig.press("Done", *["Start over"] * presses)
    rig.wait(6, 1)
    assert counted_steps() == ["name"]


@pytest.mark.parametrize("draws", [False, True])
def test_the_staffs_exit_gesture_is_not_a_visit(draws):
    rig = visitors_rig(statistics="visits.csv")
    rig.point("DOWN", (5, 5))
    rig.wait(5.5)
    rig.point("UP", (5, 5))
    rig.frame()
    if draws:
        rig.draw(circle())
    rig.host.close()
    assert Path("visits.csv").exists() == draws


def test_a_visit_after_starting_over_counts_once_something_is_done():
    rig = visitors_rig(statistics="visits.csv")
    rig.press("Touch to begin", "Start over")
    rig.draw(circle())
    rig.press("Start over", "Full console")
    rig.host.close()
    assert counted_steps() == ["draw"] * 3


@pytest.mark.parametrize(("code", "size"), [("en", (1280, 720)), ("fr", (720, 1280)), ("es", (1024, 768))])
def test_enlarged_text_grows_only_as_far_as_it_fits(code, size):
    rig = visitors_rig(size, languages=[code], text_scale=2)
    assert_whole(rig)
    [begin] = [each for each in rig.handler.scene.words if each.text == language._("Touch to begin")]
    assert begin.size > 1.3 * 48 * min(size) / 1080
    for _ in visit(rig):
        assert_whole(rig)


def offered_names(rig):
    return [control.label for control in rig.console.visit.screen().choices]


def test_every_class_name_is_offered_in_the_visit():
    names = [f"Thing {number}" for number in range(20)]
    rig = visitors_rig(class_names=names)
    rig.press("Touch to begin")
    rig.draw(circle())
    rig.press("Done")
    for page in names[:8], names[8:16], names[16:], names[:8]:
        assert offered_names(rig) == page
        assert_whole(rig)
        rig.press("More names")
    rig.press("Thing 9")
    assert rig.session.pile[0].label == "Thing 9"


@pytest.mark.parametrize(
    ("exhibit", "english", "french"),
    [
        ({}, "Circle", "Cercle"),
        ({"class_names": {"en": ["Sun", "Moon"], "fr": ["Soleil", "Lune"]}}, "Sun", "Soleil"),
        ({"class_names": {"en": ["Sun", "Moon"], "fr": ["Chat", "Chien", "Lune"]}}, "Sun", "Sun"),
        ({"class_names": {"en": list("ABCDFGHIJKLM")}}, "A", "A"),
    ],
)
def test_a_taught_name_follows_the_language_if_the_lists_match(exhibit, english, french):
    rig = visitors_rig(languages=["en", "fr"], **exhibit)
    rig.press("Touch to begin")
    rig.draw(circle())
    rig.press("Done", english, "Français")
    rig.draw(cross())
    rig.press("Done")
    assert [card.label for card in rig.session.pile] == [french]
    assert french not in offered_names(rig)


def visit_until(stage):
    rig = visitors_rig(languages=["en", "fr"])
    steps = visit(rig)
    while rig.console.visit.stage != stage:
        next(steps)
    return rig


def test_learning_goes_on_after_a_change_of_language():
    rig = visit_until("learn")
    rig.wait(1)
    rig.press("Français")
    rig.settle()
    rig.draw(cross())
    assert (rig.console.visit.stage, rig.console.snapshot.answer) == ("test", "Croix")


def test_a_change_of_language_changes_nothing_that_is_learned():
    sessions = []
    for language_button in "English", "Français":
        rig = visit_until("learn")
        rig.wait(1)
        rig.press("Full console", "Language", language_button)
        assert rig.console.player.running and rig.console.score_on(rig.session.lesson())
        rig.settle()
        sessions.append(rig.session)
    english, french = sessions
    assert french.classes == ["Cercle", "Croix"]
    assert french.learner.fingerprint == english.learner.fingerprint
    assert french.run.trainings[-1].tally == english.run.trainings[-1].tally


def test_the_full_console_takes_drawings_that_are_not_yet_learned():
    rig = visitors_rig()
    steps = visit(rig)
    while len(rig.session.pile) < 2:
        next(steps)
    rig.press("Full console")
    rig.settle()
    assert rig.session.classes == ["Circle", "Cross"] and len(rig.session.pile) == 2


@pytest.mark.parametrize("named", [0, 1])
def test_the_full_console_keeps_a_drawing_that_has_no_name_yet(named):
    rig = visitors_rig()
    steps = visit(rig)
    while len(rig.session.pile) < named or rig.console.visit.stage != "name" or rig.console.spent:
        next(steps)
    drawing = rig.console.snapshot.light
    rig.press("Full console")
    rig.settle()
    assert np.array_equal(rig.console.snapshot.light, drawing)
    rig.press("New class", "Star")
    assert [card.label for card in rig.session.pile] == ["Circle"] * named + ["Star"]
    assert np.array_equal(rig.session.pile[-1].light, drawing)


def test_the_opening_screen_translates_a_shapes_name():
    rig = Rig("shapes", exhibit={"languages": ["fr"]}, visitor=True)
    while not (rig.console.snapshot.answered and rig.console.snapshot.answer == "square"):
        rig.frame(0.1, draw=False)
    rig.frame(0)
    assert "| Carré |" in rig.words


def test_a_change_of_language_renames_the_classes_and_keeps_the_machine():
    rig = visit_until("break")
    rig.press("Break some")
    dials = rig.session.learner.values.copy()
    rig.press("Français")
    assert rig.console.snapshot.answer == "Croix" and rig.session.learner.faults()["units"].any()
    assert np.array_equal(rig.session.learner.values, dials)
    rig.press("Next", "Full console")
    assert rig.session.classes == ["Cercle", "Croix"] and not rig.session.learner.faults()["units"].any()
    rig.draw(circle(0.4, 0.4, 0.2))
    rig.press("Cercle")
    rig.settle()
    rig.press("Language", "English")
    assert [card.label for card in rig.session.pile] == ["Circle", "Cross", "Circle"]
    assert rig.console.snapshot.answer == "Circle"


def test_statistics_count_only_the_time_and_the_steps_that_a_visitor_spent():
    rig = visitors_rig(statistics="visits.csv")
    steps = visit(rig)
    while rig.console.visit.stage != "learn":
        next(steps)
    rig.press("Full console")
    rig.settle()
    rig.press("Start over")
    rig.wait(25)
    rig.draw(circle())
    rig.press("Start over")
    first, second = csv.DictReader(Path("visits.csv").read_text().splitlines())
    assert first["furthest_step"] == "learn"
    assert int(second["seconds"]) < 5


def test_a_change_of_language_looks_at_the_card_once(monkeypatch):
    rig = visit_until("fool")
    looks = []
    look = rig.console.player.look
    monkeypatch.setattr(rig.console.player, "look", lambda: looks.append(look()))
    rig.press("Français")
    assert len(looks) == 1 and rig.console.snapshot.answer == "Croix"


def test_a_touch_takes_away_the_warning_even_if_the_idle_time_is_short():
    rig = visitors_rig(idle_s=10)
    rig.press("Touch to begin")
    assert rig.host.notice == ""
    rig.wait(6.5)
    assert rig.host.notice.endswith("afresh in 4 s.")


@pytest.mark.parametrize(("code", "expected"), [("en", "1,234.5"), ("fr", "1\u202f234,5"), ("es", "1.234,5")])
def test_a_figure_has_the_languages_marks(code, expected):
    language.use(language.load_language(code))
    assert language.localised("1,234.5") == expected


@pytest.mark.parametrize("scenario", ["letters", "lesson-11-features"])
def test_no_figure_on_a_french_screen_has_a_decimal_point(scenario):
    language.use(language.load_language("fr"))
    rig = Rig(scenario)
    rig.wait(8)
    assert re.search(r"\d,\d", rig.words)
    rig.press("Settings")
    assert not re.search(r"\d\.\d", rig.words)


def test_broken_units_show_even_where_the_dials_are_only_specks():
    rig = visitors_rig(size=(640, 360))
    steps = visit(rig)
    while rig.console.visit.stage != "break":
        next(steps)
    red_pixels = []
    for _press in range(3):
        red_pixels.append((pygame.surfarray.array3d(rig.surface) == REMOVED_SPECK).all(axis=2).sum())
        rig.press("Break some")
    assert red_pixels[0] == 0 < red_pixels[1]
    assert red_pixels[2] / red_pixels[1] == pytest.approx(0.6 / 0.3, rel=0.1)


def test_a_visitor_who_leaves_while_it_learns_is_counted_up_to_the_last_touch():
    rig = visitors_rig(statistics="visits.csv", idle_s=5)
    steps = visit(rig)
    while rig.console.visit.stage != "learn":
        next(steps)
    while not Path("visits.csv").exists():
        rig.wait(1, 0.5)
    (row,) = csv.DictReader(Path("visits.csv").read_text().splitlines())
    assert row["furthest_step"] == "learn"
    assert int(row["seconds"]) < 5


@pytest.mark.parametrize("rewinds_first", [False, True])
def test_a_change_of_language_keeps_the_whole_curve_and_its_rewinding(rewinds_first):
    rig = visit_until("test")
    rig.press("Full console")
    rig.draw(circle(0.4, 0.4, 0.2))
    rig.press("Circle")
    rig.settle()
    cards = rig.session.curve.cards
    dials = rig.session.learner.fingerprint
    if rewinds_first:
        rig.drag(rig.within("curve", 0.5))
    for button, classes in ("Français", ["Cercle", "Croix"]), ("English", ["Circle", "Cross"]):
        rig.press("Language", button)
        assert rig.session.furthest.cards == cards
        for place in 0, cards // 5:
            rig.session.rewind(place)
            assert rig.session.curve.cards < cards / 3 and rig.session.classes == classes
            while rig.session.step:
                rig.session.hurry()
            assert (rig.session.curve.cards, rig.session.learner.fingerprint) == (cards, dials)


def test_a_double_tap_on_done_chooses_no_name_and_the_chosen_name_is_said():
    rig = visitors_rig()
    rig.press("Touch to begin")
    rig.draw(circle())
    done = rig.place("Done")
    rig.press("Done")
    for place in done, rig.place("Star"):
        rig.point("DOWN", place)
        rig.point("UP", place)
        rig.frame(0.15)
    assert (rig.console.visit.stage, rig.session.pile) == ("name", ())
    assert offered_names(rig)[0] == "Circle"
    rig.point("DOWN", rig.place("Star"))
    rig.point("UP", rig.place("Star"))
    rig.frame(0.15)
    assert "You named your last drawing Star." in rig.words


def exhibit_of_an_export():
    console = Rig().console
    console.session.advance(5)
    for letter, name in ("O", "Circle"), ("X", "Cross"):
        teaching.letter(console, letter)
        teaching.add_class(console, name)
    files.export(console)
    return Rig(next(Path().glob("scenario-*.yaml")), exhibit={"languages": ["fr"]}, visitor=True)


def play_to_the_end(rig):
    while rig.session.step:
        rig.session.hurry()
    rig.console.player.picture = rig.session.pile[0].light
    rig.console.player.look()
    rig.handler.draw(rig.surface)


def test_the_opening_screen_translates_an_exports_default_names():
    rig = exhibit_of_an_export()
    play_to_the_end(rig)
    assert "| Cercle |" in rig.words


def test_the_title_of_an_export_names_the_classes_that_are_shown():
    rig = exhibit_of_an_export()
    rig.press("Touch to begin", "Full console")
    assert "Apprendre à reconnaître Cercle, Croix" in rig.words


def test_a_drawing_that_looks_like_an_earlier_one_is_explained_and_the_first_stays():
    rig = visitors_rig()
    rig.press("Touch to begin")
    rig.draw([[(0.3, 0.3)]])
    rig.press("Done", "Star")
    rig.draw([[(0.7, 0.6)]])
    rig.press("Done")
    assert "looks the same as your Star" in rig.words
    assert_whole(rig)
    rig.draw(cross())
    rig.press("Done", "Cross")
    assert [card.label for card in rig.session.pile] == ["Star", "Cross"]
    assert "looks the same" not in rig.words


def test_the_names_on_offer_are_shown_before_drawing():
    rig = visitors_rig(class_names=["Sun", "Moon", "Fish", "Boat"])
    rig.press("Touch to begin")
    assert "Choose from: Sun, Moon, Fish, Boat" in rig.words and "circle" not in rig.words
    rig.draw(circle())
    rig.press("Done", "Sun")
    assert rig.console.visit.screen().note.endswith("Choose from: Moon, Fish, Boat")


def test_a_double_tap_on_next_turns_one_story_card():
    rig = visitors_rig(controls=["run"])
    rig.press("Touch to begin", "Next")
    rig.point("DOWN", rig.place("Next"))
    rig.point("UP", rig.place("Next"))
    rig.frame(0.15)
    assert "When?" in rig.words


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280)])
def test_no_button_moves_when_the_language_changes(size):
    rig = visitors_rig(size, languages=["en", "fr", "es"])
    rig.drag((size[0] // 2, size[1] // 2))
    places = []
    for name in "Français", "Español", "English":
        rig.press(name)
        places.append([spot.rect for spot in rig.handler.scene.spots if spot.control])
    assert len(places[0]) >= 5
    assert places[0] == places[1] == places[2]


def test_the_staffs_exit_gesture_does_not_lengthen_an_open_visit():
    rig = visitors_rig(statistics="visits.csv")
    rig.press("Touch to begin")
    rig.wait(2)
    rig.draw(circle())
    rig.wait(20)
    rig.point("DOWN", (5, 5))
    rig.wait(5.5)
    rig.point("UP", (5, 5))
    rig.host.close()
    [_, row] = csv.reader(Path("visits.csv").read_text().splitlines())
    assert 2 <= int(row[2]) <= 5


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280)])
def test_the_idle_screen_marks_a_wrong_answer(size):
    rig = visitors_rig(size)
    for _ in range(200):
        rig.frame(0.1)
        snapshot = rig.console.snapshot
        if snapshot.answered and snapshot.label not in (None, snapshot.answer):
            break
    assert f"it was “{snapshot.label}”" in rig.words
    assert_whole(rig)


def test_return_is_known_though_it_comes_with_the_last_accent():
    assert key_name(pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN, unicode="é", mod=0, scancode=0)) == "return"
