"""A run, told in words."""

from typing import Any

from mark1.cli import terminal
from mark1.wording import in_words

_MAX_NAMED = 6


def duration(seconds: float) -> str:
    for unit, length in ("days", 86400), ("hours", 3600), ("minutes", 60):
        if seconds >= 2 * length:
            return f"{seconds / length:,.1f} {unit}"
    return f"{seconds:.3g} s"


def say_results(results: dict[str, Any], wall_s: float) -> None:
    classes = results["classes"]
    named = ", ".join(classes[:_MAX_NAMED]) + ", ..." * (len(classes) > _MAX_NAMED)
    terminal.say(f"{results['title']} (seed {results['seed']}; {len(classes):,} classes: {named})")
    if results["reading"]:
        terminal.say(f"Input: {results['reading']}.")
    terminal.say_table((f"  {step['kind']}", in_words(step)) for step in results["steps"])
    times = f"Machine time {duration(results['machine_time_s'])}, wall time {duration(wall_s)}."
    terminal.say(f"{times} Fingerprint {results['fingerprint']}.")
