"""Runs one batch of a sweep. Runs with one seed share their decks, and the steps before their plans differ."""

import re
import time
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from mark1.compute.threads import one_thread
from mark1.core.loading import learner_type
from mark1.core.registry import restore_additions
from mark1.errors import InputError
from mark1.experiments.deck_cache import DeckCache
from mark1.experiments.runner import Run
from mark1.experiments.scenario import Plan
from mark1.sweeps.columns import Row, measured
from mark1.sweeps.inputs import SweepInputs


class RunGroup(NamedTuple):
    """Runs with one seed, whose plans agree up to the end of `shared_steps`."""

    seed: int
    shared_steps: int
    plans: dict[int, Plan]  # by the number of the run


class BatchResult(NamedTuple):
    outcomes: dict[int, Row]
    seconds: float
    differing_module: str = ""  # one of the user's that differs on this worker, which then made no runs


def run_batch(run_groups: list[RunGroup], inputs: SweepInputs) -> BatchResult:
    differing = inputs.own_modules.differing()
    if differing:
        return BatchResult({}, 0, differing)
    restore_additions(inputs.additions)
    for run_group in run_groups:  # a learner's libraries must be loaded before their threads can be limited
        for plan in run_group.plans.values():
            learner_type(plan.config.learner)
    started = time.perf_counter()
    outcomes = {}
    # One thread, because sums of floats can differ with the number of threads that share them.
    with TemporaryDirectory(prefix="mark1-") as folder, threadpool_limits(1), one_thread():
        distinct = {id(plan): plan for run_group in run_groups for plan in run_group.plans.values()}
        unpacked = {plan_id: inputs.unpacked(plan, Path(folder)) for plan_id, plan in distinct.items()}
        for seed, shared_steps, plans in run_groups:
            start = None
            for number, plan in plans.items():
                plan = unpacked[id(plan)].reseeded(seed)
                try:
                    start = start or Run(plan, _decks(inputs), bare=True).finish(steps=shared_steps)
                    run = start.copy() if len(plans) > 1 else start
                    run.plan = plan
                    outcomes[number] = measured(run.finish())
                except InputError as error:  # its message should not name the temporary folder
                    outcomes[number] = {"error": re.sub(rf"{re.escape(folder)}.\d+.", "", str(error))}
                except Exception as error:  # whatever it was, the other runs are still wanted
                    outcomes[number] = {"error": f"{type(error).__name__}: {error}"}
    return BatchResult(outcomes, time.perf_counter() - started)


@lru_cache(1)
def _decks(inputs: SweepInputs) -> DeckCache:
    """Decks are cached between batches, for as long as the input files are the same."""
    return DeckCache(inputs.load)
