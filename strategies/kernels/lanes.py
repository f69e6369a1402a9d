"""`Lanes`: eight floats that numba treats as one number, so a kernel fits eight models at once.

A kernel written with them reads like scalar code, and LLVM lowers each operation to the vector
instructions of the machine at hand. A comparison gives a `Mask`, for `where` and `any_lane`.
"""

import hashlib
import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8

# Names for readers of the kernels; numba infers the real types.
Lanes = Any
Mask = Any
LaneArray = Any
Array = Any

_FLOATS = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
_INDEX = ir.IntType(32)
_FRACTION_BITS = 52


class _LanesType(types.Type):
    pass


class _MaskType(types.Type):
    pass


_lanes, _mask = _LanesType("Lanes"), _MaskType("Mask")
_array = types.CPointer(_lanes)
register_model(_LanesType)(lambda manager, t: models.PrimitiveModel(manager, t, _FLOATS))
register_model(_MaskType)(lambda manager, t: models.PrimitiveModel(manager, t, _BITS))

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
# Called from kernels alone. They allocate nothing, so they skip reference counting.
helper: Any = njit(_nrt=False, no_cpython_wrapper=True, **_OPTIONS)
inlined: Any = njit(_nrt=False, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
_SOURCES = hashlib.sha256(
    b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()[:12]


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, and keep the result on disk."""
    # numba's cache watches only the kernel's own file, but is filed under its qualified name.
    function.__qualname__ += f"_{_SOURCES}"
    try:
        return njit(cache=True, nogil=True, _nrt=False, **_OPTIONS)(function)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return njit(nogil=True, _nrt=False, **_OPTIONS)(function)


def _operand(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind in (_lanes, _mask):
        return value
    number = context.cast(builder, value, kind, types.float64)
    first = builder.insert_element(_FLOATS(ir.Undefined), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, WIDTH)(None))


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = zip(values, signature.args, strict=True)
        return emit(builder, *(_operand(context, builder, *operand) for operand in operands))

    return lower


def _unary(result: Any, emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda typing, a: (result(a), _lowering(emit)))


def _binary(result: Any, emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda typing, a, b: (result(a, b), _lowering(emit)))


def _define(symbols: list[Any], on: Any, result: Any, lower: Callable[..., Any]) -> None:
    """Give operators a meaning wherever one operand is of type `on`."""

    def typer(a: Any, b: Any) -> Any:
        return result if on in (a, b) else None

    for symbol in symbols:
        type_callable(symbol)(lambda context: typer)
        for operands in [(on, on), (on, types.Number), (types.Number, on)]:
            lower_builtin(symbol, *operands)(lower)


def _arithmetic(instruction: str) -> Any:
    # "contract" lets a product and a sum fuse; nothing is reordered.
    return _lowering(lambda b, x, y: getattr(b, instruction)(x, y, flags=["contract"]))


def _comparison(sign: str) -> Any:
    return _lowering(lambda b, x, y: b.sext(b.fcmp_ordered(sign, x, y), _BITS))


_define([operator.add, operator.iadd], _lanes, _lanes, _arithmetic("fadd"))
_define([operator.sub, operator.isub], _lanes, _lanes, _arithmetic("fsub"))
_define([operator.mul, operator.imul], _lanes, _lanes, _arithmetic("fmul"))
_define([operator.truediv], _lanes, _lanes, _arithmetic("fdiv"))
_define([operator.lt], _lanes, _mask, _comparison("<"))
_define([operator.le], _lanes, _mask, _comparison("<="))
_define([operator.gt], _lanes, _mask, _comparison(">"))
_define([operator.and_, operator.iand], _mask, _mask, _lowering(lambda b, x, y: b.and_(x, y)))
_define([operator.or_, operator.ior], _mask, _mask, _lowering(lambda b, x, y: b.or_(x, y)))
# An array plus a number is the rest of the array from there on, as in C.
_define([operator.add], _array, _array, lambda _, b, signature, at: b.gep(at[0], [at[1]]))


def _bits(builder: Any, value: Any) -> Any:
    return builder.bitcast(value, _BITS)


def _each(number: int) -> Any:
    return _BITS([number] * WIDTH)


def _truth(builder: Any, mask: Any) -> Any:
    return builder.icmp_signed("<", mask, _each(0))


def _any(builder: Any, mask: Any) -> Any:
    packed = builder.bitcast(_truth(builder, mask), ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", packed, packed.type(0))


def _scale(builder: Any, value: Any, power: Any) -> Any:
    shifted = builder.shl(_bits(builder, power), _each(_FRACTION_BITS))
    return builder.bitcast(builder.add(_bits(builder, value), shifted), _FLOATS)


def _exponent(builder: Any, value: Any) -> Any:
    field = builder.lshr(_bits(builder, value), _each(_FRACTION_BITS))
    return builder.sitofp(builder.sub(field, _each(1023)), _FLOATS)


splat = _unary(_lanes, lambda b, x: x)
negated = _unary(_mask, lambda b, mask: b.xor(mask, _each(-1)))
any_lane = _unary(types.boolean, _any)
magnitude = _unary(_lanes, lambda b, x: b.bitcast(b.and_(_bits(b, x), _each(2**63 - 1)), _FLOATS))
larger = _binary(_lanes, lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
smaller = _binary(_lanes, lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
# floor(log2(x)), for a positive x.
exponent = _unary(_lanes, _exponent)
# scaled(x, n + ROUNDER) is x · 2ⁿ: adding ROUNDER rounds n and leaves it in the lowest bits.
scaled = _binary(_lanes, _scale)
ROUNDER = 1.5 * 2.0**_FRACTION_BITS


@intrinsic
def where(typing: Any, mask: Any, yes: Any, no: Any) -> Any:
    return _lanes(mask, yes, no), _lowering(lambda b, m, x, y: b.select(_truth(b, m), x, y))


@intrinsic
def lane(typing: Any, values: Any, index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.extract_element(*given)

    return types.float64(values, types.intp), lower


@intrinsic
def gather(typing: Any, flat: Any, starts: Any, offset: Any) -> Any:
    """Lane i gets the element of a C-ordered array at flat position `starts[i] + offset`."""

    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        data = context.make_array(flat)(context, builder, given[0]).data
        origin, result = builder.gep(data, [given[2]]), _FLOATS(ir.Undefined)
        for i, start in enumerate(cgutils.unpack_tuple(builder, given[1])):
            element = builder.load(builder.gep(origin, [start]))
            result = builder.insert_element(result, element, _INDEX(i))
        return result

    return _lanes(flat, starts, types.intp), lower


@intrinsic
def lane_array(typing: Any, memory: Any) -> Any:
    """A pointer to the Lanes that `workspace` has made room for."""

    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        data = context.make_array(memory)(context, builder, given[0]).data
        address, size = builder.ptrtoint(data, cgutils.intp_t), 8 * WIDTH
        aligned = builder.and_(builder.add(address, address.type(size - 1)), address.type(-size))
        return builder.inttoptr(aligned, _FLOATS.as_pointer())

    return _array(memory), lower


def workspace(count: int) -> Array:
    """Memory for `count` Lanes. Python owns it, so that it outlives the kernel's pointers."""
    return np.empty((count + 1) * WIDTH)
