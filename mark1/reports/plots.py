"""Plots as SVG, in which text stays text: it is never read as mathematics, and the browser sets it."""

import io
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

COLOURS = "#1f5f8b", "#c8551b", "#2e7d4f", "#8a4f9e", "#b08900", "#3c9aa8", "#b23a5f", "#6b6257"
_INK = "#2b2722"
_STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "mark1",  # the same plot is the same bytes
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e8e3d8",
    "axes.edgecolor": "#9a9284",
    "axes.labelcolor": _INK,
    "text.color": _INK,
    "legend.frameon": False,
    "legend.fontsize": 9,
}
_DASHED = {"dashes": (2, 1.2), "linewidth": 3.5, "alpha": 0.45}  # wide enough to show beneath a line that it matches
_MAX_LABEL = 60  # characters
_MAX_MARKS = 16  # a line with more points has no dot at each


class Curve(NamedTuple):
    label: str
    x: Any  # numbers, or names
    y: Any
    low: Any = None  # these two bound a shaded band
    high: Any = None
    dashed: bool = False  # and in the colour of the curve before
    published: Sequence[tuple[float, float]] = ()


class Bar(NamedTuple):
    label: str
    value: float
    seeds: Sequence[float] = ()
    published: float | None = None


def _import_matplotlib() -> None:
    """Import it even if MPLBACKEND names a backend that is not installed. Reports use none."""
    if "matplotlib" in sys.modules:
        return
    backend = os.environ.pop("MPLBACKEND", None)
    try:
        import matplotlib
    finally:
        if backend is not None:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend  # for the user's own plots


@contextmanager
def canvas(width: float = 8.6, height: float = 3.8) -> Iterator[Any]:
    """matplotlib axes in the reports' style, so many inches in size. Call `svg` before leaving."""
    _import_matplotlib()
    from matplotlib import style
    from matplotlib.figure import Figure

    with style.context(["default", _STYLE]), warnings.catch_warnings(), np.errstate(invalid="ignore"):
        warnings.simplefilter("ignore", UserWarning)  # of glyphs that only the browser's fonts have, and the like
        yield Figure((width, height), layout="constrained").add_subplot()


def svg(axes: Any) -> Markup:
    """The figure as an element for a page. It is a whole SVG file too."""
    file = io.StringIO()
    axes.figure.savefig(file, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return Markup(file.getvalue()[file.getvalue().index("<svg") :])


def text(label: object) -> str:
    """A user's words, short enough for a plot and with nothing that XML forbids."""
    shown = "".join(each if each.isprintable() else " " for each in str(label))
    return shown if len(shown) <= _MAX_LABEL else shown[: _MAX_LABEL - 1] + "…"


def line_plot(
    curves: Sequence[Curve], x: str = "", y: str = "", share: bool = False, log_x: bool = False, log_y: bool = False
) -> Markup:
    """Curves over one pair of axes. With `share`, heights are shown as percentages."""
    with canvas(height=max(3.8, 0.22 * len(curves) + 0.6)) as axes:
        key: list[tuple[Any, str]] = []
        turn = -1
        for curve in curves:
            turn += not curve.dashed or turn < 0
            colour = COLOURS[turn % len(COLOURS)]
            style = _DASHED if curve.dashed else {"marker": "." * (len(curve.x) <= _MAX_MARKS)}
            (line,) = axes.plot(curve.x, curve.y, color=colour, **style)
            if not curve.dashed or text(curve.label) not in (label for _, label in key):
                key.append((line, text(curve.label)))
            if curve.low is not None:
                axes.fill_between(curve.x, curve.low, curve.high, color=colour, alpha=0.13, linewidth=0)
            if curve.published:
                _mark_published(axes, curve.published, colour)
        if any(curve.published for curve in curves):
            key.append((_mark_published(axes, [], _INK), "published"))
        if all(isinstance(place, int | float) and place % 1 == 0 for curve in curves for place in curve.x):
            axes.locator_params("x", integer=True)
        _scale(axes.xaxis, x, log=log_x)
        _scale(axes.yaxis, y, share, log_y)
        _explain(axes, key)
        return svg(axes)


def bar_plot(bars: Sequence[Bar], name: str = "", share: bool = False, log: bool = False) -> Markup:
    """A level bar for each number, with a dot for each of its seeds."""
    with canvas(height=0.42 * len(bars) + 0.9) as axes:
        rows, key = np.arange(len(bars)), {}
        axes.barh(rows, [bar.value for bar in bars], 0.62, color=COLOURS[0], alpha=0.3)
        for row, bar in enumerate(bars):
            if len(bar.seeds) > 1:
                heights = row + np.linspace(-0.22, 0.22, len(bar.seeds))
                (key["one seed"],) = axes.plot(bar.seeds, heights, ".", color=COLOURS[0], markersize=4, clip_on=False)
            if bar.published is not None:
                key["published"] = _mark_published(axes, [(bar.published, row)], COLOURS[1])
        axes.set_yticks(rows, [text(bar.label) for bar in bars])
        axes.invert_yaxis()
        axes.grid(False, axis="y")
        _scale(axes.xaxis, name, share, log)
        _explain(axes, [(mark, label) for label, mark in key.items()])
        return svg(axes)


def _mark_published(axes: Any, points: Sequence[tuple[float, float]], colour: str) -> Any:
    x, y = np.reshape(points, (-1, 2)).T
    return axes.plot(x, y, "D", color=colour, markerfacecolor="none", markersize=8, markeredgewidth=1.5, zorder=5)[0]


def _scale(axis: Any, name: str, share: bool = False, log: bool = False) -> None:
    from matplotlib import ticker

    axis.set_label_text(text(name))
    log = log and axis.get_data_interval()[1] > 0 and np.isfinite(axis.get_minpos())
    if log and axis.axis_name == "x" and axis.get_data_interval()[0] <= 0:  # a place at zero is often the baseline
        axis.axes.set_xscale("symlog", linthresh=axis.get_minpos(), linscale=0.5)
    elif log:
        axis.axes.set(**{f"{axis.axis_name}scale": "log"})
        low, high = axis.get_view_interval()
        axis.set_major_locator(ticker.LogLocator(subs=(1,) if high > 300 * low else (1, 2, 5)))
        axis.set_minor_formatter(ticker.NullFormatter())
    if share:
        axis.set_major_formatter(lambda value, _: f"{100 * value:.4g}%" if value <= 1 + 1e-9 else "")
    elif log:
        axis.set_major_formatter(lambda value, _: f"{value:,.8g}")


def _explain(axes: Any, key: list[tuple[Any, str]]) -> None:
    if key := [(mark, label) for mark, label in key if label]:
        axes.figure.legend(*zip(*key, strict=True), loc="outside right upper")
