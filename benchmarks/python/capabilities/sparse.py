"""Sparse products, construction and solvers, beside `scipy.sparse`."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

import checks
from cases import Case, Inputs, by_name
from workers import SCIPY

Call = Callable[[], object]
Arrays = list[np.ndarray]

ENTRIES = 5_000_000
NODES = 1_000_000
GRID_SIDE = 1000
CG_RTOL = 1e-4
DAMPING = 0.85
PAGERANK_STEPS = 20


def compressed(rows: np.ndarray, columns: np.ndarray, side: int) -> Arrays:
    """The `indices` and `indptr` of a square matrix with these places, less any duplicates."""
    keys = np.sort(rows.astype(np.int64) * side + columns)
    keys = keys[np.diff(keys, prepend=-1) > 0]
    indptr = np.searchsorted(keys, np.arange(side + 1) * side)
    return [(keys % side).astype(np.int32), indptr.astype(np.int32)]


def power_law(random: Generator, count: int) -> np.ndarray:
    """Nodes in no order, of which the one of rank r is drawn in proportion to r to the -0.75."""
    return random.permutation(NODES)[(NODES * random.random(count) ** 4).astype(np.int64)]


def grid(random: Generator) -> Arrays:
    """The five-point Laplacian, and a vector."""
    node = np.arange(NODES)
    row, column = np.divmod(node, GRID_SIDE)
    last = GRID_SIDE - 1
    stored = np.stack([row > 0, column > 0, node >= 0, column < last, row < last], 1)
    indices = (node[:, None] + [-GRID_SIDE, -1, 0, 1, GRID_SIDE])[stored]
    data = np.broadcast_to([-1.0, -1, 4, -1, -1], stored.shape)[stored]
    indptr = np.cumulative_sum(stored.sum(1), include_initial=True)
    return [data, indices.astype(np.int32), indptr.astype(np.int32), random.standard_normal(NODES)]


def skewed(random: Generator) -> Arrays:
    places = compressed(power_law(random, ENTRIES), random.integers(NODES, size=ENTRIES), NODES)
    return [random.random(places[0].size), *places, random.random(NODES)]


def with_columns(side: int, count: int) -> Inputs:
    def make(random: Generator) -> Arrays:
        places = compressed(*random.integers(side, size=(2, ENTRIES)), side)
        return [random.random(places[0].size), *places, random.random((side, count))]

    return make


def triplets(random: Generator) -> Arrays:
    return [*random.integers(NODES, size=(2, ENTRIES), dtype=np.int32), random.random(ENTRIES)]


def links(random: Generator) -> Arrays:
    """The matrix that passes each node's rank on along its edges, and the first ranks."""
    edges = 2 * ENTRIES
    sources, indptr = compressed(
        power_law(random, edges), random.integers(NODES, size=edges), NODES
    )
    return [1 / np.bincount(sources)[sources], sources, indptr, np.ones(NODES)]


def square(data: np.ndarray, indices: np.ndarray, indptr: np.ndarray) -> object:
    from scipy.sparse import csr_array

    return csr_array((data, indices, indptr), shape=(indptr.size - 1,) * 2)


def product(*inputs: np.ndarray) -> Call:
    a, x = square(*inputs[:3]), inputs[3]
    return lambda: a @ x


def from_coo(rows: np.ndarray, columns: np.ndarray, values: np.ndarray) -> Call:
    from scipy.sparse import csr_array

    return lambda: csr_array((values, (rows, columns)), shape=(NODES, NODES)).data


def poisson(*inputs: np.ndarray) -> Call:
    from scipy.sparse.linalg import cg

    a = square(*inputs[:3])
    b = a @ inputs[3]
    return lambda: cg(a, b, rtol=CG_RTOL)[0]


def pagerank(*inputs: np.ndarray) -> Call:
    a = square(*inputs[:3])

    def run() -> np.ndarray:
        rank = inputs[3]
        for _ in range(PAGERANK_STEPS):
            passed = DAMPING * (a @ rank)
            rank = passed + (1 - passed.mean())
        return rank

    return run


def case(name: str, description: str, inputs: Inputs, target: float, work: str = "") -> Case:
    return Case(name, description, inputs, checks.close, target, work_name=work, reference=SCIPY)


# fmt: off
CASES = by_name(
    case("sparse-even", "sparse by vector, 5 million entries, five-point grid",
         grid, 1.5, "sparse-product"),
    case("sparse-power-law", "sparse by vector, 5 million entries, power-law rows",
         skewed, 1.5, "sparse-product"),
    case("sparse-columns", "sparse by 32 columns, 5 million entries in 200,000 rows",
         with_columns(200_000, 32), 1.5, "sparse-product"),
    case("sparse-from-coo", "from 5 million entries in random order", triplets, 1),
    case("sparse-cg", "`cg` on a 1000 × 1000 Poisson grid, to `rtol` 1e-4", grid, 1.5),
    case("sparse-pagerank", "20 steps of PageRank on 10⁷ edges", links, 1.5),
)
# fmt: on

PREPARERS = {
    "sparse-product": product,
    "sparse-from-coo": from_coo,
    "sparse-cg": poisson,
    "sparse-pagerank": pagerank,
}
