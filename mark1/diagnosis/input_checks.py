"""What can go wrong before the dials: at the retina, and among the A-units."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from math import ceil, sqrt
from threading import Thread
from typing import Any

import numpy as np

from mark1.diagnosis.case import LEARNED, Case, Remedy, Suspicion
from mark1.hardware.capabilities import has_plugboard
from mark1.theory import solvable

_TIME_LIMIT_S = 10  # for a linear programme
_MAX_TERMS = 10_000_000  # in a linear programme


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
    fault("afterimages", "photocells.fall_s", 0.25, "A cell takes {:g} s to fade, so each card lies over the last."),
    fault("broken wires", "plugboard.broken", 0.1, "{:.0%} of the wires carry nothing."),
    fault("removed A-units", "association.removed", 0.1, "{:.0%} of the A-units are removed, and never fire."),
)


def _lit(case: Case) -> np.ndarray:
    """The share of the retina that each picture lights; on a grey retina, its mean brightness."""
    return case.retinas.mean(axis=1) / (1 if case.retinas.dtype == bool else 255)


def retina(case: Case) -> Suspicion | None:
    if case.accuracy >= LEARNED or case.setting("photocells.threshold") is None:
        return None
    lit = _lit(case)
    cells = case.learner.config.photocells
    blank = np.mean(lit == 0)
    full = np.mean(lit > 0.95)
    brightest = int(case.light.max())
    seen = f"A picture lights {lit.mean() * cells.cells:.1f} of the {cells.cells} photocells on average"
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
            f"{seen}, and {blank:.0%} of them light none. The brightest ink is {brightest} of 255, "
            f"and a relay closes at {cells.threshold:g} of full light."
        )
        return Suspicion("a blank retina", evidence, [*remedies, case.machine(settings)], sure=bool(blank > 0.5))
    if lit.mean() > 0.75:
        between = round(float(np.mean((np.array([case.light.min(), brightest]) / 255) ** cells.gamma)), 3)
        remedies = [case.machine({"photocells.stuck_on": 0}), case.machine({"photocells.threshold": between}), negative]
        remedies += [case.camera(blur=0), case.machine({"photocells.threshold": between}) | negative]
        evidence = f"{seen}, and {full:.0%} of them light nearly all. Ink should be light, on a dark ground."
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
        f"Of {len(rates):,} A-units, {never:.0%} fire for no picture and {always:.0%} for every one; a picture fires "
        f"{rates.mean():.1%} on average. Excitation less inhibition is about {mean:.1f} ± {spread:.1f}, and the "
        f"threshold is {units.threshold}."
    )
    cause = "A-units that always fire" if rates.mean() > 0.5 or always > never else "A-units that never fire"
    sure = bool(never + always > 0.98 or silent > 0.5)
    return Suspicion(cause, evidence, [*remedies, _rewired(case)], sure)


def _rewired(case: Case, units: int | None = None) -> Remedy:
    """A working layer of A-units, with as many wires as the retina has room for."""
    wires = min(10, max(1, case.learner.config.photocells.cells // 4))
    return case.machine(
        {
            "photocells.grey": False,
            "association.signed": False,
            "plugboard.wiring": "random",
            "association.excitatory": wires,
            "association.inhibitory": wires,
            "association.threshold": 2 if wires > 4 else 1,
        }
        | _units(case, units or case.setting("association.units"), 2 * wires)
    )


def _units(case: Case, units: int, wires: int) -> dict[str, int]:
    fits = units * wires <= case.setting("plugboard.sockets") * case.learner.config.photocells.cells
    return {"association.units": units} | ({} if fits else {"plugboard.sockets": 0})


def _enlarged(case: Case) -> Iterator[Remedy]:
    """Ways to give the dials more to work with, the smallest first."""
    config = case.learner.config
    classes = len(case.learner.classes)
    units = max(512, 4 * config.units)
    wires = config.association.excitatory + config.association.inhibitory
    own = {"response.source_sets": "shared", "response.code": "strongest"}
    own_sets = case.machine(own | {"response.units": max(classes, config.response.units)}) if classes > 2 else {}
    if config.plugboard.wiring == "identity":
        yield case.machine({"response.bias": True})
    elif units <= 32_768:
        yield own_sets
        yield case.machine(_units(case, units, wires))
        if own_sets:
            yield own_sets | case.machine(_units(case, units, wires))
    yield _rewired(case, min(units, 32_768))


def _ceiling(patterns: np.ndarray, labels: np.ndarray) -> tuple[float, int]:
    """The best possible accuracy, and the number of pictures that share their pattern with another class.

    Pictures with the same pattern must all get the same answer.
    """
    packed = np.ascontiguousarray(np.packbits(patterns, axis=1) if patterns.dtype == bool else patterns)
    _, which = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_inverse=True)
    counts = np.zeros((which.max() + 1, labels.max() + 1), int)
    np.add.at(counts, (which, labels), 1)
    return counts.max(axis=1).sum() / len(labels), counts[np.count_nonzero(counts, axis=1) > 1].sum()


def collisions(case: Case) -> Suspicion | None:
    ceiling, shared = _ceiling(case.retinas if case.setting("photocells.grey") else case.active, case.labels)
    if ceiling >= LEARNED:
        return None
    evidence = (
        f"{shared:,} of {len(case.labels):,} pictures fire exactly the same A-units as a picture of another class, "
        f"so no setting of the dials gets more than {ceiling:.1%} right."
    )
    remedies: list[Remedy] = []
    retina_ceiling, shared_on_retina = _ceiling(case.retinas, case.labels)
    if retina_ceiling < LEARNED:
        evidence += f" {shared_on_retina:,} are the same on the retina already: check their labels, and the camera."
        finer = {f"photocells.{side}": max(20, case.setting(f"photocells.{side}")) for side in ("rows", "columns")}
        remedies = [case.camera(random_labels=False), case.camera(shift=0, blur=0), case.machine(finer)]
        remedies += [case.machine({"photocells.threshold": level}) for level in (0.25, 0.75)]
    return Suspicion(
        "different classes with the same A-unit pattern", evidence, [*remedies, *_enlarged(case)], sure=True
    )


def inseparable(case: Case) -> Suspicion | None:
    machine: Any = case.learner
    terms_per_active_unit = 2 * len(machine.classes) if machine.code == "strongest" else 1
    if case.accuracy >= LEARNED or np.count_nonzero(case.active) * terms_per_active_unit > _MAX_TERMS:
        return None
    try:
        found = _interruptible(lambda: solvable(machine, case.light, case.deck.labels[case.sample], _TIME_LIMIT_S))
    except TimeoutError:
        return None
    if found:
        return None
    evidence = (
        f"A linear programme proves that no values on these {machine.config.units:,} A-units answer the whole lesson "
        f"rightly: {np.count_nonzero(found.proof > 1e-9):,} of its pictures already contradict one another."
    )
    return Suspicion("a task that no setting of the dials can solve", evidence, _enlarged(case), sure=True)


def _interruptible(work: Callable[[], Any]) -> Any:
    """The solver does not return to Python until it is done, so it gets a thread and leaves this one to Ctrl-C."""
    result: Future[Any] = Future()

    def solve() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    Thread(target=solve, daemon=True).start()
    return result.result()


def capacity(case: Case) -> Suspicion | None:
    """For a lesson that is too large for the linear programme, or that is only just solvable."""
    if not has_plugboard(case.learner) or case.accuracy >= LEARNED:
        return None
    evidence = (
        f"{case.learner.config.units:,} A-units get {case.accuracy:.1%} of {len(case.deck):,} pictures in "
        f"{len(case.learner.classes)} classes right, and more passes help little."
    )
    return Suspicion("too few dials for the task", evidence, _enlarged(case))
