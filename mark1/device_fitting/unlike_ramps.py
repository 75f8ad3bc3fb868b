"""Comparing a cell's ramps with one another. A mean stands for them only if they are alike."""

from itertools import pairwise

import numpy as np

from mark1.device_fitting.ranges import Range, range_of
from mark1.device_fitting.turning_points import Cut, noise_of

_UNLIKE = 0.15  # of the usual range, between the ends of two ramps
_MAX_END_RATIO = 2  # between the conductances at which two like ramps start or end
_MAX_LENGTH_RATIO = 2  # between the lengths of two like ramps
_NEAR = 0.1  # of the usual range
_SLIGHT = 0.005  # of the usual range: the least noise that is allowed for
_DEVIATIONS = 4  # beyond which noise does not explain a difference
_MIN_COMPARED = 3  # later runs; they may be other cells, so their scatter must be known
_MAX_COMPARED = 5  # later ramps; a cell that drifts has moved little in so few
_MAX_EXTRA = 3  # readings, by which noise may make one ramp longer than the others
_MIN_DOUBTFUL = 7  # pulses, by which a count of states may be out
_DEAD = 0.2  # a cell's swing, as a share of the usual swing


def _like(run: np.ndarray, cuts: list[Cut], direction: int) -> list[np.ndarray]:
    return [run[cut.rows] for cut in cuts if cut.direction == direction]


def _pulse_noise(ramps: list[np.ndarray]) -> float:
    """The most that it can be. It adds a third as much variance to second differences as read noise does."""
    return float(np.sqrt(3) * np.median([noise_of(ramp) for ramp in ramps]))


def unlike_start(run: np.ndarray, cuts: list[Cut]) -> int:
    """The readings in a first ramp or cycle that is unlike the next ones, as in forming or wake-up, or else 0."""
    for place in 1, 0:
        later = cuts[place + 1 :]
        if later and _is_unlike(run[cuts[place].rows], _like(run, later, cuts[place].direction), len(later) == 2):
            return int(later[0].rows.start)
    return 0


def are_alike_from(run: np.ndarray, cuts: list[Cut], start: int) -> bool:
    """Whether two ramps in one direction agree, from this reading on. Only then do they show what is usual."""
    later = [cut for cut in cuts if cut.rows.start >= start]
    pairs = [pair for direction in (1, -1) for pair in pairwise(_like(run, later, direction))]
    return any(not _is_unlike(first, [second], may_be_cut_short=False) for first, second in pairs)


def unlike_first_run(ramps: list[np.ndarray]) -> bool:
    """Whether the first of these ramps, each from its own run and all in one direction, is unlike the next ones."""
    return len(ramps) > _MIN_COMPARED and _is_unlike(ramps[0], ramps[1:], may_be_cut_short=False)


def _is_unlike(first: np.ndarray, later: list[np.ndarray], may_be_cut_short: bool) -> bool:
    """The last ramp of a run may be cut short. If there is no other to compare, its end says nothing."""
    later = later[:_MAX_COMPARED]
    if not later:
        return False
    if len(later) > 1 and len(first) > _MAX_LENGTH_RATIO * max(map(len, later)):
        return True  # it hides a cycle too weak to be cut
    span = np.median([np.ptp(ramp) for ramp in later])
    noise = _pulse_noise(later)
    for end in [0] if may_be_cut_short else [0, -1]:
        ends = np.array([ramp[end] for ramp in later])
        usual = np.median(ends)
        gap = abs(first[end] - usual)
        scatter = 1.483 * np.median(abs(ends - usual))
        wander = noise * np.sqrt(len(first))  # variation between pulses adds up along a ramp
        if gap > max(_UNLIKE * span, _DEVIATIONS * max(scatter, wander)):
            return True
        if ends.min() > _MAX_END_RATIO * first[end] and gap > 2 * _DEVIATIONS * max(scatter, noise, _SLIGHT * span):
            return True
    return False


