"""Setting text so that it always fits its box: wrapped, then made smaller, and only then cut short."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import pygame

from mark1.console import fonts
from mark1.console.view.text_shaping import Run, runs_of
from mark1.console.view.theme import Colour

_LEADING = 1.3
_SMALLEST = 0.6  # of the size that was asked for
_TRACKING = 0.14  # of the size, between engraved capitals
_MAX_CHARACTERS = 2000
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")  # Thai, Lao, Japanese and Chinese put no spaces between words


def _runs(text: str, face: str) -> tuple[Run, ...]:
    return runs_of(text, "bold" if face == "engraved" else face, fonts.own_font())


def _tracking(text: str, face: str, size: int) -> int:
    return round(_TRACKING * size) if face == "engraved" and fonts.is_plain(text) else 0


def _pieces(text: str, face: str) -> list[Run]:
    """Engraved Latin letters are set one by one, so that they can be spaced."""
    if face == "engraved" and fonts.is_plain(text):
        return [run for character in text for run in _runs(character, face)]
    return list(_runs(text, face))


def _height(face: str, size: int) -> int:
    """Of one line. Hinting can take a descender below the height that the font declares."""
    return max(run.extent(size)[1] for run in _runs("gjpqy(,", face))


def width_of(text: str, face: str, size: int) -> int:
    tracking = _tracking(text, face, size)
    return max(0, sum(run.extent(size)[0] + tracking for run in _pieces(text, face)) - tracking)


def printable(text: str) -> str:
    """Control characters become spaces. Joiners and spaces that do not break are kept."""
    kept = (each if each.isprintable() or each in "\u200c\u200d\xa0\u202f" else " " for each in text[:_MAX_CHARACTERS])
    return re.sub(" +", " ", "".join(kept)).strip()


def _words(text: str) -> Iterator[str]:
    """The pieces between which a line may break, each with the space before it."""
    for word in text.split(" "):
        piece = " "
        for character in word:
            if piece.strip() and _UNSPACED.match(character) and unicodedata.category(character) == "Lo":
                yield piece
                piece = ""
            piece += character
        yield piece


def _wrapped(text: str, face: str, size: int, width: int) -> list[str]:
    lines: list[str] = []
    for word in _words(text) if text else ():
        if lines and width_of(lines[-1] + word, face, size) <= width:
            lines[-1] += word
        else:
            lines.append(word.lstrip(" "))
    return lines


def _lines_within(height: int, face: str, size: int) -> float:
    return 1 + (height - _height(face, size)) // (size * _LEADING)


def _cut(line: str, face: str, size: int, width: int) -> str:
    while len(line) > 1 and (over := width_of(line, face, size) / width) > 1:
        line = line[: min(len(line) - 2, int(len(line) / over))] + "…"
    return line


@lru_cache(512)
def fitted(text: str, face: str, size: int, width: int, height: int, growth: float = 1) -> tuple[tuple[str, ...], int]:
    """The lines, and the size at which they fit. They grow by up to `growth` times, but only if there is room."""
    text = printable(text)
    smallest = max(1, min(round(size * _SMALLEST), int(height / _LEADING)))
    for trial in range(max(round(size * growth), smallest), smallest - 1, -1):
        lines = _wrapped(text, face, trial, width)
        room = int(_lines_within(height, face, trial))
        if len(lines) <= room and all(width_of(line, face, trial) <= width for line in lines):
            return tuple(lines), trial
    room = max(room, 1)
    lines = [*lines[: room - 1], " ".join(lines[room - 1 :])]
    return tuple(_cut(line, face, smallest, max(width, 1)) for line in lines if line), smallest


@lru_cache(384)
def lettering(lines: tuple[str, ...], face: str, size: int, colour: Colour, align: float) -> pygame.Surface:
    """`align` is 0 for the left, 0.5 for the centre and 1 for the right."""
    widths = [width_of(line, face, size) for line in lines]
    height = _height(face, size) + round(size * _LEADING * (len(lines) - 1))
    surface = pygame.Surface((max(widths), height), pygame.SRCALPHA)
    baseline = _runs("g", face)[0].font(size).get_ascent()
    for number, (line, width) in enumerate(zip(lines, widths, strict=True)):
        x = round((surface.width - width) * align)
        for run in _pieces(line, face):
            if run.extent(size)[0]:
                glyphs = run.rendered(size, colour)
                y = round(number * size * _LEADING) + baseline - run.font(size).get_ascent()
                surface.blit(glyphs, (x, y), special_flags=pygame.BLEND_RGBA_MAX)
                x += glyphs.width + _tracking(line, face, size)
    return surface
