"""`mark1 replay`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from mark1.cli import options, terminal, verdicts
from mark1.errors import InputError, quoted
from mark1.files.out_folder import OutFolder


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME...", help="Bundled replays (see `mark1 list`) or YAML files.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Every bundled replay, by date.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Play it on the console first, with its captions.")] = False,
    data: Annotated[
        Path | None, typer.Option("--data", metavar="DIR", help="A folder of outside data, such as MNIST's IDX files.")
    ] = None,
    long: Annotated[bool, typer.Option("--long", help="Also run the parts that are marked as long.")] = False,
    seed: options.Seed = None,
    seeds: Annotated[int | None, typer.Option("--seeds", metavar="N", help="Use this many seeds throughout.")] = None,
    sets: options.Sets = None,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Rerun historical experiments, and check them against the record. Exits 0 whatever the verdicts."""
    from mark1.experiments.catalogue import catalogue

    if not (names or every):
        raise InputError(f"name a replay, or give --all; there are {', '.join(e.name for e in catalogue('replay'))}")
    if data and not data.is_dir():
        raise InputError("--data needs a folder, and there is none here", data)

    from mark1.experiments.runner import Run
    from mark1.replays.trials import Trials

    asked_for = ["--all", *(names or [])] if every else names or []
    names = list(dict.fromkeys([entry.name for entry in catalogue("replay") if every] + (names or [])))
    queue = {name: Trials(options.plan_from(name, None, seed, sets), data, long, seeds).check() for name in names}
    runs = {name: Run(trials.plan) for name, trials in queue.items() if out}
    for run in runs.values():
        run.check()
    several = len(queue) > 1
    results = []
    if out:
        _refuse_duplicate_names([trials.plan.name for trials in queue.values()])
        index = OutFolder(out, "replay", ["index.html"] if several else [])
        folders = {
            name: verdicts.out_folder(out / run.plan.name if several else out, run.plan) for name, run in runs.items()
        }
    if watch:
        from mark1 import console

        message = console.watch([trials.plan for trials in queue.values()])
        if message:
            terminal.note(message)

    given = {"--data": data, "--long": long, "--seed": seed, "--seeds": seeds, "--set": sets, "--out": out}
    for name, trials in queue.items():
        try:
            result = verdicts.run_story(trials, verdicts.unreached_by_options(trials, name, None, seed, sets))
            results.append(result)
        except KeyboardInterrupt:
            if as_json:
                terminal.say_json([each.as_json() for each in results])
            raise
        if not as_json:
            ran_on = f"ran on {result.story.ran_on}" if result.story.ran_on else ""
            about = "; ".join(filter(None, (result.story.when, result.story.place, ran_on)))
            terminal.say(f"{result.plan.title} ({about})" if about else result.plan.title)
            verdicts.say_story(result)
            terminal.say()
        verdicts.warn_of_unreached(result)
        if out:
            repeat = verdicts.command_line(["replay", name], given | {"--out": folders[name].path})
            run = runs.pop(name).finish()
            verdicts.write_results(folders[name], run, result)
            verdicts.write_report(folders[name], run, result, [], repeat)
    if out and several:
        from mark1.reports.page import render

        entries = [(result.plan.name, result) for result in sorted(results, key=lambda result: result.story.date)]
        repeat = verdicts.command_line(["replay", *asked_for], given)
        index.write({"index.html": render("index.html", title="Replays", entries=entries, command=repeat)})
    if as_json:
        terminal.say_json([result.as_json() for result in results])
    else:
        tally = sum((result.tally for result in results), Counter[str]())
        wrote = f" Wrote {out / ('index.html' if several else 'report.html')}" if out else ""
        terminal.say(f"Claims: {', '.join(f'{verdict} {count}' for verdict, count in tally.items())}.{wrote}")


def _refuse_duplicate_names(names: list[str]) -> None:
    name, count = Counter(map(str.lower, names)).most_common(1)[0]
    if count > 1:
        raise InputError(f"two replays are called {quoted(name)}, and their reports would share a folder")
