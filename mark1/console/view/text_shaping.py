"""A line of text in any script, as runs from left to right that each have one font, script and direction.

python-bidi orders the runs, and SDL_ttf shapes each.
"""

from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pygame

from mark1.console import fonts
from mark1.console.view.theme import Colour

_JOINERS = "\u200c\u200d"
_SHARED_SCRIPTS = "Zyyy", "Zinh"  # signs and accents, which take the script of their neighbours


class Run(NamedTuple):
    text: str  # in the order in which it is read
    path: Path
    script: str = "Latn"
    is_right_to_left: bool = False

    def font(self, size: int) -> pygame.font.Font:
        return _font(self.path, max(size, 1), self.script, self.is_right_to_left)

    def extent(self, size: int) -> tuple[int, int]:
        """Its width and height."""
        try:
            return self.font(size).size(self.text)
        except pygame.error:
            return self._in_dejavu().font(size).size(self.text)

    def rendered(self, size: int, colour: Colour) -> pygame.Surface:
        try:
            return self.font(size).render(self.text, True, colour)
        except pygame.error:
            return self._in_dejavu().font(size).render(self.text, True, colour)

    def _in_dejavu(self) -> "Run":
        """A damaged font can fail at just one size, or in one ligature, so no check at the start finds every fault."""
        return self._replace(path=fonts.bundled_font("sans"))


@lru_cache(128)
def _font(path: Path, size: int, script: str, is_right_to_left: bool) -> pygame.font.Font:
    pygame.font.init()
    try:
        font = pygame.font.Font(path, size)
        font.size("")  # pygame returns a font that SDL could not open; this call says so, and others would crash
    except (OSError, pygame.error):  # the file is damaged, or has gone since the start
        font = pygame.font.Font(fonts.bundled_font("sans"), size)
    if script != "Latn" or is_right_to_left:
        font.set_script(script)
        font.set_direction(pygame.DIRECTION_RTL if is_right_to_left else pygame.DIRECTION_LTR)
    return font


@lru_cache(4096)
def runs_of(line: str, face: str, own_font: Path | None) -> tuple[Run, ...]:
    usual = fonts.bundled_font(face)
    if not own_font and fonts.is_plain(line):
        return (Run(line, usual),)
    from fontTools.unicodedata import script as script_of

    styled = []
    path = usual
    script = "Latn"
    for character, is_right_to_left in _from_left_to_right(line):
        if script_of(character) not in _SHARED_SCRIPTS:
            script = script_of(character)
        if script_of(character) != "Zinh":
            path = fonts.font_for(character, face, own_font) or usual
        styled.append((character, (path, script, is_right_to_left)))
    runs = []
    for (path, script, is_right_to_left), group in groupby(styled, lambda pair: pair[1]):
        text = "".join(character for character, _ in group)
        runs.append(Run(text[::-1] if is_right_to_left else text, path, script, is_right_to_left))
    return tuple(runs)


def _from_left_to_right(line: str) -> list[tuple[str, bool]]:
    """Each character, and whether it runs from right to left. These are the steps of the library's `get_display`."""
    from bidi import algorithm

    storage = algorithm.get_empty_storage()
    storage["base_level"] = algorithm.get_base_level(line)
    storage["base_dir"] = "LR"[storage["base_level"]]
    algorithm.get_embedding_levels(line, storage)
    for each in storage["chars"]:
        if each["ch"] in _JOINERS:  # Persian and Indic spelling need them, so they are kept, as accents are
            each["type"] = "NSM"
    for step in (
        algorithm.explicit_embed_and_overrides,
        algorithm.resolve_weak_types,
        algorithm.resolve_neutral_types,
        algorithm.resolve_implicit_levels,
        algorithm.reorder_resolved_levels,
    ):
        step(storage, False)
    return [(each["ch"], each["level"] % 2 == 1) for each in storage["chars"]]
