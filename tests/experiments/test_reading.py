"""Input is read one way, decided from the lesson, whichever way it comes in."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.io import wavfile
from sklearn.datasets import load_digits, load_wine

from mark1 import InputError, Machine
from mark1.core.loading import load_learner
from mark1.experiments.classifying import classify
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.stimuli import StimulusSet, draw_text, make_deck
from mark1.stimuli.audio import speech
from mark1.successors.network import Network

PIXELS, DIGITS = load_digits(return_X_y=True)
PIXELS, DIGITS = PIXELS[np.isin(DIGITS, (3, 8))], DIGITS[np.isin(DIGITS, (3, 8))]
WINE = load_wine()
LETTERS = make_deck(StimulusSet(letters="EX", count=60, shift=2), (28, 28))
RANDOM = np.random.default_rng(0)
NIGHT_AND_DAY = np.concatenate([RANDOM.integers(0, 60, (20, 8, 8)), RANDOM.integers(190, 256, (20, 8, 8))])
HOURS = np.repeat(["night", "day"], 20)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_table(path, rows, labels, headings=None):
    rows = np.reshape(rows, (len(rows), -1))
    headings = [f"p{place}" for place in range(rows.shape[1])] if headings is None else headings
    lines = [["label", *headings], *([label, *row] for label, row in zip(labels, rows.tolist(), strict=True))]
    Path(path).write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return {"csv": str(path)}


def write_pictures(folder, pictures, labels=None):
    paths = [Path(folder, "" if labels is None else labels[n], f"{n:03}.png") for n in range(len(pictures))]
    for path, picture in zip(paths, pictures, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture.astype(np.uint8)).save(path)
    return paths


def run(lesson, *exams, machine="mark1", passes=20):
    sets = {"lesson": lesson} | {f"exam{n}": exam for n, exam in enumerate(exams)}
    steps = [{"train": {"stimuli": "lesson", "passes": passes}}, *({"test": name} for name in list(sets)[1:])]
    return Run(load_plan({"machine": machine, "stimuli": sets, "steps": steps})).finish()


def accuracies(done):
    return [result.summary["accuracy"] for result in done.results[1:]]


def test_a_stray_cell_in_an_exam_is_clipped_and_named_once(caplog):
    typo = PIXELS[200:].copy()
    typo[0, 20] = 160
    lesson = write_table("lesson.csv", PIXELS[:200], DIGITS[:200])
    exams = write_table("exam.csv", PIXELS[200:], DIGITS[200:]), write_table("typo.csv", typo, DIGITS[200:])
    clean, slipped = accuracies(run(lesson, *exams))
    assert clean > 0.85 and abs(clean - slipped) < 0.01
    [warning] = caplog.messages
    assert "typo.csv:2" in warning and "'p20' is 160" in warning


@pytest.mark.parametrize("stray", [160, 16000, -999])
def test_a_stray_cell_in_a_lesson_does_not_set_the_scale(stray, caplog):
    typo = PIXELS.copy()
    typo[5, 20] = stray
    scale = make_deck(StimulusSet(**write_table("typo.csv", typo, DIGITS))).reading.scale
    assert (scale.black, scale.white) == (0, 16) and "typo.csv:7" in caplog.text


@pytest.mark.parametrize("headings", [None, ["width", "height"]])
def test_an_exam_of_small_rows_keeps_the_lessons_scale(headings):
    rows, sizes = [[1, 1], [2, 1], [1, 2], [2, 2], [8, 9], [9, 8], [10, 10], [9, 9]], ["small"] * 4 + ["big"] * 4
    sets = write_table("a.csv", rows, sizes, headings), write_table("b.csv", rows[:4], sizes[:4], headings)
    done = run(*sets, machine={"base": "textbook", "photocells": {"rows": 1, "columns": 2}}, passes=100)
    assert accuracies(done) == [1]
    assert np.array_equal(done.deck("exam0").light, done.deck("lesson").light[:4])


def test_an_exam_of_bright_pictures_is_not_inverted():
    sets = write_table("a.csv", NIGHT_AND_DAY, HOURS), write_table("b.csv", NIGHT_AND_DAY[20:], HOURS[20:])
    assert accuracies(run(*sets, machine="textbook")) == [1]


def test_a_test_before_the_training_and_a_saved_machine_use_the_lessons_reading():
    lesson, exam = write_table("a.csv", PIXELS, DIGITS), write_table("b.csv", PIXELS[:9] // 4, DIGITS[:9])
    early = Run(load_plan({"stimuli": {"a": lesson, "b": exam}, "steps": [{"test": "b"}, {"train": "a"}]}))
    assert early.deck("b").light.max() == 64
    early.finish().learner.save("m.npz")
    later = Run(load_plan({"stimuli": {"b": exam}, "steps": [{"load": "m.npz"}, {"test": "b"}]})).finish()
    assert later.deck("b").light.max() == 64


def test_a_sets_own_keys_override_the_lessons_reading():
    np.savez("a.npz", LETTERS.light, LETTERS.labels)
    np.savez("b.npz", 1 - LETTERS.light / 255, LETTERS.labels)
    done = run({"npz": "a.npz", "crop": 20}, {"npz": "b.npz", "ink": "dark", "full_scale": 1})
    assert np.array_equal(done.deck("exam0").light, LETTERS.light[:, 4:24, 4:24])
    assert "dark ink" in done.results[-1].summary["reading"]


def test_machine_train_takes_a_deck_and_reads_later_decks_its_way():
    lesson, exam = write_table("a.csv", PIXELS, DIGITS), write_table("b.csv", PIXELS[:9] // 4, DIGITS[:9])
    machine, dim = Machine(), make_deck(StimulusSet(**exam))
    machine.train(make_deck(StimulusSet(**lesson)), passes=3)
    assert dim.light.max() == 255 and machine.frames(dim).brightest == 64
    assert machine.score(make_deck(StimulusSet(**lesson))) > 0.9
    machine.reset()
    assert machine.reading is None


def test_a_later_table_is_matched_by_its_headings_and_other_columns_are_refused():
    names = WINE.feature_names
    lesson = write_table("a.csv", WINE.data, WINE.target, names)
    done = run(lesson, write_table("b.csv", WINE.data[:, ::-1], WINE.target, names[::-1]))
    assert np.array_equal(done.deck("exam0").light, done.deck("lesson").light)
    for exam, cause in [
        (write_table("c.csv", WINE.data[:, 1:], WINE.target, names[1:]), "had the column 'alcohol'"),
        (write_table("d.csv", np.c_[WINE.data, WINE.data[:, 0]], WINE.target, [*names, "age"]), "no column 'age'"),
        ({"letters": "01"}, "learned from a table"),
    ]:
        with pytest.raises(InputError, match=cause):
            run(lesson, exam)


def test_wine_goes_through_new_run_and_classify(mark1):
    write_table("wine.csv", WINE.data, WINE.target, WINE.feature_names)
    assert "labels from 'label'" in mark1("new", "wine.yaml", "--from", "wine.csv").out
    assert "needs no A-units" in Path("wine.yaml").read_text()
    said = mark1("run", "wine.yaml", "--out", "out")
    line = "Input: a table of 13 measurements"
    assert line in said.out and line in Path("out/report.html").read_text("utf-8")
    assert mark1("run", "wine.yaml", "--json").json["steps"][1]["accuracy"] >= 0.9
    np.savetxt("new.csv", WINE.data[::60], delimiter=",")
    verdicts = mark1("classify", "out/machine.npz", "new.csv", "--json").json
    assert [(each["file"], each["label"]) for each in verdicts] == [
        ("new.csv:1", "0"),
        ("new.csv:2", "1"),
        ("new.csv:3", "1"),
    ]


def test_a_wide_table_gets_a_retina_to_fit(mark1):
    labels = np.arange(120) % 3
    rows = np.random.default_rng(1).normal(size=(120, 701)) + np.sin(np.arange(701) ** 2 * (labels[:, None] + 1))
    write_table("wide.csv", rows, labels, [f"gene{n}" for n in range(701)])
    mark1("new", "wide.yaml", "--from", "wide.csv")
    assert mark1("run", "wide.yaml", "--json").json["steps"][1]["accuracy"] == 1
    assert "701 columns need a photocell each" in mark1("run", "wide.yaml", "--config", "mark1").err


@pytest.mark.parametrize("side", [27, 28, 29])
@pytest.mark.parametrize("dark_ink", [False, True])
def test_an_off_centre_figure_is_reframed_at_any_size(side, dark_ink):
    centred = make_deck(StimulusSet(letters="0-9", typeface="all"), (28, 28))
    np.savez("centred.npz", centred.light, centred.labels)
    machine = run({"npz": "centred.npz", "views": 10, "shift": 0.7}, machine="large", passes=3).learner
    pages = [np.pad(draw_text(digit, (160, 160)), [(5, 115), (10, 110)]) for digit in "0123456789"]
    small = [np.array(Image.fromarray(~page if dark_ink else page).resize((side, side), Image.BOX)) for page in pages]
    said = [verdict.label for verdict in classify(machine, *write_pictures("pages", small))]
    assert sum(label == digit for label, digit in zip(said, "0123456789", strict=True)) >= 9


def arrays(pictures, labels, **keys):
    """A lesson of the first pictures and an exam of them all, which are also saved as picture files."""
    np.savez("lesson.npz", pictures[:-6], labels[:-6])
    np.savez("exam.npz", pictures, labels)
    return {"npz": "lesson.npz", **keys}, {"npz": "exam.npz"}, write_pictures("files", pictures)


def generated(shape=(20, 20), **keys):
    """The files are the exam's own light."""
    exam = Run(load_plan({"stimuli": {"exam0": keys}, "steps": [{"test": "exam0"}]})).deck("exam0")
    light = exam.light if shape == (20, 20) else make_deck(StimulusSet(**keys), shape).light
    return keys, keys, write_pictures("files", light)


