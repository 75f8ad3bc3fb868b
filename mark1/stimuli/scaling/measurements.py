"""Tables of measurements: a scale for each column, and the bars of light that show a row.

A column's values are ranked, and the ranks are spread like a normal distribution with mean 0 and deviation 1. So
units, skew and outliers make no difference. Three deviations below the mean is darkness, and three above is full light.
"""

from statistics import NormalDist

import numpy as np

from mark1.compute.resampling import Shape
from mark1.core.input_reading import ColumnScale, TableReading
from mark1.errors import InputError
from mark1.stimuli.cards import require_room
from mark1.stimuli.records import Records

DEVIATIONS = 3  # from mid grey to full light
MAX_COLUMNS = 128 * 128  # the cells of the largest retina

_NORMAL = NormalDist()
_QUANTILES = np.array([0, *(round(_NORMAL.cdf(quarter / 4), 6) for quarter in range(-10, 11)), 1])
_UNIT_RATIO = 10  # between two units of one quantity, at least
_MIN_ROWS_OUTSIDE = 5
_ROWS_AT_ONCE = 4096


def fit_table(records: Records) -> TableReading:
    values = records.values.reshape(len(records), -1)
    if values.shape[1] > MAX_COLUMNS:
        raise InputError(f"{values.shape[1]:,} columns of measurements pass the limit of {MAX_COLUMNS:,}")
    return TableReading(scales=tuple(map(_fit_column, values.T)), columns=records.columns)


def _fit_column(column: np.ndarray) -> ColumnScale:
    ranked = np.sort(column).astype(float)
    values = np.unique(ranked[np.rint(_QUANTILES * (len(ranked) - 1)).astype(int)])
    middle_ranks = (ranked.searchsorted(values, "left") + ranked.searchsorted(values, "right") + 1) / 2
    scores = np.array([_NORMAL.inv_cdf(share) for share in (middle_ranks / (len(ranked) + 1)).tolist()])
    all_scores = np.interp(ranked, values, scores)
    standard = (scores - all_scores.mean()) / (all_scores.std() or 1)
    levels = (0.5 + standard / (2 * DEVIATIONS)).clip(0, 1).round(4)  # processors differ in the last bits
    return ColumnScale.model_construct(values=tuple(values.tolist()), levels=tuple(levels.tolist()))


def bars(reading: TableReading, records: Records, shape: Shape) -> np.ndarray:
    """(n, rows, columns) of light. Each measurement has an equal run of photocells, lit as far as its level."""
    values = records.values.reshape(len(records), -1)
    count = len(reading.scales)
    cells = shape[0] * shape[1]
    if values.shape[1] != count:
        raise InputError(f"the machine learned from {count:,} columns, and these rows have {values.shape[1]:,}")
    if count > cells:
        cause = f"{count:,} columns need a photocell each, and the retina has {cells:,}"
        raise InputError(f"{cause}; raise photocells.rows and photocells.columns, as `mark1 new --from` does")
    require_room(len(records), shape)
    _warn_of_far_values(reading, records, values)
    length = cells // count
    light = np.zeros((len(records), cells), np.uint8)
    for start in range(0, len(records), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        columns = zip(np.ascontiguousarray(values[rows].T), reading.scales, strict=True)
        levels = np.array([np.interp(column, scale.values, scale.levels) for column, scale in columns]).T
        light[rows, : count * length] = _runs(levels.ravel() * length, length).reshape(len(levels), -1)
    return light.reshape(-1, *shape)


def _runs(reaches: np.ndarray, length: int) -> np.ndarray:
    """For each reach, a run of cells: so many fully lit, and then one partly."""
    whole = np.minimum(reaches.astype(np.intp), length - 1)
    runs = (np.tri(length, k=-1, dtype=np.uint8) * np.uint8(255)).take(whole, axis=0)
    runs.ravel()[np.arange(0, runs.size, length) + whole] = np.rint(255 * (reaches - whole))
    return runs


def _warn_of_far_values(reading: TableReading, records: Records, values: np.ndarray) -> None:
    """Warn of a value that is outside the lesson's range by more than that range's width. Small excesses are normal.

    Warn too of one that seems to be in another unit: under a tenth of the least, in a column of similar sizes. So does
    a column that lies wholly outside the range.
    """
    low, high = np.array([(scale.values[0], scale.values[-1]) for scale in reading.scales]).T
    with np.errstate(over="ignore"):
        far = (values < low - (high - low)) | (values > high + (high - low))
        far |= (low > 0) & (high < _UNIT_RATIO * low) & (values < low / _UNIT_RATIO)
    if len(values) >= _MIN_ROWS_OUTSIDE:
        far |= (values.max(axis=0) < low) | (values.min(axis=0) > high)
    if far.any():
        column = int(far.argmax()) % far.shape[1]
        records.warn_of_clipping(far, f"far outside the lesson's {low[column]:g} to {high[column]:g}")
