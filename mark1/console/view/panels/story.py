"""The words: the phase of the cycle, what just happened, a caption or a closer look, and the controls of time."""

from collections.abc import Sequence

from pygame import Rect

from mark1.console.control import controls, teaching, tour
from mark1.console.control.console import Control
from mark1.console.model.player import AUTO, FLAT_OUT
from mark1.console.view.pen import CENTRE, FINGER, LEFT, Fill, Pen, Spot
from mark1.console.view.theme import AMBER, BUTTON, DIM, FAINT, PAPER, RULE, TEXT, mix
from mark1.core.config import Phases


def draw(pen: Pen, rect: Rect) -> None:
    console, body = pen.console, pen.inset(rect, 18, 12)
    pen.offer(Rect(rect.topleft, (rect.width, pen.px(FINGER))), controls.ENLARGE["story"])
    if body.width > 5 * body.height:
        words, side = pen.columns(body, Fill(), 560, gap=24)
        phases, buttons = pen.rows(side, Fill(), 62, gap=8)
    else:
        phases, words, buttons = pen.rows(body, 30, Fill(), 62, gap=6)
    _phases(pen, phases)
    if console.tour is not None:
        stop, last = tour.STOPS[console.tour], console.tour + 1 == len(tour.STOPS)
        _words(pen, words, stop.title, stop.text)
        count, leave, on = pen.columns(buttons, Fill(), 150, 190, gap=8)
        pen.text(f"{console.tour + 1} of {len(tour.STOPS)}", count, 19, DIM)
        pen.button(leave, controls.BACK, label="Leave", icon="")
        pen.button(on, controls.NEXT, 21, AMBER, "Finish" if last else None, face="bold")
        return
    if pen.findings:
        _words(pen, words, pen.findings.title, pen.findings.text)
    else:
        caption = teaching.hint(console) if console.player.card else console.session.caption
        _words(pen, words, console.player.sentence, caption)
    if pen.findings and console.pinned:
        _row(pen, buttons, [each for each in pen.findings.controls if console.permits(each.group)])
    elif console.permits("run"):
        _transport(pen, buttons)


def _words(pen: Pen, rect: Rect, headline: str, text: str) -> None:
    head, rest = pen.rows(rect, max(46, rect.height / pen.unit * 0.28), Fill(), gap=2)
    pen.text(headline, head, 34, TEXT, "serif")
    pen.text(text, rest, 23, mix(DIM, TEXT, 0.3), down=LEFT)


def _phases(pen: Pen, rect: Rect) -> None:
    snapshot = pen.snapshot
    for phase, (name, place) in enumerate(zip(Phases._fields, pen.columns(rect, *[Fill()] * 4, gap=6), strict=True)):
        _, label, bar, _ = pen.rows(place, Fill(), 22, 4, Fill(), gap=1)
        now = snapshot.phase == phase
        pen.text(f"{phase + 1} {name}", label, 14, AMBER if now else FAINT, "engraved")
        pen.box(bar, mix(RULE, AMBER, 0.35) if snapshot.phase is not None and phase < snapshot.phase else RULE, 2)
        if now:
            pen.box(Rect(bar.topleft, (bar.width * snapshot.through, bar.height)), AMBER, 2)


def _row(pen: Pen, rect: Rect, actions: Sequence[Control]) -> None:
    *places, close = pen.columns(rect, *[Fill()] * max(3, len(actions)), 62, gap=6)
    for control, place in zip(actions, places, strict=False):
        pen.button(place, control, 17)
    pen.button(close, controls.BACK, label="")


def _transport(pen: Pen, rect: Rect) -> None:
    player = pen.console.player
    sizes = Fill(9), Fill(6), Fill(6), Fill(6), Fill(8), 4, FINGER, Fill(9), FINGER
    run, *steps, mistake, _, slower, speed, faster = pen.columns(rect, *sizes, gap=6)
    label, icon = ("Pause", "pause") if player.running else ("Run", "play")
    pen.button(run, controls.RUN, 16, PAPER, label, icon)
    for control, place in zip((*controls.STEPS, controls.MISTAKE), (*steps, mistake), strict=True):
        pen.button(place, control, 16)
    pen.button(slower, controls.SLOWER, label="", colour=BUTTON)
    pen.button(faster, controls.FASTER, label="", colour=BUTTON)
    named = {AUTO: ("Auto", "speed"), FLAT_OUT: ("Flat out", "speed")}
    figure, unit = named.get(player.speed, (f"{player.speed:,g}", "cards / s"))
    upper, lower = pen.rows(pen.inset(speed, 0, 6), Fill(3), Fill(2))
    pen.text(figure, upper, 20, TEXT, "bold", CENTRE)
    pen.text(unit, lower, 15, DIM, align=CENTRE)
    pen.spots.append(Spot(speed, "On Auto, each lesson starts slowly and gathers speed."))
