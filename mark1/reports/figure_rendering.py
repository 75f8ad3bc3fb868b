"""Renders figures in the reports' style, as SVG or PDF. Each report chooses its own figures."""

import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from mark1.plots.drawing import COLOURS, INK, Curve, draw_curves, legend, mark_published, scale, text

_STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # TrueType, since many journals refuse Type 3
    "svg.hashsalt": "mark1",  # the same plot is the same bytes
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e8e3d8",
    "axes.edgecolor": "#9a9284",
    "axes.labelcolor": INK,
    "text.color": INK,
    "legend.frameon": False,
    "legend.fontsize": 9,
}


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


def render_svg(plot: Callable[..., object], size: tuple[float, float] = (8.6, 3.8)) -> Markup:
    """The SVG of a plot function that lacks only its `ax`, at so many inches."""
    with canvas(*size) as axes:
        plot(ax=axes)
        return svg(axes)


def pdf(axes: Any) -> bytes:
    file = io.BytesIO()
    axes.figure.savefig(file, format="pdf", metadata=dict.fromkeys(("Creator", "Producer", "CreationDate")))
    return file.getvalue()


def line_plot(
    curves: Sequence[Curve], x: str = "", y: str = "", share: bool = False, log_x: bool = False, log_y: bool = False
) -> Markup:
    """Curves over one pair of axes. With `share`, heights are shown as percentages."""
    with canvas(height=max(3.8, 0.22 * len(curves) + 0.6)) as axes:
        draw_curves(axes, curves, outside=True)
        scale(axes.xaxis, x, log=log_x)
        scale(axes.yaxis, y, share, log_y)
        return svg(axes)


def bar_plot(bars: Sequence[Bar], name: str = "", share: bool = False, log: bool = False) -> Markup:
    """A level bar for each number, with a dot for each of its seeds."""
    with canvas(height=0.42 * len(bars) + 0.9) as axes:
        rows = np.arange(len(bars))
        key = {}
        axes.barh(rows, [bar.value for bar in bars], 0.62, color=COLOURS[0], alpha=0.3)
        for row, bar in enumerate(bars):
            if len(bar.seeds) > 1:
                heights = row + np.linspace(-0.22, 0.22, len(bar.seeds))
                (key["one seed"],) = axes.plot(bar.seeds, heights, ".", color=COLOURS[0], markersize=4, clip_on=False)
            if bar.published is not None:
                key["published"] = mark_published(axes, [(bar.published, row)], COLOURS[1])
        axes.set_yticks(rows, [text(bar.label) for bar in bars])
        axes.invert_yaxis()
        axes.grid(False, axis="y")
        scale(axes.xaxis, name, share, log)
        legend(axes, [(mark, label) for label, mark in key.items()], outside=True)
        return svg(axes)
