"""`mark1 sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import options, terminal
from mark1.errors import InputError

MAX_JOBS = 1024
_MAX_LINES = 40


def command(
    scenario: options.Scenario,
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", parser=options.folder, help="Keep the runs and report here.")
    ],
    vary: Annotated[
        list[str] | None,
        typer.Option(
            "--vary", metavar="KEY=A,B,C", help="Values for a setting or a path into the scenario. Repeatable."
        ),
    ] = None,
    seeds: Annotated[int, typer.Option("--seeds", metavar="N", help="Run every combination on seeds 1 to N.")] = 10,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", metavar="N", min=1, max=MAX_JOBS, help="Local processes; by default, one for each core."
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Use this Dask scheduler's workers instead.")
    ] = None,
    config: options.Config = None,
    sets: options.Sets = None,
    as_json: options.Json = False,
) -> None:
    """Run a grid of settings over many seeds. After an interruption, the same command resumes.

    Give more values or seeds with the same --out, and only the new runs are made.

    Hold one of the four seeds fixed with --set seeds.wiring=1, or likewise tolerances, stimuli or noise.
    """
    from mark1.settings.layers import parse_assignment
    from mark1.sweeps import Journal, Sweep, parse_axes, run_sweep
    from mark1.sweeps.report import write_sweep
    from mark1.sweeps.summary import (
        accuracy_table,
        failures,
        keys_without_effect,
        meanings_of_zero,
        rounded_rates,
        unanswered,
        unwritten,
    )

    if jobs is not None and scheduler:
        raise InputError("give either --jobs or --scheduler")
    overrides = dict(map(parse_assignment, sets or []))
    sweep = Sweep(options.plan_from(scenario, config), parse_axes(vary or []), seeds, overrides)
    journal = Journal(out, sweep)
    if journal.finished:
        terminal.note(f"Resuming: {len(journal.finished):,} of {len(sweep):,} runs are done already.")
    try:
        with terminal.progress_bar() as show:
            rows = run_sweep(sweep, journal, jobs, scheduler, lambda done: show("Sweeping", done, len(sweep)))
        write_sweep(sweep, journal, rows)
    except KeyboardInterrupt:
        terminal.note(
            f"Interrupted. {len(journal.finished):,} of {len(sweep):,} runs are kept; the same command resumes."
        )
        raise
    failed = failures(rows)
    if as_json:
        terminal.say_json(rows)
    else:
        heading, *lines = accuracy_table(rows)
        terminal.say(f"{sweep.plan.title}: mean accuracy, with its 95% interval")
        terminal.say_table(lines[:_MAX_LINES], list(map(str, heading)))
        for sentence in meanings_of_zero(sweep) + unanswered(rows) + unwritten(rows) + rounded_rates(rows):
            terminal.say(sentence)
        more = f"... and {len(lines) - _MAX_LINES:,} more settings. " if len(lines) > _MAX_LINES else ""
        terminal.say(f"{more}Wrote {len(rows):,} runs to {out / 'results.csv'}, and {out / 'report.html'}")
    for sentence in *keys_without_effect(rows), *failed[:_MAX_LINES]:
        terminal.note(sentence)
    raise typer.Exit(1 if failed else 0)
