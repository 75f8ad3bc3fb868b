"""Machines whose lesson's activity passes the limit on what is kept, on one thread and on two.

Set MARK1_LONG=1, with --data, to time Kussul's 512,000 A-units too, which takes some minutes.
"""

from harness import Row, main, two_threads  # isort: skip

import os
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import peer

import mark1

PASSES = 5


def _sized(binary: np.ndarray, digits: np.ndarray, units: int) -> Row:
    wiring = {"association.units": units, "plugboard.wiring": "random"}
    active = mark1.Machine("large", 1, wiring).associate(binary[:500]).sum(axis=1).mean()

    def seconds() -> float:
        machine = mark1.Machine("large", 1, wiring)
        started = time.perf_counter()
        machine.train(binary, digits, PASSES)
        return time.perf_counter() - started

    one = seconds()
    with two_threads():
        two = seconds()
    each = one / (PASSES * len(binary) * units) * 1e12
    work = f"{units:,} A-units, {4 * active * len(binary) / 1e6:,.0f} MB of activity, two threads"
    return Row(work, two, f"one thread, at {each:.0f} ps a unit and presentation", one)


def _kussul(data: Path) -> Row:
    from mark1.experiments.scenario import load_plan
    from mark1.replays.trials import Trials

    plan = load_plan("2001-mnist")
    largest = plan.varied({"story.claims": plan.document.data["story"]["claims"][-1:], "story.plots": []})
    with two_threads():
        started = time.perf_counter()
        Trials(largest, data, long=True).run()
        return Row("Kussul's 512,000 A-units on 780,000 pictures, two threads", time.perf_counter() - started)


def measure(data: Path | None) -> Iterator[Row]:
    whole, digits = peer.digits(data)
    binary = peer.central(whole) > 0
    _sized(binary, digits, 51_200)  # this loads the kernels
    for units in 51_200, 128_000, 256_000, 384_000, 512_000:
        yield _sized(binary, digits, units)
    if data and os.environ.get("MARK1_LONG"):
        yield _kussul(data)


if __name__ == "__main__":
    main(measure)
