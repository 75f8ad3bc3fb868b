"""Judging a story's claims by what its trials found."""

import operator
import re
from collections import Counter
from math import isfinite
from statistics import stdev
from typing import Any, NamedTuple

import numpy as np

from mark1.errors import InputError, quoted
from mark1.experiments.story import Claim, Quantity, Rival, Source
from mark1.replays.trials import Samples, Trials, shows_share
from mark1.replays.unreached_claims import Unreached
from mark1.wording import counted, percent

VERDICTS = "reproduced", "qualitative", "fitted", "differs", "skipped"
REPRODUCED, QUALITATIVE, FITTED, DIFFERS, SKIPPED = VERDICTS
MAX_PLACES = 100  # that one claim is judged at
NO_SOURCE = Source(cite="No source: this is the scenario's own expectation", status="assumed")

_IN_A_LESSON = {REPRODUCED: "holds", QUALITATIVE: "holds", FITTED: "holds", DIFFERS: "fails", SKIPPED: SKIPPED}
_ROUNDING = 1e-9  # so that 0.97 is within 0.03 of 1
_MAX_EXTRA_DIGITS = 9  # comparisons are made to 12 decimal places
_ORDERS = {"above": operator.gt, "below": operator.lt, "at_least": operator.ge, "at_most": operator.le}


class Finding(NamedTuple):
    """A claim's verdict, at one place if it is about a series."""

    claim: str
    measure: str  # in words
    axis: str  # what `at` counts
    at: float | None
    published: float | None
    tolerance: float | None
    measured: float | None
    spread: float | None  # the standard deviation over the seeds
    seeds: int
    verdict: str
    source: str
    status: str
    reason: str  # why it differs, or was skipped
    wanted: str  # the published value or the comparison, in words
    found: str  # the measured value, in words
    unreached_by: str = ""  # the options that changed none of the claim's runs

    def as_json(self) -> dict[str, Any]:
        items = self._asdict().items()
        fields = {key: None if isinstance(value, float) and not isfinite(value) else value for key, value in items}
        return fields | {"axis": None if self.at is None else self.axis}


class _Comparison(NamedTuple):
    holds: np.ndarray  # for each value that was compared
    words: str
    extra_digits: int  # that it takes to tell the two sides apart


class StoryResult:
    """A story whose trials have been run: `findings` has a list for each claim."""

    def __init__(self, trials: Trials, unreached: Unreached | None = None) -> None:
        self.trials = trials
        self.unreached = unreached or {}
        self.plan = trials.plan
        self.story = trials.story
        self.findings: list[list[Finding]] = []
        for number, claim in enumerate(self.story.claims):
            options = ", ".join(option for option, numbers in self.unreached.items() if number in numbers)
            with trials.blaming_options(claim.variant), self.plan.document.errors_at("story", "claims", number):
                self.findings.append([each._replace(unreached_by=options) for each in _findings(claim, trials)])
        self.every = [finding for findings in self.findings for finding in findings]

    @property
    def passed(self) -> bool:
        return all(finding.verdict != DIFFERS for finding in self.every)

    def word(self, finding: Finding) -> str:
        """The verdict as it is shown. A lesson has no record to differ from: its claims hold or fail."""
        return finding.verdict if self.story.date else _IN_A_LESSON[finding.verdict]

    def verdict_of(self, findings: list[Finding]) -> str:
        """The worst of them, as it is shown."""
        return self.word(_worst(findings))

    @property
    def tally(self) -> Counter[str]:
        """How many claims have each verdict. One about a series counts once, by its worst point."""
        return Counter(map(self.word, sorted(map(_worst, self.findings), key=_severity)))

    def as_json(self) -> dict[str, Any]:
        about = self.story.model_dump(include={"date", "place", "ran_on", "assumed", "hindsight"})
        claims = [finding.as_json() for finding in self.every]
        return {"name": self.plan.name, "title": self.plan.title, **about, "claims": claims}


def _severity(finding: Finding) -> int:
    return VERDICTS.index(finding.verdict)


def _worst(findings: list[Finding]) -> Finding:
    return max(findings, key=_severity)


def _why_it_differs(claim: Claim, trials: Trials) -> str:
    if not (trials.plan.is_overridden or trials.seeds):
        return claim.if_differs or ("No reason is known." if trials.story.date else "")
    if claim.if_differs:
        known = f"If it differs without them too, the known reason is this. {claim.if_differs}"
        return f"Your options may be the cause. {known}"
    return "Your options may be the cause." if trials.story.date else ""


