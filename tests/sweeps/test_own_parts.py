"""A sweep reuses the runs of a user's own part only while that part is unchanged."""

import importlib
import os
import subprocess
import sys
from types import ModuleType

import pytest

import mark1
from mark1.core.registry import DEVICES, SOURCES
from mark1.sweeps.code_digest import code_digest

LAW = """
import numpy as np
import mark1

GAIN = 1
TABLE = {"levels": np.ones(3), "names": {"up", "down", "rest"}}

def scaled(counts, by=1):
    return by * GAIN * counts * sum(TABLE["levels"][0] for _ in "x")

def with_offset(offset):
    return lambda volts: volts + offset

shifted = with_offset(0)

class Base(mark1.NumpyDevice):
    share = 1

@mark1.register_device("edited")
class Edited(Base):
    def __init__(self, *given):
        super().__init__(*given)

    def pulsed(self, volts, counts, key):
        return shifted(volts) + self.share * scaled(counts) * self.config.pulse_v
"""
SMALL = {"association.units": 60, "device": "edited"}


@pytest.fixture(autouse=True)
def forget_the_parts(monkeypatch):
    monkeypatch.setattr(DEVICES, "added", {})
    monkeypatch.setattr(SOURCES, "added", {})


def define(code):
    names = {"__name__": "__main__"}
    exec(code, names)
    return names["Edited"]


def swept(**more):
    return mark1.sweep("letters", overrides=SMALL, seeds=2, jobs=1, **more)


@pytest.mark.parametrize(
    "old, new",
    [
        ("+ self.share", "- self.share"),
        ("GAIN = 1", "GAIN = 0"),
        ("np.ones", "np.zeros"),
        ("by=1", "by=0"),
        ("with_offset(0)", "with_offset(1)"),
        ("share = 1", "share = 0"),
        ('"rest"', '"still"'),
    ],
)
def test_each_kind_of_edit_changes_the_digest(old, new):
    assert code_digest(define(LAW.replace(old, new))) != code_digest(define(LAW))


def test_the_digest_ignores_comments_unused_names_and_the_process():
    code = f"from mark1.sweeps.code_digest import code_digest\nconfig = 3  # unused\n{LAW}print(code_digest(Edited))"
    for hash_seed in "12":
        printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": hash_seed})
        assert printed.decode().strip() == code_digest(define(LAW))


def test_an_unchanged_part_resumes_and_an_edited_one_does_not(tmp_path):
    define(LAW)
    first = swept(out=tmp_path)
    assert all(row["accuracy"] > 0.5 for row in first)
    define(LAW)
    new_batches = []
    assert swept(out=tmp_path, progress=new_batches.append) == first
    assert not new_batches
    define(LAW.replace("GAIN = 1", "GAIN = 0"))
    with pytest.raises(mark1.InputError, match="different sweep"):
        swept(out=tmp_path)
    assert [row["accuracy"] for row in swept(resume=first)] == [0, 0]


def test_a_part_inside_a_loaded_machine_counts_and_reaches_the_workers(tmp_path):
    define(LAW)
    mark1.build("mark1", 1, SMALL).save(tmp_path / "start.npz")
    scenario = {
        "stimuli": {"lesson": {"letters": "EX", "count": 50, "shift": 1}},
        "steps": [{"load": str(tmp_path / "start.npz")}, {"train": "lesson"}, {"test": "lesson"}],
    }
    first = mark1.sweep(scenario, seeds=2, jobs=2)
    assert all(row["accuracy"] > 0.5 for row in first)
    define(LAW.replace("GAIN = 1", "GAIN = 0"))
    assert [row["accuracy"] for row in mark1.sweep(scenario, seeds=2, jobs=1, resume=first)] == [0, 0]