def folders(**keys):
    pages = [np.pad(~light, [(n, 9), (30 - n, 4)], constant_values=255) for n, light in enumerate(LETTERS.light[:16])]
    write_pictures("lesson", pages[:8], LETTERS.labels)
    return {"folder": "lesson", **keys}, {"folder": "exam"}, write_pictures("exam", pages, LETTERS.labels)


def folder_after_letters():
    _, exam, files = folders()
    return {"letters": "EX", "count": 40, "shift": 1}, exam, files


def table(rows, labels, headings):
    files = [f"{n}.csv" for n in range(len(rows))]
    for file, row, label in zip(files, rows, labels, strict=True):
        write_table(file, [row], [label], headings)
    return write_table("a.csv", rows[::2], labels[::2], headings), write_table("b.csv", rows, labels, headings), files


def recordings():
    files = [Path("sounds", letter, f"{voice}.wav") for voice in range(4) for letter in "AS"]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        wavfile.write(file, speech.RATE_HZ, speech.say(file.parent.name, int(file.stem)))
    return {"sounds": "sounds"}, {"sounds": "sounds"}, files


SOURCES = {
    "light ink": lambda: arrays(LETTERS.light, LETTERS.labels),
    "dark ink": lambda: arrays(~LETTERS.light, LETTERS.labels),
    "as it is": lambda: arrays(~LETTERS.light, LETTERS.labels, ink="as_is"),
    "cropped": lambda: arrays(LETTERS.light, LETTERS.labels, crop=20, threshold=0),
    "grey paper": lambda: arrays((120 - LETTERS.light * 0.45).astype(np.uint8), LETTERS.labels),
    "night and day": lambda: arrays(NIGHT_AND_DAY, HOURS),
    "from 0 to 16": lambda: arrays(PIXELS[:60].reshape(-1, 8, 8), DIGITS[:60]),
    "3 x 3 patterns": lambda: arrays(RANDOM.integers(0, 2, (40, 3, 3)) * 255, HOURS),
    "dots": lambda: generated(dots=0.5, count=30),
    "letters": lambda: generated(letters="EX", count=30, shift=3),
    "sides": lambda: generated(sides="left, right", count=30),
    "parity": lambda: generated((3, 3), parity="3x3"),
    "digits": lambda: generated(digits=[3, 8], count=30),
    "folder": folders,
    "whole pages": lambda: folders(crop="none", ink="dark"),
    "folder after letters": folder_after_letters,
    "table of pixels": lambda: table(PIXELS[:40], DIGITS[:40], None),
    "table of measurements": lambda: table(WINE.data[::6], WINE.target[::6], WINE.feature_names),
    "recordings": recordings,
}


