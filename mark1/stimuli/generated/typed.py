"""Stimuli typed in the scenario: bitmaps, truth tables and rows of numbers."""

import numpy as np

from mark1.compute.resampling import Shape
from mark1.errors import InputError, nearest, quoted
from mark1.hardware.camera import photograph
from mark1.stimuli.cards import Cards, as_labels, in_turn, labelled, require_room
from mark1.stimuli.generated.bitmap import text_to_picture
from mark1.stimuli.generated.puzzles import every_pattern

GATES = {"and": "0001", "or": "0111", "xor": "0110", "nand": "1110", "nor": "1000", "xnor": "1001"}


def bitmaps(classes: dict[str, tuple[str, ...]], shape: Shape) -> Cards:
    pairs = [(name, text_to_picture(text)) for name, texts in classes.items() for text in texts]
    if len({picture.shape for _, picture in pairs}) > 1:
        require_room(len(pairs), shape)
        pairs = [(name, photograph(picture, shape)) for name, picture in pairs]
    return _interleaved(labelled(pairs))


def truth_table(table: str | dict[str, str]) -> Cards:
    """From a gate's name, the column of outputs, or `inputs: output` pairs."""
    if isinstance(table, dict):
        return _rows([(output, text_to_picture(inputs).ravel()) for inputs, output in table.items()])
    outputs = GATES.get(table.lower(), "".join(table.split()))
    bits = (len(outputs) - 1).bit_length()
    if set(outputs) - {"0", "1"} or len(outputs) != 1 << bits or not bits:
        raise InputError(
            f"{quoted(table)} is neither 2, 4, 8... outputs, such as 0110, nor a gate{nearest(table, GATES)}"
        )
    require_room(len(outputs), (1, bits))
    return Cards(every_pattern(bits)[:, None] * np.uint8(255), as_labels(outputs))


def numbers(classes: dict[str, tuple[tuple[float, ...], ...]], full_scale: float | None) -> Cards:
    full = full_scale or 1
    pairs = [(name, np.array(row)) for name, rows in classes.items() for row in rows]
    for name, row in pairs:
        if row.min() < 0 or row.max() > full:
            cause = f"brightness runs from 0 to {full:g}, or to `full_scale`, so {quoted(row.tolist())} cannot be shown"
            raise InputError(cause, key=f"numbers.{name}")
    return _interleaved(_rows([(name, np.rint(row / full * 255)) for name, row in pairs]))


def _rows(pairs: list[tuple[str, np.ndarray]]) -> Cards:
    lengths = sorted({len(row) for _, row in pairs})
    if len(lengths) > 1:
        raise InputError(f"one row has {lengths[0]} values and another {lengths[-1]}")
    return labelled((name, row[None]) for name, row in pairs)


def _interleaved(cards: Cards) -> Cards:
    order = in_turn(cards.labels)
    return Cards(cards.pictures[order], cards.labels[order])
