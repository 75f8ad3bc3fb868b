"""The replays, as a user waits for them."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Row, best, main


def mark1(*words: str) -> None:
    subprocess.run([sys.executable, "-m", "mark1", *words], check=True, capture_output=True)


def measure(data: Path | None) -> Iterator[Row]:
    from mark1.experiments.scenario import load_plan
    from mark1.replays.trials import Trials

    yield Row("`mark1 replay --all`, with no outside data", best(lambda: mark1("replay", "--all"), 1))
    with tempfile.TemporaryDirectory() as out:
        yield Row("`mark1 run letters --out DIR`, report included", best(lambda: mark1("run", "letters", "--out", out)))
    if data:
        plan = load_plan("2001-mnist")
        row = plan.varied({"story.claims": plan.document.data["story"]["claims"][:1], "story.plots": []})
        work = "Kussul's random row on MNIST: one wiring of all eight sizes, 1,000 to 128,000 A-units"
        yield Row(work, best(lambda: Trials(row, data, seeds=1).run(), 1))


if __name__ == "__main__":
    main(measure)
