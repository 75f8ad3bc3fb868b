"""Measures of any learner's answers."""

import numpy as np

from mark1.experiments.results import SetResult, TestResult, TrainResult
from mark1.experiments.runner import Run
from mark1.replays.measures.measure import Value, bundled_measure


@bundled_measure(share=True, of_test=True)
def worst_class(run: Run, result: TestResult) -> float:
    """The accuracy of the class that fares worst."""
    counts = result.confusion
    shown = counts.sum(axis=1)
    return float(np.min(counts.diagonal()[shown > 0] / shown[shown > 0]))


@bundled_measure(share=True, of_test=True)
def sorting(run: Run, result: TestResult) -> float:
    """The accuracy if the answers are renamed to suit the machine, as is fair when nobody told it the names."""
    from scipy.optimize import linear_sum_assignment

    counts = result.confusion
    return float(counts[linear_sum_assignment(counts[:, :-1], maximize=True)].sum() / counts.sum())


@bundled_measure()
def crossings(run: Run, result: SetResult) -> Value:
    """For each cell: the brightness at which it alone changes the answer to a dark card, or infinity."""
    shape = run.learner.config.photocells.shape
    found = {}
    for number, place in enumerate(np.ndindex(shape), 1):
        cards = np.zeros((256, *shape), np.uint8)
        cards[:, *place] = np.arange(256)
        answers = run.learner.read(run.learner.frames_of_light(cards)).answers
        found[float(number)] = float(np.min(np.flatnonzero(answers != answers[0]) / 255, initial=np.inf))
    return found


@bundled_measure(share=True, of_test=True)
def thirds(run: Run, result: TestResult) -> Value:
    """The accuracy on the first, second and third of every three frames."""
    right = result.answers == result.expected
    return {place + 1: float(right[place::3].mean()) for place in range(min(3, len(right)))}


@bundled_measure(curve_column="errors")
def first_clean_pass(run: Run, result: TrainResult) -> float:
    """When a training first made a whole pass with no errors, or infinity if it made none."""
    return result.first_clean_pass


@bundled_measure(share=True, of_test=True)
def mean_of_tests(run: Run, result: TestResult) -> float:
    """The mean accuracy of all the run's tests on that set."""
    return float(np.mean([test.accuracy for test in run.tests if test.stimuli == result.stimuli]))
