"""Following the signal from the retina to the lamps, and treating each fault before looking for the next."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from mark1.diagnosis import input_checks, training_checks
from mark1.diagnosis.case import Case, Remedy, Suspicion
from mark1.errors import InputError
from mark1.experiments.decks import Decks
from mark1.experiments.scenario import Plan
from mark1.hardware.abilities import has_plugboard
from mark1.settings.layers import parse_assignment

Check = Callable[[Case], Suspicion | None]

_MARK1_CHECKS: tuple[Check, ...] = (
    input_checks.a_units,
    input_checks.collisions,
    training_checks.stalled_motors,
    training_checks.end_stops,
    training_checks.backlash,
    *training_checks.FAULTS,
    input_checks.inseparable,
    training_checks.procedure,
)
_CRIPPLING = training_checks.end_stops, training_checks.backlash  # worth naming even in a machine that scrapes through
_MIN_GAIN = 0.02  # in accuracy; a remedy must also put right this share of what was wrong:
_MIN_SHARE = 0.25


class Scores(NamedTuple):
    lesson: float
    exam: float | None


class Finding(NamedTuple):
    cause: str
    evidence: str
    sets: list[str]  # KEY=VALUE
    after: Scores  # with these and those of every earlier finding


class Diagnosis(NamedTuple):
    learns: bool
    scores: Scores
    findings: list[Finding]
    cured: bool
    test_is_lesson: bool


def diagnose(plan: Plan, progress: Callable[[str, float, float], None] = lambda what, done, total: None) -> Diagnosis:
    decks, findings = Decks(), []

    def examine(plan: Plan, what: str) -> Case:
        return Case(plan, decks, lambda training: progress(what, training.tally.presentations, training.total))

    first = case = examine(plan, "Running the scenario")
    own = _MARK1_CHECKS if has_plugboard(case.learner) else ()
    last = (
        training_checks.passes,
        training_checks.forgotten,
        input_checks.capacity,
        training_checks.failing_class,
        training_checks.narrow_lesson,
    )
    for check in input_checks.retina, *input_checks.FAULTS, *own, training_checks.learning_rate, *last:
        suspicion = check(case) if not case.learned or check in _CRIPPLING else None
        if suspicion and (suspicion.sure or not case.learned):
            remedy: Remedy = {}
            treated = case
            for each in filter(None, suspicion.remedies):
                with suppress(InputError):  # this machine cannot take that remedy
                    trial = examine(
                        case.plan.varied(dict(map(parse_assignment, _typed(each)))),
                        f"Trying a remedy for {suspicion.cause}",
                    )
                    if not remedy or trial.score > treated.score or trial.learned:
                        remedy, treated = each, trial
                if treated.learned:
                    break
            gain = treated.score - case.score
            helps = gain >= max(_MIN_GAIN, _MIN_SHARE * (1 - case.score)) or (treated.learned and gain > 0)
            if gain >= _MIN_GAIN if case.learned else helps or suspicion.sure:
                remedy, case = (remedy, treated) if gain >= 0 else ({}, case)
                findings.append(Finding(suspicion.cause, suspicion.evidence, _typed(remedy), _scores(case)))
    return Diagnosis(first.learned, _scores(first), findings, case.learned, first.test_is_lesson)


def _scores(case: Case) -> Scores:
    return Scores(case.accuracy, case.exam_accuracy if case.exam else None)


def _typed(remedy: Remedy) -> list[str]:
    """As it is typed after `--set`. That is also the form in which it is tried."""
    return [f"{key}={str(value).lower()}" for key, value in remedy.items()]
