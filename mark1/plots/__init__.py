"""Plots. Each function draws on the matplotlib axes `ax`, or else on a new pyplot figure, and returns the axes."""

from mark1.plots.answers import confusion, plane
from mark1.plots.learning import learning_curve
from mark1.plots.parts import device, probe
from mark1.plots.pictures import retina, weights
from mark1.plots.sweeps import sweep, sweep_map

__all__ = ["confusion", "device", "learning_curve", "plane", "probe", "retina", "sweep", "sweep_map", "weights"]
