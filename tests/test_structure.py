"""Rules about the package as a whole. `make lint` checks the order of its layers."""

import graphlib
import re
from pathlib import Path

import grimp

import mark1

PACKAGE = Path(mark1.__file__).parent


def test_no_modules_import_each_other_even_for_types():
    graph = grimp.build_graph("mark1", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) > 100  # a cycle raises, and is named


def test_no_code_above_the_learners_tests_a_learners_class():
    kinds = "Machine|Learner|Network|Searcher|Pretrained|Recurrent|Hierarchy|Motorised|MachineConfig"
    above = [path for path in PACKAGE.rglob("*.py") if not {"core", "hardware", "successors"} & {*path.parts[-3:]}]
    pattern = re.compile(rf"(isinstance|issubclass)\([^)]*\b({kinds})\b")
    assert len(above) > 100
    assert [path.name for path in above if pattern.search(path.read_text(encoding="utf-8"))] == []


def test_every_public_name_can_be_imported():
    assert all(callable(getattr(mark1, name)) for name in mark1.__all__)
