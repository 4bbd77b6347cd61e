"""Records NumPy's reductions for every dtype, in fixtures/reductions.txt."""

import warnings
from pathlib import Path

import numpy as np

TARGET = Path(__file__).parents[1] / "resources" / "fixtures" / "reductions.txt"
CODES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
FUNCTIONS = [
    "sum",
    "prod",
    "mean",
    "var",
    "std",
    "min",
    "max",
    "argmin",
    "argmax",
    "all",
    "any",
    "count_nonzero",
    "nansum",
    "nanmean",
    "nanvar",
    "nanstd",
    "nanmin",
    "nanmax",
]
SHAPE = (4, 19)


def sample(dtype: np.dtype, rng: np.random.Generator) -> np.ndarray:
    """Has ties, a zero, integers that overflow a sum, and NaN alone and as a whole column."""
    if dtype.kind == "b":
        values = rng.random(SHAPE) < 0.6
        values[0], values[:, 3] = True, False
        return values
    if dtype.kind in "iu":
        values = rng.integers(1, 9, SHAPE).astype(dtype)
        limits = np.iinfo(dtype)
        # The two must not cancel, or a mean would depend on the order of its sum.
        values[1, 2], values[2, 17], values[3, 5] = limits.max, limits.min // 4, 0
        return values
    real, imag = rng.integers(4, 12, (2, *SHAPE)) / 8 * rng.choice([-1, 1], (2, *SHAPE))
    values = (real + 1j * imag if dtype.kind == "c" else real).astype(dtype)
    values[1, 4], values[2, 17], values[2, 18] = 0, np.nan, np.nan
    values[:, 18] = [np.nan] * 4 if dtype.itemsize == 8 else values[:, 18]
    return values


def expected(function: str, values: np.ndarray, axis: int | None) -> np.ndarray:
    """NumPy's dtype, with the value that it computes in double precision."""
    reduce = getattr(np, function)
    dtype = np.asarray(reduce(values, axis=axis)).dtype
    wide = values.astype(np.result_type(values, float)) if values.dtype.kind in "fc" else values
    return np.asarray(reduce(wide, axis=axis)).astype(dtype)


def main() -> None:
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(1)
    lines = [
        "# function|dtype|result dtype|over axis 1|over axis 0|over both; or input|dtype|bytes"
    ]
    for dtype in map(np.dtype, CODES):
        values = sample(dtype, rng)
        lines.append(f"input|{dtype}|{values.tobytes().hex()}")
        for function in FUNCTIONS:
            results = [expected(function, values, axis) for axis in (1, 0, None)]
            fields = [function, dtype, results[0].dtype, *(r.tobytes().hex() for r in results)]
            lines.append("|".join(map(str, fields)))
    TARGET.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
