"""Fitting a cell to measured ramps: a table for each direction, and the two kinds of noise.

The table follows the mean ramp, made monotonic. `noise.py` measures the noise.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression, least_squares
from scipy.signal import savgol_filter

from mark1.device_fitting.averaging import aligned, mean_ramp
from mark1.device_fitting.clipping import clipped_levels
from mark1.device_fitting.noise import SLIGHT_NOISE, measure_noise
from mark1.device_fitting.ramps import AveragedRamps, Ramps
from mark1.device_fitting.ranges import Range, range_of, refuse_distant_ranges, widest_range
from mark1.device_fitting.turning_points import noise_of
from mark1.errors import InputError
from mark1.hardware.devices.cell_law import exponential, label_of
from mark1.hardware.devices.device import Device
from mark1.hardware.devices.settings import MAX_NONLINEARITY, MAX_STATES
from mark1.wording import counted

_CURVE_POINTS = 49
_VISIBLE_NOISE = 0.01  # of the range
_MAX_UNSMOOTHED_NOISE = 0.25  # of the mean step
_STEP_ERROR = 0.03  # of the mean step: what smoothing may leave
_MAX_GAP = 0.03  # of the range, between ends that are taken to meet
_MAX_END_ERRORS = 3  # standard errors, between ends that differ only by read noise
_ROUGH_RATIO = 0.2  # the on/off ratio is rough if two standard errors of the lowest conductance are this share of it
_HIDDEN_RATIO = 0.1  # by which single readings may pass the on/off ratio with no remark
_KNOTS = 9
_RESTRAINT = 0.05  # keeps a correction that makes no difference near zero
_MAX_CORRECTED_PULSES = 4000
_SIMULATED_CELLS = 400
_GOOD_FIT = 0.02  # of the range: a gap between the model and the data that needs no remedy
_MAX_MISS = 0.05  # of the range, beyond what noise explains
_MAX_LABEL_GAP = 0.08  # of the range, between a ramp and the exponential law with its label
_MAX_FOOT = 0.05  # of the range: the slow start of a ramp, which may be redrawn
_FOOT_LABELS = 0, -1, -2, -3, -4, -5, -6
_FOOT_LENGTHS = 12  # how many are tried
_HARDLY_CHANGES = "the conductance hardly changes along these ramps"


Curves = dict[str, np.ndarray]
"""For `up` and `down`, the siemens before the first pulse and after each one."""


class Fit(NamedTuple):
    settings: dict[str, Any]  # as a device file has them
    read_noise: float  # as a share of the range
    widest_ratio: float | None  # of single readings, if variation between pulses keeps the model well short of it
    labels: dict[str, float | None]  # the nonlinearity of each direction, if a label describes its ramp
    errors: dict[str, float]  # the largest gap between the model's mean ramp and the data's, as a share of the range
    means: dict[str, np.ndarray]  # of the data, in siemens
    models: dict[str, np.ndarray]  # (readings, cells), likewise
    measured_spread: float | None  # see `_spread`; None if there is only one ramp each way
    model_spread: float  # the same, of the model's ramps
    rough: list[str]  # the figures that the data hardly determine, by their names in `--json`


def _smoothed(mean: np.ndarray, way: int, noise: float) -> np.ndarray:
    """Monotonic, and smoothed only if noise would otherwise show."""
    window = _window_for(mean, noise)
    if window >= 5:
        mean = savgol_filter(mean, window, 3).clip(mean.min(), mean.max())
    return np.asarray(isotonic_regression(mean, increasing=way > 0).x)


def _window_for(mean: np.ndarray, noise: float) -> int:
    """The odd number of readings to smooth over, at most a quarter of the ramp.

    Noise that is small beside the range may still be larger than a step, and then looks like pauses.
    A cubic through w readings gives the step to within noise x sqrt(75 / w^3), which decides how many are needed.
    """
    widest = len(mean) // 8 * 2 + 1
    if noise > _VISIBLE_NOISE * np.ptp(mean):
        return widest
    step = np.ptp(mean) / (len(mean) - 1)
    if noise <= _MAX_UNSMOOTHED_NOISE * step:
        return 1
    needed = np.cbrt(75 * (noise / (_STEP_ERROR * step)) ** 2)
    return min(widest, int(needed) // 2 * 2 + 1)


def _with_shared_ends(targets: Curves, error: float) -> Curves:
    """Where the two directions end within read noise of each other, neither goes beyond their mean.

    The further of two noisy ends would make the range too wide. `error` is the standard error of their difference.
    The ramp that leaves a shared end starts exactly there, or the cell would spend pulses in getting to its start.
    """
    bottoms = [target.min() for target in targets.values()]
    tops = [target.max() for target in targets.values()]
    shares_bottom = np.ptp(bottoms) <= _MAX_END_ERRORS * error
    shares_top = np.ptp(tops) <= _MAX_END_ERRORS * error
    low = np.mean(bottoms) if shares_bottom else min(bottoms)
    high = np.mean(tops) if shares_top else max(tops)
    shared = {name: target.clip(low, high) for name, target in targets.items()}
    if shares_bottom:
        shared["up"][0] = low
    if shares_top:
        shared["down"][0] = high
    return shared


def _spread(directions: Iterable[list[np.ndarray]]) -> float:
    """The sample standard deviation of the ramps' mean conductances, as a share of their mean."""
    ratios = []
    degrees_of_freedom = 0
    for ramps in directions:
        degrees_of_freedom += len(ramps) - 1
        mean = mean_ramp(ramps)
        ratios += [ramp.mean() / mean[: len(ramp)].mean() for ramp in aligned(ramps)]
    return float(np.sqrt(np.var(ratios) * len(ratios) / max(1, degrees_of_freedom)))


