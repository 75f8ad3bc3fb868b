"""What a check says about an answer that fails, or that would fail in a later cell."""

import numpy as np
import pytest

from mark1.worksheets import broken_hardware, own_drawings, perceptron_rule


def fails(*arguments):
    return 1 / 0


@pytest.mark.parametrize(
    ("sheet", "number", "more", "case"),
    [
        (perceptron_rule, 4, (), "card [0, 0] and target 0"),
        (perceptron_rule, 6, ([1, 1, 1], 0), "the card (0, 0)"),
        (perceptron_rule, 7, (), "n = 1"),
        (own_drawings, 1, (), "labelled 'a' and 'b'"),
        (own_drawings, 2, (), "cells = 2"),
        (own_drawings, 3, (), "512 booleans"),
        (own_drawings, 5, (), "a small letter"),
        (broken_hardware, 1, (), "0.8 of 'units'"),
        (broken_hardware, 4, (), "the scores [0.9"),
    ],
)
def test_an_error_is_told_with_its_case_and_its_line(sheet, number, more, case, capsys):
    sheet.check(number, fails, *more)
    said = capsys.readouterr().out
    for part in "✗", case, "return 1 / 0", "ZeroDivisionError: division by zero":
        assert part in said


@pytest.mark.parametrize(
    ("convert", "verdict"),
    [(np.int64, "✓"), (np.float64, "`dtype`"), (np.ndarray.tolist, "as a NumPy array")],
)
def test_moved_pictures_must_suit_the_later_cells(convert, verdict, capsys):
    own_drawings.check(2, lambda images, cells: convert(np.pad(images, ((0, 0), (0, 0), (cells, 0)))[:, :, :20]))
    assert verdict in capsys.readouterr().out


def test_a_function_may_not_spoil_what_later_cells_use(capsys):
    def overlap(first, second):
        second &= first
        return second.sum() / first.sum()

    own_drawings.check(3, overlap)
    assert "changes an array" in capsys.readouterr().out


@pytest.mark.parametrize(("rotation", "differs"), [(30, False), (0, True)])
def test_the_hint_about_a_lesson_names_what_it_lacks(rotation, differs, capsys):
    own_drawings.check(4, {"count": 200, "shift": 3, "rotation": rotation})
    said = capsys.readouterr().out
    assert ("exam differ" in said, "Try more cards" in said) == (differs, not differs)


@pytest.mark.parametrize(("bias", "mark", "is_tied"), [(-1, "✓", True), (-1.5, "✓", False), (-2, "✗", True)])
def test_a_tie_is_explained(bias, mark, is_tied, capsys):
    perceptron_rule.check(2, [1, 1], bias)
    said = capsys.readouterr().out
    assert (said[0], "says nothing" in said) == (mark, is_tied)


@pytest.mark.parametrize(
    ("feature", "weights", "bias", "verdict"),
    [
        (lambda a, b: 2 * (a ^ b), [0, 0, 1], -1, "the whole task again"),
        (lambda a, b: 3 - (a ^ b), [0, 0, -1], 2.5, "the whole task again"),
        (lambda a, b: (a ^ b) + a / 10, [0, 0, 1], -0.5, "the whole task again"),
        (lambda a, b: (a + b) ** 2, [2, 2, -1], -0.5, "✓"),
    ],
)
def test_a_feature_may_not_be_xor_in_disguise(feature, weights, bias, verdict, capsys):
    perceptron_rule.check(6, feature, weights, bias)
    assert verdict in capsys.readouterr().out


def test_a_missing_answer_gets_a_hint(capsys):
    perceptron_rule.check(2, [1, 1])
    assert "takes 2 answers, and got 1" in capsys.readouterr().out


@pytest.mark.parametrize("divisor", [1, 10])
def test_a_tie_is_judged_as_on_paper(capsys, divisor):
    perceptron_rule.check(2, np.array([2, 1]) / divisor, -3 / divisor)
    perceptron_rule.check(6, lambda a, b: a * b, np.array([2, 1, -3]) / divisor, 0)
    assert [line[0] for line in capsys.readouterr().out.splitlines()] == ["✗", "✓"]


def test_a_percentage_is_told_how_to_write_a_share(capsys):
    broken_hardware.check(2, "50%")
    assert "50% is written 0.5" in capsys.readouterr().out
