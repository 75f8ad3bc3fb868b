"""From picture files to cards, through a machine's reading.

A picture that matches the lesson's pictures in size, background and placement is read in the same way as they were.
Any other is treated as a page: its figure is found, then scaled and moved to match the lesson's figures.
"""

import os
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from mark1.compute.resampling import Shape, fit, window
from mark1.core.input_reading import Framing, PictureReading, log
from mark1.errors import InputError
from mark1.hardware.camera import photograph
from mark1.stimuli.cards import DETAIL, require_room
from mark1.stimuli.photos.bars import between_bars
from mark1.stimuli.photos.blobs import has_wide_gap
from mark1.stimuli.photos.dither import without_dither
from mark1.stimuli.photos.page import Figure, figure_on, ink_on, thickened
from mark1.stimuli.photos.patterns import figure_among_patterns, looks_like_pattern
from mark1.stimuli.photos.picture_file import REDUCED_SIDE, in_8_bits, read_picture, white_of_type
from mark1.stimuli.photos.second_ink import in_one_ink
from mark1.stimuli.records import Records
from mark1.stimuli.scaling.pixels import levels_of, size_of, white_for
from mark1.stimuli.scaling.placement import has_lesson_ground, is_placed_like_lesson

_LARGE_FILE = 4_000  # bytes
_THREADS = 4
_MARGIN = 4  # cells kept around the retina, for a pose to bring in
_SMALLEST_SHEET = 300  # pixels on a side; in a smaller picture, a pattern or a wide gap may be meant
_SMALLEST_CLUTTERED = 150  # pixels on a side; a smaller picture is taken to hold nothing but its figure
_SMALLEST_SENSOR = 64  # pixels on a side; in a smaller picture, one bright pixel may be the figure

Point = tuple[float, float]  # down and across, in pixels


def card_crop(shape: Shape) -> int:
    """The side of the central square of a card that is the retina's part."""
    return min(shape) * DETAIL


def _card_shape(shape: Shape) -> Shape:
    return (shape[0] + 2 * _MARGIN) * DETAIL, (shape[1] + 2 * _MARGIN) * DETAIL


