"""Whether the panels' figures and sentences hold for unusual machines and settings."""

from pathlib import Path

import numpy as np
import pytest
from console.rig import Rig

from mark1 import Machine
from mark1.console import language
from mark1.console.control.console_state import Focus
from mark1.console.model import narration
from mark1.console.model.diagram import diagram_of
from mark1.console.model.snapshot import CardPlayback
from mark1.console.view import worked_mistake
from mark1.console.view.panels import plane, worked_step
from mark1.console.view.panels.diagram import plain, told_apart

TWO_CELLS = "photocells: {rows: 1, columns: 2}"


def paused(machine, stimuli="{truth_table: or}"):
    Path("own.yaml").write_text(f"machine: {{{machine}}}\nstimuli: {{a: {stimuli}}}\nsteps: [train: a]")
    rig = Rig("own.yaml")
    rig.console.player.pause()
    return rig


def words_of(rig):
    rig.handler.draw(rig.surface)
    return rig.words.split(" | ")


def test_with_a_sum_for_each_class_the_sums_include_their_biases():
    rig = paused(
        f"base: mlp, {TWO_CELLS}, network: {{hidden: []}}", "{numbers: {a: [[0, 0]], b: [[0, 1]], c: [[1, 0]]}}"
    )
    rig.session.hurry()
    rig.console.player.look()
    inputs, [layer] = diagram_of(rig.console.snapshot)
    assert abs(layer.biases).max() > 0.01
    shown = [words for words in words_of(rig) if words.startswith("Σ")]
    assert shown == [f"Σ {plain(total)}" for total in layer.weights @ inputs + layer.biases]


@pytest.mark.parametrize(
    "edit",
    [
        {"set": {"photocells.gamma": 0.5}},
        {"damage": {"part": "dead_cells", "indices": [0]}},
        {"damage": {"part": "units", "indices": [0]}},
    ],
)
def test_no_straight_boundary_is_drawn_from_weights_whose_inputs_are_distorted(edit, monkeypatch):
    rig = paused(f"base: textbook, {TWO_CELLS}")
    lines = []
    monkeypatch.setattr(plane, "_line", lambda *arguments: lines.append(arguments))
    words_of(rig)
    assert len(lines) == 1
    rig.console.do(**edit)
    words_of(rig)
    assert len(lines) == 1


def test_more_and_back_always_turn_the_page_of_a_units():
    rig = paused(f"base: ideal, {TWO_CELLS}, association: {{units: 8, excitatory: 1, inhibitory: 1}}")
    rig.console.enlarged = "cords"
    words_of(rig)
    for label, unit in zip(["More"] * 3 + ["Back"] * 3, [6, 0] * 3, strict=True):
        rig.press(label)
        assert f"A-unit {unit}" in words_of(rig)


@pytest.mark.parametrize(("share", "shown"), [(0.004, "0.4%"), (0.125, "12.5%"), (0.3, "30%"), (0.996, "99.6%")])
def test_a_share_of_damage_is_not_rounded_to_none_or_all(share, shown):
    console = Rig().console
    console.do(damage={"part": "wires", "share": share})
    assert console.player.sentence == f"{shown} of the wires are now pulled out."


def test_stuck_dials_on_perfect_motors_are_not_blamed_on_the_motors():
    rig = paused("base: ideal, potentiometers: {stuck: 0.5}", "{letters: EX}")
    rig.keys("end")
    rig.settle()
    assert any("from backlash, stuck dials or other flaws" in words for words in words_of(rig))


def test_counts_have_the_thousands_separator_of_the_language():
    """In Spanish and French, 1,000 is one."""
    rig = paused("base: ideal, association: {units: 1100, threshold: -20}", "{letters: EX, count: 1200}")
    rig.session.hurry()
    rig.console.player.look()
    rig.console.player.speed = 1000
    language.use(language.load_language("es"))
    counts = 1000, rig.session.learner.presentations, np.count_nonzero(rig.console.snapshot.active)
    assert min(counts) >= 1000
    assert set(map(language.number, counts)) <= set(words_of(rig))


def presentations(rig, count):
    """The first cards of the lesson, one after another."""
    deck = rig.session.run.deck_as_used("a")
    before = rig.session.learner
    for number in range(count):
        light = deck.light[number % len(deck.light)]
        label = str(deck.labels[number % len(deck.light)])
        after = before.copy()
        place = np.array([rig.session.classes.index(label)], np.int32)
        after.present(after.frames_of_light(light[None]), np.zeros(1, np.int32), place)
        yield CardPlayback(before, after, light, label)
        before = after


@pytest.mark.parametrize("system", ["alpha", "beta", "gamma"])
@pytest.mark.parametrize(
    "machine",
    [
        "base: ideal",
        "base: ideal, response: {code: strongest, bias: true}",
        "base: ideal, response: {code: strongest, source_sets: shared}",
        "base: textbook",
        "base: textbook, association: {signed: true}",
    ],
)
@pytest.mark.parametrize("broken_share", [0, 0.3])
def test_the_arrows_and_the_counts_follow_the_dials_that_move(machine, system, broken_share):
    rig = paused(f"{machine}, trainer: {{system: {system}}}", "{letters: EXO}")
    rig.console.do(damage={"part": "units", "share": broken_share})
    has_moved = False
    for showing in presentations(rig, 4):
        pairs = zip(showing.read.banks, showing.at(showing.ends.rest).banks, strict=True)
        moves = np.concatenate([np.sign(after.values - before.values) for before, after in pairs])
        assert np.array_equal(np.concatenate([bank.motion for bank in showing.read.banks]), moves)
        for way, count in ("up", (moves > 0).sum()), ("down", (moves < 0).sum()):
            assert count < 2 or f"It turns {count:,} weights {way}." in narration.verdict(showing)
        has_moved |= moves.any()
    assert has_moved or (system == "gamma" and "signed" in machine)


