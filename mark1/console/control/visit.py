"""A guided visit: one instruction and a few large buttons at a time, over the console's own steps."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from mark1.console import language
from mark1.console.control import teaching
from mark1.console.control.console_state import CLASS_NAMES, Console, Control, Screen
from mark1.console.control.kiosk_settings import Setup
from mark1.console.language import N_, Language, _, translated
from mark1.console.model.drawing import OWN_FIGURES, Drawing
from mark1.console.model.player import Task
from mark1.experiments.steps.step import in_language

STAGES = "attract", "draw", "name", "learn", "test", "fool", "break", "story"
_NEEDS = {"draw": ("draw", "teach"), "break": ("damage",)}
_MAX_FIGURES = 3
_NAMES_PER_PAGE = 8
_MAX_LISTED_LETTERS = 56  # of the names that are shown before drawing
_SAME_LIGHT = 32  # of 255: two cards look the same if no photocell differs by more
_FRESH_CARD_S = 3
_BROKEN_SHARES = 0.3, 0.6, 0.8, 0.95, 1


class StoryCard(NamedTuple):
    title: str
    text: str


STORY = (
    StoryCard(
        N_("Who made it?"),
        N_("Frank Rosenblatt invented the perceptron in 1957, at the Cornell Aeronautical Laboratory. "
           "Wightman and Martin built this machine, and Hay ran its experiments."),
    ),
    StoryCard(
        N_("When?"),
        N_("The Mark I was first shown on 23 June 1960. It had learned the 26 letters from examples. "
           "Nobody wrote it a rule for any of them."),
    ),
    StoryCard(
        N_("How big was it?"),
        N_("It filled several racks. Its eye had 400 cells, and its memory was 512 dials turned by electric motors. "
           "The Smithsonian now holds it. This screen is a simulation."),
    ),
    StoryCard(
        N_("And today?"),
        N_("Today’s neural networks still learn by nudging numbers after each mistake. "
           "They have many layers, and billions of numbers in the place of 512 dials."),
    ),
)  # fmt: skip


class Host(Protocol):
    setup: Setup

    def reset(self) -> None: ...
    def start_over(self) -> None: ...
    def open_console(self) -> None: ...
    def language_control(self, chosen: Language) -> Control: ...


def _button(label: str, action: Callable[[], object], **keys: Any) -> Control:
    return Control(label, "", lambda console: action(), **keys)


class Visit:
    def __init__(self, console: Console, host: Host) -> None:
        self.console = console
        self.host = host
        self.stage = "attract"
        self.furthest = "attract"
        self._story_card = 0
        self._names_page = 0
        self._breakages = 0
        self._lookalike: int | None = None  # the place in the deck of the card that the last drawing repeated
        self._unmoved = console.player.card  # the drawing before the visitor tried to fool the machine

    def begin(self) -> None:
        console = self.console
        console.session.abandon()
        console.centring = True
        self._go("draw" if self._permits("draw") else "story")

    @property
    def has_progressed(self) -> bool:
        """Whether the visitor has drawn anything, or read past the first story card."""
        return bool(self.console.edits or self._story_card)

    @property
    def page(self) -> tuple[str, int, int]:
        """It changes whenever one screen takes the place of another."""
        return self.stage, self._story_card, self._names_page

    def _permits(self, stage: str) -> bool:
        return all(map(self.console.permits, _NEEDS.get(stage, ())))

    def count_stage(self) -> None:
        """Record that the visitor has been present at this stage."""
        self.furthest = max(self.furthest, self.stage, key=STAGES.index)

    def _go(self, stage: str) -> None:
        self._show(stage)
        self.count_stage()

    def _show(self, stage: str) -> None:
        console = self.console
        self.stage = stage
        self._names_page = 0
        console.tool = "move" if stage == "fool" else "draw"
        console.fresh_card_s = _FRESH_CARD_S if stage in ("test", "break") else None
        if stage in ("draw", "test"):
            self._clear()

    def _clear(self) -> None:
        self.console.player.hold(Drawing(self.console.session.learner.config.photocells.shape, OWN_FIGURES))
        self.console.spent = False
        self._lookalike = None

    # What the buttons do

    def _finish_drawing(self) -> None:
        """Ask for its name, unless the machine could not tell it from an earlier drawing."""
        light = teaching.in_hand(self.console).light.astype(int)
        for place, card in enumerate(self.console.session.pile):
            if np.abs(light - card.light).max() <= _SAME_LIGHT:
                self._clear()
                self._lookalike = place
                return
        self._go("name")

    def _name(self, name: str) -> None:
        teaching.add_to_deck(self.console, teaching.teachable(self.console, name))
        if self._names() and len(self.console.session.pile) < _MAX_FIGURES:
            self._go("draw")
        else:
            self._learn()

    def _more_names(self) -> None:
        self._names_page += 1

    def _learn(self) -> None:
        console = self.console
        teaching.train_on_deck(console)
        console.player.start(self._then(console.player.task, "test"), running=True)
        self._go("learn")

    def _then(self, task: Task | None, stage: str) -> Task:
        yield from task or ()
        if self.console.visit is self:  # the visitor may have left for the full console
            self._show(stage)  # it counts from the next touch, since the visitor may have walked away

    def _skip_learning(self) -> None:
        while self.console.session.step:
            self.console.session.hurry()
        self._go("test")

    def _after_fooling(self) -> None:
        if self._unmoved:
            self.console.player.hold(self._unmoved)
        self._go("break" if self._permits("break") else "story")

    def _start_fooling(self) -> None:
        self._unmoved = self.console.player.card
        self._go("fool")

    def _break_more(self) -> None:
        self.console.do(damage={"part": "units", "share": _BROKEN_SHARES[self._breakages]})
        self._breakages += 1

    def _after_breaking(self) -> None:
        while self.console.undos and self.console.session.learner.faults()["units"].any():
            self.console.undo()
        self._go("story")

    def _next_story_card(self) -> None:
        if self._story_card + 1 < len(STORY):
            self._story_card += 1
        else:
            self.host.reset()

    # What is on the screen

    def _names(self) -> list[str]:
        used = {card.label for card in self.console.session.pile}
        return [name for name in map(translated, self.console.class_names) if name not in used]

    def _chosen_name(self) -> str:
        return _("You named your last drawing {name}.", name=self.console.session.pile[-1].label)

    def _names_on_offer(self) -> str:
        names = self._names()
        listed = names[:_NAMES_PER_PAGE]
        while len(", ".join(listed)) > _MAX_LISTED_LETTERS:
            listed.pop()
        if len(listed) < len(names):
            listed.append("…")
        return _("Choose from: {names}", names=", ".join(listed))

    def _note_on_blank_card(self) -> str:
        pile = self.console.session.pile
        if self._lookalike is not None:
            name = pile[self._lookalike].label
            return _("To the machine, that looks the same as your {name}. Try another shape.", name=name)
        if pile:
            return f"{self._chosen_name()} {self._names_on_offer()}"
        return self._names_on_offer()

    def screen(self) -> Screen:
        setup = self.host.setup
        footer = [self.host.language_control(each) for each in setup.languages if len(setup.languages) > 1]
        if len(footer) > 3:  # one button then goes through them in turn
            footer = [footer[(setup.languages.index(language.current()) + 1) % len(footer)]]
        if self.stage != "attract":
            footer = [
                _button(_("Start over"), self.host.start_over),
                _button(_("Full console"), self.host.open_console),
                *footer,
            ]
        title = in_language(setup.exhibit.title, language.current().code) or _("Mark I Perceptron")
        screen = Screen(title, setup.logo, setup.exhibit.text_scale, footer)
        return getattr(self, f"_{self.stage}_screen")(screen)

    def _attract_screen(self, screen: Screen) -> Screen:
        step = self.console.session.captioned_step
        begin = _button(_("Touch to begin"), self.host.start_over)
        return screen._replace(
            instruction=_("In 1960, this machine learned to see from examples. It is an ancestor of today’s AI."),
            note=step.caption_in(language.current().code) if step else "",
            buttons=[begin],
            anywhere=begin,
            shows_answer=True,
        )

    def _draw_screen(self, screen: Screen) -> Screen:
        drawn = len(self.console.session.pile)
        first = _("Draw something simple on the black card.")
        if tuple(self.console.class_names) == CLASS_NAMES:
            first = _("Draw something simple on the black card, such as a circle.")
        instructions = (
            first,
            _("Now draw something different."),
            _("Draw a third thing, or let the machine learn these two."),
        )
        aid = _("The frame centres your drawing. That is our aid: the 1960 machine had none.")
        is_blank = not self.console.snapshot.light.any()
        last = _button(_("Done"), self._finish_drawing, enabled=lambda console: not is_blank)
        if is_blank and drawn >= 2:
            last = _button(_("Let it learn"), self._learn)
        return screen._replace(
            instruction=instructions[drawn],
            note=self._note_on_blank_card() if is_blank else aid,
            buttons=[_button(_("Clear"), self._clear), last],
            is_card_live=True,
        )

    def _name_screen(self, screen: Screen) -> Screen:
        names = self._names()
        pages = [names[start : start + _NAMES_PER_PAGE] for start in range(0, len(names), _NAMES_PER_PAGE)] or [[]]
        return screen._replace(
            instruction=_("What did you draw?"),
            choices=[_button(name, partial(self._name, name)) for name in pages[self._names_page % len(pages)]],
            buttons=[_button(_("More names"), self._more_names)] if len(pages) > 1 else [],
        )

    def _learn_screen(self, screen: Screen) -> Screen:
        practice = _("It practises on your drawings, moved and bent a little.")
        return screen._replace(
            instruction=_("Watch it learn. After each mistake, motors turn its dials."),
            note=f"{self._chosen_name()} {practice}",
            buttons=[_button(_("Next"), self._skip_learning)],
            shows_answer=True,
        )

    def _test_screen(self, screen: Screen) -> Screen:
        is_drawn = self.console.snapshot.light.any()
        return screen._replace(
            instruction=_("Test it! Draw one of your things again, large or small."),
            note=_("It knows only these: {names}.", names=", ".join(card.label for card in self.console.session.pile)),
            buttons=[
                _button(_("Clear"), self._clear),
                _button(_("Next"), self._start_fooling, enabled=lambda c: is_drawn),
            ],
            is_card_live=True,
            shows_answer=True,
        )

    def _fool_screen(self, screen: Screen) -> Screen:
        return screen._replace(
            instruction=_("Can you fool it? Drag your drawing out of the frame, or turn it."),
            note=_("It has learned where the ink falls, and not what a shape is."),
            buttons=[
                _button(_("Turn it"), partial(teaching.nudge, self.console, degrees=45)),
                _button(_("Next"), self._after_fooling),
            ],
            is_card_live=True,
            shows_answer=True,
        )

    def _break_screen(self, screen: Screen) -> Screen:
        share = f"{_BROKEN_SHARES[self._breakages - 1]:.0%}" if self._breakages else "0%"
        can_break = self._breakages < len(_BROKEN_SHARES)
        return screen._replace(
            instruction=_("Now break some of it. How much can it lose, and still know your drawing?"),
            note=_("{share} is broken. Its memory is spread over all the dials.", share=share),
            buttons=[
                _button(_("Break some"), self._break_more, enabled=lambda console: can_break),
                _button(_("Next"), self._after_breaking),
            ],
            is_card_live=True,
            shows_answer=True,
        )

    def _story_screen(self, screen: Screen) -> Screen:
        card = STORY[self._story_card]
        label = _("Next") if self._story_card + 1 < len(STORY) else _("Finish")
        return screen._replace(instruction=card.title, story=card.text, buttons=[_button(label, self._next_story_card)])
