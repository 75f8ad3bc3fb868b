"""What `mark1 diagnose` and `mark1 run` say about tables of measurements."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_wine

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.uniform(-1, 1, (2, 400)).round(3)
COIN = RANDOM.random(400) < 0.5
INCOME = RANDOM.lognormal(8, 0.8, 400).round()
SPENDING = (INCOME + RANDOM.normal(0, 400, 400)).round()


def write_scenario(mark1, is_yes, **columns):
    rows = zip(*columns.values(), np.where(is_yes, "oak", "elm"), strict=True)
    lines = [",".join(map(str, row)) for row in [(*columns, "label"), *rows]]
    Path("t.csv").write_text("\n".join(lines))
    assert mark1("new", "t.yaml", "--from", "t.csv").status == 0


def findings_of(mark1, *words):
    """The findings, after checking that each one's advice gives the score that it promises."""
    findings = mark1("diagnose", "t.yaml", *words, "--json").json["findings"]
    for finding in findings:
        words += tuple(f"--set={each}" for each in finding["sets"])
        assert mark1("run", "t.yaml", *words, "--json").json["steps"][1]["accuracy"] == finding["after"]["exam"]
        assert "picture" not in finding["evidence"] and "camera" not in finding["evidence"]
    return findings


@pytest.mark.parametrize("is_yes", [X**2 + Y**2 < 0.6, X * Y > 0], ids=["ring", "xor"])
@pytest.mark.parametrize("words", [(), ("--set=trainer.margin_v=0.3",), ("--set=device=linear-6bit",)])
def test_a_curved_boundary_gets_a_machine_with_a_units(mark1, is_yes, words):
    write_scenario(mark1, is_yes, u=X, v=Y)
    findings = findings_of(mark1, *words)
    assert findings[0]["cause"] == "classes that no straight boundary separates"
    assert findings[-1]["after"]["exam"] >= 0.85


def test_a_machine_that_only_memorises_is_not_offered(mark1):
    write_scenario(mark1, COIN, u=X, v=Y)
    assert not any(finding["sets"] for finding in findings_of(mark1))
    assert "No setting that was tried helps clearly." in mark1("diagnose", "t.yaml").out


def test_ranking_is_blamed_for_bending_a_straight_boundary(mark1):
    write_scenario(mark1, SPENDING > INCOME, income=INCOME, spending=SPENDING)
    assert findings_of(mark1)[0]["cause"] == "a straight boundary that is bent by ranking the columns"


def test_text_that_tells_the_classes_apart_comes_first(mark1):
    write_scenario(mark1, COIN, colour=np.where(COIN, "red", "blue"), w=X)
    first = findings_of(mark1)[0]
    assert "'colour' is not used, yet it alone predicts the class of 100.0%" in first["evidence"]
    assert (first["sets"], first["tried"]) == ([], 0)


def test_a_column_taken_for_row_numbers_is_listed(mark1):
    day = np.arange(1, 401)
    write_scenario(mark1, day > 200, day=day, w=X)
    [finding] = findings_of(mark1)
    assert "stimuli.lesson.columns=day,w" in finding["sets"]
    assert finding["after"]["exam"] >= 0.97


def test_row_numbers_that_do_not_matter_are_not_blamed(mark1):
    write_scenario(mark1, X * Y > 0, day=np.arange(1, 401), u=X, v=Y)
    assert findings_of(mark1)[0]["cause"] == "classes that no straight boundary separates"


def test_a_rare_class_needs_more_rows(mark1):
    write_scenario(mark1, np.arange(400) < 12, u=X, v=Y)
    assert "Add more rows of it." in findings_of(mark1)[-1]["evidence"]


def test_a_remark_on_luck_counts_rows(mark1):
    write_scenario(mark1, COIN, u=X, v=Y)
    said = "".join(mark1("run", "t.yaml", "--seed", str(seed), "--config", "mark1").out for seed in range(1, 9))
    assert "could be luck, with 100 rows" in said


def test_a_misspelt_class_is_named_and_not_memorised(mark1):
    wine = load_wine()
    labels = [("barolo", "grignolino", "barbera")[number] for number in wine.target]
    labels[7] = "barol"
    rows = [[*wine.feature_names, "label"], *([*row, label] for row, label in zip(wine.data, labels, strict=True))]
    Path("t.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    assert mark1("new", "t.yaml", "--from", "t.csv").status == 0
    [finding] = findings_of(mark1)
    assert (finding["cause"], finding["sets"]) == ("a class with too few examples", [])
    assert "0 of 1 row of 'barol'" in finding["evidence"] and "If it is 'barolo' misspelt" in finding["evidence"]


def test_ranking_one_column_is_never_said_to_bend_a_boundary(mark1):
    scores = np.random.default_rng(0).uniform(50, 100, 600).round(2)
    rows = [f"{score},{'FDCBA'[int(min(score, 99)) // 10 - 5]}" for score in scores]
    Path("t.csv").write_text("\n".join(["score,label", *rows]))
    mark1("new", "t.yaml", "--from", "t.csv")
    causes = [finding["cause"] for finding in findings_of(mark1)]
    assert causes and not any("bent" in cause for cause in causes)