def _findings(claim: Claim, trials: Trials) -> list[Finding]:
    source = trials.story.sources[claim.source] if claim.source else NO_SOURCE
    blank = Finding(
        claim=claim.says,
        measure=_measure(claim),
        axis=trials.story.axis(claim),
        at=None,
        published=None,
        tolerance=None,
        measured=None,
        spread=None,
        seeds=0,
        verdict=SKIPPED,
        source=source.cite,
        status=source.status,
        reason="",
        wanted="",
        found="",
    )
    involved = [claim, *(rival.within(claim) for rival in claim.rivals.values() if rival.value is None)]
    places: Any = list(claim.published) if isinstance(claim.published, dict) else None
    reason = next(filter(None, (trials.variants[each.variant].skipped for each in involved)), "")
    if reason:
        return [_with_published(blank._replace(at=place, reason=reason), claim) for place in places or [None]]

    samples = trials.samples(claim).at(places) if places else trials.samples(claim)
    if samples.values.shape[1] > (1 if isinstance(claim.published, float) else MAX_PLACES):
        raise InputError(f"this measures a series of {samples.values.shape[1]:,} points; choose among them with `at`")
    findings = []
    for column, place in enumerate(samples.places or [None]):
        values = samples.values[:, column]
        spread = stdev(values.tolist()) if len(values) > 1 and np.isfinite(values).all() else None
        measured = float(samples.average(claim.average)[column])
        finding = _with_published(blank._replace(at=place, measured=measured, spread=spread, seeds=len(values)), claim)
        ours = values if claim.every_seed else np.array([measured])
        extra_digits = 0
        if finding.published is None:
            checks = [
                _compared(claim, name, rival, ours, measured, place, trials) for name, rival in claim.rivals.items()
            ]
            passes = np.all([check.holds for check in checks], axis=0)
            wanted = " and ".join(check.words for check in checks)
            extra_digits = max(check.extra_digits for check in checks)
        else:
            passes = _close(claim, ours, finding.published)
            wanted = finding.wanted
        holds = bool(passes.all())
        if claim.every_seed:
            wanted += ", on every seed"
        if holds and claim.fitted:
            verdict = FITTED
            reason = ""
        elif holds:
            verdict = QUALITATIVE if finding.published is None else REPRODUCED
            reason = ""
        else:
            verdict = DIFFERS
            reason = _why_it_differs(claim, trials)
        found = _found(claim, finding, values, extra_digits)
        if claim.every_seed and not holds:
            found += f", and it fails on {np.count_nonzero(~passes)} of them"
        found += _step_in_words(claim, involved, trials)
        found += _divergence_in_words(involved, place, trials)
        findings.append(finding._replace(verdict=verdict, reason=reason, wanted=wanted, found=found))
    return findings


def _step_in_words(claim: Claim, involved: list[Quantity], trials: Trials) -> str:
    """The step that a claim was measured at, where a reader could take it for another."""
    step = trials.measured_step(claim)
    assert step
    if step.is_one_of_several:
        among = f"on {quoted(claim.step)}" if claim.step else f"{step.kind} step"
        return f" at step {step.number}, the last {among}"
    if any(_step_if_different(other, claim, trials) for other in involved):
        return f" at step {step.number}" + (f" ({claim.step})" if claim.step and not claim.step.isdecimal() else "")
    return ""


def _step_if_different(other: Quantity, claim: Claim, trials: Trials) -> str:
    """The name of a rival's step, or nothing if it is the claim's own or its variant has no other."""
    if other.step and other.step != claim.step:
        return f"step {other.step}" if other.step.isdecimal() else other.step
    ours = trials.measured_step(claim)
    theirs = trials.measured_step(other)
    assert ours and theirs
    may_be_mistaken = theirs.is_one_of_several or ours.is_one_of_several or other.step != claim.step
    return f"step {theirs.number}" if may_be_mistaken and theirs.number != ours.number else ""


def _divergence_in_words(involved: list[Quantity], place: float | None, trials: Trials) -> str:
    """A diverged network's figures mean little, on either side of a comparison."""
    words = ""
    for variant in dict.fromkeys(quantity.variant for quantity in involved):
        places: list[Any] = trials.variants[variant].places or [None]
        seeds = max(trials.diverged[variant, each] for each in ([place] if place in places else places))
        if seeds:
            words += f"; training diverged on {counted(seeds, 'seed')} of `{variant}`"
    return words


def _with_published(finding: Finding, claim: Claim) -> Finding:
    published = claim.published[finding.at or 0] if isinstance(claim.published, dict) else claim.published
    if published is None:
        return finding
    bound = {"exactly": "", "at_least": " or more", "at_most": " or less"}[claim.published_as]
    wanted = f"{_shown(published, claim)}{bound}{_tolerance_in_words(claim)}"
    return finding._replace(published=published, tolerance=_tolerance(claim, published), wanted=wanted)


def _tolerance(claim: Claim, target: Any) -> Any:
    return claim.tolerance if claim.relative_tolerance is None else claim.relative_tolerance * abs(target)


def _close(claim: Claim, ours: np.ndarray, target: Any) -> np.ndarray:
    """For each of `ours`, whether it is within the tolerance of the target."""
    target = np.where(np.isfinite(target), target, np.nan)  # nothing is near infinity
    gap = {"exactly": abs(ours - target), "at_least": target - ours, "at_most": ours - target}[claim.published_as]
    return np.asarray(gap <= _tolerance(claim, target) + _ROUNDING)


