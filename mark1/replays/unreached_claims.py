"""Finding the claims that an option does not reach, because their variants have settings of their own."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mark1.errors import InputError
from mark1.experiments.deck_cache import text_key
from mark1.experiments.scenario import Plan, load_plan
from mark1.experiments.steps import NewMachine, Step
from mark1.experiments.story import Quantity
from mark1.replays.trials import Trial, Trials
from mark1.settings.document import plain_key

Source = str | Path | Mapping[str, Any]
Unreached = dict[str, list[int]]
"""For each option, as it is typed but without its value: the numbers of the claims that it does not reach."""

_CONFIG = "--config"


def unreached_claims(
    trials: Trials, scenario: Source, config: Source | None, seed: int | None, overrides: Mapping[str, Any]
) -> Unreached:
    """Judge each option on its own, by leaving it out. The last four arguments are those that made `trials.plan`."""
    options = [] if config is None else [_CONFIG]
    options += [f"--set {key}" for key in overrides]

    def trials_with(kept: list[str]) -> Trials:
        changes = {key: value for key, value in overrides.items() if f"--set {key}" in kept}
        plan = load_plan(scenario, config if _CONFIG in kept else None, seed, changes)
        return Trials(plan, trials.data, trials.long, trials.seeds)

    unreached = {}
    for option in options:
        key = plain_key(option.removeprefix("--set "))
        if not _is_meant_for_every_claim(key):
            continue
        try:
            changed, unchanged = trials, trials_with([each for each in options if each != option])
        except InputError:  # the other options need this one, so try it without them
            try:
                changed, unchanged = trials_with([option]), trials_with([])
            except InputError:
                continue
        if changed.plan.resolved() == unchanged.plan.resolved() and key[:1] in (("steps",), ("stimuli",)):
            continue  # the file has that value already
        if key == ("story", "seeds") and changed.story.seeds == unchanged.story.seeds:
            continue
        numbers = _claims_on_the_same_runs(changed, unchanged)
        if numbers and changed.story.claims == trials.story.claims:
            unreached[option] = numbers
    return unreached


def _is_meant_for_every_claim(key: tuple[str, ...]) -> bool:
    """A change to the wording, or to one variant or claim, is not."""
    if key[:1] == ("story",):
        return key[1:2] in (("seeds",), ("steps",))
    return key not in (("title",), ("description",))


def _claims_on_the_same_runs(first: Trials, second: Trials) -> list[int]:
    def is_same(quantity: Quantity) -> bool:
        trials = first.variants.get(quantity.variant), second.variants.get(quantity.variant)
        before, after = (_runs_of(trial, quantity.step) if trial else None for trial in trials)
        return before is not None and before == after

    return [
        number
        for number, claim in enumerate(first.story.claims)
        if is_same(claim) and all(is_same(rival.within(claim)) for rival in claim.rivals.values())
    ]


def _runs_of(trial: Trial, measured_step: str | None) -> object:
    return trial.seeds, [_what_decides(plan, measured_step) for plan in trial.plans]


def _what_decides(plan: Plan, measured_step: str | None) -> object:
    """All that a measure depends on. A set that no step uses is no part of that, nor a machine that was replaced."""
    scenario = plan.scenario
    used_sets = [text_key(scenario.stimuli[step.stimuli]) for step in scenario.steps if step.stimuli]
    config = plan.config if _depends_on_first_machine(scenario.steps, measured_step) else None
    return config, scenario.seed, scenario.classes, scenario.steps, used_sets


def _depends_on_first_machine(steps: Sequence[Step], measured_step: str | None) -> bool:
    if any(step.kind == "program" or step.loaded_file for step in steps):
        return True
    is_first = True
    depends = True
    for number, step in enumerate(steps):
        if isinstance(step.action, NewMachine):
            is_first = not step.action.settings
        names = None, str(number), step.stimuli, getattr(step.action, "name", None)
        if step.kind in ("train", "test") and measured_step in names:
            depends = is_first
    return depends


def warning_about(unreached: Unreached, trials: Trials) -> list[str]:
    """The lines that name each option and the claims that it does not reach."""
    claims = trials.story.claims
    lines = []
    for option, numbers in unreached.items():
        lines.append(f"{option} does not reach these claims, which are measured just as they would be without it:")
        lines += [f"  {claims[number].variant}: {claims[number].says}" for number in numbers]
    if lines:
        lines.append("Either they have that value already, or a variant or a later step gives them its own.")
        lines.append("To change a variant, use --set story.variants.NAME.set.KEY=VALUE.")
        lines.append("To change the machine of a later step, use --set steps.N.machine.KEY=VALUE.")
    return lines
