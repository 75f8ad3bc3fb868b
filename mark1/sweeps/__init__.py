"""Sweeps: a grid of settings over many seeds. They reach a machine only through `Learner`, so any kind will do."""

from mark1.sweeps.grid import Sweep, parse_axes
from mark1.sweeps.journal import Journal
from mark1.sweeps.workers import run_sweep

__all__ = ["Journal", "Sweep", "parse_axes", "run_sweep"]
