"""Which settings of the Mark I agree with what was reported of the real machine?

    python docs/calibration_study.py

It draws settings from the ranges below, runs each on several seeds with `mark1.sweep`, and keeps the machines that meet
the observations. That is rejection sampling. It rewrites calibration.svg, and the tables at the end of calibration.md.
"""

import re
from collections.abc import Callable
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np

import mark1

Table = dict[str, np.ndarray]  # a column for each setting and each score, with a row for each machine

SEEDS = 8
SETTINGS_FOR_EACH_SCENE = 105
PAGE = Path(__file__).with_name("calibration.md")
START = "<!-- From here on, this page is written by calibration_study.py. -->\n"

# Every combination of these is a scene. `wander` is the share of the free retina over which the eight letters move.
SCENES = {"letter size": (0.5, 0.6, 0.7, 0.8), "misplacement": (0, 0.1, 0.25), "wander": (0.6, 1)}
RANGES: dict[str, Callable[[np.random.Generator], float]] = {
    "association.excitatory": lambda random: int(random.integers(1, 13)),
    "association.inhibitory": lambda random: int(random.integers(0, 13)),
    "association.threshold": lambda random: int(random.integers(1, 6)),
    "photocells.read_noise": lambda random: float(f"{10 ** random.uniform(-3, -1):.2g}"),
    "motors.spread": lambda random: round(random.uniform(0, 0.3), 2),
    "motors.jitter": lambda random: round(random.uniform(0, 0.3), 2),
    "motors.backlash_v": lambda random: round(random.uniform(0, 0.1), 3),
    "potentiometers.stuck": lambda random: round(random.uniform(0, 0.05), 3),
}
OBSERVATIONS: dict[str, Callable[[Table], np.ndarray]] = {
    "One alphabet, with no errors": lambda table: table["alphabet"] == 1,
    "85% with a second typeface added": lambda table: abs(table["added"] - 0.85) <= 0.05,
    "Two typefaces at once fail": lambda table: table["at_once"] < 1,
    "Eight letters at random places are learned": lambda table: table["eight"] >= 0.8,
    "E against X is perfect on 240 A-units": lambda table: table["e_x"] == 1,
}


def scenario(size: float, misplacement: float, wander: float) -> dict[str, Any]:
    """The five experiments, one after another on one machine."""
    placed = {"size": size, "shift": misplacement}
    both = {"letters": "all", "typeface": ["block", "roman"], **placed}
    eight = {"letters": "A-H", "size": size, "shift": round(10 * (1 - size) * wander)}
    sets = {
        "one_lesson": {"letters": "all", "count": 26 * 40, **placed},
        "one": {"letters": "all", **placed},
        "both_lesson": {"count": 52 * 40, **both},
        "both": both,
        "eight_lesson": {"count": 500, **eight},
        "eight": {"count": 200, **eight},
        "e_x_lesson": {"letters": "EX", "count": 80, **placed},
        "e_x": {"letters": "EX", "count": 40, **placed},
    }
    steps = [
        {"train": "one_lesson"},
        {"test": {"stimuli": "one", "name": "alphabet"}},
        {"test": {"stimuli": "both", "name": "only_shown"}},
        {"train": "both_lesson"},
        {"test": {"stimuli": "both", "name": "added"}},
        "reset",
        {"train": "both_lesson"},
        {"test": {"stimuli": "both", "name": "at_once"}},
        {"reset": {"classes": list("ABCDEFGH")}},
        {"train": {"stimuli": "eight_lesson", "passes": 8}},
        {"test": "eight"},
        {"reset": {"classes": ["E", "X"]}},
        {"damage": {"part": "units", "indices": list(range(240, 512))}},
        {"train": "e_x_lesson"},
        {"test": "e_x"},
    ]
    return {"stimuli": sets, "steps": steps}


def scores(scene: tuple[float, ...], settings: list[dict[str, float]], seeds: int, jobs: int | None = None) -> Table:
    machines = [{"base": "mark1", **each} for each in settings]
    rows = mark1.sweep(scenario(*scene), {"machine": machines}, seeds, jobs=jobs)
    table = {name: np.full(len(rows), value) for name, value in zip(SCENES, scene, strict=True)}
    table |= {key: np.repeat([each[key] for each in settings], seeds) for key in RANGES}
    names = [column for column in rows[0] if column.startswith("accuracy.")]
    return table | {name.removeprefix("accuracy."): np.array([row[name] for row in rows], float) for name in names}


