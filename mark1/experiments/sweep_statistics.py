"""Reading a sweep's rows: their varied keys, and means over the seeds with their 95% intervals."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

Rows = Sequence[Mapping[str, Any]]


class Mean(NamedTuple):
    runs: int
    mean: float | None = None
    low: float | None = None  # one run gives no interval
    high: float | None = None


def mean_of(values: Sequence[float | None], minimum: float = -np.inf, maximum: float = np.inf) -> Mean:
    """The interval is Student's, cut to the values that are possible. A missing value is None or NaN."""
    from scipy.special import stdtrit

    found = np.array(values, float)
    found = found[~np.isnan(found)]
    if len(found) < 2:
        return Mean(len(found), *found.tolist())
    mean = float(found.mean())
    half_width = float(stdtrit(len(found) - 1, 0.975) * found.std(ddof=1) / len(found) ** 0.5)
    return Mean(len(found), mean, max(minimum, mean - half_width), min(maximum, mean + half_width))


def keys_of(rows: Rows) -> list[str]:
    """The keys that were given to `vary`. Their columns come before `seed`."""
    return list(takewhile(lambda column: column != "seed", rows[0])) if rows else []


def values_of(rows: Rows, key: str) -> list[Any]:
    return list(dict.fromkeys(row[key] for row in rows))


def varied_keys(rows: Rows) -> list[str]:
    """The keys that have more than one value in these rows."""
    return [key for key in keys_of(rows) if len(values_of(rows, key)) > 1]


def tests_of(rows: Rows) -> list[str]:
    """The column of each test's accuracy."""
    return [column for column in rows[0] if column.startswith("accuracy.")] if rows else []


def is_share(column: str) -> bool:
    """Whether a column of a sweep lies between 0 and 1."""
    return column in ("undecided", "passed") or column.partition(".")[0] == "accuracy"


def means_by(rows: Rows, keys: Sequence[str], column: str) -> dict[tuple[Any, ...], Mean]:
    """The mean of a sweep's column, for each combination of the values of `keys`."""
    groups: dict[tuple[Any, ...], list[Any]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys), []).append(row[column])
    maximum = 1 if is_share(column) else np.inf
    return {values: mean_of(found, 0, maximum) for values, found in groups.items()}
