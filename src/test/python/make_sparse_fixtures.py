"""Records SciPy's answers for sparse arrays in fixtures/sparse.npz, for SciPyAnswersTest."""

import io
from pathlib import Path

import numpy as np
import scipy.io
from scipy import sparse
from scipy.sparse import linalg

TARGET = Path(__file__).parent.parent / "resources" / "fixtures" / "sparse.npz"

random = np.random.default_rng(21)
recorded: dict[str, np.ndarray] = {}


def record(name: str, value: object) -> None:
    """A sparse result becomes its canonical CSR arrays."""
    if not sparse.issparse(value):
        recorded[name] = np.asarray(value)
        return
    matrix = sparse.csr_array(value, copy=True)
    matrix.sum_duplicates()
    for part in ("data", "indices", "indptr", "shape"):
        recorded[f"{name}.{part}"] = np.asarray(getattr(matrix, part))


def small(rows: int, columns: int) -> sparse.csr_array:
    """Small whole numbers, so that some sums cancel exactly."""
    values = random.integers(-2, 3, (rows, columns)) * (random.random((rows, columns)) < 0.5)
    return sparse.csr_array(values.astype(np.float64))


def record_functions() -> None:
    a, b, c = small(7, 9), small(7, 9), small(9, 6)
    a.data[3] = 0
    x, y = random.standard_normal((9, 3)), random.standard_normal((2, 7))
    rows, columns = random.integers(4, size=(2, 30))
    values = random.integers(-1, 2, 30).astype(np.float32)
    picks = np.array([5, -1, 0, 5])
    special = sparse.csr_array([[np.inf, 0, np.nan], [0, 2, 0]])
    results = {
        "a": a, "b": b, "c": c, "x": x, "y": y, "special": special,
        "rows": rows, "columns": columns, "values": values,
        "fromCoo": sparse.coo_array((values, (rows, columns)), shape=(5, 4)),
        "eye": sparse.eye_array(4, 6, k=3),
        "diags": sparse.diags_array([[1.0, 0, 3, 4], 2.0, [5.0, 6, 7]], offsets=[1, -1, 0],
                                    shape=(3, 5)),
        "kron": sparse.kron(a, c, format="coo"),
        "vstack": sparse.vstack([a, b]), "hstack": sparse.hstack([a, b]),
        "transpose": a.T, "diagonal": a.diagonal(), "lowerDiagonal": a.diagonal(-2),
        "total": a.sum(), "columnSums": a.sum(0), "rowSums": a.sum(1),
        "slices": a[5:0:-2, 1::3], "pickedRows": a[picks, :], "pickedColumns": a[:, picks],
        "picked": a[np.ix_(picks, picks)],
        "add": a + b, "subtract": a - b, "multiply": a.multiply(b), "scaled": a * 0.0,
        "byRow": a.multiply(x[:, 0]), "byColumn": a.multiply(y[:1].T),
        "specialProduct": special.multiply(sparse.eye_array(2, 3, k=1, format="csr")),
        "specialScaled": special.multiply(np.full(3, np.inf)),
        "matvec": a @ x[:, 0], "matmul": a @ x, "denseMatmul": y @ a, "sparseMatmul": a @ c,
    }  # fmt: skip
    for name, value in results.items():
        record(name, value)


def record_solvers() -> None:
    line = sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(12, 12))
    grid = sparse.kronsum(line, line, format="csr")
    flow = grid + sparse.diags_array([-0.5, 0.5], offsets=[-1, 1], shape=grid.shape)
    tall = sparse.random_array((144, 50), density=0.06, rng=random)
    indefinite = sparse.diags_array(np.linspace(-9, 3, 144)) + grid / 2
    b = random.standard_normal(144)
    for name, value in {"grid": grid, "flow": flow, "tall": tall, "indefinite": indefinite}.items():
        record(name, value)
    record("right", b)
    steps = []
    record("cg", linalg.cg(grid, b, rtol=1e-8, callback=steps.append)[0])
    record("cgIterations", len(steps))
    record("bicgstab", linalg.bicgstab(flow, b, rtol=1e-12)[0])
    record("gmres", linalg.gmres(flow, b, rtol=1e-12)[0])
    record("lsqr", linalg.lsqr(tall, b, atol=1e-13, btol=1e-13, iter_lim=1000)[0])
    record("eigsh", linalg.eigsh(indefinite, 4, v0=b)[0])
    record("svds", linalg.svds(tall, 3, rng=random)[1][::-1])


def record_file(name: str, file: io.BytesIO, matrix: object) -> None:
    record(f"file/{name}", np.frombuffer(file.getvalue(), np.uint8))
    record(name, sparse.coo_array(matrix))


def record_files() -> None:
    real = small(5, 5).toarray() / 3
    fields = {
        "real": real,
        "integer": (3 * real).astype(np.int64),
        "complex": real + 1j * real.T[::-1],
    }
    for field, x in {**fields, "pattern": abs(real)}.items():
        symmetries = {"general": x[:4], "symmetric": x + x.T}
        symmetries |= {} if field == "pattern" else {"skew-symmetric": x - x.T}
        symmetries |= {"hermitian": x + x.T.conj()} if field == "complex" else {}
        for symmetry, matrix in symmetries.items():
            forms = {"coordinate": sparse.coo_array(matrix)}
            forms |= {} if field == "pattern" else {"array": matrix}
            for form, value in forms.items():
                file = io.BytesIO()
                scipy.io.mmwrite(file, value, field=field, symmetry=symmetry)
                read = scipy.io.mmread(io.BytesIO(file.getvalue()), spmatrix=False)
                record_file(f"{form}-{field}-{symmetry}.mtx", file, read)
    unsorted = sparse.csr_array(([1, 2, 3j], [2, 0, 2], [0, 3, 3]), shape=(2, 4))
    wide = sparse.coo_array(([True, True], ([1, 0], [2**32, 7])), shape=(2, 2**33))
    archives = {
        "csr": unsorted,
        "csc": small(4, 6).tocsc().astype(np.float32),
        "coo": wide,
        "matrix": sparse.csr_matrix(fields["integer"]),
        "dia": sparse.eye_array(3),
    }
    for name, matrix in archives.items():
        file = io.BytesIO()
        sparse.save_npz(file, matrix, compressed=name != "csc")
        record_file(f"{name}.npz", file, matrix)


record_functions()
record_solvers()
record_files()
np.savez_compressed(TARGET, **recorded)
