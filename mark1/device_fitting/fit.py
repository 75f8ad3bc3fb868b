"""Fitting a cell to measured ramps: a table for each direction, and the two kinds of noise.

The table follows the mean ramp, made monotonic. The noise comes from how a ramp's departure from its law grows over k
pulses: read noise adds the same to every k, and variation between pulses adds in proportion to k.

    variance of (departure[n + k] - departure[n]) = 2 read^2 + k pulse^2
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression, least_squares, nnls
from scipy.signal import savgol_filter

from mark1.device_fitting.ramps import Ramps, mean_ramp
from mark1.errors import InputError
from mark1.hardware.devices.cell_law import label_of
from mark1.hardware.devices.device import Device
from mark1.hardware.devices.settings import MAX_STATES

_CURVE_POINTS = 49
_LAGS = np.arange(1, 5)
_ENOUGH_RAMPS = 4  # for their mean to stand for the law
_MAX_DEGREE = 5  # of the polynomial that gives the usual change at each level
_SLIGHT_NOISE = 0.002  # of the range; so little does not bend a mean ramp
_RESCALING_GAIN = 0.8  # rescaled ramps are used if they leave less than this share of the variation between pulses
_MAX_GAP = 0.03  # of the range, between ends that are taken to meet
_KNOTS = 9
_RESTRAINT = 0.05  # keeps a correction that makes no difference near zero
_MAX_CORRECTED_PULSES = 4000
_SIMULATED_CELLS = 400


Curves = dict[str, np.ndarray]
"""For `up` and `down`, the siemens before the first pulse and after each one."""


class Fit(NamedTuple):
    settings: dict[str, Any]  # as a device file has them
    read_noise: float  # as a share of the range
    labels: dict[str, float]  # the nonlinearity of each direction
    errors: dict[str, float]  # the largest gap between the model's mean ramp and the data's, as a share of the range
    means: dict[str, np.ndarray]  # of the data, in siemens
    models: dict[str, np.ndarray]  # (readings, cells), likewise
    measured_spread: float  # the standard deviation of the ramps' mean conductances, as a share of their mean
    model_spread: float  # the same, of the model's ramps


def _smoothed(mean: np.ndarray, way: int, noise: float) -> np.ndarray:
    """Monotonic, and smoothed only if noise would otherwise show."""
    window = len(mean) // 8 * 2 + 1
    if window >= 5 and noise > 0.01 * np.ptp(mean):
        mean = savgol_filter(mean, window, 3)
    return np.asarray(isotonic_regression(mean, increasing=way > 0).x)


def _surprises(ramps: list[np.ndarray], lag: int, low: float, high: float) -> tuple[float, int]:
    """The sum of squares of what the law does not explain in the changes over `lag` pulses, and how many those are.

    A change is foretold from the level at which it starts or, if that does better, from the mean ramp at its pulse.
    The ends of the range squeeze the noise, so only the middle counts.
    """
    levels = np.concatenate([ramp[:-lag] for ramp in ramps])
    is_inside = abs((levels - low) / (high - low) - 0.5) < 0.38
    levels = levels[is_inside]
    changes = np.concatenate([ramp[lag:] - ramp[:-lag] for ramp in ramps])[is_inside]
    degree = min(_MAX_DEGREE, len(np.unique(levels)) // 8)
    if len(levels) < 2 or not np.ptp(levels):
        return 0, 0
    by_level = changes - np.polynomial.Polynomial.fit(levels, changes, degree)(levels)
    freedom = max(1, len(levels) - lag * (degree + 1))  # the changes overlap, so each term takes up `lag` of them
    variance = (by_level**2).sum() / freedom
    if len(ramps) >= _ENOUGH_RAMPS:
        mean = mean_ramp(ramps)
        usual = np.concatenate([(mean[lag:] - mean[:-lag])[: max(0, len(ramp) - lag)] for ramp in ramps])[is_inside]
        variance = min(variance, np.mean((changes - usual) ** 2) * len(ramps) / (len(ramps) - 1))
    return variance * len(levels), len(levels)


def _noises(directions: list[list[np.ndarray]], low: float, high: float) -> tuple[float, float]:
    """Read noise and pulse noise, in siemens."""
    if high == low:
        return 0, 0
    squares, counts = np.sum(
        [[_surprises(ramps, lag, low, high) for lag in _LAGS.tolist()] for ramps in directions], axis=0
    ).T
    if not counts.all():
        return 0, 0
    scale = (high - low) ** 2
    variances, _ = nnls(
        np.column_stack([np.full(len(_LAGS), 2), _LAGS]) / _LAGS[:, None], squares / counts / scale / _LAGS
    )
    read, pulse = np.sqrt(variances * scale).tolist()
    return read, pulse


def _rescaled(ramps: list[np.ndarray]) -> list[np.ndarray]:
    """Each ramp, shifted and stretched to the range of their mean."""
    mean = mean_ramp(ramps)
    rescaled = []
    for ramp in ramps:
        terms = np.column_stack([mean[: len(ramp)] / mean.max(), np.ones(len(ramp))])
        height, offset = np.linalg.lstsq(terms, ramp, rcond=None)[0]
        rescaled.append((ramp - offset) * mean.max() / height if height > 0 else ramp)
    return rescaled


def _noises_within_cells(ramps: Ramps, low: float, high: float) -> tuple[float, float]:
    """Cells of different ranges take steps of different sizes, which must not count as variation between pulses."""
    read, pulse = _noises(list(ramps), low, high)
    rescaled_read, rescaled_pulse = _noises([_rescaled(measured) for measured in ramps], low, high)
    if rescaled_pulse < _RESCALING_GAIN * pulse:
        return rescaled_read, rescaled_pulse
    return read, pulse


def _spread(directions: Iterable[list[np.ndarray]]) -> float:
    """The standard deviation of the ramps' mean conductances, as a share of their mean."""
    ratios = []
    for ramps in directions:
        mean = mean_ramp(ramps)
        ratios += [ramp.mean() / mean[: len(ramp)].mean() for ramp in ramps]
    return float(np.std(ratios))


