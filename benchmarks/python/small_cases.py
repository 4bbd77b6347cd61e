"""Single calls on small and mid-size arrays, which are FLOAT64 unless they say otherwise."""

import numpy as np
from numpy.random import Generator

from cases import Case, Inputs, by_name, integers, uniform
from checks import epsilons, exact


def doubles(*shapes: int | tuple[int, int]) -> Inputs:
    return uniform(*shapes, dtype=np.float64)


def mask(random: Generator) -> list[np.ndarray]:
    return [random.random(20_000) < 0.5]


def complexes(random: Generator) -> list[np.ndarray]:
    return [random.random(40_000).view(np.complex128)]


def case(
    name: str, description: str, work: str, inputs: Inputs, target: float, off: int = 0
) -> Case:
    """A case whose result may be off by so many epsilons."""
    return Case(name, description, inputs, epsilons(off) if off else exact, target, work_name=work)


# fmt: off
SMALL_ARRAYS = by_name(
    case("add-16", "`a + b`, 16 elements", "add", doubles(16, 16), 1),
    case("add-1000", "`a + b`, 1,000", "add", doubles(1000, 1000), 0.8),
    case("add-30000", "`a + b`, 30,000", "add", doubles(30_000, 30_000), 0.8),
    case("add-uint8", "`a + b`, 10,000 of `UINT8`",
         "add", integers(np.uint8, 256, 10_000, 10_000), 0.7),
    case("add-int32", "`a + b`, 10,000 of `INT32`",
         "add", integers(np.int32, 1 << 30, 10_000, 10_000), 0.7),
    case("chain-10000", "`(2*a + 3*b)*c - a/b`, 10,000 of `FLOAT32`",
         "chain", uniform(*[(10_000,)] * 3), 1.5),
    case("less", "`a < b`, 10,000 of `FLOAT32`", "less", uniform((10_000,), (10_000,)), 0.3),
    case("count-mask", "`count_nonzero(mask)`, 20,000", "count-mask", mask, 0.7),
    case("select-mask", "`x[mask]`, 20,000, half of them at random",
         "gather", lambda random: doubles(20_000)(random) + mask(random), 1),
    # NumPy fuses a multiplication and an addition here, where the processor can.
    case("complex-square", "`z * z`, 20,000 complex", "multiply-itself", complexes, 0.8, off=2),
    case("complex-abs", "`abs(z)`, 20,000 complex", "abs", complexes, 0.8, off=4),
    case("set-element", "`x[i, j] = v`", "set-element", doubles((10, 10)), 0.7),
    case("gather-3", "`x[indices]`, three of 1,000",
         "gather", lambda random: doubles(1000)(random) + integers(np.int64, 1000, 3)(random), 0.3),
    # A library may add a product's positive terms in sequence.
    case("dot", "`dot` of 1,000", "dot", doubles(1000, 1000), 0.8, off=32),
    case("matrix-vector", "500 × 500 by a vector", "matmul", doubles((500, 500), 500), 0.8, off=32),
    case("product-64", "64 × 64 by 64 × 64", "matmul", doubles((64, 64), (64, 64)), 0.6, off=32),
    case("product-256", "256 × 256 by 256 × 256",
         "matmul", doubles((256, 256), (256, 256)), 0.8, off=32),
    case("lorenz", "a Runge-Kutta step of the Lorenz system", "lorenz", doubles(3), 1),
)
# fmt: on

IN_PLACE = {"set-element"}
"""The cases that make no array, and so have no use for a Scope."""
