"""How well the window learns drawings by different people, made through its own pointer events.

The strokes are Omniglot's (Lake, Salakhutdinov and Tenenbaum, 2015). Each is drawn at a random size, from 30 to 80% of
the card, and at a random place. A set is taught as a user would teach it, and is tested on other people's drawings.
"""

import argparse
import gc
import json
import sys
import time
from pathlib import Path

import numpy as np
from omniglot import Drawing, read_alphabets

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/console"))

from rig import Rig

from mark1.console.control.console_state import CLASS_NAMES

MIN_STEP = 0.03  # of the card, between the pointer's events
TESTED = 5  # drawings of each character


def draw(rig: Rig, drawing: Drawing, random: np.random.Generator) -> None:
    points = np.vstack(drawing)
    scale = random.uniform(0.3, 0.8) / max(np.ptp(points, axis=0).max(), 1)
    corner = random.uniform(0.05, 0.95 - np.ptp(points, axis=0) * scale)
    rig.press("Clear", draw=False)
    for stroke in drawing:
        placed = (stroke - points.min(axis=0)) * scale + corner
        travelled = np.cumsum(np.hypot(*np.diff(placed, axis=0, prepend=placed[:1]).T)) // MIN_STEP
        rig.drag(*rig.on_card([*placed[np.diff(travelled, prepend=-1) > 0], placed[-1]]), draw=False)


def trial(characters: list[list[Drawing]], size: int, random: np.random.Generator, times: list[float]) -> float:
    """The share right, after `size` drawings each of `size` characters."""
    rig = Rig(size=(960, 540))
    chosen = dict(zip(CLASS_NAMES, (characters[n] for n in random.choice(len(characters), size, False)), strict=False))
    people = random.permutation(min(map(len, chosen.values())))
    for person in people[:size]:
        for name, drawings in chosen.items():
            draw(rig, drawings[person], random)
            started = time.perf_counter()
            rig.press(*([name] if name in rig.session.classes else ["New class", name]))
            times.append(time.perf_counter() - started)
    right = []
    for person in people[size : size + TESTED]:
        for name, drawings in chosen.items():
            draw(rig, drawings[person], random)
            right.append(rig.console.snapshot.answer == name)
    return float(np.mean(right))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strokes", type=Path, help="A zip file of Omniglot's strokes")
    parser.add_argument("--sets", type=int, default=60)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    characters = [each for alphabet in read_alphabets(options.strokes).values() for each in alphabet.values()]
    trial(characters, 2, np.random.default_rng(0), [])  # this loads the kernels
    gc.freeze()  # as the window does
    random = np.random.default_rng(1)
    times: list[float] = []
    shares = {
        f"{size}x{size}": round(
            float(np.mean([trial(characters, size, random, times) for _ in range(options.sets)])), 4
        )
        for size in (3, 5)
    }
    print(json.dumps(shares) if options.json else ", ".join(f"{name}: {share:.1%}" for name, share in shares.items()))
    print(
        f"Teaching a card: median {np.median(times):.3f} s, longest {max(times):.3f} s",
        file=sys.stderr,
    )


if __name__ == "__main__":
    main()
