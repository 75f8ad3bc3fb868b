"""A saved machine, applied to files: pictures, tables, arrays or recordings."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from mark1.compute.resampling import Shape
from mark1.core.camera_frames import fingerprints_of
from mark1.core.input_reading import PictureReading, Reading, SoundReading, TableReading, log
from mark1.core.labels import name_of
from mark1.core.learner import Learner
from mark1.core.loading import load_learner
from mark1.errors import InputError
from mark1.stimuli.audio import spectrograms
from mark1.stimuli.cards import Cards, blanks
from mark1.stimuli.deck import cards_of_records, photograph_cards
from mark1.stimuli.generated.sequences import strip_shape
from mark1.stimuli.photos.framing import card_crop, read_card, read_cards, thresholded
from mark1.stimuli.photos.misreading import warn_of_misread
from mark1.stimuli.readers import array_files, table_file
from mark1.stimuli.readers.folders import PICTURE_SUFFIXES, list_pictures
from mark1.stimuli.scaling.fitting import Hints
from mark1.stimuli.scaling.pixels import MIN_PAGE_SIDE

_FILES_AT_ONCE = 64
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".dat", ".tab")
ARRAY_SUFFIXES = (".npy", ".idx", "ubyte")


class Verdict(NamedTuple):
    file: str  # with the line of a table's row, or the place of an array's
    label: str | None
    nearest: str  # the class that the sums favour, whether or not the lamps show it
    blank: bool  # no figure was found, so a picture file has no label unless the lesson had that class blank
    retina: list[list[int]]


class _Batch(NamedTuple):
    names: Sequence[str]
    cards: Cards
    are_picture_files: bool = False


def _raise(error: InputError) -> None:
    raise error


def classify(
    machine: Learner[Any] | str | Path,
    *places: str | Path,
    progress: Callable[[int, int], None] = lambda done, total: None,
    on_error: Callable[[InputError], None] = _raise,
) -> list[Verdict]:
    """A verdict on each file, on every file within each folder, and on every row of each table or array.

    A file that cannot be read raises `InputError`, unless `on_error` takes the error; then the rest go on.
    """
    if isinstance(machine, str | os.PathLike) and os.path.isfile(Path(machine, "machine.npz")):  # noqa: PTH113
        machine = Path(machine, "machine.npz")  # of an --out folder
    learner, source = (
        (load_learner(machine), Path(machine)) if isinstance(machine, str | os.PathLike) else (machine, None)
    )
    if not learner.classes:
        raise InputError("this machine has no classes; train it first", source)
    retina = learner.config.photocells.shape
    reading = learner.reading or _reading_of_bare_arrays(retina)
    shape = strip_shape(retina, reading.frames)
    files = [file for place in places for file in _files_at(place, reading, on_error)]
    classes = [name_of(label) for label in learner.classes]
    batches: list[_Batch] = []
    for start in range(0, len(files), _FILES_AT_ONCE):
        batches += _read_files(files[start : start + _FILES_AT_ONCE], reading, shape, classes, on_error)
        progress(start + _FILES_AT_ONCE, len(files))
    if not batches:
        return []
    light = np.concatenate([photograph_cards(batch.cards, retina, reading) for batch in batches])
    _warn_of_misread_files(learner, batches, light)
    return _verdicts(learner, batches, light, are_pictures=isinstance(reading, PictureReading))


def light_of_file(path: Path, reading: Reading | None, retina: Shape) -> np.ndarray:
    """The light from a picture or a recording, or from each row of a table."""
    reading = reading or _reading_of_bare_arrays(retina)
    batch = _read_file(str(path), reading, strip_shape(retina, reading.frames))
    return photograph_cards(batch.cards, retina, reading)


def _reading_of_bare_arrays(retina: Shape) -> Reading:
    return PictureReading(size=retina, plain_ground=min(retina) >= MIN_PAGE_SIDE)


def _learned_figures_on_pages(reading: Reading | None) -> TypeGuard[PictureReading]:
    """Among small patterns, scenes or bare arrays, an empty or a full picture is one like any other."""
    if not isinstance(reading, PictureReading):
        return False
    return not reading.size or (reading.plain_ground and min(reading.size) >= MIN_PAGE_SIDE)


def _are_picture_files(batches: list[_Batch]) -> np.ndarray:
    return np.concatenate([np.full(len(batch.names), batch.are_picture_files) for batch in batches])


def _warn_of_misread_files(learner: Learner[Any], batches: list[_Batch], light: np.ndarray) -> None:
    reading = learner.reading
    if not _learned_figures_on_pages(reading):
        return
    usual = learner.notes.get("figure_traits")
    if usual is None and reading.blur:  # blur makes any figure grey
        return
    files = [name for batch in batches if batch.are_picture_files for name in batch.names]
    light = light[_are_picture_files(batches)]
    warn_of_misread(files, ~light if reading.invert else light, reading, usual)


def _verdicts(learner: Learner[Any], batches: list[_Batch], light: np.ndarray, are_pictures: bool) -> list[Verdict]:
    names = [name for batch in batches for name in batch.names]
    empty = np.concatenate([blanks(batch.cards.pictures) for batch in batches]) & are_pictures
    frames = learner.frames_of_light(light)
    answers, strengths = learner.read(frames)
    retinas = learner.retina(frames)
    lit = (retinas if retinas.dtype == bool else retinas > 127).view(np.uint8)
    if are_pictures and retinas.dtype == bool:
        empty = empty | ~retinas.reshape(len(retinas), -1).any(axis=1)
    classes = [name_of(label) for label in learner.classes]
    if _learned_figures_on_pages(learner.reading):
        is_blank_class = np.isin(classes, learner.notes.get("blank_classes", []))
        is_file = _are_picture_files(batches)
        answers = np.where(empty & is_file & ~is_blank_class[answers], -1, answers)
    each = zip(names, answers.tolist(), strengths.argmax(1).tolist(), empty.tolist(), _as_lists(lit), strict=True)
    return [
        Verdict(name, None if answer < 0 else classes[answer], classes[nearest], blank, retina)
        for name, answer, nearest, blank, retina in each
    ]


def _as_lists(retinas: np.ndarray) -> list[list[list[int]]]:
    """As `tolist`, but equal rows of cells are one list. A long table would otherwise make millions of them."""
    rows = retinas.reshape(-1, retinas.shape[2])
    _, firsts, places = np.unique(fingerprints_of(np.packbits(rows, axis=1)), return_index=True, return_inverse=True)
    distinct = np.fromiter(rows[firsts].tolist(), object)
    return distinct[places].reshape(retinas.shape[:2]).tolist()


def _files_at(place: str | Path, reading: Reading, on_error: Callable[[InputError], None]) -> list[str]:
    if not isinstance(place, str | os.PathLike):
        raise InputError(
            f"`classify` takes files and folders, not a {type(place).__name__}; the machine's `predict` takes arrays"
        )
    is_folder = False
    with suppress(OSError):  # the reader will name the file
        is_folder = Path(place).is_dir()
    if not is_folder:
        return [str(place)]
    wanted = {
        "pictures": (PICTURE_SUFFIXES, "picture"),
        "sounds": (spectrograms.SOUND_SUFFIXES, "recording"),
        "table": ((".csv", ".tsv"), "table"),
    }
    try:
        return [str(file) for _, file in list_pictures(Path(place), *wanted[reading.kind], classes=False)[0]]
    except InputError as error:
        on_error(error)
        return []


def _read_files(
    files: list[str], reading: Reading, shape: Shape, classes: Sequence[str], on_error: Callable[[InputError], None]
) -> list[_Batch]:
    if isinstance(reading, PictureReading) and all(file.lower().endswith(PICTURE_SUFFIXES) for file in files):
        with suppress(InputError):  # then they are read one by one, to find which are at fault
            cards = read_cards([Path(file) for file in files], reading, shape)
            return [_Batch(files, Cards(cards, np.empty(0), card_crop(shape)), are_picture_files=True)]
    batches = []
    for file in files:
        try:
            batches.append(_read_file(file, reading, shape, classes))
        except InputError as error:
            on_error(error if error.file else InputError(error.cause, file, key=error.key))
    return batches


def _is_one_picture(values: np.ndarray, reading: Reading) -> bool:
    """Whether an array is a single picture, grey or in colour, and not a stack of them."""
    if not isinstance(reading, PictureReading):
        return False
    if values.ndim == 3:
        return values.shape[2] == 3 and min(values.shape[:2]) >= MIN_PAGE_SIDE and values.shape[1:] != reading.size
    return values.shape == reading.size and len(values) > 1


def _warn_of_another_size(file: str, lesson: PictureReading, own: PictureReading) -> None:
    if lesson.size and lesson.scale and own.size and own.size != lesson.size:
        sizes = f"{own.size[0]} x {own.size[1]}, and the lesson's were {lesson.size[0]} x {lesson.size[1]}"
        advice = "To have each figure found and centred, save them as picture files."
        log.warning("The pictures in %r are %s, so they are only fitted to the retina. %s", file, sizes, advice)


def _read_file(file: str, reading: Reading, shape: Shape, classes: Sequence[str] = ()) -> _Batch:
    path = Path(file)
    name = path.name.lower().removesuffix(".gz")
    if isinstance(reading, SoundReading):
        spectrogram = thresholded(spectrograms.spectrogram(*spectrograms.read_wav(path), shape), reading.threshold)
        return _Batch([file], Cards(spectrogram[None], np.empty(0)))
    if name.endswith(ARRAY_SUFFIXES):
        records = array_files.unlabelled_array(path)
        if _is_one_picture(records.values, reading):
            records = replace(records, values=records.values[None], labels=records.labels[:1])
    elif isinstance(reading, TableReading) and name.endswith(PICTURE_SUFFIXES):
        raise InputError("the machine learned from a table of measurements, and this is a picture")
    elif isinstance(reading, TableReading) or name.endswith(TABLE_SUFFIXES):
        records = table_file.unlabelled_csv(path, reading.columns, classes)
    else:
        cards = Cards(read_card(path, reading, shape)[None], np.empty(0), card_crop(shape))
        return _Batch([file], cards, are_picture_files=True)
    cards = cards_of_records(records, Hints(), shape, reading)
    if isinstance(reading, PictureReading) and isinstance(cards.reading, PictureReading):
        _warn_of_another_size(file, reading, cards.reading)
    photograph_cards(cards._replace(pictures=cards.pictures[:1]), shape, PictureReading())  # refuses a thin strip
    return _Batch([records.place(row) for row in range(len(records))], cards)
