"""An exhibit file: a kiosk's settings, and all that they name."""

import warnings
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag

from mark1.console import fonts
from mark1.console.control.console_state import CLASS_NAMES, GROUPS, PermissionGroup
from mark1.console.control.teaching import MAX_NAME
from mark1.console.control.visit_statistics import check_statistics_file
from mark1.console.language import ENGLISH, Language, Message, bundled_codes, load_language, window_sentences
from mark1.console.model.playlist import Entry, prepare
from mark1.console.po_file import check_translation
from mark1.errors import InputError, nearest, quoted
from mark1.experiments.scenario import Plan, load_plan
from mark1.experiments.steps import yaml_key
from mark1.experiments.steps.step import LocalisedText, in_language
from mark1.files.size_limits import MB, require_file
from mark1.settings.bundled import find
from mark1.settings.document import Document, plain_name
from mark1.settings.model import FilePath, Model, comma_separated, validate
from mark1.settings.yaml_text import read_yaml

DEFAULT_PLAYLIST = "letters", "shapes", "digits"
MAX_PLAYLIST = 100
MAX_LOGO_BYTES = 20 * MB
MAX_LOGO_PIXELS = 25_000_000

_LOGO_FORMATS = "PNG", "JPEG", "WEBP", "GIF", "BMP"
_KEPT_LOGO_SIZE = 1200, 400
_WORDS_FOR_OFF = "false", "no", "off", "none", "0"
_WORDS_FOR_ON = "true", "yes", "on", "1"


def _file_or_off(value: Any) -> Any:
    """These keys stand beside `sound: false`, so they are easily taken for switches."""
    if plain_name(value) in _WORDS_FOR_ON:
        raise InputError(f"should be the name of a file, or false for none, not {quoted(value)}")
    return None if plain_name(value) in _WORDS_FOR_OFF else value


def _with_curly_apostrophes(english: str) -> str:
    """The window's sentences have ’, which most keyboards lack."""
    return english.replace("'", "’")


