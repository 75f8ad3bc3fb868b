"""Each plot draws the figures that it is given, on the axes that it is given."""

import io

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from scipy import stats

import mark1
from mark1 import InputError, plots
from mark1.plots.titles import setting_title

TWO_CELLS = {"photocells.rows": 1, "photocells.columns": 2}
CORNERS = np.array([[[0, 0]], [[0, 1]], [[1, 0]], [[1, 1]]])


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.fixture(scope="module")
def run():
    return mark1.run("letters", overrides={"association.units": 40})


@pytest.fixture(scope="module")
def rows():
    return mark1.sweep("letters", {"motors.backlash_v": [1, 0], "association.units": [16, 64]}, 3, jobs=1)


def test_without_axes_a_pyplot_figure_is_made(run):
    ax = plots.learning_curve(run)
    assert ax.figure is pyplot.gcf()
    pyplot.close(ax.figure)


def test_learning_curves_share_axes_and_differ_without_colour(run, ax):
    training = mark1.build("worn").train(run.deck("lesson"), passes=3)
    assert plots.learning_curve(run, ax=ax) is plots.learning_curve(training, label="_worn", ax=ax) is ax
    first, second = ax.lines
    assert list(second.get_ydata()) == [1 - tally.errors / 200 for tally in training.curve]
    assert first.get_linestyle() != second.get_linestyle() and first.get_marker() != second.get_marker()
    assert ax.get_legend().get_texts()[0].get_text() == "lesson"


def test_the_confusion_matrix_counts_the_machines_answers(run, ax):
    exam = run.deck("exam")
    plots.confusion(run.learner, exam, ax=ax)
    said = run.learner.predict(exam)
    assert (said != exam.labels).any()
    for count in ax.texts:
        column, row = count.get_position()
        assert int(count.get_text()) == np.sum((exam.labels == "EX"[row]) & (said == ["E", "X", None][column]))
    assert sum(int(count.get_text()) for count in ax.texts) == len(exam)


def test_the_retina_is_the_machines_own(run, ax):
    machine = run.learner.copy()
    machine.damage("dead_cells", 0.5)
    exam = run.deck("exam")
    plots.retina(exam.light[:3], exam.labels[:3], machine=machine, ax=ax)
    assert np.array_equal([image.get_array() for image in ax.images], machine.retina(exam.light[:3]))
    assert [caption.get_text() for caption in ax.texts] == list(exam.labels[:3])


def test_weights_and_the_plane_follow_a_machine_that_changes():
    machine = mark1.Machine("textbook", overrides=TWO_CELLS, classes=["no", "yes"])
    machine.turn(0, 1)
    for second_weight in -0.5, 0.5:
        machine.turn(1, second_weight)
        (image,) = plots.weights(machine, ax=Figure().add_subplot()).images
        assert image.get_array().tolist() == [[1, second_weight]]
        (image,) = plots.plane(machine, ax=Figure().add_subplot()).images
        top_left = image.get_array()[0, 0]
        assert machine.classes[top_left] == machine.predict(CORNERS)[1]


def test_a_sweeps_lines_are_means_with_a_stated_interval(rows, ax):
    plots.sweep(pd.DataFrame(rows), ax=ax)
    shares = [row["accuracy"] for row in rows if (row["motors.backlash_v"], row["association.units"]) == (0, 16)]
    assert ax.lines[0].get_xydata()[0] == pytest.approx([0, np.mean(shares)])
    corners = ax.collections[0].get_paths()[0].vertices
    band = corners[corners[:, 0] == 0, 1]
    interval = stats.t.interval(0.95, 2, np.mean(shares), stats.sem(shares))
    assert [band.min(), band.max()] == pytest.approx(np.clip(interval, 0, 1))
    assert "3 seeds" in ax.get_title("left") and "95%" in ax.get_title("left")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Motor backlash (V)", "Test accuracy")
    assert [each.get_text() for each in ax.get_legend().get_texts()] == ["A-units: 16", "A-units: 64"]


