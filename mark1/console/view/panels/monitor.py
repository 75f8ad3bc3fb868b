"""The first bay: a lamp for each photocell, above an array of switches."""

import numpy as np
from pygame import Rect

from mark1.console.control.buttons_and_keys import switches
from mark1.console.control.console_state import Focus
from mark1.console.language import n_
from mark1.console.view import sprites
from mark1.console.view.panels.parts import Field, heat_map, recess, titled
from mark1.console.view.pen import CENTRE, Fill, Pen, Spot
from mark1.console.view.theme import BLACK, ENAMEL, GLOW, INK, PAPER, TEXT, mix
from mark1.hardware.engine.weight_maps import projection


def draw(pen: Pen, rect: Rect) -> None:
    cells = pen.snapshot.cells
    controls = switches(pen.console)
    body = titled(pen, rect, "monitor", n_("{count} photocell", "{count} photocells", cells.size))
    if body.width > body.height:
        screen, board = pen.columns(body, min(body.height / pen.unit, body.width / pen.unit - 170), Fill(), gap=10)
    else:
        screen, board = pen.rows(body, min(body.width, body.height * 0.55) / pen.unit, Fill(), gap=10)
    recess(pen, screen, BLACK)
    _lamps(pen, Field.filling(pen.inset(screen, 7), cells.size, cells.shape[1], pen.px(90)))
    for control, place in zip(controls, pen.grid(board, len(controls), 0.8, 2), strict=True):
        place = place.clip(Rect(0, 0, pen.px(120), pen.px(120)).move_to(center=place.center))
        if pen.offer(place, control):
            pen.box(place, mix(ENAMEL, PAPER, 0.5), 8)
        on = bool(control.is_active(pen.console))
        _unused, light, handle, label, _unused = pen.rows(
            place, Fill(), 20, min(54, place.height / pen.unit - 42), 22, Fill()
        )
        pen.put(sprites.lamp(pen.px(17), sprites.LAMP_STEPS * on, True), light.center)
        pen.put(sprites.toggle(handle.height, on), handle.center)
        pen.text(control.label, label, 14, INK, "engraved", CENTRE)


def _lamps(pen: Pen, field: Field) -> None:
    """A lamp follows its cell, and burns fully for as long as the relay holds."""
    snapshot = pen.snapshot
    side = round(field.pitch)
    levels = np.maximum(0.85 * snapshot.cells**0.7, snapshot.signals).clip(0, 1)
    focus = pen.console.focus
    if pen.findings and focus and focus.kind == "response" and snapshot.machine:
        heat_map(pen, field.rect, projection(snapshot.machine, focus.number))
        for centre in field.centres(np.flatnonzero(snapshot.signals > 0.5)):
            pen.put(sprites.ring(side, TEXT, 0.25), centre)
    elif side < 5:
        pen.picture(levels[..., None] * GLOW, field.rect)
    else:
        bulbs = [sprites.lamp(side, level) for level in range(sprites.LAMP_STEPS + 1)]
        steps = np.rint(levels.ravel() * sprites.LAMP_STEPS).astype(int).tolist()
        pen.surface.fblits([(bulbs[step], corner) for step, corner in zip(steps, field.corners(side), strict=True)])
        for centre in field.centres(np.flatnonzero(snapshot.faults.get("dead_cells", ()))):
            pen.put(sprites.broken(side), centre)

    if pen.findings and focus and focus.kind == "cell":
        pen.put(sprites.ring(max(side * 2, 10), TEXT), field.centres(np.array(focus.number)))
    elif pen.findings and snapshot.machine:
        board = snapshot.machine.plugboard
        wires = pen.findings.wires
        for centre, sign in zip(field.centres(board.cells.ravel()[wires]), board.signs.ravel()[wires], strict=True):
            pen.put(sprites.badge(min(max(side + 2, 9), pen.px(36)), int(sign)), centre)

    def part(pixel: tuple[float, float]) -> Focus | None:
        return None if (cell := field.at(pixel)) is None else Focus("cell", cell)

    pen.spots.append(Spot(field.rect, part=part))
