"""Accuracy with default settings on data that people bring, beside scikit-learn's.

python benchmarks/own_data.py [--data MNIST_FOLDER] [--strokes OMNIGLOT_STROKES.zip]
"""

import harness  # noqa: F401 (it must come before NumPy)

# isort: split
import argparse
import logging
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from omniglot import read_alphabets, write_pages
from sklearn import datasets
from sklearn.linear_model import Perceptron
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from mark1 import Mark1Classifier
from mark1.experiments.runner import Run
from mark1.experiments.scaffold import scenario_for
from mark1.experiments.scenario import load_plan
from mark1.replays.outside_data import find_file
from mark1.stimuli import StimulusSet, make_deck

CHOSEN_ON = "Greek"  # the alphabet on which the recipe was chosen


def tables(data: Path | None) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for name in "digits", "iris", "breast_cancer", "wine":
        yield name.replace("_", " "), *getattr(datasets, f"load_{name}")(return_X_y=True)
    if data:
        files = {"idx": find_file(data, "t10k-images-idx3-ubyte"), "labels": find_file(data, "t10k-labels-idx1-ubyte")}
        deck = make_deck(StimulusSet(**files), (28, 28))
        yield "10,000 MNIST digits", deck.light.reshape(len(deck), -1), deck.labels
    for columns in 30, 64, 500:
        for classes in 2, 10:
            shape = {"n_informative": columns // 2, "n_classes": classes, "n_clusters_per_class": 1}
            yield (
                f"{columns} columns, {classes} classes",
                *datasets.make_classification(2000, columns, **shape, random_state=0),
            )


def compare_estimators(data: Path | None) -> None:
    print("| Data | `Mark1Classifier()` | Time | Scaled `Perceptron` | Time |\n|---|---|---|---|---|")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    for name, X, y in tables(data):
        cells = []
        for model in Mark1Classifier(), make_pipeline(StandardScaler(), Perceptron()):
            model.fit(X[::3], y[::3]).predict(X[:9])  # a warm-up
            started = time.perf_counter()
            accuracy = cross_val_score(model, X, y, cv=folds).mean()
            cells += [f"{accuracy:.1%}", f"{time.perf_counter() - started:.2f} s"]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def on_alphabet(folder: Path) -> list[float]:
    """The exam's accuracy after `new --from` and `run`; then that of `SVC`, without and with the same views."""
    file = folder.with_suffix(".yaml")
    file.write_text(scenario_for(folder, file).text)
    run = Run(load_plan(file)).finish(steps=2)
    exam = run.deck("exam")
    plain = make_deck(StimulusSet(folder=folder, split="lesson"))
    scores = [run.results[1].summary["accuracy"]]
    for lesson in plain, run.deck("lesson"):
        peer = SVC().fit(lesson.light.reshape(len(lesson), -1) / 255, lesson.labels)
        scores.append(peer.score(exam.light.reshape(len(exam), -1) / 255, exam.labels))
    return scores


def compare_on_handwriting(strokes: Path) -> None:
    print("\n| Alphabet | `new --from` | `SVC` | `SVC` with the same views |\n|---|---|---|---|")
    unseen = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, characters in read_alphabets(strokes).items():
            write_pages(dict(list(characters.items())[:26]), Path(scratch, name))
            scores = on_alphabet(Path(scratch, name))
            if name != CHOSEN_ON:
                unseen.append(scores)
            print(f"| {name.replace('_', ' ')} | {' | '.join(f'{score:.1%}' for score in scores)} |", flush=True)
    print(f"| Mean, without {CHOSEN_ON} | {' | '.join(f'{score:.1%}' for score in np.mean(unseen, axis=0))} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--data", type=Path, help="a folder that holds MNIST's four IDX files")
    parser.add_argument("--strokes", type=Path, help="Omniglot's strokes_background_small1.zip")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    compare_estimators(given.data)
    if given.strokes:
        compare_on_handwriting(given.strokes)