def test_a_change_to_a_file_that_a_source_opens_is_noticed(tmp_path):
    file = tmp_path / "brightness.txt"

    @mark1.register_source
    def from_my_file(count, shape, random):
        return random.random((int(count), *shape)) < float(file.read_text()), ["a", "b"] * (int(count) // 2)

    scenario = {"stimuli": {"lesson": {"from_my_file": 20}}, "steps": [{"train": "lesson"}, {"test": "lesson"}]}
    file.write_text("0.2")
    first = mark1.sweep(scenario, seeds=2, jobs=1, out=tmp_path / "out")
    assert mark1.sweep(scenario, seeds=2, jobs=1, out=tmp_path / "out") == first
    file.write_text("0.4")
    with pytest.raises(mark1.InputError, match="no longer gives the results"):
        mark1.sweep(scenario, seeds=2, jobs=1, out=tmp_path / "out")


HELPERS = """
import functools, types
import numba, numpy

def plain(by=1): return by * AMOUNT
class Cell:
    def __init__(self): self.gain = AMOUNT
    def gain_now(self): return self.gain

cached = functools.cache(plain)
compiled = numba.njit(plain)
vectorised = numpy.vectorize(plain)
ufunc = numpy.frompyfunc(plain, 1, 1)
lazy = functools.cached_property(plain)
partly = functools.partial(max, AMOUNT)
cell = Cell()
method = cell.gain_now
values = types.SimpleNamespace(gain=AMOUNT)
"""


@pytest.mark.parametrize(
    "name",
    [None, "plain", "Cell", "cached", "compiled", "vectorised", "ufunc", "lazy", "partly", "cell", "method", "values"],
)
def test_an_edit_in_another_module_of_the_users_changes_the_digest(name, tmp_path, monkeypatch):
    def digest(amount):
        module = ModuleType("physics")
        module.__file__ = str(tmp_path / "physics.py")
        monkeypatch.setitem(sys.modules, "physics", module)
        exec(HELPERS.replace("AMOUNT", amount), vars(module))
        imported = f"from physics import {name} as GAIN" if name else "import physics as GAIN"
        return code_digest(define(LAW.replace("GAIN = 1", imported)))

    assert digest("1") == digest("1") != digest("2")


@pytest.mark.parametrize("waits", [[5000, 1], [1, 5000]])
def test_a_change_that_alters_only_one_combination_is_noticed(waits, tmp_path):
    file = tmp_path / "retention.txt"

    @mark1.register_device("fading")
    class Fading(mark1.NumpyDevice):
        def pulsed(self, volts, counts, key):
            return volts + counts * self.config.pulse_v

        def aged(self, volts, seconds):
            return volts * float(file.read_text()) if seconds > 1000 else volts

    scenario = {
        "machine": {"base": "mark1", "device": "fading"},
        "stimuli": {"lesson": {"letters": "EX", "count": 20}},
        "steps": [{"train": "lesson"}, {"wait": 1}, {"test": "lesson"}],
    }
    file.write_text("0.9")
    first = mark1.sweep(scenario, {"steps.1.wait": waits}, seeds=2, jobs=1)
    assert mark1.sweep(scenario, {"steps.1.wait": waits}, seeds=2, jobs=2, resume=first) == first
    file.write_text("0")
    with pytest.raises(mark1.InputError, match="no longer gives the results"):
        mark1.sweep(scenario, {"steps.1.wait": waits}, seeds=2, jobs=1, resume=first)


def test_an_edit_at_the_end_of_a_long_chain_of_calls_changes_the_digest():
    calls = "".join(f"def f{n}(): return f{n + 1}()\n" for n in range(2000))
    law = LAW.replace("GAIN = 1", f"{calls}GAIN = f0\nf2000 = 1")
    assert code_digest(define(law)) != code_digest(define(law.replace("f2000 = 1", "f2000 = 2")))


@pytest.fixture
def helper(tmp_path, monkeypatch):
    """The file of a module, `gain_helper`, that workers can import too."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    file = tmp_path / "gain_helper.py"
    file.write_text("GAIN = 1")
    yield file
    sys.modules.pop("gain_helper", None)


def test_workers_use_a_module_as_this_process_has_it(helper, caplog):
    def learns():
        return [row["accuracy"] > 0.5 for row in mark1.sweep("letters", overrides=SMALL, seeds=2, jobs=2)]

    define(LAW.replace("GAIN = 1", "import gain_helper").replace("by * GAIN", "by * gain_helper.GAIN"))
    assert learns() == [True, True]
    helper.write_text("GAIN = 0")
    module = importlib.reload(sys.modules["gain_helper"])
    assert learns() == [False, False]
    assert not caplog.messages
    module.GAIN = 1
    assert learns() == [True, True]
    assert "'gain_helper' is not as a fresh import would make it" in caplog.text


def test_a_module_that_is_imported_inside_a_function_counts(helper):
    part = define(LAW.replace("    return by * GAIN", "    from gain_helper import GAIN\n    return by * GAIN"))
    before = code_digest(part)
    importlib.import_module("gain_helper")
    assert code_digest(part) == before
    helper.write_text("GAIN = 0")
    assert code_digest(part) != before
