"""Finding readings at the ends of a run that belong to no ramp, as from before forming or after a cell has failed."""

import numpy as np

from mark1.device_fitting.turning_points import MIN_READINGS, cuts_of, noise_of

_FAR_RATIO = 2  # between the lowest reading and the next lowest
_MAX_LOOSE = 3  # stray readings that need not be at one level
_JUMP = 4  # a jump, as a multiple of the steps beside it
_MIN_STRAY_GAP = 0.15  # of the range of the other readings, beyond noise
_FLAT = 0.2  # of the jump: how much a longer stretch of stray readings may vary
_OUTSIDE = 0.15  # of the range of the other readings
_NOISE = 8  # standard deviations
_RETURN = 0.4  # of the first step: how near to its end the cell must come back
_UNUSUAL = 2  # a jump, as a multiple of the largest step that is usual


def stray_lengths(run: np.ndarray, others: list[np.ndarray]) -> tuple[int, int]:
    """How many readings are stray at the start of a run, and at its end. `others` are all the other runs."""
    before = _stray_start(run, others)
    return before, _stray_start(run[before:][::-1], others)


def _stray_start(run: np.ndarray, others: list[np.ndarray]) -> int:
    """Stray readings are few or flat, and a jump parts them from the rest."""
    if len(run) < 3 * MIN_READINGS:
        return 0
    steps = abs(np.diff(run))
    spans_before = np.maximum.accumulate(run) - np.minimum.accumulate(run)
    spans_after = (np.maximum.accumulate(run[::-1]) - np.minimum.accumulate(run[::-1]))[::-1]
    lengths = np.arange(1, len(run))
    is_few_or_flat = (lengths <= _MAX_LOOSE) | (spans_before[:-1] < _FLAT * steps)
    is_large = steps > _NOISE * noise_of(run) + _MIN_STRAY_GAP * spans_after[1:]
    leaves_a_ramp = lengths <= len(run) - 2 * MIN_READINGS
    for length in lengths[is_few_or_flat & is_large & leaves_a_ramp][::-1].tolist():
        is_jump = steps[length - 1] > _JUMP * np.median(steps[length : length + _MAX_LOOSE])
        if is_jump and _is_stray(run[length - 1], run[length:], others):
            return int(length)
    return int(_is_pristine(run))


def _is_pristine(run: np.ndarray) -> bool:
    """Whether the first reading is far below a second one that the cell comes back to.

    With a large on/off ratio, the step from there is a small share of the range, yet it decides that ratio.
    """
    first_step, second_step = np.diff(run[:3])
    if first_step <= _UNUSUAL * second_step or not is_far_below(run[0], run[1:].min(), noise_of(run)):
        return False
    after_top = run[run.argmax() :]
    return bool(abs(after_top.min() - run[1]) < _RETURN * first_step)


def is_far_below(reading: float, level: float, noise: float) -> bool:
    """Whether the gap between them matters to an on/off ratio, and is more than noise."""
    return bool(level > _FAR_RATIO * reading and level - reading > _NOISE * noise)


def _is_stray(reading: float, rest: np.ndarray, others: list[np.ndarray]) -> bool:
    """A real first step starts from a level that the cell comes back to, or else the other ramps have it too."""
    [cuts] = cuts_of([rest], may_be_faint=False)
    if not cuts:
        return False
    jump = rest[0] - reading
    if jump * cuts[0].direction < 0 and abs(jump) > _UNUSUAL * _largest_step(rest) and len(cuts) > 1:
        return True
    if len({cut.direction for cut in cuts}) == 2:
        return _is_outside(reading, rest)
    others = [other for other in others if len(other) >= MIN_READINGS]
    if not others or abs(jump) <= _UNUSUAL * np.median([_largest_step(other) for other in others]):
        return False
    return _is_outside(reading, np.concatenate([rest, *others]))


def _largest_step(run: np.ndarray) -> float:
    return float(abs(np.diff(run)).max())


def _is_outside(reading: float, rest: np.ndarray) -> bool:
    """Whether a reading is well beyond the range of the rest."""
    return bool(max(rest.min() - reading, reading - rest.max()) > _OUTSIDE * np.ptp(rest))


def stray_turn(run: np.ndarray) -> int | None:
    """The place of one reading beyond the range of all the rest, with a jump on each side of it."""
    steps = abs(np.diff(run))
    for place in int(run.argmin()), int(run.argmax()):
        if _MAX_LOOSE < place < len(steps) - _MAX_LOOSE:
            nearby = np.concatenate([steps[place - _MAX_LOOSE : place - 1], steps[place + 1 : place + _MAX_LOOSE]])
            are_jumps = min(steps[place - 1 : place + 1]) > max(_JUMP * nearby.mean(), _NOISE * noise_of(run))
            if are_jumps and _is_outside(run[place], np.delete(run, place)):
                return place
    return None
