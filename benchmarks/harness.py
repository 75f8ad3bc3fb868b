"""What the benchmarks share. Import it before NumPy: it gives every library one thread and its best kernels."""

import argparse
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

for _name in [name for name in os.environ if name.startswith("OPENBLAS_")]:
    del os.environ[_name]
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")


class Row(NamedTuple):
    work: str
    ours: float | str  # seconds, or a figure with its own unit
    baseline: str = ""
    theirs: float | None = None  # seconds

    def __str__(self) -> str:
        ratio = f"{self.theirs / self.ours:.1f}x" if self.theirs and not isinstance(self.ours, str) else ""
        return f"| {self.work} | {_shown(self.ours)} | {self.baseline} | {_shown(self.theirs)} | {ratio} |"


def _shown(seconds: float | str | None) -> str:
    if seconds is None or isinstance(seconds, str):
        return seconds or ""
    if seconds >= 0.9995:
        return f"{seconds:.3g} s"
    if seconds >= 0.0009995:
        return f"{seconds / 1e-3:.3g} ms"
    return f"{seconds / 1e-6:.3g} µs"


def best(work: Callable[..., object], repeats: int = 5, fresh: Callable[[], object] | None = None) -> float:
    """The least of several times, after a warm-up. `fresh` makes an argument for each, outside the timing."""
    times = []
    for _ in range(repeats + 1):
        arguments = (fresh(),) if fresh else ()
        started = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - started)
    return min(times[1:])


@contextmanager
def two_threads() -> Iterator[None]:
    """Let mark1 work ahead, as it does by default. BLAS has already been held to one thread."""
    del os.environ["OMP_NUM_THREADS"]
    try:
        yield
    finally:
        os.environ["OMP_NUM_THREADS"] = "1"


def main(measure: Callable[[Path | None], Iterable[Row]]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--data", type=Path, help="a folder that holds MNIST's four IDX files")
    data = parser.parse_args().data
    print("| Work | mark1 | Beside | Its time | Ratio |\n|---|---|---|---|---|")
    for row in measure(data):
        print(row, flush=True)
