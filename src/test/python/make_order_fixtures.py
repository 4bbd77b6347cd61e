"""Records NumPy's selections, orders by several keys, sets and running extremes."""

import numpy as np
from recorded_calls import CODES, Table, axes, constant, sample, view, with_nan

NAN, INF = np.nan, np.inf
MATRIX = with_nan(sample("f8", 4, 6), 1, 8, 9)
STRIDED = view(MATRIX, "::-1, 1::2", transposed=True)
EMPTY = np.zeros((2, 0))
SMALLEST = constant("SortDirection.ASCENDING")


def top_k(x: np.ndarray, k: int, axis: int = -1, direction: str = "descending") -> tuple:
    order = np.argsort(x, axis, stable=True, descending=direction == "descending")
    indices = np.take(order, np.arange(k), axis)
    return np.take_along_axis(x, indices, axis), indices


def argpartition(x: np.ndarray, kth: int, axis: int | None = -1) -> np.ndarray:
    """NumPy's pivots, with each side in the order of the input, which NumPy leaves open."""
    if axis is None:
        return argpartition(x.ravel(), kth)
    pivots = np.take(np.partition(x, kth, axis), [kth], axis)
    is_equal = (x == pivots) | (np.isnan(x) & np.isnan(pivots))
    sides = np.where(is_equal, 1, np.where((x < pivots) | np.isnan(pivots), 0, 2))
    return np.argsort(sides, axis, stable=True)


def partition(x: np.ndarray, kth: int, axis: int | None = -1) -> np.ndarray:
    return np.take_along_axis(x, argpartition(x, kth, axis), axis)


def selections(table: Table) -> None:
    for arguments in [(MATRIX, 2), (STRIDED, 3, 0), (MATRIX, 6, 1, SMALLEST), (MATRIX, 0)]:
        table.add("topK", top_k, *arguments)
    table.add("topK", top_k, sample("f4", 2, 5, 3), 2, 1, SMALLEST)
    table.add("topK", top_k, EMPTY, 1, 0)
    for name, oracle in (("partition", partition), ("argpartition", argpartition)):
        for arguments in [(MATRIX, 2), (STRIDED, -1, 0), (MATRIX, 22, axes()), (MATRIX, 0, 0)]:
            table.add(name, oracle, *arguments)
        table.add(name, getattr(np, name), EMPTY, 0)
        table.refuses(name, MATRIX, 6)
        table.refuses(name, MATRIX, -7)
        table.refuses(name, MATRIX, 0, 2, error="IndexOutOfBoundsException")
    table.add("partition", lambda x, _: np.sort(x), sample("c8", 7), 3, wide=True)
    for code in CODES:
        table.add("topK", top_k, sample(code, 9), 4, wide=True)
    for code in CODES[:-2]:
        table.add("partition", partition, sample(code, 9), 4, wide=True)
    table.refuses("topK", MATRIX, 7)
    table.refuses("topK", MATRIX, -1)
    table.refuses("topK", np.array(1.0), 1, error="IndexOutOfBoundsException")


def orders(table: Table) -> None:
    table.add("lexsort", np.lexsort, [sample("f4", 9), sample("i1", 9) // 4, sample("?", 9)])
    for keys in (MATRIX // 2, STRIDED, EMPTY):
        table.add("lexsort", np.lexsort, keys)
    table.add("lexsort", np.lexsort, sample("i4", 2, 4, 3) // 5, 0)
    for wrong in (np.zeros((0, 2)), np.zeros(3), [np.zeros(2), np.zeros(3)]):
        table.refuses("lexsort", wrong)


def unique_along(x: np.ndarray, axis: int) -> np.ndarray:
    return np.unique(x, axis=axis)


def all_along(x: np.ndarray, axis: int) -> tuple:
    return np.unique(x, True, True, True, axis)


def sets(table: Table) -> None:
    for x in (MATRIX, STRIDED, EMPTY, np.array(0.5), with_nan(sample("c8", 6), 1, 3)):
        table.add("unique", np.unique, x)
    late = np.zeros((5, 70), "i1")
    late[[0, 1, 3, 4], [69, 9, 69, 2]] = 1
    flags = sample("?", 7, 2, 2)
    for x, axis in [(flags, 0), (flags, -1), (late, 0), (STRIDED, 1), (EMPTY, 0), (EMPTY, 1)]:
        table.add("unique", unique_along, x, axis)
        table.add("uniqueAll", all_along, x, axis)
    table.add("unique", unique_along, MATRIX[1], 0)
    table.refuses("unique", MATRIX, 2, error="IndexOutOfBoundsException")
    for name in ("intersect1d", "union1d", "setdiff1d"):
        for a, b in [(MATRIX, STRIDED), (EMPTY, MATRIX), (MATRIX, EMPTY)]:
            table.add(name, getattr(np, name), a, b)
        table.add(name, getattr(np, name), sample("i2", 3, 4), sample("f4", 20), wide=True)


def digits(table: Table) -> None:
    def closed(x: np.ndarray, edges: np.ndarray, side: str) -> np.ndarray:
        return np.digitize(x, edges, side == "right")

    edges = np.array([-INF, -1, 0.5, 0.5, 2])
    for bins in (edges, view(edges, "::-1"), edges[:0], edges[2:4]):
        table.add("digitize", np.digitize, MATRIX, bins)
        table.add("digitize", closed, STRIDED, bins, constant("ClosedSide.RIGHT"))
    table.add("digitize", np.digitize, EMPTY, edges)
    for wrong in (MATRIX, np.array([1, 3, 2]), with_nan(edges, 2), sample("c8", 1)):
        table.refuses("digitize", MATRIX, wrong)


def running(table: Table) -> None:
    for name, ufunc in (("cumulativeMax", np.maximum), ("cumulativeMin", np.minimum)):
        for arguments in [(MATRIX, 1), (STRIDED, 0), (EMPTY, 1), (np.array([0, INF, -INF, NAN]),)]:
            table.add(name, ufunc.accumulate, *arguments)
        for code in CODES[:-2]:
            table.add(name, ufunc.accumulate, sample(code, 9), wide=True)
        table.add(name, ufunc.accumulate, np.array([5, 2**63, 1, 2**64 - 1], "u8"), wide=True)
        table.refuses(name, MATRIX)
        table.refuses(name, sample("c8", 2))
    for name in ("cumsum", "cumprod", "nancumsum"):
        for arguments in [(MATRIX,), (STRIDED, 1), (EMPTY,), (sample("i1", 5),), (np.array(2.0),)]:
            table.add(name, getattr(np, name), *arguments)
    table.add("cumsum", np.cumsum, sample("i1", 2, 3), axes(), np.dtype("f4"))


def main() -> None:
    table = Table("order")
    for cases in (selections, orders, sets, digits, running):
        cases(table)
    table.save()


if __name__ == "__main__":
    main()
