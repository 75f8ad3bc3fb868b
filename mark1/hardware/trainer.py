"""The trainer: which R-units are reinforced, and how their source sets share it out.

Each R-unit is ordered toward the lamp that it should show: always (forced), or only if its net is not on that side by
more than the margin (corrective). Under `strongest`, a correction raises the right class and lowers its strongest
rival. Spontaneous training forces the machine's own answer. With a of the n units of a set active (Rosenblatt 1958):

    alpha   active units move one pulse
    beta    active units share n / 10 pulses; in the sets with no order, all units share as much
    gamma   active units move one pulse, and the others a / (n - a) of a pulse the other way
"""

from typing import NamedTuple

from mark1.compute import rng
from mark1.compute.fixed_point import FIXED_ONE, fixed_multiply
from mark1.compute.jit import inline, kernel
from mark1.compute.rng import draw, integer_below
from mark1.core.config import MICRO
from mark1.core.seeds import Seeds
from mark1.hardware.config import MachineConfig
from mark1.hardware.response import BINARY, STRONGEST, UNDECIDED, Response, Signals, lamp_for, strongest

CORRECTIVE, FORCED, SPONTANEOUS = range(3)
ALPHA, BETA, GAMMA = range(3)


class Trainer(NamedTuple):
    procedure: int
    max_pulses: int  # for one presentation; the setting `hold`
    system: int
    both_signs: bool
    margin: int
    relative_margin: int
    label_noise: int  # the share of presentations that get a wrong label
    key: int  # for random numbers


def trainer_of(config: MachineConfig, seeds: Seeds) -> Trainer:
    settings = config.trainer
    return Trainer(
        procedure=("corrective", "forced", "spontaneous").index(settings.procedure),
        max_pulses=settings.hold if settings.procedure == "corrective" else 1,
        system=("alpha", "beta", "gamma").index(settings.system),
        both_signs=settings.signs == "both",
        margin=round(settings.margin_v * MICRO),
        relative_margin=round(settings.relative_margin * FIXED_ONE),
        label_noise=round(settings.wrong * FIXED_ONE),
        key=rng.key(seeds.noise, "trainer"),
    )


@inline
def instructed(trainer: Trainer, response: Response, signals: Signals, label: int, event_key: int) -> int:
    """The class to train toward. Under the binary code its bits are the lamps, and it may be no class at all."""
    if trainer.procedure == SPONTANEOUS and response.code == STRONGEST:
        leaders = 0
        for r in range(response.units):
            if signals.lamps[r]:
                leaders += 1
                label = r if integer_below(draw(event_key, -3 - r), leaders) == 0 else label
        return label
    return _with_label_noise(trainer, response.classes, label, event_key)


@inline
def _with_label_noise(trainer: Trainer, classes: int, label: int, event_key: int) -> int:
    if trainer.label_noise and integer_below(draw(event_key, -1), FIXED_ONE) < trainer.label_noise:
        return (label + 1 + integer_below(draw(event_key, -2), classes - 1)) % classes
    return label


@kernel
def label_for_rule(trainer: Trainer, classes: int, label: int, presentation: int) -> int:
    """The label that the built-in rule would be given, for a rule that is written in Python."""
    return _with_label_noise(trainer, classes, label, draw(trainer.key, presentation))


@inline
def choose_directions(trainer: Trainer, response: Response, signals: Signals, target: int, event_key: int) -> bool:
    """Set `signals.directions`, and say whether there are any."""
    nets = signals.nets
    needed = response.dead_zone + trainer.margin
    rival = -1
    if trainer.procedure == CORRECTIVE and response.code == STRONGEST:
        rival = strongest(nets, response.units, target)
        if nets[target] - fixed_multiply(abs(nets[target]), trainer.relative_margin, 0) - nets[rival] > needed:
            return False
    any_order = 0
    for r in range(response.units):
        on = lamp_for(response.code, target, r)
        if trainer.procedure == SPONTANEOUS and response.code != STRONGEST:
            on = signals.lamps[r] if signals.lamps[r] != UNDECIDED else draw(event_key, -3 - r) & 1
        order = 2 * on - 1
        if trainer.procedure == CORRECTIVE:
            order *= order * nets[r] <= needed if rival < 0 else (r == target) | (r == rival)
        signals.directions[r] = order = order if trainer.both_signs else max(order, 0)
        any_order |= order
    return any_order != 0


@inline
def share_out(trainer: Trainer, response: Response, signals: Signals, up: int, down: int) -> None:
    """Turn the orders into drives, given how far a motor gets each way."""
    for r in range(response.units):
        order = signals.directions[r]
        active = signals.active[r]
        size = signals.source_set_sizes[r]
        forward, backward = (down, up) if order < 0 else (up, down)
        drive = order * forward
        idle = 0
        if trainer.system == GAMMA:
            if active == size:  # there is no inactive unit to move the other way
                drive = 0
            else:
                idle = -order * ((backward * active + (size - active) // 2) // (size - active))
        elif trainer.system == BETA:
            if order:
                drive = order * (forward * size // (10 * max(1, active)))
            elif response.code != BINARY:
                drive = idle = up // 10
        signals.drive[r] = drive
        signals.idle_drive[r] = idle
