"""Names that tell a run's learning curves apart."""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

from mark1.experiments.results import Result, TestResult, TrainResult
from mark1.experiments.runner import Run

_MAX_TITLE = 60  # characters, so that a legend leaves room for its plot


def named_trainings(run: Run) -> list[TrainResult]:
    """The trainings, for a legend. Where a run has several, each set's name is followed by whose training it is."""
    if len(run.trainings) < 2:
        return run.trainings
    has_several_machines = any(result.kind == "machine" for result in run.results)
    machine = run.first_config.title or run.first_config.learner
    named = []
    for number, result in enumerate(run.results):
        if result.kind == "machine":
            machine = result.summary["now"]
        if isinstance(result, TrainResult):
            name = _name_of_its_test(run.results[number + 1 :])
            if not name and has_several_machines:
                name = shorten(machine, _MAX_TITLE, placeholder="…")
            named.append(replace(result, stimuli=f"{result.stimuli} ({name})") if name else result)
    return named


def _name_of_its_test(later: Sequence[Result]) -> str:
    """The first name among the tests that come before the machine is changed again."""
    for result in later:
        if isinstance(result, TestResult) and result.name:
            return result.name
        if result.kind not in ("test", "caption", "show"):
            break
    return ""
