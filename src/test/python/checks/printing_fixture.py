"""Writes arrays beside the text that NumPy prints for them.

Without arguments it rewrites the committed fixture. With ``--random`` it writes any
number of random cases, for a wider search than the fixture's.

A case is one line of four tab-separated fields: the dtype, the shape, the little-endian
bytes of some elements in hex, and ``str(array)`` with ``|`` for each line break. The
elements repeat in C order until they fill the shape, which keeps large cases short.
"""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

FIXTURE = Path(__file__).parents[2] / "resources" / "fixtures" / "printing.tsv"
INTEGERS = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]
REALS = ["f2", "f4", "f8"]
COMPLEXES = ["c8", "c16"]
SPECIALS = [0.0, -0.0, math.nan, math.inf, -math.inf]
NOTATION_LIMITS = [1e-4, 1.0, 1e3, 1e6, 1e8, 1e16]


class Case(NamedTuple):
    """An array, given as the elements that repeat to fill it."""

    elements: np.ndarray
    shape: tuple[int, ...]

    def line(self) -> str:
        """Returns the case as a line of the fixture."""
        dtype = self.elements.dtype
        fields = [
            dtype.name,
            ",".join(map(str, self.shape)),
            self.elements.astype(dtype.newbyteorder("<")).tobytes().hex(),
            str(np.resize(self.elements, self.shape)).replace("\n", "|"),
        ]
        return "\t".join(fields) + "\n"


def case(dtype: str, values: npt.ArrayLike, *shape: int) -> Case:
    """Returns the values in the given shape, or else in their own."""
    elements = np.array(values, dtype)
    return Case(elements.ravel(), shape or elements.shape)


def integer_cases() -> Iterator[Case]:
    """Yields booleans and the extremes of each integer type."""
    for values in [True, False, [True, True], [[True], [False]]]:
        yield case("?", values)
    for dtype in INTEGERS:
        limits = np.iinfo(dtype)
        yield case(dtype, [limits.min, 7, limits.max])
        yield case(dtype, limits.max)


def real_cases() -> Iterator[Case]:
    """Yields both sides of each rule that picks a notation, digits or padding."""
    for dtype in REALS:
        limits = np.finfo(dtype)
        extremes = [limits.smallest_subnormal, limits.smallest_normal, limits.max]
        for scalar in [*SPECIALS, *NOTATION_LIMITS, *extremes, 999, 0.1, -1 / 3]:
            yield case(dtype, scalar)
        for vector in [
            *([limit] for limit in NOTATION_LIMITS),
            extremes,
            SPECIALS,
            [math.nan],
            [9.9e-5],
            [0.5, 500],
            [0.5, 501],
            [0.1, 100.00001],
            [1 / 3, -20.5, math.nan],
            [1e-5, 1.2345678, 0.3, -math.inf],
            [0.999999999, 2**-9],
        ]:
            yield case(dtype, vector)
    # Java 17 prints the first two with a digit too many. The last is a power of two
    # whose shortest decimal is not the nearest of its length.
    for scalar in [2e23, 1e23, 2.0**-44]:
        yield case("f8", scalar)


def complex_cases() -> Iterator[Case]:
    """Yields numbers whose two parts need different notations or padding."""
    for dtype in COMPLEXES:
        numbers = [
            0j,
            -2.5j,
            complex(-0.0, 1),
            complex(1.5, -0.0),
            complex(1e6, 1e-5),
            complex(0, math.nan),
            complex(math.nan, -math.inf),
        ]
        yield from (case(dtype, number) for number in numbers)
        yield case(dtype, numbers)
        yield case(dtype, [1 + 0.125j, -10.5 - 3j, complex(0, math.nan)], 2, 5)


def layout_cases() -> Iterator[Case]:
    """Yields shapes that are empty, wrap, nest or elide."""
    for shape in [
        (0,),
        (3, 0),
        (37,),
        (38,),
        (2, 1, 36),
        (2, 2, 2, 2),
        (1000,),
        (1001,),
    ]:
        yield case("i4", range(7), *shape)
    for shape in [(30,), (6, 200), (200, 6), (7, 2, 80), (1,) * 40 + (3,)]:
        yield case("f8", [1, 2.25, -3.5, 40, 0.123456789], *shape)
    # What is elided has no say in the width or the notation.
    yield case("f8", [1, 2, 3, 1e300, 5, 6, 7], 1001)


def random_shape(rng: np.random.Generator) -> tuple[int, ...]:
    """Returns a shape that is usually small, and sometimes large enough to elide."""
    ndim = rng.integers(5)
    longest = rng.choice([3, round(4000 ** (1 / max(ndim, 1)))], p=[0.8, 0.2])
    return tuple(rng.integers(1, longest, ndim, endpoint=True).tolist())


def random_bits(rng: np.random.Generator, dtype: np.dtype, count: int) -> np.ndarray:
    """Returns elements with every bit pattern equally likely."""
    return np.frombuffer(rng.bytes(count * dtype.itemsize), dtype).copy()


def random_reals(rng: np.random.Generator, dtype: np.dtype, count: int) -> np.ndarray:
    """Returns numbers of one of the kinds that print differently."""
    limits = np.finfo(dtype)
    scale = 10.0 ** rng.integers(-6, 10)
    near_limits = rng.choice(rng.choice(NOTATION_LIMITS, 2), count)
    kinds = [
        random_bits(rng, dtype, count),
        rng.standard_normal(count) * scale,
        rng.uniform(1, 10, count).round(rng.integers(10)) * scale,
        2.0 ** rng.integers(limits.minexp - limits.nmant, limits.maxexp, count),
        rng.integers(-4096, 4096, count) / 2.0 ** rng.integers(14),
        near_limits * (1 + rng.integers(-2, 3, count) * float(limits.eps) / 2),
    ]
    values = kinds[rng.integers(len(kinds))].astype(dtype)
    special = rng.random(count) < rng.choice([0, 0, 0.3])
    values[special] = rng.choice(SPECIALS, special.sum())
    return values


def random_case(rng: np.random.Generator) -> Case:
    """Returns an array of any dtype, most often a floating-point one."""
    dtype = np.dtype(rng.choice(["?", *INTEGERS, *(REALS + COMPLEXES) * 6]))
    count = int(rng.integers(1, 14))
    if dtype.kind == "b":
        elements = rng.random(count) < rng.random()
    elif dtype.kind in "iu":
        elements = random_bits(rng, dtype, count) >> int(rng.integers(8 * dtype.itemsize))
    elif dtype.kind == "f":
        elements = random_reals(rng, dtype, count)
    else:
        parts = [random_reals(rng, np.finfo(dtype).dtype, count) for _ in range(2)]
        elements = np.stack(parts, axis=1).view(dtype).ravel()
    return Case(elements, random_shape(rng))


def main() -> None:
    """Writes the cases that the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=FIXTURE)
    parser.add_argument("--random", type=int, metavar="COUNT")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    # Values too large for a narrow type are meant to become infinite.
    with np.errstate(over="ignore"), arguments.output.open("w") as output:
        if arguments.random:
            rng = np.random.default_rng(arguments.seed)
            cases = [random_case(rng) for _ in range(arguments.random)]
        else:
            cases = [*integer_cases(), *real_cases(), *complex_cases(), *layout_cases()]
        output.writelines(each.line() for each in cases)


if __name__ == "__main__":
    main()
