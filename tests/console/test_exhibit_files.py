"""The files that an exhibit names: each is refused in a few words at the start, or else can never stop the kiosk."""

import io
import random
import shutil
from functools import cache
from pathlib import Path
from string import Formatter

import numpy as np
import pygame
import pytest
from console.rig import Rig
from console.sentences import marked
from PIL import Image

from mark1.console import fonts, language
from mark1.console.control.kiosk import Kiosk
from mark1.console.control.kiosk_settings import set_up
from mark1.console.control.visit_statistics import add_visit, check_statistics_file
from mark1.console.view import lettering, text_shaping
from mark1.errors import InputError
from mark1.settings.document import Document

HEADER = "date,hour,seconds,language,furthest_step"
CARDS = 'msgid "{count} card"\nmsgid_plural "{count} cards"\n'
POLISH_RULE = "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);"
PO_PIECES = b'{ } {} {0} {:count} {count!r} {count.real} " \\ \\n \0 \xff /0 %0 * ! 99999999 msgstr[2] #~ #, \n'.split(
    b" "
)

sentences = cache(marked)


def header(line):
    return f'msgid ""\nmsgstr "{line}\\n"\n\n'


def use_po(text):
    Path("xx.po").write_text(text, encoding="utf-8")
    language.use(language.load_language("xx"))


def cards(count):
    return language.n_("{count} card", "{count} cards", count)


# Translations


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (header("Plural-Forms: nplurals=2; plural=1/(n-5);"), "no form for a count of 0"),
        (header("Plural-Forms: nplurals=2; plural=n;"), "no form for a count of 2"),
        (header("Plural-Forms: nplurals=2; plural=n >;"), "Plural-Forms line cannot be read"),
        (header("Plural-Forms: nplurals=9999999999; plural=0;") + CARDS + 'msgstr[0] ""', "from 1 to 6"),
        (header("Plural-Forms: nplurals=two;"), "xx.po:1: this entry cannot be read"),
        (CARDS + 'msgstr[0] "{:count} karta"', "no placeholder '{:count}'"),
        ('msgid "{count} card"\nmsgid_plural "{n} cards"\nmsgstr[1] "{n} karty"', "no placeholder '{n}'"),
        ('msgid "Next"\nmsgstr "Weiter', "xx.po:2: this line is not part"),
        ('msgid "Next"\n\nmsgid "Back"\nmsgstr ""', "xx.po:1: this entry"),
        (f'msgid "Next"\nmsgstr "{"a" * 2001}"', "at most 2,000 characters"),
        ("#" * 1_000_001, "limit of 1 MB"),
    ],
    ids=range(11),
)
def test_a_broken_translation_is_refused_at_the_start(text, message):
    with pytest.raises(InputError, match=message):
        use_po(text)


def test_a_plural_rule_needs_no_language_line():
    forms = 'msgstr[0] "{count} karta"\nmsgstr[1] "{count} karty"\nmsgstr[2] "{count} kart"'
    use_po(header(f"Plural-Forms: {POLISH_RULE}") + CARDS + forms)
    assert [cards(count) for count in (1, 2, 5, 22)] == ["1 karta", "2 karty", "5 kart", "22 karty"]


def test_a_plural_rule_that_fails_for_one_large_count_gives_english():
    use_po(header("Plural-Forms: nplurals=1; plural=0/(n-5000);") + CARDS + 'msgstr[0] "{count} kaarten"')
    assert (cards(4999), cards(5000)) == ("4,999 kaarten", "5,000 cards")


@pytest.mark.parametrize("charset", ["ISO-8859-1", "ASCII", "CHARSET"])
def test_utf_8_is_read_whatever_the_header_says(charset):
    use_po(header(f"Content-Type: text/plain; charset={charset}") + 'msgid "Next"\nmsgstr "Далее"')
    assert language._("Next") == "Далее"


def test_fuzzy_and_obsolete_entries_are_left_out():
    use_po(
        '#, fuzzy\nmsgid "Back"\nmsgstr "{old}"\n\n#, fuzzy\n#~ msgid "Done"\n#~ msgstr "Fertig"\n\n'
        'msgid "Next"\nmsgstr "Weiter"'
    )
    assert [language._(text) for text in ("Back", "Done", "Next")] == ["Back", "Done", "Weiter"]


def test_joiners_survive_the_ordering_of_persian():
    word = "می\u200cبیند"
    assert [run.text for run in text_shaping.runs_of(word, "sans", None)] == [word]


# The other files and settings


