"""Chooses the files that an autosave writes, so that it never replaces kept work with less of it."""

from pathlib import Path

from mark1.console.control import files
from mark1.console.model.session import Session
from mark1.console.model.work import Work


class Autosaves:
    """The copies that one sitting keeps in the state folder."""

    def __init__(self) -> None:
        self._copies: dict[str, Work] = {}  # what each holds, by the stem of its files, oldest first

    def keep(self, session: Session) -> Path:
        """Write the session as far as it has ever gone, and give the path of its machine."""
        work = Work.of(session)
        stem = self._replaceable_stem(work) or self._new_stem()
        path = files.autosave(session.at_furthest(), stem)
        self._copies[stem] = work
        return path

    def _replaceable_stem(self, work: Work) -> str | None:
        """A copy of just this work, so that Undo and Redo add none, or else the newest that it goes on from."""
        included = [stem for stem, kept in reversed(self._copies.items()) if work.includes(kept)]
        same = [stem for stem in included if self._copies[stem].includes(work)]
        return next(iter(same or included), None)

    def _new_stem(self) -> str:
        if not self._copies:
            return files.fresh_stem(files.state_folder(), "unsaved")
        first_stem = next(iter(self._copies))
        return f"{first_stem}.{len(self._copies) + 1}"
