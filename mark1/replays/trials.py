"""Running a story's variants over their seeds, and gathering what its claims and plots measure."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from mark1.errors import InputError
from mark1.experiments.deck_cache import DeckCache
from mark1.experiments.overridden_options import refuse_lost_seeds
from mark1.experiments.results import Result
from mark1.experiments.runner import Run
from mark1.experiments.scenario import Change, Plan
from mark1.experiments.steps import Train
from mark1.experiments.story import MAX_SEEDS, SHARES, Claim, Place, Quantity, Story
from mark1.replays import measures
from mark1.replays.outside_data import find_file
from mark1.replays.overridden_changes import refuse_lost_changes

Progress = Callable[[str, float, float], None]


class Samples(NamedTuple):
    """A quantity on every seed."""

    places: list[float] | None  # None for a single number
    values: np.ndarray  # (seeds, places or 1)

    def average(self, how: str = "mean") -> np.ndarray:
        return (np.median if how == "median" else np.mean)(self.values, axis=0)

    def at(self, wanted: Sequence[Place]) -> "Samples":
        if self.places is None:
            raise InputError("this is a single number, with no places to choose from")
        columns = _columns_of(self.places, wanted)
        return Samples([self.places[column] for column in columns], self.values[:, columns])


def _columns_of(places: list[float], wanted: Sequence[Place]) -> list[int]:
    columns = {"first": 0, "last": len(places) - 1} | {place: column for column, place in enumerate(places)}
    for place in wanted:
        if place not in columns:
            shown = ", ".join(f"{each:g}" for each in places[:12])
            if len(places) > 12:
                shown += f", ... {places[-1]:g}"
            raise InputError(f"the series has no point at {place:g}; it has {shown}")
    return [columns[place] for place in wanted]


def _numbered_places(quantity: Quantity) -> list[float]:
    """The places that a quantity asks for, other than `first` and `last`."""
    published = getattr(quantity, "published", None)
    asked = list(published) if isinstance(published, dict) else quantity.at or []
    return [place for place in asked if not isinstance(place, str)]


def shows_share(quantity: Quantity) -> bool:
    return bool(quantity.meets) or measures.is_share(quantity.measure)


def _refuse_percentages(claim: Claim) -> None:
    published = list(claim.published.values()) if isinstance(claim.published, dict) else [claim.published]
    given = [("published", each) for each in published] + [("tolerance", claim.tolerance), ("by", claim.by)]
    for key, number in given + [(name, rival.value) for name, rival in claim.rivals.items()]:
        if shows_share(claim) and number and not 0 <= number <= 1:
            raise InputError(f"{SHARES}, and for 5 points 0.05", key=key)


def _refuse_bounds_beyond_a_share(*bounds: float | None) -> None:
    if not all(0 <= bound <= 1 for bound in bounds if bound is not None):
        raise InputError(SHARES, key="meets")


class Trial(NamedTuple):
    """One variant, ready to run."""

    plans: list[Plan]  # one for each place
    places: list[float] | None
    seeds: int
    skipped: str  # why it cannot run, if so


class MeasuredStep(NamedTuple):
    number: int
    kind: str
    is_one_of_several: bool  # the quantity's `step`, or the lack of one, fits other steps of this kind too
    machine_after: int  # the number of the step whose machine is measured


class Trials:
    """Every variant that a story measures.

    `data` is the folder of outside files, `long` admits the slow variants, and `seeds` replaces the story's numbers.
    """

    def __init__(self, plan: Plan, data: Path | None = None, long: bool = False, seeds: int | None = None) -> None:
        if plan.scenario.story is None:
            raise plan.document.error("this scenario has no `story`, so it makes no claims; use `mark1 run`")
        if seeds is not None and not 1 <= seeds <= MAX_SEEDS:
            raise InputError(f"should be from 1 to {MAX_SEEDS:,}, not {seeds}", key="seeds")
        self.plan = plan
        self.data = data
        self.long = long
        self.seeds = seeds
        self.story: Story = plan.scenario.story
        # For each variant: each (measure, step) to take, and the key in the story that asks for it.
        self._wanted: dict[str, dict[tuple[str, str | None], str]] = {}
        for key, quantity in self.story.quantities().items():
            self._wanted.setdefault(quantity.variant, {}).setdefault((quantity.measure, quantity.step), key)
        self.variants = {name: self._trial(name) for name in self._wanted}
        # For each (variant, measure, step): a dict from place to value for each seed. A single number's place is None.
        self._taken: dict[tuple[str, str, str | None], list[dict[float | None, float]]] = {}
        # For each (variant, measure, step): the step that was measured.
        self._measured_steps: dict[tuple[str, str, str | None], MeasuredStep] = {}
        # For each (variant, measure, step) of a training curve: the passes that the training could have made.
        self._planned_passes: dict[tuple[str, str, str | None], int] = {}
        self.diverged: Counter[tuple[str, float | None]] = Counter()
        """For each variant and place, the number of seeds on which a training diverged."""
        self._decks = DeckCache()

    def _trial(self, name: str) -> Trial:
        document = self.plan.document
        lineage = self.story.lineage(name)
        changes: list[Change] = []
        if self.story.steps:
            changes.append(Change("steps", self.story.steps, document.origin("story", "steps")))
        series: list[list[Change]] = [[]]
        series_owner = ""
        places = None
        seeds = self.story.seeds
        skipped = ""
        for each, variant in lineage.items():
            where = "story", "variants", each
            first_own = len(changes)
            for key in "machine", "steps":
                if getattr(variant, key) is not None:
                    changes.append(Change(key, getattr(variant, key), document.origin(*where, key)))
            for key, spec in variant.stimuli.items():  # emptied first, or the two would be merged
                origin = document.origin(*where, "stimuli", key)
                changes += [Change(f"stimuli.{key}", None, origin), Change(f"stimuli.{key}", spec, origin)]
            changes += [Change(key, to, document.origin(*where, "set", key)) for key, to in variant.set.items()]
            for key, file in variant.data.items():
                found = find_file(self.data, file) if self.data else None
                changes.append(Change(key, str(found or file), document.origin(*where, "data", key)))
                if not (found or skipped):
                    lack = f"{self.data} holds no {file}." if self.data else "It needs --data DIR."
                    skipped = f"{lack} {self.story.get_data}".strip()
            if variant.over:
                series_owner = each
                places = variant.places
                series = [
                    [Change(key, to[n], document.origin(*where, "over", key, n)) for key, to in variant.over.items()]
                    for n in range(len(places))
                ]
            if series_owner:
                refuse_lost_changes(changes[first_own:], series, series_owner)
            seeds = variant.seeds or seeds
        if not (skipped or self.long) and any(variant.long for variant in lineage.values()):
            skipped = "It takes a long time. Add --long to run it."
        bare = replace(self.plan, document=document.without("story"))
        with self.blaming_options(name):
            plans = [bare.changed(changes + point) for point in series]
        return Trial(plans, places, self.seeds or seeds, skipped)

    @contextmanager
    def blaming_options(self, name: str) -> Iterator[None]:
        """A fault in a file that options have changed may be the options'."""
        try:
            yield
        except InputError as error:
            if self.plan.is_overridden and error.line:
                error.cause += f"; this is in the variant `{name}`, which may not suit your options"
            raise

    @property
    def measures_own_steps(self) -> bool:
        """Whether any claim is measured on the steps that `mark1 run` shows."""
        own = self.plan.scenario.steps
        return any(plan.scenario.steps == own for trial in self.variants.values() for plan in trial.plans)

    def _running(self) -> dict[str, Trial]:
        return {name: trial for name, trial in self.variants.items() if not trial.skipped}

    def check(self) -> Self:
        """Find bad input quickly, by running each variant with its trainings cut to one presentation."""
        for number, claim in enumerate(self.story.claims):
            with self.plan.document.errors_at("story", "claims", number):
                _refuse_percentages(claim)
                self._refuse_unlike_rivals(claim)
        for key, quantity in self.story.quantities().items():
            if quantity.meets and measures.is_share(quantity.measure):
                with self.plan.document.errors_at("story", key):
                    _refuse_bounds_beyond_a_share(quantity.meets.min, quantity.meets.max)
            places = self.variants[quantity.variant].places
            if places:
                with self.plan.document.errors_at("story", key):
                    _columns_of(places, _numbered_places(quantity))
        for name, trial in self._running().items():
            if trial.seeds > 1:
                refuse_lost_seeds(trial.plans[0], "more seeds")
            run = self._start(trial.plans[0], 0).dry_run(presentations=1)
            for (measure, step_name), key in self._wanted[name].items():
                with self.blaming_options(name), self.plan.document.errors_at("story", key):
                    result = measures.result_with(run, measure, step_name)
                    measures.check(run, measure, result)
                self._note_step(name, measure, step_name, run, result)
        for key, quantity in self.story.quantities().items():
            with self.plan.document.errors_at("story", key):
                self._refuse_unplanned_passes(quantity)
        for number, claim in enumerate(self.story.claims):
            with self.plan.document.errors_at("story", "claims", number):
                self._refuse_comparison_with_itself(claim)
        return self

    def _refuse_comparison_with_itself(self, claim: Claim) -> None:
        for name, rival in claim.rivals.items():
            if rival.value is None and self._identity(rival.within(claim)) == self._identity(claim):
                advice = "give this side another `variant`, `step`, `measure` or `at`"
                raise InputError(f"this compares a measurement with itself; {advice}", key=name)

    def _identity(self, quantity: Quantity) -> tuple[object, ...]:
        """All that decides a quantity's value. One step can go by its name, its set or its number."""
        measured = self.measured_step(quantity)
        step = (measured.number, measured.machine_after) if measured else quantity.step
        return quantity.variant, quantity.measure, step, quantity.at, quantity.meets, quantity.average

    def _refuse_unplanned_passes(self, quantity: Quantity) -> None:
        planned = self._planned_passes.get((quantity.variant, quantity.measure, quantity.step))
        for place in _numbered_places(quantity):
            if planned is not None and place > planned:
                raise InputError(f"the curve has no point at {place:g}; the training ends at {planned:,} passes")

    def _refuse_unlike_rivals(self, claim: Claim) -> None:
        """A comparison goes point by point, and with `every_seed` seed by seed."""
        ours = self.variants[claim.variant]
        for name, rival in claim.rivals.items():
            if rival.value is not None:
                continue
            other = rival.within(claim)
            theirs = self.variants[other.variant]
            if claim.every_seed and theirs.seeds < ours.seeds:
                cause = f"`every_seed` compares {ours.seeds} seeds, and `{other.variant}` has only {theirs.seeds}"
                raise InputError(f"{cause}; give both the same number", key=name)
            if ours.places and len(theirs.places or ()) > 1 and not (claim.at or other.at):
                _columns_of(theirs.places or [], ours.places)

    def run(self, progress: Progress | None = None) -> Self:
        running = self._running()
        done = 0
        total = sum(trial.seeds * len(trial.plans) for trial in running.values())
        for seed_offset in range(max((trial.seeds for trial in running.values()), default=0)):
            for name, trial in running.items():
                if seed_offset >= trial.seeds:
                    continue
                for wanted in self._wanted[name]:
                    self._taken.setdefault((name, *wanted), []).append({})
                for number, plan in enumerate(trial.plans):
                    if progress:
                        progress(self.plan.title, done, total)
                    place = trial.places[number] if trial.places else None
                    self._run_and_measure(name, place, self._start(plan, seed_offset))
                    done += 1
        return self

    def _start(self, plan: Plan, seed_offset: int) -> Run:
        """A run on the plan's seed plus `seed_offset`. Variants share the sets that they have in common."""
        plan = plan.reseeded(plan.scenario.seed + seed_offset)
        return Run(plan, self._decks, bare=True)

    def _run_and_measure(self, name: str, place: float | None, run: Run) -> None:
        """A measure of a named step sees the machine as that step left it."""
        named_steps = {step for _, step in self._wanted[name] if step is not None}
        moments = []
        for number in range(len(run.plan.scenario.steps)):
            run.finish(steps=number + 1)
            if named_steps & measures.names_of(number, run.results[number]):
                moments.append(run.copy())
        self.diverged[name, place] += any(training.diverged for training in run.trainings)
        for (measure, step), key in self._wanted[name].items():
            with self.plan.document.errors_at("story", key):
                result = measures.result_with(run, measure, step)
                moment = run if step is None else next(each for each in moments if each.results[-1] is result)
                value: Any = measures.take(moment, measure, step)
                if isinstance(value, dict) and place is not None:
                    raise InputError("this is a series, and so is its variant; measure a single number", key="measure")
            self._taken[name, measure, step][-1].update(value if isinstance(value, dict) else {place: value})
            self._note_step(name, measure, step, run, result)

    def _note_step(self, name: str, measure: str, step: str | None, run: Run, result: Result) -> None:
        number = next(number for number, each in enumerate(run.results) if each is result)
        is_one_of_several = measures.count_like(run, result, step) > 1
        machine_after = len(run.results) - 1 if step is None and measures.is_named(measure) else number
        self._measured_steps[name, measure, step] = MeasuredStep(number, result.kind, is_one_of_several, machine_after)
        action = run.plan.scenario.steps[number].action
        if measure.startswith("curve.") and isinstance(action, Train) and action.presentations is None:
            self._planned_passes[name, measure, step] = action.passes

    def measured_step(self, quantity: Quantity) -> MeasuredStep | None:
        """None until the quantity's variant has been checked or run."""
        return self._measured_steps.get((quantity.variant, quantity.measure, quantity.step))

    def _places_of(self, quantity: Quantity, seeds: list[dict[float, float]]) -> list[float]:
        """Those that any seed reached, and those that are asked for between an early stop and the planned end."""
        reached = sorted({place for seed in seeds for place in seed})
        planned = self._planned_passes.get((quantity.variant, quantity.measure, quantity.step), 0)
        return reached + sorted({place for place in _numbered_places(quantity) if reached[-1] < place <= planned})

    def samples(self, quantity: Quantity) -> Samples:
        """A quantity's values on every seed. A curve that ended sooner than the others stays at its last value."""
        seeds: list[Any] = self._taken[quantity.variant, quantity.measure, quantity.step]
        if None in seeds[0]:
            found = Samples(None, np.array([[seed[None]] for seed in seeds]))
        else:
            places = self.variants[quantity.variant].places or self._places_of(quantity, seeds)
            rows = [np.interp(places, sorted(seed), [seed[place] for place in sorted(seed)]) for seed in seeds]
            found = Samples(list(map(float, places)), np.array(rows))
        if quantity.at and (found.places or isinstance(quantity, Claim)):
            found = found.at(quantity.at)
        if quantity.meets:
            found = found._replace(values=np.vectorize(quantity.meets.hold, otypes=[float])(found.values))
        return found
