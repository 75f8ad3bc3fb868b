"""Time: running, pausing and stepping a session at a pace that a person can follow.

Whatever is going on is a generator, the task, which is resumed once for each frame. A presentation is made first
and played back afterwards, so the machine itself is always between presentations, and can be edited at any moment.
"""

import math
import time
from collections.abc import Callable, Iterator

import numpy as np

from mark1.console.language import _
from mark1.console.model import narration
from mark1.console.model.card import Card
from mark1.console.model.diagram import has_diagram
from mark1.console.model.drawing import Drawing
from mark1.console.model.session import Place, Session
from mark1.console.model.snapshot import EXPOSE, REINFORCE, CardPlayback, still
from mark1.experiments.results import Result
from mark1.experiments.steps import Show, Step, Train

Task = Iterator[None]

AUTO = 0.0
FLAT_OUT = math.inf
SPEEDS = (0.1, 0.3, 1, 2, AUTO, 5, 20, 100, 1_000, 10_000, FLAT_OUT)  # cards a second

_WATCHABLE = 3  # cards a second, up to which every tick is shown
_NARRATED = 30  # and up to which single cards are narrated
_SLOW_START = 24  # cards
_BY_HAND = 0.7  # cards a second, for a single step
_GLIMPSE_S = 0.35  # for which one card stays up while many pass, so that nothing flashes over three times a second
_LETTERS_A_SECOND = 22  # at which a caption is read


