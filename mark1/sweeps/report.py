"""The files of a finished sweep: its tables, its figures and its page."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from mark1.files.tables import write_csv
from mark1.reports import plots
from mark1.reports.page import render
from mark1.sweeps.grid import Row, Sweep
from mark1.sweeps.summary import MEASURES, Mean, accuracy_table, failures, meanings_of_zero, means_of
from mark1.wording import percent

MAX_FIGURES = 12
_MAX_LINES = 400  # of the page's table; summary.csv has them all
_MAX_LABELLED = 12  # values along a side of a heat map that still has a number in each square


class Figure(NamedTuple):
    caption: str
    svg: Markup


def report_files(sweep: Sweep, rows: Sequence[Row]) -> dict[str, str]:
    means = {column: means_of(sweep, rows, column) for column in (*sweep.tests, *MEASURES)}
    figures = islice(_figures(sweep, rows, means), MAX_FIGURES)
    named = {_file_name(number): figure for number, figure in enumerate(figures, 1)}
    summary = (
        {**point.values, "measure": column, **each[place]._asdict()}
        for place, point in enumerate(sweep.points)
        for column, each in means.items()
    )
    heading, *lines = accuracy_table(sweep, rows)
    page = render(
        "sweep.html",
        title=sweep.plan.title,
        sweep=sweep,
        figures=named,
        heading=heading,
        lines=list(zip(lines, *(means[column] for column in MEASURES), strict=True))[:_MAX_LINES],
        zeros=meanings_of_zero(sweep),
        failures=failures(sweep, rows),
    )
    return {name: figure.svg for name, figure in named.items()} | {
        "summary.csv": write_csv(summary),
        "report.html": page,
    }


def _file_name(number: int) -> str:
    return "accuracy.svg" if number == 1 else f"accuracy-{number}.svg"


def _figures(sweep: Sweep, rows: Sequence[Row], means: dict[str, list[Mean]]) -> Iterator[Figure]:
    axes = {key: values for key, values in sweep.axes.items() if len(values) > 1}
    names = {column: column.removeprefix("accuracy.") for column in sweep.tests}
    if not axes:
        yield Figure(
            "How the seeds fared.", _histogram({name: [row[key] for row in rows] for key, name in names.items()})
        )
    elif len(axes) == 1:
        caption = "The mean over the seeds, with its 95% interval shaded."
        yield Figure(caption, _curves(*axes.popitem(), {name: means[column] for column, name in names.items()}))
    else:
        down, across, *others = axes
        for column in reversed(sweep.tests):
            grid = _numbers(means[column], "mean").reshape(len(axes[down]), len(axes[across]), -1)
            for layer, values in enumerate(product(*(axes[key] for key in others))):
                held = "".join(f", with {key} = {value}" for key, value in zip(others, values, strict=True))
                picture = _heat_map(grid[:, :, layer], (down, axes[down]), (across, axes[across]))
                yield Figure(f"Mean accuracy on {names[column]}{held}.", picture)


def _numbers(means: Sequence[Mean], name: str) -> np.ndarray:
    return np.array([getattr(mean, name) for mean in means], float)


def _curves(key: str, values: Sequence[Any], means: dict[str, list[Mean]]) -> Markup:
    """A line for each test. Numbers get a linear or a logarithmic axis; text and crowded numbers are evenly spaced."""
    numeric = not any(isinstance(value, str) for value in values)
    order = np.argsort(values) if numeric else np.arange(len(values))
    x = [values[place] for place in order]
    log = numeric and x[0] > 0 and x[-1] >= 16 * x[0] and len(x) > 2 and x[len(x) // 2] < x[-1] / 3
    crowded = numeric and not log and len(x) <= 12 and np.diff(x).min() < (x[-1] - x[0]) / 25
    if not numeric or crowded:
        x = _distinct([plots.text(value) for value in x])
    lines = []
    for name, each in means.items():
        mean, low, high = (_numbers(each, part)[order] for part in ("mean", "low", "high"))
        lines.append(plots.Curve(name, x, mean, low, high))
    return plots.line_plot(lines, key, "accuracy", share=True, log_x=log)


def _distinct(labels: list[str]) -> list[str]:
    """Long names can be cut to the same text, which a plot would take for one place."""
    return labels if len(set(labels)) == len(labels) else [f"{n + 1}. {label}" for n, label in enumerate(labels)]


def _histogram(accuracies: dict[str, list[float | None]]) -> Markup:
    with plots.canvas() as axes:
        found = [[100 * value for value in values if value is not None] for values in accuracies.values()]
        colours = [plots.COLOURS[turn % len(plots.COLOURS)] for turn in range(len(found))]
        bins = min(20, 1 + len(set().union(*found)) // 2)
        _, _, bars = axes.hist(found, bins, color=colours)
        axes.set(xlabel="accuracy, %", ylabel="runs")
        axes.yaxis.get_major_locator().set_params(integer=True)
        marks = [each[0] for each in (bars if len(found) > 1 else [bars])]
        axes.figure.legend(marks, map(plots.text, accuracies), loc="outside right upper")
        return plots.svg(axes)


def _heat_map(grid: np.ndarray, down: tuple[str, list[Any]], across: tuple[str, list[Any]]) -> Markup:
    with plots.canvas(height=min(7, 1.8 + 0.5 * len(grid))) as axes:
        mesh = axes.pcolormesh(100 * grid, cmap="viridis")
        axes.figure.colorbar(mesh, label="accuracy, %")
        axes.grid(False)
        for axis, (key, values) in (axes.yaxis, down), (axes.xaxis, across):
            places = range(0, len(values), ceil(len(values) / _MAX_LABELLED))
            axis.set_ticks([place + 0.5 for place in places], [plots.text(values[place]) for place in places])
            axis.set_label_text(plots.text(key))
        if max(grid.shape) <= _MAX_LABELLED:
            for (row, column), share in np.ndenumerate(grid):
                words = "failed" if np.isnan(share) else percent(share)
                colour = "white" if mesh.norm(100 * share) < 0.55 else "black"
                axes.text(column + 0.5, row + 0.5, words, ha="center", va="center", color=colour)
        return plots.svg(axes)
