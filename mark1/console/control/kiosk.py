"""Who looks after the console: at a desk, someone who wants their work kept; in a kiosk, nobody."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from mark1.console.control import files
from mark1.console.control.console import CLASS_NAMES, GROUPS, Console, Group
from mark1.console.control.menus import shelf
from mark1.console.control.teaching import MAX_NAME
from mark1.console.model.session import Session, checked
from mark1.experiments.scenario import Plan, load_plan
from mark1.experiments.steps import option
from mark1.files.limited import MB
from mark1.settings.bundled import find
from mark1.settings.document import plain_name
from mark1.settings.model import Model, validate
from mark1.settings.yaml_text import read_yaml

log = logging.getLogger("mark1.console")

_AUTOSAVE_S = 20
_OFFER_S = 30


class Desktop:
    """Plays `plans` one after another, for as long as nobody steps in, and keeps unsaved work."""

    kiosk = False
    notice = ""

    def __init__(self, session: Session, plans: Sequence[Plan] = ()) -> None:
        self.console, self.plans = Console(session), list(plans)
        self.console.left_behind = self._keep
        self._stem, self._saved, self._since_s = "", 0, 0.0
        if session.step:
            self.console.start(self.console.player.run_out(), running=True)

    def welcome(self) -> None:
        """Offer the tour, if this is the first start."""
        marker = files.state_folder() / "welcomed"
        with suppress(OSError):
            self.console.offer_tour = not marker.exists()
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()

    def touched(self) -> None:
        pass

    def update(self, dt: float) -> None:
        console, was_running = self.console, self.console.player.running
        console.update(dt)
        if self.plans and was_running and not (console.player.running or console.session.step or console.covered):
            console.attempt(console.play, self.plans.pop(0))
        self._since_s += dt
        console.offer_tour &= self._since_s < _OFFER_S
        if self._since_s > _AUTOSAVE_S and console.unsaved and console.edits != self._saved:
            self._since_s, self._saved = 0, console.edits
            self._stem = self._stem or files.fresh_stem(files.state_folder(), "unsaved")
            console.attempt(files.autosave, console.session, self._stem)

    def _keep(self, session: Session) -> Path | None:
        stem, self._stem = self._stem, ""
        return self.console.attempt(files.autosave, session, stem)

    def recover(self, error: Exception) -> None:
        raise error

    def close(self) -> str:
        """Keep unsaved work, in this folder if the state folder cannot be written, and say where it is."""
        if not self.console.unsaved:
            return ""
        if path := self._keep(self.console.session):
            return f"Your unsaved work is in {path}. The Files menu lists it."
        self.console.attempt(files.save, self.console)
        return self.console.message


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]


class Exhibit(Model):
    """What a kiosk plays, and what it lets visitors do."""

    playlist: list[str] = option([], "Scenarios to play when left alone; by default letters, then the replays by date")
    idle_s: float = option(60, "Time without a touch before all is cleared", "s", ge=5, le=86_400)
    warning_s: float = option(10, "How much of that time is a warning", "s", ge=0, le=86_400)
    controls: list[Annotated[Group, BeforeValidator(plain_name)]] = option(list(GROUPS), "What visitors may use")
    class_names: list[Name] = option(list(CLASS_NAMES), "The names offered for new classes", max_length=48)


def read_exhibit(path: Path) -> tuple[Exhibit, list[Plan]]:
    """An exhibit file and its playlist, checked, so that a mistake shows when it is set up and not weeks later."""
    document = read_yaml(path)
    exhibit, plans = validate(Exhibit, document), []
    for number, name in enumerate(document.get("playlist") if exhibit.playlist else ()):
        with document.errors_at("playlist", number):
            plans.append(load_plan(find("scenarios", name)))
            checked(plans[-1])
    return exhibit, plans


class Kiosk:
    """Plays its playlist round and round. Each visitor gets a console that holds nothing of the one before."""

    kiosk = True

    def __init__(self, exhibit: Exhibit, plans: Sequence[Plan] = ()) -> None:
        self.exhibit = exhibit
        self.plans = list(plans) or [load_plan(name) for name in ("letters", *(each.name for each in shelf("replay")))]
        self.reset()

    def reset(self) -> None:
        self._playlist = cycle(self.plans)
        self._demonstrate()

    def _demonstrate(self) -> None:
        self.idle_s: float | None = None
        """Since the last touch, or None while there is no visitor."""
        for _ in self.plans:
            try:
                session = checked(plan := next(self._playlist))
                break
            except Exception as error:  # its files may have gone since the start
                log.warning("Passed over %s: %r", plan.name, error)
        else:
            session = Session(load_plan("letters"))
        self.console = Console(session, self.exhibit.controls)
        self.console.class_names = self.exhibit.class_names
        self.console.start(self.console.player.run_out(), running=True)

    @property
    def notice(self) -> str:
        if self.idle_s is None:
            return ""
        left = self.exhibit.idle_s - self.idle_s
        return f"Still there? Touch to go on, or it starts afresh in {left + 0.5:.0f} s." * (
            left <= self.exhibit.warning_s
        )

    def welcome(self) -> None:
        """Log to the state folder too, if it can be written."""
        log.addHandler(logging.StreamHandler())
        with suppress(OSError):
            files.state_folder().mkdir(parents=True, exist_ok=True)
            file = RotatingFileHandler(files.state_folder() / "kiosk.log", maxBytes=MB, backupCount=2, encoding="utf-8")
            file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log.addHandler(file)

    def touched(self) -> None:
        self.idle_s = 0

    def update(self, dt: float) -> None:
        self.console.update(dt)
        if self.idle_s is not None:
            self.idle_s += dt
            if self.idle_s >= self.exhibit.idle_s:
                self.reset()
        elif not self.console.player.running:
            self._demonstrate()

    def recover(self, error: Exception) -> None:
        """Go on with the next of the playlist, in case this one is to blame."""
        log.error("The exhibit was reset after an error", exc_info=error)
        self._demonstrate()

    def close(self) -> str:
        return ""
