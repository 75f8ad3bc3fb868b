"""The language of the window. Every sentence goes through here whole, with named places for what varies."""

import gettext
from typing import Any

_translations: gettext.NullTranslations = gettext.NullTranslations()


class Message(str):
    """English that is declared before the language is known, such as a button's label. It is translated when drawn."""

    __slots__ = ()


def N_(text: str) -> Message:
    return Message(text)


def _(text: str, /, **values: Any) -> str:
    return _translations.gettext(text).format(**values)


def n_(singular: str, plural: str, count: int, /, **values: Any) -> str:
    """The form that suits a count, which the sentence has as `{count}`."""
    return _translations.ngettext(singular, plural, count).format(count=number(count), **values)


def translated(text: str) -> str:
    """A message in the present language. Any other text is a user's own, and stays as it is."""
    return _translations.gettext(text) if isinstance(text, Message) and text else text


def number(count: int) -> str:
    return f"{count:,}"
