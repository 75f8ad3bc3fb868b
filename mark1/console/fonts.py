"""Which font file draws each character: the exhibit's own font, then DejaVu, then any on this computer."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mark1.errors import InputError
from mark1.files.limited import MB, require_file

MAX_FONT_BYTES = 100 * MB

_FILES = {"sans": "DejaVuSans", "bold": "DejaVuSans-Bold", "mono": "DejaVuSansMono-Bold", "serif": "DejaVuSerif"}
_own_font: Path | None = None


def use_font(path: Path | None) -> None:
    global _own_font
    _own_font = path


def own_font() -> Path | None:
    return _own_font


def require_font(path: Path) -> None:
    require_file(path, MAX_FONT_BYTES)
    if not _opened(path):
        raise InputError("not a TrueType or OpenType font", path)


@cache
def bundled_font(face: str) -> Path:
    """DejaVu, from matplotlib's folder, found without the half second that importing it takes."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    return Path(matplotlib.origin).parent / "mpl-data/fonts/ttf" / f"{_FILES[face]}.ttf"


def is_plain(text: str) -> bool:
    """Whether it has only Latin letters and common signs, which DejaVu has, and which need no shaping."""
    return text.isascii() or all(ord(each) < 0x180 or each in "’“”…–−→₀₁₂₃₄₅₆₇₈₉Σ" for each in text)


def _opened(path: Path) -> Any:
    from matplotlib.ft2font import FT2Font

    with suppress(RuntimeError, OSError):
        font = FT2Font(str(path))
        return font if font.scalable else None
    return None


@lru_cache(1024)
def _characters_of(path: Path) -> bytes:
    """A flag for each character, up to the last that the font has."""
    font = _opened(path)
    codes = list(font.get_charmap()) if font else []
    flags = bytearray(max(codes, default=0) + 1)
    for code in codes:
        flags[code] = 1
    return bytes(flags)


@cache
def _system_fonts() -> list[Path]:
    """Plain styles first."""
    from matplotlib.font_manager import findSystemFonts

    return sorted(map(Path, findSystemFonts()), key=lambda path: ("Regular" not in path.name, len(path.name), path))


def _has(path: Path, character: str) -> bool:
    flags = _characters_of(path)
    return ord(character) < len(flags) and bool(flags[ord(character)])


@lru_cache(8192)
def font_for(character: str, face: str, own: Path | None) -> Path | None:
    for path in filter(None, (own, bundled_font(face), bundled_font("sans"))):
        if _has(path, character):
            return path
    return next((path for path in _system_fonts() if _has(path, character)), None)


def missing_characters(texts: Iterable[str], own: Path | None) -> list[str]:
    wanted = {
        each for text in texts if not is_plain(text) for each in text if unicodedata.category(each)[0] not in "CZ"
    }
    return sorted(each for each in wanted if not font_for(each, "sans", own))
