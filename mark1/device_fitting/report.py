"""The files that `mark1 device` writes."""

import json
import textwrap
from typing import Any

import numpy as np

from mark1.device_fitting.fit import Fit
from mark1.device_fitting.ramps import Ramps
from mark1.device_fitting.ranges import range_of
from mark1.plots.drawing import COLOURS
from mark1.reports.figure_rendering import canvas, svg
from mark1.reports.page import render

_MAX_DRAWN = 40  # measured ramps each way
_MAX_POINTS = 400  # along each

_MAX_UNREMARKED_WIDENING = 1.1
_MIN_BENDING_NOISE = 0.005  # of the range


def figures_of(fit: Fit) -> dict[str, Any]:
    settings = fit.settings
    ways = {
        name: {
            "states": settings[name]["states"],
            "nonlinearity": None if label is None else round(label, 2),
            "range_siemens": range_of(fit.means[name])._asdict(),
            "error": fit.errors[name],
        }
        for name, label in fit.labels.items()
    }
    cell = {key: settings[key] for key in ("on_ohms", "on_off", "pulse_noise")}
    spreads = {"measured": fit.measured_spread, "model": fit.model_spread}
    return ways | cell | {"read_noise": fit.read_noise, "difference_between_ramps": spreads, "rough": fit.rough}


def _label_in_words(name: str, label: float | None) -> str:
    return f"none for the ramp {name}" if label is None else f"{label:.2f} {name}"


def _remark_on_ratio(fit: Fit) -> str:
    """Noise stops a cell at its ends, so the ends of a noisy model lie beyond those of its mean ramps."""
    low, high = range_of(np.concatenate(list(fit.means.values())))
    if low <= 0 or fit.settings["on_off"] <= _MAX_UNREMARKED_WIDENING * high / low:
        return ""
    return f". The mean ramps span only {high / low:.3g}; the model is wider, to leave room for its noise"


def _remark_if_rough(fit: Fit, figure: str) -> str:
    return ". This is rough; more ramps would narrow it" if figure in fit.rough else ""


def _spread_in_words(fit: Fit) -> str:
    if fit.measured_spread is None:
        return "not known from one ramp each way"
    return f"{fit.measured_spread:.1%} of the mean conductance, and {fit.model_spread:.1%} in the model"


def _rounded(number: float, digits: int) -> str:
    """To that many significant digits, with no exponent."""
    return f"{float(f'{number:.{digits}g}'):,.12g}"


def figures_in_words(fit: Fit) -> list[tuple[str, str]]:
    settings = fit.settings
    on_off = f"{_rounded(settings['on_off'], 3)}, with {_rounded(settings['on_ohms'], 4)} ohms when on"
    on_off += _remark_on_ratio(fit)
    if fit.widest_ratio:
        on_off += f". This is rough, and probably low: single readings span {_rounded(fit.widest_ratio, 3)}"
    else:
        on_off += _remark_if_rough(fit, "on_off")
    pulse_noise = f"{settings['pulse_noise']:.2%} of the range"
    read_noise = f"{fit.read_noise:.2%} of the range, which is not part of the device"
    labels = ", ".join(_label_in_words(name, label) for name, label in fit.labels.items())
    if settings["pulse_noise"] >= _MIN_BENDING_NOISE:
        labels += (
            ". These describe the mean ramps, which variation between pulses can bend more than the cell's own law"
        )
    return [
        ("States", f"{settings['up']['states']:,} up, {settings['down']['states']:,} down"),
        ("Measured range", ", ".join(f"{range_of(mean).in_words()} {name}" for name, mean in fit.means.items())),
        ("On/off ratio", on_off),
        ("Nonlinearity label", labels),
        ("Variation between pulses", pulse_noise + _remark_if_rough(fit, "pulse_noise")),
        ("Read noise", read_noise + _remark_if_rough(fit, "read_noise")),
        ("Difference between ramps", _spread_in_words(fit)),
        ("Largest gap in the mean ramp", f"{fit.errors['up']:.1%} of the range up, {fit.errors['down']:.1%} down"),
    ]


def device_file(fit: Fit) -> str:
    lines = []
    for key, value in fit.settings.items():
        if isinstance(value, dict):
            curve = textwrap.fill(json.dumps(value["curve"]), 110, subsequent_indent="    ")
            lines += [f"{key}:", f"  states: {value['states']}", f"  curve: {curve}"]
        else:
            lines.append(f"{key}: {json.dumps(value, ensure_ascii=False)}")
    return "\n".join([*lines, "# For the write energy, give `up` and `down` each their `volts` and `width_s`.", ""])


def device_page(fit: Fit, ramps: Ramps, notes: list[str]) -> str:
    """`notes` say how the files were read, and what is in doubt."""
    with canvas(height=4.4) as axes:
        start = 0
        for name, measured in ramps._asdict().items():
            step = len(fit.means[name]) // _MAX_POINTS + 1
            for ramp in measured[:_MAX_DRAWN]:
                (one,) = axes.plot(
                    start + np.arange(0, len(ramp), step), 1e6 * ramp[::step], color="#b8b2a6", linewidth=0.6
                )
            pulses = start + np.arange(0, len(fit.means[name]), step)
            model = 1e6 * fit.models[name][::step]
            (mean,) = axes.plot(pulses, 1e6 * fit.means[name][::step], color=COLOURS[0], linewidth=2.5)
            (line,) = axes.plot(pulses, model.mean(axis=1), "--", color=COLOURS[1], linewidth=2)
            band = axes.fill_between(pulses, *np.percentile(model, (5, 95), axis=1), color=COLOURS[1], alpha=0.2)
            start += len(fit.means[name]) - 1
        axes.set(xlabel="Pulses: up, and then down", ylabel="Conductance (µS)")
        labels = "a measured ramp", "their mean", "the model's mean", "90% of its cells"
        axes.figure.legend((one, mean, line, band), labels, loc="outside right upper")
        plot = svg(axes)
    return render(
        "device.html",
        title=fit.settings["title"],
        source=fit.settings["source"],
        plot=plot,
        notes=notes,
        figures=figures_in_words(fit),
    )
