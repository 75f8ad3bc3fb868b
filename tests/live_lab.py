"""JupyterLab on loopback, and a notebook in headless Chromium. The benchmark uses them too."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from console.rig import Rig
from playwright.sync_api import expect, sync_playwright

import mark1
from mark1.console.control.notebook_cell import NotebookCell
from mark1.console.events import EventHandler
from mark1.notebook import hosted

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
LAPTOP = {"viewport": {"width": 1366, "height": 900}}
TABLET = {"viewport": {"width": 820, "height": 1180}, "device_scale_factor": 2, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 120_000  # the first use of a machine may compile its kernels

_OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Lab:
    def __init__(self, folder, server, browser, url, token):
        self.folder = folder
        self.server = server
        self.browser = browser
        self.url = url
        self.token = token

    @contextmanager
    def notebook(self, cells, device=LAPTOP, script=""):
        """A new notebook with these cells, none of them run. The script runs in its page before any other."""
        path = self.folder / f"{secrets.token_hex(4)}.ipynb"
        book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        book.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(book, path)
        context = self.browser.new_context(**device)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(script)
        try:
            yield Notebook(context.new_page(), f"{self.url}doc/tree/{path.name}?token={self.token}", path, device)
        finally:
            context.close()


@contextmanager
def started_lab(folder):
    """A server that keeps all its files in `folder`, and asks nothing of the internet."""
    settings = folder / "settings/@jupyterlab"
    for name, values in {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }.items():
        (settings / name).parent.mkdir(parents=True, exist_ok=True)
        (settings / f"{name}.jupyterlab-settings").write_text(json.dumps(values))
    places = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    token = secrets.token_hex(16)
    environment = os.environ | {name: str(folder / place) for name, place in places.items()}
    environment |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(Path(mark1.__file__).parents[1])}
    for name in "DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER":
        environment.pop(name, None)
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
    ]
    command += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
    command += ["--ServerApp.jpserver_extensions=jupyter_lsp=False"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
            yield Lab(folder, server, browser, _address(server, folder), token)
    finally:
        server.terminate()  # it stops its kernels first
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()


def _address(server, folder):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.poll() is None and time.monotonic() < deadline:
        for file in folder.glob("runtime/jpserver-*.json"):
            if (text := file.read_text()).endswith("}"):
                return f"http://127.0.0.1:{json.loads(text)['port']}/"
        time.sleep(0.1)
    raise AssertionError((folder / "server.log").read_text())


class Notebook:
    """A person at a notebook, with a mouse or, on a device that has touch, a finger."""

    def __init__(self, page, url, path, device):
        self.page = page
        self.path = path
        self.has_touch = device.get("has_touch", False)
        self.devtools = page.context.new_cdp_session(page)
        self._twins = {}
        page.goto(url)
        self.wait_for_kernel()
        page.evaluate("jupyterapp.shell.collapseLeft()")

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )

    def cell(self, number):
        return self.page.locator(".jp-Notebook .jp-CodeCell").nth(number)

    def start(self, number):
        self.page.evaluate(
            """number => {
                jupyterapp.shell.currentWidget.content.activeCellIndex = number;
                window.running = jupyterapp.commands.execute("notebook:run-cell");
            }""",
            number,
        )

    def run(self, number):
        """Run a cell to its end, and give what it printed."""
        self.start(number)
        self.page.evaluate("window.running.then(() => null)")
        outputs = self.page.evaluate(
            "number => jupyterapp.shell.currentWidget.content.widgets[number].model.toJSON().outputs", number
        )
        assert not [each for each in outputs if each["output_type"] == "error"], outputs
        return "".join(each.get("text", "") for each in outputs if each.get("name") == "stdout").strip()

    def save(self):
        self.page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => null)")
        return nbformat.read(self.path, 4)

    def canvas(self, number=0):
        """The console of one cell, scrolled into view."""
        canvas = self.cell(number).locator(".mark1-console canvas")
        expect(canvas).to_be_visible(timeout=PATIENCE_MS)
        canvas.evaluate("canvas => canvas.scrollIntoView({block: 'center'})")
        return canvas

    def on_page(self, pixels, number=0):
        box = self.canvas(number).bounding_box()
        width, height = self.twin(number).surface.size
        return [(box["x"] + x / width * box["width"], box["y"] + y / height * box["height"]) for x, y in pixels]

    def twin(self, number=0):
        """A new machine's console in this process. It is given the same strokes, so it knows where the buttons are."""
        if number not in self._twins:
            size = tuple(self.canvas(number).evaluate("canvas => [canvas.width, canvas.height]"))
            twin = self._twins[number] = Rig(size=size)
            twin.host, _ = hosted(NotebookCell, mark1.Machine())
            twin.handler = EventHandler(twin.host, size)
            twin.frame()
        return self._twins[number]

    def point(self, what, x, y):
        """`what` is down, move or up. Chromium makes of it the events of a real mouse or finger."""
        if self.has_touch:
            kind = {"down": "touchStart", "move": "touchMove", "up": "touchEnd"}[what]
            fingers = [] if what == "up" else [{"x": x, "y": y}]
            self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
            return
        if what != "up":
            self.page.mouse.move(x, y)
        if what != "move":
            getattr(self.page.mouse, what)()

    def drag(self, pixels, number=0):
        self.twin(number).drag(*pixels)
        first, *rest = points = self.on_page(pixels, number)
        self.point("down", *first)
        for point in rest:
            self.point("move", *point)
        self.point("up", *points[-1])

    def draw(self, figure, number=0):
        for stroke in figure:
            self.drag(self.twin(number).on_card(stroke), number)

    def press(self, label, number=0):
        self.drag([self.twin(number).place(label)], number)

    def wait_for_naming(self, is_open, number=0):
        expect(self.cell(number).locator(".mark1-console input")).to_be_visible(visible=is_open, timeout=PATIENCE_MS)

    def name_class(self, name, number=0):
        """Teach the card as a new class, with one of the names that the menu offers."""
        self.press("New class", number)
        self.wait_for_naming(True, number)
        self.press(name, number)
        self.wait_for_naming(False, number)
