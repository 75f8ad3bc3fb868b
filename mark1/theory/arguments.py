"""Lets a formula take arrays, as when its curve is plotted, and whole numbers that are written as floats."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from mark1.errors import InputError, quoted


def elementwise(formula: Callable[..., float]) -> Callable[..., Any]:
    """The formula for numbers or arrays, which broadcast. Arguments that are declared as `int` must be whole."""
    signature = inspect.signature(formula)

    @wraps(formula)
    def applied(*given: Any, **named: Any) -> Any:
        arrays = []
        for name, value in signature.bind(*given, **named).arguments.items():
            array = np.asarray(value)
            is_count = signature.parameters[name].annotation is int
            if array.dtype.kind not in "biuf" or not np.isfinite(array).all() or (is_count and (array % 1).any()):
                raise InputError(f"should be a {'whole ' if is_count else ''}number, not {quoted(value)}", key=name)
            arrays.append(array.astype(int if is_count else float))
        try:
            np.broadcast_shapes(*(array.shape for array in arrays))
        except ValueError:
            raise InputError("these arrays have different lengths") from None
        results = np.vectorize(formula, otypes=[float])(*arrays)
        return results if results.ndim else float(results)

    return applied
