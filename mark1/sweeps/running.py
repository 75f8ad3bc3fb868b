"""A whole sweep, from its scenario to its rows and files."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mark1.errors import InputError, quoted
from mark1.experiments.scenario import load_plan
from mark1.files.tables import write_csv
from mark1.sweeps.grid import Row, Sweep
from mark1.sweeps.journal import Journal
from mark1.sweeps.workers import run_sweep


def sweep(
    scenario: str | Path | Mapping[str, Any],
    vary: Mapping[str, Iterable[Any]] | None = None,
    seeds: int = 10,
    *,
    config: str | Path | Mapping[str, Any] | None = None,
    overrides: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int], None] = lambda done: None,
) -> list[Row]:
    """Run every combination of the values in `vary`, on seeds 1 to `seeds`, and return the rows of results.csv.

    With `out`, the rows and a report are kept in that folder, and the same call resumes after an interruption.
    The other arguments are the options of `mark1 sweep`.
    """
    axes = {key: _values(key, values) for key, values in (vary or {}).items()}
    grid = Sweep(load_plan(scenario, config), axes, seeds, overrides)
    journal = None if out is None else Journal(Path(out), grid)
    rows = run_sweep(grid, journal, jobs, scheduler, progress)
    if journal:
        write_sweep(grid, journal, rows)
    return rows


def _values(key: str, values: Any) -> list[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"should be a list of values, not {quoted(values)}", "vary", key=key)
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def write_sweep(grid: Sweep, journal: Journal, rows: list[Row]) -> None:
    from mark1.sweeps.report import report_files  # matplotlib is slow to import

    journal.out.write({"results.csv": write_csv(rows)})
    journal.out.write(report_files(grid, rows))
