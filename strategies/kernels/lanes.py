"""`Lanes`: `WIDTH` floats that numba treats as one number, so a kernel fits many models at once.

A kernel written with them reads like scalar code, and LLVM lowers each operation to the vector
instructions of the machine at hand. A comparison gives a `Mask`, for `where` and `any_lane`.
`Singles` are twice as many floats of single precision, in the same room.
"""

import hashlib
import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

# At least two registers' worth, so that one is worked on while the other's result is awaited.
WIDTH = 16 if "+avx512f" in (config.CPU_FEATURES or get_host_cpu_features()) else 8

# Names for readers of the kernels; numba infers the real types.
Lanes = Any
Singles = Any
Mask = Any
LaneArray = Any
Array = Any

_INDEX = ir.IntType(32)


class _Vector(types.Type):
    """`numbers` is its type in LLVM, and `bits` the same as integers."""

    def __init__(self, name: str, size: int) -> None:
        super().__init__(name)
        count, single = 64 * WIDTH // size, size == 32
        self.element = types.float32 if single else types.float64
        self.fraction_bits = 23 if single else 52
        self.bits = ir.VectorType(ir.IntType(size), count)
        floats = ir.VectorType(ir.FloatType() if single else ir.DoubleType(), count)
        self.numbers = self.bits if name == "Mask" else floats

    def __reduce__(self) -> tuple[Any, ...]:
        return _Vector, (self.name, self.bits.element.width)


