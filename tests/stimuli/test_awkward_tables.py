"""Tables and arrays that could be silently misread."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_digits, load_wine
from sklearn.exceptions import NotFittedError

from mark1 import InputError, Mark1Classifier, StimulusSet, make_deck, run
from mark1.experiments.classifying import classify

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
    assert not caplog.text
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
