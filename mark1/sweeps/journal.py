"""The runs that a sweep has finished, kept as they arrive so that the same command can resume."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from mark1.errors import InputError
from mark1.files.atomic import write_files
from mark1.files.limited import MB, read_bytes
from mark1.files.out_folder import OutFolder
from mark1.sweeps.grid import Row, Sweep

JOURNAL = "sweep.jsonl"
MAX_JOURNAL_BYTES = 2000 * MB


class Journal:
    """A file whose first line identifies the sweep, and whose later lines each hold a batch of finished runs.

    Failed runs are not recorded, so they are tried again when the sweep resumes.
    """

    def __init__(self, folder: Path, sweep: Sweep) -> None:
        self.path = folder / JOURNAL
        self.finished: dict[int, Row] = {}
        self.out = OutFolder(folder, "sweep", ["results.csv", "summary.csv", "report.html"], sweep.plan.inputs())
        header = json.dumps(
            {"scenario": sweep.plan.name, "vary": sweep.axes, "seeds": sweep.seeds, "digest": sweep.digest}
        )
        if not self.path.exists():
            if (folder / "results.csv").exists():
                raise InputError("this holds a results.csv that is not this sweep's; choose another --out", folder)
            write_files(folder, {JOURNAL: header})
        first, *batches = read_bytes(self.path, MAX_JOURNAL_BYTES).splitlines() or [b""]
        if first != header.encode():
            cause = "this holds a different sweep: its scenario, files, settings, values or seeds are not these"
            raise InputError(f"{cause}; choose another --out", folder)
        for line in batches:
            with suppress(ValueError, TypeError):  # cut short by a kill or a full disk, so those runs are made again
                self.finished |= {run: dict(row) for run, row in json.loads(line) if run in range(len(sweep))}

    def keep(self, outcomes: Mapping[int, Row]) -> None:
        succeeded = {run: row for run, row in outcomes.items() if "error" not in row}
        try:
            with self.path.open("ab", buffering=0) as file:
                file.write(f"\n{json.dumps(list(succeeded.items()))}".encode())
        except OSError as error:
            raise InputError(f"cannot write: {error.strerror}", self.path) from None
        self.finished |= succeeded
