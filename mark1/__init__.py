"""Rosenblatt's Mark I Perceptron (1960), simulated as hardware."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mark1.errors import InputError
    from mark1.estimator import Mark1Classifier
    from mark1.hardware.engine.probes import Probe
    from mark1.hardware.machine import Machine

__version__ = "0.2.0"
__all__ = ["InputError", "Machine", "Mark1Classifier", "Probe"]

# Exported lazily, because importing numba takes longer than all of `mark1 --help`.
_HOMES = {
    "InputError": "mark1.errors",
    "Machine": "mark1.hardware.machine",
    "Mark1Classifier": "mark1.estimator",
    "Probe": "mark1.hardware.engine.probes",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mark1' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
