"""The report of a run, and of its story if that was told."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mark1.diagnosis.remarks import Remark
from mark1.experiments.results import Result, TestResult
from mark1.experiments.runner import Run
from mark1.hardware.abilities import has_plugboard
from mark1.replays.claims import StoryResult
from mark1.reports.page import render
from mark1.reports.plots import Curve, line_plot
from mark1.reports.result_files import results_of
from mark1.reports.story_plots import plots_of
from mark1.settings.yaml_text import dump_yaml
from mark1.stimuli.cards import in_turn

# A page shows no more than these. The files beside it hold everything.
_STEPS, _SETS, _CARDS, _TESTS, _CURVES, _CLASSES, _FRAMES = 60, 8, 12, 4, 8, 40, 40


def run_page(run: Run, told: StoryResult | None, remarks: Sequence[Remark], picture: bytes | None, command: str) -> str:
    """`picture` is a PNG of the console, and `command` repeats the run."""
    scenario = run.plan.scenario
    tests = [(number, result) for number, result in enumerate(run.results) if isinstance(result, TestResult)]
    used = {result.summary.get("stimuli") for result in run.results}
    decks = [(name, run.deck_as_used(name)) for name in scenario.stimuli if name in used][:_SETS]
    return render(
        "report.html",
        title=run.plan.title,
        kind="run" if not told else "replay" if told.story.date else "lesson",
        description=scenario.description,
        story=scenario.story,
        told=told,
        plots=plots_of(told.trials) if told else [],
        picture=picture,
        mark_one=has_plugboard(run.learner),
        steps=[_step(result) for result in run.results[:_STEPS]],
        more_steps=len(run.results[_STEPS:]),
        samples=[(name, deck, _cards(run, name, _sample(deck.labels), deck.labels)) for name, deck in decks],
        curves=_curves(run),
        tests=[_test(run, number, result) for number, result in tests[-_TESTS:]],
        results=results_of(run, told),
        remarks=remarks,
        resolved=dump_yaml(run.plan.resolved()),
        command=command,
    )


def _step(result: Result) -> dict[str, str]:
    if result.kind == "caption":
        return {"kind": "", "caption": result.caption, "outcome": ""}
    return {"kind": result.kind, "caption": result.caption, "outcome": result.describe()}


def _sample(labels: np.ndarray) -> np.ndarray:
    """The places of a few pictures: from each class in turn or, with too many classes, from all through the set."""
    if len(np.unique(labels)) > _CARDS:
        return np.linspace(0, len(labels) - 1, _CARDS).astype(int)
    return in_turn(labels)[:_CARDS]


def _cards(run: Run, name: str, which: np.ndarray, labels: Any) -> list[tuple[np.ndarray, str, str]]:
    """Some of a set's pictures as the S-units see them, each with its label and its file."""
    seen = run.learner.retina(run.deck_as_used(name).light[which] / 255) if len(which) else np.empty(0, bool)
    light = seen * np.uint8(255) if seen.dtype == bool else seen
    if light.ndim == 4:  # sequences: their frames go side by side, with a grey line between
        ruled = np.pad(light[:, :_FRAMES], [(0, 0), (0, 0), (0, 0), (0, 1)], constant_values=128)
        light = np.concatenate(ruled.swapaxes(0, 1), axis=2)[:, :, :-1]
    return [
        (picture, str(labels[place]), run.deck_as_used(name).file(place))
        for picture, place in zip(light, which, strict=True)
    ]


def _curves(run: Run) -> list[str]:
    """The trainings end to end: their accuracy and, where they have one, their loss."""
    trainings = [result for result in run.trainings if result.curve][:_CURVES]
    plots: list[str] = []
    for column, name in ("accuracy", "right answers"), ("loss", "loss"):
        curves, before = [], 0.0
        for result in trainings:
            if rows := [row for row in result.curve if row.get(column) is not None]:
                passes = [before + row["passes"] for row in rows]
                curves.append(Curve(result.stimuli, passes, [row[column] for row in rows]))
            before += result.curve[-1]["passes"]
        if sum(len(curve.x) for curve in curves) > 1:
            plots.append(line_plot(curves, "passes", name, share=column == "accuracy"))
    return plots


def _test(run: Run, number: int, result: TestResult) -> dict[str, Any]:
    name = result.stimuli
    classes = result.classes
    shown = run.deck_as_used(name).labels
    said = np.array([*classes, "nothing"])[result.answers]
    wrong = np.flatnonzero(result.answers != result.expected)
    wrong = wrong[_sample(shown[wrong])] if len(wrong) else wrong
    counts = result.confusion.tolist() if 0 < len(classes) <= _CLASSES else []
    return {
        "number": number,
        "summary": result.summary,
        "classes": classes,
        "confusion": [(label, row) for label, row in zip(classes, counts, strict=False) if any(row)],
        "misread": _cards(run, name, wrong, {place: f"{shown[place]} → {said[place]}" for place in wrong}),
    }
