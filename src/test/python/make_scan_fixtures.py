"""Records NumPy's running sums and products, for ScansTest.java."""

from collections.abc import Callable

import numpy as np
from recorded_calls import CODES, Table, axes, constant, sample, view, with_nan

INCLUDED = constant("Initial.INCLUDED")
Oracle = Callable[..., np.ndarray]


def oracle_for(function: Oracle) -> Oracle:
    """Takes the arguments of Java's overloads, where an axis of None flattens."""

    def oracle(x: np.ndarray, *rest: object) -> np.ndarray:
        if not rest:
            return function(x)
        axis, *options = rest
        dtype = next((each for each in options if isinstance(each, np.dtype)), None)
        initial = any(isinstance(each, str) for each in options)
        return function(
            x.ravel() if axis is None else x, axis=axis, dtype=dtype, include_initial=initial
        )

    return oracle


def add_core(table: Table, name: str, oracle: Oracle) -> None:
    cube = sample("f8", 2, 3, 4)
    for arguments in [
        (np.array([1, np.nan, 2]),),
        (np.array([-0.0, -0.0, 0.0, 1]),),
        (np.array([1, np.inf, 0, -np.inf]),),
        (np.array(2.5),),
        (np.array(2.5), -1),
        (np.array(2.5), axes(), INCLUDED),
        (sample("f8", 0),),
        (sample("f8", 0), axes(0), INCLUDED),
        (sample("f8", 2, 0), axes(1), INCLUDED),
        (sample("f8", 2, 0), axes(0), INCLUDED),
        (with_nan(cube, 5), 1),
        (cube, axes()),
        (cube, axes(1), INCLUDED),
        (sample("f8", 3, 1, 1, 2), axes(2), INCLUDED),
        (view(cube, "1"), -1),
        (view(cube, ":, ::-1, ::2"), 0),
        (view(cube, transposed=True), axes()),
    ]:
        table.add(name, oracle, *arguments)
    table.refuses(name, cube)
    table.refuses(name, cube, 3, error="IndexOutOfBoundsException")
    table.refuses(name, cube, axes(0, 1))
    table.refuses(name, cube, axes(0, keepdims=True))


def add_wide(table: Table, name: str, oracle: Oracle) -> None:
    for code in CODES:
        table.add(name, oracle, sample(code, 2, 3, 2), axes(1), INCLUDED, wide=True)
        table.add(name, oracle, sample("i2", 3, 2), axes(0), np.dtype(code), wide=True)
        table.add(name, oracle, sample(code, 3), axes(), np.dtype(code), wide=True)
    table.add(name, oracle, np.array([1.5, 2.5, -1.5]), axes(), np.dtype("i4"), wide=True)
    table.add(name, oracle, np.array([0, 0.5, -0.5, 0]), axes(), np.dtype("?"), wide=True)
    table.add(name, oracle, np.array([100, 100, 100], "i1"), axes(), np.dtype("i1"), wide=True)
    table.add(name, oracle, np.array([-1, 3, -5], "i1"), axes(), np.dtype("u4"), wide=True)
    table.add(name, oracle, np.array([2**63 - 1, 2, 3]), wide=True)
    table.add(name, oracle, np.array([0.1, 0.2, 0.3], "f4"), axes(), np.dtype("f8"), wide=True)


def main() -> None:
    table = Table("scan")
    total, product = oracle_for(np.cumulative_sum), oracle_for(np.cumulative_prod)
    for name, oracle in [("cumulativeSum", total), ("cumulativeProd", product)]:
        add_core(table, name, oracle)
        add_wide(table, name, oracle)
    table.add("cumulativeSum", total, view(sample("c16", 3, 2, 3), "1:"), axes(1), INCLUDED)
    table.add("cumulativeProd", product, sample("c16", 2, 4), axes(1), INCLUDED)
    table.add("cumulativeProd", product, np.array([complex(np.inf, 1), 1 + 1j]))
    table.save()


if __name__ == "__main__":
    main()
