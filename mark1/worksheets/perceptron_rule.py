"""The checks of worksheet 1: the perceptron rule, by hand and in code, up to XOR."""

from itertools import product
from typing import Any

import numpy as np

from mark1.worksheets.checks import Checks, Wrong, as_number, as_numbers, require, result_of

check = Checks()

_CARDS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
_AND = 0, 0, 0, 1
_XOR = 0, 1, 1, 0


def _sums(weights: Any, bias: float, inputs: np.ndarray = _CARDS) -> np.ndarray:
    """As on paper, where 0.2 + 0.1 - 0.3 is exactly 0."""
    sums = inputs @ weights + bias
    return np.where(abs(sums) <= 1e-12 * (abs(inputs) @ np.abs(weights) + abs(bias)), 0, sums)


def _answers(weights: Any, bias: float, inputs: np.ndarray = _CARDS) -> tuple[int, ...]:
    return tuple((_sums(weights, bias, inputs) > 0).astype(int).tolist())


def _corrected(weights: np.ndarray, bias: float, card: np.ndarray, target: int) -> tuple[np.ndarray, float]:
    error = target - int(card @ weights + bias > 0)
    return weights + error * card, bias + error


@check.question(1)
def _four_answers(answers: Any) -> None:
    given = as_numbers(answers, (4,), "a list of four answers")
    require(np.isin(given, (0, 1)).all(), "Each answer is 0 or 1. The sums are only a step on the way.")
    require(tuple(given) == _answers([2, -1], 0.5), "Write out all four sums. Mind the signs, and the bias.")


@check.question(2)
def _weights_for_and(weights: Any, bias: Any) -> str:
    weights = as_numbers(weights, (2,), "a list of two weights")
    right = np.sum(np.equal(_answers(weights, as_number(bias)), _AND))
    remark = _about_ties(weights, as_number(bias))
    require(right == 4, f"These get {right} of the 4 cards right. Try them in the plot above. {remark}".rstrip())
    return remark


def _about_ties(weights: np.ndarray, bias: float) -> str:
    tied = " and ".join(str(tuple(card)) for card in _CARDS[_sums(weights, bias) == 0].tolist())
    if not tied:
        return ""
    return f'The sum is exactly 0 for {tied}. Our rule answers 0 there, but the machine in the plot "says nothing".'


@check.question(3)
def _two_passes_by_hand(weights: Any, bias: Any) -> None:
    given = [*as_numbers(weights, (2,), "a list of two weights"), as_number(bias)]
    state = np.zeros(2), 0.5
    after_each_pass = []
    for _ in range(2):
        for card, target in zip(_CARDS, _AND, strict=True):
            state = _corrected(*state, card, target)
        after_each_pass.append([*state[0], state[1]])
    require(given != after_each_pass[0], "That is right for one pass. Go through the cards once more.")
    require(given == after_each_pass[1], "Each card meets the weights that the card before it left behind.")


@check.question(4)
def _the_rule_in_code(step: Any) -> None:
    starts = ([1.0, -2.0], 0.5), ([-1.0, 3.0], -1.5), ([0.0, 0.0], 0.0), ([0.5, 1.0, -3.0], 1.0)
    for (start, bias), target in product(starts, (0, 1)):
        for card in np.array(list(product((0, 1), repeat=len(start)))):
            case = f"weights {start}, bias {bias}, card {card.tolist()} and target {target}"
            result = result_of(step, np.array(start), bias, card.copy(), target, case=case)
            require(isinstance(result, tuple | list) and len(result) == 2, "Return two things: weights, and a bias.")
            weights = as_numbers(result[0], (len(start),), "an array with as many weights as it was given")
            wanted_weights, wanted_bias = _corrected(np.array(start), bias, card, target)
            require(np.allclose(weights, wanted_weights), f"The new weights are wrong for {case}. Work it by hand.")
            require(np.isclose(as_number(result[1]), wanted_bias), f"The new bias is wrong for {case}.")
            again = f"weights {weights.tolist()}, bias {result[1]}, card {card.tolist()} and target {target}"
            again += ", on its second call with that card"
            result_of(step, *result, card.copy(), target, case=again)


@check.question(5)
def _tables_that_cannot_be_learned(tables: Any) -> None:
    try:
        given = {tuple(int(target) for target in table) for table in tables}
    except (TypeError, ValueError):
        raise Wrong("Give a list of tables, each with four targets, such as [(0, 0, 0, 1)].") from None
    every = set(product((0, 1), repeat=4))
    require(given <= every, "Each table has four targets, and each target is 0 or 1.")
    lines = product((-1, 0, 1), (-1, 0, 1), (-1.5, -0.5, 0.5, 1.5))  # these make every cut that a line can make
    learnable = {_answers([w1, w2], bias) for w1, w2, bias in lines}
    require(given.isdisjoint(learnable), "A perceptron can learn at least one of these. Did it get enough passes?")
    require(given == every - learnable, "Your list is not complete. Try all 16 tables.")


@check.question(6)
def _a_third_input(feature: Any, weights: Any, bias: Any) -> None:
    third = [as_number(result_of(feature, x1, x2, case=f"the card {x1, x2}")) for x1, x2 in _CARDS.tolist()]
    on_no_cards = third[0], third[3]
    on_yes_cards = third[1], third[2]
    decides_alone = min(on_yes_cards) > max(on_no_cards) or max(on_yes_cards) < min(on_no_cards)
    require(not decides_alone, "That feature is the whole task again. Find a simpler one.")
    inputs = np.column_stack([_CARDS, third])
    answers = _answers(as_numbers(weights, (3,), "a list of three weights"), as_number(bias), inputs)
    right = np.sum(np.equal(answers, _XOR))
    hint = "Start from the weights for OR. Which card of XOR do they get wrong, and what marks it out?"
    require(right == 4, f"These get {right} of the 4 cards right. {hint}")


@check.question(7)
def _the_chance_of_good_wiring(chance: Any) -> None:
    for units in range(1, 9):
        wirings = list(product("AB", repeat=units))
        share = sum(len(set(wiring)) == 2 for wiring in wirings) / len(wirings)
        hint = f"It is wrong for n = {units}. List the ways to wire that many, and count those that fail."
        given = as_number(result_of(chance, units, case=f"n = {units}"))
        require(0 <= given <= 1, f"A chance is from 0 to 1, and for n = {units} yours is {given:g}.")
        require(np.isclose(given, share), hint)
