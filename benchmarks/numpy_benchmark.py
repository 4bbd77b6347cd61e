"""Times one row in NumPy, and saves its result for the other libraries to be checked against.

Prints the lower quartile, the median and the upper quartile of the times, in milliseconds.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

EARTH_DIAMETER_KM = 12_742
NORMALS = 1 << 24


def haversine(lat1: np.ndarray, lon1: np.ndarray, lat2: np.ndarray, lon2: np.ndarray) -> np.ndarray:
    north = np.sin((lat2 - lat1) / 2) ** 2
    east = np.sin((lon2 - lon1) / 2) ** 2
    return np.asin(np.sqrt(north + np.cos(lat1) * np.cos(lat2) * east)) * EARTH_DIAMETER_KM


def softmax(a: np.ndarray) -> np.ndarray:
    weights = np.exp(a - a.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def stencil(a: np.ndarray, out: np.ndarray) -> np.ndarray:
    out[1:-1, 1:-1] = (
        a[1:-1, 1:-1] + a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:]
    ) * 0.2
    return out


ROWS: dict[str, Callable[..., np.ndarray | np.generic]] = {
    "cast": lambda a: a.astype(np.float32),
    "transpose": lambda a: a.T.copy(order="C"),
    "images": lambda a: a.transpose(0, 3, 1, 2).astype(np.float32, order="C"),
    "strided": lambda a: a[::2, ::2].copy(),
    "add": lambda a, b: a + b,
    "chain": lambda a, b, c: (2 * a + 3 * b) * c - a / b,
    "exp": np.exp,
    "haversine": haversine,
    "sum": lambda a: a.sum(),
    "columns": lambda a: a.sum(axis=0),
    "distance": lambda a, b: ((a - b) ** 2).sum(),
    "softmax": softmax,
    "stencil": stencil,
    "centroid": lambda points, centroids: ((points[:, None] - centroids) ** 2).sum(2).argmin(1),
    "cumsum": np.cumsum,
    "sort": np.sort,
    "normal": lambda: np.random.default_rng(0).standard_normal(NORMALS, dtype=np.float32),
    "sgemm": np.matmul,
    "dgemm": np.matmul,
    "fft": np.fft.fft,
    "solve": np.linalg.solve,
    "cholesky": np.linalg.cholesky,
    "svd": lambda a: np.linalg.svd(a).S,
    "eigh": lambda a: np.linalg.eigh(a).eigenvalues,
}


def sample_millis(work: Callable[[], object], seconds: float) -> list[float]:
    """Calls `work` until `seconds` have passed, and returns the time of each call."""
    samples = []
    deadline = time.perf_counter() + seconds
    while (start := time.perf_counter()) < deadline:
        work()
        samples.append((time.perf_counter() - start) * 1e3)
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("row", choices=ROWS)
    parser.add_argument("warm_up_seconds", type=float)
    parser.add_argument("measured_seconds", type=float)
    parser.add_argument("result", type=Path)
    parser.add_argument("inputs", type=Path, nargs="*")
    arguments = parser.parse_args()

    row = ROWS[arguments.row]
    inputs = [np.load(path) for path in arguments.inputs]
    np.save(arguments.result, row(*inputs))

    sample_millis(lambda: row(*inputs), arguments.warm_up_seconds)
    samples = sample_millis(lambda: row(*inputs), arguments.measured_seconds)
    print(*np.percentile(samples, [25, 50, 75]))


if __name__ == "__main__":
    main()
