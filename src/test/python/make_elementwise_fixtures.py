"""Records NumPy's element-wise functions on real dtypes, and its rules for their result types.

Writes fixtures/elementwise.txt and fixtures/result-types.txt. Run it on x86-64, whose long double
is the reference for the functions that do not round correctly.
"""

import itertools
import math
import operator
import re
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

FIXTURES = Path(__file__).parents[1] / "resources" / "fixtures"
DTYPES = [np.dtype(code) for code in "?bhiqBHIQefdFD"]
CODES = dict(zip(DTYPES, "?bhiqBHIQefdFD", strict=True))
SCALARS = [True, 1, 1.0, 1j]

EXACT = """
    add subtract multiply divide floor_divide remainder negative positive abs sign square reciprocal
    sqrt real imag conj floor ceil trunc round degrees radians equal not_equal less less_equal
    greater greater_equal minimum maximum isnan isinf isfinite signbit copysign nextafter
    logical_and logical_or logical_xor logical_not bitwise_and bitwise_or bitwise_xor
    bitwise_invert bitwise_left_shift bitwise_right_shift nan_to_num isclose"""
INEXACT = """
    pow cbrt hypot exp exp2 expm1 log log2 log10 log1p logaddexp erf sin cos tan asin acos atan
    atan2 sinh cosh tanh asinh acosh atanh"""
# Every function converts integers in the same way, so these stand for the rest.
FLOATING_ON_INTEGERS = {"divide", "sqrt", "copysign"}
IN_PLACE = {
    "add": operator.iadd,
    "subtract": operator.isub,
    "multiply": operator.imul,
    "divide": operator.itruediv,
    "floor_divide": operator.ifloordiv,
    "remainder": operator.imod,
    "pow": operator.ipow,
    "bitwise_and": operator.iand,
    "bitwise_or": operator.ior,
    "bitwise_xor": operator.ixor,
    "bitwise_left_shift": operator.ilshift,
    "bitwise_right_shift": operator.irshift,
}


def erf(x: np.ndarray) -> np.ndarray:
    """NumPy has none; its dtypes are those of cbrt."""
    return np.array([math.erf(value) for value in x.real], dtype=np.cbrt(x).dtype)


def power(base: np.ndarray, exponent: np.ndarray) -> np.ndarray:
    """A negative integer exponent is an error, which is masked, and so written as `--`."""
    if np.result_type(base, exponent).kind != "i":
        return np.pow(base, exponent)
    return np.ma.masked_where(exponent < 0, np.pow(base, np.maximum(exponent, 0)))


def reciprocal(x: np.ndarray) -> np.ndarray:
    """For the integer 0, NumPy's result depends on the processor."""
    return np.reciprocal(x) * (x != 0) if x.dtype.kind in "biu" else np.reciprocal(x)


def ordering_zeros(extreme: Callable, sign: Callable) -> Callable:
    """NumPy returns either of two zeros, depending on the processor."""

    def apply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        result = extreme(a, b)
        if result.dtype.kind == "f":
            negative = sign(np.signbit(a), np.signbit(b))
            result = np.where((a == 0) & (b == 0), np.where(negative, -0.0, 0.0), result)
        return result.astype(extreme(a, b).dtype)

    return apply


DIFFERENT = {
    "erf": erf,
    "pow": power,
    "reciprocal": reciprocal,
    "minimum": ordering_zeros(np.minimum, np.logical_or),
    "maximum": ordering_zeros(np.maximum, np.logical_and),
    # NumPy makes FLOAT16 of booleans here, though not in floor, ceil or trunc.
    "round": lambda x: x if x.dtype.kind == "b" else np.round(x),
}


def function(name: str) -> Callable:
    return DIFFERENT.get(name) or getattr(np, name)


def arity(name: str) -> int:
    return 2 if name == "isclose" else getattr(getattr(np, name, None), "nin", 1)


