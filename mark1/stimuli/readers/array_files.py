"""Sets that come as one array: IDX, NumPy's files, and the digits that scikit-learn ships."""

import struct
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, wraps
from importlib.util import find_spec
from math import prod
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any, TypeVar

import numpy as np

from mark1.errors import InputError, nearest, quoted
from mark1.files.size_limits import MB, open_unzipped, require_file
from mark1.stimuli.cards import MAX_LABEL, as_labels, require_room
from mark1.stimuli.records import Records

MAX_ARRAY_BYTES = 600 * MB  # of a file, and of an array once unpacked

Reader = TypeVar("Reader", bound=Callable[..., Any])

_IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
_BLOCK = 1 << 18  # bytes read at a time


def remembered(max_bytes: int, files: int = 4) -> Callable[[Reader], Reader]:
    """Check a reader's files, name them in its errors, and keep what it returns for as long as they stay the same."""

    def decorator(read: Any) -> Any:
        kept = lru_cache(files)(lambda stamps, *arguments, **options: read(*arguments, **options))

        @wraps(read)
        def reader(*arguments: Any, **options: Any) -> Any:
            paths = [each for each in (*arguments, *options.values()) if isinstance(each, Path)]
            for path in paths:
                require_file(path, max_bytes)
            with _errors_in(paths[0]):
                return kept(tuple(map(stamp, paths)), *arguments, **options)

        return reader

    return decorator


def stamp(path: Path) -> tuple[int, ...]:
    """A cache key that changes whenever the file does."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@remembered(MAX_ARRAY_BYTES)
def idx(path: Path, labels: Path | None) -> Records:
    return _paired(_read_idx, path, labels)


@remembered(MAX_ARRAY_BYTES)
def npy(path: Path, labels: Path | None) -> Records:
    return _paired(_read_npy, path, labels)


@remembered(MAX_ARRAY_BYTES)
def npz(path: Path, arrays: tuple[str, str] | None) -> Records:
    if not zipfile.is_zipfile(path):
        raise InputError("not a whole .npz archive; a single array goes under `npy`")
    with zipfile.ZipFile(path) as archive:
        members = {name.removesuffix(".npy"): name for name in archive.namelist()}
        if not arrays and len(members) != 2:
            raise InputError(f"name the two to use as `arrays: [PICTURES, LABELS]`{nearest('', members)}")
        found = []
        for name in arrays or members:
            if name not in members:
                raise InputError(f"no array is called {quoted(name)}{nearest(name, members)}")
            with archive.open(members[name]) as file:
                found.append(_read_npy(file))
    pictures, labels = found if arrays else sorted(found, key=lambda array: (-array.size, -array.ndim))
    return as_records(pictures, label_names(labels), str(path))


@remembered(MAX_ARRAY_BYTES)
def unlabelled_array(path: Path) -> Records:
    """The rows of a .npy or IDX file that is to be classified."""
    with open_unzipped(path) as file:
        values = _read_npy(file) if ".npy" in path.name.lower() else _read_idx(file)
    return as_records(values, np.full(values.shape[:1], ""), str(path))


def digits(wanted: tuple[str, ...]) -> Records:
    records = _bundled_digits()
    return records.take(np.flatnonzero(np.isin(records.labels, wanted)))


@cache
def _bundled_digits() -> Records:
    """Straight from scikit-learn's file, since importing the library takes longer than most runs."""
    package = Path(find_spec("sklearn").origin).parent  # type: ignore[union-attr, arg-type]
    table = np.loadtxt(package / "datasets" / "data" / "digits.csv.gz", np.uint8, delimiter=",")
    return Records(table[:, :-1].reshape(-1, 8, 8), label_names(table[:, -1]), "digits", white=16)


def as_records(values: np.ndarray, labels: np.ndarray, origin: str) -> Records:
    """From (n, h, w), the same with colour channels, or flat rows."""
    if values.ndim == 4 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim == 4 and values.shape[3] == 1:
        values = values[..., 0]
    if values.dtype.kind not in "biuf" or not values.size or values.shape[3:] not in ((), (3,)) or values.ndim < 2:
        raise InputError(
            f"expected numbers in (n, height, width) or (n, columns), not {values.dtype} in {values.shape}"
        )
    if len(values) != len(labels):
        raise InputError(f"there are {len(values):,} pictures but {len(labels):,} labels")
    require_room(len(values), values.shape[1:3])
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        row = int(np.isfinite(values).reshape(len(values), -1).all(axis=1).argmin())
        raise InputError(f"row {row:,}, counting from 0, has a value that is NaN or infinite")
    return Records(values.astype(np.uint8) if values.dtype == bool else values, labels, origin)


