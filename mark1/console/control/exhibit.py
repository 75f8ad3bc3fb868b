"""An exhibit file: a kiosk's settings, and all that they name."""

from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BeforeValidator, Field

from mark1.console import fonts
from mark1.console.control.console import CLASS_NAMES, GROUPS, Group
from mark1.console.control.teaching import MAX_NAME
from mark1.console.language import ENGLISH, Language, english_sentences, load_language, require_known_places
from mark1.console.model.session import checked
from mark1.errors import InputError, nearest, quoted
from mark1.experiments.scenario import Plan, load_plan
from mark1.experiments.steps import option
from mark1.experiments.steps.step import Wording, in_language
from mark1.files.limited import MB, require_file
from mark1.settings.bundled import find
from mark1.settings.document import Document, plain_name
from mark1.settings.model import FilePath, Model, comma_separated, validate
from mark1.settings.yaml_text import read_yaml

DEFAULT_PLAYLIST = "letters", "shapes", "digits"
MAX_LOGO_BYTES = 20 * MB
MAX_LOGO_PIXELS = 25_000_000

Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
Codes = Annotated[list[str], BeforeValidator(comma_separated)]


class Exhibit(Model):
    """What a kiosk plays, how it looks, and what it lets visitors do."""

    title: Wording = option("", "In the place of the machine's name")
    logo: FilePath | None = option(None, "A picture to show beside the title")
    font: FilePath | None = option(None, "A TrueType or OpenType font")
    text_scale: float = option(1, "Multiplies the size of the visitor's text, as far as it fits", ge=1, le=2)
    languages: Codes = option([ENGLISH], "Codes, of which the first is the default", min_length=1, max_length=12)
    sentences: dict[str, Wording] = option({}, "Your own words, each in the place of an English sentence")
    sound: bool = option(False, "Let the relays click and the motors whirr")
    statistics: FilePath | None = option(None, "A CSV file that gets a row for each visit")
    playlist: list[str] = option([], "Scenarios to play when left alone")
    idle_s: float = option(60, "Time without a touch before all is cleared", "s", ge=5, le=86_400)
    warning_s: float = option(10, "How much of that time is a warning", "s", ge=0, le=86_400)
    controls: list[Annotated[Group, BeforeValidator(plain_name)]] = option(list(GROUPS), "What visitors may use")
    class_names: list[Name] = option(
        list(CLASS_NAMES), "The names offered for new classes", min_length=2, max_length=48
    )


class Setup(NamedTuple):
    """An exhibit with its files read."""

    exhibit: Exhibit
    plans: list[Plan]
    languages: list[Language]
    logo: np.ndarray | None = None  # (height, width, 4)


def read_exhibit(path: Path) -> Setup:
    """Everything is checked now, so that a mistake shows when it is set up and not weeks later."""
    return set_up(read_yaml(path), path.parent)


def set_up(document: Document, folder: Path = Path()) -> Setup:
    exhibit = validate(Exhibit, document)
    plans = []
    for number, name in enumerate(document.get("playlist") if exhibit.playlist else ()):
        with document.errors_at("playlist", number):
            plans.append(load_plan(find("scenarios", name)))
            checked(plans[-1])
    with document.errors_at("sentences"):
        _check_sentences(exhibit)
    with document.errors_at("languages"):
        languages = [with_sentences(load_language(code, folder), exhibit) for code in exhibit.languages]
    with document.errors_at("logo"):
        logo = _read_logo(exhibit.logo) if exhibit.logo else None
    with document.errors_at("statistics"):
        _check_statistics(exhibit.statistics)
    setup = Setup(exhibit, plans, languages, logo)
    with document.errors_at("font"):
        _check_characters(setup)
    return setup


def with_sentences(language: Language, exhibit: Exhibit) -> Language:
    """Words that are given with no language are for the exhibit's first one."""
    replaced: dict[str, str] = {}
    for english, wording in exhibit.sentences.items():
        by_code = {exhibit.languages[0]: wording} if isinstance(wording, str) else wording
        for code, text in by_code.items():
            if code.lower() == language.code:
                replaced[english] = text
    return language._replace(replaced=replaced)


def _check_sentences(exhibit: Exhibit) -> None:
    known = english_sentences() if exhibit.sentences else set()
    for english, wording in exhibit.sentences.items():
        if english not in known:
            hint = nearest(english, known)
            raise InputError(f"the window has no sentence {quoted(english)}{hint if hint.endswith('?') else ''}")
        for text in [wording] if isinstance(wording, str) else wording.values():
            require_known_places(text, english)


def _read_logo(path: Path) -> np.ndarray:
    from PIL import Image, ImageOps

    require_file(path, MAX_LOGO_BYTES)
    try:
        with Image.open(path, formats=["PNG", "JPEG", "WEBP", "GIF", "BMP"]) as file:
            if file.width * file.height > MAX_LOGO_PIXELS:
                raise InputError(f"a logo can have at most {MAX_LOGO_PIXELS:,} pixels", path)
            picture = ImageOps.exif_transpose(file).convert("RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise InputError("not a PNG, JPEG, WebP, GIF or BMP picture", path) from None
    picture.thumbnail((1200, 400))
    return np.array(picture)


STATISTICS_HEADER = "date,hour,seconds,language,furthest_step"


def _check_statistics(path: Path | None) -> None:
    if path and not path.parent.is_dir():
        raise InputError("no such folder", path.parent)
    if path and path.exists():
        require_file(path, 1000 * MB)
        with path.open("rb") as file:
            first_line = file.readline(200).decode("utf-8-sig", "replace").strip()
        if first_line not in ("", STATISTICS_HEADER):
            raise InputError("this file holds something else, and is left as it is", path)


def _check_characters(setup: Setup) -> None:
    exhibit = setup.exhibit
    if exhibit.font:
        fonts.require_font(exhibit.font)
    texts = list(exhibit.class_names)
    for language in setup.languages:
        texts += [
            language.name,
            *language.texts,
            *language.replaced.values(),
            in_language(exhibit.title, language.code),
        ]
        texts += [step.caption_in(language.code) for plan in setup.plans for step in plan.scenario.steps]
    missing = fonts.missing_characters(texts, exhibit.font)
    if missing:
        named = ", ".join(f"{each} (U+{ord(each):04X})" for each in missing[:8])
        raise InputError(f"no font has {named}; install one that does, or name one under `font`")
