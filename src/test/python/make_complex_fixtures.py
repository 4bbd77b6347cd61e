"""Records the element-wise functions of complex numbers, in fixtures/complex.txt.

NumPy works them out in extended precision, so a value is the true one rounded once, and nothing
overflows on the way. Where NumPy and the Array API standard differ, the standard wins.
"""

import argparse
import itertools
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np

TARGET = Path(__file__).parents[1] / "resources" / "fixtures" / "complex.txt"
INF, NAN = np.inf, np.nan
SPECIAL = [0.0, -0.0, 1.0, -2.0, INF, -INF, NAN]

ELEMENTARY = ["sqrt", "exp", "log", "log2", "log10", "sin", "cos", "sinh", "cosh"]
INVERSE = ["asin", "acos", "atan", "asinh", "atanh"]
UNARY = ["negative", "positive", "conj", "real", "imag", "round", "isnan", "isinf", "isfinite"]
BINARY = ["add", "subtract", "multiply", "minimum", "maximum", "isclose"]
COMPARISONS = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]
HYPERBOLIC_TWIN = {"sin": "sinh", "cos": "cosh", "tan": "tanh", "asin": "asinh", "atan": "atanh"}


def join(real: np.ndarray, imag: np.ndarray) -> np.ndarray:
    """Unlike `real + 1j * imag`, keeps infinities and the signs of zeros."""
    z = np.empty(np.shape(real), np.clongdouble)
    z.real, z.imag = real, imag
    return z


def swap(z: np.ndarray) -> np.ndarray:
    return join(z.imag, z.real)


def grid(values: list[float]) -> list[complex]:
    return [complex(x, y) for x, y in itertools.product(values, values)]


def hard_points(info: np.finfo) -> list[complex]:
    huge, tiny, eps = float(info.max), float(info.smallest_subnormal), float(info.eps)
    overflow, underflow = np.log(huge), np.log(tiny)
    ends = [(huge, huge), (-huge, 1), (-huge, -huge / 3), (tiny, tiny), (-5 * tiny, 3 * tiny)]
    ends += [(huge**0.5, -(huge**0.5)), (tiny**0.5, tiny**0.6), (2.0**57, 3), (eps, -(eps**0.5))]
    cuts = [(x, y) for x in (-1, -0.5, 1.5) for y in (0.0, -0.0)]
    branch_points = [(1, 4 * tiny), (-1, eps**3), (1 + eps, eps), (eps - 1, -eps), (-1 - eps, 0)]
    circles = [(0.6, 0.8), (1, 1e-3), (-0.4, 0.8), (-2, 1e-3), (-5e-7, 1e-3)]
    growth = [(overflow + 0.2, 0.8), (-overflow - 0.9, 2.3), (overflow - underflow - 9, 64 * tiny)]
    growth += [(underflow + 9, 1), (2 * overflow, 0), (info.maxexp + 0.2, 1.1), (21, -2), (19, 2)]
    poles = [(1e-5, np.pi / 2), (0, np.pi), (0.5, 1e6), (2.5, -3.5)]
    pairs = ends + cuts + branch_points + circles + growth + poles
    return [complex(x, y) for x, y in pairs] + [complex(y, x) for x, y in pairs]


def scattered(rng: np.random.Generator, count: int, low: float, high: float) -> np.ndarray:
    """Parts of either sign, whose binary exponents are uniform and independent."""
    return join(*(rng.choice([-1, 1], (2, count)) * 2 ** rng.uniform(low, high, (2, count))))


def arguments(info: np.finfo, count: int) -> np.ndarray:
    rng = np.random.default_rng(1)
    circle = np.exp(1j * rng.uniform(-np.pi, np.pi, count))
    centres = rng.choice([1, -1, 1j, -1j], count)
    return np.concatenate(
        [
            grid(SPECIAL),
            hard_points(info),
            scattered(rng, 3 * count, -4, 4),
            scattered(rng, count, info.minexp - info.nmant, info.maxexp - 1),
            centres + scattered(rng, count, -info.nmant, -1),
            circle - rng.choice([0, 1], count),
        ]
    )


