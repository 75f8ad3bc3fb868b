"""Numbers as a file or an array holds them, before a reading turns them into light."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mark1.core.input_reading import Columns, log


@dataclass(frozen=True, eq=False)
class Records:
    """Rows of raw numbers with their labels. They may be cached, so nothing writes to them."""

    values: np.ndarray  # (n, columns), (n, height, width) or (n, height, width, colours)
    labels: np.ndarray  # of str
    origin: str = "the array"  # what a message calls them
    columns: Columns | None = None
    lines: np.ndarray | None = None  # each row's line in its table, or else its place from 0 in its array
    white: float | None = None  # if the source says so; its ink is then light

    def __len__(self) -> int:
        return len(self.values)

    def take(self, which: np.ndarray) -> Self:
        """The rows at these indices, which must be in ascending order."""
        if len(which) == len(self):
            return self
        lines = which if self.lines is None else self.lines[which]
        return replace(self, values=self.values[which], labels=self.labels[which], lines=lines)

    def place(self, row: int) -> str:
        """Such as `exam.csv:12` or `images.npy[11]`."""
        line = row if self.lines is None else int(self.lines[row])
        is_from_file = self.columns and self.columns.separator
        return f"{self.origin}:{line}" if is_from_file else f"{self.origin}[{line}]"

    def warn_of_clipping(self, outside: np.ndarray, range_text: str) -> None:
        """Warn about the first clipped value. `outside` is a mask of (rows, values in a row)."""
        row, column = divmod(int(outside.argmax()), outside.shape[1])
        name = self.columns.name(self.columns.inputs[column]) if self.columns else f"value {column + 1}"
        value = self.values[row].ravel()[column]
        count = int(np.count_nonzero(outside))
        more = f" In all, {count:,} values were." if count > 1 else ""
        log.warning("%r: %s is %g, which is %s, and was clipped.%s", self.place(row), name, value, range_text, more)
