"""Telling read noise from variation between pulses.

A step is the change that one pulse makes in the reading. The law gives the usual step at each level.
Three things take a step away from the law, and each relates the steps of a ramp in its own way:

    variation between pulses    is fresh in every step
    read noise                  is added to one step, and taken back by the next
    a cell's own law            changes slowly along the ramp, as when cells differ in range or curvature

Their sizes are those that make the steps most likely, allowing for the law having been fitted to the same steps.
That is restricted maximum likelihood.
"""

from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import isotonic_regression, minimize
from scipy.signal import savgol_filter

from mark1.device_fitting.averaging import mean_ramp
from mark1.device_fitting.clipping import clipped_levels
from mark1.device_fitting.ramps import Ramps
from mark1.device_fitting.ranges import Range

SLIGHT_NOISE = 0.002  # of the range; so little does not bend a mean ramp

_END_MARGIN = 0.1  # of the range; the ends squeeze the noise, so a step that should stop this near one is left out
_LARGE_READ_NOISE = 0.005  # of the range
_DOMINANT = 1.5  # read noise, as a multiple of pulse noise
_MAX_WINDOW = 41  # readings that are smoothed over
_ENOUGH_RAMPS = 4  # for their mean to stand for the law
_MAX_DEGREE = 5  # of the polynomial that gives the usual step at each level
_MIN_FREE_STEPS = 3  # beyond those that the law takes up
_REACH = 0.25  # the progress along a ramp over which a cell's own law stays much the same
_PIECE_LENGTH = 32  # steps; pieces are taken to be independent, which keeps the matrices small
_MAX_PIECES = 100
_MIN_SIZE = 1e-4  # as a multiple of the steps' scatter about the law
_MAX_SIZE = 30  # likewise; the two keep the matrices invertible
_MIN_SCATTER = 1e-7  # of the range; less is only rounding
_ROUGH_FACTOR = 1.3  # a figure is rough if the data also allow this multiple of it
_ALLOWED_DEVIANCE = 4  # two standard errors
_READ, _PULSE = range(2)  # places among the three sizes


class Noise(NamedTuple):
    """Standard deviations, in siemens."""

    read: float
    pulse: float
    is_read_rough: bool
    is_pulse_rough: bool


class _Steps(NamedTuple):
    """Each array has a row for each step. Levels are shares of the range."""

    ramp: np.ndarray  # the number of the ramp that it is in
    pulse: np.ndarray  # its place in that ramp
    usual: np.ndarray  # the step that the law gives
    departure: np.ndarray  # from the law
    kept: np.ndarray  # the share of a difference in level that outlasts the pulse; a saturating law shrinks it
    progress: np.ndarray  # how far along the ramp it is, by the mean of its shares of the pulses and of the range
    terms: np.ndarray  # a column for each term of the law that is still to be allowed for


def measure_noise(ramps: Ramps, ends: Range) -> Noise:
    """Where read noise is large, it is measured again with each step's level taken from a smoothed ramp.

    A noisy level would choose steps by their own read noise, which would then pass for variation between pulses.
    """
    noise = _measured(ramps, ends, smooths_levels=False)
    if noise.read > max(_LARGE_READ_NOISE * (ends.high - ends.low), _DOMINANT * noise.pulse):
        return _measured(ramps, ends, smooths_levels=True)
    return noise


def _measured(ramps: Ramps, ends: Range, smooths_levels: bool) -> Noise:
    span = ends.high - ends.low
    clipped = np.array(clipped_levels(ramps.up + ramps.down))
    rising = [(ramp - ends.low) / span for ramp in ramps.up]
    falling = [(ends.high - ramp) / span for ramp in ramps.down]
    up = _steps_of(rising, (clipped - ends.low) / span, 0, smooths_levels)
    down = _steps_of(falling, (ends.high - clipped) / span, len(rising), smooths_levels)
    directions = [steps for steps in (up, down) if steps]
    if sum(len(steps.pulse) - steps.terms.shape[1] for steps in directions) < _MIN_FREE_STEPS:
        return Noise(0, 0, is_read_rough=True, is_pulse_rough=True)
    likelihood = _Likelihood(directions)
    if likelihood.scatter <= _MIN_SCATTER:
        return Noise(0, 0, is_read_rough=False, is_pulse_rough=False)
    sizes = likelihood.best_sizes(np.full(3, likelihood.scatter / 2), free=[0, 1, 2])
    return Noise(
        read=float(sizes[_READ] * span),
        pulse=float(sizes[_PULSE] * span),
        is_read_rough=likelihood.is_rough(sizes, _READ),
        is_pulse_rough=likelihood.is_rough(sizes, _PULSE),
    )


