"""The matrix product, for kernels: by SciPy's BLAS, or where the work is small by loops that skip zeros."""

from typing import Any, NamedTuple

import numpy as np
import scipy.linalg.cython_blas  # noqa: F401 (it must be loaded before any limit is set on its threads)
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import get_cython_function_address, intrinsic

from mark1.compute.jit import inline

_MIN_FOR_BLAS = 4096  # multiplications
_AS_IT_IS, _TRANSPOSED = b"nt"

# Kernels call these by name and not by address, so that they can be cached. `np.dot` will not do: it can neither add to
# its result nor take a block of an array.
for _routine in "sgemm", "dgemm":
    binding.add_symbol(f"mark1_{_routine}", get_cython_function_address("scipy.linalg.cython_blas", _routine))


@intrinsic
def _gemm(_: Any, factors: Any, transposes: Any, sizes: Any, addresses: Any, strides: Any) -> Any:
    """c = factors[0] a b + factors[1] c. `addresses` and `strides` are those of a, b and c, and `sizes` is m, n, k."""
    routine = "mark1_sgemm" if factors.dtype.bitwidth == 32 else "mark1_dgemm"

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = cgutils.voidptr_t

        def by_reference(numbers: Any, bits: int) -> list[Any]:
            narrowed = (builder.trunc(each, ir.IntType(bits)) for each in cgutils.unpack_tuple(builder, numbers))
            return [builder.bitcast(cgutils.alloca_once_value(builder, each), pointer) for each in narrowed]

        data = context.make_array(factors)(context, builder, values[0]).data
        alpha, beta = (builder.bitcast(cgutils.gep(builder, data, place), pointer) for place in (0, 1))
        a, b, c = (builder.inttoptr(each, pointer) for each in cgutils.unpack_tuple(builder, values[3]))
        a_stride, b_stride, c_stride = by_reference(values[4], 32)
        arguments = [*by_reference(values[1], 8), *by_reference(values[2], 32)]
        arguments += [alpha, a, a_stride, b, b_stride, beta, c, c_stride]
        function_type = ir.FunctionType(ir.VoidType(), [pointer] * len(arguments))
        builder.call(cgutils.get_or_insert_function(builder.module, function_type, routine), arguments)

    pair, triple = types.UniTuple(types.int64, 2), types.UniTuple(types.int64, 3)
    return types.void(factors, pair, triple, triple, triple), build


class Block(NamedTuple):
    """A matrix inside a flat array. One of its two strides is 1."""

    data: np.ndarray
    first: int
    down: int
    across: int


class Scratch(NamedTuple):
    factors: np.ndarray  # two numbers, of which the second is 1
    places: np.ndarray  # of int32, as many as a product's inner size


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
    b_transpose = _AS_IT_IS if b.across == 1 and b.down >= columns else _TRANSPOSED
    a_transpose = _AS_IT_IS if a.across == 1 and a.down >= inner else _TRANSPOSED
    addresses = _address(b), _address(a), _address(out)
    strides = max(b.down, b.across), max(a.down, a.across), out.down
    _gemm(factors, (b_transpose, a_transpose), (columns, rows, inner), addresses, strides)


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
    out: Block, factor: float, a: Block, b: Block, rows: int, inner: int, columns: int, scratch: Scratch
) -> None:
    """out += factor a b, where a is rows x inner and b is inner x columns."""
    scratch.factors[0] = factor
    if rows * inner * columns >= _MIN_FOR_BLAS and (min(rows, inner) >= 4 or b.across != 1):
        _by_blas(out, a, b, rows, inner, columns, scratch.factors)
    elif inner >= 8 and b.across == 1:
        _by_fours(out, a, b, rows, inner, columns, scratch)
    else:
        _plainly(out, a, b, rows, inner, columns, scratch.factors[0])
