"""The files of a finished sweep, and what a notebook shows of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from mark1 import plots
from mark1.experiments.sweep_statistics import tests_of, varied_keys
from mark1.files.csv_text import write_csv
from mark1.plots.sweeps import MAX_LINES
from mark1.reports.figure_rendering import canvas, pdf, svg
from mark1.reports.notebook_views import display, figure
from mark1.reports.page import render
from mark1.sweeps.columns import REPORT_COLUMNS, Row
from mark1.sweeps.grid import Sweep
from mark1.sweeps.journal import Journal
from mark1.sweeps.returned_rows import SweepRows
from mark1.sweeps.summary import accuracy_table, failures, keys_without_effect, meanings_of_zero, means_of, summary_rows
from mark1.wording import counted

MAX_FIGURES = 12
_MAX_LINES = 400  # of the page's table; summary.csv has them all
_MAX_SHOWN_LINES = 20  # of a notebook's table
_MAX_SHOWN_FAILURES = 3
_WIDTH_INCHES = 6.5  # the text of a page of A4 or letter paper


class Figure(NamedTuple):
    caption: str
    draw: Callable[..., object]  # a plot function that lacks only its `ax`
    height: float = 3.6  # inches


def write_sweep(sweep: Sweep, journal: Journal, rows: Sequence[Row]) -> None:
    """The rows are written first, so that they are safe whatever becomes of the figures."""
    results = {"results.csv": write_csv(rows)}
    journal.out.write(results)
    journal.out.start_afresh({**results, **_report_files(sweep, rows)})


def _report_files(sweep: Sweep, rows: Sequence[Row]) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    shown: list[tuple[str, str, Markup]] = []
    for number, each in enumerate(islice(_figures(rows), MAX_FIGURES), 1):
        name = "accuracy" if number == 1 else f"accuracy-{number}"
        with canvas(_WIDTH_INCHES, each.height) as ax:
            each.draw(ax=ax)
            drawing = svg(ax)
            files |= {f"{name}.svg": drawing, f"{name}.pdf": pdf(ax)}
        shown.append((name, each.caption, drawing))
    heading, *lines = accuracy_table(rows)
    measures = (means_of(sweep, rows, column) for column in REPORT_COLUMNS)
    page = render(
        "sweep.html",
        title=sweep.plan.title,
        sweep=sweep,
        figures=shown,
        heading=heading,
        lines=list(zip(lines, *measures, strict=True))[:_MAX_LINES],
        zeros=[*keys_without_effect(rows), *meanings_of_zero(sweep)],
        failures=failures(rows),
    )
    return files | {"summary.csv": write_csv(summary_rows(rows)), "report.html": page}


def sweep_html(rows: SweepRows) -> str:
    title = f"{rows.title}: a sweep of {counted(len(rows), 'run')}"
    if not rows:
        return display(title)
    heading, *lines = accuracy_table(rows)
    sentences = [
        "Mean accuracy, with its 95% interval.",
        *keys_without_effect(rows),
        *failures(rows)[:_MAX_SHOWN_FAILURES],
    ]
    if len(lines) > _MAX_SHOWN_LINES:
        sentences.append(f"These are the first {_MAX_SHOWN_LINES} of {len(lines):,} settings.")
    figures = [figure(each.draw, (_WIDTH_INCHES, each.height)) for each in islice(_figures(rows), 1)]
    return display(title, " ".join(sentences), lines[:_MAX_SHOWN_LINES], figures, heading)


def _figures(rows: Sequence[Row]) -> Iterator[Figure]:
    keys = varied_keys(rows)
    tests = tests_of(rows)
    if len(keys) < 2:
        caption = "The mean over the seeds, with its 95% interval." if keys else "How the seeds fared."
        for start in range(0, len(tests), MAX_LINES):
            yield Figure(caption, partial(plots.sweep, rows, y=tests[start : start + MAX_LINES]))
        return
    others = keys[2:]
    layers: dict[str, list[Row]] = {}
    for row in rows:
        layers.setdefault("".join(f", with {key} = {row[key]}" for key in others), []).append(row)
    height = min(7, 1.8 + 0.5 * len({row[keys[0]] for row in rows}))
    for column in reversed(tests):
        for held, layer in layers.items():
            caption = f"Mean accuracy on {column.removeprefix('accuracy.')}{held}."
            yield Figure(caption, partial(plots.sweep_map, layer, keys[1], keys[0], column), height)
