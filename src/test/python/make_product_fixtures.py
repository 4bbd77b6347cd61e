"""Records NumPy's matrix products, contractions and covariances."""

import numpy as np
from recorded_calls import CODES, Java, Table, axes, constant, sample, view, with_nan

Lengths = tuple[int, ...]

TABLE = Table("products")
COLUMNS = constant("Variables.COLUMNS")


def operands(*shapes: Lengths, code: str = "f8") -> list[np.ndarray]:
    return [sample(code, *lengths, seed=seed) for seed, lengths in enumerate(shapes)]


def exact(function: str, *arguments: object, wide: bool = False) -> None:
    """The tolerance only lets the sign of a zero differ, which depends on the order of a sum."""
    oracle = getattr(np, function)
    TABLE.add(function, oracle, *arguments, epsilons=0.01, wide=wide)


def some(*lengths: int) -> Java:
    return Java(axes(*lengths).text, list(lengths))


def record_matmul() -> None:
    for shapes in [
        ((3,), (3,)),
        ((3,), (2, 3, 4)),
        ((2, 4, 3), (3,)),
        ((2, 1, 2, 3), (3, 3, 2)),
        ((0, 3), (3, 2)),
        ((2, 0), (0, 2)),
        ((0,), (0,)),
        ((0, 2, 3), (1, 3, 2)),
    ]:
        exact("matmul", *operands(*shapes))
    a, b = operands((3, 4), (4, 3))
    exact("matmul", view(a, "::-1, ::2"), view(b, ":, 1:", transposed=True))
    exact("matmul", with_nan(a, 5), b)
    exact("matmul", np.array([[np.inf, 1], [0, 1]]), np.array([[0, 1, -1], [1, 1, np.inf]]))
    for code in CODES:
        exact("matmul", *operands((2, 5), (5, 3), code=code), wide=code != "i8")
        exact("matmul", sample(code, 2, 3), sample("i1", 3, 2), wide=True)
    for code in ["i1", "u2", "i4", "i8", "u8"]:
        large = np.iinfo(code).max - np.arange(4, dtype=code).reshape(2, 2)
        exact("matmul", large, large, wide=code != "i8")
    for shapes in [((), (2,)), ((2, 2), ()), ((2, 3), (2, 3)), ((2, 1), (3,))]:
        TABLE.refuses("matmul", *operands(*shapes))
    TABLE.refuses("matmul", *operands((2, 2, 2), (3, 2, 2)))


def record_contractions() -> None:
    a, b = operands((2, 3, 4), (4, 3))
    for function in ["vecdot", "dot", "outer", "kron", "tensordot"]:
        exact(function, with_nan(sample("f8", 3, 3), 1), view(b, ":0:-1", transposed=True))
        exact(function, *operands((0, 0), (0, 0)))
        for code in ["?", "u1", "f2", "c8"]:
            exact(function, *operands((2, 2), (2, 2), code=code), wide=True)
    for shapes in [((3,), (3,)), ((2, 1, 3), (4, 3)), ((2, 0), (0,))]:
        exact("vecdot", *operands(*shapes))
    for axis in [0, -2]:
        pair = operands((3, 3, 2), (3, 2) if axis else (3,))
        TABLE.add("vecdot", lambda x, y, i: np.vecdot(x, y, axis=i), *pair, axis, epsilons=0.01)
    for shapes in [((), (3,)), ((2, 3), (2, 1)), ((2, 3), (4, 3))]:
        TABLE.refuses("vecdot", *operands(*shapes))
    TABLE.refuses("vecdot", a, b, -3, error="IndexOutOfBoundsException")

    exact("tensordot", a, b, 1)
    exact("tensordot", *operands((2,), (3, 2)), 0)
    exact("tensordot", *operands((), ()), 0)
    for pair in [(some(1, -1), some(1, 0)), (some(1), some(-1))]:
        TABLE.add("tensordot", lambda x, y, i, j: np.tensordot(x, y, (i, j)), a, b, *pair)
    for rest in [(), (3,), (-1,), (some(1), some(0, 1)), (some(1, 1), some(1, 1))]:
        TABLE.refuses("tensordot", a, b, *rest)

    for shapes in [((), (2,)), ((3,), (3,)), ((3,), (2, 3, 2)), ((2, 2, 3), (4, 3, 2))]:
        for function in ["dot", "outer", "kron"]:
            exact(function, *operands(*shapes), wide=function != "dot" and len(shapes[1]) > 1)
    exact("kron", *operands((), ()))
    exact("kron", view(b, transposed=True), sample("f8", 1, 1), wide=True)
    TABLE.refuses("dot", *operands((2, 3), (2, 2, 3)))


