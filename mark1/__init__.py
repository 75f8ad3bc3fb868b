"""Rosenblatt's Mark I Perceptron (1960), simulated as hardware."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from mark1.version import __version__ as __version__

if TYPE_CHECKING:
    from mark1 import plots as plots
    from mark1.core.config import LearnerConfig as LearnerConfig
    from mark1.core.interrupts import interrupted as interrupted
    from mark1.core.learner import Learner as Learner
    from mark1.core.learner import Readout as Readout
    from mark1.core.loading import build_learner as build  # noqa: F401
    from mark1.core.loading import load_learner as load  # noqa: F401
    from mark1.core.loading import register_learner as register_learner
    from mark1.core.snapshot import Layer as Layer
    from mark1.errors import InputError as InputError
    from mark1.estimator import Mark1Classifier as Mark1Classifier
    from mark1.experiments.runner import Run as Run
    from mark1.hardware.config import RetinaConfig as RetinaConfig
    from mark1.hardware.devices.device import Device as Device
    from mark1.hardware.devices.device_array import register_device as register_device
    from mark1.hardware.devices.numpy_device import NumpyDevice as NumpyDevice
    from mark1.hardware.engine.probes import Probe as Probe
    from mark1.hardware.engine.retina_learner import RetinaLearner as RetinaLearner
    from mark1.hardware.machine import Machine as Machine
    from mark1.notebook import show as show
    from mark1.replays.measures import register_measure as register_measure
    from mark1.replays.running import run as run
    from mark1.settings.model import setting as setting
    from mark1.stimuli.deck import Deck as Deck
    from mark1.stimuli.deck import make_deck as make_deck
    from mark1.stimuli.sets import StimulusSet as StimulusSet
    from mark1.stimuli.source import register_source as register_source
    from mark1.sweeps.whole_sweep import sweep as sweep

# Exported lazily, because importing numba takes longer than all of `mark1 --help`.
_EXPORTS = {
    "Deck": "mark1.stimuli.deck:Deck",
    "Device": "mark1.hardware.devices.device:Device",
    "InputError": "mark1.errors:InputError",
    "Layer": "mark1.core.snapshot:Layer",
    "Learner": "mark1.core.learner:Learner",
    "LearnerConfig": "mark1.core.config:LearnerConfig",
    "Machine": "mark1.hardware.machine:Machine",
    "Mark1Classifier": "mark1.estimator:Mark1Classifier",
    "NumpyDevice": "mark1.hardware.devices.numpy_device:NumpyDevice",
    "Probe": "mark1.hardware.engine.probes:Probe",
    "Readout": "mark1.core.learner:Readout",
    "RetinaConfig": "mark1.hardware.config:RetinaConfig",
    "RetinaLearner": "mark1.hardware.engine.retina_learner:RetinaLearner",
    "Run": "mark1.experiments.runner:Run",
    "StimulusSet": "mark1.stimuli.sets:StimulusSet",
    "build": "mark1.core.loading:build_learner",
    "interrupted": "mark1.core.interrupts:interrupted",
    "load": "mark1.core.loading:load_learner",
    "make_deck": "mark1.stimuli.deck:make_deck",
    "register_device": "mark1.hardware.devices.device_array:register_device",
    "register_learner": "mark1.core.loading:register_learner",
    "register_measure": "mark1.replays.measures:register_measure",
    "register_source": "mark1.stimuli.source:register_source",
    "run": "mark1.replays.running:run",
    "show": "mark1.notebook:show",
    "sweep": "mark1.sweeps.whole_sweep:sweep",
    "setting": "mark1.settings.model:setting",
}
_SUBPACKAGES = "plots", "stimuli", "theory"
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return resolve_name(f"mark1.{name}:")
    if name not in _EXPORTS:
        raise AttributeError(f"module 'mark1' has no attribute {name!r}")
    return resolve_name(_EXPORTS[name])


def __dir__() -> list[str]:
    return [*__all__, *_SUBPACKAGES, "__version__"]
