"""A machine on its way along a tape of steps.

The tape starts as the scenario's steps, and whatever is done by hand is spliced in at the present place. So the part
behind is always a scenario that reaches these dials, and rewinding is only a return to an earlier place.
"""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from mark1.compute import rng
from mark1.console.language import _
from mark1.console.model import exported
from mark1.console.model.card import Pile, as_set, attached, attached_own_classes, fitted_to
from mark1.console.model.curve import Curve
from mark1.console.model.drawing import OWN_FIGURES, Aid, stroke_of
from mark1.console.model.scores import MIN_SAMPLE, score
from mark1.core.input_reading import PictureReading
from mark1.core.labels import Label, name_of
from mark1.core.learner import Learner
from mark1.core.training import Training
from mark1.errors import InputError
from mark1.experiments.results import CardResult, Result
from mark1.experiments.runner import Run
from mark1.experiments.scenario import Plan
from mark1.experiments.steps import MAX_PRESENTATIONS, Reset, Show, Step, Teach, Train, Turn, WrittenStep
from mark1.settings.document import Document
from mark1.settings.model import validate
from mark1.stimuli.scaling.pixels import MIN_PAGE_SIDE

MAX_CHECKPOINTS = 96
MAX_KEPT_DIALS = 8_000_000  # in all the checkpoints together
_CHECKED_LABELS = 100


class Place(NamedTuple):
    step: int = 0
    into: int = 0  # presentations made of that step


class Renaming(NamedTuple):
    names: Mapping[str, str]  # from old to new
    sets: tuple[str, ...]  # the decks that had been trained on by then


class Checkpoint(NamedTuple):
    place: Place
    curve: Curve
    run: Run
    training: Training | None
    renamings: int = 0  # how many of the session's renamings it has been through

    def copy(self) -> "Checkpoint":
        run = self.run.copy()
        return self._replace(run=run, training=self.training and self.training.copy(run.learner))


