"""What `mark1 check` points out in a valid exhibit or translation: things that work, but may not be what was meant."""

import re
from collections.abc import Collection
from pathlib import Path

from mark1.console.control.kiosk_settings import Exhibit, Setup
from mark1.console.language import ENGLISH, LOCALES, window_entries, window_sentences
from mark1.console.po_file import Translations
from mark1.errors import nearest, quoted
from mark1.experiments.steps.step import in_language
from mark1.settings.bundled import bundled

_MAX_UNUSED_REMARKS = 5


def remarks_on_exhibit(setup: Setup, path: Path) -> list[str]:
    on_settings = _on_unlisted_languages(setup) + _on_title(setup.exhibit) + _on_class_names(setup.exhibit)
    on_settings += _on_captions(setup)
    remarks = [f"{path}: {remark}" for remark in on_settings]
    for language in setup.languages:
        file = language.translations.path
        if file and file.parent != LOCALES:
            remarks += remarks_on_translation(language.translations, language.replaced)
    return remarks


def remarks_on_translation(translations: Translations, replaced: Collection[str] = ()) -> list[str]:
    """`replaced` has the English sentences for which an exhibit gives its own words."""
    return _on_header(translations) + _on_unused(translations) + _on_untranslated(translations, replaced)


def _on_unlisted_languages(setup: Setup) -> list[str]:
    """A scenario may serve other exhibits too, so its captions count only if the exhibit lists no languages at all."""
    exhibit = setup.exhibit
    texts: list[object] = [exhibit.title, exhibit.class_names, *exhibit.sentences.values()]
    if "languages" not in exhibit.model_fields_set:
        for name, plan in zip(exhibit.playlist, setup.plans, strict=True):
            if name.lower() not in bundled("scenarios"):
                texts += [step.wording for step in plan.scenario.steps]
    given = {code.lower() for text in texts if isinstance(text, dict) for code in text}
    listed = [code.lower() for code in exhibit.languages]
    unlisted = sorted(given - set(listed))
    if not unlisted:
        return []
    line = f"languages: [{', '.join(listed + unlisted)}]"
    return [f"texts are given in {', '.join(unlisted)}, which visitors cannot choose; write `{line}`"]


def _on_title(exhibit: Exhibit) -> list[str]:
    """A title with no language, such as a museum's name, is taken to serve them all."""
    if isinstance(exhibit.title, str):
        return []
    given = {code.lower() for code, text in exhibit.title.items() if text}
    lacking = [code.lower() for code in exhibit.languages if code.lower() not in given]
    if not lacking:
        return []
    shown = in_language(exhibit.title, lacking[0])
    return [f"title has no text for {', '.join(lacking)}, so {quoted(shown)} is shown there"]


def _on_captions(setup: Setup) -> list[str]:
    """One remark for each scenario that has a caption which lacks a language."""
    listed = {code.lower() for code in setup.exhibit.languages}
    remarks = []
    for name, plan in zip(setup.exhibit.playlist, setup.plans, strict=True):
        for step in plan.scenario.steps:
            fault = _fault_of_caption(step.wording, listed, is_bundled=name.lower() in bundled("scenarios"))
            if fault:
                remarks.append(f"the caption {quoted(step.caption_in(ENGLISH))} in {quoted(plan.name)} {fault}")
                break
    return remarks


def _fault_of_caption(wording: str | dict[str, str], listed: set[str], is_bundled: bool) -> str:
    if not wording:
        return ""
    if isinstance(wording, str) and not is_bundled:  # its language is not known
        return "is the same in every language" if len(listed) > 1 else ""
    given = {ENGLISH} if isinstance(wording, str) else {code.lower() for code in wording}
    lacking = sorted(listed - given)
    return f"has no text for {', '.join(lacking)}" if lacking else ""


def _on_class_names(exhibit: Exhibit) -> list[str]:
    if isinstance(exhibit.class_names, list):
        if len(exhibit.languages) > 1 and "class_names" in exhibit.model_fields_set:
            return ["class_names is one list, so every language offers the same words; give each its own"]
        return []
    listed = [code.lower() for code in exhibit.languages]
    given = {code.lower() for code in exhibit.class_names}
    lacking = [code for code in listed if code not in given]
    remarks = []
    if lacking:
        remark = f"class_names has no list for {', '.join(lacking)}, so the default names are offered there"
        if len(lacking) < len(listed):
            remark += ", and taught names will not be translated"
        remarks.append(remark)
    if len({len(exhibit.class_names_in(code)) for code in listed if code in given}) > 1:
        remarks.append("the lists of class_names differ in length, so taught names will not be translated")
    return remarks


def _on_header(translations: Translations) -> list[str]:
    """A copy of another language's file may never have been translated."""
    assert translations.path
    declared = translations.declared_language
    if not declared or _without_region(declared) == _without_region(translations.path.stem):
        return []
    return [f"{translations.path}: its header gives the language as {quoted(declared)}; has it been translated?"]


def _without_region(code: str) -> str:
    return re.split("[-_]", code.lower())[0]


def _on_unused(translations: Translations) -> list[str]:
    """A line for each translation whose English is not known. That is no fault: it may be from another version."""
    known = window_sentences()
    unused = [english for english, forms in translations.forms.items() if any(forms) and english not in known]
    remarks = []
    for english in unused[:_MAX_UNUSED_REMARKS]:
        place = f"{translations.path}:{translations.lines[english]}"
        remark = f"{place}: the window has no sentence {quoted(english)}, so this entry is not used"
        hint = nearest(english, known)
        remarks.append(remark + hint if hint.endswith("?") else remark)
    if len(unused) > _MAX_UNUSED_REMARKS:
        remarks.append(f"{translations.path}: in all, {len(unused):,} entries are not used")
    return remarks


def _on_untranslated(translations: Translations, replaced: Collection[str]) -> list[str]:
    """An entry that is missing, empty or fuzzy, or that lacks a plural form, is shown in English."""
    entries = window_entries()
    translated = {english for english, forms in translations.forms.items() if all(forms)}
    untranslated = sorted(entries - translated - set(replaced))
    if not untranslated:
        return []
    figures = f"{len(untranslated):,} of the window's {len(entries):,} sentences"
    return [f"{translations.path}: no translation for {figures}, such as {quoted(untranslated[0])}"]
