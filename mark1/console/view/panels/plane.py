"""The plane of a machine's two inputs: the cards as points, each class's region, and each unit's line."""

from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pygame
from pygame import Rect, Surface

from mark1.console.control import teaching
from mark1.console.language import N_, class_name, localised
from mark1.console.model.diagram import Diagram, diagram_of, has_diagram, has_targets
from mark1.console.model.snapshot import ConsoleSnapshot
from mark1.console.view import sprites
from mark1.console.view.panels.diagram import threshold_of
from mark1.console.view.panels.parts import titled
from mark1.console.view.pen import CENTRE, RIGHT, Drag, Fill, Pen, Pixel, Spot, inside, share_of
from mark1.console.view.theme import CLASSES, Theme, mix
from mark1.core.learner import Learner
from mark1.hardware.engine import weight_maps

_MAX_POINTS = 120
_FINE = 300  # pixels along the plane as it is worked out


class Axes(NamedTuple):
    """Both inputs run from `low` to `high`. A card's are from 0 to 1."""

    rect: Rect
    low: float
    high: float

    def pixels(self, points: Any) -> np.ndarray:
        shares = (np.asarray(points, float) - self.low) / (self.high - self.low)
        return np.array(self.rect.bottomleft) + shares * (self.rect.width, -self.rect.height)

    @property
    def unit_square(self) -> Rect:
        top_left, bottom_right = np.rint(self.pixels([(0, 1), (1, 0)]))
        return Rect(top_left, bottom_right - top_left)

    def above(self, weights: np.ndarray, bias: float) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """The corners of the region in which a unit's sum is above zero, and the two ends of its line."""
        low, high = self.low, self.high
        corners = np.array([(low, low), (high, low), (high, high), (low, high), (low, low)])
        region = []
        ends = []
        for start, end in pairwise(corners):
            first, second = start @ weights + bias, end @ weights + bias
            if first > 0:
                region.append(start)
            if (first > 0) != (second > 0):
                ends.append(start + (end - start) * first / (first - second))
                region.append(ends[-1])
        return region, ends


def draw(pen: Pen, rect: Rect) -> None:
    snapshot = pen.snapshot
    body = titled(pen, rect, "memory", N_("The plane of the two inputs"), pale=False)
    labels, plot = pen.columns(inside(body), 52, Fill())
    plot, _ = pen.rows(plot, Fill(), 52)
    has_straight_lines = has_diagram(snapshot.learner) and not _distorts_inputs(snapshot)
    diagram = diagram_of(snapshot) if has_straight_lines else None
    line = _exact_line(pen, diagram)
    axes = Axes(plot, -0.25, 1.75) if line else Axes(plot, -0.12, 1.12)
    if line:
        _half_planes(pen, axes, *line)
    else:
        square = axes.unit_square
        pen.surface.blit(pygame.transform.smoothscale(_regions(snapshot.learner, pen.theme), square.size), square)
    _axes(pen, axes, labels)
    if line:
        _line(pen, axes, *line)
    _cards(pen, axes)
    if diagram and not line and not snapshot.machine and len(diagram.layers) > 1:
        _hidden_lines(pen, axes, diagram)

    def grab(pixel: Pixel) -> Drag:
        drag = teaching.touch_plane(pen.console, share_of(axes.unit_square, pixel))
        return lambda pixel: drag(share_of(axes.unit_square, pixel))

    if pen.console.permits("draw"):
        tip = N_("Press a point to show it to the machine.")
        pen.spots.append(Spot(axes.unit_square.inflate(pen.px(40), pen.px(40)), tip, grab=grab))


def _distorts_inputs(snapshot: ConsoleSnapshot) -> bool:
    """Whether the weights get something other than the plane's coordinates, and so do not give the boundary."""
    photocells = snapshot.learner.config.photocells
    if photocells.grey and (photocells.gamma != 1 or photocells.spread):
        return True
    return any(broken.any() for part, broken in snapshot.faults.items() if part != "dials")


def _exact_line(pen: Pen, diagram: Diagram | None) -> tuple[np.ndarray, float] | None:
    """The weights and the bias of a single unit that sees grey levels, whose boundary is one straight line."""
    config = pen.snapshot.learner.config
    if not (diagram and diagram.is_one_unit and config.photocells.grey) or has_targets(pen.snapshot.learner):
        return None
    weights = np.nan_to_num(diagram.layers[0].weights[0])
    bias = -float(np.nan_to_num(threshold_of(pen.snapshot.learner, diagram.layers[0])))
    if pen.snapshot.machine and config.association.signed:
        return 2 * weights, bias - weights.sum()
    return weights, bias


def _half_planes(pen: Pen, axes: Axes, weights: np.ndarray, bias: float) -> None:
    for colour, side in zip(CLASSES, (-1, 1), strict=False):
        region, _ = axes.above(side * weights, side * bias)
        if len(region) > 2:
            pygame.draw.polygon(pen.surface, mix(pen.theme.panel, colour, 0.22), axes.pixels(region).tolist())


def _line(pen: Pen, axes: Axes, weights: np.ndarray, bias: float) -> None:
    _, ends = axes.above(weights, bias)
    if len(ends) == 2:
        pen.line(axes.pixels(ends), pen.theme.text, 4)


