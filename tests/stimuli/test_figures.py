import json
import string
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage
from sklearn.datasets import load_digits

from mark1 import Machine
from mark1.core.input_reading import PictureReading
from mark1.errors import InputError
from mark1.settings.model import validate
from mark1.settings.yaml_text import dump_yaml, parse_yaml
from mark1.stimuli import TYPEFACES, StimulusSet, make_deck, picture_to_text, refuse_overlap, text_to_picture


def spec(text):
    return validate(StimulusSet, parse_yaml(text, "set.yaml"))


def deck(text, shape=(20, 20), seed=1, name="lesson"):
    return make_deck(spec(text), shape, seed, name)


def distinct(stimuli):
    return {picture.tobytes() for picture in stimuli.light}


@pytest.mark.parametrize("typeface", TYPEFACES)
def test_characters_differ_are_whole_and_leave_room_for_a_shift(typeface):
    lit = deck(f"{{letters: {string.ascii_uppercase}{string.digits}, typeface: {typeface}}}").light > 127
    assert len({picture.tobytes() for picture in lit}) == 36
    assert np.flatnonzero(lit.any((0, 2))).tolist() == list(range(3, 17))
    assert all(ndimage.label(picture, np.ones((3, 3)))[1] == 1 for picture in lit)


def test_a_block_e():
    rows = ["#" * 10] * 2 + ["##" + "." * 8] * 4
    expected = "\n".join(rows + ["#" * 8 + ".."] * 2 + rows[::-1])
    assert np.array_equal(deck("letters: e").light[0], np.pad(text_to_picture(expected), [(3,), (5,)]))


def test_classes_are_dealt_in_turn_and_every_shift_occurs():
    stimuli = deck("{letters: EX, count: 2000, shift: 3}")
    assert stimuli.labels.tolist() == ["E", "X"] * 1000
    assert len(distinct(stimuli)) == 2 * 7 * 7
    assert len(set(stimuli.light[::2].sum((1, 2)).tolist())) == 1


def test_chance_follows_the_seed_and_the_name():
    text = "{letters: EX, count: 20, shift: 1.5, rotation: 10, scale: 0.1, skew: 5, speckle: 0.02}"
    assert np.array_equal(deck(text).light, deck(text).light)
    assert not distinct(deck(text)) & (distinct(deck(text, seed=2)) | distinct(deck(text, name="exam")))


def test_a_distorted_deck_is_the_same_on_every_computer():
    keys = "count: 90, shift: 1.5, rotation: 30, scale: 0.3, skew: 10, blur: 0.7, speckle: 0.01"
    light = deck(f"{{letters: GRS48, typeface: all, {keys}}}").light
    assert zlib.crc32(light) == 3630761130


def test_shapes_have_their_areas():
    areas = deck("shapes: all").light.sum((1, 2)) / 255
    assert areas == pytest.approx([196, np.pi * 49, 98, 98, 56, 56], rel=0.02)
    assert deck("{shapes: square, outline: true}").light.sum() / 255 == 14**2 - 10**2


def test_a_side_s_mark_stays_in_its_half():
    stimuli = deck("{sides: [left, right], count: 100}")
    assert not stimuli.light[::2, :, 10:].any() and not stimuli.light[1::2, :, :10].any()
    assert len(distinct(stimuli)) == 100


def test_dots_light_their_share_evenly():
    stimuli = deck("{dots: 0.25, classes: 3, count: 3000}")
    assert ((stimuli.light > 0).sum((1, 2)) == 100).all()
    assert abs((stimuli.light > 0).mean(0) - 0.25).max() < 0.04
    assert stimuli.labels[:4].tolist() == ["0", "1", "2", "0"]


@pytest.mark.parametrize("share, overlap", [(0.5, 0), (0.2, 0.25), (0.5, 1)])
def test_pairs_of_dots_overlap_as_asked(share, overlap):
    lit = deck(f"{{dots: {share}, overlap: {overlap}, count: 2000}}").light > 0
    assert (lit.sum((1, 2)) == 400 * share).all()
    assert ((lit[::2] & lit[1::2]).sum((1, 2)) == 400 * share * overlap).all()
    assert lit[1::2].mean(0).std() == pytest.approx(np.sqrt(share * (1 - share) / 1000), rel=0.15)


@pytest.mark.parametrize("text", ["letters: EX", "{digits: all, count: 9}", "dots: 0.1", "{sides: all, count: 9}"])
def test_a_steady_set_is_one_that_the_seed_does_not_change(text):
    assert spec(text).steady == np.array_equal(deck(text).light, deck(text, seed=2).light)