@pytest.mark.parametrize(
    ("edit", "inputs"),
    [({"damage": {"part": "dead_cells", "indices": [0]}}, [0, 0.6]), ({"set": {"photocells.gamma": 2}}, [0.36, 0.36])],
)
def test_a_later_networks_inputs_are_what_its_photocells_pass_on(edit, inputs):
    rig = paused(f"base: mlp, {TWO_CELLS}")
    rig.console.player.picture = np.full((1, 2), 153, np.uint8)
    rig.console.do(**edit)
    assert diagram_of(rig.console.snapshot).inputs == pytest.approx(inputs, abs=0.005)


def test_with_several_outputs_the_worked_step_names_the_one_that_it_lists():
    rig = paused(
        f"base: mlp, {TWO_CELLS}, network: {{hidden: []}}, descent: {{batch: 1, rate: 1}}",
        "{numbers: {a: [[1, 1]], b: [[0, 1]], c: [[1, 0]]}}",
    )
    [showing] = [each for each in presentations(rig, 3) if each.label == "c"]
    old, new = (plain(learner.weights[0][0, 2]) for learner in (showing.before, showing.after))
    assert worked_step._lines(showing)[1:3] == ["Weights of the sum for c:", f"w₁:  {old} → {new}"]


def test_a_mean_is_called_a_mean():
    rig = paused("base: ideal, response: {rule: mean, code: strongest}, trainer: {system: gamma}", "{letters: EX}")
    rig.keys("end")
    rig.settle()
    assert rig.words.count("have a mean of") == 2 and "greatest mean wins" in rig.words
    assert "come to" not in rig.words and "= " not in rig.words
    rig.keys("escape")
    rig.console.pin(Focus("response", 0))
    assert any("Its active dials have a mean of" in words for words in words_of(rig))


def test_a_bias_is_spoken_of_as_the_threshold():
    rig = paused("base: textbook, photocells: {rows: 1, columns: 2}", "{truth_table: and}")
    for showing in presentations(rig, 12):
        change = showing.at(showing.ends.rest).banks[0].values - showing.read.banks[0].values
        said = narration.verdict(showing)
        assert ("The threshold goes up." in said, "The threshold goes down." in said) == (
            change[-1] < 0,
            change[-1] > 0,
        )
        assert ("weight" in said) == change[:-1].any()


def test_a_correction_shows_the_sum_that_was_wrong_and_marks_the_new_one():
    rig = paused(f"base: textbook, {TWO_CELLS}, trainer: {{rate: 0.1}}", "{truth_table: nand}")
    showing = next(each for each in presentations(rig, 8) if each.wrong and each.label == "0")
    assert showing.before.values.tolist() == [[0.1, 0]]
    rig.console.player.replay(showing)
    rig.console.start(rig.console.player.step("card"))
    rig.settle()
    words = words_of(rig)
    assert "The sum was 0.10 > −0.10." in words
    assert any(each.startswith("Now:") and each.endswith("0 × 1 − 0.10 × 1 = −0.10 < 0") for each in words)
    assert "The right answer is 0. It turns 2 weights down." in narration.verdict(showing)


def test_a_networks_worked_step_has_its_threshold_and_mentions_its_hidden_weights():
    rig = paused(f"base: mlp, {TWO_CELLS}, network: {{hidden: [2]}}, descent: {{batch: 1, rate: 1}}")
    *_, showing = presentations(rig, 4)
    old, new = (plain(-learner.weights[-1][-1, 0]) for learner in (showing.before, showing.after))
    assert worked_step._lines(showing)[-2:] == [f"threshold:  {old} → {new}", "The hidden weights change too."]


@pytest.mark.parametrize(("rate", "change"), [(0.001, "0.001"), (0.015, "0.015"), (0.25, "0.25")])
def test_a_small_rate_shows_its_changes(rate, change):
    rig = paused(f"base: textbook, {TWO_CELLS}, trainer: {{rate: {rate}}}", "{truth_table: nand}")
    showing = next(each for each in presentations(rig, 8) if each.wrong and each.label == "0")
    assert worked_step._lines(showing)[:4] == [
        f"The sum was {change} > −{change}.",
        "Wrong: it should be 0.",
        f"w₁:  {change} → 0",
        f"w₂:  0 → −{change}",
    ]


def test_numbers_that_differ_are_shown_as_differing():
    assert told_apart(0.5, 0.501) == ("0.500", "0.501")
    assert told_apart(0.5, 0.5) == ("0.50", "0.50")


@pytest.mark.parametrize(
    ("figures", "sentence"),
    [
        ((2.226, -0.252, 1.974), "−0.252 V and +2.226 V make +1.974 V."),
        ((2.2, -0.25, 1.95), "−0.25 V and +2.20 V make +1.95 V."),
    ],
)
def test_rounding_is_not_blamed_on_the_hardware(figures, sentence):
    assert worked_mistake._outcome(Machine("ideal"), *figures) == sentence
