"""Records NumPy's everyday functions that make, arrange, index and map arrays.

Writes fixtures/calls/everyday.txt.
"""

import re
from collections.abc import Callable

import numpy as np
from recorded_calls import CODES, Java, Table, axes, index, longs, sample, shape, view, with_nan

INTEGERS = [code for code in CODES if code[0] in "iu"]
REALS = ["f2", "f4", "f8"]
VECTOR = sample("f8", 6)
MATRIX = with_nan(sample("f4", 3, 4), 5)
CUBE = sample("i2", 2, 3, 4)
STRIDED = view(sample("f4", 5, 6), "::-2, 1:5")
EMPTY = sample("f4", 0, 4)
SCALAR = sample("f8")
RANGE = "IndexOutOfBoundsException"
F_ORDER = Java("e:Order.F", "F")


def record(table: Table, name: str, *calls: tuple, epsilons: float = 0, wide: bool = False) -> None:
    """Records calls whose arguments NumPy's function of that name takes in the same order."""
    oracle = getattr(np, name)
    function = re.sub("_(.)", lambda match: match[1].upper(), name)
    for arguments in calls:
        table.add(function, oracle, *arguments, epsilons=epsilons, wide=wide)


def edges(code: str) -> np.ndarray:
    """The values of a real dtype at which a function most often goes wrong."""
    if code in INTEGERS:
        limits = np.array([np.iinfo(code).min, np.iinfo(code).max], code)
        return np.append(np.array([0, 12, 95, 25, -18, -1]).astype(code), limits)
    info = np.finfo(code)
    special = [0, -0.0, np.inf, -np.inf, np.nan, info.max, info.smallest_subnormal * 3]
    return np.array([*special, 1, -2.5, 7.3], code)


def changing(function: Callable) -> Callable:
    """For a function that writes to its first argument, which ndcl returns."""

    def oracle(x: np.ndarray, *arguments: object) -> np.ndarray:
        function(x, *arguments)
        return x

    return oracle


def making(table: Table) -> None:
    single = np.dtype("f4")
    record(table, "logspace", (0, 2), (-3, 3, 7), (1, 0, 4, False), (0, 5, 6, True, 2), epsilons=8)
    record(table, "logspace", (0, 1, 0), (2, 3, 1), (0, 2, 3, True, 10, single), epsilons=8)
    record(table, "geomspace", (1, 256, 9), (-1e3, -0.1, 5), (2, 64, 5, False), epsilons=8)
    record(table, "geomspace", (0.3, 77.7, 2), (5, 9, 1), (5, 9, 0))
    for ends in (0, 1), (-1, 1), (np.nan, 1):
        table.refuses("geomspace", *ends)
    table.refuses("logspace", 0, 1, -1)
    record(table, "vander", (VECTOR,), (CUBE[0, 0], 3), (MATRIX[1], 1), (VECTOR, 0), (VECTOR[:0],))
    rising = Java("e:SortDirection.ASCENDING", value=True)
    record(table, "vander", (view(sample("c8", 6), "::-2"), 3, rising), (VECTOR[:0], 2))
    table.refuses("vander", MATRIX)
    table.refuses("vander", VECTOR, -1)
    record(table, "tri", (3,), (2, 4), (3, 4, -1), (3, 2, 9, np.dtype("?")), (0,), (2, 0))
    table.refuses("tri", -1)
    record(table, "identity", (3,), (2, np.dtype("i1")), (0,))
    for name in "hanning", "hamming", "blackman":
        record(table, name, (8,), (5,), (1,), (0,), (-1,), epsilons=4)
        table.refuses(name, 4, np.dtype("i4"))
    record(table, "kaiser", (8, 14), (5, -0.5), (3, 0), (7, 700), (1, 5), (0, 5), epsilons=16)
    table.refuses("kaiser", 4, 91, single)
    table.refuses("kaiser", 4, np.nan)
    record(table, "full", (3, 0.5), (2, True), (2, 1j), (0, 1), (2, 7, np.dtype("u1")))
    table.refuses("full", -1, 0.5)
    for x in CUBE[0, 0] ** 2, CUBE[0, 0, :0]:
        table.add("bincount", lambda x, least: np.bincount(x, minlength=least), x, 9)


