"""How an exported scenario records the deck, and how the console finds its own work in one again.

The deck is written as a set of stimuli that no step uses, so `mark1 run` needs to know nothing about it.
"""

import re
from collections.abc import Sequence
from functools import cache

from mark1.console.language import LOCALES, bundled_codes, load_language
from mark1.console.model.card import PLACEHOLDER_CLASS, Pile, Taught, as_set, cards_in, fitted_to, with_card
from mark1.experiments.scenario import Scenario
from mark1.experiments.steps import Reset, Step, Teach
from mark1.stimuli import StimulusSet

DESCRIPTION = "Exported from the console."
DECK_SET = "your_deck"
"""The name of the set that holds the deck as it stood. An empty deck has no set."""


def is_deck_set(name: str | None) -> bool:
    """Whether this names the deck, as it stood at the export or at some training."""
    return name == DECK_SET or bool(re.fullmatch(r"deck_[0-9a-f]{8,9}", name or ""))


def is_exported(scenario: Scenario) -> bool:
    return scenario.description.startswith(DESCRIPTION) or any(map(is_deck_set, scenario.stimuli))


def has_default_title(scenario: Scenario) -> bool:
    """Whether an export still has the title that the console gives to one's own figures, in any bundled language."""
    return scenario.title in _default_titles()


@cache
def _default_titles() -> set[str]:
    return {load_language(code, LOCALES).wording_of("Your own figures") for code in bundled_codes()}


def recorded_deck(scenario: Scenario) -> Pile | None:
    """The deck as it stood at the export, or None if the console did not write this scenario."""
    if DECK_SET in scenario.stimuli:
        return cards_in(scenario.stimuli[DECK_SET])
    if scenario.description.startswith(DESCRIPTION):
        return ()
    return _deck_from_steps(scenario) if is_exported(scenario) else None


def deck_set(pile: Pile, is_centred: bool | None) -> StimulusSet:
    """The deck as an export has it. `crop: none` records that drawings were not centred."""
    spec = as_set(pile)
    return spec.model_copy(update={"crop": "none"}) if is_centred is False else spec


def has_uncentred_deck(scenario: Scenario) -> bool:
    return DECK_SET in scenario.stimuli and scenario.stimuli[DECK_SET].crop == "none"


def _deck_from_steps(scenario: Scenario) -> Pile:
    """An older export has no record. Its deck is the last that was trained on, with any cards taught since."""
    pile: Pile = ()
    for step in scenario.steps:
        if step.stimuli and is_deck_set(step.stimuli):
            pile = cards_in(scenario.stimuli[step.stimuli])
        elif isinstance(step.action, Teach) and step.card:
            for light, label in cards_in(step.card):
                pile = with_card(fitted_to(pile, light.shape), Taught(light, step.action.label or label))
    return pile


def starts_own_figures(steps: Sequence[Step], sets: dict[str, StimulusSet]) -> bool:
    """Whether these steps begin as New class does: with a reset to the deck's classes, before a training on it."""
    reset = steps[0].action
    lesson = next((step.stimuli for step in steps if step.kind == "train"), None) or DECK_SET
    if not (isinstance(reset, Reset) and reset.classes and is_deck_set(lesson) and lesson in sets):
        return False
    return {*reset.classes, PLACEHOLDER_CLASS} == {*(sets[lesson].bitmaps or ()), PLACEHOLDER_CLASS}