@pytest.mark.parametrize(
    ("exhibit", "message"),
    [
        ({"playlist": ["letters"] * 101}, "playlist: .*100"),
        ({"class_names": ["Sun", " "]}, "class_names: a class's name needs 1 to 16 visible"),
        ({"class_names": ["Sun", "Moon\0"]}, "needs 1 to 16 visible"),
        ({"languages": ["de"]}, "languages: a class's name needs 1 to 16 visible"),
        ({"languages": ["de" + "-DE" * 200]}, "not a language's code"),
    ],
)
def test_a_setting_past_its_limit_is_refused(exhibit, message):
    Path("de.po").write_text('msgid "Circle"\nmsgstr "Ein schoener runder Kreis"')
    with pytest.raises(InputError, match=message):
        set_up(Document(exhibit))


@pytest.mark.parametrize("key", ["statistics", "logo", "font"])
def test_a_key_that_names_a_file_can_be_turned_off_but_not_merely_on(key):
    for word in "false", "False", "no", "off", "none", "null", "", False:
        assert getattr(set_up(Document({key: word})).exhibit, key) is None
    for word in "true", "Yes", "on", True:
        with pytest.raises(InputError, match=f"{key}: should be the name of a file, or false for none"):
            set_up(Document({key: word}))


def test_a_png_with_a_wrong_checksum_is_refused():
    Image.radial_gradient("L").save("logo.png")
    content = bytearray(Path("logo.png").read_bytes())
    content[content.index(b"IEND") - 5] ^= 1
    Path("logo.png").write_bytes(content)
    with pytest.raises(InputError, match="or a damaged one"):
        set_up(Document({"logo": "logo.png"}))


@pytest.mark.parametrize("share", [0.1, 0.3, 0.6, 0.9, 0.999])
def test_a_font_that_is_cut_short_is_refused(share):
    content = fonts.bundled_font("serif").read_bytes()
    Path("cut.ttf").write_bytes(content[: int(share * len(content))])
    with pytest.raises(InputError, match="damaged"):
        set_up(Document({"font": "cut.ttf"}))


def test_letters_that_a_font_leaves_blank_are_drawn_in_dejavu():
    from fontTools.ttLib import TTFont

    content = bytearray(small_font())
    outlines = TTFont(io.BytesIO(content)).reader.tables["glyf"]
    content[outlines.offset : outlines.offset + outlines.length] = bytes(outlines.length)
    blank = Path("blank.ttf").absolute()
    blank.write_bytes(content)
    assert fonts.font_for("T", "sans", blank) == fonts.bundled_font("sans")


def test_a_mistyped_language_in_a_caption_is_refused():
    Path("own.yaml").write_text("steps:\n  - caption: Hello\n  - caption: {en: Look, fe: Regardez}\n")
    with pytest.raises(InputError, match=r"own\.yaml:3: .*'fe' is not one of the exhibit's languages"):
        set_up(Document({"playlist": ["own.yaml"], "languages": ["en", "fr"]}))


def test_a_caption_may_have_languages_that_the_exhibit_does_not_offer():
    Path("own.yaml").write_text("steps: [caption: {en: Look, de: Schau}]")
    assert len(set_up(Document({"playlist": ["own.yaml", "letters"]})).plans) == 2
    Path("de.po").write_text('msgid "Next"\nmsgstr "Weiter"')
    assert len(set_up(Document({"playlist": ["own.yaml", "letters"], "languages": ["de"]})).plans) == 2


def test_a_logo_of_16_bits_keeps_its_grey():
    Image.fromarray(np.full((4, 4), 0x4000, np.uint16)).save("logo.png")
    assert set_up(Document({"logo": "logo.png"})).logo[0, 0].tolist() == [64, 64, 64, 255]


def test_a_logo_with_too_many_pixels_is_refused():
    Image.new("1", (10_000, 10_000)).save("logo.png")
    with pytest.raises(InputError, match="at most 25,000,000 pixels"):
        set_up(Document({"logo": "logo.png"}))


def test_a_font_that_goes_away_gives_way_to_dejavu(caplog):
    shutil.copy(fonts.bundled_font("serif"), "own.ttf")
    rig = Rig(exhibit={"font": "own.ttf"}, visitor=True)
    text_shaping._font.cache_clear()
    Path("own.ttf").unlink()
    rig.press("Touch to begin")
    assert "Draw something simple" in rig.words and not caplog.text


@pytest.mark.parametrize(
    ("left", "kept"),
    [("", []), ("date,ho", []), ("\0" * 70, []), (f"{HEADER}\n2027-01-02,09,4", ["2027-01-02,09,4"])],
)
def test_visits_are_counted_after_a_power_cut(left, kept):
    path = Path("visits.csv")
    path.write_text(left)
    check_statistics_file(path)
    add_visit(path, 30, "fr", "test")
    *before, row = path.read_text().splitlines()
    assert before == [HEADER, *kept] and row.split(",")[2:] == ["30", "fr", "test"]


