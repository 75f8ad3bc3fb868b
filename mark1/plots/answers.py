"""What a machine answers: against the right answers, and over the plane of two inputs."""

from typing import Any

import numpy as np

from mark1.core.labels import name_of
from mark1.core.learner import Learner
from mark1.errors import InputError, quoted
from mark1.experiments.results import TestResult
from mark1.experiments.runner import Run
from mark1.hardware.engine import weight_maps
from mark1.plots.drawing import COLOURS, INK, MARKERS, Axes, given_or_new, legend, text
from mark1.plots.pictures import learner_of

MAX_NAMED_CLASSES = 40  # a larger confusion matrix has no names or counts
_MAX_NAME = 24  # characters


def confusion(
    source: Run | TestResult | Learner[Any], images: Any = None, labels: Any = None, *, ax: Axes | None = None
) -> Axes:
    """How often each class got each answer: in a test, in a run's last test, or from a machine on these pictures."""
    test = _test_of(source, images, labels)
    is_shown = test.confusion.any(axis=1)
    counts = test.confusion[is_shown]
    shares = counts / counts.sum(axis=1, keepdims=True)
    ax = given_or_new(ax, confusion_size(test))
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none", aspect="auto")
    ax.set(xlabel="What it said", ylabel="What it was shown")
    ax.grid(False)
    if len(test.classes) > MAX_NAMED_CLASSES:
        return ax
    names = [text(name, _MAX_NAME) for name in test.classes]
    ax.set_yticks(range(len(counts)), np.array(names)[is_shown].tolist())
    is_crowded = len(names) > 6 or max(map(len, names)) > 6
    ax.set_xticks(range(len(names) + 1), [*names, "nothing"])
    for label in ax.get_xticklabels():
        if is_crowded and len(label.get_text()) > 2:
            label.set_rotation(90)
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.55 else INK
        ax.text(column, row, f"{counts[row, column]:,}", ha="center", va="center", color=colour, fontsize="small")
    return ax


def confusion_size(test: TestResult) -> tuple[float, float]:
    """Inches for a figure of this test."""
    side = min(7, 1.6 + 0.26 * len(test.classes))
    names = 0.08 * min(_MAX_NAME, max(map(len, test.classes)))
    return side + names + 1, side + names


def _test_of(source: Any, images: Any, labels: Any) -> TestResult:
    if images is not None:
        learner = learner_of(source)
        if not learner.classes:
            raise InputError("the machine has no classes yet; train it first")
        frames, expected, _, classes = learner.labelled(images, labels)
        names = tuple(map(name_of, classes))
        return TestResult(stimuli="", classes=names, expected=expected, answers=learner.read(frames).answers)
    if isinstance(source, TestResult):
        return source
    if isinstance(source, Run) and source.tests:
        return source.tests[-1]
    raise InputError(f"give a test, a run that has one, or a machine and some pictures, not only {quoted(source)}")


def plane(machine: Learner[Any] | Run, images: Any = None, labels: Any = None, *, ax: Axes | None = None) -> Axes:
    """For a retina of two cells: the answer at every pair of brightnesses, with any pictures as points."""
    from matplotlib.colors import ListedColormap, to_rgba
    from matplotlib.patches import Patch

    learner = learner_of(machine)
    if learner.config.photocells.cells != 2 or not learner.classes:
        raise InputError("this needs a machine with two photocells, that has been given its classes")
    labelled = None if images is None else learner.labelled(images, labels)  # checked before anything is drawn
    answers, _ = weight_maps.plane(learner.copy())  # a copy, because planes are cached by their machine
    names = [text(name_of(label), _MAX_NAME) for label in learner.classes]
    colours = [COLOURS[place % len(COLOURS)] for place in range(len(names))]
    tints = ListedColormap(np.array([to_rgba(colour, 0.25) for colour in ("white", *colours)]))
    ax = given_or_new(ax, (5.2, 3.4))
    ax.imshow(answers, cmap=tints, vmin=-1.5, vmax=len(names) - 0.5, extent=(0, 1, 0, 1), interpolation="none")
    entries: list[tuple[Any, str]] = [
        (Patch(facecolor=tints(int(place) + 1), edgecolor="grey"), f"says {[*names, 'nothing'][place]}")
        for place in np.unique(answers)
    ]
    if labelled is not None:
        frames, expected, _, _ = labelled
        points = frames.light[:, :2] / (1 if frames.binary else 255)
        for place in np.unique(expected):
            x, y = points[expected == place].T
            (dots,) = ax.plot(x, y, MARKERS[place % len(MARKERS)], color=colours[place], markersize=9)
            entries.append((dots, f"should be {names[place]}"))
    ax.set(xlabel="Light on the first cell", ylabel="Light on the second cell", xlim=(-0.07, 1.07), ylim=(-0.07, 1.07))
    ax.grid(False)
    legend(ax, entries, outside=True)
    return ax