@pytest.mark.parametrize("config", ["worn", "textbook", "mlp"])
@pytest.mark.parametrize("source", SOURCES)
def test_test_classify_and_a_saved_machine_agree_in_any_batch_and_order(source, config):
    lesson, exam, files = SOURCES[source]()
    done = run(lesson, exam, machine=config, passes=3)
    result, deck = done.results[-1], done.deck("exam0")
    if deck.files:
        files = [Path("exam", deck.file(place)) for place in range(len(deck))]
    tested = [[*result.classes, None][answer] for answer in result.answers]
    seen = done.learner.retina(deck)
    seen = seen if seen.dtype == bool else seen > 127
    done.learner.save("m.npz")
    machines = done.learner, load_learner("m.npz")

    @settings(max_examples=6)
    @given(st.lists(st.integers(0, len(files) - 1), min_size=1, max_size=80), st.sampled_from(machines))
    def agree(batch, machine):
        verdicts = classify(machine, *(files[place] for place in batch))
        assert np.array_equal([verdict.retina for verdict in verdicts], seen[batch])
        assert [verdict.label for verdict in verdicts] == [tested[place] for place in batch]

    agree()
    assert [verdict.label for verdict in classify("m.npz", *files)] == tested


@pytest.mark.parametrize("learner", [Machine, Network])
def test_a_binary_picture_means_the_same_in_any_batch(learner):
    binary, machine = (LETTERS.light > 127).astype(np.uint8), learner()
    machine.train(binary, LETTERS.labels, passes=10)
    mixed = np.concatenate([binary, LETTERS.light[:1]])
    assert machine.score(binary, LETTERS.labels) > 0.9
    assert np.array_equal(machine.predict(mixed)[:-1], machine.predict(binary))


