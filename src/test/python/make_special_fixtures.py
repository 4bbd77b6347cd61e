"""Records the special functions' true values, from mpmath, and their limits, from SciPy.

Each entry of special.npz has a row for each operand, one for the result, and one for the size in
whose ulps the error is measured.
"""

from collections.abc import Callable
from pathlib import Path

import mpmath as mp
import numpy as np
from scipy import special

mp.mp.dps = 40
TARGET = Path(__file__).parents[1] / "resources" / "fixtures" / "special.npz"
DTYPES = [np.dtype(np.float32), np.dtype(np.float64)]
RECORDED_OF_EACH_KIND = 24
LIMITS = [0, -0.0, 1, -1, 2, -2, 0.5, -1e30, np.inf, -np.inf, np.nan]


def polished(guess: float, function: Callable, value: mp.mpf, slope: Callable) -> mp.mpf:
    """One step of Newton's method, which nearly doubles the digits of SciPy's inverse."""
    x = mp.mpf(guess)
    return x - (function(x) - value) / slope(x)


REFERENCES: dict[str, Callable[..., mp.mpf]] = {
    "expit": lambda x: 1 / (1 + mp.exp(-x)),
    "logit": lambda p: mp.log(p / (1 - p)),
    "xlogy": lambda x, y: x * mp.log(y),
    "erfc": mp.erfc,
    "erfinv": lambda y: polished(
        special.erfinv(float(y)), mp.erf, y, lambda x: 2 * mp.exp(-x * x) / mp.sqrt(mp.pi)
    ),
    "ndtr": mp.ncdf,
    "ndtri": lambda p: polished(special.ndtri(float(p)), mp.ncdf, p, mp.npdf),
    "gamma": mp.gamma,
    "gammaln": lambda x: mp.loggamma(x).real,
    "digamma": mp.digamma,
    "i0": lambda x: mp.besseli(0, x),
}

# The ranges, for float32 and float64, beyond which a function is constant or undefined.
RANGES = {
    "expit": [(-105, 20), (-746, 40)],
    "logit": [(0, 1)] * 2,
    "erfc": [(-5, 10.6), (-7, 28.1)],
    "erfinv": [(-1, 1)] * 2,
    "ndtr": [(-15, 7), (-40, 9)],
    "ndtri": [(0, 1)] * 2,
    "gamma": [(-45, 36), (-190, 173)],
    "i0": [(-93, 93), (-715, 715)],
}

# Zeros, poles, and where a formula changes its ways.
GAMMA_EDGES = [0.25, 1, 1.25, 1.4616321449683622, 2, 2.25, 8, -1, -2.457, -0.504, -8, -10, -37]
EDGES = {
    "logit": [0.5, 1, 2.0**-60],
    "erfinv": [1, -1, 0.99876],
    "ndtri": [0.5, 1, 0.00062, 1e-15],
    "gamma": [*GAMMA_EDGES, -173, 171.6243769563027, 35.0401, -(2.0**-60)],
    "gammaln": GAMMA_EDGES,
    "digamma": GAMMA_EDGES,
    "i0": [8, -8, 91.9, 713.98],
}


def samples(name: str, dtype: np.dtype, count: int) -> np.ndarray:
    """Numbers of any size, from the whole range, from its everyday part, and close to its edges."""
    rng = np.random.default_rng(1)
    shape = (2 if name == "xlogy" else 1, count)
    info = np.finfo(dtype)
    low, high = RANGES.get(name, [(-200, 200)] * 2)[DTYPES.index(dtype)]
    top = np.log2(high) if name in RANGES else info.maxexp
    edges = rng.choice(EDGES.get(name, [1, -1]), shape)
    kinds = [
        rng.choice([1, -1 if low else 1], shape)
        * 2 ** rng.uniform(info.minexp - info.nmant, top, shape),
        rng.uniform(low, high, shape),
        rng.uniform(max(low, -10), min(high, 10), shape),
        rng.uniform(max(low, -3), min(high, 3), shape),
        edges * (1 + rng.standard_normal(shape) * 2 ** rng.uniform(-info.nmant, -3, shape)),
    ]
    return np.concatenate(kinds, axis=1).astype(dtype)


def precise(name: str, operands: np.ndarray) -> np.ndarray:
    """The results as long doubles. SciPy's FLOAT64 has enough digits for FLOAT32 operands."""
    wide = operands.astype(np.float64)
    results = getattr(special, name)(*wide).astype(np.longdouble)
    size = abs(wide[0])
    is_regular = np.isfinite(wide).all(0) & (wide != 0).all(0) & ~np.isnan(results)
    # SciPy's infinities are poles, but for these, where it can overflow too early.
    is_regular &= np.isfinite(results) | (name in ("i0", "gamma")) | (size < 1e-300)
    is_regular &= size < (1000 if name in RANGES else np.inf)
    if operands.dtype == np.float64:
        for i in np.flatnonzero(is_regular):
            fraction, exponent = mp.frexp(REFERENCES[name](*map(mp.mpf, wide[:, i])))
            head = float(fraction)
            # mpmath's zero has no sign.
            if head:
                results[i] = np.ldexp(np.longdouble(head) + float(fraction - head), exponent)
    # SciPy gives NaN.
    return np.where(np.isinf(wide[0]), np.inf, results) if name == "i0" else results


def size_for_error(name: str, operands: np.ndarray, results: np.ndarray) -> np.ndarray:
    """Left of 0, gammaln and digamma are differences, whose error is that of their terms."""
    if name not in ("gammaln", "digamma"):
        return abs(results)
    x = operands[0].astype(np.float64)
    term = np.maximum(getattr(special, name)(1 - x), 1)
    return np.maximum(abs(results), np.where(x < 0, term, 0))


def entry(name: str, dtype: np.dtype) -> np.ndarray:
    drawn = samples(name, dtype, RECORDED_OF_EACH_KIND)
    tiny = np.finfo(dtype).smallest_subnormal
    limits = np.array([*LIMITS, tiny, -tiny], dtype)
    grid = np.stack(np.meshgrid(*[limits] * len(drawn))).reshape(len(drawn), -1)
    operands = np.concatenate([grid, drawn], axis=1)
    results = precise(name, operands)
    if name == "erfinv":
        # SciPy drops the sign of zero.
        results = np.copysign(results, operands[0])
    return np.vstack([operands, results, size_for_error(name, operands, results)]).astype(dtype)


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        entries = {f"{name} {dtype}": entry(name, dtype) for name in REFERENCES for dtype in DTYPES}
    np.savez_compressed(TARGET, **entries)
