"""The state of the console: the player, what is open and pointed at, and what can be undone."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, get_args

import numpy as np

from mark1.console.language import N_, _, class_name
from mark1.console.model import exported, narration
from mark1.console.model.card import PLACEHOLDER_CLASS, Card
from mark1.console.model.diagram import has_diagram
from mark1.console.model.drawing import Drawing
from mark1.console.model.player import Player, Task
from mark1.console.model.scores import Score, shown_score
from mark1.console.model.session import Session, checked
from mark1.console.model.snapshot import CardPlayback, ConsoleSnapshot
from mark1.console.model.work import Work
from mark1.errors import InputError
from mark1.experiments.scenario import Plan
from mark1.experiments.steps import Step

PermissionGroup = Literal[
    "draw", "teach", "run", "inspect", "turn", "wire", "damage", "settings", "scenarios", "enlarge", "tour"
]
GROUPS: tuple[PermissionGroup, ...] = get_args(PermissionGroup)
"""The kinds of control that an exhibit can permit. It can never permit `files` or `keyboard`."""

CLASS_NAMES = (
    N_("Circle"), N_("Cross"), N_("Square"), N_("Triangle"), N_("Star"), N_("Heart"),
    N_("Line"), N_("Face"), N_("House"), N_("Tree"), N_("Yes"), N_("No"),
)  # fmt: skip
MAX_UNDOS = 50


@dataclass(frozen=True, eq=False)
class Control:
    """Something that can be pressed, or worked by a key."""

    label: str
    tip: str
    action: Callable[["Console"], object]
    group: PermissionGroup | Literal["files", "keyboard", ""] = ""  # with none, it is always permitted
    keys: tuple[str, ...] = ()
    icon: str = ""
    is_active: Callable[["Console"], object] = lambda console: False
    enabled: Callable[["Console"], object] = lambda console: True
    picture: np.ndarray | None = None


class Row(NamedTuple):
    heading: str
    controls: Sequence[Control]


class Menu(NamedTuple):
    """A menu that lies over the machine."""

    title: str
    notes: Sequence[str]
    rows: Sequence[Row]
    style: Literal["choices", "list", "keys"] = "choices"


class Screen(NamedTuple):
    """What a visitor's screen shows at one moment."""

    title: str
    logo: np.ndarray | None
    text_scale: float
    footer: Sequence[Control]
    instruction: str = ""
    note: str = ""
    story: str = ""  # in the place of the card and the dials
    buttons: Sequence[Control] = ()  # the last is the way on, unless there are choices
    choices: Sequence[Control] = ()  # in the place of the dials
    anywhere: Control | None = None  # what a touch anywhere else does
    is_card_live: bool = False
    shows_answer: bool = False


class Guide(Protocol):
    """A guided visit."""

    stage: str

    @property
    def page(self) -> object: ...

    def screen(self) -> Screen: ...


class Focus(NamedTuple):
    """A part that is being pointed at."""

    kind: Literal["cell", "unit", "wire", "response"]
    number: int
    bank: int = 0


class _Moment(NamedTuple):
    session: Session
    card: Card | Drawing | None
    picture: np.ndarray


