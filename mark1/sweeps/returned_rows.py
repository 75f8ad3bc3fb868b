"""What `mark1.sweep` returns."""

from collections.abc import Iterable, Mapping

from mark1.core.notebook_display import html_of
from mark1.sweeps.columns import Row
from mark1.sweeps.grid import RunKey
from mark1.sweeps.summary import summary_rows
from mark1.wording import counted


class SweepRows(list[Row]):
    """The rows of results.csv: a list of dicts, which also shows itself and can be given to `sweep` as `resume`."""

    def __init__(self, rows: Iterable[Row] = (), title: str = "", finished: Mapping[RunKey, Row] | None = None) -> None:
        super().__init__(rows)
        self.title = title
        self.finished = dict(finished or {})

    def __repr__(self) -> str:
        failed = sum(bool(row.get("error")) for row in self)
        return f"<Sweep of {self.title!r}: {counted(len(self), 'row')}{f', {failed:,} failed' if failed else ''}>"

    def _repr_html_(self) -> str:
        return html_of(self, "mark1.sweeps.report:sweep_html")

    def summary(self) -> list[Row]:
        """The rows of summary.csv: each mean over the seeds, with its count and its 95% interval."""
        return summary_rows(self)
