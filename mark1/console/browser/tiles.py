"""Sending only the parts of a picture that have changed.

The picture is cut into square tiles, numbered along each row in turn. Those that have changed are packed side by side
into one JPEG. When they have been still for a moment they are sent again as a PNG, so a picture at rest is exact.
"""

import io
from typing import NamedTuple

import numpy as np
from PIL import Image
from pygame import Surface

TILE = 16  # pixels; JPEG works in blocks of this size, so tiles hardly blur into each other

_PACKED_COLUMNS = 16
_FEW_TILES = 48  # so few are sent exactly at once, in about 20 kB at worst
_STILL_S = 0.4
_MIN_QUALITY = 20
_MAX_QUALITY = 80
_QUALITY_STEP = 10


class Patch(NamedTuple):
    numbers: bytes  # of the tiles, as little-endian 16-bit integers
    image: bytes  # the tiles in that order, along each row in turn


class TileEncoder:
    """Remembers what the page has been sent. The sides of the picture are multiples of `TILE`."""

    def __init__(self, size: tuple[int, int], target_bytes: int) -> None:
        """JPEG's quality is lowered while patches are larger than `target_bytes`."""
        self._target_bytes = target_bytes
        self._grid = size[1] // TILE, size[0] // TILE
        self._sent = np.zeros((size[1], size[0]), np.uint32)
        self._is_blank = True
        self._is_rough = np.zeros(self._grid, bool)
        self._changed_s = np.zeros(self._grid)
        self._quality = _MAX_QUALITY

    @property
    def is_exact(self) -> bool:
        return not self._is_rough.any()

    def changes(self, surface: Surface, now_s: float) -> list[Patch]:
        """A patch of the tiles that differ from the last picture, if any do."""
        pixels = np.asarray(surface.get_view("2")).T
        rows, columns = self._grid
        differs = (pixels != self._sent).reshape(rows, TILE, -1).any(axis=1)
        changed = differs.reshape(rows, columns, TILE).any(axis=2) | self._is_blank
        if not changed.any():
            return []
        self._sent[:] = pixels
        self._is_blank = False
        self._changed_s[changed] = now_s
        numbers = np.flatnonzero(changed)
        if len(numbers) <= _FEW_TILES:
            return [self._exact(numbers)]
        if changed.mean() > 0.5:  # a new view, such as a menu, which is there to be read
            self._quality = _MAX_QUALITY
        return [self._rough(numbers)]

    def sharpened(self, now_s: float, max_tiles: int) -> list[Patch]:
        """An exact patch of some rough tiles that have come to rest, if any have."""
        numbers = np.flatnonzero(self._is_rough & (self._changed_s < now_s - _STILL_S))
        return [self._exact(numbers[:max_tiles])] if len(numbers) else []

    def _exact(self, numbers: np.ndarray) -> Patch:
        self._is_rough.flat[numbers] = False
        return self._patch(numbers, "PNG", compress_level=3)

    def _rough(self, numbers: np.ndarray) -> Patch:
        self._is_rough.flat[numbers] = True
        patch = self._patch(numbers, "JPEG", quality=self._quality, optimize=True)
        if len(patch.image) > self._target_bytes:
            self._quality = max(self._quality - _QUALITY_STEP, _MIN_QUALITY)
        elif len(patch.image) < 0.7 * self._target_bytes:
            self._quality = min(self._quality + _QUALITY_STEP, _MAX_QUALITY)
        return patch

    def _patch(self, numbers: np.ndarray, file_format: str, **options: int) -> Patch:
        rows, columns = self._grid
        across = min(len(numbers), _PACKED_COLUMNS)
        down = -(-len(numbers) // across)
        tiles = np.zeros((down * across, TILE, TILE), np.uint32)
        tiles[: len(numbers)] = self._sent.reshape(rows, TILE, columns, TILE)[numbers // columns, :, numbers % columns]
        packed = tiles.reshape(down, across, TILE, TILE).swapaxes(1, 2).astype("<u4").tobytes()
        file = io.BytesIO()
        Image.frombytes("RGB", (across * TILE, down * TILE), packed, "raw", "BGRX").save(file, file_format, **options)
        return Patch(numbers.astype("<u2").tobytes(), file.getvalue())