def test_random_labels_are_coin_tosses():
    text = "{dots: 0.5, count: 4, random_labels: true}"
    assert len({"".join(deck(text, seed=seed).labels) for seed in range(120)}) == 16


@pytest.mark.parametrize("rows, columns", [(1, 6), (4, 4), (5, 7)])
def test_parity_and_symmetry_are_labelled_rightly(rows, columns):
    parity, symmetry = (deck(f"{kind}: {rows}x{columns}", (rows, columns)) for kind in ("parity", "symmetry"))
    for stimuli in parity, symmetry:
        assert len(distinct(stimuli)) == len(stimuli) >= 64 and len(set(stimuli.labels)) == 2
    assert parity.labels.tolist() == [("even", "odd")[np.count_nonzero(each) % 2] for each in parity.light]
    assert (symmetry.labels == "symmetric").tolist() == [(each == np.fliplr(each)).all() for each in symmetry.light]


def test_connectedness_is_labelled_rightly():
    stimuli = deck("connectedness: 18")
    assert [ndimage.label(each)[1] for each in stimuli.light] == [2, 1, 1, 2]
    assert (stimuli.labels == "connected").tolist() == [False, True, True, False]


def test_sums_and_text():
    assert "".join(deck("sums: 2").labels) == "012123234"
    assert "".join(deck("text: Hello, world").labels) == "HELLOWORLD"


@pytest.mark.parametrize("table", ["xor", "0110", "{00: 0, 01: 1, 10: 1, 11: 0}"])
def test_truth_tables(table):
    stimuli = deck(f"truth_table: {table}", (1, 2))
    assert stimuli.light.reshape(4, 2).tolist() == [[0, 0], [0, 255], [255, 0], [255, 255]]
    assert "".join(stimuli.labels) == "0110"


def test_rows_of_numbers_fill_a_retina_of_as_many_cells():
    stimuli = deck("numbers: {no: [[0, 0.2, 1, 0]], 010: [[1, 1, 0, 0]]}", (2, 2))
    assert stimuli.light[0].tolist() == [[0, 51], [255, 0]]
    assert stimuli.labels.tolist() == ["no", "010"]


@pytest.mark.parametrize("text", ["#..\n.##\n", "100\r\n011", "1 0 0\n0 1 1", "\nX\n XX\n\n", "grey\nff0000\n00 ff ff"])
def test_bitmaps_as_people_type_them(text):
    assert text_to_picture(text).tolist() == [[255, 0, 0], [0, 255, 255]]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2)), st.booleans())
def test_a_picture_survives_a_scenario_file(picture, binary):
    picture = (picture > 127) * np.uint8(255) if binary else picture
    assert np.array_equal(
        deck(dump_yaml({"bitmaps": {"a": picture_to_text(picture)}}), picture.shape).light[0], picture
    )


def test_the_digits_are_scikit_learn_s():
    digits, stimuli = load_digits(), deck("digits: all", (8, 8))
    assert np.array_equal(stimuli.light, np.rint(digits.images / 16 * 255))
    assert np.array_equal(stimuli.labels.astype(int), digits.target)


def test_views_threshold_and_invert():
    plain = deck("{digits: [3, 8], count: 10}", (8, 8))
    stimuli = deck("{digits: [3, 8], count: 10, threshold: 0, invert: true, views: [{}, {rotation: 180}]}", (8, 8))
    assert np.array_equal(stimuli.light == 0, np.concatenate([plain.light, plain.light[:, ::-1, ::-1]]) > 0)
    assert stimuli.labels.tolist() == plain.labels.tolist() * 2
    assert (plain.labels == "3").sum() == 5


@pytest.mark.parametrize("source", ["digits: [3, 8]", "symmetry: 4x4"])
def test_a_lesson_and_its_exam_share_nothing_whatever_the_seed(source):
    lesson, exam = deck(f"{{{source}, split: lesson}}"), deck(f"{{{source}, split: exam}}", seed=2, name="exam")
    assert not distinct(lesson) & distinct(exam)
    assert distinct(lesson) | distinct(exam) == distinct(deck(source))
    assert len(exam) == pytest.approx(len(lesson) / 3, abs=2)
    assert distinct(deck(f"{{{source}, split: {{part: exam, seed: 2}}}}")) != distinct(exam)


def test_a_split_does_not_depend_on_the_other_classes():
    assert distinct(deck("{digits: 8, split: exam}")) < distinct(deck("{digits: all, split: exam}"))


def test_splits_that_would_overlap_are_refused():
    lesson = spec("{digits: all, split: lesson}")
    refuse_overlap({"a": lesson, "b": spec("{digits: all, split: exam}")})
    with pytest.raises(InputError, match=r"b\.split: this would share pictures with 'a'"):
        refuse_overlap({"a": lesson, "b": spec("{digits: all, split: {part: exam, exam_share: 0.5}}")})