def viewing(table: Table) -> None:
    record(table, "rot90", (STRIDED,), (EMPTY,), *((CUBE, k) for k in range(-1, 5)))
    record(table, "rot90", (CUBE, 1, axes(2, 0)), (CUBE, 3, axes(-2, -1)))
    table.refuses("rot90", VECTOR)
    table.refuses("rot90", CUBE, 1, axes(1, 1))
    table.refuses("rot90", CUBE, 1, axes(1))
    for name in "atleast_1d", "atleast_2d":
        record(table, name, (SCALAR,), (VECTOR,), (STRIDED,), (CUBE,), (VECTOR[:0],))
    record(table, "swapaxes", (CUBE, 0, -1), (STRIDED, 1, 1), (EMPTY, 0, 1))
    table.refuses("swapaxes", MATRIX, 0, 2, error=RANGE)
    for x in STRIDED, SCALAR, EMPTY:
        table.add("flatten", np.ndarray.flatten, x)
    # An oracle gets a copy in C order, so this one reads the view itself.
    turned = view(CUBE, "::-1", transposed=True)
    for order in "CFAK":
        named = Java(f"e:Order.{order}", order)
        table.add("flatten", lambda _, order: turned.value.flatten(order), turned, named)
    pairs = [(STRIDED, "u4"), (STRIDED, "u1"), (view(CUBE, ":, 1:, 2:"), "i4"), (SCALAR, "i8")]
    pairs += [(VECTOR, "c16"), (sample("c8", 2, 2), "f4"), (EMPTY, "f8"), (sample("?", 8), "u8")]
    pairs += [(view(MATRIX, transposed=True), "i4"), (view(VECTOR, "3:4:5"), "u2")]
    for x, code in pairs:
        table.add("NdArray.view", np.ndarray.view, x, np.dtype(code))
    for x in SCALAR, CUBE[0, 0, :3], view(CUBE, "..., ::2"), view(CUBE, "..., 1:3"):
        table.refuses("NdArray.view", x, np.dtype("i4"))
    for name in "real", "imag":
        record(table, name, (view(sample("c8", 3, 4), "::-1, 1::2"),), (sample("c16"),), (CUBE,))


def joining(table: Table) -> None:
    record(table, "concatenate", ([MATRIX, STRIDED, EMPTY],), ([CUBE, CUBE], -1))
    record(table, "concatenate", ([CUBE, SCALAR], axes()))
    record(table, "column_stack", ([VECTOR[:3], STRIDED],), ([SCALAR, SCALAR],), ([EMPTY],))
    record(table, "dstack", ([VECTOR, VECTOR],), ([MATRIX, STRIDED],), ([CUBE, CUBE[..., 0]],))
    record(table, "dstack", ([SCALAR, SCALAR],), ([EMPTY, EMPTY],))
    for name in "concatenate", "columnStack", "dstack":
        table.refuses(name, [VECTOR, MATRIX])
    record(table, "block", ([VECTOR, 1, SCALAR],), ([MATRIX, STRIDED],))
    record(table, "append", (STRIDED, 1.5), (CUBE, VECTOR), (MATRIX, EMPTY, 0), (SCALAR, longs(1)))
    record(table, "append", (MATRIX, STRIDED, -1), (VECTOR[:0], 2))
    table.refuses("append", MATRIX, VECTOR[:4], 0)
    record(table, "array_split", (VECTOR, 4), (STRIDED, 3, 1), (VECTOR, 8), (EMPTY, 2))
    record(table, "array_split", (VECTOR, longs(1, -2)), (CUBE, longs(9), -1))
    table.refuses("arraySplit", VECTOR, 0)


