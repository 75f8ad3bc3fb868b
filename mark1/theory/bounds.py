"""How long learning can take (Novikoff 1962), and how much can be learned (Cover 1965)."""

from math import comb, inf
from typing import Any

import numpy as np

from mark1.errors import InputError
from mark1.theory.arguments import elementwise
from mark1.theory.separability import signed


def widest_margin(patterns: Any, on: Any = True) -> float:
    """The greatest m such that some w of length 1 puts every pattern at least m on its side of zero; else 0.

    It is the distance from the origin to the convex hull of the signed patterns, found by non-negative least squares.
    """
    from scipy.optimize import nnls

    rows = np.unique(signed(patterns, on).toarray(), axis=0)
    shares, _ = nnls(np.vstack([rows.T, np.ones(len(rows))]), np.append(np.zeros(rows.shape[1]), 1))
    nearest = shares @ rows / shares.sum()
    return float(np.linalg.norm(nearest)) if (rows @ nearest).min() > 0 else 0.0


def novikoff_bound(patterns: Any, on: Any = True) -> float:
    """The most corrections that the perceptron rule can make, from zero and with unbounded weights: (R / m)^2.

    R is the length of the longest pattern and m the `widest_margin`. With no margin the bound is infinite.
    """
    margin = widest_margin(patterns, on)
    return float(signed(patterns, on).power(2).sum(axis=1).max()) / margin**2 if margin else inf


@elementwise
def cover(patterns: int, weights: int) -> float:
    """The chance that d `weights` can separate a random labelling of P `patterns` in general position.

        2^(1 - P) x sum of C(P - 1, k) for k < d

    It is one half at P = 2d. Patterns of 0 and 1 need not be in general position, and for them it is an upper bound.
    """
    if patterns < 1 or weights < 0:
        raise InputError(f"needs 1 or more patterns and 0 or more weights, not {patterns} and {weights}")
    return sum(comb(patterns - 1, k) for k in range(min(weights, patterns))) / (1 << (int(patterns) - 1))
