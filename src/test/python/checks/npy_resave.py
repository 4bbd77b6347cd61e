"""Loads each .npy file of one folder with NumPy, and saves it into another."""

import argparse
from pathlib import Path

import numpy as np


def main() -> None:
    """Saves each file again, and prints its name, dtype and elements."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    arguments = parser.parse_args()
    for path in sorted(arguments.source.glob("*.npy")):
        array = np.load(path)
        np.save(arguments.target / path.name, array)
        print(path.stem, array.dtype, array.tolist())


if __name__ == "__main__":
    main()
