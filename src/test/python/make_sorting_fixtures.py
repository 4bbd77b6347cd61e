"""Records NumPy's sorts for SortingTest.java."""

import itertools
from collections.abc import Callable

import numpy as np
from recorded_calls import CODES, Java, Table, axes, constant, sample, view, with_nan

ASCENDING, DESCENDING = constant("Direction.ASCENDING"), constant("Direction.DESCENDING")
NO_SUCH_AXIS = "IndexOutOfBoundsException"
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


def main() -> None:
    table = Table("sorting")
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
    table.save()


if __name__ == "__main__":
    main()
