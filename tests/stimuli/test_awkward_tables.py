"""Tables and arrays that could be silently misread."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_digits, load_wine
from sklearn.exceptions import NotFittedError

from mark1 import InputError, Mark1Classifier, StimulusSet, make_deck, run
from mark1.errors import nearest
from mark1.experiments.classifying import classify
from mark1.stimuli.readers.table_columns import Columns, inputs_by_heading

RANDOM = np.random.default_rng(0)
CLASSES = np.arange(60) % 2
VALUES = RANDOM.normal(size=(60, 4)).round(2) + np.outer(CLASSES, [6, 0, 0, 0])


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, header, *columns):
    rows = [",".join(map(str, row)) for row in zip(*columns, strict=True)]
    Path(name).write_text("\n".join([header, *rows] if header else rows))
    return name


def taught(**lesson):
    steps = [{"train": {"stimuli": "lesson", "passes": 30}}]
    return run({"machine": "textbook", "stimuli": {"lesson": lesson}, "steps": steps}).learner


def columns_of(file, **keys):
    return make_deck(StimulusSet(csv=file, **keys)).reading.columns


@pytest.mark.parametrize("headings", ["4000,3998,3996,3994", "400,404,408,412", "x3,x1,x2,x4"])
def test_later_rows_follow_the_lessons_file_whatever_its_headings(headings):
    machine = taught(csv=write("lesson.csv", f"label,{headings}", CLASSES, *VALUES.T))
    np.save("rows.npy", VALUES)
    for file in "lesson.csv", write("bare.csv", "", *VALUES.T), write("headed.csv", headings, *VALUES.T), "rows.npy":
        assert [verdict.label for verdict in classify(machine, file)] == list(map(str, CLASSES)), file


def test_the_order_of_columns_in_a_scenario_makes_no_difference():
    file = write("t.csv", "a,b,c,d,label", *VALUES.T, CLASSES)
    machine = taught(csv=file, columns=["c", "a"])
    other = write("u.csv", "c,label,a", VALUES[:, 2], CLASSES, VALUES[:, 0])
    assert [machine.score(make_deck(StimulusSet(csv=each, columns=["a", "c"]))) for each in (file, other)] == [1, 1]


@pytest.mark.parametrize(
    ("header", "keys", "message"),
    [
        ("", {}, "column 1 or column 6"),
        ("category,a,b,c,d,outcome", {}, "'category' or 'outcome'"),
        ("0,1,2,3,4,5", {"label_column": 5}, "'column 5' or 'column 6'"),
    ],
)
def test_a_toss_up_between_label_columns_is_refused(header, keys, message):
    file = write("t.csv", header, np.array(list("MFF"))[np.arange(60) % 3], *VALUES.T, CLASSES)
    with pytest.raises(InputError, match=message):
        columns_of(file, **keys)


@pytest.mark.parametrize(
    ("heading", "first", "is_input"),
    [
        ("patient_id", np.arange(60) // 3, False),
        ("Sample code", 1000 + 7 * np.arange(60), False),
        ("age", 20 + np.arange(60), True),
    ],
)
def test_identifiers_are_left_out_and_measurements_are_not(heading, first, is_input):
    assert (0 in columns_of(write("t.csv", f"{heading},a,b,c,d,label", first, *VALUES.T, CLASSES)).inputs) == is_input


def test_a_column_that_is_mostly_missing_is_refused_and_not_dropped():
    file = write("t.csv", "a,b,label", VALUES[:, 0], ["NA", "NA", 3] * 20, CLASSES)
    with pytest.raises(InputError, match="'b' is 'NA'"):
        columns_of(file)


def test_a_table_of_yes_and_no_keeps_its_first_row():
    file = write("t.csv", "", ["yes", "no"] * 3, ["yes", "yes", "no"] * 2, ["sick", "well"] * 3)
    assert len(make_deck(StimulusSet(csv=file, label_column=3))) == 6


def test_a_few_headings_like_p1_are_not_pixels():
    file = write("t.csv", "tau,p1,p2,p3,label", *VALUES.T, CLASSES)
    assert make_deck(StimulusSet(csv=file)).reading.kind == "table"


def test_one_hot_labels_keep_their_names():
    file = write("t.csv", "a,b,c,d,class_cat,class_dog", *VALUES.T, 1 - CLASSES, CLASSES)
    assert make_deck(StimulusSet(csv=file)).labels[:2].tolist() == ["cat", "dog"]


def test_after_a_folder_each_picture_of_an_array_is_framed_as_its_file_is():
    glyphs = make_deck(StimulusSet(letters="EXO", count=30), (24, 24))
    pages = np.zeros((30, 64, 64), np.uint8)
    for number, (glyph, label) in enumerate(zip(glyphs.light, glyphs.labels, strict=True)):
        top, left = RANDOM.integers(2, 38, 2)
        pages[number, top : top + 24, left : left + 24] = glyph
        if number % 2:
            pages[number] = 255 - pages[number]
        Path("pages", label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(pages[number]).save(f"pages/{label}/{number}.png")
    machine = taught(folder="pages")
    as_files = classify(machine, *(f"pages/{label}/{number}.png" for number, label in enumerate(glyphs.labels)))
    for array in pages, pages / 255:
        np.save("pages.npy", array)
        assert [each.retina for each in classify(machine, "pages.npy")] == [each.retina for each in as_files]


def test_negatives_are_named_and_one_picture_gets_one_answer(caplog):
    digits = load_digits(n_class=2)
    np.savez("digits.npz", digits.images, digits.target)
    machine = taught(npz="digits.npz")
    for name, picture in ("grey.npy", digits.images[1]), ("colour.npy", digits.images[1, ..., None].repeat(3, 2)):
        np.save(name, picture)
        assert [verdict.label for verdict in classify(machine, name)] == ["1"]
    assert "WARNING" not in caplog.text
    np.save("negatives.npy", 16 - np.pad(digits.images[:, 1:-1, 1:-1], [(0, 0), (1, 1), (1, 1)]))
    classify(machine, "negatives.npy")
    assert "negatives" in caplog.text


def test_a_folder_of_train_and_test_is_not_taken_for_two_classes():
    for part in "train", "test":
        Path("set", part, "cat").mkdir(parents=True)
        Image.new("L", (20, 20)).save(f"set/{part}/cat/1.png")
    with pytest.raises(InputError, match=r"give .*train"):
        make_deck(StimulusSet(folder="set"))


def test_the_estimators_machine_has_its_labels_and_a_failed_fit_leaves_none():
    values, labels = load_wine(return_X_y=True)
    estimator = Mark1Classifier().fit(values, np.array(["10", "9", "x"])[labels])
    estimator.machine_.save("m.npz")
    np.save("rows.npy", values)
    assert [verdict.nearest for verdict in classify("m.npz", "rows.npy")] == estimator.predict(values).tolist()
    with pytest.raises(InputError):
        estimator.set_params(passes=-1).fit(values, labels)
    with pytest.raises(NotFittedError):
        estimator.predict(values)


def later_table(lesson, text, **keys):
    Path("lesson.csv").write_text(lesson)
    Path("later.csv").write_text(text)
    reading = make_deck(StimulusSet(csv="lesson.csv", **keys)).reading
    return StimulusSet(csv="later.csv", columns=keys.get("columns")).load((20, 20), lesson=reading)


GERMAN = "label;g;d\na;1.000;0,5\nb;2.000;1,5\n"
ENGLISH = 'label,g,d\na,"1,000",0.5\nb,"2,000",1.5\n'


@pytest.mark.parametrize(
    ("lesson", "text", "row"),
    [
        (GERMAN, "label;g;d\na;1.250;1.500\n", [1250, 1500]),
        (GERMAN, "label;g;d\na;980;1,250\n", [980, 1.25]),
        (GERMAN.replace(";", "\t"), "label\tg\td\na\t1.250\t1\n", [1250, 1]),
        (GERMAN, "label;g;d\na;1.250;0.5\n", [1.25, 0.5]),
        (GERMAN, "label,g,d\na,1.250,1\n", [1.25, 1]),
        (ENGLISH, 'label,g,d\na,"1,250",1\n', [1250, 1]),
        ("label,g,d\na,900,0.5\nb,800,1.5\n", 'label,g,d\na,"1,250",1\n', [1250, 1]),
    ],
)
def test_a_later_table_that_does_not_show_its_decimal_mark_has_the_lessons(lesson, text, row):
    assert later_table(lesson, text).values.tolist() == [row]


@pytest.mark.parametrize(
    ("lesson", "text"),
    [
        (GERMAN, "label\tg\td\na\t1.250\t1\n"),
        (ENGLISH, "label;g;d\na;1,250;1\n"),
        ("label,g,d\na,900,1\nb,800,2\n", 'label,g,d\na,"1,250",1\n'),
        ("label;g;d\na;900;1\nb;800;2\n", "label;g;d\na;1.250;0,5\nb;1;0.5\n"),
    ],
)
def test_a_decimal_mark_that_the_lesson_cannot_settle_is_refused(lesson, text):
    with pytest.raises(InputError, match="could have decimals or thousands"):
        later_table(lesson, text)


def test_a_saved_machine_keeps_its_decimal_mark_and_takes_a_single_column():
    Path("lesson.csv").write_text("label;g\nlight;0,5\nlight;1,5\nheavy;1.000\nheavy;2.000\n")
    taught(csv="lesson.csv").save("m.npz")
    for text in "label;g\n?;1.500\n?;1,250\n", "g\n1.500\n1\n", "1.500\n1\n":
        Path("new.csv").write_text(text)
        assert [verdict.label for verdict in classify("m.npz", "new.csv")] == ["heavy", "light"], text


@pytest.mark.parametrize(
    ("first", "is_input"),
    [
        (1001 + 7 * np.arange(60), False),
        (np.random.default_rng(1).permutation(60) + 1, False),
        (np.random.default_rng(1).integers(800_000, 999_999, 60), False),
        (np.random.default_rng(1).integers(100, 3000, 60), True),
        (np.arange(60) * 0.37, True),
    ],
)
def test_identifiers_with_no_heading_are_left_out_with_a_warning(first, is_input, caplog):
    file = write("t.csv", "", first, np.array(["M", "B"])[CLASSES], *VALUES.T)
    assert (0 in columns_of(file).inputs) == is_input
    assert ("column 1 looks like identifiers" in caplog.text) != is_input
    assert columns_of(file, columns=[1, 3]).inputs == (0, 2)


def test_identifiers_with_no_heading_are_not_taken_for_a_class_each():
    file = write("t.csv", "", 1001 + 7 * np.arange(60), *VALUES.T, *VALUES.T, CLASSES)
    with pytest.raises(InputError, match="column 1 or column 10"):
        columns_of(file)


def test_a_later_table_has_the_lessons_labels():
    lesson = "a,b,sex,label\n1,2,M,x\n3,4,F,y\n"
    assert later_table(lesson, lesson, label_column="sex", columns=["a"]).labels.tolist() == ["M", "F"]
    with pytest.raises(InputError, match="no column looks like the classes"):
        later_table(lesson, "a,b,sex\n1,2,M\n3,4,F\n")


def test_later_one_hot_labels_are_named_and_checked_as_the_lessons_were():
    lesson = "v,class_cat,class_dog\n0.5,1,0\n0.7,0,1\n"
    assert later_table(lesson, "0.7,0,1\n0.5,1,0\n").labels.tolist() == ["dog", "cat"]
    with pytest.raises(InputError, match=r"later\.csv:4: this row should have a single 1"):
        later_table(lesson, lesson + "0.6,0,0\n")


def test_a_quote_that_swallows_rows_is_refused_and_a_remark_of_two_lines_is_not():
    Path("t.csv").write_text('a,b,label,note\n1,2,x,"two\nlines, with a comma"\n3,4,y,\n')
    assert len(make_deck(StimulusSet(csv="t.csv"))) == 2
    for last in "", '"':
        Path("t.csv").write_text(f'a,b,label,note\n0,1,y,ok\n2,2,x,ok\n1,2,x,"\n3,4,y,{last}\n5,6,x,\n')
        with pytest.raises(InputError, match=r"t\.csv:4: a quotation mark"):
            columns_of("t.csv")


def test_a_table_may_be_as_wide_as_the_limit_says():
    np.savetxt("t.csv", np.c_[[0, 1, 0, 1], RANDOM.normal(size=(4, 16_384))], delimiter=",")
    assert StimulusSet(csv="t.csv", label_column=1).load((128, 128)).values.shape == (4, 16_384)


def test_short_rows_under_a_wide_header_are_refused_before_they_are_filled_out():
    Path("t.csv").write_text(("1," * 10_000 + "a\n") * 3 + "1\n" * 100_000)
    with pytest.raises(InputError, match="rows are far shorter"):
        columns_of("t.csv")


@pytest.mark.parametrize("missing", [None, np.nan])
@pytest.mark.parametrize("container", [list, partial(np.array, dtype=object)])
def test_a_missing_label_from_python_is_not_a_class(missing, container):
    with pytest.raises(InputError, match="a label should be text or a number"):
        taught(data=(VALUES[:4], container(["a", "b", missing, "a"])))
    assert taught(data=(VALUES[:4], container([1.0, 2.0, 1.0, 2.0]))).classes == [1, 2]


def test_the_choices_in_a_message_are_short_and_on_one_line():
    assert nearest("?", ["a", "b\nc", "d" * 500]) == f"; choose from a, 'b\\nc', '{'d' * 56}..."


@pytest.mark.parametrize(("rare", "is_named"), [("setossa", True), ("versicolor", False), ("setosa2", False)])
def test_a_rare_label_that_is_nearly_a_common_one_is_named(tmp_path, caplog, rare, is_named):
    labels = ["setosa"] * 12 + ["virginica"] * 12 + [rare]
    rows = [f"{number % 7}.5,{number % 5}.5,{label}" for number, label in enumerate(labels)]
    (tmp_path / "t.csv").write_text("\n".join(["a,b,species", *rows]))
    assert len(taught(csv=tmp_path / "t.csv").classes) == 3
    assert ("misspelt" in caplog.text) == is_named


@pytest.mark.parametrize(("start", "is_input"), [(18, True), (101, False), (1950, False)])
def test_serial_numbers_may_start_anywhere_that_ages_do_not(start, is_input):
    table = write("t.csv", "Specimen,a,b,class", start + np.arange(60), *VALUES[:, :2].T, CLASSES)
    assert (0 in make_deck(StimulusSet(csv=table)).reading.columns.inputs) == is_input


def test_summary_rows_under_a_table_are_refused():
    labels = [*np.where(CLASSES[2:], "cat", "dog"), "Average", "Std dev"]
    with pytest.raises(InputError, match=r"t\.csv:60: the row 'Average' is not an example"):
        make_deck(StimulusSet(csv=write("t.csv", "a,b,class", *VALUES[:, :2].T, labels)))


def test_columns_that_share_a_heading_are_matched_in_order():
    lesson = Columns(headings=("v", "w", "v", "label"), inputs=(0, 1, 2), labels=(3,))
    assert inputs_by_heading(lesson, ["w", "v", "v"], range(3)) == (1, 0, 2)
    with pytest.raises(InputError, match="'v' cannot be matched: the lesson had 2 and this table has 1"):
        inputs_by_heading(lesson, ["w", "v"], range(2))
