"""A folder for results, in which a command replaces or removes only its own unchanged files."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from mark1.errors import InputError
from mark1.files.atomic import as_bytes, require_folder, require_replaceable, write_files
from mark1.files.size_limits import MB, read_bytes

LEDGER = ".mark1-files"  # a line of `SHA-256 command/name` for each file that was written
_DIGEST_LENGTH = 64  # hex digits


class OutFolder:
    """Raises before any work is done if writing `names` would overwrite a user's file or one of `inputs`."""

    def __init__(self, path: Path, command: str, names: Iterable[str], inputs: Iterable[Path] = ()) -> None:
        self.path = path
        self._command = command
        self._inputs = {_real(each) for each in inputs}
        enclosing_inputs = self._inputs.intersection([_real(path), *_real(path).parents])
        if enclosing_inputs:
            folder = enclosing_inputs.pop()
            raise InputError(f"this is within {folder}, which the scenario reads; choose another --out", path)
        require_folder(path)
        self._refuse_losses(names)

    def write(self, files: Mapping[str, str | bytes]) -> None:
        """Add these files to the results, or replace them."""
        self._write(files, outdated=[])

    def start_afresh(self, files: Mapping[str, str | bytes]) -> None:
        """Write these files, and remove those that are left from an earlier use of the same command."""
        prefix = f"{self._command}/"
        earlier = {entry.removeprefix(prefix) for _, entry in self._ledger() if entry.startswith(prefix)}
        new_names = {name.lower() for name in files}  # on some disks, names that differ in case are one file
        outdated = [
            name
            for name in earlier
            if name.lower() not in new_names and self._is_ours(name) and not self._is_input(name)
        ]
        self._write(files, outdated)

    def _write(self, files: Mapping[str, str | bytes], outdated: list[str]) -> None:
        self._refuse_losses([*files, *outdated])
        contents = {name: as_bytes(content) for name, content in files.items()}
        new = {(hashlib.sha256(content).hexdigest(), self._entry(name)) for name, content in contents.items()}
        kept = {line for line in self._ledger() if self._is_on_disk(*line)}
        # The ledger is replaced first and lists both versions of a file, so a kill leaves no file unaccounted for.
        ledger = "".join(f"{digest} {entry}\n" for digest, entry in sorted(kept | new))
        write_files(self.path, {**contents, LEDGER: ledger})
        for name in outdated:
            (self.path / name).unlink(missing_ok=True)

    def _refuse_losses(self, names: Iterable[str]) -> None:
        for name in names:
            file = self.path / name
            if self._is_input(name):
                raise InputError("the scenario reads this file, and would replace it; choose another --out", file)
            if os.path.lexists(file) and not self._is_ours(name):
                cause = f"this would be replaced, and is not from an earlier {self._command}, or has been changed since"
                raise InputError(f"{cause}; move it, or choose another --out", file)
            require_replaceable(file)

    def _entry(self, name: str) -> str:
        return f"{self._command}/{name}"

    def _ledger(self) -> list[tuple[str, str]]:
        """The digest and the entry of each line."""
        file = self.path / LEDGER
        text = read_bytes(file, MB).decode(errors="replace") if file.exists() else ""
        return [(line[:_DIGEST_LENGTH], line[_DIGEST_LENGTH + 1 :]) for line in text.splitlines()]

    def _is_input(self, name: str) -> bool:
        return _real(self.path / name) in self._inputs

    def _is_ours(self, name: str) -> bool:
        return any(entry == self._entry(name) and self._is_on_disk(digest, entry) for digest, entry in self._ledger())

    def _is_on_disk(self, digest: str, entry: str) -> bool:
        name = entry.partition("/")[2]
        file = self.path / name
        if name != file.name or not file.is_file():  # an edited ledger must not lead out of the folder
            return False
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest() == digest


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
