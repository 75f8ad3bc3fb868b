"""The whole console, drawn from back to front."""

import copy

from pygame import Rect, Surface

from mark1.console.control import buttons_and_keys, tour
from mark1.console.control.console_state import Console, Screen
from mark1.console.control.wiring import can_be_wired
from mark1.console.language import _
from mark1.console.model.condition import subtitle
from mark1.console.view import backdrop, menu, visitor, worked_mistake
from mark1.console.view.layout import NAME_STRIP, Layout, alone, lay_out, unit_of
from mark1.console.view.lettering import fitted, lettering
from mark1.console.view.panels import (
    camera,
    cords,
    curve,
    diagram,
    memory,
    meters,
    monitor,
    plugboard,
    rack,
    response,
    story,
    teach,
    worked_step,
)
from mark1.console.view.pen import CENTRE, Fill, Pen, Spot, Words
from mark1.console.view.theme import AMBER, BLACK, INK, PAPER, Colour, mix
from mark1.errors import InputError

_PANELS = {
    module.__name__.rpartition(".")[2]: module.draw
    for module in (
        camera,
        cords,
        curve,
        diagram,
        memory,
        meters,
        monitor,
        plugboard,
        rack,
        response,
        story,
        teach,
        worked_step,
    )
}


class Scene:
    """Remembers its backdrop, and where the last frame put its controls, panels and words."""

    def __init__(self) -> None:
        self.spots: list[Spot] = []
        self.words: list[Words] = []
        self.places: dict[str, Rect] = {}
        self._backdrop: tuple[object, Surface] | None = None

    def draw(
        self, surface: Surface, console: Console, notice: str = "", marked: Rect | None = None, tip: bool = False
    ) -> None:
        """`marked` is the place of the spot that is under the pointer, and `tip` asks for its tooltip."""
        if console.visit:
            self._draw_for_visitor(surface, console, console.visit.screen(), notice)
            return
        pen = Pen(surface, unit_of(surface.size), console, marked)
        layout = lay_out(pen)
        self._panels(pen, layout)
        self.places = {panel.name: panel.rect for panel in layout.panels} | pen.places
        if console.tour is not None:
            _spotlight(pen, layout, tour.STOPS[console.tour].panel)
        elif console.offer_tour and layout.cabinet:
            _offer(pen, layout.cabinet)
        if console.mistake:
            worked_mistake.draw(pen, console.mistake)
        elif console.menu:
            menu.draw(pen, console.menu(console))
        if notice or console.message:
            banner(pen, notice or console.message)
        spot = next((spot for spot in reversed(pen.spots) if spot.rect == marked), None)
        if tip and spot and spot.tip and spot.rect != surface.get_rect():
            _tooltip(pen, spot)
        self.spots = pen.spots
        self.words = pen.words

    def _draw_for_visitor(self, surface: Surface, console: Console, screen: Screen, notice: str) -> None:
        pen = Pen(surface, min(surface.size) / 1080, console)
        visitor.draw(pen, screen)
        if notice or console.message:
            banner(pen, notice or console.message, 40)
        self.spots = pen.spots
        self.words = pen.words
        self.places = pen.places

    def draw_alone(self, surface: Surface, console: Console, name: str) -> None:
        """One panel, with no buttons."""
        if name in ("plugboard", "cords") and not can_be_wired(console):
            raise InputError("this machine has no plugboard", "--panel")
        pen = Pen(surface, unit_of(surface.size), console)
        pen.bare = True
        self._panels(pen, alone(pen, name))

    def _panels(self, pen: Pen, layout: Layout) -> None:
        self._draw_backdrop(pen, layout)
        if layout.header:
            _header(pen, layout.header)
        for panel in layout.panels:
            _PANELS[panel.name](pen.scaled(panel.scale), panel.rect)

    def _draw_backdrop(self, pen: Pen, layout: Layout) -> None:
        name = _("Mark I Perceptron") if pen.snapshot.machine else _("Later than the Mark I")
        key = pen.surface.size, layout, name, pen.theme
        if not self._backdrop or self._backdrop[0] != key:
            painter = copy.copy(pen)
            painter.surface = Surface(pen.surface.size, 0, 32)
            painter.words = []
            backdrop.draw(painter, layout, name)
            self._backdrop = key, painter.surface
        pen.surface.blit(self._backdrop[1])


