"""`mark1.run`, which does from Python what `mark1 run` does: a scenario's steps, and then a lesson's claims."""

import warnings
from collections.abc import Mapping
from typing import Any

from mark1.core.interrupts import keep_interrupted
from mark1.experiments.overridden_options import remarks_on_options
from mark1.experiments.runner import Run, finish_with_progress
from mark1.experiments.scenario import load_plan
from mark1.progress import ProgressBar
from mark1.replays.claims import StoryResult
from mark1.replays.trials import Trials
from mark1.replays.unreached_claims import Source, unreached_claims, warning_about


def run(
    scenario: Source, config: Source | None = None, seed: int | None = None, overrides: Mapping[str, Any] | None = None
) -> Run:
    """Run a scenario to its end: a bundled name, a YAML file, or a mapping with the same keys.

    `config` replaces its machine, and `overrides` has dotted keys. From Python, a set may be `(images, labels)`.
    A lesson goes on to judge its claims over several seeds.
    """
    started = Run(load_plan(scenario, config, seed, overrides))
    started.check()
    for remark in remarks_on_options(started.plan):
        warnings.warn(remark, stacklevel=2)
    trials = Trials(started.plan).check() if started.is_lesson else None
    try:
        finish_with_progress(started)
        if trials:
            unreached = unreached_claims(trials, scenario, config, seed, overrides or {})
            with ProgressBar() as bar:
                story_result = StoryResult(trials.run(bar), unreached)
            started.claims = story_result.as_json()["claims"]
            started.claims_hold = story_result.passed
            if unreached:
                warnings.warn("\n".join(warning_about(unreached, trials)), stacklevel=2)
    except KeyboardInterrupt as interrupt:
        keep_interrupted(started, interrupt)
        raise
    return started
