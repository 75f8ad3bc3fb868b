"""The language of the window. Every sentence goes through here whole, with named places for what varies.

A language is one gettext .po file. Those in `locales` are bundled, and a museum's own lies beside its exhibit file.
"""

import gettext
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple

from mark1.errors import InputError, nearest, quoted
from mark1.files.limited import MB, read_bytes

LOCALES = Path(__file__).with_name("locales")
ENGLISH = "en"
MAX_PO_BYTES = MB


class Language(NamedTuple):
    code: str
    name: str  # in the language itself
    translations: gettext.NullTranslations
    replaced: Mapping[str, str] = {}  # an exhibit's own words, in the place of English sentences
    thousands: str = ","
    texts: tuple[str, ...] = ()  # all that it can put on the screen


_in_use = Language(ENGLISH, "English", gettext.NullTranslations())


def use(language: Language) -> None:
    global _in_use
    _in_use = language


def current() -> Language:
    return _in_use


class Message(str):
    """English that is declared before the language is known, such as a button's label. It is translated when drawn."""

    __slots__ = ()


def N_(text: str) -> Message:
    return Message(text)


def _looked_up(text: str) -> str:
    return _in_use.replaced.get(text) or _in_use.translations.gettext(text)


def _(text: str, /, **values: Any) -> str:
    return _looked_up(text).format(**values)


def n_(singular: str, plural: str, count: int, /, **values: Any) -> str:
    """The form that suits a count, which the sentence has as `{count}`."""
    replaced = _in_use.replaced.get(singular if count == 1 else plural)
    return (replaced or _in_use.translations.ngettext(singular, plural, count)).format(count=number(count), **values)


def translated(text: str) -> str:
    """A message in the present language. Any other text is a user's own, and stays as it is."""
    return _looked_up(text) if isinstance(text, Message) and text else text


def number(count: int) -> str:
    return f"{count:,}".replace(",", _in_use.thousands)


def bundled_codes() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in LOCALES.glob("*.po"))]


def load_language(code: str, folder: Path = Path()) -> Language:
    """CODE.po in the folder, or else a bundled language."""
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", code):
        raise InputError(f"{quoted(code)} is not a language's code, such as fr or pt-BR")
    path = next((each for each in (folder / f"{code}.po", LOCALES / f"{code.lower()}.po") if each.is_file()), None)
    if path:
        return _read_language(code, path)
    if code.lower() != ENGLISH:
        raise InputError(f"there is no file {code}.po, and no such bundled language{nearest(code, bundled_codes())}")
    return Language(ENGLISH, "English", gettext.NullTranslations())


def _read_language(code: str, path: Path) -> Language:
    from babel import Locale, UnknownLocaleError
    from babel.messages.mofile import write_mo
    from babel.numbers import get_group_symbol

    catalog = _catalog(path)
    texts = []
    for message in catalog:
        for text in _forms(message.string) if message.id else ():
            try:
                require_known_places(text, " ".join(_forms(message.id)))
            except InputError as error:
                raise InputError(error.cause, path, message.lineno) from None
            texts.append(text)
    compiled = io.BytesIO()
    write_mo(compiled, catalog)
    try:
        translations = gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
    except ValueError:
        raise InputError("its Plural-Forms line cannot be read", path) from None
    language = Language(code.lower(), code, translations, texts=tuple(texts))
    with suppress(UnknownLocaleError, ValueError):
        locale = Locale.parse(code.replace("-", "_"))
        name = locale.get_language_name() or code
        language = language._replace(name=name[0].upper() + name[1:], thousands=get_group_symbol(locale))
    return language


def _catalog(path: Path) -> Any:
    from babel.messages.pofile import PoFileError, read_po

    try:
        text = read_bytes(path, MAX_PO_BYTES).decode("utf-8-sig")
        return read_po(io.StringIO(text, newline=None), abort_invalid=True)
    except PoFileError as error:
        raise InputError("this line is not part of a .po file", path, error.lineno + 1) from None
    except InputError:
        raise
    except (ValueError, LookupError):
        raise InputError("not a .po file in UTF-8", path) from None


def _forms(text: str | tuple[str, ...] | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)


def _places(text: str) -> Iterator[str]:
    for _literal, name, spec, conversion in Formatter().parse(text):
        if name is not None:
            yield f"{name}{spec}{conversion or ''}"


def require_known_places(text: str, english: str) -> None:
    """A translation may use only the named places that its English has."""
    try:
        unknown = set(_places(text)) - set(_places(english))
    except ValueError:
        raise InputError(f"a brace is not paired in {quoted(text)}") from None
    if unknown:
        raise InputError(f"the English sentence has no place called {quoted(min(unknown))}")


def english_sentences() -> set[str]:
    """Every sentence that can be translated or replaced."""
    return {form for message in _catalog(LOCALES / "fr.po") for form in _forms(message.id) if form}
