"""A good file with a few of its words replaced gives a result, or a short message."""

import re
from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mark1
from mark1.device_fitting.ramps import read_ramps
from mark1.experiments.classifying import classify
from mark1.experiments.scaffold import scenario_for
from mark1.experiments.scenario import load_plan

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TABLE = "id,mass,wet,label\n" + "".join(f"{n},{n % 5}.25,{n % 2},{'ab'[n % 2]}\n" for n in range(8))
TABLES = (
    TABLE,
    TABLE.partition("\n")[2],
    TABLE.replace(",", ";").replace(".", ","),
    re.sub("([ab])\n", '"\\1"\n', TABLE),
)
RAMPS = "pulse,G (uS)\n" + "".join(f"{n},{1 + abs(n - 6)}.5\n" for n in range(13))
DEVICE = "base: epiram\nup: {states: 3, curve: [0, 0.5, 1]}\ndown: {nonlinearity: -2}\non_off: 10\npair: true\n"
CELLS = [*',;\t\n" #\0', "", "0", "-1", "1,000", "1.000", "1e300", "nan", "yes", "label", "class_a", "p1", "2020-01-02"]
YAML = [*"[]{}:,&*'\"\n.", "", "0", "1e-300", "1e15", "null", "base", "kind", "potentiometer", "device.yaml", "<<"]


@st.composite
def damaged(draw, texts, replacements):
    words = re.split(r"([,;: \n{}])", draw(st.sampled_from(texts)))
    changes = st.tuples(st.sampled_from(range(len(words))), st.sampled_from(replacements))
    for place, replacement in draw(st.lists(changes, min_size=1, max_size=3)):
        words[place] = replacement
    return "".join(words)


@contextmanager
def a_result_or_a_short_message():
    try:
        yield
    except mark1.InputError as error:
        message = error.cause
    else:
        return
    assert len(message) < 300 and message.isprintable() and "cannot be read" not in message


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")

    def save(name, text):
        (folder / name).write_text(text, "utf-8")
        return folder / name

    return save


@pytest.fixture(scope="module")
def machine(saved):
    lesson = {"csv": saved("lesson.csv", TABLE)}
    return mark1.run({"machine": "textbook", "stimuli": {"lesson": lesson}, "steps": [{"train": "lesson"}]}).learner


@settings(max_examples=150)
@given(damaged(TABLES, CELLS))
def test_a_table_to_classify(saved, machine, text):
    with a_result_or_a_short_message():
        assert {verdict.nearest for verdict in classify(machine, saved("new.csv", text))} <= {"a", "b"}


@settings(max_examples=60)
@given(damaged(TABLES, CELLS))
def test_a_table_for_a_new_scenario(saved, text):
    table = saved("own.csv", text)
    draft = None
    with a_result_or_a_short_message():
        draft = scenario_for(table, table.with_suffix(".yaml"))
    if draft:
        lesson = load_plan(saved("own.yaml", draft.text)).scenario.stimuli["lesson"]
        assert lesson.csv == table


@settings(max_examples=150)
@given(damaged([DEVICE], YAML))
def test_a_device(saved, text):
    with a_result_or_a_short_message():
        assert np.isfinite(mark1.Device(saved("device.yaml", text)).respond([2, -1])).all()


@settings(max_examples=150)
@given(damaged([RAMPS], CELLS))
def test_pulse_ramps(saved, text):
    with a_result_or_a_short_message():
        ramps = read_ramps({saved("ramps.csv", text): 0})
        assert all(np.isfinite(ramp).all() for ramp in ramps.up + ramps.down)
