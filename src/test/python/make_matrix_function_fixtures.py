"""Records SciPy's triangular solutions, LU and exponentials, and NumPy's condition numbers."""

import numpy as np
import scipy.linalg
from recorded_calls import Table, constant, sample, view, with_nan

LOWER, UPPER = constant("Triangle.LOWER"), constant("Triangle.UPPER")
SINGULAR = np.array([[1.0, 2, 3], [2, 4, 6], [0, 0, 0]])


def noise(code: str, *lengths: int) -> np.ndarray:
    """With no ties, which would leave the choice of a pivot to rounding."""
    real, imag = np.random.default_rng(lengths).uniform(-1, 1, (2, *lengths))
    return (real + 1j * imag if code[0] == "c" else real).astype(code)


def regular(code: str, *lengths: int) -> np.ndarray:
    return noise(code, *lengths) + 2 * np.eye(lengths[-1], dtype=code)


def triangular(a: np.ndarray, b: np.ndarray, half: str = "upper") -> np.ndarray:
    return scipy.linalg.solve_triangular(a, b, lower=half == "lower", check_finite=False)


def cho_solve(factor: np.ndarray, b: np.ndarray, half: str = "lower") -> np.ndarray:
    return scipy.linalg.cho_solve((factor, half == "lower"), b, check_finite=False)


def systems(table: Table) -> None:
    a = regular("f8", 3, 3)
    for name, oracle in (("Linalg.solveTriangular", triangular), ("Linalg.choSolve", cho_solve)):
        for arguments in [
            (a, noise("f8", 3)),
            (with_nan(a, 1), noise("f8", 3, 2), LOWER),
            (view(regular("f8", 5, 5), "::2, ::2", transposed=True), view(a, "::-1"), UPPER),
            (regular("c8", 2, 3, 3), noise("f4", 3), LOWER),
            (regular("c16", 3, 3), noise("c16", 2, 3, 2), UPPER),
            (regular("f4", 2, 1, 2, 2), noise("f4", 3, 2, 1), LOWER),
            (a, with_nan(noise("f8", 3, 2), 5)),
            (a, np.zeros((3, 0))),
            (np.zeros((0, 0)), np.zeros(0)),
            (np.array([[2, 1], [1, 4]]), np.array([1, 2])),
        ]:
            table.add(name, oracle, *arguments, epsilons=16)
        table.refuses(name, np.stack([a, SINGULAR]), a, error="LinalgException")
        table.refuses(name, a, a[:2])
        table.refuses(name, a[:2], a[:2])


def decompositions(table: Table) -> None:
    for x in [
        noise("f8", 4, 4),
        view(noise("f8", 4, 5), "::-1, ::2", transposed=True),
        noise("f4", 2, 5, 2),
        noise("c16", 2, 3, 4),
        noise("c8", 4, 3),
        SINGULAR,
        np.array([[0, 1], [2, 3]]),
    ]:
        table.add("Linalg.lu", scipy.linalg.lu, x, epsilons=16)
    table.add("Linalg.lu", lambda x: (x[:, :0], x[:, :0], x), np.zeros((0, 3)))
    table.refuses("Linalg.lu", np.zeros(3))


def exponentials(table: Table) -> None:
    sizes = np.array([0, 1e-3, 1, 30]).reshape(4, 1, 1)
    for x in [
        sizes * noise("f8", 3, 3),
        (sizes * noise("c8", 2, 2)).astype("c8"),
        (4 * noise("f4", 4, 4)),
        view(3 * noise("c16", 3, 6), "::-1, ::2"),
        np.array([[-49, 24], [-64, 31]]),
        np.array([[1, 1e8], [0, -1]]),
        np.array([[1, 1e8], [1e-9, -1]]),
        np.array([[-1e9, 0], [1, -1]]),
        np.array([[-700.0]]),
        np.zeros((2, 0, 0)),
        with_nan(noise("f8", 2, 2), 1),
    ]:
        table.add("Linalg.expm", scipy.linalg.expm, x, epsilons=200)
    table.refuses("Linalg.expm", sample("f8", 2, 3))


def conditions(table: Table) -> None:
    stack = np.stack([regular("f8", 3, 3), SINGULAR, with_nan(regular("f8", 3, 3), 4)])
    for x in (noise("f8", 2, 4, 3), view(noise("c8", 3, 3), "::-1"), np.zeros((2, 2))):
        table.add("Linalg.cond", np.linalg.cond, x, epsilons=64)
        table.add("Linalg.cond", np.linalg.cond, x, -2, epsilons=64)
    for order in (1, -1, np.inf, -np.inf, constant("MatrixNorm.FRO")):
        table.add("Linalg.cond", np.linalg.cond, stack, order, epsilons=16)
    nuclear = constant("MatrixNorm.NUC")
    table.add("Linalg.cond", np.linalg.cond, regular("c16", 3, 3), nuclear, epsilons=16)
    for arguments in [(np.zeros((0, 0)),), (np.zeros(2),), (stack, 3), (noise("f8", 2, 3), 1)]:
        table.refuses("Linalg.cond", *arguments)


def main() -> None:
    table = Table("matrix-functions")
    for cases in (systems, decompositions, exponentials, conditions):
        cases(table)
    table.save()


if __name__ == "__main__":
    main()
