"""Formulas and proofs against which the simulated machine is checked."""

from mark1.theory.activity import pa, pc, recall
from mark1.theory.bounds import cover, novikoff_bound, widest_margin
from mark1.theory.separability import Separation, separable
from mark1.theory.solvability import demands, solvable

__all__ = [
    "Separation",
    "cover",
    "demands",
    "novikoff_bound",
    "pa",
    "pc",
    "recall",
    "separable",
    "solvable",
    "widest_margin",
]
