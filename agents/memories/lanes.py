"""32 float32 values as one value in numba, which LLVM spreads over the processor's registers.

numba's own vectoriser cannot keep sums in registers across an inner loop, which the NMF kernel
needs. Nothing here checks bounds, and arrays must be contiguous.
"""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.extending import models, register_model

LANES, FOLDED = 32, 8
_FUSED = ("contract",)
# Callers leave out the first parameter, which type checkers cannot know.
intrinsic: Any = extending.intrinsic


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


def _address(context: Any, builder: Any, signature: Any, args: Any, size: int) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _vector(size).as_pointer())


def _pick(builder: Any, value: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(value, value, _vector(len(lanes), ir.IntType(32))(lanes))


@intrinsic
def load(_typing: Any, array: Any, start: Any) -> Any:
    """`array[start : start + LANES]`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, LANES), align=4)

    return _lanes(array, types.intp), emit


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
def divide(_typing: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fdiv(*args)

    return _lanes(_lanes, _lanes), emit


@intrinsic
def add_folded(_typing: Any, array: Any, start: Any, a: Any, b: Any) -> Any:
    """`array[start : start + FOLDED] += (a * b).reshape(-1, FOLDED).sum(axis=0)`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature, args, FOLDED)
        total = builder.load(address, align=4)
        for first in range(0, LANES, FOLDED):
            a, b = (_pick(builder, x, list(range(first, first + FOLDED))) for x in args[2:])
            total = builder.fadd(builder.fmul(a, b, flags=_FUSED), total, flags=_FUSED)
        builder.store(total, address, align=4)
        return context.get_dummy_value()

    return types.none(array, types.intp, _lanes, _lanes), emit