def operands(count: int) -> np.ndarray:
    """Pairs, as two rows, whose sums and products do not overflow."""
    rng = np.random.default_rng(2)
    special = grid(SPECIAL)
    pairs = [(z, z) for z in special] + [(z, 1 - 2j) for z in special]
    pairs += [(1 - 2j, z) for z in special] + [(2.5 - 0.5j, 2.5 - 0.500001j), (1 + 1j, 0)]
    return np.hstack([np.array(pairs).T, scattered(rng, 6 * count, -4, 4).reshape(2, -1)])


def quotients(info: np.finfo, count: int) -> np.ndarray:
    huge, tiny = float(info.max), float(info.smallest_subnormal)
    big, small = complex(huge, -huge), complex(3 * tiny, 7 * tiny)
    extremes = [(big, big), (big, 2 + 2j), (8 + 9j, big), (small, small), (big, complex(huge, 1))]
    extremes += [(small, 1e-20 + 3e-21j), (1e-20 + 3e-21j, small), (small, big), (0, small)]
    return np.hstack([operands(count), np.array(extremes).T])


def powers(count: int) -> np.ndarray:
    """The error of a power grows with |exponent * log(base)|, which stays below 8 here."""
    rng = np.random.default_rng(3)
    bases = [0, 1, -2, complex(-2, -0.0), 0.6 + 1j, complex(INF, 1), complex(NAN, 1)]
    exponents = [0, 1, 2, -1, 0.5, -1.5, 1j, 0.5 - 1j, NAN]
    pairs = [
        *itertools.product(bases, exponents),
        (0.6 + 1j, 3),
        (0.6 + 1j, -7),
        (1.01 + 0.02j, 100),
    ]
    return np.hstack(
        [np.array(pairs).T, [scattered(rng, 3 * count, -2, 2), scattered(rng, 3 * count, -3, 0)]]
    )


def exp2(z: np.ndarray, part: type) -> np.ndarray:
    """The angle is rounded to the working precision, as it is in NumPy's own."""
    angle = z.imag.astype(part) * part(np.log(2))
    return np.exp(join(z.real * np.log(np.longdouble(2)), angle))


def expm1(z: np.ndarray) -> np.ndarray:
    """NumPy's has none of the standard's special cases."""
    exp = np.exp(z)
    ordinary = (abs(z.real) < 1) & np.isfinite(z)
    return join(np.where(ordinary, np.expm1(z).real + 0, exp.real - 1), exp.imag)


def log1p(z: np.ndarray) -> np.ndarray:
    """NumPy's loses the real part near the circle |1 + z| = 1, so that is done in fractions."""
    result = np.log(join(1 + z.real, z.imag))
    for i in np.flatnonzero(abs(result.real) < 0.25):
        x, y = Fraction(float(z[i].real)), Fraction(float(z[i].imag))
        excess = 2 * x + x * x + y * y
        high = float(excess)
        result.real[i] = np.log1p(np.longdouble(high) + float(excess - Fraction(high))) / 2
    return result


def tanh(z: np.ndarray) -> np.ndarray:
    """At an infinite x, NumPy's zero has the sign of sin(2y), and the standard's that of y."""
    result = np.tanh(z)
    return join(result.real, np.where(np.isinf(z.real), np.copysign(0, z.imag), result.imag))


def acosh(z: np.ndarray) -> np.ndarray:
    """The standard keeps the angle of 0 + NaN i."""
    return np.where((z.real == 0) & np.isnan(z.imag), join(NAN, np.pi / 2), np.acosh(z))


def power(base: np.ndarray, exponent: np.ndarray) -> np.ndarray:
    """NumPy's inverse of an infinity is NaN, and the standard's is zero."""
    return np.where(np.isinf(base) & (exponent == -1), 1 / base, base**exponent)


