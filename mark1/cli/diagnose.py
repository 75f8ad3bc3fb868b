"""`mark1 diagnose`."""

from typing import TYPE_CHECKING

from mark1.cli import options, terminal
from mark1.wording import percent

if TYPE_CHECKING:
    from mark1.diagnosis.search import Scores


def command(
    scenario: options.Scenario,
    config: options.Config = None,
    seed: options.Seed = None,
    sets: options.Sets = None,
    as_json: options.Json = False,
) -> None:
    """Say why a scenario does not learn, and what to change."""
    from mark1.diagnosis import diagnose

    plan = options.plan_from(scenario, config, seed, sets)
    with terminal.progress_bar() as show:
        learns, scores, findings, cured, test_is_lesson = diagnose(plan, show)
    if as_json:
        listed = [finding._asdict() | {"after": finding.after._asdict()} for finding in findings]
        terminal.say_json(
            {"learns": learns, **scores._asdict(), "findings": listed, "cured": cured, "test_is_lesson": test_is_lesson}
        )
        return
    sound = " Nothing wrong was found" + " with how it learns the lesson" * test_is_lesson + "."
    terminal.say(f"{plan.title}: {_told(scores)}.{sound * (learns and not findings)}")
    if test_is_lesson:
        terminal.say("The test is only the lesson again, so it says nothing of new pictures.")
    for number, finding in enumerate(findings):
        terminal.say()
        terminal.say(f"{number + 1}. {finding.cause[0].upper()}{finding.cause[1:]}")
        terminal.say(f"   {finding.evidence}")
        if finding.sets:
            terminal.say(f"   Try {terminal.set_options(finding.sets)}")
            terminal.say(f"   With that{' as well' * bool(number)}: {_told(finding.after)}.")
        else:
            terminal.say("   No setting that was tried helps.")
    if not cured:
        terminal.say()
        terminal.say(f"It {'still ' * bool(findings)}falls short, and no {'other ' * bool(findings)}cause was found.")


def _told(scores: "Scores") -> str:
    return f"{percent(scores.lesson)} right on the lesson" + (
        "" if scores.exam is None else f", {percent(scores.exam)} in the test"
    )
