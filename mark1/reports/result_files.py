"""A run's results, as JSON and as the files of `--out`."""

import json
import platform
from pathlib import Path
from typing import Any

import numpy as np

from mark1.compute.jit import NUMBA_VERSION
from mark1.core.labels import name_of
from mark1.core.loading import saved_bytes
from mark1.errors import InputError, quoted
from mark1.experiments.results import TrainResult
from mark1.experiments.runner import Run
from mark1.experiments.scenario import Plan
from mark1.experiments.steps import FINAL_MACHINE, Probe, Save
from mark1.files.csv_text import write_csv
from mark1.files.size_limits import MB, read_bytes
from mark1.hardware.capabilities import write_costs
from mark1.replays.claims import StoryResult
from mark1.settings.yaml_text import dump_yaml
from mark1.version import __version__


def results_of(run: Run, story_result: StoryResult | None = None) -> dict[str, Any]:
    learner = run.learner
    versions = {"python": platform.python_version(), "numpy": np.__version__, "numba": NUMBA_VERSION}
    return {
        "name": run.plan.name,
        "title": run.plan.title,
        "passed": run.expectations_met and (not story_result or bool(story_result.story.date) or story_result.passed),
        "checked": sum(len(test.expectations) for test in run.tests)
        + len(story_result.findings if story_result else ()),
        "reading": str(learner.reading) if learner.reading else None,
        "machine_time_s": learner.time_s,
        "fingerprint": learner.fingerprint,
        "classes": [name_of(label) for label in learner.classes],
        "seed": learner.seed,
        "seeds": learner.seeds._asdict(),
        "versions": {"mark1": __version__, **versions},
        **write_costs(learner),
        "steps": [result.summary for result in run.results],
        **({"claims": story_result.as_json()["claims"]} if story_result else {}),
    }


def other_scenario_in(folder: Path, plan: Plan) -> str | None:
    """The title and name of the scenario whose results are in a folder, unless they are this plan's."""
    try:
        earlier = json.loads(read_bytes(folder / "results.json", 100 * MB))
    except InputError:
        return None
    name = earlier.get("name", plan.name)
    if (name, earlier["title"]) == (plan.name, plan.title):
        return None
    return f"{quoted(earlier['title'])} ({name})"


def names_of_files(plan: Plan) -> list[str]:
    """All that a run may write, known before it starts."""
    actions = [step.action for step in plan.scenario.steps]
    own = [action.name for action in actions if isinstance(action, Save)]
    own += [action.file for action in actions if isinstance(action, Probe)]
    return [FINAL_MACHINE, "results.json", "curves.csv", "resolved.yaml", "report.html", "claims.csv", *own]


def files_of(run: Run, story_result: StoryResult | None = None) -> dict[str, str | bytes]:
    """Every file but the report."""
    curves = [
        {"step": number, **row}
        for number, result in enumerate(run.results)
        if isinstance(result, TrainResult)
        for row in result.curve
    ]
    return {
        **{name: saved_bytes(learner) for name, learner in {**run.saved, FINAL_MACHINE: run.learner}.items()},
        "results.json": json.dumps(results_of(run, story_result), indent=2) + "\n",
        "curves.csv": write_csv(curves),
        "resolved.yaml": dump_yaml(run.plan.resolved()),
        **({"claims.csv": write_csv(finding.as_json() for finding in story_result.every)} if story_result else {}),
        **run.probe_files(),
    }
