"""Driving a machine through steps."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self, TypeVar

import numpy as np

from mark1.core.config import LearnerConfig
from mark1.core.input_reading import Reading
from mark1.core.interrupts import HeldInterrupt
from mark1.core.labels import Label, sorted_classes
from mark1.core.learner import Learner
from mark1.core.loading import learner_type
from mark1.core.notebook_display import html_of
from mark1.core.training import Training
from mark1.errors import InputError, nearest, quoted
from mark1.experiments.deck_cache import DeckCache
from mark1.experiments.overridden_options import refuse_lost_settings
from mark1.experiments.results import Result, TestResult, TrainResult
from mark1.experiments.retina_size_check import refuse_merged_inputs
from mark1.experiments.scenario import Plan
from mark1.experiments.steps import FINAL_MACHINE, Load, Reset, Save, Step, Teach, Train
from mark1.experiments.steps.action import Progress
from mark1.hardware.engine.probes import Probe
from mark1.progress import ProgressBar
from mark1.stimuli import Deck, StimulusSet
from mark1.wording import counted, percent

R = TypeVar("R", bound=Result)


class Run:
    """A machine built from a plan, and the results of the steps that it has been through.

    `decks` may be shared with other runs. A `bare` run is wanted only for its figures, so it keeps no probes and does
    not describe its input.
    """

    def __init__(self, plan: Plan, decks: DeckCache | None = None, bare: bool = False) -> None:
        refuse_lost_settings(plan)
        self.plan = plan
        self.decks = decks or DeckCache()
        self.bare = bare
        self.sets = dict(plan.scenario.stimuli)
        """The sets that steps can name. Copies of this run share them, so a name must never change its meaning."""
        self.results: list[Result] = []
        self.saved: dict[str, Learner[Any]] = {}  # by the name that a `save` step gave
        self.probes: dict[str, Probe] = {}  # by the name of their file
        self.claims: list[dict[str, Any]] = []  # a lesson's, as in results.json, once `mark1.run` has judged them
        self.claims_hold: bool | None = None
        with plan.settings.errors_at():
            self.learner: Learner[Any] = learner_type(plan.config.learner)(plan.config, plan.scenario.seed)
        self._stimuli_seed = self.learner.seeds.stimuli
        self._made: dict[str, Deck] = {}
        self.lessons: tuple[Deck, ...] = ()  # the recorded decks that the machine has been trained on
        self._name_classes()

    def __repr__(self) -> str:
        about = f"{len(self.results)} of {counted(len(self.plan.scenario.steps), 'step')} done"
        if self.tests:
            about += f", {percent(self.tests[-1].accuracy)} right in the last test"
        return f"<Run of {self.plan.title!r}: {about}>"

    def _repr_html_(self) -> str:
        return html_of(self, "run_html")

    def rows(self) -> list[dict[str, Any]]:
        """A row for each step that is done, with those of its figures in results.json that are single values."""
        rows = []
        for number, result in enumerate(self.results):
            single = {key: value for key, value in result.summary.items() if not isinstance(value, list | dict)}
            rows.append({"step": number, **single})
        return rows

    @property
    def first_config(self) -> LearnerConfig:
        """The settings of the scenario's own machine."""
        return self.plan.config

    def reading(self) -> Reading | None:
        """How input is read now: as the machine has learned to, or else as its coming lesson will decide."""
        if self.learner.reading:
            return self.learner.reading
        lesson = self._coming_lesson()
        return self._deck(lesson, None).reading if lesson else None

    def _coming_lesson(self) -> str | None:
        for step in self.plan.scenario.steps[len(self.results) :]:
            if step.kind == "train":
                return step.stimuli
            if step.kind in ("load", "program", "reset", "machine"):
                break
        return None

    def deck(self, name: str) -> Deck:
        """A set as the machine now reads it."""
        if not (isinstance(name, str) and name in self.sets):
            raise InputError(f"no set of stimuli is called {quoted(name)}{nearest(name, self.sets)}")
        deck = self._deck_as_read(name)
        with self.plan.document.errors_at("stimuli", name):
            refuse_merged_inputs(deck)
        return deck

    def _deck_as_read(self, name: str) -> Deck:
        """As `deck`, also for a set that is meant for a later machine with a larger retina."""
        is_first_lesson = not self.learner.reading and name == self._coming_lesson()
        return self._deck(name, None if is_first_lesson else self.reading())

    def _deck(self, name: str, lesson: Reading | None) -> Deck:
        shape = self.learner.config.photocells.shape
        deck = self._made.get(name)
        if not (deck and deck.is_read_by(lesson, shape)):
            with self.plan.document.errors_at("stimuli", name):
                deck = self._made[name] = self.decks.get(self.sets[name], shape, self._stimuli_seed, name, lesson)
        return deck

    def deck_as_used(self, name: str) -> Deck:
        """A set as it was last read, though the machine may since have been reset or replaced."""
        return self._made.get(name) or self.deck(name)

    def relabel(self, name: str, labels: Mapping[str, str]) -> None:
        """Give a set's classes new names, and keep its cards. Copies of this run keep the old names."""
        deck = self.deck(name)
        relabelled = replace(deck, label_names=np.array([labels[label] for label in deck.label_names]))
        self._made = self._made | {name: relabelled}

    def unnamed_deck(self, spec: StimulusSet) -> Deck:
        """A set that is written into a step, as the machine now reads it."""
        lesson = self.reading() if spec.source.recorded else None
        deck = self.decks.get(spec, self.learner.config.photocells.shape, self._stimuli_seed, "card", lesson)
        refuse_merged_inputs(deck)
        return deck

    def own_reading(self, name: str) -> str:
        """How a recorded set was read, if that is not as the machine's first lesson was."""
        deck = self.deck(name)
        if self.bare or not deck.recorded_reading or str(deck.reading) == str(self.learner.reading):
            return ""
        return str(deck.reading)

    def _name_classes(self) -> None:
        """Give the machine the scenario's `classes`, or else those that it is first taught, or first asked about."""
        scenario = self.plan.scenario
        document = self.plan.document
        taught: list[Label] = list(scenario.classes or [])
        asked: list[Label] = []
        place: tuple[str, ...] = ("classes",)
        for number, step in enumerate(() if taught else scenario.steps):
            action = step.action
            if isinstance(action, Load) or (isinstance(action, Reset) and action.classes):
                break
            with document.errors_at("steps", number, step.kind):
                if isinstance(action, Train):
                    taught += sorted_classes(self._deck_as_read(action.stimuli).labels)
                    place = "stimuli", action.stimuli
                    break
                if isinstance(action, Teach):
                    taught.append(action.light_and_label(self)[1])
                elif step.stimuli and not asked:
                    asked = sorted_classes(self._deck_as_read(step.stimuli).labels)
        classes = taught if len(set(taught)) > 1 or scenario.classes else taught + asked
        if classes:
            try:
                self.learner.name_classes(classes)
            except InputError as error:
                hint = "name them all under `classes`" if error.key == "classes" else f"change {error.key}"
                raise document.error(f"{error.cause}; {hint}", *place) from None

    @property
    def trainings(self) -> list[TrainResult]:
        return [result for result in self.results if isinstance(result, TrainResult)]

    @property
    def tests(self) -> list[TestResult]:
        return [result for result in self.results if isinstance(result, TestResult)]

    @property
    def is_lesson(self) -> bool:
        story = self.plan.scenario.story
        return story is not None and not story.date

    @property
    def expectations_met(self) -> bool:
        return all(test.passed for test in self.tests)

    @property
    def passed(self) -> bool:
        """Whether the expectations are met, and any claims that have been judged hold."""
        return self.expectations_met and self.claims_hold is not False

    @property
    def has_files(self) -> bool:
        """Whether some step made a file that is of no use without `--out`."""
        used = {str(getattr(step.action, "saved", "")).lower() for step in self.plan.scenario.steps}
        return bool(self.probes) or any(name.lower() not in used for name in self.saved)

    def probe_files(self) -> dict[str, str | bytes]:
        return {file: probe.npz() if file.endswith(".npz") else probe.csv() for file, probe in self.probes.items()}

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.learner = self.learner.copy()
        twin.results = list(self.results)
        twin.saved = dict(self.saved)
        twin.probes = {file: probe.copy(twin.learner) for file, probe in self.probes.items()}
        return twin

    def finish(self, progress: Progress | None = None, steps: int | None = None) -> Self:
        """Do the scenario's remaining steps, or those among its first `steps`."""
        first = len(self.results)
        for number, step in enumerate(self.plan.scenario.steps[first:steps], first):
            with self.plan.document.errors_at("steps", number, step.kind):
                self.do(step, progress)
        return self

    def check(self) -> None:
        """Raise whatever bad input the steps would meet, or the sets hold."""
        self.dry_run()
        for name in self.sets.keys() - self._made.keys():
            self._deck(name, None)

    def dry_run(self, presentations: int = 0) -> Self:
        """A copy that has been through the steps, with each training cut to this many presentations.

        Its results have the right keys, and meaningless figures.
        """
        dry = self.copy()
        steps = self.plan.scenario.steps
        for number, step in enumerate(steps):
            with self.plan.document.errors_at("steps", number, step.kind):
                is_last = number == len(steps) - 1
                if isinstance(step.action, Save) and step.action.name.lower() == FINAL_MACHINE and not is_last:
                    raise InputError(f"{FINAL_MACHINE} is kept for the machine at the end; choose another name")
                dry.record(step, step.action.dry_run(dry, presentations))
        return dry

    def do(self, step: Step, progress: Progress | None = None) -> Result:
        """Do any one step, of the scenario or not."""
        return self.record(step, step.action.do(self, progress))

    def record(self, step: Step, result: R) -> R:
        """Note that a step is done, with what its action gave."""
        result = replace(result, kind=step.kind, caption=step.caption, machine_time_s=self.learner.time_s)
        self.results.append(result)
        return result


def finish_with_progress(run: Run) -> None:
    """Ctrl-C waits for the end of a step or of a block of presentations. A training is recorded as far as it got."""

    def watch(training: Training) -> None:
        step = run.plan.scenario.steps[len(run.results)]
        assert isinstance(step.action, Train)
        bar(f"Training on {step.stimuli}", training.tally.presentations, training.total)
        if held.is_waiting:
            run.record(step, step.action.result_of(training, run))
            held.check()

    with HeldInterrupt() as held, ProgressBar() as bar:
        for steps in range(1, len(run.plan.scenario.steps) + 1):
            run.finish(watch, steps)
            held.check()
