"""What has been learned: the dials projected back on the retina, or for two inputs, the plane and its boundary."""

from pygame import Rect

from mark1.console.control.console_state import Focus
from mark1.console.language import _
from mark1.console.model.snapshot import with_shown_names
from mark1.console.view.panels import device_curve, plane
from mark1.console.view.panels.parts import heat_map, titled
from mark1.console.view.pen import CENTRE, LEFT, RIGHT, Fill, Pen, Spot, inside
from mark1.hardware.engine import weight_maps

_MAX_NAME = 16  # characters of a class's name in the legend


def draw(pen: Pen, rect: Rect) -> None:
    chosen = device_curve.chosen_volts(pen)
    if chosen is not None:
        device_curve.draw(pen, rect, chosen)
    elif pen.snapshot.cells.size == 2 and pen.snapshot.picture.ndim == 2:
        plane.draw(pen, rect)
    else:
        _maps(pen, titled(pen, rect, "memory", _("What it looks for"), pale=False))


def _maps(pen: Pen, rect: Rect) -> None:
    snapshot = pen.snapshot
    focus = pen.console.focus
    maps = dict(enumerate(weight_maps.maps(with_shown_names(snapshot.learner))))
    if focus and focus.kind == "response" and focus.number in maps and pen.console.pinned:
        maps = {focus.number: maps[focus.number]}
    field, legend = pen.rows(rect, Fill(), 22, gap=6)
    rows, columns = snapshot.cells.shape
    named = len(maps) > 1 and bool(snapshot.machine)
    for (r, (title, weights, _unused)), cell in zip(maps.items(), pen.grid(field, len(maps), 0.85, 10), strict=True):
        if named:
            label, cell = pen.rows(inside(cell, 0.85), 17, Fill())
            pen.text(title, label, 14, pen.theme.dim, "bold", CENTRE)
        place = inside(cell, columns / rows)
        heat_map(pen, place, weights)
        if snapshot.machine:
            pen.spots.append(Spot(place, part=lambda pixel, r=r: Focus("response", r)))  # type: ignore[misc]
    on, off = next(iter(maps.values())).sides if len(maps) == 1 else ("", "")
    plus, minus = pen.columns(legend, Fill(), Fill(), gap=4)
    plus_words = _("+ for {name}", name=on) if 0 < len(on) <= _MAX_NAME else _("+ for")
    minus_words = _("− for {name}", name=off) if 0 < len(off) <= _MAX_NAME else _("− against")
    pen.text(plus_words, plus, 17, pen.theme.warm, align=LEFT)
    pen.text(minus_words, minus, 17, pen.theme.cool, align=RIGHT)