def sign(z: np.ndarray) -> np.ndarray:
    """In the standard, a NaN wins over an infinity."""
    return np.where(np.isnan(z), complex(NAN, NAN), np.sign(z))


def results(given: dict[str, np.ndarray], dtype: np.dtype) -> Iterator[tuple[str, np.ndarray]]:
    z, left, right = given["z"], given["left"], given["right"]
    for name in [*ELEMENTARY, *INVERSE, "abs"]:
        yield name, getattr(np, name)(z)
    yield "exp2", exp2(z, np.finfo(dtype).dtype.type)
    yield "expm1", expm1(z)
    yield "log1p", log1p(z)
    yield "tanh", tanh(z)
    yield "tan", swap(tanh(swap(z)))
    yield "acosh", acosh(z)
    yield "sign", sign(z)
    # The standard defines these two by division and multiplication.
    yield "reciprocal", 1 / z
    yield "square", left * left
    for name in [*UNARY, "nan_to_num"]:
        yield name, getattr(np, name)(left.astype(dtype))
    for name in BINARY + COMPARISONS:
        yield name, getattr(np, name)(left, right)
    yield "divide", given["dividend"] / given["divisor"]
    yield "pow", power(given["base"], given["exponent"])


def open_signs(name: str, x: float, y: float) -> tuple[bool, bool]:
    """Whether the standard leaves open the sign of the real part, and of the imaginary part."""
    if name in HYPERBOLIC_TWIN:
        real, imag = open_signs(HYPERBOLIC_TWIN[name], y, x)
        return (real, imag) if name == "cos" else (imag, real)
    no_angle = not np.isfinite(y)
    return {
        "sqrt": (False, np.isnan(y)),
        "exp": (no_angle, no_angle),
        "exp2": (no_angle, no_angle),
        "expm1": (no_angle and x > 0, no_angle),
        "sinh": (no_angle, False),
        "cosh": (np.isinf(y), no_angle or np.isnan(x)),
        "tanh": (False, no_angle),
        "asinh": (np.isnan(x), False),
        "acos": (False, np.isnan(y)),
        "acosh": (False, np.isnan(y)),
        "atanh": (np.isnan(x), False),
    }.get(name, (False, False))


def line(name: str, dtype: np.dtype, values: np.ndarray, z: np.ndarray) -> str:
    words = []
    for value, wide, at in zip(values.astype(dtype), values, itertools.cycle(z)):
        signs = open_signs(name, at.real, at.imag)
        if name in ("divide", "reciprocal"):
            # A part of a quotient is a difference, whose sign is lost if both terms underflow.
            signs = (value.real == 0 != wide.real, value.imag == 0 != wide.imag)
        for part, is_open in zip((value.real, value.imag), signs, strict=True):
            word = str(part).removesuffix(".0")
            words.append("±" + word.lstrip("-") if is_open and word != "nan" else word)
    return f"{name}|{dtype}|{' '.join(words)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--random", type=int, default=4, help="random points in each region")
    count = parser.parse_args().random
    if np.finfo(np.longdouble).nmant < 63:
        parser.error("this platform has no extended precision")

    np.seterr(all="ignore")
    lines = ["# argument or function|dtype|real and imaginary parts in turn; ± is either sign"]
    for dtype in map(np.dtype, ["c8", "c16"]):
        info = np.finfo(dtype)
        rows = [arguments(info, count), *operands(count), *quotients(info, count), *powers(count)]
        names = ["z", "left", "right", "dividend", "divisor", "base", "exponent"]
        given = {
            name: row.astype(dtype).astype(np.clongdouble)
            for name, row in zip(names, rows, strict=True)
        }
        for name, values in [*given.items(), *results(given, dtype)]:
            lines.append(line(name, dtype, values, given["z"]))
    TARGET.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