def record_einsum() -> None:
    core = {
        "ij,jk": [(2, 3), (3, 4)],
        " b i j , b j k -> k b i ": [(2, 2, 3), (2, 3, 4)],
        "...ij,...jk": [(2, 1, 2, 3), (3, 3, 2)],
        "ij,jk,kl,lm->mi": [(2, 5), (5, 2), (2, 6), (6, 3)],
        "ii": [(3, 3)],
        "ii->i": [(3, 3)],
        "baB": [(2, 3, 4)],
        "i,i": [(3,), (3,)],
        ",": [(), ()],
        "": [()],
        "ij,jk->ik": [(2, 0), (0, 2)],
        "ij->ji": [(0, 2)],
    }
    wide = {
        "i...i": [(3, 2, 3)],
        "iji,jkk->ik": [(2, 3, 2), (3, 4, 4)],
        "ij,jk": [(2, 1), (3, 4)],
        "ij,ij->ij": [(2, 1), (1, 3)],
        "ij,ij->j": [(1, 1), (1, 1)],
        "ij->i": [(3, 1)],
        "ij->": [(3, 2)],
        "i,j,k": [(2,), (3,), (2,)],
        "i,i,i": [(3,), (3,), (3,)],
        "ab,cd->ca": [(2, 3), (4, 2)],
        "abc,cbd->da": [(2, 3, 4), (4, 3, 2)],
        "i...,...->...i": [(2, 3), (2, 1)],
        "...i,i->...": [(3,), (3,)],
        "ij->...ij": [(2, 2)],
        "bi,ij,bj->b": [(4, 3), (3, 2), (4, 2)],
        "ea,fb,abcd,gc,hd->efgh": [(2, 2), (3, 2), (2, 2, 2, 2), (2, 2), (1, 2)],
    }
    for cases in [core, wide]:
        for text, shapes in cases.items():
            exact("einsum", text, *operands(*shapes), wide=cases is wide)
    a, b = operands((3, 4), (4, 3))
    exact("einsum", "ij,kj", with_nan(a, 2), view(b, "::-1", transposed=True))
    exact("einsum", "i,j->j", np.zeros(0), np.array([np.inf, 1]))
    for code in CODES:
        exact("einsum", "ijl,jk->ki", *operands((2, 3, 2), (3, 2), code=code), wide=True)
    exact("einsum", "i,j->j", np.full(3, 100, "i1"), sample("i4", 2), wide=True)
    for text in ["ij", "ij,jk,kl", "i,jk", "ijk,kl", "ii,jk", "ij,ik", "ij,j1", "i..,jk"]:
        TABLE.refuses("einsum", text, a, b)
    for text in ["ij,jk->il", "ij,jk->ii", "ij,jk->i->k", "ij,jk-ik", "...j,jk->k", "...,..."]:
        TABLE.refuses("einsum", text, a, b)
    TABLE.refuses("einsum", "......", a)


def record_covariance() -> None:
    x, y = operands((3, 6), (2, 6))
    for function in ["cov", "corrcoef"]:
        oracle = getattr(np, function)
        core = [[x], [x[0]], [with_nan(x, 7)], [view(x, "::-1")], [x[:0]], [x[0, 0]]]
        wide = [[x, y], [x[0], y[0]], [x[:, :0]], [x[:, :1]], [np.ones((2, 3))]]
        wide += [[sample(code, 2, 5)] for code in ["?", "i4", "f2", "f4", "c8", "c16"]]
        for cases in [core, wide]:
            for arguments in cases:
                TABLE.add(function, oracle, *arguments, epsilons=4, wide=cases is wide)
        for table in [x.T, x[0], x[:1]]:
            TABLE.add(
                function,
                lambda m, _, oracle=oracle: oracle(m, rowvar=False),
                table,
                COLUMNS,
                epsilons=4,
                wide=True,
            )
        TABLE.refuses(function, sample("f8", 2, 2, 2))
        TABLE.refuses(function, x, y[:, :5])
    for ddof in [0, -1, 6, 7]:
        rows = constant("Variables.ROWS")
        TABLE.add("cov", lambda m, _, d: np.cov(m, ddof=d), x, rows, ddof, epsilons=4)


if __name__ == "__main__":
    record_matmul()
    record_contractions()
    record_einsum()
    record_covariance()
    TABLE.save()
