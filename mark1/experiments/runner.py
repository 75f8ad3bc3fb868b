"""Driving a machine through steps."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from mark1.core.faults import checked_index
from mark1.core.labels import Label, name_of, numbers_of, sorted_classes
from mark1.core.learner import Learner
from mark1.core.loading import learner_type, load_learner
from mark1.core.reading import Reading
from mark1.core.training import Training
from mark1.errors import InputError, nearest, quoted
from mark1.experiments import steps
from mark1.experiments.decks import Decks
from mark1.experiments.lost_options import refuse_lost_settings
from mark1.experiments.scenario import Plan
from mark1.experiments.steps import Step
from mark1.hardware.engine.probes import Probe
from mark1.hardware.machine import Machine
from mark1.settings.document import plain_name
from mark1.stimuli import Deck

Progress = Callable[[Training], None]
FINAL_MACHINE = "machine.npz"


@dataclass(frozen=True)
class Result:
    """What one step did."""

    step: Step
    summary: dict[str, Any]  # as it stands in results.json
    curve: list[dict[str, Any]] = field(default_factory=list)  # of a training: a row for each point
    answers: np.ndarray | None = None  # of a test: the place of each answer among `classes`, or -1
    classes: tuple[str, ...] = ()


class Run:
    """A machine built from a plan, and the results of the steps that it has been through.

    `decks` may be shared with other runs. A `bare` run is wanted only for its figures, so it keeps no probes and does
    not describe its input.
    """

    def __init__(self, plan: Plan, decks: Decks | None = None, bare: bool = False) -> None:
        refuse_lost_settings(plan)
        self.plan = plan
        self.decks = decks or Decks()
        self.bare = bare
        self.sets = dict(plan.scenario.stimuli)
        """The sets that steps can name. Copies of this run share them, so a name must never change its meaning."""
        self.results: list[Result] = []
        self.saved: dict[str, Learner[Any]] = {}
        self.probes: dict[str, Probe] = {}  # by the name of their file
        with plan.settings.errors_at():
            self.learner: Learner[Any] = learner_type(plan.config.learner)(plan.config, plan.scenario.seed)
        self._stimuli_seed = self.learner.seeds.stimuli
        self._made: dict[str, Deck] = {}
        self._lessons: tuple[Deck, ...] = ()  # that the machine has been trained on
        self._name_classes()

    def reading(self) -> Reading | None:
        """How input is read now: as the machine has learned to, or else as its coming lesson will decide."""
        if self.learner.reading:
            return self.learner.reading
        lesson = self._coming_lesson()
        return self._deck(lesson, None).reading if lesson else None

    def _coming_lesson(self) -> str | None:
        for step in self.plan.scenario.steps[len(self.results) :]:
            if step.train:
                return step.train.stimuli
            if step.load or step.program or step.reset:
                break
        return None

    def deck(self, name: str) -> Deck:
        """A set as the machine now reads it."""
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

    def card(self, action: steps.Show) -> tuple[np.ndarray, str]:
        """The picture that a `show` or `teach` presents, and its label."""
        if action.card:
            lesson = self.reading() if action.card.source.recorded else None
            deck = self.decks.get(action.card, self.learner.config.photocells.shape, self._stimuli_seed, "card", lesson)
        else:
            deck = self.deck(str(action.stimuli))
        index, label = checked_index(action.index, len(deck), "index"), getattr(action, "label", None)
        return deck.light[index], str(deck.labels[index]) if label is None else label

    def _name_classes(self) -> None:
        """Give the machine the scenario's `classes`, or else those that it is first taught, or first asked about."""
        scenario, document = self.plan.scenario, self.plan.document
        taught: list[Label] = list(scenario.classes or [])
        asked: list[Label] = []
        place: tuple[str, ...] = ("classes",)
        for number, step in enumerate(() if taught else scenario.steps):
            if step.load or step.program or (step.reset and step.reset.classes):
                break
            with document.errors_at("steps", number, step.kind):
                if step.train:
                    taught += sorted_classes(self.deck(step.train.stimuli).labels)
                    place = "stimuli", step.train.stimuli
                    break
                if step.teach:
                    taught.append(self.card(step.teach)[1])
                elif name := not asked and getattr(step.action, "stimuli", None):
                    asked = sorted_classes(self.deck(name).labels)
        if classes := taught if len(set(taught)) > 1 or scenario.classes else taught + asked:
            try:
                self.learner.name_classes(classes)
            except InputError as error:
                hint = "name them all under `classes`" if error.key == "classes" else f"change {error.key}"
                raise document.error(f"{error.cause}; {hint}", *place) from None

    @property
    def passed(self) -> bool:
        return all(result.summary.get("passed", True) for result in self.results)

    @property
    def has_files(self) -> bool:
        """Whether some step made a file that is of no use without `--out`."""
        used = {str(getattr(step.action, "saved", "")).lower() for step in self.plan.scenario.steps}
        return bool(self.probes) or any(name.lower() not in used for name in self.saved)

    def probe_files(self) -> dict[str, str | bytes]:
        return {file: probe.npz() if file.endswith(".npz") else probe.csv() for file, probe in self.probes.items()}

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.learner, twin.results, twin.saved = self.learner.copy(), list(self.results), dict(self.saved)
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
        """Raise whatever bad input the steps would meet, by walking a copy through them with no training."""
        rehearsal, last = self.copy(), len(self.plan.scenario.steps) - 1
        for number, step in enumerate(self.plan.scenario.steps):
            with self.plan.document.errors_at("steps", number, step.kind):
                if step.save and step.save.name.lower() == FINAL_MACHINE and number < last:
                    raise InputError(f"{FINAL_MACHINE} is kept for the machine at the end; choose another name")
                if step.train:
                    training = rehearsal.begin(step.train)
                    rehearsal.conclude(step, training)
                    for probe in rehearsal.probes.values():
                        probe.reserve(training.total)
                elif step.test:
                    rehearsal._expected(rehearsal.deck(step.test.stimuli))
                    rehearsal._record(step, {})
                else:
                    rehearsal.do(step)
        for name in self.sets.keys() - self._made.keys():
            self._deck(name, None)

    def do(self, step: Step, progress: Progress | None = None) -> Result:
        """Do any one step, of the scenario or not."""
        if step.train:
            training = self.begin(step.train)
            training.advance(progress=progress)
            return self.conclude(step, training)
        if step.test:
            return self._test(step, step.test)
        return self._record(step, self._act(step))

    def begin(self, train: steps.Train) -> Training:
        """Start a `train` step. Advance it at any pace, and then `conclude` it."""
        deck, learner = self.deck(train.stimuli), self.learner
        training = learner.begin_training(
            deck,
            None,
            train.passes,
            train.shuffle,
            until_no_errors=train.until_no_errors,
            presentations=train.presentations,
        )
        if deck.recorded_reading and deck not in self._lessons:
            self._lessons = *self._lessons, deck
        return training

    def conclude(self, step: Step, training: Training) -> Result:
        summary = {"stimuli": step.action.stimuli, "passes": training.passes, **training.tally._asdict()}
        summary["reason"] = training.reason or "it was interrupted"
        if training.diverged:
            summary["diverged"] = True
        return self._record(step, summary | self._own_reading(step.action.stimuli), curve=training.rows())

    def _own_reading(self, name: str) -> dict[str, str]:
        """For a step's summary: how a recorded set was read, if that is not as the machine's first lesson was."""
        deck = self.deck(name)
        if self.bare or not deck.recorded_reading or str(deck.reading) == str(self.learner.reading):
            return {}
        return {"reading": str(deck.reading)}

    def _expected(self, deck: Deck) -> np.ndarray:
        return numbers_of(deck.labels, self.learner.classes or sorted_classes(deck.labels))

    def _test(self, step: Step, test: steps.Test) -> Result:
        deck = self.deck(test.stimuli)
        expected = self._expected(deck)
        answers = self.learner.read(self.learner.frames_of_light(deck.light)).answers
        count, right = len(answers), int(np.count_nonzero(answers == expected))
        measured = {"accuracy": right / count, "undecided": float(np.mean(answers < 0)), "errors": count - right}
        expectations = [
            {"measure": name, **bounds.model_dump(exclude_none=True), "passed": bounds.hold(measured[name])}
            for name, bounds in test.expect
            if bounds
        ]
        summary = {"stimuli": test.stimuli, "count": count, **measured, "expectations": expectations}
        summary |= {"name": test.name} if test.name else {}
        summary["passed"] = all(each["passed"] for each in expectations)
        classes = tuple(map(name_of, self.learner.classes))
        summary["by_class"] = _by_class(classes or tuple(map(name_of, sorted_classes(deck.labels))), expected, answers)
        if not self.bare and deck.recorded_reading and self._lessons and deck not in self._lessons:
            taught = np.concatenate([lesson.groups for lesson in self._lessons])
            summary["seen_in_training"] = int(np.isin(deck.groups, taught).sum())
        return self._record(step, summary | self._own_reading(test.stimuli), answers=answers, classes=classes)

    def _act(self, step: Step) -> dict[str, Any]:
        learner, action = self.learner, step.action
        match step.kind:
            case "show" | "teach":
                picture, label = self.card(action)
                said = learner.teach(picture / 255, label if step.teach else None)
                return {"label": label, "answer": None if said is None else name_of(said)}
            case "turn":
                self._machine().turn(action.unit, action.volts, action.r_unit)
            case "set":
                learner.set(action)
                return {"settings": step.model_dump(mode="json")["set"]}
            case "damage":
                learner.damage(plain_name(action.part), action.share, action.indices)
            case "reset":
                learner.reset(action.classes)
                self._lessons = ()
            case "wait":
                learner.wait(action.seconds)
            case "save":
                if action.name.lower() in map(str.lower, self.saved):
                    raise InputError(f"an earlier step already saves {quoted(action.name)}")
                self.saved[action.name] = learner.copy()
            case "load":
                self.learner = self._source(action).copy()
                self._lessons = ()
                for probe in self.probes.values():
                    probe.close()
            case "program":
                source = self._source(action)
                self._machine().program(_mark1(source))
                learner.notes |= source.notes
            case "probe":
                if action.file.lower() in map(str.lower, self.probes):
                    raise InputError(f"an earlier probe already writes {quoted(action.file)}; give this one a `name`")
                if not self.bare:
                    settings = action.parts, action.every, action.indices, action.presentations
                    self.probes[action.file] = Probe(self._machine(), *settings)
                return {"parts": action.parts, "every": action.every, "file": action.file}
            case _:
                return {}
        return action.model_dump(mode="json", exclude_none=True)

    def _machine(self) -> Machine:
        return _mark1(self.learner)

    def _source(self, action: steps.Load) -> Learner[Any]:
        if action.file and action.file.name in self.saved and not action.file.exists():
            raise InputError(f"no such file; for what an earlier step saves, write {{saved: {action.file.name}}}")
        if action.file:
            return load_learner(action.file)
        for name, learner in self.saved.items():
            if name.lower() == str(action.saved).lower():
                return learner
        raise InputError(f"no earlier step saves {quoted(action.saved)}{nearest(action.saved, self.saved)}")

    def _record(self, step: Step, summary: dict[str, Any], **detail: Any) -> Result:
        caption = {"caption": step.caption} if step.caption else {}
        result = Result(
            step, {"kind": step.kind, **caption, **summary, "machine_time_s": self.learner.time_s}, **detail
        )
        self.results.append(result)
        return result


def _by_class(classes: tuple[str, ...], expected: np.ndarray, answers: np.ndarray) -> dict[str, dict[str, int]]:
    counts = np.bincount(expected, minlength=len(classes)).tolist()
    rights = np.bincount(expected[answers == expected], minlength=len(classes)).tolist()
    scores = zip(classes, counts, rights, strict=True)
    return {name: {"count": count, "right": right} for name, count, right in scores if count}


def _mark1(learner: Learner[Any]) -> Machine:
    if not isinstance(learner, Machine):
        raise InputError("only a Mark I can do this")
    return learner
