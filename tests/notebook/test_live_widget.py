"""The widget in a real IPython shell, with the page's messages given by hand."""

import base64
import io
import re
import sys
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from PIL import Image
from traitlets.config import Config

from mark1.console.browser import kernel
from mark1.console.browser.widget import ConsoleWidget

TEACH = [{"kind": "key", "key": "x"}], [{"kind": "key", "key": "1", "alt": True}]


class Book:
    def __init__(self, shell):
        self.shell = shell
        self.names = shell.user_ns
        self.sent = []
        self.outputs = []

    def run(self, code, cell_id=None):
        self.shell.run_cell(code, cell_id=cell_id).raise_error()

    @property
    def consoles(self):
        return kernel.this_kernel().consoles

    def ask(self, widget, events=()):
        self.receive(widget, {"view": "a", "events": list(events)})

    def receive(self, widget, content):
        widget._handle_custom_msg(content, [])

    def kinds_sent(self, widget):
        return [content["kind"] for sender, content in self.sent if sender is widget]


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.kernel = object()
    shell.parent_header = {"msg_type": "execute_request"}
    book = Book(shell)
    monkeypatch.setattr(shell.display_pub, "publish", lambda data, **more: book.outputs.append(data))
    monkeypatch.setattr(ConsoleWidget, "send", lambda widget, content, *_: book.sent.append((widget, content)))
    book.run("import mark1; machine = mark1.Machine(classes=['E', 'X'])")
    book.run("shown = mark1.show(machine); shown")
    yield book
    for console in book.consoles:
        console.close()
    kernel.this_kernel.cache_clear()
    InteractiveShell.clear_instance()


def test_it_is_displayed_once_with_a_still_picture_that_follows_python(book):
    widget, still = book.outputs
    assert "application/vnd.jupyter.widget-view+json" in widget
    assert Image.open(io.BytesIO(base64.b64decode(still["image/jpeg"]))).width > 1000
    book.run("machine.predict([[[1]]])")
    assert (len(book.outputs), book.sent) == (2, [])
    book.run("machine.turn(0, 5)")
    assert book.outputs[2]["image/jpeg"] != still["image/jpeg"]
    assert book.kinds_sent(book.consoles[0]) == ["wake"]
    book.run("shown")
    assert book.outputs[3] == widget


def test_a_request_that_comes_while_a_cell_runs_waits_for_its_end(book):
    [widget] = book.consoles
    book.names["teach"] = lambda: [book.ask(widget, events) for events in TEACH]
    book.run("teach(); during = machine.presentations; machine.turn(0, 5)")
    machine = book.names["machine"]
    assert (book.names["during"], machine.presentations) == (0, 1)
    assert machine.values[0] > 4


def test_two_consoles_on_one_machine_follow_each_other(book):
    book.run("other = mark1.show(machine); apart = mark1.show(mark1.Machine())")
    first, second, apart = book.consoles
    for events in TEACH:
        book.ask(first, events)
    assert (book.kinds_sent(second), book.kinds_sent(apart)) == (["wake"], [])
    book.ask(second)
    assert book.names["other"].cards[1] == ["E"]


def test_consoles_do_not_pile_up(book):
    [oldest] = book.consoles
    for _ in range(3):
        book.run("mark1.show(machine)", cell_id="same")
    assert len(book.consoles) == 2
    book.run(f"for _ in range({kernel.MAX_OPEN - 1}): mark1.show(machine)")
    assert len(book.consoles) == kernel.MAX_OPEN
    book.ask(oldest)
    assert book.sent == []
    assert book.names["shown"].machine is book.names["machine"]


def test_a_malformed_request_is_ignored_and_a_failure_is_reported(book, monkeypatch):
    [widget] = book.consoles
    book.receive(widget, {"view": "a", "events": 7})
    with monkeypatch.context() as patch:
        patch.setattr("mark1.console.control.buttons_and_keys.press_key", lambda *_: 1 / 0)
        book.ask(widget, TEACH[0])
    book.ask(widget)
    assert book.kinds_sent(widget) == ["error", "frame"]
    assert "ZeroDivisionError" in book.sent[0][1]["text"]


def test_the_manuals_cells_run(book):
    page = (Path(__file__).parents[2] / "docs/notebooks.md").read_text(encoding="utf-8")
    cells = [cell for cell in re.findall(r"^```ipython\n(.*?)^```", page, re.S | re.M) if "%pip" not in cell]
    assert len(cells) >= 2
    for cell in cells:
        book.run(cell)
