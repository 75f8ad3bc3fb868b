"""The live console in JupyterLab, driven through headless Chromium."""

import base64
import io
import json

import numpy as np
import pytest
from console.rig import circle, cross, pygame
from live_lab import CHROMIUM, LAPTOP, PATIENCE_MS, TABLET, started_lab
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

CELLS = [
    "import json, mark1\nmachine = mark1.Machine()\nshown = mark1.show(machine)",
    "images, labels = shown.cards\n"
    "print(json.dumps([machine.classes, machine.values.tolist(), machine.predict(images).tolist()]))",
    "machine.damage('dials', 1)",
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with started_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


def painted(notebook):
    address = notebook.canvas().evaluate("canvas => canvas.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGB"))


def wait_until(notebook, is_done):
    for _ in range(100):
        if is_done():
            return
        notebook.page.wait_for_timeout(300)
    raise AssertionError("it never happened")


def still_of(book):
    [picture] = [
        output.data["image/jpeg"] for output in book.cells[0].outputs if "image/jpeg" in output.get("data", {})
    ]
    return picture


def assert_has_learned(notebook, names):
    classes, values, answers = json.loads(notebook.run(1))
    assert classes == sorted(names)
    assert min(values) < 0 < max(values)
    assert answers == names


def test_a_student_teaches_two_classes_with_mouse_and_keys(lab):
    with lab.notebook(CELLS, LAPTOP) as notebook:
        page = notebook.page
        notebook.run(0)
        assert not any(json.loads(notebook.run(1))[1])
        blank = still_of(notebook.save())

        notebook.canvas().focus()
        page.keyboard.type("add")  # to JupyterLab, these would add a cell and delete one
        page.keyboard.press("Backspace")
        notebook.draw(circle())
        notebook.name_class("Circle")
        notebook.draw(cross())
        notebook.press("New class")
        notebook.wait_for_naming(True)
        page.keyboard.type("Pluz")
        page.keyboard.press("Backspace")
        page.keyboard.insert_text("s é")
        page.keyboard.press("Enter")
        notebook.wait_for_naming(False)
        assert_has_learned(notebook, ["Circle", "Plus é"])

        taught = painted(notebook)
        notebook.run(2)
        wait_until(notebook, lambda: np.abs(painted(notebook) - taught.astype(int)).mean() > 1)

        still = notebook.cell(0).locator("img")
        expect(still).to_have_count(1)
        expect(still).to_be_hidden()
        book = notebook.save()
        assert [cell.source for cell in book.cells] == CELLS
        assert still_of(book) != blank
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        page.reload()
        expect(still).to_be_visible(timeout=PATIENCE_MS)


def test_a_student_teaches_two_classes_by_touch_on_a_tablet(lab):
    with lab.notebook(CELLS, TABLET) as notebook:
        notebook.run(0)
        twin = notebook.twin()
        assert twin.surface.height > twin.surface.width
        drawn = pygame.surfarray.array3d(twin.surface).swapaxes(0, 1)
        wait_until(notebook, lambda: np.mean(painted(notebook) != drawn) < 1e-4)
        for figure, name in (circle(), "Circle"), (cross(), "Cross"):
            notebook.draw(figure)
            notebook.name_class(name)
        assert_has_learned(notebook, ["Circle", "Cross"])