def test_another_file_is_not_taken_for_the_statistics():
    Path("notes.txt").write_text("\nMy notes")
    with pytest.raises(InputError, match="holds something else"):
        check_statistics_file(Path("notes.txt"))


def test_after_an_error_the_kiosk_has_its_first_language_and_its_theme():
    kiosk = Kiosk(set_up(Document({"languages": ["en", "fr"]})), "light")
    language.use(kiosk.setup.languages[1])
    kiosk.recover(RuntimeError())
    assert (language.current().code, kiosk.console.theme) == ("en", "light")


# Damaged at random


def mutated(content, chance, pieces=(b"\0", b"\xff\xff", b"\x7f\xff\xff\xff"), keeps_length=False):
    """Damage is likelier near the start, where the headers are."""
    content = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 5, 20])):
        at = int(len(content) * chance.random() ** chance.choice([1, 4]))
        piece = chance.choice([*pieces, chance.randbytes(1), chance.randbytes(1)])
        content[at : at + (len(piece) if keeps_length else chance.choice([0, 1, len(piece)]))] = piece
    return bytes(content[: chance.randrange(len(content))] if chance.random() < 0.05 else content)


def try_damaged_po(chance, number):
    entries = (language.LOCALES / "fr.po").read_bytes().split(b"\n\n")
    chosen = [entries[0], *chance.sample([entry for entry in entries if b"{" in entry], 8)]
    Path("xx.po").write_bytes(mutated(b"\n\n".join(chosen), chance, PO_PIECES))
    language.use(language.load_language("xx"))
    for english in sentences():
        singular = english if isinstance(english, str) else english[0]
        values = {name: 1 for _, name, _, _ in Formatter().parse(singular) if name}
        if isinstance(english, str):
            language._(english, **values)
        else:
            del values["count"]
            for count in 0, 1, 2, 5, 1000, 10**6:
                language.n_(*english, count, **values)
    for text in language.current().texts:
        draw(text, "sans", 20)


def try_damaged_logo(chance, number):
    kind, mode = chance.choice(
        [("PNG", "RGBA"), ("PNG", "P"), ("PNG", "I;16"), ("JPEG", "RGB"), ("WEBP", "RGBA"), ("GIF", "P"), ("BMP", "P")]
    )
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "A maker", 0x011A: 72})
    file = io.BytesIO()
    Image.radial_gradient("L").resize((24, 12)).convert(mode).save(file, kind, exif=exif)
    Path("logo").write_bytes(mutated(file.getvalue(), chance))
    logo = set_up(Document({"logo": "logo"})).logo
    assert logo.dtype == np.uint8 and logo.shape[2] == 4 and logo.size


@cache
def small_font():
    from fontTools import subset, ttLib

    font = ttLib.TTFont(fonts.bundled_font("serif"), recalcTimestamp=False)
    subsetter = subset.Subsetter()
    subsetter.populate(text="Touch to begin: gjpqy(, ÉÀ fi")
    subsetter.subset(font)
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()


def try_damaged_font(chance, number):
    path = Path(f"{number}.ttf").absolute()  # a name of its own, since fonts are cached by their paths
    path.write_bytes(mutated(small_font(), chance, keeps_length=True))
    fonts.require_font(path)
    fonts.use_font(path)
    for face, size in ("sans", 9), ("engraved", 27), ("bold", 120):
        draw(f"Touch to begin: ÉÀ fi {number}", face, size)


def draw(text, face, size):
    lines, fitting = lettering.fitted(text, face, size, 900, 300)
    surface = lettering.lettering(lines or ("",), face, fitting, (255, 255, 255), 0)
    assert isinstance(surface, pygame.Surface) and max(surface.size) < 20_000


@pytest.mark.parametrize("trial", [try_damaged_po, try_damaged_logo, try_damaged_font])
def test_a_damaged_file_works_or_is_refused_in_a_few_words(trial):
    worked = 0
    for number in *range(99), 595:  # with the last, SDL cannot open a font that matplotlib can
        try:
            trial(random.Random(number), number)
            worked += 1
        except InputError as error:
            assert len(error.cause) < 200
    assert 0 < worked < 100


def test_a_keyboard_apostrophe_finds_the_windows_sentence():
    english = "In 1960, this machine learned to see from examples. It is an ancestor of today's AI."
    rig = Rig(exhibit={"sentences": {english: "It's ours."}}, visitor=True)
    assert rig.console.visit.screen().instruction == "It's ours."
