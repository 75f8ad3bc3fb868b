"""Tables, the estimator, `classify`, Python rules and devices, from Python and the command line, small and large."""

from harness import Row, best, main  # isort: skip

import logging
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
import peer
from commands import python
from sklearn.datasets import make_classification
from sklearn.linear_model import Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mark1
from mark1.experiments.classifying import classify

_TABLE_SCRIPT = """
import sys, numpy as np
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import scale
table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
Perceptron().fit(scale(table[:, :-1]), table[:, -1]).predict(table[:, :-1])
"""


def command(*words: object, **environment: str) -> None:
    python("-m", "mark1", *words, **environment)


def first_time(*words: object) -> float:
    """With no kernel compiled."""
    started = time.perf_counter()
    command(*words, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir="."))
    return time.perf_counter() - started


def tables(rows: int) -> Iterator[Row]:
    X, y = make_classification(rows, 24, n_informative=12, n_classes=4, random_state=5)
    ours = mark1.Mark1Classifier()
    theirs = make_pipeline(StandardScaler(), Perceptron())
    beside = "scaled `Perceptron`"
    yield Row(
        f"Estimator, `fit` on {rows:,} rows", best(lambda: ours.fit(X, y), 3), beside, best(lambda: theirs.fit(X, y), 3)
    )
    yield Row("Its `predict`", best(lambda: ours.predict(X), 3), beside, best(lambda: theirs.predict(X), 3))

    file = f"{rows}.csv"
    header = ",".join([*(f"measure {letter}" for letter in "abcdefghijklmnopqrstuvwx"), "label"])
    np.savetxt(file, np.column_stack([X, y]), "%.5g", ",", header=header, comments="")
    command("new", f"{rows}.yaml", "--from", file)
    script = best(lambda: python("-c", _TABLE_SCRIPT, file), 2)
    yield Row("`mark1 run` on that table", best(lambda: command("run", f"{rows}.yaml"), 2), "a script", script)
    run = mark1.run(f"{rows}.yaml")
    run.learner.save("table.npz")
    reading = best(lambda: np.loadtxt(file, delimiter=",", skiprows=1), 2)
    yield Row(
        "`classify` on it, from Python", best(lambda: list(classify(run.learner, file)), 2), "`loadtxt` alone", reading
    )
    yield Row("`mark1 classify` on it", best(lambda: command("classify", "table.npz", file), 2), "a script", script)


def python_rules(binary: np.ndarray, odd: np.ndarray, count: int) -> Iterator[Row]:
    def rule(seen):
        orders = (seen.lamps != seen.wanted) * (2 * seen.wanted - 1)
        return seen.active * orders[seen.r_unit]

    def by_hand() -> None:
        machine = mark1.Machine()
        weights = np.zeros(512)
        for active, label in zip(machine.associate(binary[:count]), odd, strict=False):
            weights += active * (label - (weights @ active > 0))

    ours = best(lambda machine: machine.train(binary[:count], odd[:count], rule=rule), 2, mark1.Machine)
    yield Row(
        f"A Python rule on `mark1`, {count:,} pictures", ours, "a NumPy loop with ideal weights", best(by_hand, 2)
    )


def devices(binary: np.ndarray, odd: np.ndarray) -> Iterator[Row]:
    def trained(device: str, count: int) -> float:
        def fresh() -> mark1.Machine:
            return mark1.Machine("mark1", 1, {"device": device})

        return best(lambda machine: machine.train(binary[:count], odd[:count], 10), 3, fresh)

    for count in 200, 60_000:
        work = f"`mark1` on `ag-a-si`, ten passes over {count:,}"
        yield Row(work, trained("ag-a-si", count), "on potentiometers", trained("potentiometer", count))
    for ramps, pulses in (1, 50), (200, 500):
        device = mark1.Device(
            {"up": {"states": pulses, "nonlinearity": 2}, "down": {"states": pulses}, "pulse_noise": 0.002}
        )
        np.savetxt("ramps.csv", device.respond([0] + [1] * pulses + [-1] * pulses, ramps), delimiter=",")
        seconds = best(lambda: command("device", "ramps.csv", "--unit", "S", "--out", "fit"), 1)
        yield Row(f"`mark1 device` on {ramps} x {2 * pulses:,} pulses, report included", seconds)


def measure(data: Path | None) -> Iterator[Row]:
    logging.disable(logging.WARNING)
    whole, digits = peer.digits(data)
    binary = peer.central(whole) > 127
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for rows in 300, 100_000:
            yield from tables(rows)
        for count in 200, 20_000:
            yield from python_rules(binary, digits % 2, count)
        yield from devices(binary, digits % 2)
        yield Row("The first `mark1 run` on a table, compiling", first_time("run", "300.yaml"))
        yield Row("The first on `epiram`", first_time("run", "digits", "--set", "device=epiram"))
        yield Row("The first on `crossbar`", first_time("run", "letters", "--config", "crossbar"))
        yield Row(
            "The first picture of the visitor's screen", first_time("console", "--kiosk", "--screenshot", "s.png")
        )


if __name__ == "__main__":
    main(measure)
