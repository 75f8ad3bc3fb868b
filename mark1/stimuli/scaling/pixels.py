"""Pictures that come as numbers: whether rows are pictures at all, their scale, and their light."""

import re
from math import ceil, isqrt

import numpy as np

from mark1.compute.resampling import Shape
from mark1.core.input_reading import Columns, Ink, PictureReading, Scale, log
from mark1.stimuli.cards import require_room
from mark1.stimuli.records import Records

MIN_PAGE_SIDE = 8  # a smaller picture is a pattern, with no paper around it
MIN_PIXELS = 64  # fewer columns that are headed p1, p2 and so on are pixels only if they make a square

_PIXEL_HEADING = re.compile(r"(p|px|pix|pixel)[ _.-]?\d+([ _.-]\d+)?|\d+x\d+|r\d+c\d+", re.IGNORECASE)
_SAMPLE = 1000  # pictures that a decision is taken from
_VALUES_AT_ONCE = 1 << 18
_MIN_PICTURES_FOR_STRAYS = 10


def sample_of(pictures: np.ndarray) -> np.ndarray:
    """At most `_SAMPLE` of the pictures, evenly spaced."""
    return pictures[:: ceil(len(pictures) / _SAMPLE)]


def is_pixel_heading(heading: str) -> bool:
    return bool(_PIXEL_HEADING.fullmatch(heading.strip()))


def has_pixel_headings(columns: Columns | None) -> bool:
    return columns is not None and all(is_pixel_heading(columns.headings[place]) for place in columns.inputs)


def looks_like_pictures(records: Records) -> bool:
    """Flat rows are pictures if their columns share one scale, and are headed as pixels or have a picture's rows."""
    if records.values.ndim > 2:
        return True
    rows = sample_of(records.values)
    low, high = _usual_range(rows)
    rows = rows.astype(np.float32 if rows.dtype.itemsize == 1 else float)
    rows.clip(low, high, out=rows)
    spans = np.ptp(rows, axis=0)
    if spans.any() and np.median(spans[spans > 0]) < (high - low) / 3:
        return False
    is_square = isqrt(rows.shape[1]) ** 2 == rows.shape[1]
    if has_pixel_headings(records.columns) and (is_square or rows.shape[1] >= MIN_PIXELS):
        return True
    return _has_values_of_pixels(rows) and _has_rows_of_pixels(rows)


def _has_values_of_pixels(rows: np.ndarray) -> bool:
    """Pixels are whole numbers, or lie from -1 to 1, or share a background. Monthly temperatures seldom do."""
    has_background = max(np.mean(rows == rows.min()), np.mean(rows == rows.max())) >= 0.1
    return bool(has_background or abs(rows).max() <= 1 or not (rows % 1).any())


