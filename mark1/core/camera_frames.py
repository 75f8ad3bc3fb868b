"""A caller's arrays as the camera's 8-bit output."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mark1.compute.jit import kernel
from mark1.compute.resampling import fit
from mark1.compute.rng import draw
from mark1.compute.simd import WIDTH, filled, greatest, load, maximum, padded
from mark1.core.input_reading import log
from mark1.errors import InputError

DIM = 32  # of 255; whole numbers that are no greater were probably meant on another scale
DIM_ADVICE = "Whole numbers run to 255; give floats from 0 to 1, or a deck of `StimulusSet(data=(X, y))`."

_EXPECTED = "images should be booleans, floats in 0..1 or integers in 0..255"


@dataclass(eq=False)
class Frames:
    """Checked pictures at the retina's size."""

    light: np.ndarray  # (n, cells padded to whole lanes) of uint8
    binary: bool  # the light is 0 or 1, where 1 stands for 255; it saves converting a large array
    brightest: int  # 0..255
    shape: tuple[int, int]  # of the retina
    memo: tuple[Any, ...] | None = None  # a machine's cached A-unit activity for these pictures
    min_block: int = 1  # the fewest presentations that are worth making at once, if `memo` holds only some of them

    def __len__(self) -> int:
        return len(self.light)

    def in_order(self) -> np.ndarray:
        """The order that shows each once."""
        return np.arange(len(self), dtype=np.int32)


def as_frames(images: Any, shape: tuple[int, int], is_light: bool = False) -> Frames:
    """A picture of integers that has only 0 and 1 is binary, unless `is_light` says that they run to 255."""
    if isinstance(images, Frames):
        if images.shape != shape:
            raise InputError(f"these frames were made for a retina of {images.shape}, and this one is {shape}")
        return images
    try:
        images = np.asarray(images)
    except ValueError:
        raise InputError("images should all have one height and width") from None
    if images.ndim != 3 or 0 in images.shape[1:]:
        hint = {
            2: "; for one picture, give light[:1] in place of light[0]"
            "; for the rows of a table, give make_deck(StimulusSet(data=(X, y)))",
            4: "; colour must be made grey, and only a recurrent network takes sequences",
        }.get(images.ndim, "")
        raise InputError(f"images should have the shape (n, height, width), not {images.shape}{hint}")
    light = _as_bytes(np.ascontiguousarray(images, images.dtype.newbyteorder("=")))
    is_exact = is_light or images.dtype.kind == "f"
    may_be_mixed = len(light) > 1 and not is_exact and images.dtype != bool  # of binary pictures and grey ones
    peaks = _peaks(light) if may_be_mixed else light
    top = int(peaks.max(initial=0))
    binary = top == 1 and not is_exact
    if images.dtype == bool and top > 1:  # Pillow stores True as 255
        light = np.minimum(light, 1)
        binary = True
    elif top > 1 and may_be_mixed and (peaks == 1).any():
        if top <= DIM:
            log.warning("Pictures of only 0 and 1 are binary, and the rest reach only %d of 255. %s", top, DIM_ADVICE)
        light = light * np.where(peaks == 1, np.uint8(255), np.uint8(1))[:, None, None]
        top = 255
    if light.shape[1:] != shape:
        light = fit(light * np.uint8(255) if binary else light, *shape)
        binary = False
        top = int(light.max(initial=0))
    cells = shape[0] * shape[1]
    light = light.reshape(len(light), cells)
    if cells != padded(cells):
        light = np.pad(light, ((0, 0), (0, padded(cells) - cells)))
    return Frames(read_only(light), binary, 255 if binary else top, shape)


def fingerprints_of(pictures: np.ndarray) -> np.ndarray:
    """A 64-bit number for each picture, which is the same only for equal ones."""
    rows = np.ascontiguousarray(pictures).reshape(len(pictures), -1)
    if rows.dtype.kind == "f":
        rows = rows + 0.0  # so that -0.0 is 0.0
    data = rows.view(np.uint8)
    if data.shape[1] % 8:
        data = np.pad(data, ((0, 0), (0, -data.shape[1] % 8)))
    fingerprints = np.empty(len(rows), np.int64)
    _hash_rows(read_only(data.view(np.int64)), fingerprints)
    return fingerprints


@kernel
def _hash_rows(words: np.ndarray, hashes: np.ndarray) -> None:
    for row in range(len(words)):
        total = 0
        for place in range(words.shape[1]):
            total += draw(words[row, place], place)
        hashes[row] = total


def read_only(array: np.ndarray) -> np.ndarray:
    """Return a read-only view. Kernels are always given one, since numba would compile again for a writable array."""
    view = array.view()
    view.flags.writeable = False
    return view


def _as_bytes(images: np.ndarray) -> np.ndarray:
    if images.dtype.kind not in "buif":
        raise InputError(f"{_EXPECTED}, not {images.dtype}")
    if images.dtype in (bool, np.uint8):
        return images.view(np.uint8)
    light = np.empty(images.shape, np.uint8)
    if images.dtype.kind == "f":
        values = images if images.itemsize in (4, 8) else images.astype(np.float64)
        good = _scale(read_only(values.reshape(-1)), light.reshape(-1))
    else:
        good = _narrow(read_only(images.reshape(-1)), light.reshape(-1))
    if not good:
        raise InputError(f"{_EXPECTED}, and these {images.dtype} run from {images.min()} to {images.max()}")
    return light


def _peaks(light: np.ndarray) -> np.ndarray:
    """The greatest value of each picture. NumPy takes four times as long over short rows."""
    peaks = np.empty(len(light), np.uint8)
    _find_peaks(read_only(light.reshape(-1)), light.shape[1] * light.shape[2], peaks)
    return peaks


@kernel
def _find_peaks(light: np.ndarray, size: int, peaks: np.ndarray) -> None:
    for picture in range(len(peaks)):
        start = picture * size
        lanes = filled(0, np.uint8)
        for at in range(start, start + size - WIDTH + 1, WIDTH):
            lanes = maximum(lanes, load(light, at))
        peak = greatest(lanes)
        for at in range(start + size - size % WIDTH, start + size):
            peak = max(peak, light[at])
        peaks[picture] = peak


@kernel
def _scale(values: np.ndarray, light: np.ndarray) -> bool:
    good = True
    for at in range(len(values)):
        inside = (values[at] >= 0) & (values[at] <= 1)
        good &= inside
        light[at] = np.int32(values[at] * 255.0 + 0.5) if inside else 0
    return good


@kernel
def _narrow(values: np.ndarray, light: np.ndarray) -> bool:
    bits = np.int64(0)
    for at in range(len(values)):
        bits |= np.int64(values[at])
        light[at] = values[at]
    return bool(0 <= bits <= 255)
