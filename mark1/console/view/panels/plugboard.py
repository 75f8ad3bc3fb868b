"""The plugboard: this machine's own wires, hanging from the S-units' sockets to the A-units'."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface

from mark1.compute import rng
from mark1.console.control.console_state import Focus
from mark1.console.language import _
from mark1.console.model.snapshot import READ
from mark1.console.view import sprites
from mark1.console.view.panels.parts import Field, recess, titled
from mark1.console.view.pen import Fill, Pen, Pixel, Spot
from mark1.console.view.theme import AMBER, BLACK, BLUE, GLOW, INK, PENCIL, TEXT, WELL, mix
from mark1.hardware.plugboard import Plugboard

MAX_DRAWN = 10_240
_MAX_SOCKETS = 1024  # in one field; beyond that, units share them
_MAX_LIVE = 36  # wires that are seen to carry the signal
_MAX_PICKED = 80
_IN_FRONT = 130  # wires that hang clear of the rest
_SEEN = 2000  # the wires behind these are too dim to be worth smoothing
_POINTS = 32


class Tangle:
    """The board for one wiring at one size. It is costly to draw, so it equals any other that would look the same."""

    def __init__(self, board: Plugboard, retina: tuple[int, ...], size: tuple[int, int], unit: float) -> None:
        self.board = board
        self.size = size
        self.unit = unit
        self._key = id(board.cells), id(board.broken), retina, size
        width, height = size
        strips = [Rect(x * width, 0.015 * height, 0.2 * width, 0.82 * height) for x in (0.02, 0.78)]
        cells = min(retina[0] * retina[1], _MAX_SOCKETS)
        units = min(len(board.cells), _MAX_SOCKETS)
        roomy = cells < _MAX_SOCKETS and strips[0].width > 9 * unit * retina[1]  # so laid out as the retina is
        self.sources = Field.filling(strips[0], cells, retina[1] if roomy else 0, 40 * unit)
        self.targets = Field.filling(strips[1], units, max_pitch=40 * unit)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tangle) and self._key == other._key

    def curves(self, wires: np.ndarray, points: int = _POINTS) -> np.ndarray:
        """(wires, points, 2). Each has its own slack, and none is long enough to reach the floor."""
        cells = self.board.cells.ravel()[wires]
        units = wires // self.board.cells.shape[1]
        start = self.sources.centres(cells % _MAX_SOCKETS)[:, None]
        end = self.targets.centres(units % _MAX_SOCKETS)[:, None]
        slack = rng.scramble(wires.astype(np.uint32) + 1)[:, None] / 2**32
        floor = self.size[1] * 0.985 - np.maximum(start, end)[..., 1]
        droop = np.minimum((0.14 + 0.3 * slack) * self.size[1], floor * 1.3 + 0.25 * abs(start - end)[..., 1])
        t = np.linspace(0, 1, points)
        eased = (t * t * (3 - 2 * t)) * 0.6 + 0.4 * t
        curves = start + (end - start) * eased[:, None]
        curves[..., 1] += droop * 3 * t * (1 - t)
        return curves


@lru_cache(2)
def _drawn(tangle: Tangle) -> tuple[Surface, np.ndarray]:
    """The board with its wires, darker the deeper they lie, and the wires from back to front."""
    board = tangle.board
    surface = Surface(tangle.size, 0, 32)
    surface.fill(WELL)
    wires = np.flatnonzero(board.signs)
    wires = wires[np.argsort(rng.scramble(wires.astype(np.uint32) + 7))[-MAX_DRAWN:]]
    wires = wires[~board.broken.ravel()[wires]]
    depth = np.arange(len(wires))[::-1]
    light = 0.07 + 0.2 * np.exp(-depth / 700) + 0.36 * np.exp(-depth / (_IN_FRONT / 2))
    tints = np.where(board.signs.ravel()[wires, None] > 0, mix(AMBER, (214, 96, 60), 0.5), mix(BLUE, TEXT, 0.15))
    colours = np.rint(WELL + light[:, None] * (tints - WELL)).astype(int).tolist()
    behind = max(0, len(wires) - _IN_FRONT)
    for curve, colour, deep in zip(tangle.curves(wires[:behind], 14).tolist(), colours, depth > _SEEN, strict=False):
        (pygame.draw.lines if deep else pygame.draw.aalines)(surface, colour, False, curve)
    for field in tangle.sources, tangle.targets:
        side = max(2, min(round(field.pitch * 0.7), round(14 * tangle.unit)))
        socket = sprites.ring(side, (104, 104, 100), 0.55)
        surface.fblits([(socket, corner) for corner in field.corners(side)])
    for curve, colour in zip(tangle.curves(wires[behind:]), colours[behind:], strict=True):
        thickness = max(1, round(1.3 * tangle.unit))
        for drop in range(thickness, -1, -1):
            pygame.draw.aalines(
                surface, BLACK if drop == thickness else colour, False, np.add(curve, (0, drop)).tolist()
            )
    return surface, wires


def draw(pen: Pen, rect: Rect) -> None:
    snapshot = pen.snapshot
    machine = pen.snapshot.machine
    assert machine
    opening, legend = pen.rows(titled(pen, rect, "plugboard", _("Plugboard")), Fill(), 20, gap=6)
    recess(pen, opening)
    opening = pen.inset(opening, 4)
    board = machine.plugboard
    tangle = Tangle(board, snapshot.cells.shape, opening.size, pen.unit)
    surface, hanging = _drawn(tangle)
    pen.surface.blit(surface, opening)

    signals = snapshot.signals.ravel() > 0
    if pen.findings and len(pen.findings.wires):
        pen.dim(opening, 0.45)
        live = pen.findings.wires[:_MAX_PICKED]
        reach = 1.0
        width = 2.2
    else:
        carrying = signals[board.cells.ravel()[hanging]] & snapshot.active[hanging // board.cells.shape[1]]
        live = hanging[carrying][-_MAX_LIVE:]
        reach = snapshot.through if snapshot.phase == READ else 1
        width = 1.3
    for wire, curve in zip(live, tangle.curves(live) + opening.topleft, strict=True):
        excites = board.signs.ravel()[wire] > 0
        colour = mix(AMBER, GLOW, 0.45) if excites else mix(BLUE, TEXT, 0.3)
        pen.line(curve[: int(reach * _POINTS)], colour, width, dashed=not excites)
    for field, lit in (tangle.sources, signals), (tangle.targets, snapshot.active & (reach == 1)):
        bulb = sprites.lamp(max(3, min(round(field.pitch), pen.px(20))), sprites.LAMP_STEPS)
        corners = field.centres(np.flatnonzero(lit[:_MAX_SOCKETS])) + opening.topleft - bulb.width / 2
        pen.surface.fblits([(bulb, corner) for corner in np.rint(corners).tolist()])
    _legend(pen, legend)

    def part(pixel: Pixel) -> Focus | None:
        front = hanging[-_IN_FRONT:]
        gaps = np.linalg.norm(tangle.curves(front, 96) + opening.topleft - pixel, axis=-1).min(axis=1, initial=1e9)
        return Focus("wire", int(front[gaps.argmin()])) if gaps.min(initial=1e9) < pen.px(20) else None

    pen.spots.append(Spot(opening, part=part))


def _legend(pen: Pen, rect: Rect) -> None:
    _unused, solid, plus, _unused, dashed, minus, _unused = pen.columns(rect, Fill(), 24, 84, 6, 24, 88, Fill(), gap=3)
    for sample, words, label, colour in (solid, plus, _("+ excites"), AMBER), (dashed, minus, _("− inhibits"), BLUE):
        points = np.linspace(sample.midleft, sample.midright, 6)
        pen.line(points, mix(colour, INK, 0.3), 3, dashed=sample is dashed)
        pen.text(label, words, 16, PENCIL)