def extra_end(run: np.ndarray, cuts: list[Cut]) -> int:
    """The readings by which the last ramp outlasts the earlier ones once it has arrived, as in a test of retention."""
    earlier = _like(run, cuts[:-1], cuts[-1].direction) if cuts else []
    if not earlier:
        return 0
    last = run[cuts[-1].rows]
    lengths = [len(ramp) for ramp in earlier]
    length = round(np.median(lengths))
    # A misplaced turn shortens one ramp by as much as it lengthens the next.
    other_lengths = [len(ramp) for ramp in _like(run, cuts, -cuts[-1].direction)] or [0]
    if len(last) - max(lengths) <= max(_MAX_EXTRA, np.ptp(lengths), np.ptp(other_lengths)):
        return 0
    has_arrived = abs(last[length - 1] - earlier[-1][-1]) <= _NEAR * np.ptp(earlier[-1])
    return len(run) - (cuts[-1].rows.start + length) if has_arrived else 0


def doubtful_end(run: np.ndarray, cuts: list[Cut]) -> int:
    """The flat readings by which one ramp of the first cycle outlasts the other, or 0 if they are few."""
    if len({cut.direction for cut in cuts[:2]}) < 2:
        return 0
    shorter, longer = sorted((run[cut.rows] for cut in cuts[:2]), key=len)
    extra = longer[len(shorter) :]
    if len(extra) < _MIN_DOUBTFUL:
        return 0
    is_flat = abs(extra[-1] - extra[0]) <= _NEAR * np.ptp(longer) * min(1, len(extra) / len(shorter))
    return len(extra) if is_flat else 0


def uneven_lengths(run: np.ndarray, cuts: list[Cut]) -> list[int]:
    """The fewest and the most pulses in the ramps of one direction, if they differ much and turns decide them."""
    if len({cut.direction for cut in cuts}) < 2:
        return []
    for direction in 1, -1:
        pulses = [len(ramp) - 1 for ramp in _like(run, cuts[:-1], direction)]  # the last may be cut short
        if pulses and np.ptp(pulses) >= max(_MIN_DOUBTFUL, _NEAR * max(pulses)):
            return [min(pulses), max(pulses)]
    return []


def drift(ramps: list[np.ndarray], is_one_cell: bool) -> tuple[Range, Range] | None:
    """The ranges of the early ramps and of the late ones, if they differ by more than ramps do from one to the next."""
    ramps = ramps[1:-1]  # the first and last may be incomplete
    has_scatter = len(ramps) >= 2 * _MIN_COMPARED
    if len(ramps) < 2 or not (is_one_cell or has_scatter):
        return None
    ends = np.array([range_of(ramp) for ramp in ramps])
    count = max(1, len(ends) // 4) if is_one_cell else max(1, len(ends) // 8) * 2  # as many ramps each way
    early = ends[:count].mean(axis=0)
    late = ends[-count:].mean(axis=0)
    scatter = np.std(ends[2:] - ends[:-2], axis=0) if has_scatter else 0
    wander = _pulse_noise(ramps) * np.sqrt(np.median(list(map(len, ramps))))
    error = np.maximum(scatter, wander) / np.sqrt(count)
    has_moved = abs(late - early) > np.maximum(_NEAR * np.ptp(early), _DEVIATIONS * error)
    return (Range(*early), Range(*late)) if has_moved.any() else None


def dead_columns(columns: dict[int, np.ndarray]) -> list[int]:
    """The places of cells that hardly move beside the others, both in siemens and as a share of their conductance."""
    if len(columns) < 3:
        return []
    swings = np.array([(np.ptp(column), np.ptp(column) / column.max()) for column in columns.values()])
    are_dead = (swings < _DEAD * np.median(swings, axis=0)).all(axis=1)
    return [place for place, is_dead in zip(columns, are_dead, strict=True) if is_dead]
