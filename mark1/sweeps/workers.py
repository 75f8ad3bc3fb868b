"""Splits a sweep into batches, and runs them in this process, on joblib's workers or on a Dask cluster."""

import json
import logging
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing
from itertools import chain
from math import ceil

from mark1.errors import InputError
from mark1.settings.document import plain_key
from mark1.sweeps.cluster import on_dask
from mark1.sweeps.columns import Row
from mark1.sweeps.grid import Sweep
from mark1.sweeps.journal import FinishedRuns
from mark1.sweeps.run_batch import BatchResult, RunGroup, run_batch

log = logging.getLogger("mark1.sweep")

_BATCH_S = 0.25  # long enough to hide the cost of sending it, and short enough that a kill loses little
_MAX_GROUP_RUNS = 64

Batches = Iterator[list[RunGroup]]


def run_sweep(
    sweep: Sweep,
    journal: FinishedRuns | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int], None] = lambda done: None,
) -> list[Row]:
    """A row for each run. `jobs` is the number of local processes, by default one for each core."""
    outcomes = dict(journal.finished if journal else {})
    if any(sweep.inputs.additions):
        _check_own_parts(sweep, outcomes, jobs, scheduler)
    for run in range(len(sweep)):
        point, _ = sweep.place(run)
        if point.conflict:
            outcomes[run] = {"error": point.conflict}
    by_seed = sorted(range(len(sweep)), key=lambda run: run % sweep.seeds)
    with closing(_made(sweep, [run for run in by_seed if run not in outcomes], jobs, scheduler)) as batches:
        for made in batches:
            if journal:
                journal.keep(made)
            outcomes |= made
            progress(len(outcomes))
    return sweep.rows(outcomes)


def _made(
    sweep: Sweep, runs: list[int], jobs: int | None, scheduler: str | None
) -> Generator[dict[int, Row], None, None]:
    """Make these runs, and give the outcomes of each batch as it ends."""
    ended: set[int] = set()
    isolating = False
    while waiting := [run for run in runs if run not in ended]:
        # A run that kills its worker takes others with it, so the next one goes alone to find out whose fault it was.
        batcher = _Batcher(sweep, waiting[:1] if isolating else waiting)
        if scheduler:
            source = on_dask(batcher.batches, sweep.inputs, scheduler)
        else:
            source = _on_joblib(batcher, jobs, apart=isolating)
        try:
            with closing(source):
                for done in source:
                    if done.differing_module:
                        _report_differing(done.differing_module, scheduler)
                        jobs = 1
                        break
                    ended.update(done.outcomes)
                    batcher.record_pace(done)
                    yield done.outcomes
            isolating = False
        except BrokenExecutor:
            if isolating:
                ended.add(waiting[0])
                yield {waiting[0]: {"error": "its worker was killed, perhaps for lack of memory"}}
            isolating = not isolating


def _report_differing(module: str, scheduler: str | None) -> None:
    if scheduler:
        cause = f"a worker's copy of your module {module!r} differs from the one here"
        raise InputError(f"{cause}; give each worker the same file, and restart them", "--scheduler")
    log.warning(
        "Your module %r is not as a fresh import would make it, so the sweep runs in this process alone.", module
    )


def _check_own_parts(sweep: Sweep, finished: dict[int, Row], jobs: int | None, scheduler: str | None) -> None:
    """Make one finished run again at each point that has a part of the user's own, and stop if one differs.

    This notices what a part's digest cannot, such as a change to a file that the part opens.
    """
    samples = []
    for run in {run // sweep.seeds: run for run in finished}.values():
        point, _ = sweep.place(run)
        if point.plan and sweep.inputs.code_digests_of(point.plan):
            samples.append(run)
    with closing(_made(sweep, samples, jobs, scheduler)) as batches:
        for run, row in chain.from_iterable(made.items() for made in batches):
            if "error" in row:
                raise InputError(f"a run that finished before now fails: {row['error']}")
            if json.dumps(row) != json.dumps(finished[run]):  # as text, since NaN is not equal to itself
                raise InputError(
                    "your own learner, device or source no longer gives the results that were kept; "
                    "start afresh, with another output folder and no `resume`"
                )


class _Batcher:
    """Groups runs into batches, whose size is set by the speed of the batches that have finished."""

    def __init__(self, sweep: Sweep, runs: list[int]) -> None:
        self.sweep = sweep
        self.runs = runs
        self._finished = 0
        self._seconds = 1e-9

    def record_pace(self, done: BatchResult) -> None:
        self._finished += len(done.outcomes)
        self._seconds += done.seconds

    def batches(self, workers: int) -> Batches:
        run_groups = self._run_groups(min(_MAX_GROUP_RUNS, ceil(len(self.runs) / workers)))
        while run_groups:
            batch: list[RunGroup] = []
            wanted = self._finished * min(1, _BATCH_S / self._seconds)
            while run_groups and (wanted > 0 or not batch):
                batch.append(run_groups.popleft())
                wanted -= len(batch[-1].plans)
            yield batch

    def _run_groups(self, max_runs: int) -> deque[RunGroup]:
        shared = self.sweep.shared_steps()
        distinguishing_keys = [key for key in self.sweep.axes if not (shared and plain_key(key)[:1] == ("steps",))]
        run_groups: deque[RunGroup] = deque()
        growing: dict[tuple[object, ...], RunGroup] = {}
        for run in self.runs:
            point, seed = self.sweep.place(run)
            group_key = seed, *(point.values[key] for key in distinguishing_keys)
            if group_key not in growing or len(growing[group_key].plans) == max_runs:
                growing[group_key] = RunGroup(seed, shared, {})
                run_groups.append(growing[group_key])
            assert point.plan
            growing[group_key].plans[run] = point.plan
        return run_groups


def _on_joblib(batcher: _Batcher, jobs: int | None, apart: bool) -> Generator[BatchResult, None, None]:
    """`apart` keeps even a single run out of this process."""
    import joblib

    min_jobs = 2 if apart else 1
    jobs = max(min_jobs, min(jobs or joblib.cpu_count(), len(batcher.runs)))
    if jobs == 1:
        yield from (run_batch(batch, batcher.sweep.inputs) for batch in batcher.batches(1))
        return
    arguments = os.getpid(), batcher.sweep.inputs.own_modules.mark
    parallel = joblib.Parallel(
        jobs, "loky", return_as="generator_unordered", batch_size=1, initializer=_start_worker, initargs=arguments
    )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about work that Ctrl-C leaves undone
        yield from parallel(joblib.delayed(run_batch)(batch, batcher.sweep.inputs) for batch in batcher.batches(jobs))


def _start_worker(parent: int, mark: str) -> None:
    """In a worker: leave Ctrl-C to the parent, and do not outlive it if it is killed.

    joblib keeps workers between sweeps unless these arguments change, so a new `mark` gets ones with no old imports.
    """

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
