"""What is timed: each case's inputs, the check of its result, and its target."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

import checks
from checks import Check, epsilons, exact, within
from workers import NUMPY

Inputs = Callable[[Generator], list[np.ndarray]]

SIDE = 4096
SQUARE = (SIDE, SIDE)
SQUARE_BYTES = 4 * SIDE * SIDE


@dataclass(frozen=True)
class Case:
    name: str
    description: str
    inputs: Inputs
    check: Check
    target: float | None = None
    """How many times as fast as the reference ndcl must be."""
    least_bytes: int = 0
    """What no implementation can avoid reading and writing."""
    work_name: str = ""
    """What the libraries call the work, if not by the case's name."""
    peer_check: Check | None = None
    """For the peers, where ndcl promises more than they do."""
    is_sliced: bool = False
    """Whether the work takes every other element along each input's last axis."""
    reference: str = NUMPY
    """The library whose result and time ndcl's are compared with."""

    @property
    def work(self) -> str:
        return self.work_name or self.name


def uniform(*shapes: int | tuple[int, ...], dtype: type = np.float32, order: str = "C") -> Inputs:
    """Values in (0, 1], so that no quotient is infinite."""
    return lambda random: [
        np.asarray(1 - random.random(shape, dtype), order=order) for shape in shapes
    ]


def squares(count: int) -> Inputs:
    return uniform(*[SQUARE] * count)


def pixels(random: Generator) -> list[np.ndarray]:
    return [random.integers(256, size=(64, 224, 224, 3), dtype=np.uint8)]


def integers(dtype: type, limit: int, *sizes: int | tuple[int, ...]) -> Inputs:
    return lambda random: [random.integers(limit, size=size, dtype=dtype) for size in sizes]


def signals(random: Generator) -> list[np.ndarray]:
    return [random.random((1024, 2048), np.float32).view(np.complex64)]


def definite(n: int) -> Inputs:
    def make(random: Generator) -> list[np.ndarray]:
        x = random.random((n, n))
        return [(x + x.T) / 2 + n * np.eye(n)]

    return make


def by_name(*cases: Case) -> dict[str, Case]:
    return {case.name: case for case in cases}


def sequential_sum(terms: int) -> float:
    """The epsilons by which a sum may be off if its terms are added one after another."""
    return max(32, terms**0.5)


# A pairwise sum of 2²⁴ terms in blocks rounds about 32 times on the way from any one term.
PAIRWISE = epsilons(32)
# OpenCL allows its exponential 3 ulps, and NumPy's takes nearly as many.
EXP_EPSILONS = 6
GEMM = (1024, 1024)
GEMM_OPERATIONS = 2 * 1024**3

