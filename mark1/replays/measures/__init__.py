"""What a story can measure on a finished run.

accuracy, corrections, ...   any number in a step's summary; dots reach inside it, and a list is a series
curve.accuracy, curve....    a column of a training curve, against passes
a named measure              worked out from a step's stimuli and answers, and the machine
"""

from numbers import Real
from typing import Any

import numpy as np

from mark1.core.registry import MEASURES
from mark1.errors import InputError, nearest, quoted
from mark1.experiments.results import Result, TrainResult
from mark1.experiments.runner import Run
from mark1.replays.measures import of_answers, of_mark1, of_networks
from mark1.replays.measures.measure import BUNDLED, Measure, Value, register_measure

__all__ = [
    "check",
    "count_like",
    "is_named",
    "is_share",
    "names_of",
    "of_answers",
    "of_mark1",
    "of_networks",
    "register_measure",
    "result_with",
    "take",
]


def _named() -> dict[str, Measure]:
    return BUNDLED | MEASURES.added


def is_named(name: str) -> bool:
    """Whether the measure is worked out from the machine, and not read from what a step recorded."""
    return name in _named()


def is_share(name: str) -> bool:
    return _named()[name].share if name in _named() else name.endswith(("accuracy", "undecided"))


def take(run: Run, name: str, step: str | None = None) -> Value:
    result = result_with(run, name, step)
    if name in _named():
        return _named()[name].take(run, result)
    if name in _curve_measures(result):
        assert isinstance(result, TrainResult)
        column = name.removeprefix("curve.")
        return {row["passes"]: row[column] for row in result.curve if row.get(column) is not None}
    return _recorded(result)[name]


def check(run: Run, name: str, result: Result) -> None:
    """Raise what `take` would, on a dry run. A user's own measure is not called, since it may need real figures."""
    if name in BUNDLED:
        with np.errstate(all="ignore"):
            BUNDLED[name].take(run, result)


def names_of(number: int, result: Result) -> set[str | None]:
    """All that a story's `step` can call this result."""
    return {str(number), result.summary.get("name"), result.summary.get("stimuli")}


def count_like(run: Run, result: Result, step: str | None) -> int:
    """How many steps of this result's kind a story's `step` fits."""
    return sum(each.kind == result.kind for each in _fitting(run, step))


def _fitting(run: Run, step: str | None) -> list[Result]:
    return [result for number, result in enumerate(run.results) if step is None or step in names_of(number, result)]


def result_with(run: Run, name: str, step: str | None) -> Result:
    """The last of the chosen steps that has this measure."""
    chosen = _fitting(run, step)
    if not chosen:
        raise InputError(f"no step has the name, stimuli or number {quoted(step)}", key="step")
    offered: list[str] = []
    for result in reversed(chosen):
        offered += [key for key, each in _named().items() if each.applies_to(result)]
        if name not in offered:
            offered += [*_recorded(result), *_curve_measures(result)]
        if name in offered:
            return result
    if name not in _named() and name in MEASURES:  # asking has loaded the installed plugins
        return result_with(run, name, step)
    cause = f"needs {_named()[name].needs}" if name in _named() else f"is not measured here{nearest(name, offered)}"
    raise InputError(f"{quoted(name)} {cause}", key="measure")


def _curve_measures(result: Result) -> list[str]:
    """Those of a training's last point, which has every column that the curve has."""
    if not (isinstance(result, TrainResult) and result.curve):
        return []
    return [f"curve.{column}" for column, value in result.curve[-1].items() if isinstance(value, int | float)]


def _recorded(result: Result) -> dict[str, Value]:
    """The numbers in a step's summary."""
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
    return found
