"""Objects show themselves, their tables suit pandas, and a report leads with its result."""

import base64
import re
from html import escape
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from mark1 import Device, Machine, Probe, StimulusSet, build, make_deck, run, sweep
from mark1.experiments.catalogue import catalogue

NAMES = ["<b>x</b>", "$x^$"]
SPEC = {"dots": 0.4, "count": 10, "classes": NAMES}
SCENARIO = {
    "title": "<script>",
    "stimuli": {"<i>": SPEC},
    "steps": [{"train": {"stimuli": "<i>", "passes": 3}}, {"test": {"stimuli": "<i>", "name": "<u>"}}],
}


def words_of_images(html):
    images = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', html)
    return [text.strip() for each in images for text in ElementTree.fromstring(base64.b64decode(each)).itertext()]


def test_each_object_has_a_short_repr_and_a_display_in_which_text_stays_text():
    done = run(SCENARIO)
    machine = Machine()
    with Probe(machine) as probe:
        training = machine.train(done.deck("<i>"), passes=2)
    rows = sweep(SCENARIO, {"title": NAMES}, 2, jobs=1)
    device = Device({"base": "epiram", "title": "<b>"})
    naming = [done, done.learner, done.tests[0], done.deck("<i>"), StimulusSet(**SPEC), rows]
    fingerprint = machine.fingerprint
    for each in (*naming, done.trainings[0], machine, training, probe, device):
        html = each._repr_html_()
        assert len(repr(each)) < 120 and " at 0x" not in repr(each)
        assert not re.search("<(script|i|u|b>x|b>;)", html.replace("<img", ""))
        assert words_of_images(html)
    for each in naming:
        words = " ".join(words_of_images(each._repr_html_()))
        assert all(name in words for name in NAMES)
    assert escape("<script>") in done._repr_html_()
    assert machine.fingerprint == fingerprint


@pytest.mark.parametrize("config", [entry.name for entry in catalogue() if entry.kind == "config"])
def test_every_kind_of_machine_shows_itself_before_it_has_classes(config):
    assert "none yet" in build(config)._repr_html_()


def test_showing_a_set_of_files_reads_none(tmp_path):
    assert "make_deck" in StimulusSet(folder=tmp_path / "absent")._repr_html_()


def test_tables_go_straight_into_pandas():
    done = run("letters", overrides={"association.units": 40})
    steps = pd.DataFrame(done.rows()).set_index("kind")
    answers = pd.DataFrame(done.tests[0].rows())
    assert steps.loc["test", "accuracy"] == answers["right"].mean() < 1
    assert answers["label"].tolist() == done.deck("exam").labels.tolist()
    assert pd.DataFrame(done.trainings[0].rows())["corrections"].sum() == steps.loc["train", "corrections"]
    machine = Machine()
    with Probe(machine, ["values", "s_units"], indices=[5, 210]) as probe:
        machine.train(make_deck(StimulusSet(letters="EX", count=30, shift=2)))
    table = pd.DataFrame(probe.columns())
    assert list(table) == probe.csv().splitlines()[0].split(",")
    assert np.array_equal(table[["values.5", "values.210"]], probe["values"])


def test_a_report_leads_with_its_result(mark1):
    def first_words(*words):
        said = mark1("run", *words, "--out", "out", "--json").json
        main = Path("out/report.html").read_text("utf-8").partition("<main>")[2]
        return said, re.sub(r"<[^>]*>", "", main).strip().splitlines()[0]

    said, first = first_words("digits")
    test = said["steps"][-1]
    assert f"{test['count'] - test['errors']} of {test['count']} pictures right" in first
    assert first_words("lesson-01-half-plane")[1] == "All 6 claims hold."
    assert re.fullmatch(
        r"Of 6 claims, \d holds? and \d fail\.", first_words("lesson-01-half-plane", "--set", "trainer.rate=0")[1]
    )