# fmt: off
ROWS = by_name(
    Case("cast", "`FLOAT64` to `FLOAT32`",
         uniform(SQUARE, dtype=np.float64), exact, 2.5, 3 * SQUARE_BYTES),
    Case("transpose", "`a.T`, copied to C order", squares(1), exact, 8, 2 * SQUARE_BYTES),
    Case("images", "64 × 224 × 224 × 3 `UINT8` to NCHW `FLOAT32`",
         pixels, exact, 3, 5 * 64 * 224 * 224 * 3),
    # Memory is read in whole cache lines, so every other row is read in full.
    Case("strided", "`a[::2, ::2]`, copied", squares(1), exact, 1, 3 * SQUARE_BYTES // 4),
    Case("add", "`a + b`", squares(2), exact, 1.5, 3 * SQUARE_BYTES),
    Case("chain", "`(2*a + 3*b)*c - a/b`",
         squares(3), exact, 6, 4 * SQUARE_BYTES, peer_check=checks.contracted_chain),
    Case("exp", "`exp(a)`", squares(1), epsilons(EXP_EPSILONS), 4, 2 * SQUARE_BYTES),
    # Nothing cancels after the first step, so the 4 ulps allowed to each circular function add up
    # to less than 16 on each side.
    Case("haversine", "great-circle distance from four arrays",
         squares(4), epsilons(32), 2.5, 5 * SQUARE_BYTES),
    Case("sum", "`a.sum()`", squares(1), PAIRWISE, 1, SQUARE_BYTES),
    Case("columns", "`a.sum(0)`", squares(1), epsilons(sequential_sum(SIDE)), 1, SQUARE_BYTES),
    Case("distance", "`((a - b)**2).sum()`", squares(2), PAIRWISE, 5, 2 * SQUARE_BYTES),
    Case("softmax", "over rows",
         squares(1), epsilons(2 * EXP_EPSILONS + sequential_sum(SIDE)), 6, 2 * SQUARE_BYTES),
    Case("stencil", "five-point average of slices, assigned to a slice",
         squares(2), exact, 6, 2 * SQUARE_BYTES),
    Case("centroid", "nearest of 32 for 100,000 × 16, by broadcasting",
         uniform((100_000, 16), (32, 16)), checks.near_ties, 12, 100_000 * (16 * 4 + 8)),
    Case("cumsum", "over all elements",
         squares(1), epsilons(sequential_sum(SIDE * SIDE)), 4, 2 * SQUARE_BYTES),
    Case("sort", "4,194,304 elements", uniform((1 << 22,)), exact, 1, 2 * 4 << 22),
    Case("normal", "16,777,216 standard normals",
         uniform(), checks.same_percentiles, 3, SQUARE_BYTES),
    # A library may add a result's 1024 positive terms in sequence.
    Case("sgemm", "1024³", uniform(GEMM, GEMM), epsilons(64), 1, work_name="matmul"),
    Case("dgemm", "1024³, `FLOAT64`",
         uniform(GEMM, GEMM, dtype=np.float64), epsilons(64), 1, work_name="matmul"),
    # The largest terms are about 512, and ten levels of butterflies round on the way to each.
    Case("fft", "1024 rows of 1024, `COMPLEX64`",
         signals, within(512 * 10 * 2**-23), 2, 2 * 8 << 20),
)

OVER_PYTORCH = {"fft": 0.7}
"""How many times as fast as PyTorch on the CPU these rows must be."""

DECOMPOSITIONS = by_name(
    # Such a matrix has a condition number of about 10⁶, and the solution's elements are about 1.
    Case("solve", "2000 × 2000, one right-hand side",
         uniform((2000, 2000), (2000,), dtype=np.float64), within(1e-7), 1),
    Case("matvec", "4096 × 4096 by a vector",
         uniform(SQUARE, SIDE, dtype=np.float64), epsilons(64), 1, work_name="matmul"),
    # The matrix is well conditioned, and the factor's elements are under 50.
    Case("cholesky", "2000 × 2000", definite(2000), within(1e-11), 0.5),
    # These compute the vectors too, and compare the values, which are under 3,100.
    Case("svd", "500 × 500", uniform((500, 500), dtype=np.float64), within(1e-10), 0.8),
    Case("eigh", "500 × 500", definite(500), within(1e-10), 0.8),
    Case("svd-2000", "2000 × 2000",
         uniform((2000, 2000), dtype=np.float64), within(1e-10), 0.8, work_name="svd"),
    Case("eigh-2000", "2000 × 2000", definite(2000), within(1e-10), 0.8, work_name="eigh"),
    Case("svd-tall", "3000 × 784, reduced",
         uniform((3000, 784), dtype=np.float64), within(1e-10), 1),
    Case("lstsq", "430,000 × 3, one right-hand side",
         uniform((430_000, 3), (430_000,), dtype=np.float64), within(1e-12), 1),
)

COMMONS_MATH_CASES = ("solve", "cholesky", "svd", "eigh")
"""Commons Math would take minutes over the larger eigenproblems."""

SMALL = Case("small", "`(s*2 + s).sum()` on 16 elements, read back", uniform((16,)), PAIRWISE, 1)
EXPRESSIONS = Case("expressions", "20 different expressions on 50,000 elements",
                   uniform((50_000,), (50_000,), dtype=np.float64), checks.close)
# fmt: on

OPERANDS = {"chain": 3, "distance": 2}


def at_size(row: Case, exponent: int) -> Case:
    inputs = uniform(*[(10**exponent,)] * OPERANDS[row.name])
    name = f"{row.name}/1e{exponent}"
    return replace(row, name=name, inputs=inputs, target=0.7, work_name=row.name)


def in_shape(label: str, shape: tuple[int, int], **options: object) -> list[Case]:
    """Element-wise work, a reduction along each axis and along both, a mixture, and a copy."""
    rows, columns = shape
    check_of_work = {
        "chain": exact,
        "distance": PAIRWISE,
        "columns": epsilons(sequential_sum(rows)),
        "row-sums": epsilons(sequential_sum(columns)),
        "softmax": epsilons(2 * EXP_EPSILONS + sequential_sum(columns)),
        "transpose": exact,
    }
    return [
        Case(
            f"{label}/{work}",
            "",
            uniform(*[shape] * OPERANDS.get(work, 1), **options),
            check,
            target=0.8,
            work_name=work,
        )
        for work, check in check_of_work.items()
    ]


SIZES = by_name(*(at_size(ROWS[row], exponent) for row in OPERANDS for exponent in range(2, 9)))
SHAPES = by_name(
    *in_shape("4097x4099", (4097, 4099)),
    *in_shape("1000000x3", (1_000_000, 3)),
    *in_shape("3x1000000", (3, 1_000_000)),
    *in_shape("f-order", SQUARE, order="F"),
    *in_shape("float64", SQUARE, dtype=np.float64),
)
