"""Records what the present code does, so that later code can be held to it.

    python tests/released/record.py samples    saves a machine of every kind, in the newest format
    python tests/released/record.py results    rewrites results.json from the bundled scenarios

The samples of a released format must never be made again.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from mark1.console.control import files, teaching
from mark1.console.control.console_state import Console
from mark1.console.model.session import checked
from mark1.core.format_versions import FORMAT
from mark1.core.loading import load_learner
from mark1.experiments.classifying import classify
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.replays.claims import StoryResult
from mark1.replays.trials import Trials
from mark1.settings.bundled import bundled
from mark1.stimuli import StimulusSet, draw_text, make_deck

HERE = Path(__file__).parent
SEEDS = 2  # for each claim
COUNTED = "passes", "presentations", "errors", "corrections", "pulses", "accuracy", "undecided", "machine_time_s"

LETTERS = {"letters": "EXO", "count": 30, "shift": 2}
SMALL = {"network.hidden": [5]}
MACHINES = {
    "mark1": ("mark1", {}, LETTERS),
    "worn": ("worn", {"association.units": 96}, LETTERS),
    "textbook": ("textbook", {}, LETTERS),
    "large": ("large", {"association.units": 600, "response.units": 4}, LETTERS),
    "digits": ("mark1", {"association.units": 128}, {"digits": [3, 8], "count": 30}),
    "folder": ("mark1", {"association.units": 128}, {"folder": "pages"}),
    "mlp": ("mlp", SMALL, LETTERS),
    "search": ("lbfgs", SMALL, LETTERS),
    "pretrained": ("autoencoders", SMALL | {"pretraining.passes": 2}, LETTERS),
    "jordan": ("jordan", SMALL, LETTERS),
    "elman": ("elman", SMALL, LETTERS),
    "lstm": ("lstm", {"network.hidden": [2]}, LETTERS),
    "hierarchy": ("hierarchy", {"lower.association.units": 32}, LETTERS),
    "motorised": ("mlp-1960", SMALL, LETTERS),
    "cells": ("mark1", {"association.units": 96, "device": {"base": "epiram", "pair": True}}, LETTERS),
    "crossbar": ("crossbar", {"network.hidden": 5, "device": "ag-a-si"}, LETTERS),
    "adaline": ("adaline", {"photocells.rows": 20, "photocells.columns": 20}, LETTERS | {"letters": "EX"}),
}


def write_pages(folder):
    """Dark letters, off centre on white pages, in a subfolder for each class."""
    for letter in "EX":
        (folder / letter).mkdir(parents=True)
        for typeface in "block", "roman":
            ink = np.pad(draw_text(letter, (90, 90), typeface), [(5, 60), (70, 10)])
            Image.fromarray(~ink).save(folder / letter / f"{typeface}.png")
    return folder


def exam_pictures():
    return make_deck(StimulusSet(letters="EXO", typeface="all", count=15, shift=1), (20, 20), 7, "exam").light


def carry_on(learner):
    """Train a little more, which shows whether all of a machine's state was restored."""
    pictures = exam_pictures()
    learner.train(pictures, np.resize(learner.classes, len(pictures)), passes=1)


def behaviour(path, pages):
    learner = load_learner(path)
    answers, strengths = learner.read(exam_pictures())
    retinas = np.array([verdict.retina for verdict in classify(learner, pages)], np.uint8)
    found = {"values": learner.values, "answers": answers, "strengths": strengths, "page_retinas": retinas}
    carry_on(learner)
    return found | {"later_values": learner.values}


def console_machine():
    console = Console(checked(load_plan("letters")))
    for letter, name in ("A", "tent"), ("O", "ring"), ("T", "é"):
        teaching.letter(console, letter)
        teaching.add_class(console, name)
    return files.machine_files(console.session, "console")["console.npz"]


def record_samples():
    folder = HERE / f"format-{FORMAT}"
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        pages = write_pages(Path(scratch, "pages"))
        for name, (config, overrides, lesson) in MACHINES.items():
            lesson = {"folder": str(pages)} if "folder" in lesson else lesson
            scenario = {"stimuli": {"a": lesson}, "steps": [{"train": {"stimuli": "a", "presentations": 67}}]}
            Run(load_plan(scenario, config, 3, overrides)).finish().learner.save(folder / f"{name}.npz")
        (folder / "console.npz").write_bytes(console_machine())
        found = {path.stem: behaviour(path, pages) for path in sorted(folder.glob("*.npz"))}
    arrays = {f"{name}.{key}": array for name, each in found.items() for key, array in each.items()}
    np.savez_compressed(HERE / f"format-{FORMAT}-behaviour.npz", **arrays)


def main_run(name):
    run = Run(load_plan(name)).finish()
    steps = [{key: result.summary[key] for key in COUNTED if key in result.summary} for result in run.results]
    return {"fingerprint": run.learner.fingerprint, "steps": steps}


def claims(name):
    plan = load_plan(name)
    if not plan.scenario.story:
        return []
    findings = StoryResult(Trials(plan, seeds=SEEDS).run()).every
    return [[finding.verdict, finding.as_json()["measured"]] for finding in findings]


def record_results():
    results = {name: main_run(name) | {"claims": claims(name)} for name in bundled("scenarios")}
    lines = [f"{json.dumps(name)}: {json.dumps(result)}" for name, result in results.items()]
    (HERE / "results.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    {"samples": record_samples, "results": record_results}[sys.argv[1]]()
