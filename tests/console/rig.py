"""A console with no window, worked through pygame's own event queue. The benchmark uses it too."""

import math
import os
import random

import numpy as np
from PIL import Image

import mark1.console  # noqa: F401 (it quietens pygame)

# isort: split
import pygame

from mark1.console.control.buttons_and_keys import KEYBOARD_CONTROLS
from mark1.console.control.desktop_mode import Desktop
from mark1.console.control.kiosk import Kiosk
from mark1.console.control.kiosk_settings import set_up
from mark1.console.events import EventHandler
from mark1.console.language import N_, translated
from mark1.console.model.playlist import prepare
from mark1.console.model.session import checked
from mark1.experiments.scenario import load_plan
from mark1.settings.document import Document

MODIFIERS = {"ctrl": pygame.KMOD_LCTRL, "alt": pygame.KMOD_LALT, "shift": pygame.KMOD_LSHIFT}


def circle(x=0.5, y=0.5, radius=0.3):
    return [[(x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in np.linspace(0, 2 * math.pi, 17)]]


def cross(x=0.5, y=0.5, reach=0.3):
    return [[(x - reach, y - reach), (x + reach, y + reach)], [(x + reach, y - reach), (x - reach, y + reach)]]


class Rig:
    def __init__(
        self, scenario="letters", config=None, size=(1024, 600), exhibit=None, fingers=False, seed=None, visitor=False
    ):
        if not pygame.display.get_init():
            before, os.environ["SDL_VIDEODRIVER"] = os.environ.copy(), "dummy"
            pygame.display.init()
            os.environ.clear()
            os.environ.update(before)
        pygame.event.clear()
        plan = load_plan(scenario, config, seed)
        self.host = (
            Desktop(checked(plan))
            if exhibit is None
            else Kiosk(set_up(Document(exhibit))._replace(entries=[prepare(plan)]))
        )
        if exhibit is not None and not visitor:
            self.host.open_console()
        self.handler, self.surface, self.fingers = EventHandler(self.host, size), pygame.Surface(size, 0, 32), fingers
        self.frame()

    @property
    def console(self):
        return self.host.console

    @property
    def session(self):
        return self.console.session

    @property
    def words(self):
        return " | ".join(words.text for words in self.handler.scene.words)

    def frame(self, dt=0.02, draw=True):
        self.handler.update(pygame.event.get(), dt)
        if draw and self.handler.stale:
            self.handler.draw(self.surface)
            if self.handler._waiting:
                self.frame(0)

    def wait(self, seconds, dt=0.1):
        for _ in range(round(seconds / dt)):
            self.frame(dt, draw=False)
        self.frame(0)

    def settle(self):
        for _ in range(5000):
            if not self.handler.busy:
                return self.frame(0)
            self.frame(0.1, draw=False)
        raise AssertionError("it never came to rest")

    def resize(self, size):
        self.surface = pygame.Surface(size, 0, 32)
        self.post(pygame.WINDOWSIZECHANGED, x=size[0], y=size[1])

    def post(self, kind, **attributes):
        pygame.event.post(pygame.Event(kind, attributes))

    def point(self, what, at, finger=None):
        """`what` is DOWN, MOTION or UP."""
        if self.fingers or finger is not None:
            x, y = np.divide(at, self.surface.size).tolist()
            self.post(getattr(pygame, f"FINGER{what}"), finger_id=finger or 7, x=x, y=y)
        elif what == "MOTION":
            self.post(pygame.MOUSEMOTION, pos=at)
        else:
            self.post(getattr(pygame, f"MOUSEBUTTON{what}"), pos=at, button=1)

    def drag(self, *points, draw=True):
        """Like a person, it first takes a moment to look at a new screen. `point` does not."""
        if self.handler.ignores_taps_s:
            self.frame(self.handler.ignores_taps_s, draw)
        self.point("DOWN", points[0])
        for at in points[1:]:
            self.point("MOTION", at)
        self.point("UP", points[-1])
        self.frame(draw=draw)
        if not draw and self.handler._waiting:
            self.frame(0)

    def place(self, label):
        """The middle of the button with this label."""
        spots = [
            spot
            for spot in self.handler.scene.spots
            if spot.control and translated(spot.control.label) in (label, translated(N_(label)))
        ]
        assert spots, f"there is no button {label!r}"
        return spots[-1].rect.center

    def press(self, *labels, draw=True):
        for label in labels:
            self.drag(self.place(label), draw=draw)

    def on_card(self, stroke):
        card = next(spot.rect for spot in self.handler.scene.spots if spot.wheel)
        return [(card.x + x * card.width, card.y + y * card.height) for x, y in stroke]

    def draw(self, figure):
        for stroke in figure:
            self.drag(*self.on_card(stroke))

    def within(self, panel, x=0.5, y=0.5):
        rect = self.handler.scene.places[panel]
        return rect.x + x * rect.width, rect.y + y * rect.height

    def post_key(self, name):
        *held, key = name.split("+") if len(name) > 1 else [name]
        typed = key if len(key) == 1 and not held else ""
        code = ord(key) if len(key) == 1 else pygame.key.key_code(key)
        self.post(pygame.KEYDOWN, key=code, unicode=typed, mod=sum(MODIFIERS[each] for each in held))
        if typed:
            self.post(pygame.TEXTINPUT, text=typed)

    def keys(self, *names):
        for name in names:
            self.post_key(name)
            self.frame()

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))
        self.frame()