class Session:
    def __init__(self, plan: Plan, run: Run | None = None) -> None:
        self.plan = plan
        self.run = run or Run(plan)
        # Only --out has a use for probes.
        self.tape = tuple(step for step in plan.scenario.steps if step.kind != "probe")
        self.place = Place()
        self.curve = Curve()
        self.training: Training | None = None
        self.first_classes = self.classes
        recorded_deck = exported.recorded_deck(plan.scenario)
        self.is_export = recorded_deck is not None
        """Whether the scenario is work that the console exported."""
        self.pile: Pile = recorded_deck or ()
        """The cards that were taught by hand."""
        self.keeps_pile = self.is_export
        """Whether the deck is newer than that of any machine that a step opens."""
        self._fitted_pile: Pile = ()
        self._unfitted_pile: Pile = ()  # what `_fitted_pile` was made from
        self._fit_pile()
        self.is_centred: bool | None = False if exported.has_uncentred_deck(plan.scenario) else None
        """Whether the last drawing that was taught was centred, if that is known."""
        self.has_exported_classes = self.is_export  # until a class is named by hand
        self.loaded: dict[Path, Learner[Any]] = {}
        """Each machine that a step has opened, as it was then, by its file."""
        self.by_hand = False
        self._renamings: tuple[Renaming, ...] = ()
        self._own_since: int | None = None  # the place on the tape
        self._named_earlier: tuple[str, ...] = ()  # in order: one's own classes that no step on the tape names
        self.checkpoints: tuple[Checkpoint, ...] = (self._here().copy(),)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._return_to(self._here())
        return twin

    def unshared_copy(self) -> Self:
        """A copy that cannot be rewound, with sets of its own, so that what it is taught leaves no trace here."""
        twin = copy.copy(self)
        twin.run = Run(self.run.plan)
        twin.run.learner = self.learner.copy()
        twin.run.sets = dict(self.run.sets)
        twin.run.results = list(self.run.results)
        twin.run.lessons = self.run.lessons
        twin._start_curve()
        return twin

    @property
    def learner(self) -> Learner[Any]:
        return self.run.learner

    @property
    def classes(self) -> list[str]:
        return list(map(name_of, self.learner.classes))

    @property
    def has_own_figures(self) -> bool:
        """Whether the scenario has been left behind for classes that were named by hand."""
        return self._own_since is not None and self.place.step >= self._own_since

    @property
    def title(self) -> str:
        if self.has_own_figures and not self.has_exported_classes:
            return _("Your own figures")
        return self.plan.title

    @property
    def step(self) -> Step | None:
        """The step that is under way or comes next."""
        return self.tape[self.place.step] if self.place.step < len(self.tape) else None

    @property
    def _begun(self) -> tuple[Step, ...]:
        return self.tape[: self.place.step + bool(self.place.into)]

    @property
    def captioned_step(self) -> Step | None:
        """A caption lasts through the scenario's next steps that have none, and ends at anything done by hand."""
        steps = self._begun or self.tape[:1]
        if self.has_own_figures and self._own_since:  # an export's earlier captions are about other classes
            steps = steps[self._own_since - 1 :]
        for step in reversed(steps):
            if step.caption:
                return step
            if not self.is_scenarios_own(step):
                break
        return None

    @property
    def caption_place(self) -> tuple[int, int]:
        """Such as 3 and 8, for the third of eight captions."""
        return max(1, sum(bool(step.caption) for step in self._begun)), sum(bool(step.caption) for step in self.tape)

    @property
    def past(self) -> tuple[Step, ...]:
        """The steps that lead to this state."""
        done = self.tape[: self.place.step]
        step = self.step
        return (*done, _lasting(step, self.place.into)) if step and self.place.into else done

    @property
    def steps_on_this_machine(self) -> tuple[Step, ...]:
        """The steps that are done, from the one that built or opened the present machine."""
        done = self.tape[: self.place.step]
        starts = [number for number, step in enumerate(done) if step.kind in ("machine", "load")]
        return done[max(starts, default=0) :]

    def is_scenarios_own(self, step: Step) -> bool:
        """False for a step that was done by hand."""
        return any(step is own for own in self.plan.scenario.steps)

    def was_done_by_hand(self, step: Step) -> bool:
        """Now, or before an export. There, only a caption shows that a step came from the first scenario."""
        return not self.is_scenarios_own(step) or (self.is_export and not step.caption)

    def lesson(self) -> str | None:
        """The set of the latest training, or else of the next, if it suits the present classes."""
        return self._nearest(("train",), ahead_first=False)

    def exam(self) -> str | None:
        """The set of the test that has just been taken, or else of the next one, or else of the last."""
        has_just_tested = bool(self._begun) and self._begun[-1].kind == "test"
        return self._nearest(("test",), ahead_first=not has_just_tested)

    def shown_set(self) -> str | None:
        return self._nearest(("train", "test"), ahead_first=False)

    def _nearest(self, kinds: tuple[str, ...], ahead_first: bool) -> str | None:
        behind = self._begun[::-1]
        ahead = self.tape[len(behind) :]
        if self.has_own_figures:
            behind = behind[: len(behind) - (self._own_since or 0)]
        for steps in (ahead, behind) if ahead_first else (behind, ahead):
            for step in takewhile(lambda step: not _changes_classes(step), steps):
                if step.kind in kinds and step.stimuli and self.suits(step.stimuli):
                    return step.stimuli
        return None

    def suits(self, name: str) -> bool:
        """Whether the machine has the classes of this set."""
        return bool(np.isin(self.run.deck_as_used(name).label_names[:_CHECKED_LABELS], self.classes).all())

    def last_used(self) -> str | Show | None:
        """The set or the single card that this machine was last given, since it took its present classes."""
        for step in reversed(self._begun):
            if _changes_classes(step) or step.kind == "machine":
                break
            if isinstance(step.action, Show):
                return step.action
            if step.kind in ("train", "test"):
                return step.stimuli
        return None

    def any_card(self) -> np.ndarray:
        """Something to put under the camera: from what was last used, or else from what comes next."""
        source = self.last_used() or self.lesson() or (self.step.action if self.step else None)
        if isinstance(source, str):
            return self.run.deck_as_used(source).light[0]
        if isinstance(source, Show):
            return source.light_and_label(self.run)[0]
        return np.zeros(self.learner.config.photocells.shape, np.uint8)

    def aid(self) -> Aid:
        """How the camera frames a drawing: like the figures of the scenario's lesson, or else by the one recipe."""
        lesson = None if self.has_own_figures else self.lesson()
        reading = self.run.reading() if lesson else None
        if lesson and isinstance(reading, PictureReading) and reading.page.crop == "figure":
            light = self.run.deck(lesson).light[:_CHECKED_LABELS]
            if light.ndim == 3:
                page = reading.page.model_copy(update={"fill": min(reading.page.fill, 1.1)})
                return Aid(page, min(max(stroke_of(light), 0.1), 0.2))
        return OWN_FIGURES

    @property
    def place_matters(self) -> bool:
        """Whether the classes may differ by where their figures lie, as left and right do."""
        if self.is_centred is not None:
            return not self.is_centred
        if min(self.learner.config.photocells.shape) < MIN_PAGE_SIDE:
            return True
        reading = self.run.reading()
        return reading is not None and not (isinstance(reading, PictureReading) and reading.page.crop == "figure")

    def named_in_order(self) -> list[str]:
        """The present classes, in the order in which they first came into being."""
        resets = [step.action for step in self._begun if isinstance(step.action, Reset)]
        named = [name for reset in resets for name in reset.classes or ()]
        return [name for name in dict.fromkeys([*self._named_earlier, *named, *self.classes]) if name in self.classes]

    @property
    def own_classes(self) -> list[str]:
        """The classes that were named by hand, in that order. There are none while the classes are a scenario's."""
        return self.named_in_order() if self.has_own_figures else []

    def resume_own_figures(self, names: Sequence[str]) -> None:
        """Go on from here with a machine whose classes were named by hand, in this order."""
        self._own_since = self.place.step
        self._named_earlier = tuple(names)

    def rename_own_classes(self, names: Mapping[str, str]) -> bool:
        """Give new names to the deck and to one's own classes, unless two would merge. Gives whether any changed.

        The dials stay as they are. A checkpoint takes the new names when it is returned to.
        """
        if self.has_exported_classes:  # they belong to the scenario, whose later steps name them
            return False
        scenarios_classes = [] if self.has_own_figures else self.classes
        labels = [*self.classes, *(card.label for card in self.pile)]
        renamed = {old: old if old in scenarios_classes else name_of(names.get(old, old)) for old in labels}
        if all(old == new for old, new in renamed.items()) or len(set(renamed.values())) < len(renamed):
            return False
        self.pile = tuple(card._replace(label=renamed[card.label]) for card in self.pile)
        if self.has_own_figures:
            self._named_earlier = tuple(renamed[name] for name in self.own_classes)
            renaming = Renaming({**names, **renamed}, tuple(filter(exported.is_deck_set, self.run.sets)))
            self._renamings = (*self._renamings, renaming)
            self._rename_in_tape(renaming.names)
            self._rename_in_run(renaming)
        return True

    def _rename_in_tape(self, names: Mapping[str, str]) -> None:
        tape = list(self.tape)
        for number in range(self._own_since or 0, len(tape)):
            teach = tape[number].action
            if isinstance(teach, Teach):
                label = teach.light_and_label(self.run)[1]
                tape[number] = Step.of(teach.model_copy(update={"label": names.get(label, label)}))
        self.tape = tuple(tape)

    def _rename_in_run(self, renaming: Renaming) -> None:
        for name in renaming.sets:
            labels = set(self.run.deck(name).label_names)
            self.run.relabel(name, {label: renaming.names.get(label, label) for label in labels})
        self.learner.classes = [renaming.names.get(name, name) for name in self.classes]
        if self.training:
            self.training.class_names = self.classes

    def start_own_figures(self, classes: Sequence[Label]) -> None:
        """Leave the scenario, and reset the dials for these classes. The curve starts afresh."""
        self.abandon()
        self.do(reset={"classes": classes})
        self._own_since = self.place.step
        self.has_exported_classes = False
        self._start_curve()

    def _start_curve(self) -> None:
        """There is no rewinding to before this place."""
        self.curve = Curve()
        self.checkpoints = (self._here().copy(),)

    # Going forward

    def begin(self) -> Training:
        """The training of the present step, which is a `train`."""
        assert self.step and isinstance(self.step.action, Train)
        self.training = self.training or self.step.action.begin(self.run)
        return self.training

    def advance(self, max_presentations: int = 1) -> Result | None:
        """Do the present step, or up to so many presentations of it. Gives its result if that ends it."""
        step = self.step
        assert step
        train = step.action
        if not isinstance(train, Train):
            return self._finish(self._do(step))
        training = self.begin()
        length = training.total if train.presentations is None else train.presentations
        tally = training.advance(min(max_presentations, length - self.place.into, self.curve.room))
        self.place = self.place._replace(into=self.place.into + tally.presentations)
        self._count(tally.presentations, tally.errors)
        if training.done or self.place.into == length:
            return self._finish(self.run.record(step, train.result_of(training, self.run)))
        if self.curve.room == self.curve.span and len(self.curve.marks) % 2:
            self._keep()
        return None

    def _do(self, step: Step) -> Result:
        result = self.run.do(step)
        if step.kind == "teach" and isinstance(result, CardResult):
            self._count(1, result.answer != result.label)
        if step.loaded_file:
            if not self.keeps_pile:
                self.pile = attached(self.learner)
            self.loaded = {**self.loaded, step.loaded_file: self.learner.copy()}
        if self.is_export and not self.has_own_figures:
            self._notice_own_figures(step)
        self._fit_pile()
        return result

    def _notice_own_figures(self, step: Step) -> None:
        """An export has one's own figures from the step that opened such a machine, or that named a class."""
        names = attached_own_classes(self.learner) if step.loaded_file else []
        if names or exported.starts_own_figures(self.tape[self.place.step :], self.run.sets):
            self._own_since = self.place.step + 1
            self._named_earlier = tuple(names)

    def _fit_pile(self) -> None:
        """A `machine` step can change the retina, and so can a rewind past one. Fitting twice would blur the cards."""
        if self.pile is not self._fitted_pile:
            self._unfitted_pile = self.pile
        self._fitted_pile = fitted_to(self._unfitted_pile, self.learner.config.photocells.shape)
        self.pile = self._fitted_pile

    def _finish(self, result: Result) -> Result:
        self.place = Place(self.place.step + 1)
        self.training = None
        self._keep()
        return result

    def _count(self, cards: int, errors: int) -> None:
        self.curve = self.curve.counted(cards, errors)
        if cards and self.curve.room == self.curve.span:
            self.curve = self.curve.marked(self._examine())

    def _examine(self) -> float:
        exam = self.exam()
        return score(self.learner, self.run.deck(exam), MIN_SAMPLE).share if exam else np.nan

    def hurry(self) -> None:
        """Finish the present step."""
        while not self.advance(MAX_PRESENTATIONS):
            pass

    def restart_with(self, steps: Sequence[Step], keeps_caption: bool) -> None:
        """At the end of the tape, add these steps and do the first. The curve starts afresh from there."""
        self.tape = (*self.tape, *steps)
        if keeps_caption:  # a caption lasts only through the scenario's own steps
            scenario = self.plan.scenario
            self.plan = replace(self.plan, scenario=scenario.model_copy(update={"steps": [*scenario.steps, *steps]}))
        self.hurry()
        self._start_curve()

    def carry_on(self) -> None:
        """At the end of the tape, go on with the last lesson, or else with the deck, for as long as anyone likes."""
        lesson = self.lesson()
        train = Train(stimuli=lesson or self.name_pile(), presentations=MAX_PRESENTATIONS)
        self.tape = (*self.tape, Step.of(train))
        self.by_hand = True

    # By hand

    def insert(self, step: Step) -> None:
        """Make this the next step. A training that is under way goes on after it."""
        past = self.past
        future = self.tape[self.place.step :]
        if self.training and self.place.into:
            train = future[0].action
            assert isinstance(train, Train)
            left = (self.training.total if train.presentations is None else train.presentations) - self.place.into
            future = Step.of(train.model_copy(update={"presentations": left})), *future[1:]
        self._forget_the_future()
        self.tape = (*past, step, *future)
        self.place = Place(len(past))
        self.training = None
        self.by_hand = True

    def do(self, **action: Any) -> None:
        """Do one step now, written as in a scenario."""
        self.insert(Step.read(validate(WrittenStep, Document(action))))
        self.hurry()

    def turn_on(self, turn: Turn) -> None:
        """Go on turning a dial. Only where it is left matters, so this takes the place of the last step if it can."""
        step, into = self.place
        last = self.tape[step - 1].action if step and not into else None
        if isinstance(last, Turn) and (last.unit, last.r_unit) == (turn.unit, turn.r_unit):
            self.tape = (*self.tape[: step - 1], *self.tape[step:])
            self.place = Place(step - 1)
            self.run.results.pop()
        self.do(turn=turn)

    def abandon(self) -> None:
        """Drop all that lies ahead."""
        self._forget_the_future()
        self.tape = self.past
        self.place = Place(len(self.tape))
        self.training = None

    def name_pile(self) -> str:
        """Make the taught cards, as they are now, a set that steps can name."""
        if not self.pile:
            raise InputError(_("There is nothing to train on yet. Draw a card, and teach it."))
        spec = as_set(self.pile, jiggled=True)
        name = f"deck_{rng.key(spec.bitmaps) >> 31:08x}"
        self.run.sets[name] = spec
        return name

    # Going back

    def _here(self) -> Checkpoint:
        return Checkpoint(self.place, self.curve, self.run, self.training, len(self._renamings))

    def _return_to(self, kept: Checkpoint) -> None:
        kept = kept.copy()
        self.place = kept.place
        self.curve = kept.curve
        self.run = kept.run
        self.training = kept.training
        for renaming in self._renamings[kept.renamings :]:
            self._rename_in_run(renaming)
        self._fit_pile()

    def _forget_the_future(self) -> None:
        if not self.has_own_figures:
            self._own_since = None
        self.checkpoints = self.checkpoints[0], *(kept for kept in self.checkpoints[1:] if kept.place < self.place)

    def _keep(self) -> None:
        """Add a checkpoint, and make room for it where they stand closest together."""
        if self.place <= self.checkpoints[-1].place:
            return
        kept = [*self.checkpoints, self._here().copy()]
        if len(kept) > min(MAX_CHECKPOINTS, max(4, MAX_KEPT_DIALS // max(1, self.learner.values.size))):
            del kept[min(range(1, len(kept) - 1), key=lambda at: kept[at + 1].curve.cards - kept[at - 1].curve.cards)]
        self.checkpoints = tuple(kept)

    @property
    def furthest(self) -> Curve:
        """The curve as far as it has been drawn, which after a rewind is ahead of the present."""
        return max(self.curve, self.checkpoints[-1].curve, key=lambda curve: curve.cards)

    @property
    def is_rewound(self) -> bool:
        return self.place < self.checkpoints[-1].place

    @property
    def furthest_past(self) -> tuple[Step, ...]:
        """The steps that lead to the furthest place that has been reached."""
        twin = copy.copy(self)
        twin.place = max(self.place, self.checkpoints[-1].place)
        return twin.past

    def at_furthest(self) -> Self:
        """This session, or after a rewind a copy of it at the furthest place that has been reached."""
        if not self.is_rewound:
            return self
        twin = copy.copy(self)
        twin._return_to(self.checkpoints[-1])
        return twin

    def rewind(self, cards: float) -> None:
        """Go to the checkpoint nearest to this many cards along the curve, behind or ahead."""
        self._keep()
        self._return_to(min(reversed(self.checkpoints), key=lambda kept: abs(kept.curve.cards - cards)))

    def rewind_before(self, step: int) -> None:
        """Go to the last checkpoint that is no later than the start of this step."""
        self._keep()
        self._return_to(
            next((kept for kept in reversed(self.checkpoints) if kept.place <= Place(step)), self.checkpoints[0])
        )


def checked(plan: Plan) -> Session:
    """A session at the start of a scenario, all of whose steps are known to be possible."""
    run = Run(plan)
    run.check()
    return Session(plan, run)


def _changes_classes(step: Step) -> bool:
    return isinstance(step.action, Reset) and bool(step.action.classes)


def _lasting(step: Step, presentations: int) -> Step:
    assert isinstance(step.action, Train)
    train = Train(stimuli=step.action.stimuli, presentations=presentations, shuffle=step.action.shuffle)
    return step.model_copy(update={"action": train})
