"""Doing beforehand what visitors may do, so that none of them has to wait while a kernel is compiled."""

from collections.abc import Iterator

from mark1.console.control import dials_and_playback, menus, teaching, wiring
from mark1.console.control.console_state import Console, Focus
from mark1.console.control.kiosk import Kiosk
from mark1.console.model.session import checked
from mark1.experiments.scenario import Plan, load_plan
from mark1.hardware.engine import weight_maps


def reachable(kiosk: Kiosk) -> list[Plan]:
    console = kiosk.console
    plans = list(kiosk.plans)
    if not any(plan.name == "letters" for plan in plans):
        plans.append(load_plan("letters"))  # every visit starts from it
    if console.permits("scenarios"):
        plans += [load_plan(entry.name) for entry in menus.cached_catalogue() if entry.kind not in ("config", "device")]
    if console.permits("settings"):
        plans += [load_plan("letters", entry.name) for entry in menus.configs(console)]
    return plans


def rehearse(plan: Plan) -> None:
    console = Console(checked(plan))
    while console.session.step:
        _a_card(console)
        if console.session.place.into:
            console.session.hurry()
    for _ in _edits(console):
        console.attempt(_a_card, console)


def _a_card(console: Console) -> None:
    console.start(console.player.step("card"))
    while console.player.task:
        console.update(0.05)
    weight_maps.maps(console.snapshot.learner)  # as the window does, to draw them


def _edits(console: Console) -> Iterator[object]:
    """One after another, the things that take a machine down a path of its own. Some will be refused."""
    teaching.touch_card(console, (0.3, 0.3))((0.7, 0.7))
    console.player.catch_up()
    yield None
    yield console.attempt(teaching.nudge, console, 1, 1, 5)
    if machine := console.snapshot.machine:
        yield console.attempt(dials_and_playback.turn_dial(console, Focus("unit", 0)), machine.config.pulse_v / 3)
    for setting in (*dials_and_playback.SWITCHES, *dials_and_playback.SETTINGS):
        if setting.value(console) is not None:
            yield console.attempt(setting.choose, console, setting.choices[-1])
    yield console.attempt(teaching.teach, console, console.session.classes[0]) if console.session.classes else None
    teaching.touch_card(console, (0.3, 0.7))((0.7, 0.3))
    console.player.catch_up()
    yield console.attempt(teaching.add_class, console, "rehearsal")
    yield console.attempt(wiring.empty_board, console)
