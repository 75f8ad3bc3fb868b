"""Each worksheet runs to its end: with its answers, with none, and with wrong ones."""

import copy
import json
import re
from importlib import import_module
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from mark1 import sweep
from mark1.worksheets.copies import answer_notebooks, without_answers

NOTEBOOKS = answer_notebooks()

# For each question, likely mistakes: a piece of its right answer, and what a student might write there.
MISTAKES = {
    "1-perceptron-rule": {
        1: [("[1, 0, 1, 1]", "[0, 0, 1, 1]"), ("[1, 0, 1, 1]", "[0.5, -0.5, 2.5, 1.5]"), ("[1, 0, 1, 1]", "'1011'")],
        2: [("-1.5", "-0.5"), ("-1.5", "-2"), ("[1, 1]", "1")],
        3: [("[2, 1]", "[1, 1]"), ("-0.5", "0.5")],
        4: [("> 0", ">= 0"), ("bias + error", "bias"), ("error * card", "error"), ("return ", "")],
        5: [("in tables", "in tables[:8]"), ("is None", "is not None"), ("[table for", "[0 for")],
        6: [("x1 * x2", "x1 ^ x2"), ("x1 * x2", "x1 + x2"), ("-2]", "-1]")],
        7: [("2 * 0.5", "0.5")],
    },
    "2-own-drawings": {
        1: [
            ("images[others], labels[others]", "images, labels"),
            ("np.mean", "np.sum"),
            ("images[[i]]", "images[i]"),
            ("labels[[i]]", "labels[i]"),
            ("machine = taught", "unused = taught"),
        ],
        2: [
            ("np.zeros_like(images)", "np.roll(images, cells, 2)"),
            ("[:, :, cells:] =", "[:, :, : 20 - cells] ="),
            ("np.zeros_like(images)", "np.zeros(images.shape)"),
            (": 20 - cells]", ":-cells]"),
        ],
        3: [("np.sum(first)", "len(first)"), ("np.sum(first)", "np.sum(second)")],
        4: [('"rotation": 30', '"rotation": 0'), ("1000", "50"), ("1000", "5000"), ('"shift": 3', '"shift": -3')],
        5: [
            ("(down, across)", "(across, down)"),
            ("9.5", "10.5"),
            ("np.roll(image,", "np.roll(image.T,"),
            ("np.roll(image,", "np.roll(image * 1.0,"),
        ],
    },
    "3-broken-hardware": {
        1: [("machine.copy()", "machine"), ("twin.score", "machine.score")],
        2: [("0.5", "0.25"), ("0.5", "0.75"), ("0.5", "50")],
        3: [('"stuck_cells", "dead_cells"', '"dead_cells", "stuck_cells"'), (', "dials"', "")],
        4: [(", ddof=1", ""), ("np.sqrt(len(scores))", "len(scores)")],
        5: [("80", "40")],
        6: [("photocells.read_noise", "motors.backlash_v"), ("photocells.read_noise", "noise")],
        7: [("90", "48"), ("90", "256"), ("90", "90.5")],
    },
}


def checks_of(name):
    return import_module(f"mark1.worksheets.{name[2:].replace('-', '_')}").check


def executed(notebook, folder):
    """Each cell's outputs, from a real kernel with no browser. An error in any cell raises."""
    notebook = nbformat.reads(json.dumps(notebook), as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": str(folder)}}).execute()
    return [cell.get("outputs", []) for cell in notebook.cells]


def printed(outputs):
    return "".join(output.get("text", "") for output in outputs)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_answers_pass_every_check_and_each_check_fails_on_wrong_ones(name, tmp_path):
    notebook = copy.deepcopy(NOTEBOOKS[name])
    cells = notebook["cells"]
    count = len(cells)
    numbers = list(checks_of(name).tests)
    assert list(MISTAKES[name]) == numbers
    asked = []
    for number, mistakes in reversed(MISTAKES[name].items()):  # a wrong answer could upset a later question
        (cell,) = (cell for cell in cells[:count] if f"check({number}," in "".join(cell["source"]))
        for right, wrong in mistakes:
            assert right in "".join(cell["source"])
            cells.append(cell | {"id": f"wrong-{len(cells)}", "source": "".join(cell["source"]).replace(right, wrong)})
            asked.append(number)
    outputs = executed(notebook, tmp_path)
    said = "".join(map(printed, outputs[:count]))
    assert re.findall(r"✓ Question (\d)", said) == list(map(str, numbers)), said
    assert said.endswith(f"{len(numbers)} of {len(numbers)} checked questions are right.\n")
    assert "run this cell again" not in said
    assert not any(output.get("name") == "stderr" for each in outputs for output in each)
    for number, each in zip(asked, outputs[count:], strict=True):
        assert printed(each).startswith(f"✗ Question {number} is not right yet.")


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_students_copy_holds_no_answer_and_runs_as_it_is(name, tmp_path):
    student = without_answers(NOTEBOOKS[name])
    assert not re.search(r"ANSWER|# answer|\*\*Answer", json.dumps(student))
    said = "".join(map(printed, executed(student, tmp_path)))
    assert re.findall(r"○ Question (\d) has no answer", said) == list(map(str, checks_of(name).tests))


def test_the_chance_of_learning_xor_is_what_worksheet_1_says():
    """The check of its last question counts wirings on paper. This asks the machine."""
    cells = ["".join(cell["source"]) for cell in NOTEBOOKS["1-perceptron-rule"]["cells"]]
    names = {"check": type("Unsolved", (), {"is_solved": lambda number: False})}
    exec(next(cell for cell in cells if cell.startswith("with_a_units")), names)
    rows = sweep(names["with_a_units"], {"association.units": [1, 2, 4]}, 400, jobs=1)
    shares = np.reshape([row["passed"] for row in rows], (3, -1)).mean(axis=1)
    assert shares == pytest.approx([0, 1 / 2, 7 / 8], abs=0.075)  # three standard errors, at their largest


def test_the_command_copies_them_and_replaces_nothing(mark1):
    assert mark1("worksheets").status == 0
    files = sorted(Path("worksheets").iterdir())
    assert [json.loads(file.read_bytes()) for file in files] == list(map(without_answers, NOTEBOOKS.values()))
    files[0].write_text("my work")
    files[1].unlink()
    said = mark1("worksheets")
    assert (said.out.count("Left"), files[0].read_text(), files[1].exists()) == (2, "my work", True)
    mark1("worksheets", "key", "--answers")
    assert [json.loads(file.read_bytes()) for file in sorted(Path("key").iterdir())] == list(NOTEBOOKS.values())
    refused = mark1("worksheets", files[0])
    assert (refused.status, "a folder is needed" in refused.err) == (2, True)
