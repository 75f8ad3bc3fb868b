"""What every plot shares: new axes, users' text, lines that differ without colour, scales and legends.

matplotlib is slow to import, so it is imported only when something is drawn.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mark1.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
else:
    Axes = Any

COLOURS = "#1f5f8b", "#c8551b", "#2e7d4f", "#8a4f9e", "#b08900", "#3c9aa8", "#b23a5f", "#6b6257"
INK = "#2b2722"
MARKERS = "o", "s", "^", "v", "P", "X", "*"
_DASHES = "-", "--", ":", "-.", (0, (6, 1.5, 1, 1.5, 1, 1.5))  # five of these and seven markers give 35 kinds of line
_REFERENCE = {"dashes": (2, 1.2), "linewidth": 3.5, "alpha": 0.45}  # wide enough to show beneath a line that it matches
_MAX_LABEL = 60  # characters
_MAX_MARKS = 16  # along one line
_MAX_INSIDE = 4  # entries of a legend that lies within the axes


class Curve(NamedTuple):
    label: str
    x: Any  # numbers, or names
    y: Any
    low: Any = None  # these two bound a shaded band
    high: Any = None
    dashed: bool = False  # a reference for the curve before, in its colour
    published: Sequence[tuple[float, float]] = ()
    joined: bool = True  # if not, its places have no order, so it has only markers, and bars for its band
    marked: bool = True  # if not, its points are not measurements, so it has no markers


def given_or_new(ax: Axes | None, size: tuple[float, float] = (6.4, 3.8)) -> Axes:
    """The user's axes, or those of a new pyplot figure of so many inches."""
    if ax is not None:
        if not hasattr(ax, "plot"):
            raise InputError(f"should be one matplotlib Axes, such as axes[0], not a {type(ax).__name__}", key="ax")
        return ax
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained").add_subplot()


def text(label: object, length: int = _MAX_LABEL) -> str:
    """A user's words, short enough for a plot, never read as mathematics, and with nothing that XML forbids."""
    from matplotlib import rcParams

    shown = "".join(each if each.isprintable() else " " for each in str(label))
    if len(shown) > length:
        shown = shown[: length - 1] + "…"
    return shown.replace("$", r"\$") if rcParams["text.parse_math"] else shown


def draw_curves(ax: Axes, curves: Sequence[Curve], band: str = "", outside: bool = False) -> None:
    """Each curve gets its own colour, marker and dashes, after those on the axes already.

    `band` says what the bands are. With `outside`, even a short legend goes beside the axes.
    """
    turn = len(_curves_on(ax)) - 1
    has_references = any(curve.dashed for curve in curves)
    for curve in curves:
        if not curve.dashed or turn < 0:
            turn += 1
        colour = COLOURS[turn % len(COLOURS)]
        style: dict[str, Any] = _REFERENCE
        if not curve.dashed:
            style = {
                "linestyle": "-" if has_references else _DASHES[turn % len(_DASHES)],
                "marker": MARKERS[turn % len(MARKERS)] if curve.marked else "",
                "markersize": 4.5,
                "markevery": None if len(curve.x) <= _MAX_MARKS else -(-2 * len(curve.x) // _MAX_MARKS),
            }
        if not curve.joined:
            style = style | {"linestyle": "none", "markevery": None}
        label = text(curve.label)
        is_named = curve.dashed and label in (line.get_label() for line in _curves_on(ax))
        (line,) = ax.plot(curve.x, curve.y, color=colour, **style)
        if not is_named:
            line.set_label(label)
            line.is_mark1_curve = True  # type: ignore[attr-defined]
        if curve.low is not None and not curve.joined:
            ax.vlines(curve.x, curve.low, curve.high, color=colour, alpha=0.5, linewidth=2)
        elif curve.low is not None:
            ax.fill_between(curve.x, curve.low, curve.high, color=colour, alpha=0.15, linewidth=0)
        if curve.published:
            mark_published(ax, curve.published, colour)
    entries: list[tuple[Any, str]] = [(line, str(line.get_label())) for line in _curves_on(ax)]
    if any(curve.published for curve in curves):
        entries.append((mark_published(ax, [], INK), "published"))
    if all(isinstance(place, int | float) and place % 1 == 0 for curve in curves for place in curve.x):
        ax.locator_params("x", integer=True)
    if band:
        ax.set_title(band, loc="left", fontsize="small")
    legend(ax, entries, outside)


def _curves_on(ax: Axes) -> list[Any]:
    return [line for line in ax.lines if hasattr(line, "is_mark1_curve")]


def mark_published(ax: Axes, points: Sequence[tuple[float, float]], colour: str) -> Any:
    x, y = np.reshape(points, (-1, 2)).T
    return ax.plot(x, y, "D", color=colour, markerfacecolor="none", markersize=8, markeredgewidth=1.5, zorder=5)[0]


def scale(axis: Any, title: str, share: bool = False, log: bool = False) -> None:
    """Name an axis. With `share` its numbers are shown as percentages."""
    from matplotlib import ticker

    axis.set_label_text(text(title))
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


def legend(ax: Axes, entries: Sequence[tuple[Any, str]], outside: bool = False) -> None:
    """Name each mark that has a name. A long legend goes beside the axes."""
    named = [(mark, label) for mark, label in entries if label]
    if not named:
        return
    marks, labels = zip(*named, strict=True)
    place: dict[str, Any] = {"loc": "best"}
    if outside or len(named) > _MAX_INSIDE:
        place = {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
    ax.legend(marks, labels, handlelength=3, **place)
