"""Cutting a run of readings into ramps, at its turning points."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

MIN_READINGS = 4  # in a ramp

_MAX_IRREGULARITY = 0.12  # of the range, for cycles to count as being of one length
_TURN = 0.4  # of the whole range: how far the readings must come back to count as a new ramp
_MIN_SIGNAL = 1.5  # the readings' standard deviation, as a multiple of their noise
_MARGIN = 6  # readings on each side of a plateau, that show the slopes
_MAX_CORNERS = 200  # places that are tried for a turn


def is_only_noise(series: np.ndarray) -> bool:
    if len(series) < 3 * MIN_READINGS:  # too few to judge their noise
        return not np.ptp(series)
    series = series / (abs(series).max() or 1)
    return bool(np.std(series) <= _MIN_SIGNAL * _noise(series))


def _noise(series: np.ndarray) -> float:
    """The standard deviation of white noise, from second differences, to which a ramp itself adds little."""
    return 0.605 * float(np.median(abs(np.diff(series, 2))))


def split(series: np.ndarray, direction: int) -> Iterator[np.ndarray]:
    """A series cut at its turning points. A jump back to the start of the next ramp is no ramp itself."""
    if len(series) < MIN_READINGS or not np.ptp(series):
        return
    turns = _turns(series)
    turns = _turns_of_mean_cycle(series, turns)
    for start, end in pairwise(turns):
        ramp = series[start : end + 1]
        is_jump = abs(np.diff(ramp)).max(initial=0) > 0.8 * np.ptp(ramp)
        is_clear = bool(direction) or np.ptp(ramp) > _TURN * np.ptp(series)
        if len(ramp) >= MIN_READINGS and is_clear and not (is_jump and len(turns) > 2):
            yield ramp


def _turns(series: np.ndarray) -> list[int]:
    """The places of the first reading, of each turning point, and of the last reading."""
    noise = 1.05 * float(np.median(abs(np.diff(series))))
    return [0, *_turning_points(series, max(_TURN * np.ptp(series), 6 * noise), noise), len(series) - 1]


def _turns_of_mean_cycle(series: np.ndarray, turns: list[int]) -> list[int]:
    """If the series repeats a cycle of one length, the turns of its mean cycle, which noise hardly moves."""
    cycles = (len(turns) - 1) // 2
    if cycles < 3 or len(series) % cycles > 1:
        return turns
    period = len(series) // cycles
    mean = series[: cycles * period].reshape(cycles, period).mean(axis=0)
    if period < 3 or np.std(series - np.resize(mean, len(series))) >= _MAX_IRREGULARITY * np.ptp(series):
        return turns
    last = len(series) - 1
    places = {place for cycle in (mean, -mean) for place in range(_top_of(cycle), last, period)}
    return sorted({0, *places, last})


def _top_of(cycle: np.ndarray) -> int:
    """Where a cycle turns down: of the places within noise of its peak, the one at which its slope changes."""
    bottom = int(cycle.argmin())
    hill = np.append(np.roll(cycle, -bottom), cycle[bottom])
    plateau = np.flatnonzero(hill >= hill.max() - 6 * _noise(hill))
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
    lowest = highest = 0
    way = 0
    for place, value in enumerate(series.tolist()):
        if value > series[highest]:
            highest = place
        if value < series[lowest]:
            lowest = place
        if way >= 0 and series[highest] - value > swing:
            if way:
                yield _end_of_plateau(series, highest, place, noise)
            way = -1
            lowest = place
        elif way <= 0 and value - series[lowest] > swing:
            if way:
                yield _end_of_plateau(-series, lowest, place, noise)
            way = 1
            highest = place


def _end_of_plateau(series: np.ndarray, peak: int, later: int, noise: float) -> int:
    """Noise puts a saturating ramp's peak anywhere on its plateau. If a steep drop ends that, the turn is there."""
    on_plateau = np.flatnonzero(series[peak:later] >= series[peak] - 4 * noise)
    last = peak + int(on_plateau[-1])
    return last if series[last] - series[last + 1] > 5 * noise else peak
