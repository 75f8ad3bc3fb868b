"""A first scenario for someone's own pictures or table."""

import json
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mark1.core.input_reading import Reading
from mark1.errors import InputError
from mark1.experiments import own_data_defaults
from mark1.stimuli import Deck, StimulusSet, make_deck
from mark1.stimuli.cards import by_class
from mark1.stimuli.records import Records
from mark1.stimuli.scaling.fitting import are_pictures
from mark1.stimuli.scaling.measurements import MAX_COLUMNS
from mark1.stimuli.subsets import MIN_TO_SPLIT

_RETINA = 20, 20


class Draft(NamedTuple):
    text: str  # of the scenario
    classes: Counter[str]
    reading: Reading
    passed_over: int  # stray files
    too_small: list[str]  # the classes with too few different examples for an exam


def scenario_for(source: Path, file: Path, table_keys: dict[str, Any] | None = None) -> Draft:
    """A scenario, to be kept at `file`, that learns a folder of pictures or a table by the one recipe."""
    kind = "csv" if source.is_file() or (source.suffix and not source.is_dir()) else "folder"
    if kind == "csv" and source.suffix.lower() == ".npz":
        kind = "npz"
    if kind == "csv" and source.suffix.lower() == ".npy":
        raise InputError("this holds no labels; save both arrays with `numpy.savez`, and give that file", source)
    if kind == "csv" and source.suffix.lower() == ".zip":
        raise InputError("this is a zip file; unpack it, and give the folder or the table that it holds", source)
    keys = dict(table_keys or {})
    spec = StimulusSet.model_validate({kind: source, **keys})
    loaded = spec.load(_RETINA)
    shape = _RETINA
    if isinstance(loaded, Records):  # said outright, so that no part of the table can be taken for the other kind
        keys["read_as"] = "pictures" if are_pictures(loaded, spec.hints) else "table"
        spec = spec.model_copy(update={"read_as": keys["read_as"]})
        if keys["read_as"] == "table" and loaded.values.shape[1] > shape[0] * shape[1]:
            shape = 1, min(loaded.values.shape[1], MAX_COLUMNS)
    deck = make_deck(spec, shape)
    classes = Counter(sorted(deck.label_names.tolist()))
    if not 2 <= len(classes) <= own_data_defaults.MAX_CLASSES:
        what = "subfolders, one for each class" if kind == "folder" else "classes"
        raise InputError(
            f"there should be from 2 to {own_data_defaults.MAX_CLASSES} {what}, and there are {len(classes)}", source
        )
    too_small = sorted(
        str(deck.label_names[members[0]])
        for members in by_class(deck.label_names)
        if len(np.unique(deck.groups[members])) < MIN_TO_SPLIT
    )
    machine, reasons = own_data_defaults.recipe_for(deck.reading, len(classes))
    lines = [
        f"title: {_quoted(source.resolve().name[:200])}",
        "machine:",
        *(f"  # {reason}" for reason in reasons),
        *(f"  {name}: {_flow(value)}" for name, value in machine.items()),
        "seed: 1",
        *_sets_and_steps({kind: _relative(source, file), **keys}, deck, has_exam=not too_small),
    ]
    return Draft("\n".join(lines) + "\n", classes, deck.reading, deck.passed_over, too_small)


def _sets_and_steps(source: dict[str, Any], deck: Deck, has_exam: bool) -> list[str]:
    camera: dict[str, Any] = {}
    comments = []
    if "folder" in source:
        camera = {"views": own_data_defaults.views_for(len(deck)), **own_data_defaults.DISTORTIONS}
        comments = [
            "  # Each picture is cropped to its figure; if its place matters, add `crop: none` to the lesson.",
            "  # `views` shows each picture that many times, moved and bent a little at random.",
        ]
    passes = own_data_defaults.passes_for(len(deck) * camera.get("views", 1))
    if has_exam:
        sets = {"lesson": {"split": "lesson", **camera}, "exam": {"split": "exam"}, "everything": camera}
        steps = [
            f"train: {{stimuli: lesson, passes: {passes}}}",
            "test: {stimuli: exam}    # a quarter of each class, which it has not seen",
            f"train: {{stimuli: everything, passes: {passes}}}    # so that the saved machine has seen them all",
        ]
    else:
        sets = {"lesson": camera, "seen": {}}
        steps = [
            f"train: {{stimuli: lesson, passes: {passes}}}",
            "test: {stimuli: seen}\n    caption: This is no exam, but only the lesson again.",
        ]
    return [
        "stimuli:",
        *comments,
        *(f"  {name}: {_flow(source | keys)}" for name, keys in sets.items()),
        "steps:",
        *(f"  - {step}" for step in steps),
    ]


def _relative(source: Path, file: Path) -> str:
    place = source.resolve()
    with suppress(ValueError):  # they are on different drives
        place = Path(os.path.relpath(place, file.resolve().parent))
    text = place.as_posix()
    return f"./{text}" if text.startswith("~") else text


def _flow(value: Any) -> str:
    """A value as YAML on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(inner)}" for key, inner in value.items()) + "}"
    is_plain_word = isinstance(value, str) and value.isascii() and value.isalnum() and value.lower() != "null"
    return value if is_plain_word else _quoted(value)


def _quoted(value: object) -> str:
    """JSON's quoting is YAML's too."""
    return json.dumps(value, ensure_ascii=False)
