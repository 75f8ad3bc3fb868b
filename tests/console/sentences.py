"""Every sentence that the window's source marks for translation. Run this to list those that a language lacks."""

from pathlib import Path

from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from mark1.console.language import LOCALES

KEYWORDS = {"_": None, "N_": None, "n_": (1, 2)}


def marked():
    return list(dict.fromkeys(found[2] for found in extract_from_dir(LOCALES.parent, keywords=KEYWORDS)))


def translations(path):
    with Path(path).open(encoding="utf-8") as file:
        return {message.id: message.string for message in read_po(file) if message.id}


if __name__ == "__main__":
    for path in LOCALES.glob("*.po"):
        print(path.name, *(set(marked()) ^ set(translations(path))), sep="\n")
