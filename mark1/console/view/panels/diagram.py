"""The textbook's picture of a small machine: inputs, weights, sums and thresholds, over the live equation."""

from typing import Any

import numpy as np
from pygame import Rect

from mark1.console.language import N_, _, class_name, localised
from mark1.console.model.diagram import Diagram, Units, diagram_of, has_targets
from mark1.console.model.narration import MAX_PLACES, volts
from mark1.console.model.snapshot import REINFORCE, REST
from mark1.console.view import sprites
from mark1.console.view.panels.parts import titled
from mark1.console.view.pen import CENTRE, Fill, Pen
from mark1.console.view.theme import GLOW, INK, mix
from mark1.core.learner import Learner
from mark1.settings.model import setting_at

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MAX_LABELLED = 6  # weights into a layer, up to which each is written out


def subscripted(letter: str, number: int) -> str:
    return letter + str(number).translate(_SUBSCRIPTS)


def plain(value: float, places: int | None = None) -> str:
    """A number with no unit and no plus sign."""
    return volts(value, "", places).removeprefix("+")


def told_apart(first: float, second: float) -> tuple[str, str]:
    """Both as `plain` gives them, with more decimal places if only those show that they differ."""
    usual = plain(first), plain(second)
    if usual[0] != usual[1]:
        return usual
    finer = ((plain(first, places), plain(second, places)) for places in range(3, MAX_PLACES + 1))
    return next((pair for pair in finer if pair[0] != pair[1]), usual)


def _short(level: float) -> str:
    return localised(f"{round(float(level), 2):g}")


def draw(pen: Pen, rect: Rect) -> None:
    diagram = diagram_of(pen.snapshot)
    body = titled(pen, rect, "rack", N_("Inputs, weights and sums"), pale=False)
    picture, equation = pen.rows(body, Fill(), 96, gap=8)
    picture, answer = pen.columns(picture, Fill(), 190)
    sizes = [len(diagram.inputs), *(len(layer.biases) for layer in diagram.layers)]
    across = np.linspace(picture.x + pen.px(90), picture.right - pen.px(60), len(sizes))
    centres = [
        np.stack([np.full(size, x), picture.y + (np.arange(size) + 0.5) / size * picture.height], axis=1)
        for x, size in zip(across, sizes, strict=True)
    ]
    sides = [min(pen.px(84), round(0.86 * picture.height / size)) for size in sizes]
    for layer, sources, targets in zip(diagram.layers, centres, centres[1:], strict=False):
        _weights(pen, layer, sources, targets)
    _units(pen, "x", diagram.inputs, centres[0], sides[0])
    for layer, places, side in zip(diagram.layers[:-1], centres[1:], sides[1:], strict=False):
        _units(pen, "h", layer.activity, places, side)
    _output(pen, diagram, centres[-1], answer)
    _equation(pen, equation, diagram)


def _weights(pen: Pen, layer: Units, sources: np.ndarray, targets: np.ndarray) -> None:
    """A line for each, amber if it is positive and blue if negative, and as thick as it is large."""
    weights = np.nan_to_num(layer.weights)
    largest = max(float(abs(weights).max()), 0.3)
    for (unit, source), weight in np.ndenumerate(weights):
        if layer.is_plugboard and not weight:
            continue
        share = abs(weight) / largest
        colour = mix(pen.theme.rule, pen.theme.warm if weight > 0 else pen.theme.cool, min(1, round(3 * share, 1)))
        pen.line([sources[source], targets[unit]], colour, 1 + (5 if weights.size <= 12 else 2) * share)
    if weights.size > _MAX_LABELLED or len(targets) > 1:
        return
    for source, weight in enumerate(weights[0]):
        label = f"{subscripted('w', source + 1)} = {plain(weight)}"
        middle = 0.62 * sources[source] + 0.38 * targets[0]
        size = 26 if weights.size <= 2 else 18
        is_short = targets[0, 0] - sources[source, 0] < pen.px(400)
        if is_short:
            middle = 0.52 * sources[source] + 0.48 * targets[0]
            size = 15
        if is_short and weights.size <= 2:  # there is room beside the lines
            outward = 1 if sources[source, 1] > targets[0, 1] else -1
            middle = sources[source] + (pen.px(120), outward * pen.px(30))
            size = 20
        tag = Rect(0, 0, pen.px(pen.width(label, size, "bold") + 18), pen.px(size * 1.55)).move_to(center=middle)
        pen.box(tag, pen.theme.panel, 10, edge=pen.theme.rule)
        pen.text(label, tag, size, pen.theme.cool if weight < 0 else pen.theme.warm, "bold", CENTRE)


