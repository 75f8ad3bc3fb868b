"""What a kiosk shows of the scenarios and exports in its playlist."""

from pathlib import Path

import pytest
from console.rig import Rig

from mark1.console.control import files, menus, teaching
from mark1.console.control.console_state import Console, Focus
from mark1.console.control.kiosk import Kiosk
from mark1.console.control.kiosk_settings import read_exhibit
from mark1.console.model import playlist
from mark1.console.model.session import checked
from mark1.errors import InputError
from mark1.experiments.scenario import load_plan
from mark1.files.size_limits import MB, require_file


@pytest.mark.parametrize(
    ("missing", "ending"),
    [
        ("our-machine.start.npz", "no such file"),
        ("our-machine.npz", "no such file"),
        ("our-machin.yaml", "did you mean 'our-machine.yaml'?"),
        ("our-machine.yml", "did you mean 'our-machine.yaml'?"),
        ("our-machine", "did you mean 'our-machine.yaml'?"),
    ],
)
def test_only_a_file_of_the_same_kind_is_suggested_for_a_missing_one(missing, ending):
    Path("our-machine.yaml").touch()
    with pytest.raises(InputError) as raised:
        require_file(Path(missing), MB)
    assert str(raised.value).endswith(ending)


def taught(*cards, **keys):
    console = Rig(**keys).console
    console.session.advance(5)
    for letter, name in cards:
        teaching.letter(console, letter)
        teaching.add_class(console, name)
    return console


def export_of(console, reopened=False):
    if reopened:
        files.save(console)
        files.open_file(console, next(Path().glob("machine-*.npz")))
    files.export(console)
    return next(Path().glob("scenario-*.yaml"))


def exhibit_of(path, **exhibit):
    return Rig(path, exhibit=exhibit, visitor=True)


def one_round(rig):
    """The answers, pictures and captions of the attract screen, until it starts again."""
    answers, pictures, captions = set(), set(), set()
    console = rig.console
    while rig.console is console:
        answers.add(console.snapshot.answer)
        pictures.add(console.snapshot.light.tobytes())
        captions.add(console.visit.screen().note)
        rig.frame(0.1, draw=False)
    return answers - {None}, pictures, captions


@pytest.mark.parametrize("reopened", [False, True])
def test_an_export_learns_its_final_deck_with_none_of_the_corrected_mistakes(reopened):
    console = taught(("O", "Sun"), ("C", "Moon"), ("X", "Fsh"), ("X", "Fish"), ("O", "Moon"), ("O", "Sun"))
    console.do(damage={"part": "units", "share": 0.1})
    rig = exhibit_of(export_of(console, reopened))
    for _ in range(2):
        session = rig.session
        assert session.curve.cards <= 1 and session.step.kind == "train"
        answers, pictures, captions = one_round(rig)
        assert (answers, captions) == ({"Sun", "Moon", "Fish"}, {""})
        assert len(pictures) > 10
        assert (session.learner.faults()["units"] == console.session.learner.faults()["units"]).all()


def test_a_caption_that_is_added_to_an_export_is_shown():
    path = export_of(taught(("O", "Sun"), ("C", "Moon")))
    path.write_text(path.read_text() + "- caption: Drawn by our staff\n")
    assert one_round(exhibit_of(path))[2] == {"Drawn by our staff"}


def test_a_deck_in_a_scenarios_classes_is_answered_and_the_dials_stay():
    console = taught()
    console.session.hurry()
    for letter in "EX":
        teaching.letter(console, letter)
        teaching.teach(console, letter)
    rig = exhibit_of(export_of(console))
    session = rig.session
    answers, pictures, captions = one_round(rig)
    assert (answers, captions) == ({"E", "X"}, {""})
    assert len(pictures) > 10
    assert (session.learner.values == console.session.learner.values).all()


def test_an_export_with_no_training_learns_its_scenarios_lesson():
    answers, _, captions = one_round(exhibit_of(export_of(Console(checked(load_plan("letters"))))))
    assert (answers, captions) == ({"E", "X"}, {""})


def test_a_saved_machine_with_no_deck_is_shown_its_letters():
    console = taught()
    console.session.hurry()
    answers, pictures, _ = one_round(exhibit_of(export_of(console, reopened=True)))
    assert answers == {"E", "X"}
    assert len(pictures) > 10


def test_an_entry_with_no_cards_is_refused():
    path = export_of(taught(scenario="shapes"), reopened=True)
    Path("hall.yaml").write_text(f"playlist: [{path}]")
    with pytest.raises(InputError, match=r"hall.yaml:1: playlist.*has no cards to show.*teach the machine"):
        read_exhibit(Path("hall.yaml"))


