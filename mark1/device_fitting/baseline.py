"""Finding the flat readings that an instrument takes before the first pulse, and after the last."""

import numpy as np

from mark1.device_fitting.turning_points import MIN_READINGS, noise_of

_RISE = 0.2  # of the range: how much of a ramp is used to find where it begins
_MAX_CORNERS = 2000  # places that are tried
_MIN_SHARPNESS = 0.5  # a ramp's first step, as a share of its next steps; the foot of an S-shaped ramp has less


def baseline_lengths(runs: list[np.ndarray]) -> tuple[int, int]:
    """How many readings to leave out at the start and at the end of each run.

    A flat end may be a cell that saturates, so it counts only in a file that has a baseline at its start.
    """
    runs = [run for run in runs if len(run) >= 3 * MIN_READINGS and np.ptp(run)]
    if not runs:
        return 0, 0
    before = int(np.median([_flat_start(run, needs_corner=True) for run in runs]))
    if not before:
        return 0, 0
    return before, int(np.median([_flat_start(run[::-1], needs_corner=False) for run in runs]))


def _flat_start(run: np.ndarray, needs_corner: bool) -> int:
    """The steps before the run begins to move, from the best fit of a flat line that turns into a parabola."""
    end = int(np.argmax(abs(run - run[0]) > _RISE * np.ptp(run)))
    start = run[: end + 3]

    def fitted(corner: int) -> np.ndarray:
        after = np.maximum(np.arange(len(start)) - corner, 0)
        terms = np.column_stack([np.ones(len(start)), after, after**2])
        return np.asarray(terms @ np.linalg.lstsq(terms, start, rcond=None)[0])

    corner = min(range(0, end, end // _MAX_CORNERS + 1), key=lambda each: np.std(start - fitted(each)))
    steps = abs(np.diff(fitted(corner)[corner:]))
    noise = max(noise_of(run), np.std(start[: corner + 1]))
    is_sharp = steps[0] > _MIN_SHARPNESS * steps.mean() and min(steps[0], steps.mean()) > 5 * noise
    if corner < 2 or (needs_corner and not is_sharp):
        return 0
    return corner
