"""The columns of a sweep's results: their names, their order and how each is measured.

A row has the varied keys, `seed`, the accuracies, `_FIGURES`, `error`, and then any costs that the devices count.
To add a column to results.csv and summary.csv, add a line to `_FIGURES`.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from mark1.experiments.runner import Run
from mark1.experiments.scenario import Plan
from mark1.experiments.steps import Test
from mark1.experiments.sweep_statistics import keys_of
from mark1.hardware.capabilities import dials_at_stops, write_costs

Row = dict[str, Any]

_FIGURES: dict[str, Callable[[Run], Any]] = {
    "undecided": lambda run: run.tests[-1].undecided if run.tests else None,
    "corrections": lambda run: sum(training.tally.corrections for training in run.trainings),
    "pulses": lambda run: sum(training.tally.pulses for training in run.trainings),
    "dials_at_stops": lambda run: dials_at_stops(run.learner),
    "machine_time_s": lambda run: run.learner.time_s,
    "passed": lambda run: run.passed,
    "fingerprint": lambda run: run.learner.fingerprint,
}
_NOT_AVERAGED = "seed", "accuracy", "passed", "fingerprint", "error"  # `accuracy` repeats the last test's column

REPORT_COLUMNS = "undecided", "pulses", "dials_at_stops", "machine_time_s"
"""The means in the table of report.html. Its template has their headings."""


def measured(run: Run) -> Row:
    """A finished run's figures."""
    accuracies = [test.accuracy for test in run.tests]
    return {
        "accuracy": accuracies[-1] if accuracies else None,
        **dict(zip(test_columns(run.plan), accuracies, strict=True)),
        **{name: measure(run) for name, measure in _FIGURES.items()},
        **write_costs(run.learner),
    }


def result_columns(tests: Sequence[str], outcomes: Iterable[Row]) -> list[str]:
    """The columns of results.csv that follow `seed`."""
    found = (column for outcome in outcomes for column in outcome)
    return list(dict.fromkeys(["accuracy", *tests, *_FIGURES, "error", *found]))


def averaged_columns(rows: Sequence[Row]) -> list[str]:
    """The columns whose means are in summary.csv."""
    left_out = *keys_of(rows), *_NOT_AVERAGED
    return [column for column in rows[0] if column not in left_out] if rows else []


def test_columns(plan: Plan) -> list[str]:
    """A heading for each test's accuracy: `accuracy.exam`, with the step's number too if names are repeated."""
    tests = {number: step.action for number, step in enumerate(plan.scenario.steps) if isinstance(step.action, Test)}
    names = {number: test.name or test.stimuli for number, test in tests.items()}
    uses = Counter(names.values())
    return [f"accuracy.{name}.{number}" if uses[name] > 1 else f"accuracy.{name}" for number, name in names.items()]
