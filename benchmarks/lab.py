"""Sweeps, probes, the estimator, and people's own pictures from `new --from` to `classify`."""

from harness import Row, best, main  # isort: skip

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.linear_model import Perceptron

from mark1 import Machine, Mark1Classifier, Probe
from mark1.stimuli import Deck, StimulusSet, make_deck

SEEDS = range(1, 6)


def measure(data: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from sweeps(Path(folder))
        yield from probes()
        yield from estimator()
        yield Row("`mark1 diagnose letters` with 24 A-units", best(diagnosis, 2))
        if data:
            yield from pages(data, Path(folder))


def mark1(*words: object) -> str:
    return subprocess.run(
        [sys.executable, "-m", "mark1", *map(str, words)], check=True, capture_output=True
    ).stdout.decode()


def diagnosis() -> None:
    mark1("diagnose", "letters", "--set", "association.units=24")


def sweeps(folder: Path) -> Iterator[Row]:
    turns = count()

    def sweep(*words: object) -> float:
        started = time.perf_counter()
        mark1("sweep", "letters", *words, "--out", folder / f"sweep-{next(turns)}")
        return time.perf_counter() - started

    sweep("--seeds", 1)  # so that the kernels are compiled
    yield Row(
        "`mark1 sweep letters` over 1,000 machines, two jobs, report included", sweep("--seeds", 1000, "--jobs", 2)
    )
    long = "--seeds", 200, "--vary", "motors.backlash_v=0,0.05,0.1", "--set", "steps.0.train.passes=1200", "--jobs"
    yield Row("A long sweep (144 million presentations), two jobs", sweep(*long, 2), "one job", sweep(*long, 1))


def probes() -> Iterator[Row]:
    deck = make_deck(StimulusSet(letters="EF", count=2000, shift=3), (20, 20), 1, "lesson")

    def probed(parts: list[str], every: str, presentations: int) -> float:
        def work(machine: Machine) -> None:
            with Probe(machine, parts, every) as probe:
                machine.train(deck.light, deck.labels, presentations=presentations)
            probe[parts[0]]

        return best(work, 3, Machine)

    def by_hand(machine: Machine) -> None:
        training = machine.begin_training(deck.light, deck.labels, presentations=20_000)
        np.array([(training.advance(1), machine.values)[1] for _ in range(training.total)])

    loop = best(by_hand, 1, Machine)
    yield Row(
        "Probe every dial at 20,000 presentations", probed(["values"], "presentation", 20_000), "a Python loop", loop
    )
    parts = ["s_units", "a_units", "nets", "lamps"]
    yield Row("Probe S-units, A-units, sums and lamps at 20,000", probed(parts, "presentation", 20_000))
    yield Row("Probe cells and dials at 10,000 ticks", probed(["cells", "values"], "tick", 200))


def estimator() -> Iterator[Row]:
    deck = make_deck(StimulusSet(letters="EF", count=60_000, shift=3), (20, 20), 1, "lesson")
    X, y = deck.light.reshape(len(deck), -1) > 127, deck.labels == "E"
    wiring = Machine("ideal").plugboard.matrix(400).astype(np.float32)

    def peer() -> None:
        active = (X.astype(np.float32) @ wiring >= Machine("ideal").config.association.threshold).astype(np.float32)
        Perceptron(max_iter=10, tol=None).fit(active, y)

    ours = best(lambda: Mark1Classifier("ideal").fit(X, y), 3)
    yield Row("`Mark1Classifier('ideal').fit` on 60,000 rows", ours, "NumPy and scikit-learn", best(peer, 2))


def write_pages(deck: Deck, folder: Path, random: np.random.Generator) -> list[Path]:
    """Each digit in dark ink, somewhere on a page of its own size that is lit from one side."""
    paths = []
    for number, (digit, label) in enumerate(zip(deck.light, deck.labels, strict=True)):
        height, width = random.integers(150, 700, 2)
        side = int(min(height, width) * random.uniform(0.3, 0.9))
        top, left = random.integers(height - side), random.integers(width - side)
        ink = np.zeros((height, width))
        ink[top : top + side, left : left + side] = Image.fromarray(digit).resize(
            (side, side), Image.Resampling.BICUBIC
        )
        turn = random.uniform(0, 2 * np.pi)
        (y, x) = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        light = random.uniform(160, 195) + random.uniform(20, 45) * (x * np.cos(turn) + y * np.sin(turn))
        page = light * (1 - random.uniform(0.6, 0.9) * ink / 255) + random.normal(0, 3, ink.shape)
        paths.append(folder / label / f"{number}.jpg")
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(page.clip(0, 255).astype(np.uint8)).save(paths[-1], quality=80)
    return paths


def threes_and_eights(data: Path, part: str, side: int) -> Deck:
    files = {"idx": next(data.glob(f"{part}-images*")), "labels": next(data.glob(f"{part}-labels*"))}
    return make_deck(StimulusSet(**files, classes=("3", "8"), count=1000, crop=side), (side, side), 1, part)


def pages(data: Path, folder: Path) -> Iterator[Row]:
    random = np.random.default_rng(1)
    write_pages(threes_and_eights(data, "train", 28), folder / "lesson", random)
    exam = write_pages(threes_and_eights(data, "t10k", 28), folder / "exam", random)
    mark1("new", folder / "pages.yaml", "--from", folder / "lesson")
    lesson, test = (threes_and_eights(data, part, 20) for part in ("train", "t10k"))
    ours, theirs = [], []
    for seed in SEEDS:
        mark1("run", folder / "pages.yaml", "--seed", seed, "--out", folder / "run")
        verdicts = json.loads(mark1("classify", folder / "run" / "machine.npz", *exam, "--json"))
        ours.append(np.mean([each["label"] == Path(each["file"]).parent.name for each in verdicts]))
        machine = Machine(seed=seed)
        machine.train(lesson.light, lesson.labels, passes=10)
        theirs.append(machine.score(test.light, test.labels))
    work = "MNIST 3 against 8 from 1,000 JPEG pages, by `new --from`, `run` and `classify`; mean of five seeds"
    yield Row(work, f"{np.mean(ours):.1%} right", f"{np.mean(theirs):.1%} from IDX")
    yield Row(
        "`mark1 classify` on those 1,000 pages",
        best(lambda: mark1("classify", folder / "run" / "machine.npz", *exam), 1),
    )


if __name__ == "__main__":
    main(measure)
