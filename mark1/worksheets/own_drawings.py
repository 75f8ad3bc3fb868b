"""The checks of worksheet 2: teaching your own drawings, and why they fail.

Everyone's drawings differ, so these try a student's functions on pictures of their own.
"""

from collections.abc import Mapping
from itertools import product
from types import SimpleNamespace
from typing import Any

import numpy as np

from mark1.errors import InputError
from mark1.hardware.machine import Machine
from mark1.stimuli import StimulusSet, make_deck
from mark1.sweeps.whole_sweep import sweep
from mark1.worksheets.checks import Checks, Wrong, as_number, as_numbers, require, require_unchanged, result_of

check = Checks()

_MAX_CARDS = 1000
_GOAL = 0.9
_SEEDS = 10
_EXAM_POSES = {"shift": 3, "rotation": 30}


def _letters(count: int) -> np.ndarray:
    """Small ones, in different places."""
    return make_deck(StimulusSet(letters="FLT", size=0.45, shift=4, count=count)).light


@check.question(1)
def _leave_one_out(held_out_score: Any) -> None:
    images = _letters(7)
    labels = np.array(list("aabbbab"))
    answers = np.array(list("abbbaaa"))  # what the stand-in for a machine says to each picture
    lessons: list[list[int]] = []

    def places_of(pictures: Any) -> list[int]:
        require(np.shape(pictures)[1:] == (20, 20), "A machine takes several pictures. For one, write images[[i]].")
        return [int(np.abs(images - np.asarray(picture, float)).sum(axis=(1, 2)).argmin()) for picture in pictures]

    def taught(pictures: Any, given_labels: Any) -> SimpleNamespace:
        lesson = places_of(pictures)
        require(list(given_labels) == list(labels[lesson]), "Each picture in a lesson must keep its own label.")
        lessons.append(lesson)

        def predict(shown: Any) -> np.ndarray:
            require(set(lesson).isdisjoint(places_of(shown)), "A machine is tested on a picture that it was taught.")
            return answers[places_of(shown)]

        return SimpleNamespace(predict=predict, score=lambda shown, wanted: np.mean(predict(shown) == wanted))

    case = "seven pictures of its own, labelled 'a' and 'b'"
    advice = "Use only the machines that `taught` gives inside your function, and their `score` or `predict`."
    given_images, given_labels = images.copy(), labels.copy()
    score = as_number(result_of(held_out_score, taught, given_images, given_labels, case=case, advice=advice))
    require_unchanged(given_images, images)
    require_unchanged(given_labels, labels)
    is_complete = len(lessons) == len(images) and all(len(set(lesson)) == len(images) - 1 for lesson in lessons)
    require(is_complete, "Teach a new machine for each picture, on all of the others.")
    require(np.isclose(score, np.mean(answers == labels)), "Return the share of right answers, from 0 to 1.")
    # The stand-in forgives more than the real machines of the next cell do.
    words = np.where(labels == "a", "moon", "house")
    result_of(held_out_score, _really_taught, images, words, case="real machines, on pictures labelled with words")


def _really_taught(images: Any, labels: Any) -> Machine:
    machine = Machine()
    machine.train(images, labels, passes=1)
    return machine


def _require_light(pictures: Any) -> None:
    """Later cells show these to a machine, which reads floats as running from 0 to 1."""
    require(isinstance(pictures, np.ndarray), "The values are right. Return them as a NumPy array.")
    require(
        pictures.dtype.kind in "iu",
        f"The values are right, but their type is {pictures.dtype}, and a machine needs whole numbers for light "
        "from 0 to 255. Give your result the `dtype` of the array that came in.",
    )


@check.question(2)
def _moving_pictures(moved: Any) -> None:
    for count, cells in product((3, 12), (2, 5, 0, 1, 3, 4)):
        images = np.random.default_rng(1).integers(1, 256, (count, 20, 20), np.uint8)
        given = images.copy()
        case = f"{count} pictures and cells = {cells}"
        returned = result_of(moved, given, cells, case=case)
        result = as_numbers(returned, images.shape, f"an array with the shape of `images`, for {case}")
        require_unchanged(given, images)
        is_moved = np.array_equal(result[:, :, cells:], images[:, :, : 20 - cells])
        require(is_moved, f"A move by {cells} cells goes wrong. The axes are picture, row and column.")
        require(not result[:, :, :cells].any(), "The columns that come in at the left should be dark.")
        _require_light(returned)


@check.question(3)
def _shared_a_units(overlap: Any) -> None:
    active = Machine().associate(_letters(4))
    for first, second in product(active, repeat=2):
        given = np.array([first, second])
        share = as_number(result_of(overlap, *given, case="two arrays of 512 booleans"))
        require_unchanged(given, np.array([first, second]))
        require(
            np.isclose(share, second[first].mean()),
            "Count the A-units that fire for both pictures. What should that count be a share of?",
        )


@check.question(4)
def _a_better_lesson(lesson: Any) -> None:
    is_plain = isinstance(lesson, Mapping) and set(lesson) <= {"count", "shift", "rotation"}
    require(is_plain, 'Give a dict with the keys "count", "shift" and "rotation".')
    require(as_number(lesson.get("count", 0)) <= _MAX_CARDS, f"The lesson may have at most {_MAX_CARDS:,} cards.")
    letters = {"letters": "EX", "size": 0.6}
    scenario = {
        "stimuli": {"lesson": {**letters, **lesson}, "exam": {**letters, "count": 500, **_EXAM_POSES}},
        "steps": [{"train": {"stimuli": "lesson", "passes": 10}}, {"test": "exam"}],
    }
    try:
        rows = sweep(scenario, seeds=_SEEDS, jobs=1)
    except InputError as error:
        raise Wrong(f"That is not a lesson: {error}") from None
    require(not rows[0]["error"], f"That is not a lesson: {rows[0]['error']}")
    accuracy = np.mean([row["accuracy"] for row in rows])
    require(accuracy >= _GOAL, f"Machines with this lesson get {accuracy:.1%} on average. {_what_it_lacks(lesson)}")


def _what_it_lacks(lesson: Mapping[str, Any]) -> str:
    if all(lesson.get(key) == most for key, most in _EXAM_POSES.items()):
        return "Its cards are moved and turned as the exam's are, but there are many poses to learn. Try more cards."
    hint = "In what ways does the exam differ from it?"
    return f"{hint} More cards may help too." if lesson.get("count", 0) < _MAX_CARDS else hint


@check.question(5)
def _centring(centred: Any) -> None:
    for image in _letters(12):
        given = image.copy()
        returned = result_of(centred, given, case="one picture of 20 by 20, with a small letter on it")
        result = as_numbers(returned, image.shape, "one picture of 20 by 20")
        require_unchanged(given, image)
        require(np.array_equal(_figure_in(result), _figure_in(image)), "The figure should move, and not change.")
        middle = [np.average(places, weights=result) for places in np.indices(result.shape)]
        is_centred = np.allclose(middle, 9.5, rtol=0, atol=0.501)
        require(is_centred, f"A letter's ink ends up around row {middle[0]:.1f} and column {middle[1]:.1f}.")
        _require_light(returned)


def _figure_in(image: np.ndarray) -> np.ndarray:
    """The smallest rectangle that holds all of the ink."""
    rows, columns = np.nonzero(image)
    require(len(rows), "The picture comes back dark.")
    return image[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
