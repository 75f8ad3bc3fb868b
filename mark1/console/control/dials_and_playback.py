"""Changing the machine by hand, and moving through time: dials, settings, speed and rewinding."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

from mark1.compute import rng
from mark1.console.control.console_state import Console, Focus
from mark1.console.language import N_, _, number
from mark1.console.model import narration
from mark1.console.model.player import SPEEDS
from mark1.console.model.snapshot import CardPlayback
from mark1.errors import InputError
from mark1.experiments.steps import Step, Turn
from mark1.settings.model import setting_at


class Setting(NamedTuple):
    """A setting that the console offers, if the machine has it. The first choice is a switch's off, the last its on."""

    label: str
    key: str
    choices: tuple[Any, ...]

    def value(self, console: Console) -> Any:
        return self._in(console.session.learner.config)

    def _in(self, config: Any) -> Any:
        return setting_at(config, self.key)

    def meaning(self, console: Console) -> str:
        *parts, name = self.key.split(".")
        field = type(reduce(getattr, parts, console.session.learner.config)).model_fields[name]
        unit = field.json_schema_extra.get("unit") if isinstance(field.json_schema_extra, dict) else ""
        description = f"{field.description} ({unit})" if unit else field.description
        return _("{description}. The setting is {key}.", description=description, key=self.key)

    def choose(self, console: Console, value: Any) -> None:
        console.do(set={self.key: value})

    def is_on(self, console: Console) -> bool:
        return bool(self.value(console) != self.choices[0])

    def flip(self, console: Console) -> None:
        """Off; or on, as the scenario had it if it was on there."""
        first = self._in(console.session.plan.config)
        on = self.choices[-1] if first in (None, self.choices[0]) else first
        self.choose(console, self.choices[0] if self.is_on(console) else on)


SETTINGS = (
    Setting(N_("Photocell threshold"), "photocells.threshold", (0.1, 0.3, 0.5, 0.7, 0.9)),
    Setting(N_("Read noise"), "photocells.read_noise", (0, 0.01, 0.06, 0.2, 0.4)),
    Setting(N_("A-unit threshold"), "association.threshold", (0, 1, 2, 3, 4, 5)),
    Setting(N_("R-unit threshold"), "response.threshold_v", (-1, -0.3, 0, 0.3, 1)),
    Setting(N_("Backlash"), "motors.backlash_v", (0, 0.01, 0.04, 0.1, 0.3)),
    Setting(N_("Procedure"), "trainer.procedure", ("corrective", "forced", "spontaneous")),
    Setting(N_("Value system"), "trainer.system", ("alpha", "beta", "gamma")),
    Setting(N_("Learning rate"), "trainer.rate", (0.02, 0.1, 0.5, 1, 5)),
    Setting(N_("Learning rate"), "descent.rate", (0.001, 0.01, 0.1, 0.3, 1, 3)),
    Setting(N_("Momentum"), "descent.momentum", (0, 0.5, 0.9)),
)
SWITCHES = (
    Setting(N_("Noise"), "photocells.read_noise", (0, 0.06)),
    Setting(N_("Lag"), "photocells.fall_s", (0, 0.2)),
    Setting(N_("Slack"), "motors.backlash_v", (0, 0.04)),
    Setting(N_("Decay"), "potentiometers.decay", (0, 0.005)),
    Setting(N_("Hold"), "trainer.hold", (1, 10)),
    Setting(N_("Forced"), "trainer.procedure", ("corrective", "forced")),
)


def turn_dial(console: Console, focus: Focus) -> Callable[[float], None]:
    """Take hold of a dial. The function turns it by some volts from where it stood."""
    machine = console.snapshot.machine
    assert machine
    bank = console.snapshot.banks[focus.bank]
    start = float(bank.values[bank.units == focus.number][0])
    r_unit = focus.bank if machine.config.shared else 0
    held = False

    def turn(volts: float) -> None:
        nonlocal held
        if machine.devices.stuck[r_unit, focus.number]:
            raise InputError(_("This dial is stuck."))
        action = Turn(unit=focus.number, r_unit=r_unit, volts=round(start + volts, 3))
        console.player.pause()
        if held:
            console.session.turn_on(action)
            console.player.look(narration.of_last_step(console.session))
        else:
            console.do(turn=action)
        console.pinned = focus
        held = True

    return turn


def retake_exam(console: Console) -> None:
    console.player.pause()
    console.do(test=console.session.exam())


def rewire(console: Console) -> None:
    console.do(set={"seeds.wiring": rng.key(console.session.learner.seeds.wiring, "rewired") >> 40})
    console.player.look(_("The plugboard is rewired, so the dials now mean nothing."))


def switch_config(console: Console, name: str) -> None:
    """The same scenario from its start, and the same deck, on another machine."""
    old = console.session
    if old.tape[:1] and old.tape[0].kind == "load":
        raise InputError(_("A saved machine keeps its own config. Choose a scenario first."))
    plan = old.plan.varied({"machine": name}, "the config")
    steps = [Step.of(step.action) for step in plan.scenario.steps if step.kind not in ("caption", "machine")]
    words = {"steps": steps, "story": None, "description": _("The same cards as before, shown to another machine.")}
    console.play(replace(plan, scenario=plan.scenario.model_copy(update=words)))  # its words were of the old machine
    if console.session.learner.config.photocells.shape == old.learner.config.photocells.shape:
        console.session.pile = old.pile
        console.session.keeps_pile = old.keeps_pile or bool(old.pile)


def run_or_pause(console: Console) -> None:
    player = console.player
    if player.running:
        player.pause()
    else:
        console.start(player.run_out() if console.session.step else player.run(), running=True)


def change_speed(console: Console, by: int) -> None:
    player = console.player
    player.speed = SPEEDS[min(max(SPEEDS.index(player.speed) + by, 0), len(SPEEDS) - 1)]


def to_mistake(console: Console) -> None:
    def explain(showing: CardPlayback) -> None:
        console.mistake = showing if showing.read.machine and not console.shows_textbook else None

    console.start(console.player.to_mistake(explain), running=True)


def turn_page(console: Console, by: int) -> None:
    """Go to the next caption, or back to the one before."""
    marks = console.player.captioned()
    place = console.session.place
    begun = sum(number < place.step + bool(place.into) for number in marks)
    wanted = begun if by > 0 else max(begun - 2, 0)
    if wanted >= len(marks):
        raise InputError(_("That was the last caption.") if marks else _("This scenario has no captions."))
    console.start(console.player.to_step(marks[wanted]), running=True)


def rewind(console: Console) -> Callable[[float], None]:
    """Take hold of the curve. The function goes to a number of cards along it."""
    with console.undoable():
        console.player.pause()

    def go(cards: float) -> None:
        console.session.rewind(cards)
        console.player.look(
            _("Rewound to card {number}. Run goes on from here.", number=number(console.session.curve.cards))
        )

    return go
