"""Refusing or pointing out the command-line options that a scenario would cancel or ignore without a word."""

from collections.abc import Iterator, Mapping
from typing import Any

from mark1.errors import Key
from mark1.experiments.scenario import Plan
from mark1.experiments.steps import NewMachine, Set
from mark1.settings.document import plain_key


def refuse_lost_settings(plan: Plan) -> None:
    """A setting is lost if a `load` replaces the machine, or if a `set` changes it before the machine has run."""
    if not plan.options:
        return
    actions = [step.action for step in plan.scenario.steps]
    returns_to_first = any(isinstance(action, NewMachine) and not action.settings for action in actions)
    has_run = False
    for number, step in enumerate(plan.scenario.steps):
        if step.loaded_file:
            cause = f"a loaded machine has its own settings, which would undo those of {plan.options[-1].option}"
            advice = "put a `set` step after this one, and change steps.N.set.KEY"
            raise plan.document.error(f"{cause}; {advice}", "steps", number, "load")
        if isinstance(step.action, NewMachine) and not has_run and not returns_to_first:
            cause = f"this step would undo {plan.options[-1].option}; change steps.{number}.machine instead"
            raise plan.document.error(cause, "steps", number, "machine")
        if isinstance(step.action, Set) and not has_run:
            for key in _dotted_keys(step.action.settings):
                for option, changed in plan.options:
                    if changed and key[: len(changed)] == changed[: len(key)]:
                        name = ".".join(key)
                        cause = f"this step would undo {option} {name}; change steps.{number}.set.{name} instead"
                        raise plan.document.error(cause, "steps", number, "set")
        has_run = has_run or step.kind not in ("set", "caption", "probe", "reset")


def remarks_on_options(plan: Plan) -> list[str]:
    """Sentences on the options that did less than they seem to."""
    return _remarks_on_unused_settings(plan) + _remarks_on_later_machines(plan)


def _remarks_on_unused_settings(plan: Plan) -> list[str]:
    if any(isinstance(step.action, Set) for step in plan.scenario.steps):  # which may bring a setting into use
        return []
    remarks = []
    for option, key in plan.options:
        name = ".".join(key)
        reason = plan.config.why_unused(name)
        if reason:
            remarks.append(f"{option} {name} has no effect on this machine: {reason}.")
    return remarks


def _remarks_on_later_machines(plan: Plan) -> list[str]:
    """An option changes the first machine, and not one that a step brings in."""
    options = " and ".join(dict.fromkeys(option for option, _ in plan.options))
    return [
        f"{options} did not change the machine of step {number}. Use --set steps.{number}.machine.KEY=VALUE for that."
        for number, step in enumerate(plan.scenario.steps)
        if options and isinstance(step.action, NewMachine) and step.action.settings
    ]


def _dotted_keys(settings: Mapping[str, Any], prefix: Key = ()) -> Iterator[Key]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _dotted_keys(value, prefix + plain_key(name))
        else:
            yield prefix + plain_key(name)


def refuse_lost_seeds(plan: Plan, option: str) -> None:
    """A loaded machine has its own seeds, so another seed changes nothing unless it draws other pictures."""
    scenario = plan.scenario
    sets = [scenario.stimuli[step.stimuli] for step in scenario.steps if step.stimuli]
    sets += [step.card for step in scenario.steps if step.card]
    if not all(spec.steady for spec in sets):
        return
    for number, step in enumerate(scenario.steps):
        if step.kind in ("test", "save"):
            return
        if step.loaded_file:
            cause = f"a loaded machine has its own seeds and these pictures are fixed, so {option} would change nothing"
            advice = "use one seed, and vary steps.N.set.seeds.noise in a `set` step after this one"
            raise plan.document.error(f"{cause}; {advice}", "steps", number, "load")
