"""Pictures as text, for typing in a scenario."""

import numpy as np

from mark1.errors import InputError, quoted

MAX_SIDE = 2048

_INK, _PAPER = "#1Xx*@█■", ".0-_·□"
_LEVELS = {ord(mark): 255 * (mark in _INK) for mark in _INK + _PAPER + " "}


def text_to_picture(text: str) -> np.ndarray:
    """(h, w) of uint8 from a line of marks for each row, or from the line `grey` and then two hex digits a pixel.

    Spaces are paper where no other mark is, and otherwise only set the marks apart.
    """
    lines = text.rstrip().lstrip("\r\n").splitlines()
    too_large = InputError(f"the picture passes the limit of {MAX_SIDE:,} pixels on a side")
    if max([len(lines) - 1, *(len(line) // 3 for line in lines)]) > MAX_SIDE:
        raise too_large
    if lines and lines[0].strip().lower() in ("grey", "gray"):
        rows = [_hex_row(line, number) for number, line in enumerate(lines[1:], 1)]
    else:
        if any(mark in text for mark in _PAPER):
            lines = ["".join(line.replace(",", "").split()) for line in lines]
        else:
            width = max(map(len, lines), default=0)
            lines = [line.ljust(width) for line in lines]
        rows = [_marked_row(line, number) for number, line in enumerate(lines, 1)]
    if not any(rows):
        raise InputError("the picture is empty; write it as a block, after `|`, since `#` starts a comment elsewhere")
    if max(len(rows), len(rows[0])) > MAX_SIDE:
        raise too_large
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {number} of the picture is {len(row)} wide, and the first is {len(rows[0])}")
    return np.frombuffer(bytearray().join(rows), np.uint8).reshape(len(rows), -1)


def picture_to_text(picture: np.ndarray) -> str:
    """Text that `text_to_picture` turns back into exactly this (h, w) of uint8."""
    if np.isin(picture, (0, 255)).all():
        return "".join("".join(row) + "\n" for row in np.where(picture, "#", ".").tolist())
    return "grey\n" + "".join(row.tobytes().hex(" ") + "\n" for row in picture)


def _marked_row(line: str, number: int) -> bytes:
    strange = set(line).difference(_INK, _PAPER, " ")
    if strange:
        raise InputError(
            f"row {number} of the picture has {quoted(min(strange))}; write # or 1 for ink, . or 0 for none"
        )
    return line.translate(_LEVELS).encode("latin-1")


def _hex_row(line: str, number: int) -> bytes:
    try:
        return bytes.fromhex(line)
    except ValueError:
        raise InputError(f"row {number} of a grey picture should be pairs of hex digits, not {quoted(line)}") from None
