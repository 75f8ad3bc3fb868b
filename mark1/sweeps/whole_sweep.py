"""A whole sweep, from its scenario to its rows and files."""

import logging
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from mark1.core.interrupts import keep_interrupted
from mark1.errors import InputError, quoted
from mark1.experiments.scenario import load_plan
from mark1.progress import ProgressBar
from mark1.settings.layers import checked_changes
from mark1.sweeps.grid import Sweep
from mark1.sweeps.journal import FinishedRuns, Journal
from mark1.sweeps.report import write_sweep
from mark1.sweeps.returned_rows import SweepRows
from mark1.sweeps.summary import keys_without_effect
from mark1.sweeps.workers import run_sweep

log = logging.getLogger("mark1.sweep")

MAX_JOBS = 1024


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
    resume: SweepRows | None = None,
    progress: Callable[[int], None] = lambda done: None,
) -> SweepRows:
    """Run every combination of the values in `vary`, on seeds 1 to `seeds`, and return the rows of results.csv.

    With `out`, the rows and a report are kept in that folder. A run that is there, or in the earlier rows `resume`, is
    not made again, so a sweep can be resumed, or widened with more values or seeds.
    The other arguments are the options of `mark1 sweep`.
    """
    _check_arguments(vary, seeds, jobs, scheduler, resume)
    axes = {key: _values(key, values) for key, values in (vary or {}).items()}
    grid = Sweep(load_plan(scenario, config), axes, int(seeds), checked_changes(overrides))
    journal = FinishedRuns(grid) if out is None else Journal(Path(out), grid)
    if resume is not None:
        journal.add(resume.finished)

    def report(done: int) -> None:
        bar("Sweeping", done, len(grid))
        progress(done)

    try:
        with ProgressBar() as bar:
            rows = run_sweep(grid, journal, jobs, scheduler, report)
        if isinstance(journal, Journal):
            write_sweep(grid, journal, rows)
    except KeyboardInterrupt as interrupt:
        keep_interrupted(SweepRows(grid.rows(journal.finished), grid.plan.title, journal.by_key), interrupt)
        raise
    for sentence in keys_without_effect(rows):
        log.warning(sentence)
    return SweepRows(rows, grid.plan.title, journal.by_key)


def _check_arguments(vary: object, seeds: object, jobs: object, scheduler: object, resume: object) -> None:
    if not (vary is None or (isinstance(vary, Mapping) and all(isinstance(key, str) for key in vary))):
        raise InputError(f"should map each key to a list of values, not {quoted(vary)}", key="vary")
    if not (isinstance(seeds, Integral) and int(seeds) >= 1):
        raise InputError(f"should be a number of seeds, 1 or more, not {quoted(seeds)}", key="seeds")
    if not (jobs is None or (isinstance(jobs, Integral) and 1 <= int(jobs) <= MAX_JOBS)):
        raise InputError(f"should be from 1 to {MAX_JOBS:,}, or None for every core, not {quoted(jobs)}", key="jobs")
    if jobs is not None and scheduler:
        raise InputError("give either jobs or scheduler")
    if not isinstance(resume, SweepRows | None):
        raise InputError("should be what an earlier `sweep` returned, or `mark1.interrupted()` after one", key="resume")


def _values(key: str, values: Any) -> list[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"should be a list of values, not {quoted(values)}", "vary", key=key)
    return [value.item() if isinstance(value, np.generic) else value for value in values]
