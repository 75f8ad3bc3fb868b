"""Runs the checks in order, from the retina to the lamps, applying each remedy before the next check."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from mark1.diagnosis import input_checks, training_checks
from mark1.diagnosis.case import Case, Remedy, Suspicion
from mark1.errors import InputError
from mark1.experiments.deck_cache import DeckCache
from mark1.experiments.scenario import Plan
from mark1.hardware.capabilities import has_plugboard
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
_LAST_CHECKS: tuple[Check, ...] = (
    *training_checks.CELL_FAULTS,
    training_checks.cell_ramps,
    training_checks.passes,
    training_checks.forgotten,
    input_checks.capacity,
    training_checks.failing_class,
    training_checks.narrow_lesson,
    training_checks.unused_columns,
)
_SEVERE_CHECKS = training_checks.end_stops, training_checks.backlash  # these run even if the machine has learned
_MIN_GAIN = 0.02  # in accuracy, for a remedy to count as helping
_MIN_SHARE = 0.25  # of the errors, which a remedy must also put right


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
    decks = DeckCache()
    findings: list[Finding] = []

    def examine(plan: Plan, what: str) -> Case:
        return Case(plan, decks, lambda training: progress(what, training.tally.presentations, training.total))

    first = case = examine(plan, "Running the scenario")
    for check in _checks_for(first):
        if case.learned and check not in _SEVERE_CHECKS:
            continue
        suspicion = check(case)
        if not suspicion or (case.learned and not suspicion.sure):
            continue
        remedy, treated = _best_remedy(case, suspicion, examine)
        if not _is_confirmed(suspicion, case, treated):
            continue
        if treated.score >= case.score and treated.exam_accuracy >= case.exam_accuracy - _MIN_GAIN:
            case = treated
        else:
            remedy = {}
        findings.append(Finding(suspicion.cause, suspicion.evidence, _assignments(remedy), _scores(case)))
    return Diagnosis(first.learned, _scores(first), findings, case.learned, first.test_is_lesson)


def _checks_for(case: Case) -> list[Check]:
    mark1_checks = _MARK1_CHECKS if has_plugboard(case.learner) else ()
    return [input_checks.retina, *input_checks.FAULTS, *mark1_checks, training_checks.learning_rate, *_LAST_CHECKS]


def _best_remedy(case: Case, suspicion: Suspicion, examine: Callable[[Plan, str], Case]) -> tuple[Remedy, Case]:
    """The first remedy with which the machine learns, or else the one that scores best, and the run with it."""
    best: Remedy = {}
    treated = case
    for remedy in filter(None, suspicion.remedies):
        with suppress(InputError):  # this machine cannot take that remedy
            plan = case.plan.varied(dict(map(parse_assignment, _assignments(remedy))))
            trial = examine(plan, f"Trying a remedy for {suspicion.cause}")
            if not best or trial.score > treated.score or trial.learned:
                best = remedy
                treated = trial
        if treated.learned:
            break
    return best, treated


def _is_confirmed(suspicion: Suspicion, case: Case, treated: Case) -> bool:
    """Whether to report a suspicion, given the runs without and with its best remedy."""
    gain = treated.score - case.score
    if case.learned:
        return gain >= _MIN_GAIN
    if suspicion.sure or (treated.learned and gain > 0):
        return True
    return gain >= max(_MIN_GAIN, _MIN_SHARE * (1 - case.score))


def _scores(case: Case) -> Scores:
    return Scores(case.accuracy, case.exam_accuracy if case.exam else None)


def _assignments(remedy: Remedy) -> list[str]:
    """A remedy as the KEY=VALUE texts that follow `--set`. It is tried in this same form."""
    return [f"{key}={str(value).lower()}" for key, value in remedy.items()]
