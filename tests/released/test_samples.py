"""Machines that were saved by a release open whole, and behave as they did then."""

import numpy as np
import pytest
from released.record import HERE, behaviour, write_pages

from mark1.console.control.files import opened_machine
from mark1.core.format_versions import FORMAT
from mark1.core.loading import load_learner
from mark1.core.registry import LEARNERS

SAMPLES = sorted(HERE.glob("format-*/*.npz"))
FIRST_FORMATS = {"adaline": 2, "crossbar": 2}  # for the kinds that format 1 did not have
INTEGER_KINDS = "mark1", "hierarchy"


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return write_pages(tmp_path_factory.mktemp("pages"))


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_every_format_has_a_sample_of_every_kind_of_learner(number):
    kinds = {load_learner(path).config.learner for path in HERE.glob(f"format-{number}/*.npz")}
    assert kinds == {kind for kind in LEARNERS.bundled if FIRST_FORMATS.get(kind, 1) <= number}


@pytest.mark.parametrize("path", SAMPLES, ids=name_of)
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_sample_gives_its_recorded_answers_and_carries_on(path, saved_again, pages, tmp_path):
    with np.load(HERE / f"{path.parent.name}-behaviour.npz") as recorded:
        expected = {key.split(".")[1]: recorded[key] for key in recorded if key.startswith(f"{path.stem}.")}
    if saved_again:
        load_learner(path).save(tmp_path / "again.npz")
        path = tmp_path / "again.npz"
    found = behaviour(path, pages)
    for key in "values", "answers", "page_retinas":
        assert np.array_equal(found[key], expected[key]), key
    # The last digits of a network's sums differ between processors, and L-BFGS magnifies them.
    kind = load_learner(path).config.learner
    tolerance = 0 if kind in INTEGER_KINDS else 1e-3
    assert found["strengths"] == pytest.approx(expected["strengths"], rel=0, abs=tolerance)
    if kind != "search":
        assert found["later_values"] == pytest.approx(expected["later_values"], rel=0, abs=10 * tolerance)


@pytest.mark.parametrize("path", [path for path in SAMPLES if path.stem == "console"], ids=name_of)
def test_the_console_finds_its_deck_again(path):
    deck = opened_machine(path).pile
    assert [card.label for card in deck] == ["tent", "ring", "é"]
    assert all(card.light.shape == (20, 20) and card.light.any() for card in deck)
