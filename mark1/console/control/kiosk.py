"""The console in a museum, where nobody looks after it. Its settings are in kiosk_settings.py."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle
from logging.handlers import RotatingFileHandler

from mark1.console import fonts, language
from mark1.console.control import files, teaching
from mark1.console.control.console_state import Console, Control, Menu, Row
from mark1.console.control.kiosk_settings import DEFAULT_PLAYLIST, Setup
from mark1.console.control.visit import Visit
from mark1.console.control.visit_statistics import add_visit
from mark1.console.language import N_, Language, _
from mark1.console.model.drawing import Drawing
from mark1.console.model.playlist import Entry, prepare
from mark1.console.model.session import Session
from mark1.experiments.scenario import load_plan
from mark1.files.size_limits import MB

log = logging.getLogger("mark1.console")

_FRESH_CARD_S = 4  # after this long without a stroke, the next one starts a new drawing


class Kiosk:
    """Plays its playlist round and round. Each visitor gets a console that holds nothing of the one before."""

    kiosk = True

    def __init__(self, setup: Setup, theme: str = "dark") -> None:
        self.setup = setup._replace(languages=[setup.with_class_names(each) for each in setup.languages])
        self._theme = theme
        self.exhibit = setup.exhibit
        self.has_sound = self.exhibit.sound
        self._entries = setup.entries or [prepare(load_plan(name)) for name in DEFAULT_PLAYLIST]
        self.plans = [entry.plan for entry in self._entries]
        self._visit_plan = load_plan("letters")
        self._visit: Visit | None = None  # that is being counted
        self._visit_s = 0.0
        self._untouched_s = 0.0  # unlike `idle_s`, this runs on while the visitor watches the machine learn
        self._may_be_nobody = False  # whoever pressed Start over may only have been tidying up before leaving
        self.idle_s: float | None = None
        """Since the last touch, or None while there is no visitor."""
        self._playlist = cycle(self._entries)
        fonts.use_font(self.exhibit.font)
        self.reset()

    def reset(self) -> None:
        """Go back to the attract screen, in the first language, with the next of the playlist."""
        self._count_visit()
        language.use(self.setup.languages[0])
        self.idle_s = None
        self._attract()

    def _attract(self) -> None:
        self._take(self._next_session(self._playlist))
        self.console.visit = Visit(self.console, self)
        self.console.start(self.console.player.run_out(), running=True)

    def _next_session(self, playlist: Iterator[Entry]) -> Session:
        for _attempt in self.plans:
            entry = next(playlist)
            try:
                return entry.new_session()
            except Exception as error:  # its files may have gone since the start
                log.warning("Passed over %s: %r", entry.plan.name, error)
        return Session(self._visit_plan)

    def _take(self, session: Session) -> None:
        self.console = Console(session, self.exhibit.controls)
        self._offer_names(self.console)
        self.console.theme = self._theme
        self.console.host_controls = [Control(N_("Start over"), "", lambda console: self.start_over())]
        if len(self.setup.languages) > 1:
            self.console.host_controls.append(
                Control(N_("Language"), "", lambda console: console.open(self._languages))
            )

    def _offer_names(self, console: Console) -> None:
        console.class_names = self.exhibit.class_names_in(language.current().code)

    def _languages(self, console: Console) -> Menu:
        return Menu(
            _("Language"), [], [Row("", [self.language_control(each) for each in self.setup.languages])], "list"
        )

    def language_control(self, chosen: Language) -> Control:
        def choose(console: Console) -> None:
            names = self.setup.renaming(language.current(), chosen)
            language.use(chosen)
            is_renamed = teaching.rename_classes(console, names)
            self._offer_names(console)
            console.open(None)
            console.player.sentence = ""
            if is_renamed or not console.player.task:
                console.player.look()

        return Control(chosen.name, "", choose, is_active=lambda console: language.current() is chosen)

    def start_over(self) -> None:
        """Begin a visit, on a machine that knows nothing."""
        follows_a_visit = self._visit is not None
        self._count_visit()
        self._may_be_nobody = follows_a_visit
        self._take(Session(self._visit_plan))
        self._visit = Visit(self.console, self)
        self._visit.begin()
        self.console.visit = self._visit
        self.idle_s = 0

    def open_console(self) -> None:
        """Leave the visitor's screen for the whole console, with whatever the visitor has taught."""
        if not self.console.session.has_own_figures:
            self._carry_drawings_over()
        self.console.visit = None
        self._may_be_nobody = False
        self.console.tool = "draw"
        self.console.fresh_card_s = _FRESH_CARD_S
        self.idle_s = 0

    def _carry_drawings_over(self) -> None:
        """Named drawings are learned, and one that has no name yet stays on the card."""
        card = self.console.player.card
        unnamed = card if isinstance(card, Drawing) and card.light.any() else None
        if self.console.session.pile:
            teaching.train_on_deck(self.console)
            if unnamed:
                self.console.session.hurry()
        elif not unnamed:
            self._take(self._next_session(iter(self._entries)))
            self.console.start(self.console.player.run_out(), running=True)
        if unnamed:
            self.console.player.hold(unnamed)

    def _count_visit(self) -> None:
        visit = self._visit
        seconds = max(0, round(self._visit_s - self._untouched_s))
        self._visit = None
        self._visit_s = 0
        self._untouched_s = 0
        if not (visit and self.exhibit.statistics):
            return
        if self._may_be_nobody and not visit.has_progressed:
            return
        try:
            add_visit(self.exhibit.statistics, seconds, language.current().code, visit.furthest)
        except OSError as error:
            log.warning("A visit was not counted: %s", error)

    @property
    def notice(self) -> str:
        warning_s = self.exhibit.warning_s
        if warning_s >= self.exhibit.idle_s:  # no touch could ever take such a warning away
            warning_s = self.exhibit.idle_s / 2
        if self.idle_s is None or self.exhibit.idle_s - self.idle_s > warning_s:
            return ""
        if self.console.visit and self.console.visit.stage == "attract":
            return ""
        seconds = round(self.exhibit.idle_s - self.idle_s + 0.5)
        return _("Still there? Touch to go on, or it starts afresh in {seconds} s.", seconds=seconds)

    def welcome(self) -> None:
        """Log to the state folder too, if it can be written."""
        log.addHandler(logging.StreamHandler())
        with suppress(OSError):
            files.state_folder().mkdir(parents=True, exist_ok=True)
            file = RotatingFileHandler(files.state_folder() / "kiosk.log", maxBytes=MB, backupCount=2, encoding="utf-8")
            file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log.addHandler(file)

    def touched(self, may_be_staff: bool = False) -> None:
        self.idle_s = 0
        if not may_be_staff:
            self._untouched_s = 0
        if self._visit:
            self._visit.count_stage()

    def update(self, dt: float) -> None:
        self.console.update(dt)
        visit = self.console.visit
        if self._visit and (self._visit.has_progressed or not self._may_be_nobody):
            self._visit_s += dt
            self._untouched_s += dt
        is_watching = visit and visit.stage == "learn"  # the visitor has been asked only to watch
        if self.idle_s is not None and not is_watching:
            self.idle_s += dt
            if self.idle_s >= self.exhibit.idle_s:
                self.reset()
                return
        if visit and visit.stage == "attract" and not self.console.player.running:
            self._attract()

    def recover(self, error: Exception) -> None:
        """Go on with the next of the playlist, in case this one is to blame."""
        log.error("The exhibit was reset after an error", exc_info=error)
        self.reset()

    def close(self) -> str:
        if self.console.visit:  # the first touch of the staff's exit gesture begins a guided visit
            self._may_be_nobody = True
        self._count_visit()
        return ""