def camel_case(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def float_inputs(dtype: np.dtype) -> dict[int, list[np.ndarray]]:
    info = np.finfo(dtype)
    top, least, eps = float(info.max), float(info.smallest_subnormal), float(info.eps)
    special = [0.0, -0.0, 1, -1, math.inf, -math.inf, math.nan]
    singles = [*special, 0.5, -0.5, 1.5, -2.5, 0.1, -0.75, 3, 10, -27, 1 - eps / 2, 1 + eps]
    singles += [least, -3 * least, float(info.tiny), eps**0.5, top, -top, top**0.6, 1 / eps - 0.5]
    # Just short of where exp and cosh overflow, and where exp is subnormal.
    singles += [
        math.log(top) - 0.01,
        math.log(top) + 0.6,
        math.log(least) + 3,
        math.log2(top) - 0.1,
    ]
    singles += [math.log(top) * (1 - eps), -(math.log(top) + math.log(2)) * (1 - eps)]
    # Close to multiples of a right angle, where reducing the argument cancels most of its digits.
    singles += [math.pi, -math.pi / 2, 252.89820861816406, 355, 505.7964172363281, 52174, 1e22]
    singles += [16367173 * 2.0**72, 3199.7122, 3201.283]
    pairs = list(itertools.product([*special, -3], repeat=2))
    pairs += [
        (1, 0.1),
        (-7.5, 2),
        (7.5, -2),
        (6, -3),
        (0.5, math.inf),
        (-0.5, -math.inf),
        (-8, 0.5),
    ]
    pairs += [(top, top), (top, 3), (top, 7 * least), (-top / 3, 0.007), (least, -1), (-least, 1)]
    pairs += [(least, 2 * least), (3 * least, 4 * least), (1 + eps, 1 / eps), (2, 2), (2.7, 9.1)]
    pairs += [(-0.0, 0.5), (-math.inf, 0.5), (1, 1 + 2**-18), (1, 1.002), (1e-9, 0), (2, -14.5)]
    return {1: [np.array(singles).astype(dtype)], 2: list(np.array(pairs).T.astype(dtype))}


def integer_inputs(dtype: np.dtype) -> dict[int, list[np.ndarray]]:
    bits = 8 * dtype.itemsize
    edges = [0, 1, -1, 2 ** (bits - 1), 2 ** (bits - 1) - 1]
    pairs = list(itertools.product(edges, repeat=2))
    pairs += [(-7, 2), (7, -2), (-7, -2), (7, 2), (-6, 3), (3, 41), (-100, bits - 1), (-100, bits)]

    def wrap(values: list[int]) -> np.ndarray:
        return np.array([value % 2**64 for value in values], dtype=np.uint64).astype(dtype)

    return {1: [wrap([*edges, -7, 100])], 2: [wrap(side) for side in zip(*pairs, strict=True)]}


def text(values: np.ndarray) -> str:
    if values.dtype.kind == "b":
        values = values.astype(int)
    return " ".join(str(value).removesuffix(".0") for value in values)


def value_lines() -> list[str]:
    lines = ["# inputs|dtype|arity|values|values, then function|dtype|arity|result dtype|values"]
    for dtype in DTYPES[:-2]:
        inputs = float_inputs(dtype) if dtype.kind == "f" else integer_inputs(dtype)
        lines += [f"inputs|{dtype}|{n}|" + "|".join(map(text, inputs[n])) for n in inputs]
        for name in (EXACT + INEXACT).split():
            arguments = inputs[arity(name)]
            try:
                result = function(name)(*arguments)
            except TypeError:
                continue
            if result.dtype.kind == "f" and dtype.kind != "f" and name not in FLOATING_ON_INTEGERS:
                continue
            if name in INEXACT.split() and dtype.kind == "f":
                precise = function(name)(*(x.astype(np.longdouble) for x in arguments))
                result = precise.astype(dtype)
            lines.append(f"{camel_case(name)}|{dtype}|{arity(name)}|{result.dtype}|{text(result)}")
    return lines


def type_code(call: Callable, *operands: object) -> str:
    try:
        arguments = [np.ones(1, x) if isinstance(x, np.dtype) else x for x in operands]
        return CODES[call(*arguments).dtype]
    except TypeError:
        return "-"


def type_lines() -> list[str]:
    def table(call: Callable) -> str:
        rows = ("".join(type_code(call, a, b) for b in DTYPES + SCALARS) for a in DTYPES)
        return " ".join(rows)

    lines = [
        "# function|arity|result types as NumPy's codes, or - for an error. With two operands, a",
        "# word for each dtype, in which the other is each dtype, then True, 1, 1.0 and 1j.",
    ]
    for name in (EXACT + INEXACT).split():
        if arity(name) == 1:
            codes = "".join(type_code(function(name), dtype) for dtype in DTYPES)
        else:
            codes = table(getattr(np, name))
        lines.append(f"{camel_case(name)}|{arity(name)}|{codes}")
    lines += [f"{camel_case(name)}InPlace|2|{table(call)}" for name, call in IN_PLACE.items()]
    lines.append(f"where|2|{table(lambda a, b: np.where(True, a, b))}")
    lines.append(f"clip|2|{table(lambda a, b: np.clip(a, b, b))}")
    lines.append(f"resultType|2|{table(lambda a, b: np.ones(1, np.result_type(a, b)))}")
    casts = ("".join(str(int(np.can_cast(a, b))) for b in DTYPES) for a in DTYPES)
    return [*lines, "canCast|0|" + " ".join(casts)]


def main() -> None:
    warnings.simplefilter("ignore")
    (FIXTURES / "elementwise.txt").write_text("\n".join(value_lines()) + "\n")
    (FIXTURES / "result-types.txt").write_text("\n".join(type_lines()) + "\n")


if __name__ == "__main__":
    main()