def test_a_heat_map_puts_each_mean_in_its_square(rows, ax):
    plots.sweep_map(rows, x="motors.backlash_v", column="pulses", ax=ax)
    means = pd.DataFrame(rows).pivot_table("pulses", "association.units", "motors.backlash_v", sort=False)
    assert np.allclose(ax.collections[0].get_array(), means)


@pytest.mark.parametrize(
    ("key", "title"),
    [
        ("machine.motors.speed_v_s", "Motor speed (V/s)"),
        ("steps.1.set.photocells.dead", "Cells that never respond (share)"),
        ("stimuli.exam.rotation", "Exam rotation (degrees)"),
        ("steps.2.wait.seconds", "Wait (s)"),
        ("machine", "Machine"),
    ],
)
def test_keys_become_words_and_units(key, title):
    assert setting_title(key) == title


def test_a_device_and_a_probe_draw_their_readings(run, ax):
    device = mark1.Device("linear-6bit")
    plots.device(device, ax=ax)
    heights = ax.lines[0].get_ydata()
    assert heights.max() / heights.min() == pytest.approx(device.settings.on_off, rel=0.01)
    machine = mark1.Machine()
    with mark1.Probe(machine, indices=[3, 9]) as probe:
        machine.train(run.deck("lesson"))
    lines = plots.probe(probe, ax=Figure().add_subplot()).lines
    assert [line.get_ydata()[-1] for line in lines] == machine.values[[3, 9]].tolist()


def test_names_are_never_read_as_mathematics():
    labels = ["$x^$", "$x^$", "$x^$", r"$\frac$"]
    machine = mark1.Machine("textbook", overrides=TWO_CELLS)
    training = machine.train(CORNERS, labels, passes=20)
    figure = Figure()
    axes = figure.subplots(5)
    plots.confusion(machine, CORNERS, labels, ax=axes[0])
    plots.plane(machine, CORNERS, labels, ax=axes[1])
    plots.retina(CORNERS, labels, ax=axes[2])
    plots.weights(machine, ax=axes[3])
    plots.learning_curve(training, label=labels[0], ax=axes[4])
    figure.savefig(io.BytesIO(), format="png")  # neither name is valid mathematics, so to parse one would raise


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda run, rows: plots.learning_curve(run.learner), "what `train` returned"),
        (lambda run, rows: plots.learning_curve(run, "loss"), "recorded its loss"),
        (lambda run, rows: plots.weights(mark1.Machine()), "its classes"),
        (lambda run, rows: plots.retina(np.zeros((20, 20))), "pictures, height, width"),
        (lambda run, rows: plots.confusion(run.learner), "some pictures"),
        (lambda run, rows: plots.plane(run), "two photocells"),
        (lambda run, rows: plots.sweep(rows, "motors.backlash"), "did you mean"),
        (lambda run, rows: plots.sweep(rows, y="fingerprint"), "numbers"),
        (lambda run, rows: plots.sweep([]), "one or more rows"),
        (lambda run, rows: plots.sweep_map(rows[:3]), "two keys"),
    ],
)
def test_bad_input_is_named_and_leaves_no_empty_figure(run, rows, draw, cause):
    before = pyplot.get_fignums()
    with pytest.raises(InputError, match=cause):
        draw(run, rows)
    assert pyplot.get_fignums() == before


def test_a_long_curve_counts_the_errors_of_one_pass():
    machine = mark1.build("textbook", overrides={"photocells.rows": 1, "photocells.columns": 2})
    cards = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]).reshape(4, 1, 2)
    training = machine.train(cards, [0, 1, 1, 0], passes=10_000)
    errors = plots.learning_curve(training, y="errors").lines[0].get_ydata()
    assert errors.max() <= 4 and errors.mean() == pytest.approx(training.tally.errors / 10_000)


def test_an_array_of_axes_is_refused():
    with pytest.raises(mark1.InputError, match="ax: should be one matplotlib Axes"):
        plots.device(mark1.Device("epiram"), ax=Figure().subplots(2))
