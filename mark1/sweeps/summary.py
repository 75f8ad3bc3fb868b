"""A sweep's means, each with its count and its 95% interval."""

import re
from collections.abc import Sequence

from mark1.experiments.sweep_statistics import Mean, keys_of, means_by, tests_of, varied_keys
from mark1.settings.model import meaning_of
from mark1.sweeps.columns import Row, averaged_columns
from mark1.sweeps.grid import Sweep
from mark1.wording import percent

_MOSTLY = 0.5


def means_of(sweep: Sweep, rows: Sequence[Row], column: str) -> list[Mean]:
    """A mean over the seeds for each point."""
    return list(means_by(rows, list(sweep.axes), column).values())


def summary_rows(rows: Sequence[Row]) -> list[Row]:
    """The rows of summary.csv."""
    keys = keys_of(rows)
    means = {column: means_by(rows, keys, column) for column in averaged_columns(rows)}
    return [
        {**dict(zip(keys, values, strict=True)), "measure": column, **each[values]._asdict()}
        for values in next(iter(means.values()), ())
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


def keys_without_effect(rows: Sequence[Row]) -> list[str]:
    """A sentence for each varied key whose values all gave the same figures and fingerprint, seed for seed."""
    keys = keys_of(rows)
    finished = [row for row in rows if not row["error"]]
    sentences = []
    for key in varied_keys(finished):
        others = [*(other for other in keys if other != key), "seed"]
        groups = {tuple(row[other] for other in others) for row in finished}
        results = {tuple(value for column, value in row.items() if column != key) for row in finished}
        if len(results) == len(groups) < len(finished):
            sentences.append(f"Every value of {key} gave identical runs. This machine or device may not use it.")
    return sentences


def unwritten(rows: Sequence[Row]) -> list[str]:
    """A sentence, if some run's updates were all too small to pulse a cell."""
    count = sum(1 for row in rows if row.get("pulses_written") == 0 and row.get("corrections"))
    return [f"In {count:,} of {len(rows):,} runs, no update was large enough to write a cell."] if count else []


def rounded_rates(rows: Sequence[Row]) -> list[str]:
    """A sentence, if the sweep gave analog cells a learning rate that is not a whole number of pulses."""
    if any(row.get("pulses_written") and row.get("trainer.rate", 0) % 1 for row in rows):
        return ["A cell takes whole pulses, so trainer.rate was rounded to a whole number of at least 1."]
    return []


def unanswered(rows: Sequence[Row]) -> list[str]:
    """A sentence, if some accuracy is low mostly because the machine gave no answer."""
    count = sum(1 for row in rows if (row.get("undecided") or 0) > _MOSTLY)
    if not count:
        return []
    runs = f"In {count:,} of {len(rows):,} runs"
    return [f"{runs}, most pictures got no answer, which counts as wrong. See the column `undecided`."]


def meanings_of_zero(sweep: Sweep) -> list[str]:
    """A sentence for each varied setting at which 0 is not the smallest amount, but switches it off."""
    sentences = []
    for key, values in sweep.axes.items():
        meaning = re.search(r"; 0 (?:for )?([^;]+)$|, 0 (the whole [^;]+)$", meaning_of(sweep.plan.config, key))
        if meaning and 0 in values:
            sentences.append(f"{key}=0 means {meaning[1] or meaning[2]}.")
    return sentences
