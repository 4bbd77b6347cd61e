"""Records NumPy's conversions and promotions between all dtypes, in fixtures/casts.txt."""

import warnings
from pathlib import Path

import numpy as np

TARGET = Path(__file__).parents[1] / "resources" / "fixtures" / "casts.txt"
CODES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
INTEGERS = [0, 1, -1, 127, 200, 2049, -40000, 65520, 2**24 + 1, 2**53 + 1, 2**63 + 2**39 + 1]
REALS = [0.0, -0.0, 0.1, -0.9, 2.5, 126.99, 1 + 2**-11 + 2**-40, 6e-8, 1e-40, -300.7, 7e4, 1e300]


def samples(source: np.dtype, target: np.dtype) -> np.ndarray:
    if source.kind in "biu":
        return np.array([value % 2**64 for value in INTEGERS], dtype=np.uint64).astype(source)
    values = np.array(REALS)
    if target.kind in "iu":
        # Out of range, NumPy's result depends on the processor.
        limits = np.iinfo(target)
        rounded = np.trunc(values.astype(source).real.astype(float))
        values = values[(rounded >= limits.min) & (rounded <= limits.max)]
    if source.kind == "c":
        values = values + 1j * values[::-1]
    return values.astype(source)


def main() -> None:
    warnings.simplefilter("ignore")
    lines = ["# source|target|promoted|little-endian input|little-endian output"]
    for source in map(np.dtype, CODES):
        for target in map(np.dtype, CODES):
            values = samples(source, target)
            promoted = np.promote_types(source, target)
            given, converted = values.tobytes().hex(), values.astype(target).tobytes().hex()
            lines.append(f"{source}|{target}|{promoted}|{given}|{converted}")
    TARGET.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