def _header(pen: Pen, rect: Rect) -> None:
    console = pen.console
    menus = [control for control in buttons_and_keys.MENUS if console.permits(control.group)]
    menus += console.host_controls
    if console.enlarged:
        menus.append(buttons_and_keys.WHOLE_CONSOLE)
    if rect.height > pen.px(100):
        words, row = pen.rows(rect, Fill(), Fill(), gap=6)
        places = pen.columns(row, *[Fill()] * len(menus), gap=8)
    else:
        words, *places = pen.columns(rect, Fill(), *(pen.width(each.label, 18) + 30 for each in menus), gap=8)
    for control, place in zip(menus, places, strict=True):
        pen.button(pen.inset(place, 0, 2), control, 18, mix(pen.theme.wall, pen.theme.text, 0.07))
    title, line = pen.rows(words, Fill(), 22)
    pen.text(console.title, title, 26, pen.theme.text, "serif")
    pen.text(subtitle(console.session), line, 17, pen.theme.dim)


def _spotlight(pen: Pen, layout: Layout, name: str) -> None:
    """Darken all but one panel and the words, and let only the tour's own buttons be pressed."""
    lit = [panel.rect for panel in layout.panels if panel.name in (name, "story")]
    kept = [(pen.surface.subsurface(rect).copy(), rect) for rect in (each.clip(pen.surface.get_rect()) for each in lit)]
    pen.dim(pen.surface.get_rect(), 0.38)
    pen.surface.blits(kept)
    pen.spots[:] = [spot for spot in pen.spots if spot.control in (buttons_and_keys.BACK, buttons_and_keys.NEXT)]


def _offer(pen: Pen, cabinet: Rect) -> None:
    rect = Rect(0, 0, pen.px(900), pen.px(NAME_STRIP + 6)).move_to(midtop=cabinet.move(0, -pen.px(3)).midtop)
    pen.box(rect, pen.theme.wall, 14, edge=AMBER)
    words, yes, no = pen.columns(pen.inset(rect, 20, 6), Fill(), 190, 140, gap=10)
    pen.spots.append(Spot(rect))
    pen.text(_("New here? Follow one card through the machine."), words, 20)
    pen.button(yes, buttons_and_keys.TOUR, 20, AMBER, _("Take the tour"))
    pen.button(no, buttons_and_keys.BACK, 20, label=_("Not now"), icon="")


def _label(pen: Pen, text: str, size: float, widest: float, ink: Colour) -> tuple[Surface, Rect]:
    width = min(pen.px(widest), pen.surface.width - pen.px(80))
    lines, fitting = fitted(text, "sans", pen.px(size), width, pen.px(size * 6))
    words = lettering(lines or ("",), "sans", fitting, ink, CENTRE)
    return words, words.get_rect().inflate(pen.px(size * 1.8), pen.px(size * 1.1))


def banner(pen: Pen, text: str, size: float = 26) -> None:
    words, rect = _label(pen, text, size, 1400, INK)
    rect.midtop = pen.surface.width // 2, pen.px(78)
    pen.box(rect, AMBER, 12, edge=BLACK)
    pen.put(words, rect.center)


def _tooltip(pen: Pen, spot: Spot) -> None:
    words, rect = _label(pen, spot.tip, 19, 520, INK)
    above = spot.rect.y > rect.height + pen.px(16)
    rect.center = spot.rect.centerx, spot.rect.y - rect.height // 2 - pen.px(8)
    rect.y = rect.y if above else spot.rect.bottom + pen.px(8)
    rect = rect.clamp(pen.inset(pen.surface.get_rect(), 8))
    pen.box(rect, PAPER, 8, edge=BLACK)
    pen.put(words, rect.center)