class Player:
    budget_s = 0.0035
    """Of a frame, for training."""

    def __init__(self, session: Session, speed: float = AUTO) -> None:
        self.session = session
        self.speed = speed
        self.task: Task | None = None
        self.running = False
        self.showing: CardPlayback | None = None
        self.tick = self.dt = 0.0
        self._read_by_s = self._clock_s = 0.0
        self._pace = 2_000.0  # presentations a second of work, as last measured
        self.picture = session.any_card()
        self._last_used = session.last_used()  # when the picture was chosen
        self.card: Card | Drawing | None = None
        """The visitor's own card, if that is what the camera sees."""
        self._is_behind = False
        self.look()

    def update(self, dt: float) -> None:
        self.dt = dt
        self._clock_s = self._clock_s + dt
        if self.task and next(self.task, True):
            self.pause()

    def start(self, task: Task, running: bool = False) -> None:
        self.task = task
        self.running = running

    def pause(self) -> None:
        self.task = None
        self.running = False

    def hold(self, card: Card | Drawing) -> None:
        """Stop, and put a card under the camera."""
        self.pause()
        self.card = card
        self.picture = card.light
        self.look()

    def hold_for_now(self, card: Card | Drawing) -> None:
        """As `hold`, but the machine sees it only at `catch_up`. A mouse can move many times in one frame."""
        self.pause()
        self.card = card
        self._is_behind = True

    def catch_up(self) -> None:
        if self._is_behind and self.card:
            self.hold(self.card)
        self._is_behind = False

    def return_to(self, session: Session, card: Card | Drawing | None, picture: np.ndarray) -> None:
        """Stop, and show a session with what was under its camera."""
        self.pause()
        self.session = session
        self.card = card
        self.picture = picture
        self._last_used = session.last_used()
        self.look()

    def look(self, sentence: str = "") -> None:
        """Show the machine as it now stands. A scenario's card gives way when the scenario turns to other cards."""
        last_used = self.session.last_used()
        if not self.card and last_used != self._last_used:
            self.picture = self.session.any_card()
        self._last_used = last_used
        if self.picture.shape[-2:] != (shape := self.session.learner.config.photocells.shape):
            self.card = None
            self.picture = np.zeros(shape, np.uint8)
        self.showing = None
        self.snapshot = still(self.session.learner, self.picture)
        self.sentence = sentence or narration.of_still(self.snapshot, self.is_out_of_frame)

    @property
    def is_out_of_frame(self) -> bool:
        """Whether there is no answer because the card's figure has been moved out of the camera's view."""
        return not self.snapshot.answered and self.card is not None and self.card.is_out_of_frame

    # Tasks

    def run(self, until: int | None = None) -> Task:
        """Go on to the start of a step, or for ever."""
        session = self.session
        while until is None or session.place.step < until:
            yield from self._finish_card(self._rate())
            if not session.step:
                session.carry_on()
            assert session.step
            if session.step.caption and not session.place.into:
                yield from self._wait(self._read_by_s - self._clock_s)
                self._read_by_s = self._clock_s + len(session.step.caption) / _LETTERS_A_SECOND
            if session.step.kind == "train" and self._rate() > _WATCHABLE:
                yield from self._race()
            elif result := self._next():
                yield from self._wait(3 if result.kind == "test" else 0.4)
            yield
        yield from self.play(REINFORCE, self._rate())

    def run_out(self) -> Task:
        """Go on to the end of the tape, and leave time to take it in."""
        yield from self.run(until=len(self.session.tape))
        yield from self._wait(max(2, self._read_by_s - self._clock_s))

    def step(self, unit: str) -> Task:
        """Go on by a `tick`, a `phase` or a `card`."""
        if not self.showing or self.tick >= self.showing.ends[REINFORCE if unit == "card" else -1]:
            yield from self._finish_card(4)
            if not self.session.step:
                self.session.carry_on()
            self._next()
        if self.showing and unit == "tick":
            self._show(int(self.tick) + 1, slowly=True)
        elif self.showing:
            phase = next(phase for phase, end in enumerate(self.showing.ends) if end > self.tick)
            yield from self.play(REINFORCE if unit == "card" else phase, slowly=unit == "phase")

    def to_mistake(self, then: Callable[[CardPlayback], None]) -> Task:
        session = self.session
        while session.step:
            if session.step.kind == "train" and (clear := self._cards_before_a_mistake()):
                session.advance(clear)
                self.look(_("Looking for the next mistake…"))
            else:
                self._next()
                if (showing := self.showing) and showing.wrong:
                    yield from self.play(REINFORCE)
                    then(showing)
                    return
            yield
        self.look(_("The scenario has ended with no further mistake."))

    def to_step(self, number: int) -> Task:
        """Hurry to the start of a captioned step, and run on from there to the next."""
        session = self.session
        if session.place > Place(number):
            session.rewind_before(number)
        while session.place < Place(number):
            self._work(math.inf)
            self.look()
            yield
        self._read_by_s = 0
        yield from self.run(until=next((at for at in self.captioned() if at > number), len(session.tape)))

    def captioned(self) -> list[int]:
        return [number for number, step in enumerate(self.session.tape) if step.caption]

    def present(self, step: Step) -> Task:
        """Show or teach the card that is under the camera, at once, and give the task that plays it back."""
        card = self.card
        self.session.insert(step)
        self._next()
        self.card = card
        return self.play(REINFORCE, 1)

    def replay(self, showing: CardPlayback) -> None:
        self.showing = showing
        self.picture = showing.picture
        self._last_used = self.session.last_used()
        self.card = None
        self._show(0)

    def play(self, phase: int, rate: float = _BY_HAND, slowly: bool = False) -> Task:
        """Play the present card to the end of a phase."""
        while self.showing and self.tick < (end := self.showing.ends[phase]):
            cycle = sum(self.showing.before.config.clock.ticks)
            pace = min(rate, _WATCHABLE) * cycle * (1 if self.showing.picture.ndim == 2 else 0.3)
            self._show(min(end, self.tick + self.dt * pace), slowly or rate < 0.5)
            yield

    # Their parts

    def _finish_card(self, rate: float) -> Task:
        yield from self.play(-1, rate)

    def _wait(self, seconds: float) -> Task:
        until = self._clock_s + seconds
        while self._clock_s < until and self.speed <= _WATCHABLE:
            yield

    def _rate(self) -> float:
        """Left to itself, a lesson starts slowly and gathers speed, so that one of any length takes some seconds."""
        if self.speed != AUTO:
            return self.speed
        session = self.session
        endless = session.training and session.training.total > 10**9
        done = session.place.into
        if has_diagram(session.learner) and done < _SLOW_START:
            rate = max(1, done / 5)  # each correction is worth following
        elif session.curve.cards == done:
            rate = max(0.8, done / 3)
        else:
            rate = max(2, done * 1.5, session.curve.cards / 3)
        return min(rate, 50) if endless else rate

    def _show(self, tick: float, slowly: bool = False) -> None:
        assert self.showing
        self.tick = tick
        self.snapshot = self.showing.at(tick)
        if slowly:
            self.sentence = narration.of_phase(self.showing, self.snapshot.phase)
        elif self.snapshot.phase == EXPOSE:
            self.sentence = narration.of_card(self.showing)
        else:
            self.sentence = narration.verdict(self.showing)

    def _next(self) -> Result | None:
        """Make the next presentation and begin to show it, or do any other step and give its result."""
        session = self.session
        step = self.session.step
        assert step
        if isinstance(step.action, Train) and not session.begin().done:
            deck = session.run.deck(step.action.stimuli)
            index = session.begin().upcoming(1)[0]
            picture = deck.light[index]
            label = str(deck.label_names[index])
        elif isinstance(step.action, Show):
            picture, label = step.action.light_and_label(session.run)
        else:
            result = session.advance()
            self.look(narration.of_step(step, result) if result else "")
            return result
        before = session.learner.copy()
        session.advance()
        self.replay(CardPlayback(before, session.learner.copy(), picture, None if step.kind == "show" else label))
        return None

    def _race(self) -> Task:
        """Train faster than the eye can follow, with a glimpse of one card now and then.

        Training and a fresh picture of the machine would not both fit in one frame, so the frames take turns.
        """
        session = self.session
        number = self.session.place.step
        since_s = self._clock_s
        cards = session.curve.cards
        owed = 0.0
        sentence = self.sentence
        earlier = self.snapshot
        self._next()
        self.sentence = narration.verdict(self.showing) if self.showing and self._rate() < _NARRATED else sentence
        if self.showing and earlier.phase is None:
            self.snapshot = earlier
            yield
        while self.showing and session.place.step == number and self._clock_s < since_s + _GLIMPSE_S:
            self.snapshot = self.showing.overtaken(session.learner, self.snapshot)
            self.tick = self.showing.ends[-1]
            yield
            owed = min(owed + self._rate() * 2 * self.dt, 1e9)
            marks = len(session.curve.marks)
            self._work(owed // 1)
            if self.speed > _NARRATED and len(session.curve.marks) > marks + 1:  # their tests would take all the time
                session.curve = session.curve.with_fewer_marks()
            owed %= 1
            yield
        if session.place.step != number:
            self.look(narration.of_last_step(session))
            yield from self._wait(1.5)
        elif self._rate() >= _NARRATED and self._clock_s > since_s:
            rate = (session.curve.cards - cards) / (self._clock_s - since_s)
            self.sentence = narration.of_fast_training(rate, session.begin().tally.errors)

    def _work(self, cards: float) -> None:
        """Go on with the present step for this many cards, or for as long as one frame allows."""
        session = self.session
        deadline = time.perf_counter() + self.budget_s
        goal = session.curve.cards + cards
        while session.step and session.curve.cards < goal and (started := time.perf_counter()) < deadline:
            before = session.curve.cards
            if session.advance(max(1, int(min(goal - before, self._pace * (deadline - started), 1e9)))):
                return
            made = session.curve.cards - before
            if made * 4 > self._pace * min(self.budget_s, 1) or made / (time.perf_counter() - started) > self._pace:
                self._pace = made / (time.perf_counter() - started)

    def _cards_before_a_mistake(self) -> int:
        """How many of the next cards a copy of the machine gets right, looking only a little way ahead."""
        training = self.session.begin()
        order = training.upcoming(min(256, self.session.curve.room))
        labels = training.labels.take(order)
        answers, _ = self.session.learner.copy().present(training.frames, order, labels)
        return int(np.append(answers != labels, True).argmax())
