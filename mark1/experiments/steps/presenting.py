"""The steps that present cards: `train`, `show` and `teach`."""

from typing import Self

import numpy as np
from pydantic import model_validator

from mark1.core.arguments import checked_index
from mark1.core.labels import name_of
from mark1.core.training import Training
from mark1.errors import InputError
from mark1.experiments.results import CardResult, TrainResult
from mark1.experiments.steps.action import Action, Progress, RunState, yaml_key
from mark1.stimuli import StimulusSet

MAX_PASSES = 10_000_000
MAX_PRESENTATIONS = 10**12


class Train(Action):
    """Present a set of stimuli with their labels, going on from the present dials."""

    kind = "train"
    short = "stimuli"
    stimuli: str = yaml_key(..., "The name of a set")
    passes: int = yaml_key(1, "Times through the set; the limit, with `until_no_errors`", ge=0, le=MAX_PASSES)
    presentations: int | None = yaml_key(None, "Single presentations, in place of `passes`", ge=0, le=MAX_PRESENTATIONS)
    until_no_errors: bool = yaml_key(False, "Stop after a pass in which every answer was right")
    shuffle: bool = yaml_key(True, "A new order for each pass")

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if self.until_no_errors and not {"passes", "presentations"} & self.model_fields_set:
            raise InputError("give `passes` too, as the limit", key="until_no_errors")
        return self

    def do(self, run: RunState, progress: Progress | None = None) -> TrainResult:
        training = self.begin(run)
        training.advance(progress=progress)
        return self.result_of(training, run)

    def dry_run(self, run: RunState, presentations: int) -> TrainResult:
        training = self.begin(run)
        for probe in run.probes.values():
            probe.reserve(training.total)
        training.advance(presentations)
        return self.result_of(training, run)

    def begin(self, run: RunState) -> Training:
        """Start the training, for a caller who wants to advance it at their own pace."""
        deck = run.deck(self.stimuli)
        training = run.learner.begin_training(
            deck,
            passes=self.passes,
            shuffle=self.shuffle,
            until_no_errors=self.until_no_errors,
            presentations=self.presentations,
        )
        if deck.recorded_reading and deck not in run.lessons:
            run.lessons = *run.lessons, deck
        return training

    def result_of(self, training: Training, run: RunState) -> TrainResult:
        return TrainResult(
            stimuli=self.stimuli,
            reading=run.own_reading(self.stimuli),
            passes=training.passes,
            tally=training.tally,
            reason=training.reason or "it was interrupted",
            stopped_early=training.stopped_early or not training.done,
            diverged=training.diverged,
            first_clean_pass=training.first_clean_pass,
            curve=training.rows(),
        )


class Show(Action):
    """Present one card, with no reinforcement."""

    kind = "show"
    short = "stimuli"
    stimuli: str | None = yaml_key(None, "The name of a set to take the card from")
    index: int = yaml_key(0, "The card's place in that set", ge=0)
    card: StimulusSet | None = yaml_key(None, "Or the card itself, written as a set whose first picture is used")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.stimuli is None) == (self.card is None):
            raise InputError("give either `stimuli` or `card`")
        return self

    def light_and_label(self, run: RunState) -> tuple[np.ndarray, str]:
        deck = run.unnamed_deck(self.card) if self.card else run.deck(str(self.stimuli))
        index = checked_index(self.index, len(deck), "index")
        return deck.light[index], str(deck.label_names[index])

    def do(self, run: RunState, progress: Progress | None = None) -> CardResult:
        light, label = self.light_and_label(run)
        answer = run.learner.teach(light / 255, label if self.kind == "teach" else None)
        return CardResult(label=label, answer=None if answer is None else name_of(answer))


class Teach(Show):
    """Present one card, and give the answer."""

    kind = "teach"
    label: str | None = yaml_key(None, "The answer, if not the card's own label")

    def light_and_label(self, run: RunState) -> tuple[np.ndarray, str]:
        light, own_label = super().light_and_label(run)
        return light, own_label if self.label is None else self.label
