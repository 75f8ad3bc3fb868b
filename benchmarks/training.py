"""`Machine.train` and `predict`, from arrays to a result, beside NumPy + scikit-learn on the same arrays and wiring."""

from harness import Row, best, main, two_threads  # isort: skip

import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import peer
from sklearn.linear_model import Perceptron, SGDClassifier

from mark1 import Machine


def compared(
    work: str,
    config: str,
    pictures: np.ndarray,
    labels: np.ndarray,
    passes: int,
    overrides: dict[str, Any] | None = None,
    learn: Callable[[Any, np.ndarray], object] | None = None,
    sense: Callable[[np.ndarray], np.ndarray] = lambda pictures: pictures,
    shuffle: bool = True,
) -> Row:
    def fresh() -> Machine:
        return Machine(config, 1, overrides)

    ours = best(lambda machine: machine.train(pictures, labels, passes, shuffle), fresh=fresh)
    return Row(work, ours, *peer.fastest(fresh(), lambda: sense(pictures), labels, learn or peer.fit(passes, shuffle)))


def headline(data: Path | None) -> Iterator[Row]:
    whole, digits = peer.digits(data)
    binary = peer.central(whole) > 127
    odd = digits % 2
    yield compared("`ideal`, two classes, ten passes", "ideal", binary, odd, 10)
    yield compared("`mark1`, every imperfection, two classes, one pass", "mark1", binary, odd, 1)
    yield compared("`mark1`, every imperfection, two classes, ten passes", "mark1", binary, odd, 10)
    units = {"association.units": 16_000}
    yield compared("`large`, 16,000 A-units, ten classes, ten passes", "large", binary, digits, 10, units)


def measure(data: Path | None) -> Iterator[Row]:
    yield from headline(data)
    whole, digits = peer.digits(data)
    grey = peer.central(whole)
    odd = digits % 2
    binary = grey > 127
    random = np.random.default_rng(1)

    def shrunk(pictures: np.ndarray) -> np.ndarray:
        edges = np.arange(21) * 1.4
        overlap = np.minimum(edges[1:, None], np.arange(1, 29)) - np.maximum(edges[:-1, None], np.arange(28))
        weights = (overlap.clip(0) / 1.4).astype(np.float32)
        return weights @ pictures.astype(np.float32) @ weights.T > 127

    def summed(active: Any, labels: np.ndarray) -> object:
        return 10 * ((2 * labels - 1).astype(np.float32) @ active)

    def decaying(active: Any, labels: np.ndarray) -> object:
        return SGDClassifier("perceptron", learning_rate="constant", eta0=1, max_iter=10, tol=None).fit(active, labels)

    yield compared("`ideal`, neither side shuffling", "ideal", binary, odd, 10, shuffle=False)
    yield compared("`mark1`, neither side shuffling", "mark1", binary, odd, 10, shuffle=False)
    yield compared("`worn`, one pass", "worn", binary, odd, 1)
    yield compared("`worn`", "worn", binary, odd, 10)
    yield compared("`mark1`, grey pictures, one pass", "mark1", grey, odd, 1, sense=lambda each: each > 127)
    yield compared("`mark1`, grey pictures", "mark1", grey, odd, 10, sense=lambda each: each > 127)
    with two_threads():
        yield compared("`mark1`, grey pictures, two threads", "mark1", grey, odd, 10, sense=lambda each: each > 127)
        yield compared("`worn`, two threads", "worn", binary, odd, 10)
    yield compared("Grey pictures", "ideal", grey, odd, 10, sense=lambda each: each > 127)
    yield compared("Pictures as float64", "ideal", grey / 255, odd, 10, sense=lambda each: each > 0.5)
    yield compared("28 x 28 pictures, fitted to the retina", "ideal", whole, odd, 10, sense=shrunk)
    yield compared("Random labels, so half are corrected", "ideal", binary, random.integers(2, size=len(odd)), 10)
    yield compared("26 classes", "ideal", binary, (digits + 10 * random.integers(3, size=len(odd))) % 26, 10)
    yield compared("Forced; the peer is one product", "ideal", binary, odd, 10, {"trainer.procedure": "forced"}, summed)
    yield compared("Gamma; the peer has none", "ideal", binary, odd, 10, {"trainer.system": "gamma"})
    yield compared("Decay; the peer has L2", "ideal", binary, odd, 10, {"potentiometers.decay": 1e-4}, decaying)
    yield compared("Dense activity, four units in five", "ideal", binary, odd, 10, {"association.threshold": -1})
    wide = binary.repeat(2, axis=1).repeat(2, axis=2)
    yield compared("A 40 x 40 retina", "ideal", wide, odd, 10, {"photocells.rows": 40, "photocells.columns": 40})
    yield compared("200 pictures", "ideal", binary[:200], odd[:200], 10)
    yield compared("26 pictures, 1,000 passes", "ideal", binary[:26], odd[:26], 1000)

    ours = best(lambda machine: machine.train(grey, odd, 10), fresh=lambda: Machine("textbook"))
    flat = grey.reshape(len(grey), -1)
    yield Row("`textbook`", ours, "dense", best(lambda: peer.fit(10)(flat / np.float32(255), odd), 2))
    yield from _answering(binary, odd)
    yield from _scaling(binary, odd)


def _answering(binary: np.ndarray, odd: np.ndarray) -> Iterator[Row]:
    machine = Machine("mark1")
    machine.train(binary, odd)
    wiring = machine.plugboard.matrix(400).astype(np.float32)

    def active(picture: np.ndarray) -> np.ndarray:
        return (picture.reshape(1, -1).astype(np.float32) @ wiring >= 2).astype(np.float32)

    model = Perceptron().partial_fit(active(binary[0]), odd[:1], classes=[0, 1])
    theirs = peer.fastest(machine, lambda: binary, odd, lambda each, _: model.predict(each))
    yield Row("`mark1`, `predict` for 60,000", best(lambda: machine.predict(binary)), *theirs)
    ours = best(lambda: machine.predict(binary[:1]), 200)
    its = best(lambda: model.predict(active(binary[0])), 200)
    yield Row("`mark1`, `predict` for one", ours, "BLAS, then dense", its)
    ours = best(lambda: machine.teach(binary[0], 1), 200)
    yield Row(
        "`mark1`, `teach` one", ours, "`partial_fit`", best(lambda: model.partial_fit(active(binary[0]), [1]), 200)
    )


def _scaling(binary: np.ndarray, odd: np.ndarray) -> Iterator[Row]:
    def cost(config: str, count: int, passes: int, units: int) -> tuple[float, int]:
        def work() -> None:
            overrides = {"association.units": units, "plugboard.sockets": 0}
            Machine(config, 1, overrides).train(binary[:count], odd[:count], passes)

        seconds = best(work, 3)
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return seconds, peak

    for config, units in ("mark1", 512), ("large", 16_000):
        usual = {"count": 6000, "passes": 30, "units": units}
        seconds, peak = cost(config, **usual)
        for key, name in ("count", "stimuli"), ("passes", "passes"), ("units", "A-units"):
            more_seconds, more_peak = cost(config, **usual | {key: 10 * usual[key]})
            yield Row(
                f"`{config}`, ten times the {name}",
                f"{more_seconds / seconds:.1f}x time, {more_peak / peak:.1f}x memory",
            )


if __name__ == "__main__":
    main(measure)