@pytest.mark.parametrize("size", [20, 28])
def test_booleans_from_pillow_are_like_any_others(size):
    plain = LETTERS.light[:, :size, :size] > 127
    from_pillow = (plain * np.uint8(255)).view(bool)
    for machine in Machine(), Network():
        assert np.array_equal(machine.retina(from_pillow), machine.retina(plain))


def test_textbook_gives_each_of_many_classes_an_r_unit():
    done = run({"digits": "all", "split": "lesson"}, {"digits": "all", "split": "exam"}, machine="textbook")
    assert done.learner.r_units == 10 and accuracies(done)[0] > 0.85


def test_a_mask_damages_just_its_own_units():
    machine, mask = Machine(), np.arange(512) % 100 == 7
    machine.damage("units", indices=mask)
    assert np.array_equal(machine.removed, mask)


def test_program_takes_a_file():
    trained, fresh = Machine("ideal"), Machine("ideal", seed=2)
    trained.train(LETTERS)
    trained.save("m.npz")
    fresh.program("m.npz")
    assert np.array_equal(fresh.values, trained.values) and fresh.reading == trained.reading


@pytest.mark.parametrize(
    "slip",
    [
        lambda machine: Machine(classes="left"),
        lambda machine: machine.turn(1.5, 1),
        lambda machine: machine.turn(1, "2"),
        lambda machine: machine.wait("3"),
        lambda machine: machine.damage("units", share="0.5"),
        lambda machine: machine.damage("units", indices=[True, False]),
        lambda machine: machine.damage("units", indices=[0.5]),
        lambda machine: machine.program(3),
        lambda machine: machine.train(LETTERS.light, None),
        lambda machine: machine.train(Machine(overrides={"photocells.rows": 40}).frames(LETTERS), LETTERS.labels),
    ],
)
def test_a_slip_in_python_is_an_input_error(slip):
    with pytest.raises(InputError):
        slip(Machine())