def unsuitable_files(folder):
    """Paths, none of which the console can use."""
    folder.mkdir(exist_ok=True)
    Image.new("L", (90, 90), 40).save(folder / "cut.png")
    contents = {
        "cut.png": (folder / "cut.png").read_bytes()[:50],
        "empty.jpg": b"",
        "noise.npz": random.Random(1).randbytes(500),
        "notes.txt": b"hello",
        "broken.yaml": b"steps: [",
        "misspelt.yaml": b"stepz: []",
        "late.yaml": b"stimuli: {a: {letters: EX}}\nsteps: [train: a, turn: {unit: 9999, volts: 1}]",
        "binary.YAML": bytes(range(256)),
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    np.savez(folder / "other.npz", x=np.arange(3))
    return [*(folder / name for name in contents), folder / "other.npz", folder / "missing.png", folder]


def pester(rig, events, seed, files):
    """Post this many events at random, mostly where something can be pressed."""
    chance, count = random.Random(seed), 0
    keys = [key for control in KEYBOARD_CONTROLS for key in control.keys if key != "ctrl+q"]
    keys += [*"aZ5é ", "tab", "shift+tab", "return", "alt+1", "alt+2", "alt+9", "escape", "escape"]

    def somewhere():
        spots = rig.handler.scene.spots
        rect = chance.choice(spots).rect if spots and chance.random() < 0.9 else rig.surface.get_rect().inflate(99, 99)
        return chance.uniform(rect.left, rect.right), chance.uniform(rect.top, rect.bottom)

    while count < events:
        roll, finger = chance.random(), chance.choice([None, None, None, *range(1, 6)])
        if roll < 0.5:
            at = somewhere()
            path = [at] + [somewhere() for _ in range(chance.choice([0, 0, 0, 3]))]
            rig.point("DOWN", at, finger)
            for at in path:
                rig.point("MOTION", at, finger)
            if chance.random() < 0.95:  # a screen can lose a release
                rig.point("UP", at, finger)
            count += len(path) + 1
        elif roll < 0.65:
            rig.point(chance.choice(["MOTION", "MOTION", "DOWN", "UP"]), somewhere(), finger)
        elif roll < 0.94:
            rig.post_key(chance.choice(keys))
        elif roll < 0.96:
            rig.post(pygame.MOUSEWHEEL, x=0, y=chance.randint(-3, 3))
        elif roll < 0.98:
            rig.post(pygame.DROPFILE, file=str(chance.choice(files)))
        elif roll < 0.993:
            rig.post(chance.choice([pygame.WINDOWLEAVE, pygame.WINDOWFOCUSLOST]))
        else:
            rig.resize(
                (chance.choice([chance.randint(1, 99), *[chance.randint(320, 1300)] * 4]), chance.randint(1, 900))
            )
        count += 1
        if chance.random() < 0.7:
            rig.frame(chance.choice([0, 0.016, 0.1]))


def visit(rig):
    """A whole guided visit. It yields after each touch or stroke."""
    rig.drag(rig.within("card"))
    yield
    for figure, name in (circle(), "Circle"), (cross(), "Cross"):
        for stroke in figure:
            yield rig.draw([stroke])
        yield rig.press("Done")
        yield rig.press(name)
    yield rig.press("Let it learn")
    rig.settle()
    for stroke in cross(0.3, 0.35, 0.2):
        yield rig.draw([stroke])
    for label in "Next", "Turn it", "Next", "Break some", "Next", "Next", "Next", "Next", "Finish":
        yield rig.press(label)
