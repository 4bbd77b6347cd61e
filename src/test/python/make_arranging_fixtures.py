"""Records what NumPy gives for the functions that join, split, repeat, pad and difference."""

import numpy as np
from recorded_calls import CODES, Table, axes, sample, view, with_nan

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


def main() -> None:
    table = Table("arranging")
    for family in (joining, diagonals):
        family(table)
    table.save()


if __name__ == "__main__":
    main()