def fit_device(ramps: Ramps, title: str) -> Fit:
    means = {"up": mean_ramp(ramps.up), "down": mean_ramp(ramps.down)}
    if max(map(len, means.values())) > MAX_STATES:
        raise InputError(f"a ramp has more than the limit of {MAX_STATES:,} pulses")
    refuse_distant_ranges(range_of(means["up"]), range_of(means["down"]))
    every = np.concatenate(list(means.values()))
    if not np.ptp(every):
        raise InputError(_HARDLY_CHANGES)
    noise = measure_noise(ramps, range_of(every))
    errors_of_means = {name: noise.read / np.sqrt(len(measured)) for name, measured in ramps._asdict().items()}
    targets = {name: _smoothed(means[name], way, errors_of_means[name]) for name, way in (("up", 1), ("down", -1))}
    targets = _with_shared_ends(targets, float(np.hypot(*errors_of_means.values())))
    low = min(target.min() for target in targets.values())
    high = max(target.max() for target in targets.values())
    if not all(np.ptp(target) for target in targets.values()) or high <= low * 1.0002:
        raise InputError(_HARDLY_CHANGES)
    low = max(low, high * 1e-9)
    limits = widest_range(np.concatenate(ramps.up + ramps.down), Range(low, high), noise.read)
    source = f"Fitted to {counted(len(ramps.up), 'measured ramp')} up and {len(ramps.down):,} down"
    about = {"title": title, "source": source}
    labels = {"up": _label(targets["up"]), "down": _label(targets["down"][::-1])}
    span = float(high - low)
    settings, models = _closest_cell(targets, span, limits, noise.pulse)
    is_poor = any(_gap(models[name], target) > _GOOD_FIT * span for name, target in targets.items())
    is_clipped = bool(clipped_levels(ramps.up + ramps.down))  # then a slow start is not the cell's own
    is_doubtful = noise.pulse < SLIGHT_NOISE * span or (noise.is_pulse_rough and noise.pulse < noise.read)
    if is_poor and is_doubtful and not is_clipped:
        # Noise hurries a cell through a slow start, so a little that is not really there spoils the whole ramp.
        quiet_settings, quiet_models = _closest_cell(targets, span, limits, 0)
        if _total_gap(quiet_models, targets) < _total_gap(models, targets) - _GOOD_FIT * span:
            settings = quiet_settings
            models = quiet_models
    # A pause in a ramp inflates the estimate of the pulse noise, but not the usual roughness of the readings.
    roughness = max(map(noise_of, ramps.up + ramps.down))
    wiggle = 4 * noise.read + 8 * min(noise.pulse, 2 * roughness)
    for name, measured in ramps._asdict().items():
        _refuse_miss(name, measured, models[name], span, wiggle, is_clipped)
    errors = {name: _gap(models[name], mean) / span for name, mean in means.items()}
    error_of_low = np.hypot(noise.read, noise.pulse) / np.sqrt(max(map(len, ramps)))
    is_averaged = isinstance(ramps, AveragedRamps)
    widest_ratio = limits.high / limits.low
    hides_its_ends = noise.pulse > SLIGHT_NOISE * span and widest_ratio > (1 + _HIDDEN_RATIO) * settings["on_off"]
    is_rough = {
        "on_off": 2 * error_of_low > _ROUGH_RATIO * low or hides_its_ends,
        "pulse_noise": noise.is_pulse_rough or is_averaged,
        "read_noise": noise.is_read_rough or is_averaged,
    }
    return Fit(
        settings=about | settings,
        read_noise=noise.read / span,
        widest_ratio=widest_ratio if hides_its_ends else None,
        labels=labels,
        errors=errors,
        means=means,
        models=models,
        measured_spread=_spread(ramps) if max(map(len, ramps)) > 1 else None,
        model_spread=_spread(list(model.T) for model in models.values()),
        rough=[name for name in is_rough if is_rough[name]],
    )


