"""The console: its frames, its pace flat out, its start, its rest, and long runs.

It uses a window on Xvfb where that is installed, and otherwise SDL's dummy driver. The long runs take some minutes;
set MARK1_LONG=1 to have them too.
"""

import gc
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from harness import Row, best, main

# isort: split
import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/console"))

from rig import Rig, pester, pygame, unsuitable_files, visit

from mark1.console import picture
from mark1.console.control.console_state import GROUPS
from mark1.console.control.desktop_mode import Desktop
from mark1.console.control.kiosk import Kiosk
from mark1.console.control.kiosk_settings import set_up
from mark1.console.model.player import FLAT_OUT
from mark1.console.model.session import checked
from mark1.console.window import Window, has_display
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
from mark1.settings.document import Document

FULL_HD = 1920, 1080


class Timed(Window):
    """The real window and its loop, timing each frame from its events to its flip."""

    def play(self, speed: float | None, seconds: float, config: str = "mark1", **overrides: object) -> "Timed":
        def host() -> Desktop:
            plan = load_plan("letters", config, overrides={"steps.0.train.passes": 10**7, **overrides})
            desk = Desktop(checked(plan))
            desk.console.player.speed = speed or 0
            if speed is None:
                desk.console.player.pause()
            return desk

        self.seconds, self.frames, self.marks = seconds, [], []
        self.run(host)
        return self

    def attract(self, seconds: float) -> "Timed":
        self.seconds, self.frames, self.marks = seconds, [], []
        self.run(lambda: Kiosk(set_up(Document({}))))
        return self

    def frame(self, handler, dt):
        started, worked = time.perf_counter(), time.process_time()
        super().frame(handler, dt)
        self.frames.append((time.perf_counter() - started, time.process_time() - worked))
        self.marks.append((started, time.process_time(), handler.console.session.curve.cards))
        handler.closed = started > self.marks[0][0] + self.seconds

    @property
    def rates(self) -> np.ndarray:
        """Processor seconds and cards, for each second after the first few frames."""
        spent = np.subtract(self.marks[-1], self.marks[3])
        return spent[1:] / spent[0]

    @property
    def summary(self) -> str:
        (median, _), (worst, work) = np.percentile(self.frames[1:], (50, 99), axis=0) * 1000
        return f"median {median:.1f} ms, 99% under {worst:.1f} ms ({work:.1f} ms of processor time)"


@contextmanager
def screen() -> Iterator[str]:
    if not shutil.which("Xvfb"):
        os.environ["SDL_VIDEODRIVER"] = "dummy"
        yield "no screen"
        return
    command = "Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1920x1080x24"
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", SDL_FRAMEBUFFER_ACCELERATION="0")
        try:
            yield "Xvfb"
        finally:
            pygame.display.quit()
            server.terminate()


def first_start() -> Iterator[Row]:
    """With no compiled kernels, watching the screen from outside."""
    from PIL import ImageGrab

    def seen() -> np.ndarray:
        return np.array(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]))[::4, ::4]

    for name, cache in ("compiled", {}), ("first ever", {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=".")}):
        last, changes, started = seen(), [], time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-m", "mark1"], env=os.environ | cache, stderr=subprocess.DEVNULL
        ) as app:
            while (last.min(axis=2) > 170).mean() < 0.08 and app.poll() is None:  # until the pale cabinet is there
                time.sleep(0.05)
                if not np.array_equal(last, last := seen()):
                    changes.append(time.perf_counter() - started)
            app.terminate()
        time.sleep(0.5)
        still = max(np.diff([*changes, changes[-1]]))
        figure = f"window in {changes[0]:.1f} s, machine in {changes[-1]:.1f} s; never still for over {still:.1f} s"
        yield Row(f"Console: start, {name}", figure)


def resident_mb() -> float:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def long_runs() -> Iterator[Row]:
    rig = Rig(size=(1024, 600), exhibit={}, fingers=True, visitor=True)
    controls = [group for group in GROUPS if group not in ("scenarios", "settings")]  # those load more kernels, once
    exhibit = {"idle_s": 20, "languages": ["en", "fr", "es"], "controls": controls}
    rig.handler.host = rig.host = Kiosk(set_up(Document(exhibit)))
    sizes = []
    for minute in range(60):
        rig.frame()
        for _ in visit(rig):
            for _ in range(30):
                rig.frame(1 / 30)
        if minute % 3 == 2:  # a visitor who presses everything, and walks away
            pester(rig, 100, minute, ["nothing.png"])
            rig.resize((1024, 600))
        for _ in range(1200):
            rig.frame(1 / 30)
        sizes.append(resident_mb())
    figure = ", ".join(f"{max(sizes[at : at + 15]):.0f}" for at in range(0, 60, 15))
    yield Row("Console: an hour of kiosk frames with 60 whole visits, most memory in each quarter", f"{figure} MB")

    files, started = unsuitable_files(Path("bad")), time.perf_counter()
    for seed in range(10):
        pester(Rig(size=(800, 480), exhibit={"idle_s": 5} if seed > 7 else None), 10_000, seed, files)
    yield Row("Console: 100,000 random events", f"no crash, in {time.perf_counter() - started:.0f} s")


def measure(data: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["XDG_STATE_HOME"] = folder
        with screen() as where:
            assert has_display()
            Timed(FULL_HD, False).play(5, 1)
            turning = Timed(FULL_HD, False).play(2, 15, **{"trainer.procedure": "forced"})
            yield Row(f"Console: a frame at 1920 x 1080 ({where}), motors turning on every card", turning.summary)
            yield Row("Console: the visitor's screen, left alone", Timed(FULL_HD, False).attract(15).summary)
            for config in "mark1", "large":
                racing = Timed(FULL_HD, False).play(FLAT_OUT, 10, config)
                yield Row(
                    f"Console: flat out on `{config}`", f"{racing.rates[1]:,.0f} cards a second; {racing.summary}"
                )
            yield Row("Console: paused", f"{Timed(FULL_HD, False).play(None, 5).rates[0]:.1%} of a core")
            if where == "Xvfb":
                yield from first_start()
        run = Run(load_plan("letters")).finish()
        yield Row("Console: the report's picture", best(lambda: picture(run), 3))
        if os.environ.get("MARK1_LONG"):
            yield from long_runs()


if __name__ == "__main__":
    main(measure)
