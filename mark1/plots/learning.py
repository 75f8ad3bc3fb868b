"""Learning curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mark1.core.training import Training
from mark1.errors import InputError, nearest, quoted
from mark1.experiments.results import TrainResult
from mark1.experiments.runner import Run
from mark1.plots.drawing import Axes, Curve, draw_curves, given_or_new, scale

_TITLES = {
    "accuracy": "Right answers",
    "errors": "Wrong answers",
    "corrections": "Corrections",
    "pulses": "Pulses",
    "loss": "Loss",
}
_COUNTS = "errors", "corrections", "pulses"

OneTraining = Training | TrainResult


def learning_curve(
    source: Run | OneTraining | Sequence[OneTraining], y: str = "accuracy", *, label: str = "", ax: Axes | None = None
) -> Axes:
    """A figure for each pass of a training, or of a run's trainings end to end.

    `y` is accuracy, errors, corrections, pulses or, for a network, loss. Answers are counted before their correction.
    """
    if not (isinstance(y, str) and y in _TITLES):
        raise InputError(f"{quoted(y)} is not a choice{nearest(y, _TITLES)}", key="y")
    curves = []
    passes_before = 0.0
    trainings = _trainings_of(source)
    for number, training in enumerate(trainings, 1):
        name = label or getattr(training, "stimuli", "")
        if len(trainings) > 1:
            name = f"{number}. {name or 'training'}"
        rows = training.rows()
        if y in _COUNTS:
            rows = _for_each_pass(rows, y)
        drawn = [row for row in rows if row.get(y) is not None]
        if drawn:
            passes = [passes_before + row["passes"] for row in drawn]
            curves.append(Curve(name, passes, [row[y] for row in drawn]))
        if rows:
            passes_before += rows[-1]["passes"]
    if not curves:
        raise InputError(f"no training here has recorded its {y}")
    ax = given_or_new(ax)
    draw_curves(ax, curves)
    scale(ax.xaxis, "Passes through the lesson")
    scale(ax.yaxis, _TITLES[y], share=y == "accuracy")
    return ax


def _for_each_pass(rows: Sequence[dict[str, Any]], count: str) -> list[dict[str, Any]]:
    """In a very long training, a point has the sum of several passes. This makes it their mean."""
    spans = np.diff([0, *(row["passes"] for row in rows)]).clip(min=1).tolist()
    return [row | {count: row[count] / span} for row, span in zip(rows, spans, strict=True)]


def _trainings_of(source: Any) -> Sequence[OneTraining]:
    if isinstance(source, Run):
        return source.trainings
    trainings = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(each, OneTraining) for each in trainings):
        raise InputError(f"give a run, or what `train` returned, not {quoted(source)}")
    return trainings
