"""The saved machine: an `.npz` of integer or float arrays beside a JSON header, with no pickle."""

import json
import os
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from mark1.core.format_versions import FORMAT, migrated
from mark1.errors import InputError
from mark1.files.size_limits import MB, require_file

MAX_ARCHIVE_BYTES = 1500 * MB  # unpacked
MAX_HEADER_BYTES = 50 * MB


def write_archive(file: BinaryIO, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    text = json.dumps({"format": FORMAT, **header}).encode()
    # As np.savez_compressed, but at the quickest level and with no dates, so equal machines give equal files.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, array in {"header": np.array(text), **arrays}.items():
            with packed.open(f"{name}.npy", "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def refuse_other_file(path: Path) -> None:
    """A user's own arrays are often in an `.npz` too, so a machine replaces only another machine."""
    if not (os.path.isfile(path) and path.stat().st_size):  # noqa: PTH113 (it never raises)
        return
    with suppress(Exception), zipfile.ZipFile(path) as packed:
        if packed.getinfo("header.npy").file_size <= MAX_HEADER_BYTES and b'"format"' in _read(packed, "header").item():
            return
    raise InputError("this file is not a saved machine; choose another name, or remove it first", path)


def _read(packed: zipfile.ZipFile, name: str) -> np.ndarray:
    with packed.open(f"{name}.npy") as member:
        return np.lib.format.read_array(member, allow_pickle=False)


class Archive:
    """A saved machine, read. Kernels do not check their indices, so `take` checks each array."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        require_file(self.path, MAX_ARCHIVE_BYTES)
        try:
            with zipfile.ZipFile(self.path) as packed:
                if sum(entry.file_size for entry in packed.infolist()) > MAX_ARCHIVE_BYTES:
                    raise InputError(f"it unpacks to more than the limit of {MAX_ARCHIVE_BYTES // MB:,} MB", path)
                if packed.getinfo("header.npy").file_size > MAX_HEADER_BYTES:
                    raise InputError(f"its header is larger than the limit of {MAX_HEADER_BYTES // MB} MB", path)
                self.header: dict[str, Any] = json.loads(_read(packed, "header").item())
                if self.header["format"] > FORMAT:
                    raise InputError(
                        f"saved in format {self.header['format']}, and this mark1 reads up to format {FORMAT}; "
                        "upgrade mark1",
                        path,
                    )
                self.header = migrated(self.header)
                names = [name.removesuffix(".npy") for name in packed.namelist()]
                self.arrays = {name: _read(packed, name) for name in names if name != "header"}
        except InputError:
            raise
        except Exception:  # zipfile, zlib, NumPy and json raise a dozen kinds between them
            cause = "not a saved machine, or cut off or damaged"
            if str(path).lower().endswith((".yaml", ".yml")):
                cause = "not a saved machine; `mark1 run --out DIR` makes one from a scenario, as DIR/machine.npz"
            raise InputError(cause, path) from None

    def under(self, prefix: str) -> dict[str, np.ndarray]:
        """The arrays whose names start with a prefix, without it."""
        return {name.removeprefix(prefix): array for name, array in self.arrays.items() if name.startswith(prefix)}

    def take(
        self, name: str, dtype: Any, shape: tuple[int | None, ...], low: float | None = None, high: float | None = None
    ) -> np.ndarray:
        """An array that must have this type, this shape (None for any length) and values within these bounds."""
        array = self.arrays.get(name)
        if (
            array is None
            or array.dtype != dtype
            or array.ndim != len(shape)
            or any(wanted not in (None, length) for wanted, length in zip(shape, array.shape, strict=True))
            or (array.size and low is not None and not array.min() >= low)
            or (array.size and high is not None and not array.max() <= high)
        ):
            raise InputError(f"damaged: the array {name!r} does not fit the machine's settings", self.path)
        return np.array(array, order="C")
