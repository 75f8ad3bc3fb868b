"""Ways in which a table's or a folder's arrangement could pass for learning, or spoil it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import make_classification

import mark1
from mark1.experiments.classifying import classify

VALUES, LABELS = make_classification(200, 4, n_redundant=0, random_state=1)
FRAME = pd.DataFrame(VALUES, columns=list("abcd"))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def inputs_of(frame):
    frame.to_csv("t.csv", index=False)
    columns = mark1.make_deck(mark1.StimulusSet(csv="t.csv")).reading.columns
    return [columns.headings[place] for place in columns.inputs]


def test_a_later_data_frame_is_matched_by_its_headings():
    machine = mark1.build("textbook")
    machine.train(mark1.make_deck(mark1.StimulusSet(data=(FRAME, LABELS))), passes=5)

    def nets(frame):
        return machine.nets(mark1.make_deck(mark1.StimulusSet(data=(frame, LABELS))))

    assert np.array_equal(nets(FRAME[list("dbca")]), nets(FRAME))
    with pytest.raises(mark1.InputError, match="had the column 'd'"):
        nets(FRAME[list("abc")])
    with pytest.raises(mark1.InputError, match="had no column 'e'"):
        nets(FRAME.rename(columns={"d": "e"}))


def test_an_estimators_machine_keeps_the_headings():
    estimator = mark1.Mark1Classifier().fit(FRAME, LABELS)
    FRAME[list("dcba")].to_csv("t.csv", index=False)
    assert [int(each.nearest) for each in classify(estimator.machine_, "t.csv")] == estimator.predict(FRAME).tolist()


@pytest.mark.parametrize(
    ("heading", "numbers"),
    [
        ("index", np.random.default_rng(1).permutation(300)[:200]),
        ("patient", np.random.default_rng(1).permutation(200) + 1),
        ("patient", np.random.default_rng(1).permutation(260)[:200] + 1001),
        ("ts", 1_600_000_000 + np.arange(200) * 3600),
    ],
)
def test_row_numbers_are_not_inputs(heading, numbers):
    assert inputs_of(FRAME.assign(**{heading: numbers}, label=LABELS)) == list("abcd")


def test_whole_measurements_are_inputs():
    grams = np.random.default_rng(1).permutation(50_000)[:200]
    assert inputs_of(FRAME.assign(grams=grams, label=LABELS)) == [*"abcd", "grams"]


def test_a_column_of_numbers_that_is_mostly_unknown_is_not_taken_for_text():
    with pytest.raises(mark1.InputError, match="'unknown', which is not a number"):
        inputs_of(FRAME.assign(d=FRAME.d.round(2).astype(object).where(FRAME.index % 3 == 0, "unknown"), label=LABELS))


def test_new_takes_a_list_of_columns(mark1):
    FRAME.rename(columns={"a": "alcohol"}).assign(label=LABELS).to_csv("t.csv", index=False)
    assert mark1("new", "t.yaml", "--from", "t.csv", "--columns", "alcohol, c").status == 0
    assert "inputs from 'alcohol', 'c';" in mark1("run", "t.yaml").out


def test_re_saved_copies_stay_on_one_side_of_a_split():
    random = np.random.default_rng(1)
    for number in range(24):
        page = np.full((10, 10), 255, np.uint8)
        page[2:8, 2:8] = random.integers(0, 2, (6, 6)) * 255
        picture = Image.fromarray(page).resize((200, 200), Image.Resampling.NEAREST)
        folder = Path("pictures", "ab"[number % 2])
        folder.mkdir(parents=True, exist_ok=True)
        picture.save(folder / f"{number}.png")
        picture.save(folder / f"{number}.jpg", quality=60)
    decks = [mark1.make_deck(mark1.StimulusSet(folder="pictures", split=part)) for part in ("lesson", "exam")]
    lesson, exam = ({Path(deck.file(n)).stem for n in range(len(deck))} for deck in decks)
    assert len(exam) == 6 and not lesson & exam


def test_a_lesson_names_the_claims_that_a_change_does_not_reach(mark1):
    said = mark1("run", "lesson-03-xor", "--set", "network.hidden=1", "--set", "story.seeds=20")
    assert "a_units: Sixteen A-units learn it." in said.err and "hidden layer of sigmoids" not in said.err
    assert "fails The same network fails from equal" in " ".join(said.out.split())
