"""The matrix product, for kernels: by SciPy's BLAS, or by loops that skip zeros where it is small or sparse."""

from typing import Any, NamedTuple

import numpy as np
import scipy.linalg.cython_blas  # noqa: F401 (it must be loaded before any limit is set on its threads)
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import get_cython_function_address, intrinsic

from mark1.compute.jit import inline
from mark1.compute.simd import WIDTH, load, multiply_add, store

_MIN_FOR_BLAS = 4096  # multiplications
_MIN_ROWS_FOR_BLAS = 12  # it may first copy b, which takes longer than a few rows' products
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

    pair = types.UniTuple(types.int64, 2)
    triple = types.UniTuple(types.int64, 3)
    return types.void(factors, pair, triple, triple, triple), build


class Block(NamedTuple):
    """A matrix inside a flat array. One of its two strides is 1."""

    data: np.ndarray
    first: int
    row_stride: int
    column_stride: int


class Scratch(NamedTuple):
    factors: np.ndarray  # two numbers, of which the second is 1
    places: np.ndarray  # of int32, as many as a product's inner size


@inline
def transposed(block: Block) -> Block:
    return Block(block.data, block.first, block.column_stride, block.row_stride)


@inline
def _place(block: Block, row: int, column: int) -> np.uint64:
    return np.uint64(block.first + row * block.row_stride + column * block.column_stride)


@inline
def _address(block: Block) -> int:
    return np.intp(block.data.ctypes.data) + block.first * block.data.itemsize  # type: ignore[return-value]


@inline
def _by_blas(out: Block, a: Block, b: Block, rows: int, inner: int, columns: int, factors: np.ndarray) -> None:
    """BLAS stores matrices by column, so it is asked for the transpose: b' a'."""
    b_transpose = _AS_IT_IS if b.column_stride == 1 and b.row_stride >= columns else _TRANSPOSED
    a_transpose = _AS_IT_IS if a.column_stride == 1 and a.row_stride >= inner else _TRANSPOSED
    addresses = _address(b), _address(a), _address(out)
    strides = max(b.row_stride, b.column_stride), max(a.row_stride, a.column_stride), out.row_stride
    _gemm(factors, (b_transpose, a_transpose), (columns, rows, inner), addresses, strides)


@inline
def _list_non_zeros(a: Block, row: int, inner: int, scratch: Scratch) -> int:
    """Put the columns in which a row is not zero into `scratch.places`, and return their number."""
    count = 0
    for k in range(inner):
        scratch.places[np.uint64(count)] = k
        count += a.data[_place(a, row, k)] != 0
    return count


@inline
def _add_to_columns(
    out: Block, a: Block, b: Block, row: int, count: int, start: int, stop: int, scratch: Scratch
) -> None:
    """Add the `count` listed rows of b to 16 to 64 columns of a row of `out`. The sums stay in registers meanwhile.

    Where there are fewer than 64 columns the four vectors overlap, and store the same sums twice.
    """
    second = min(start + WIDTH, stop - WIDTH)
    third = min(start + 2 * WIDTH, stop - WIDTH)
    fourth = stop - WIDTH
    into = out.first + row * out.row_stride
    w = load(out.data, into + start)
    x = load(out.data, into + second)
    y = load(out.data, into + third)
    z = load(out.data, into + fourth)
    for n in range(count):
        k = scratch.places[np.uint64(n)]
        scale = scratch.factors[0] * a.data[_place(a, row, k)]
        source = b.first + k * b.row_stride
        w = multiply_add(scale, load(b.data, source + start), w)
        x = multiply_add(scale, load(b.data, source + second), x)
        y = multiply_add(scale, load(b.data, source + third), y)
        z = multiply_add(scale, load(b.data, source + fourth), z)
    store(out.data, into + start, w)
    store(out.data, into + second, x)
    store(out.data, into + third, y)
    store(out.data, into + fourth, z)


@inline
def _by_lanes(out: Block, a: Block, b: Block, rows: int, inner: int, columns: int, scratch: Scratch) -> None:
    """Each row of `out` gains the rows of b for which a is not zero. It needs at least 16 columns."""
    for row in range(rows):
        count = _list_non_zeros(a, row, inner, scratch)
        start = 0
        while count and start < columns:
            stop = columns if columns - start <= 4 * WIDTH else min(start + 4 * WIDTH, columns - WIDTH)
            _add_to_columns(out, a, b, row, count, start, stop, scratch)
            start = stop


@inline
def _by_loops(out: Block, a: Block, b: Block, rows: int, inner: int, columns: int, scratch: Scratch) -> None:
    for row in range(rows):
        into = _place(out, row, 0)
        for n in range(_list_non_zeros(a, row, inner, scratch)):
            k = scratch.places[np.uint64(n)]
            scale = scratch.factors[0] * a.data[_place(a, row, k)]
            source = _place(b, k, 0)
            for column in range(columns):
                out.data[into + np.uint64(column)] += scale * b.data[source + np.uint64(column * b.column_stride)]


@inline
def add_product(
    out: Block,
    factor: float,
    a: Block,
    b: Block,
    rows: int,
    inner: int,
    columns: int,
    is_sparse: bool,
    scratch: Scratch,
) -> None:
    """out += factor a b, where a is rows x inner and b is inner x columns. `is_sparse` says that a is mostly zeros."""
    scratch.factors[0] = factor
    is_worth_copying = rows >= _MIN_ROWS_FOR_BLAS and inner >= 4 and not (is_sparse and columns >= 4 * WIDTH)
    if rows * inner * columns >= _MIN_FOR_BLAS and (is_worth_copying or b.column_stride != 1):
        _by_blas(out, a, b, rows, inner, columns, scratch.factors)
    elif inner >= 4 and columns >= WIDTH and b.column_stride == 1:
        _by_lanes(out, a, b, rows, inner, columns, scratch)
    else:
        _by_loops(out, a, b, rows, inner, columns, scratch)
