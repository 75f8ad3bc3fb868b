"""The live console with no browser: requests go straight in, and the patches are painted here."""

import io
import sys
import types
from functools import partial

import numpy as np
import pytest
from console.rig import circle, cross, pygame
from PIL import Image

import mark1
from mark1.console.browser import messages, stream
from mark1.console.control import files
from mark1.console.control.notebook_cell import NotebookCell
from mark1.notebook import ShownConsole, hosted

LETTERS = mark1.StimulusSet(letters="EX", count=20, shift=2)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Page:
    """What the widget and its JavaScript do, on a clock of its own."""

    def __init__(self, subject):
        host, self.shared = hosted(NotebookCell, subject)
        self.console = host.console
        self.stream = stream.Stream(host, self.shared)
        self.now_s = 0.0
        self.sent_bytes = 0
        self.ask(size=[1024, 576], whole=True)

    def ask(self, *events, **more):
        reply = self.stream.answer(messages.read_request({"view": "a", "events": list(events), **more}), self.now_s)
        self.content = reply.content
        self.now_s += self.content["next_s"] if self.content["next_s"] and not events else self.content["gap_s"]
        self.sent_bytes += sum(map(len, reply.buffers))
        if more:
            self.picture = Image.new("RGB", self.content["size"])
        for numbers, image in zip(reply.buffers[::2], reply.buffers[1::2], strict=True):
            self._paint(np.frombuffer(numbers, "<u2").tolist(), Image.open(io.BytesIO(image)))
        return reply

    def _paint(self, numbers, image):
        side = self.content["tile"]
        for place, number in enumerate(numbers):
            top, left = (side * each for each in divmod(place, image.width // side))
            y, x = (side * each for each in divmod(number, self.picture.width // side))
            self.picture.paste(image.crop((left, top, left + side, top + side)), (x, y))

    def settle(self):
        for _ in range(300):
            if self.ask().content["next_s"] is None:
                return
        raise AssertionError("it never came to rest")

    def difference(self):
        """The mean, in levels, between what was painted and what was drawn."""
        drawn = pygame.surfarray.array3d(self.stream.surface).swapaxes(0, 1)
        return np.abs(np.asarray(self.picture, int) - drawn).mean()

    def on_card(self, x, y):
        left, top, right, bottom = self.content["wheels"][0]
        return {"x": float(left + x * (right - left)), "y": float(top + y * (bottom - top))}

    def draw(self, figure):
        for stroke in figure:
            points = [self.on_card(*point) for point in stroke]
            moves = [{"kind": "move", **point} for point in points]
            self.ask({"kind": "down", **points[0]}, *moves, {"kind": "up", **points[-1]})

    def key(self, key, **held):
        self.ask({"kind": "key", "key": key, **held})

    def teach_class(self, figure, name):
        self.draw(figure)
        self.key("n", ctrl=True)
        self.ask({"kind": "text", "text": name})
        self.key("Enter")

    @property
    def words(self):
        return [words.text for words in self.stream.handler.scene.words]


def trained():
    machine = mark1.Machine()
    machine.train(mark1.make_deck(LETTERS))
    return machine


def test_the_painted_picture_is_close_in_motion_and_exact_at_rest():
    page = Page(trained())
    page.draw(circle())
    assert 0 < page.difference() < 6
    page.settle()
    assert page.difference() == 0
    assert page.ask().buffers == []
    page.ask(size=[700, 1100])
    page.settle()
    assert page.picture.size == (688, 1088)
    assert page.difference() == 0


def test_only_what_changed_is_sent():
    page = Page(trained())
    whole = page.sent_bytes
    page.settle()
    before = page.picture.copy()
    reply = page.ask({"kind": "key", "key": "2", "ctrl": True})  # lights the Erase button
    assert 0 < sum(map(len, reply.buffers)) < whole / 20
    assert page.picture != before
    assert page.difference() == 0


def test_the_page_is_told_to_keep_within_the_bandwidth():
    page = Page(trained())
    for _ in range(20):
        page.key("F3")  # enlarges a panel or puts it back, so each is a whole picture
    assert 0.8 < page.sent_bytes / page.now_s / stream.MAX_BYTES_A_SECOND < 1.1


def test_a_scenario_plays_until_it_is_paused_and_then_asks_for_nothing():
    page = Page("letters")
    shown = ShownConsole(page.shared)
    for _ in range(30):
        assert page.ask().content["next_s"]
    assert shown.machine.presentations > 0
    page.key(" ")
    page.settle()
    assert shown.machine.fingerprint == page.console.session.learner.fingerprint


def test_a_message_and_a_tooltip_come_and_go_with_nothing_touched():
    page = Page(mark1.Machine())
    page.key("n", ctrl=True)
    assert "blank" in page.console.message
    page.settle()
    assert not page.console.message
    bare = page.picture.copy()
    x, y = np.divide(page.stream.handler.scene.spots[0].rect.center, page.picture.size).tolist()
    page.ask({"kind": "move", "x": x, "y": y})
    pointed = page.picture.copy()
    page.settle()
    assert bare != pointed != page.picture


def test_teaching_and_undoing_change_the_very_object():
    machine = trained()
    before = machine.fingerprint
    page = Page(machine)
    page.teach_class(circle(), "Öl")
    page.teach_class(cross(), "Kreuz")
    images, labels = ShownConsole(page.shared).cards
    assert labels == ["Öl", "Kreuz"]
    assert machine.predict(images).tolist() == labels
    machine.save("taught.npz")
    assert ShownConsole(Page(mark1.load("taught.npz")).shared).cards[1] == labels
    while page.console.undos:
        page.key("z", ctrl=True)
    assert (machine.classes, machine.fingerprint) == (["E", "X"], before)


@pytest.mark.parametrize(
    "change",
    [
        lambda machine: machine.train(mark1.make_deck(LETTERS)),
        lambda machine: machine.turn(3, 2.5),
        lambda machine: machine.damage("wires", 0.5),
        lambda machine: machine.set({"association.threshold": 1}),
        lambda machine: machine.reset(["a", "b", "c"]),
    ],
)
def test_the_console_follows_python_and_undo_takes_back_only_that(change):
    def saved(learner):
        return learner.config, learner.classes, {name: each.tobytes() for name, each in learner.saved_arrays().items()}

    machine = trained()
    before = saved(machine)
    page = Page(machine)
    page.draw(circle())
    change(machine)
    after = saved(machine)
    page.ask()
    assert saved(page.console.snapshot.learner) == saved(machine) == after != before
    page.key("z", ctrl=True)
    assert saved(machine) == before
    assert page.console.player.card


def test_a_drag_ends_when_python_changes_the_machine():
    machine = trained()
    page = Page(machine)
    page.ask({"kind": "down", **page.on_card(0.3, 0.3)})
    card = page.console.player.card
    machine.turn(0, 1)
    page.ask({"kind": "move", **page.on_card(0.7, 0.7)})
    assert page.console.player.card is card


def test_an_exported_scenario_reaches_the_same_dials_whoever_turned_them(tmp_path):
    machine = trained()
    page = Page(machine)
    for unit in range(3):
        machine.turn(unit, 1.5)
        page.ask()
    page.key("X")
    page.key("1", alt=True)
    page.key("e", ctrl=True)
    [scenario] = tmp_path.glob("scenario-*.yaml")
    assert machine.presentations == 21
    assert mark1.run(scenario).learner.fingerprint == machine.fingerprint
    assert len(list(tmp_path.glob("*.npz"))) == 1


def test_a_run_shares_its_machine_and_can_go_on_with_its_lesson():
    run = mark1.run("letters", overrides={"steps.0.train.passes": 1})
    machine = run.learner
    cards = machine.presentations
    page = Page(run)
    assert page.console.session.curve.cards == cards
    page.key("ArrowRight")
    page.settle()
    assert run.learner is machine
    assert machine.presentations == cards + 1


def test_a_new_class_makes_a_mark1_of_another_kind_of_learner():
    network = mark1.build("crossbar")
    page = Page(network)
    page.teach_class(circle(), "Ring")
    assert type(network) is mark1.Machine
    page.key("z", ctrl=True)
    assert network.fingerprint == mark1.build("crossbar").fingerprint


def test_no_scenario_or_file_replaces_a_machine_from_python(tmp_path):
    mark1.Machine().save("other.npz")
    machine = trained()
    page = Page(machine)
    assert "Scenarios" not in page.words
    page.key("o", ctrl=True)
    assert "Save the machine" in page.words
    assert "other.npz" not in page.words
    with pytest.raises(mark1.InputError, match="came from Python"):
        files.open_file(page.console, tmp_path / "other.npz")
    scenario = Page("letters")
    assert "Scenarios" in scenario.words
    scenario.key("o", ctrl=True)
    assert "other.npz" in scenario.words
    scenario.key("q", ctrl=True)
    assert not scenario.stream.handler.closed


@pytest.mark.parametrize(
    "content",
    [
        None,
        [],
        {},
        {"view": "a" * 33},
        {"view": "a", "extra": 1},
        {"view": "a", "size": [0, 100]},
        {"view": "a", "size": [10**9, 100]},
        {"view": "a", "size": [100]},
        {"view": "a", "events": [{"kind": "leave"}] * (messages.MAX_EVENTS + 1)},
        {"view": "a", "events": [{"kind": "drop", "file": "other.npz"}]},
        {"view": "a", "events": [{"kind": "down", "x": float("nan"), "y": 0}]},
        {"view": "a", "events": [{"kind": "down", "x": 1e30, "y": 0}]},
        {"view": "a", "events": [{"kind": "down", "x": "0", "y": 0}]},
        {"view": "a", "events": [{"kind": "down", "x": 0, "y": 0, "finger": -1}]},
        {"view": "a", "events": [{"kind": "key", "key": ""}]},
        {"view": "a", "events": [{"kind": "text", "text": "a" * 33}]},
        {"view": "a", "events": [{"kind": "text", "text": "\ud800"}]},
        {"view": "a", "events": [{"kind": "wheel", "clicks": 10**9}]},
    ],
)
def test_a_malformed_request_is_refused(content):
    assert messages.read_request(content) is None


def test_odd_requests_that_are_well_formed_do_no_harm():
    page = Page(trained())
    for key in "\0", "İ", "😀", "Unidentified":
        page.key(key)
        page.key(key, ctrl=True)
    for size in [1, 1], [messages.MAX_SIDE, 1], [messages.MAX_SIDE] * 2:
        width, height = page.ask(size=size).content["size"]
        assert min(width, height) >= 320
        assert width * height <= stream.MAX_PIXELS
    for _ in range(5):
        page.ask(*[{"kind": "key", "key": "e"}] * messages.MAX_EVENTS)
    assert 0 < page.stream.handler.backlog <= 2 * messages.MAX_EVENTS


def test_show_refuses_what_it_cannot_show(monkeypatch):
    with pytest.raises(mark1.InputError, match="this is a list"):
        mark1.show([1])
    with pytest.raises(mark1.InputError, match="keeps its own settings"):
        mark1.show(mark1.Machine(), seed=2)
    monkeypatch.setattr("mark1.console.has_display", lambda: False)
    with pytest.raises(mark1.InputError, match="no display"):
        mark1.show(mark1.Machine())
    shell = types.SimpleNamespace(kernel=object())
    monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.delattr(pygame, "IS_CE")
    with pytest.raises(mark1.InputError, match="overwritten by pygame"):
        mark1.show(mark1.Machine())
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(mark1.InputError, match="pip install anywidget"):
        mark1.show(mark1.Machine())


def test_outside_a_notebook_the_window_teaches_the_same_object(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    key = partial(pygame.Event, pygame.KEYDOWN)
    events = [
        key(key=pygame.K_x, unicode="x", mod=0),
        key(key=pygame.K_1, unicode="", mod=pygame.KMOD_LALT),
        pygame.Event(pygame.QUIT),
    ]
    monkeypatch.setattr(pygame.event, "get", lambda: [events.pop(0)] if events else [])
    machine = trained()
    shown = mark1.show(machine)
    assert shown.machine is machine
    assert machine.presentations == 21
    assert shown.cards[1] == ["E"]
