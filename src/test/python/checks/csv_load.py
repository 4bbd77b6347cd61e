"""Reads each .csv file of a folder with NumPy, and compares it with the .npy file beside it."""

import argparse
from pathlib import Path

import numpy as np


def main() -> None:
    """Prints the name of each file, or fails at the first that differs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for path in sorted(parser.parse_args().folder.glob("*.csv")):
        expected = np.load(path.with_suffix(".npy"))
        actual = np.loadtxt(path, dtype=expected.dtype, delimiter=",")
        np.testing.assert_array_equal(actual, expected, strict=True)
        print(path.stem)


if __name__ == "__main__":
    main()
