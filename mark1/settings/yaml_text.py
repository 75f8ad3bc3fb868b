"""YAML in and out. Scalars stay text, so `no`, `010` and `1e-3` mean what the setting that receives them says."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from mark1.errors import InputError, Key, quoted
from mark1.files.size_limits import MB, read_bytes
from mark1.settings.document import BACKSLASH_ADVICE, Document, FileText, Origin, plain_key

MAX_YAML_BYTES = 20 * MB
MAX_DEPTH = 32
MAX_VALUES = 200_000  # with every alias counted at its full size

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


def read_yaml(path: Path) -> Document:
    document = parse_yaml(read_bytes(path, MAX_YAML_BYTES), path)
    if not isinstance(document.data, dict):
        cause = "expected `name: value` lines" if document.data else "the file is empty"
        raise InputError(cause, path, document.origin().line)
    return document


def parse_yaml(text: bytes | str, file: str | Path) -> Document:
    try:
        return _Builder(yaml.parse(text, Loader=_LOADER), file).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"not valid YAML: {_explained(error, text, line)}", file, line) from None
    except (yaml.YAMLError, UnicodeError):
        saved = str(file).lower().endswith(".npz")
        cause = "this is a saved machine, where YAML is needed" if saved else "not UTF-8 text; save it as UTF-8"
        raise InputError(cause, file) from None


def _explained(error: yaml.MarkedYAMLError, text: bytes | str, line: int) -> str:
    """The likely cause in plain words, where the parser's own would not help."""
    lines = (text.encode() if isinstance(text, str) else text).splitlines()
    around = b"\n".join(lines[max(0, line - 2) : line])
    for pattern, cause in (
        (b"\xc2\xa0", "there is a no-break space on this line or the one above; type an ordinary space"),
        (rb"(?m)^ *\t", "indent with spaces, not tabs"),
        (rb"(?m)^```", "remove the ``` lines around the text"),
    ):
        if re.search(pattern, around):
            return cause
    if re.search("escape|hexdecimal|hexadecimal", str(error.problem)):
        return BACKSLASH_ADVICE
    if "mapping values" in str(error.problem):
        return "a colon is out of place; check the indentation and the line above, and quote text that has `: ` in it"
    start = f" that starts on line {error.context_mark.line + 1}" if error.context_mark else ""
    return f"{error.problem} {error.context}{start}" if error.context else str(error.problem)


class _Builder:
    """Builds plain data from the parser's events, within the limits and noting each line."""

    def __init__(self, events: Iterator[Any], file: str | Path) -> None:
        self.events = events
        self.file = file
        self.folder = str(file.parent) if isinstance(file, Path) else ""
        self.origins: dict[Key, Origin] = {(): Origin(file)}
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # the value, its size and its depth
        self.size = 0  # the values so far, with each alias counted in full
        self.deepest = 0

    def document(self) -> Document:
        data = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                if data:
                    if getattr(event, "value", None) == "":
                        continue
                    raise self.error("a second document starts here; a file holds one", event)
                self.origins[()] = self.origin(event)
                data = self.value(event, (), 0)
        return Document(data, self.origins)

    def origin(self, event: Any) -> Origin:
        return Origin(self.file, event.start_mark.line + 1)

    def error(self, cause: str, event: Any) -> InputError:
        return InputError(cause, *self.origin(event))

    def count(self, event: Any, size: int, depth: int) -> None:
        self.size += size
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise self.error(f"nested deeper than the limit of {MAX_DEPTH} levels", event)
        if self.size > MAX_VALUES:
            raise self.error(f"more than the limit of {MAX_VALUES:,} values, counting aliases in full", event)

    def value(self, event: Any, key: Key, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(f"no anchor {quoted(event.anchor)} is complete before this alias", event)
            data, size, height = self.anchors[event.anchor]
            self.count(event, size, depth + height)
            return data
        size_before = self.size
        deepest_before = self.deepest
        self.deepest = 0
        # Long text counts as one more value for every 1,000 characters.
        self.count(event, 1 + len(getattr(event, "value", "")) // 1000, depth)
        if isinstance(event, yaml.ScalarEvent):
            data = FileText(event.value)
            data.folder = self.folder
        elif isinstance(event, yaml.SequenceStartEvent):
            data = self.sequence(key, depth + 1)
        else:
            data = self.mapping(key, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = data, self.size - size_before, self.deepest - depth
        self.deepest = max(self.deepest, deepest_before)
        return data

    def sequence(self, key: Key, depth: int) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            place = (*key, str(len(items)))
            self.origins[place] = self.origin(event)
            items.append(self.value(event, place, depth))
        return items

    def mapping(self, key: Key, depth: int) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self.error("a key must be plain text", event)
            place = key + plain_key(event.value[:200])
            if event.value in entries:
                first = self.origins[place].line
                raise self.error(f"the key {quoted(event.value)} is repeated; it is also on line {first}", event)
            self.origins[place] = self.origin(event)
            entries[event.value] = self.value(next(self.events), place, depth)
        return {**entries.pop("<<"), **entries} if isinstance(entries.get("<<"), dict) else entries


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines, such as a bitmap, as a block."""

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        if re.search("[\x85\u2028\u2029]", value):  # these line ends survive only as escapes, in double quotes
            style = '"'
        elif "\n" in value:
            style = "|"
        return super().represent_scalar(tag, value, style)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(FileText, lambda dumper, text: dumper.represent_str(str(text)))


def dump_yaml(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
