"""Records NumPy's solutions, determinants and factorisations, for FactorisationsTest.java."""

import numpy as np
from numpy import linalg
from recorded_calls import CODES, Table, constant, sample, view, with_nan

EPSILONS = 32
FAILURE = "LinalgException"
COMPLETE = constant("QrMode.COMPLETE")
UPPER = constant("Triangle.UPPER")
OF_SQUARES = {"inv": linalg.inv, "det": linalg.det, "slogdet": linalg.slogdet}
SINGULAR = np.array([[1.0, 2, 3], [2, 4, 6], [1, 0, 1]])


def regular(code: str, *stack: int, order: int = 3) -> np.ndarray:
    """Well conditioned, with the large elements off the diagonal, so that rows are swapped."""
    if code == "?":
        return np.broadcast_to(np.tri(order, dtype=bool)[::-1], (*stack, order, order)).copy()
    large = 30 * np.roll(np.eye(order), 1, axis=0)
    return (sample(code, *stack, order, order) + large).astype(code)


def definite(code: str, *stack: int, order: int = 3) -> np.ndarray:
    """Not Hermitian, so that a result shows which half was read."""
    large = (
        np.eye(order) if code == "?" else sample(code, *stack, order, order) + 40 * np.eye(order)
    )
    return large.astype(code)


def cholesky(x: np.ndarray, triangle: str = "lower") -> np.ndarray:
    return linalg.cholesky(x, upper=triangle == "upper")


def add_solve(table: Table) -> None:
    for a, b in [
        (regular("f8"), sample("f8", 3)),
        (regular("f8"), sample("f8", 3, 3)),
        (regular("f8", 3), sample("f8", 3)),
        (regular("f8", 3), sample("f8", 3, 3)),
        (regular("f8"), sample("f8", 2, 3, 2)),
        (regular("f8", 2, 1), sample("f8", 3, 3, 2)),
        (view(regular("f8"), transposed=True), view(sample("f8", 6), "::-2")),
        (regular("f8", order=1), sample("f8", 1)),
        (regular("f8"), with_nan(sample("f8", 3, 2), 0)),
        (np.full((2, 2), np.nan), sample("f8", 2)),
        (np.array([[1e-20, 1], [1, 1]]), np.array([1.0, 2])),
        (sample("f8", 0, 0), sample("f8", 0)),
        (sample("f8", 0, 3, 3), sample("f8", 3, 2)),
        (regular("f8"), sample("f8", 3, 0)),
        (SINGULAR, sample("f8", 0, 3, 1)),
    ]:
        table.add("Linalg.solve", linalg.solve, a, b, epsilons=EPSILONS)
    for one, other in [("f4", "f4"), ("f4", "i1"), ("f4", "c8"), ("c8", "f8"), ("u8", "?")]:
        arguments = regular(one), sample(other, 3, 2)
        table.add("Linalg.solve", linalg.solve, *arguments, epsilons=EPSILONS, wide=True)
    for b in [sample("f8", 3), sample("f8", 3, 0)]:
        table.refuses("Linalg.solve", SINGULAR, b, error=FAILURE)
    for b in [np.array(1.0), sample("f8", 2), sample("f8", 2, 3), sample("f8", 3, 3, 1)]:
        table.refuses("Linalg.solve", regular("f8", 2), b)
    table.refuses("Linalg.solve", sample("f8", 3, 2), sample("f8", 3))
    table.refuses("Linalg.solve", regular("f8"), sample("f2", 3))


def add_squares(table: Table) -> None:
    for name, oracle in OF_SQUARES.items():
        for x in [
            regular("f8"),
            regular("f8", 2, 2, order=4),
            view(regular("f8"), transposed=True),
            np.array([[-2.0]]),
            np.array([[4, 1], [1, np.nan]]),
            sample("f8", 2, 0, 0),
            sample("f8", 0, 3, 3),
        ]:
            table.add(f"Linalg.{name}", oracle, x, epsilons=EPSILONS)
        for code in CODES:
            if code != "f2":
                table.add(f"Linalg.{name}", oracle, regular(code, 2), epsilons=EPSILONS, wide=True)
    for name in ["det", "slogdet"]:
        stack = np.stack([SINGULAR, regular("f8"), np.diag([np.inf, 1, 0])])
        table.add(f"Linalg.{name}", OF_SQUARES[name], stack, epsilons=EPSILONS)
        table.add(f"Linalg.{name}", OF_SQUARES[name], SINGULAR * 1j, wide=True)
    table.add("Linalg.slogdet", linalg.slogdet, regular("f8") * 1e300, epsilons=EPSILONS)
    table.refuses("Linalg.inv", SINGULAR, error=FAILURE)
    for name in [*OF_SQUARES, "cholesky"]:
        for x in [np.array(1.0), sample("f8", 3), sample("f8", 2, 3), regular("f2")]:
            table.refuses(f"Linalg.{name}", x)