def _paired(read: Callable[[IO[bytes]], np.ndarray], path: Path, labels: Path | None) -> Records:
    if not labels:
        raise InputError("give the file of its classes as `labels`")
    with _errors_in(labels), open_unzipped(labels) as file:
        names = label_names(read(file))
    with open_unzipped(path) as file:
        return as_records(read(file), names, str(path))


def _read_idx(file: IO[bytes]) -> np.ndarray:
    zeros, kind, dimensions = struct.unpack(">HBB", file.read(4))
    if zeros or kind not in _IDX_TYPES or not 1 <= dimensions <= 4:
        raise InputError("not an IDX file")
    shape = struct.unpack(f">{dimensions}I", file.read(4 * dimensions))
    return _values(file, shape, np.dtype(_IDX_TYPES[kind])).reshape(shape)


def _read_npy(file: IO[bytes]) -> np.ndarray:
    """`np.load` would unpack an array before its size could be refused."""
    if np.lib.format.read_magic(file) == (1, 0):
        shape, by_column, kind = np.lib.format.read_array_header_1_0(file)
    else:
        shape, by_column, kind = np.lib.format.read_array_header_2_0(file)
    if kind.hasobject:
        raise InputError("the array holds Python objects, which are unsafe to load; save it with `astype(str)`")
    return _values(file, shape, kind).reshape(shape, order="F" if by_column else "C")


def _values(file: IO[bytes], shape: tuple[int, ...], kind: np.dtype) -> np.ndarray:
    size = prod(shape) * kind.itemsize
    if size > MAX_ARRAY_BYTES:
        raise InputError(f"an array of {quoted(shape)} passes the limit of {MAX_ARRAY_BYTES // MB} MB")
    require_room(shape[0] if shape else 0, ())
    data = np.empty(size, np.uint8)
    for start in range(0, size, _BLOCK):
        got = file.readinto(data[start : start + _BLOCK])  # type: ignore[attr-defined]
        if got < min(_BLOCK, size - start):
            raise InputError(f"the file is cut off after {start + got:,} of its array's {size:,} bytes")
    if file.read(1):  # reaching the end also checks an archive's checksum
        raise InputError(f"the file goes on after its array of {quoted(shape)}")
    return data.view(kind)


def label_names(labels: np.ndarray) -> np.ndarray:
    """Labels as text, from a column of numbers or text, or from rows with a single 1."""
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    elif (
        labels.ndim == 2
        and labels.dtype.kind in "biuf"
        and 0 < labels.shape[1] <= 10_000
        and (np.count_nonzero(labels, 1) == 1).all()
    ):
        labels = labels.argmax(1)
    if labels.ndim != 1 or not labels.size or labels.dtype.kind not in "biufSU" or labels.itemsize > 4 * MAX_LABEL:
        raise InputError(f"expected a label for each picture, not {labels.dtype} in {labels.shape}")
    if labels.dtype.kind == "U" and labels.copy().view(labels.dtype.byteorder + "u4").max() > sys.maxunicode:
        raise InputError("the labels are damaged text")
    classes, places = np.unique(labels, return_inverse=True)
    if labels.dtype.kind == "f" and not np.isfinite(classes).all():
        raise InputError("a label is missing (NaN)")
    names = [name.decode() if isinstance(name, bytes) else str(name) for name in classes.tolist()]
    return as_labels(name.removesuffix(".0") if labels.dtype.kind == "f" else name for name in names)[places]


@contextmanager
def _errors_in(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise (error if error.file else type(error)(error.cause, path, error.line)) from None
    except (EOFError, struct.error):
        raise InputError("the file is cut off", path) from None
    except (OSError, ValueError, RuntimeError, SyntaxError, TokenError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or str(error)[:100]}", path) from None
