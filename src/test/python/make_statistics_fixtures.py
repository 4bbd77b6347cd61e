"""Records NumPy's weighted sums, statistics that skip NaN, histograms and correlations."""

from collections.abc import Callable

import numpy as np
from recorded_calls import Table, axes, constant, sample, shape, view, with_nan

NAN, INF = np.nan, np.inf
CLEAN = sample("f8", 4, 6)
MATRIX = with_nan(CLEAN, 1, 8, 9)
STRIDED = view(MATRIX, "::-1, 1::2", transposed=True)
NAN_ROW = with_nan(MATRIX, *range(6))
EMPTY = np.zeros((2, 0))
METHODS = ["LINEAR", "LOWER", "HIGHER", "NEAREST", "MIDPOINT"]


def keeping(function: Callable[..., object]) -> Callable[..., object]:
    return lambda *arguments: function(*arguments, keepdims=True)


def reductions(table: Table) -> None:
    for name in ("ptp", "nanprod", "nanargmax", "nanargmin", "nanmedian", "average"):
        oracle, epsilons = getattr(np, name), 2 * (name in ("average", "nanprod"))
        for arguments in [(MATRIX,), (STRIDED, 1), (sample("i2", 3, 4), 0)]:
            table.add(name, oracle, *arguments, epsilons=epsilons)
        table.add(name, keeping(oracle), MATRIX, axes(1, keepdims=True), epsilons=epsilons)
        z = with_nan(sample("c8", 5), 2) if name.startswith("nan") else sample("c8", 5)
        table.add(name, oracle, z, epsilons=epsilons, wide=True)
        table.refuses(name, MATRIX, 2, error="IndexOutOfBoundsException")
    for name in ("nanprod", "nanmedian"):
        for x in (NAN_ROW, EMPTY):
            table.add(name, getattr(np, name), x, 1)
    table.add("nanmedian", np.nanmedian, np.array([1e308, NAN]))
    table.add("average", np.average, EMPTY, 1)
    for name in ("ptp", "nanargmax", "nanargmin"):
        table.add(name, getattr(np, name), EMPTY, 0)
        table.refuses(name, EMPTY, 1)
    table.refuses("nanargmax", NAN_ROW, 1)
    table.refuses("ptp", sample("?", 3))


def quantiles(table: Table) -> None:
    for name, whole in (("percentile", 100), ("nanquantile", 1), ("nanpercentile", 100)):
        oracle, several = getattr(np, name), np.array([[0, 0.3], [0.55, 1]]) * whole
        for arguments in [
            (MATRIX, 0.3 * whole, 1),
            (STRIDED, several[0], 0),
            (NAN_ROW, several, 1),
            (CLEAN, whole),
            (MATRIX, several[0, :0], 1),
            (MATRIX, np.array([0, 1]), 0),
            (MATRIX.astype("f4"), 0.7 * whole, 1),
            (sample("i4", 3, 4), 0.4 * whole),
        ]:
            table.add(name, oracle, *arguments, epsilons=1)
        for method in METHODS:
            table.add(
                name,
                lambda x, q, axis, method, oracle=oracle: oracle(x, q, axis, method=method),
                *(MATRIX, 0.625 * whole, axes(1), constant(f"QuantileMethod.{method}")),
                wide=True,
            )
        for wrong in (whole + 1, -0.1, NAN, np.array([0, whole + 0.5])):
            table.refuses(name, MATRIX, wrong)
        table.refuses(name, sample("c8", 3), 1)
    table.add("nanquantile", np.nanquantile, EMPTY, 0.5, 1)
    table.refuses("percentile", EMPTY, 50)


def averages(table: Table) -> None:
    weights, cube = abs(sample("f8", 4, 6, seed=1)) + 1, sample("f4", 2, 3, 4)
    table.add("average", lambda x, w: np.average(x, weights=w), CLEAN, weights, epsilons=2)
    for arguments in [
        (MATRIX, 1, weights),
        (STRIDED, 0, view(weights[0], "::-2")),
        (cube, axes(2, 0), weights[:, :2].astype("f4")),
        (sample("i1", 5), 0, np.arange(5, dtype="f4")),
        (sample("c8", 5), 0, np.arange(5)),
        (sample("f2", 5), 0, np.arange(5, dtype="f2")),
    ]:
        table.add("average", np.average, *arguments, epsilons=2)
    for arguments in [(CLEAN, weights[0]), (CLEAN, 0, weights[0]), (CLEAN, 0 * weights)]:
        table.refuses("average", *arguments)
    table.refuses("average", EMPTY, EMPTY)