def _hidden_lines(pen: Pen, axes: Axes, diagram: Diagram) -> None:
    hidden = diagram.layers[0]
    named: dict[int, Rect] = {}
    corners = [  # where the cards of a logic function lie
        Rect(0, 0, pen.px(60), pen.px(60)).move_to(center=axes.pixels((x, y))) for x in (0, 1) for y in (0, 1)
    ]
    for number, (weights, bias) in enumerate(zip(hidden.weights, hidden.biases, strict=True), 1):
        _, ends = axes.above(np.nan_to_num(weights), np.nan_to_num(bias))
        if len(ends) != 2:
            continue
        dashes = np.linspace(axes.pixels(ends[0]), axes.pixels(ends[1]), 60)
        pen.line(dashes, pen.theme.dim, 2, dashed=True)
        places = (Rect(0, 0, pen.px(38), pen.px(24)).move_to(center=point) for point in dashes[8:-8:5])
        tag = next((place for place in places if place.collidelist([*corners, *named.values()]) < 0), None)
        if tag:
            named[number] = tag
    for number, tag in named.items():
        pen.box(tag, pen.theme.button, 8)
        pen.text(f"h{number}", tag, 16, align=CENTRE)


def _axes(pen: Pen, axes: Axes, labels: Rect) -> None:
    plot = axes.rect
    pygame.draw.rect(pen.surface, pen.theme.rule, plot, pen.px(1))
    for value in np.arange(0, axes.high, 0.5).tolist():
        x, y = axes.pixels((value, value))
        colour = pen.theme.dim if value == 0 else pen.theme.rule
        pen.box(Rect(x, plot.y, pen.px(1), plot.height), colour)
        pen.box(Rect(plot.x, y, plot.width, pen.px(1)), colour)
        below = Rect(0, 0, pen.px(50), pen.px(26)).move_to(midtop=(x, plot.bottom))
        pen.text(localised(f"{value:g}"), below, 18, pen.theme.dim, align=CENTRE)
        beside = Rect(labels.x, y - pen.px(13), labels.width - pen.px(8), pen.px(26))
        pen.text(localised(f"{value:g}"), beside, 18, pen.theme.dim, align=RIGHT)
    pen.text("x₁", Rect(plot.x, plot.bottom + pen.px(22), plot.width, pen.px(30)), 22, face="bold", align=RIGHT)
    pen.text(
        "x₂", Rect(labels.x, plot.y - pen.px(6), labels.width - pen.px(8), pen.px(30)), 22, face="bold", align=RIGHT
    )


def _cards(pen: Pen, axes: Axes) -> None:
    session = pen.console.session
    cards = [(card.light, card.label) for card in session.pile[-_MAX_POINTS:]]
    shown = session.shown_set()
    if shown:
        deck = session.run.deck(shown)
        cards += zip(deck.light[:_MAX_POINTS], deck.label_names.tolist(), strict=False)
    classes = session.classes
    side = pen.px(38 if len(cards) <= 4 else 24)
    for light, label in cards:
        if label in classes:
            colour = CLASSES[classes.index(label) % len(CLASSES)]
            pen.put(sprites.token(side, colour, class_name(label)[0]), axes.pixels(light.ravel() / 255))
    pen.put(sprites.ring(round(side * 1.45), pen.theme.text, 0.14), axes.pixels(pen.snapshot.light.ravel() / 255))


@lru_cache(2)
def _regions(learner: Learner[Any], theme: Theme) -> Surface:
    """Each class's region in its colour, stronger where the machine is surer, with a bright line between them."""
    from PIL import Image

    answers, strengths = weight_maps.plane(learner)
    if strengths.shape[2] < 2:
        return sprites.surface_of(np.full((1, 1, 3), theme.panel))
    layers = np.nan_to_num(strengths).astype(np.float32).transpose(2, 0, 1)
    fine = np.array([Image.fromarray(layer).resize((_FINE, _FINE), Image.Resampling.BILINEAR) for layer in layers])
    best, second = np.maximum(fine[0], fine[1]), np.minimum(fine[0], fine[1])
    for layer in fine[2:]:
        best, second = np.maximum(best, layer), np.maximum(second, np.minimum(best, layer))
    winner = sum(k * (layer == best) for k, layer in enumerate(fine)) % len(CLASSES)
    lead = best - second
    slope = np.hypot(*np.gradient(np.where(winner % 2, lead, -lead))) + 1e-12
    edge = (1.6 - lead / slope).clip(0, 1) * (slope > 1e-9)
    is_answered = (lead > 0) & (answers >= 0).any()
    shade = np.where(is_answered, 3 + 12.99 * np.sqrt(lead / (lead.max() + 1e-12)), 0).astype(int)
    tints = [[mix(theme.panel, colour, level / 36) for level in range(16)] for colour in CLASSES]
    palette = (
        np.array(tints)[:, :, None] + np.linspace(0, 1, 8)[:, None] * np.subtract(theme.text, tints)[:, :, None]
    ).astype(np.uint8)
    return sprites.surface_of(palette.reshape(-1, 3)[(winner * 16 + shade) * 8 + (edge * 7.99).astype(int)])
