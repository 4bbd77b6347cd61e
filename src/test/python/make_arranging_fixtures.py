"""Records what NumPy gives for the functions that join, split, repeat, pad and difference."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from recorded_calls import (
    CODES,
    Table,
    axes,
    constant,
    long_rows,
    longs,
    sample,
    shape,
    view,
    with_nan,
)

LOWEST, HIGHEST = -(2**63), 2**63 - 1
OUT_OF_RANGE = "IndexOutOfBoundsException"

SCALAR = sample("f8")
VECTOR = with_nan(sample("f8", 5), 1)
MATRIX = with_nan(sample("f8", 3, 4), 1, 8)
CUBE = sample("i8", 2, 3, 2)
EMPTY = sample("f8", 0, 4)
STRIDED = view(sample("f8", 4, 5), "::-1, ::2", transposed=True)


def joining(table: Table) -> None:
    for axis in (0, -1):
        table.add("concat", np.concat, [MATRIX, STRIDED], axis)
        table.add("stack", np.stack, [MATRIX, STRIDED], axis)
        table.add("stack", np.stack, [EMPTY, EMPTY], axis)
    table.add("concat", np.concat, [EMPTY, MATRIX, EMPTY])
    table.add("concat", np.concat, [SCALAR, STRIDED, EMPTY, VECTOR], axes())
    table.add("stack", np.stack, [SCALAR, SCALAR])
    for axis in (1, 2):
        table.add("stack", np.stack, [CUBE[0] + i for i in range(8)], axis)
    table.add("stack", np.stack, [CUBE, CUBE + 1, CUBE + 2], 2, wide=True)
    for codes in [*([code, "i1"] for code in CODES), ["i1", "u1", "f2"]]:
        table.add("concat", np.concat, [sample(code, 2) for code in codes], wide=True)
    table.add("concat", np.concat, [sample("c8", 0), sample("i2", 2)], wide=True)
    for name, oracle in (("hstack", np.hstack), ("vstack", np.vstack)):
        for arrays in ([SCALAR, SCALAR], [VECTOR, VECTOR], [MATRIX, STRIDED], [EMPTY], [CUBE] * 2):
            table.add(name, oracle, arrays)
        table.refuses(name, [MATRIX, VECTOR])
    table.add("hstack", np.hstack, [SCALAR, VECTOR])
    table.add("vstack", np.vstack, [MATRIX[0], MATRIX])
    table.refuses("concat", [SCALAR, SCALAR], error=OUT_OF_RANGE)
    table.refuses("concat", [MATRIX, MATRIX.T])
    table.refuses("concat", [MATRIX, MATRIX[0]])
    table.refuses("concat", [MATRIX], axes(0, 1))
    table.refuses("stack", [MATRIX, EMPTY])
    table.refuses("stack", [MATRIX], 3, error=OUT_OF_RANGE)
    table.refuses("stack", [np.ones([1] * 64)])
    for name in ("concat", "stack", "hstack", "vstack"):
        table.refuses(name)


def diagonals(table: Table) -> None:
    for name in ("tril", "triu", "diag", "diagonal", "trace"):
        oracle = getattr(np, name)
        for k in (-3, -1, 0, 2, 4):
            table.add(name, oracle, MATRIX, k, wide=name == "trace" and k != 0)
        for k in (LOWEST, HIGHEST):
            table.add(name, lambda x, k, f=oracle: f(x, 9 * np.sign(k)), MATRIX, k)
        table.add(name, oracle, STRIDED)
        table.add(name, oracle, EMPTY)
        table.refuses(name, SCALAR)
    for code in ("?", "i1", "f2", "c8", "c16"):
        table.add("tril", np.tril, sample(code, 2, 2, 3), wide=True)
        table.add("diag", np.diag, sample(code, 2), wide=True)
        table.add("trace", np.trace, sample(code, 3, 3), wide=True)
    for k in (-2, 0, 1):
        table.add("diag", np.diag, VECTOR[:3], k)
        table.add("diag", np.diag, VECTOR[:0], k)
        table.add("diagonal", np.diagonal, CUBE, k, -1, 1)
        table.add("trace", np.trace, CUBE, k, 1, 0, wide=True)
    for k in (LOWEST, LOWEST + 1, HIGHEST, 2**32):
        table.refuses("diag", VECTOR, k)
    table.refuses("diag", CUBE)
    table.refuses("triu", VECTOR)
    table.refuses("diagonal", CUBE, 0, 1, -2)
    table.refuses("trace", CUBE, 0, 0, 3, error=OUT_OF_RANGE)


def splitting(table: Table) -> None:
    for x in (MATRIX, STRIDED, EMPTY):
        table.add("unstack", np.unstack, x)
        table.add("unstack", lambda x, axis: np.unstack(x, axis=axis), x, -1)
        table.add("split", np.split, x, 2, -1)
        table.add("split", np.split, x, longs(-1, 1, HIGHEST, LOWEST, 2))
    table.add("unstack", np.unstack, VECTOR)
    table.add("split", np.split, VECTOR, longs())
    table.refuses("unstack", SCALAR, error=OUT_OF_RANGE)
    table.refuses("split", SCALAR, 1, error=OUT_OF_RANGE)
    for sections in (-1, 0, 2):
        table.refuses("split", VECTOR, sections)


def repeating(table: Table) -> None:
    def tile(x: np.ndarray, *repetitions: int) -> np.ndarray:
        return np.tile(x, repetitions)

    for x in (SCALAR, VECTOR, STRIDED, EMPTY):
        for repetitions in ((), (2,), (2, 1, 2), (0, 1)):
            table.add("tile", tile, x, *repetitions)
        for count in (0, 2):
            table.add("repeat", np.repeat, x, count)
    table.add("tile", tile, VECTOR[:2].reshape([2] + [1] * 63), 2, *[1] * 62, 2)
    table.add("repeat", np.repeat, VECTOR[:2].reshape([2] + [1] * 63), 2, 0)
    for axis in (0, 1, -1):
        table.add("repeat", np.repeat, CUBE, 2, axis)
    for count in (-1, LOWEST, HIGHEST, 2**62):
        table.refuses("tile", VECTOR, count)
        table.refuses("repeat", VECTOR, count)
    table.refuses("tile", VECTOR, *[1] * 65)
    table.refuses("repeat", MATRIX, 2, 2, error=OUT_OF_RANGE)
    table.add("repeat", np.repeat, MATRIX, np.array([2]), 1)
    table.add("repeat", np.repeat, SCALAR, np.array(3))
    table.add("repeat", np.repeat, EMPTY, np.zeros(0, "i8"), 0)
    table.add("repeat", np.repeat, VECTOR, np.array([0, 2, 0, 3, 0]))
    table.add("repeat", np.repeat, STRIDED, np.array([2, 0, 1, 1], "u1"), -1, wide=True)
    table.add("repeat", np.repeat, STRIDED, np.arange(12) % 3, wide=True)
    table.add("repeat", np.repeat, EMPTY, np.arange(4), 1)
    table.refuses("repeat", MATRIX, np.array([HIGHEST - 1, HIGHEST - 1, 5]), 0)
    for counts in ([1, 2], [[1, 2, 3]], [1.0, 2.0, 3.0], [1, -1, 2]):
        table.refuses("repeat", MATRIX, np.array(counts), 0)


def rolling(table: Table) -> None:
    for x in (SCALAR, VECTOR, STRIDED, EMPTY):
        for shift in (0, -7, LOWEST):
            table.add("roll", np.roll, x, shift)
    table.add("roll", np.roll, MATRIX, HIGHEST, 0)
    table.add("roll", np.roll, EMPTY, 1, axes(0, 1))
    table.add("roll", np.roll, STRIDED, longs(1, -1), axes(-1, 0))
    table.add("roll", np.roll, MATRIX, longs(HIGHEST, HIGHEST, 1), axes(0, -2, 1))
    table.add("roll", np.roll, sample("i1", 2, 3, 2, 2, 3), 1, axes(*range(5)), wide=True)
    table.refuses("roll", MATRIX, longs(1, 2), axes())
    table.refuses("roll", CUBE, longs(1, 2), axes(0, 1, 2))
    table.refuses("roll", MATRIX, 1, axes(0, keepdims=True))
    table.refuses("roll", SCALAR, 1, 0, error=OUT_OF_RANGE)


def padding(table: Table) -> None:
    def pad_with(x: np.ndarray, width: int, mode: str, value: complex) -> np.ndarray:
        return np.pad(x, width, mode, constant_values=value)

    for name in ("CONSTANT", "EDGE", "REFLECT", "SYMMETRIC", "WRAP"):
        mode = constant(f"PadMode.{name}")
        for length in (1, 2, 3, 4):
            for widths in ((0, 13), (11, 1), (14, 17)):
                table.add(
                    "pad", np.pad, np.arange(length, dtype="i1"), long_rows(widths), mode, wide=True
                )
        table.add("pad", np.pad, VECTOR[:3], long_rows((8, 5)), mode)
        table.add("pad", np.pad, STRIDED, long_rows((1, 0), (2, 1)), mode)
        table.add("pad", np.pad, sample("i1", 2, 1, 3), 3, mode, wide=True)
        table.add("pad", np.pad, SCALAR, 1, mode)
        table.add("pad", np.pad, EMPTY, long_rows((0, 0), (1, 2)), mode)
        if name != "CONSTANT":
            table.refuses("pad", EMPTY, 1, mode)
            table.refuses("pad", VECTOR, 1, mode, 1.0)
    mode = constant("PadMode.CONSTANT")
    table.add("pad", pad_with, EMPTY, 1, mode, np.nan)
    for code, value in (("?", True), ("i2", 2.7), ("f2", 0.1), ("c8", 1 - 2j), ("c16", 1j)):
        table.add("pad", pad_with, sample(code, 2), 1, mode, value, wide=True)
    for width in (-1, LOWEST, HIGHEST, 2**62):
        table.refuses("pad", VECTOR, width)
    table.refuses("pad", CUBE, long_rows((1, 1), (1, 1)))
    table.refuses("pad", VECTOR, long_rows((1, 1, 1)))
    table.refuses("pad", sample("u1", 2), 1, mode, -1)
    table.refuses("pad", VECTOR, 1, mode, "one")


def grids(table: Table) -> None:
    def meshgrid(indexing: str, *vectors: np.ndarray) -> tuple[np.ndarray, ...]:
        return np.meshgrid(*vectors, indexing=indexing)

    table.add("meshgrid", np.meshgrid)
    table.add("meshgrid", np.meshgrid, SCALAR)
    table.add("meshgrid", np.meshgrid, view(VECTOR, "::-2"), VECTOR[:2])
    table.add("meshgrid", np.meshgrid, VECTOR, EMPTY)
    for name in ("XY", "IJ"):
        vectors = sample("i1", 2), sample("f2", 3), sample("?", 2, 2)
        table.add("meshgrid", meshgrid, constant(f"GridIndexing.{name}"), *vectors, wide=True)
    for lengths in ((), (3,), (2, 0), (2, 3)):
        table.add("indices", np.indices, shape(*lengths))
    table.add("indices", np.indices, shape(2, 1, 3), np.dtype("f4"), wide=True)
    table.refuses("indices", shape(*[1] * 64))
    table.refuses("indices", shape(2), constant("Order.F"))
    table.add("broadcastArrays", np.broadcast_arrays)
    table.add("broadcastArrays", np.broadcast_arrays, SCALAR, STRIDED, VECTOR[:4])
    table.add("broadcastArrays", np.broadcast_arrays, EMPTY, CUBE[:, :1, :1])
    table.refuses("broadcastArrays", MATRIX, VECTOR)
    for shapes in ((), ((2, 1), (), (3, 1, 0))):
        table.add(
            "broadcastShapes",
            lambda *s: shape(*np.broadcast_shapes(*s)),
            *(shape(*each) for each in shapes),
        )
    table.refuses("broadcastShapes", shape(2, 1), shape(3), shape(2))


def windows(table: Table) -> None:
    name = "slidingWindowView"
    for length in (0, 1, 3, 5):
        table.add(name, sliding_window_view, VECTOR, length)
    table.add(name, sliding_window_view, SCALAR, shape())
    table.add(name, sliding_window_view, STRIDED, shape(2, 3))
    table.add(name, sliding_window_view, EMPTY, 2, -1)
    table.add(name, sliding_window_view, MATRIX, shape(2, 3), axes(1, 1))
    for length in (-1, 6, LOWEST, HIGHEST):
        table.refuses(name, VECTOR, length)
    table.refuses(name, MATRIX, 2)
    table.refuses(name, MATRIX, shape(3, 3), axes(1, 1))
    table.refuses(name, np.ones([1] * 64), 1, 0)


def differences(table: Table) -> None:
    def diff(x: np.ndarray, n: int, axis: int, prepend: object, append: object) -> np.ndarray:
        ends = {"prepend": prepend, "append": append}
        return np.diff(x, n, axis, **{key: end for key, end in ends.items() if end is not None})

    for n in (0, 1, 3, 4, 5):
        table.add("diff", np.diff, MATRIX, n, wide=n == 3)
    table.add("diff", np.diff, STRIDED, 2, 0)
    table.add("diff", np.diff, EMPTY, 1, 0)
    table.add("diff", np.diff, EMPTY)
    table.add("diff", diff, VECTOR, 1, 0, 1.5, VECTOR)
    table.add("diff", diff, EMPTY, 1, 0, MATRIX, SCALAR)
    table.add("diff", diff, VECTOR, 0, 0, 1.5, None)
    for code in ("?", "u1", "f2", "f4", "c8"):
        table.add("diff", np.diff, sample(code, 6), 2, wide=True)
        table.add("diff", diff, sample(code, 2, 2), 1, -1, None, 1, wide=True)
    table.refuses("diff", SCALAR, error=OUT_OF_RANGE)
    table.refuses("diff", VECTOR, -1)
    table.refuses("diff", MATRIX, 1, 0, VECTOR, None)


def gradients(table: Table) -> None:
    def along(x: np.ndarray, axis: int, *spacing: object) -> object:
        return np.gradient(x, *spacing, axis=axis)

    uneven = np.array([0.1, 0.5, 2.0, 2.3, 7.0])
    table.add("gradient", np.gradient, VECTOR)
    table.add("gradient", np.gradient, VECTOR[2:4], 0.3)
    table.add("gradient", np.gradient, SCALAR)
    table.add("gradient", np.gradient, STRIDED, 0.3, 2)
    table.add("gradient", along, EMPTY, axes(1))
    table.add("gradient", np.gradient, sample("f8", 5), uneven)
    table.add("gradient", np.gradient, VECTOR, np.arange(5.0))
    table.add("gradient", np.gradient, MATRIX, uneven[:3], uneven[1:], wide=True)
    table.add("gradient", along, CUBE, axes(1, 0), np.array([9, 3, 4], "u1"), SCALAR, wide=True)
    for code in ("u1", "i8", "f2", "f4", "c16"):
        for spacing in (0.3, np.array(0.3), uneven, uneven.astype("f4")):
            epsilons = 2 if code == "c16" else 0
            table.add(
                "gradient", np.gradient, sample(code, 5), spacing, epsilons=epsilons, wide=True
            )
    table.refuses("gradient", EMPTY)
    table.refuses("gradient", VECTOR[:1])
    table.refuses("gradient", sample("?", 3))
    table.refuses("gradient", MATRIX, uneven[:3])
    table.refuses("gradient", MATRIX, 1, 2, 3)
    table.refuses("gradient", MATRIX, axes(0, 0))
    for spacing in (uneven[:4], MATRIX, 1j):
        table.refuses("gradient", VECTOR, spacing)


def convolution(table: Table) -> None:
    infinite = np.array([np.inf, 1.0, 2.0, -np.inf])
    for name in ("FULL", "SAME", "VALID"):
        mode = constant(f"ConvolveMode.{name}")
        for n, m in ((6, 1), (6, 4), (3, 6), (4, 4)):
            table.add("convolve", np.convolve, sample("f8", n), sample("f8", m, seed=1), mode)
        table.add("convolve", np.convolve, np.arange(1.0, 6.0), infinite, mode)
        table.add("convolve", np.convolve, infinite, np.arange(1.0, 3.0), mode)
    table.add("convolve", np.convolve, view(VECTOR, "::-1"), view(VECTOR, "::3"))
    table.add("convolve", np.convolve, SCALAR, VECTOR)
    for one, other in (("?", "?"), ("i1", "u1"), ("u8", "i1"), ("f2", "f2"), ("c8", "f8")):
        table.add("convolve", np.convolve, sample(one, 5), sample(other, 3), wide=True)
    table.add("convolve", np.convolve, np.full(3, 100, "i1"), np.full(2, 3, "i1"), wide=True)
    halves = np.array([2048, 1, 1], "f2")
    table.add("convolve", np.convolve, halves, np.ones(3, "f2"), wide=True)
    table.refuses("convolve", VECTOR, VECTOR[:0])
    table.refuses("convolve", MATRIX, VECTOR)


def main() -> None:
    table = Table("arranging")
    for family in (
        joining,
        diagonals,
        splitting,
        repeating,
        rolling,
        padding,
        grids,
        windows,
        differences,
        gradients,
        convolution,
    ):
        family(table)
    table.save()


if __name__ == "__main__":
    main()
