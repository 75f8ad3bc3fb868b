"""The one error that bad input raises, and the wording that such errors share."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

Key = tuple[str, ...]


class InputError(ValueError):
    """Bad input, told as `file:line: key: cause`.

    Code that knows only the setting at fault gives its dotted `key`; `Document.errors_at` then adds the file and line.
    """

    def __init__(self, cause: str, file: str | Path | None = None, line: int | None = None, key: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.line = line
        self.key = key

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else str(self.file or "")
        return ": ".join(part for part in (place, self.key, self.cause) if part)


class SettingsConflict(InputError):
    """Settings that are each valid, and disagree. The message points at whichever of `keys` was written last."""

    keys: tuple[str, ...] = ()


def conflict(cause: str, *keys: str) -> SettingsConflict:
    error = SettingsConflict(cause, key=keys[0])
    error.keys = keys
    return error


def quoted(value: object) -> str:
    """A user's value, short and with no control characters, for a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def nearest(name: object, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the closest valid one, or else a list of the valid ones."""
    names = {each.lower(): each for each in valid}
    if close := get_close_matches(str(name).lower()[:100], names, n=1):
        return f"; did you mean {quoted(names[close[0]])}?"
    if not names:
        return ""
    shown = [name if name.isprintable() and len(name) <= 60 else quoted(name) for name in islice(names.values(), 17)]
    if len(shown) > 16:
        shown = [*shown[:16], "..."]
    return f"; choose from {', '.join(shown)}"
