"""A folder with a subfolder of pictures for each class."""

import filecmp
import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from mark1.compute.resampling import Shape
from mark1.core.camera_frames import fingerprints_of
from mark1.core.input_reading import Crop, Ink, Lens, PictureReading, Reading, log
from mark1.core.labels import name_of
from mark1.errors import InputError, nearest
from mark1.stimuli.cards import Cards, as_labels, blanks, by_class, in_turn
from mark1.stimuli.photos.framing import card_crop, light_of_cards, read_cards
from mark1.stimuli.photos.lost_detail import warn_of_lost_detail
from mark1.stimuli.photos.misreading import warn_of_misread_in_folder
from mark1.stimuli.photos.picture_file import SUFFIXES, read_picture
from mark1.stimuli.readers.array_files import stamp
from mark1.stimuli.scaling.pixels import white_for

MAX_FILES = 300_000
MAX_DEPTH = 8

_STRAY_FOLDERS = ("__macosx", "@eadir", "__pycache__", "$recycle.bin")
_SPLIT_FOLDERS = ("train", "training", "test", "testing", "val", "valid", "validation")
_UNREAD_PICTURES = {".avif", ".svg", ".pdf", ".psd", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".jxl", ".jp2", ".eps"}
_UNREAD_PICTURES |= {".tga", ".pcx", ".xcf", ".exr", ".emf", ".wmf", ".dcm", ".j2k", ".orf", ".rw2", ".raf", ".qoi"}
PICTURE_SUFFIXES = (*SUFFIXES, *_UNREAD_PICTURES)
# How the files of each kind begin, for those whose names do not tell.
_SIGNATURES = {
    "picture": re.compile(
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP|P[1-6]\s+[#\d]|....ftyp(hei|mif|avi)",
        re.DOTALL,
    ),
    "recording": re.compile(rb"RIFF....WAVE", re.DOTALL),
}
_SIGNATURE_BYTES = 16
_ALIKE_ADVICE = "If their figures differ, crop each closer to its figure. If place or size matters, add `crop: none`."

Listing = tuple[tuple[str, Path, object], ...]
"""Each file's class, path and stamp, so that what was read from them can be kept until one changes."""


def folder(
    path: Path, shape: Shape, crop: Crop | None, ink: Ink, threshold: int | None, lesson: Reading | None
) -> Cards:
    """Read the pictures in the same way as the `lesson`, except where this set gives its own crop, ink or threshold."""
    listing, strays = stamped_files(path, PICTURE_SUFFIXES, "picture")
    reading = lesson if isinstance(lesson, PictureReading) else PictureReading()
    given: dict[str, Any] = {"crop": crop, "ink": None if ink == "auto" else ink}
    page = {key: value for key, value in given.items() if value is not None}
    if page:
        reading = PictureReading(page=reading.page.model_copy(update=page), threshold=reading.threshold)
    changes = dict(Lens()) | ({} if threshold is None else {"threshold": threshold})
    if not isinstance(lesson, PictureReading):
        changes["page"] = reading.page.model_copy(update={"deep_white": _deep_white(listing)})
    return _read(path, listing, reading.model_copy(update=changes), shape)._replace(passed_over=strays)


@lru_cache(4)
def _deep_white(listing: Listing) -> float | None:
    """If every file has more than 8 bits, the value of white that suits the brightest of them."""
    peak = 0.0
    for _, file, _ in listing:
        picture = read_picture(file)
        if picture.dtype == "uint8":
            return None
        peak = max(peak, float(picture.max()))
    return white_for(peak)


def stamped_files(path: Path, suffixes: tuple[str, ...], noun: str) -> tuple[Listing, int]:
    files, strays = list_pictures(path, suffixes, noun)
    try:
        return tuple((name, file, stamp(file)) for name, file in files), strays
    except OSError as error:
        raise InputError(error.strerror or str(error), error.filename or path) from None


def list_pictures(
    path: Path, suffixes: tuple[str, ...] = PICTURE_SUFFIXES, noun: str = "picture", classes: bool = True
) -> tuple[list[tuple[str, Path]], int]:
    """Each picture's class and path, in the order of their names, and the number of strays passed over.

    Without `classes`, pictures may lie in the folder itself, and a subfolder may be empty.
    """
    if not path.is_dir():
        if path.exists():
            raise InputError("this is a file, where a folder is needed", path)
        hint = nearest(path.name, [each.name for each in path.parent.glob("*/")])
        raise InputError("no such folder" + (hint if hint.endswith("?") else ""), path)
    files: list[tuple[str, Path]] = []
    strays = 0

    def walk(place: Path, name: str, depth: int) -> None:
        nonlocal strays
        if depth > MAX_DEPTH:
            raise InputError(f"folders are nested deeper than the limit of {MAX_DEPTH}; does a link loop?", place)
        for entry in sorted(os.scandir(place), key=lambda each: name_of(each.name)):
            file = place / entry.name
            before = len(files)
            if before + strays >= MAX_FILES:
                raise InputError(f"the folder holds more than the limit of {MAX_FILES:,} files", path)
            if entry.name.startswith(".") or entry.name.lower() in _STRAY_FOLDERS:
                strays += 1
            elif entry.is_dir():
                walk(file, name or name_of(entry.name), depth + 1)
                if classes and not name and len(files) == before:
                    raise InputError(f"this class has no {noun}s; add some, or remove the folder", file)
            elif (name or not classes) and _is_wanted(entry, suffixes, noun):
                files.append((name, file))
            else:
                strays += 1

    try:
        walk(path, "", 0)
    except OSError as error:
        raise InputError(error.strerror or str(error), error.filename or path) from None
    if not (files or classes):
        raise InputError(f"this folder holds no {noun}s", path)
    if not files:
        raise InputError(f"no subfolder holds a {noun}; make one for each class, named after it", path)
    names = {name for name, _ in files}
    are_nested = all(file.parent.parent != path for _, file in files)
    if classes and are_nested and all(name.lower() in _SPLIT_FOLDERS for name in names):
        training = max(names, key=lambda name: name.lower().startswith("train"))
        raise InputError(f"its subfolders are parts of a data set, and not classes; give {path / training}", path)
    if classes and are_nested:
        _warn_of_inner_classes(path, files)
    return files, strays


def _warn_of_inner_classes(path: Path, files: list[tuple[str, Path]]) -> None:
    """Folders may be sorted by writer and then by class. The other way round is as likely, so this only warns."""
    inner: dict[str, set[str]] = {}
    for name, file in files:
        inner.setdefault(name, set()).add(file.parts[len(path.parts) + 1])
    first, *others = inner.values()
    if len(first) > 1 and others and all(names == first for names in others):
        shown = ", ".join(map(repr, sorted(first)[:3]))
        log.warning("Every class has the same subfolders, such as %s. If those are the classes, put them first.", shown)


def _is_wanted(entry: os.DirEntry[str], suffixes: tuple[str, ...], noun: str) -> bool:
    """A file is known by its extension. One that has none, such as `scan` or `scan.001`, is known by its content."""
    if entry.name.lower().endswith(suffixes):
        return True
    has_extension = Path(entry.name).suffix[1:].isalpha()
    if has_extension or noun not in _SIGNATURES or not entry.is_file():
        return False
    try:
        with Path(entry).open("rb") as file:
            return bool(_SIGNATURES[noun].match(file.read(_SIGNATURE_BYTES)))
    except OSError:  # it is counted as a stray
        return False


@lru_cache(4)
def _read(path: Path, listing: Listing, reading: PictureReading, shape: Shape) -> Cards:
    labels = as_labels(name for name, _, _ in listing)
    order = in_turn(labels)
    listed_paths = [file for _, file, _ in listing]
    paths = [listed_paths[index] for index in order]
    depth = len(path.parts)
    files = tuple(os.fsencode("/".join(file.parts[depth:])).decode(errors="replace") for file in paths)
    cards = Cards(read_cards(paths, reading, shape), labels[order], card_crop(shape), files=files, reading=reading)
    blank = blanks(cards.pictures)
    _warn_of_mixed_classes(cards, paths, blank)
    names = [os.path.normpath(file) for file in paths]
    light = light_of_cards(cards.pictures)
    warn_of_misread_in_folder(names, light, reading, cards.labels)
    warn_of_lost_detail(paths, light, reading, cards.labels)
    for members in by_class(cards.labels):
        if len(members) > 1 and blank[members].all():
            name = str(cards.labels[members[0]])
            log.warning("No figure was found in any picture of the class %r, so they are all shown blank.", name)
        else:
            for place in members[blank[members]]:
                log.warning("No figure was found in %r, so it is shown blank.", os.path.normpath(paths[place]))
    return cards


def _warn_of_mixed_classes(cards: Cards, paths: list[Path], blank: np.ndarray) -> None:
    """Warn of the first class that has two folders, and of the first two pictures that look the same in two classes."""
    labels = cards.labels.tolist()
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(labels):
        other = spellings.setdefault(name.strip().casefold(), name)
        if other != name and len(name) > 2:  # short names, such as A and a, may differ on purpose
            log.warning("The folders %r and %r are two classes. If they should be one, merge them.", other, name)
            break
    firsts: dict[int, int] = {}
    for place, fingerprint in enumerate(fingerprints_of(cards.pictures).tolist()):
        first = firsts.setdefault(fingerprint, place)
        if labels[first] != labels[place] and not blank[place]:
            files = cards.files[first], cards.files[place]
            if filecmp.cmp(paths[first], paths[place], shallow=False):
                log.warning("%r and %r are the same picture, in two classes.", *files)
            else:
                log.warning("%r and %r are in two classes, but look the same on the retina. %s", *files, _ALIKE_ADVICE)
            break
