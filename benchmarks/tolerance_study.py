"""The tolerance study of docs/tolerance.md: prints its table, and draws its figure if given a file for it."""

import argparse
from pathlib import Path

from mark1.experiments.scenario import load_plan
from mark1.experiments.sweep_statistics import Mean, mean_of
from mark1.plots.drawing import COLOURS
from mark1.reports.figure_rendering import canvas, svg
from mark1.sweeps import Sweep, run_sweep
from mark1.sweeps.summary import means_of

SEEDS = 50
HARM = 0.02  # a fault hurts once it costs more accuracy than this, against the same machine without it
TASKS = "tolerance-letters", "tolerance-digits"
WAYS = "trained", "programmed"
VOLTS = 0, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10
SHARES = 0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9
SPREADS = 0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1
LEVELS = {
    "motors.backlash_v": VOLTS,
    "potentiometers.resolution_v": VOLTS,
    "potentiometers.stuck": SHARES,
    "photocells.dead": SHARES,
    "photocells.read_noise": SPREADS,
    "photocells.spread": SPREADS,
    "motors.spread": SPREADS,
    "potentiometers.decay": (0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1),
}


def study(task: str, key: str) -> tuple[dict[str, list[Mean]], dict[str, str]]:
    """Each way's accuracy at every level, and the first level that hurts."""
    sweep = Sweep(load_plan(task), {key: LEVELS[key]}, SEEDS)
    rows = run_sweep(sweep)
    onsets = {}
    for way in WAYS:
        losses = [row["accuracy.sound"] - row[f"accuracy.{way}"] for row in rows]
        means = [mean_of(losses[start : start + SEEDS]) for start in range(0, len(rows), SEEDS)]
        hurting = (
            f"{level:g} (−{100 * loss.mean:.1f} ± {100 * (loss.high - loss.mean):.1f})"
            for level, loss in zip(LEVELS[key], means, strict=True)
            if loss.mean > HARM
        )
        onsets[way] = next(hurting, f"not by {LEVELS[key][-1]:g}")
    return {way: means_of(sweep, rows, f"accuracy.{way}") for way in WAYS}, onsets


def draw(curves: dict[str, dict[str, list[Mean]]]) -> str:
    with canvas(10, 10) as blank:
        figure = blank.figure
        blank.remove()
        for axes, (key, ways) in zip(figure.subplots(4, 2, sharey=True).flat, curves.items(), strict=True):
            places = [f"{level:g}" for level in LEVELS[key]]
            for colour, style, (way, means) in zip(COLOURS, ("o-", "s--"), ways.items(), strict=False):
                mean, low, high = ([100 * getattr(each, part) for each in means] for part in ("mean", "low", "high"))
                axes.plot(places, mean, style, color=colour, markersize=3, label=way)
                axes.fill_between(places, low, high, color=colour, alpha=0.15, linewidth=0)
            axes.set(xlabel=key, ylim=(-2, 102))
        figure.supylabel("accuracy, %", size=10)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
        return svg(axes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", type=Path, nargs="?", help="an SVG file to write")
    figure = parser.parse_args().figure
    curves = {}
    print(
        "| Fault | Letters, trained | Letters, programmed | Digits, trained | Digits, programmed |\n" + "|---" * 5 + "|"
    )
    for key in LEVELS:
        found = [study(task, key) for task in TASKS]
        curves[key], _ = found[TASKS.index("tolerance-letters")]
        print(f"| `{key}` |", " | ".join(onsets[way] for _, onsets in found for way in WAYS), "|", flush=True)
    for task, (ways, _) in zip(TASKS, found, strict=True):
        print(f"{task} with no fault: {ways['trained'][0].mean:.1%}")
    if figure:
        figure.write_text(draw(curves), "utf-8")
