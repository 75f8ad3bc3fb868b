"""Measures of a Mark I's A-units and dials, and what theory expects of them."""

import numpy as np

from mark1 import theory
from mark1.errors import InputError
from mark1.experiments.results import SetResult
from mark1.experiments.runner import Run
from mark1.hardware.capabilities import with_plugboard
from mark1.replays.measures.measure import Value, bundled_measure, deck_of


def _a_unit_settings(run: Run) -> tuple[int, int, int]:
    units = with_plugboard(run.learner).config.association
    return units.excitatory, units.inhibitory, units.threshold


def _lit(run: Run, result: SetResult) -> np.ndarray:
    return run.learner.retina(deck_of(run, result).light) > 0


def _overlap(rows: np.ndarray) -> float:
    """Taking the rows in pairs: the share of the first row's true values that are also true in the second."""
    first, second = rows[:-1:2], rows[1::2]
    return float((first & second).sum() / max(1, first.sum()))


@bundled_measure(share=True)
def pa(run: Run, result: SetResult) -> float:
    """The share of A-units that a picture fires."""
    return float(with_plugboard(run.learner).associate(deck_of(run, result).light).mean())


@bundled_measure(share=True)
def pa_formula(run: Run, result: SetResult) -> float:
    """Rosenblatt's Pa, for this machine's A-units and the lit share of these pictures."""
    return theory.pa(*_a_unit_settings(run), float(_lit(run, result).mean()))


@bundled_measure(share=True)
def pc(run: Run, result: SetResult) -> float:
    """Taking the pictures in pairs: the share of the A-units fired by the first that the second fires too."""
    return _overlap(with_plugboard(run.learner).associate(deck_of(run, result).light))


@bundled_measure(share=True)
def pc_formula(run: Run, result: SetResult) -> float:
    """Rosenblatt's Pc, for this machine's A-units and the lit share and overlap of those pairs."""
    lit = _lit(run, result)
    return theory.pc(*_a_unit_settings(run), float(lit.mean()), _overlap(lit))


@bundled_measure(share=True)
def recall_formula(run: Run, result: SetResult) -> float:
    """The curve that fits Rosenblatt's Figure 8, for this many A-units and patterns."""
    units, patterns = with_plugboard(run.learner).config.units, len(deck_of(run, result))
    return theory.recall(pa_formula(run, result), units, patterns)  # only their ratio counts


@bundled_measure(share=True)
def solvable(run: Run, result: SetResult) -> float:
    """1 if some setting of the dials would answer every picture, by linear programme, and otherwise 0."""
    deck = deck_of(run, result)
    return float(bool(theory.solvable(with_plugboard(run.learner), deck.light, deck.labels)))


@bundled_measure()
def novikoff_bound(run: Run, result: SetResult) -> float:
    """The most corrections that the perceptron rule can need for these pictures."""
    config = with_plugboard(run.learner).config
    starts = config.potentiometers.start_v, config.potentiometers.start_spread_v
    if any(starts) or config.trainer.margin_v or config.trainer.relative_margin:
        raise InputError("Novikoff's bound needs dials that start at zero, and a trainer with no margin", key="measure")
    deck = deck_of(run, result)
    return sum(
        theory.novikoff_bound(each.rows)
        for each in theory.demands(with_plugboard(run.learner), deck.light, deck.labels)
    )


@bundled_measure(share=True)
def cover_formula(run: Run, result: SetResult) -> float:
    """Cover's chance that one R-unit can learn random labels for this many pictures."""
    config = with_plugboard(run.learner).config
    return theory.cover(len(deck_of(run, result)), config.units + config.response.bias)


@bundled_measure()
def intercepts(run: Run, result: SetResult) -> Value:
    """For each cell of a machine with no A-units and one lamp: its threshold over that cell's weight."""
    machine = with_plugboard(run.learner)
    if machine.config.plugboard.wiring != "identity" or machine.r_units > 1:
        raise InputError("this measure needs identity wiring and one R-unit", key="measure")
    with np.errstate(all="ignore"):
        ratios = (machine.config.response.threshold_v - machine.biases[0]) / machine.values.ravel()
    return dict(enumerate(ratios.tolist(), 1))