@pytest.mark.parametrize("languages", [["en", "fr"], ["fr", "en"]])
def test_the_attract_screen_translates_the_exhibits_class_names(languages):
    names = {"en": ["Sun", "Moon"], "fr": ["Soleil", "Lune"]}
    rig = exhibit_of(export_of(taught(("O", "Soleil"), ("C", "moon"))), languages=languages, class_names=names)
    for button, expected in ("Français", names["fr"]), ("English", names["en"]):
        rig.press(button)
        rig.session.hurry()
        for card, name in zip(rig.session.pile, expected, strict=True):
            teaching.pick(rig.console, card.light)
            rig.handler.draw(rig.surface)
            assert f"| {name} |" in rig.words


def test_a_scenario_that_is_only_a_caption_learns_two_letters_under_it():
    Path("own.yaml").write_text("steps: [caption: Welcome]")
    answers, _, captions = one_round(exhibit_of(Path("own.yaml")))
    assert (answers, captions) == ({"E", "X"}, {"Welcome"})


def test_an_export_keeps_nothing_that_a_visitor_taught_it():
    rig = Rig(export_of(taught(("O", "Sun"), ("C", "Moon"))), exhibit={})
    sets = set(rig.session.run.sets)
    teaching.letter(rig.console, "X")
    teaching.teach(rig.console, "Sun")
    assert set(rig.session.run.sets) > sets
    rig.host.reset()
    assert (set(rig.session.run.sets), len(rig.session.pile)) == (sets, 2)


def test_a_scenario_with_a_set_and_no_training_learns_that_set():
    Path("own.yaml").write_text("stimuli: {a: {letters: AB, count: 20}}\nsteps: [caption: hi]")
    assert one_round(exhibit_of(Path("own.yaml")))[0] == {"A", "B"}


def test_classes_that_cannot_be_drawn_have_no_cards_to_show():
    Path("own.yaml").write_text("classes: ['+', '-']\nsteps: [caption: hi]")
    Path("hall.yaml").write_text("playlist: [own.yaml]")
    with pytest.raises(InputError, match="has no cards to show"):
        read_exhibit(Path("hall.yaml"))


def test_the_clock_of_an_export_counts_the_same_cards_as_the_curve():
    session = exhibit_of(export_of(taught(("O", "Sun"), ("C", "Moon")))).session
    assert (session.learner.presentations, session.learner.time_s) == (1, 0.5)  # the first card is under way
    session.hurry()
    assert session.learner.presentations == session.curve.cards == 2 * 40 * 10  # cards, poses, passes


def test_each_entry_is_prepared_once(monkeypatch):
    Path("own.yaml").write_text("steps: [caption: Welcome]")
    Path("hall.yaml").write_text("playlist: [own.yaml]")
    started = []
    monkeypatch.setattr(playlist, "checked", lambda plan: started.append(plan) or checked(plan))
    Kiosk(read_exhibit(Path("hall.yaml"))).reset()
    assert len(started) == 1


def test_an_exports_class_is_one_class_in_the_present_language():
    names = {"en": ["Sun", "Moon", "Fish"], "fr": ["Soleil", "Lune", "Poisson"]}
    rig = exhibit_of(export_of(taught(("O", "Sun"), ("X", "Fish"))), languages=["en", "fr"], class_names=names)
    rig.press("Français")
    rig.host.open_console()
    rig.session.hurry()
    teaching.letter(rig.console, "X")
    teaching.add_class(rig.console, "Poisson")
    rig.settle()
    assert rig.session.classes == ["Fish", "Sun"]
    teaching.letter(rig.console, "X")
    assert rig.console.player.sentence == "La machine dit Poisson."
    for menu, focus in (None, None), (None, Focus("response", 0)), (None, Focus("unit", 0)), (menus.deck, None):
        rig.console.open(menu)
        rig.console.pinned = focus
        rig.handler.draw(rig.surface)
        assert "Poisson" in rig.words and "Soleil" in rig.words
        assert "Fish" not in rig.words and "Sun" not in rig.words


def test_after_a_visit_the_playlist_goes_on():
    Path("hall.yaml").write_text("playlist: [letters, shapes]\nidle_s: 8\n")
    kiosk = Kiosk(read_exhibit(Path("hall.yaml")))
    kiosk.start_over()
    kiosk.update(9)
    assert kiosk.console.session.plan.name == "shapes"


def test_an_exhibit_in_a_playlist_is_named_as_one():
    Path("hall.yaml").write_text("playlist: [hall.yaml]\n")
    with pytest.raises(InputError, match=r"hall\.yaml:1: .* is an exhibit file, and a playlist takes scenarios"):
        read_exhibit(Path("hall.yaml"))