def fit_device(ramps: Ramps, title: str) -> Fit:
    means = {"up": mean_ramp(ramps.up), "down": mean_ramp(ramps.down)}
    if max(map(len, means.values())) > MAX_STATES:
        raise InputError(f"a ramp has more than the limit of {MAX_STATES:,} pulses")
    every = np.concatenate(list(means.values()))
    read_noise, pulse_noise = _noises_within_cells(ramps, every.min(), every.max())
    targets = {
        name: _smoothed(means[name], way, read_noise / np.sqrt(len(measured)))
        for name, way, measured in (("up", 1, ramps.up), ("down", -1, ramps.down))
    }
    low = min(target.min() for target in targets.values())
    high = max(target.max() for target in targets.values())
    if not all(np.ptp(target) for target in targets.values()) or high <= low * 1.0002:
        raise InputError("the conductance hardly changes along these ramps")
    low = max(low, high * 1e-9)
    # Noise lifts the mean off the bottom of the range, so the cell's own bottom may be lower.
    floor = np.clip(min(ramp.min() for ramp in ramps.up + ramps.down), low / 2, low)
    about = {"title": title, "source": f"Fitted to {len(ramps.up)} measured ramps up and {len(ramps.down)} down"}

    def settings_for(curves: dict[str, np.ndarray]) -> dict[str, Any]:
        return about | _cell_settings(curves, floor, pulse_noise)

    is_noisy = pulse_noise > _SLIGHT_NOISE * (high - low)
    settings = settings_for(_corrected_for_noise(targets, high - low, settings_for) if is_noisy else targets)
    models = _simulated(settings, targets)
    errors = {name: float(abs(models[name].mean(axis=1) - mean).max() / (high - low)) for name, mean in means.items()}
    labels = {"up": label_of(targets["up"]), "down": label_of(targets["down"][::-1])}
    model_spread = _spread(list(model.T) for model in models.values())
    return Fit(settings, read_noise / (high - low), labels, errors, means, models, _spread(ramps), model_spread)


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


def _cell_settings(curves: Curves, floor: float, pulse_noise: float) -> dict[str, Any]:
    """All in siemens. The range goes no lower than `floor`."""
    low = max(floor, min(curve.min() for curve in curves.values()))
    high = max(curve.max() for curve in curves.values())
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
