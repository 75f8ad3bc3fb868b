"""A small machine of every kind, and a lesson that each can learn."""

from io import BytesIO

import numpy as np

import mark1
from mark1.settings.bundled import bundled
from mark1.stimuli import StimulusSet, make_deck


@mark1.register_device("saturating")
class Saturating(mark1.NumpyDevice):
    """Its steps shrink toward the ends of its range, and it leaks."""

    def pulsed(self, volts, counts, key):
        noise = np.random.default_rng(key % 2**63).normal(1, 0.1, volts.shape)
        return volts + counts * self.config.pulse_v * noise * (1 - np.sign(counts) * volts / 11)

    def aged(self, volts, seconds):
        return volts * (1 - self.config.potentiometers.decay) ** (seconds / 0.5)


SUCCESSORS = [name for name, path in bundled("configs").items() if path.parent.name == "successors"]
ONE_OF_EACH_KIND = ["mark1", "mlp", "lbfgs", "autoencoders", "lstm", "hierarchy", "mlp-1960", "crossbar", "adaline"]
SMALL = {
    "annealing": {"network.hidden": [], "search.evaluations": 300},
    "hierarchy": {"lower.photocells": {"rows": 6, "columns": 6}, "stride": 2},
    "lbfgs": {"search.evaluations": 5},
}
HARDER = {  # more to carry from one block to the next
    "parts of a batch": ("mlp", {"descent.batch": 7, "descent.drop_every": 100}),
    "a batch of the whole lesson": ("mlp", {"descent.batch": 0}),
    "a wide layer": ("mlp", {"network.hidden": 200, "descent.batch": 40}),
    "early stopping": ("mlp", {"stopping.patience": 1}),
    "noisy cells": ("mlp", {"photocells": {"read_noise": 0.05, "fall_s": 0.2, "grey": False}}),
    "restarts": ("lbfgs", {"search": {"method": "restarts", "evaluations": 5}}),
    "a stream": ("lstm", {"recurrence": {"stream": True, "reach": 3}, "descent.batch": 4}),
    "worn hierarchy": ("hierarchy", {"lower": {"base": "worn", "plugboard": {"sockets": 0}}} | SMALL["hierarchy"]),
}
FEW_UNITS = {"association.units": 120, "plugboard.sockets": 0}
MARK_ONES = {name: (name, FEW_UNITS) for name in ("mark1", "ideal", "worn", "large", "textbook")} | {
    "cells in a Mark I": ("mark1", FEW_UNITS | {"device": {"base": "epiram", "pair": True, "drift": 0.05}}),
    "a NumPy device in a Mark I": ("mark1", FEW_UNITS | {"device": "saturating"}),
    "a NumPy device in a network": ("mlp-1960", {"device": "saturating", "network.hidden": 6}),
}
CASES = MARK_ONES | {name: (name, SMALL.get(name, {})) for name in [*SUCCESSORS, "adaline"]} | HARDER
DECK = make_deck(StimulusSet(letters="EXO", count=300, shift=0.5), (8, 8), 1, "lesson")


def built(name, changes=None, seed=1):
    retina = {"photocells.rows": 8, "photocells.columns": 8}
    return mark1.build(name, seed, retina | (changes or {}))


def written(learner):
    learner.write(file := BytesIO())
    return file.getvalue()
