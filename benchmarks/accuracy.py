"""How well the configs learn, from scenarios, over seeds that played no part in choosing the defaults."""

from harness import Row, main  # isort: skip

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from statistics import mean

from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.replays.outside_data import find_file


def on_mnist(data: Path, config: str, classes: tuple[int, ...]) -> float:
    def digits(part: str) -> dict[str, object]:
        images, labels = (find_file(data, f"{part}-{name}-ubyte") for name in ("images-idx3", "labels-idx1"))
        return {"idx": images, "labels": labels, "classes": classes, "crop": 20}

    steps = [{"train": {"stimuli": "lesson", "passes": 10}}, {"test": "exam"}]
    scenario = {"stimuli": {"lesson": digits("train"), "exam": digits("t10k")}, "steps": steps}
    return mean(Run(load_plan(scenario, config, seed)).finish().results[-1].summary["accuracy"] for seed in range(1, 6))


def measure(data: Path | None) -> Iterator[Row]:
    perfect = sum(Run(load_plan("alphabet", seed=seed)).finish().passed for seed in range(1, 21))
    yield Row("`mark1`: the alphabet without error, within 40 passes", f"{perfect} of 20 seeds")
    if data:
        pairs = {pair: on_mnist(data, "mark1", pair) for pair in combinations(range(10), 2)}
        worst = min(pairs, key=pairs.__getitem__)
        yield Row("`mark1`: MNIST 3 against 8", f"{pairs[3, 8]:.1%}")
        yield Row(f"`mark1`: the hardest pair, {worst[0]} against {worst[1]}", f"{pairs[worst]:.1%}")
        for config in "mark1", "large":
            yield Row(f"`{config}`: all ten digits", f"{on_mnist(data, config, tuple(range(10))):.1%}")


if __name__ == "__main__":
    main(measure)
