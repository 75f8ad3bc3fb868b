"""What a learning rule that is written in Python gets to see."""

from typing import NamedTuple

import numpy as np


class Seen(NamedTuple):
    """One presentation, just after the read."""

    active: np.ndarray
    """Shaped like `machine.values`: what each weight was multiplied by. It is 0 or 1, unless the retina is grey."""
    r_unit: np.ndarray
    """Shaped like `machine.values`: the R-unit that each weight feeds."""
    nets: np.ndarray
    """For each R-unit: its sum less its threshold, in volts."""
    lamps: np.ndarray
    """For each R-unit: 1, 0, or -1 for undecided."""
    wanted: np.ndarray
    """For each R-unit: the lamp that it should show, 1 or 0."""
