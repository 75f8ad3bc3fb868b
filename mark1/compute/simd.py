"""SIMD vectors of sixteen numbers, for kernels. Each element of a vector is called a lane.

`load` gives a value of sixteen lanes that takes Python's integer operators, against other lanes or a plain integer.
Lanes keep their width, where numba would widen each step to 64 bits. `a >= b` and `a != b` give a mask with a bit for
each lane, which `where` takes. Lanes of floats have one operation, `multiply_add`.

LLVM turns all this into the vector instructions that the processor has, and integers give the same result on each.
Indices count through a C-contiguous array as if it were flat, and are not checked.
"""

import ctypes
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 16
MAX_SCALED = 1 << 22
_INDEX = ir.IntType(32)
_MASK = ir.IntType(WIDTH)


def padded(count: int, multiple: int = WIDTH) -> int:
    """Round `count` up to a multiple."""
    return -(-count // multiple) * multiple


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Zeros that start on a cache line, so that no load of lanes straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    return np.ndarray(shape, dtype, raw, -ctypes.addressof(ctypes.c_char.from_buffer(raw.data)) % 64)


def aligned_copy(array: np.ndarray) -> np.ndarray:
    twin = aligned_zeros(array.shape, array.dtype)
    twin[:] = array
    return twin


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


def _vector(dtype: Any) -> Any:
    if isinstance(dtype, types.Float):
        return ir.VectorType(ir.FloatType() if dtype.bitwidth == 32 else ir.DoubleType(), WIDTH)
    return ir.VectorType(ir.IntType(dtype.bitwidth), WIDTH)


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, _vector(kind.dtype))


def _splat(builder: Any, value: Any) -> Any:
    one = builder.insert_element(ir.VectorType(value.type, WIDTH)(ir.Undefined), value, _INDEX(0))
    return builder.shuffle_vector(one, one, ir.VectorType(_INDEX, WIDTH)(None))


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    """Lanes as they are, or an integer in every lane."""
    return value if isinstance(kind, Lanes) else _splat(builder, context.cast(builder, value, kind, lanes.dtype))