def _compared(
    claim: Claim, name: str, rival: Rival, ours: np.ndarray, measured: float, place: float | None, trials: Trials
) -> _Comparison:
    """Whether a comparison holds for each of `ours`, and the comparison in words."""
    other = rival.within(claim)
    samples = Samples(None, np.full((len(ours), 1), rival.value))
    whose = ""
    if rival.value is None:
        samples = trials.samples(other)
        if samples.values.shape[1] > 1:
            if place is None:
                raise InputError("this is a series, and the claim is one number; choose a point with `at`", key=name)
            samples = samples.at([place])
        whose = _how_it_differs(other, claim, samples, place, trials)
    average = float(samples.average(other.average)[0]) if rival.value is None else rival.value
    theirs = samples.values[: len(ours), 0] if claim.every_seed else np.array([average])
    extra_digits = 0 if name == "near" else _digits_to_tell_apart(measured, average, claim)
    words = f"{name.replace('_', ' ')} {_shown(average, other, extra_digits)}{whose}"
    if name == "near":
        return _Comparison(_close(claim, ours, theirs), words + _tolerance_in_words(claim), extra_digits)
    gap = {"above": claim.by, "below": -claim.by}.get(name, 0)
    can_compare = np.isfinite(ours) | np.isfinite(theirs)  # of two things that never happen, neither comes sooner
    holds = can_compare & _ORDERS[name](ours.round(12), (theirs + gap).round(12))
    if gap:
        words += f" by over {_gap(claim.by, claim)}"
    return _Comparison(holds, words, extra_digits)


def _digits_to_tell_apart(ours: float, theirs: float, quantity: Quantity) -> int:
    """The fewest extra digits with which two values look different. Equal values get none."""
    for extra_digits in range(_MAX_EXTRA_DIGITS + 1):
        if _shown(ours, quantity, extra_digits) != _shown(theirs, quantity, extra_digits):
            return extra_digits
    return 0


def _how_it_differs(other: Quantity, claim: Claim, samples: Samples, place: float | None, trials: Trials) -> str:
    """A note in brackets of how a rival differs from the claim's own quantity. Empty if it does not."""
    differences = []
    if other.variant != claim.variant:
        differences.append(trials.story.label(other.variant))
    if other.measure != claim.measure:
        differences.append(other.measure.replace("_", " "))
    differences.append(_step_if_different(other, claim, trials))
    if samples.places and samples.places[0] != place:
        differences.append(f"at {samples.places[0]:,g}")
    text = ", ".join(filter(None, differences))
    return f" ({text})" if text else ""


def _measure(quantity: Quantity) -> str:
    name = quantity.measure.removeprefix("curve.").replace("_", " ")
    if not quantity.meets:
        return name
    bounds = {"at least": quantity.meets.min, "at most": quantity.meets.max}
    plain = quantity.model_copy(update={"meets": None})
    within = " and ".join(f"{side} {_shown(bound, plain)}" for side, bound in bounds.items() if bound is not None)
    return f"share of seeds with {name} {within}"


def _shown(value: float, quantity: Quantity, extra_digits: int = 0) -> str:
    if np.isinf(value) and quantity.measure == "first_clean_pass":
        return "no clean pass"
    if not np.isfinite(value):
        return "no value" if np.isnan(value) else "an infinite value"
    if shows_share(quantity):
        return re.sub(r"\.0+%", "%", percent(value, 1 + extra_digits))
    return f"{value:,.{extra_digits}f}" if abs(value) >= 100 else f"{value:.{3 + extra_digits}g}"


def _gap(value: float, quantity: Quantity) -> str:
    shown = _shown(value, quantity)
    return shown.replace("%", " point" if shown == "1%" else " points")


def _tolerance_in_words(claim: Claim) -> str:
    if claim.relative_tolerance:
        return f", give or take {100 * claim.relative_tolerance:g}% of it"
    return f", give or take {_gap(claim.tolerance, claim)}" if claim.tolerance else ""


def _found(claim: Claim, finding: Finding, values: np.ndarray, extra_digits: int) -> str:
    if set(values) <= {0, 1} and (claim.meets or claim.measure == "solvable"):
        return f"{_shown(values.mean(), claim, extra_digits)} ({values.sum():.0f} of {len(values)} seeds)"
    if not np.isfinite(finding.measured or 0):
        lacking = np.count_nonzero(~np.isfinite(values))
        return f"{_shown(finding.measured or 0, claim)} in {lacking} of {counted(len(values), 'seed')}"
    measured = _shown(finding.measured or 0, claim, extra_digits)
    seeds = counted(len(values), "seed")
    spread = float(f"{finding.spread or 0:.2g}")
    if claim.average == "median":  # a ± would read as a band around the median
        deviation = f", standard deviation {_gap(spread, claim)}" if spread else ""
        return f"{measured} (median of {seeds}{deviation})"
    deviation = f" ± {_shown(spread, claim).removesuffix('%')}" if spread else ""
    return f"{measured}{deviation} ({seeds})"
