"""The student's copy of a worksheet, made from the one with answers, and copying either out of the package.

An answer is marked in one of three ways:

    name = value  # answer              becomes   name = ...  # your answer
    # BEGIN ANSWER ... # END ANSWER     around a function's body, becomes   return ...  # your code
    a Markdown cell tagged `answer`     becomes   a line that asks for the student's own words
"""

import json
import os
import re
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from mark1.files.atomic import require_folder, write_files

Notebook = dict[str, Any]

_LINE_ANSWER = re.compile(r"^( *\w+ = ).*  # answer$", re.MULTILINE)
_BODY_ANSWER = re.compile(r"^( *)# BEGIN ANSWER$.*?# END ANSWER$", re.MULTILINE | re.DOTALL)
_PROMPT = "*Double-click here, and write your answer in a sentence or two.*"


class Copied(NamedTuple):
    path: Path
    is_new: bool  # otherwise a file of that name was there, and was left alone


def answer_notebooks() -> dict[str, Notebook]:
    """Each worksheet by its name, in order."""
    found = {file.name: file for file in files(__package__).joinpath("answers").iterdir()}
    names = sorted(name for name in found if name.endswith(".ipynb"))
    return {name.removesuffix(".ipynb"): json.loads(found[name].read_bytes()) for name in names}


def without_answers(notebook: Notebook) -> Notebook:
    return notebook | {"cells": [_student_cell(cell) for cell in notebook["cells"]]}


def _student_cell(cell: dict[str, Any]) -> dict[str, Any]:
    if cell["cell_type"] != "code":
        is_answer = "answer" in cell["metadata"].get("tags", ())
        return cell | {"source": [_PROMPT], "metadata": {}} if is_answer else cell
    source = "".join(cell["source"])
    source = _BODY_ANSWER.sub(r"\1return ...  # your code", source)
    source = _LINE_ANSWER.sub(r"\1...  # your answer", source)
    return cell | {"source": source.splitlines(keepends=True), "outputs": [], "execution_count": None}


def copy_worksheets(folder: Path, answers: bool = False) -> list[Copied]:
    """Write the students' copies, or else those with answers. No file that is there already is replaced."""
    require_folder(folder)
    copied = []
    for name, notebook in answer_notebooks().items():
        path = folder / (f"{name}-answers.ipynb" if answers else f"{name}.ipynb")
        is_new = not os.path.lexists(path)
        if is_new:
            content = notebook if answers else without_answers(notebook)
            write_files(folder, {path.name: json.dumps(content, indent=1, ensure_ascii=False) + "\n"})
        copied.append(Copied(path, is_new))
    return copied
