"""Prints the largest error, in ulps, of each function that does not round correctly.

The arguments are the command that starts AccuracyProbe. The reference is x86-64's long double,
or mpmath for the special functions.
"""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import make_special_fixtures as special
import numpy as np
from make_elementwise_fixtures import INEXACT, arity, function

DTYPES = [np.dtype(np.float32), np.dtype(np.float64)]
SAMPLES_OF_EACH_KIND = 50_000
# mpmath takes up to a millisecond for each FLOAT64 sample.
SPECIAL_SAMPLES = {4: 100_000, 8: 10_000}
NAMES = [*INEXACT.split(), *special.REFERENCES]


def samples(name: str, dtype: np.dtype) -> np.ndarray:
    """Any bits at all, numbers of everyday sizes, and numbers close to where functions change."""
    if name in special.REFERENCES:
        return special.samples(name, dtype, SPECIAL_SAMPLES[dtype.itemsize])
    rng = np.random.default_rng(1)
    shape = (arity(name), SAMPLES_OF_EACH_KIND)
    signs = rng.choice([-1, 1], shape)
    overflow = np.log(float(np.finfo(dtype).max))
    edges = signs * rng.choice([1, 1, overflow, overflow + np.log(2)], shape)
    kinds = [
        np.frombuffer(rng.bytes(signs.size * dtype.itemsize), dtype).reshape(shape),
        rng.uniform(-2, 2, shape),
        signs * 2 ** rng.uniform(-12, 12, shape),
        edges * (1 + rng.standard_normal(shape) * 2 ** rng.uniform(-40, 0, shape)),
    ]
    values = np.concatenate(kinds, axis=1).astype(dtype)
    values = np.where(np.isnan(values), np.nan, values)
    # Vector code can take another path when one lane needs it, so they all come again, shuffled.
    return np.concatenate([values, rng.permutation(values, axis=1)], axis=1)


def errors(name: str, operands: np.ndarray, actual: np.ndarray) -> np.ndarray:
    if name in special.REFERENCES:
        precise = special.precise(name, operands)
    else:
        precise = function(name)(*operands.astype(np.longdouble))
    rounded = precise.astype(actual.dtype)
    size = special.size_for_error(name, operands, rounded).astype(actual.dtype)
    if name == "logaddexp":
        # Near 0 the result is a difference, so its error is absolute.
        size = np.maximum(size, 1)
    ulps = np.abs(actual - precise) / np.spacing(size)
    same = (actual == rounded) | (np.isnan(actual) & np.isnan(rounded))
    return np.where(np.isfinite(ulps), ulps, np.where(same, 0, np.inf))


def main() -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as given, tempfile.TemporaryDirectory() as computed:
        for name in NAMES:
            for dtype in DTYPES:
                np.save(Path(given, f"{name}-{dtype}.npy"), samples(name, dtype))
        subprocess.run([*sys.argv[1:], given, computed], check=True)
        for name in NAMES:
            for dtype in DTYPES:
                operands = np.load(Path(given, f"{name}-{dtype}.npy"))
                found = errors(name, operands, np.load(Path(computed, f"{name}-{dtype}.npy")))
                worst = found.argmax()
                where = ", ".join(map(str, operands[:, worst]))
                print(f"{name:10} {dtype} {found[worst]:8.1f}  at {where}")


if __name__ == "__main__":
    main()
