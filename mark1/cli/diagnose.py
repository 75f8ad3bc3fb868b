"""`mark1 diagnose`."""

from typing import TYPE_CHECKING

from mark1.cli import options, terminal
from mark1.wording import percent

if TYPE_CHECKING:
    from mark1.diagnosis.checklist import Scores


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
        learns, scores, findings, cured, test_is_lesson, noun = diagnose(plan, show)
    if as_json:
        listed = [finding._asdict() | {"after": finding.after._asdict()} for finding in findings]
        terminal.say_json(
            {"learns": learns, **scores._asdict(), "findings": listed, "cured": cured, "test_is_lesson": test_is_lesson}
        )
        return
    headline = f"{plan.title}: {_in_words(scores)}."
    if learns and not findings:
        scope = " with how it learns the lesson" if test_is_lesson else ""
        headline += f" Nothing wrong was found{scope}."
    terminal.say(headline)
    if test_is_lesson:
        terminal.say(f"Every {noun} of the test is in the lesson too, so it says nothing of new {noun}s.")
    is_first_remedy = True
    for number, finding in enumerate(findings, 1):
        terminal.say()
        terminal.say(f"{number}. {finding.cause[0].upper()}{finding.cause[1:]}")
        terminal.say(f"   {finding.evidence}")
        if finding.sets:
            terminal.say(f"   Try {terminal.set_options(finding.sets)}")
            lead = "With that" if is_first_remedy else "With that as well"
            is_first_remedy = False
            terminal.say(f"   {lead}: {_in_words(finding.after)}.")
            if finding.needs_later:
                terminal.say("   It helps only together with what follows.")
        elif finding.tried:
            terminal.say("   No setting that was tried helps clearly.")
    if not cured:
        terminal.say()
        if findings:
            terminal.say("It still falls short, and no other cause was found.")
        else:
            terminal.say("It falls short, and no cause was found.")


def _in_words(scores: "Scores") -> str:
    lesson = f"{percent(scores.lesson)} right on the lesson"
    return lesson if scores.exam is None else f"{lesson}, {percent(scores.exam)} in the test"