@pytest.mark.parametrize("classes", [(0, 10), (False, True), (0.5, 2.0), ("0", "1")])
def test_labels_from_python_keep_their_type(classes):
    rows = np.array([[2, 3], [3, 4], [1, 1], [6, 7], [7, 5], [8, 8]])
    labels = np.repeat(classes, 3)
    deck = make_deck(StimulusSet(data=(rows, labels)))
    machine = Machine("textbook")
    machine.train(deck, passes=50)
    steps = [{"train": {"stimuli": "a", "passes": 50}}, {"teach": "a"}, {"test": "a"}]
    done = Run(load_plan({"machine": "textbook", "stimuli": {"a": (rows, labels)}, "steps": steps})).finish()
    for answers in machine.predict(deck), done.learner.predict(deck), deck.labels:
        assert list(map(repr, answers.tolist())) == list(map(repr, labels.tolist()))
    assert done.tests[0].accuracy == 1


def test_small_whole_numbers_in_a_bare_array_get_a_warning(caplog):
    Machine("textbook").train(np.array([[[0, 2]], [[2, 0]]]), [0, 1])
    assert "its brightest point is 2 of 255" in caplog.text


def test_a_square_number_of_seasonal_measurements_is_a_table():
    seasons = 15 + 10 * np.sin(np.arange(144) * np.pi / 6) + RANDOM.normal(size=(50, 144))
    assert make_deck(StimulusSet(data=(seasons, [0, 1] * 25))).reading.kind == "table"


def test_a_column_that_lies_wholly_outside_the_lessons_gets_a_warning(caplog):
    machine = Machine("textbook")
    machine.train(make_deck(StimulusSet(data=(WINE.data[:, :1], WINE.target))))
    machine.predict(make_deck(StimulusSet(data=(WINE.data[:, :1] * 0.9, WINE.target))))
    assert "outside the lesson's" not in caplog.text
    machine.predict(make_deck(StimulusSet(data=(WINE.data[:, :1] * 0.7, WINE.target))))
    assert "outside the lesson's" in caplog.text


def test_small_whole_numbers_among_binary_pictures_get_a_warning(caplog):
    Machine("textbook").train(np.array([[[1, 1]], [[2, 1]]]), [0, 1])
    assert "the rest reach only 2 of 255" in caplog.text


def test_a_tables_rows_in_a_bare_array_get_a_warning(caplog):
    rows = RANDOM.random((20, 2))
    deck = make_deck(StimulusSet(data=(rows, [0, 1] * 10)))
    machine = Machine("textbook")
    machine.train(deck)
    machine.score(deck.light, deck.labels)
    assert "bare array" not in caplog.text
    machine.predict(rows[:, None])
    assert "a bare array is taken as pictures" in caplog.text


def test_folders_that_may_be_sorted_by_writer_first_get_a_warning(caplog):
    for writer in "ann", "bob":
        write_pictures(f"who/{writer}", LETTERS.light[:8], LETTERS.labels)
    make_deck(StimulusSet(folder="who"))
    assert "Every class has the same subfolders, such as 'E', 'X'" in caplog.text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Run(load_plan("letters")).deck("test"), "no set of stimuli is called 'test'; choose from lesson"),
        (lambda: Machine(overrides="motors.jitter=0"), "overrides: should be a dict"),
        (lambda: load_plan("letters", overrides=["seed=2"]), "overrides: should be a dict"),
        (lambda: Machine().set("motors.jitter"), "changes: should be a dict"),
        (lambda: make_deck({"letters": "EX"}), "spec: should be a StimulusSet"),
        (lambda: make_deck(StimulusSet(letters="EX"), 20), "shape: should be the retina's"),
        (lambda: Machine(classes=[0, 1]).teach([0, 1], 1), "image: should be one picture"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_classify_warns_of_an_array_of_another_size(caplog):
    machine = Machine()
    machine.train(make_deck(StimulusSet(data=(LETTERS.light, LETTERS.labels))))
    np.save("same.npy", LETTERS.light)
    classify(machine, "same.npy")
    assert "only fitted to the retina" not in caplog.text
    np.save("padded.npy", np.pad(LETTERS.light, [(0, 0), (6, 6), (6, 6)]))
    classify(machine, "padded.npy")
    assert "only fitted to the retina" in caplog.text
