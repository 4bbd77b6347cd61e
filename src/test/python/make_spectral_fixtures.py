"""Records NumPy's singular values, eigenvalues, least squares, norms and products of vectors."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy import linalg
from recorded_calls import CODES, Java, Table, axes, constant, sample, view, with_nan

INF = float("inf")
NO_AXIS = "IndexOutOfBoundsException"
NOT_FINITE = "LinalgException"
EMPTY = [(0, 0), (0, 3), (3, 0), (0, 2, 2), (2, 0, 0)]
OTHER_CODES = ["?", "u1", "i8", "f4", "c8", "c16"]


def of_rank_two(code: str, rows: int, columns: int) -> np.ndarray:
    return sample(code, rows, 2) @ sample(code, 2, columns, seed=1)


def record_values(table: Table) -> None:
    square = sample("f8", 4, 4)
    add = partial(table.add, epsilons=16)
    for lengths in [(1, 1), (5, 3), (3, 5), (2, 2, 3, 2), *EMPTY]:
        add("Linalg.svdvals", linalg.svdvals, sample("f8", *lengths))
    for lengths in [(1, 1), (5, 5), (2, 2, 3, 3), (0, 0), (0, 2, 2), (2, 0, 0)]:
        add("Linalg.eigvalsh", linalg.eigvalsh, sample("f8", *lengths))
    for x in [*(sample(code, 3, 3) for code in OTHER_CODES), square * 1e300, square * 1e-300]:
        add("Linalg.svdvals", linalg.svdvals, x)
        add("Linalg.eigvalsh", linalg.eigvalsh, x)
        add("Linalg.eigvalsh", lambda x, _: linalg.eigvalsh(x, "U"), x, constant("Triangle.UPPER"))
    add("Linalg.svdvals", linalg.svdvals, view(square, "::-1, 1:"))
    add("Linalg.eigvalsh", linalg.eigvalsh, view(square, transposed=True))
    add("Linalg.eigvalsh", linalg.eigvalsh, with_nan(square, 1))
    table.add("Linalg.eigvalsh", linalg.eigvalsh, np.diag([1, 1e-20, -1e-200]))
    for lengths in EMPTY:
        x = sample("f8", *lengths)
        table.add("Linalg.svd", linalg.svd, x)
        table.add("Linalg.svd", lambda x, _: linalg.svd(x, False), x, constant("SvdMode.REDUCED"))
        if lengths[-1] == lengths[-2]:
            table.add("Linalg.eigh", linalg.eigh, x)
            table.add("Linalg.eig", linalg.eig, x.astype("c16"))
    for name in ["svd", "svdvals", "eigh", "eigvalsh", "eig", "eigvals", "pinv", "matrixRank"]:
        table.refuses(f"Linalg.{name}", sample("f8"))
        table.refuses(f"Linalg.{name}", sample("f8", 3))
        table.refuses(f"Linalg.{name}", sample("f2", 2, 2))
        table.refuses(f"Linalg.{name}", with_nan(square, 4), error=NOT_FINITE)
        table.refuses(f"Linalg.{name}", np.diag([1, -INF]), error=NOT_FINITE)
        if name.startswith("eig"):
            table.refuses(f"Linalg.{name}", sample("f8", 2, 3))


def record_ranks(table: Table) -> None:
    def pinv(x: np.ndarray, rtol: object = None) -> np.ndarray:
        return linalg.pinv(x if x.dtype.kind in "fc" else x.astype("f8"), rtol=rtol)

    def rank(x: np.ndarray, rtol: object = None) -> np.ndarray:
        return linalg.matrix_rank(x, rtol=rtol)

    steps = np.stack([np.diag([8.0, 2, 1]), np.diag([1.0, 100, 10])])
    for name, oracle in [("Linalg.pinv", pinv), ("Linalg.matrixRank", rank)]:
        add = partial(table.add, name, oracle, epsilons=64)
        add(of_rank_two("f8", 5, 4))
        add(view(of_rank_two("f8", 5, 4), transposed=True))
        add(np.zeros((2, 3)))
        add(steps, 0.25, wide=True)
        add(steps, 0, wide=True)
        add(steps, np.array([0.2, 0.5]), wide=True)
        add(sample("f8", 3, 2) * 1e300)
        add(sample("f8", 3, 2) * 1e-300)
        for code in OTHER_CODES:
            add(sample(code, 2, 4)[[0, 1, 0]], wide=True)
        for lengths in EMPTY:
            add(sample("f8", *lengths))
        table.refuses(name, steps, 1j)
        table.refuses(name, steps, np.ones(3))


def record_least_squares(table: Table) -> None:
    def lstsq(*arguments: object) -> list[np.ndarray]:
        return [np.asarray(part) for part in linalg.lstsq(*arguments)]

    add = partial(table.add, "Linalg.lstsq", lstsq, epsilons=64)
    tall = sample("f8", 5, 3)
    add(tall, sample("f8", 5))
    times = np.linspace(1000, 1100, 1000, dtype="f4")
    add(np.stack([times, times**0], 1), 2 * times + np.sin(times) + 500, wide=True)
    add(np.ones((2, 1), "f4"), np.array([3e38, 2e38], "f4"), wide=True)
    add(view(tall, "::-1"), view(sample("f8", 2, 5), transposed=True), wide=True)
    add(tall, with_nan(sample("f8", 5), 2))
    add(of_rank_two("f8", 5, 4), sample("f8", 5))
    add(sample("f8", 2, 4), sample("f8", 2))
    add(sample("f8", 0, 2), sample("f8", 0))
    add(tall, sample("f8", 5, 0))
    add(np.diag([8.0, 2, 1]), sample("f8", 3), 0.2)
    add(np.diag([1, 1e-15, 1e-17]), sample("f8", 3), -1.0)
    for first, second in [("f4", "f4"), ("c8", "f4"), ("f4", "c16"), ("c16", "c16"), ("i4", "?")]:
        add(sample(first, 4, 2), sample(second, 4, 2, seed=1), wide=True)
    for a, b in [
        ((5, 3), (4,)),
        ((5, 3), ()),
        ((5,), (5,)),
        ((1, 5, 3), (5,)),
        ((5, 3), (5, 1, 1)),
    ]:
        table.refuses("Linalg.lstsq", sample("f8", *a), sample("f8", *b))
    table.refuses("Linalg.lstsq", with_nan(tall, 0), sample("f8", 5), error=NOT_FINITE)


def along(norm: Callable[..., object], over: Java) -> Callable[..., object]:
    keepdims = over.text.endswith("keepdims")
    return lambda x, axis, order=None: norm(x, axis=axis, ord=order, keepdims=keepdims)


def record_vector_norms(table: Table) -> None:
    def add(x: object, over: Java, order: float, *, wide: bool = True) -> None:
        oracle = along(linalg.vector_norm, over)
        table.add("Linalg.vectorNorm", oracle, x, over, order, epsilons=16, wide=wide)

    x = sample("f8", 2, 3, 2)
    special = np.array([[1, np.nan], [INF, 2], [0, 0], [0, 3], [INF, np.nan], [INF, -INF]])
    for order in [2.0, 1.0, 0.0, INF, -INF, 3.0, 0.5, -1.0, -2.5, -0.25]:
        add(sample("f8", 5), axes(), order, wide=order not in (2, 3, INF))
        add(x, axes(0, 2, keepdims=True), order)
        add(view(x, "::-1, ::2"), axes(-1), order)
        add(special, axes(1), order)
        add(np.array(-1.5), axes(), order, wide=order != 2)
        add(sample("f8", 0, 3), axes(1), order, wide=order != 2)
        if order != -INF:
            add(sample("f8", 2, 0), axes(1), order, wide=order != 2)
        for code in ["?", "i1", "f2", "f4", "c8", "c16"]:
            add(sample(code, 3), axes(), order)
    add(np.array([-128, 1], "i1"), axes(), 1.0)
    add(np.array([2**64 - 1, 2**63], "u8"), axes(), 2.0)
    add(with_nan(sample("f8", 5), 1), axes(), 2.0, wide=False)
    add(view(sample("f8", 7), "::-2"), axes(), 2.0, wide=False)
    table.refuses("Linalg.vectorNorm", sample("f8", 0), -INF)
    table.refuses("Linalg.vectorNorm", x, float("nan"))
    table.refuses("Linalg.vectorNorm", x, axes(3), error=NO_AXIS)


def record_matrix_norms(table: Table) -> None:
    x, matrix = sample("f8", 2, 3, 2), sample("f8", 3, 4)
    for order in [
        1.0,
        -1.0,
        2.0,
        -2.0,
        INF,
        -INF,
        *map(constant, ["MatrixNorm.FRO", "MatrixNorm.NUC"]),
    ]:
        add = partial(table.add, "Linalg.matrixNorm", epsilons=16, wide=True)
        add(linalg.norm, matrix, order, wide=order not in (1, 2))
        for code in ["i2", "c8"]:
            add(linalg.norm, sample(code, 2, 3), order)
        for over in [axes(-2, -1), axes(2, 0), axes(0, 1, keepdims=True)]:
            add(along(linalg.norm, over), x, over, order)
        for empty in [sample("f8", 0, 3), sample("f8", 3, 0)]:
            try:
                add(linalg.norm, empty, order)
            except ValueError:
                table.refuses("Linalg.matrixNorm", empty, order)
    table.add("Linalg.matrixNorm", linalg.norm, with_nan(matrix, 5), 1.0)
    table.refuses("Linalg.matrixNorm", with_nan(matrix, 5), 2.0, error=NOT_FINITE)
    for arguments in [
        (matrix, 3.0),
        (matrix, 0.0),
        (x[0, 0],),
        (x, axes(1), 1.0),
        (x, axes(1, -2), 1.0),
    ]:
        table.refuses("Linalg.matrixNorm", *arguments)
    for arguments in [(x,), (np.array(-2.0),), (matrix, 1.0), (x[0, 0], 3.0), (x, INF, axes(1))]:
        table.add("Linalg.norm", linalg.norm, *arguments, epsilons=16, wide=len(arguments) > 2)
    table.refuses("Linalg.norm", x, 2.0)
    table.refuses("Linalg.norm", sample("f8"), 2.0)


def record_products(table: Table) -> None:
    def cross(a: np.ndarray, b: np.ndarray, axis: int = -1) -> np.ndarray:
        return linalg.cross(a, b, axis=axis)

    vector, rows = sample("f8", 3), sample("f8", 4, 3)
    table.add("Linalg.cross", cross, vector, sample("f8", 3, seed=1))
    table.add("Linalg.cross", cross, with_nan(rows, 1), view(rows, "::-1"))
    table.add("Linalg.cross", cross, sample("f8", 0, 3), vector)
    table.add("Linalg.cross", cross, sample("f8", 2, 1, 3), rows, wide=True)
    table.add("Linalg.cross", cross, sample("f8", 3, 2, 2), sample("f8", 3, 2), 0, wide=True)
    table.add("Linalg.cross", cross, sample("f8", 3, 2), sample("f8", 2, 3, 1), -2, wide=True)
    table.add("Linalg.outer", linalg.outer, with_nan(vector, 0), view(sample("f8", 4), "::-2"))
    table.add("Linalg.outer", linalg.outer, sample("f8", 0), vector)
    for code in CODES:
        table.add("Linalg.outer", linalg.outer, sample(code, 2), sample("u1", 3), wide=True)
        table.add("Linalg.cross", cross, sample(code, 3), sample("u1", 3, seed=1), wide=True)
    for a, b in [((2,), (2,)), ((2, 3), (4, 3)), ((3,), (1,))]:
        table.refuses("Linalg.cross", sample("f8", *a), sample("f8", *b))
    table.refuses("Linalg.cross", sample("f8"), vector, error=NO_AXIS)
    table.refuses("Linalg.cross", sample("?", 3), sample("?", 3))
    table.refuses("Linalg.outer", rows, vector)
    table.refuses("Linalg.outer", vector, sample("f8"))


def main() -> None:
    table = Table("spectral")
    record_values(table)
    record_ranks(table)
    record_least_squares(table)
    record_vector_norms(table)
    record_matrix_norms(table)
    record_products(table)
    table.save()


if __name__ == "__main__":
    main()
