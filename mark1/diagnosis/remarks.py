"""What a run's scores do not show by themselves: a score near chance, a class that fails, and a weak code."""

from contextlib import suppress
from math import sqrt
from typing import NamedTuple

from mark1.core.input_reading import Reading, TableReading
from mark1.errors import InputError, quoted
from mark1.experiments.results import ClassScore, TestResult
from mark1.experiments.runner import Run
from mark1.hardware.capabilities import has_plugboard
from mark1.settings.layers import parse_assignment
from mark1.wording import counted, percent

_POOR = 0.9  # accuracy, below which the binary code is suspected
_MIN_GAIN = 0.1  # in accuracy, for the code to be blamed
_MAX_TRIAL_WORK = 2 * 10**10  # presentations times dials; a larger trial would keep the user waiting
_MAX_NAMED = 3


class Remark(NamedTuple):
    text: str
    sets: tuple[str, ...] = ()  # a remedy, as KEY=VALUE


def remarks_on(run: Run) -> list[Remark]:
    """Remarks on the last test of each set. There are none for a story, which explains its own scores."""
    if run.plan.scenario.story:
        return []
    tests = {test.stimuli: test for test in run.tests}
    remarks = []
    for test in tests.values():
        if not (test.expectations and test.passed):
            remarks += _near_chance(test, example_noun(run.learner.reading))
        remarks += _failing_classes(test)
    if tests:
        remarks += _weak_code(run)
    return remarks


def example_noun(reading: Reading | None) -> str:
    """What a message calls one example."""
    return "row" if isinstance(reading, TableReading) else "picture"


def chance_of(test: TestResult) -> float:
    """The score of always naming the largest class."""
    return float(max(each.pictures for each in test.by_class.values()) / test.count)


def failing_classes(test: TestResult) -> dict[str, ClassScore]:
    """The classes that get under half right, and under half of the whole test's score."""
    limit = min(0.5, test.accuracy / 2)
    return {name: each for name, each in test.by_class.items() if each.right < limit * each.pictures}


def _tells_classes_apart(test: TestResult) -> bool:
    """With a rare class, a good machine may score no more than always naming the large one.

    But however one guesses, the classes' shares right add up to 1 on average. Each has a variance of at most 1 / 4n.
    """
    scores = [each for each in test.by_class.values() if each.pictures]
    total = sum(each.right / each.pictures for each in scores)
    standard_error = sqrt(sum(1 / (4 * each.pictures) for each in scores))
    return total - 1 > 2 * standard_error


def _near_chance(test: TestResult, noun: str) -> list[Remark]:
    if _tells_classes_apart(test):
        return []
    chance = chance_of(test)
    luck = min(2 * sqrt(chance * (1 - chance) / test.count), (1 - chance) / 2)
    if test.accuracy == 1 or test.accuracy > chance + luck or (chance == 1 and test.accuracy > 0.5):
        return []
    score = f"{percent(test.accuracy)} on {test.stimuli}"
    if test.accuracy > chance:
        score += f" could be luck, with {counted(test.count, noun)}"
    else:
        score += " is about chance or worse"
    return [
        Remark(f"{score}: always naming the largest class scores {percent(chance)}. `mark1 diagnose` looks for why.")
    ]


def _failing_classes(test: TestResult) -> list[Remark]:
    failing = failing_classes(test)
    if not failing:
        return []
    named = [f"{quoted(name)} ({each.right:,} of {each.pictures:,})" for name, each in failing.items()]
    more = f", and {len(named) - _MAX_NAMED} more classes" if len(named) > _MAX_NAMED else ""
    fact = f"On {test.stimuli} it gets few right of {', '.join(named[:_MAX_NAMED])}{more}"
    return [Remark(f"{fact}. `mark1 diagnose` looks for why.")]


def _weak_code(run: Run) -> list[Remark]:
    """The binary code is blamed only after the same run has done better without it."""
    config = run.learner.config
    classes = len(run.learner.classes)
    presentations = run.learner.presentations
    last = max(number for number, result in enumerate(run.results) if result.kind == "test")
    accuracy = run.tests[-1].accuracy
    if not (has_plugboard(run.learner) and run.learner.code == "binary" and classes > 2 and accuracy < _POOR):
        return []
    sets = "response.code=strongest", "response.source_sets=shared", f"response.units={classes}"
    weakness = f"The 1960 binary code is weak on {classes} classes, since each lamp must split unrelated ones in two."
    if presentations * config.units * classes > _MAX_TRIAL_WORK:
        return [Remark(f"{weakness} An R-unit for each class may do better.", sets)]
    with suppress(InputError):  # this scenario cannot take the remedy
        trial = Run(run.plan.varied(dict(map(parse_assignment, sets))), run.decks, bare=True).finish(steps=last + 1)
        better = trial.tests[-1].accuracy
        if better >= accuracy + _MIN_GAIN:
            return [Remark(f"{weakness} With an R-unit for each class, this run scores {percent(better)}.", sets)]
    return []
