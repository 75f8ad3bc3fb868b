"""Setting text so that it always fits its box: wrapped, then made smaller, and only then cut short."""

from functools import lru_cache

import pygame

from mark1.console.view.theme import Colour, font

_LEADING = 1.3
_SMALLEST = 0.6  # of the size that was asked for
_TRACKING = 0.14  # of the size, between engraved capitals
_MAX_CHARACTERS = 2000


def _tracking(face: str, size: int) -> int:
    return round(_TRACKING * size) if face == "engraved" else 0


def _font(face: str, size: int) -> pygame.font.Font:
    return font("bold" if face == "engraved" else face, max(size, 1))


def _height(face: str, size: int) -> int:
    """Of one line. Hinting can take a descender below the height that the font declares."""
    return _font(face, size).size("gjpqy(,")[1]


def width_of(text: str, face: str, size: int) -> int:
    if tracking := _tracking(face, size):
        return sum(_font(face, size).size(each)[0] + tracking for each in text) - tracking
    return _font(face, size).size(text)[0]


def printable(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text[:_MAX_CHARACTERS]).split())


def _wrapped(text: str, face: str, size: int, width: int) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", face, size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _lines_within(height: int, face: str, size: int) -> float:
    return 1 + (height - _height(face, size)) // (size * _LEADING)


def _cut(line: str, face: str, size: int, width: int) -> str:
    while len(line) > 1 and (over := width_of(line, face, size) / width) > 1:
        line = line[: min(len(line) - 2, int(len(line) / over))] + "…"
    return line


@lru_cache(512)
def fitted(text: str, face: str, size: int, width: int, height: int) -> tuple[tuple[str, ...], int]:
    """The lines, and the size at which they fit."""
    text, least = printable(text), max(1, min(round(size * _SMALLEST), int(height / _LEADING)))
    for trial in range(max(size, least), least - 1, -1):
        lines, room = _wrapped(text, face, trial, width), int(_lines_within(height, face, trial))
        if len(lines) <= room and all(width_of(line, face, trial) <= width for line in lines):
            return tuple(lines), trial
    room = max(room, 1)
    lines = [*lines[: room - 1], " ".join(lines[room - 1 :])]
    return tuple(_cut(line, face, least, max(width, 1)) for line in lines if line), least


@lru_cache(384)
def lettering(lines: tuple[str, ...], face: str, size: int, colour: Colour, align: float) -> pygame.Surface:
    """`align` is 0 for the left, 0.5 for the centre and 1 for the right."""
    widths, tracking = [width_of(line, face, size) for line in lines], _tracking(face, size)
    surface = pygame.Surface(
        (max(widths), _height(face, size) + round(size * _LEADING * (len(lines) - 1))), pygame.SRCALPHA
    )
    for number, (line, width) in enumerate(zip(lines, widths, strict=True)):
        x = round((surface.width - width) * align)
        for piece in line if tracking else [line]:
            if _font(face, size).size(piece)[0]:
                glyphs = _font(face, size).render(piece, True, colour)
                surface.blit(glyphs, (x, round(number * size * _LEADING)), special_flags=pygame.BLEND_RGBA_MAX)
                x += glyphs.width + tracking
    return surface
