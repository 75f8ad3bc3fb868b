"""Bringing the header of a saved machine from an older format up to the present one."""

from collections.abc import Callable
from typing import Any

Header = dict[str, Any]


def _from_format_1(header: Header) -> Header:
    """Format 1 kept the framing of picture files among its notes, and no scale for numbers."""
    notes = dict(header["notes"])
    framing = notes.pop("framing", None)
    if framing is None:
        return header | {"reading": None}
    size = framing.get("native")
    reading = {
        "kind": "pictures",
        "size": size,
        "crop": framing.get("native_crop"),
        "plain_ground": bool(size) and min(size) >= 8,
        "page": {key: framing[key] for key in ("crop", "ink", "fill", "centre", "offset") if key in framing},
        **{key: framing[key] for key in ("threshold", "blur", "invert") if key in framing},
    }
    return header | {"notes": notes, "reading": reading}


_MIGRATIONS: dict[int, Callable[[Header], Header]] = {1: _from_format_1}
FORMAT = max(_MIGRATIONS) + 1


def migrated(header: Header) -> Header:
    for number in range(header["format"], FORMAT):
        header = _MIGRATIONS[number](header)
    return header | {"format": FORMAT}
