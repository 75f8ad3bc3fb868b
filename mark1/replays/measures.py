"""What a story can measure on a finished run.

accuracy, corrections, ...   any number in a step's summary; dots reach inside it, and a list is a series
curve.accuracy, curve....    a column of a training curve, against passes
the functions of MEASURES    worked out from a step's stimuli and answers, and the machine as the run left it
"""

from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mark1 import theory
from mark1.core.labels import numbers_of
from mark1.errors import InputError, nearest, quoted
from mark1.experiments.runner import Result, Run
from mark1.hardware.machine import Machine
from mark1.stimuli import Deck

Value = float | dict[float, float]
"""One number, or a number for each place of a series."""


class Measure(NamedTuple):
    take: Callable[[Run, Result], Value]
    share: bool  # shown as a percentage
    of_test: bool  # it needs a test's answers


MEASURES: dict[str, Measure] = {}


def measure(share: bool = False, of_test: bool = False) -> Callable[[Any], Any]:
    """Offer a function to every story, under its own name."""
    return lambda take: MEASURES.setdefault(take.__name__, Measure(take, share, of_test)).take


def is_share(name: str) -> bool:
    return MEASURES[name].share if name in MEASURES else name.endswith(("accuracy", "undecided"))


def take(run: Run, name: str, step: str | None = None) -> Value:
    result = result_with(run, name, step)
    return MEASURES[name].take(run, result) if name in MEASURES else _recorded(result)[name]


def result_with(run: Run, name: str, step: str | None) -> Result:
    """The last of the chosen steps that has this measure."""
    chosen = [
        result
        for number, result in enumerate(run.results)
        if step in (None, str(number), result.summary.get("name"), result.summary.get("stimuli"))
    ]
    if not chosen:
        raise InputError(f"no step has the name, stimuli or number {quoted(step)}", key="step")
    offered: list[str] = []
    for result in reversed(chosen):
        if result.summary.get("stimuli"):
            offered += [key for key, each in MEASURES.items() if result.answers is not None or not each.of_test]
        if name in offered or name in (offered := offered + list(_recorded(result))):
            return result
    cause = "needs a `test` step" if name in MEASURES else f"is not measured here{nearest(name, offered)}"
    raise InputError(f"{quoted(name)} {cause}", key="measure")


def _recorded(result: Result) -> dict[str, Value]:
    found: dict[str, Value] = {}

    def gather(name: str, value: Any) -> None:
        if isinstance(value, Real):
            found[name] = float(value)
        elif isinstance(value, dict):
            for key, inner in value.items():
                gather(f"{name}.{key}".lstrip("."), inner)
        elif isinstance(value, list) and value and all(isinstance(each, Real) for each in value):
            found[name] = dict(enumerate(map(float, value), 1))

    gather("", result.summary)
    for row in result.curve:
        for column, value in row.items():
            if isinstance(value, int | float):
                found.setdefault(f"curve.{column}", {})[row["passes"]] = value  # type: ignore[index]
    return found


def _deck(run: Run, result: Result) -> Deck:
    return run.deck_as_used(result.summary["stimuli"])


def _machine(run: Run) -> Machine:
    if not isinstance(run.learner, Machine):
        raise InputError("only a Mark I has this measure", key="measure")
    return run.learner


def confusion(run: Run, result: Result) -> np.ndarray:
    """(classes, classes + 1): how often a test's pictures of each class got each answer, and then none."""
    size, expected = len(result.classes), numbers_of(_deck(run, result).labels, result.classes)
    counts = np.zeros((size, size + 1), np.int64)
    np.add.at(counts, (expected, np.asarray(result.answers)), 1)
    return counts


@measure(share=True, of_test=True)
def worst_class(run: Run, result: Result) -> float:
    """The accuracy of the class that fares worst."""
    counts = confusion(run, result)
    shown = counts.sum(axis=1)
    return float(np.min(counts.diagonal()[shown > 0] / shown[shown > 0]))


@measure(share=True, of_test=True)
def sorting(run: Run, result: Result) -> float:
    """The accuracy if the answers are renamed to suit the machine, as is fair when nobody told it the names."""
    from scipy.optimize import linear_sum_assignment

    counts = confusion(run, result)
    return float(counts[linear_sum_assignment(counts[:, :-1], maximize=True)].sum() / counts.sum())


def _unit(run: Run) -> tuple[int, int, int]:
    units = _machine(run).config.association
    return units.excitatory, units.inhibitory, units.threshold


def _lit(run: Run, result: Result) -> np.ndarray:
    return run.learner.retina(_deck(run, result).light) > 0


def _kept(rows: np.ndarray) -> float:
    """Of all that is on in the first of each pair of rows, the share that is on in the second too."""
    first, second = rows[:-1:2], rows[1::2]
    return float((first & second).sum() / max(1, first.sum()))


@measure(share=True)
def pa(run: Run, result: Result) -> float:
    """The share of A-units that a picture fires."""
    return float(_machine(run).associate(_deck(run, result).light).mean())


@measure(share=True)
def pa_formula(run: Run, result: Result) -> float:
    """Rosenblatt's Pa, for this machine's A-units and the lit share of these pictures."""
    return theory.pa(*_unit(run), float(_lit(run, result).mean()))


@measure(share=True)
def pc(run: Run, result: Result) -> float:
    """Taking the pictures in pairs: the share of the A-units fired by the first that the second fires too."""
    return _kept(_machine(run).associate(_deck(run, result).light))


@measure(share=True)
def pc_formula(run: Run, result: Result) -> float:
    """Rosenblatt's Pc, for this machine's A-units and the lit share and overlap of those pairs."""
    lit = _lit(run, result)
    return theory.pc(*_unit(run), float(lit.mean()), _kept(lit))


@measure(share=True)
def recall_formula(run: Run, result: Result) -> float:
    """The curve that fits Rosenblatt's Figure 8, for this many A-units and patterns."""
    units, patterns = _machine(run).config.units, len(_deck(run, result))
    return theory.recall(pa_formula(run, result), units, patterns)  # only their ratio counts


@measure(share=True)
def solvable(run: Run, result: Result) -> float:
    """1 if some setting of the dials would answer every picture, by linear programme, and otherwise 0."""
    deck = _deck(run, result)
    return float(bool(theory.solvable(_machine(run), deck.light, deck.labels)))


@measure()
def novikoff_bound(run: Run, result: Result) -> float:
    """The most corrections that the perceptron rule can need for these pictures."""
    deck = _deck(run, result)
    return sum(theory.novikoff_bound(each.rows) for each in theory.demands(_machine(run), deck.light, deck.labels))


@measure(share=True)
def cover_formula(run: Run, result: Result) -> float:
    """Cover's chance that one R-unit can learn random labels for this many pictures."""
    config = _machine(run).config
    return theory.cover(len(_deck(run, result)), config.units + config.response.bias)
