"""A sweep's means, each with its count and its 95% interval."""

import re
from collections.abc import Sequence

from mark1.experiments.means import Mean, keys_of, means_by, tests_of
from mark1.settings.model import meaning_of
from mark1.sweeps.grid import Row, Sweep
from mark1.wording import percent

MEASURES = "undecided", "pulses", "dials_at_stops", "machine_time_s"


def means_of(sweep: Sweep, rows: Sequence[Row], column: str) -> list[Mean]:
    """A mean over the seeds for each point."""
    return list(means_by(rows, list(sweep.axes), column).values())


def summary_rows(rows: Sequence[Row]) -> list[Row]:
    """The rows of summary.csv."""
    keys = keys_of(rows)
    means = {column: means_by(rows, keys, column) for column in (*tests_of(rows), *MEASURES)}
    return [
        {**dict(zip(keys, values, strict=True)), "measure": column, **each[values]._asdict()}
        for values in means[MEASURES[0]]
        for column, each in means.items()
    ]


def _format_share(mean: Mean) -> str:
    """A share, such as `93.1% (92.4 to 93.8)`."""
    if mean.mean is None:
        return "none"
    if mean.low is None or mean.high is None:
        return percent(mean.mean)
    low = percent(mean.low).removesuffix("%")
    high = percent(mean.high).removesuffix("%")
    return f"{percent(mean.mean)} ({low} to {high})"


def accuracy_table(rows: Sequence[Row]) -> list[list[object]]:
    """A heading, and then a line for each point."""
    keys = keys_of(rows)
    tests = {column.removeprefix("accuracy."): means_by(rows, keys, column) for column in tests_of(rows)}
    table: list[list[object]] = [[*keys, "runs", *tests]]
    for values in next(iter(tests.values())):
        means = [test[values] for test in tests.values()]
        table.append([*values, max(mean.runs for mean in means), *map(_format_share, means)])
    return table


def failures(rows: Sequence[Row]) -> list[str]:
    """A sentence for each different cause."""
    causes: dict[str, list[Row]] = {}
    for row in rows:
        if row["error"]:
            causes.setdefault(row["error"], []).append(row)
    sentences = []
    for cause, (first, *others) in causes.items():
        place = ", ".join(f"{key}={first[key]}" for key in (*keys_of(rows), "seed"))
        more = f" and {len(others):,} more" if others else ""
        sentences.append(f"The run with {place}{more} failed: {cause}")
    return sentences


def meanings_of_zero(sweep: Sweep) -> list[str]:
    """A sentence for each varied setting at which 0 is not the smallest amount, but switches it off."""
    sentences = []
    for key, values in sweep.axes.items():
        meaning = re.search(r"; 0 (?:for )?([^;]+)$|, 0 (the whole [^;]+)$", meaning_of(sweep.plan.config, key))
        if meaning and 0 in values:
            sentences.append(f"{key}=0 means {meaning[1] or meaning[2]}.")
    return sentences
