"""A run's summary for the terminal."""

from typing import TYPE_CHECKING

from mark1.cli import terminal
from mark1.wording import duration

if TYPE_CHECKING:
    from mark1.experiments.runner import Run

_MAX_NAMED = 6


def say_results(run: "Run", wall_s: float) -> None:
    from mark1.hardware.capabilities import has_devices, write_costs
    from mark1.hardware.devices.settings import ENERGY_KEYS

    learner = run.learner
    names = [str(learner.class_name(place)) for place in range(len(learner.classes))]
    shown = names if len(names) <= _MAX_NAMED else [*names[:_MAX_NAMED], "..."]
    terminal.say(f"{run.plan.title} (seed {learner.seed}; {len(names):,} classes: {', '.join(shown)})")
    if learner.reading:
        terminal.say(f"Input: {learner.reading}.")
    terminal.say_table((f"  {result.kind}", result.describe()) for result in run.results)
    costs = write_costs(learner)
    if costs and has_devices(learner):
        terminal.say(f"Device: {learner.devices.config.device.title or 'a plain cell'}.")
    if costs:
        pulses = f"{costs['pulses_written']:,} pulses were written, at most {costs['most_to_one_cell']:,} to one cell."
        energy = costs.get("write_energy_j")
        terminal.say(f"{pulses} The cells alone took {energy:.3g} J; no circuit is modelled." if energy else pulses)
    if costs and has_devices(learner):
        missing = learner.devices.config.device.keys_missing_for_energy()
        if 0 < len(missing) < 2 * len(ENERGY_KEYS):  # a device that gives none of them asks for no energy
            terminal.say(f"No write energy is given, because it also needs {', '.join(missing)}.")
    times = f"Machine time {duration(learner.time_s)}, wall time {duration(wall_s)}."
    terminal.say(f"{times} Fingerprint {learner.fingerprint}.")