def integrals(table: Table) -> None:
    def along(y: np.ndarray, spacing: object, axis: int) -> np.ndarray:
        return np.trapezoid(y, **{"dx" if isinstance(spacing, float) else "x": spacing}, axis=axis)

    for y in (MATRIX, STRIDED, EMPTY, CLEAN[:, :1], sample("i2", 5), sample("c8", 5)):
        table.add("trapezoid", np.trapezoid, y)
    for x in (CLEAN[0], CLEAN, 2**60 + np.arange(6) ** 2):
        table.add("trapezoid", np.trapezoid, MATRIX, x)
    for spacing in (0.5, view(CLEAN[0], "::-2")):
        table.add("trapezoid", along, STRIDED, spacing, axes(0))
    table.refuses("trapezoid", MATRIX, CLEAN[0, :2])
    table.refuses("trapezoid", MATRIX, CLEAN[:3])
    table.refuses("trapezoid", np.array(1.0), error="IndexOutOfBoundsException")


def histograms(table: Table) -> None:
    def weighted(x: np.ndarray, bins: int, weights: np.ndarray) -> tuple:
        return np.histogram(x, bins, weights=weights)

    def counts(x: np.ndarray, y: np.ndarray, bins: object = 10, weights: object = None) -> tuple:
        """With the dtype of `histogram`, where NumPy's is always float64."""
        hist, *edges = np.histogram2d(x, y, bins, weights=weights)
        return hist.astype("i8" if weights is None else weights.dtype), *edges

    def grid(x: np.ndarray, y: np.ndarray, bins: tuple, _: None, weights: np.ndarray) -> tuple:
        return counts(x, y, bins, weights)

    def between(x: np.ndarray, y: np.ndarray, *more: np.ndarray) -> tuple:
        return counts(x, y, more[:2], *more[2:])

    x, y, weights = (sample("f8", 20, seed=seed) for seed in range(3))
    edges = np.array([-1, 0, 0.5, 2]), np.array([-INF, 0.25, 1])
    table.add("histogram", weighted, x, 4, weights)
    table.refuses("histogram", x, 4, weights[1:])
    for arguments in [(x, y), (view(x, "::-2"), y[:10], 3), (x[:0], y[:0], shape(2, 3))]:
        table.add("histogram2d", counts, *arguments)
    table.add("histogram2d", counts, sample("i2", 9), sample("f8", 9), 2, wide=True)
    table.add("histogram2d", grid, x, y, shape(3, 2), None, weights)
    table.add("histogram2d", between, with_nan(x, 1), with_nan(y, 4), *edges)
    table.add("histogram2d", between, x, y, *edges, sample("i1", 20))
    for arguments in [(x, y[1:]), (CLEAN, CLEAN), (with_nan(x, 1), y), (x, y, 0), (x, y, shape(2))]:
        table.refuses("histogram2d", *arguments)
    table.refuses("histogram2d", x, y, edges[0][::-1], edges[1])


def correlations(table: Table) -> None:
    a = sample("f8", 7)
    table.add("correlate", np.correlate, with_nan(a, 1), view(a, "::-3"))
    for mode in ("FULL", "SAME", "VALID"):
        for code, n, m in (("i4", 7, 4), ("i4", 4, 7), ("i4", 3, 6), ("c8", 2, 5), ("c8", 4, 4)):
            vectors = sample(code, n), sample(code, m, seed=1)
            table.add(
                "correlate", np.correlate, *vectors, constant(f"ConvolveMode.{mode}"), epsilons=1
            )
    table.refuses("correlate", a, a[:0])
    table.refuses("correlate", MATRIX, a)


def main() -> None:
    table = Table("statistics")
    for cases in (reductions, quantiles, averages, integrals, histograms, correlations):
        cases(table)
    table.save()


if __name__ == "__main__":
    main()
