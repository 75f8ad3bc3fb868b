"""The console on a desktop, for someone who wants their work kept."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mark1.console.control import files
from mark1.console.control.autosaves import Autosaves
from mark1.console.control.console_state import Console
from mark1.console.model.session import Session
from mark1.experiments.scenario import Plan

_AUTOSAVE_S = 20
_OFFER_S = 30


class Desktop:
    """Plays `plans` one after another, for as long as nobody steps in, and keeps unsaved work."""

    kiosk = False
    has_sound = False
    notice = ""

    def __init__(self, session: Session, plans: Sequence[Plan] = ()) -> None:
        self.console = Console(session)
        self.plans = list(plans)
        self.console.left_behind = self._keep
        self._autosaves = Autosaves()
        self._saved = 0  # the count of edits at the last autosave
        self._since_s = 0.0
        if session.step:
            self.console.start(self.console.player.run_out(), running=True)

    def welcome(self) -> None:
        """Offer the tour, if this is the first start."""
        marker = files.state_folder() / "welcomed"
        with suppress(OSError):
            self.console.offer_tour = not marker.exists()
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()

    def touched(self, may_be_staff: bool = False) -> None:
        pass

    def update(self, dt: float) -> None:
        console = self.console
        was_running = self.console.player.running
        console.update(dt)
        if self.plans and was_running and not (console.player.running or console.session.step or console.covered):
            console.attempt(console.play, self.plans.pop(0))
        self._since_s += dt
        console.offer_tour &= self._since_s < _OFFER_S
        if self._since_s > _AUTOSAVE_S and console.unsaved and console.edits != self._saved:
            self._since_s = 0
            self._saved = console.edits
            self._keep(console.session)

    def _keep(self, session: Session) -> Path | None:
        return self.console.attempt(self._autosaves.keep, session)

    def recover(self, error: Exception) -> None:
        raise error

    def close(self) -> str:
        """Keep unsaved work, in this folder if the state folder cannot be written, and say where it is."""
        if not self.console.unsaved:
            return ""
        if path := self._keep(self.console.session):
            return f"Your unsaved work is in {path}. The Files menu lists it."
        self.console.player.session = self.console.session.at_furthest()
        self.console.attempt(files.save, self.console)
        return self.console.message