def splicing(table: Table) -> None:
    mask = np.array([True, False, False, True])
    places = [1, -1, index("1:3"), index("::-2"), index("2:2"), longs(3, 0, 3, -3), longs(2), mask]
    for place in places:
        record(table, "delete", (STRIDED, place, 1), (MATRIX[1], place))
        record(table, "insert", (STRIDED, place, 9, 1), (MATRIX[1], place, 0.5))
    record(table, "delete", (CUBE, 7), (EMPTY, 0, 1), (VECTOR, np.array([], "i8")), (SCALAR, 0))
    record(table, "delete", (VECTOR, np.array([[0], [4]], "u1")), (VECTOR, index(":")))
    record(table, "insert", (MATRIX, 1, VECTOR[:3], 1), (MATRIX, longs(1), MATRIX[:, :2], 1))
    record(table, "insert", (VECTOR, 6, VECTOR), (CUBE, longs(24, 0, 0), VECTOR[:3]))
    record(table, "insert", (MATRIX, longs(3, -3), MATRIX[:2], 0), (EMPTY, 0, VECTOR[:4], 0))
    record(table, "insert", (MATRIX, 4, STRIDED.value[:2, :3].copy(), 1), (SCALAR, 0, 2))
    record(table, "insert", (VECTOR[:0], longs(0, 0), longs(1, 2)), (EMPTY, longs(0, 2), 1, 1))
    for place in 6, -7, longs(0, 6), mask:
        table.refuses("delete", VECTOR, place, error=RANGE)
    for place in 7, -7, longs(0, 7):
        table.refuses("insert", VECTOR, place, 0, error=RANGE)
    table.refuses("delete", VECTOR, VECTOR)
    table.refuses("insert", VECTOR, longs(0, 1), VECTOR)
    table.refuses("insert", VECTOR, np.zeros((1, 1), "i4"), 0)


