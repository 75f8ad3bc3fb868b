"""The bellows camera, looking down on its card, and the tools for that card."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface

from mark1.console.control import teaching
from mark1.console.control.buttons_and_keys import CENTRING, ENLARGE, TOOLS
from mark1.console.language import _
from mark1.console.model.snapshot import EXPOSE
from mark1.console.view import sprites
from mark1.console.view.panels.parts import Field
from mark1.console.view.pen import CENTRE, Drag, Fill, Pen, Pixel, Spot, inside, share_of
from mark1.console.view.theme import AMBER, BLACK, BRASS, DIM, GLOW, INK, PAPER, RULE, STEEL, Colour, mix

_WOOD = (112, 66, 38)
_MAX_FRAMES = 64
_FINE = 3  # the camera is drawn this much too large, and reduced


def draw(pen: Pen, rect: Rect) -> None:
    console = pen.console
    tools_shown = (*TOOLS, CENTRING)
    if rect.width > 1.2 * rect.height:
        stand, tools = pen.columns(rect, Fill(), 90, gap=12)
        buttons = pen.rows(tools, *[Fill()] * len(tools_shown), gap=6)
        side = stand.height
    else:
        stand, tools = pen.rows(rect, Fill(), 62, gap=10)
        buttons = pen.columns(tools, *[Fill()] * len(tools_shown), gap=1)
        side = min(stand.width, stand.height * 4 // 5)
    above, below = pen.rows(stand, Fill(), side / pen.unit)
    board = inside(below)
    if above.height > pen.px(60):
        pen.offer(above, ENLARGE["camera"])
        wide = above.inflate(2 * pen.px(16), 0)  # so that the cable reaches the cabinet
        pen.surface.blit(_camera(wide.size, board.width, pen.snapshot.phase in (EXPOSE, None)), wide)
    else:
        pen.offer(Rect(rect.topleft, (board.x - rect.x, rect.height)), ENLARGE["camera"])
    draw_card(pen, board, console.permits("draw") and not pen.bare)
    for control, place in zip(tools_shown, buttons, strict=True):
        pen.button(place, control, 15)
    if pen.bare or not console.permits("draw"):
        return
    if not console.player.card and console.tour is None:
        tag = Rect(0, 0, pen.px(168), pen.px(34)).move_to(
            midbottom=(board.centerx, max(board.y + pen.px(9), rect.y + pen.px(34)))
        )
        pen.box(tag, AMBER, 17)
        pen.text(_("Draw here"), pen.inset(tag, 8, 0), 19, INK, "bold", CENTRE)
    elif console.player.card and console.player.card.frame and above.height > pen.px(60):
        tag = Rect(0, 0, board.width - pen.px(20), pen.px(46)).move_to(midbottom=board.move(0, -pen.px(4)).midtop)
        pen.box(tag, AMBER, 10)
        note = _("Centred and zoomed: our aid, which the 1960 machine lacked")
        pen.text(note, pen.inset(tag, 8, 2), 15, INK, align=CENTRE)


def draw_card(pen: Pen, board: Rect, is_live: bool) -> None:
    """The card on its board. If it is live, it can be drawn on."""
    console = pen.console
    rows, columns = pen.snapshot.cells.shape
    pen.box(board, _WOOD, 8, edge=mix(_WOOD, BRASS, 0.35))
    pen.box(pen.inset(board, 8), BLACK, 2)
    room = pen.inset(board, 10)
    if pen.snapshot.picture.ndim == 3:
        room, film = pen.rows(pen.inset(room, 6), Fill(3), Fill(2), gap=8)
        _film(pen, film)
    card = Field.filling(room, rows * columns, columns, pen.px(80)).rect
    _card(pen, card)
    if rows * columns < 16:
        pygame.draw.rect(pen.surface, RULE, card.inflate(4, 4), 1)

    def grab(pixel: Pixel) -> Drag:
        drag = teaching.touch_card(console, share_of(card, pixel))
        return lambda pixel: drag(share_of(card, pixel))

    if is_live:
        pen.spots.append(Spot(board, grab=grab, wheel=lambda clicks: teaching.nudge(console, degrees=-5 * clicks)))


def _card(pen: Pen, rect: Rect) -> None:
    card = pen.console.player.card
    ink = card.face if card else pen.snapshot.light
    pen.surface.blit(_printed(ink.tobytes(), ink.shape, rect.size), rect)
    if card and card.frame:
        _viewfinder(pen, rect, card.frame)


def _viewfinder(pen: Pen, card: Rect, frame: tuple[float, ...]) -> None:
    """The part of the card that the camera has zoomed in on."""
    left, top, width, height = frame
    seen = Rect(card.x + left * card.width, card.y + top * card.height, width * card.width, height * card.height)
    pygame.draw.rect(pen.surface, AMBER, seen.clip(card), pen.px(2), pen.px(6))


def _film(pen: Pen, rect: Rect) -> None:
    """All the frames of a sequence, with the present one marked."""
    frames = pen.snapshot.picture
    rows, columns = pen.snapshot.cells.shape
    strip, label = pen.rows(rect, Fill(), 20, gap=2)
    now = pen.snapshot.frame % len(frames)
    places = pen.grid(strip, min(len(frames), _MAX_FRAMES), columns / rows, 3)
    for number, (frame, place) in enumerate(zip(frames, places, strict=False)):
        place = inside(place, columns / rows)
        pen.box(place, AMBER if number == now else RULE)
        pen.picture(np.dstack([frame] * 3), pen.inset(place, 1.5))
    pen.text(_("frame {number} of {count}", number=now + 1, count=len(frames)), label, 16, DIM, align=CENTRE)


@lru_cache(2)
def _printed(data: bytes, shape: tuple[int, int], size: tuple[int, int]) -> Surface:
    """Only the retina's own picture of a scenario's card is known, so its edges are smoothed back into a figure."""
    from PIL import Image, ImageFilter

    ink = Image.frombytes("L", shape[::-1], data)
    levels = np.arange(256) / 255
    ways = Image.Resampling
    if 12 <= min(shape) <= 64:
        steep = np.array(ink.filter(ImageFilter.MaxFilter())) - np.array(ink.filter(ImageFilter.MinFilter())) > 170
        flat = ~steep[abs(np.array(ink, int) - 128) < 80]
        ink = ink.resize((8 * ink.width, 8 * ink.height), ways.BICUBIC).filter(ImageFilter.GaussianBlur(2.6))
        if flat.sum() <= 0.1 * flat.size:  # grey lies only along edges, so the ink is solid
            levels = ((levels - 0.46) * 9 + 0.5).clip(0, 1)
    ink = ink.resize(size, ways.NEAREST if min(shape) < 12 else ways.BILINEAR)
    surface = pygame.image.frombytes(ink.tobytes(), size, "P")
    surface.set_palette(np.rint(BLACK + levels[:, None] * np.subtract(PAPER, BLACK)).astype(int).tolist())
    converted = Surface(size, 0, 32)
    converted.blit(surface)
    return converted


@lru_cache(4)
def _camera(size: tuple[int, int], board: int, open_: bool) -> Surface:
    """From the top: the photocells' housing with its cable, the bellows, the lens, and the light that reaches it."""
    width, height = size
    surface = Surface((width * _FINE, height * _FINE), pygame.SRCALPHA)
    scale = min(height / 228, width / 300) * _FINE

    def shape(colour: Colour | tuple[int, ...], *points: tuple[float, float]) -> None:
        pygame.draw.polygon(surface, colour, [(surface.width / 2 + x * scale, y * scale) for x, y in points])

    def tapered(colour: Colour, top: float, bottom: float, above: float, below: float, shine: float = 0.25) -> None:
        """A solid that narrows downward, lit from the left."""
        for left in np.arange(-1, 1, 0.04):
            light = shine * (1 - abs(left + 0.45) * 1.7)
            tone = mix(colour, PAPER, light * 0.6) if light > 0 else mix(colour, BLACK, min(-light * 1.6, 1))
            right = min(left + 0.05, 1)
            shape(tone, (left * above, top), (right * above, top), (right * below, bottom), (left * below, bottom))

    foot = surface.height / scale
    reach = board * _FINE / 2 / scale - 10
    for y in np.arange(166, foot, 0.5):
        along = (y - 166) / (foot - 166)
        half = 16 + (reach - 16) * along
        glow = (70 if open_ else 16) * (1 - 0.75 * along)
        shape((*GLOW, round(glow)), (-half, y), (half, y), (half, y + 0.5), (-half, y + 0.5))
    edge = surface.width / 2 / scale
    for colour, radius, lift in ((16, 16, 17), 5.5, 0), ((52, 50, 48), 3.6, 1), ((96, 93, 88), 1.1, 2.4):
        for x in np.linspace(88, edge + 8, 240):
            sag = 22 - lift + 40 * np.sin((x - 88) / (edge - 80) * 2.1) ** 2
            pygame.draw.circle(surface, colour, (surface.width / 2 + x * scale, sag * scale), radius * scale)
    for y, half in (20, 90), (130, 52):
        shape(mix(BRASS, BLACK, 0.3), (-126, y - 3), (-half, y - 3), (-half, y + 3), (-126, y + 3))
    shape(mix(STEEL, BLACK, 0.45), (-134, 0), (-124, 0), (-124, foot), (-134, foot))
    shape(STEEL, (-133, 0), (-130, 0), (-130, foot), (-133, foot))
    for y in 20, 130:
        shape(BRASS, (-138, y - 8), (-120, y - 8), (-120, y + 8), (-138, y + 8))
    for fold in range(8):
        top = 38 + fold * 10.75
        half = 78 - fold * 4.6
        tapered((62, 56, 54), top, top + 5.4, half - 5, half + 2, 0.2)
        tapered((24, 22, 22), top + 5.4, top + 10.75, half + 2, half - 9.6, 0.08)
    tapered(_WOOD, 2, 38, 92, 92, 0.16)
    tapered(BRASS, 33, 36, 92, 92)
    tapered(BRASS, 4, 7, 92, 92)
    tapered(_WOOD, 124, 137, 54, 54, 0.16)
    for top, bottom, half, colour in (
        (137, 141, 27, BRASS),
        (141, 153, 20, BRASS),
        (153, 158, 23, (40, 40, 42)),
        (158, 166, 25, BRASS),
    ):
        tapered(colour, top, bottom, half, half, 0.4)
    reduced = pygame.transform.smoothscale(surface, size)
    for x in -80, 80:
        screw = sprites.screw(max(1, round(8 * scale / _FINE)), x)
        reduced.blit(screw, screw.get_rect(center=(width / 2 + x * scale / _FINE, 20 * scale / _FINE)))
    return reduced
