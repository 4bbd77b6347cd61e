"""One operation of each family, over dtypes, sizes and two layouts."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cases import EXP_EPSILONS, PAIRWISE, Case, by_name
from checks import Check, epsilons, exact, spectrum

EXPONENTS = range(1, 8)
LAYOUTS = {"contiguous": 1, "sliced": 2}
FLOOR = 0.5
# Where a case of the small arrays has a lower target for the same work.
LOWER_FLOORS = {"comparison/1e4/float32/contiguous": 0.3}
# A case is above any floor if ndcl takes only so much longer than NumPy.
ALLOWED_SECONDS = 2.5e-6
MAX_TRANSFORM_LENGTH = 100_000
MAX_PRODUCT_SIDE = 316


@dataclass(frozen=True)
class Operands:
    """Makes the inputs of one case. Each last axis is `step` times as long as the work sees it."""

    random: Generator
    size: int
    dtype: np.dtype
    step: int

    def values(self, *shape: int) -> np.ndarray:
        *rows, length = shape or [self.size]
        stored = (*rows, length * self.step)
        if self.dtype.kind == "c":
            parts = self.random.random((*stored, 2), np.finfo(self.dtype).dtype)
            return parts.view(self.dtype)[..., 0]
        if self.dtype.kind == "f":
            return self.random.random(stored, self.dtype)
        return self.random.integers(
            min(np.iinfo(self.dtype).max, 1 << 30), size=stored, dtype=self.dtype
        )

    def below(self, limit: int, dtype: np.dtype | type) -> np.ndarray:
        return self.random.integers(limit, size=self.size * self.step, dtype=dtype)

    def one(self) -> list[np.ndarray]:
        return [self.values()]

    def two(self) -> list[np.ndarray]:
        return [self.values(), self.values()]

    def masked(self) -> list[np.ndarray]:
        return [self.values(), self.below(2, np.bool)]

    def indexed(self) -> list[np.ndarray]:
        return [self.values(), self.below(self.size, np.int64)]

    def bins(self) -> list[np.ndarray]:
        return [self.below(min(self.size, 256), self.dtype)]

    def signals(self) -> list[np.ndarray]:
        length = min(self.size, MAX_TRANSFORM_LENGTH)
        return [self.values(self.size // length, length)]

    def matrices(self) -> list[np.ndarray]:
        side = min(math.isqrt(self.size), MAX_PRODUCT_SIDE)
        return [self.values(self.size // side, side), self.values(side, side)]


@dataclass(frozen=True)
class Family:
    work: str
    operands: Callable[[Operands], list[np.ndarray]]
    dtypes: str
    inexact_check: Check = exact
    """The check for floating-point and complex dtypes."""


# fmt: off
FAMILIES = {
    "arithmetic": Family("add", Operands.two, "uint8 int32 int64 float32 float64 complex64"),
    "transcendental": Family("exp", Operands.one, "float32 float64", epsilons(EXP_EPSILONS)),
    "comparison": Family("less", Operands.two, "uint8 int32 float32 float64"),
    "reduction": Family("sum", Operands.one, "uint8 int32 float32 float64", PAIRWISE),
    "argmax": Family("argmax", Operands.one, "uint8 int32 float32 float64"),
    "mask": Family("gather", Operands.masked, "uint8 float32 float64"),
    "gather": Family("gather", Operands.indexed, "uint8 float32 float64"),
    "bincount": Family("bincount", Operands.bins, "uint8 int32 int64"),
    "sort": Family("sort", Operands.one, "int32 int64 float32 float64"),
    "fft": Family("fft", Operands.signals, "complex64 complex128", spectrum),
    "product": Family("matmul", Operands.matrices, "float32 float64", epsilons(64)),
}
# fmt: on


def case(family_name: str, exponent: int, dtype: np.dtype, layout: str) -> Case:
    family, step = FAMILIES[family_name], LAYOUTS[layout]
    name = f"{family_name}/1e{exponent}/{dtype}/{layout}"
    return Case(
        name,
        "",
        lambda random: family.operands(Operands(random, 10**exponent, dtype, step)),
        family.inexact_check if dtype.kind in "fc" else exact,
        LOWER_FLOORS.get(name, FLOOR),
        work_name=family.work,
        is_sliced=step > 1,
    )


SWEEP = by_name(
    *(
        case(name, exponent, np.dtype(dtype), layout)
        for name, family in FAMILIES.items()
        for exponent in EXPONENTS
        for dtype in family.dtypes.split()
        for layout in LAYOUTS
    )
)