def _label(rising: np.ndarray) -> float | None:
    """None if the exponential law does not describe the ramp, as when it is S-shaped or too abrupt for any label."""
    label = label_of(rising)
    if abs(label) > MAX_NONLINEARITY:
        return None
    law = exponential(np.linspace(0, 1, len(rising)), label)
    levels = (rising - rising[0]) / np.ptp(rising)
    return label if abs(levels - law).max() <= _MAX_LABEL_GAP else None


def _gap(model: np.ndarray, ramp: np.ndarray) -> float:
    return float(abs(model.mean(axis=1) - ramp).max())


def _total_gap(models: Curves, targets: Curves) -> float:
    return sum(_gap(models[name], target) for name, target in targets.items())


def _refuse_miss(
    name: str, measured: list[np.ndarray], model: np.ndarray, span: float, wiggle: float, is_clipped: bool
) -> None:
    """`wiggle` is how far noise may take one ramp from its law. No cell repeats that, so it is allowed for."""
    gaps = abs(model.mean(axis=1) - mean_ramp(measured))
    counts = np.sum([np.arange(len(gaps)) < len(ramp) for ramp in aligned(measured)], axis=0)
    excess = gaps - wiggle / np.sqrt(counts)
    pulse = int(excess.argmax())
    if excess[pulse] <= _MAX_MISS * span:
        return
    cause = f"the fitted device misses the mean ramp {name} by {gaps[pulse] / span:.0%} of the range at pulse {pulse:,}"
    advice = (
        "a cell cannot pause, or start more slowly than its noise; remove any flat or stray readings there,"
        " or give more ramps. If a file has both directions, give each its own"
    )
    if counts[-1] < counts[0]:
        advice = "the ramps that were found differ in length; remove any that are cut short or have extra readings"
    if is_clipped:
        advice = "readings repeat exactly at an end, as at a compliance limit, so measure with a wider limit"
    if counts[-1] < counts[0]:
        advice += ". If noise hides the turns, give each ramp its own column, and each direction its own file"
    raise InputError(f"{cause}; {advice}")


def _closest_cell(targets: Curves, span: float, limits: Range, pulse_noise: float) -> tuple[dict[str, Any], Curves]:
    """The settings of a cell with this noise, and its simulated ramps."""

    def settings_for(curves: Curves) -> dict[str, Any]:
        return _cell_settings(curves, limits, pulse_noise)

    def gap_of(curves: Curves, name: str) -> float:
        return _gap(_simulated(settings_for(curves), curves)[name], targets[name])

    if pulse_noise > SLIGHT_NOISE * span:
        settings = settings_for(_corrected_for_noise(targets, span, settings_for))
        return settings, _simulated(settings, targets)
    curves = targets
    for name in targets:
        if gap_of(curves, name) > _GOOD_FIT * span:
            other_ramp = _simulated(settings_for(curves), curves)["down" if name == "up" else "up"]
            redrawn = _with_other_feet(curves, name, other_ramp[-1].mean(), span)
            curves = min([curves, *redrawn], key=partial(gap_of, name=name))
    settings = settings_for(curves)
    return settings, _simulated(settings, curves)


