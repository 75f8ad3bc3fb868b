from fractions import Fraction
from itertools import product
from math import inf, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import binom

from mark1 import InputError, Machine, build, theory

units = st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(-4, 4))


@given(units, st.sampled_from([0, 0.1, 0.3, 0.5]), st.sampled_from([0, 0.4, 1]))
def test_pa_and_pc_are_the_sums_over_every_way_that_the_wires_can_fall(unit, lit, overlap):
    excitatory, inhibitory, threshold = unit
    signs = [1] * excitatory + [-1] * inhibitory
    only = lit * (1 - overlap)
    regions = {(1, 1): lit * overlap, (1, 0): only, (0, 1): only, (0, 0): 1 - lit - only}
    first = both = 0
    for places in product(regions, repeat=len(signs)):
        chance = np.prod([regions[place] for place in places])
        fires = [sum(sign * place[k] for sign, place in zip(signs, places, strict=True)) >= threshold for k in (0, 1)]
        first = first + chance * fires[0]
        both = both + chance * all(fires)
    assert theory.pa(*unit, lit) == pytest.approx(first)
    assert theory.pc(*unit, lit, overlap) == pytest.approx(both / first if first else 0)


@pytest.mark.parametrize(
    "call",
    [lambda: theory.pa(3, 3, 1, 1.5), lambda: theory.pa(-1, 3, 1, 0.5), lambda: theory.pc(3, 3, 1, 0.8, 0.1),
     lambda: theory.cover(0, 3), lambda: theory.separable([[1, 0]], [1, 0]), lambda: theory.recall(0.1, 10, 0)],
)  # fmt: skip
def test_impossible_arguments_are_refused(call):
    with pytest.raises(InputError):
        call()


@given(st.integers(1, 1200), st.integers(1, 100))
def test_covers_function_is_a_binomial_tail(patterns, weights):
    assert theory.cover(patterns, weights) == pytest.approx(binom.cdf(weights - 1, patterns - 1, 0.5))
    assert theory.cover(2 * weights, weights) == 0.5


def test_the_separable_labellings_of_points_in_general_position_number_as_cover_says():
    points = np.vander(np.arange(1, 7), 3)  # any three rows are independent
    count = sum(bool(theory.separable(points, on)) for on in product((0, 1), repeat=6))
    assert Fraction(count, 64) == theory.cover(6, 3)


def test_104_of_the_functions_of_three_bits_are_threshold_functions():
    corners = [(*bits, 1) for bits in product((0, 1), repeat=3)]
    assert sum(bool(theory.separable(corners, on)) for on in product((0, 1), repeat=8)) == 104


@given(st.integers(1, 12).flatmap(lambda n: st.tuples(arrays(bool, (n, 5)), arrays(bool, n))))
def test_either_answer_comes_with_evidence_and_the_bound_holds_for_the_plain_rule(lesson):
    patterns, on = lesson
    rows = patterns * np.where(on, 1, -1)[:, None]
    found = theory.separable(patterns, on)
    if not found:
        assert found.proof.sum() == pytest.approx(1) and found.proof @ rows == pytest.approx(0, abs=1e-9)
        assert theory.novikoff_bound(patterns, on) == inf
        return
    assert (rows @ found.weights > 0.99).all()
    weights = np.zeros(5)
    corrections = 0
    while (rows @ weights <= 0).any():
        weights = weights + rows[np.argmax(rows @ weights <= 0)]
        corrections = corrections + 1
    assert corrections <= theory.novikoff_bound(patterns, on) + 1e-6 < inf


def test_orthogonal_patterns_meet_novikoffs_bound_exactly():
    assert theory.widest_margin(np.eye(9), np.arange(9) % 2) == pytest.approx(1 / sqrt(9))
    assert theory.novikoff_bound(np.eye(9), np.arange(9) % 2) == pytest.approx(9)


@pytest.mark.parametrize(
    "response",
    [{}, {"bias": True}, {"code": "one_each"}, {"code": "strongest"}, {"code": "strongest", "source_sets": "shared"},
     {"threshold_v": 0.12}, {"threshold_v": -0.12}, {"rule": "mean"}],
)  # fmt: skip
def test_a_lesson_is_solvable_just_when_the_ideal_machine_comes_to_learn_it(response):
    outcomes = set()
    for seed, count in product(range(3), (4, 9, 90)):
        images = np.random.default_rng(seed).random((count, 20, 20)) < 0.5
        labels = np.arange(count) % 3
        machine = Machine("ideal", seed, {"association.units": 18, "association.threshold": 1, "response": response})
        found = theory.solvable(machine, images, labels)
        machine.train(images, labels, passes=3000)
        assert bool(found) == (machine.score(images, labels) == 1)
        if not found:
            culprits = found.proof > 0
            assert not theory.solvable(machine, images[culprits], labels[culprits])
        outcomes.add(bool(found))
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("threshold_v", "labels", "dead_zone_v", "expected"),
    [(1, [0, 0, 1], 0.3, True), (1, [0, 0, 1], 0.4, False), (-1, [1, 1, 0], 0.3, True), (-1, [1, 1, 0], 0.4, False)],
)
def test_a_dead_zone_of_over_a_third_of_the_threshold_makes_and_unsolvable(threshold_v, labels, dead_zone_v, expected):
    """Each weight is below 1 - z and their sum is above 1 + z, which needs z < 1/3."""
    response = {"bias": False, "threshold_v": threshold_v, "dead_zone_v": dead_zone_v}
    machine = Machine("textbook", overrides={"photocells": {"rows": 1, "columns": 2}, "response": response})
    assert bool(theory.solvable(machine, [[[1, 0]], [[0, 1]], [[1, 1]]], labels)) == expected


def test_solvable_needs_a_label_for_each_picture():
    with pytest.raises(InputError, match="4 pictures and 3 labels"):
        theory.solvable(Machine(overrides={"response.code": "strongest"}), np.ones((4, 20, 20)), [0, 1, 2])


@pytest.mark.parametrize("on", [[1, 2, 2, 1], [0, -1, -1, 0], list("0110")])
@pytest.mark.parametrize("function", [theory.separable, theory.novikoff_bound])
def test_labels_that_are_not_sides_are_refused(function, on):
    with pytest.raises(InputError, match="labels == 2"):
        function([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]], on)


def test_formulas_take_arrays_and_whole_floats():
    assert theory.cover(np.array([2.0, 4, 80]), [2, 2, 40]).tolist() == [1, 0.5, 0.5]
    assert theory.pa(1, 0, 1, lit=np.linspace(0, 1, 5)) == pytest.approx(np.linspace(0, 1, 5))
    for threshold in 1.5, "1", [1, 2, 3]:
        with pytest.raises(InputError):
            theory.pa(5, 5, threshold, [0.1, 0.2])


def test_only_a_mark_one_can_be_asked_whether_it_could_solve_a_task():
    with pytest.raises(InputError, match="needs a Mark I"):
        theory.solvable(build("adaline"), np.ones((2, 4, 4)), [0, 1])


@pytest.mark.parametrize("function", [theory.separable, theory.novikoff_bound, theory.widest_margin])
@pytest.mark.parametrize("patterns", [np.ones((2, 1, 2)), [[0, 0, 1], [0, 1]], [["a"], ["b"]], [[np.nan], [1]], None])
def test_patterns_that_are_not_rows_of_numbers_are_refused(function, patterns):
    with pytest.raises(InputError, match="patterns"):
        function(patterns, [0, 1])
