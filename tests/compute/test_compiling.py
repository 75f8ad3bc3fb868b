"""The kernel cache, and the same bits on any processor. These start new interpreters."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

import mark1
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan

FINGERPRINTS = {
    "letters": "0cbab6c0bf037775",
    "alphabet": "be11d77e9d294c9f",
    "shapes": "79980a9537d4e9f5",
    "digits": "5d75bc2842a713fc",
    "shapes worn": "5d0426ca62887977",
    "shapes ideal": "a4bbbe2a5ba8f930",
    "digits textbook": "3334ca7da2aeb8b9",
    "alphabet large": "69aed1266d7678d4",
}

_RUN_ALL = f"""
import json
from mark1.experiments.runner import Run
from mark1.experiments.scenario import load_plan
plans = {{key: load_plan(*key.split()) for key in {list(FINGERPRINTS)}}}
print(json.dumps({{key: Run(plan).finish().learner.fingerprint for key, plan in plans.items()}}))
"""
_SHUFFLE = """
import logging; logging.basicConfig(); logging.getLogger("mark1.compiling").setLevel("INFO")
from mark1.compute.rng import shuffles
print(shuffles(1, 6))
"""


def python(code, cwd=None, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True, check=True)


def test_bundled_scenarios_pass_with_their_pinned_fingerprints():
    runs = {key: Run(load_plan(*key.split())).finish() for key in FINGERPRINTS}
    assert {key: run.learner.fingerprint for key, run in runs.items()} == FINGERPRINTS
    assert all(run.passed for key, run in runs.items() if " " not in key)


def test_the_fingerprints_hold_without_vector_extensions():
    extensions = " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", []))
    plain = python(_RUN_ALL, NUMBA_CPU_NAME="generic", NPY_DISABLE_CPU_FEATURES=extensions)
    assert json.loads(plain.stdout) == FINGERPRINTS


def test_a_kernel_is_compiled_once_and_again_if_its_file_is_damaged(tmp_path):
    first, second = (python(_SHUFFLE, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    [kept] = tmp_path.rglob("*.kernel")
    kept.write_bytes(kept.read_bytes()[:500])
    third = python(_SHUFFLE, NUMBA_CACHE_DIR=str(tmp_path))
    assert ["Compiling" in run.stderr for run in (first, second, third)] == [True, False, True]
    assert first.stdout == second.stdout == third.stdout


def test_kernels_run_where_nothing_can_be_written(tmp_path):
    shutil.copytree(Path(mark1.__file__).parent, tmp_path / "mark1", ignore=shutil.ignore_patterns("__pycache__"))
    blocked = tmp_path / "mark1/compute/__pycache__"
    blocked.touch()  # a file in a folder's place stops even an administrator
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA", "NUMBA_CACHE_DIR"), str(blocked / "home"))
    run = python(_SHUFFLE, tmp_path, **nowhere)
    assert (run.stdout, "Compiling" in run.stderr) == (python(_SHUFFLE).stdout, True)
    assert not list(tmp_path.rglob("*.kernel"))


def test_editing_a_function_that_a_kernel_inlines_compiles_it_again(tmp_path):
    shutil.copytree(Path(mark1.__file__).parent, tmp_path / "mark1", ignore=shutil.ignore_patterns("__pycache__"))
    code = "import numpy, mark1.core.camera_frames as f; print(f.fingerprints_of(numpy.ones((1, 8), 'u1')))"
    before = python(code, tmp_path).stdout
    assert list(tmp_path.rglob("*_hash_rows*.kernel"))
    inlined = tmp_path / "mark1/compute/rng.py"  # in another package than the kernel
    text = inlined.read_text(encoding="utf-8")
    body = text.index("    return ", text.index("def draw("))
    inlined.write_text(text[:body] + "    return 7\n" + text[body:], encoding="utf-8")
    assert before != python(code, tmp_path).stdout == "[7]\n"
