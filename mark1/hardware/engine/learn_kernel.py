"""The one sequential kernel: read the lamps, reinforce, rest, for one presentation after another."""

from typing import Any, NamedTuple

import numpy as np

from mark1.compute.jit import inline, kernel
from mark1.compute.rng import draw
from mark1.core.labels import NO_LABEL
from mark1.hardware.devices.kernels import decay_all
from mark1.hardware.engine.weighted_sums import add_up, count_active, fetch, reinforce
from mark1.hardware.response import BINARY, Response, Workspace, decide, read_out, signals_in
from mark1.hardware.trainer import ALPHA, CORRECTIVE, Trainer, choose_directions, instructed, share_out

ALL_TICKS = 1 << 62
READ_OUT_DRAW = -1000  # the index, among a presentation's draws, of the noise on its first read

_NETS, _LAMPS, _ORDERS = range(3)


class Record(NamedTuple):
    """What happened at each presentation."""

    answers: np.ndarray  # the class shown before any correction, or NO_ANSWER
    pulses: np.ndarray
    detail: np.ndarray  # (n, 3, R-units): nets, lamps and the first orders; no rows unless asked for

    def part(self, part: slice) -> "Record":
        return Record(self.answers[part], self.pulses[part], self.detail[part])

    @property
    def nets(self) -> np.ndarray:
        return self.detail[:, _NETS]

    @property
    def lamps(self) -> np.ndarray:
        return self.detail[:, _LAMPS]

    @property
    def orders(self) -> np.ndarray:
        return self.detail[:, _ORDERS]


def new_record(count: int, r_units: int, detail: bool = False) -> Record:
    lines = np.zeros((count if detail else 0, 3, r_units), np.int64)
    return Record(np.empty(count, np.int32), np.empty(count, np.int32), lines)


@inline
def _note(record: Record, n: int, line: int, numbers: np.ndarray) -> None:
    if len(record.detail):
        for r in range(record.detail.shape[2]):
            record.detail[n, line, r] = numbers[r]


@inline
def _present(
    activity: Any, rows: np.ndarray, labels: np.ndarray, dials: Any, law: Any, travel: np.ndarray,
    response: Response, trainer: Trainer, first: int, ticks: int, workspace: Workspace, record: Record,
) -> None:  # fmt: skip
    signals = signals_in(workspace)
    last = len(rows) - 1
    whole_pulse = len(travel) - 1
    for n in range(len(rows)):
        row = np.uint32(rows[n])
        target = labels[n]
        pulses = 0
        event_key = draw(trainer.key, first + n)
        fetch(activity, rows[min(n + 2, last)], rows[min(n + 12, last)])
        if response.mean or trainer.system != ALPHA:
            count_active(activity, row, response.units, signals)
        while pulses < trainer.max_pulses:
            add_up(activity, row, dials, response.units, signals)
            if response.noise or response.step:
                read_out(
                    response, signals, trainer.key if target == NO_LABEL else draw(event_key, READ_OUT_DRAW - pulses)
                )
            answer = decide(response, signals)
            if pulses == 0:
                record.answers[n] = answer
                _note(record, n, _NETS, signals.nets)
                _note(record, n, _LAMPS, signals.lamps)
                if target == NO_LABEL:
                    break
                target = instructed(trainer, response, signals, target, event_key)
            if not choose_directions(trainer, response, signals, target, event_key):
                break
            if pulses == 0:
                _note(record, n, _ORDERS, signals.directions)
            elapsed = min(max(0, ticks - pulses * whole_pulse), whole_pulse)
            share_out(trainer, response, signals, travel[elapsed, 0], travel[elapsed, 1])
            reinforce(activity, row, dials, law, response.units, signals, draw(event_key, pulses))
            pulses += 1
        record.pulses[n] = pulses
        if law.decay:
            decay_all(dials, law, event_key)


@kernel
def learn(
    activity: Any, rows: np.ndarray, labels: np.ndarray, dials: Any, law: Any, travel: np.ndarray,
    response: Response, trainer: Trainer, first: int, ticks: int, workspace: Workspace, record: Record,
) -> None:  # fmt: skip
    """Present `rows` of `activity`, numbering them from `first`.

    `travel[t]` is a motor's drive up and down after t ticks of a pulse. `ticks` is ALL_TICKS, or cuts reinforcement
    short so that the dials can be watched as they turn.
    """
    # `_present` is compiled twice. With the usual settings as constants, it takes a third less time.
    one_lamp = Response(1, 2, BINARY, False, response.threshold, response.dead_zone, response.scale, 0, 0)
    usual = Trainer(CORRECTIVE, 1, ALPHA, True, trainer.margin, 0, 0, trainer.key)
    is_one_lamp = response.units == 1 and not (response.mean or response.noise or response.step)
    is_usual_rule = trainer.procedure == CORRECTIVE and trainer.system == ALPHA and trainer.max_pulses == 1
    if is_one_lamp and is_usual_rule and not (trainer.label_noise or len(record.detail)):
        _present(activity, rows, labels, dials, law, travel, one_lamp, usual, first, ticks, workspace, record)
    else:
        _present(activity, rows, labels, dials, law, travel, response, trainer, first, ticks, workspace, record)