def _has_rows_of_pixels(rows: np.ndarray) -> bool:
    """In a square picture, a pixel is more like the one below it than like the one half a row along."""
    side = isqrt(rows.shape[1])
    if side < 4 or side * side != rows.shape[1]:
        return False
    below, along = (abs(rows[:, step:] - rows[:, :-step]).mean() for step in (side, side // 2))
    return bool(below < 0.8 * along)


def size_of(records: Records) -> Shape:
    """The height and width of each picture. A flat row is folded if its length is a square."""
    if records.values.ndim > 2:
        return records.values.shape[1], records.values.shape[2]
    length = records.values.shape[1]
    side = isqrt(length)
    return (side, side) if side > 2 and side * side == length else (1, length)


def fit_scale(records: Records, size: Shape, ink: Ink, full_scale: float | None) -> Scale:
    if records.white and not full_scale:
        return Scale(black=0, white=records.white, dark_ink=ink == "dark")
    low, high = _usual_range(records.values.reshape(len(records), -1))
    scale = Scale(black=min(low, 0), white=full_scale or white_for(high), dark_ink=ink == "dark")
    if ink == "auto" and min(size) >= MIN_PAGE_SIDE:
        sample = levels_of(_folded(sample_of(records.values), size), scale)
        return scale.model_copy(update={"dark_ink": bool(bright_borders(sample).mean() > 0.75)})
    return scale


def white_for(peak: float) -> float:
    """The value of white, given the brightest in a lesson: the top of a usual range if it is near, or else itself."""
    for top in (1, 255, 4095, 65535):
        if top / 2 <= peak <= top:
            return top
    return peak if peak > 0 else 1


def _usual_range(rows: np.ndarray) -> tuple[float, float]:
    """The least and the greatest value, leaving out a few strays, such as 160 typed for 16."""
    low, high = float(rows.min()), float(rows.max())
    is_binary = rows.dtype.kind in "bu" and high <= 1
    if is_binary or len(rows) < _MIN_PICTURES_FOR_STRAYS:
        return low, high
    sample = sample_of(rows)
    usual_low = min(0.0, float(np.quantile(sample.min(axis=1).astype(float), 0.1, method="higher")))
    usual_high = float(np.quantile(sample.max(axis=1).astype(float), 0.9, method="lower"))
    max_strays = max(1, len(rows) // 50)
    if low < 2 * usual_low:
        strays = rows < 2 * usual_low
        if np.count_nonzero(strays) <= max_strays:
            low = float(rows[~strays].min())
    if 0 < 2 * usual_high < high:
        strays = rows > 2 * usual_high
        if np.count_nonzero(strays) <= max_strays:
            high = float(rows[~strays].max())
    return low, high


def bright_borders(pictures: np.ndarray) -> np.ndarray:
    """For each picture, the share of its border that is bright."""
    border = np.concatenate([pictures[:, 0], pictures[:, -1], pictures[:, :, 0], pictures[:, :, -1]], axis=1)
    return np.mean(border > 127, axis=1)


def _folded(values: np.ndarray, size: Shape) -> np.ndarray:
    return values.reshape(len(values), *size) if values.ndim == 2 else values


def levels_of(values: np.ndarray, scale: Scale) -> np.ndarray:
    """(n, h, w) of uint8, in which bright is ink. Values outside the scale are clipped, and colours are averaged."""
    if values.dtype == np.uint8 and values.ndim == 3 and (scale.black, scale.white) == (0, 255):
        return ~values if scale.dark_ink else np.ascontiguousarray(values)
    if values.dtype == np.uint8 and values.ndim == 3 and (scale.black, scale.white) == (0, 1):
        return (values == 0 if scale.dark_ink else values > 0).view(np.uint8) * np.uint8(255)
    levels = np.empty(values.shape[:3], np.uint8)
    step = max(_VALUES_AT_ONCE // values[0].size, 1)
    for start in range(0, len(values), step):
        block = values[start : start + step].astype(float).clip(scale.black, scale.white)
        block = (block - scale.black) / (scale.white - scale.black) * 255
        levels[start : start + step] = np.rint(block.mean(3) if block.ndim == 4 else block)
    return ~levels if scale.dark_ink else levels


def pictures_of(reading: PictureReading, records: Records) -> np.ndarray:
    """The records as upright pictures of uint8, in which bright is ink."""
    assert reading.size and reading.scale
    require_room(len(records), reading.size)
    _warn_of_misfit(records, reading.scale)
    stored_size = reading.size[::-1] if reading.transpose else reading.size
    pictures = levels_of(_folded(records.values, stored_size), reading.scale)
    if reading.transpose:
        pictures = pictures.transpose(0, 2, 1)
    if reading.mirror:
        pictures = pictures[:, :, ::-1]
    return np.ascontiguousarray(pictures)


def warn_of_other_ground(reading: PictureReading, pictures: np.ndarray, origin: str) -> None:
    if reading.plain_ground and np.mean(bright_borders(sample_of(pictures)) > 0.6) > 0.5:
        advice = "If these are negatives, invert them, or give the set an `ink`."
        log.warning("%r has ink all round its borders, where the lesson had a plain ground. %s", origin, advice)


def _warn_of_misfit(records: Records, scale: Scale) -> None:
    rows = records.values.reshape(len(records), -1)
    peak = float(rows.max())
    never_below = rows.dtype.kind in "bu" and scale.black <= 0
    if peak > scale.white or not (never_below or rows.min() >= scale.black):
        outside = (rows < scale.black) | (rows > scale.white)
        records.warn_of_clipping(outside, f"outside the scale of {scale.black:g} to {scale.white:g}")
    elif 0 < peak < scale.white / 2 and scale.black == 0:
        advice = "If it has a scale of its own, rescale it, or in a scenario give its set a `full_scale`."
        log.warning(
            "%r is too dim to light a cell: it peaks at %g, and white is %g. %s",
            records.origin,
            peak,
            scale.white,
            advice,
        )
