"""The live console in JupyterLab and headless Chromium, all on this computer. It needs the extra `test`."""

import math
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from harness import Row, main

sys.path.pop(0)  # this folder, whose console.py would hide the tests' package of that name
sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

import psutil
from console.rig import circle, cross
from live_lab import CHROMIUM, LAPTOP, TABLET, started_lab

CLASS_SIZE = 30
SPIRALS = 5
MOVES_A_SECOND = 60
STEP = 0.035  # of the card's side; further than the ink spreads, so no move is inked by the one before
WATCHED_S = 10

# Counts the bytes on the kernel's socket, and the screen's refreshes that show something new.
# For each move of a pressed pointer, it notes the time until the pixel under it is painted with ink.
METER = """
window.meter = {bytes: 0, frames: 0, lags: [], awaited: [], delay: 0};
const sizeOf = data => data.byteLength ?? data.length;
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", event => meter.bytes += sizeOf(event.data));
  }
  send(data) {
    meter.bytes += sizeOf(data);
    meter.delay ? setTimeout(() => super.send(data), meter.delay) : super.send(data);
  }
};
const isInk = ({canvas, x, y}) => Math.min(...canvas.getContext("2d").getImageData(x, y, 1, 1).data) > 150;
addEventListener("pointermove", event => {
  const canvas = event.target;
  if (event.buttons && canvas.matches(".mark1-console canvas")) {
    const x = event.offsetX * canvas.width / canvas.clientWidth;
    const y = event.offsetY * canvas.height / canvas.clientHeight;
    meter.awaited.push({canvas, x, y, time: event.timeStamp});
  }
}, true);
let isPainted = false;
function afterPaint() {
  isPainted = false;
  meter.frames++;
  while (meter.awaited.length && isInk(meter.awaited[0])) {
    meter.lags.push(performance.now() - meter.awaited.shift().time);
  }
}
const drawImage = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...given) {
  if (!isPainted) {
    isPainted = true;
    requestAnimationFrame(afterPaint);
  }
  drawImage.apply(this, given);
};
"""


class Use(NamedTuple):
    seconds: float
    processor_s: float  # of the kernel and the server
    bytes: int  # both ways
    frames: int

    def minus(self, other):
        return Use(*(a - b for a, b in zip(self, other, strict=True)))

    def describe(self):
        cores = self.processor_s / self.seconds
        megabits = self.bytes * 8 / 1e6 / self.seconds
        one = f"{self.frames / self.seconds:.1f} frames/s, {megabits:.2f} Mbit/s, {cores:.2f} cores"
        return f"{one}; for {CLASS_SIZE}, {CLASS_SIZE * megabits:.0f} Mbit/s and {CLASS_SIZE * cores:.1f} cores"


class Meter:
    def __init__(self, lab, notebook):
        self.page = notebook.page
        self.kernel = psutil.Process(int(notebook.run(1)))
        self.processes = self.kernel, psutil.Process(lab.server.pid)

    def so_far(self):
        counts = self.page.evaluate("[meter.bytes, meter.frames]")
        return Use(time.perf_counter(), sum(sum(each.cpu_times()[:2]) for each in self.processes), *counts)

    def watch(self):
        before = self.so_far()
        self.page.wait_for_timeout(1000 * WATCHED_S)
        return self.so_far().minus(before)

    def memory(self):
        memory = self.kernel.memory_full_info()
        return f"{memory.rss / 1e6:.0f} MB resident; for {CLASS_SIZE}, at most {CLASS_SIZE * memory.rss / 1e9:.1f} GB"


def spiral(start):
    """Outward, so that the camera keeps zooming out and every panel keeps changing."""
    points = []
    radius = 0.1
    angle = start
    while radius < 0.42:
        points.append((0.5 + radius * math.cos(angle), 0.5 + radius * math.sin(angle)))
        turn = STEP / radius
        angle += turn
        radius += 0.1 * turn / (2 * math.pi)
    return points


def drawing(notebook, meter, name, delay_ms=0):
    """Only the time with the pointer down is counted."""
    page = notebook.page
    page.evaluate("delay => Object.assign(meter, {delay, lags: [], awaited: []})", delay_ms)
    uses = []
    for number in range(SPIRALS):
        notebook.press("Clear")
        page.wait_for_timeout(500)
        first, *rest = notebook.on_page(notebook.twin().on_card(spiral(number)))
        before = meter.so_far()
        notebook.point("down", *first)
        for count, point in enumerate(rest):
            time.sleep(max(0, before.seconds + count / MOVES_A_SECOND - time.perf_counter()))
            notebook.point("move", *point)
        notebook.point("up", *rest[-1])
        uses.append(meter.so_far().minus(before))
        page.wait_for_function("!meter.awaited.length", timeout=5000)  # so no move is left out of the figures
    lags = page.evaluate("meter.lags")
    page.evaluate("meter.delay = 0")
    total = Use(*map(sum, zip(*uses, strict=True)))
    slowest = statistics.quantiles(lags, n=20)[-1]
    moves = f"{len(lags)} moves, {len(lags) / total.seconds:.0f} a second"
    yield Row(
        f"{name}: from a move to its ink", f"median {statistics.median(lags):.0f} ms, 95% {slowest:.0f} ms; {moves}"
    )
    yield Row(f"{name}: while drawing", total.describe())


def teach_two_classes(notebook):
    for figure, name in (circle(), "Circle"), (cross(), "Cross"):
        notebook.draw(figure)
        notebook.name_class(name)


def measure(data):
    if not CHROMIUM:
        sys.exit("This needs Chromium on the PATH.")
    cells = ["import mark1\nmark1.show(mark1.Machine())", "import os\nprint(os.getpid())"]
    with tempfile.TemporaryDirectory() as folder, started_lab(Path(folder)) as lab:
        for name, device in ("Laptop", LAPTOP), ("Tablet", TABLET):
            with lab.notebook(cells, device, METER) as notebook:
                meter = Meter(lab, notebook)
                notebook.run(0)
                teach_two_classes(notebook)
                name += " ({} x {})".format(*notebook.twin().surface.size)
                yield from drawing(notebook, meter, name)
                if device is TABLET:
                    continue
                yield from drawing(notebook, meter, f"{name}, 50 ms away", 50)
                notebook.press("Run")
                notebook.page.wait_for_timeout(3000)
                yield Row(f"{name}: while training", meter.watch().describe())
                notebook.page.keyboard.press("Space")
                notebook.page.wait_for_timeout(6000)
                yield Row(f"{name}: paused", meter.watch().describe())
                yield Row(f"{name}: the kernel's memory", meter.memory())


if __name__ == "__main__":
    main(measure)