class Console:
    def __init__(self, session: Session, permitted: Sequence[str] = (*GROUPS, "files", "keyboard")) -> None:
        self.player = Player(session)
        self.permitted = {"", *permitted}
        self.class_names: Sequence[str] = CLASS_NAMES
        self.tool = "draw"
        self.centring = not session.place_matters
        """Whether the camera centres a drawing and zooms in on it."""
        self.cord = "excitatory"
        """The kind of cord that is in hand, or `pull`."""
        self.loose_cord: tuple[tuple[float, float], ...] | None = None
        """The pixels between which a cord is being dragged."""
        self.wired_unit = 0
        self.visit: Guide | None = None
        self.host_controls: list[Control] = []
        """Buttons that a kiosk adds to the menus."""
        self.fresh_card_s: float | None = None
        """After this long without a stroke, the next one starts a new drawing."""
        self.unstroked_s = 0.0
        self.theme = "dark"
        self.prefers_cabinet = False
        """Whether even a small machine is shown as hardware, and not as a textbook's diagram."""
        self._captioned: Step | None = None
        self.spent = False
        """The card in hand has been taught, so the next stroke starts a fresh one."""
        self.hovered: Focus | None = None
        self.pinned: Focus | None = None
        self.enlarged: str | None = None
        self.menu: Callable[[Console], Menu] | None = None
        self.open_files_menu: Menu | None = None
        self.page = 0
        self.pruning = False
        self.typed: str | None = None
        """The name of a new class, while one is being asked for."""
        self.mistake: CardPlayback | None = None
        self.tour: int | None = None
        self.tour_is_untrained = False
        """Whether the tour had to wipe its copy of the machine, to have a mistake to show."""
        self.offer_tour = False
        self.message = ""
        self.message_s = 0.0
        self.wants: set[str] = set()
        """What only the window can do: `picture`, `full screen` or `quit`."""
        self.has_window = True
        """In a notebook it has none, so nothing can be dropped on it and it cannot quit."""
        self.keeps_machine = False
        """Whether the machine is the user's own object, which no scenario or file may replace."""
        self.edits = 0
        self._kept = 0, 0  # the edits and the cards when it was last saved
        self.undos: deque[_Moment] = deque(maxlen=MAX_UNDOS)
        self.redos: deque[_Moment] = deque(maxlen=MAX_UNDOS)
        self.left_behind: Callable[[Session], object] = lambda session: None
        """Called with unsaved work that another scenario or machine, or a change after a rewind, replaces."""

    @property
    def session(self) -> Session:
        return self.player.session

    @property
    def title(self) -> str:
        """An export's default title is untrue while it plays its first scenario, and untrue for a kiosk's visitor."""
        session = self.session
        if not (session.has_exported_classes and exported.has_default_title(session.plan.scenario)):
            return session.title
        if session.has_own_figures and self.permits("files"):
            return _("Your own figures")
        names = [class_name(name) for name in session.classes if name != PLACEHOLDER_CLASS]
        return _("Learning to recognise {names}", names=", ".join(names))

    @property
    def snapshot(self) -> ConsoleSnapshot:
        return self.player.snapshot

    @property
    def focus(self) -> Focus | None:
        return self.pinned or self.hovered

    @property
    def r_unit(self) -> int:
        """The R-unit that the meter reads: the one pointed at, or else the strongest if each has a class of its own."""
        focus = self.focus
        nets = self.snapshot.nets
        machine = self.snapshot.machine
        if machine and focus and focus.kind in ("response", "unit"):
            return (focus.number if focus.kind == "response" else focus.bank) % len(nets)
        return int(nets.argmax()) if len(nets) and not self.snapshot.in_binary_code else 0

    @property
    def shows_textbook(self) -> bool:
        if self.prefers_cabinet or self.tour is not None or self.snapshot.picture.ndim > 2:
            return False
        return has_diagram(self.snapshot.learner)

    def score_on(self, name: str | None) -> Score | None:
        """A fresh test, of the machine as it is shown, on one of the session's sets."""
        return shown_score(self.snapshot.learner, self.session.run.deck(name)) if name else None

    @property
    def covered(self) -> bool:
        return bool(self.menu or self.mistake)

    @property
    def unsaved(self) -> bool:
        return self.session.by_hand and self._kept != (self.edits, self.session.curve.cards)

    def note_saved(self) -> None:
        if not self.session.is_rewound:  # a saved machine lacks what lies ahead of a rewind
            self._kept = self.edits, self.session.curve.cards

    def permits(self, group: str) -> bool:
        return group in self.permitted

    def update(self, dt: float) -> None:
        self.message_s -= dt
        self.unstroked_s += dt
        self.message = self.message if self.message_s > 0 else ""
        try:
            self.player.update(dt)
        except InputError as error:  # a step of the scenario that the machine, as it now is, cannot do
            self.session.abandon()
            self.player.pause()
            self.say(_("The scenario cannot go on: {cause}", cause=error))
        self._follow_caption()

    def _follow_caption(self) -> None:
        """Enlarge the panel that a new caption asks for, and put back the one that the last asked for."""
        step = self.session.captioned_step
        if step is self._captioned:
            return
        if step and step.enlarge:
            self.enlarged = step.enlarge
        elif self._captioned and self._captioned.enlarge == self.enlarged:
            self.enlarged = None
        self._captioned = step

    def say(self, message: object) -> None:
        self.message = str(message)
        self.message_s = min(3 + len(self.message) / 15, 15)

    def attempt(self, action: Callable[..., Any], *arguments: Any) -> Any:
        """Do something that may be refused, in which case the reason is shown."""
        try:
            return action(*arguments)
        except InputError as error:
            return self.say(error)

    def press(self, control: Control) -> None:
        if self.permits(control.group) and control.enabled(self):
            self.attempt(control.action, self)

    def open(self, menu: Callable[["Console"], Menu] | None) -> None:
        self.menu = menu
        self.open_files_menu = None
        self.page = 0
        self.pruning = False
        self.typed = None
        self.mistake = None

    def start(self, task: Task, running: bool = False) -> None:
        self.open(None)
        self.tour = None
        if self.player.card and not self.spent:  # the next card will take the place of one that was never taught
            self.undos.append(self._moment())
        self.player.start(task, running)

    def pin(self, focus: Focus | None) -> None:
        self.pinned = None if focus == self.pinned else focus

    # Changes, and taking them back

    @contextmanager
    def undoable(self) -> Iterator[None]:
        """If what is inside is refused, it leaves no trace."""
        moment = self._moment()
        try:
            yield
        except InputError:
            self._return_to(moment)
            raise
        self._keep_work_ahead(moment.session)
        self.undos.append(moment)
        self.redos.clear()
        self.edits += 1
        self.offer_tour = False

    def _keep_work_ahead(self, before: Session) -> None:
        """A change to a rewound session drops what lay ahead, which may not have been autosaved yet."""
        if before.by_hand and before.is_rewound and not Work.of(self.session).includes(Work.of(before)):
            self.left_behind(before)

    def do(self, **action: Any) -> None:
        """Do one step, written as in a scenario."""
        with self.undoable():
            self.session.do(**action)
        self.player.look(narration.of_last_step(self.session))

    def take(self, session: Session) -> None:
        """Turn to another scenario or machine."""
        if self.keeps_machine:
            raise InputError(_("This machine came from Python, so no other can take its place."))
        if self.unsaved:
            self.left_behind(self.session)
        with self.undoable():
            self.player = Player(session, self.player.speed)
        self.centring = not session.place_matters
        self.open(None)
        self.hovered = self.pinned = self.tour = None

    def play(self, plan: Plan) -> None:
        self.take(checked(plan))
        self.start(self.player.run_out(), running=True)

    def undo(self) -> None:
        self._swap(self.undos, self.redos)

    def redo(self) -> None:
        self._swap(self.redos, self.undos)

    def _swap(self, source: deque[_Moment], sink: deque[_Moment]) -> None:
        sink.append(self._moment())
        self._return_to(source.pop())
        self._keep_work_ahead(sink[-1].session)
        self.hovered = self.pinned = self.tour = None
        self.edits += 1

    def _moment(self) -> _Moment:
        return _Moment(self.session.copy(), self.player.card, self.player.picture)

    def _return_to(self, moment: _Moment) -> None:
        self.player.return_to(moment.session, moment.card, moment.picture)
