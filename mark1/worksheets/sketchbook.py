"""Keeping a student's drawings in a file, and choosing those that worksheet 2 can use."""

from collections import Counter
from collections.abc import Sequence
from glob import escape
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from mark1.core.learner import Learner
from mark1.core.loading import load_learner
from mark1.errors import InputError, quoted
from mark1.files.atomic import write_files
from mark1.hardware.machine import Machine
from mark1.stimuli import StimulusSet, make_deck

Cards = set[tuple[str, bytes]]
"""Each drawing's label and light, in a form that can be compared."""

_FEWEST_OF_A_FIGURE = 2  # when one is left out for a test, another must remain to be taught

_opened: dict[Path, "Sketchbook"] = {}


class Sketchbook:
    """A machine to draw for. It is saved, with its taught cards, whenever those change."""

    def __init__(self, file: str | Path) -> None:
        """Go on from the file, or start with no drawings if there is none."""
        self.path = Path(file).absolute()
        self._lock = Lock()  # a kernel can handle the console's messages on another thread while a cell runs
        self._set_aside: Cards = set()
        self._problem = ""
        earlier = _opened.get(self.path)
        if earlier and not earlier.keep():  # drawings that could not be written are still in memory
            self.machine: Learner[Any] = earlier.machine
            self._kept: Cards = earlier._kept
        else:
            self.machine = self._read() if self.path.exists() else Machine()
            self._kept = _cards_of(self.machine)
        _opened[self.path] = self

    def follow(self, console: Any) -> None:
        """Save each drawing as it is taught. `console` is what `mark1.show(self.machine)` gave."""
        console.after_each_frame(self.keep)
        self.report()

    def keep(self) -> bool:
        """Save the drawings if they have changed. Gives whether there is nothing left to save."""
        with self._lock:
            cards = _cards_of(self.machine)
            if cards == self._kept:
                return True
            try:
                self._set_aside_unless_within(cards)
                self.machine.save(self.path)
            except (InputError, OSError) as error:
                self._problem = str(error)
                return False
            self._kept = cards
            return True

    def report(self) -> None:
        """Save the drawings, and say where they are."""
        if not self.keep():
            print(f"Your drawings could not be saved, and will be lost when the kernel stops. {self._problem}")
        elif self._kept and not self.path.exists():
            print(f"{self.path.name} is gone. Teach another drawing to save them all again.")
        else:
            print(f"Drawings are saved in {self.path.name} as you teach them. So far you have {len(self._kept)}.")
        if copies := sorted(file.name for file in self.path.parent.glob(f"{escape(self.path.stem)}-earlier-*.npz")):
            print(f"Drawings that were taken out are still in {', '.join(copies)}.")

    def _read(self) -> Learner[Any]:
        try:
            return load_learner(self.path)
        except InputError as error:
            advice = "The file was left as it is. To start afresh, choose another name."
            raise InputError(f"{error.cause}. {advice}", self.path.name) from None

    def _set_aside_unless_within(self, cards: Cards) -> None:
        """Copy the file if saving these cards would lose a drawing, as after Prune or in a second open notebook."""
        if not self.path.exists():
            return
        in_file = _cards_of(self._read())
        if in_file <= cards | self._set_aside:
            return
        names = (f"{self.path.stem}-earlier-{number}.npz" for number in count(1))
        name = next(name for name in names if not self.path.with_name(name).exists())
        write_files(self.path.parent, {name: self.path.read_bytes()})
        self._set_aside |= in_file


def _cards_of(machine: Learner[Any]) -> Cards:
    labels = machine.notes.get("deck", ())
    lights = machine.attachments.get("deck", ())
    return {(label, light.tobytes()) for label, light in zip(labels, lights, strict=True)}


def usable_drawings(drawings: np.ndarray, labels: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """The drawings of each figure that has enough of them, or else stand-ins. It says which it has chosen."""
    counts = Counter(labels)
    figures = [label for label in counts if counts[label] >= _FEWEST_OF_A_FIGURE]
    if len(figures) < 2:
        so_far = f" You have {_listed(counts)}." if counts else ""
        print(f"You have not yet taught two drawings each of two figures.{so_far}")
        print("Until you have, circles and triangles will stand in for them.")
        return _stand_ins()
    chosen = [place for place, label in enumerate(labels) if label in figures]
    chosen_labels = [labels[place] for place in chosen]
    print(f"This worksheet will use your drawings: {_listed(Counter(chosen_labels))}.")
    for stray in counts:
        if stray not in figures:
            print(f"{quoted(stray)} has only one drawing, so it is left out.")
            print("Teach more of it, or take it out with Cards > Prune in the console.")
    return drawings[chosen], chosen_labels


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{number} of {quoted(label)}" for label, number in counts.items())


def _stand_ins() -> tuple[np.ndarray, list[str]]:
    figures = StimulusSet(shapes=["circle", "triangle"], count=12, outline=True, size=0.9, rotation=15, skew=15)
    deck = make_deck(figures)
    return deck.light, [str(label) for label in deck.labels]
