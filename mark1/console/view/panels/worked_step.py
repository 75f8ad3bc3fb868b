"""Beside the textbook's picture: the learning rule, with the numbers of the card that is being taught."""

import numpy as np
from pygame import Rect

from mark1.console.language import N_, _, class_name
from mark1.console.model.diagram import diagram_of, has_targets
from mark1.console.model.snapshot import EXPOSE, CardPlayback
from mark1.console.view.panels.diagram import subscripted, sum_against_threshold, threshold_of, told_apart
from mark1.console.view.panels.parts import titled
from mark1.console.view.pen import TOP, Fill, Pen
from mark1.core.labels import name_of

_MAX_LISTED = 4  # weights


def draw(pen: Pen, rect: Rect) -> None:
    body = titled(pen, rect, "response", N_("The rule at work"), pale=False)
    rule, worked = pen.rows(body, Fill(4), Fill(6), gap=10)
    if pen.snapshot.machine:
        words = _("After a mistake, each weight moves toward the right answer, by the rate times its input.")
        if len(diagram_of(pen.snapshot).layers) > 1:
            words = _("The A-units’ wires are fixed. After a mistake, only the weights of the firing units move.")
    else:
        words = _("As it learns, each weight takes small steps down the slope of the error.")
    pen.text(words, rule, 23, pen.theme.dim, down=TOP)
    showing = pen.console.player.showing
    if showing and showing.label is not None and pen.snapshot.phase not in (None, EXPOSE):
        lines = _lines(showing)
        for line, place in zip(lines, pen.rows(worked, *[Fill()] * (_MAX_LISTED + 4)), strict=False):
            pen.text(line, place, 24)


def _lines(showing: CardPlayback) -> list[str]:
    *hidden_before, before = diagram_of(showing.read).layers
    *hidden_after, after = diagram_of(showing.at(showing.ends.rest)).layers
    has_several_outputs = len(before.weights) > 1
    label = class_name(str(showing.label))
    output = list(map(name_of, showing.before.classes)).index(str(showing.label)) if has_several_outputs else 0
    pairs = map(told_apart, before.weights[output], after.weights[output])
    moves = [f"{subscripted('w', number)}:  {old} → {new}" for number, (old, new) in enumerate(pairs, 1) if old != new]
    if len(moves) > _MAX_LISTED:
        moves[_MAX_LISTED:] = ["…"]
    if moves and has_several_outputs:
        moves.insert(0, _("Weights of the sum for {label}:", label=label))
    has_threshold = showing.read.machine or not (has_several_outputs or has_targets(showing.before))
    old, new = told_apart(threshold_of(showing.before, before), threshold_of(showing.before, after))
    if has_threshold and old != new:
        moves.append(_("threshold:  {old} → {new}", old=old, new=new))
    if hidden_before and not np.array_equal(hidden_before[0].weights, hidden_after[0].weights):
        moves.append(_("The hidden weights change too."))
    if showing.read.machine and not moves:
        moves = [_("Nothing changes.")]
    if not showing.wrong:
        return [_("Right."), *moves]
    lines = [_("Wrong: it should be {label}.", label=label), *moves]
    if showing.read.machine and not has_several_outputs:
        comparison = sum_against_threshold(diagram_of(showing.read), threshold_of(showing.before, before))
        lines.insert(0, _("The sum was {sum}.", sum=comparison))
    return lines
