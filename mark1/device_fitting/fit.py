"""Fitting a cell to measured ramps: a table for each direction, and the two kinds of noise.

The table follows the mean ramp, made monotonic. The noise comes from how a ramp's departure from that mean grows over k
pulses: read noise adds the same to every k, and variation between pulses adds in proportion to k.

    variance of (departure[n + k] - departure[n]) = 2 read^2 + k pulse^2
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression, nnls
from scipy.signal import savgol_filter

from mark1.device_fitting.ramps import Ramps
from mark1.errors import InputError
from mark1.hardware.devices.cell_law import label_of
from mark1.hardware.devices.device import Device
from mark1.hardware.devices.settings import MAX_STATES

_CURVE_POINTS = 49
_LAGS = np.arange(1, 5)
_ENOUGH_RAMPS = 4  # for their mean to stand for the law; with fewer, a polynomial does
_REFINEMENTS = 4
_MAX_REFINED_STATES = 2000
_SIMULATED_CELLS = 400


class Fit(NamedTuple):
    settings: dict[str, Any]  # as a device file has them
    read_noise: float  # as a share of the range
    labels: dict[str, float]  # the nonlinearity of each direction
    errors: dict[str, float]  # the largest gap between the model's mean ramp and the data's, as a share of the range
    means: dict[str, np.ndarray]  # of the data, in siemens
    models: dict[str, np.ndarray]  # (readings, cells), likewise


def mean_ramp(ramps: list[np.ndarray]) -> np.ndarray:
    """The mean after each pulse, of the ramps that go on so long."""
    padded = np.full((len(ramps), max(map(len, ramps))), np.nan)
    for row, ramp in zip(padded, ramps, strict=True):
        row[: len(ramp)] = ramp
    return np.nanmean(padded, axis=0)


def _smoothed(mean: np.ndarray, way: int, noise: float) -> np.ndarray:
    """Monotonic, and smoothed only if noise would otherwise show."""
    window = len(mean) // 8 * 2 + 1
    if window >= 5 and noise > 0.01 * np.ptp(mean):
        mean = savgol_filter(mean, window, 3)
    return np.asarray(isotonic_regression(mean, increasing=way > 0).x)


def _noises(directions: list[list[np.ndarray]], low: float, high: float) -> tuple[float, float]:
    """Read noise and pulse noise, in siemens. The ends of the range squeeze the noise, so only the middle counts."""
    squares = np.zeros(len(_LAGS))
    counts = np.zeros(len(_LAGS))
    for ramps in directions:
        mean = mean_ramp(ramps)
        correction = len(ramps) / max(1, len(ramps) - 1)  # each ramp is part of the mean
        if len(ramps) < _ENOUGH_RAMPS:
            pulses = np.arange(len(mean))
            mean = np.polynomial.Polynomial.fit(pulses, mean, min(7, len(mean) // 4))(pulses)
            correction = 1
        for ramp in ramps:
            departure = ramp - mean[: len(ramp)]
            is_inside = abs((ramp - low) / (high - low) - 0.5) < 0.38
            for place, lag in enumerate(_LAGS):
                changes = (departure[lag:] - departure[:-lag])[is_inside[:-lag]]
                squares[place] += correction * (changes**2).sum()
                counts[place] += len(changes)
    if not counts.all():
        return 0, 0
    scale = (high - low) ** 2
    variances, _ = nnls(
        np.column_stack([np.full(len(_LAGS), 2), _LAGS]) / _LAGS[:, None], squares / counts / scale / _LAGS
    )
    read, pulse = np.sqrt(variances * scale).tolist()
    return read, pulse


def fit_device(ramps: Ramps, title: str) -> Fit:
    means = {"up": mean_ramp(ramps.up), "down": mean_ramp(ramps.down)}
    if max(map(len, means.values())) > MAX_STATES:
        raise InputError(f"a ramp has more than the limit of {MAX_STATES:,} pulses")
    every = np.concatenate(list(means.values()))
    read_noise, pulse_noise = _noises(list(ramps), every.min(), every.max())
    targets = {
        name: _smoothed(means[name], way, read_noise / np.sqrt(len(measured)))
        for name, way, measured in (("up", 1, ramps.up), ("down", -1, ramps.down))
    }
    low = min(target.min() for target in targets.values())
    high = max(target.max() for target in targets.values())
    if not all(np.ptp(target) for target in targets.values()) or high <= low * 1.0002:
        raise InputError("the conductance hardly changes along these ramps")
    low = max(low, high * 1e-9)
    settings: dict[str, Any] = {
        "title": title,
        "source": f"Fitted to {len(ramps.up)} measured ramps up and {len(ramps.down)} down",
        "on_ohms": float(f"{1 / high:.6g}"),
        "on_off": float(f"{high / low:.6g}"),
        "pulse_noise": float(f"{min(1, pulse_noise / (high - low)):.3g}"),
    }
    wanted = {name: (target - low) / (high - low) for name, target in targets.items()}
    curves = dict(wanted)
    # Noise bends a ramp's mean near the ends, and the data show that already. So the table is corrected for it.
    for _ in range(_REFINEMENTS if max(map(len, means.values())) <= _MAX_REFINED_STATES else 1):
        settings |= {name: _ramp_settings(curve, name) for name, curve in curves.items()}
        models = _simulated(settings)
        for name, model in models.items():
            curves[name] = curves[name] + wanted[name] - (model.mean(axis=1) - low) / (high - low)
    errors = {name: float(abs(models[name].mean(axis=1) - mean).max() / (high - low)) for name, mean in means.items()}
    labels = {"up": label_of(wanted["up"]), "down": label_of(wanted["down"][::-1])}
    return Fit(settings, read_noise / (high - low), labels, errors, means, models)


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


def _simulated(settings: dict[str, Any]) -> dict[str, np.ndarray]:
    """The model's ramps: from its lowest conductance up, and then down again."""
    up = settings["up"]["states"]
    down = settings["down"]["states"]
    cells = _SIMULATED_CELLS if up + down <= 2 * _MAX_REFINED_STATES else 8
    readings = Device(settings).respond([0] + [1] * up + [-1] * down, cells)
    return {"up": readings[: up + 1], "down": readings[up:]}
