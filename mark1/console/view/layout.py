"""Where the panels go, in a window of any size and either way up."""

from typing import NamedTuple

from pygame import Rect

from mark1.console.view.pen import Fill, Pen

BAYS = {"monitor": 292, "plugboard": 290, "rack": 566, "memory": 480, "response": 240, "meters": 132}
NAME_STRIP, PLINTH = 48, 18
_GAP = 16
_LECTURE = 1.75  # how much larger an enlarged panel is drawn


class Placed(NamedTuple):
    name: str
    rect: Rect
    scale: float = 1
    in_cabinet: bool = False


class Layout(NamedTuple):
    header: Rect
    cabinet: Rect | None
    panels: list[Placed]


def unit_of(size: tuple[int, int]) -> float:
    """Pixels in a design unit."""
    return min(max(size) / 1920, min(size) / 1080)


def lay_out(pen: Pen) -> Layout:
    whole = pen.inset(pen.surface.get_rect(), 22, 12)
    header, body = pen.rows(whole, 60 if whole.width >= whole.height else 126, Fill(), gap=10)
    body.height -= pen.px(8)
    planar, machine = pen.snapshot.cells.size == 2 and pen.snapshot.picture.ndim == 2, pen.snapshot.machine
    wired = bool(machine) and not (planar and machine and machine.config.plugboard.wiring == "identity")
    bays = {name: width for name, width in BAYS.items() if {"plugboard": wired, "memory": planar}.get(name, True)}
    if planar:
        bays |= {"monitor": 230, "rack": 330}
    if (enlarged := pen.console.enlarged) and (wired or enlarged != "plugboard"):
        return _enlarged(pen, header, body, enlarged)
    beside = [] if planar else ["memory"]
    if body.width >= body.height:
        upper, lower = pen.rows(body, Fill(640), Fill(322), gap=_GAP)
        camera, cabinet = pen.columns(upper, Fill(340), Fill(1520), gap=_GAP)
        teach, lower = pen.columns(lower, camera.width / pen.unit, Fill(), gap=_GAP)
        story, *charts = pen.columns(lower, Fill(780), *[Fill(280) for _ in beside], Fill(440 + 200 * planar), gap=_GAP)
        tiers = [list(bays)]
    else:
        cabinet, story, lower = pen.rows(body, Fill(880), Fill(250), Fill(610), gap=_GAP)
        camera, lower = pen.columns(lower, Fill(380), Fill(640), gap=_GAP)
        lower, teach = pen.rows(lower, Fill(), Fill(), gap=_GAP)
        charts = pen.columns(lower, *[Fill(275) for _ in beside], Fill(380), gap=_GAP)
        first = [name for name in bays if name in ("monitor", "plugboard", "memory", "meters")]
        bays |= {"monitor": 360, "meters": 150 + 30 * planar}
        tiers = [first, [name for name in bays if name not in first]]
    panels = [Placed("camera", camera), Placed("teach", teach), Placed("story", story)]
    panels += map(Placed, [*beside, "curve"], charts)
    for tier, names in zip(pen.rows(_front(pen, cabinet), *[Fill() for _ in tiers]), tiers, strict=True):
        rects = pen.columns(tier, *[Fill(bays[name]) for name in names])
        panels += [Placed(name, rect, 1, True) for name, rect in zip(names, rects, strict=True)]
    return Layout(header, cabinet, panels)


def _front(pen: Pen, cabinet: Rect) -> Rect:
    return pen.rows(cabinet, NAME_STRIP, Fill(), PLINTH)[1]


def _enlarged(pen: Pen, header: Rect, body: Rect, name: str) -> Layout:
    if name == "story":
        return Layout(header, None, [Placed(name, body, 2.3 if body.width > body.height else 1.3)])
    main, story = pen.rows(body, Fill(), 210 if body.width > body.height else 380, gap=_GAP)
    panels = [Placed("story", story, 1.3)]
    if name in BAYS and name != "memory":
        return Layout(header, main, [*panels, Placed(name, _front(pen, main), _LECTURE, True)])
    if name == "camera":
        main, teach = (pen.columns if body.width > body.height else pen.rows)(main, Fill(3), Fill(2), gap=_GAP)
        panels.append(Placed("teach", teach, _LECTURE))
    return Layout(header, None, [*panels, Placed(name, main, _LECTURE)])
