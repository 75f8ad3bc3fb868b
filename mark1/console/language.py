"""The language of the window. Every sentence goes through here whole, with named placeholders for what varies.

A language is one gettext .po file. Those in `locales` are bundled, and a museum's own lies beside its exhibit file.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mark1.console.po_file import NO_TRANSLATIONS, Translations, read_translations
from mark1.errors import InputError, nearest, quoted

LOCALES = Path(__file__).with_name("locales")
ENGLISH = "en"


class Language(NamedTuple):
    code: str
    name: str  # in the language itself
    translations: Translations = NO_TRANSLATIONS
    replaced: Mapping[str, str] = {}  # an exhibit's own words, in the place of English sentences
    thousands: str = ","
    decimal_mark: str = "."
    class_names: Mapping[str, str] = {}  # in an exhibit: from a class's name, case-folded, to its name in this language

    @property
    def texts(self) -> list[str]:
        """All that it can put on the screen."""
        forms = (form for forms in self.translations.forms.values() for form in forms)
        return [self.name, *forms, *self.replaced.values()]

    def wording_of(self, english: str) -> str:
        return self.replaced.get(english) or self.translations.forms.get(english, ("",))[0] or english

    def translated(self, text: str) -> str:
        """A message in this language. Any other text is a user's own, and stays as it is."""
        return self.wording_of(text) if isinstance(text, Message) else text


_in_use = Language(ENGLISH, "English")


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


def _(text: str, /, **values: Any) -> str:
    return _in_use.wording_of(text).format(**values)


def n_(singular: str, plural: str, count: int, /, **values: Any) -> str:
    """The form that suits a count, which the sentence has as `{count}`."""
    english = singular if count == 1 else plural
    wording = _in_use.replaced.get(english) or _in_use.translations.form_for(singular, count) or english
    return wording.format(count=number(count), **values)


def translated(text: str) -> str:
    """A message in the present language. Any other text is a user's own, and stays as it is."""
    return _in_use.translated(text)


def class_name(name: str) -> str:
    """A class as it is shown. An exhibit may have a name for it in the present language."""
    return _in_use.class_names.get(name.casefold(), name)


def number(count: int) -> str:
    return localised(f"{count:,}")


def localised(figure: str) -> str:
    """A number that is written the English way, such as `1,234.5 V`, with the present language's marks."""
    return figure.translate({ord(","): _in_use.thousands, ord("."): _in_use.decimal_mark})


def bundled_codes() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in LOCALES.glob("*.po"))]


def window_entries() -> set[str]:
    """The English singular of all that can be translated. The French file is tested to have exactly that."""
    return set(_bundled_translations(LOCALES / "fr.po").forms)


def window_sentences() -> set[str]:
    """Singulars and plurals alike."""
    return window_entries() | set(_bundled_translations(LOCALES / "fr.po").plurals.values())


@cache
def _bundled_translations(path: Path) -> Translations:
    return read_translations(path)


def load_language(code: str, folder: Path = Path()) -> Language:
    """CODE.po in the folder, or else a bundled language."""
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,4}", code):
        raise InputError(f"{quoted(code)} is not a language's code, such as fr or pt-BR")
    path = next((each for each in (folder / f"{code}.po", LOCALES / f"{code.lower()}.po") if each.is_file()), None)
    if path:
        return _read_language(code, path)
    if code.lower() != ENGLISH:
        raise InputError(f"there is no file {code}.po, and no such bundled language{nearest(code, bundled_codes())}")
    return Language(ENGLISH, "English")


def _read_language(code: str, path: Path) -> Language:
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol, get_group_symbol

    translations = _bundled_translations(path) if path.parent == LOCALES else read_translations(path)
    language = Language(code.lower(), code, translations)
    with suppress(UnknownLocaleError, ValueError):
        locale = Locale.parse(code.replace("-", "_"))
        name = locale.get_language_name() or code
        language = language._replace(
            name=name[0].upper() + name[1:], thousands=get_group_symbol(locale), decimal_mark=get_decimal_symbol(locale)
        )
    return language
