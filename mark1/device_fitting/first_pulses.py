"""Putting back the first pulse of ramps that were saved with no reading before it.

On a steep ramp that pulse is the largest. Without it, the model would cross its stretch of the range in small steps.
"""

from collections.abc import Callable

import numpy as np

from mark1.device_fitting.averaging import mean_ramp
from mark1.device_fitting.turning_points import noise_of, without_bend

_MIN_GAP = 0.6  # of the ramp's first measured step
_MAX_GAP = 3  # likewise; a wider gap may be several pulses, or another cell
_CLEAR = 5  # standard deviations of a reading
_MIN_SHARE = 0.02  # of the range; a smaller gap changes little
_REMARKED_SHARE = 0.05  # of the range


def with_first_pulses(
    name: str, ramps: list[np.ndarray], others: list[np.ndarray], note: Callable[[str], None]
) -> list[np.ndarray]:
    """The ramps `up` or `down`, starting from where the `others` end if that is one step away."""
    way = 1 if name == "up" else -1
    lengths = [len(ramp) for ramp in ramps]
    # Only a log's first ramp follows no other, so only that may have been given a reading before its first pulse.
    has_own_start = len(ramps) > 1 and set(lengths[1:]) == {lengths[0] - 1}
    whole = ramps[:1] if has_own_start else []
    rest = ramps[len(whole) :]
    mean = mean_ramp(rest)
    other_end = mean_ramp(others)[-1]
    gap = way * (mean[0] - other_end)
    step = way * (mean[1] - mean[0])
    span = np.ptp(mean)
    noise = np.median([noise_of(without_bend(ramp)) for ramp in rest])
    if gap <= max(_MIN_SHARE * span, _CLEAR * noise / np.sqrt(min(len(rest), len(others)))):
        return ramps
    fact = f"The ramps {name} start at {1e6 * mean[0]:.3g} µS, and the others end at {1e6 * other_end:.3g} µS"
    if _MIN_GAP * step <= gap <= _MAX_GAP * step:
        note(f"{fact}. That gap is about one step, so it is counted as their first pulse.")
        return [*whole, *(np.append(ramp[0] - way * gap, ramp) for ramp in rest)]
    if gap > max(_REMARKED_SHARE * span, _MAX_GAP * step):
        note(
            f"{fact}. The model crosses that gap in mean steps. If the first pulse crosses it, add the reading before."
        )
    return ramps
