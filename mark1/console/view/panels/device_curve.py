"""How the machine's kind of device answers pulses up and then down, with one chosen device's place on that."""

import numpy as np
from pygame import Rect

from mark1.console.language import N_, _
from mark1.console.model.narration import volts
from mark1.console.view import sprites
from mark1.console.view.panels.parts import titled
from mark1.console.view.pen import CENTRE, Fill, Pen
from mark1.core.config import MICRO
from mark1.hardware.capabilities import has_devices
from mark1.hardware.config import DeviceConfig
from mark1.hardware.devices.device import full_swing, responses

_drawn: list[tuple[DeviceConfig, np.ndarray]] = []  # the last config, and its curve


def chosen_volts(pen: Pen) -> float | None:
    """The value of the device that has been tapped, if one has."""
    focus = pen.console.pinned
    learner = pen.snapshot.learner
    if not (focus and focus.kind == "unit" and pen.findings and has_devices(learner)):
        return None
    bank = pen.snapshot.banks[focus.bank]
    weight = float(bank.values[bank.units == focus.number].sum())
    if pen.snapshot.machine:
        return weight
    return weight * float(abs(learner.devices.values).max() / MICRO / (abs(pen.snapshot.learner.values).max() or 1))


def _curve(config: DeviceConfig) -> np.ndarray:
    """(steps, 2): the pulses so far, and the mean volts of a few devices."""
    if not _drawn or _drawn[0][0] is not config:
        pulses = np.append(0, full_swing(config))
        means = responses(config, pulses, 32, 1, "volts").mean(axis=1)
        _drawn[:] = [(config, np.column_stack([np.cumsum(abs(pulses)), means]))]
    return _drawn[0][1]


def draw(pen: Pen, rect: Rect, value: float) -> None:
    config = pen.snapshot.learner.config
    plot, label = pen.rows(titled(pen, rect, "memory", N_("Its response"), pale=False), Fill(), 44, gap=6)
    curve = _curve(config)
    shares = np.column_stack([curve[:, 0] / curve[-1, 0], curve[:, 1] / config.full_scale_v / 2 + 0.5]).clip(0, 1)
    points = np.array(plot.bottomleft) + shares * (plot.width, -plot.height)
    peak = int(curve[:, 1].argmax())
    for part, colour in (slice(peak + 1), pen.theme.warm), (slice(peak, None), pen.theme.cool):
        pen.line(points[part], colour, 3)
        pen.put(sprites.disc(pen.px(14), pen.theme.text), points[part][abs(curve[part, 1] - value).argmin()])
    pen.text(
        _("Pulses up, then down. It stands at {value}.", value=volts(value)), label, 16, pen.theme.dim, align=CENTRE
    )
