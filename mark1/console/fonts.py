"""Which font file draws each character: the exhibit's own font, then DejaVu, then any on this computer."""

import io
import unicodedata
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mark1.errors import InputError
from mark1.files.size_limits import MB, require_file

MAX_FONT_BYTES = 100 * MB

_MAX_EMS = 8  # in the height of a line or the side of a glyph; only a damaged font has more
_FILES = {"sans": "DejaVuSans", "bold": "DejaVuSans-Bold", "mono": "DejaVuSansMono-Bold", "serif": "DejaVuSerif"}
_TRIAL_SIZE = 32  # pixels
_own_font: Path | None = None


def use_font(path: Path | None) -> None:
    global _own_font
    _own_font = path


def own_font() -> Path | None:
    return _own_font


def require_font(path: Path) -> None:
    require_file(path, MAX_FONT_BYTES)
    _kept_open.cache_clear()
    font = _kept_open(path)
    if not font:
        raise InputError("not a TrueType or OpenType font, or a damaged one", path)
    if _is_cut_short(path):
        raise InputError("this font is damaged: the end of the file is missing", path)
    lengths = font.height, font.ascender, font.descender
    if font.ascender <= font.descender or max(map(abs, lengths)) > _MAX_EMS * font.units_per_EM:
        raise InputError("this font is damaged: the height of its lines makes no sense", path)


def _is_cut_short(path: Path) -> bool:
    """Whether one of its tables runs past the end. FreeType opens such a font, and draws what is missing as blanks."""
    from fontTools.ttLib.sfnt import SFNTReader

    content = path.read_bytes()
    if content.startswith(b"wOF"):  # a web font, which FreeType has unpacked and so checked
        return False
    try:
        tables = SFNTReader(io.BytesIO(content), fontNumber=0).tables.values()
    except Exception:  # FreeType reads more formats than fontTools does
        return False
    return any(table.length and table.offset + table.length > len(content) for table in tables)


@cache
def bundled_font(face: str) -> Path:
    """DejaVu, from matplotlib's folder, found without the half second that importing it takes."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    return Path(matplotlib.origin).parent / "mpl-data/fonts/ttf" / f"{_FILES[face]}.ttf"


def is_plain(text: str) -> bool:
    """Whether it has only Latin letters and common signs, which DejaVu has, and which need no shaping."""
    return text.isascii() or all(ord(each) < 0x180 or each in "’“”…–−→₀₁₂₃₄₅₆₇₈₉Σ" for each in text)


def _opened(path: Path, in_memory: bool = False) -> Any:
    from matplotlib.ft2font import FT2Font

    with suppress(RuntimeError, OSError, ValueError):
        font = FT2Font(io.BytesIO(path.read_bytes()) if in_memory else str(path))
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


@lru_cache(1)
def _kept_open(path: Path) -> Any:
    """In memory, where a damaged length cannot ask for gigabytes."""
    return _opened(path, in_memory=True)


def _has_sound_glyph(path: Path, character: str) -> bool:
    """For an exhibit's font, which may be damaged. Even its list of characters may be endless, so that is not read."""
    font = _kept_open(path)
    if not (font and font.get_char_index(ord(character))):
        return False
    try:
        font.set_size(_TRIAL_SIZE, 72)
        with warnings.catch_warnings(action="error", category=UserWarning):  # matplotlib only warns of some faults
            glyph = font.load_char(ord(character))
    except (RuntimeError, UserWarning):
        return False
    if unicodedata.category(character)[0] in "LNP" and not any(glyph.bbox):  # a letter, digit or stop with no ink
        return False
    lengths = *glyph.bbox, glyph.horiAdvance  # in 64ths of a pixel
    return bool(max(map(abs, lengths)) / 64 <= _MAX_EMS * _TRIAL_SIZE)


@lru_cache(8192)
def font_for(character: str, face: str, own: Path | None) -> Path | None:
    if own and _has_sound_glyph(own, character):
        return own
    for path in bundled_font(face), bundled_font("sans"):
        if _has(path, character):
            return path
    return next((path for path in _system_fonts() if _has(path, character)), None)


def missing_characters(texts: Iterable[str], own: Path | None) -> list[str]:
    wanted = {
        each for text in texts if not is_plain(text) for each in text if unicodedata.category(each)[0] not in "CZ"
    }
    return sorted(each for each in wanted if not font_for(each, "sans", own))