def _units(pen: Pen, letter: str, activity: np.ndarray, centres: np.ndarray, side: int) -> None:
    for number, (level, centre) in enumerate(zip(np.nan_to_num(activity), centres, strict=True), 1):
        face = _disc(pen, centre, side, level)
        size = min(26, side / pen.unit / 3)
        if letter == "x":
            name = Rect(0, 0, pen.px(52), min(side, pen.px(30))).move_to(midright=face.midleft)
            pen.text(subscripted(letter, number), name, 22, face="bold", align=CENTRE)
        elif len(centres) <= _MAX_LABELLED:  # on the disc, since a name beside it would hide wires
            name, face = pen.rows(face.inflate(0, -side // 6), Fill(), Fill(), gap=0)
            size *= 0.85
            pen.text(subscripted(letter, number), name, size, INK, align=CENTRE)
        if side >= pen.px(40):
            figure = localised(f"{level:.2f}".removesuffix(".00")).replace("-", "−")
            pen.text(figure, face, size, INK, "bold", CENTRE)


def _disc(pen: Pen, centre: np.ndarray, side: int, level: float) -> Rect:
    pen.put(sprites.disc(side, pen.theme.dim), centre)
    fill = mix((168, 172, 178), GLOW, round(min(max(float(level), 0), 1), 1))
    return pen.put(sprites.disc(max(1, side - pen.px(5)), fill), centre)


def _output(pen: Pen, diagram: Diagram, centres: np.ndarray, answer: Rect) -> None:
    snapshot = pen.snapshot
    layer = diagram.layers[-1]
    side = min(pen.px(104), round(0.86 * answer.height / len(centres)))
    inputs = diagram.layers[-2].activity if len(diagram.layers) > 1 else diagram.inputs
    has_threshold = len(centres) == 1 and not has_targets(snapshot.learner)
    for unit, centre in enumerate(centres):
        pen.line([centre, answer.center], pen.theme.dim, 2)
        face = _disc(pen, centre, side, layer.activity[unit])
        total = float(layer.weights[unit] @ inputs)
        if not has_threshold:  # a threshold shows the bias; without one, the sum must include it
            total += layer.biases[unit]
        pen.text(f"Σ {plain(total)}", pen.inset(face, 5), 22, INK, "bold", CENTRE)
        if has_threshold:
            below = Rect(face.left, face.bottom + pen.px(8), pen.px(230), pen.px(32))  # clear of the wires
            pen.text(_("threshold {value}", value=plain(threshold_of(pen.snapshot.learner, layer))), below, 21)
    box = Rect(0, 0, pen.px(140), pen.px(92)).move_to(center=answer.center)
    pen.box(box, pen.theme.button, 12)
    name, said = pen.rows(pen.inset(box, 6), 26, Fill())
    pen.text(_("it said") if snapshot.label else _("answer"), name, 18, pen.theme.dim, align=CENTRE)
    if snapshot.answered:
        pen.text("?" if snapshot.answer is None else class_name(snapshot.answer), said, 30, face="bold", align=CENTRE)


def threshold_of(learner: Learner[Any], layer: Units) -> float:
    """A bias is a threshold with its sign changed. A linear output is trained toward 0 and 1, so it turns at a half."""
    is_linear = setting_at(learner.config, "network.output") == "linear"
    return (0.5 if is_linear else 0) - float(layer.biases[0])


def _equation(pen: Pen, rect: Rect, diagram: Diagram) -> None:
    layer = diagram.layers[-1]
    if len(layer.biases) > 1:
        pen.text(_("Each class has a sum, and the greatest wins."), rect, 24, align=CENTRE)
        return
    if has_targets(pen.snapshot.learner):
        words = _(
            "Each input is +1 or −1. The sum, with a level of {level}, should come to the card’s number.",
            level=plain(layer.biases[0]),
        )
        pen.text(words, rect, 24, align=CENTRE)
        return
    is_deep = len(diagram.layers) > 1
    inputs = _last_inputs(diagram)
    letter = "h" if is_deep else "x"
    names = [f"{subscripted('w', n)}{subscripted(letter, n)}" for n in range(1, len(inputs) + 1)]
    terms = [f"{plain(weight)} × {_short(level)}" for weight, level in zip(layer.weights[0], inputs, strict=True)]
    if len(terms) > 4:
        names = [*names[:2], "…"]
        terms = [*terms[:2], "…"]
    rule, numbers = pen.rows(rect, Fill(), Fill())
    classes = pen.console.session.classes or ["0", "1"]
    words = _("It says {answer} if {sum} > threshold.", answer=class_name(classes[-1]), sum=" + ".join(names))
    pen.text(words, rule, 23, pen.theme.dim, align=CENTRE)
    worked = " + ".join(terms).replace("+ −", "− ")
    equation = f"{worked} = {sum_against_threshold(diagram, threshold_of(pen.snapshot.learner, layer))}"
    showing = pen.console.player.showing
    if showing and showing.wrong and pen.snapshot.phase in (REINFORCE, REST):  # the answer came from earlier weights
        equation = _("Now:  {equation}", equation=equation)
    pen.text(equation, numbers, 27, face="bold", align=CENTRE)


def _last_inputs(diagram: Diagram) -> np.ndarray:
    return diagram.layers[-2].activity if len(diagram.layers) > 1 else diagram.inputs


def sum_against_threshold(diagram: Diagram, threshold: float) -> str:
    """For a machine with one output, such as `0.30 > 0.10`."""
    total = float(diagram.layers[-1].weights[0] @ _last_inputs(diagram))
    if abs(total - threshold) < 1e-6:
        return f"{plain(total)} = " + _("threshold")
    relation = " > " if total > threshold else " < "
    return relation.join(told_apart(total, threshold))
