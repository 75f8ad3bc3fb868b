"""The steps of a scenario. The runner, the console and the replays all drive a machine through these.

To add a kind of step, write an `Action` and list it in `WrittenStep`.
"""

from mark1.experiments.steps.action import Action, yaml_key
from mark1.experiments.steps.editing import Damage, Reset, Set, Turn, Wait, Wire
from mark1.experiments.steps.files import FINAL_MACHINE, Load, Probe, Program, Save
from mark1.experiments.steps.new_machine import NewMachine
from mark1.experiments.steps.presenting import MAX_PRESENTATIONS, Show, Teach, Train
from mark1.experiments.steps.step import Step, StepField, WrittenStep
from mark1.experiments.steps.testing import Bounds, Test

__all__ = [
    "FINAL_MACHINE",
    "MAX_PRESENTATIONS",
    "Action",
    "Bounds",
    "Damage",
    "Load",
    "NewMachine",
    "Probe",
    "Program",
    "Reset",
    "Save",
    "Set",
    "Show",
    "Step",
    "StepField",
    "Teach",
    "Test",
    "Train",
    "Turn",
    "Wait",
    "Wire",
    "WrittenStep",
    "yaml_key",
]
