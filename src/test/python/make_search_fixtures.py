"""Records NumPy's searches, sets, histograms and interpolation, in fixtures/calls."""

import numpy as np
from recorded_calls import CODES, Table, constant, sample, view, with_nan

NAN, INF = np.nan, np.inf
SIDES = [constant("SearchSide.LEFT"), constant("SearchSide.RIGHT")]
UNIQUES = {
    "uniqueValues": lambda x: np.unique_all(x).values,
    "uniqueCounts": lambda x: np.unique_all(x)[::3],
    "uniqueInverse": lambda x: np.unique_all(x)[::2],
    "uniqueAll": np.unique_all,
}
MATRIX = with_nan(sample("f8", 4, 6), 1, 8)
INPUTS = [MATRIX, view(MATRIX, "::-2, 1:5", transposed=True), np.zeros((2, 0)), np.array(0.5)]


def search(table: Table) -> None:
    ordered = np.array([-INF, -1, -0.0, 0, 0.5, 0.5, 2, INF, NAN, NAN])
    for values in INPUTS:
        table.add("searchsorted", np.searchsorted, ordered, values, SIDES[0])
        table.add("isin", np.isin, values, view(ordered, "::-1"))
    table.add("searchsorted", np.searchsorted, view(ordered[::-1], "::-1"), MATRIX, SIDES[1])
    table.add("searchsorted", np.searchsorted, np.zeros(0), MATRIX)
    table.add("searchsorted", np.searchsorted, ordered, 0.5)
    table.add("searchsorted", np.searchsorted, ordered[::-1], MATRIX, SIDES[1], np.arange(10)[::-1])
    table.add("isin", np.isin, MATRIX, np.zeros(0))
    table.add("isin", np.isin, 0.5, ordered)
    table.refuses("searchsorted", np.array(1.0), 1)
    table.refuses("searchsorted", ordered, 1, SIDES[0], np.arange(3))
    table.refuses(
        "searchsorted", ordered, 1, SIDES[0], np.arange(10) + 1, error="IndexOutOfBoundsException"
    )
    for code in CODES:
        known, values = np.sort(sample(code, 16)), sample(code, 9, seed=1)
        if values.dtype.kind == "c":
            odd = np.array([complex(NAN, 1), complex(1, NAN), complex(NAN, NAN), complex(NAN, 0)])
            known, values = (np.concat([part, odd.astype(code)]) for part in (known, values))
        for side in SIDES:
            table.add("searchsorted", np.searchsorted, np.sort(known), values, side, wide=True)
        table.add("searchsorted", np.searchsorted, np.sort(known), sample("f8", 5), wide=True)
        table.add("isin", np.isin, values, known, wide=True)
    for beyond in (300, -300):
        table.add("searchsorted", np.searchsorted, np.array([1, 127], "i1"), beyond, wide=True)
        table.add("isin", np.isin, np.array([44, -44], "i1"), beyond, wide=True)


def sets(table: Table) -> None:
    for name, oracle in UNIQUES.items():
        for x in [*INPUTS, np.array([0.0, -0.0, 0.0])]:
            table.add(name, oracle, x)
    for code in CODES:
        table.add("uniqueAll", np.unique_all, sample(code, 3, 7), wide=True)


def counts(table: Table) -> None:
    numbers, weights = np.array([3, 0, 3, 7, 1, 3]), with_nan(sample("f8", 6), 1)
    for x in (numbers, view(numbers, "::-2"), numbers[:0]):
        table.add("bincount", np.bincount, x)
        table.add("bincount", np.bincount, x, None, 5)
    table.add("bincount", np.bincount, numbers, weights, 9)
    table.add("bincount", np.bincount, numbers.astype("u1"), sample("i2", 6), wide=True)
    table.add("bincount", np.bincount, numbers > 2, wide=True)
    for wrong in (np.array(1), np.array([1, -1]), weights, np.array([2**63 - 1])):
        table.refuses("bincount", wrong)
    table.refuses("bincount", numbers, weights[1:])
    table.refuses("bincount", numbers, None, -1)


def in_range(x: np.ndarray, bins: int, low: float, high: float, weights: object = None) -> tuple:
    return np.histogram(x, bins, (low, high), weights=weights)


def weighted(x: np.ndarray, edges: np.ndarray, weights: np.ndarray) -> tuple:
    return np.histogram(x, edges, weights=weights)


def histograms(table: Table) -> None:
    edges = np.array([-INF, -1, -1, 0.5, 2])
    for x in INPUTS:
        table.add("histogram", in_range, x, 7, -1.0, 2.0)
        table.add("histogram", np.histogram, x, edges)
    for x in (*INPUTS[2:], sample("f8", 9)):
        table.add("histogram", np.histogram, x)
    table.add("histogram", in_range, MATRIX, 3, -1.0, 2.0, sample("f8", 4, 6, seed=1))
    for code in CODES[:-2]:
        x = sample(code, 30)
        table.add("histogram", np.histogram, x, 7, wide=True)
        table.add("histogram", in_range, x, 9, 0.1, 1.9, sample(code, 30, seed=1), wide=True)
    table.add(
        "histogram", weighted, sample("i4", 9), np.array([-3, 0, 4]), sample("c8", 9), wide=True
    )
    for code in ("f4", "f8"):
        on_edges = np.linspace(0.1, 0.8, 50).astype(code)
        near = np.concat([on_edges, np.nextafter(on_edges, 0), np.nextafter(on_edges, 1)])
        table.add("histogram", in_range, near, 49, 0.1, 0.8, wide=code == "f4")
    table.add("histogram", np.histogram, np.array([0, 3e-323, 6e-323]), 3, wide=True)
    for arguments in [(), (0, 0.0, 1.0), (3, 1.0, 0.0), (3, 0.0, INF), (np.array([1.0, 0]),)]:
        table.refuses("histogram", MATRIX, *arguments)
    table.refuses("histogram", MATRIX, 9, 1.0, 1 + 2.0**-52)
    table.refuses("histogram", sample("c8", 3))


def interpolation(table: Table) -> None:
    xp, fp = np.array([-2, -1, -1, 0.3, 1, 1.5, 2]), np.array([3, 1, 4, 1.1, INF, INF, -2])
    for x in [*INPUTS, 0.1]:
        table.add("interp", np.interp, x, xp, fp)
    table.add("interp", np.interp, MATRIX, view(xp, "::2"), view(fp, "::-2"), -7, 9.5, wide=True)
    table.add("interp", np.interp, MATRIX, xp[3:4], fp[3:4], -7, None, wide=True)
    table.add("interp", np.interp, sample("i2", 9), np.arange(7), sample("f4", 7), wide=True)
    table.add("interp", np.interp, MATRIX, xp, sample("c8", 7), 1j, None, wide=True)
    table.refuses("interp", MATRIX, xp, fp[1:])
    table.refuses("interp", MATRIX, xp[:0], fp[:0])
    table.refuses("interp", sample("c8", 2), xp, fp)


def main() -> None:
    table = Table("searching")
    for cases in (search, sets, counts, histograms, interpolation):
        cases(table)
    table.save()


if __name__ == "__main__":
    main()
