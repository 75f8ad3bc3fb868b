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

    names = list(dict.fromkeys([entry.name for entry in catalogue("replay") if every] + (names or [])))
    queue = {name: Trials(options.plan_from(name, None, seed, sets), data, long, seeds).check() for name in names}
    runs = {name: Run(trials.plan) for name, trials in queue.items() if out}
    for run in runs.values():
        run.check()
    several, stories = len(queue) > 1, []
    if out:
        _refuse_namesakes([trials.plan.name for trials in queue.values()])
        index = OutFolder(out, "replay", ["index.html"] * several)
        folders = {name: verdicts.out_folder(out / (run.plan.name * several), run.plan) for name, run in runs.items()}
    if watch:
        from mark1 import console

        if last_word := console.watch([trials.plan for trials in queue.values()]):
            terminal.note(last_word)

    given = {"--data": data, "--long": long, "--seed": seed, "--seeds": seeds, "--set": sets, "--out": out}
    for name, trials in queue.items():
        try:
            stories.append(told := verdicts.tell(trials))
        except KeyboardInterrupt:
            if as_json:
                terminal.say_json([each.as_json() for each in stories])
            raise
        if not as_json:
            about = told.story.when, told.story.place, told.story.ran_on and f"ran on {told.story.ran_on}"
            terminal.say(told.plan.title + f" ({'; '.join(filter(None, about))})" * any(about))
            verdicts.say_story(told)
            terminal.say()
        if out:
            repeat = verdicts.command_line(["replay", name], given | {"--out": folders[name].path})
            run = runs.pop(name).finish()
            verdicts.write_results(folders[name], run, told)
            verdicts.write_report(folders[name], run, told, [], repeat)
    if out and several:
        from mark1.reports.page import render

        entries = [(told.plan.name, told) for told in sorted(stories, key=lambda told: told.story.date)]
        repeat = verdicts.command_line(["replay", *(["--all"] if every else names)], given)
        index.write({"index.html": render("index.html", title="Replays", entries=entries, command=repeat)})
    if as_json:
        terminal.say_json([told.as_json() for told in stories])
    else:
        tally = sum((told.tally for told in stories), Counter[str]())
        wrote = f" Wrote {out / ('index.html' if several else 'report.html')}" if out else ""
        terminal.say(f"Claims: {', '.join(f'{verdict} {count}' for verdict, count in tally.items())}.{wrote}")


def _refuse_namesakes(names: list[str]) -> None:
    name, count = Counter(map(str.lower, names)).most_common(1)[0]
    if count > 1:
        raise InputError(f"two replays are called {quoted(name)}, and their reports would share a folder")