_lanes, _singles, _mask = _Vector("Lanes", 64), _Vector("Singles", 32), _Vector("Mask", 64)
_array, _singles_array = types.CPointer(_lanes), types.CPointer(_singles)
register_model(_Vector)(lambda manager, t: models.PrimitiveModel(manager, t, t.numbers))

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
# Kernels skip reference counting. So they `release` by hand what an `allocating` function returns.
allocating: Any = njit(_nrt=True, no_cpython_wrapper=True, **_OPTIONS)
helper: Any = njit(_nrt=False, no_cpython_wrapper=True, **_OPTIONS)
inlined: Any = njit(_nrt=False, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
# For sums that may be taken in any order, which lets LLVM use vectors for them.
summing: Any = njit(_nrt=False, no_cpython_wrapper=True, fastmath={"reassoc"}, **_OPTIONS)
# For a step of a kernel that calls other kernels, which would else be compiled once more with it.
pasted: Any = njit(inline="always", **_OPTIONS)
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


def _vector_among(kinds: Any) -> Any:
    return _singles if _singles in kinds else _lanes


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    """`emit(builder, *operands)`, where a plain number has been copied to every lane."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _vector_among(signature.args)

        def operand(value: Any, kind: Any) -> Any:
            if isinstance(kind, _Vector):
                return value
            number = context.cast(builder, value, kind, vector.element)
            first = builder.insert_element(vector.numbers(ir.Undefined), number, _INDEX(0))
            return builder.shuffle_vector(
                first, first, ir.VectorType(_INDEX, len(first.type))(None)
            )

        return emit(builder, *map(operand, values, signature.args))

    return lower


def _unary(emit: Callable[..., Any], result: Any = None) -> Any:
    return intrinsic(lambda typing, a: ((result or _vector_among([a]))(a), _lowering(emit)))


def _binary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda typing, a, b: (_vector_among([a, b])(a, b), _lowering(emit)))


def _define(symbols: list[Any], on: Any, result: Any, lower: Callable[..., Any]) -> None:
    """Give operators a meaning wherever one operand is of type `on`, which is also the default."""

    def typer(a: Any, b: Any) -> Any:
        own = [kind for kind in (a, b) if isinstance(kind, on)]
        return (result or own[0]) if own else None

    for symbol in symbols:
        type_callable(symbol)(lambda context: typer)
        for operands in [(on, on), (on, types.Number), (types.Number, on)]:
            lower_builtin(symbol, *operands)(lower)


def _arithmetic(instruction: str) -> Any:
    # "contract" lets a product and a sum fuse; nothing is reordered.
    return _lowering(lambda b, x, y: getattr(b, instruction)(x, y, flags=["contract"]))


def _comparison(sign: str) -> Any:
    return _lowering(lambda b, x, y: b.sext(b.fcmp_ordered(sign, x, y), _mask.bits))


_define([operator.add, operator.iadd], _Vector, None, _arithmetic("fadd"))
_define([operator.sub, operator.isub], _Vector, None, _arithmetic("fsub"))
_define([operator.mul, operator.imul], _Vector, None, _arithmetic("fmul"))
_define([operator.truediv], _Vector, None, _arithmetic("fdiv"))
_define([operator.lt], _Vector, _mask, _comparison("<"))
_define([operator.le], _Vector, _mask, _comparison("<="))
_define([operator.gt], _Vector, _mask, _comparison(">"))
_define([operator.and_, operator.iand], _Vector, None, _lowering(lambda b, x, y: b.and_(x, y)))
_define([operator.or_, operator.ior], _Vector, None, _lowering(lambda b, x, y: b.or_(x, y)))
# An array plus a number is the rest of the array from there on, as in C.
_define([operator.add], types.CPointer, None, lambda _, b, signature, at: b.gep(at[0], [at[1]]))


def _vector_of(value: Any) -> Any:
    return _lanes if len(value.type) == WIDTH else _singles


def _bits(builder: Any, value: Any) -> Any:
    return builder.bitcast(value, _vector_of(value).bits)


def _each(number: int, like: Any) -> Any:
    return _vector_of(like).bits([number] * len(like.type))


def _truth(builder: Any, mask: Any) -> Any:
    return builder.icmp_signed("<", mask, _each(0, mask))


def _any(builder: Any, mask: Any) -> Any:
    packed = builder.bitcast(_truth(builder, mask), ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", packed, packed.type(0))


def _magnitude(builder: Any, value: Any) -> Any:
    no_sign = _each(2 ** (_vector_of(value).element.bitwidth - 1) - 1, value)
    return builder.bitcast(builder.and_(_bits(builder, value), no_sign), value.type)


def _scale(builder: Any, value: Any, power: Any) -> Any:
    shifted = builder.shl(_bits(builder, power), _each(_vector_of(value).fraction_bits, value))
    return builder.bitcast(builder.add(_bits(builder, value), shifted), value.type)


def _exponent(builder: Any, value: Any) -> Any:
    field = builder.lshr(_bits(builder, value), _each(_lanes.fraction_bits, value))
    return builder.sitofp(builder.sub(field, _each(1023, value)), value.type)


def _sum(builder: Any, value: Any) -> Any:
    while (half := len(value.type) // 2) > 0:
        halves = [ir.VectorType(_INDEX, half)(list(range(at, at + half))) for at in (0, half)]
        value = builder.fadd(*(builder.shuffle_vector(value, value, part) for part in halves))
    return builder.extract_element(value, _INDEX(0))


sum_of_lanes = _unary(_sum, types.float32)
splat = _unary(lambda b, x: x)
zero_like = _unary(lambda b, x: x.type(None))
negated = _unary(lambda b, mask: b.xor(mask, _each(-1, mask)), _mask)
any_lane = _unary(_any, types.boolean)
magnitude = _unary(_magnitude)
larger = _binary(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
smaller = _binary(lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
# floor(log2(x)), for positive Lanes.
exponent = _unary(_exponent)
# scaled(x, n + ROUNDER) is x · 2ⁿ: adding ROUNDER rounds n and leaves it in the lowest bits.
scaled = _binary(_scale)
ROUNDER, SINGLE_ROUNDER = 1.5 * 2.0**_lanes.fraction_bits, 1.5 * 2.0**_singles.fraction_bits


@intrinsic
def where(typing: Any, mask: Any, yes: Any, no: Any) -> Any:
    return _lanes(mask, yes, no), _lowering(lambda b, m, x, y: b.select(_truth(b, m), x, y))


@intrinsic
def numbers_of(typing: Any, vectors: Any) -> Any:
    """The same memory as plain numbers: lane i of `vectors[j]` is number j · lanes + i."""
    result = types.CPointer(vectors.dtype.element)
    return result(vectors), lambda context, b, _, at: b.bitcast(*at, context.get_value_type(result))


@intrinsic
def singles_of(typing: Any, lanes: Any) -> Any:
    """The same memory as an array of Singles."""
    return _singles_array(lanes), lambda _, b, __, at: b.bitcast(*at, _singles.numbers.as_pointer())


@intrinsic
def group_starts(typing: Any, order: Any, first: Any, stride: Any) -> Any:
    """For `gather`: where rows order[first:first + WIDTH] begin. Past the end, the last repeats."""

    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        array, starts = context.make_array(order)(context, builder, given[0]), []
        last = builder.sub(array.nitems, cgutils.intp_t(1))
        for i in range(WIDTH):
            at = builder.add(given[1], cgutils.intp_t(i))
            at = builder.select(builder.icmp_signed("<", at, last), at, last)
            starts.append(builder.mul(builder.load(builder.gep(array.data, [at])), given[2]))
        return cgutils.pack_array(builder, starts)

    return types.UniTuple(types.intp, WIDTH)(order, types.intp, types.intp), lower


@intrinsic
def gather(typing: Any, flat: Any, starts: Any, offset: Any) -> Any:
    """Lane i gets the element of a C-ordered array at flat position `starts[i] + offset`."""

    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        data = context.make_array(flat)(context, builder, given[0]).data
        origin, result = builder.gep(data, [given[2]]), _lanes.numbers(ir.Undefined)
        for i, start in enumerate(cgutils.unpack_tuple(builder, given[1])):
            element = builder.load(builder.gep(origin, [start]))
            result = builder.insert_element(result, element, _INDEX(i))
        return result

    return _lanes(flat, starts, types.intp), lower


@intrinsic
def load_run(typing: Any, flat: Any, start: Any) -> Any:
    """Singles from a C-ordered array of single precision, from flat position `start` on."""

    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        data = context.make_array(flat)(context, builder, given[0]).data
        run = builder.bitcast(builder.gep(data, [given[1]]), _singles.numbers.as_pointer())
        return builder.load(run, align=4)

    return _singles(flat, types.intp), lower


@intrinsic
def prefetch_run(typing: Any, flat: Any, start: Any) -> Any:
    """Have the memory of a later `load_run` on its way. It need not exist."""

    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        data = context.make_array(flat)(context, builder, given[0]).data
        kind = ir.FunctionType(ir.VoidType(), [data.type, _INDEX, _INDEX, _INDEX])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in range(0, 2 * WIDTH, 16):
            at = builder.gep(data, [builder.add(given[1], cgutils.intp_t(line))])
            builder.call(prefetch, [at, _INDEX(0), _INDEX(2), _INDEX(1)])  # read, to L2, data
        return context.get_dummy_value()

    return types.none(flat, types.intp), lower


@intrinsic
def _arrays_in(typing: Any, memory: Any, sizes: Any) -> Any:
    result = types.NamedUniTuple(_array, len(sizes), sizes.instance_class)

    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        data = context.make_array(memory)(context, builder, given[0]).data
        address, size = builder.ptrtoint(data, cgutils.intp_t), 8 * WIDTH
        aligned = builder.and_(builder.add(address, address.type(size - 1)), address.type(-size))
        arrays = [builder.inttoptr(aligned, _lanes.numbers.as_pointer())]
        for length in cgutils.unpack_tuple(builder, given[1])[:-1]:
            arrays.append(builder.gep(arrays[-1], [length]))
        return cgutils.pack_array(builder, arrays)

    return result(memory, sizes), lower


@allocating
def reserve(sizes: Any) -> tuple[Array, Any]:
    """Memory, and in it a named tuple of arrays of Lanes, from the same tuple of their lengths."""
    total = 1
    for size in sizes:
        total += size
    memory = np.empty(total * WIDTH)
    return memory, _arrays_in(memory, sizes)


@intrinsic
def _drop_reference(typing: Any, arrays: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        context.nrt.decref(builder, arrays, given[0])
        return context.get_dummy_value()

    return types.none(arrays), lower


@allocating
def release(arrays: Any) -> None:
    _drop_reference(arrays)
