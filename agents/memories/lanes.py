"""Several registers of float32 values as one value in numba.

numba's own vectoriser cannot keep sums in registers across an inner loop, which our fastest kernels
need. Nothing here checks bounds, and arrays must be contiguous.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, extending, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import models, register_model

from firstwords.encoders.basics.kernels import jit

_CHOSEN = config.CPU_FEATURES  # type: ignore[attr-defined]
_FEATURES = get_host_cpu_features() if _CHOSEN is None else _CHOSEN
LINE = 16  # float32 values in a cache line
FOLDED = 16 if "+avx512f" in _FEATURES else 8  # in a register
LANES = 4 * FOLDED  # fewer sums would wait on each other, and more would not fit in the registers
_FUSED = ("contract",)
# Callers leave out the first parameter, which type checkers cannot know.
intrinsic: Any = extending.intrinsic


@jit()
def aligned(size: int) -> np.ndarray:
    """Starts on a cache line, since a vector that straddles two is slower."""
    space = np.empty(size + LINE, np.float32)
    return space[-space.ctypes.data % 64 // 4 :][:size]


def _vector(size: int, element: Any = None) -> Any:
    return ir.VectorType(element or ir.FloatType(), size)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="firstwords.Lanes")


_lanes = _Lanes()


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _vector(LANES))


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any, size: int) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), _vector(size).as_pointer())


def _pick(builder: Any, value: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(value, value, _vector(len(lanes), ir.IntType(32))(list(lanes)))


@intrinsic
def load(_typing: Any, array: Any, start: Any) -> Any:
    """`array[start : start + LANES]`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature.args[0], args[0], args[1], LANES)
        return builder.load(address, align=4)

    return _lanes(array, types.intp), emit


@intrinsic
def store(_typing: Any, array: Any, start: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature.args[0], args[0], args[1], LANES)
        builder.store(args[2], address, align=4)
        return context.get_dummy_value()

    return types.none(array, types.intp, _lanes), emit


@intrinsic
def spread(_typing: Any, value: Any) -> Any:
    """The value in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_vector(LANES)(ir.Undefined), args[0], ir.IntType(32)(0))
        return _pick(builder, first, [0] * LANES)

    return _lanes(types.float32), emit


@intrinsic
def multiply_add(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fadd(builder.fmul(args[0], args[1], flags=_FUSED), args[2], flags=_FUSED)

    return _lanes(_lanes, _lanes, _lanes), emit


@intrinsic
def add(_typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fadd(*args)

    return _lanes(_lanes, _lanes), emit


@intrinsic
def larger(_typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return _lanes(_lanes, _lanes), emit


@intrinsic
def divide(_typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fdiv(*args)

    return _lanes(_lanes, _lanes), emit


@intrinsic
def add_folded(_typing: Any, array: Any, start: Any, a: Any, b: Any) -> Any:
    """`array[start : start + FOLDED] += (a * b).reshape(-1, FOLDED).sum(axis=0)`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature.args[0], args[0], args[1], FOLDED)
        sums = builder.load(address, align=4)
        for first in range(0, LANES, FOLDED):
            a, b = (_pick(builder, x, range(first, first + FOLDED)) for x in args[2:])
            sums = builder.fadd(builder.fmul(a, b, flags=_FUSED), sums, flags=_FUSED)
        builder.store(sums, address, align=4)
        return context.get_dummy_value()

    return types.none(array, types.intp, _lanes, _lanes), emit


@intrinsic
def total(_typing: Any, array: Any, start: Any) -> Any:
    """`array[start : start + FOLDED].sum()`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature.args[0], args[0], args[1], FOLDED)
        sums = builder.load(address, align=4)
        while half := sums.type.count // 2:
            sums = builder.fadd(*(_pick(builder, sums, range(k, k + half)) for k in (0, half)))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(array, types.intp), emit


@intrinsic
def transpose(_typing: Any, source: Any, start: Any, step: Any, target: Any, place: Any) -> Any:
    """Copy a square of FOLDED rows, `step` apart, to as many columns, LANES apart."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def at(first: int, start: Any, step: Any, i: int) -> Any:
            offset = builder.add(start, builder.mul(step, start.type(i)))
            return _address(context, builder, signature.args[first], args[first], offset, FOLDED)

        rows = [builder.load(at(0, args[1], args[2], i), align=4) for i in range(FOLDED)]
        # Rounds of swapping corners, in ever smaller blocks.
        for size in (x for x in (8, 4, 2, 1) if x < FOLDED):
            low = [k + (FOLDED - size if k & size else 0) for k in range(FOLDED)]
            picks = [_vector(FOLDED, ir.IntType(32))(x) for x in (low, [k + size for k in low])]
            for i in (i for i in range(FOLDED) if not i & size):
                pair = rows[i], rows[i + size]
                rows[i], rows[i + size] = (builder.shuffle_vector(*pair, pick) for pick in picks)
        for i, row in enumerate(rows):
            builder.store(row, at(3, args[4], args[4].type(LANES), i), align=4)
        return context.get_dummy_value()

    return types.none(source, types.intp, types.intp, target, types.intp), emit


@intrinsic
def prefetch(_typing: Any, array: Any, start: Any) -> Any:
    """Ask for the cache line of `array.flat[start]`, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = _address(context, builder, signature.args[0], args[0], args[1], 1)
        kind = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
        call = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
        builder.call(call, [builder.bitcast(address, byte), word(0), word(3), word(1)])
        return context.get_dummy_value()

    return types.none(array, types.intp), emit
