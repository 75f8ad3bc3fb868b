"""Cutting runs of readings into ramps, at their turning points.

Noise moves the peak of a single cycle by many pulses. So runs and cycles that repeat are cut where their mean turns.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mark1.device_fitting.averaging import mean_by_share, resampled

MIN_READINGS = 4  # in a ramp
MAX_STEP = 0.8  # of the range; a larger step leaves no ramp

_MAX_IRREGULARITY = 0.12  # of the range, for cycles to count as being of one length
_MIN_CYCLES = 3  # in a run, to look for their period
_MIN_SHARED = 0.6  # the standard deviation of a mean that stands for its runs, as a share of theirs
_MAX_DEPARTURE = 7  # standard deviations, by which noise may take a run away from the mean
_MIN_NOISY_PULSES = 16  # an end of the range undoes at once the noise of many pulses, so at least these are allowed for
_MAX_EXTRA_MISFIT = 1.5  # the variance that a common period leaves, as a multiple of what the cycles' own turns leave
_STRETCHES = 12  # in a cycle; the change over one stretch shows a misplaced turn through read noise
_ROUNDING = 1e-6  # of the range
_MAX_PERIOD_ERROR = 20  # pulses on each side of the spectrum's period that are tried
_TURN = 0.4  # of the whole range: how far the readings must come back to count as a new ramp
_MIN_SIGNAL = 1.5  # the readings' standard deviation, as a multiple of their noise
_SHARP = 4  # standard deviations, in a step that clearly begins a ramp
_MIN_FIRST_STEP = 0.6  # of the second, in a ramp that begins sharply
_MIN_STEEPENING = 1.5  # a sharp step, as a multiple of the steps before the peak
_MARGIN = 6  # readings on each side of a plateau, that show the slopes
_MAX_BEND_DEGREE = 4  # of a polynomial
_MAX_CORNERS = 200  # places that are tried for a turn


class Cut(NamedTuple):
    """Where a ramp lies in a run."""

    rows: slice
    direction: int  # 1 up, or -1 down


def is_only_noise(series: np.ndarray) -> bool:
    if len(series) < 3 * MIN_READINGS:  # too few to judge their noise
        return not np.ptp(series)
    series = series / (abs(series).max() or 1)
    return bool(np.std(series) <= _MIN_SIGNAL * noise_of(series))


def noise_of(series: np.ndarray) -> float:
    """The standard deviation of white noise, from second differences, to which a ramp itself adds little."""
    return 0.605 * float(np.median(abs(np.diff(series, 2))))


def without_bend(ramp: np.ndarray) -> np.ndarray:
    """A ramp less a smooth curve through it. On a short or steep one, the bend would pass for noise."""
    places = np.arange(len(ramp))
    degree = min(_MAX_BEND_DEGREE, max(len(ramp) // MIN_READINGS, 2))
    return np.asarray(ramp - np.polynomial.Polynomial.fit(places, ramp, degree)(places))


def _step_noise(series: np.ndarray) -> float:
    """The standard deviation of a step about its law. A step has the noise of two readings."""
    return float(np.sqrt(2) * noise_of(series))


def cuts_of(runs: list[np.ndarray], may_be_faint: bool) -> list[list[Cut]]:
    """The ramps in each run. Runs of one length share the cuts of their mean, unless they clearly differ from it."""
    shared: dict[int, list[Cut]] = {}
    for length in {len(run) for run in runs if len(run) >= MIN_READINGS}:
        places = [place for place, run in enumerate(runs) if len(run) == length and np.ptp(run)]
        if len(places) < 2:
            continue
        alike = np.array([runs[place] for place in places])
        alike = (alike - alike.mean(axis=1, keepdims=True)) / alike.std(axis=1, keepdims=True)
        mean = alike.mean(axis=0)
        if mean.std() < _MIN_SHARED:
            continue
        scales = alike @ mean / (mean @ mean)
        is_like_mean = (scales > 0) & _are_noise(alike - np.outer(scales, mean))
        cuts = _cuts(mean, may_be_faint)
        shared |= {place: cuts for place, is_like in zip(places, is_like_mean, strict=True) if is_like}
    return [shared[place] if place in shared else _cuts(run, may_be_faint) for place, run in enumerate(runs)]


def noise_variances(rows: np.ndarray) -> tuple[float, float]:
    """Rough variances of read noise and of pulse noise.

    A difference over k pulses has a variance of 2 read^2 + k pulse^2. A second difference has 6 read^2 + 2 k pulse^2.
    """
    lag = min(4, (rows.shape[1] - 1) // 2)
    near = _second_difference_variance(rows, 1)
    far = _second_difference_variance(rows, lag)
    pulse_variance = max(0, far - near) / (2 * max(1, lag - 1))
    read_variance = max(0, near - 2 * pulse_variance) / 6
    return read_variance, pulse_variance


def _are_noise(departures: np.ndarray) -> np.ndarray:
    """For each row, whether read noise and variation between pulses can explain it."""
    length = departures.shape[1]
    read_variance, pulse_variance = noise_variances(departures)
    are_noise = np.ones(len(departures), bool)
    for power in range((length - 1).bit_length()):
        pulses = 2**power
        changes = abs(departures[:, pulses:] - departures[:, :-pulses]).max(axis=1)
        variance = 2 * read_variance + max(pulses, _MIN_NOISY_PULSES) * pulse_variance
        are_noise &= changes <= _MAX_DEPARTURE * np.sqrt(variance)
    return are_noise


def _second_difference_variance(rows: np.ndarray, lag: int) -> float:
    """From the median, to which a few corners add nothing."""
    differences = rows[:, 2 * lag :] - 2 * rows[:, lag:-lag] + rows[:, : -2 * lag]
    return float(1.483 * np.median(abs(differences))) ** 2


def _cuts(series: np.ndarray, may_be_faint: bool) -> list[Cut]:
    """A jump back to the start of the next ramp is no ramp itself."""
    if len(series) < MIN_READINGS or not np.ptp(series):
        return []
    last = len(series) - 1
    cycle = _repeated_cycle(series)
    if cycle is None:
        turns = _turns(series)
    else:
        series = np.resize(cycle, len(series))
        tops = range(_top_of(cycle), last, len(cycle))
        bottoms = range(_top_of(-cycle), last, len(cycle))
        turns = sorted({0, *tops, *bottoms, last})
    turns = _moved_to_jumps(turns, series)
    found = (ramp_between(series, start, end, may_be_faint) for start, end in pairwise(turns))
    return [cut for cut in found if cut]


def ramp_between(series: np.ndarray, start: int, end: int, may_be_faint: bool = False) -> Cut | None:
    """None if the readings between these two turns are too few, too low, or a jump."""
    ramp = series[start : end + 1]
    if len(ramp) < MIN_READINGS or (_is_jump(ramp) and len(ramp) < len(series)):
        return None
    min_height = 0 if may_be_faint else _TURN * np.ptp(series)
    return Cut(slice(start, end + 1), _direction(ramp)) if np.ptp(ramp) > min_height else None


def _is_jump(readings: np.ndarray) -> bool:
    return bool(abs(np.diff(readings)).max(initial=0) > 0.8 * np.ptp(readings))


def _moved_to_jumps(turns: list[int], series: np.ndarray) -> list[int]:
    """One ramp runs right up to a jump, and the next starts right after it, even if noise puts their peaks nearby."""
    moved = list(turns)
    for place in range(1, len(turns) - 2):
        between = series[turns[place] : turns[place + 1] + 1]
        if len(between) <= _MARGIN and _is_jump(between):
            moved[place] = turns[place] + int(abs(np.diff(between)).argmax())
            moved[place + 1] = moved[place] + 1
    if moved == turns:
        return turns
    tail = series[turns[-2] :]
    if len(tail) < _MARGIN and np.ptp(tail) <= _TURN * np.ptp(series):  # the last ramp has no jump to end it
        del moved[-2]
    return moved


def _direction(ramp: np.ndarray) -> int:
    part = max(1, len(ramp) // 10)
    return 1 if ramp[-part:].mean() > ramp[:part].mean() else -1


def _turns(series: np.ndarray) -> list[int]:
    """The places of the first reading, of each turning point, and of the last reading."""
    noise = _usual_step(series)
    return [0, *_turning_points(series, max(_TURN * np.ptp(series), 6 * noise), noise), len(series) - 1]


def _usual_step(series: np.ndarray) -> float:
    return 1.05 * float(np.median(abs(np.diff(series))))


def turn_near(series: np.ndarray, peak: int, later: int) -> int:
    """Where the readings turn down, given their peak and a later place at which they have clearly fallen."""
    return _turn_on_plateau(series, peak, later, _usual_step(series), _step_noise(series))


def _repeated_cycle(series: np.ndarray) -> np.ndarray | None:
    """The mean cycle, if the series repeats a cycle of one length. Its period is near the peak of the spectrum."""
    padded_length = 8 * len(series)
    spectrum = abs(np.fft.rfft(series - series.mean(), padded_length))
    rough_period = round(padded_length / max(1, int(spectrum.argmax())))
    count = round(len(series) / rough_period)
    if count < _MIN_CYCLES or rough_period < MIN_READINGS:
        return None

    def departures(period: int) -> np.ndarray:
        return np.asarray(series - np.resize(_mean_cycle(series, period), len(series)))

    reach = min(_MAX_PERIOD_ERROR, rough_period // (4 * count) + 1)
    periods = range(rough_period - reach, rough_period + reach + 1)
    period = min(periods, key=lambda each: departures(each).std())
    is_regular = False
    if len(series) % count <= 1:
        misfit = departures(len(series) // count).std()
        # A few noisy cycles hardly fix their period, so one that divides the series may fit a little worse.
        if misfit <= (1 + 1 / count) * departures(period).std():
            period = len(series) // count
            is_regular = misfit < _MAX_IRREGULARITY * np.ptp(series)
    cycle = _mean_cycle(series, period)
    if cycle.std() < _MIN_SHARED * series.std() or _own_turns_fit_better(series, cycle):
        return None
    if is_regular or _are_noise(departures(period)[None]).all():
        return cycle
    return None


def _own_turns_fit_better(series: np.ndarray, cycle: np.ndarray) -> bool:
    """Whether ramps that each end at their own turn explain the readings clearly better than a repeated cycle does.

    The two are compared by changes over a few pulses, since variation between pulses adds up in the levels.
    """
    turns = _turns(series)[1:-1]  # the first and last ramps may be incomplete
    ramps = [series[start : end + 1] for start, end in pairwise(turns)]
    if len(ramps) < _MIN_CYCLES:
        return False
    means = mean_by_share(ramps[::2]), mean_by_share(ramps[1::2])
    own_departures = [ramp - resampled(means[place % 2], len(ramp)) for place, ramp in enumerate(ramps)]
    lag = max(1, len(cycle) // _STRETCHES)

    def misfit(departures: np.ndarray, repeats: float) -> float:
        """A mean of few repeats follows some of their noise, which is allowed for."""
        changes = departures[lag:] - departures[:-lag]
        return float(np.mean(changes**2)) * repeats / (repeats - 1)

    own = misfit(np.concatenate(own_departures), len(ramps) / 2)
    common = misfit(series - np.resize(cycle, len(series)), len(series) / len(cycle))
    return bool(common > _MAX_EXTRA_MISFIT * own + (_ROUNDING * np.ptp(series)) ** 2)


def _mean_cycle(series: np.ndarray, period: int) -> np.ndarray:
    phases = np.arange(len(series)) % period
    return np.asarray(np.bincount(phases, series) / np.bincount(phases))


def _top_of(cycle: np.ndarray) -> int:
    """Where a cycle turns down: before a sharp step, or else where its slope changes within noise of its peak."""
    bottom = int(cycle.argmin())
    hill = np.append(np.roll(cycle, -bottom), cycle[bottom])
    # The fit below places a corner well, so only a step that is twice as clear as usual overrules it.
    sharp = _before_sharp_step(hill, int(hill.argmax()), 2 * _step_noise(hill))
    if sharp is not None:
        return (sharp + bottom) % len(cycle)
    plateau = np.flatnonzero(hill >= hill.max() - 6 * noise_of(hill))
    places = np.arange(max(0, plateau[0] - _MARGIN), min(len(hill), plateau[-1] + _MARGIN + 1))

    def misfit(corner: int) -> float:
        """Of two parabolas that meet at this corner."""
        before = np.minimum(places - corner, 0) / len(places)
        after = np.maximum(places - corner, 0) / len(places)
        terms = np.column_stack([np.ones(len(places)), before, before**2, after, after**2])
        weights = np.linalg.lstsq(terms, hill[places], rcond=None)[0]
        return float(np.std(terms @ weights - hill[places]))

    corners = plateau[:: len(plateau) // _MAX_CORNERS + 1].tolist()
    return int(min(corners, key=misfit) + bottom) % len(cycle)


def _turning_points(series: np.ndarray, swing: float, noise: float) -> Iterator[int]:
    step_noise = _step_noise(series)
    lowest = highest = 0
    way = 0
    for place, value in enumerate(series.tolist()):
        if value > series[highest]:
            highest = place
        if value < series[lowest]:
            lowest = place
        if way >= 0 and series[highest] - value > swing:
            if way:
                yield _turn_on_plateau(series, highest, place, noise, step_noise)
            way = -1
            lowest = place
        elif way <= 0 and value - series[lowest] > swing:
            if way:
                yield _turn_on_plateau(-series, lowest, place, noise, step_noise)
            way = 1
            highest = place


def _before_sharp_step(series: np.ndarray, peak: int, step_noise: float) -> int | None:
    """The last reading before a sharp step down, if the readings from the peak to there are level.

    A sharp step is far larger than those before it. The steps of a slow start grow, so none of them is sharp.
    """
    drops = -np.diff(series[peak:])
    large = np.flatnonzero(drops[:-1] > _SHARP * step_noise)
    if not len(large):
        return None
    last = peak + int(large[0])
    drop, next_drop = drops[large[0] : large[0] + 2]
    is_level = series[peak] - series[peak : last + 1].min() <= min(_SHARP * step_noise, drop / 2)
    earlier_step = (series[peak] - series[max(0, peak - _MARGIN)]) / _MARGIN
    is_sharp = drop >= max(
        _MIN_FIRST_STEP * next_drop, _MIN_STEEPENING * earlier_step, earlier_step + _SHARP * step_noise
    )
    return last if is_level and is_sharp else None


def _turn_on_plateau(series: np.ndarray, peak: int, later: int, noise: float, step_noise: float) -> int:
    """Noise puts a saturating ramp's peak anywhere on its plateau. If a steep drop ends that, the turn is there.

    If a steep rise begins it instead, the plateau is the slow start of the next ramp.
    `noise` is the size of a usual step.
    """
    sharp = _before_sharp_step(series[: later + 2], peak, step_noise)
    if sharp is not None:
        return sharp
    on_plateau = np.flatnonzero(series[peak:later] >= series[peak] - 4 * noise)
    last = peak + int(on_plateau[-1])
    if series[last] - series[last + 1] > 5 * noise:
        return last
    below = np.flatnonzero(series[:peak] < series[peak] - 4 * noise)
    first = int(below[-1]) + 1 if len(below) else peak
    return first if series[first] - series[first - 1] > 5 * noise else peak
