"""Splits a sweep into batches, and runs them in this process, on joblib's workers or on a Dask cluster."""

import json
import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing
from math import ceil

from mark1.errors import InputError
from mark1.settings.document import plain_key
from mark1.sweeps.cluster import on_dask
from mark1.sweeps.columns import Row
from mark1.sweeps.grid import Sweep
from mark1.sweeps.journal import FinishedRuns
from mark1.sweeps.run_batch import BatchResult, RunGroup, run_batch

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
    _check_own_parts(sweep, outcomes)
    for run in range(len(sweep)):
        point, _ = sweep.place(run)
        if point.conflict:
            outcomes[run] = {"error": point.conflict}
    by_seed = sorted(range(len(sweep)), key=lambda run: run % sweep.seeds)
    isolating = False
    while waiting := [run for run in by_seed if run not in outcomes]:
        # A run that kills its worker takes others with it, so the next one goes alone to find out whose fault it was.
        batcher = _Batcher(sweep, waiting[:1] if isolating else waiting)
        if scheduler:
            source = on_dask(batcher.batches, sweep.inputs, scheduler)
        else:
            source = _on_joblib(batcher, jobs, apart=isolating)
        try:
            with closing(source):
                for done in source:
                    if journal:
                        journal.keep(done.outcomes)
                    outcomes |= done.outcomes
                    batcher.record_pace(done)
                    progress(len(outcomes))
            isolating = False
        except BrokenExecutor:
            if isolating:
                outcomes[waiting[0]] = {"error": "its worker was killed, perhaps for lack of memory"}
            isolating = not isolating
    return sweep.rows(outcomes)


def _check_own_parts(sweep: Sweep, finished: dict[int, Row]) -> None:
    """Make one finished run again for each choice of the user's own parts, and refuse to reuse any if it differs.

    This notices what a part's digest cannot, such as a change to a file that the part opens.
    """
    if not any(sweep.inputs.additions):
        return
    last_of_each_point = {run // sweep.seeds: run for run in finished}
    samples = {}
    for run in last_of_each_point.values():
        point, seed = sweep.place(run)
        if point.plan and (parts := tuple(sweep.inputs.code_digests_of(point.plan))):
            samples[parts] = RunGroup(seed, 0, {run: point.plan})
    for run, row in run_batch(list(samples.values()), sweep.inputs).outcomes.items():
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
    parallel = joblib.Parallel(
        jobs, "loky", return_as="generator_unordered", batch_size=1, initializer=_start_worker, initargs=(os.getpid(),)
    )
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about work that Ctrl-C leaves undone
        yield from parallel(joblib.delayed(run_batch)(batch, batcher.sweep.inputs) for batch in batcher.batches(jobs))


def _start_worker(parent: int) -> None:
    """In a worker: leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
