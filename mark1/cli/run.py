"""`mark1 run`."""

import re
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mark1.cli import options, terminal, verdicts
from mark1.cli.summary import say_results
from mark1.errors import InputError

if TYPE_CHECKING:
    from mark1.core.training import Training
    from mark1.experiments.runner import Run
    from mark1.experiments.scenario import Plan
    from mark1.replays.claims import StoryResult
    from mark1.replays.trials import Trials
    from mark1.replays.unreached_claims import Unreached

_CHECKPOINT_EVERY_S = 0.5
_EXAMPLE_SEEDS = "10"


def command(
    scenario: options.Scenario,
    config: options.Config = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    out: options.Out = None,
    as_json: options.Json = False,
    seeds: Annotated[str | None, typer.Option("--seeds", hidden=True)] = None,  # only to give advice
) -> None:
    """Run a scenario, and check its expectations. A lesson goes on to check its claims over several seeds."""
    from mark1.diagnosis.remarks import remarks_on
    from mark1.experiments.overridden_options import remarks_on_options
    from mark1.experiments.runner import Run
    from mark1.replays.trials import Trials
    from mark1.reports.result_files import results_of

    started = time.perf_counter()
    plan = options.plan_from(scenario, config, seed, sets)
    given = {"--config": config, "--seed": seed, "--set": sets, "--out": out}
    if seeds is not None:
        line = _command_for_seeds(scenario, plan, seeds, given | {"--json": as_json})
        cause = f"`mark1 run` takes one seed, with --seed; for several, say how many, as in `{line}`"
        raise InputError(cause, "--seeds")
    run = Run(plan)
    run.check()
    story = run.plan.scenario.story
    trials = Trials(run.plan).check() if story and not story.date else None
    folder = verdicts.out_folder(out, run.plan) if out else None
    unreached = verdicts.unreached_by_options(trials, scenario, config, seed, sets) if trials else {}
    story_result = _finish(run, trials, unreached, out)
    results = results_of(run, story_result)
    wall_s = time.perf_counter() - started
    if folder:
        verdicts.write_results(folder, run, story_result)
    remarks = remarks_on(run)
    if as_json:
        terminal.say_json(results | {"remarks": [remark._asdict() for remark in remarks], "wall_time_s": wall_s})
    else:
        say_results(run, wall_s)
        for remark in remarks:
            terminal.say(f"{remark.text} Try {terminal.set_options(remark.sets)}" if remark.sets else remark.text)
        if story_result:
            verdicts.say_story(story_result)
            if not story_result.trials.measures_own_steps:
                terminal.say("The claims are measured on the steps under `story`, and not on those shown above.")
        elif story:
            replay = terminal.shell_line("mark1", "replay", scenario)
            terminal.say(f"This was one run. To check it against the record: {replay}")
    if folder:
        verdicts.write_report(folder, run, story_result, remarks, verdicts.command_line(["run", scenario], given))
    if not as_json:
        terminal.say(f"{_outcome(run, results)} Wrote {out}" if out else _outcome(run, results))
    for remark_on_option in remarks_on_options(run.plan):
        terminal.note(remark_on_option)
    if story_result:
        verdicts.warn_of_unreached(story_result)
    if run.has_files and not out:
        terminal.note("The `save` and `probe` steps wrote nothing, because there is no --out folder.")
    raise typer.Exit(0 if results["passed"] else 1)


def _command_for_seeds(scenario: str, plan: "Plan", seeds: str, given: dict[str, Any]) -> str:
    """The command that runs the same machine on several seeds. `given` has the user's other options."""
    is_count = re.fullmatch(r"[1-9][0-9]*", seeds)
    count = seeds if is_count else _EXAMPLE_SEEDS
    sets = given["--set"] or []
    story = plan.scenario.story
    if not story:
        name = "sweep"  # which always begins at seed 1
        changes = {"--seed": None, "--out": given["--out"] or f"{plan.name}-sweep"}
    elif story.date:
        name = "replay"  # which has no --config
        machine = [f"machine={given['--config']}"] if given["--config"] else []
        changes = {"--config": None, "--set": [*machine, *sets]}
    else:
        return verdicts.command_line(["run", scenario], given | {"--set": [*sets, f"story.seeds={count}"]})
    return verdicts.command_line([name, scenario], {"--seeds": count} | given | changes)


def _outcome(run: "Run", results: dict[str, Any]) -> str:
    if not run.expectations_met:
        return "FAILED: an expectation was not met."
    if not results["passed"]:
        return "FAILED: not all of the lesson's claims hold."
    return "Passed." if results["checked"] else "Done. The scenario has no expectations to check."


def _finish(run: "Run", trials: "Trials | None", unreached: "Unreached", out: Path | None) -> "StoryResult | None":
    """Run with a progress bar. Ctrl-C or an error can come in mid-presentation, so a recent checkpoint is kept."""
    from mark1.experiments.steps import Train

    checkpoint = None
    steps = run.plan.scenario.steps
    started = checkpoint_at = time.perf_counter()

    def watch(training: "Training") -> None:
        nonlocal checkpoint, checkpoint_at
        step = steps[len(run.results)]
        assert isinstance(step.action, Train)
        show(f"Training on {step.stimuli}", training.tally.presentations, training.total)
        if time.perf_counter() - checkpoint_at > _CHECKPOINT_EVERY_S:
            snapshot = run.copy()
            snapshot.record(step, step.action.result_of(training, snapshot))
            checkpoint = snapshot
            checkpoint_at = time.perf_counter()

    try:
        with terminal.progress_bar() as show:
            for done, step in enumerate(steps, 1):
                run.finish(watch, done)
                if step.kind in ("train", "test", "save") or done == len(steps):
                    checkpoint = run.copy()
                    checkpoint_at = time.perf_counter()
        return verdicts.run_story(trials, unreached) if trials else None
    except BaseException as cause:
        if isinstance(cause, KeyboardInterrupt):
            terminal.note("Interrupted.")
        if checkpoint and out:
            verdicts.keep_aside(out, checkpoint)
        elif checkpoint:
            with redirect_stdout(sys.stderr):
                say_results(checkpoint, checkpoint_at - started)
        raise
