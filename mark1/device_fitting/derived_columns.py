"""Columns that a spreadsheet works out from the readings, and that must not count as more cells."""

import re

import numpy as np

from mark1.device_fitting.turning_points import noise_of

_CHANGE_OR_LOGARITHM = re.compile(
    r"[Δ∆δ]|\bd[GRI]\b|\b[GRI] ?[-\u2212] ?[GRI] ?(0|o|min|off|init\w*)\b"
    r"|(?i:\bdelta|\b(change|step(?= ?[(\[])|step size|diff|difference|increment|residual|ln|log|log10)\b)"
)
_SUMMARY = re.compile(
    r"(?i)\b[gri]?(mean|avg|averaged?|median|fit|fitted|model(l?ed)?|smooth(ed)?|filtered|norm|normali[sz]ed"
    r"|corrected|target|ideal|expected|desired|nominal|set ?point"
    r"|theory|theoretical|predicted|sim|simulated|simulation)\b"
)
_MAX_ROUNDING = 1e-5  # of a column's range
_MAX_SHARE_OF_NOISE = 0.2  # two measured columns differ by more than the noise of either


def is_change_or_logarithm(heading: str) -> bool:
    """Such a column has a unit, but it does not say how much the cell conducts."""
    return bool(_CHANGE_OR_LOGARITHM.search(heading.replace("_", " ")))


def is_summary(heading: str) -> bool:
    """Such a column can stand for the readings, if the table does not have them."""
    return bool(_SUMMARY.search(heading.replace("_", " ")))


def shifted_copies(columns: dict[int, np.ndarray]) -> set[int]:
    """The places of the columns that are another column minus a constant, which brings them nearer to zero."""
    copies = set()
    for length in {len(column) for column in columns.values() if len(column) > 2}:
        places = [place for place, column in columns.items() if len(column) == length]
        block = np.array([columns[place] for place in places])
        block = block / (abs(block).max() or 1)
        covariances = np.atleast_2d(np.cov(block))
        variances = covariances.diagonal()
        sizes = abs(block.mean(axis=1))
        for row, place in enumerate(places):
            tolerance = max(_MAX_ROUNDING * np.ptp(block[row]), _MAX_SHARE_OF_NOISE * noise_of(block[row]))
            variances_of_differences = variances + variances[row] - 2 * covariances[row]
            if ((variances_of_differences < tolerance**2) & (sizes > sizes[row] + tolerance)).any():
                copies.add(place)
    return copies
