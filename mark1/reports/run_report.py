"""The report of a run, and of its story if that was checked."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mark1 import plots
from mark1.diagnosis.remarks import Remark
from mark1.experiments.results import Result, TestResult
from mark1.experiments.runner import Run
from mark1.hardware.capabilities import has_plugboard
from mark1.plots.answers import MAX_NAMED_CLASSES, confusion_size
from mark1.plots.pictures import sample_of, size_for
from mark1.replays.claims import StoryResult
from mark1.reports.curve_names import named_trainings
from mark1.reports.figure_rendering import render_svg
from mark1.reports.page import render
from mark1.reports.result_files import results_of
from mark1.reports.story_plots import plots_of
from mark1.reports.summary_sentences import run_outcome, story_outcome
from mark1.settings.yaml_text import dump_yaml

# A page shows no more than these. The files beside it hold everything.
_STEPS = 60
_SETS = 8
_CARDS = 12
_TESTS = 4
_CURVES = 8


class Sample(NamedTuple):
    """A few of a set's pictures."""

    pictures: int
    drawing: str
    files: list[str]  # if they came from a folder


def run_page(
    run: Run, story_result: StoryResult | None, remarks: Sequence[Remark], picture: bytes | None, command: str
) -> str:
    """`picture` is a PNG of the console, and `command` repeats the run."""
    scenario = run.plan.scenario
    tests = [(number, result) for number, result in enumerate(run.results) if isinstance(result, TestResult)]
    used = {result.summary.get("stimuli") for result in run.results}
    decks = [(name, run.deck_as_used(name)) for name in scenario.stimuli if name in used][:_SETS]
    return render(
        "report.html",
        title=run.plan.title,
        kind="run" if not story_result else "replay" if story_result.story.date else "lesson",
        description=scenario.description,
        story=scenario.story,
        story_result=story_result,
        outcome=[story_outcome(story_result)] if story_result else run_outcome(run),
        plots=plots_of(story_result.trials) if story_result else [],
        picture=picture,
        has_a_units=has_plugboard(run.learner) and run.learner.config.plugboard.wiring != "identity",
        steps=[_step(result) for result in run.results[:_STEPS]],
        more_steps=len(run.results[_STEPS:]),
        samples=[
            (name, deck, _cards(run, name, sample_of(deck.label_names, _CARDS), deck.label_names))
            for name, deck in decks
        ],
        curves=_curves(run),
        tests=[_test(run, number, result) for number, result in tests[-_TESTS:]],
        results=results_of(run, story_result),
        remarks=remarks,
        resolved=dump_yaml(run.plan.resolved()),
        command=command,
    )


def _step(result: Result) -> dict[str, str]:
    if result.kind == "caption":
        return {"kind": "", "caption": result.caption, "outcome": ""}
    return {"kind": result.kind, "caption": result.caption, "outcome": result.describe()}


def _cards(run: Run, name: str, which: np.ndarray, labels: np.ndarray) -> Sample:
    """Some of a set's pictures as the S-units see them, each with its label."""
    deck = run.deck_as_used(name)
    draw = partial(plots.retina, deck.light[which] / 255, labels[which], machine=run, count=_CARDS)
    drawing = render_svg(draw, size_for(len(which), deck.light.shape[1:]))
    return Sample(len(which), drawing, [deck.file(place) for place in which if deck.files])


def _curves(run: Run) -> list[str]:
    """The trainings end to end: their accuracy and, where they have one, their loss."""
    trainings = [result for result in named_trainings(run) if result.curve][:_CURVES]
    drawings: list[str] = []
    for column in "accuracy", "loss":
        points = sum(row.get(column) is not None for result in trainings for row in result.curve)
        if points > 1:
            drawings.append(render_svg(partial(plots.learning_curve, trainings, column)))
    return drawings


def _test(run: Run, number: int, result: TestResult) -> dict[str, Any]:
    shown = run.deck_as_used(result.stimuli).label_names
    said = np.array([*result.classes, "nothing"])[result.answers]
    wrong = np.flatnonzero(result.answers != result.expected)
    misread = None
    if len(wrong):
        captions = np.char.add(np.char.add(shown.astype(str), " → "), said)
        misread = _cards(run, result.stimuli, wrong[sample_of(shown[wrong], _CARDS)], captions)
    confusion = ""
    if len(result.classes) <= MAX_NAMED_CLASSES:
        confusion = render_svg(partial(plots.confusion, result), confusion_size(result))
    return {"number": number, "summary": result.summary, "confusion": confusion, "misread": misread}
