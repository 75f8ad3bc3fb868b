"""Whole commands, start-up included, beside the script that a user would write."""

from harness import Row, best, main  # isort: skip

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

_SCRIPT = """
import numpy as np
from sklearn.linear_model import Perceptron
random = np.random.default_rng(1)
active = (random.random((200, 400)) < 0.2) @ random.integers(-1, 2, (400, 512)).astype(np.float32) >= 2
Perceptron(tol=None, max_iter=10).fit(active, np.arange(200) % 2).predict(active)
"""


def python(*words: object, **environment: str) -> None:
    subprocess.run([sys.executable, *map(str, words)], check=True, capture_output=True, env=os.environ | environment)


def measure(data: Path | None) -> Iterator[Row]:
    yield Row("`mark1 --help`", best(lambda: python("-m", "mark1", "--help")))
    yield Row("`mark1 list`", best(lambda: python("-m", "mark1", "list")))
    letters = ("-m", "mark1", "run", "letters")
    script = best(lambda: python("-c", _SCRIPT))
    yield Row("`mark1 run letters`", best(lambda: python(*letters)), "a script of the same size", script)
    with tempfile.TemporaryDirectory() as folder:
        yield Row("The same with `--out` and its report", best(lambda: python(*letters, "--out", folder), 3))
        started = time.perf_counter()
        python(*letters, NUMBA_CACHE_DIR=folder)
        yield Row("The same the first time, compiling", time.perf_counter() - started)


if __name__ == "__main__":
    main(measure)
