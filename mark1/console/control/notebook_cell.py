"""The console in a notebook's cell."""

from mark1.console.control.desktop_mode import Desktop
from mark1.console.model.session import Session


class NotebookCell(Desktop):
    """The work is kept in the user's Python object, so nothing is written to the state folder."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.console.has_window = False
        self.console.left_behind = lambda session: None

    def update(self, dt: float) -> None:
        self.console.update(dt)
