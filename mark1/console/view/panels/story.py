"""The words: the phase of the cycle, what just happened, a caption or a closer look, and the playback controls."""

from collections.abc import Sequence

from pygame import Rect

from mark1.console import language
from mark1.console.control import buttons_and_keys, teaching, tour
from mark1.console.control.console_state import Control
from mark1.console.language import N_, _, localised, translated
from mark1.console.model.exported import DESCRIPTION
from mark1.console.model.player import AUTO, FLAT_OUT
from mark1.console.view.pen import CENTRE, FINGER, RIGHT, TOP, Fill, Pen, Spot
from mark1.console.view.theme import AMBER, PAPER, mix

_PHASES = N_("expose"), N_("read"), N_("reinforce"), N_("rest")


def draw(pen: Pen, rect: Rect) -> None:
    console = pen.console
    body = pen.inset(rect, 18, 12)
    pen.offer(Rect(rect.topleft, (rect.width, pen.px(FINGER))), buttons_and_keys.ENLARGE["story"])
    if body.width > 5 * body.height:
        words, side = pen.columns(body, Fill(), 620, gap=24)
        phases, buttons = pen.rows(side, Fill(), 62, gap=8)
    else:
        phases, words, buttons = pen.rows(body, 28, Fill(), 58, gap=4)
    _phases(pen, phases)
    if console.tour is not None:
        stop = tour.STOPS[console.tour]
        last = console.tour + 1 == len(tour.STOPS)
        _words(pen, words, stop.title, stop.text)
        count, leave, on = pen.columns(buttons, Fill(), 150, 190, gap=8)
        pen.text(_("{number} of {count}", number=console.tour + 1, count=len(tour.STOPS)), count, 19, pen.theme.dim)
        pen.button(leave, buttons_and_keys.BACK, label=_("Leave"), icon="")
        pen.button(on, buttons_and_keys.NEXT, 21, AMBER, _("Finish") if last else None, face="bold")
        return
    if pen.findings and console.pinned:
        _words(pen, words, pen.findings.title, pen.findings.text)
        _row(pen, buttons, [each for each in pen.findings.controls if console.permits(each.group)])
        return
    _narration(pen, words)
    if console.permits("run") and not pen.bare:
        _transport(pen, buttons)


def _narration(pen: Pen, rect: Rect) -> None:
    """The caption in large type, over what has just happened or what is being pointed at."""
    console = pen.console
    step = console.session.captioned_step
    detail = f"{pen.findings.title}. {pen.findings.text}" if pen.findings else console.player.sentence
    if console.player.card:
        _words(pen, rect, console.player.sentence, detail if pen.findings else teaching.hint(console))
    elif not step:
        about = "" if console.session.by_hand else console.session.plan.scenario.description.removeprefix(DESCRIPTION)
        _words(pen, rect, console.player.sentence, detail if pen.findings else about)
    else:
        caption, foot = pen.rows(rect, Fill(), 46, gap=2)
        sentence, place = pen.columns(foot, Fill(), 90, gap=8)
        number, count = console.session.caption_place
        pen.text(step.caption_in(language.current().code), caption, 34, pen.theme.text, "serif", down=TOP)
        pen.text(detail, sentence, 17 if pen.findings else 21, pen.theme.warm)
        pen.text(_("{number} of {count}", number=number, count=count), place, 19, pen.theme.dim, align=RIGHT)


def _words(pen: Pen, rect: Rect, headline: str, text: str) -> None:
    head, rest = pen.rows(rect, max(46, rect.height / pen.unit * 0.28), Fill(), gap=2)
    pen.text(headline, head, 34, pen.theme.text, "serif")
    pen.text(text, rest, 23, mix(pen.theme.dim, pen.theme.text, 0.3), down=TOP)


def _phases(pen: Pen, rect: Rect) -> None:
    snapshot = pen.snapshot
    for phase, (name, place) in enumerate(zip(_PHASES, pen.columns(rect, *[Fill()] * 4, gap=6), strict=True)):
        label, bar = pen.rows(place, Fill(), 22, 4, Fill(), gap=1)[1:3]
        now = snapshot.phase == phase
        pen.text(f"{phase + 1} {translated(name)}", label, 14, pen.theme.warm if now else pen.theme.faint, "engraved")
        is_over = snapshot.phase is not None and phase < snapshot.phase
        pen.box(bar, mix(pen.theme.rule, AMBER, 0.35) if is_over else pen.theme.rule, 2)
        if now:
            pen.box(Rect(bar.topleft, (bar.width * snapshot.through, bar.height)), AMBER, 2)


def _row(pen: Pen, rect: Rect, actions: Sequence[Control]) -> None:
    *places, close = pen.columns(rect, *[Fill()] * max(3, len(actions)), 62, gap=6)
    for control, place in zip(actions, places, strict=False):
        pen.button(place, control, 17)
    pen.button(close, buttons_and_keys.BACK, label="")


def _speed_in_words(speed: float) -> tuple[str, str]:
    """The figure, and the word beneath it."""
    if speed == AUTO:
        return _("Auto"), _("speed")
    if speed == FLAT_OUT:
        return _("Flat out"), _("speed")
    return localised(f"{speed:,g}"), _("cards / s")


def _transport(pen: Pen, rect: Rect) -> None:
    player = pen.console.player
    sizes = Fill(9), Fill(6), Fill(6), Fill(6), Fill(8), Fill(7), FINGER, Fill(9), FINGER
    run, *steps, mistake, exam, slower, speed, faster = pen.columns(rect, *sizes, gap=6)
    label, icon = (_("Pause"), "pause") if player.running else (_("Run"), "play")
    pen.button(run, buttons_and_keys.RUN, 16, PAPER, label, icon)
    for control, place in zip(
        (*buttons_and_keys.STEPS, buttons_and_keys.MISTAKE, buttons_and_keys.EXAM), (*steps, mistake, exam), strict=True
    ):
        pen.button(place, control, 16)
    pen.button(slower, buttons_and_keys.SLOWER, label="", colour=pen.theme.button)
    pen.button(faster, buttons_and_keys.FASTER, label="", colour=pen.theme.button)
    figure, unit = _speed_in_words(player.speed)
    upper, lower = pen.rows(pen.inset(speed, 0, 6), Fill(3), Fill(2))
    pen.text(figure, upper, 20, pen.theme.text, "bold", CENTRE)
    pen.text(unit, lower, 15, pen.theme.dim, align=CENTRE)
    pen.spots.append(Spot(speed, _("On Auto, each lesson starts slowly and gathers speed.")))
