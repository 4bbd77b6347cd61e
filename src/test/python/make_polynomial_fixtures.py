"""Records NumPy's polynomials, in fixtures/calls."""

import numpy as np
from recorded_calls import Table, sample, view, with_nan

P = np.array([2, -0.5, 0, 3])
X = np.linspace(-1, 3, 9)


def values(table: Table) -> None:
    matrix = with_nan(sample("f8", 3, 4), 2)
    for x in (matrix, view(matrix, "::-2", transposed=True), X[:0], 1.5, np.array([np.inf])):
        table.add("polyval", np.polyval, P, x)
    for p in (view(P, "::-2"), P[:0], P[:1], sample("f8", 3, 2, 1), sample("f8", 25)):
        table.add("polyval", np.polyval, p, X, wide=True)
    for code, other in (("i4", "i2"), ("f4", "f4"), ("c8", "f4"), ("i8", "c16")):
        table.add("polyval", np.polyval, sample(code, 4), sample(other, 5), wide=True)
    table.refuses("polyval", 2.0, X)
    table.refuses("polyval", matrix, X)
    for p in (P, view(P, "::-1"), P[:1], P[:0], sample("i2", 5), sample("c16", 3)):
        table.add("polyder", np.polyder, p)
    for order in (0, 2, 4, 9):
        table.add("polyder", np.polyder, P, order)
    table.refuses("polyder", P, -1)
    table.refuses("polyder", matrix)


def fits(table: Table) -> None:
    y = sample("f8", 9)
    for arguments in [
        (X, y, 3),
        (view(X, "::-1"), sample("f8", 9, 2), 2),
        (X, y, 0),
        (X[:2], y[:2], 3),
        (X, with_nan(y, 4), 1),
        (np.arange(9), sample("i4", 9), 2),
        (X.astype("f4"), y.astype("f4"), 2),
        (sample("c16", 9), y, 2),
    ]:
        table.add("polyfit", np.polyfit, *arguments, epsilons=200)
    table.add("polyfit", np.polyfit, 2000 + 5 * X, y, 2, epsilons=1e7)
    table.add("polyfit", lambda x, y, n, w: np.polyfit(x, y, n, w=w), X, y, 2, X + 1, epsilons=200)
    narrow = X.astype("f4"), y.astype("f4"), 2, None, np.dtype("f4")
    table.add("polyfit", lambda *given: np.polyfit(*given[:3]).astype("f4"), *narrow, epsilons=1)
    table.refuses("polyfit", X, 1j * y, 1, None, np.dtype("f8"))
    for arguments in [(X, y, -1), (X, y[1:], 1), (X[:0], y[:0], 1), (X, y, 1, y[1:])]:
        table.refuses("polyfit", *arguments)
    table.refuses("polyfit", with_nan(X, 1), y, 1, error="LinalgException")


def roots(table: Table) -> None:
    """The order of several roots is not fixed, so these have one, or a conjugate pair."""
    for p in ([2.0, 1], [0.0, 2, 1, 0, 0], [1, 2, 5], [3.0], [3.0, 0], [0.0, 0], [], [1j, 2]):
        table.add("roots", np.roots, np.array(p), epsilons=8)
    table.add("roots", np.roots, view(P.astype("f4"), "::-3"), epsilons=8)
    table.refuses("roots", sample("f8", 2, 2))
    table.refuses("roots", with_nan(P, 1), error="LinalgException")


def main() -> None:
    table = Table("polynomials")
    for cases in (values, fits, roots):
        cases(table)
    table.save()


if __name__ == "__main__":
    main()
