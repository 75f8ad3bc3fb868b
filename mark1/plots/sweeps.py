"""A sweep's rows: means over the seeds as lines or as a heat map, or the seeds themselves as a histogram."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from numbers import Real
from typing import Any

import numpy as np

from mark1.errors import InputError, nearest, quoted
from mark1.experiments.sweep_statistics import Mean, Rows, is_share, keys_of, means_by, tests_of, values_of, varied_keys
from mark1.plots.drawing import COLOURS, Axes, Curve, draw_curves, given_or_new, legend, scale, text
from mark1.plots.titles import measure_title, setting_title
from mark1.wording import counted, percent

MAX_LINES = 35
_MAX_LABELLED = 12  # values along a side of a heat map that still has a number in each square
_LETTERS_PER_INCH = 11  # of an axis title
_HATCHES = "", "///", "...", "xxx", "\\\\\\"


def sweep(rows: Any, x: str | None = None, y: str | Sequence[str] | None = None, *, ax: Axes | None = None) -> Axes:
    """The mean over the seeds, with its 95% interval as a band. With nothing varied, a histogram of the seeds.

    `rows` is what `mark1.sweep` returned, some of those rows, or a DataFrame of them. `x` is a varied key, by default
    the first, and each value of the other keys gets its own line. `y` is one or more columns, by default every test.
    """
    rows = _as_rows(rows)
    columns = _columns(rows, y)
    keys = varied_keys(rows)
    if x is None and not keys:
        return _histogram(rows, columns, given_or_new(ax))
    x = _checked_key(rows, x or keys[0], "x")
    others = [key for key in keys if key != x]
    values, places, is_log = _places(values_of(rows, x))
    has_order = all(isinstance(value, Real) for value in values)
    curves = []
    seeds: set[int] = set()
    for column in columns:
        means = means_by(rows, [x, *others], column)
        seeds |= {mean.runs for mean in means.values() if mean.runs}
        for held in dict.fromkeys(combination[1:] for combination in means):
            line = [means.get((value, *held), Mean(0)) for value in values]
            names = [_line_name(column)] if len(columns) > 1 else []
            names += [f"{setting_title(key)}: {value}" for key, value in zip(others, held, strict=True)]
            _, middle, low, high = np.array(line, float).T
            curves.append(Curve(", ".join(names), places, middle, low, high, joined=has_order))
    if len(curves) > MAX_LINES:
        raise InputError(f"{len(curves):,} lines cannot be told apart; give fewer rows, or use `sweep_map`")
    ax = given_or_new(ax)
    draw_curves(ax, curves, band=_band_in_words(seeds, "Band" if has_order else "Bars"))
    if not has_order and sum(map(len, places)) > _LETTERS_PER_INCH * ax.bbox.width / ax.figure.dpi:
        ax.set_xticks(places, places, rotation=25, ha="right")
    scale(ax.xaxis, setting_title(x), log=is_log)
    scale(ax.yaxis, _title(columns), share=all(map(is_share, columns)))
    return ax


def sweep_map(
    rows: Any, x: str | None = None, y: str | None = None, column: str = "accuracy", *, ax: Axes | None = None
) -> Axes:
    """A heat map of a column's mean over the seeds, for two varied keys: by default the first up, the second across."""
    rows = _as_rows(rows)
    _columns(rows, column)
    free = [key for key in varied_keys(rows) if key not in (x, y)]
    if len(free) != [x, y].count(None):
        raise InputError("a heat map needs rows in which just two keys vary")
    y = _checked_key(rows, y or free.pop(0), "y")
    x = _checked_key(rows, x or free.pop(0), "x")
    means = means_by(rows, [y, x], column)
    grid = np.array(
        [[means.get((up, across), Mean(0)).mean for across in values_of(rows, x)] for up in values_of(rows, y)], float
    )
    ax = given_or_new(ax)
    mesh = ax.pcolormesh(grid, cmap="viridis")
    if is_share(column) and np.ptp(grid) == 0:  # matplotlib would stretch the scale past 100%
        mesh.set_clim(0, 1)
    bar = ax.figure.colorbar(mesh, ax=ax)
    scale(bar.ax.yaxis, measure_title(column), share=is_share(column))
    ax.grid(False)
    ax.set_title(_mean_in_words({mean.runs for mean in means.values() if mean.runs}), loc="left", fontsize="small")
    for axis, key in (ax.yaxis, y), (ax.xaxis, x):
        values = values_of(rows, key)
        places = range(0, len(values), ceil(len(values) / _MAX_LABELLED))
        axis.set_ticks([place + 0.5 for place in places], [text(values[place]) for place in places])
        scale(axis, setting_title(key))
    letters = max(1, int(_LETTERS_PER_INCH * ax.bbox.height / ax.figure.dpi))
    for axis in ax.yaxis, bar.ax.yaxis:  # a map of few rows is shorter than a long title
        axis.set_label_text(textwrap.fill(axis.get_label_text(), letters, break_long_words=False))
    if max(grid.shape) <= _MAX_LABELLED:
        for (row, place), mean in np.ndenumerate(grid):
            colour = "white" if np.asarray(mesh.norm(mean)) < 0.55 else "black"
            ax.text(place + 0.5, row + 0.5, _square(mean, column), ha="center", va="center", color=colour)
    return ax