def _with_other_feet(curves: Curves, name: str, other_end: float, span: float) -> Iterator[Curves]:
    """The curves, with the slow start of one redrawn in several ways as a smooth curve that moves at every pulse.

    A cell's only memory is its conductance. It skips a flat stretch, and then runs ahead for the rest of the ramp.
    So the new start is at `other_end`, where the ramp in the other direction leaves the cell, if that is near.
    """
    curve = curves[name]
    start = other_end if abs(other_end - curve[0]) <= _MAX_GAP * span else curve[0]
    longest = np.flatnonzero(abs(curve - curve[0]) <= _MAX_FOOT * span)[-1]
    for length in range(longest, 1, -(longest // _FOOT_LENGTHS + 1)):
        for label in _FOOT_LABELS:
            foot = start + (curve[length] - start) * exponential(np.linspace(0, 1, length + 1), label)
            yield curves | {name: np.concatenate([foot, curve[length + 1 :]])}


def _corrected_for_noise(targets: Curves, span: float, settings_for: Callable[[Curves], dict[str, Any]]) -> Curves:
    """The curves of a cell with no noise that, once it has its noise, give these mean ramps.

    Noise spreads the cells out along a ramp and against its ends, which bends their mean. The data show that already,
    so a model that copied their mean would bend it twice. A smooth correction to each curve is found by least squares.
    """
    if sum(map(len, targets.values())) > _MAX_CORRECTED_PULSES:
        return targets
    knots = (1 - np.cos(np.linspace(0, np.pi, _KNOTS))) / 2  # closer together near the ends

    def corrected(shifts: np.ndarray) -> Curves:
        return {
            name: target + span * np.interp(np.linspace(0, 1, len(target)), knots, own)
            for (name, target), own in zip(targets.items(), shifts.reshape(2, -1), strict=True)
        }

    def gaps(offset_shifts: np.ndarray) -> np.ndarray:
        shifts = offset_shifts - 1
        models = _simulated(settings_for(corrected(shifts)), targets)
        misses = [(models[name].mean(axis=1) - target) / span for name, target in targets.items()]
        return np.concatenate([*misses, _RESTRAINT * shifts])

    # The solver's steps are relative, so the shifts are measured from 1.
    found = least_squares(
        gaps, np.ones(2 * _KNOTS), diff_step=0.003, x_scale=1, bounds=(0.8, 1.2), ftol=0.002, max_nfev=25
    )
    return corrected(found.x - 1)


def _cell_settings(curves: Curves, limits: Range, pulse_noise: float) -> dict[str, Any]:
    """All in siemens. The range stays within `limits`."""
    low = max(limits.low, min(curve.min() for curve in curves.values()))
    high = min(limits.high, max(curve.max() for curve in curves.values()))
    return {
        "on_ohms": float(f"{1 / high:.6g}"),
        "on_off": float(f"{high / low:.6g}"),
        "pulse_noise": float(f"{min(1, pulse_noise / (high - low)):.3g}"),
    } | {name: _ramp_settings((curve - low) / (high - low), name) for name, curve in curves.items()}


def _ramp_settings(levels: np.ndarray, name: str) -> dict[str, Any]:
    """With as few points as keep to the levels."""
    levels = np.asarray(isotonic_regression(levels, increasing=name == "up").x).clip(0, 1)
    pulses = np.linspace(0, 1, len(levels))
    for count in _CURVE_POINTS, 129, 257:
        places = np.linspace(0, 1, min(count, len(levels)))
        curve = np.interp(places, pulses, levels)
        if abs(np.interp(pulses, places, curve) - levels).max() < 0.005:
            break
    return {"states": len(levels) - 1, "curve": curve.round(4).tolist()}


def _simulated(settings: dict[str, Any], targets: Curves) -> dict[str, np.ndarray]:
    """The model's ramps. Each starts where the data's does. If their ends meet, the second goes on from the first."""
    device = Device(settings)
    high = 1 / settings["on_ohms"]
    low = high / settings["on_off"]
    starts = {name: float((target[0] - low) / (high - low)) for name, target in targets.items()}
    up = settings["up"]["states"]
    down = settings["down"]["states"]
    cells = _SIMULATED_CELLS if up + down <= _MAX_CORRECTED_PULSES else 8
    if abs(targets["up"][-1] - targets["down"][0]) <= _MAX_GAP * (high - low):
        readings = device.respond([0] + [1] * up + [-1] * down, cells, start=starts["up"])
        return {"up": readings[: up + 1], "down": readings[up:]}
    return {
        "up": device.respond([0] + [1] * up, cells, start=starts["up"]),
        "down": device.respond([0] + [-1] * down, cells, start=starts["down"]),
    }