WindowSentence = Annotated[str, AfterValidator(_with_curly_apostrophes)]
OptionalFile = Annotated[FilePath | None, BeforeValidator(_file_or_off)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
Names = Annotated[list[Name], Field(min_length=2, max_length=48), BeforeValidator(comma_separated)]
ClassNames = Annotated[  # the tags make a message speak of the form that was typed
    Annotated[Names, Tag("list")] | Annotated[dict[str, Names], Tag("by language")],
    Discriminator(lambda value: "by language" if isinstance(value, dict) else "list"),
]
Codes = Annotated[list[str], BeforeValidator(comma_separated)]


class Exhibit(Model):
    """What a kiosk plays, how it looks, and what it lets visitors do."""

    title: LocalisedText = yaml_key("", "In the place of the machine's name")
    logo: OptionalFile = yaml_key(None, "A picture to show beside the title")
    font: OptionalFile = yaml_key(None, "A TrueType or OpenType font")
    text_scale: float = yaml_key(1, "Multiplies the size of the visitor's text, as far as it fits", ge=1, le=2)
    languages: Codes = yaml_key([ENGLISH], "Codes, of which the first is the default", min_length=1, max_length=12)
    sentences: dict[WindowSentence, LocalisedText] = yaml_key(
        {}, "Your own words, each in the place of an English sentence"
    )
    sound: bool = yaml_key(False, "Let the relays click and the motors whirr")
    statistics: OptionalFile = yaml_key(None, "A CSV file that gets a row for each visit")
    playlist: list[str] = yaml_key([], "Scenarios to play when left alone", max_length=MAX_PLAYLIST)
    idle_s: float = yaml_key(60, "Time without a touch before all is cleared", "s", ge=5, le=86_400)
    warning_s: float = yaml_key(10, "How much of that time is a warning", "s", ge=0, le=86_400)
    controls: list[Annotated[PermissionGroup, BeforeValidator(plain_name)]] = yaml_key(
        list(GROUPS), "What visitors may use"
    )
    class_names: ClassNames = yaml_key(list(CLASS_NAMES), "The names offered for new classes")

    def class_names_in(self, code: str) -> list[str]:
        """A language that has none of its own gets the default ones."""
        if isinstance(self.class_names, list):
            return self.class_names
        return {each.lower(): names for each, names in self.class_names.items()}.get(code, list(CLASS_NAMES))

    def class_names_between(self, old: Language, new: Language) -> dict[str, str]:
        """From one language's names to those at the same places in another's. Empty if the lists do not match."""
        old_names = self.class_names_in(old.code)
        new_names = self.class_names_in(new.code)
        are_both_default_or_own = isinstance(old_names[0], Message) == isinstance(new_names[0], Message)
        if len(old_names) != len(new_names) or not are_both_default_or_own:
            return {}
        return dict(zip(map(old.translated, old_names), map(new.translated, new_names), strict=True))


class Setup(NamedTuple):
    """An exhibit with its files read."""

    exhibit: Exhibit
    entries: list[Entry]
    languages: list[Language]
    logo: np.ndarray | None = None  # (height, width, 4)

    @property
    def plans(self) -> list[Plan]:
        return [entry.plan for entry in self.entries]

    def renaming(self, old: Language, new: Language) -> dict[str, str]:
        """From the class names of every language to those of the new one. A shared word is read as the old one's."""
        names: dict[str, str] = {}
        for each in *self.languages, new, old:
            names |= self.exhibit.class_names_between(each, new)
        return names

    def with_class_names(self, language: Language) -> Language:
        """The language with its word for each class that is among the exhibit's names or the default ones."""
        defaults = {name: language.translated(name) for name in CLASS_NAMES}
        offered = [each.translated(name) for each in self.languages for name in self.exhibit.class_names_in(each.code)]
        unchanged = {name: name for name in offered}  # for lists that do not match
        pairs = *defaults.items(), *unchanged.items(), *self.renaming(language, language).items()
        return language._replace(class_names={old.casefold(): new for old, new in pairs})


def read_exhibit(path: Path) -> Setup:
    """Everything is checked now, so that a mistake shows when it is set up and not weeks later."""
    return set_up(read_yaml(path), path.parent)


def set_up(document: Document, folder: Path = Path()) -> Setup:
    exhibit = validate(Exhibit, document)
    entries = []
    for number, name in enumerate(document.get("playlist") if exhibit.playlist else ()):
        with document.errors_at("playlist", number):
            _refuse_saved_machine(name)
            scenario = find("scenarios", name)
            _refuse_exhibit(scenario, name)
            entries.append(prepare(load_plan(scenario)))
    with document.errors_at("title"):
        _check_codes(exhibit.title, exhibit)
    known = window_sentences() if exhibit.sentences else set()
    for typed in document.get("sentences") if exhibit.sentences else ():
        with document.errors_at("sentences", typed):
            _check_sentence(_with_curly_apostrophes(str(typed)), known, exhibit)
    with document.errors_at("languages"):
        languages = [with_sentences(load_language(code, folder), exhibit) for code in exhibit.languages]
    for entry in entries:
        _check_captions(entry.plan, exhibit)
    with document.errors_at("logo"):
        logo = _read_logo(exhibit.logo) if exhibit.logo else None
    with document.errors_at("class_names" if "class_names" in exhibit.model_fields_set else "languages"):
        _check_class_names(exhibit, languages)
    if exhibit.statistics:
        with document.errors_at("statistics"):
            check_statistics_file(exhibit.statistics)
    setup = Setup(exhibit, entries, languages, logo)
    with document.errors_at("font"):
        _check_characters(setup)
    return setup


def _refuse_saved_machine(name: str | Path) -> None:
    if Path(name).suffix.lower() == ".npz":
        raise InputError(
            f"{quoted(Path(name).name)} is a saved machine, and a playlist takes scenarios; open it in the console, "
            'choose "Export as a scenario" under Files, and list the .yaml file that this writes'
        )


def _refuse_exhibit(document: Document, name: str | Path) -> None:
    keys = set(map(plain_name, document.data)) - {"title"}
    if keys and keys <= Exhibit.model_fields.keys():
        raise InputError(f"{quoted(Path(name).name)} is an exhibit file, and a playlist takes scenarios")


def with_sentences(language: Language, exhibit: Exhibit) -> Language:
    """Words that are given with no language are for the exhibit's first one."""
    replaced: dict[str, str] = {}
    for english, wording in exhibit.sentences.items():
        by_code = {exhibit.languages[0]: wording} if isinstance(wording, str) else wording
        texts = {code.lower(): text for code, text in by_code.items()}
        if language.code in texts:
            replaced[english] = texts[language.code]
        elif ENGLISH in texts and not any(language.translations.forms.get(english, ())):
            replaced[english] = texts[ENGLISH]  # it would be shown in English anyway
    return language._replace(replaced=replaced)


def _check_codes(wording: str | Mapping[str, object], exhibit: Exhibit) -> None:
    known = {ENGLISH, *bundled_codes(), *(code.lower() for code in exhibit.languages)}
    for code in () if isinstance(wording, str) else wording:
        if code.lower() not in known:
            raise InputError(f"{quoted(code)} is not one of the exhibit's languages")


def _check_captions(plan: Plan, exhibit: Exhibit) -> None:
    """A scenario may serve other exhibits too, so a strange code is a fault only where one of ours is missing."""
    wanted = {code.lower() for code in exhibit.languages}
    for number, step in enumerate(plan.scenario.steps):
        if isinstance(step.wording, dict) and wanted - {code.lower() for code in step.wording}:
            with plan.document.errors_at("steps", number, "caption"):
                _check_codes(step.wording, exhibit)


def _check_sentence(english: str, known: Collection[str], exhibit: Exhibit) -> None:
    if english not in known:
        if english in Exhibit.model_fields:
            raise InputError("this key is indented too far; start it at the left margin")
        hint = nearest(english, known)
        raise InputError(f"the window has no sentence {quoted(english)}{hint if hint.endswith('?') else ''}")
    wording = exhibit.sentences[english]
    _check_codes(wording, exhibit)
    for text in [wording] if isinstance(wording, str) else wording.values():
        check_translation(text, english)


def _check_class_names(exhibit: Exhibit, languages: list[Language]) -> None:
    """The default names are translated, so each language has its own."""
    if isinstance(exhibit.class_names, dict):
        _check_codes(exhibit.class_names, exhibit)
    for language in languages:
        seen = set()
        for name in exhibit.class_names_in(language.code):
            shown = language.translated(name)
            if shown.casefold() in seen:
                raise InputError(f"the class {quoted(shown)} is named twice")
            seen.add(shown.casefold())
            if not shown.strip() or len(shown) > MAX_NAME or min(shown) < " ":
                raise InputError(f"a class's name needs 1 to {MAX_NAME} visible characters, unlike {quoted(shown)}")


def _read_logo(path: Path) -> np.ndarray:
    from PIL import Image, ImageOps

    require_file(path, MAX_LOGO_BYTES)
    too_large = InputError(f"a logo can have at most {MAX_LOGO_PIXELS:,} pixels", path)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_LOGO_FORMATS) as file:
            file.verify()  # decoding alone does not look at a PNG's checksums
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_LOGO_FORMATS) as file:
            if file.width * file.height > MAX_LOGO_PIXELS:
                raise too_large
            picture = ImageOps.exif_transpose(file)
            if picture.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip to white
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            picture = picture.convert("RGBA")
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except Exception:  # Pillow's decoders raise many kinds for a damaged file, even MemoryError
        raise InputError("not a PNG, JPEG, WebP, GIF or BMP picture, or a damaged one", path) from None
    picture.thumbnail(_KEPT_LOGO_SIZE)
    return np.array(picture)


def _check_characters(setup: Setup) -> None:
    exhibit = setup.exhibit
    if exhibit.font:
        fonts.require_font(exhibit.font)
    texts = []
    for language in setup.languages:
        texts += [*language.texts, *exhibit.class_names_in(language.code), in_language(exhibit.title, language.code)]
        texts += [step.caption_in(language.code) for plan in setup.plans for step in plan.scenario.steps]
    missing = fonts.missing_characters(texts, exhibit.font)
    if missing:
        named = ", ".join(f"{each} (U+{ord(each):04X})" for each in missing[:8])
        raise InputError(f"no font has {named}; install one that does, or name one under `font`")
