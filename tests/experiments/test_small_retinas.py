"""Patterns in which each cell is one input, on retinas that have room for them and retinas that have not."""

import pytest

import mark1
from mark1.diagnosis.remarks import remarks_on
from mark1.settings.yaml_text import parse_yaml


def run(pattern, rows, columns, first_steps=""):
    text = f"""\
machine: {{base: textbook, photocells: {{rows: {rows}, columns: {columns}}}}}
stimuli: {{g: {{{pattern}}}}}
steps: [{first_steps}train: {{stimuli: g, passes: 50}}, test: g]
"""
    return mark1.run(parse_yaml(text, "s.yaml"))


@pytest.mark.parametrize(
    ("pattern", "remedy"),
    [
        ("truth_table: 00110011", "photocells.columns to 3"),
        ("numbers: {a: [[0, 1, 0]], b: [[1, 0, 1]]}", "photocells.columns to 3"),
        ("parity: 2x2", "photocells.rows to 2"),
        ("symmetry: 2x4", "photocells.rows to 2 and photocells.columns to 4"),
    ],
)
def test_a_retina_that_would_blur_the_inputs_is_refused(pattern, remedy):
    with pytest.raises(mark1.InputError, match=rf"^s\.yaml:2: stimuli\.g\..*1 x 2 cells.*; set {remedy}$"):
        run(pattern, 1, 2)


@pytest.mark.parametrize("shape", [(1, 3), (3, 1), (20, 20)])
def test_a_retina_with_room_learns_the_table(shape):
    assert run("truth_table: 00110011", *shape).tests[-1].accuracy == 1


def test_only_the_machine_that_sees_the_patterns_needs_room():
    larger = "machine: {base: textbook, photocells: {rows: 1, columns: 3}}, "
    assert run("truth_table: 00110011", 1, 2, larger).tests[-1].accuracy == 1


def test_a_score_above_chance_is_not_called_chance_or_worse():
    scenario = {
        "machine": {"base": "textbook", "photocells": {"rows": 1, "columns": 2}},
        "stimuli": {"g": {"truth_table": "or"}, "exam": {"truth_table": "0011"}},
        "steps": [{"train": {"stimuli": "g", "passes": 50}}, {"test": "exam"}],
    }
    [remark] = remarks_on(mark1.run(scenario))
    assert remark.text.startswith("75.0% on exam could be luck, with 4 pictures: always naming")