def light_of_cards(cards: np.ndarray) -> np.ndarray:
    """What the retina gets from cards that are shown upright."""
    margin = _MARGIN * DETAIL
    shown = np.ascontiguousarray(cards[:, margin:-margin, margin:-margin])
    return fit(shown, shown.shape[1] // DETAIL, shown.shape[2] // DETAIL)


def read_cards(paths: Sequence[Path], reading: PictureReading, shape: Shape) -> np.ndarray:
    """Each picture's ink on a card."""
    require_room(len(paths), _card_shape(shape))
    cards = np.empty((len(paths), *_card_shape(shape)), np.uint8)
    # Only larger files spend their time in the decoder and kernels, where threads run side by side. Threads also
    # undo each other's warning filters, so those are put back here.
    read = partial(read_card, reading=reading, shape=shape)
    large = False
    with suppress(OSError):  # the reader will name the file
        large = len(paths) > 1 and paths[0].stat().st_size > _LARGE_FILE
    with warnings.catch_warnings(), ThreadPoolExecutor(min(os.cpu_count() or 1, _THREADS)) as pool:
        for place, card in enumerate((pool.map if large else map)(read, paths)):
            cards[place] = card
    return cards


def read_card(path: Path, reading: PictureReading, shape: Shape) -> np.ndarray:
    """One picture file's ink on a card."""
    every_pixel_counts = isinstance(reading.page.crop, int) or max(reading.size or (0,)) >= REDUCED_SIDE
    picture = read_picture(path, reduced=not every_pixel_counts)
    light = _light_if_like_lesson(picture, reading, shape)
    if light is not None:
        return np.pad(light, _MARGIN).repeat(DETAIL, axis=0).repeat(DETAIL, axis=1)
    return _card_of_page(path, picture, reading, shape)


def cards_of_pages(records: Records, reading: PictureReading, shape: Shape) -> np.ndarray:
    """Pictures that came as numbers, each framed as it would be if it were a file."""
    require_room(len(records), _card_shape(shape))
    cards = np.empty((len(records), *_card_shape(shape)), np.uint8)
    for row, values in enumerate(records.values):
        picture = values.mean(axis=2) if values.ndim == 3 else values.reshape(size_of(records))
        picture = picture.astype(np.float32) - min(0, float(picture.min()))
        if reading.page.ink != "as_is":
            picture = in_8_bits(picture, white_for(_peak_without_hot_pixels(picture)))
        elif values.dtype.kind != "f" and not reading.page.deep_white:
            picture = in_8_bits(picture, records.white or 255)
        cards[row] = _card_of_page(records.place(row), picture, reading, shape)
    return cards


def _card_of_page(path: Path | str, picture: np.ndarray, reading: PictureReading, shape: Shape) -> np.ndarray:
    """`path` is the picture's file, or else only a name for it."""
    ink, zoom, centre = _framed_page(path, picture, reading.page, shape)
    return window(thresholded(ink, reading.threshold), _card_shape(shape), centre, zoom * DETAIL)


def thresholded(ink: np.ndarray, threshold: int | None) -> np.ndarray:
    return ink if threshold is None else (ink > threshold) * np.uint8(255)


def _light_if_like_lesson(picture: np.ndarray, reading: PictureReading, shape: Shape) -> np.ndarray | None:
    if picture.shape == reading.size:
        levels = _on_lesson_scale(picture, reading)
        if has_lesson_ground(reading, levels) and is_placed_like_lesson(reading, levels):
            levels = thresholded(levels, reading.threshold)
            fills_retina = len(levels) == 1 and levels.size == shape[0] * shape[1]
            return levels.reshape(shape) if fills_retina else photograph(levels, shape, crop=reading.crop)
    elif reading.size and picture.shape == shape and picture.dtype == np.uint8 and has_lesson_ground(reading, picture):
        return thresholded(picture, reading.threshold)  # it is framed for the retina already
    return None


def _on_lesson_scale(picture: np.ndarray, reading: PictureReading) -> np.ndarray:
    """Use the lesson's scale, such as 0 to 16, if the file's values fit it. Otherwise use the file's full range."""
    is_deep = picture.dtype != np.uint8
    if not reading.scale:
        return in_8_bits(picture, white_of_type(picture)) if is_deep else picture
    scale = reading.scale
    file_white = white_of_type(picture) if is_deep else 255
    holds_same_numbers = picture.dtype.kind == "f" or (scale.black == 0 and scale.white <= file_white)
    if is_deep and picture.dtype.kind == "f" and scale.white > 2 and picture.max() <= 1:
        holds_same_numbers = False
    if not holds_same_numbers or picture.max() > 2 * scale.white:
        scale = scale.model_copy(update={"black": 0, "white": file_white})
    return levels_of(picture[None], scale)[0]


def _framed_page(path: Path | str, picture: np.ndarray, page: Framing, shape: Shape) -> tuple[np.ndarray, float, Point]:
    """The ink, the cells to each of its pixels, and the point of it that goes to the retina's centre."""
    if isinstance(page.crop, int):
        if page.crop > min(picture.shape):
            raise InputError(f"the picture is smaller than the crop of {page.crop} pixels", path)
        ink = ink_on(_page_levels(path, picture, page), page.ink).ink
        top, left = ((side - page.crop) // 2 for side in ink.shape)
        return ink, min(shape) / page.crop, (top + page.crop / 2, left + page.crop / 2)

    cropped = page.crop == "figure"
    figure = _figure_of(path, picture, page)
    is_too_coarse = figure.found and max(figure.ink.shape) < DETAIL * min(shape) and min(picture.shape) >= REDUCED_SIDE
    if is_too_coarse and isinstance(path, Path):
        figure = _figure_of(path, read_picture(path, reduced=False), page)
    if isinstance(path, Path) and page.ink != "as_is" and not figure.ink.any():
        figure = _figure_by_colour(path, page) or figure
    if figure.doubt:
        log.warning("%r %s", str(path), figure.doubt)
    ink = figure.ink
    zoom = min(shape[0] / ink.shape[0], shape[1] / ink.shape[1])
    y, x = ink.shape[0] / 2, ink.shape[1] / 2
    if figure.found and cropped:
        zoom *= page.fill
        if page.centre == "mass":
            y, x = _centre_of_mass(ink)
        y -= page.offset[0] * shape[0] / zoom
        x -= page.offset[1] * shape[1] / zoom
    if min(picture.shape) >= _SMALLEST_SHEET and looks_like_pattern(figure):
        advice = "If it is ruling or a desk, crop the picture or use plain paper."
        log.warning("The ink in %r is a pattern that runs right across the picture. %s", str(path), advice)
    if figure.found:
        is_split = cropped and min(picture.shape) >= _SMALLEST_SHEET and has_wide_gap(ink)
        ink, grown = thickened(ink, 1 / zoom)
        if is_split and grown:  # bold parts that lie far apart, such as the dots of a die, are shown well enough
            advice = "If one is a stray mark, crop it out."
            log.warning("The ink in %r lies in parts far apart, so each is shown small. %s", str(path), advice)
        if cropped:
            zoom *= max(ink.shape) / (max(ink.shape) + grown)
        y, x = y + grown / 2, x + grown / 2
    return ink, zoom, (y, x)


def _figure_of(path: Path | str, picture: np.ndarray, page: Framing) -> Figure:
    levels = _page_levels(path, picture, page)
    inner = between_bars(levels) if page.crop == "figure" and page.ink != "as_is" else None
    if inner is not None:
        figure = _figure_in_levels(inner, page)
        if figure.found:
            return figure
    return _figure_in_levels(levels, page)


def _figure_in_levels(levels: np.ndarray, page: Framing) -> Figure:
    find = figure_among_patterns if min(levels.shape) >= _SMALLEST_CLUTTERED else figure_on
    cropped = page.crop == "figure"
    figure = find(levels, page.ink, cropped)
    redrawn = in_one_ink(levels, figure)
    if redrawn is None:
        return figure
    whole = find(redrawn, page.ink, cropped)
    return whole if whole.found else figure


def _figure_by_colour(path: Path, page: Framing) -> Figure | None:
    """A figure that is as bright as its ground, such as red on green, shows only in colour."""
    contrast = read_picture(path, by_colour=True)
    if contrast.min() == 255:
        return None
    figure = _figure_of(path, contrast, page.model_copy(update={"ink": "dark"}))
    return figure if figure.found else None


def _page_levels(path: Path | str, picture: np.ndarray, page: Framing) -> np.ndarray:
    """The picture in 8 bits. Ink is judged against its own page, and grey levels against the lesson's white."""
    if picture.dtype == np.uint8:
        if page.ink == "as_is":
            return picture
        is_mask = picture.max() == 1
        return picture * np.uint8(255) if is_mask else without_dither(picture)
    peak = float(picture.max())
    if page.ink != "as_is":
        stretched = in_8_bits(picture, white_for(_peak_without_hot_pixels(picture)))
        if figure_on(stretched, page.ink, cropped=False).found:
            return stretched
    white = page.deep_white or white_of_type(picture)
    if peak > white:
        log.warning("%r peaks at %g, which is above the white of %g, and was clipped.", str(path), peak, white)
    return in_8_bits(picture, white)


def _peak_without_hot_pixels(picture: np.ndarray) -> float:
    """The greatest value, unless it is a lone pixel far brighter than any two that touch."""
    peak = float(picture.max())
    if min(picture.shape) < _SMALLEST_SENSOR:
        return peak
    neighbours = (
        (picture[1:], picture[:-1]),
        (picture[:, 1:], picture[:, :-1]),
        (picture[1:, 1:], picture[:-1, :-1]),
        (picture[1:, :-1], picture[:-1, 1:]),
    )
    shared_peak = max(float(np.minimum(one, other).max()) for one, other in neighbours)
    return shared_peak if 0 < shared_peak < peak / 2 else peak


def _centre_of_mass(ink: np.ndarray) -> Point:
    y, x = (int(sums @ np.arange(len(sums))) / int(sums.sum()) for sums in (ink.sum(1, int), ink.sum(0, int)))
    return y + 0.5, x + 0.5
