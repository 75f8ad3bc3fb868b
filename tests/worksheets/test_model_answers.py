"""What a model answer says in words is what its worksheet's own code shows."""

import json
from pathlib import Path

import numpy as np

import mark1
from mark1 import worksheets
from mark1.hardware.camera import Pose, photograph
from mark1.worksheets.sketchbook import usable_drawings


def scores_on_turns(drawings, labels):
    """The mean score over worksheet 2's turns, as the figures were and when centred."""
    notebook = Path(worksheets.__file__).parent / "answers" / "2-own-drawings.ipynb"
    names = {"np": np, "mark1": mark1, "photograph": photograph, "Pose": Pose}
    for cell in json.loads(notebook.read_text(encoding="utf-8"))["cells"]:
        for paragraph in "".join(cell["source"]).split("\n\n\n"):
            if paragraph.startswith(("def taught", "def centred", "def all_centred", "def turned")):
                exec(paragraph, names)
    images = np.array([photograph(card, (20, 20), Pose(scale=0.6)) for card in drawings])
    tests = [names["turned"](images, degrees) for degrees in range(0, 181, 15)]
    scores = []
    for aid in np.asarray, names["all_centred"]:
        machine = names["taught"](aid(images), labels)
        scores.append(np.mean([machine.score(aid(test), labels) for test in tests]))
    return scores


def test_centring_helps_with_turned_stand_ins_and_not_with_turned_letters():
    plain, centred = scores_on_turns(*usable_drawings(np.empty((0, 20, 20)), []))
    assert plain < 0.9 and centred == 1
    letters = mark1.make_deck(mark1.StimulusSet(letters="EX", count=12, size=0.9, rotation=15, skew=15))
    plain, centred = scores_on_turns(letters.light, letters.labels)
    assert centred < min(0.7, plain + 0.05)