@pytest.mark.parametrize(
    "text",
    [
        "{letters: [E, X], typeface: [Roman, bold], views: [{x: 1}, {}], blur: 0.5}",
        "{symmetry: [4, 4], split: exam}",
        "{bitmaps: {a: '#.', b: ['.#', '##']}}",
        "{numbers: {a: [[1, 2]]}, full_scale: 4}",
        "{digits: all, threshold: 0, crop: 6}",
        "{connectedness: 30}",
        "{folder: pictures, crop: off, ink: dark}",
    ],
)
def test_a_set_and_its_reading_survive_being_written_out(text):
    given = spec(text)
    assert spec(dump_yaml(given.model_dump(mode="json", exclude_defaults=True))) == given
    assert StimulusSet.model_validate(json.loads(given.model_dump_json())) == given
    reading = PictureReading() if given.folder else make_deck(given, (30, 30)).reading
    assert type(reading).model_validate_json(reading.model_dump_json()) == reading


@pytest.mark.parametrize(
    "text, message",
    [
        ("{count: 3}", "a set needs one of"),
        ("{letters: E, dots: 0.5}", "a set has one source"),
        ("{dots: 0.5, typeface: roman}", "typeface: this applies to letters, text, sums, not to dots"),
        ("{shapes: [sqare]}", "did you mean 'square'"),
        ("{letters: Ж}", "letters: there is no outline for 'Ж'"),
        ("{letters: EX, classes: [F]}", "classes: no picture has the class 'F'"),
        ("{letters: EX, split: exam}", "split: the class 'E' has one picture"),
        ("{digits: all, crop: 20}", "crop: the pictures are only 8 x 8"),
        ('{bitmaps: {a: "#.\\n#"}}', "bitmaps.a: row 2 of the picture is 1 wide"),
        ("{truth_table: 011}", "neither 2, 4, 8"),
        ("{numbers: {a: [[-1, 0]]}}", "numbers.a: brightness runs from 0 to 1"),
        ("{letters: E, count: 2000000, views: [{}, {}]}", "views: 4,000,000 pictures pass the limit"),
    ],
)
def test_bad_sets_are_named(text, message):
    with pytest.raises(InputError) as raised:
        deck(text)
    assert message in str(raised.value)


SOURCES = ["letters", "text", "sums", "shapes", "sides", "dots", "parity", "symmetry", "connectedness", "bitmaps"]
SOURCES += ["truth_table", "numbers", "digits"]
WORDS = st.sampled_from(["", "0", "1", "3", "0.5", "-1", "all", "left", "exam", "#.", "2x3", "ß", "²", "1e9", "none"])
VALUES = st.recursive(WORDS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2))
OPTIONS = ["classes", "count", "split", "crop", "size", "shift", "scale", "blur", "threshold", "random_labels", "views"]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from(SOURCES),
    WORDS | VALUES,
    st.dictionaries(st.sampled_from(OPTIONS), WORDS, max_size=2),
    st.sampled_from([(20, 20), (1, 2), (7, 3)]),
)
def test_any_set_gives_a_deck_or_a_clear_error(source, value, options, shape):
    text = dump_yaml({source: value, **options})
    try:
        stimuli = deck(text, shape)
        assert str(make_deck(spec(text)).reading)
    except InputError as error:
        assert error.key or error.line
    else:
        assert stimuli.light.shape == (len(stimuli.labels), *shape) and len(stimuli)


def test_a_range_of_letters_is_seen_to_overlap_one_of_its_members():
    sets = {
        "a": StimulusSet(letters="A-F", split="lesson"),
        "b": StimulusSet(letters="c", split={"part": "exam", "seed": 2}),
    }
    with pytest.raises(InputError, match="would share pictures"):
        refuse_overlap(sets)


@pytest.mark.parametrize(("keys", "count", "warns"), [({}, 50, True), ({}, 20, True), ({"name": "exam"}, 50, False)])
def test_a_score_on_a_deck_that_repeats_the_lesson_comes_with_a_warning(caplog, keys, count, warns):
    lesson = make_deck(StimulusSet(letters="EF", count=50, shift=4))
    exam = make_deck(StimulusSet(letters="EF", count=count, shift=4), **keys)
    machine = Machine()
    machine.train(lesson)
    machine.score(lesson)
    assert "repeats" not in caplog.text
    machine.score(exam)
    assert ("repeats the lesson" in caplog.text) == np.array_equal(exam.light, lesson.light[:count]) == warns
