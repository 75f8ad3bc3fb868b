"""Runs the checks in order, from the retina to the lamps, applying each remedy before the next check."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import sqrt
from typing import NamedTuple

from mark1.core.input_reading import log
from mark1.diagnosis import column_checks, input_checks, separation_checks, training_checks
from mark1.diagnosis.case import Case, Remedy, Suspicion
from mark1.errors import InputError
from mark1.experiments.deck_cache import DeckCache
from mark1.experiments.scenario import Plan
from mark1.hardware.capabilities import has_plugboard
from mark1.settings.layers import parse_assignment

Check = Callable[[Case], Suspicion | None]
Examine = Callable[[Plan, str], Case]

_FIRST_CHECKS: tuple[Check, ...] = (
    training_checks.rare_class,
    column_checks.unused_numbers,
    column_checks.telling_text,
    input_checks.retina,
    input_checks.cropping,
    *input_checks.FAULTS,
)
_MARK1_CHECKS: tuple[Check, ...] = (
    input_checks.a_units,
    separation_checks.collisions,
    training_checks.stalled_motors,
    training_checks.end_stops,
    training_checks.backlash,
    *training_checks.FAULTS,
    separation_checks.inseparable,
    training_checks.procedure,
)
_LAST_CHECKS: tuple[Check, ...] = (
    *training_checks.CELL_FAULTS,
    training_checks.cell_ramps,
    training_checks.passes,
    training_checks.slow_learning,
    training_checks.forgotten,
    separation_checks.capacity,
    training_checks.failing_class,
    training_checks.narrow_lesson,
    column_checks.other_text,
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
    tried: int  # how many remedies were run
    needs_later: bool = False  # the remedy helps only together with those of later findings


class Trial(NamedTuple):
    sets: list[str]  # KEY=VALUE
    case: Case  # the run with them


class Diagnosis(NamedTuple):
    learns: bool
    scores: Scores
    findings: list[Finding]
    cured: bool
    test_is_lesson: bool
    noun: str  # what one example is called


def diagnose(plan: Plan, progress: Callable[[str, float, float], None] = lambda what, done, total: None) -> Diagnosis:
    decks = DeckCache()

    def examine(plan: Plan, what: str) -> Case:
        return Case(plan, decks, lambda training: progress(what, training.tally.presentations, training.total))

    first = examine(plan, "Running the scenario")
    log.addFilter(_is_never_wanted)
    try:
        findings, last = _investigate(first, _checks_for(first), examine)
    finally:
        log.removeFilter(_is_never_wanted)
    return Diagnosis(first.learned, _scores(first), findings, last.learned, first.test_is_lesson, first.noun)


def _is_never_wanted(record: logging.LogRecord) -> bool:
    """A remedy may read the files again. The first run has already warned about them."""
    return False


def _investigate(case: Case, checks: Sequence[Check], examine: Examine) -> tuple[list[Finding], Case]:
    """The findings of these checks, and the run with every remedy that they offer."""
    findings: list[Finding] = []
    for number, check in enumerate(checks):
        if case.learned and check not in _SEVERE_CHECKS:
            continue
        suspicion = check(case)
        if not suspicion or (case.learned and not suspicion.sure):
            continue
        trials = _try_remedies(case, suspicion, examine)
        helpful = [trial for trial in trials if helps_clearly(case, trial.case)]
        if suspicion.must_cure:
            helpful = [trial for trial in helpful if trial.case.learned]
        if helpful:
            best = max(helpful, key=lambda trial: (trial.case.learned, trial.case.score))
            case = best.case
            findings.append(Finding(suspicion.cause, suspicion.evidence, best.sets, _scores(case), len(trials)))
            continue
        if case.learned or not suspicion.sure:
            continue
        finding = Finding(suspicion.cause, suspicion.evidence, [], _scores(case), len(trials))
        mended = _best_without_the_fault(trials, check)
        if mended:  # a second fault may be hiding what the remedy does
            later, last = _investigate(mended.case, checks[number + 1 :], examine)
            if helps_clearly(case, last) and not _are_enough_alone(later, case, last, examine):
                finding = finding._replace(sets=mended.sets, after=_scores(mended.case), needs_later=True)
                return [*findings, finding, *later], last
        findings.append(finding)
        if suspicion.ends_search:
            break
    return findings, case


def _checks_for(case: Case) -> list[Check]:
    mark1_checks = _MARK1_CHECKS if has_plugboard(case.learner) else ()
    return [*_FIRST_CHECKS, *mark1_checks, training_checks.learning_rate, *_LAST_CHECKS]


def _try_remedies(case: Case, suspicion: Suspicion, examine: Examine) -> list[Trial]:
    """Runs the remedies in turn, until one helps clearly and makes the machine learn."""
    trials = []
    for remedy in filter(None, suspicion.remedies):
        sets = _assignments(remedy)
        with suppress(InputError):  # this machine cannot take that remedy
            treated = examine(_with_sets(case.plan, sets), f"Trying a remedy for {suspicion.cause}")
            trials.append(Trial(sets, treated))
            if treated.learned and helps_clearly(case, treated):
                break
    return trials


def _best_without_the_fault(trials: list[Trial], check: Check) -> Trial | None:
    """The trial that scores best, of those that the check is no longer sure about."""
    mended = []
    for trial in trials:
        suspicion = check(trial.case)
        if not (suspicion and suspicion.sure):
            mended.append(trial)
    return max(mended, key=lambda trial: trial.case.score, default=None)


def _are_enough_alone(later: list[Finding], case: Case, with_all: Case, examine: Examine) -> bool:
    """Whether the later remedies do about as well without the one before them."""
    sets = [each for finding in later for each in finding.sets]
    try:
        alone = examine(_with_sets(case.plan, sets), "Trying the later remedies alone")
    except InputError:
        return False
    return not helps_clearly(alone, with_all)


def _with_sets(plan: Plan, sets: list[str]) -> Plan:
    return plan.varied(dict(map(parse_assignment, sets)))


def helps_clearly(before: Case, after: Case) -> bool:
    """Whether a remedy did enough to be offered. Every remedy of every check is judged here."""
    gain = after.score - before.score
    if gain <= 0 or after.exam_accuracy < before.exam_accuracy - _MIN_GAIN:
        return False
    is_large = gain >= _MIN_GAIN
    mends_many_errors = gain >= _MIN_SHARE * (1 - before.score)
    if before.learned:
        return is_large
    if after.learned:
        return is_large or mends_many_errors
    return is_large and mends_many_errors and _exam_gain_is_beyond_luck(before, after)


def _exam_gain_is_beyond_luck(before: Case, after: Case) -> bool:
    """A machine that only memorises its lesson gains nothing in the exam. Luck is two standard errors."""
    if not before.exam or before.test_is_lesson:
        return True
    luck = 2 * sqrt(before.exam_score * (1 - before.exam_score) / before.exam.count)
    return after.exam_score > before.exam_score + luck


def _scores(case: Case) -> Scores:
    return Scores(case.accuracy, case.exam_accuracy if case.exam else None)


def _assignments(remedy: Remedy) -> list[str]:
    """A remedy as the KEY=VALUE texts that follow `--set`. It is tried in this same form."""
    return [f"{key}={str(value).lower()}" for key, value in remedy.items()]
