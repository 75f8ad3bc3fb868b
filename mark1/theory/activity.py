"""Rosenblatt's (1958) chances that a randomly wired A-unit fires. They take the retina to be infinitely fine.

An A-unit has x `excitatory` and y `inhibitory` wires and the `threshold` t. A stimulus lights a share R of the retina.
B(n, k, p) is the binomial probability of k in n.
"""

from math import sqrt
from statistics import NormalDist

import numpy as np

from mark1.errors import InputError, quoted
from mark1.theory.arguments import elementwise


@elementwise
def pa(excitatory: int, inhibitory: int, threshold: int, lit: float) -> float:
    """The share of A-units that a stimulus fires.

    Pa = sum of B(x, e, R) B(y, i, R) over all e and i with e - i >= t
    """
    _require_shares(lit=lit)
    e = _binomial(excitatory, lit)
    i = _binomial(inhibitory, lit)
    return float(np.convolve(e, i[::-1])[max(0, threshold + inhibitory) :].sum())


@elementwise
def pc(excitatory: int, inhibitory: int, threshold: int, lit: float, overlap: float) -> float:
    """The share of the A-units that one stimulus fires which a second, of the same area, fires too.

    The second keeps the share C (`overlap`) of the first. So it leaves L = 1 - C of the first dark, and lights
    G = R L / (1 - R) of the rest. Of e lit excitatory wires it loses le and, of the others, gains ge; likewise for i.

        Pc = 1/Pa x sum of B(x,e,R) B(y,i,R) B(e,le,L) B(i,li,L) B(x-e,ge,G) B(y-i,gi,G)
             over e - i >= t and (e - le + ge) - (i - li + gi) >= t

    The paper prints other limits for i; only these give its figures. Pc is 0 where no unit fires.
    """
    _require_shares(lit=lit, overlap=overlap)
    fresh = lit * (1 - overlap)
    if fresh > 1 - lit + 1e-9:
        raise InputError(f"two stimuli that each light {lit:g} of the retina must overlap by more", key="overlap")
    gained = min(1.0, fresh / (1 - lit)) if lit < 1 else 0.0

    def joint(wires: int) -> np.ndarray:
        """[j, k]: the chance that the first stimulus lights j of these wires, and the second k."""
        second = [np.convolve(_binomial(j, overlap), _binomial(wires - j, gained)) for j in range(wires + 1)]
        return _binomial(wires, lit)[:, None] * second

    fires = np.subtract.outer(np.arange(excitatory + 1), np.arange(inhibitory + 1)) >= threshold
    both = (fires * (joint(excitatory) @ fires @ joint(inhibitory).T)).sum()
    return float(both / pa(excitatory, inhibitory, threshold, lit)) if both else 0.0


@elementwise
def recall(active: float, units: int, patterns: int) -> float:
    """The chance of recalling one of n random `patterns` for each of two responses, with N `units` in each source set.

        Phi(sqrt((1 - Pa) N / 2n))

    This is the mean system under forced alpha reinforcement. The form is fitted to Rosenblatt's Figure 8 and is not
    his: the equation that he prints does not give that figure.
    """
    _require_shares(active=active)
    if units < 0 or patterns < 1:
        raise InputError(f"needs 0 or more units and 1 or more patterns, not {units} and {patterns}")
    return NormalDist().cdf(sqrt((1 - active) * units / (2 * patterns)))


def _binomial(count: int, chance: float) -> np.ndarray:
    """B(count, k, chance) for every k."""
    if count < 0:
        raise InputError(f"a number of wires should be 0 or more, not {count}")
    chances = np.ones(1)
    for _ in range(count):
        chances = np.convolve(chances, (1 - chance, chance))
    return chances


def _require_shares(**shares: float) -> None:
    for name, share in shares.items():
        if not 0 <= share <= 1:
            raise InputError(f"should be a share from 0 to 1, not {quoted(share)}", key=name)
