"""What a notebook shows for a machine, a training, a set, a run, a test, a probe and a device."""

import base64
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from mark1 import plots
from mark1.core.labels import name_of
from mark1.core.learner import Learner
from mark1.core.training import Training
from mark1.errors import InputError
from mark1.experiments.results import TestResult, TrainResult
from mark1.experiments.runner import Run
from mark1.hardware.capabilities import has_plugboard
from mark1.hardware.devices.device import Device
from mark1.hardware.engine.probes import Probe
from mark1.plots.answers import confusion_size
from mark1.plots.pictures import size_for, weight_maps_of, weights_size
from mark1.reports.curve_names import named_trainings
from mark1.reports.figure_rendering import render_svg
from mark1.reports.page import render
from mark1.reports.summary_sentences import run_outcome, score_in_words
from mark1.stimuli import Deck, StimulusSet, make_deck
from mark1.wording import counted, duration, first_few

_MAX_NAMES = 12
_MAX_STEPS = 20
_PICTURES = 12
_CURVE_INCHES = 5.2, 2.9


def display(
    title: str,
    text: str = "",
    table: Sequence[Sequence[object]] = (),
    figures: Sequence[str] = (),
    heading: Sequence[object] = (),
) -> str:
    return render("display.html", title=title, text=text, table=table, figures=figures, heading=heading)


def figure(plot: Callable[..., object], size: tuple[float, float] = _CURVE_INCHES) -> str:
    """A plot as the address of an image, since a notebook removes inline SVG from output that it does not trust."""
    return f"data:image/svg+xml;base64,{base64.b64encode(render_svg(plot, size).encode()).decode()}"


def learner_html(learner: Learner[Any]) -> str:
    rows, columns = learner.config.photocells.shape
    parts = [f"{rows} × {columns} photocells"]
    if has_plugboard(learner):
        if learner.config.plugboard.wiring != "identity":
            parts.append(counted(learner.config.units, "A-unit"))
        parts.append(counted(learner.r_units, "R-unit"))
    if learner.classes:
        parts.append(counted(learner.values.size, "weight"))
    table = [
        ("Parts", ", ".join(parts)),
        ("Classes", first_few(list(map(name_of, learner.classes)), _MAX_NAMES) or "none yet"),
        ("Shown so far", f"{counted(learner.presentations, 'picture')}, in {duration(learner.time_s)} of machine time"),
    ]
    broken = [f"{name.replace('_', ' ')} {mask.sum():,}" for name, mask in learner.faults().items() if mask.any()]
    if broken:
        table.append(("Broken", ", ".join(broken)))
    if learner.reading:
        table.append(("Input", str(learner.reading)))
    found = weight_maps_of(learner)
    figures = []
    if any(each.weights.any() for each in found):
        figures.append(figure(partial(plots.weights, learner), weights_size(found)))
    return display(f"{type(learner).__name__} with seed {learner.seed}", learner.config.title, table, figures)


def training_html(training: Training | TrainResult) -> str:
    counts = f"{training.tally.in_words()}."
    return display(f"Training: {training.reason or 'not finished'}", counts, figures=_curve_of([training]))


def deck_html(deck: Deck) -> str:
    classes, counts = np.unique(deck.label_names, return_counts=True)
    table = [
        (
            "Classes",
            first_few([f"{name} ({count:,})" for name, count in zip(classes, counts, strict=True)], _MAX_NAMES),
        ),
        ("Input", str(deck.reading)),
    ]
    size = size_for(min(len(deck), _PICTURES), deck.light.shape[1:])
    pictures = figure(partial(plots.retina, deck, count=_PICTURES), size)
    return display(f"A set of {counted(len(deck), 'picture')}", table=table, figures=[pictures])


def set_html(spec: StimulusSet) -> str:
    """A set of files is only described, since to read it could take minutes."""
    if spec.source.recorded and spec.kind not in ("digits", "data"):
        return display("A set of stimuli", f"{spec!r}. Give it to mark1.make_deck to read it and see its pictures.")
    try:
        return deck_html(make_deck(spec))
    except InputError as error:
        return display("A set of stimuli", f"{spec!r}. On a retina of 20 × 20: {error}")


def run_html(run: Run) -> str:
    table = [(result.kind, result.describe()) for result in run.results[:_MAX_STEPS]]
    if run.results[_MAX_STEPS:]:
        table.append(("…", f"and {counted(len(run.results) - _MAX_STEPS, 'more step')}"))
    figures = _curve_of(named_trainings(run)) + [_confusion_of(test) for test in run.tests[-1:]]
    return display(run.plan.title, " ".join(run_outcome(run)), table, figures)


def test_html(test: TestResult) -> str:
    title = f"Test on {test.name or test.stimuli}"
    return display(title, f"It got {score_in_words(test)}.", figures=[_confusion_of(test)])


def probe_html(probe: Probe) -> str:
    rows = len(probe["time_s"])
    table = [(part, counted(len(probe.columns_of(part)), "member")) for part in probe.parts]
    figures = [figure(partial(plots.probe, probe), (7, 3.2))] if rows else []
    return display("Probe", f"{counted(rows, 'row')}, one for each {probe.every}.", table, figures)


def device_html(device: Device) -> str:
    return display("Device", device.describe(), figures=[figure(partial(plots.device, device), (5.6, 3.2))])


def _curve_of(trainings: Sequence[Training | TrainResult]) -> list[str]:
    """The learning curve, if it has more than one point."""
    if sum(len(training.curve) for training in trainings) < 2:
        return []
    return [figure(partial(plots.learning_curve, trainings))]


def _confusion_of(test: TestResult) -> str:
    return figure(partial(plots.confusion, test), confusion_size(test))
