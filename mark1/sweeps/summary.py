"""A sweep's means, each with its count and its 95% interval."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mark1.settings.model import meaning_of
from mark1.sweeps.grid import Row, Sweep
from mark1.wording import percent

MEASURES = "undecided", "pulses", "dials_at_stops", "machine_time_s"


class Mean(NamedTuple):
    runs: int
    mean: float | None = None
    low: float | None = None  # one run gives no interval
    high: float | None = None


def mean_of(values: Sequence[float | None], minimum: float = -np.inf, maximum: float = np.inf) -> Mean:
    """The interval is Student's, cut to the values that are possible."""
    from scipy.special import stdtrit

    found = np.array([value for value in values if value is not None], float)
    if len(found) < 2:
        return Mean(len(found), *found.tolist())
    mean = float(found.mean())
    half_width = float(stdtrit(len(found) - 1, 0.975) * found.std(ddof=1) / len(found) ** 0.5)
    return Mean(len(found), mean, max(minimum, mean - half_width), min(maximum, mean + half_width))


def means_of(sweep: Sweep, rows: Sequence[Row], column: str) -> list[Mean]:
    """A mean over the seeds for each point."""
    maximum = 1 if column in ("accuracy", "undecided", *sweep.tests) else np.inf
    return [
        mean_of([row[column] for row in rows[start : start + sweep.seeds]], 0, maximum)
        for start in range(0, len(rows), sweep.seeds)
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


def accuracy_table(sweep: Sweep, rows: Sequence[Row]) -> list[list[object]]:
    """A heading, and then a line for each point."""
    columns = [means_of(sweep, rows, column) for column in sweep.tests]
    heading: list[object] = [*sweep.axes, "runs", *(column.removeprefix("accuracy.") for column in sweep.tests)]
    return [heading] + [
        [*point.values.values(), max(mean.runs for mean in means), *map(_format_share, means)]
        for point, *means in zip(sweep.points, *columns, strict=True)
    ]


def failures(sweep: Sweep, rows: Sequence[Row]) -> list[str]:
    """A sentence for each different cause."""
    causes: dict[str, list[Row]] = {}
    for row in rows:
        if row["error"]:
            causes.setdefault(row["error"], []).append(row)
    sentences = []
    for cause, (first, *others) in causes.items():
        place = ", ".join(f"{key}={first[key]}" for key in (*sweep.axes, "seed"))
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