def _smoothed(ramp: np.ndarray) -> np.ndarray:
    window = min(_MAX_WINDOW, len(ramp) // 8 * 2 + 1)
    return np.asarray(savgol_filter(ramp, window, 2)) if window >= 5 else ramp


def _steps_of(rising: list[np.ndarray], clipped: np.ndarray, first_number: int, smooths_levels: bool) -> _Steps | None:
    """The steps across the middle of the range, or None if there are too few to have a law.

    A step from one of the `clipped` levels is left out, since its true start is unknown.
    """
    numbers = np.concatenate([np.full(len(ramp) - 1, first_number + place) for place, ramp in enumerate(rising)])
    pulses = np.concatenate([np.arange(len(ramp) - 1) for ramp in rising])
    readings = np.concatenate([ramp[:-1] for ramp in rising])
    levels = np.concatenate([_smoothed(ramp)[:-1] for ramp in rising]) if smooths_levels else readings
    changes = np.concatenate([np.diff(ramp) for ramp in rising])
    mean = isotonic_regression(mean_ramp(rising)).x
    expected_ends = np.interp(levels, mean[:-1], mean[1:])
    is_used = (expected_ends > _END_MARGIN) & (expected_ends < 1 - _END_MARGIN)
    is_used &= ~np.isin(readings, clipped)
    has_mean_law = len(rising) >= _ENOUGH_RAMPS
    if has_mean_law:
        is_used &= np.bincount(pulses, is_used)[pulses] > 1
    pulses = pulses[is_used]
    levels = levels[is_used]
    changes = changes[is_used]
    distinct = min(len(np.unique(levels)), len(pulses) // len(rising))
    if distinct < 2:
        return None
    degree = min(_MAX_DEGREE, max(1, distinct // 8, min(2, distinct // 4)))  # an S-shaped ramp needs a parabola
    law = np.polynomial.Polynomial.fit(levels, changes, degree)
    departures = changes - law(levels)
    terms = np.polynomial.legendre.legvander(2 * levels - 1, degree)
    if has_mean_law:
        # What all the ramps do at one pulse is part of the law, however uneven it is.
        counts = np.bincount(pulses)[pulses]
        departures -= np.bincount(pulses, departures)[pulses] / counts
        departures *= np.sqrt(counts / (counts - 1))
        terms = terms[:, :0]
    kept = np.ones(len(levels)) if smooths_levels else (1 + law.deriv()(levels)).clip(0)
    mean_levels = mean.take(pulses, mode="clip")  # a slow ramp outlasts the mean
    progress = (pulses / distinct + mean_levels) / 2
    return _Steps(numbers[is_used], pulses, law(levels), departures, kept, progress, terms)


class _Likelihood:
    """How well three sizes explain the steps: those of read noise, of pulse noise and of the cells' own laws."""

    def __init__(self, directions: list[_Steps]) -> None:
        total = sum(len(steps.pulse) for steps in directions)
        count = ceil(total / _PIECE_LENGTH)
        pieces = np.arange(total // count * count).reshape(count, -1)[:: ceil(count / _MAX_PIECES)]

        def in_pieces(field: str) -> np.ndarray:
            """(pieces, steps, 1)."""
            return np.asarray(np.concatenate([getattr(steps, field) for steps in directions])[pieces, None])

        ramp = in_pieces("ramp")
        pulse = in_pieces("pulse")
        kept = in_pieces("kept")
        usual = in_pieces("usual")
        progress = in_pieces("progress")
        departure = in_pieces("departure")
        usual = usual / (abs(usual).max() or 1)
        is_same_ramp = ramp == ramp.swapaxes(1, 2)
        apart = pulse - pulse.swapaxes(1, 2)
        fresh = is_same_ramp & (apart == 0)
        taken_back = np.where(is_same_ramp & (apart == 1), kept, 0)
        read = fresh * (1 + kept**2) - taken_back - taken_back.swapaxes(1, 2)
        likeness = np.exp(-0.5 * ((progress - progress.swapaxes(1, 2)) / _REACH) ** 2)
        own_law = is_same_ramp * usual * usual.swapaxes(1, 2) * likeness
        self._covariances = np.array([read, fresh, own_law])  # (3, pieces, steps, steps), each for a size of 1
        terms = block_diag(*(steps.terms for steps in directions))[pieces]
        self._columns = np.concatenate([terms[..., terms.any(axis=(0, 1))], departure], axis=2)
        self.scatter = float(np.sqrt(np.mean(departure**2)))

    def deviance(self, sizes: np.ndarray) -> float:
        """Minus twice the logarithm of the likelihood, less a constant."""
        roots = np.linalg.cholesky(np.tensordot(sizes**2, self._covariances, 1))
        whitened = np.linalg.solve(roots, self._columns)
        # Each entry of this diagonal is the length of what the earlier columns leave unexplained in a column.
        triangle = np.asarray(np.linalg.qr(np.concatenate(whitened), mode="r"))
        *term_lengths, unexplained = abs(triangle.diagonal())
        log_determinant = 2 * np.log(roots.diagonal(axis1=1, axis2=2)).sum()
        cost_of_law = 2 * np.log(term_lengths).sum()
        return float(log_determinant + cost_of_law + unexplained**2)

    def best_sizes(self, start: np.ndarray, free: list[int]) -> np.ndarray:
        """Only the sizes at the places in `free` are changed."""

        def sizes_for(multiples: np.ndarray) -> np.ndarray:
            sizes = start.copy()
            sizes[free] = self.scatter * np.hypot(multiples, _MIN_SIZE).clip(max=_MAX_SIZE)
            return sizes

        simplex = start[free] / self.scatter + 0.2 * np.eye(len(free) + 1, len(free), -1)
        options = {"initial_simplex": simplex, "xatol": 0.01, "fatol": 0.05}
        found = minimize(lambda each: self.deviance(sizes_for(each)), simplex[0], method="Nelder-Mead", options=options)
        return sizes_for(found.x)

    def is_rough(self, best: np.ndarray, place: int) -> bool:
        """Whether a clearly larger or smaller size explains the steps about as well, once the others make up for it."""
        others = [other for other in range(len(best)) if other != place]
        margin = max((_ROUGH_FACTOR - 1) * best[place], SLIGHT_NOISE)
        for size in best[place] + margin, best[place] - margin:
            if size < 0:
                continue
            changed = best.copy()
            changed[place] = size
            if self.deviance(self.best_sizes(changed, others)) < self.deviance(best) + _ALLOWED_DEVIANCE:
                return True
        return False
