"""The matrix product, for kernels: by BLAS, or by loops that skip zeros where the work is small or mostly dark."""

from functools import cache
from typing import NamedTuple

import numpy as np
import scipy.linalg  # noqa: F401 (it loads the BLAS, which must come before any limit is set on its threads)
from numba import types

from mark1.compute.jit import inline

_MIN_FOR_BLAS = 4096  # multiplications

# The bridge that numba's own `np.dot` takes to SciPy's BLAS. `np.dot` can neither add to its result nor take a block.
_gemm = types.ExternalFunction("numba_xxgemm", types.intc(*[types.int8] * 3, *[types.intp] * 11))
_SINGLE, _DOUBLE, _AS_IT_IS, _TRANSPOSED = b"sdnt"


class Block(NamedTuple):
    """A matrix inside a flat array. One of its two strides is 1."""

    data: np.ndarray
    first: int
    down: int
    across: int


class Scratch(NamedTuple):
    factors: np.ndarray  # two numbers, of which the second is 1
    places: np.ndarray  # of int32, as many as a product's inner size


@cache
def blas_copies_small_blocks() -> bool:
    """OpenBLAS's AVX2 kernels do, which makes them slower than loops on pictures that are mostly dark."""
    from threadpoolctl import threadpool_info

    return any(library.get("architecture") in ("Haswell", "Zen") for library in threadpool_info())


@inline
def transposed(block: Block) -> Block:
    return Block(block.data, block.first, block.across, block.down)


@inline
def _place(block: Block, row: int, column: int) -> np.uint64:
    return np.uint64(block.first + row * block.down + column * block.across)


@inline
def _address(block: Block) -> int:
    return np.intp(block.data.ctypes.data) + block.first * block.data.itemsize  # type: ignore[return-value]


@inline
def _by_blas(out: Block, a: Block, b: Block, rows: int, inner: int, columns: int, factors: np.ndarray) -> None:
    """BLAS counts down columns, so it is asked for the transpose: b' a'."""
    _gemm(
        _SINGLE if factors.itemsize == 4 else _DOUBLE,
        _AS_IT_IS if b.across == 1 and b.down >= columns else _TRANSPOSED,
        _AS_IT_IS if a.across == 1 and a.down >= inner else _TRANSPOSED,
        columns, rows, inner, factors.ctypes.data,
        _address(b), max(b.down, b.across), _address(a), max(a.down, a.across),
        _address(Block(factors, 1, 1, 1)), _address(out), out.down,
    )  # fmt: skip


@inline
def _term(a: Block, b: Block, row: int, scratch: Scratch, n: int, count: int) -> tuple[float, np.uint64]:
    """The `n`th of a row's `count` factors, or zero past the last; and where its row of b starts."""
    k = scratch.places[np.uint64(min(n, count - 1))]
    return scratch.factors[0] * a.data[_place(a, row, k)] * (n < count), _place(b, k, 0)


@inline
def _by_fours(out: Block, a: Block, b: Block, rows: int, inner: int, columns: int, scratch: Scratch) -> None:
    """Each row of `out` gains the rows of b for which a is not zero, four at a time."""
    for row in range(rows):
        into, count = _place(out, row, 0), 0
        for k in range(inner):
            scratch.places[np.uint64(count)] = k
            count += a.data[_place(a, row, k)] != 0
        for n in range(0, count, 4):
            (w, p), (x, q) = _term(a, b, row, scratch, n, count), _term(a, b, row, scratch, n + 1, count)
            (y, r), (z, s) = _term(a, b, row, scratch, n + 2, count), _term(a, b, row, scratch, n + 3, count)
            for j in range(np.uint64(columns)):
                out.data[into + j] += (w * b.data[p + j] + x * b.data[q + j]) + (y * b.data[r + j] + z * b.data[s + j])


@inline
def _plainly(out: Block, a: Block, b: Block, rows: int, inner: int, columns: int, factor: float) -> None:
    for row in range(rows):
        into = _place(out, row, 0)
        for k in range(inner):
            scale, source = factor * a.data[_place(a, row, k)], _place(b, k, 0)
            if scale != 0:
                for column in range(columns):
                    out.data[into + np.uint64(column)] += scale * b.data[source + np.uint64(column * b.across)]


@inline
def add_product(
    out: Block, factor: float, a: Block, b: Block, rows: int, inner: int, columns: int, dark: bool, scratch: Scratch
) -> None:
    """out += factor a b, where a is rows x inner and b is inner x columns. `dark` asks for loops at any size."""
    scratch.factors[0] = factor
    if not dark and rows * inner * columns >= _MIN_FOR_BLAS and (min(rows, inner) >= 4 or b.across != 1):
        _by_blas(out, a, b, rows, inner, columns, scratch.factors)
    elif inner >= 8 and b.across == 1:
        _by_fours(out, a, b, rows, inner, columns, scratch)
    else:
        _plainly(out, a, b, rows, inner, columns, scratch.factors[0])
