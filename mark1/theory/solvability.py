"""The inequalities that a training set imposes on a machine's dials (its weights), and whether they can all hold."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from mark1.core.labels import numbers_of, sorted_classes
from mark1.errors import InputError
from mark1.hardware import source_sets
from mark1.hardware.capabilities import HasPlugboard, with_plugboard
from mark1.hardware.response import lamp_table
from mark1.theory.separability import Separation, separable, signed


class Demand(NamedTuple):
    """A system of inequalities. The weights w satisfy it if every entry of `rows @ w` is positive."""

    rows: Any  # a sparse array
    pictures: np.ndarray  # which picture each row stands for, or -1


def demands(machine: HasPlugboard, images: Any, labels: Any) -> Iterator[Demand]:
    """A demand for each R-unit, on its own source set; or one for them all, where the strongest wins.

    The dials are taken to be perfect: free to turn, with no end stops. What fails here fails on any real dials too.
    """
    from scipy import sparse

    config = with_plugboard(machine).config
    classes = machine.classes or sorted_classes(labels)
    response = config.response
    wanted = numbers_of(labels, classes)
    r_units = config.r_units(len(classes))
    pictures = np.arange(len(wanted))
    inputs = machine.inputs(images)
    if len(inputs) != len(wanted):
        raise InputError(f"there are {len(inputs):,} pictures and {len(wanted):,} labels")
    code = config.code(len(classes))

    def source_set(r: int) -> Any:
        own = inputs[:, source_sets.members(config, r_units, r)]
        if response.bias:
            own = np.column_stack([own, np.ones(len(own), bool)])
        own = sparse.csr_array(own, dtype=float)
        if response.rule == "mean":
            active = (own != 0).sum(axis=1)
            own = sparse.diags_array(1 / np.maximum(1, active)) @ own
        return own

    if code == "strongest":  # Kesler's construction: a row for each picture and each of its rivals
        pictures, rivals = np.nonzero(wanted[:, None] != np.arange(r_units))
        sides = [(wanted[pictures] == r) * 1.0 - (rivals == r) for r in range(r_units)]
        blocks = [sparse.diags_array(side) @ source_set(r)[pictures] for r, side in enumerate(sides)]
        yield Demand(sparse.hstack(blocks, format="csr"), pictures)
        return
    for r in range(r_units):
        on = lamp_table(code, len(classes), r_units)[wanted, r]
        own = source_set(r)
        if abs(response.threshold_v) <= response.dead_zone_v:
            yield Demand(signed(own, on), pictures)
        else:  # the dials can be scaled at will, so a fixed threshold is one more weight, which must stay positive
            edges_v = response.threshold_v + np.where(on, response.dead_zone_v, -response.dead_zone_v)
            threshold = -edges_v[:, None] / abs(response.threshold_v)  # each sum must clear its edge of the dead zone
            rows = sparse.block_array([[own, threshold], [None, np.ones((1, 1))]])
            yield Demand(signed(rows, np.append(on, 1)), np.append(pictures, -1))


def solvable(machine: HasPlugboard, images: Any, labels: Any, patience_s: float | None = None) -> Separation:
    """Would any setting of the dials answer all these pictures rightly, each shown alone to a rested retina?

    If not, `proof` has a share for each picture, and those with a share above zero already contradict one another.
    Raises `TimeoutError` if one linear programme takes over `patience_s`.
    """
    weights = []
    for rows, pictures in demands(machine, images, labels):
        found = separable(rows, patience_s=patience_s)
        if found.proof is not None:
            return Separation(None, np.bincount(pictures + 1, found.proof)[1:])
        weights.append(np.asarray(found.weights))
    return Separation(np.concatenate(weights), None)