def _common(a: Any, b: Any) -> Lanes | None:
    """The vector type of an operation on these two numba types, or None if they do not go together."""
    if isinstance(a, Lanes) and (a == b or isinstance(b, types.Integer)):
        return a
    return b if isinstance(b, Lanes) and isinstance(a, types.Integer) else None


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [each.type for each in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _define(function: Any, build: Callable[..., Any], result: Any = None) -> None:
    """Teach numba a function of two operands, where `build(builder, a, b, signed)` emits the instructions."""
    type_callable(function)(lambda _: lambda a, b: _common(a, b) and (result or _common(a, b)))

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes: Any = _common(*signature.args)
        a, b = (_spread(context, builder, *each, lanes) for each in zip(values, signature.args, strict=True))
        return build(builder, a, b, lanes.dtype.signed)

    for kinds in (Lanes, Lanes), (Lanes, types.Integer), (types.Integer, Lanes):
        lower_builtin(function, *kinds)(lower)


def _at_least(builder: Any, a: Any, b: Any, signed: bool) -> Any:
    return (builder.icmp_signed if signed else builder.icmp_unsigned)(">=", a, b)


def _floor_divide(builder: Any, a: Any, b: Any, _: bool) -> Any:
    """No processor divides integer lanes. This is exact for b > 0 and |a| < 2^50, as (a + 1/2) / b is never whole."""
    real = ir.VectorType(ir.DoubleType(), WIDTH)
    inverse = builder.fdiv(real([1.0] * WIDTH), builder.sitofp(b, real))
    quotient = builder.fmul(builder.fadd(builder.sitofp(a, real), real([0.5] * WIDTH)), inverse)
    return builder.fptosi(_call(builder, f"llvm.floor.v{WIDTH}f64", real, quotient), a.type)


def _scale(builder: Any, amount: Any, factor: Any, _: bool) -> Any:
    """In 32-bit lanes the product would overflow, so the factor's low byte is multiplied on its own."""
    lanes = amount.type
    half = lanes([1 << 15] * WIDTH)
    if lanes.element.width == 64:
        return builder.ashr(builder.add(builder.mul(amount, factor), half), lanes([16] * WIDTH))
    eight = lanes([8] * WIDTH)
    high = builder.mul(amount, builder.ashr(factor, eight))
    low = builder.mul(amount, builder.and_(factor, lanes([255] * WIDTH)))
    return builder.ashr(builder.add(high, builder.ashr(builder.add(low, half), eight)), eight)


def multiply_q16(amount: Any, factor: Any) -> Any:
    """amount x factor / 65536, to the nearest whole. In 32 bits, amount and result are within MAX_SCALED."""


def minimum(a: Any, b: Any) -> Any:
    """The smaller, lane by lane."""


def maximum(a: Any, b: Any) -> Any:
    """The larger, lane by lane."""


_define(operator.add, lambda build, a, b, _: build.add(a, b))
_define(operator.sub, lambda build, a, b, _: build.sub(a, b))
_define(operator.mul, lambda build, a, b, _: build.mul(a, b))
_define(operator.and_, lambda build, a, b, _: build.and_(a, b))
_define(operator.or_, lambda build, a, b, _: build.or_(a, b))
_define(operator.xor, lambda build, a, b, _: build.xor(a, b))
_define(operator.lshift, lambda build, a, b, _: build.shl(a, b))
_define(operator.rshift, lambda build, a, b, signed: build.ashr(a, b) if signed else build.lshr(a, b))
_define(operator.floordiv, _floor_divide)
_define(operator.ge, lambda build, *pair: build.bitcast(_at_least(build, *pair), _MASK), types.uint16)
_define(operator.ne, lambda build, a, b, _: build.bitcast(build.icmp_signed("!=", a, b), _MASK), types.uint16)
_define(multiply_q16, _scale)
_define(minimum, lambda build, a, b, signed: build.select(_at_least(build, a, b, signed), b, a))
_define(maximum, lambda build, a, b, signed: build.select(_at_least(build, a, b, signed), a, b))


@intrinsic
def where(_: Any, mask: Any, a: Any, b: Any) -> Any:
    """`a` in the lanes whose bit is set in the low sixteen of `mask`, and `b` in the others."""
    lanes: Any = _common(a, b)

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = context.cast(builder, values[0], mask, types.uint16)
        chosen = builder.bitcast(bits, ir.VectorType(ir.IntType(1), WIDTH))
        return builder.select(chosen, *(_spread(context, builder, values[n], signature.args[n], lanes) for n in (1, 2)))

    return lanes(mask, a, b), build


@intrinsic
def multiply_add(_: Any, factor: Any, lanes: Any, addend: Any) -> Any:
    """factor x lanes + addend, for lanes of floats. Processors differ in whether they round the product."""
    name = f"llvm.fmuladd.v{WIDTH}f{lanes.dtype.bitwidth}"

    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _call(builder, name, values[1].type, _spread(context, builder, values[0], factor, lanes), *values[1:])

    return lanes(factor, lanes, lanes), build


def _address(context: Any, builder: Any, array: Any, values: Any, at: Any) -> Any:
    data = context.make_array(array)(context, builder, values[0]).data
    return builder.gep(data, [context.cast(builder, values[1], at, types.intp)])


def _lane_addresses(context: Any, builder: Any, array: Any, values: Any, at: Lanes) -> list[Any]:
    places = (builder.extract_element(values[1], _INDEX(lane)) for lane in range(WIDTH))
    return [_address(context, builder, array, (values[0], place), at.dtype) for place in places]


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """The sixteen elements from `at` on or, if `at` is lanes, the element that each lane names."""

    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        vector = _vector(array.dtype)
        if not isinstance(at, Lanes):
            address = _address(context, builder, array, values, at)
            return builder.load(builder.bitcast(address, vector.as_pointer()), align=1)
        gathered = vector(ir.Undefined)
        for lane, address in enumerate(_lane_addresses(context, builder, array, values, at)):
            gathered = builder.insert_element(gathered, builder.load(address), _INDEX(lane))
        return gathered

    return (Lanes(array.dtype)(array, at), build) if array.layout == "C" else None


@intrinsic
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    """The opposite of `load`."""

    def build(context: Any, builder: Any, _: Any, values: Any) -> None:
        if not isinstance(at, Lanes):
            address = _address(context, builder, array, values, at)
            builder.store(values[2], builder.bitcast(address, values[2].type.as_pointer()), align=1)
            return
        for lane, address in enumerate(_lane_addresses(context, builder, array, values, at)):
            builder.store(builder.extract_element(values[2], _INDEX(lane)), address)

    return (types.void(array, at, lanes), build) if array.layout == "C" and lanes == Lanes(array.dtype) else None


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start fetching from memory what will soon be read. Any index is harmless."""

    def build(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, values, at), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INDEX(0), _INDEX(3), _INDEX(1))

    return types.void(array, at), build


@intrinsic
def filled(_: Any, value: Any, dtype: Any) -> Any:
    """An integer in every lane, as `np.int32`, `array.dtype` or the like."""
    lanes: Any = Lanes(dtype.dtype)
    return lanes(value, dtype), lambda context, builder, _, values: _spread(context, builder, values[0], value, lanes)


@intrinsic
def lane_indices(_: Any, first: Any) -> Any:
    """`first`, `first + 1` and so on, unsigned and of 32 bits. Lanes are numbers already, and stay as they are."""
    lanes: Any = Lanes(types.uint32)

    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        if first == lanes:
            return values[0]
        return builder.add(_spread(context, builder, values[0], first, lanes), _vector(lanes.dtype)(list(range(WIDTH))))

    return lanes(first), build


def _resized(builder: Any, value: Any, old: Any, new: Any) -> Any:
    if new.bitwidth == old.bitwidth:
        return value
    if new.bitwidth < old.bitwidth:
        return builder.trunc(value, _vector(new))
    extend = builder.sext if old.signed else builder.zext
    return extend(value, _vector(new))


@intrinsic
def cast(_: Any, lanes: Any, dtype: Any) -> Any:
    result: Any = Lanes(dtype.dtype)
    return result(lanes, dtype), lambda _, builder, __, values: _resized(builder, values[0], lanes.dtype, dtype.dtype)


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes, in their own width."""
    bits = lanes.dtype.bitwidth
    name = f"llvm.vector.reduce.add.v{WIDTH}i{bits}"
    return lanes.dtype(lanes), lambda _, builder, __, values: _call(builder, name, ir.IntType(bits), values[0])


@intrinsic
def greatest(_: Any, lanes: Any) -> Any:
    """The greatest of some unsigned lanes."""
    bits = lanes.dtype.bitwidth
    name = f"llvm.vector.reduce.umax.v{WIDTH}i{bits}"
    return lanes.dtype(lanes), lambda _, builder, __, values: _call(builder, name, ir.IntType(bits), values[0])


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    """How many bits of a 64-bit word are set."""
    return types.int64(types.uint64), lambda _, builder, __, values: builder.ctpop(values[0])


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The place of a 64-bit word's lowest set bit, or 64."""
    return types.int64(types.uint64), lambda _, builder, __, values: builder.cttz(values[0], cgutils.false_bit)