def add_cholesky(table: Table) -> None:
    for x in [
        definite("f8"),
        definite("f8", 2, 2, order=4),
        view(definite("f8"), transposed=True),
        with_nan(definite("f8"), 2),
        with_nan(definite("f8"), 4),
        np.array([[2.0]]),
        sample("f8", 2, 0, 0),
        sample("f8", 0, 3, 3),
    ]:
        table.add("Linalg.cholesky", cholesky, x, epsilons=EPSILONS)
        table.add("Linalg.cholesky", cholesky, x, UPPER, epsilons=EPSILONS)
    for code in ["?", "i4", "f4", "c8", "c16"]:
        for rest in [(), (UPPER,)]:
            table.add("Linalg.cholesky", cholesky, definite(code), *rest, epsilons=8, wide=True)
    for x in [np.ones((2, 2)), -definite("f8"), np.array([[1.0, 2], [2, 1]])]:
        table.refuses("Linalg.cholesky", x, error=FAILURE)


def add_qr(table: Table) -> None:
    for x in [
        regular("f8", 2, 2),
        sample("f8", 5, 2),
        sample("f8", 2, 2, 4),
        view(sample("f8", 3, 4), transposed=True),
        np.triu(regular("f8")),
        np.zeros((3, 2)),
        np.array([[-2.0]]),
        np.array([[4, 1], [1, np.nan]]),
        sample("f8", 4, 3) * 1e300,
        sample("f8", 4, 3) * 1e-300,
        sample("f8", 3, 0),
        sample("f8", 0, 3),
        sample("f8", 0, 3, 2),
    ]:
        table.add("Linalg.qr", linalg.qr, x, epsilons=EPSILONS)
        table.add("Linalg.qr", linalg.qr, x, COMPLETE, epsilons=EPSILONS)
    for x in [
        *(sample(code, 4, 3) for code in ["i2", "f4", "c8", "c16"]),
        sample("c16", 2, 3),
        sample("c16", 4, 3) * 1e300,
        sample("c8", 4, 3) * np.float32(1e-30),
        sample("f4", 4, 3) * np.float32(1e30),
    ]:
        table.add("Linalg.qr", linalg.qr, x, epsilons=EPSILONS, wide=True)
    for x in [np.array(1.0), sample("f8", 3), regular("f2")]:
        table.refuses("Linalg.qr", x)


def add_powers(table: Table) -> None:
    name, oracle = "Linalg.matrixPower", linalg.matrix_power
    for n in [0, 1, 2, 3, 6, -1, -5]:
        table.add(name, oracle, regular("f8", 2), n, epsilons=EPSILONS)
        table.add(name, oracle, sample("f8", 0, 0), n)
    table.add(name, oracle, view(sample("f8", 3, 3), transposed=True), 5)
    table.add(name, oracle, with_nan(regular("f8"), 0), 2)
    # NumPy cannot negate the least exponent, but the powers of this matrix repeat.
    for n in [2**63 - 1, -(2**63)]:
        table.add(name, lambda x, power: oracle(x, power % 3), np.roll(np.eye(3), 1, axis=0), n)
    for code in ["?", "i1", "u4", "i8", "f2", "c8"]:
        for n in [0, 1, 3]:
            table.add(name, oracle, sample(code, 3, 3), n, epsilons=2, wide=True)
    table.add(name, oracle, sample("i8", 3, 3), 77, wide=True)
    table.add(name, oracle, regular("i4"), -2, epsilons=EPSILONS, wide=True)
    table.refuses(name, SINGULAR, -1, error=FAILURE)
    for x in [np.array(1.0), sample("f8", 2, 3)]:
        table.refuses(name, x, 2)


def main() -> None:
    table = Table("factorisation")
    for add in [add_solve, add_squares, add_cholesky, add_qr, add_powers]:
        add(table)
    table.save()


if __name__ == "__main__":
    main()
