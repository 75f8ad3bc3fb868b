"""Reading a gettext .po file. Whatever it holds, no sentence that comes out of here can fail when it is filled in."""

import gettext
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple

from mark1.errors import InputError, quoted
from mark1.files.size_limits import MB, read_bytes

MAX_PO_BYTES = MB
MAX_SENTENCE = 2000  # characters
MAX_PLURAL_FORMS = 6  # as Arabic has

_CHECKED_COUNTS = range(1000)
_KEYWORD_LINE = re.compile(r'(?:(msgctxt|msgid|msgid_plural|msgstr|msgstr\[[0-9]\])\s+)?(".*")')


class Translations(NamedTuple):
    forms: dict[str, tuple[str, ...]]  # by the English singular; an empty form was left untranslated
    plural_rule: Callable[[int], int]  # from a count to the number of its form
    plurals: Mapping[str, str] = {}  # the English plural, by its singular
    lines: Mapping[str, int] = {}  # where each entry is in the file, by the English singular
    declared_language: str = ""  # in the header
    path: Path | None = None

    def form_for(self, singular: str, count: int) -> str:
        """Empty if there is none."""
        forms = self.forms.get(singular, ())
        number = _form_number(self.plural_rule, int(count))
        return forms[number] if 0 <= number < len(forms) else ""


NO_TRANSLATIONS = Translations({}, lambda count: 0)


def read_translations(path: Path) -> Translations:
    """As in gettext, entries that are marked `fuzzy` are left out."""
    catalog = _catalog(path)
    forms = {}
    plurals = {}
    lines = {}
    for message in catalog:
        if not message.id or message.fuzzy or message.context:
            continue
        singular = _as_tuple(message.id)[0]
        forms[singular] = _as_tuple(message.string)
        lines[singular] = message.lineno
        if message.pluralizable:
            plurals[singular] = message.id[1]
        try:
            for text in forms[singular]:
                check_translation(text, singular)
        except InputError as error:
            raise InputError(error.cause, path, message.lineno) from None
    return Translations(forms, _plural_rule(catalog, path), plurals, lines, str(catalog.locale_identifier or ""), path)


def check_translation(text: str, english: str) -> None:
    """It may use only the placeholders that its English has, written just as they are there."""
    if len(text) > MAX_SENTENCE:
        raise InputError(f"a sentence can have at most {MAX_SENTENCE:,} characters")
    unknown = _placeholders(text) - _placeholders(english)
    if unknown:
        raise InputError(f"the English sentence has no placeholder {quoted(min(unknown))}")


def _placeholders(text: str) -> set[str]:
    try:
        fields = list(Formatter().parse(text))
    except ValueError:
        raise InputError(f"a brace is not paired in {quoted(text)}") from None
    return {
        "{" + name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "") + "}"
        for _literal, name, spec, conversion in fields
        if name is not None
    }


def _as_tuple(text: str | tuple[str, ...] | list[str]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


def _catalog(path: Path) -> Any:
    from babel.messages.catalog import Catalog
    from babel.messages.pofile import PoFileError, PoFileParser

    class LimitedCatalog(Catalog):
        @property
        def num_plurals(self) -> int:
            """Babel makes a list of this length for each entry."""
            if not 1 <= super().num_plurals <= MAX_PLURAL_FORMS:
                raise InputError(f"in its Plural-Forms line, nplurals should be from 1 to {MAX_PLURAL_FORMS}", path)
            return super().num_plurals

    catalog = LimitedCatalog()
    lines: Any = _lines(path)
    parser = PoFileParser(catalog, ignore_obsolete=True, abort_invalid=True)
    try:
        parser.parse(lines)
        list(catalog)  # which writes the header out again, and fails if that was damaged
    except PoFileError as error:
        raise InputError("this entry lacks its msgstr, or has too many forms", path, error.lineno + 1) from None
    except InputError:
        raise
    except Exception:  # Babel raises many kinds for a damaged header
        raise InputError("this entry cannot be read", path, parser.offset + 1) from None
    return catalog


def _lines(path: Path) -> list[str]:
    """Checked here, because Babel would take a line that lacks its closing quotation mark, and drop its last letter."""
    lines = []
    for number, raw in enumerate(read_bytes(path, MAX_PO_BYTES).splitlines(), 1):
        try:
            line = raw.decode("utf-8-sig").strip()
        except UnicodeError:
            raise InputError("not UTF-8 text; save it as UTF-8", path, number) from None
        if not line or line.startswith("#"):
            lines.append(line if line.startswith(("#,", "#~")) else "")  # flags, and obsolete entries with theirs
        elif match := _KEYWORD_LINE.fullmatch(line):
            lines.append(" ".join(filter(None, match.groups())))
        else:
            raise InputError("this line is not part of a .po file", path, number)
    return lines


def _plural_rule(catalog: Any, path: Path) -> Callable[[int], int]:
    try:
        rule = gettext.c2py(catalog.plural_expr)
    except (ValueError, SyntaxError, TypeError):
        raise InputError("its Plural-Forms line cannot be read", path) from None
    forms = range(catalog.num_plurals)
    for count in _CHECKED_COUNTS:
        if _form_number(rule, count) not in forms:
            raise InputError(f"its Plural-Forms line gives no form for a count of {count}", path)
    return rule


def _form_number(rule: Callable[[int], int], count: int) -> int:
    try:
        return rule(count)
    except ZeroDivisionError:
        return -1
