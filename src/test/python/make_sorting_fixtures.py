"""Records NumPy's sorts, medians and quantiles for SortingTest.java."""

import itertools
from collections.abc import Callable

import numpy as np
from recorded_calls import CODES, Java, Table, axes, constant, sample, view, with_nan

ASCENDING, DESCENDING = constant("SortDirection.ASCENDING"), constant("SortDirection.DESCENDING")
NO_SUCH_AXIS = "IndexOutOfBoundsException"
METHODS = [
    constant(f"QuantileMethod.{name}")
    for name in ("LINEAR", "LOWER", "HIGHER", "NEAREST", "MIDPOINT")
]
PARTS = [np.nan, np.inf, 1, 0.0, -0.0, -np.inf]


def stable(function: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    return lambda x, axis=-1, direction="ascending": function(
        x, axis, stable=True, descending=direction == "descending"
    )


def extremes(code: str) -> np.ndarray:
    """The values at which an order of bits is most likely to go wrong, with ties."""
    dtype = np.dtype(code)
    if dtype.kind == "c":
        values = [complex(*parts) for parts in itertools.product(PARTS, repeat=2)]
    elif dtype.kind == "f":
        info = np.finfo(dtype)
        values = [*PARTS, -np.nan, info.max, info.min, info.smallest_subnormal] * 2
    elif dtype.kind == "b":
        values = [True, False] * 3
    else:
        info = np.iinfo(dtype)
        values = [info.max, info.min, 0, 1, info.max // 2, info.max // 2 + 1, info.min + 1] * 2
    return np.random.default_rng(0).permutation(np.array(values, dtype))


def add_sorts(table: Table, *arguments: np.ndarray | Java | int, wide: bool = False) -> None:
    table.add("sort", stable(np.sort), *arguments, wide=wide)
    table.add("argsort", stable(np.argsort), *arguments, wide=wide)


def record_sorts(table: Table) -> None:
    for code, direction in itertools.product(CODES, [ASCENDING, DESCENDING]):
        add_sorts(table, extremes(code), 0, direction, wide=code not in ("f8", "i8", "c16"))
        add_sorts(table, sample(code, 5, 3), 0, direction, wide=True)
    cube = with_nan(sample("f8", 3, 4, 2), 1, 7, 8)
    add_sorts(table, cube)
    for axis in (0, -2, axes()):
        add_sorts(table, cube, axis, DESCENDING)
    add_sorts(table, view(cube, "1:"))
    add_sorts(table, view(cube, "::-1, ::2, 0"), 0)
    add_sorts(table, view(cube, transposed=True), 0)
    add_sorts(table, sample("f8", 3, 1))
    for axis in (0, 1, axes()):
        add_sorts(table, sample("f8", 0, 3), axis)
    add_sorts(table, sample("f8"), axes())
    table.add("argsort", stable(np.argsort), sample("f8"))
    table.refuses("sort", sample("f8"), error=NO_SUCH_AXIS)
    for function in ("sort", "argsort"):
        table.refuses(function, cube, 3, error=NO_SUCH_AXIS)
        table.refuses(function, cube, axes(0, 1))
        table.refuses(function, cube, axes(0, keepdims=True))


def add_median(table: Table, x: np.ndarray | Java, over: Java, wide: bool = False) -> None:
    kept = "keepdims" in over.text
    table.add("median", lambda x, axis: np.median(x, axis, keepdims=kept), x, over, wide=wide)


def add_quantile(
    table: Table,
    x: np.ndarray | Java,
    q: np.ndarray | float,
    over: Java,
    method: Java = METHODS[0],
    wide: bool = False,
) -> None:
    def oracle(x: np.ndarray, q: np.ndarray, axis: int, method: str) -> np.ndarray:
        return np.quantile(x, q, axis, method=method, keepdims="keepdims" in over.text)

    table.add("quantile", oracle, x, q, over, method, wide=wide)


def record_axes(table: Table) -> None:
    cube = with_nan(sample("f8", 3, 4, 2), 7)
    for x, over, wide in [
        (cube, axes(1), False),
        (view(cube, "::-1, ::2"), axes(2, 0, keepdims=True), False),
        (sample("f8"), axes(), False),
        (sample("f8", 0, 3), axes(1), False),
        (cube, axes(0), True),
        (cube, Java("x:", ()), True),
        (view(sample("f8", 3, 5), transposed=True), axes(keepdims=True), True),
    ]:
        add_median(table, x, over, wide)
        add_quantile(table, x, 0.3, over, wide=wide)
        add_quantile(table, x, np.array([[0.3, 1], [0, 0.9]]), over, wide=True)
    add_quantile(table, cube, np.array([0.3, 0.5, 1]), axes(1))
    add_quantile(table, cube, np.array([]), axes(1), wide=True)
    add_median(table, sample("f8", 0, 3), axes(0))
    table.refuses("median", cube, axes(3), error=NO_SUCH_AXIS)
    table.refuses("median", cube, axes(1, 1))
    table.refuses("quantile", sample("f8", 0, 3), 0.5, axes(0))
    table.refuses("quantile", sample("c16", 3), 0.5, axes(0))
    table.refuses("quantile", sample("?", 3), 0.5, axes(0))
    for q in (-0.1, 2, 0.5j, np.array([0.5, np.nan]), np.array([-1.0, 0]), np.array([0, 1.5])):
        table.refuses("quantile", cube, q, axes(0))


def record_values(table: Table) -> None:
    rng = np.random.default_rng(0)
    for code, length in itertools.product(CODES, [4, 5]):
        x = sample(code, 3, length)
        add_median(table, with_nan(x, 1) if x.dtype.kind in "fc" else x, axes(1), wide=True)
    fractions = np.array([0, 0.1, 0.3, 0.5, 0.77, 1])
    qs = [0.1, 0.3, 0.77, 1, fractions, fractions.astype("f4"), np.array([1, 0])]
    for code, q, method in itertools.product(["i1", "u8", "f2", "f4"], qs, METHODS):
        add_quantile(table, (rng.random((2, 6)) * 100).astype(code), q, axes(1), method, wide=True)
    add_quantile(table, sample("?", 2, 5), 0.4, axes(1), METHODS[2], wide=True)
    infinite = np.array([[1, 2, np.inf], [-np.inf, 1, 2], [-np.inf, np.inf, np.inf]])
    add_median(table, infinite, axes(0), wide=True)
    for method in METHODS:
        add_quantile(table, infinite, fractions, axes(1), method, wide=True)


def main() -> None:
    table = Table("sorting")
    record_sorts(table)
    record_axes(table)
    record_values(table)
    table.save()


if __name__ == "__main__":
    main()
