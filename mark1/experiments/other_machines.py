"""Advice on an option that a scenario's first machine refuses, and that one of its other machines would take."""

from typing import Any

from mark1.core.loading import read_config
from mark1.errors import InputError
from mark1.settings.document import Document, Origin
from mark1.settings.layers import layered, with_setting


def advice_on(scenario: Document, key: str, value: Any) -> str:
    """Names the first step and the first variant whose machine takes this setting. Empty if there is neither."""
    listed = scenario.get("steps")
    steps = [number for number, step in enumerate(listed) if _takes(step, key, value)]
    named = scenario.part("story").get("variants") or {}
    variants = [name for name, variant in named.items() if _takes(variant, key, value)]
    advice = []
    if steps:
        advice.append(f"for the machine of step {steps[0]}, use the key steps.{steps[0]}.machine.{key}")
    if variants:
        advice.append(f"for the variant `{variants[0]}`, use the key story.variants.{variants[0]}.set.{key}")
    return "; ".join(advice)


def _takes(owner: Any, key: str, value: Any) -> bool:
    """Whether a step or a variant, as it is written, has a machine of its own that uses this setting."""
    machine = Document(owner).get("machine")
    if not machine:
        return False
    try:
        config = read_config(with_setting(layered(Document(machine)), key, value, Origin(None)))
    except InputError:
        return False
    return not config.why_unused(key)
