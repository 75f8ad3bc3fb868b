"""`run`, `replay` and `list`, and the pages that they write."""

import base64
import io
import json
import shlex
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from PIL import Image

from mark1.cli import main

ODD = ["=1+1", "<b>x</b>", "[red]", "$x^$"]
LESSON = f"""\
title: <i>Title</i> & $\\frac$
description: <script>words</script>
machine: {{base: ideal, association: {{units: 64}}}}
stimuli:
  $set^$: {{dots: 0.5, count: 8, classes: {json.dumps(ODD)}}}
  exam: {{dots: 0.5, count: 40, classes: {json.dumps(ODD)}}}
steps:
  - {{caption: <u>caption</u>, train: {{stimuli: $set^$, passes: 30}}}}
  - test: exam
  - test: $set^$
story:
  seeds: 3
  variants:
    sizes: {{label: _$a^$ <b>, over: {{association.units: [2, 64]}}}}
  claims:
    - {{says: "[red]<b>More is better</b>", variant: sizes, at: 64, above: {{at: 2}}}}
  plots:
    - {{title: <b>plot</b>, x: $b^$, y: <em>up</em>, log_x: true, lines: [sizes]}}
    - {{title: Bars, lines: [main, {{variant: sizes, at: 2}}]}}
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.addresses = [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name.endswith(("src", "href"))]

    def handle_data(self, data):
        self.texts.append(data.strip())

    @property
    def command(self):
        return shlex.split(next(text for text in self.texts if text.startswith("mark1 r")))[1:]


@pytest.fixture
def mark1(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("lesson.yaml").write_text(LESSON)

    def call(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["mark1", *words])
        with pytest.raises(SystemExit) as exit_:
            main()
        out, err = capsys.readouterr()
        assert exit_.value.code == status, err
        return err if status == 2 else out

    return call


def test_a_lesson_shows_its_contrasts_and_fails_with_them(mark1):
    assert "holds       [red]<b>More is better</b>" in mark1("run", "lesson.yaml")
    results = json.loads(mark1("run", "lesson.yaml", "--set", "potentiometers.stuck=1", "--json", status=1))
    assert not results["passed"] and results["claims"][0]["verdict"] == "differs"


def test_a_report_needs_no_network_keeps_text_as_text_and_can_be_repeated(mark1):
    mark1("run", "lesson.yaml", "--seed", "5", "--set", "association={threshold: 1}", "--out", "my results")
    folder = Path("my results")
    page, results = Page(folder / "report.html"), json.loads((folder / "results.json").read_text())
    assert all(address.startswith(("data:image/png", "#")) for address in page.addresses)
    assert not {"script", "i", "u", "link"} & set(page.tags) and page.tags.count("svg") == 8
    typed = "<i>Title</i> & $\\frac$", "<script>words</script>", "<u>caption</u>", "<b>plot</b>", "<em>up</em>"
    assert {*ODD, *typed, "$set^$", "$b^$", "_$a^$ <b>"} <= set(page.texts)
    assert sum(" → " in text and text.split(" → ")[0] in ODD for text in page.texts) == 12  # misread
    for words in page.command, ["run", str(folder / "resolved.yaml")]:
        again = json.loads(mark1(*words, "--json"))
        assert (again["fingerprint"], again["claims"]) == (results["fingerprint"], results["claims"])


def test_replay_exits_0_whatever_the_verdicts_and_indexes_its_reports_by_date(mark1):
    words = "replay", "2001-mnist", "1958-press", "--seeds", "2", "--set", "potentiometers.stuck=1"
    mnist, press = json.loads(mark1(*words, "--out", "out", "--json"))
    assert (mnist["name"], press["name"]) == ("2001-mnist", "1958-press")
    assert {(claim["verdict"], claim["measured"]) for claim in mnist["claims"]} == {("skipped", None)}
    assert mnist["claims"][0]["published"] == 1864 and "Download" in mnist["claims"][0]["reason"]
    wanted = {"published": None, "measured": 0, "spread": 0, "verdict": "differs", "status": "second-hand"}
    assert press["claims"][0].items() >= wanted.items() and "New York Times" in press["claims"][0]["source"]
    links = Page(Path("out/index.html")).addresses
    assert links == ["1958-press/report.html", "2001-mnist/report.html"]
    page = Page(Path("out", links[0]))
    assert "differs" in page.texts and any("not the Mark I" in text for text in page.texts)
    assert json.loads(mark1(*page.command, "--json")) == [press]


def test_published_points_are_drawn_over_the_measured_curves(mark1):
    mark1("replay", "1959-figures", "--seeds", "2", "--out", "out")
    assert Page(Path("out/report.html")).texts.count("published") == 1  # in the key of the one plot that has any


def test_values_that_cannot_be_drawn_still_give_a_report_and_plain_json(mark1):
    plots = "[{title: A, measure: novikoff_bound, log_y: true}, {title: B, log_x: true, log_y: true, lines: [s, main]}]"
    Path("xor.yaml").write_text(f"""
        machine: {{base: textbook, photocells: {{rows: 1, columns: 2}}, potentiometers: {{stuck: 1}}}}
        stimuli: {{table: {{truth_table: xor}}}}
        steps: [test: table]
        story:
          variants: {{s: {{over: {{motors.jitter: [0, 0.1]}}}}}}
          claims: [{{says: No bound., measure: novikoff_bound, above: 1e9}}]
          plots: {plots}""")
    (claim,) = json.loads(mark1("run", "xor.yaml", "--out", "out", "--json"), parse_constant=pytest.fail)["claims"]
    assert (claim["measured"], claim["verdict"]) == (None, "qualitative")
    assert Page(Path("out/report.html")).tags.count("svg") == 5  # two plots, the set, and the test's two


def test_the_frames_of_a_sequence_lie_side_by_side(mark1):
    Path("s.yaml").write_text("{machine: elman, stimuli: {cues: {letters: EX, delay: 2}}, steps: [test: cues]}")
    mark1("run", "s.yaml", "--out", "out")
    pictures = [each.split(",")[1] for each in Page(Path("out/report.html")).addresses if each.startswith("data:")]
    console, first = (Image.open(io.BytesIO(base64.b64decode(each))) for each in pictures[:2])
    assert console.width > 1000 and first.size == (3 * 20 + 2, 20)


def test_watch_plays_the_replays_and_then_judges_them(mark1, monkeypatch):
    played = []
    monkeypatch.setattr("mark1.console.watch", lambda plans: played.extend(plan.name for plan in plans))
    assert "qualitative" in mark1("replay", "1958-press", "1958-no-teacher", "--watch", "--seeds", "1")
    assert played == ["1958-press", "1958-no-teacher"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "name a replay, or give --all"),
        (["1958-pres"], "did you mean '1958-press'"),
        (["letters"], "has no `story`"),
        (["1958-press", "--data", "nowhere"], "--data needs a folder"),
        (["1958-press", "--seeds", "0"], "from 1 to"),
        (["1958-press", "--out", "lesson.yaml"], "a folder is needed"),
        (["lesson.yaml", "./lesson.yaml", "--out", "out"], "would share a folder"),
    ],
)
def test_bad_input_is_refused_before_any_work(mark1, words, cause):
    assert cause in mark1("replay", *words, status=2)


def test_list_does_not_load_the_machine():
    script = "import sys, mark1.cli.list as c; c.command(True); sys.exit('numpy' in sys.modules)"
    listed = json.loads(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout)
    assert {"name": "1958-press", "kind": "replay"}.items() <= next(e for e in listed if e["date"]).items()
