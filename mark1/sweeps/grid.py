"""What a sweep is made of: a point for each combination of values, and a run for each point and seed."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from math import isfinite, prod
from pathlib import Path
from typing import Any, NamedTuple

from mark1.errors import InputError, SettingsConflict, quoted
from mark1.experiments.overridden_options import refuse_lost_seeds, refuse_lost_settings
from mark1.experiments.scenario import Change, Plan, in_order, setting_key
from mark1.experiments.story import is_number
from mark1.hardware.devices.device import Device
from mark1.settings.document import Origin, plain_key
from mark1.settings.yaml_text import parse_yaml
from mark1.sweeps.columns import Row, result_columns, test_columns
from mark1.sweeps.inputs import SweepInputs
from mark1.version import __version__

MAX_POINTS = 10_000
MAX_RUNS = 250_000
_DIGEST_LENGTH = 24  # hex digits

# Numbers that are spelt in these ways stay as text in a sweep's tables.
_UNUSUAL_SPELLING = re.compile(
    r"""
      ^\+             # +5
    | ^-?0\d+$        # 007
    | ^-?\d{20,}$     # too long for 64 bits
    | \.(?!\d)        # 5.
    | ^-?\.\d+[eE]    # .5e3
    """,
    re.VERBOSE,
)


class Point(NamedTuple):
    values: Row  # as the table shows them
    plan: Plan | None
    conflict: str = ""  # why there is no plan
    digest: str = ""  # of all that decides its results, but for the seed


class RunKey(NamedTuple):
    """What identifies a run, in this sweep and in any other."""

    point: str  # its digest
    seed: int


class Sweep:
    """Every point is run on seeds 1 to `seeds`, so two points differ by their settings and not by their luck.

    Runs are numbered point by point, and within a point seed by seed. `overrides` holds at every point, even where the
    whole machine or device is varied.
    """

    def __init__(
        self, plan: Plan, axes: Mapping[str, Sequence[Any]], seeds: int, overrides: Mapping[str, Any] | None = None
    ) -> None:
        self.seeds = seeds
        self.axes = {key: list(map(_shown, values)) for key, values in axes.items()}
        self.held = {key: _shown(value) for key, value in (overrides or {}).items()}
        self._check_size()
        self._check_axes(overrides or {})
        grid = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
        self.points = [self._point(plan, overrides or {}, changes) for changes in grid]
        plans = [point.plan for point in self.points if point.plan]
        if not plans:
            raise InputError(self.points[0].conflict)
        self.plan = plans[0]
        for each in plans:
            refuse_lost_settings(each)
        if seeds > 1:
            refuse_lost_seeds(self.plan, "--seeds")
        self.tests = list(dict.fromkeys(name for each in plans for name in test_columns(each)))
        if not self.tests:
            raise plan.document.error("a sweep compares the results of tests, so add a `test` step", "steps")
        self.inputs = SweepInputs(plans)
        self.points = [point._replace(digest=self._digest_of(point)) for point in self.points]

    def _digest_of(self, point: Point) -> str:
        if not point.plan:
            return ""
        deciding = [__version__, point.plan.resolved(), self.inputs.digest_of(point.plan)]
        deciding += self.inputs.code_digests_of(point.plan)
        return hashlib.sha256(json.dumps(deciding, default=str).encode()).hexdigest()[:_DIGEST_LENGTH]

    def __len__(self) -> int:
        return prod(map(len, self.axes.values())) * self.seeds

    def _check_size(self) -> None:
        if self.seeds < 1:
            raise InputError(f"should be 1 or more, not {self.seeds}", "--seeds")
        points = prod(map(len, self.axes.values()))
        if points > MAX_POINTS:
            raise InputError(f"{points:,} combinations are more than the limit of {MAX_POINTS:,}", "--vary")
        runs = points * self.seeds
        if runs > MAX_RUNS:
            raise InputError(f"{runs:,} runs are more than the limit of {MAX_RUNS:,} in a sweep")

    def _check_axes(self, overrides: Mapping[str, Any]) -> None:
        for key in overrides:
            if setting_key(key) == ("seed",):
                raise InputError("a sweep uses seeds 1 to N; to hold one part, set seeds.wiring or another", "--set")
            if setting_key(key) in map(setting_key, self.axes):
                raise InputError("this is varied too; give it to --set or to --vary", "--set", key=key)
        for key, values in self.axes.items():
            if plain_key(key) == ("seed",):
                raise InputError("seeds are varied by --seeds", "--vary", key=key)
            if not values:
                raise InputError("give one or more values", "--vary", key=key)
            if len(set(values)) < len(values):
                twice = Counter(values).most_common(1)[0][0]
                advice = "; write decimals with a point" if isinstance(twice, int) else ""
                raise InputError(f"{quoted(twice)} is given twice{advice}", "--vary", key=key)

    def _point(self, plan: Plan, overrides: Mapping[str, Any], changes: Row) -> Point:
        values = {key: _shown(value) for key, value in changes.items()}
        varied = [Change(key, value, Origin("--vary")) for key, value in changes.items()]
        every = [Change(key, value, Origin("--set")) for key, value in overrides.items()] + varied
        try:
            return Point(values, plan.changed(in_order(every)))
        except SettingsConflict as conflict:
            return Point(values, None, str(conflict))

    def place(self, run: int) -> tuple[Point, int]:
        """A run's point and seed."""
        point_index, seed_index = divmod(run, self.seeds)
        return self.points[point_index], seed_index + 1

    def key_of(self, run: int) -> RunKey:
        point, seed = self.place(run)
        return RunKey(point.digest, seed)

    def rows(self, outcomes: Mapping[int, Row]) -> list[Row]:
        """The rows of `results.csv`. All have the same columns, with None where a run has no figure."""
        blank = dict.fromkeys(result_columns(self.tests, outcomes.values()))
        places = ((run, *self.place(run)) for run in sorted(outcomes))
        return [{**point.values, "seed": seed, **blank, **outcomes[run]} for run, point, seed in places]

    def shared_steps(self) -> int:
        """The number of steps before the first varied one, or 0 if none of them is a training worth sharing."""
        keys = [plain_key(key)[1:2] for key in self.axes if plain_key(key)[:1] == ("steps",)]
        first = min((int(key[0]) if key and key[0].isdecimal() else 0 for key in keys), default=0)
        return first if any(step.kind == "train" for step in self.plan.scenario.steps[:first]) else 0


def parse_axes(texts: Sequence[str]) -> dict[str, list[Any]]:
    """Each `KEY=A,B,C` of the command line. A value that holds a comma goes in brackets, braces or quotes."""
    axes: dict[str, list[Any]] = {}
    for text in texts:
        key, equals, values = (part.strip() for part in text.partition("="))
        if not (key and equals):
            raise InputError(f"expected KEY=A,B,C, not {quoted(text)}", "--vary")
        if setting_key(key) in map(setting_key, axes):
            raise InputError("this is varied twice; give all of its values at once", "--vary", key=key)
        axes[key] = parse_yaml(f"[{values}]", "--vary").data
    return axes


def _shown(value: Any) -> Any:
    """A typed value as a number if it plainly is one, and otherwise as text."""
    if isinstance(value, Device):
        return _shown(value.made_from)
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, str) and value.isascii() and is_number(value) and not _UNUSUAL_SPELLING.search(value):
        if value.removeprefix("-").isdecimal():
            return int(value)
        if isfinite(float(value)):
            return float(value)
    return value if isinstance(value, str | int | float) else json.dumps(value, default=str)
