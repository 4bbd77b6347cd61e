"""Records the standard's element-wise functions, reductions, views and constructors on empty, 0-d,
strided and NaN input, in fixtures/calls. Other tables cover their dtypes and their accuracy."""

import re
from collections.abc import Callable

import numpy as np
from recorded_calls import Java, Table, axes, for_numpy, sample, shape, view, with_nan

EXACT = """abs ceil conj floor imag isfinite isinf isnan logicalNot negative positive real
    reciprocal round sign signbit square sqrt trunc"""
TRANSCENDENTAL = (
    "acos acosh asin asinh atan atanh cos cosh exp expm1 log log1p log2 log10 sin sinh tan tanh"
)
EXACT_OF_TWO = """add copysign divide equal floorDivide greater greaterEqual less lessEqual
    logicalAnd logicalOr logicalXor maximum minimum multiply nextafter notEqual remainder
    subtract"""
TRANSCENDENTAL_OF_TWO = "atan2 hypot logaddexp pow"
BITS_OF_TWO = "bitwiseAnd bitwiseLeftShift bitwiseOr bitwiseRightShift bitwiseXor"
REDUCTIONS = "all any argmax argmin countNonzero max mean min prod std sum var"
ROUNDINGS = 8


def inputs(code: str) -> list[np.ndarray | Java]:
    matrix = sample(code, 3, 4)
    matrix = with_nan(matrix, 1) if code == "f8" else matrix
    return [np.zeros((2, 0), code), np.array(1, code), view(matrix, "::-2, 1:", transposed=True)]


def numpy_function(name: str) -> Callable[..., object]:
    function = getattr(np, re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name))
    return lambda *arguments: np.asarray(function(*arguments))


def elementwise(table: Table, names: str, code: str, arity: int, epsilons: int = 0) -> None:
    """An empty array builds no kernel. Of the other cases, each group's first stands for all."""
    for number, name in enumerate(names.split()):
        for x in inputs(code):
            wide = number > 0 and for_numpy(x).size > 0
            others = [np.array(2, code)] * (arity - 1)
            table.add(name, numpy_function(name), x, *others, epsilons=epsilons, wide=wide)
        if code == "i8":
            table.refuses(name, *[inputs("f8")[2]] * arity)


def reductions(table: Table) -> None:
    for name in REDUCTIONS.split():
        for x in inputs("f8"):
            axis = axes(0) if for_numpy(x).ndim else axes()
            wide = name != "sum" and for_numpy(x).size > 0
            table.add(name, numpy_function(name), x, axis, epsilons=ROUNDINGS, wide=wide)


def views(table: Table) -> None:
    for x in inputs("f8"):
        lengths = for_numpy(x).shape
        table.add("asarray", np.asarray, x)
        table.add("astype", np.astype, x, np.dtype("f4"))
        table.add("broadcastTo", np.broadcast_to, x, shape(2, *lengths))
        table.add("expandDims", np.expand_dims, x, -1)
        table.add("flip", np.flip, x)
        table.add("reshape", np.reshape, x, -1)
        table.add("squeeze", np.squeeze, x)
        table.add(
            "permuteDims", lambda x, *order: x.transpose(order), x, *range(len(lengths))[::-1]
        )
        table.add("zerosLike", np.zeros_like, x)
        table.add("onesLike", np.ones_like, x)
        table.add("fullLike", np.full_like, x, np.nan)
        if lengths:
            table.add("moveaxis", np.moveaxis, x, 0, -1)
            table.add("matrixTranspose", np.matrix_transpose, x)
        else:
            table.refuses("moveaxis", x, 0, 0, error="IndexOutOfBoundsException")
            table.refuses("matrixTranspose", x)
        table.add("zeros", np.zeros, shape(*lengths))
        table.add("ones", np.ones, shape(*lengths))
        table.add("full", np.full, shape(*lengths), np.nan)
    for length in (0, 3):
        table.add("arange", np.arange, length)
        table.add("linspace", np.linspace, 0.0, 1.0, length)
        table.add("eye", np.eye, length)


def main() -> None:
    table = Table("standard")
    elementwise(table, EXACT, "f8", 1)
    elementwise(table, TRANSCENDENTAL, "f8", 1, ROUNDINGS)
    elementwise(table, EXACT_OF_TWO, "f8", 2)
    elementwise(table, TRANSCENDENTAL_OF_TWO, "f8", 2, ROUNDINGS)
    elementwise(table, "bitwiseInvert", "i8", 1)
    elementwise(table, BITS_OF_TWO, "i8", 2)
    elementwise(table, "where clip", "f8", 3)
    reductions(table)
    views(table)
    table.save()


if __name__ == "__main__":
    main()
