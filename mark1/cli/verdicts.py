"""What `run` and `replay` share: printing a story's verdicts, and writing a report."""

import shutil
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mark1.cli import terminal
from mark1.errors import InputError
from mark1.files.out_folder import OutFolder

if TYPE_CHECKING:
    from mark1.diagnosis.remarks import Remark
    from mark1.experiments.runner import Run
    from mark1.experiments.scenario import Plan
    from mark1.replays.claims import StoryResult
    from mark1.replays.trials import Trials
    from mark1.replays.unreached_claims import Unreached

_MARGIN = 14  # columns, for a verdict


def unreached_by_options(
    trials: "Trials", scenario: str, config: str | None, seed: int | None, sets: list[str] | None
) -> "Unreached":
    from mark1.replays.unreached_claims import unreached_claims
    from mark1.settings.layers import parse_assignment

    return unreached_claims(trials, scenario, config, seed, dict(map(parse_assignment, sets or [])))


def run_story(trials: "Trials", unreached: "Unreached | None" = None) -> "StoryResult":
    from mark1.replays.claims import StoryResult

    with terminal.progress_bar() as show:
        return StoryResult(trials.run(show), unreached)


def warn_of_unreached(story_result: "StoryResult") -> None:
    from mark1.replays.unreached_claims import warning_about

    for line in warning_about(story_result.unreached, story_result.trials):
        terminal.note(line)


def say_story(story_result: "StoryResult") -> None:
    for paragraph in story_result.plan.scenario.description.splitlines():
        _say_wrapped("", paragraph, margin=2)
    for findings in story_result.findings:
        first = findings[0]
        terminal.say()
        _say_wrapped(story_result.verdict_of(findings), first.claim)
        if first.found:
            axis = "" if first.at is None else f", by {first.axis}"
            _say_wrapped("", f"({first.measure}{axis})")
        verdicts_differ = len({each.verdict for each in findings}) > 1
        for each in findings:
            if each.found or each.wanted:
                place = "" if each.at is None else f"at {each.at:,g}: "
                wanted = f"{'expected' if each.published is None else 'published'} {each.wanted}"
                measured = f"; measured {each.found}" if each.found else ""
                verdict = f": {story_result.word(each)}" if verdicts_differ else ""
                _say_wrapped("", f"{place}{wanted}{measured}{verdict}")
        for reason in dict.fromkeys(each.reason for each in findings if each.reason):
            _say_wrapped("", f"Why: {reason}")
        if story_result.story.date:
            _say_wrapped("", f"[{first.source}; {first.status}]")
    notes = {
        "assumed": story_result.story.assumed,
        "hindsight": story_result.story.hindsight,
        "question": [story_result.story.question],
    }
    terminal.say()
    for heading, items in notes.items():
        for item in filter(None, items):
            _say_wrapped(heading, item)


def _say_wrapped(heading: str, text: str, margin: int = _MARGIN) -> None:
    width = min(max(shutil.get_terminal_size((120, 0)).columns, 60), 120)
    for line in textwrap.wrap(text, width - margin):
        terminal.say(f"  {heading}".ljust(margin) + line)
        heading = ""


def command_line(words: Sequence[str], options: Mapping[str, object]) -> str:
    """A command as a shell takes it. An option is a flag, a value or a list of values, and is left out if not given."""
    line = ["mark1", *words]
    for option, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                line.append(option)
            elif value is not None and value is not False:
                line += [option, str(value)]
    return terminal.shell_line(*line)


def out_folder(out: Path, plan: "Plan") -> OutFolder:
    """Says so if another scenario's results will be replaced, while there is still time for Ctrl-C."""
    from mark1.reports.result_files import names_of_files, other_scenario_in

    folder = OutFolder(out, "run", names_of_files(plan), plan.inputs())  # it refuses results that were edited
    other = other_scenario_in(out, plan)
    if other:
        terminal.note(f"This run replaces the machine and results that the scenario {other} left in {out}")
    return folder


def write_results(out: OutFolder, run: "Run", story_result: "StoryResult | None") -> None:
    """Write every file but the report. If the folder will not take them, they are kept beside it."""
    from mark1.reports.result_files import files_of

    try:
        out.start_afresh(files_of(run, story_result))
    except (InputError, KeyboardInterrupt):
        keep_aside(out.path, run, story_result)
        raise


def keep_aside(out: Path, run: "Run", story_result: "StoryResult | None" = None) -> None:
    """Keep the finished part of a run that cannot be completed, and leave earlier results alone."""
    from mark1.reports.result_files import files_of

    folder = out / "interrupted"
    try:
        out_folder(folder, run.plan).start_afresh(files_of(run, story_result))
    except InputError as error:
        terminal.note(f"What was finished could not be kept: {error}")
    else:
        terminal.note(f"What was finished is in {folder}")


def write_report(
    out: OutFolder, run: "Run", story_result: "StoryResult | None", remarks: "Sequence[Remark]", command: str
) -> None:
    from mark1.console import picture
    from mark1.reports.run_report import run_page

    try:
        out.write({"report.html": run_page(run, story_result, remarks, picture(run), command)})
    except BaseException:
        terminal.note(f"There is no report, but the machine and the results are in {out.path}")
        raise
