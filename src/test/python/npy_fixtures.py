"""Rewrites the .npy files that the tests load, and compare their own saves with."""

from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parents[1] / "resources" / "fixtures" / "npy"


def readable() -> dict[str, np.ndarray]:
    """Returns arrays that ndcl loads, by the name of their file."""
    table = np.arange(6).reshape(2, 3)
    return {
        "scalar": np.array(2.5),
        "empty": np.zeros((0, 3), "<f4"),
        "c-order": table.astype("<i4"),
        "f-order": np.arange(6, dtype="<f4").reshape(2, 3, order="F"),
        "big-endian-int16": np.array([258, -2], ">i2"),
        "big-endian-float64": np.array([0.1, -1e300], ">f8"),
        "big-endian-complex64": np.array([1 + 2j, -3.5 + 0.25j], ">c8"),
        "big-endian-complex128": np.array([1 + 2j, -3.5 + 0.25j], ">c16"),
    }


def refused() -> dict[str, np.ndarray]:
    """Returns arrays of types that ndcl lacks, by the name of their file."""
    return {
        "objects": np.array([None, 1], object),
        "records": np.zeros(2, [("it's", "<f8"), ("xy", "<i4", (2,))]),
        "strings": np.array(["ab", "c"], "<U2"),
        "dates": np.array(["2020-01-01"], "<M8[D]"),
    }


def main() -> None:
    """Writes every file."""
    FOLDER.mkdir(exist_ok=True)
    for name, array in (readable() | refused()).items():
        np.save(FOLDER / f"{name}.npy", array)
    for major in (2, 3):
        with (FOLDER / f"version-{major}.npy").open("wb") as file:
            np.lib.format.write_array(file, readable()["c-order"], version=(major, 0))


if __name__ == "__main__":
    main()