def indexing(table: Table) -> None:
    flat, box = np.array([[23, 0], [7, 12]], "u1"), shape(2, 3, 4)
    record(table, "unravel_index", (flat, box), (view(flat, "::-1, 0"), box, F_ORDER), (5, box))
    record(table, "unravel_index", (flat[0, :0], box), (longs(2, 1), shape(3)))
    rows, columns = np.array([[2], [0]], "i1"), np.array([3, 1, 0], "u8")
    record(table, "ravel_multi_index", ([rows, columns.astype("i8")], shape(3, 4)))
    record(table, "ravel_multi_index", (longs(1, 2, 3), box), (flat // 9, shape(3, 200)))
    table.add(
        "ravelMultiIndex",
        lambda at, lengths, order: np.ravel_multi_index(at, lengths, order=order),
        [rows, 2],
        shape(3, 4),
        F_ORDER,
    )
    for outside in 24, -1:
        table.refuses("unravelIndex", outside, box, error=RANGE)
        table.refuses("ravelMultiIndex", [outside, columns], shape(3, 4), error=RANGE)
    table.refuses("unravelIndex", VECTOR, box)
    table.refuses("ravelMultiIndex", [rows], box)
    table.add("ix", np.ix_, columns.astype("i8"), np.array([True, False, True]), longs(1))
    table.refuses("ix", rows)
    for name in "tril_indices", "triu_indices":
        record(table, name, (3,), (4, 1), (2, -1, 5), (3, 7), (0,))
    table.refuses("triuIndices", -1)
    fill, put = changing(np.fill_diagonal), changing(np.put_along_axis)
    for x, value in (STRIDED, 9), (MATRIX.T.copy(), VECTOR), (MATRIX, longs(1, 2)), (EMPTY, 1):
        table.add("fillDiagonal", fill, x, value)
    table.add("fillDiagonal", fill, CUBE[:, :2, :2], 7)
    table.refuses("fillDiagonal", CUBE, 0)
    table.refuses("fillDiagonal", VECTOR, 0)
    picks = np.array([[0, -1], [2, 2], [1, 0]])
    table.add("putAlongAxis", put, STRIDED, picks, VECTOR.reshape(3, 2), 1)
    table.add("putAlongAxis", put, MATRIX, picks[:1, :1], 9, 0)
    table.add("putAlongAxis", put, EMPTY, picks[:0], 9, -1)
    table.refuses("putAlongAxis", MATRIX, picks + 2, 0, 1, error=RANGE)
    table.refuses("putAlongAxis", MATRIX, picks[0], 0, 1)
    conditions = [MATRIX > 1, MATRIX[0] < 0]
    record(table, "select", (conditions, [STRIDED, 5]), (conditions, [1, 2], np.nan))
    record(table, "select", (conditions, [CUBE[0], 1], MATRIX), ([EMPTY > 0], [EMPTY]))
    table.refuses("select", conditions, [1])
    table.refuses("select", [MATRIX], [1])


def mapping(table: Table) -> None:
    for code in INTEGERS + REALS:
        x, wide = edges(code), code not in ("i4", "f4")
        pair = (x[:, None], x)
        record(table, "fmod", pair, wide=wide)
        # NumPy returns either of two zeros, depending on the processor.
        for name in "fmax", "fmin":
            record(table, name, (x[:, None], x[2:]), wide=wide)
        if code in INTEGERS:
            for name in "gcd", "lcm":
                record(table, name, pair, wide=wide)
            record(table, "bitwise_count", (x,), wide=wide)
            record(table, "round", (x[:4], -1), (x, 2), wide=wide)
        else:
            powers = np.array([0, 3, -15, 130, -151, 1030, -1075, 2100, -(2**31), 2**31 - 1], "i4")
            record(table, "ldexp", (x[:, None], powers), wide=wide)
            record(table, "heaviside", (x, 0.5), (x, x[::-1]), wide=wide)
            record(table, "frexp", (x,), wide=wide)
            record(table, "angle", (x,), epsilons=2, wide=wide)
            fractions = np.array([1.005, -2.675, 0.125, 25, -0.001, 35, np.inf, np.nan], code)
            record(table, "round", (fractions, 2), (fractions, -1), wide=wide)
            record(table, "sinc", (np.append(fractions, np.zeros(1, code)),), epsilons=4, wide=wide)
    z = with_nan(sample("c16", 5), 1)
    record(table, "fmax", (z, z[::-1]), (STRIDED, MATRIX), (EMPTY, 1))
    record(table, "round", (z / 3, 1), (STRIDED, 1), (EMPTY, 1))
    record(table, "angle", (z,), (view(sample("c8", 4), "::-2"),), (CUBE,), (EMPTY,), epsilons=4)
    record(table, "angle", (CUBE[0] > 0,))
    record(table, "sinc", (z,), (z / 99,), (CUBE[0].astype("i8"),), (EMPTY,), epsilons=8)
    record(table, "ldexp", (CUBE, 2), (1.5, CUBE[0].astype("i4")), (STRIDED, longs(-1)))
    record(table, "frexp", (CUBE,), (STRIDED,), (EMPTY,))
    record(table, "gcd", (view(CUBE, "::-1, 0"), 6), (CUBE[:0], 1))
    for name in "gcd", "lcm", "ldexp":
        table.refuses(name, VECTOR, VECTOR)
    for name in "fmod", "heaviside", "ldexp":
        table.refuses(name, z, 1)
    table.refuses("bitwiseCount", VECTOR)
    table.refuses("frexp", z)


def unwrapping(table: Table) -> None:
    phases = sample("f8", 3, 6) * 4
    calls = [(phases,), (phases, 7.0), (phases, 0.0, 0), (view(phases, "::-1, ::2"),)]
    calls += [(with_nan(phases, 3),), (CUBE,), (EMPTY,), (phases[:, :1],), (MATRIX * 3,)]
    record(table, "unwrap", *calls, (np.array([0, np.pi, 0, -np.pi]),), epsilons=8)
    table.add("unwrap", lambda x, axis: np.unwrap(x, axis=axis), phases, axes(0), epsilons=8)
    degrees = np.array([350.0, 10, 190, 10, -700])
    table.add("unwrap", lambda x, d, a, p: np.unwrap(x, d, a, period=p), degrees, 0, 0, 360.0)
    table.refuses("unwrap", sample("c8", 3))
    table.refuses("unwrap", phases, 0, 0, -1)
    table.refuses("unwrap", phases, 0, 2, error=RANGE)


def main() -> None:
    table = Table("everyday")
    for family in making, viewing, joining, splicing, indexing, mapping, unwrapping:
        family(table)
    table.save()


if __name__ == "__main__":
    main()
