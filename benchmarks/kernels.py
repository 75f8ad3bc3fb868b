"""Each kernel alone, beside the time that its vector loads and stores would take at the processor's full rate.

That rate is measured here, by a loop that only adds up an array which fits the first-level cache.
"""

from harness import Row, best, main  # isort: skip

from collections.abc import Callable, Iterator
from pathlib import Path

import numba
import numpy as np
import peer

from mark1 import Machine
from mark1.compute import rng
from mark1.compute.simd import aligned_zeros, filled, load, total
from mark1.hardware.engine.learn_kernel import new_record

COUNT = 60_000


@numba.njit
def _add_up(array: np.ndarray, rounds: int) -> int:
    a = b = c = d = filled(0, np.int32)
    for turn in range(rounds):
        for at in range(0, len(array) - turn % 2 * 64, 64):
            a, b = a + load(array, at), b + load(array, at + 16)
            c, d = c + load(array, at + 32), d + load(array, at + 48)
    return total(a + b + c + d)


def measure(data: Path | None) -> Iterator[Row]:
    cached = aligned_zeros((4096,), np.int32)
    access_s = best(lambda: _add_up(cached, 100_000)) / (100_000 * 254)
    yield Row("One 64-byte load and add", f"{access_s * 1e9:.2f} ns")

    def row(work: str, seconds: float, accesses: float) -> Row:
        return Row(
            work, f"{seconds / COUNT * 1e9:.0f} ns", f"{accesses:.0f} accesses: {accesses * access_s * 1e9:.0f} ns"
        )

    whole, digits = peer.digits(data)
    binary = peer.central(whole) > 127
    order = rng.shuffles(1, COUNT)[0]
    machine = Machine("mark1")
    frames = machine.frames(binary)
    yield row("Sense, `mark1`", best(lambda: machine.photocells.expose(frames, order, 0)), 25 * 9)
    lit = machine.photocells.look(frames, order).lit
    # For 512 pictures: 20 wires to each unit, and five rounds of loads and stores in each transposition.
    yield row(
        "Associate, 512 A-units", best(lambda: machine.pipeline.association.fire(lit)), (512 * 20 + 928 * 10) / 512 + 58
    )
    yield from _learning(binary, digits, order, row)


def _learning(binary: np.ndarray, digits: np.ndarray, order: np.ndarray, row: Callable[..., Row]) -> Iterator[Row]:
    for name, units, labels in ("ideal", 512, digits % 2), ("mark1", 512, digits % 2), ("large", 16_000, digits):
        machine = Machine(name, overrides={"association.units": units})
        machine.train(binary, labels)
        activity = machine.pipeline.looked_at(
            machine.photocells, machine.frames(binary), np.arange(COUNT, dtype=np.int32)
        )
        record = new_record(COUNT, machine.r_units)
        arguments = activity, order, labels[order].astype(np.int32), record
        seconds = best(lambda twin: twin.respond_to(*arguments), fresh=machine.copy)  # noqa: B023
        corrected = np.mean(record.pulses > 0)
        active = machine.associate(binary[:2000]).sum(axis=1).mean()
        summed = active if name == "large" else 32
        turned = 6 * active if name == "mark1" else 2 * summed
        yield row(f"Learn, `{name}`, {corrected:.0%} corrected", seconds, summed + corrected * turned)


if __name__ == "__main__":
    main(measure)
