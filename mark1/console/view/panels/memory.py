"""What has been learned: the dials projected back on the retina, or for two inputs, the plane and its boundary."""

from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from pygame import Rect, Surface

from mark1.console.control import teaching
from mark1.console.control.console import Focus
from mark1.console.model import weight_maps
from mark1.console.view import sprites
from mark1.console.view.panels.parts import heat_map, recess, titled
from mark1.console.view.pen import CENTRE, LEFT, RIGHT, Drag, Fill, Pen, Pixel, Spot, inside, share_of
from mark1.console.view.theme import AMBER, BLUE, CLASSES, DIM, PENCIL, TEXT, WELL, mix
from mark1.core.learner import Learner

_MAX_POINTS = 120
_FINE = 360  # pixels along the plane as it is worked out


def draw(pen: Pen, rect: Rect) -> None:
    if pen.snapshot.cells.size == 2 and pen.snapshot.picture.ndim == 2:
        _plane(pen, rect, pale=pen.console.enlarged != "memory")
    else:
        _maps(pen, titled(pen, rect, "memory", "What it looks for", pale=False))


def _maps(pen: Pen, rect: Rect) -> None:
    snapshot, focus = pen.snapshot, pen.console.focus
    maps = dict(enumerate(weight_maps.maps(snapshot.learner)))
    if focus and focus.kind == "response" and focus.number in maps and pen.console.pinned:
        maps = {focus.number: maps[focus.number]}
    field, legend = pen.rows(rect, Fill(), 22, gap=6)
    rows, columns = snapshot.cells.shape
    named = len(maps) > 1 and bool(snapshot.machine)
    for (r, (title, weights, _)), cell in zip(maps.items(), pen.grid(field, len(maps), 0.85, 10), strict=True):
        if named:
            label, cell = pen.rows(inside(cell, 0.85), 17, Fill())
            pen.text(title, label, 14, DIM, "bold", CENTRE)
        heat_map(pen, place := inside(cell, columns / rows), weights)
        if snapshot.machine:
            pen.spots.append(Spot(place, part=lambda pixel, r=r: Focus("response", r)))  # type: ignore[misc]
    on, off = next(iter(maps.values())).sides if len(maps) == 1 else ("", "")
    plus, minus = pen.columns(legend, Fill(), Fill(), gap=4)
    pen.text(f"+ for {on}" if 0 < len(on) <= 16 else "+ for", plus, 17, AMBER, align=LEFT)
    pen.text(f"− for {off}" if 0 < len(off) <= 16 else "− against", minus, 17, BLUE, align=RIGHT)


@lru_cache(2)
def _regions(learner: Learner[Any]) -> Surface:
    """Each class's region in its colour, stronger where the machine is surer, with a bright line between them."""
    from PIL import Image

    answers, strengths = weight_maps.plane(learner)
    if strengths.shape[2] < 2:
        return sprites.surface_of(np.full((1, 1, 3), WELL))
    layers = np.nan_to_num(strengths).astype(np.float32).transpose(2, 0, 1)
    fine = np.array([Image.fromarray(layer).resize((_FINE, _FINE), Image.Resampling.BILINEAR) for layer in layers])
    best, second = np.maximum(fine[0], fine[1]), np.minimum(fine[0], fine[1])
    for layer in fine[2:]:
        best, second = np.maximum(best, layer), np.maximum(second, np.minimum(best, layer))
    winner, lead = sum(k * (layer == best) for k, layer in enumerate(fine)) % len(CLASSES), best - second
    slope = np.hypot(*np.gradient(np.where(winner % 2, lead, -lead))) + 1e-12
    edge = (1.6 - lead / slope).clip(0, 1) * (slope > 1e-9)
    shade = np.where(lead > 0, 3 + 12.99 * np.sqrt(lead / (lead.max() + 1e-12)), 0).astype(int) * bool(
        (answers >= 0).any()
    )
    tints = [[mix(WELL, colour, level / 30) for level in range(16)] for colour in CLASSES]
    palette = (
        np.array(tints)[:, :, None] + np.linspace(0, 1, 8)[:, None] * np.subtract(TEXT, tints)[:, :, None]
    ).astype(np.uint8)
    return sprites.surface_of(palette.reshape(-1, 3)[(winner * 16 + shade) * 8 + (edge * 7.99).astype(int)])


def _plane(pen: Pen, rect: Rect, pale: bool) -> None:
    console, snapshot, ink = pen.console, pen.snapshot, PENCIL if pale else DIM
    opening, foot = pen.rows(titled(pen, rect, "memory", "The plane of the two inputs", pale), Fill(), 20, gap=6)
    recess(pen, frame := inside(opening))
    plot = pen.inset(frame, 26)
    pen.surface.blit(pygame.transform.smoothscale(_regions(snapshot.learner), plot.size), plot)
    pen.text("first input across, second upward", foot, 16, ink, align=CENTRE)

    def at(light: np.ndarray) -> Pixel:
        x, y = light.ravel() / 255
        return plot.x + x * plot.width, plot.bottom - y * plot.height

    cards, classes = [*console.session.pile], console.session.classes
    if lesson := console.session.lesson():
        deck = console.session.run.deck(lesson.stimuli)
        cards = [*zip(deck.light[:_MAX_POINTS], deck.labels, strict=False), *cards]  # type: ignore[list-item]
    side = pen.px(34 if len(cards) <= 12 else 19)
    for light, label in cards[-2 * _MAX_POINTS :]:
        if label in classes:
            pen.put(sprites.token(side, CLASSES[classes.index(label) % len(CLASSES)], label[0]), at(light))
    pen.put(sprites.ring(round(side * 1.45), TEXT, 0.14), at(snapshot.light))

    def grab(pixel: Pixel) -> Drag:
        drag = teaching.touch_plane(console, share_of(plot, pixel))
        return lambda pixel: drag(share_of(plot, pixel))

    if console.permits("draw"):
        pen.spots.append(Spot(frame, "Press a point to show it to the machine.", grab=grab))
