"""Where the panels go, in a window of any size and either way up."""

from typing import NamedTuple

from pygame import Rect

from mark1.console.control.wiring import can_be_wired
from mark1.console.view.pen import Fill, Pen

BAYS = {"monitor": 292, "plugboard": 290, "rack": 566, "response": 240, "meters": 132}
NAME_STRIP = 48
PLINTH = 18
_IN_TEXTBOOK = {"rack": "diagram", "response": "worked_step"}
_GAP = 16
_ENLARGEMENT = 1.75  # how much larger an enlarged panel is drawn


class Placed(NamedTuple):
    name: str
    rect: Rect
    scale: float = 1
    in_cabinet: bool = False


class Layout(NamedTuple):
    header: Rect | None
    cabinet: Rect | None
    panels: list[Placed]


def unit_of(size: tuple[int, int]) -> float:
    """Pixels in a design unit."""
    return min(max(size) / 1920, min(size) / 1080)


def lay_out(pen: Pen) -> Layout:
    whole = pen.inset(pen.surface.get_rect(), 22, 12)
    header, body = pen.rows(whole, 60 if whole.width >= whole.height else 126, Fill(), gap=10)
    body.height -= pen.px(8)
    machine = pen.snapshot.machine
    bays = {name: width for name, width in BAYS.items() if machine or name != "plugboard"}
    enlarged = pen.console.enlarged
    is_there = {"plugboard": bool(machine), "cords": can_be_wired(pen.console)}
    if enlarged and is_there.get(enlarged, True):
        return _enlarged(pen, header, body, enlarged)
    if pen.console.shows_textbook:
        return _textbook(pen, header, body)
    if body.width >= body.height:
        upper, lower = pen.rows(body, Fill(640), Fill(322), gap=_GAP)
        camera, cabinet = pen.columns(upper, Fill(340), Fill(1520), gap=_GAP)
        teach, lower = pen.columns(lower, camera.width / pen.unit, Fill(), gap=_GAP)
        story, *charts = pen.columns(lower, Fill(880), Fill(250), Fill(400), gap=_GAP)
        tiers = [list(bays)]
    else:
        cabinet, story, lower = pen.rows(body, Fill(880), Fill(250), Fill(610), gap=_GAP)
        camera, lower = pen.columns(lower, Fill(380), Fill(640), gap=_GAP)
        lower, teach = pen.rows(lower, Fill(), Fill(), gap=_GAP)
        charts = pen.columns(lower, Fill(275), Fill(380), gap=_GAP)
        first = [name for name in bays if name in ("monitor", "plugboard", "meters")]
        bays |= {"monitor": 360, "meters": 150}
        tiers = [first, [name for name in bays if name not in first]]
    panels = [Placed("camera", camera), Placed("teach", teach), Placed("story", story)]
    panels += map(Placed, ["memory", "curve"], charts)
    for tier, names in zip(pen.rows(_front(pen, cabinet), *[Fill() for _ in tiers]), tiers, strict=True):
        rects = pen.columns(tier, *[Fill(bays[name]) for name in names])
        panels += [Placed(name, rect, 1, True) for name, rect in zip(names, rects, strict=True)]
    return Layout(header, cabinet, panels)


def _textbook(pen: Pen, header: Rect, body: Rect) -> Layout:
    """Two inputs are shown as a plane, and need no camera."""
    is_planar = pen.snapshot.cells.size == 2
    if body.width >= body.height:
        upper, lower = pen.rows(body, Fill(640), Fill(322), gap=_GAP)
        diagram, step, picture = pen.columns(upper, Fill(860), Fill(340), Fill(640), gap=_GAP)
        story, curve, teach = pen.columns(lower, Fill(1060), Fill(440), Fill(340), gap=_GAP)
    else:
        diagram, middle, story, lower = pen.rows(body, Fill(520), Fill(620), Fill(320), Fill(280), gap=_GAP)
        step, picture = pen.columns(middle, Fill(380), Fill(640), gap=_GAP)
        curve, teach = pen.columns(lower, Fill(), Fill(), gap=_GAP)
    places = {"diagram": diagram, "worked_step": step, "story": story, "curve": curve, "teach": teach}
    places["memory" if is_planar else "camera"] = picture
    return Layout(header, None, [Placed(name, rect) for name, rect in places.items()])


def alone(pen: Pen, name: str) -> Layout:
    """One panel that fills the picture, for export."""
    whole = pen.inset(pen.surface.get_rect(), 12)
    if pen.console.shows_textbook and name in _IN_TEXTBOOK:
        return Layout(None, None, [Placed(_IN_TEXTBOOK[name], whole, _ENLARGEMENT)])
    if name in BAYS:
        return Layout(None, whole, [Placed(name, _front(pen, whole), _ENLARGEMENT, True)])
    return Layout(None, None, [Placed(name, whole, _ENLARGEMENT)])


def _front(pen: Pen, cabinet: Rect) -> Rect:
    return pen.rows(cabinet, NAME_STRIP, Fill(), PLINTH)[1]


def _enlarged(pen: Pen, header: Rect, body: Rect, name: str) -> Layout:
    if name == "story":
        return Layout(header, None, [Placed(name, body, 2.3 if body.width > body.height else 1.3)])
    main, story = pen.rows(body, Fill(), 230 if body.width > body.height else 380, gap=_GAP)
    panels = [Placed("story", story, 1.3)]
    if pen.console.shows_textbook and name in _IN_TEXTBOOK:
        return Layout(header, None, [*panels, Placed(_IN_TEXTBOOK[name], main, 1.3)])
    if name == "cords":
        return Layout(header, None, [*panels, Placed(name, main, 1.2)])
    if name in BAYS:
        return Layout(header, main, [*panels, Placed(name, _front(pen, main), _ENLARGEMENT, True)])
    if name == "camera":
        main, teach = (pen.columns if body.width > body.height else pen.rows)(main, Fill(3), Fill(2), gap=_GAP)
        panels.append(Placed("teach", teach, _ENLARGEMENT))
    return Layout(header, None, [*panels, Placed(name, main, _ENLARGEMENT)])
