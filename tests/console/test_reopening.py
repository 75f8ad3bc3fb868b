"""Whatever the console writes reopens as the same work."""

from pathlib import Path

import pytest
from console.rig import Rig, circle, cross

from mark1.console import language
from mark1.console.control import buttons_and_keys, files, menus, new_classes, teaching
from mark1.console.model.condition import subtitle
from mark1.console.model.session import checked
from mark1.experiments.scenario import load_plan
from mark1.settings.yaml_text import dump_yaml, read_yaml


def teach(console, **names):
    for letter, name in names.items():
        teaching.letter(console, letter)
        teaching.add_class(console, name)


def written(console, kind):
    stem = files.fresh_stem(Path(), "work")
    write = files.scenario_files if kind == "yaml" else files.machine_files
    files.write_files(Path(), write(console.session, stem))
    return Path(f"{stem}.{kind}")


def opened(path):
    rig = Rig()
    files.open_file(rig.console, path)
    while rig.session.step:
        rig.session.hurry()
    rig.console.player.pause()
    rig.console.player.look()
    return rig


def work_of(console):
    session = console.session
    return {
        "deck": sorted((card.label, card.light.tobytes()) for card in session.pile),
        "dials": session.learner.fingerprint,
        "buttons": [control.label for control in buttons_and_keys.answers(console)],
        "is own": session.has_own_figures,
        "subtitle": subtitle(session),
        "centring": console.centring,
    }


def relabel_and_add_classes(console):
    teach(console, A="ring", L="pole", X="kiss", Z="bolt")


def prune_one(console):
    teach(console, X="kiss")
    teaching.prune(console, console.session.pile[0])


def prune_all(console):
    teach(console, X="kiss")
    for card in console.session.pile:
        teaching.prune(console, card)


def undo_a_class(console):
    teach(console, X="kiss", Z="bolt")
    console.undo()


def rewind(console):
    teach(console, X="kiss", Z="kiss")
    console.session.rewind(console.session.curve.cards / 2)


def wire_and_damage(console):
    console.do(wire={"unit": 3, "excitatory": [170]})
    console.do(damage={"part": "units", "share": 0.1})


def answer_and_train(console):
    teaching.letter(console, "F")
    teaching.teach(console, console.session.classes[0])
    teaching.train_on_deck(console)
    console.session.hurry()


@pytest.mark.parametrize("start", ["scenario", "own figures", "saved machine"])
@pytest.mark.parametrize(
    "work", [relabel_and_add_classes, prune_one, prune_all, undo_a_class, rewind, wire_and_damage, answer_and_train]
)
def test_work_reopens_as_it_stood_and_goes_on_alike(start, work):
    console = Rig().console
    if start != "scenario":
        teach(console, A="tent", O="ring", T="pole")
    if start == "saved machine":
        console = opened(written(console, "npz")).console
    work(console)
    again = opened(written(console, "yaml")).console
    twice = opened(written(again, "yaml")).console
    assert work_of(again) == work_of(twice) == work_of(console)
    assert work_of(opened(written(console, "npz")).console) == work_of(console)
    assert new_classes.forecast(again) == new_classes.forecast(console)
    for each in console, again:
        teach(each, S="snake")
    assert work_of(again) == work_of(console)


def test_an_export_with_no_record_of_its_deck_has_the_last_that_it_trained_on():
    console = Rig().console
    teach(console, A="tent", O="ring")
    console = opened(written(console, "npz")).console
    teach(console, A="ring", X="kiss")
    path = written(console, "yaml")
    older = read_yaml(path).data
    del older["description"], older["stimuli"]["your_deck"]
    path.write_text(dump_yaml(older))
    console = opened(path).console
    teach(console, S="snake")
    assert [card.label for card in console.session.pile] == ["ring", "ring", "kiss", "snake"]


def test_a_deck_is_not_blurred_by_a_smaller_retina_earlier_in_the_export():
    small = {"base": "ideal", "photocells": {"rows": 10, "columns": 10}}
    console = Rig({"machine": small, "classes": ["a", "b"], "steps": ["reset"]}).console
    console.do(machine={"base": "mark1"})
    console.player.look()
    teach(console, A="tent")
    assert work_of(opened(written(console, "yaml")).console)["deck"] == work_of(console)["deck"]


def test_an_export_keeps_a_title_that_it_was_given():
    console = Rig().console
    teach(console, A="tent", O="ring")
    session = checked(load_plan(written(console, "yaml"), overrides={"title": "Camping"}))
    while session.step:
        session.hurry()
    assert (session.title, session.own_classes) == ("Camping", ["tent", "ring"])


def test_a_machine_says_that_it_is_rewired_however_often_it_is_saved():
    console = Rig().console
    console.do(wire={"unit": 3, "excitatory": [170]})
    for _round in range(2):
        console = opened(written(console, "npz")).console
        assert subtitle(console.session) == "The 1960 machine in good repair · rewired"
    console.do(machine={"base": "mark1"})
    assert subtitle(console.session) == "The 1960 machine in good repair"


def test_the_files_menu_lists_each_piece_of_work_once():
    console = Rig().console
    teach(console, A="tent", O="ring")
    saved = written(console, "npz")
    console = opened(saved).console
    teach(console, X="kiss")
    export = written(console, "yaml")
    unsaved = files.autosave(console.session)
    assert len(list(unsaved.parent.glob("unsaved-*"))) == 3
    _keep, here, left = menus.files_menu(console).rows
    assert {control.label for control in here.controls} == {saved.name, export.name}
    assert [control.label for control in left.controls] == [unsaved.name]


def test_the_cards_of_a_reopened_export_have_plain_headings_in_the_language():
    console = Rig().console
    teach(console, A="tent", O="ring")
    console = opened(written(console, "yaml")).console
    language.use(language.load_language("fr"))
    assert [row.heading for row in menus.deck(console).rows] == ["Votre paquet", "", "Leçon", "Examen"]


def test_no_button_of_the_files_menu_moves_when_a_file_appears():
    rig = Rig()
    rig.press("Files")
    Path("a.yaml").write_text("steps: [reset]")
    rig.frame()
    assert "a.yaml" not in rig.words
    rig.keys("escape")
    rig.press("Files")
    assert "a.yaml" in rig.words


def test_the_files_menu_leaves_out_exhibits_and_configs():
    texts = {"hall": "idle_s: 90", "worn": "base: worn", "mine": "steps: [reset]", "flow": "{steps: []}", "bad": "["}
    for name, text in texts.items():
        Path(f"{name}.yaml").write_text(text)
    here = menus.files_menu(Rig().console).rows[1]
    assert {control.label for control in here.controls} == {"mine.yaml", "flow.yaml", "bad.yaml"}


@pytest.mark.parametrize("kind", ["npz", "yaml"])
@pytest.mark.parametrize("is_centred", [False, True])
def test_the_centre_switch_reopens_as_it_was_for_the_taught_drawings(kind, is_centred):
    rig = Rig()
    if not is_centred:
        teaching.switch_centring(rig.console)
    for figure, name in (circle(), "Circle"), (cross(), "Cross"):
        rig.draw(figure)
        rig.press("New class", name)
    path = written(rig.console, kind)
    for _ in range(2):
        console = Rig().console
        files.open_file(console, path)
        assert console.centring == is_centred
        while console.session.step:
            console.session.hurry()
        path = written(console, "yaml")
        path.write_text(path.read_text().replace("Exported from the console.", "Drawn by our staff"))
