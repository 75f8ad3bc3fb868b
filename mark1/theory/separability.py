"""Decides whether patterns are linearly separable, by a linear programme.

Write each pattern x with its wanted side y = +1 or -1 as the row a = y x. The programme is

    minimise s   subject to   a . w + s >= 1 for every row,   s >= 0

Either s = 0, and w puts every pattern on its side; or s = 1, and the dual solution is a mixture of rows that adds up to
zero. Any w gives that mixture a sum of zero, so it cannot give all of its rows a positive one (Gordan's theorem).
"""

from typing import Any, NamedTuple

import numpy as np

from mark1.errors import InputError


class Separation(NamedTuple):
    """The answer, with evidence that arithmetic alone can check. It is true if the patterns are separable."""

    weights: np.ndarray | None  # if separable: these put every pattern on its side
    proof: np.ndarray | None  # if not: a share for each pattern, such that the two sides' mixtures are the same

    def __bool__(self) -> bool:
        return self.weights is not None


def separable(patterns: Any, on: Any = True, patience_s: float | None = None) -> Separation:
    """Is there a w with w . x > 0 for the rows x of `patterns` that should be `on`, and w . x < 0 for the rest?

    There is no bias; add a column of ones for that. Raises `TimeoutError` if the answer takes over `patience_s`.
    """
    from scipy import optimize, sparse

    rows = signed(patterns, on)
    count, size = rows.shape
    solved = optimize.linprog(
        c=np.append(np.zeros(size), 1),
        A_ub=-sparse.hstack([rows, np.ones((count, 1))]),
        b_ub=-np.ones(count),
        bounds=[(None, None)] * size + [(0, None)],
        method="highs-ds",
        options={"time_limit": patience_s},
    )
    if not solved.success:
        raise TimeoutError(f"the linear programme for {count:,} patterns of {size:,} was not solved: {solved.message}")
    return Separation(solved.x[:-1], None) if solved.fun < 0.5 else Separation(None, abs(solved.ineqlin.marginals))


def signed(patterns: Any, on: Any) -> Any:
    """The patterns as a sparse array, with those that should be off negated."""
    from scipy import sparse

    try:
        rows = sparse.csr_array(patterns if sparse.issparse(patterns) else np.asarray(patterns), dtype=float)
    except (TypeError, ValueError):
        raise InputError("give each pattern as one flat row of numbers, all of one length", key="patterns") from None
    if not np.isfinite(rows.data).all():
        raise InputError("every value should be a finite number", key="patterns")
    on = np.asarray(on)
    if rows.ndim != 2 or not rows.shape[0] or on.shape not in ((), rows.shape[:1]):
        raise InputError("give one or more patterns as rows, and a side for each")
    if on.dtype.kind not in "biuf" or len(np.unique(on[on > 0])) > 1 or len(np.unique(on[on <= 0])) > 1:
        cause = "should be True or False, 1 or 0, or +1 or -1 for each pattern"
        raise InputError(f"{cause}; for other labels, write a comparison such as `labels == 2`", key="on")
    return sparse.diags_array(np.broadcast_to(np.where(on > 0, 1.0, -1.0), rows.shape[0])) @ rows
