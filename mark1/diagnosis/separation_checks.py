"""Whether any setting of the dials could tell the lesson's classes apart."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any

import numpy as np

from mark1.diagnosis.case import LEARNED, Case, Remedy, Suspicion
from mark1.diagnosis.larger_machines import enlarged
from mark1.hardware.capabilities import has_plugboard
from mark1.theory import solvable
from mark1.theory.separability import separable
from mark1.wording import counted

_TIME_LIMIT_S = 10  # for a linear programme
_MAX_TERMS = 10_000_000  # in a linear programme
_UNSOLVABLE = "a task that no setting of the dials can solve"


def _ceiling(patterns: np.ndarray, labels: np.ndarray) -> tuple[float, int]:
    """The best possible accuracy, and the number of pictures that share their pattern with another class.

    Pictures with the same pattern must all get the same answer.
    """
    packed = np.ascontiguousarray(np.packbits(patterns, axis=1) if patterns.dtype == bool else patterns)
    _, which = np.unique(packed.view(f"V{packed[0].nbytes}").ravel(), return_inverse=True)
    counts = np.zeros((which.max() + 1, labels.max() + 1), int)
    np.add.at(counts, (which, labels), 1)
    return counts.max(axis=1).sum() / len(labels), counts[np.count_nonzero(counts, axis=1) > 1].sum()


def collisions(case: Case) -> Suspicion | None:
    ceiling, shared = _ceiling(case.retinas if case.setting("photocells.grey") else case.active, case.labels)
    if ceiling >= LEARNED:
        return None
    if case.is_table:
        return _colliding_rows(case, ceiling, shared)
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
        "different classes with the same A-unit pattern", evidence, [*remedies, *enlarged(case)], sure=True
    )


def _colliding_rows(case: Case, ceiling: float, shared: int) -> Suspicion:
    evidence = (
        f"{shared:,} of {len(case.labels):,} rows look the same to the machine as a row of another class, "
        f"so no setting of the dials gets more than {ceiling:.1%} right."
    )
    _, shared_in_table = _ceiling(case.measurements, case.labels)
    if shared_in_table:
        evidence += f" {shared_in_table:,} have the same value as such a row in every column that is used:"
        evidence += " check their labels, or add a column that tells them apart."
    if shared_in_table < shared:
        evidence += f" {shared - shared_in_table:,} differ in the table, but the machine does not see the difference."
    return Suspicion("rows of different classes that look the same", evidence, enlarged(case), sure=True)


def inseparable(case: Case) -> Suspicion | None:
    machine: Any = case.learner
    terms_per_active_unit = 2 * len(machine.classes) if machine.code == "strongest" else 1
    if case.accuracy >= LEARNED or np.count_nonzero(case.active) * terms_per_active_unit > _MAX_TERMS:
        return None
    try:
        found = _interruptible(lambda: solvable(machine, case.light, case.deck.label_names[case.sample], _TIME_LIMIT_S))
    except TimeoutError:
        return None
    if found:
        return None
    conflicting = np.count_nonzero(found.proof > 1e-9)
    evidence = (
        "A linear programme proves that no setting of the dials answers the whole lesson rightly: as this machine "
        f"sees them, {conflicting:,} of the {case.noun}s cannot all be answered rightly."
    )
    if case.is_table and case.setting("plugboard.wiring") == "identity":
        return _inseparable_rows(case, evidence)
    return Suspicion(_UNSOLVABLE, evidence, enlarged(case), sure=True)


def _inseparable_rows(case: Case, evidence: str) -> Suspicion | None:
    """Tells a table that no straight boundary separates from one whose boundary is bent by the reading."""
    in_table = _has_straight_boundary(case.measurements, case.labels)
    if in_table is False:
        evidence = (
            "A linear programme proves that no straight boundary separates the classes of the lesson's rows. Either "
            "the boundary is curved, which takes A-units, or the classes overlap."
        )
        return Suspicion("classes that no straight boundary separates", evidence, enlarged(case), sure=True)
    light, labels = _untied_rows(case)
    in_light = _has_straight_boundary(light, labels) if in_table and len(set(labels)) > 1 else None
    if in_light and len(labels) < len(case.labels):
        return None  # only rows that are rounded to the same light are in the way, and `collisions` weighs those
    if in_light is False:
        evidence = (
            "A straight boundary separates the lesson's rows as the table has them, but none separates their light. "
            "Each column is ranked on its own and rounded to a level of light, which bends the boundary."
        )
        return Suspicion("a straight boundary that is bent by ranking the columns", evidence, enlarged(case), sure=True)
    return Suspicion(_UNSOLVABLE, evidence, enlarged(case), sure=True)


def _untied_rows(case: Case) -> tuple[np.ndarray, np.ndarray]:
    """The light and the labels of the rows whose light no row of another class has."""
    light = case.light.reshape(len(case.light), -1)
    _, groups = np.unique(light, axis=0, return_inverse=True)
    groups = groups.ravel()
    label_of_group = np.zeros(groups.max() + 1, int)
    label_of_group[groups] = case.labels
    is_tied = np.isin(groups, groups[label_of_group[groups] != case.labels])
    return light[~is_tied], case.labels[~is_tied]


def _has_straight_boundary(rows: np.ndarray, labels: np.ndarray) -> bool | None:
    """Whether some weights and a bias for each class put the right class first. None if that takes too long."""
    from scipy import sparse

    classes = np.unique(labels)
    if 2 * rows.size * len(classes) > _MAX_TERMS:
        return None
    spread = rows.std(axis=0)
    standard = (rows - rows.mean(axis=0)) / np.where(spread > 0, spread, 1)
    inputs = sparse.csr_array(np.column_stack([standard, np.ones(len(rows))]))
    # Kesler's construction: an inequality for each row and each rival of its class.
    places, rivals = np.nonzero(labels[:, None] != classes)
    signs = [(labels[places] == each) * 1.0 - (classes[rivals] == each) for each in classes]
    inequalities = sparse.hstack([sparse.diags_array(sign) @ inputs[places] for sign in signs], format="csr")
    try:
        return bool(_interruptible(lambda: separable(inequalities, patience_s=_TIME_LIMIT_S)))
    except TimeoutError:
        return None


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
    inputs = counted(case.learner.config.units, "A-unit")
    if case.setting("plugboard.wiring") == "identity":
        inputs = f"no A-units and {counted(case.learner.config.units, 'photocell')}"
    evidence = (
        f"With {inputs}, it gets {case.accuracy:.1%} of {counted(len(case.deck), case.noun)} in "
        f"{len(case.learner.classes)} classes right."
    )
    return Suspicion("too few dials for the task", evidence, enlarged(case))