def _as_rows(given: Any) -> Rows:
    rows = given.to_dict("records") if hasattr(given, "to_dict") else given
    rows = list(rows) if isinstance(rows, Iterable) else []
    if not (rows and all(isinstance(row, Mapping) and "seed" in row for row in rows)):
        raise InputError("give one or more rows of a sweep, with their `seed` column")
    return rows


def _checked_key(rows: Rows, key: str, argument: str) -> str:
    if key not in keys_of(rows):
        raise InputError(f"{quoted(key)} was not varied{nearest(key, keys_of(rows))}", key=argument)
    return key


def _columns(rows: Rows, given: str | Sequence[str] | None) -> list[str]:
    if not given:
        given = tests_of(rows) or "accuracy"
    columns = [given] if isinstance(given, str) else list(given)
    for column in columns:
        if column not in rows[0]:
            raise InputError(f"there is no column {quoted(column)}{nearest(column, rows[0])}")
        if not all(isinstance(row[column], Real | None) for row in rows):
            raise InputError(f"the column {quoted(column)} does not hold numbers")
    return columns


def _line_name(column: str) -> str:
    return column.removeprefix("accuracy.") if column.startswith("accuracy.") else measure_title(column)


def _title(columns: Sequence[str]) -> str:
    return ", ".join(dict.fromkeys(map(measure_title, columns)))


def _mean_in_words(seeds: set[int]) -> str:
    if len(seeds) > 1:
        return f"Mean of {min(seeds):,} to {max(seeds):,} seeds."
    return f"Mean of {counted(max(seeds, default=0), 'seed')}."


def _band_in_words(seeds: set[int], shown_as: str) -> str:
    if max(seeds, default=0) < 2:
        return "One seed, so there is no interval."
    return f"{_mean_in_words(seeds)} {shown_as}: 95% confidence interval (Student’s t)."


def _square(mean: float, column: str) -> str:
    if np.isnan(mean):
        return "failed"
    return percent(mean) if is_share(column) else f"{mean:,.4g}"


def _places(values: list[Any]) -> tuple[list[Any], list[Any], bool]:
    """The values in the order of the axis, their places on it, and whether it is logarithmic.

    Text, and numbers that would be crowded, are evenly spaced.
    """
    if all(isinstance(value, Real) and not isinstance(value, bool) for value in values):
        values = sorted(values)
        first = values[0]
        last = values[-1]
        is_log = first > 0 and last >= 16 * first and len(values) > 2 and values[len(values) // 2] < last / 3
        is_crowded = 1 < len(values) <= _MAX_LABELLED and np.diff(values).min() < (last - first) / 25
        if is_log or not is_crowded:
            return values, values, is_log
    names = [text(value) for value in values]
    if len(set(names)) < len(names):  # long names can be cut to the same text, which would be taken for one place
        names = [f"{number}. {name}" for number, name in enumerate(names, 1)]
    return values, names, False


def _histogram(rows: Rows, columns: Sequence[str], ax: Axes) -> Axes:
    found = [np.array([row[column] for row in rows], float) for column in columns]
    found = [values[~np.isnan(values)] for values in found]
    colours = [COLOURS[turn % len(COLOURS)] for turn in range(len(found))]
    bins = min(20, 1 + len(np.unique(np.concatenate(found))) // 2)
    bars: Any = ax.hist(found, bins, color=colours, edgecolor="white")[2]
    entries = []
    for turn, (column, group) in enumerate(zip(columns, bars if len(found) > 1 else [bars], strict=True)):
        for bar in group:
            bar.set_hatch(_HATCHES[turn % len(_HATCHES)])
        entries.append((group[0], text(_line_name(column))))
    scale(ax.xaxis, _title(columns), share=all(map(is_share, columns)))
    scale(ax.yaxis, "Seeds")
    ax.locator_params("y", integer=True)
    legend(ax, entries)
    return ax
