"""From a table to a machine that classifies others."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_digits, load_iris, load_wine

from mark1.settings.bundled import bundled

IRIS = load_iris()
SPECIES = IRIS.target_names[IRIS.target]
NEW = IRIS.data[[0, 60, 120]]


def write(name, header, *columns, separator=","):
    rows = [header.split(",")] if header else []
    rows += zip(*columns, strict=True)
    Path(name).write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))
    return name


def teach(mark1, file):
    assert mark1("new", "s.yaml", "--from", file).status == 0
    return mark1("run", "s.yaml", "--out", "out")


def answers(mark1, file):
    return [verdict["label"] for verdict in mark1("classify", "out/machine.npz", file, "--json").json]


def refusal(mark1, *words):
    said = mark1(*words)
    assert said.status == 2
    return " ".join(said.err.split())


@pytest.mark.parametrize("labels", [SPECIES, IRIS.target])
def test_an_extra_column_is_not_taken_for_labels_unless_it_holds_classes(mark1, labels):
    teach(mark1, write("iris.csv", "sl,sw,pl,pw,species", *IRIS.data.T, labels))
    right = list(map(str, labels[[0, 60, 120]]))
    for last in right, right[::-1], "???":
        assert answers(mark1, write("new.csv", "", *NEW.T, last)) == right
    said = refusal(mark1, "classify", "out/machine.npz", write("new.csv", "", [1, 2, 3], *NEW.T))
    assert "new.csv:1: " in said and "'0.2' in column 5 is not one of its classes" in said


def test_row_numbers_in_the_place_of_the_labels_do_no_harm(mark1):
    teach(mark1, write("iris.csv", "species,sl,sw,pl,pw", SPECIES, *IRIS.data.T))
    assert answers(mark1, write("new.csv", "", [1, 2, 3], *NEW.T)) == list(IRIS.target_names)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ", "   "])
@pytest.mark.parametrize("keys", [(), ("--label-column", "species")])
def test_a_header_that_is_one_cell_short_is_refused_with_every_separator(mark1, separator, keys):
    file = write("t.txt", '"sl","sw","pl","pw","species"', range(150), *IRIS.data.T, SPECIES, separator=separator)
    assert "t.txt:1: the rows have more cells than the header" in refusal(mark1, "new", "s.yaml", "--from", file, *keys)


def test_a_title_above_a_header_is_not_a_short_header(mark1):
    file = Path(write("t.txt", "sl,sw,pl,pw,species", *IRIS.data.T, SPECIES, separator=" "))
    file.write_text("Irises of three kinds\n" + file.read_text())
    assert "labels from 'species'" in " ".join(mark1("new", "s.yaml", "--from", file).out.split())


def test_headings_that_count_from_zero_are_known_again(mark1):
    teach(mark1, write("t.csv", "0,1,2,3,4", *IRIS.data.T, IRIS.target))
    assert answers(mark1, write("new.csv", "0,1,2,3", *NEW.T)) == ["0", "1", "2"]
    assert answers(mark1, write("new.csv", ",0,1,2,3", range(3), *NEW.T)) == ["0", "1", "2"]
    said = refusal(mark1, "classify", "out/machine.npz", write("new.csv", "1,2,3,4", *NEW.T))
    assert "head the columns as the lesson's were: '0', '1', '2', '3'" in said


def test_rows_that_only_look_alike_were_not_in_the_lesson(mark1):
    values = np.random.default_rng(0).normal(size=1000)
    file = write("t.csv", "a,label", values, (values > 0).astype(int))
    assert "were in the lesson" not in teach(mark1, file).out
    Path("s.yaml").write_text(
        Path("s.yaml").read_text().replace("test: {stimuli: exam}", "test: {stimuli: everything}")
    )
    assert "750 of the 1,000 were in the lesson" in " ".join(mark1("run", "s.yaml").out.split())


@pytest.mark.parametrize("other", [IRIS.data[:, 3], np.arange(150) % 2])
def test_the_labels_are_not_among_the_columns(mark1, other):
    file = write("t.csv", "sl,sw,other,species", *IRIS.data.T[:2], other, SPECIES)
    said = refusal(mark1, "new", "s.yaml", "--from", file, "--columns", "sl,sw,species")
    assert "--columns lists only the inputs, and 'species' seems to hold the labels" in said


def test_a_quantity_is_not_taken_for_classes_unless_it_is_named(mark1):
    values, progress = load_diabetes(return_X_y=True)
    file = write("t.csv", "age,bmi,target", values[:, 0], values[:, 2], progress)
    assert "look like measurements" in refusal(mark1, "new", "s.yaml", "--from", file)
    assert mark1("new", "s.yaml", "--from", file, "--label-column", "target").status == 0


def test_many_numbered_classes_may_be_rare(mark1):
    labels = np.r_[np.arange(40), np.arange(110) % 10]
    assert mark1("new", "s.yaml", "--from", write("t.csv", "a,b,c,d,label", *IRIS.data.T, labels)).status == 0


@pytest.mark.parametrize("missing", ["NA", "N/A", "?", "nan", "<NA>", "-"])
def test_a_missing_label_is_not_a_class(mark1, missing):
    file = write("t.csv", "a,b,c,d,label", *IRIS.data.T, [*SPECIES[:-1], missing])
    assert f"t.csv:151: the label '{missing}' stands for a missing one" in refusal(
        mark1, "new", "s.yaml", "--from", file
    )


@pytest.mark.parametrize("classes", [["NA", "EU", "AS", "AF"], ["?", "!", "+", "=", "a"]])
def test_a_class_may_only_look_like_a_missing_label(mark1, classes):
    assert teach(mark1, write("t.csv", "a,b,c,d,label", *IRIS.data.T, np.resize(classes, 150))).status == 0


def test_the_classes_that_are_too_small_for_an_exam_are_named(mark1):
    file = write("t.csv", "a,b,c,d,label", *IRIS.data.T, [*SPECIES[:-2], "rose", "lily"])
    assert "there are fewer of 'lily', 'rose'." in " ".join(mark1("new", "s.yaml", "--from", file).out.split())


def test_a_bundled_scenario_is_copied_unless_a_folder_has_its_name(mark1):
    assert mark1("new", "mine.yaml", "--from", "lesson-03-xor").status == 0
    assert Path("mine.yaml").read_text("utf-8") == bundled("scenarios")["lesson-03-xor"].read_text("utf-8")
    assert mark1("check", "mine.yaml").status == 0
    assert "`mark1 list`" in refusal(mark1, "new", "other.yaml", "--from", "lesson-3")
    Path("letters").mkdir()
    assert "no subfolder holds a picture" in refusal(mark1, "new", "other.yaml", "--from", "letters")


def test_a_copy_of_the_labels_among_the_inputs_is_named(mark1, caplog):
    mark1("new", "a.yaml", "--from", write("a.csv", "a,b,c,d,label", *IRIS.data.T, SPECIES))
    assert "one value" not in caplog.text
    mark1("new", "b.yaml", "--from", write("b.csv", "a,b,c,d,group,label", *IRIS.data.T, IRIS.target, SPECIES))
    assert "Each class has one value of 'group'" in caplog.text


def test_pictures_on_a_smaller_scale_than_the_lesson_are_called_blank(mark1, caplog):
    values, digits = load_digits(n_class=2, return_X_y=True)
    pixels = ",".join(f"p{number}" for number in range(64))
    teach(mark1, write("t.csv", f"{pixels},label", *values.T, digits))
    said = mark1("classify", "out/machine.npz", write("dim.csv", pixels, *values[:5].T / 16), "--json")
    assert [verdict["blank"] for verdict in said.json] == [True] * 5
    assert "it peaks at 1, and white is 16" in caplog.text


def test_negatives_of_the_lessons_pictures_are_pointed_out(mark1, caplog):
    values, digits = load_digits(n_class=3, return_X_y=True)
    pixels = ",".join(f"p{number}" for number in range(64))
    teach(mark1, write("t.csv", f"{pixels},label", *values.T, digits))
    assert mark1("classify", "out", write("new.csv", pixels, *values[:20].T)).status == 0
    assert "negatives" not in caplog.text
    mark1("classify", "out", write("negatives.csv", pixels, *(16 - values[:20].T)))
    assert "If these are negatives" in caplog.text
    assert "mark1 new" in refusal(mark1, "run", "t.csv")


def test_a_column_in_a_larger_unit_is_pointed_out(mark1, caplog):
    values, kinds = load_wine(return_X_y=True)
    teach(mark1, write("t.csv", "alcohol,proline,label", values[:, 0], values[:, -1], kinds))
    mark1("classify", "out", write("new.csv", "alcohol,proline", values[:3, 0], values[:3, -1] / 1000))
    assert "'proline'" in caplog.text


def test_sampled_row_numbers_are_left_out_without_a_header(mark1):
    random = np.random.default_rng(0)
    rows = random.permutation(200)[:140]
    file = write("t.csv", "", rows, *random.normal(size=(2, 140)), np.where(rows < 100, "a", "b"))
    assert mark1("new", "s.yaml", "--from", file).status == 0
    steps = mark1("run", "s.yaml", "--json").json["steps"]
    assert [step["accuracy"] for step in steps if "accuracy" in step][-1] < 0.7
