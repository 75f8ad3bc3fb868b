"""What can go wrong before the dials: at the retina, and among the A-units."""

from collections.abc import Callable
from math import ceil, sqrt
from typing import Any

import numpy as np

from mark1.core.input_reading import PictureReading
from mark1.diagnosis.case import LEARNED, Case, Suspicion
from mark1.diagnosis.larger_machines import rewired


def fault(cause: str, key: str, harmless: float, evidence: str) -> Callable[[Case], Suspicion | None]:
    """A check for an imperfection that is above its harmless level. `evidence` has a place for its value."""

    def check(case: Case) -> Suspicion | None:
        value = case.setting(key) or 0
        if abs(value) <= harmless:
            return None
        return Suspicion(cause, evidence.format(value), [case.machine({key: 0})])

    return check


FAULTS = (
    fault("dead photocells", "photocells.dead", 0.1, "{:.0%} of the photocells never respond."),
    fault("stuck photocells", "photocells.stuck_on", 0.1, "{:.0%} of the photocells always read full light."),
    fault("read noise", "photocells.read_noise", 0.1, "The noise at each read is {:.0%} of full light."),
    fault("afterimages", "photocells.fall_s", 0.25, "A cell takes {:g} s to fade, so each input lies over the last."),
    fault("broken wires", "plugboard.broken", 0.1, "{:.0%} of the wires carry nothing."),
    fault("removed A-units", "association.removed", 0.1, "{:.0%} of the A-units are removed, and never fire."),
)


def _lit(case: Case) -> np.ndarray:
    """The share of the retina that each picture lights; on a grey retina, its mean brightness."""
    return case.retinas.mean(axis=1) / (1 if case.retinas.dtype == bool else 255)


def cropping(case: Case) -> Suspicion | None:
    reading = case.deck.reading
    if not (case.spec.folder and isinstance(reading, PictureReading) and reading.page.crop == "figure"):
        return None
    evidence = "Each figure is centred and scaled, so its place and size cannot tell the classes apart."
    return Suspicion("figures that differ by place or size", evidence, [case.camera(crop="none")], must_cure=True)


def retina(case: Case) -> Suspicion | None:
    if case.accuracy >= LEARNED or case.setting("photocells.threshold") is None:
        return None
    lit = _lit(case)
    cells = case.learner.config.photocells
    blank = np.mean(lit == 0)
    full = np.mean(lit > 0.95)
    brightest = int(case.light.max())
    seen = f"A {case.noun} lights {lit.mean() * cells.cells:.1f} of the {cells.cells} photocells on average"
    brightest_part = "value" if case.is_table else "ink"
    negative = case.camera(invert=not case.spec.invert)
    if blank > 0.5 or lit.mean() < 0.025:
        half = max(0.001, round((brightest / 255) ** cells.gamma / 2, 3))
        settings: dict[str, Any] = {"photocells.dead": 0, "photocells.rise_s": 0, "photocells.threshold": half}
        remedies = [
            case.machine({"photocells.dead": 0}),
            case.camera(blur=0),
            case.camera(shift=0),
            case.camera(size=0.7 if case.spec.size else None),
            case.machine({"photocells.threshold": half}),
            case.machine({"photocells.rise_s": 0}),
        ]
        evidence = (
            f"{seen}, and {blank:.0%} of them light none. The brightest {brightest_part} is {brightest} of 255, "
            f"and a relay closes at {cells.threshold:g} of full light."
        )
        return Suspicion("a blank retina", evidence, [*remedies, case.machine(settings)], sure=bool(blank > 0.5))
    if lit.mean() > 0.75:
        between = round(float(np.mean((np.array([case.light.min(), brightest]) / 255) ** cells.gamma)), 3)
        remedies = [case.machine({"photocells.stuck_on": 0}), case.machine({"photocells.threshold": between}), negative]
        remedies += [case.camera(blur=0), case.machine({"photocells.threshold": between}) | negative]
        evidence = f"{seen}, and {full:.0%} of them light nearly all."
        if not case.is_table:
            evidence += " Ink should be light, on a dark ground."
        return Suspicion("a flooded retina", evidence, remedies, sure=bool(full > 0.5))
    return None


def a_units(case: Case) -> Suspicion | None:
    if case.setting("plugboard.wiring") == "identity" or case.setting("units") < 16 or case.accuracy >= LEARNED:
        return None
    rates = case.active.mean(axis=0)
    units = case.setting("association")
    never = np.mean(rates == 0)
    always = np.mean(rates == 1)
    silent = np.mean(~case.active.any(axis=1))
    if never + always < 0.7 and silent < 0.2 and 0.01 < rates.mean() < 0.9:
        return None
    lit = float(_lit(case).mean())
    mean = lit * (units.excitatory - units.inhibitory)
    spread = sqrt((units.excitatory + units.inhibitory) * lit * (1 - lit))
    remedies = [case.machine({"association.threshold": ceil(mean + z * spread)}) for z in (0.5, 1, 0)]
    evidence = (
        f"Of {len(rates):,} A-units, {never:.0%} fire for no {case.noun} and {always:.0%} for every one; "
        f"a {case.noun} fires {rates.mean():.1%} on average. "
        f"Excitation less inhibition is about {mean:.1f} ± {spread:.1f}, and the threshold is {units.threshold}."
    )
    cause = "A-units that always fire" if rates.mean() > 0.5 or always > never else "A-units that never fire"
    sure = bool(never + always > 0.98 or silent > 0.5)
    return Suspicion(cause, evidence, [*remedies, rewired(case)], sure)