def sample(scenes: list[tuple[float, ...]], count: int, seeds: int, jobs: int | None = None) -> Table:
    random = np.random.default_rng(1960)
    parts = [
        scores(scene, [{key: draw(random) for key, draw in RANGES.items()} for _ in range(count)], seeds, jobs)
        for scene in scenes
    ]
    return {column: np.concatenate([part[column] for part in parts]) for column in parts[0]}


def usual_range(values: np.ndarray) -> np.ndarray:
    """The 5th, 50th and 95th percentiles."""
    return np.quantile(values, [0.05, 0.5, 0.95], method="nearest")


def shift_of(values: np.ndarray, agrees: np.ndarray) -> float:
    """How far agreeing moves a setting's distribution: the Kolmogorov-Smirnov distance, from 0 to 1."""
    levels = np.unique(values)[:, None]
    return float(abs((values <= levels).mean(axis=1) - (values[agrees] <= levels).mean(axis=1)).max())


def tables(table: Table) -> str:
    met = {name: observed(table) for name, observed in OBSERVATIONS.items()}
    agrees = np.all(list(met.values()), axis=0)
    lines = [f"Of {len(agrees):,} machines, {agrees.sum():,} meet all five observations.", ""]
    lines += [
        "| Observation | Met by all machines | Predicted: met by those that meet the other four |",
        "|---|---|---|",
    ]
    for name, meets in met.items():
        others = np.all([each for other, each in met.items() if other != name], axis=0)
        lines.append(f"| {name} | {meets.mean():.0%} | {meets[others].mean():.0%} of {others.sum():,} |")
    lines += [
        "",
        "| The pairs that are hardest to meet together | Machines | If they were unrelated |",
        "|---|---|---|",
    ]
    ratios = {(a, b): (met[a] & met[b]).mean() / (met[a].mean() * met[b].mean()) for a, b in combinations(met, 2)}
    for a, b in sorted(ratios, key=ratios.__getitem__)[:2]:
        lines.append(f"| {a}; {b} | {(met[a] & met[b]).sum():,} | {met[a].mean() * met[b].sum():,.0f} |")
    lines += [
        "",
        "| Setting | Range tried | Middle 90% of those that agree | Median | Shift |",
        "|---|---|---|---|---|",
    ]
    for key in [*RANGES, *SCENES]:
        low, middle, high = usual_range(table[key][agrees])
        tried = f"{table[key].min():g} to {table[key].max():g}"
        lines.append(f"| `{key}` | {tried} | {low:g} to {high:g} | {middle:g} | {shift_of(table[key], agrees):.2f} |")
    return "\n".join(lines) + "\n"


def figure(table: Table, path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    met = [observed(table) for observed in OBSERVATIONS.values()]
    panels = {
        "One alphabet, with no errors": met[0],
        "Two typefaces at once fail": met[2],
        "All five": np.all(met, axis=0),
    }
    wires = table["association.excitatory"], table["association.inhibitory"]
    bins = np.arange(0.5, 13), np.arange(-0.5, 13)
    drawing = Figure(figsize=(10, 3.2), layout="constrained")
    for axes, (title, meets) in zip(drawing.subplots(1, 3, sharey=True), panels.items(), strict=True):
        shares = 100 * np.histogram2d(*wires, bins, weights=meets * 1.0)[0] / np.histogram2d(*wires, bins)[0]
        drawing.colorbar(axes.pcolormesh(*bins, shares.T, cmap="cividis", vmin=0), label="% of machines")
        axes.plot(10, 10, "X", color="white", markeredgecolor="black", markersize=9)
        axes.set(title=title, xlabel="Excitatory wires", xticks=range(2, 13, 2))
    drawing.axes[0].set_ylabel("Inhibitory wires")
    with rc_context({"svg.hashsalt": "mark1", "svg.fonttype": "none"}):
        drawing.savefig(path, metadata={"Date": None, "Creator": None})
    path.write_text(re.sub(r"(\d\.\d\d)\d+", r"\1", path.read_text(encoding="utf-8")), encoding="utf-8")


def main() -> Table:
    table = sample(list(product(*SCENES.values())), SETTINGS_FOR_EACH_SCENE, SEEDS)
    figure(table, PAGE.with_suffix(".svg"))
    head = PAGE.read_text(encoding="utf-8").split(START)[0]
    PAGE.write_text(f"{head}{START}\n{tables(table)}", encoding="utf-8")
    return table


if __name__ == "__main__":
    main()
