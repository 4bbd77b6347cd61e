"""The work of every case in NumPy, or in CuPy, which takes the same code."""

from collections.abc import Callable
from types import ModuleType

import numpy as np

import programs

EARTH_DIAMETER_KM = 12_742
NORMALS = 1 << 24


def chain(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    return (2 * a + 3 * b) * c - a / b


def haversine(
    xp: ModuleType, lat1: np.ndarray, lon1: np.ndarray, lat2: np.ndarray, lon2: np.ndarray
) -> np.ndarray:
    north = xp.sin((lat2 - lat1) / 2) ** 2
    east = xp.sin((lon2 - lon1) / 2) ** 2
    return xp.arcsin(xp.sqrt(north + xp.cos(lat1) * xp.cos(lat2) * east)) * EARTH_DIAMETER_KM


def softmax(xp: ModuleType, a: np.ndarray) -> np.ndarray:
    weights = xp.exp(a - a.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def five_point_average(a: np.ndarray) -> np.ndarray:
    return (a[1:-1, 1:-1] + a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:]) * 0.2


def stencil(a: np.ndarray, out: np.ndarray) -> np.ndarray:
    out[1:-1, 1:-1] = five_point_average(a)
    return out


def set_element(x: np.ndarray) -> np.ndarray:
    x[3, 5] = 1.5
    return x


def lorenz_slope(state: np.ndarray) -> np.ndarray:
    x, y, z = state[0], state[1], state[2]
    return np.array([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])


def lorenz_step(state: np.ndarray) -> np.ndarray:
    dt = 0.01
    k1 = lorenz_slope(state)
    k2 = lorenz_slope(state + dt / 2 * k1)
    k3 = lorenz_slope(state + dt / 2 * k2)
    k4 = lorenz_slope(state + dt * k3)
    return state + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)


def expressions(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Twenty things that someone might try on a new pair of columns; gives the mean of each."""
    results = [
        x + y,
        2 * x - y / 3,
        np.sqrt(x * x + y * y),
        np.exp(-x) * y,
        np.log1p(x),
        np.sin(x) + np.cos(y),
        np.tanh(x - y),
        np.abs(x - y).max(),
        (x - x.mean()) / x.std(),
        np.where(x > y, x, 0),
        np.clip(x, 0.25, 0.75),
        (x > 0.5).sum(),
        x[y < 0.5],
        (x * 255).astype(np.uint8),
        x**1.5,
        x @ y,
        np.cumsum(x),
        np.sort(y),
        x[1:] - x[:-1],
        x.reshape(500, 100).sum(axis=0),
    ]
    return np.array([result.mean(dtype=np.float64) for result in results])


def shared_works(xp: ModuleType) -> dict[str, Callable]:
    """The work that NumPy, CuPy, PyTorch and JAX all spell alike."""
    return {
        "add": lambda a, b: a + b,
        "chain": chain,
        "exp": xp.exp,
        "haversine": lambda *inputs: haversine(xp, *inputs),
        "sum": lambda a: a.sum(),
        "columns": lambda a: a.sum(0),
        "distance": lambda a, b: ((a - b) ** 2).sum(),
        "stencil": stencil,
        "centroid": lambda points, centroids: ((points[:, None] - centroids) ** 2).sum(2).argmin(1),
        "matmul": xp.matmul,
        "fft": xp.fft.fft,
    }


def works(xp: ModuleType) -> dict[str, Callable]:
    return shared_works(xp) | {
        "cast": lambda a: a.astype(xp.float32),
        "transpose": lambda a: a.T.copy(order="C"),
        "images": lambda a: a.transpose(0, 3, 1, 2).astype(xp.float32, order="C"),
        "strided": lambda a: a[::2, ::2].copy(),
        "row-sums": lambda a: a.sum(1),
        "softmax": lambda a: softmax(xp, a),
        "cumsum": xp.cumsum,
        "sort": xp.sort,
        "normal": lambda: xp.random.default_rng(0).standard_normal(NORMALS, dtype=xp.float32),
        "solve": xp.linalg.solve,
        "cholesky": xp.linalg.cholesky,
        "svd": lambda a: xp.linalg.svd(a)[1],
        "svd-tall": lambda a: xp.linalg.svd(a, full_matrices=False)[1],
        "lstsq": lambda a, b: xp.linalg.lstsq(a, b)[0],
        "eigh": lambda a: xp.linalg.eigh(a)[0],
        "argmax": lambda a: a.argmax(),
        "gather": lambda a, places: a[places],
        "bincount": xp.bincount,
        "small": lambda s: (s * 2 + s).sum(),
    }


NUMPY_WORKS = (
    works(np)
    | programs.WORKS
    | {
        "expressions": expressions,
        "multiply-itself": lambda a: a * a,
        "abs": np.abs,
        "less": lambda a, b: a < b,
        "count-mask": np.count_nonzero,
        "set-element": set_element,
        "dot": np.dot,
        "lorenz": lorenz_step,
        "increment": lambda x: x + 1,
        "request": lambda x, w1, b1, w2, b2: np.maximum(x @ w1 + b1, 0) @ w2 + b2,
    }
)
