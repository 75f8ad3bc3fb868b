"""The checks of worksheet 3: how much broken hardware it can bear. Each makes the experiment that it asks about."""

from collections.abc import Mapping
from functools import cache
from statistics import stdev
from typing import Any

import numpy as np

from mark1.replays.running import run
from mark1.sweeps.whole_sweep import sweep
from mark1.worksheets.checks import Checks, as_number, require, result_of

check = Checks()

_SEEDS = 20
_GOAL = 0.9
_SHARES = 0, 0.25, 0.5, 0.75, 0.9
_PARTS = "units", "dead_cells", "stuck_cells", "dials"
_FAULTS = {"photocells.dead": 0.6, "potentiometers.stuck": 0.6, "photocells.read_noise": 0.5, "motors.backlash_v": 0.5}
_POOR_PARTS = {"photocells.dead": 0.5, "potentiometers.stuck": 0.3}
_MAX_UNITS = 512
_DAMAGE = {
    "stimuli": {
        "lesson": {"letters": "EX", "count": 200, "shift": 3},
        "exam": {"letters": "EX", "count": 500, "shift": 3},
    },
    "steps": [
        {"train": {"stimuli": "lesson", "passes": 10}},
        {"damage": {"part": "units", "share": 0}},
        {"test": "exam"},
    ],
}


def _mean(scenario: str | Mapping[str, Any], overrides: Mapping[str, Any]) -> float:
    return float(np.mean([row["accuracy"] for row in sweep(scenario, seeds=_SEEDS, overrides=overrides, jobs=1)]))


@cache
def _after_damage(part: str, share: float) -> float:
    return _mean(_DAMAGE, {"steps.1.damage.part": part, "steps.1.damage.share": share})


@cache
def _gain_from_training(fault: str) -> float:
    rows = sweep("tolerance-letters", {fault: [_FAULTS[fault]]}, _SEEDS, jobs=1)
    return float(np.mean([row["accuracy.trained"] - row["accuracy.programmed"] for row in rows]))


@check.question(1)
def _damaging_a_copy(score_after: Any) -> None:
    finished = run("letters")
    exam = finished.deck("exam")
    for part, share in ("units", 0.8), ("stuck_cells", 0.3), ("units", 0), ("units", 1):
        machine = finished.learner.copy()
        score = as_number(result_of(score_after, machine, exam, part, share, case=f"a share of {share} of {part!r}"))
        is_whole = not any(mask.any() for mask in machine.faults().values())
        require(is_whole, "Your function breaks the machine that it is given, so the next trial would not be fair.")
        machine.damage(part, share)
        require(np.isclose(score, machine.score(exam)), "Break that share of that part, and then take the exam.")


@check.question(2)
def _the_most_units_to_lose(share: Any) -> None:
    require(not isinstance(share, str), "Write a share as a number with no quotation marks: 50% is written 0.5.")
    require(as_number(share) in _SHARES, f"Choose one of the shares that were tried: {_SHARES}.")
    largest = max(each for each in _SHARES if _after_damage("units", each) >= _GOAL)
    require(share == largest, "Look at the means again. Which is the last one that is still at 90% or more?")


@check.question(3)
def _parts_in_order_of_harm(parts: Any) -> None:
    is_complete = isinstance(parts, list | tuple) and sorted(map(str, parts)) == sorted(_PARTS)
    require(is_complete, f"Give a list with each of {', '.join(map(repr, _PARTS))} once.")
    scores = [_after_damage(part, 0.5) for part in parts]
    require(scores == sorted(scores), "Compare the four at a share of 0.5. The lowest accuracy comes first.")


@check.question(4)
def _the_standard_error(standard_error: Any) -> None:
    for scores in [0.9, 0.7, 0.95, 0.6], [0.5, 0.52, 0.61, 0.48, 0.55, 0.7, 0.44]:
        given = as_number(result_of(standard_error, np.array(scores), case=f"the scores {scores}"))
        wanted = stdev(scores) / np.sqrt(len(scores))
        is_biased = np.isclose(given, np.std(scores) / np.sqrt(len(scores)))
        require(not is_biased, "Nearly. NumPy's `std` divides by n unless it is told otherwise: see its `ddof`.")
        require(np.isclose(given, wanted), f"It is wrong for the scores {scores}. Compare it with the formula.")


@check.question(5)
def _seeds_to_halve_the_error(seeds: Any) -> None:
    require(as_number(seeds) > 0, "Give a number of seeds.")
    is_halved = np.isclose(np.sqrt(_SEEDS / seeds), 0.5)
    require(is_halved, "More seeds leave s about the same. What must happen to the root of n?")


@check.question(6)
def _the_fault_that_training_cannot_hide(fault: Any) -> None:
    require(isinstance(fault, str) and fault in _FAULTS, f"Give one of {', '.join(map(repr, _FAULTS))}.")
    require(fault == min(_FAULTS, key=_gain_from_training), "With that fault, training wins a good deal back.")


@check.question(7)
def _enough_poor_parts(units: Any) -> None:
    require(as_number(units) in range(2, _MAX_UNITS + 1), f"Give a whole number of A-units, from 2 to {_MAX_UNITS}.")
    accuracy = _mean("letters", {**_POOR_PARTS, "association.units": int(units)})
    require(accuracy >= _GOAL, f"With that many, the mean accuracy is only {accuracy:.1%}.")
    with_fewer = _mean("letters", {**_POOR_PARTS, "association.units": int(units) * 2 // 3})
    require(with_fewer < _GOAL, "That is enough, but so is two thirds of it. You can build it more cheaply.")
