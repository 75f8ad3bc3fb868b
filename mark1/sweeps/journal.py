"""The runs that a sweep has finished, kept as they arrive so that it can be resumed or widened."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mark1.errors import InputError
from mark1.files.atomic import write_files
from mark1.files.out_folder import OutFolder
from mark1.files.size_limits import MB, read_bytes
from mark1.sweeps.columns import Row
from mark1.sweeps.grid import RunKey, Sweep

JOURNAL = "sweep.jsonl"
MAX_JOURNAL_BYTES = 2000 * MB


class FinishedRuns:
    """Finished runs, in memory. Failed runs are not kept, so they are tried again when the sweep resumes."""

    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.by_key: dict[RunKey, Row] = {}
        """It may hold runs of a wider sweep too."""

    @property
    def finished(self) -> dict[int, Row]:
        """Those of this sweep, by their number in it."""
        keys = map(self.sweep.key_of, range(len(self.sweep)))
        return {number: self.by_key[key] for number, key in enumerate(keys) if key in self.by_key}

    def keep(self, outcomes: Mapping[int, Row]) -> None:
        self.add({self.sweep.key_of(run): row for run, row in outcomes.items() if "error" not in row})

    def add(self, runs: Mapping[RunKey, Row]) -> None:
        self.by_key |= runs


class Journal(FinishedRuns):
    """Finished runs, in a file too. Each line is a JSON object that describes a sweep, or a list of finished runs.

    A folder takes any sweep that has a combination of settings in common with one that it holds.
    """

    def __init__(self, folder: Path, sweep: Sweep) -> None:
        super().__init__(sweep)
        self.path = folder / JOURNAL
        self.out = OutFolder(folder, "sweep", ["results.csv", "summary.csv", "report.html"], sweep.plan.inputs())
        points = [point.digest for point in sweep.points if point.plan]
        header = {"scenario": sweep.plan.name, "vary": sweep.axes, "points": points}
        if not self.path.exists():
            if (folder / "results.csv").exists():
                raise InputError("this holds a results.csv that is not this sweep's; choose another --out", folder)
            write_files(folder, {JOURNAL: json.dumps(header)})
        known_points = self._read()
        if known_points.isdisjoint(points):
            cause = "this holds a different sweep: its scenario, files or settings are not these, or no value is shared"
            if any(sweep.inputs.additions):
                cause = "this holds a different sweep, or one from before your own learner, device or source was edited"
            raise InputError(f"{cause}; choose another --out", folder)
        if not known_points.issuperset(points):
            self._append(header)

    def _read(self) -> set[str]:
        """Take in the finished runs, and return the digests of the points of every sweep that was begun here."""
        points: set[str] = set()
        for line in read_bytes(self.path, MAX_JOURNAL_BYTES).splitlines():
            with suppress(ValueError, TypeError):  # cut short by a kill or a full disk, so those runs are made again
                entry = json.loads(line)
                if isinstance(entry, dict):
                    points.update(entry.get("points", ()))
                else:
                    self.by_key |= {RunKey(point, seed): dict(row) for point, seed, row in entry}
        return points

    def add(self, runs: Mapping[RunKey, Row]) -> None:
        new = [[*key, row] for key, row in runs.items() if key not in self.by_key]
        if new:
            self._append(new)
        super().add(runs)

    def _append(self, entry: Any) -> None:
        try:
            with self.path.open("ab", buffering=0) as file:
                file.write(f"\n{json.dumps(entry)}".encode())
        except OSError as error:
            raise InputError(f"cannot write: {error.strerror}", self.path) from None
