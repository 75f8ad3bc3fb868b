"""Long work from Python: its progress bar, and Ctrl-C."""

import signal
import sys
from types import SimpleNamespace

import pytest

import mark1
from mark1 import progress

LESSON = mark1.StimulusSet(letters="EX", count=200, shift=3)


def press_ctrl_c_in_mid_block(monkeypatch, presses=1):
    """Once: after the dials have moved, and before the training has counted it."""
    present = mark1.Machine._present

    def interrupted(*given):
        monkeypatch.setattr(mark1.Machine, "_present", present)
        answers = present(*given)
        for _ in range(presses):
            signal.raise_signal(signal.SIGINT)
        return answers

    monkeypatch.setattr(mark1.Machine, "_present", interrupted)


@pytest.fixture(autouse=True)
def usual_handler():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def test_an_interrupted_training_goes_on_to_the_same_dials(monkeypatch):
    deck = mark1.make_deck(LESSON)
    whole, stopped = mark1.build("worn"), mark1.build("worn")
    expected = whole.train(deck, passes=80)
    press_ctrl_c_in_mid_block(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        stopped.train(deck, passes=80)
    training = mark1.interrupted()
    assert 0 < training.tally.presentations == stopped.presentations < 16_000
    training.finish()
    assert (stopped.fingerprint, training.curve) == (whole.fingerprint, expected.curve)


def test_a_second_ctrl_c_acts_at_once(monkeypatch):
    press_ctrl_c_in_mid_block(monkeypatch, presses=2)
    with pytest.raises(KeyboardInterrupt):
        mark1.Machine().train(mark1.make_deck(LESSON))
    assert mark1.interrupted().tally.presentations == 0


def test_an_interrupted_run_keeps_its_training_so_far(monkeypatch):
    press_ctrl_c_in_mid_block(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        mark1.run("letters", overrides={"steps.0.train.passes": 100})
    run = mark1.interrupted()
    (training,) = run.results
    assert 0 < training.tally.presentations == run.learner.presentations < 20_000
    assert "interrupted" in run._repr_html_()
    assert run.finish().tests[0].accuracy > 0.6


@pytest.fixture
def notebook(monkeypatch):
    """The HTML of each progress bar that a notebook would be sent."""
    bars = []

    def display(*given, **more):
        bars.append([])
        return SimpleNamespace(update=lambda bundle, raw: bars[-1].append(bundle["text/html"]))

    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=None)))
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    monkeypatch.setattr("multiprocessing.parent_process", lambda: None)
    return bars


def test_a_notebook_gets_one_bar_for_long_work_and_none_for_short(notebook, monkeypatch):
    scenario = {"stimuli": {"<b>": {"letters": "EX"}}, "steps": [{"train": "<b>"}, {"test": "<b>"}]}
    monkeypatch.setattr(progress, "DELAY_S", 1e6)
    mark1.run(scenario)
    assert notebook == []
    monkeypatch.setattr(progress, "DELAY_S", -1)
    mark1.run(scenario)
    mark1.Machine().train(mark1.make_deck(LESSON))
    mark1.sweep(scenario, seeds=2, jobs=1, progress=lambda done: mark1.run(scenario))
    assert [bar[0].split("</progress> ")[1].split(":")[0] for bar in notebook] == [
        "Training on &lt;b&gt;",
        "Training",
        "Sweeping",
    ]
    assert [bar[-1] for bar in notebook] == ["", "", ""]
    monkeypatch.setenv("MARK1_PROGRESS", "0")
    mark1.run(scenario)
    assert len(notebook) == 3


@pytest.mark.parametrize(("at_prompt", "is_terminal"), [(True, True), (True, False), (False, True)])
def test_a_terminal_gets_a_bar_only_at_the_prompt(monkeypatch, capsys, at_prompt, is_terminal):
    monkeypatch.setattr(progress, "DELAY_S", -1)
    monkeypatch.setattr("multiprocessing.parent_process", lambda: None)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delattr(sys, "ps1", raising=False)  # another test may have started IPython in this process
    monkeypatch.delitem(sys.modules, "IPython", raising=False)
    if at_prompt:
        monkeypatch.setattr(sys, "ps1", ">>> ", raising=False)
    mark1.run("letters")
    said = capsys.readouterr()
    assert (said.out, "Training on lesson" in said.err) == ("", at_prompt and is_terminal)
