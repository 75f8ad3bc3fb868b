"""A student's drawings outlast the cell and the kernel."""

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from mark1.console.model.card import Taught, attach, attached
from mark1.core.loading import load_learner
from mark1.errors import InputError
from mark1.worksheets.copies import answer_notebooks
from mark1.worksheets.sketchbook import Sketchbook, usable_drawings

LIGHTS = np.random.default_rng(0).integers(0, 256, (11, 20, 20), np.uint8)

# This teaches as a student does between cells. The page's next request carries the cards into the machine.
TEACH = """
from mark1.console.control import teaching

for letter, name in {lesson}:
    teaching.letter(console._shared.console, letter)
    teaching.add_class(console._shared.console, name)
console._widget._kernel.is_cell_running = False
console._widget._handle_custom_msg({{"view": "a", "events": []}}, [])
"""


def hold(sketchbook, count):
    attach(sketchbook.machine, tuple(Taught(light, "moon") for light in LIGHTS[:count]))
    return sketchbook.keep()


def counts_in(folder):
    return {file.name: len(attached(load_learner(file))) for file in folder.iterdir()}


def test_drawings_outlast_a_restart_and_a_second_run_of_the_cell(tmp_path):
    cells = answer_notebooks()["2-own-drawings"]["cells"]
    imports, show, fetch = ("".join(cells[place]["source"]) for place in (1, 3, 5))

    def last_said(*sources):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
        NotebookClient(notebook, timeout=600, resources={"metadata": {"path": str(tmp_path)}}).execute()
        return "".join(output.get("text", "") for output in notebook.cells[-1].outputs)

    last_said(imports, show, TEACH.format(lesson=[("O", "ring"), ("X", "cross"), ("Q", "ring")]))
    said = last_said(imports, show, TEACH.format(lesson=[("K", "cross"), ("T", "oops")]), show, fetch)
    assert "2 of 'ring', 2 of 'cross'." in said
    assert "'oops' has only one drawing" in said
    assert counts_in(tmp_path) == {"my-drawings.npz": 5}


def test_drawings_that_are_taken_out_stay_in_one_copy(tmp_path):
    sketchbook = Sketchbook(tmp_path / "a.npz")
    for count in 2, 3, 2, 1, 0:
        hold(sketchbook, count)
    assert counts_in(tmp_path) == {"a.npz": 0, "a-earlier-1.npz": 3}


def test_a_second_open_notebook_loses_nothing(tmp_path):
    stale = Sketchbook(tmp_path / "a.npz")
    hold(Sketchbook(tmp_path / "a.npz"), 5)
    stale.keep()
    assert counts_in(tmp_path) == {"a.npz": 5}
    hold(stale, 1)
    assert counts_in(tmp_path) == {"a.npz": 1, "a-earlier-1.npz": 5}


def test_another_name_starts_afresh(tmp_path):
    hold(Sketchbook(tmp_path / "a.npz"), 2)
    assert attached(Sketchbook(tmp_path / "b.npz").machine) == ()
    assert counts_in(tmp_path) == {"a.npz": 2}


def test_a_damaged_file_is_left_alone(tmp_path):
    (tmp_path / "a.npz").write_text("half a file")
    with pytest.raises(InputError, match="choose another name"):
        Sketchbook(tmp_path / "a.npz")
    assert (tmp_path / "a.npz").read_text() == "half a file"


def test_drawings_that_cannot_be_saved_stay_in_memory(tmp_path, capsys):
    sketchbook = Sketchbook(tmp_path / "a.npz")
    sketchbook.path.mkdir()
    assert not hold(sketchbook, 2)
    again = Sketchbook(sketchbook.path)
    again.report()
    assert "could not be saved" in capsys.readouterr().out
    assert len(attached(again.machine)) == 2


def test_a_stray_class_is_named_and_left_out(capsys):
    drawings, labels = usable_drawings(LIGHTS, ["mon", *["moon", "house"] * 5])
    assert np.array_equal(drawings, LIGHTS[1:])
    assert labels == ["moon", "house"] * 5
    said = capsys.readouterr().out
    assert "'mon'" in said
    assert "Cards > Prune" in said


def test_stand_ins_are_never_used_silently(capsys):
    _, labels = usable_drawings(LIGHTS[:3], ["moon", "moon", "house"])
    assert set(labels) == {"circle", "triangle"}
    assert "You have 2 of 'moon', 1 of 'house'." in capsys.readouterr().out
