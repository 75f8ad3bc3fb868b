"""The small parts, painted from distances so that they are smooth at any size, and kept for the next frame."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import pygame

from mark1.console.view.lettering import lettering, printable
from mark1.console.view.theme import AMBER, BLACK, BLUE, GLOW, INK, PAPER, STEEL, TEXT, WRONG, Colour, mix

DIAL_STEPS = 48  # each way from zero
DIAL_SWEEP = np.radians(145)
METER_SWEEP = np.radians(42)
_MAX_SMALL_DIAL = 32  # pixels
LAMP_STEPS = 16


class Canvas:
    """A square to paint on, from -1 to 1 each way. A shape is an array of distances from its edge, negative inside."""

    def __init__(self, side: int) -> None:
        self.side = side = max(side, 1)
        line = ((np.arange(side, dtype=np.float32) + 0.5) / side * 2 - 1).astype(np.float32)
        self.x, self.y = np.meshgrid(line, line)
        self.radius = np.hypot(self.x, self.y)
        self.colour = np.zeros((side, side, 3), np.float32)
        self.alpha = np.zeros((side, side, 1), np.float32)

    def paint(self, shape: np.ndarray, colour: Any, opacity: Any = 1, shade: Any = 1) -> None:
        cover = ((0.5 - shape * self.side / 2).clip(0, 1) * opacity)[..., None]
        self.colour += (np.asarray(shade)[..., None] * np.asarray(colour, np.float32) - self.colour) * cover
        self.alpha += (1 - self.alpha) * cover

    def stroke(self, start: Any, end: Any) -> np.ndarray:
        """The distance from a line between two points."""
        x, y = self.x - start[0], self.y - start[1]
        dx, dy = end[0] - start[0], end[1] - start[1]
        along = ((x * dx + y * dy) / (dx * dx + dy * dy or 1)).clip(0, 1)
        return np.hypot(x - along * dx, y - along * dy)

    def surface(self) -> pygame.Surface:
        return surface_of(np.dstack([self.colour / np.maximum(self.alpha, 1e-6), 255 * self.alpha]))


def surface_of(pixels: np.ndarray) -> pygame.Surface:
    """From (height, width, 3 or 4), in the layout that a window blits fastest."""
    has_alpha = pixels.shape[2] == 4
    surface = pygame.Surface(pixels.shape[1::-1], pygame.SRCALPHA if has_alpha else 0, 32)
    pixels = (pixels if pixels.dtype == np.uint8 else pixels.clip(0, 255).astype(np.uint8)).swapaxes(0, 1)
    pygame.surfarray.pixels3d(surface)[:] = pixels[..., :3]
    if has_alpha:
        pygame.surfarray.pixels_alpha(surface)[:] = pixels[..., 3]
    return surface


def signed(values: np.ndarray, ground: Colour) -> np.ndarray:
    """Numbers from -1 to 1 as colours: from blue through the ground to amber."""
    strength = np.abs(values).clip(0, 1)[..., None]
    return ground + strength * (np.where(values[..., None] > 0, AMBER, BLUE) - ground)


@lru_cache(512)
def disc(side: int, colour: Colour) -> pygame.Surface:
    canvas = Canvas(side)
    canvas.paint(canvas.radius - 1, colour)
    return canvas.surface()


def paint_box(surface: pygame.Surface, rect: pygame.Rect, colour: Colour, radius: int, rim: int = 0) -> None:
    """With NumPy, since `Surface.fill` writes past the processor's cache and takes five times as long.

    With a `rim`, only so many pixels along the sides are sure to be painted, for a box that another will cover.
    """
    pixels = pygame.surfarray.pixels2d(surface)
    top = pygame.Rect(rect.x + radius, rect.y, rect.width - 2 * radius, radius)
    middle = rect.inflate(0, -2 * radius)
    parts = [top, middle, top.move_to(bottom=rect.bottom)]
    if 0 < rim <= radius:
        side = pygame.Rect(middle.topleft, (rim, middle.height))
        parts[1:2] = side, side.move_to(right=rect.right)
    for part in parts:
        part = part.clip(surface.get_rect())
        pixels[part.left : part.right, part.top : part.bottom] = surface.map_rgb(colour) & 0xFFFFFFFF
    del pixels  # this unlocks the surface
    if not radius:
        return
    for x, y in (0, 0), (0, 1), (1, 0), (1, 1):
        place = rect.x + x * (rect.width - radius), rect.y + y * (rect.height - radius)
        surface.blit(disc(2 * radius, colour), place, (x * radius, y * radius, radius, radius))


@lru_cache(256)
def box(size: tuple[int, int], colour: Colour, radius: int) -> pygame.Surface:
    surface = pygame.Surface(size, pygame.SRCALPHA)
    paint_box(surface, surface.get_rect(), colour, radius)
    return surface


@lru_cache(64)
def ring(side: int, colour: Colour, width: float = 0.2) -> pygame.Surface:
    canvas = Canvas(side)
    canvas.paint(abs(canvas.radius - 1 + width / 2) - width / 2, colour)
    return canvas.surface()


@lru_cache(128)
def lamp(side: int, level: int, bezel: bool = False, colour: Colour = GLOW) -> pygame.Surface:
    """A bulb behind a lens, at a level from 0 to LAMP_STEPS."""
    canvas = Canvas(side)
    share = level / LAMP_STEPS
    radius = canvas.radius
    size = 0.7 if bezel else 0.76
    if bezel:
        canvas.paint(radius - 0.96, (150, 153, 150), shade=1 - 0.5 * (canvas.y + canvas.x * 0.4))
        canvas.paint(radius - 0.78, BLACK)
    else:
        canvas.paint(
            radius - 2,
            mix(colour, AMBER, 0.7),
            share * 0.75 * (1.35 - radius if side < 30 else 2.2 * (1 - radius)).clip(0, 1),
        )
    lens = mix((44, 40, 36), mix(colour, AMBER, 0.55), share**0.8)
    canvas.paint(radius - size, lens, shade=1.05 - 0.25 * radius)
    canvas.paint(radius - size, mix(colour, (255, 255, 255), 0.7), share**2 * (1.25 - radius / size * 1.1).clip(0, 1))
    canvas.paint(np.hypot(canvas.x + 0.22, canvas.y + 0.28) - 0.13, TEXT, 0.16)
    return canvas.surface()


@lru_cache(1024)
def dial(side: int, step: int, lit: int) -> pygame.Surface:
    """A knob turned by `step` of DIAL_STEPS, with the track that it has travelled. `lit` is from 0 to 3."""
    canvas = Canvas(side)
    angle = step / DIAL_STEPS * DIAL_SWEEP
    share = lit / 3
    radius = canvas.radius
    bearing = np.arctan2(canvas.x, -canvas.y)
    track = abs(radius - 0.79) - 0.16
    colour = AMBER if step > 0 else BLUE
    canvas.paint(np.maximum(track, abs(bearing) - DIAL_SWEEP), (38, 42, 48))
    if step:
        travelled = np.maximum(track, abs(bearing - angle / 2) - abs(angle) / 2)
        canvas.paint(travelled, colour, 0.9 + 0.1 * share)
    knob = mix(mix((62, 66, 72), colour, 0.5 * (abs(step) / DIAL_STEPS) ** 0.8), GLOW, share)
    canvas.paint(radius - 0.57, knob, shade=0.92 - (0.5 - 0.3 * share) * (canvas.y + 0.4 * canvas.x))
    tip = np.sin(angle), -np.cos(angle)
    pointer = canvas.stroke(np.multiply(tip, 0.02), np.multiply(tip, 0.52)) - max(0.07, 1.25 / side)
    canvas.paint(pointer, INK if lit > 1 else (206, 208, 208))
    return canvas.surface()


def dials(side: int, steps: np.ndarray, lights: np.ndarray) -> list[pygame.Surface]:
    """A `dial` for each step and light."""
    if side > _MAX_SMALL_DIAL:
        return [dial(side, step, lit) for step, lit in zip(steps.tolist(), lights.tolist(), strict=True)]
    return _small_dials(side)[steps + DIAL_STEPS, lights.clip(0, 3)].tolist()


@lru_cache(4)
def _small_dials(side: int) -> np.ndarray:
    """Every look of a dial, all drawn at once, so that no later frame is held up by a new one."""
    looks = np.empty((2 * DIAL_STEPS + 1, 4), object)
    for place, lit in np.ndindex(looks.shape):
        looks[place, lit] = dial(side, place - DIAL_STEPS, lit)
    return looks


@lru_cache(16)
def motor(side: int, way: int) -> pygame.Surface:
    """An arrowhead at the foot of a dial whose motor runs, and a glow about it."""
    canvas = Canvas(side)
    colour = AMBER if way > 0 else BLUE
    canvas.paint(0.6 - canvas.radius, colour, 0.55 * (1.35 - canvas.radius).clip(0, 1))
    x, y = canvas.x - 0.62, (canvas.y - 0.62) * way
    head = np.maximum(y - 0.3, 0.87 * abs(x) - 0.5 * y - 0.18)
    canvas.paint(head - 0.1, BLACK)
    canvas.paint(head, mix(colour, TEXT, 0.35))
    return canvas.surface()


@lru_cache(16)
def screw(side: int, turn: int = 0) -> pygame.Surface:
    canvas = Canvas(side)
    slot = np.array([np.cos(turn), np.sin(turn)]) * 0.65
    canvas.paint(canvas.radius - 0.95, (90, 92, 88))
    canvas.paint(canvas.radius - 0.78, (186, 187, 180), shade=1 - 0.3 * canvas.y)
    canvas.paint(canvas.stroke(slot, -slot) - 0.13, (70, 72, 70))
    return canvas.surface()


@lru_cache(8)
def toggle(side: int, on: bool) -> pygame.Surface:
    """A bat-handled switch, up for on."""
    canvas = Canvas(side)
    tip = (0, -0.66 if on else 0.66)
    nut = np.max([abs(canvas.x * np.cos(a) + canvas.y * np.sin(a)) for a in np.radians([0, 60, 120])], axis=0)
    canvas.paint(nut - 0.53, (70, 72, 70), 0.5)
    canvas.paint(nut - 0.48, (168, 170, 166), shade=1 - 0.55 * canvas.y)
    canvas.paint(canvas.radius - 0.3, (40, 42, 44))
    handle = canvas.stroke((0, 0), tip) - 0.13 - 0.13 * abs(canvas.y)
    canvas.paint(handle - 0.045, (50, 52, 54))
    canvas.paint(handle, (226, 228, 228), shade=1 - 1.6 * abs(canvas.x + 0.06))
    return canvas.surface()


@lru_cache(8)
def meter(side: int, centred: bool) -> pygame.Surface:
    """The face of a round panel meter, whose needle turns about the point (0, 0.5)."""
    canvas = Canvas(side)
    radius = canvas.radius
    x = canvas.x
    y = canvas.y
    canvas.paint(radius - 0.99, (44, 46, 48), shade=1 - 0.6 * y)
    canvas.paint(radius - 0.89, STEEL, shade=1 + 0.4 * y)
    canvas.paint(radius - 0.86, PAPER, shade=np.minimum(1, 0.74 + 2.2 * (0.86 - np.hypot(x, y - 0.07)).clip(0)))
    reach = np.hypot(x, y - 0.5)
    bearing = np.arctan2(x, 0.5 - y)
    scale = abs(bearing) - METER_SWEEP
    if centred:
        for sign, colour in (1, AMBER), (-1, BLUE):
            canvas.paint(np.maximum(np.maximum(abs(reach - 0.86) - 0.035, scale), -sign * x), mix(colour, INK, 0.12))
    canvas.paint(np.maximum(abs(reach - 0.9) - 0.008, scale), INK)
    for number, angle in enumerate(np.linspace(-METER_SWEEP, METER_SWEEP, 21 if side > 120 else 11)):
        way = np.array([np.sin(angle), -np.cos(angle)])
        major = number % 5 == 0
        ends = [way * length + (0, 0.5) for length in (0.9, 1.04 if major else 0.98)]
        canvas.paint(canvas.stroke(*ends) - (0.012 if major else 0.007), INK)
    canvas.paint(np.maximum(radius - 0.87, 0.3 - y), (38, 40, 42), shade=1.25 - 0.6 * y)
    return canvas.surface()


def _arc(radius: float, first: float, last: float) -> list[tuple[float, float]]:
    return [(radius * np.cos(a), radius * np.sin(a)) for a in np.radians(np.linspace(first, last, 16))]


def _arrow(x: float, y: float) -> list[tuple[float, float]]:
    return [(0.6 * x + 0.25 * y, 0.6 * y + 0.25 * x), (0.85 * x, 0.85 * y), (0.6 * x - 0.25 * y, 0.6 * y - 0.25 * x)]


def _chevron(x: float) -> list[tuple[float, float]]:
    return [(x - 0.25, -0.55), (x + 0.25, 0), (x - 0.25, 0.55)]


_ICONS: dict[str, list[Any]] = {
    "play": [np.multiply([(-0.45, -0.65), (0.7, 0), (-0.45, 0.65), (-0.45, -0.65)], s) for s in (1, 0.7, 0.4, 0.1)],
    "pause": [[(x, -0.62), (x, 0.62)] for x in (-0.45, -0.3, 0.3, 0.45)],
    "tick": [_chevron(0)],
    "phase": [_chevron(-0.3), _chevron(0.3)],
    "card": [_chevron(-0.25), [(0.45, -0.55), (0.45, 0.55)]],
    "flag": [[(-0.5, 0.8), (-0.5, -0.7), (0.65, -0.3), (-0.5, 0.1)]],
    "plus": [[(-0.6, 0), (0.6, 0)], [(0, -0.6), (0, 0.6)]],
    "minus": [[(-0.6, 0), (0.6, 0)]],
    "cross": [[(-0.55, -0.55), (0.55, 0.55)], [(-0.55, 0.55), (0.55, -0.55)]],
    "right": [[(-0.7, 0.05), (-0.22, 0.55), (0.7, -0.55)]],
    "pen": [[(-0.72, 0.72), (-0.6, 0.25), (0.38, -0.73), (0.73, -0.38), (-0.25, 0.6), (-0.72, 0.72)]],
    "eraser": [[(-0.8, 0.25), (0.15, -0.7), (0.75, -0.1), (-0.05, 0.7), (-0.35, 0.7), (-0.8, 0.25)],
               [(-0.35, -0.2), (0.25, 0.4)]],
    "move": [[(-0.8, 0), (0.8, 0)], [(0, -0.8), (0, 0.8)], _arrow(1, 0), _arrow(-1, 0), _arrow(0, 1), _arrow(0, -1)],
    "turn": [_arc(0.68, 30, 320), [(0.62, -0.85), (0.58, -0.38), (0.12, -0.38)]],
    "enlarge": [[(0.1 * s, -0.65 * s), (0.65 * s, -0.65 * s), (0.65 * s, -0.1 * s)] for s in (1, -1)],
    "frame": [[(0.3 * x, 0.75 * y), (0.75 * x, 0.75 * y), (0.75 * x, 0.3 * y)] for x in (1, -1) for y in (1, -1)],
    "slash": [[(-0.7, 0.7), (0.7, -0.7)]],
}  # fmt: skip


@lru_cache(128)
def icon(name: str, side: int, colour: Colour, weight: float = 0.1) -> pygame.Surface:
    canvas = Canvas(side)
    distance = np.min([canvas.stroke(a, b) for line in _ICONS[name] for a, b in pairwise(line)], axis=0)
    canvas.paint(distance - weight, colour)
    return canvas.surface()


def broken(side: int) -> pygame.Surface:
    return icon("cross", side, WRONG, 0.13)


def stuck(side: int) -> pygame.Surface:
    return icon("slash", side, WRONG, 0.13)


@lru_cache(16)
def badge(side: int, sign: int) -> pygame.Surface:
    """A plus on amber, or a minus on blue."""
    surface = disc(side, AMBER if sign > 0 else BLUE).copy()
    surface.blit(icon("plus" if sign > 0 else "minus", side, BLACK, 0.16))
    return surface


@lru_cache(32)
def token(side: int, colour: Colour, letter: str) -> pygame.Surface:
    """A counter that stands for a card of one class."""
    surface = disc(side, BLACK).copy()
    face = disc(round(side * 0.43) * 2 - side % 2, colour)
    for layer in face, lettering((printable(letter) or "?",), "bold", round(side * 0.58), INK, 0.5):
        surface.blit(layer, layer.get_rect(center=surface.get_rect().center))
    return surface
